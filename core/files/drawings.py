"""Reading drawings, as drawings or as genomes, and writing them."""

from pathlib import Path

from msgspec.structs import replace

from ovule.core.choices import Marks
from ovule.core.compiler.drawings import compiled
from ovule.core.compiler.regularise import regularised
from ovule.core.drawing import Drawing
from ovule.core.drawing.describing import with_helpful_names
from ovule.core.drawing.naming import with_numbers_as_aliases
from ovule.core.drawing.svg.reader import OpenedSvg, read_svg
from ovule.core.drawing.svg.writer import write_svg
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, blaming, read_limited, suffix_among, writing
from ovule.core.files.stamps import stamped, unstamped
from ovule.core.genome import Genome

_MARKS_HINT = (
    "Red and yellow were read as paint. If they are the paper's marks, which mirror and repeat, "
    'pass --marks on or put data-marks="on" on the root.'
)


def compiled_svg(
    data: bytes, marks: Marks, approximate: bool
) -> tuple[Genome, tuple[str, ...], OpenedSvg]:
    """The genome, what the user should know about it, and the drawing that it was made of."""
    reading = read_svg(data, marks, approximate)
    if not reading.drawing.items:
        raise OvuleError("; ".join(["there is no visible shape to compile", *reading.notices]))
    genome, more = compiled(drawing := _as_seed(reading))
    reading = replace(reading, drawing=drawing, notices=reading.notices + more)
    return genome, reading.notices + (_MARKS_HINT,) * reading.could_be_marked, reading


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
        return svg == expected or (svg != data and write_svg(_as_seed(read_svg(svg))) == expected)
    except (OSError, OvuleError):
        return False


def _as_seed(reading: OpenedSvg) -> Drawing:
    """With a name for every part and, unless its author has said which they are, regularities."""
    drawing = with_numbers_as_aliases(reading.drawing, keep_automatic=reading.saved_by_ovule)
    is_plain = not (reading.annotated or reading.marks_read or reading.saved_by_ovule)
    return with_helpful_names(regularised(drawing) if is_plain else drawing)
