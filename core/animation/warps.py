"""The ways to move. Each says which point of the still picture shows at a point of a frame.

None can cut a shape, since it bends the page before any mirror, row or ring has folded it.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ovule.core.animation.clockwork import ONE, Clockwork, Pair
from ovule.core.drawing.outlines import Points
from ovule.core.genome import Activation
from ovule.core.genome.sums import Sum, mix

BEATS = 2
"""A limb swings so many times in a loop, and a body breathes once."""
WHIP = 1.1
"""In radians: how far a limb's tip lags behind its root."""
_STEEP = 1e5


class Line(NamedTuple):
    """Where normal · point = offset. The normal's length is 1."""

    normal: Points
    offset: float

    def side(self, points: Points) -> Points:
        return np.asarray(points @ self.normal - self.offset)

    def read(self, at: Pair) -> Sum:
        return mix((self.normal[0], at[0]), (self.normal[1], at[1]), (-self.offset, ONE))

    def across(self, through: Points) -> "Line":
        normal = np.array([-self.normal[1], self.normal[0]])
        return Line(normal, float(through @ normal))


class Warp(Protocol):
    def read(self, works: Clockwork, at: Pair, amount: float) -> Pair: ...


class Swing(NamedTuple):
    """A limb turns about its joint, and bends as its tip lags. Its mirror images do likewise."""

    joint: Points
    """Between the mirror images' joints."""
    mirrors: Sequence[tuple[Line, Points]]
    """Each with the step from there to the joint on its positive side."""
    length: float
    angle: float
    lag: float
    suppleness: float
    """From 0 for a stiff limb to 1 for one that only bends."""
    flap: float = 0.0
    """How much a wing shortens as it beats towards the eye."""

    def read(self, works: Clockwork, at: Pair, amount: float) -> Pair:
        signs = [works.node(Activation.TANH, (_STEEP, line.read(at))) for line, _ in self.mirrors]
        joint = _point(self.joint)
        for sign, (_, step) in zip(signs, self.mirrors, strict=True):
            joint = _along(joint, step, sign)
        arm = _less(at, joint)
        if self.flap:
            normal = self.mirrors[0][0].normal
            beat = works.wave(BEATS, math.pi / 2)
            out = Line(normal, 0.0).read(arm)
            arm = _along(arm, normal * self.flap * amount, works.times(beat, out))
        outwards = works.node(Activation.TANH, (1 / self.length, works.length(arm)))
        bend = works.times(outwards, works.wave(BEATS, self.lag + WHIP))
        stiff = works.wave(BEATS, self.lag)
        angle = mix((1 - self.suppleness, stiff), (1.5 * self.suppleness, bend))
        for sign in signs:
            angle = works.times(angle, sign)
        arm = works.turned(arm, mix((-self.angle * amount, angle)))
        seen = mix((1, joint[0]), (1, arm[0])), mix((1, joint[1]), (1, arm[1]))
        for sign, (line, _) in zip(signs, self.mirrors, strict=True):
            # Past the mirror line it would find its own image.
            past = works.node(Activation.RELU, (-1, works.times(sign, line.read(seen))))
            seen = _along(seen, line.normal, works.times(sign, past))
        return seen


class Ripple(NamedTuple):
    """Limbs in a row swing one after another. Between `low` and `high` lies what holds them."""

    spine: Line
    low: float
    high: float
    along: Line
    wavelength: float
    angle: float
    lag: float
    is_mirrored: bool
    """Whether the row reads the same both ways from `along`'s line."""

    def read(self, works: Clockwork, at: Pair, amount: float) -> Pair:
        side, place = self.spine.read(at), self.along.read(at)
        out = works.beyond(side, self.high) | works.beyond(mix((-1, side)), -self.low)
        if self.is_mirrored:
            out = works.times(out, works.node(Activation.TANH, (4 / self.wavelength, place)))
            place = works.node(Activation.ABS, (1, place))
        wave = works.wave(BEATS, self.lag, (math.tau / self.wavelength, place))
        return _along(at, self.along.normal * self.angle * amount, works.times(out, wave))


class Twist(NamedTuple):
    """What stands out from a ring of joints sways round their centre, and opens and closes."""

    centre: Points
    radius: float
    length: float
    angle: float
    bloom: float
    lag: float

    def read(self, works: Clockwork, at: Pair, amount: float) -> Pair:
        arm = _less(at, _point(self.centre))
        past = works.beyond(works.length(arm), self.radius)
        out = works.node(Activation.TANH, (1 / self.length, past))
        size = mix((1, ONE), (self.bloom * amount, works.times(out, works.wave(1, math.pi / 2))))
        if self.angle:
            wave = works.wave(BEATS, self.lag, (WHIP, out))
            arm = works.turned(arm, mix((self.angle * amount, works.times(out, wave))))
        scaled = works.times(size, arm[0]), works.times(size, arm[1])
        return _less(scaled, _point(-self.centre))


class Reach(NamedTuple):
    """A limb on the line of symmetry cannot swing, so it stretches away from its joint."""

    base: Line
    share: float
    lag: float

    def read(self, works: Clockwork, at: Pair, amount: float) -> Pair:
        out = works.times(works.beyond(self.base.read(at), 0.0), works.wave(BEATS, self.lag))
        return _along(at, self.base.normal * self.share * amount, out)


class Blink(NamedTuple):
    height: float

    def read(self, works: Clockwork, at: Pair, amount: float) -> Pair:
        down = mix((1, at[1]), (-self.height, ONE))
        shut = works.times(works.pulse(0.62, 0.02), down)
        return at[0], mix((1, at[1]), (6 * min(amount, 1) ** 2, shut))


class Drift(NamedTuple):
    """What hangs from nothing floats along `axis`, each piece in its own time."""

    axis: Line
    distance: float
    lag: float

    def read(self, works: Clockwork, at: Pair, amount: float) -> Pair:
        along = self.axis.across(np.zeros(2))
        aside = works.node(Activation.ABS, (1, self.axis.read(at)))
        wave = works.wave(1, self.lag, (2.0, along.read(at)), (3.0, aside))
        return _along(at, along.normal * self.distance * amount, wave)


class Wag(NamedTuple):
    """A limb that is no part of its own bends, with all that lies in an oval about it."""

    joint: Points
    direction: Points
    length: float
    width: float
    angle: float
    lag: float

    def shift(self, works: Clockwork, at: Pair, amount: float) -> Pair:
        base = Line(self.direction, float(self.joint @ self.direction))
        axis, out = base.across(self.joint), works.beyond(base.read(at), 0.0)
        aside = works.node(Activation.GAUSSIAN, (1 / self.width, axis.read(at)))
        ahead = works.node(Activation.GAUSSIAN, (2.5 / self.length, works.beyond(out, self.length)))
        wave = works.wave(BEATS, self.lag, (WHIP / self.length, out))
        step = works.times(works.times(aside, ahead), works.times(out, wave))
        return _along(({}, {}), axis.normal * self.angle * amount, step)


class Wags(NamedTuple):
    """Added up, not one after another, so that mirror images move alike."""

    each: Sequence[Wag]
    page: Points | None

    def read(self, works: Clockwork, at: Pair, amount: float) -> Pair:
        shifts = [wag.shift(works, at, amount) for wag in self.each]
        shift = mix(*[(1, x) for x, _ in shifts]), mix(*[(1, y) for _, y in shifts])
        return _shifted(works, at, shift, 1.0, self.page)


class Breath(NamedTuple):
    """The whole figure swells in a wave along `axis` and bobs, or if it is round, outwards."""

    centre: Points
    axis: Line
    size: float
    swell: float
    bob: float
    wriggle: float
    """From side to side, which a symmetric figure cannot do."""
    is_round: bool
    page: Points | None
    """Half the sides of a page whose edges stay still, if the figure reaches them."""

    def read(self, works: Clockwork, at: Pair, amount: float) -> Pair:
        arm, along = _less(at, _point(self.centre)), self.axis.across(self.centre)
        if self.is_round:
            wave = mix(
                (0.7 * self.swell, works.wave(1, -1.2, (2.4 / self.size, works.length(arm))))
            )
            shift = works.times(wave, arm[0]), works.times(wave, arm[1])
        else:
            place, aside = along.read(at), self.axis.read(at)
            wide = works.times(works.wave(1, 0.0, (1.2 / self.size, place)), aside)
            long = works.times(works.wave(1), place)
            shift = _along(({}, {}), self.axis.normal * self.swell, wide)
            shift = _along(shift, along.normal * -0.5 * self.swell, long)
            rise = np.array([0.0, 1.0]) if self.wriggle else along.normal
            shift = _along(shift, rise * self.bob, works.wave(1, 0.5))
            if self.wriggle:
                wave = works.wave(1, 0.0, (1.5 / self.size, place))
                shift = _along(shift, self.axis.normal * self.wriggle, wave)
                wave = works.wave(1, 0.0, (-2.0 / self.size, aside))
                shift = _along(shift, along.normal * self.wriggle / 2, wave)
        return _shifted(works, at, shift, amount, self.page)


def _shifted(works: Clockwork, at: Pair, shift: Pair, amount: float, page: Points | None) -> Pair:
    """Given half the sides of a `page`, nothing crosses its edges."""
    moved = []
    for axis, (place, step) in enumerate(zip(at, shift, strict=True)):
        if page is not None:
            out = works.node(Activation.ABS, (1 / page[axis], place))
            step = works.times(step, works.node(Activation.POSITIVE_TANH, (3, ONE), (-3, out)))
        moved.append(mix((1, place), (amount, step)))
    return moved[0], moved[1]


def _point(point: Points) -> Pair:
    return mix((point[0], ONE)), mix((point[1], ONE))


def _less(first: Pair, second: Pair) -> Pair:
    return mix((1, first[0]), (-1, second[0])), mix((1, first[1]), (-1, second[1]))


def _along(start: Pair, step: Points, count: Sum) -> Pair:
    return mix((1, start[0]), (step[0], count)), mix((1, start[1]), (step[1], count))
