"""Users' text as names of files that every system accepts."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import count

from ovule.core.text import printable

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]')
"""By Windows, or able to disguise a name."""
_DEVICE = re.compile(r"^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³])(?= *(\.|$))", re.I)
_MOST_BYTES = 200


def file_stem(text: str) -> str:
    """Never a path, a hidden file or one of Windows' devices."""
    stem = _FORBIDDEN.sub("_", unicodedata.normalize("NFC", printable(text)))
    stem = stem.encode()[:_MOST_BYTES].decode(errors="ignore").strip(". ")
    return _DEVICE.sub(r"\1_", stem) or "picture"


def file_names(texts: Sequence[str], suffix: str, taken: Iterable[str] = ()) -> list[str]:
    """One for each text. A name that is taken or has come before, in any case, gets a number."""
    stems, used = [*map(file_stem, texts)], {*map(_folded, taken)}
    own = {_folded(stem + suffix) for stem in stems}
    names, numbers = [], {stem: count(2) for stem in stems}
    for stem in stems:
        name = stem + suffix
        while _folded(name) in used or (name != stem + suffix and _folded(name) in own):
            name = f"{stem}-{next(numbers[stem])}{suffix}"
        used.add(_folded(name))
        names.append(name)
    return names


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).upper().casefold()
