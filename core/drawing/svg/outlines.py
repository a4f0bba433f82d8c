"""The outline of each kind of shape, in the shape's own coordinates."""

import contextlib
import math
import re
from functools import cached_property
from typing import Any

import numpy as np

from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Oval, Page
from ovule.core.drawing.svg.polygons import (
    CIRCLE,
    EllipseFit,
    Polygon,
    corners,
    fit_ellipse,
    mapped,
)
from ovule.core.drawing.svg.style import Style
from ovule.core.drawing.svg.values import LARGEST, NUMBER, OUT_OF_RANGE
from ovule.core.errors import OvuleError

SHAPES = frozenset({"circle", "ellipse", "rect", "line", "polyline", "polygon", "path"})

_LONGEST_PATH = 300_000
_PATH_WORK = 4_000_000
_NUMBER = re.compile(NUMBER)
_STEPS = np.linspace(0, 1, 17)[1:, None]
_QUADRATIC = np.hstack([math.comb(2, k) * _STEPS**k * (1 - _STEPS) ** (2 - k) for k in range(3)])
_CUBIC = np.hstack([math.comb(3, k) * _STEPS**k * (1 - _STEPS) ** (3 - k) for k in range(4)])
_ARC_STEP = math.pi / 32


class Outline:
    """One polygon a subpath. `oval` is set when the element states its ellipse outright."""

    def __init__(self, polygons: list[Polygon], oval: Oval | None = None) -> None:
        self.polygons, self.oval = polygons, oval

    @cached_property
    def fits(self) -> list[EllipseFit | None]:
        if self.oval:
            return [EllipseFit(matrix_of(self.oval))]
        return [fit_ellipse(polygon) for polygon in self.polygons]


class Outlines:
    """Flattens each path once, however often it is used, and only so much path data in all."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], Outline] = {}
        self._work_left = _PATH_WORK

    def of(self, style: Style) -> Outline | None:
        """None when there is too much to flatten."""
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
                return Outline([np.array(ends)])
            case "path":
                styled = style.text("d").removeprefix("path(").strip("\"') ")
                return self._parsed("path", styled or element.get("d", ""))
        return self._parsed(element.tag, element.get("points", ""))

    def is_known_as_no_ellipse(self, path_data: str) -> bool:
        outline = self._known.get(("path", path_data))
        return outline is not None and not any(outline.fits)

    def _parsed(self, tag: str, data: str) -> Outline | None:
        if (tag, data) not in self._known:
            if len(data) > min(_LONGEST_PATH, self._work_left):
                return None
            polygons = _subpaths(data) if tag == "path" else _listed(data, tag == "polygon")
            if not all(abs(polygon).max() <= LARGEST for polygon in polygons):
                raise OvuleError(OUT_OF_RANGE)
            self._work_left -= len(data) + sum(100 + 6 * len(polygon) for polygon in polygons)
            self._known[tag, data] = Outline(polygons)
        return self._known[tag, data]


def _radii(style: Style) -> tuple[float, float]:
    """A radius that is missing or negative takes the other's value."""
    rx, ry = style.length("rx", -1), style.length("ry", -1)
    return rx if rx >= 0 else ry, ry if ry >= 0 else rx


def _elliptical(oval: Oval) -> Outline:
    if min(oval.rx, oval.ry) <= 0:
        return Outline([])
    return Outline([CIRCLE * (oval.rx, oval.ry) + (oval.cx, oval.cy)], oval)


def _rectangular(style: Style) -> Outline:
    box = Page(*map(style.length, ("x", "y", "width", "height")))
    if min(box.width, box.height) <= 0:
        return Outline([])
    half = np.array([box.width, box.height]) / 2
    radii = np.minimum(_radii(style), half)
    if radii.min() <= 0:
        return Outline([corners(box)])
    if (radii >= 0.999 * half).all():
        return _elliptical(Oval(*box.centre, box.width / 2, box.height / 2))
    quarters = [
        CIRCLE[16 * k : 16 * k + 17] * radii + (half - radii) * side + box.centre
        for k, side in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)])
    ]
    return Outline([np.concatenate([*quarters, quarters[0][:1]])])


def _listed(data: str, closed: bool) -> list[Polygon]:
    numbers = np.array(_NUMBER.findall(data), dtype=float)
    points = numbers[: len(numbers) // 2 * 2].reshape(-1, 2)
    if len(points) < 2:
        return []
    return [np.concatenate([points, points[:1]]) if closed else points]


def _subpaths(data: str) -> list[Polygon]:
    # Imported late: it takes longer than reading most drawings, which have no path.
    import svgelements

    path = svgelements.Path()
    if data.lstrip()[:1] in ("M", "m"):
        # A path is drawn up to its first error.
        with contextlib.suppress(
            ValueError, TypeError, ArithmeticError, AttributeError, IndexError
        ):
            path.parse(data)
    subpaths: list[list[Polygon]] = []
    closed = False
    for segment in path:
        kind = type(segment).__name__
        try:
            points = _flattened(kind, segment)
        except (TypeError, AttributeError, ValueError, OverflowError):
            break
        if kind == "Move":
            subpaths.append([])
        elif closed:
            subpaths.append([subpaths[-1][-1][-1:]])
        subpaths[-1].append(points)
        closed = kind == "Close"
    return [np.concatenate(pieces) for pieces in subpaths if len(pieces) > 1]


def _flattened(kind: str, segment: Any) -> Polygon:
    """The segment's points, without its first."""

    def points(*names: str) -> Polygon:
        named = [getattr(segment, name) for name in names]
        return np.array([(float(point.x), float(point.y)) for point in named])

    if kind == "CubicBezier":
        return _CUBIC @ points("start", "control1", "control2", "end")
    if kind == "QuadraticBezier":
        return _QUADRATIC @ points("start", "control", "end")
    if kind == "Arc" and segment.sweep:
        start, centre, across, down = points("start", "center", "prx", "pry")
        frame = np.array([[*(across - centre), 0], [*(down - centre), 0], [*centre, 1]]).T
        x, y, _ = np.linalg.solve(frame, [*start, 1])
        sweep = segment.sweep * np.sign(np.linalg.det(frame))
        angles = np.linspace(0, sweep, math.ceil(abs(sweep) / _ARC_STEP) + 1)[1:] + math.atan2(y, x)
        return mapped(frame, np.column_stack([np.cos(angles), np.sin(angles)]))
    return points("end")
