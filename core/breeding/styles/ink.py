"""Pen and ink: an outline that swells in the shade, and hatching or stipple over a pale tint."""

import cmath
import math

from ovule.core.breeding.colours import Oklch
from ovule.core.breeding.styles.canvas import CRISP, ONE, Canvas, Ground, Setting, Shape
from ovule.core.breeding.styles.manner import Manner, Trait
from ovule.core.breeding.styles.recipe import BLACKISH, Recipe, ink_of, paper_of, within
from ovule.core.genome.roles import Pattern
from ovule.core.genome.sums import Sum, mix


def _on_shape(shape: Shape) -> None:
    if shape.thickness > 0.03:
        shape.some_of(
            Trait.TEXTURE,
            *[(Pattern.HATCHING, way) for way in (_hatch, _cross_hatch, _cross_hatch, _engrave)],
            (Pattern.STIPPLE, _stipple),
        )
    width = min(shape.between(Trait.LINE, 0.009, 0.018), 0.4 * shape.thickness)
    waver = shape.noise(0.2) if shape.thickness > 0.03 else {}
    swelling = (-0.45, shape.facing), (shape.between(Trait.ROUGHNESS, 0.1, 0.4), waver)
    shape.coat(Pattern.OUTLINE, shape.border(width, *swelling), ink_of(shape.manner))


def _tone(shape: Shape) -> Sum:
    """How dark to draw: by the shade, and by the part's own colour."""
    own = 1.0 * (0.72 - shape.colour.lightness)
    return mix((1, shape.shade), (min(max(own, -0.14), 0.25) - 0.13, ONE), (0.07, shape.noise(0.2)))


def _pitch(canvas: Canvas) -> float:
    return canvas.between(Trait.PITCH, 0.024, 0.04)


def _strokes(canvas: Canvas, across: Sum, tone: Sum, start: float = 0.0) -> Sum:
    """Lines that come to a point where the tone falls to `start`, and never run together."""
    crests = canvas.wave(_pitch(canvas), (1, across), (0.002, canvas.noise(0.2)))
    weight = canvas.above(start, 0.45, (1, tone))
    return canvas.above(1.0, 0.2, (1, crests), (1.0, weight))


def _slanted(shape: Shape, turn: float) -> Sum:
    angle = math.radians(shape.between(Trait.ANGLE, 25, 65) + turn)
    bow = (0.22 * shape.thickness, shape.steepness), (0.02, shape.relief)
    return mix((1, shape.along(shape.length * cmath.rect(1, angle))), *bow)


def _hatch(shape: Shape) -> None:
    strokes = _strokes(shape, _slanted(shape, 0), _tone(shape), 0.1)
    shape.coat(Pattern.HATCHING, strokes, ink_of(shape.manner))


def _cross_hatch(shape: Shape) -> None:
    tone = _tone(shape)
    first, second = (
        _strokes(shape, _slanted(shape, a), tone, s) for a, s in ((0, 0.14), (-80, 0.42))
    )
    shape.coat(Pattern.HATCHING, shape.above(0, 0.5, (1, first), (1, second)), ink_of(shape.manner))


def _engrave(shape: Shape) -> None:
    """Lines that wrap round the form."""
    across = mix(
        (1, shape.along(shape.length)), (0.45 * shape.thickness, shape.aside), (0.03, shape.relief)
    )
    shape.coat(Pattern.HATCHING, _strokes(shape, across, _tone(shape), 0.02), ink_of(shape.manner))


def _dots(canvas: Canvas, tone: Sum) -> Sum:
    pitch, jitter = 0.75 * _pitch(canvas), canvas.noise(0.05)
    first = canvas.wave(pitch, (1, canvas.along(0.8 + 0.6j)), (0.007, jitter))
    second = canvas.wave(pitch, (1, canvas.along(0.6 - 0.8j)), (0.007, canvas.noise(0.043)))
    return canvas.above(2.0, 0.25, (1, first), (1, second), (2.3, canvas.above(0, 0.9, (1, tone))))


def _stipple(shape: Shape) -> None:
    shape.coat(Pattern.STIPPLE, _dots(shape, _tone(shape)), ink_of(shape.manner))


def _on_ground(ground: Ground) -> None:
    ground.some_of(
        Trait.SCENERY,
        (Pattern.HATCHING, _sky),
        (Pattern.MOON, _disc),
        (Pattern.BORDER, _plate),
        (Pattern.HILLS, _floor),
        (Pattern.STIPPLE, _dust),
        (Pattern.HATCHING, _corners),
    )


def _pen(ground: Ground) -> Oklch:
    return paper_of(ground.manner) if ground.setting.is_dark else ink_of(ground.manner)


def _sky(ground: Ground) -> None:
    """Ruled lines that thin out into clouds."""
    clouds = ground.wave(0.5, (1, ground.y), (0.16, ground.noise(1.3)))
    tone = mix((0.13, clouds), (0.2, {"d": 1.0}), (-0.13, ONE), (0.2, ground.relief))
    ground.coat(Pattern.HATCHING, _strokes(ground, ground.y, tone), _pen(ground), 0.8)


def _disc(ground: Ground) -> None:
    radius = ground.between(Trait.REACH, 0.66, 0.9)
    inside = ground.above(-radius, CRISP, (-1, {"d": 1.0}), (0.03, ground.relief))
    lines = _strokes(ground, ground.y, mix((0.2, inside)))
    ground.coat(Pattern.MOON, lines, _pen(ground), 0.75)


def _plate(ground: Ground) -> None:
    """A thick line and a thin one, as round a plate in a book."""
    margin, at = (
        mix((1, ground.margin), (0.002, ground.noise(0.5))),
        ground.between(Trait.REACH, 0.04, 0.08),
    )
    lines = (
        (1, ground.near(at, 0.007, (1, margin))),
        (1, ground.near(at + 0.025, 0.003, (1, margin))),
    )
    ground.coat(Pattern.BORDER, ground.above(0.3, 0.2, *lines), _pen(ground))


def _floor(ground: Ground) -> None:
    level = ground.between(Trait.REACH, 0.35, 0.65) + 0.3 * ground.is_hub
    tone = mix(
        (0.6, ground.y), (-0.6 * level, ONE), (0.08, ground.noise(0.6)), (0.2, ground.relief)
    )
    across = mix((1, ground.y), (0.02, ground.noise(0.6)))
    ground.coat(Pattern.HILLS, _strokes(ground, across, tone), _pen(ground), 0.9)


def _vignette(ground: Ground) -> Sum:
    start = ground.between(Trait.REACH, 0.7, 0.95)
    return mix(
        (0.7, {"d": 1.0}), (-0.7 * start, ONE), (0.07, ground.noise(0.6)), (0.2, ground.relief)
    )


def _dust(ground: Ground) -> None:
    ground.coat(Pattern.STIPPLE, _dots(ground, _vignette(ground)), _pen(ground), 0.9)


def _corners(ground: Ground) -> None:
    lines = _strokes(ground, ground.along(0.8 - 0.6j), _vignette(ground))
    ground.coat(Pattern.HATCHING, lines, _pen(ground), 0.85)


def _paper(colour: Oklch, manner: Manner) -> float:
    return 0.5 if colour.lightness < BLACKISH else manner.between(Trait.TONE, 0.55, 0.97)


def _ground(colour: Oklch, setting: Setting) -> Oklch:
    return within(colour, (0.17, 0.32), (0, 0.05)) if setting.is_dark else paper_of(setting.manner)


RECIPE = Recipe(_on_shape, _on_ground, lambda colour, _: colour, _ground, 0.0, _paper)
