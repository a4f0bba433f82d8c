"""Watercolour: uneven washes on grainy paper, that bleed, bloom, and pool where they end."""

from ovule.core.breeding.colours import Oklch
from ovule.core.breeding.styles.canvas import ONE, Canvas, Ground, Setting, Shape
from ovule.core.breeding.styles.manner import Trait
from ovule.core.breeding.styles.recipe import (
    BLACKISH,
    GREYISH,
    Recipe,
    deeper,
    paper_of,
    shifted,
    within,
)
from ovule.core.genome import Activation
from ovule.core.genome.roles import Pattern
from ovule.core.genome.sums import Sum, mix


def _grain(canvas: Canvas) -> Sum:
    """The tooth of the paper. A coarser noise bends it, so that it never looks woven."""
    bend = canvas.noise(0.11)
    first = canvas.wave(0.021, (1, canvas.along(0.9 + 0.43j)), (0.017, bend))
    second = canvas.wave(0.017, (1, canvas.along(0.3 - 0.95j)), (0.005, first), (-0.013, bend))
    return canvas.wave(0.026, (1, canvas.along(-0.7 - 0.7j)), (0.006, second), (0.005, first))


def _ragged(canvas: Canvas, wavelength: float, grain: Sum) -> Sum:
    """A field whose contours are like the shore of a drying puddle."""
    terms = (1, canvas.noise(wavelength)), (0.11, canvas.noise(0.11)), (0.025, grain)
    return canvas.node(Activation.IDENTITY, *terms, (0.7, canvas.relief))


def _puddle(canvas: Canvas, level: float, reach: float, field: Sum) -> Sum:
    """Nothing up to `level`, then at once the most, and less further in."""
    inside = canvas.above(level, 0.012, (1, field))
    tide = canvas.near(level, reach, (1, field))
    return canvas.times(inside, canvas.above(-0.4, 1.0, (1, tide)))


def _on_shape(shape: Shape) -> None:
    colour, paper = shape.colour, paper_of(shape.manner)
    rim = min(shape.between(Trait.LINE, 0.008, 0.016), 0.3 * shape.thickness)
    if shape.thickness > 0.04:
        scale = min(max(shape.between(Trait.PITCH, 2.2, 3.6) * shape.thickness, 0.3), 1.1)
        grain = _grain(shape)
        field, other = _ragged(shape, scale, grain), shape.noise(1.3 * scale)
        turn = shape.pick(Trait.ANGLE, (-55, -40, -25, 25))
        bleed = shape.fading(-0.7, 0.75, (1, other), (0.05, grain), (0.4, shape.facing))
        shape.coat(Pattern.BLEED, bleed, shifted(deeper(colour, 0.07), 0, 1.1, turn), 0.85)
        wet = shape.fading(
            -0.3, 0.58, (0.55, field), (0.9, shape.shade), (0.045, grain), (-0.2, other)
        )
        is_black = colour.lightness < BLACKISH + 0.05
        shape.coat(Pattern.WASH, wet, paper, shape.between(Trait.TONE, 0.65, 0.95) / (1 + is_black))
        level = shape.between(Trait.TEXTURE, 0.2, 0.55)
        bloom = _puddle(shape, level, 0.09, mix((0.6, field), (0.6, shape.shade)))
        shape.coat(Pattern.SPLASHES, bloom, deeper(colour, 0.12), 0.55)
        uneven: Sum = mix((0.6 * rim, field))
    else:
        uneven = {}
    pool = shape.fading(-0.1 * rim, rim, (1, shape.inset(rim)), (1, uneven))
    shape.coat(Pattern.POOLING, pool, deeper(colour, 0.13))
    shape.wobble = Activation.SIN, 0.17, shape.between(Trait.ROUGHNESS, 0.002, 0.005)


def _on_ground(ground: Ground) -> None:
    """Its own colour is the wash, and the paper a coat round that."""
    colour, paper, is_dark = ground.colour, paper_of(ground.manner), ground.setting.is_dark
    grain = _grain(ground)
    field, other = _ragged(ground, 0.9, grain), ground.noise(1.5)
    turn = ground.pick(Trait.ANGLE, (-70, -45, 40, 65))
    bleed = ground.fading(-0.7, 0.8, (1, other), (0.06, grain))
    ground.coat(Pattern.BLEED, bleed, shifted(colour, 0.06 if is_dark else 0, 1.2, turn), 0.9)
    thin = shifted(colour, 0.3, 1.2, -turn / 3) if is_dark else paper
    wet = ground.fading(-0.8, 0.9, (1, field), (0.07, grain))
    ground.coat(Pattern.WASH, wet, thin, 0.75)
    ground.coat(Pattern.SPLASHES, _puddle(ground, 0.3, 0.1, field), deeper(colour, 0.08), 0.5)
    reach = ground.between(Trait.REACH, 0, 1)
    if is_dark or ground.pick(Trait.SCENERY, (False, False, True)):
        inside = mix((1, ground.margin), (0.022, field), (-0.015 - 0.06 * reach, ONE))
    else:
        inside = mix((-1, {"d": 1.0}), (0.17, field), (0.8 + 0.2 * reach, ONE))
    ground.coat(Pattern.POOLING, ground.near(0, 0.016, (1, inside)), deeper(colour, 0.12), 0.6)
    if not is_dark:
        drops = ground.times(ground.noise(0.11), ground.noise(0.19))
        flecks = ground.above(0.95, 0.02, (1, drops), (0.9, inside))
        inside = mix((1, inside), (1, flecks))
    ground.coat(Pattern.BORDER, ground.above(0, 0.003, (-1, inside)), paper)


def _colour(colour: Oklch, setting: Setting) -> Oklch:
    if colour.lightness < BLACKISH + 0.05:
        return within(colour, (0.3, 1), (0.03, 0.08))
    return within(colour, (0.56, 0.93), (0.03, 0.16))


def _ground(colour: Oklch, setting: Setting) -> Oklch:
    if colour.chroma < GREYISH:
        colour = Oklch(colour.lightness, 0.06, setting.manner.between(Trait.INK, 130, 400))
    return within(colour, (0.28, 0.42) if setting.is_dark else (0.8, 0.87), (0.05, 0.08))


RECIPE = Recipe(_on_shape, _on_ground, _colour, _ground, 0.0)
