"""Unique names for a drawing's parts."""

from msgspec.structs import replace

from ovule.core.drawing.model import Drawing, Group, Item, ItemT, Oval, rebuilt, walk
from ovule.core.genome.roles import BACKGROUND, PAGE


def with_unique_names(drawing: Drawing) -> Drawing:
    """Number the parts that have no name, or one that an earlier part has."""
    claimed = {item.name for item in walk(drawing.items)}
    given = {"", PAGE, BACKGROUND}
    numbers: dict[str, int] = {}

    def numbered(stem: str, first: int) -> str:
        number = numbers.get(stem, first)
        while f"{stem} {number}" in claimed:
            number += 1
        numbers[stem] = number + 1
        return f"{stem} {number}"

    def renamed(item: ItemT) -> ItemT:
        name = item.name
        if name in given:
            name = numbered(name, 2) if name else numbered(_kind(item), 1)
        given.add(name)
        return replace(item, name=name)

    return replace(drawing, items=rebuilt(drawing.items, renamed, renamed))


def _kind(item: Item) -> str:
    if isinstance(item, Group):
        return "group"
    return "ellipse" if isinstance(item.geometry, Oval) else "shape"
