"""Reading and writing drawings as drawings."""

from pathlib import Path

from ovule.core.drawing import Drawing
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.drawing.svg.writer import write_svg
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, blaming, read_limited, suffix_among, writing
from ovule.core.files.stamps import unstamped


def load_drawing(path: AnyPath) -> Drawing:
    with blaming(path):
        return read_svg(read_limited(path)).drawing


def save_drawing(drawing: Drawing, path: AnyPath) -> None:
    """Write plain SVG, unless it would be past the limits for opening it again."""
    suffix_among(path, ".svg")
    with writing(path) as file:
        file.write(readable_svg(drawing))


def readable_svg(drawing: Drawing) -> bytes:
    """The drawing as SVG, once it is known to open again."""
    data = write_svg(drawing)
    try:
        read_svg(data)
    except OvuleError as error:
        raise OvuleError(f"not saved, because it could not be opened again: {error}") from error
    return data


def holds_only(path: Path, drawing: Drawing) -> bool:
    """Whether the file is just what Ovule writes for `drawing`, so replacing it loses nothing."""
    try:
        return unstamped(read_limited(path)) == write_svg(drawing)
    except (OSError, OvuleError):
        return False
