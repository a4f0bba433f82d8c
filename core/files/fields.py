"""Opening a drawing as a receptive field."""

import logging
from importlib.resources import files
from pathlib import Path

from ovule.core.drawing import Drawing
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.errors import OvuleError
from ovule.core.files import suffixes
from ovule.core.files.disk import AnyPath, blaming, read_limited, suffix_among
from ovule.core.substrate.fields import NO_LINK, field_from_drawing
from ovule.core.substrate.settings import Field
from ovule.core.text import printable


def bundled_fields() -> dict[str, Path]:
    """The drawings that come with Ovule, by name."""
    return {
        path.stem: path for path in sorted(Path(str(files("ovule.seeds")), "fields").glob("*.svg"))
    }


def read_field_drawing(path: AnyPath) -> Drawing:
    """On mid-grey, wherever it is unpainted. Notices go to the logger "ovule" as warnings."""
    suffix_among(path, *suffixes.DRAWING)
    with blaming(path):
        reading = read_svg(read_limited(path), ground=NO_LINK)
    for notice in reading.notices:
        logging.getLogger("ovule").warning("%s: %s", path, notice)
    return reading.drawing


def load_field(path: AnyPath) -> Field:
    """From an SVG file or, if there is no such file, by the name of a bundled field."""
    path = path if Path(path).is_file() else bundled_fields().get(str(path), path)
    if not Path(path).suffix and not Path(path).exists():
        names = ", ".join(bundled_fields())
        raise OvuleError(f"{printable(str(path))} is no SVG file and no bundled field ({names})")
    return field_from_drawing(read_field_drawing(path), printable(Path(path).stem))
