"""Unique names for a drawing's parts."""

from collections.abc import Iterable

from msgspec.structs import replace

from ovule.core.drawing.model import Drawing, Group, Item, walk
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

    def renamed(items: Iterable[Item]) -> tuple[Item, ...]:
        result = []
        for item in items:
            name = item.name
            if name in given:
                kind = "group" if isinstance(item, Group) else "ellipse"
                name = numbered(name, 2) if name else numbered(kind, 1)
            given.add(name)
            if isinstance(item, Group):
                item = replace(item, items=renamed(item.items))
            result.append(replace(item, name=name))
        return tuple(result)

    return replace(drawing, items=renamed(drawing.items))
