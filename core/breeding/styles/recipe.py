"""What makes a style, and the colours that several use."""

from collections.abc import Callable
from typing import NamedTuple

from ovule.core.breeding.colours import Oklch
from ovule.core.breeding.styles.canvas import Ground, Setting, Shape
from ovule.core.breeding.styles.manner import Manner, Trait

BLACKISH, GREYISH = 0.33, 0.012
"""The lightness and the chroma below which a colour counts as black, and as grey."""
DETAIL = 0.055
"""A shape that is thinner has no room for a texture."""


class Recipe(NamedTuple):
    on_shape: Callable[[Shape], None]
    on_ground: Callable[[Ground], None]
    colour: Callable[[Oklch, Setting], Oklch]
    """What becomes of a part's own colour. Doing it twice changes nothing more."""
    ground: Callable[[Oklch, Setting], Oklch]
    dark_grounds: float
    """How often it has one, when it may choose."""
    paper: Callable[[Oklch, Manner], float] = lambda colour, manner: 0.0
    """How much paper shows through a part of that colour."""


def ink_of(manner: Manner) -> Oklch:
    """Black, sepia, indigo or oxblood."""
    black, sepia, indigo = Oklch(0.17, 0.01, 60), Oklch(0.27, 0.05, 55), Oklch(0.25, 0.08, 265)
    return manner.pick(Trait.INK, (black, black, black, sepia, indigo, Oklch(0.24, 0.06, 15)))


def paper_of(manner: Manner) -> Oklch:
    lightness, chroma = (
        manner.between(Trait.PAPER, 0.98, 0.91),
        manner.between(Trait.PAPER, 0.006, 0.04),
    )
    return Oklch(lightness, chroma, 86)


def within(colour: Oklch, lightness: tuple[float, float], chroma: tuple[float, float]) -> Oklch:
    """The nearest colour in these ranges. A grey stays one."""
    least = chroma[0] if colour.chroma > GREYISH else 0.0
    return Oklch(
        min(max(colour.lightness, lightness[0]), lightness[1]),
        min(max(colour.chroma, least), chroma[1]),
        colour.hue,
    )


def shifted(colour: Oklch, lightness: float, chroma: float = 1.0, hue: float = 0.0) -> Oklch:
    """Lighter by a step, more vivid by a factor, and turned by some degrees."""
    level = min(max(colour.lightness + lightness, 0.08), 0.99)
    return Oklch(level, min(colour.chroma * chroma, 0.24), colour.hue + hue)


def deeper(colour: Oklch, by: float) -> Oklch:
    """Darker and richer, as more of the same pigment is. Yellows redden, or they would be mud."""
    away = (colour.hue - 110 + 180) % 360 - 180
    turn = 130 * by * max(1 - abs(away) / 110, 0) * (1 if away > 0 else -1)
    chroma = colour.chroma + 0.15 * by * (colour.chroma > GREYISH)
    return shifted(colour._replace(chroma=chroma), -by, hue=turn)
