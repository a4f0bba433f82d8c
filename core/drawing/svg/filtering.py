"""The items that stand for what a filter makes of an element."""

import math

import numpy as np
import shapely
from msgspec.structs import replace

from ovule.core.drawing.geometry import oval_of, translation
from ovule.core.drawing.model import (
    BLACK,
    WHITE,
    Ellipse,
    Group,
    Item,
    Oval,
    Paint,
    Shape,
    rebuilt,
    shapes_in,
    walk,
)
from ovule.core.drawing.outlines import Matrix
from ovule.core.drawing.polygons import corners
from ovule.core.drawing.regions import clipped, outlines_round, painted_regions
from ovule.core.drawing.shapes import box_around, is_opaque, reach_of, transformed_items
from ovule.core.drawing.svg.clips import box_clip
from ovule.core.drawing.svg.filters import UNEVEN_BLUR, Filter, FilterCopy
from ovule.core.drawing.svg.paints import repainted
from ovule.core.drawing.svg.placement import scale_of
from ovule.core.srgb import from_linear, to_linear

_FLATNESS = 0.02
"""In a blur's deviations."""
_FINEST = 1e-5
"""Of a shape's size."""


def is_stretched(effect: Filter, matrix: Matrix) -> bool:
    """Whether `matrix` makes a blur so much wider one way that a round one looks different."""
    narrow, wide = sorted(oval_of(matrix)[2:4])
    return wide > UNEVEN_BLUR * narrow and any(each.blur for each in effect.copies)


def blurs_neighbours(items: tuple[Item, ...], effect: Filter) -> bool:
    """Whether solid shapes that touch are blurred, each by itself."""
    if not any(each.blur and not each.paint for each in effect.copies):
        return False
    solid = [each for each in shapes_in(items) if _hide_all_beneath((each,))]
    boxes = [shapely.Polygon(corners(box_around([each], reach_of))) for each in solid]
    return bool(boxes) and shapely.STRtree(boxes).query(boxes).shape[1] > len(boxes)


def filtered(items: tuple[Item, ...], effect: Filter, matrix: Matrix) -> list[Item]:
    """`matrix` has taken the items onto the page."""
    stacked: list[Item] = []
    for index, copy in enumerate(effect.copies):
        if copy.flood and effect.region:
            (outline,) = box_clip(effect.region, matrix)
            shown: tuple[Item, ...] = (Shape(outline, copy.paint),)
        elif copy.cut and FilterCopy() in effect.copies[index:] and _hide_all_beneath(items):
            # Left whole, so that no hole shows when breeding moves the element.
            shown = _copied(items, copy._replace(cut=None), matrix)
        else:
            shown = _copied(items, copy, matrix)
        stacked += _recoloured(shown, copy) if copy.colours else shown
    return stacked


def _hide_all_beneath(items: tuple[Item, ...]) -> bool:
    return all(
        item.opacity == 1
        and (isinstance(item, Group) or all(map(is_opaque, filter(None, (item.fill, item.stroke)))))
        for item in walk(items)
    )


def _copied(items: tuple[Item, ...], copy: FilterCopy, matrix: Matrix) -> tuple[Item, ...]:
    paint, blur, moved = copy.paint, copy.blur * scale_of(matrix), items
    if copy.shift:
        shift = matrix[:2, :2] @ (copy.shift.real, copy.shift.imag)
        moved = transformed_items(items, translation(*shift))
    if blur:
        moved = rebuilt(moved, lambda each: _blurred(each, blur))
    mask: tuple[Item, ...] = ()
    if copy.inner:
        mask, moved = (_cover(items), *_shadow(moved, BLACK, copy.hard)), items
    elif copy.cut and moved:
        mask = (_cover(moved), *_shadow(items, BLACK, copy.cut.hard))
    if not moved or (paint is None and not mask):
        return moved
    shown, alpha = (_shadow(moved, paint, copy.hard), paint.alpha) if paint else (moved, 1.0)
    if len(shown) == 1 and not (mask and shown[0].mask):
        (only,) = shown
        return (replace(only, opacity=only.opacity * alpha, mask=mask or only.mask),)
    return (Group(shown, alpha, name="shadow", mask=mask),)


def _blurred(shape: Shape, blur: float) -> Item | None:
    """A shape's clips cut its blur, so those that come before this one go into its outline."""
    soft = replace(shape, blur=math.hypot(shape.blur, blur))
    if not shape.clips or shape.blur:
        return soft
    tolerance = max(_FLATNESS * blur, _FINEST * max(box_around([replace(shape, clips=())])[2:]))
    layers = list(zip(painted_regions(shape, tolerance), (shape.fill, shape.stroke), strict=True))
    pieces = [
        Shape(outline, fill, softness=shape.softness, name=shape.name, blur=blur)
        for region, fill in (layers[::-1] if shape.pen.behind else layers)
        for outline in outlines_round(clipped(region, shape, tolerance))
    ]
    if not pieces:
        return None
    whole = pieces[0] if len(pieces) == 1 else Group(tuple(pieces), name=shape.name)
    kept = "opacity", "regularity", "mask", "aliases"
    return replace(whole, **{name: getattr(shape, name) for name in kept})


def _shadow(items: tuple[Item, ...], colour: Paint, hard: bool) -> tuple[Item, ...]:
    def changed(shape: Shape) -> Shape:
        opacity = 1.0 if hard else shape.opacity
        return replace(shape, name=f"{shape.name} shadow".strip(), opacity=opacity)

    flat = repainted(items, lambda old: colour._replace(alpha=1.0 if hard else old.alpha))
    return rebuilt(flat, changed)


def _cover(items: tuple[Item, ...]) -> Ellipse:
    box = box_around(items, reach_of)
    return Ellipse(Oval(*box.centre, *[max(box[2:])] * 2), WHITE)


def _recoloured(items: tuple[Item, ...], copy: FilterCopy) -> tuple[Item, ...]:
    rows = np.reshape(copy.colours, (4, 5))[:3]

    def change(paint: Paint) -> Paint:
        old = [to_linear(each) if copy.linear else each for each in paint[:3]]
        new = np.clip(rows[:, :3] @ old + rows[:, 4], 0, 1).tolist()
        red, green, blue = map(from_linear, new) if copy.linear else new
        return Paint(red, green, blue, paint.alpha)

    return repainted(items, change)
