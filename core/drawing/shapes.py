"""What can be asked of any shape, whatever its geometry: its frame, box, paints and transforms."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from ovule.core.drawing.geometry import (
    affine_matrix,
    affine_of,
    half_extents,
    matrix_of,
    oval_of,
    seen_from,
)
from ovule.core.drawing.model import (
    Ellipse,
    Fill,
    Gradient,
    Item,
    ItemT,
    Oval,
    Page,
    Paint,
    Shape,
    Tiles,
    rebuilt,
    shapes_in,
)
from ovule.core.drawing.outlines import CIRCLE, Matrix, Outline
from ovule.core.drawing.polygons import bounds, common

EDGE_SOFTENING = 0.9
"""How wide an edge of softness 1 is, where the squared radius is 1 on the edge."""
_BLUR_OF_SOFTNESS = 0.24
"""In radii: the deviation of the blur whose edge is as steep as one of softness 1."""
_BLUR_REACH = 2.5
_THINNEST_FRAME = 1e-12


def frame_of(shape: Shape) -> Oval:
    """An oval itself, or the one that fits the upright box round an outline within its clips."""
    if isinstance(shape.geometry, Oval):
        return shape.geometry
    box = Page(*shape.geometry.box)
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


def stroke_of(shape: Shape) -> Fill | None:
    return shape.stroke if shape.stroke_width > 0 else None


def paints_of(fill: Fill | None) -> list[Paint]:
    if isinstance(fill, Gradient):
        return [stop.paint for stop in fill.stops]
    return paints_in(fill.items) if isinstance(fill, Tiles) else [fill] if fill else []


def paints_in(items: Iterable[Item]) -> list[Paint]:
    return [
        p for each in shapes_in(items) for p in paints_of(each.fill) + paints_of(stroke_of(each))
    ]


def mean_paint(fill: Fill | None) -> Paint | None:
    """One colour to stand for a fill."""
    if fill is None or isinstance(fill, Paint):
        return fill
    paints = np.array(paints_of(fill) or [Paint(0, 0, 0, 0)])
    rgb = np.average(paints[:, :3], axis=0, weights=paints[:, 3] + 1e-9).tolist()
    return Paint(rgb[0], rgb[1], rgb[2], float(paints[:, 3].mean()))


def is_opaque(fill: Fill | None) -> bool:
    return isinstance(fill, Paint | Gradient) and all(each.alpha == 1 for each in paints_of(fill))


def is_solid(shape: Shape, fills: Sequence[Fill] | None = None) -> bool:
    """Whether nothing shows through its paints, or through those given, up to a crisp edge."""
    fills = fills or [each for each in (shape.fill, shape.stroke) if each]
    return shape.opacity == 1 and not blur_of(shape) and all(map(is_opaque, fills))


def colours_in(items: Iterable[Item]) -> set[tuple[float, ...]]:
    """If there is only one, the order of painting makes no difference."""
    return {paint[:3] for paint in paints_in(items)}


def glow_of(shape: Shape) -> float:
    """About how many times its radius a soft edge reaches. It is half covered at 1."""
    return math.sqrt(1 + math.atanh(0.5) * EDGE_SOFTENING * shape.softness)


def blur_of(shape: Shape) -> float:
    """The deviation of its blur, with its softness counted as one."""
    radius = math.sqrt(math.prod(frame_of(shape)[2:4])) if shape.softness else 0.0
    return math.hypot(shape.blur, _BLUR_OF_SOFTNESS * shape.softness * radius)


def reach_of(shape: Shape) -> float:
    """How far the stroke and the glow extend past the geometry, at most."""
    pen, half = shape.pen, shape.stroke_width / 2
    if isinstance(shape.geometry, Outline):
        corner = (
            pen.miter_limit if pen.join == "miter" else math.sqrt(2) if pen.cap == "square" else 1
        )
        return half * max(map(abs, pen.stretch)) * corner + _BLUR_REACH * blur_of(shape)
    radius = max(frame_of(shape)[2:4]) if shape.softness else 0.0
    return (radius + half) * glow_of(shape) - radius + _BLUR_REACH * shape.blur


def transformed(shape: Shape, matrix: Matrix) -> Shape:
    """With its geometry, holes, clips, mask and fills mapped. Its pen and annotations stay."""
    geometry = shape.geometry
    if shape.clips:
        clips = tuple(tuple(each.mapped(matrix) for each in clip) for clip in shape.clips)
        shape = replace(shape, clips=clips)
    if shape.mask:
        shape = replace(shape, mask=transformed_items(shape.mask, matrix))
    for name, fill in (("fill", shape.fill), ("stroke", shape.stroke)):
        if isinstance(fill, Gradient | Tiles):
            frame = affine_of(matrix @ affine_matrix(fill.frame))
            shape = replace(shape, **{name: replace(fill, frame=frame)})
    if isinstance(geometry, Outline):
        return replace(shape, geometry=geometry.mapped(matrix))
    (a, b, x), (c, d, y) = matrix[:2].tolist()
    if a == d > 0 and b == c == 0:
        cx, cy, rx, ry, angle = geometry
        return replace(shape, geometry=Oval(a * cx + x, a * cy + y, a * rx, a * ry, angle))
    placement = matrix @ matrix_of(geometry)
    oval = oval_of(placement)
    if holes := [seen_from(oval, placement @ matrix_of(hole)) for hole in holes_of(shape)]:
        shape = replace(shape, holes=tuple(holes))
    return replace(shape, geometry=oval)


def transformed_items(items: Iterable[Item], matrix: Matrix) -> tuple[Item, ...]:
    """With every shape, and every group's mask, transformed."""
    return rebuilt(
        items,
        lambda shape: transformed(shape, matrix),
        lambda group: replace(group, mask=transformed_items(group.mask, matrix)),
    )


def rescaled(items: Iterable[Item], scale: float, dx: float, dy: float) -> tuple[Item, ...]:
    """The same picture in other units: scaled about the origin, then moved."""
    matrix = np.array([[scale, 0, dx], [0, scale, dy], [0, 0, 1]])

    def annotated(item: ItemT) -> ItemT:
        repeat, centre = item.regularity.repeat, item.regularity.centre
        repeat = repeat and replace(repeat, spacing=repeat.spacing * scale)
        centre = centre and (centre[0] * scale + dx, centre[1] * scale + dy)
        regularity = replace(item.regularity, repeat=repeat, centre=centre)
        return replace(
            item, regularity=regularity, mask=item.mask and rescaled(item.mask, scale, dx, dy)
        )

    def change(shape: Shape) -> Shape:
        pen = shape.pen
        if pen.dashes:
            dashes = tuple(length * scale for length in pen.dashes)
            pen = replace(pen, dashes=dashes, dash_offset=pen.dash_offset * scale)
        moved = transformed(replace(shape, mask=()), matrix)
        sizes = {"stroke_width": shape.stroke_width * scale, "blur": shape.blur * scale}
        return annotated(replace(moved, pen=pen, mask=shape.mask, **sizes))

    return rebuilt(items, change, annotated)


def normalised(items: Iterable[Item], page: Page) -> tuple[tuple[Item, ...], Page]:
    """In a network's units, where the page is centred and its longer side spans −1 to 1."""
    scale, (x, y) = 2 / max(page.width, page.height), page.centre
    width, height = page.width * scale, page.height * scale
    centred = Page(-width / 2, -height / 2, width, height)
    return rescaled(items, scale, -x * scale, -y * scale), centred
