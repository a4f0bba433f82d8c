"""Output in an encoding that lacks some of its characters, as when it is redirected on Windows."""

import codecs
import sys
from io import TextIOWrapper

_PLAIN = {"×": "x", "−": "-", "–": "-", "±": "+-", "²": "^2", "…": "...", "’": "'", "›": ">"}


def allow_any_character() -> None:
    """Print the nearest ASCII, or else "?", for whatever the encoding cannot hold."""
    codecs.register_error("ovule-plain", _plain)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="ovule-plain")


def _plain(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(_PLAIN.get(c, "?") for c in error.object[error.start : error.end]), error.end
