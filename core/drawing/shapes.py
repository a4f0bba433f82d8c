"""What can be asked of any shape, whatever its geometry: its frame, box, paints and transforms."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from ovule.core.drawing.geometry import half_extents, matrix_of, oval_of, seen_from
from ovule.core.drawing.model import (
    Ellipse,
    Item,
    ItemT,
    Oval,
    Page,
    Paint,
    Shape,
    rebuilt,
    shapes_in,
)
from ovule.core.drawing.outlines import CIRCLE, Matrix, Outline
from ovule.core.drawing.polygons import bounds, common

EDGE_SOFTENING = 0.9
"""How wide an edge of softness 1 is, where the squared radius is 1 on the edge."""
_THINNEST_FRAME = 1e-12


def frame_of(shape: Shape) -> Oval:
    """An oval itself, or the one that fits the upright box round an outline within its clips."""
    if isinstance(shape.geometry, Oval):
        return shape.geometry
    box = bounds(shape.geometry.polygons)
    for clip in shape.clips:
        box = common(box, bounds([polygon for each in clip for polygon in each.polygons]))
    return Oval(*box.centre, *(max(side / 2, _THINNEST_FRAME) for side in box[2:]))


def frame_around(items: Sequence[Item]) -> Oval:
    """What handles and numbers act on: a lone shape's frame, else the box around the items."""
    if len(items) == 1 and isinstance(items[0], Shape):
        return frame_of(items[0])
    box = box_around(items)
    return Oval(*box.centre, box.width / 2, box.height / 2)


def box_around(items: Iterable[Item], margin: Callable[[Shape], float] = lambda _: 0) -> Page:
    """The upright box round the shapes, each with its `margin`, without their copies."""
    corners = []
    for shape in shapes_in(items):
        frame = frame_of(shape)
        reach = np.add(half_extents(frame), margin(shape))
        corners.append(np.array([frame[:2] - reach, frame[:2] + reach]))
    return bounds(corners)


def outline_of(shape: Shape) -> Outline:
    """The edge of the fill. An oval's strays by up to 0.03% of a radius."""
    if isinstance(shape.geometry, Outline):
        return shape.geometry
    frame = matrix_of(shape.geometry)
    holes = [CIRCLE.mapped(frame @ matrix_of(hole)) for hole in holes_of(shape)]
    return Outline((CIRCLE.mapped(frame), *holes), even_odd=True)


def holes_of(shape: Shape) -> tuple[Oval, ...]:
    return shape.holes if isinstance(shape, Ellipse) else ()


def stroke_of(shape: Shape) -> Paint | None:
    return shape.stroke if shape.stroke_width > 0 else None


def paints_in(items: Iterable[Item]) -> list[Paint]:
    return [paint for each in shapes_in(items) for paint in (each.fill, stroke_of(each)) if paint]


def colours_in(items: Iterable[Item]) -> set[tuple[float, ...]]:
    """If there is only one, the order of painting makes no difference."""
    return {paint[:3] for paint in paints_in(items)}


def glow_of(shape: Shape) -> float:
    """About how many times its radius a soft edge reaches. It is half covered at 1."""
    return math.sqrt(1 + math.atanh(0.5) * EDGE_SOFTENING * shape.softness)


def reach_of(shape: Shape) -> float:
    """How far the stroke and the glow extend past the geometry, at most."""
    radius = max(frame_of(shape)[2:4]) if shape.softness else 0.0
    return (radius + shape.stroke_width / 2) * glow_of(shape) - radius


def transformed(shape: Shape, matrix: Matrix) -> Shape:
    """With its geometry, holes and clips mapped. Its stroke and annotations stay."""
    geometry = shape.geometry
    if shape.clips:
        clips = tuple(tuple(each.mapped(matrix) for each in clip) for clip in shape.clips)
        shape = replace(shape, clips=clips)
    if isinstance(geometry, Outline):
        return replace(shape, geometry=geometry.mapped(matrix))
    (a, b, x), (c, d, y) = matrix[:2].tolist()
    if a == d > 0 and b == c == 0:
        cx, cy, rx, ry, angle = geometry
        return replace(shape, geometry=Oval(a * cx + x, a * cy + y, a * rx, a * ry, angle))
    frame = matrix @ matrix_of(geometry)
    oval = oval_of(frame)
    if holes := [seen_from(oval, frame @ matrix_of(hole)) for hole in holes_of(shape)]:
        shape = replace(shape, holes=tuple(holes))
    return replace(shape, geometry=oval)


def rescaled(items: Iterable[Item], scale: float, dx: float, dy: float) -> tuple[Item, ...]:
    """The same picture in other units: scaled about the origin, then moved."""
    matrix = np.array([[scale, 0, dx], [0, scale, dy], [0, 0, 1]])

    def annotated(item: ItemT) -> ItemT:
        repeat, centre = item.regularity.repeat, item.regularity.centre
        repeat = repeat and replace(repeat, spacing=repeat.spacing * scale)
        centre = centre and (centre[0] * scale + dx, centre[1] * scale + dy)
        return replace(item, regularity=replace(item.regularity, repeat=repeat, centre=centre))

    def change(shape: Shape) -> Shape:
        return transformed(
            replace(annotated(shape), stroke_width=shape.stroke_width * scale), matrix
        )

    return rebuilt(items, change, annotated)
