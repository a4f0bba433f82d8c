"""A drawing as the library and the drafts keep it, described in docs/formats.md.

SVG would round its colours, drop its invisible shapes and spell out every copy.
"""

import msgspec

from ovule.core.drawing.model import Drawing
from ovule.core.formats.codec import decode_file
from ovule.core.formats.drawings_version_1 import drawing_from_version_1, is_version_1

_FORMAT, _VERSION = "ovule-drawing", 2


class _StoredDrawing(msgspec.Struct):
    format: str
    version: int
    drawing: Drawing


def encode_drawing(drawing: Drawing) -> bytes:
    return msgspec.json.encode(_StoredDrawing(_FORMAT, _VERSION, drawing), enc_hook=float)


def decode_drawing(data: bytes) -> Drawing:
    """Of any version."""
    if is_version_1(data):
        return drawing_from_version_1(data)
    return decode_file(data, _StoredDrawing, _FORMAT, _VERSION).drawing
