"""The genome that travels inside an exported PNG."""

import binascii
import zlib
from base64 import b64decode, b64encode
from pathlib import Path

from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, blaming
from ovule.core.files.png import find_text, inflate
from ovule.core.formats.codec import from_json, to_json
from ovule.core.genome import Genome

_GENOME, _SHEET = b"ovule-genome", b"ovule-sheet"

SHEET_TEXTS = {_SHEET: b"A contact sheet"}


class NoGenomeError(OvuleError):
    """The file is an ordinary picture, with no genome inside."""


def genome_texts(genome: Genome) -> dict[bytes, bytes]:
    """The PNG texts that carry a genome."""
    # Not PNG's own compressed text: Pillow refuses a whole picture if that unpacks past 1 MB.
    return {_GENOME: b64encode(zlib.compress(to_json(genome), 3))}


def read_embedded(path: AnyPath) -> Genome:
    """The genome in a PNG of any size."""
    with blaming(path), Path(path).open("rb") as file:
        if found := find_text(file, (_GENOME, _SHEET)):
            return _decoded(*found)
    raise NoGenomeError(
        f"{path}: the picture carries no genome; editors and websites often strip it, "
        "so open the PNG just as Ovule exported it"
    )


def _decoded(keyword: bytes, text: bytes) -> Genome:
    if keyword == _SHEET:
        raise OvuleError("it is a contact sheet, with no genome; open one picture's own file")
    try:
        return from_json(inflate(b64decode(text)))
    except binascii.Error as error:
        raise OvuleError("the genome inside it is damaged; export it again") from error
