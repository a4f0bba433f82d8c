"""A drawing as an immutable value: annotated ellipses on a page.

Lengths are in the root viewBox's units, y runs downwards, and angles are degrees clockwise, all
as in SVG. Every transform is already applied, so a group has none of its own.
"""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

Point = tuple[float, float]
Axis = Literal["x", "y"]


class Paint(NamedTuple):
    """An sRGB colour and its opacity, each from 0 to 1."""

    red: float
    green: float
    blue: float
    alpha: float = 1.0


BLACK = Paint(0.0, 0.0, 0.0)
WHITE = Paint(1.0, 1.0, 1.0)


class Page(NamedTuple):
    """The visible rectangle."""

    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2


class Oval(NamedTuple):
    """Bare geometry: radii along the axes, then turned about the centre."""

    cx: float
    cy: float
    rx: float
    ry: float
    angle: float = 0.0


class Repeat(Struct, frozen=True):
    """`count` copies in all, running right or down; without a count they fill the page."""

    axis: Axis
    spacing: float
    count: int | None = None
    wave: Literal["saw", "sine"] = "saw"


class Regularity(Struct, frozen=True):
    """How an item is copied: first repeated, then mirrored in x, in y, then turned `radial` times.

    Each step copies all that came before, and each copy is painted over the earlier ones.
    `centre` is that of the mirror and the turns; by default it is the page's.
    """

    repeat: Repeat | None = None
    mirror: Literal["", "x", "y", "xy"] = ""
    radial: int = 1
    centre: Point | None = None


PLAIN = Regularity()


class Ellipse(Struct, frozen=True, tag=True):
    """One painted ellipse. Its outline straddles the edge, over the fill.

    `holes` are cut from the fill. They are given in the ellipse's own frame, where it is the
    unit circle, so that they follow it when it moves. `opacity` fades fill and outline as one.
    """

    oval: Oval
    fill: Paint | None = WHITE
    stroke: Paint | None = None
    stroke_width: float = 0.0
    holes: tuple[Oval, ...] = ()
    softness: float = 0.0
    opacity: float = 1.0
    regularity: Regularity = PLAIN
    name: str = ""


class Group(Struct, frozen=True, tag=True):
    """A linked module. Its items are listed from the bottom up, and `opacity` fades them as one."""

    items: tuple["Item", ...]
    opacity: float = 1.0
    regularity: Regularity = PLAIN
    name: str = ""


Item: TypeAlias = Ellipse | Group


class Drawing(Struct, frozen=True):
    """Items, from the bottom up, on an opaque background that extends without end."""

    page: Page
    items: tuple[Item, ...] = ()
    background: Paint = BLACK


def walk(items: Iterable[Item]) -> Iterator[Item]:
    """Every item in painting order, each group before its members."""
    for item in items:
        yield item
        if isinstance(item, Group):
            yield from walk(item.items)


def ellipses(items: Iterable[Item]) -> list[Ellipse]:
    """The drawn ellipses in painting order, without their copies."""
    return [item for item in walk(items) if isinstance(item, Ellipse)]
