"""Stained glass: panes of three tints that glow in the middle, between lines of lead."""

import cmath
import math
from functools import reduce

from ovule.core.breeding.colours import Oklch, natural_lightness
from ovule.core.breeding.styles.canvas import CRISP, ONE, Canvas, Ground, Setting, Shape
from ovule.core.breeding.styles.manner import Trait
from ovule.core.breeding.styles.recipe import (
    BLACKISH,
    DETAIL,
    GREYISH,
    Recipe,
    deeper,
    shifted,
    within,
)
from ovule.core.genome import Activation
from ovule.core.genome.roles import Pattern
from ovule.core.genome.sums import Sum, mix

_LEAD = Oklch(0.16, 0.008, 280)
_MOST_PANES = 44

Panes = tuple[Sum, Sum, Sum]
"""How far a point is from the lead, and two signals that are positive on some panes each."""


def _shards(canvas: Canvas, pitch: float, low: complex, high: complex) -> Panes | None:
    """The Voronoi cells of a shaken honeycomb between two corners, in its three colours.

    Which site is nearest is decided by sums that are linear in x and y.
    """
    rng, middle = canvas.rng, (low + high) / 2
    turn, reach = cmath.rect(pitch, rng.uniform(0, math.tau)), math.ceil(abs(high - low) / pitch)
    sites = []
    for row in range(-reach, reach + 1):
        for column in range(-reach, reach + 1):
            step = (column + 0.3 + (row + 0.3) * cmath.rect(1, math.pi / 3)) * turn
            if (
                max(abs(step.real) - (high - middle).real, abs(step.imag) - (high - middle).imag)
                < 0.3 * pitch
            ):
                shaken = step + cmath.rect(0.3 * pitch * rng.random() ** 0.5, rng.uniform(0, 7))
                sites.append((middle + shaken, (column - row) % 3))
    sway = mix((0.012, canvas.noise(0.7)), (0.04, canvas.relief))
    x, y = (canvas.node(Activation.IDENTITY, (1, axis), (1, sway)) for axis in (canvas.x, canvas.y))
    groups: list[list[Sum]] = [[], [], []]
    for site, group in sites[:_MOST_PANES]:
        terms = (-site.real, x), (-site.imag, y), (abs(site) ** 2 / 2, ONE)
        groups[group].append(mix((1 / pitch, mix(*terms))))
    if not all(groups):
        return None
    a, b, c = (
        canvas.node(Activation.IDENTITY, (1, reduce(canvas.least, group))) for group in groups
    )
    leads = [
        canvas.node(Activation.RELU, (1, canvas.least(first, second)), (-1, own))
        for own, first, second in ((a, b, c), (b, c, a), (c, a, b))
    ]
    return mix(*[(1, each) for each in leads]), leads[0], leads[1]


def _lattice(canvas: Canvas, first: Sum, second: Sum, pitches: tuple[Sum, Sum]) -> Panes:
    """The panes between whole values of two signals, which are `pitches` apart on the page."""
    gaps = [
        canvas.times(canvas.size((1, canvas.node(Activation.SAW, (1, signal)))), pitch)
        for signal, pitch in zip((first, second), pitches, strict=True)
    ]
    a, b = (canvas.node(Activation.SIN, (math.pi, signal)) for signal in (first, second))
    return canvas.least(*gaps), canvas.times(a, b), b


def _glaze(
    canvas: Canvas, panes: Panes | None, edge: Sum | None, width: float, glow: float
) -> None:
    colour, turn = canvas.colour, canvas.between(Trait.TONE, 18, 42)
    gap = edge
    if panes:
        gap = canvas.least(panes[0], edge) if edge else panes[0]
        canvas.coat(
            Pattern.PANES, canvas.above(0, 0.002, (1, panes[1])), shifted(colour, 0.09, 0.95, turn)
        )
        other = shifted(deeper(colour, 0.07), 0, 1, -turn)
        canvas.coat(Pattern.TINT, canvas.above(0, 0.002, (1, panes[2])), other, 0.75)
    if gap:
        gap = canvas.node(Activation.IDENTITY, (1, gap))
        streaks = mix((0.3 * glow, canvas.noise(0.7)), (0.4 * glow, canvas.relief))
        bright = shifted(colour, 0.26, 1.0)
        canvas.coat(
            Pattern.LIGHT, canvas.above(0.3 * glow, 1.5 * glow, (1, gap), (1, streaks)), bright, 0.6
        )
        canvas.coat(
            Pattern.SHADE, canvas.near(0, width + 0.35 * glow, (1, gap)), deeper(colour, 0.2), 0.45
        )
        canvas.coat(Pattern.LEADING, canvas.above(-width, CRISP, (-1, gap)), _LEAD)


def _on_shape(shape: Shape) -> None:
    lead = shape.between(Trait.LINE, 0.006, 0.01)
    width, panes = min(lead, 0.22 * shape.thickness), None
    if shape.thickness > DETAIL * (
        2 if shape.colour.chroma < 0.05 or shape.colour.lightness < 0.4 else 1.2
    ):
        pitch = min(shape.between(Trait.PITCH, 0.19, 0.3), 2.2 * shape.thickness)
        panes = shape.pick(Trait.TEXTURE, (_broken, _broken, _leaf))(shape, pitch)
    # Lead between panes has a side on each, so that round a part is twice as far from its middle.
    edge = mix((1, shape.inset(2 * width)), (-width, ONE))
    _glaze(shape, panes, edge, width, min(0.06, 0.6 * shape.thickness))


def _broken(shape: Shape, pitch: float) -> Panes | None:
    (u, v), centre = shape.place.axes, shape.place.centre
    half = complex(math.hypot(u.real, v.real), math.hypot(u.imag, v.imag))
    low, high = centre - half, centre + half
    if shape.place.is_folded or shape.is_hub:
        low = complex(0, 0 if shape.is_hub else low.imag)
    pitch = max(pitch, math.sqrt((high - low).real * (high - low).imag / 20))
    return _shards(shape, pitch, low, high) or _leaf(shape, pitch)


def _leaf(shape: Shape, pitch: float) -> Panes:
    """A rib down the middle, and veins that curve away from it."""
    middle = shape.place.centre * shape.length.conjugate()
    across = mix((1, shape.along(1j * shape.length)), (-middle.imag, ONE))
    away = shape.size((1, across))
    along = mix((1, shape.along(shape.length)), (-0.7, away), (0.04, shape.relief))
    bands = mix((1 / pitch, along), (0.25 * shape.thickness / pitch, shape.steepness))
    return _lattice(shape, bands, mix((0.5, across)), (mix((0.85 * pitch, ONE)), mix((2, ONE))))


def _on_ground(ground: Ground) -> None:
    ground.some_of(
        Trait.SCENERY,
        (Pattern.LEADING, _crazed),
        (Pattern.RAYS, _rose),
        (Pattern.LEADING, _quarries),
        (Pattern.LEADING, _crazed),
    )


def _window(ground: Ground, panes: Panes | None) -> None:
    _glaze(ground, panes, None, ground.between(Trait.LINE, 0.006, 0.01), 0.13)


def _crazed(ground: Ground) -> None:
    low, high = -ground.half, ground.half
    if ground.is_hub:
        low, high = 0j, complex(1.4 * math.pi / ground.setting.spokes, 1.4)
    elif ground.place.is_folded:
        low = 1j * low.imag
    _window(
        ground,
        _shards(
            ground, ground.between(Trait.REACH, 0.37, 0.5) / (1 + ground.is_hub / 2), low, high
        ),
    )


def _quarries(ground: Ground) -> None:
    """Diamonds."""
    pitch, sway = ground.between(Trait.REACH, 0.26, 0.4), mix((0.2, ground.relief))
    first, second = (
        mix((1 / pitch, ground.along(w)), (1, sway)) for w in (0.85 + 0.53j, -0.85 + 0.53j)
    )
    gap, chequer, _ = _lattice(ground, first, second, (mix((pitch, ONE)),) * 2)
    _window(ground, (gap, chequer, {}))


def _rose(ground: Ground) -> None:
    """Rings, cut by spokes."""
    spokes, pitch = ground.setting.spokes or 2, ground.between(Trait.REACH, 0.26, 0.4)
    count = spokes * max(round(ground.pick(Trait.ANGLE, (6, 8, 10)) / spokes), 1)
    sector = ground.node(Activation.SAW, (count / math.tau, {"angle": 1.0}), plus=count / 4)
    turns = ground.size((2, sector))
    arches = ground.size((1, ground.node(Activation.SIN, (math.pi, turns))))
    rings = mix((1 / pitch, {"d": 1.0}), (-0.2, arches), (0.2, ground.relief))
    _window(ground, _lattice(ground, turns, rings, ({"d": math.pi / count}, mix((pitch, ONE)))))


def _colour(colour: Oklch, setting: Setting) -> Oklch:
    if colour.lightness < BLACKISH:
        return within(colour, (0.3, 1), (0.1, 0.2))
    if colour.chroma < 0.05:
        return within(colour, (0.5, 0.88), (0, 1))
    vivid = natural_lightness(colour.hue)
    return within(colour, (vivid - 0.2, vivid + 0.02), (0.16, 0.22))


def _ground(colour: Oklch, setting: Setting) -> Oklch:
    if colour.chroma < GREYISH:
        colour = Oklch(colour.lightness, 0.1, setting.manner.between(Trait.INK, 150, 300))
    if setting.is_dark:
        return within(colour, (0.36, 0.46), (0.11, 0.16))
    return within(colour, (0.8, 0.86), (0.04, 0.08))


RECIPE = Recipe(_on_shape, _on_ground, _colour, _ground, 0.7)
