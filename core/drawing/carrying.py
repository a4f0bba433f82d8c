"""Transforming parts together with their copies, so that a picture stays whole."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ovule.core.drawing.copies import own_copies, steps_of
from ovule.core.drawing.geometry import scaling
from ovule.core.drawing.model import PLAIN, Group, Item, Page, Regularity, Shape, shapes_in
from ovule.core.drawing.outlines import Matrix
from ovule.core.drawing.shapes import rescaled, transformed

_MOST_SPELT_OUT = 100
_SLACK = 1e-9


def moves_as_one(items: Sequence[Item]) -> bool:
    """Whether one of several shapes has no copies, so that the rest must keep their place by it."""
    return _has_plain_shape(items) and len(shapes_in(items)) > 1


def carried(item: Item, matrix: Matrix, page: Page, as_one: bool) -> Item:
    """`as_one` takes its copies and the width of its lines along; otherwise their rules stay."""
    new: Item
    if isinstance(item, Shape):
        new = _with_pen(item, matrix) if as_one else transformed(item, matrix)
    else:
        within = as_one or moves_as_one(item.items)
        members = tuple(carried(each, matrix, page, within) for each in item.items)
        mask = tuple(carried(each, matrix, page, True) for each in item.mask)
        new = replace(item, items=members, mask=mask)
    if not as_one or not steps_of(item.regularity, page):
        return new
    if not _survives(item.regularity, matrix):
        copies = own_copies(item, page)
        if len(copies) <= _MOST_SPELT_OUT:
            one = replace(item, regularity=PLAIN, aliases=())
            members = tuple(carried(one, matrix @ copy, page, True) for copy in copies)
            return Group(members, name=item.name, aliases=item.aliases)
    return replace(new, regularity=_mapped(item.regularity, matrix, page))


def _has_plain_shape(items: Sequence[Item]) -> bool:
    return any(
        item.regularity == PLAIN and (isinstance(item, Shape) or _has_plain_shape(item.items))
        for item in items
    )


def _with_pen(shape: Shape, matrix: Matrix) -> Shape:
    (a, b), (c, d) = matrix[:2, :2].tolist()
    scale = abs(a * d - b * c) ** 0.5
    if abs(scale - 1) > _SLACK:
        (shape,) = shapes_in(rescaled([shape], scale, 0, 0))
        matrix = matrix @ scaling(1 / scale, 1 / scale, (0, 0))
    return transformed(shape, matrix)


def _survives(regularity: Regularity, matrix: Matrix) -> bool:
    """Mirrors and rows cannot slant, and rings cannot be squashed."""
    (a, b), (c, d) = matrix[:2, :2].tolist()
    is_upright = abs(b) + abs(c) < _SLACK
    return (
        (not regularity.mirror or is_upright)
        and (not regularity.repeat or (is_upright and min(a, d) > 0))
        and (regularity.radial == 1 or abs(a - d) + abs(b + c) < _SLACK)
    )


def _mapped(regularity: Regularity, matrix: Matrix, page: Page) -> Regularity:
    if repeat := regularity.repeat:
        growth = float(np.hypot(*matrix[:2, "xy".index(repeat.axis)]))
        regularity = replace(regularity, repeat=replace(repeat, spacing=repeat.spacing * growth))
    before = regularity.centre or page.centre
    matters = [regularity.radial > 1 or axis in regularity.mirror for axis in "xy"]
    x, y = np.where(matters, matrix[:2] @ (*before, 1), before).tolist()
    is_central = np.allclose((x, y), page.centre, rtol=0, atol=_SLACK * page.width)
    return replace(regularity, centre=None if is_central else (x, y))
