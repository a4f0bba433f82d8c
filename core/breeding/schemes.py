"""Colour schemes as a painter would choose them: a mood, a few related hues and a ground."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from ovule.core.breeding.colours import DEEP, Oklch, clean, natural_lightness

_RUST, _OCHRE, _MOSS, _SLATE = 42.0, 82.0, 130.0, 240.0
_NEUTRAL_GROUND = 0.25
"""The chance of a ground that is pure black or white."""


class Scheme(NamedTuple):
    """A sweep of hues from shadow to highlight, and what may be set against it."""

    darkest_hue: float
    sweep: float
    chroma: float
    others: tuple[float, ...]
    """Turns of the whole sweep, for lesser parts."""
    accent: Oklch
    """For a detail."""
    ground_hue: float
    ground_chroma: float
    lift: float = 0.0
    """How much lighter the middle tones become."""

    def at(self, lightness: float, offset: float = 0.0) -> Oklch:
        """Its colour for a lightness. Black and white come out as deep and pale colours."""
        lightness = min(max(lightness, 0.2 + 0.15 * lightness), 0.72 + 0.16 * lightness)
        return self.exactly_at(lightness + self.lift * 4 * lightness * (1 - lightness), offset)

    def exactly_at(self, lightness: float, offset: float = 0.0) -> Oklch:
        hue = self.darkest_hue + self.sweep * (lightness - 0.2) / 0.68 + offset
        room = min(0.4 + 1.6 * (lightness - 0.2), 1.0, 0.1 + 7 * (1 - lightness))
        return clean(Oklch(lightness, self.chroma * max(room, 0.0), hue))

    def ground(self, lightness: float) -> Oklch:
        room = min(max(lightness - 0.1, 0.0) * 5, 1.0, (1 - lightness) * 7)
        hue, chroma = self.ground_hue, self.ground_chroma * max(room, 0.0)
        if lightness < DEEP and abs((hue - _OCHRE + 180) % 360 - 180) < 45:
            hue = self.darkest_hue  # Cream, when it is dark, is mud.
        return clean(Oklch(lightness, chroma * (1.4 if lightness < DEEP else 1), hue))


def some_mood(rng: Random, colourful: bool = False) -> Callable[[Random], Scheme]:
    """What makes schemes of one kind. Nobody would take a `colourful` one for grey."""
    moods = _bright, _bright, _bright, _earthy, _pastel, _two_inks
    return rng.choice(moods if colourful else (*moods, _earthy, _muted, _muted, _monochrome))


def some_scheme(rng: Random, colourful: bool = False) -> Scheme:
    return some_mood(rng, colourful)(rng)


def ground_lightness(is_dark: bool, rng: Random) -> float:
    if rng.random() < _NEUTRAL_GROUND:
        return float(not is_dark)
    return rng.uniform(0.17, 0.33) if is_dark else rng.uniform(0.88, 0.97)


def _bright(rng: Random) -> Scheme:
    """Shadows anywhere from teal to wine, sweeping either way round the wheel."""
    darkest = rng.uniform(190, 370)
    sweep = (1 if darkest > rng.uniform(200, 340) else -1) * rng.uniform(60, 170)
    accent = _vivid(darkest + sweep / 2 + 180)
    ground = darkest + rng.choice((0, sweep, sweep / 2 + 180))
    chroma = rng.uniform(0.14, 0.21)
    return Scheme(darkest, sweep, chroma, (-40, 40), accent, ground, rng.uniform(0.03, 0.1))


def _muted(rng: Random) -> Scheme:
    darkest, sweep = rng.uniform(0, 360), rng.uniform(-70, 70)
    accent = Oklch(0.68, 0.1, rng.uniform(20, 90))
    ground = rng.choice((_OCHRE, darkest + 180, darkest))
    chroma = rng.uniform(0.04, 0.07)
    return Scheme(darkest, sweep, chroma, (50, 160), accent, ground, rng.uniform(0.01, 0.04))


def _earthy(rng: Random) -> Scheme:
    """Umber or forest green, rising to sand."""
    darkest = rng.choice((_RUST - 20, _RUST - 5, _MOSS + 35)) + rng.gauss(0, 8)
    others = (25, 75) if darkest < _OCHRE else (-25, -80)
    accent = rng.choice((Oklch(0.55, 0.15, _RUST - 5), Oklch(0.76, 0.14, _OCHRE)))
    ground = rng.choice((_OCHRE, _OCHRE, _RUST + 15, _MOSS + 20, _SLATE))
    chroma, quiet = rng.uniform(0.07, 0.11), rng.uniform(0.02, 0.05)
    return Scheme(darkest, _OCHRE - darkest, chroma, others, accent, ground, quiet, -0.04)


def _pastel(rng: Random) -> Scheme:
    darkest, sweep = rng.uniform(170, 380), rng.uniform(-60, 60)
    accent = Oklch(0.87, 0.1, rng.choice((20, 95, 170)))
    chroma, ground = rng.uniform(0.07, 0.1), darkest + sweep + rng.uniform(100, 260)
    return Scheme(darkest, sweep, chroma, (-70, 70), accent, ground, rng.uniform(0.02, 0.05), 0.12)


def _monochrome(rng: Random) -> Scheme:
    """Sepia, indigo or nearly grey, perhaps with one touch of red or gold."""
    hue = rng.choice((60, 260, rng.uniform(0, 360)))
    chroma = rng.choice((0.015, 0.035, 0.07))
    accent = rng.choice((Oklch(0.58, 0.2, 28), Oklch(0.8, 0.15, _OCHRE), Oklch(0.6, chroma, hue)))
    ground = rng.choice((hue, _OCHRE))
    return Scheme(hue, rng.uniform(-20, 20), chroma, (0,), accent, ground, min(chroma, 0.03))


def _two_inks(rng: Random) -> Scheme:
    """A warm and a cool colour on plain paper, as in a screen print."""
    first, second = rng.sample((rng.uniform(15, 50), rng.uniform(195, 265)), 2)
    chroma = rng.uniform(0.11, 0.16)
    return Scheme(first, 15, chroma, (second - first,), Oklch(0.62, chroma, second), _OCHRE, 0.025)


def _vivid(hue: float) -> Oklch:
    return clean(Oklch(natural_lightness(hue), 0.18, hue))
