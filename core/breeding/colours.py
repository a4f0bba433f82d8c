"""Colours that go together, chosen in Ottosson's Oklab, where equal steps look equal."""

import math
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from ovule.core.srgb import from_linear, to_linear

DEEP, PALE = 0.62, 0.8
"""The lightness below which a background counts as deep, and above which it can only darken."""
_MUD = 100.0
_EARTHY = 0.115
"""Up to this chroma, a dark yellow is ochre or olive by intent."""
_COLOURLESS, _HUE_PER_CHROMA = 0.01, 350
_WARM, _COOL = 95.0, 285.0
"""The hues towards which painters shift light and shade."""


class Oklch(NamedTuple):
    """Lightness from 0 to 1, chroma up to about 0.3, and hue in degrees."""

    lightness: float
    chroma: float
    hue: float

    def rgb(self) -> tuple[float, ...]:
        """sRGB from 0 to 1, paled until it nearly fits."""
        lightness, chroma = min(max(self.lightness, 0.0), 1.0), self.chroma
        cos, sin = math.cos(math.radians(self.hue)), math.sin(math.radians(self.hue))
        for _ in range(5):
            a, b = chroma * cos, chroma * sin
            long = (lightness + 0.39633778 * a + 0.21580376 * b) ** 3
            medium = (lightness - 0.10556135 * a - 0.06385417 * b) ** 3
            short = (lightness - 0.08948418 * a - 1.29148555 * b) ** 3
            red = 4.07674166 * long - 3.30771159 * medium + 0.23096993 * short
            green = -1.26843800 * long + 2.60975740 * medium - 0.34131940 * short
            blue = -0.00419609 * long - 0.70341861 * medium + 1.70761470 * short
            if -0.01 < red < 1.15 and -0.01 < green < 1.15 and -0.01 < blue < 1.15:
                break
            chroma *= 0.8
        return from_linear(red), from_linear(green), from_linear(blue)


@lru_cache(maxsize=4096)
def colour_of(rgb: tuple[float, ...]) -> Oklch:
    red, green, blue = [to_linear(value) for value in rgb]
    long = math.cbrt(0.41222147 * red + 0.53633254 * green + 0.05144599 * blue)
    medium = math.cbrt(0.21190350 * red + 0.68069955 * green + 0.10739696 * blue)
    short = math.cbrt(0.08830246 * red + 0.28171884 * green + 0.62997870 * blue)
    a = 1.97799850 * long - 2.42859221 * medium + 0.45059371 * short
    b = 0.02590404 * long + 0.78277177 * medium - 0.80867577 * short
    lightness = 0.21045426 * long + 0.79361779 * medium - 0.00407205 * short
    return Oklch(lightness, math.hypot(a, b), math.degrees(math.atan2(b, a)))


@lru_cache(maxsize=4096)
def oklab(rgb: tuple[float, ...]) -> tuple[float, ...]:
    """A point whose distance from another is how different their colours look."""
    lightness, chroma, hue = colour_of(rgb)
    return lightness, chroma * math.cos(math.radians(hue)), chroma * math.sin(math.radians(hue))


def clean(colour: Oklch) -> Oklch:
    """Away from khaki and olive, which is what yellow becomes unless it is light."""
    if colour.chroma <= _EARTHY:
        return colour
    off_yellow = (colour.hue - _MUD + 180) % 360 - 180
    barred = 50 * min(max((0.84 - colour.lightness) / 0.16, 0.0), 1.0)
    return colour._replace(hue=_MUD + math.copysign(max(abs(off_yellow), barred), off_yellow))


def shade(under: Oklch, rng: Random) -> Oklch:
    """Darker, cooler and no greyer."""
    hue = _towards(under.hue, _COOL, rng.uniform(25, 70))
    return Oklch(under.lightness * rng.uniform(0.42, 0.65), min(under.chroma + 0.04, 0.16), hue)


def light(under: Oklch, rng: Random) -> Oklch:
    """Brighter and warmer."""
    lightness = min(under.lightness + rng.uniform(0.22, 0.42), 0.96)
    return Oklch(
        lightness, rng.uniform(0.08, 0.17), _towards(under.hue, _WARM, rng.uniform(25, 70))
    )


def neighbour(under: Oklch, rng: Random) -> Oklch:
    """A vivid colour some way round the wheel, at a lightness that suits its hue."""
    hue = under.hue + rng.choice((-1, 1)) * rng.uniform(35, 80)
    lightness = (under.lightness + 2 * natural_lightness(hue)) / 3 + rng.gauss(0, 0.05)
    return Oklch(lightness, rng.uniform(0.14, 0.21), hue)


def contrast(under: Oklch, palette: Sequence[Oklch], rng: Random) -> Oklch:
    """Clearly lighter or darker; often a colour that the picture already has."""
    apart = [each for each in palette if abs(each.lightness - under.lightness) > 0.22]
    if apart and rng.random() < 0.5:
        return rng.choice(apart)
    return (shade if under.lightness > rng.uniform(0.5, 0.85) else light)(under, rng)


def turned(colour: Oklch, degrees: float) -> Oklch:
    """Round the wheel. Yellows lighten and blues darken on the way, or they would turn muddy."""
    hue = colour.hue + degrees
    drift = (natural_lightness(hue) - natural_lightness(colour.hue)) * min(colour.chroma * 5, 0.8)
    # Some hues have no room for the chroma, so without a gain each turn would fade.
    gain = 1.15 if _EARTHY < colour.chroma < 0.17 else 1
    return Oklch(colour.lightness + drift * colour.lightness, gain * colour.chroma, hue)


def drawn_towards(colour: Oklch, goal: Oklch) -> Oklch:
    """`goal`, or as near as a short turn gets: halfway between distant hues lies grey."""
    if colour.chroma < 0.04:
        return goal
    return Oklch(
        goal.lightness, max(colour.chroma, goal.chroma), _towards(colour.hue, goal.hue, 50)
    )


def suited(colour: Oklch, palette: Sequence[Oklch]) -> Oklch:
    """No more vivid than a picture that has this palette, and if that is quiet, near its hues."""
    chromas = sorted(each.chroma for each in palette)
    if not chromas or chromas[-1] < _COLOURLESS:
        return clean(colour)
    usual = max(chromas[3 * len(chromas) // 4], _COLOURLESS)
    hues = [each.hue for each in palette if each.chroma >= usual / 2]
    nearest = min(hues, key=lambda hue: abs((hue - colour.hue + 180) % 360 - 180))
    hue = _towards(nearest, colour.hue, _HUE_PER_CHROMA * usual)
    return clean(Oklch(colour.lightness, min(colour.chroma, 1.25 * usual), hue))


def natural_lightness(hue: float) -> float:
    """About where a hue is most vivid."""
    return 0.7 + 0.16 * math.cos(math.radians(hue - 110))


def _towards(hue: float, goal: float, most: float) -> float:
    return hue + min(max((goal - hue + 180) % 360 - 180, -most), most)
