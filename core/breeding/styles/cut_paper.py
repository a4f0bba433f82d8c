"""Cut paper: flat sheets, one on another, each with a pale cut edge and a shadow."""

from ovule.core.breeding.colours import Oklch
from ovule.core.breeding.styles.canvas import CRISP, ONE, Canvas, Ground, Setting, Shape
from ovule.core.breeding.styles.manner import Trait
from ovule.core.breeding.styles.recipe import GREYISH, Recipe, deeper, shifted, within
from ovule.core.genome import Activation
from ovule.core.genome.roles import Pattern
from ovule.core.genome.sums import Sum, mix

_SHADOW = Oklch(0.13, 0.03, 300)


def _lift(canvas: Canvas) -> float:
    """How far apart the sheets are."""
    return canvas.between(Trait.LINE, 0.018, 0.034)


def _on_shape(shape: Shape) -> None:
    lift = min(_lift(shape), 0.006 + 0.4 * shape.thickness)
    shape.cast(lift, 0.75 * lift, _SHADOW, 0.48)
    is_an_eye = shape.thickness < 0.22 and not 0.35 < shape.colour.lightness < 0.9
    if shape.thickness > 0.085 and not (shape.is_line or is_an_eye):
        shape.some_of(
            Trait.TEXTURE,
            (Pattern.SHEET, _inlay),
            (Pattern.SCALES, _fringes),
            (Pattern.SHEET, _window),
            (Pattern.SHADE, _crease),
        )
    width = min(0.004, 0.15 * shape.thickness)
    cut = shape.border(width, (1.0, shape.facing))
    shape.coat(Pattern.OUTLINE, cut, shifted(shape.colour, 0.13, 0.65))
    shape.wobble = Activation.SAW, 0.19, shape.between(Trait.ROUGHNESS, 0.002, 0.007)


def _inner(shape: Shape, depth: float) -> Sum:
    return mix((1, shape.inset(depth)), (-depth, ONE), (0.2 * depth, shape.relief))


def _inlay(shape: Shape) -> None:
    """A smaller sheet on top."""
    inner, lift = (
        _inner(shape, shape.between(Trait.PITCH, 0.26, 0.42) * shape.thickness),
        _lift(shape),
    )
    shadow = shape.fading(0, 0.5 * lift, (-1, inner), (0.6 * lift, shape.facing))
    shape.coat(Pattern.LAYERS, shadow, deeper(shape.colour, 0.35), 0.6)
    colour = shifted(shape.colour, 0.08, 0.95, shape.between(Trait.ANGLE, -22, 22))
    shape.coat(Pattern.SHEET, shape.above(0, CRISP, (1, inner)), colour)


def _window(shape: Shape) -> None:
    """An opening, through which a darker sheet shows."""
    inner, lift = (
        _inner(shape, shape.between(Trait.PITCH, 0.24, 0.4) * shape.thickness),
        _lift(shape),
    )
    opening = shape.above(0, CRISP, (1, inner))
    colour = shifted(deeper(shape.colour, 0.07), 0, 1, shape.between(Trait.ANGLE, -22, 22))
    shape.coat(Pattern.SHEET, opening, colour)
    shadow = shape.fading(0, 0.6 * lift, (1, inner), (-0.6 * lift, shape.facing))
    shape.coat(Pattern.LAYERS, shape.times(opening, shadow), deeper(shape.colour, 0.4), 0.6)


def _fringes(shape: Shape) -> None:
    """Scalloped strips that overlap like tiles."""
    pitch = min(shape.between(Trait.PITCH, 0.12, 0.2), 1.1 * shape.thickness)
    scallops = shape.size((1, shape.wave(1.7 * pitch, (1, shape.along(1j * shape.length)))))
    along = mix((1 / pitch, shape.along(shape.length)), (0.6, shape.aside), (0.4, shape.relief))
    rows = mix((1, along), (-0.35, scallops))
    odd = shape.above(0, 0.03, (1, shape.wave(2, (1, rows))))
    shape.coat(
        Pattern.SCALES, odd, shifted(shape.colour, 0.06, 1, shape.between(Trait.ANGLE, -18, 18))
    )
    beneath = shape.near(
        -0.5, 0.8 * _lift(shape) / pitch, (1, shape.node(Activation.SAW, (1, rows)))
    )
    shape.coat(Pattern.LAYERS, beneath, deeper(shape.colour, 0.35), 0.5)


def _crease(shape: Shape) -> None:
    """Pleats along its length."""
    middle, pitch = (
        shape.place.centre * shape.length.conjugate(),
        shape.between(Trait.PITCH, 0.8, 2.2),
    )
    across = mix((1, shape.along(1j * shape.length)), (-middle.imag, ONE), (0.03, shape.relief))
    pleats = shape.node(Activation.SAW, (1 / (pitch * shape.thickness), across), plus=0.5)
    shape.coat(Pattern.SHADE, shape.near(-0.5, 0.55, (1, pleats)), deeper(shape.colour, 0.2), 0.6)


def _on_ground(ground: Ground) -> None:
    ground.some_of(
        Trait.SCENERY,
        (Pattern.SHEET, _cave),
        (Pattern.HILLS, _hills),
        (Pattern.MOON, _discs),
        (Pattern.SHEET, _cave),
        (Pattern.HILLS, _waves),
    )


def _stack(ground: Ground, pattern: Pattern, height: Sum, step: float, count: int = 3) -> None:
    """A sheet from wherever `height` reaches 0, and another on that at each further `step`."""
    height = ground.node(Activation.IDENTITY, (1, height), (0.4 * step, ground.relief))
    rise = 0.055 if ground.setting.is_dark else -0.04
    turn, shadows = ground.between(Trait.ANGLE, -20, 20), list[Sum]()
    for number in range(count):
        sheet = ground.above(number * step, CRISP, (1, height))
        colour = shifted(
            ground.colour, rise * (number + 1), 1.15 ** (number + 1), turn * (number + 1)
        )
        ground.coat(pattern if number else Pattern.SHEET, sheet, colour)
        shadow = ground.near(number * step + 0.4 * _lift(ground), 1.5 * _lift(ground), (1, height))
        shadows.append(ground.times(shadow, mix((1, ONE), (-1, sheet))))
    shade = ground.above(0, 1, *[(1, each) for each in shadows])
    ground.coat(Pattern.LAYERS, shade, _SHADOW, 0.7 if ground.setting.is_dark else 0.45)


def _cave(ground: Ground) -> None:
    start, sway = (
        ground.between(Trait.REACH, 0.72, 0.92),
        ground.between(Trait.ROUGHNESS, 0.04, 0.09),
    )
    height = mix((1, {"d": 1.0}), (-start, ONE), (sway, ground.noise(1.1)))
    _stack(ground, Pattern.SHEET, height, 0.15)


def _discs(ground: Ground) -> None:
    petals = ground.node(Activation.COS, (2 * (ground.setting.spokes or 8), {"angle": 1.0}))
    depth = ground.pick(Trait.ROUGHNESS, (0, 0.02))
    height = mix((-1, {"d": 1.0}), (ground.between(Trait.REACH, 0.95, 1.2), ONE), (depth, petals))
    _stack(ground, Pattern.MOON, height, 0.17)


def _hills(ground: Ground) -> None:
    start = ground.between(Trait.REACH, -0.1, 0.35) + 0.55 * ground.is_hub
    _stack(
        ground, Pattern.HILLS, mix((1, ground.y), (-start, ONE), (0.13, ground.noise(1.5))), 0.24
    )


def _waves(ground: Ground) -> None:
    start = ground.between(Trait.REACH, 0, 0.4) + 0.5 * ground.is_hub
    crests = ground.size((1, ground.wave(0.7, (1, ground.x), (0.6, ground.y))))
    _stack(ground, Pattern.HILLS, mix((1, ground.y), (-start, ONE), (-0.08, crests)), 0.22)


def _ground(colour: Oklch, setting: Setting) -> Oklch:
    if colour.chroma < GREYISH:
        colour = Oklch(colour.lightness, 0.05, setting.manner.between(Trait.INK, 20, 260))
    return within(colour, (0.34, 0.45) if setting.is_dark else (0.88, 0.94), (0.03, 0.07))


def _colour(colour: Oklch, setting: Setting) -> Oklch:
    return within(colour, (0.28, 0.96), (0, 0.15))


RECIPE = Recipe(_on_shape, _on_ground, _colour, _ground, 0.4)
