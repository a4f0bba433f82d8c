"""A painted shape as ellipses: fills, holes and outlines."""

import math
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ovule.core.drawing.geometry import Matrix, matrix_of, oval_of
from ovule.core.drawing.model import Ellipse, Group, Item, Oval, Paint
from ovule.core.drawing.svg.polygons import CIRCLE, EllipseFit, Polygon, mapped

_UNEVEN = 1.01
_TOUCHING = 0.002


class Shape(NamedTuple):
    """Any painted shape. `polygons` are in page coordinates; `matrix` took them there."""

    polygons: list[Polygon]
    even_odd: bool
    fill: Paint | None
    stroke: Paint | None
    stroke_width: float  # before `matrix`, unless the stroke does not scale
    stroke_scales: bool
    stroke_first: bool
    matrix: Matrix
    softness: float
    name: str

    @property
    def reach(self) -> float:
        """How far the stroke extends past the outline, at most."""
        if not self.stroke:
            return 0.0
        unit = oval_of(self.matrix)
        return self.stroke_width / 2 * (max(unit.rx, unit.ry) if self.stroke_scales else 1)


def placed(oval: Oval, matrix: Matrix, written_angle: float) -> Oval:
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


def ellipses_of(shape: Shape, fits: list[EllipseFit], ovals: list[Oval]) -> tuple[Item, ...] | None:
    """The items that paint a shape whose subpaths are `ovals`; None if they cut one another."""
    fills: list[Ellipse] = []
    if shape.fill:
        holes = _holes(ovals, [fit.winding for fit in fits], shape.even_odd)
        if holes is None:
            return None
        fills = [Ellipse(ovals[index], shape.fill, holes=cut) for index, cut in holes.items()]
    strokes = [_stroke(shape, *each) for each in zip(fits, ovals, strict=True) if shape.stroke]
    fills, strokes = (
        [replace(each, softness=shape.softness, name=shape.name) for each in part]
        for part in (fills, strokes)
    )
    if len(fills) == len(strokes) == 1 and strokes[0].stroke and not shape.stroke_first:
        return (replace(strokes[0], fill=shape.fill),)
    below, above = _as_one(fills, shape.fill, shape), _as_one(strokes, shape.stroke, shape)
    if below and above:
        return (Group(above + below if shape.stroke_first else below + above, name=shape.name),)
    return below + above


def _as_one(parts: list[Ellipse], paint: Paint | None, shape: Shape) -> tuple[Item, ...]:
    """Where the subpaths of one translucent shape overlap, the paint is not doubled."""
    if len(parts) < 2 or paint is None or paint.alpha == 1:
        return tuple(parts)
    solid = paint._replace(alpha=1.0)
    members = [replace(p, fill=p.fill and solid, stroke=p.stroke and solid) for p in parts]
    return (Group(tuple(members), opacity=paint.alpha, name=shape.name),)


def _stroke(shape: Shape, fit: EllipseFit, oval: Oval) -> Ellipse:
    unit = oval_of(shape.matrix if shape.stroke_scales else np.eye(3))
    if max(unit.rx, unit.ry) <= _UNEVEN * min(unit.rx, unit.ry):
        width = shape.stroke_width * round(math.sqrt(unit.rx * unit.ry), 12)
        return Ellipse(oval, None, shape.stroke, width)
    # A stretched pen draws a line of varying width, which is a ring.
    own, half = oval_of(fit.matrix), shape.stroke_width / 2
    outer, inner = (
        shape.matrix @ matrix_of(own._replace(rx=own.rx + step, ry=own.ry + step))
        for step in (half, -half)
    )
    ring = oval_of(outer)
    holes = (_seen_from(ring, inner),) if min(own.rx, own.ry) > half else ()
    return Ellipse(ring, shape.stroke, holes=holes)


def _seen_from(oval: Oval, other: Matrix) -> Oval:
    return oval_of(np.linalg.solve(matrix_of(oval), other).astype(float))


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
        edge = mapped(matrices[index], CIRCLE)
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
            holes[owner] += (_seen_from(ovals[owner], matrices[index]),)
    return dict(sorted(holes.items()))
