"""Unique names for a drawing's parts, and the further names that find them."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from ovule.core.drawing.model import Drawing, Group, Item, ItemT, Oval, Shape, rebuilt, walk
from ovule.core.genome.roles import BACKGROUND, PAGE

_AUTOMATIC = re.compile(
    r"(path|rect(angle)?|circle|ellipse|oval|polygon|polyline|use|g|group|shape|vector|text"
    r"|tspan|svg|xmlid|svgid|union|subtract|intersect|exclude|combined.shape|mask.group"
    r"|clip.path.group|(line|star|frame|fill|stroke|layer|id|patch|line2d|image)(?=[ _-]?\d))"
    r"([\d _-]|copy)*|.*[\da-f]{8}(-[\da-f]{4}){3}.*",
    re.IGNORECASE,
)
"""What Inkscape, Illustrator, Figma, Sketch and others call a thing that nobody has named."""
_LONGEST_AUTOMATIC = 80
_LONGEST_COUNTED_LINE = 120
"""In its own widths. Release 0.1.0 left out longer ones, so they take no number."""


def with_unique_names(drawing: Drawing) -> Drawing:
    """Number the parts that have no name, or one that an earlier part has."""
    names = UniqueNames(drawing)

    def renamed(item: ItemT) -> ItemT:
        name = names.take(item.name, item.aliases) if item.name else names.numbered(_kind(item), 1)
        if name == item.name:
            return item
        return replace(item, name=name, aliases=_others(name, item.aliases))

    return replace(drawing, items=rebuilt(drawing.items, renamed, renamed))


class UniqueNames:
    """Hands out each name once, and makes up none that a part of the drawing has."""

    def __init__(self, drawing: Drawing) -> None:
        self.claimed = {name for item in walk(drawing.items) for name in (item.name, *item.aliases)}
        self._given, self._numbers = {PAGE, BACKGROUND}, dict[str, int]()

    def take(self, name: str, aliases: Iterable[str] = ()) -> str:
        """If it is taken, with a number: the one in `aliases`, else the next."""
        if name in self._given:
            own = (each for each in aliases if each.rpartition(" ")[0] == name)
            free = next((each for each in own if each not in self._given), "")
            name = free or self.numbered(name, 2)
        self._given.add(name)
        return name

    def numbered(self, stem: str, first: int) -> str:
        number = self._numbers.get(stem, first)
        while f"{stem} {number}" in self.claimed:
            number += 1
        self._numbers[stem] = number + 1
        return f"{stem} {number}"


def is_automatic(name: str) -> bool:
    is_typed = name.isalpha() and name.islower()  # Editors add a number or a capital to "circle".
    return not is_typed and len(name) <= _LONGEST_AUTOMATIC and bool(_AUTOMATIC.fullmatch(name))


def with_numbers_as_aliases(drawing: Drawing, keep_automatic: bool = False) -> Drawing:
    """With "ellipse 1", "group 2", "leg 3" and editors' ids as aliases, which outlast merging.

    They are the numbers of release 0.1.0. That made an unnamed outline a group of however many
    ellipses fitted it, so no number after the first such outline can be known, and none is given.
    """
    names = UniqueNames(drawing)
    can_count: bool = True

    def aliased(item: ItemT) -> ItemT:
        nonlocal can_count
        known: list[str]
        if item.name:
            known = [item.name, names.take(item.name)]
        elif _was_left_out(item):
            known = []
        elif isinstance(item, Shape) and not isinstance(item.geometry, Oval):
            known = [names.numbered(kind, 1) for kind in ("group", "ellipse")] * can_count
            can_count = False
        else:
            known = [names.numbered(_kind(item), 1)] * can_count
        name = item.name if keep_automatic or not is_automatic(item.name) else ""
        return replace(item, name=name, aliases=_others(name, [*known, *item.aliases]))

    return replace(drawing, items=rebuilt(drawing.items, aliased, aliased))


def standing_for(item: Item, originals: Sequence[Item]) -> Item:
    """With the first name among the originals, and the rest as aliases. Likewise its members."""
    name = next((each.name for each in originals if each.name), "")
    known = [alias for each in originals for alias in (each.name, *each.aliases)]
    if isinstance(item, Group):
        twins = zip(*(each.items for each in originals if isinstance(each, Group)), strict=True)
        item = replace(item, items=tuple(map(standing_for, item.items, twins)))
    return replace(item, name=name, aliases=_others(name, known))


def _was_left_out(item: Item) -> bool:
    if isinstance(item, Group) or item.fill or isinstance(item.geometry, Oval):
        return False
    length = sum(np.hypot(*np.diff(each, axis=0).T).sum() for each in item.geometry.polygons)
    return bool(length > _LONGEST_COUNTED_LINE * item.stroke_width)


def _others(name: str, aliases: Iterable[str]) -> tuple[str, ...]:
    return tuple(each for each in dict.fromkeys(aliases) if each and each != name)


def _kind(item: Item) -> str:
    if isinstance(item, Group):
        return "group"
    return "ellipse" if isinstance(item.geometry, Oval) else "shape"
