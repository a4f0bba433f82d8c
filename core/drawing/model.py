"""A drawing as an immutable value: annotated shapes on a page.

Lengths are in the root viewBox's units, y runs downwards, and angles are degrees clockwise, all
as in SVG. Every transform is already applied, so a group has none of its own. The tags and
fields are also the words of stored drawings, so changing one needs a migration.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from ovule.core.drawing.outlines import Outline

Point = tuple[float, float]
Affine = tuple[float, float, float, float, float, float]
"""The two rows of a map onto the page."""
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


Geometry: TypeAlias = Oval | Outline
Clip: TypeAlias = tuple[Outline, ...]
"""Paint is kept wherever any of the outlines is filled."""


class Repeat(Struct, frozen=True):
    """`count` copies in all, running right or down; without a count they fill the page."""

    axis: Axis
    spacing: float
    count: int | None = None
    wave: Literal["saw", "sine"] = "saw"


class Regularity(Struct, frozen=True, omit_defaults=True):
    """How an item is copied: first repeated, then mirrored in x, in y, then turned `radial` times.

    Each step copies all that came before, and each copy is painted over the earlier ones.
    `centre` is that of the mirror and the turns; by default it is the page's.
    """

    repeat: Repeat | None = None
    mirror: Literal["", "x", "y", "xy"] = ""
    radial: int = 1
    centre: Point | None = None


PLAIN = Regularity()


class Stop(NamedTuple):
    offset: float
    paint: Paint


class Gradient(Struct, frozen=True, omit_defaults=True, tag="gradient"):
    """Two or more stops, in order from 0 to 1, in a `frame` of its own.

    There a linear one runs from x = 0 to x = 1, and a radial one from `focus` to the unit circle.
    """

    stops: tuple[Stop, ...]
    frame: Affine
    radial: bool = False
    focus: Point = (0.0, 0.0)
    spread: Literal["pad", "repeat", "reflect"] = "pad"


class Tiles(Struct, frozen=True, omit_defaults=True, tag="tiles"):
    """What `items` show between the origin and `size`, repeated without end in a `frame`."""

    items: tuple["Item", ...]
    size: Point
    frame: Affine


Fill: TypeAlias = Paint | Gradient | Tiles


class Pen(Struct, frozen=True, omit_defaults=True):
    """How a stroke is drawn, in SVG's terms. `dashes` has an even length."""

    cap: Literal["butt", "round", "square"] = "butt"
    join: Literal["miter", "round", "bevel"] = "miter"
    miter_limit: float = 4.0
    dashes: tuple[float, ...] = ()
    dash_offset: float = 0.0
    stretch: tuple[float, float, float, float] = (1.0, 0.0, 0.0, 1.0)
    """The rows of an uneven transform that the pen is under. It keeps areas."""
    behind: bool = False
    """Whether the stroke lies under the fill."""


class Shape(Struct, frozen=True, omit_defaults=True, tag="shape"):
    """Painted geometry. The stroke straddles the edge; `opacity` fades it and the fill as one.

    It is blurred, with `blur` as the deviation, then clipped, then shown by the brightness of the
    items in `mask`, if there are any.
    """

    geometry: Geometry
    fill: Fill | None = WHITE
    stroke: Fill | None = None
    stroke_width: float = 0.0
    softness: float = 0.0
    opacity: float = 1.0
    regularity: Regularity = PLAIN
    name: str = ""
    clips: tuple[Clip, ...] = ()
    pen: Pen = Pen()
    blur: float = 0.0
    mask: tuple["Item", ...] = ()
    aliases: tuple[str, ...] = ()
    """Further names that find it."""


class Ellipse(Shape, frozen=True, tag="ellipse"):
    """A painted oval, with `holes` cut from its fill.

    They are given in its own frame, where it is the unit circle, so that they follow it.
    """

    geometry: Oval
    holes: tuple[Oval, ...] = ()


class Group(Struct, frozen=True, omit_defaults=True, tag="group"):
    """A linked module. Its items are listed from the bottom up, and `opacity` fades them as one."""

    items: tuple["Item", ...]
    opacity: float = 1.0
    regularity: Regularity = PLAIN
    name: str = ""
    mask: tuple["Item", ...] = ()
    aliases: tuple[str, ...] = ()


Item: TypeAlias = Shape | Ellipse | Group
ItemT = TypeVar("ItemT", Shape, Group)


class Drawing(Struct, frozen=True):
    """Items, from the bottom up, on an opaque background that extends without end."""

    page: Page
    items: tuple[Item, ...] = ()
    background: Paint = BLACK
    turns: int = 1
    """As a receptive field, how many sheets it starts, each turned further than the last."""


def walk(items: Iterable[Item]) -> Iterator[Item]:
    """Every item in painting order, each group before its members."""
    waiting = list(items)[::-1]  # Recursion would pass each item up through all its groups.
    while waiting:
        yield (item := waiting.pop())
        if isinstance(item, Group):
            waiting += reversed(item.items)


def shapes_in(items: Iterable[Item]) -> list[Shape]:
    """The drawn shapes in painting order, without their copies."""
    return [item for item in walk(items) if isinstance(item, Shape)]


def rebuilt(
    items: Iterable[Item],
    change_shape: Callable[[Shape], Item | None],
    change_group: Callable[[Group], Group] = lambda group: group,
) -> tuple[Item, ...]:
    """With each item changed, in the order of `walk`. None removes a shape; empty groups go too."""
    kept: list[Item] = []
    for item in items:
        if isinstance(item, Group):
            group = change_group(item)
            if members := rebuilt(group.items, change_shape, change_group):
                kept.append(replace(group, items=members))
        elif changed := change_shape(item):
            kept.append(changed)
    return tuple(kept)
