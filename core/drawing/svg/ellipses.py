"""Finding the ellipses among an element's subpaths: fills, holes and strokes."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ovule.core.drawing.geometry import matrix_of, oval_of, seen_from
from ovule.core.drawing.model import Ellipse, Group, Item, Oval, Paint, Shape
from ovule.core.drawing.outlines import CIRCLE, Matrix, Points, Subpath, mapped
from ovule.core.drawing.polygons import bounds, meet
from ovule.core.drawing.shapes import box_around, outline_of
from ovule.core.drawing.svg.values import LARGEST

_UNEVEN = 1.01
_TOUCHING = 0.002
_FEWEST_POINTS = 15
_LARGEST_MISFIT = 0.03


class EllipseFit(NamedTuple):
    """An ellipse as a map of the unit circle, and how far the outline strays, in radii."""

    matrix: Matrix
    misfit: float = 0.0
    winding: int = 1


class ElementGeometry:
    """In the element's own coordinates. `oval` is set when it states its ellipse outright."""

    def __init__(self, subpaths: Sequence[Subpath], oval: Oval | None = None) -> None:
        self.subpaths, self.oval = tuple(subpaths), oval

    @cached_property
    def fits(self) -> list[EllipseFit | None]:
        if self.oval:
            return [EllipseFit(matrix_of(self.oval))]
        return [_fit_ellipse(each.polygon) for each in self.subpaths]


class Pen(NamedTuple):
    """A stroke of `width`, before `matrix` takes it onto the page."""

    width: float
    matrix: Matrix
    is_under_fill: bool


class FoundEllipse(NamedTuple):
    fit: EllipseFit
    oval: Oval  # on the page


def find_ellipses(
    geometry: ElementGeometry, matrix: Matrix, written_angle: float, others: list[Subpath]
) -> list[FoundEllipse] | None:
    """The subpaths that are ellipses; None unless they stand clear of the `others` on the page."""
    found = []
    for fit in filter(None, geometry.fits):
        if geometry.oval:
            oval = _placed(geometry.oval, matrix, written_angle)
        else:
            oval = oval_of(matrix @ fit.matrix)
        if min(oval.rx, oval.ry) > max(1e-9 * max(oval.rx, oval.ry), 1 / LARGEST):
            found.append(FoundEllipse(fit, oval))
    if others and found:
        polygons = [each.polygon for each in others]
        boxes = [bounds([each]) for each in polygons] if len(others) < 100 else [bounds(polygons)]
        for _, oval in found:
            own = box_around([Ellipse(oval)])
            if any(meet(own, box) for box in boxes):
                return None
    return found


def _placed(oval: Oval, matrix: Matrix, written_angle: float) -> Oval:
    """An upright oval under a transform, keeping the numbers as written wherever they hold."""
    (a, b, _), (c, d, _) = matrix[:2].tolist()
    across, down = math.hypot(a, c), math.hypot(b, d)
    if abs(a * b + c * d) > 1e-9 * across * down:
        return oval_of(matrix @ matrix_of(oval))
    cx, cy, _ = (matrix @ (oval.cx, oval.cy, 1)).tolist()
    angle = math.degrees(math.atan2(c, a))
    if abs((angle - written_angle + 180) % 360 - 180) < 1e-9:
        angle = written_angle
    found = cx, cy, oval.rx * across, oval.ry * down
    close = 1e-12 * max(map(abs, found))
    cx, cy, rx, ry = (
        old if abs(new - old) <= close else new for old, new in zip(oval, found, strict=False)
    )
    return Oval(cx, cy, rx, ry, angle)


def ellipses_of(shape: Shape, pen: Pen, found: list[FoundEllipse]) -> tuple[Item, ...] | None:
    """The items that paint a shape of these ellipses; None if they cut one another."""
    ovals = [each.oval for each in found]
    fills: list[Ellipse] = []
    if shape.fill:
        holes = _holes(ovals, [each.fit.winding for each in found], outline_of(shape).even_odd)
        if holes is None:
            return None
        fills = [Ellipse(ovals[index], shape.fill, holes=cut) for index, cut in holes.items()]
    strokes = [_stroke(shape.stroke, pen, *each) for each in found if shape.stroke]
    fills, strokes = (
        [replace(each, softness=shape.softness, name=shape.name) for each in part]
        for part in (fills, strokes)
    )
    if len(fills) == len(strokes) == 1 and strokes[0].stroke and not pen.is_under_fill:
        return (replace(strokes[0], fill=shape.fill),)
    below, above = _as_one(fills, shape.fill, shape), _as_one(strokes, shape.stroke, shape)
    if below and above:
        return (Group(above + below if pen.is_under_fill else below + above, name=shape.name),)
    return below + above


def _as_one(parts: list[Ellipse], paint: Paint | None, shape: Shape) -> tuple[Item, ...]:
    """Where the subpaths of one translucent shape overlap, the paint is not doubled."""
    if len(parts) < 2 or paint is None or paint.alpha == 1:
        return tuple(parts)
    solid = paint._replace(alpha=1.0)
    members = [replace(p, fill=p.fill and solid, stroke=p.stroke and solid) for p in parts]
    return (Group(tuple(members), opacity=paint.alpha, name=shape.name),)


def _stroke(paint: Paint, pen: Pen, fit: EllipseFit, oval: Oval) -> Ellipse:
    unit = oval_of(pen.matrix)
    if max(unit.rx, unit.ry) <= _UNEVEN * min(unit.rx, unit.ry):
        width = pen.width * round(math.sqrt(unit.rx * unit.ry), 12)
        return Ellipse(oval, None, paint, width)
    # A stretched pen draws a line of varying width, which is a ring.
    own, half = oval_of(fit.matrix), pen.width / 2
    outer, inner = (
        pen.matrix @ matrix_of(own._replace(rx=own.rx + step, ry=own.ry + step))
        for step in (half, -half)
    )
    ring = oval_of(outer)
    holes = (seen_from(ring, inner),) if min(own.rx, own.ry) > half else ()
    return Ellipse(ring, paint, holes=holes)


def _holes(
    ovals: list[Oval], windings: list[int], even_odd: bool
) -> dict[int, tuple[Oval, ...]] | None:
    """Which ovals the fill rule paints, each with its holes."""
    if len(ovals) == 1 or (not even_odd and len(set(windings)) == 1):
        return dict.fromkeys(range(len(ovals)), ())
    matrices = [matrix_of(oval) for oval in ovals]
    inverses = np.linalg.inv(matrices).astype(float)
    centres = np.array([oval[:2] for oval in ovals])
    reaches = np.array([max(oval.rx, oval.ry) for oval in ovals])
    holes: dict[int, tuple[Oval, ...]] = {}
    order = np.array(sorted(range(len(ovals)), key=lambda k: -ovals[k].rx * ovals[k].ry))
    for rank, index in enumerate(order.tolist()):
        larger = order[:rank]
        near = larger[
            np.hypot(*(centres[larger] - centres[index]).T) < reaches[larger] + reaches[index]
        ]
        edge = mapped(matrices[index], CIRCLE.polygon)
        seen = inverses[near, :2, :2] @ edge.T + inverses[near, :2, 2:]
        radii = np.hypot(seen[:, 0], seen[:, 1])
        within = radii.max(axis=1) <= 1 + _TOUCHING
        crossed = near[~within & (radii.min(axis=1) < 1 - _TOUCHING)].tolist()
        if any(even_odd or windings[other] != windings[index] for other in crossed):
            return None
        around = near[within].tolist()
        outside = sum(windings[other] for other in around)
        was, becomes = (w % 2 if even_odd else w for w in (outside, outside + windings[index]))
        if becomes and not was:
            holes[index] = ()
        elif was and not becomes:
            owner = next((other for other in reversed(around) if other in holes), None)
            if owner is None:
                return None
            holes[owner] += (seen_from(ovals[owner], matrices[index]),)
    return dict(sorted(holes.items()))


def _fit_ellipse(polygon: Points) -> EllipseFit | None:
    """The ellipse that an outline goes round once, if there is one."""
    if len(polygon) < _FEWEST_POINTS:
        return None
    # Fit where the points are spread evenly about the origin, so that thin ellipses do as well.
    mean = polygon.mean(axis=0)
    spread, axes = np.linalg.eigh((polygon - mean).T @ (polygon - mean) / len(polygon))
    if not spread[0] > max(1e-12 * spread[1], 1e-60):
        return None
    frame = axes * np.sqrt(spread)
    points = (polygon - mean) @ axes / np.sqrt(spread)
    x, y = points.T
    terms = np.column_stack([x * x, 2 * x * y, y * y, 2 * x, 2 * y])
    a, b, c, d, e = np.linalg.lstsq(terms, np.ones(len(x)))[0].tolist()
    if a <= 0 or (determinant := a * c - b * b) <= 1e-9:
        return None
    centre = np.array([b * e - c * d, b * d - a * e]) / determinant
    sizes, turn = np.linalg.eigh(np.array([[a, b], [b, c]]) / (1 - centre @ (d, e)))
    on_circle = ((points - centre) @ turn * np.sqrt(sizes)) @ (1, 1j)
    following = np.roll(on_circle, -1)
    # The middles of the edges give away a hexagon, or the chord that closes an arc.
    misfit = max(abs(abs(on_circle) - 1).max(), abs(abs(on_circle + following) / 2 - 1).max())
    turns = round(np.angle(following * on_circle.conj()).sum() / (2 * math.pi))
    if not misfit <= _LARGEST_MISFIT or abs(turns) != 1:
        return None
    matrix = np.eye(3)
    matrix[:2, :2], matrix[:2, 2] = frame @ turn / np.sqrt(sizes), mean + frame @ centre
    return EllipseFit(matrix, misfit, turns if np.linalg.det(matrix) > 0 else -turns)
