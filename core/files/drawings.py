"""Reading and writing drawings as drawings."""

from pathlib import Path

from ovule.core.drawing import Drawing
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.drawing.svg.writer import write_svg
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, blaming, read_limited, suffix_among, writing
from ovule.core.files.opening import as_seed
from ovule.core.files.stamps import stamped, unstamped


def load_drawing(path: AnyPath) -> Drawing:
    with blaming(path):
        return read_svg(read_limited(path)).drawing


def save_drawing(drawing: Drawing, path: AnyPath) -> None:
    """Write plain SVG, unless it would be past the limits for opening it again."""
    suffix_among(path, ".svg")
    with writing(path) as file:
        file.write(stamped(readable_svg(drawing), "drawing"))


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
        svg, expected = unstamped(data := read_limited(path)), write_svg(drawing)
        # Reading rounds numbers and renumbers masks, so only a stamp can vouch for such a file.
        return svg == expected or (svg != data and write_svg(as_seed(read_svg(svg))) == expected)
    except (OSError, OvuleError):
        return False
