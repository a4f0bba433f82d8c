"""The geometry of each kind of element, in the element's own coordinates."""

import contextlib
import math
import re
from typing import Any

import numpy as np

from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Oval, Page
from ovule.core.drawing.outlines import CIRCLE, Subpath, arc, mapped
from ovule.core.drawing.polygons import corners
from ovule.core.drawing.svg.ellipses import ElementGeometry
from ovule.core.drawing.svg.style import Style
from ovule.core.drawing.svg.values import LARGEST, NUMBER, OUT_OF_RANGE
from ovule.core.errors import OvuleError

SHAPES = frozenset({"circle", "ellipse", "rect", "line", "polyline", "polygon", "path"})

_LONGEST_PATH = 300_000
_PATH_WORK = 4_000_000
_NUMBER = re.compile(NUMBER)
_ARC_SEGMENT = math.pi / 3.999
"""A cubic follows an eighth of a circle to within four millionths of the radius."""


class Geometries:
    """Parses each path once, however often it is used, and only so much path data in all."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], ElementGeometry] = {}
        self._work_left = _PATH_WORK

    def of(self, style: Style) -> ElementGeometry | None:
        """None when there is too much path data."""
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

    def _parsed(self, tag: str, data: str) -> ElementGeometry | None:
        if (tag, data) not in self._known:
            if len(data) > min(_LONGEST_PATH, self._work_left):
                return None
            subpaths = _subpaths(data) if tag == "path" else _listed(data, tag == "polygon")
            if not all(abs(each.points).max() <= LARGEST for each in subpaths):
                raise OvuleError(OUT_OF_RANGE)
            self._work_left -= len(data) + sum(100 + 6 * len(each.polygon) for each in subpaths)
            self._known[tag, data] = ElementGeometry(subpaths)
        return self._known[tag, data]


def _radii(style: Style) -> tuple[float, float]:
    """A radius that is missing or negative takes the other's value."""
    rx, ry = style.length("rx", -1), style.length("ry", -1)
    return rx if rx >= 0 else ry, ry if ry >= 0 else rx


def _elliptical(oval: Oval) -> ElementGeometry:
    if min(oval.rx, oval.ry) <= 0:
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
    return ElementGeometry([Subpath.curved([*points[1:], *points[:2]], closed=True)])


def _listed(data: str, closed: bool) -> list[Subpath]:
    numbers = np.array(_NUMBER.findall(data), dtype=float)
    points = numbers[: len(numbers) // 2 * 2].reshape(-1, 2)
    return [Subpath.straight(points, closed)] if len(points) > 1 else []


def _subpaths(data: str) -> list[Subpath]:
    # Imported late: it takes longer than reading most drawings, which have no path.
    import svgelements

    path = svgelements.Path()
    if data.lstrip()[:1] in ("M", "m"):
        # A path is drawn up to its first error.
        with contextlib.suppress(
            ValueError, TypeError, ArithmeticError, AttributeError, IndexError
        ):
            path.parse(data)
    runs: list[list[complex]] = []
    closed = set()
    for segment in path:
        kind = type(segment).__name__
        try:
            start, *rest = _points(kind, segment)
        except (TypeError, AttributeError, ValueError, OverflowError):
            break
        if kind == "Move" or len(runs) - 1 in closed:
            runs.append([start])
        if kind != "Close" or start != rest[-1] or len(runs[-1]) == 1:
            runs[-1] += rest
        if kind == "Close":
            closed.add(len(runs) - 1)
    return [
        Subpath.curved(np.array(run).view(float), index in closed)
        for index, run in enumerate(runs)
        if len(run) > 1
    ]


def _points(kind: str, segment: Any) -> list[complex]:
    """The segment as the points of a subpath."""

    def named(*names: str) -> list[complex]:
        return [complex(getattr(segment, name).x, getattr(segment, name).y) for name in names]

    if kind == "Move":
        return named("end")
    start, end = named("start", "end")
    if kind == "CubicBezier":
        return [start, *named("control1", "control2"), end]
    if kind == "QuadraticBezier":
        (control,) = named("control")
        return [start, start + (control - start) * 2 / 3, end + (control - end) * 2 / 3, end]
    if kind == "Arc" and segment.sweep:
        centre, across, down = named("center", "prx", "pry")
        columns = np.array([across - centre, down - centre, centre])
        frame = np.array([columns.real, columns.imag, [0, 0, 1]])
        x, y, _ = np.linalg.solve(frame, [start.real, start.imag, 1])
        sweep = segment.sweep * np.sign(np.linalg.det(frame))
        curve = arc(math.atan2(y, x), sweep, math.ceil(abs(segment.sweep) / _ARC_SEGMENT))
        return [start, *(mapped(frame, curve[1:-1]) @ (1, 1j)), end]
    return [start, start, end, end]
