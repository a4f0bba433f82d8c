"""The drawing of every field that has started a run, kept in the data folder.

A champion's file has only a field's genes, and Draw may have moved on. Call these from a worker.
"""

from hashlib import sha256
from pathlib import Path

import msgspec

from ovule.app.widgets.settings import data_folder
from ovule.core.drawing import Drawing
from ovule.core.errors import OvuleError
from ovule.core.files.disk import blaming, read_limited, writing
from ovule.core.formats.drawings import decode_drawing, encode_drawing
from ovule.core.substrate.settings import Field


def keep_drawing(field: Field, drawing: Drawing) -> None:
    path = _path(field)
    with blaming(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path) as file:
        file.write(encode_drawing(drawing))


def kept_drawing(field: Field) -> Drawing | None:
    """None for a field that was grown on another computer, or by a command."""
    try:
        return decode_drawing(read_limited(_path(field)))
    except (OSError, OvuleError):
        return None


def _path(field: Field) -> Path:
    # As it comes back from a champion's file, where a weight of 1 has become 1.0.
    reopened = msgspec.json.decode(msgspec.json.encode(field), type=Field)
    digest = sha256(msgspec.json.encode(reopened)).hexdigest()
    return data_folder() / "fields" / f"{digest[:32]}.json"
