"""Gloss: each part blown up into a volume and lit, with shade, reflected light and a highlight."""

from ovule.core.breeding.colours import Oklch
from ovule.core.breeding.styles.canvas import ONE, Ground, Setting, Shape
from ovule.core.breeding.styles.manner import Trait
from ovule.core.breeding.styles.recipe import Recipe, deeper, shifted, within
from ovule.core.edit.insets import PathEdge
from ovule.core.genome import Activation
from ovule.core.genome.roles import Pattern
from ovule.core.genome.sums import Sum, mix

_WHITE, _SHADOW = Oklch(0.99, 0.005, 90), Oklch(0.1, 0.02, 290)


def _on_shape(shape: Shape) -> None:
    colour, thickness = shape.colour, shape.thickness
    carving = (
        shape.pick(Trait.TEXTURE, (_smooth, _smooth, _ribs, _molten))(shape)
        if thickness > 0.07
        else {}
    )
    facing = mix((1, shape.facing), (1, carving), (-0.8, shape.relief))
    steep = shape.steepness
    if isinstance(shape.edge, PathEdge) and not shape.is_line:  # Its table misses the finer edges.
        bevel = min(0.3 * thickness, 0.05)
        steep = mix(
            (0.72, steep), (0.5, shape.near(-0.5 * bevel, 1.2 * bevel, (1, shape.inset(0))))
        )
    steep = shape.node(Activation.IDENTITY, (1, steep))
    # The square of how far the surface is from facing the lamp.
    off = mix((1, shape.aside), (1, shape.node(Activation.SQUARE, (1, facing), plus=-0.5)))
    if not shape.facing:
        off = mix((1, shape.aside), (0.2, shape.node(Activation.SQUARE, (1, facing))))
    lit = shifted(colour, 0.17, 0.85, -0.5 * (deeper(colour, 0.2).hue - colour.hue))
    shape.coat(Pattern.LIGHT, shape.near(-0.2, 0.6, (1, off)), lit, 0.9)
    rim = shape.node(Activation.SQUARE, (1, steep))
    dark = shape.fading(-1.0, 0.55, (-0.35, steep), (-0.4, rim), (0.36, facing))
    depth = shape.between(Trait.TONE, 0.5, 0.72) * colour.lightness
    shape.coat(Pattern.SHADE, dark, deeper(colour, min(depth, 0.48)), 0.95)
    if thickness > 0.03 and shape.facing:
        bounce = shape.times(
            shape.near(0.8, 0.17, (1, steep)), shape.above(0.35, 0.5, (-1, facing))
        )
        glow = shifted(colour, 0.12, 1.1, shape.pick(Trait.ANGLE, (-50, -20, 15, 40)))
        shape.coat(Pattern.REFLECTION, bounce, glow, 0.7)
    size = shape.between(Trait.LINE, 0.025, 0.07) * (1.6 if thickness < 0.07 else 1)
    if shape.pick(Trait.PITCH, (True, False)) and shape.facing:  # A window, and not a lamp.
        pane = shape.above(
            -0.3, 0.02, (-0.8, shape.aside), (-2.3, mix((1, off), (-1, shape.aside)))
        )
        shine = shape.times(pane, shape.above(0.12, 0.75, (1, facing)))
    else:
        shine = shape.near(0, size, (1, off))
    shape.coat(Pattern.HIGHLIGHT, shine, _WHITE)
    if thickness > 0.025:
        reach = min(0.035, 0.35 * thickness)
        shape.cast(0.6 * reach, 1.2 * reach, _SHADOW, 0.45)


def _smooth(shape: Shape) -> Sum:
    return {}


def _ribs(shape: Shape) -> Sum:
    along = mix((1, shape.along(shape.length)), (0.5 * shape.thickness, shape.aside))
    pitch = shape.between(Trait.ROUGHNESS, 0.5, 0.9) * shape.thickness
    return mix((0.24, shape.wave(max(pitch, 0.08), (1, along))))


def _molten(shape: Shape) -> Sum:
    return mix((0.3, shape.noise(shape.between(Trait.ROUGHNESS, 1.3, 2.4) * shape.thickness)))


def _on_ground(ground: Ground) -> None:
    colour, is_dark = ground.colour, ground.setting.is_dark
    reach, away = ground.between(Trait.REACH, 0.6, 0.95), mix((1, {"d": 1.0}), (0.2, ground.relief))
    lit = shifted(
        colour,
        0.2 if is_dark else 0.1,
        1.3 if is_dark else 0.4,
        ground.between(Trait.ANGLE, -30, 30),
    )
    ground.coat(Pattern.LIGHT, ground.near(0, reach, (1, away)), lit)
    ground.some_of(
        Trait.SCENERY,
        (Pattern.LIGHT, lambda _: None),
        (Pattern.HILLS, _floor),
        (Pattern.REFLECTION, _satin),
    )
    corners = ground.fading(-1.55, 0.55, (-1, away))
    ground.coat(Pattern.SHADE, corners, deeper(colour, 0.16 if is_dark else 0.22), 0.85)


def _floor(ground: Ground) -> None:
    level = ground.between(Trait.REACH, 0.45, 0.7) + 0.3 * ground.is_hub
    floor = ground.times(
        ground.above(level, 0.03, (1, ground.y)), ground.near(level, 0.35, (1, ground.y))
    )
    ground.coat(Pattern.HILLS, floor, deeper(ground.colour, 0.12), 0.7)


def _satin(ground: Ground) -> None:
    folds = ground.wave(
        0.75, (1, ground.along(0.6 + 0.8j)), (0.2, ground.noise(1.9)), (0.1, ground.relief)
    )
    ground.coat(
        Pattern.REFLECTION,
        ground.near(1, 0.5, (1, folds), (0, ONE)),
        shifted(ground.colour, 0.2),
        0.45,
    )


def _colour(colour: Oklch, setting: Setting) -> Oklch:
    chroma = (0.15, 0.24) if colour.chroma > 0.07 else (0, 1)
    return within(colour, (0.25, 0.86), chroma)


def _ground(colour: Oklch, setting: Setting) -> Oklch:
    return within(colour, (0.17, 0.27) if setting.is_dark else (0.84, 0.9), (0, 0.06))


RECIPE = Recipe(_on_shape, _on_ground, _colour, _ground, 0.65)
