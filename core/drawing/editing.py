"""Edits to a drawing whose parts have unique names. Each returns a new drawing."""

from collections.abc import Callable, Collection, Iterable

import numpy as np
from msgspec.structs import replace

from ovule.core.drawing.carrying import carried, moves_as_one
from ovule.core.drawing.geometry import matrix_of, translation
from ovule.core.drawing.model import (
    PLAIN,
    Drawing,
    Ellipse,
    Group,
    Item,
    Oval,
    Page,
    Shape,
    rebuilt,
    walk,
)
from ovule.core.drawing.naming import UniqueNames, with_unique_names
from ovule.core.drawing.shapes import frame_around
from ovule.core.errors import OvuleError

Names = Collection[str]
Items = tuple[Item, ...]


def outermost(items: Items, names: Names) -> list[Item]:
    """The named items in painting order, less those inside a named group."""
    found: list[Item] = []
    for item in items:
        if item.name in names:
            found.append(item)
        elif isinstance(item, Group):
            found += outermost(item.items, names)
    return found


def names_in(drawing: Drawing) -> set[str]:
    return {item.name for item in walk(drawing.items)}


def changed(drawing: Drawing, names: Names, change: Callable[[Item], Item]) -> Drawing:
    return _spliced(drawing, names, lambda item: [change(item)])


def restyled(drawing: Drawing, names: Names, change: Callable[[Shape], Shape]) -> Drawing:
    """Change the named shapes and every one inside a named group."""
    return _spliced(drawing, names, lambda item: rebuilt([item], change))


def annotated(drawing: Drawing, names: Names, **fields: object) -> Drawing:
    """Set fields of the named items' regularity."""
    return changed(
        drawing, names, lambda item: replace(item, regularity=replace(item.regularity, **fields))
    )


def reframed(drawing: Drawing, names: Names, frame: Oval) -> Drawing:
    """Move, stretch and turn the named items so that their frame becomes `frame`."""
    items = outermost(drawing.items, names)
    before = frame_around(items)
    if frame[2:] == before[2:]:
        matrix = translation(frame.cx - before.cx, frame.cy - before.cy)
    else:
        # A straight line has no thickness to stretch.
        rx, ry = (
            old if is_flat(old) else new for old, new in zip(before[2:4], frame[2:4], strict=True)
        )
        frame = frame._replace(rx=rx, ry=ry)
        matrix = matrix_of(frame) @ np.linalg.inv(matrix_of(before))

    as_one = moves_as_one(items)

    def change(item: Item) -> Item:
        new = carried(item, matrix, drawing.page, as_one)
        if len(items) > 1 or isinstance(item, Group) or not isinstance(item.geometry, Oval):
            return new
        # An ellipse takes the very numbers that were asked for.
        new = replace(new, geometry=frame)
        return replace(new, holes=item.holes) if isinstance(item, Ellipse) else new

    return with_unique_names(changed(drawing, names, change))


def is_flat(radius: float) -> bool:
    return radius < 1e-9


def moved(drawing: Drawing, names: Names, dx: float, dy: float) -> Drawing:
    matrix, as_one = translation(dx, dy), moves_as_one(outermost(drawing.items, names))
    return changed(drawing, names, lambda item: carried(item, matrix, drawing.page, as_one))


def with_page(drawing: Drawing, width: float, height: float) -> Drawing:
    """The page keeps its centre, so that mirrored and turned copies stay where they are."""
    x, y = drawing.page.centre
    return replace(drawing, page=Page(x - width / 2, y - height / 2, width, height))


def with_aspect(drawing: Drawing, aspect: float) -> Drawing:
    """The page keeps its shorter side."""
    side = min(drawing.page[2:])
    return with_page(drawing, side * max(aspect, 1), side / min(aspect, 1))


def added(drawing: Drawing, item: Item, kind: str = "") -> Drawing:
    """With `item` on top, named "star 2" or the like if its `kind` is given."""
    if kind:
        item = replace(item, name=UniqueNames(drawing).numbered(kind, 1))
    return with_unique_names(replace(drawing, items=(*drawing.items, item)))


def removed(drawing: Drawing, names: Names) -> Drawing:
    return _spliced(drawing, names, lambda _: [])


def duplicated(drawing: Drawing, names: Names, offset: float) -> Drawing:
    """With a copy of each named item just above it, and a little to the side."""
    doubled = with_unique_names(_spliced(drawing, names, lambda item: [item, item]))
    return moved(doubled, names_in(doubled) - names_in(drawing), offset, offset)


def restacked(drawing: Drawing, names: Names, upwards: bool) -> Drawing:
    """Move each named item one place within its module."""

    def restack(items: Items) -> Items:
        order = [
            replace(item, items=restack(item.items)) if isinstance(item, Group) else item
            for item in (reversed(items) if upwards else items)
        ]
        for index in range(1, len(order)):
            if order[index].name in names and order[index - 1].name not in names:
                order[index - 1 : index + 1] = order[index], order[index - 1]
        return tuple(reversed(order) if upwards else order)

    return replace(drawing, items=restack(drawing.items))


def linked(drawing: Drawing, names: Names) -> Drawing:
    """The named items as one module, in the place of the topmost."""
    members = tuple(outermost(drawing.items, names))
    group = [Group(members)]
    return with_unique_names(
        _spliced(drawing, names, lambda item: group if item is members[-1] else [])
    )


def unlinked(drawing: Drawing, names: Names) -> Drawing:
    """Each named module's members on their own, with its annotations, opacity and mask."""

    def members(item: Item) -> Iterable[Item]:
        if isinstance(item, Shape):
            return [item]
        return [_inheriting(member, item) for member in item.items]

    return _spliced(drawing, names, members)


def _inheriting(member: Item, group: Group) -> Item:
    own, outer = member.regularity, group.regularity
    if PLAIN in (own, outer):
        regularity = outer if own == PLAIN else own
    elif own == replace(PLAIN, repeat=own.repeat) and not outer.repeat:
        regularity = replace(outer, repeat=own.repeat)
    elif own.radial == 1 and not (outer.repeat or outer.mirror) and own.centre == outer.centre:
        regularity = replace(own, radial=outer.radial)
    else:
        raise OvuleError(
            f"Unlinking would lose copies, because both {group.name} and {member.name} make "
            "them. Switch off the annotations of either one first."
        )
    if group.mask and (member.mask or own != PLAIN):
        raise OvuleError(
            f"Unlinking would change how the mask of {group.name} hides {member.name}."
        )
    opacity, mask = member.opacity * group.opacity, member.mask or group.mask
    return replace(member, regularity=regularity, opacity=opacity, mask=mask)


def _spliced(drawing: Drawing, names: Names, swap: Callable[[Item], Iterable[Item]]) -> Drawing:
    """Put `swap`'s items in each named one's place. A module left empty goes too."""

    def splice(items: Items) -> Items:
        result: list[Item] = []
        for item in items:
            if item.name in names:
                result += swap(item)
            elif isinstance(item, Shape):
                result.append(item)
            elif members := splice(item.items):
                result.append(replace(item, items=members))
        return tuple(result)

    return replace(drawing, items=splice(drawing.items))
