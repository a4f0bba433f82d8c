"""The drawings of fields. A champion's file has only their genes, and Draw may have moved on.

The data folder gets a drawing when a champion that needs it is saved, and not before: that file may
go anywhere, so nothing in the folder can ever be known to be spare.
"""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

import msgspec

from ovule.app.widgets.settings import data_folder
from ovule.core.drawing import Drawing
from ovule.core.errors import OvuleError
from ovule.core.files.disk import blaming, read_limited, writing
from ovule.core.formats.drawings import decode_drawing, encode_drawing
from ovule.core.substrate.settings import Field


class KeptFields:
    """Use it from one worker."""

    def __init__(self) -> None:
        self._tried: dict[Path, bytes] = {}

    def note(self, field: Field, drawing: Drawing) -> None:
        """Until the window closes."""
        self._tried[_path(field)] = encode_drawing(drawing)

    def keep(self, fields: Iterable[Field]) -> None:
        """For good, those that were noted."""
        for path in self._tried.keys() & map(_path, fields):
            with blaming(path.parent):
                path.parent.mkdir(parents=True, exist_ok=True)
            with writing(path) as file:
                file.write(self._tried[path])

    def drawing_of(self, field: Field) -> Drawing | None:
        """None for a field that was grown on another computer, or by a command."""
        path = _path(field)
        try:
            return decode_drawing(self._tried.get(path) or read_limited(path))
        except (OSError, OvuleError):
            return None


def _path(field: Field) -> Path:
    # As it comes back from a champion's file, where a weight of 1 has become 1.0.
    reopened = msgspec.json.decode(msgspec.json.encode(field), type=Field)
    digest = sha256(msgspec.json.encode(reopened)).hexdigest()
    return data_folder() / "fields" / f"{digest[:32]}.json"
