"""Edits to a drawing whose parts have unique names. Each returns a new drawing."""

from collections.abc import Callable, Collection, Iterable

import numpy as np
from msgspec.structs import replace

from ovule.core.drawing.copies import span
from ovule.core.drawing.geometry import Matrix, matrix_of, oval_of
from ovule.core.drawing.model import PLAIN, Drawing, Ellipse, Group, Item, Oval, ellipses, walk
from ovule.core.drawing.naming import with_unique_names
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


def frame_of(items: list[Item]) -> Oval:
    """What handles and numbers act on: a lone ellipse itself, else the box around the items."""
    if len(items) == 1 and isinstance(items[0], Ellipse):
        return items[0].oval
    matrices = np.array([matrix_of(ellipse.oval) for ellipse in ellipses(items)])
    (left, right), (top, bottom) = (
        (float(low.min()), float(high.max()))
        for low, high in (span(matrices, "x"), span(matrices, "y"))
    )
    return Oval((left + right) / 2, (top + bottom) / 2, (right - left) / 2, (bottom - top) / 2)


def changed(drawing: Drawing, names: Names, change: Callable[[Item], Item]) -> Drawing:
    return _spliced(drawing, names, lambda item: [change(item)])


def restyled(drawing: Drawing, names: Names, change: Callable[[Ellipse], Ellipse]) -> Drawing:
    """Change the named ellipses and every one inside a named group."""

    def restyle(item: Item) -> Item:
        if isinstance(item, Ellipse):
            return change(item)
        return replace(item, items=tuple(map(restyle, item.items)))

    return changed(drawing, names, restyle)


def annotated(drawing: Drawing, names: Names, **fields: object) -> Drawing:
    """Set fields of the named items' regularity."""
    return changed(
        drawing, names, lambda item: replace(item, regularity=replace(item.regularity, **fields))
    )


def reframed(drawing: Drawing, names: Names, frame: Oval) -> Drawing:
    """Move, stretch and turn the named items so that their frame becomes `frame`."""
    items = outermost(drawing.items, names)
    if len(items) == 1 and isinstance(items[0], Ellipse):
        return changed(drawing, names, lambda item: replace(item, oval=frame))
    before = frame_of(items)
    if frame[2:] == before[2:]:
        return moved(drawing, names, frame.cx - before.cx, frame.cy - before.cy)
    matrix = matrix_of(frame) @ np.linalg.inv(matrix_of(before))
    return restyled(drawing, names, lambda ellipse: _mapped(ellipse, matrix))


def moved(drawing: Drawing, names: Names, dx: float, dy: float) -> Drawing:
    def move(ellipse: Ellipse) -> Ellipse:
        oval = ellipse.oval
        return replace(ellipse, oval=oval._replace(cx=oval.cx + dx, cy=oval.cy + dy))

    return restyled(drawing, names, move)


def added(drawing: Drawing, item: Item) -> Drawing:
    """With `item` on top."""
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
    """Each named module's members on their own, with its annotations and opacity."""

    def members(item: Item) -> Iterable[Item]:
        if isinstance(item, Ellipse):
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
    return replace(member, regularity=regularity, opacity=member.opacity * group.opacity)


def _mapped(ellipse: Ellipse, matrix: Matrix) -> Ellipse:
    placement = matrix @ matrix_of(ellipse.oval)
    oval = oval_of(placement)
    into_frame = np.linalg.solve(matrix_of(oval), placement)
    holes = tuple(oval_of(into_frame @ matrix_of(hole)) for hole in ellipse.holes)
    return replace(ellipse, oval=oval, holes=holes)


def _spliced(drawing: Drawing, names: Names, swap: Callable[[Item], Iterable[Item]]) -> Drawing:
    """Put `swap`'s items in each named one's place. A module left empty goes too."""

    def splice(items: Items) -> Items:
        result: list[Item] = []
        for item in items:
            if item.name in names:
                result += swap(item)
            elif isinstance(item, Ellipse):
                result.append(item)
            elif members := splice(item.items):
                result.append(replace(item, items=members))
        return tuple(result)

    return replace(drawing, items=splice(drawing.items))
