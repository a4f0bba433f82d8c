"""Opening any input as a genome."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from ovule.core.choices import Marks
from ovule.core.errors import OvuleError
from ovule.core.files import suffixes
from ovule.core.files.disk import AnyPath, blaming, read_limited
from ovule.core.files.embedding import read_embedded
from ovule.core.files.picbreeder import read_picbreeder, unzipped
from ovule.core.formats.codec import FORMAT, from_json, read_header
from ovule.core.genome import Genome

if TYPE_CHECKING:
    from ovule.core.drawing.svg.reader import OpenedSvg

_log = logging.getLogger("ovule")


class Opened(Struct, frozen=True):
    """A file's genome, what the user should know about it, and its drawing if it was one."""

    genome: Genome
    notices: tuple[str, ...] = ()
    reading: "OpenedSvg | None" = None


def open_file(path: AnyPath, marks: Marks = "auto", approximate: bool = True) -> Opened:
    """Read a drawing, a genome, a Picbreeder file or an exported PNG, or raise `OvuleError`."""
    suffix = Path(path).suffix.lower()
    if suffix in suffixes.PNG:
        return Opened(read_embedded(path))
    with blaming(path):
        data = read_limited(path)
        if suffix in suffixes.DRAWING:
            from ovule.core.files.drawings import compiled_svg  # Late: a genome needs no compiler.

            return Opened(*compiled_svg(data, marks, approximate))
        if suffix in suffixes.JSON:
            if _is_champion(data):
                raise OvuleError("it is a substrate champion, not a picture; open it in Grow")
            return Opened(from_json(data))
        if suffix in suffixes.PICBREEDER:
            is_zipped = suffix == ".zip" or data.startswith(b"PK")
            return Opened(*read_picbreeder(unzipped(data) if is_zipped else data))
        raise OvuleError(f"Ovule opens files that end in {', '.join(suffixes.GENOMES)}")


def load(path: AnyPath, marks: Marks = "auto", approximate: bool = True) -> Genome:
    """The genome of any file that Ovule opens. Notices go to the logger "ovule" as warnings."""
    opened = open_file(path, marks, approximate)
    for notice in opened.notices:
        _log.warning("%s: %s", path, notice)
    return opened.genome


def _is_champion(data: bytes) -> bool:
    format_name = read_header(data).format
    if format_name in (FORMAT, ""):
        return False
    # Imported late: it brings in numba, which takes longer than opening any picture.
    from ovule.core.files import champions

    return format_name == champions.FORMAT
