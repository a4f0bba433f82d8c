"""An element's stroke as a width and a pen on the page."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ovule.core.drawing.geometry import matrix_of, oval_of, rotation
from ovule.core.drawing.model import Pen
from ovule.core.drawing.outlines import Matrix, Subpath
from ovule.core.drawing.svg import values
from ovule.core.drawing.svg.placement import Attributes, scale_of
from ovule.core.drawing.svg.style import Style
from ovule.core.drawing.svg.workload import length_of

_UNEVEN = 1.01


def pen_of(
    style: Style, subpaths: Sequence[Subpath], matrix: Matrix, pixel: float
) -> tuple[float, Pen]:
    """`matrix` takes the subpaths onto the page, where a pixel is `pixel` wide."""
    if style.word("vector-effect") == "non-scaling-stroke":
        matrix = np.diag([pixel, pixel, 1.0])
    scale, nib = scale_of(matrix), oval_of(matrix)
    order = [*style.word("paint-order").split(), "fill", "stroke"]
    cap, join = style.word("stroke-linecap"), style.word("stroke-linejoin")
    limit = style.read("stroke-miterlimit", values.fraction, 4.0)
    pen = Pen(
        "round" if cap == "round" else "square" if cap == "square" else "butt",
        "round" if join == "round" else "bevel" if join == "bevel" else "miter",
        limit if limit >= 1 else 4.0,
        behind=order.index("stroke") < order.index("fill"),
    )
    if max(nib.rx, nib.ry) > _UNEVEN * min(nib.rx, nib.ry):
        stretch = (matrix_of(nib) @ rotation(-nib.angle, (0, 0)))[:2, :2] / scale
        pen = replace(pen, stretch=tuple(stretch.ravel().tolist()))
    if dashes := _dashes(style):
        given = Attributes(style.element.attrib, style.scale, style.source.report)
        stated = given.length("pathLength", "0")
        unit = scale * length_of(subpaths) / stated if stated > 1 / values.LARGEST else scale
        if sum(dashes) * unit > 0:
            offset = style.length("stroke-dashoffset") * unit
            pen = replace(pen, dashes=tuple(each * unit for each in dashes), dash_offset=offset)
    return style.length("stroke-width", 1.0) * scale, pen


def _dashes(style: Style) -> list[float]:
    def parse(text: str) -> list[float]:
        style.source.characters.spend(50 * len(text))
        return [values.length(word, scale.diagonal, scale) for word in values.words(text)]

    if not style.has("stroke-dasharray"):
        return []
    scale = style.scale
    lengths: list[float] = style.read("stroke-dasharray", parse, [])
    lengths *= 1 + len(lengths) % 2
    return lengths if any(lengths[1::2]) and min(lengths) >= 0 else []
