"""An element's style as a painted shape, with one flat colour for its fill and for its stroke."""

import re
from xml.etree.ElementTree import Element

import numpy as np

from ovule.core.drawing.geometry import oval_of
from ovule.core.drawing.model import BLACK, Page, Paint, Shape
from ovule.core.drawing.outlines import Matrix, Outline, Points, Subpath, mapped
from ovule.core.drawing.polygons import bounds, filled
from ovule.core.drawing.svg import values
from ovule.core.drawing.svg.colours import faded
from ovule.core.drawing.svg.document import split_url
from ovule.core.drawing.svg.ellipses import Pen
from ovule.core.drawing.svg.report import Departure
from ovule.core.drawing.svg.style import Style
from ovule.core.text import shortened

_GRADIENTS = "linearGradient", "radialGradient"
_LONGEST_CHAIN = 20
_CELLS = (np.arange(24) + 0.5) / 24
_GRID = np.stack(np.meshgrid(_CELLS, _CELLS), axis=-1).reshape(-1, 2)
_EDGES_SAMPLED = 128


def painted(
    style: Style, subpaths: tuple[Subpath, ...], matrix: Matrix, pixel: float
) -> tuple[Shape, Pen, list[Departure]]:
    """The shape on the page, where `matrix` takes it. Its stroke is as wide as the pen gets."""
    outline = Outline(subpaths, style.word("fill-rule") == "evenodd")
    fill, fill_change = _paint_of(style, "fill", outline)
    width = style.length("stroke-width", 1.0) if style.has("stroke") else 0.0
    stroke, stroke_change = _paint_of(style, "stroke", outline) if width > 0 else (None, None)
    order = [*style.word("paint-order").split(), "fill", "stroke"]
    pen = Pen(width, matrix, order.index("stroke") < order.index("fill"))
    if style.word("vector-effect") == "non-scaling-stroke":
        pen = pen._replace(width=width * pixel, matrix=values.IDENTITY)
    widest = pen.width * max(oval_of(pen.matrix)[2:4]) if stroke else 0.0
    changes = [change for change in (fill_change, stroke_change) if change]
    return Shape(outline.mapped(matrix), fill, stroke, widest), pen, changes


def is_dashed(style: Style) -> bool:
    lengths = re.findall(values.NUMBER, style.text("stroke-dasharray")[:200])
    return any(map(float, (lengths * 2)[1::2]))


def _paint_of(style: Style, name: str, outline: Outline) -> tuple[Paint | None, Departure | None]:
    """The `fill` or `stroke` of a shape, None if it is invisible, and what flattening changed."""
    text = style.text(name, "black" if name == "fill" else "none")
    opacity = style.opacity(f"{name}-opacity")
    if text.lower() == "none" or opacity == 0:
        return None, None
    change = None
    if text[:4].lower() == "url(":
        server = style.source.document.referenced(text)
        if server is not None and server.tag in _GRADIENTS:
            paint, change = _Gradient(server, style).average(outline.polygons, name == "fill")
        else:
            paint = style.colour(split_url(text)[1])
            if server is not None:
                change = Departure.PATTERN
            elif paint is None:
                change = Departure.MISSING
    else:
        paint = style.colour(text)
        if paint is None and not text.startswith("context-"):
            style.source.report.add(Departure.UNREADABLE, f'{name}="{shortened(text)}"')
    return (faded(paint, opacity) if paint and paint.alpha else None), change


class _Gradient:
    def __init__(self, element: Element, user: Style) -> None:
        self._source, self._scale = user.source, user.scale
        chain = [element]
        while len(chain) < _LONGEST_CHAIN:
            linked = self._source.document.linked(chain[-1])
            if linked is None or linked in chain or linked.tag not in _GRADIENTS:
                break
            chain.append(linked)
        self._radial = element.tag == "radialGradient"
        self._attributes = {key: value for each in chain[::-1] for key, value in each.items()}
        self._source.characters.spend(
            1000 + sum(map(len, self._attributes.values())) + sum(map(len, chain))
        )
        self._holder = next((each for each in chain if each.find("stop") is not None), element)

    def average(
        self, polygons: list[Points], inside: bool
    ) -> tuple[Paint | None, Departure | None]:
        """The mean colour over the shape's inside, or else along its edge."""
        holder = self._source.style_in_place(self._holder, self._scale)
        stops = [holder.child(stop) for stop in self._holder.findall("stop")]
        paints = [
            faded(stop.colour(stop.text("stop-color")) or BLACK, stop.opacity("stop-opacity"))
            for stop in stops
        ]
        if len(set(paints)) <= 1:
            return (paints[0] if paints else None), None
        offsets = [stop.read("offset", values.fraction, 0.0) for stop in stops]
        box, points = bounds(polygons), np.concatenate(polygons)
        stride = 1 + len(points) // _EDGES_SAMPLED
        points = points[::stride]
        if inside:
            grid = _GRID * (box.width, box.height) + (box.x, box.y)
            rough = [Subpath.straight(each[::stride], False) for each in polygons[:_EDGES_SAMPLED]]
            points = (
                grid[within] if (within := filled(grid, Outline(tuple(rough)))).any() else points
            )
        try:
            along = self._positions(points, box)
        except ValueError:
            along = _CELLS
        ramp = np.maximum.accumulate(np.clip(offsets, 0, 1))
        *channels, alpha = (np.interp(along, ramp, each) for each in np.array(paints).T)
        if not alpha.any():
            return None, None
        red, green, blue = (float(np.average(each, weights=alpha)) for each in channels)
        return Paint(red, green, blue, float(alpha.mean())), Departure.GRADIENT

    def _positions(self, points: Points, box: Page) -> Points:
        """How far along the gradient each point lies. A radial one's focus is taken as central."""
        given, scale = self._attributes.get, self._scale
        if given("gradientUnits") != "userSpaceOnUse":
            points, scale = (points - (box.x, box.y)) / (box.width, box.height), values.Scale(1, 1)
        matrix = values.transform(given("gradientTransform", ""), scale)
        points = mapped(np.linalg.inv(matrix).astype(float), points)

        def point(x: str, y: str) -> Points:
            return np.array(
                [values.length(x, scale.width, scale), values.length(y, scale.height, scale)]
            )

        if self._radial:
            radius = values.length(given("r", "50%"), scale.diagonal, scale)
            along = np.hypot(*(points - point(given("cx", "50%"), given("cy", "50%"))).T) / radius
        else:
            start = point(given("x1", "0"), given("y1", "0"))
            axis = point(given("x2", "100%"), given("y2", "0")) - start
            along = (points - start) @ axis / (axis @ axis)
        along = np.nan_to_num(along, nan=1, posinf=1, neginf=1)
        spread = {"repeat": along % 1, "reflect": 1 - abs(along % 2 - 1)}
        return np.asarray(spread.get(given("spreadMethod", ""), along))
