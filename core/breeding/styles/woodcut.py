"""Woodcut: a heavy black block, gouged along the form, printed over a few flat colours."""

import math

from ovule.core.breeding.colours import Oklch
from ovule.core.breeding.styles.canvas import ONE, Canvas, Ground, Setting, Shape
from ovule.core.breeding.styles.manner import Manner, Trait
from ovule.core.breeding.styles.recipe import BLACKISH, DETAIL, Recipe, ink_of, paper_of, within
from ovule.core.genome import Activation
from ovule.core.genome.roles import Pattern
from ovule.core.genome.sums import Sum, mix


def _block(manner: Manner) -> Oklch:
    ink = ink_of(manner)
    return Oklch(0.18, ink.chroma / 2, ink.hue)


def _cuts(canvas: Canvas, pitch: float, across: Sum, along: Sum, tone: Sum) -> Sum:
    """The wood left between strokes of a gouge: none at tone 0, and all at 1.

    Each stroke swells and ends in a point, out of step with its neighbours.
    """
    across = mix((1, across), (0.1 * pitch, canvas.noise(0.23)), (0.5 * pitch, canvas.relief))
    ridges = canvas.size((1, canvas.node(Activation.SAW, (1 / pitch, across))))
    strokes = canvas.wave(
        5.5 * pitch, (1, along), (1.9 * pitch, canvas.wave(2.7 * pitch, (1, across)))
    )
    depth = canvas.between(Trait.ROUGHNESS, 0.08, 0.22)
    return canvas.above(1.0, 0.06, (2, ridges), (1, tone), (depth, strokes))


def _on_shape(shape: Shape) -> None:
    block, is_black = _block(shape.manner), shape.colour.lightness < BLACKISH
    if shape.thickness > DETAIL * (2.4 if is_black else 0.8):
        pitch = min(shape.between(Trait.PITCH, 0.045, 0.075), 0.55 * shape.thickness + 0.01)
        across, along = shape.pick(Trait.TEXTURE, (_lengthwise, _lengthwise, _ribs, _rings))(shape)
        tone = mix((1.0, shape.shade), (0.6 * (0.6 - max(shape.colour.lightness, 0.4)) - 0.04, ONE))
        tone = mix((1, tone), (-0.22 * (shape.colour.lightness > 0.88), ONE))  # Eyes stay clear.
        cuts = _cuts(shape, pitch, across, along, tone)
        if is_black:  # The cuts show, and not what they leave.
            shape.coat(Pattern.GOUGES, shape.above(-0.9, 0.4, (-1, cuts)), paper_of(shape.manner))
        else:
            shape.coat(Pattern.GOUGES, cuts, block)
    width = min(shape.between(Trait.LINE, 0.017, 0.03), 0.36 * shape.thickness)
    shape.coat(Pattern.OUTLINE, shape.border(width, (0.3, shape.noise(0.23))), block)
    if shape.setting.is_dark and shape.thickness > (0.09 if is_black else 0.02):
        # A white line parts it from the uncut ground.
        shape.coat(Pattern.BORDER, shape.border(0.3 * width), paper_of(shape.manner))
    shape.wobble = Activation.SIN, 0.13, shape.between(Trait.ROUGHNESS, 0.001, 0.003)


def _lengthwise(shape: Shape) -> tuple[Sum, Sum]:
    """Lines that gather towards both ends."""
    along = shape.along(shape.length)
    across, middle = shape.along(-1j * shape.length), shape.length.conjugate() * shape.place.centre
    if shape.is_hub:
        return across, along
    ends = shape.node(
        Activation.SQUARE, (1 / max(shape.place.radii), mix((1, along), (-middle.real, ONE)))
    )
    return mix((1, across), (0.55, shape.times(ends, mix((1, across), (middle.imag, ONE))))), along


def _ribs(shape: Shape) -> tuple[Sum, Sum]:
    across = mix((1, shape.along(shape.length)), (0.55 * shape.thickness, shape.aside))
    return across, shape.along(1j * shape.length)


def _rings(shape: Shape) -> tuple[Sum, Sum]:
    radius = shape.node(Activation.SQRT, (1, shape.steepness))
    return mix((1.2 * shape.thickness, radius)), shape.along(0.6 + 0.8j)


def _on_ground(ground: Ground) -> None:
    ground.some_of(
        Trait.SCENERY,
        (Pattern.GOUGES, _wind),
        (Pattern.RAYS, _rays),
        (Pattern.GOUGES, _grain),
        (Pattern.RINGS, _ripples),
        (Pattern.HILLS, _swell),
    )
    width = ground.between(Trait.LINE, 0.03, 0.055)
    edge = ground.above(-width, 0.002, (-1, ground.margin), (0.004, ground.noise(0.23)))
    ground.coat(Pattern.BORDER, edge, _block(ground.manner))


def _carve(ground: Ground, pattern: Pattern, across: Sum, along: Sum, more: Sum) -> None:
    """Clear near the figure. A dark ground is hardly cut, and shows the cuts."""
    pitch, start = ground.between(Trait.PITCH, 0.055, 0.09), ground.between(Trait.REACH, 0.6, 0.9)
    gain = 0.4 if ground.setting.is_dark else 0.7
    tone = mix((gain, {"d": 1.0}), (-gain * start, ONE), (gain, more))
    colour = paper_of(ground.manner) if ground.setting.is_dark else _block(ground.manner)
    ground.coat(pattern, _cuts(ground, pitch, across, along, tone), colour)


def _wind(ground: Ground) -> None:
    _carve(ground, Pattern.GOUGES, mix((1, ground.y), (0.06, ground.noise(1.4))), ground.x, {})


def _grain(ground: Ground) -> None:
    _carve(ground, Pattern.GOUGES, mix((1, ground.x), (0.09, ground.noise(1.2))), ground.y, {})


def _rays(ground: Ground) -> None:
    spokes, pitch = ground.setting.spokes or 2, ground.between(Trait.PITCH, 0.055, 0.09)
    sector = ground.node(Activation.SAW, (spokes / math.tau, {"angle": 1.0}), plus=spokes / 4)
    across = ground.size((2 * pitch * round(30 / spokes), sector))
    _carve(ground, Pattern.RAYS, across, {"d": 1.0}, {})


def _ripples(ground: Ground) -> None:
    _carve(ground, Pattern.RINGS, {"d": 1.0}, ground.along(0.7 + 0.7j), {})


def _swell(ground: Ground) -> None:
    crests = ground.size((1, ground.wave(0.9, (1, ground.x), (0.7, ground.y))))
    _carve(
        ground, Pattern.HILLS, mix((1, ground.y), (0.09, crests)), ground.x, mix((0.3, ground.y))
    )


def _colour(colour: Oklch, setting: Setting) -> Oklch:
    if colour.lightness < BLACKISH:
        return within(colour, (0, 0.22), (0, 0.03))
    return within(colour, (0.56, 0.92), (0.02, 0.15))


def _ground(colour: Oklch, setting: Setting) -> Oklch:
    if setting.is_dark:
        return within(colour, (0.18, 0.26), (0, 0.035))
    paper = paper_of(setting.manner)
    return Oklch(paper.lightness - 0.05, paper.chroma + 0.025, 80)


def _paper(colour: Oklch, manner: Manner) -> float:
    return 0.0 if colour.lightness < BLACKISH else manner.pick(Trait.TONE, (0, 0, 0.1, 0.2, 0.9))


RECIPE = Recipe(_on_shape, _on_ground, _colour, _ground, 0.3, _paper)
