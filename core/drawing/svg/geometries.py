"""The geometry of each kind of element, in the element's own coordinates."""

import re
from itertools import islice

import numpy as np

from ovule.core import limits
from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Oval, Page
from ovule.core.drawing.outlines import CIRCLE, Subpath
from ovule.core.drawing.polygons import corners
from ovule.core.drawing.svg.document import Budget
from ovule.core.drawing.svg.ellipses import ElementGeometry
from ovule.core.drawing.svg.paths import parse_path
from ovule.core.drawing.svg.style import Style
from ovule.core.drawing.svg.values import LARGEST, NUMBER, OUT_OF_RANGE
from ovule.core.drawing.svg.workload import segment_budget
from ovule.core.errors import OvuleError

SHAPES = frozenset({"circle", "ellipse", "rect", "line", "polyline", "polygon", "path"})

_TOO_LONG = f"a path is longer than {limits.PATH_CHARACTERS:,} characters, the limit; simplify it"
_NUMBER = re.compile(NUMBER)


class Geometries:
    """Parses each path once, however often it is used, and only so much path data in all."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], ElementGeometry] = {}
        self._segments = segment_budget()

    def of(self, style: Style) -> ElementGeometry:
        element, length = style.element, style.length
        match element.tag:
            case "circle":
                return _elliptical(Oval(length("cx"), length("cy"), *[length("r")] * 2))
            case "ellipse":
                return _elliptical(Oval(length("cx"), length("cy"), *_radii(style)))
            case "rect":
                return _rectangular(style)
            case "line":
                ends = [[length("x1"), length("y1")], [length("x2"), length("y2")]]
                return ElementGeometry([Subpath.straight(ends, closed=False)])
            case "path":
                styled = style.text("d").removeprefix("path(").strip("\"') ")
                return self._parsed("path", styled or element.get("d", ""))
        return self._parsed(element.tag, element.get("points", ""))

    def is_known_as_no_ellipse(self, path_data: str) -> bool:
        known = self._known.get(("path", path_data))
        return known is not None and not any(known.fits)

    def _parsed(self, tag: str, data: str) -> ElementGeometry:
        if (tag, data) not in self._known:
            if len(data) > limits.PATH_CHARACTERS:
                raise OvuleError(_TOO_LONG)
            if tag == "path":
                subpaths, cuts = parse_path(data, self._segments)
            else:
                subpaths, cuts = _listed(data, tag == "polygon", self._segments), set()
            if not all(abs(each.points).max() <= LARGEST for each in subpaths):
                raise OvuleError(OUT_OF_RANGE)
            self._known[tag, data] = ElementGeometry(subpaths, cuts=cuts)
        return self._known[tag, data]


def _radii(style: Style) -> tuple[float, float]:
    """A radius that is missing or negative takes the other's value."""
    rx, ry = style.length("rx", -1), style.length("ry", -1)
    return rx if rx >= 0 else ry, ry if ry >= 0 else rx


def _elliptical(oval: Oval) -> ElementGeometry:
    if min(oval.rx, oval.ry) < 1 / LARGEST**2:
        return ElementGeometry([])
    return ElementGeometry([CIRCLE.mapped(matrix_of(oval))], oval)


def _rectangular(style: Style) -> ElementGeometry:
    box = Page(*map(style.length, ("x", "y", "width", "height")))
    if min(box.width, box.height) <= 0:
        return ElementGeometry([])
    half = np.array([box.width, box.height]) / 2
    radii = np.minimum(_radii(style), half)
    if radii.min() <= 0:
        return ElementGeometry([Subpath.straight(corners(box), closed=True)])
    if (radii >= 0.999 * half).all():
        return _elliptical(Oval(*box.centre, box.width / 2, box.height / 2))
    points = []
    for k, side in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)]):
        corner = CIRCLE.points[3 * k : 3 * k + 4] * radii + (half - radii) * side + box.centre
        points += [corner[0], *corner, corner[-1]]
    # Dashes start where the top side does.
    return ElementGeometry([Subpath.curved([*points[16:], *points[:17]], closed=True)])


def _listed(data: str, closed: bool, segments: Budget) -> list[Subpath]:
    numbers = [float(each[0]) for each in islice(_NUMBER.finditer(data), 2 * limits.SEGMENTS + 2)]
    segments.spend(len(numbers) // 2)
    points = np.reshape(numbers[: len(numbers) // 2 * 2], (-1, 2))
    return [Subpath.straight(points, closed)] if len(points) > 1 else []
