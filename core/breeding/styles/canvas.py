"""What a style paints with: coordinates, waves, edges and light as nodes, on one surface."""

import cmath
import math
from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from typing import NamedTuple

from ovule.core.breeding.colours import Oklch
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.styles.manner import Manner, Trait
from ovule.core.breeding.styles.places import Place
from ovule.core.edit.insets import Edge, PathEdge
from ovule.core.genome import BIAS, Activation
from ovule.core.genome.model import derived_id
from ovule.core.genome.roles import Pattern, Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.structure import Frame

Term = tuple[float, Sum]
ONE: Sum = {BIAS: 1.0}
CRISP = 0.002
"""How wide a sharp edge is, where the page spans −1 to 1."""
_THIN = 0.16
"""A path that is thinner than this share of its frame is a line, and too fine for a table."""


class Coat(NamedTuple):
    pattern: Pattern
    mask: Sum
    colour: Oklch
    opacity: float


class Setting(NamedTuple):
    """What all the surfaces of a picture have in common."""

    manner: Manner
    is_dark: bool
    """Whether the ground is."""
    is_symmetric: bool
    spokes: int
    """How many times it repeats round its middle, or 0."""
    banned: frozenset[str]


class Canvas:
    """Lengths are the page's. A recipe lists its coats from the bottom up."""

    def __init__(
        self, draft: Draft, part: str, frame: Frame, place: Place, setting: Setting, colour: Oklch
    ) -> None:
        self.draft, self.part, self.frame, self.place = draft, part, frame, place
        self.setting, self.manner, self.colour = setting, setting.manner, colour
        self.between, self.pick = self.manner.between, self.manner.pick
        self.rng = self.manner.chances()
        self.is_hub = bool(setting.spokes) and place.is_central
        """Whether it lies amid radial copies, and so must look alike all round."""
        self.coats: list[Coat] = []
        self._stem = derived_id(part, frame.x, *self.manner)
        self._noises: dict[float, Sum] = {}
        # Alike for two parts that were drawn as mirror images, and for hardly any others.
        self._phase = 23 * sum(place.radii) + 3 * place.centre.imag

    def coat(self, pattern: Pattern, mask: Sum, colour: Oklch, opacity: float = 1.0) -> None:
        if pattern not in self.setting.banned:
            self.coats.append(Coat(pattern, mask, colour, min(opacity, 1.0)))

    def some_of(self, trait: Trait, *ways: tuple[Pattern, Callable[..., None]]) -> None:
        """Paint in the way that a trait picks, among those whose pattern is not banned."""
        if allowed := [way for pattern, way in ways if pattern not in self.setting.banned]:
            self.pick(trait, allowed)(self)

    def node(self, activation: Activation, *terms: Term, plus: float = 0.0) -> Sum:
        inputs = mix(*terms, (plus, ONE)) if plus else mix(*terms)
        return {self.draft.add(activation, inputs, self.part, Role.PATTERN, name=self._stem): 1.0}

    def times(self, *factors: Sum) -> Sum:
        inputs: Sum = {}
        for each in factors:
            is_plain = len(each) == 1 and each.keys().isdisjoint(inputs)
            inputs |= each if is_plain else self.node(Activation.IDENTITY, (1, each))
        return {self.draft.multiply(inputs, self.part, Role.PATTERN, name=self._stem): 1.0}

    def above(self, level: float, width: float, *terms: Term) -> Sum:
        """0 until the terms add up to `level`, and nearly 1 from two `width`s further on."""
        return self.node(Activation.POSITIVE_TANH, (1 / width, mix(*terms)), plus=-level / width)

    def near(self, level: float, width: float, *terms: Term) -> Sum:
        """1 where the terms add up to `level`, and fading within about `width` of that."""
        return self.node(Activation.GAUSSIAN, (1 / width, mix(*terms)), plus=-level / width)

    def fading(self, level: float, width: float, *terms: Term) -> Sum:
        """1 up to `level`, and fading smoothly from there."""
        return self.near(0, width, (1, self.node(Activation.RELU, *terms, plus=-level)))

    def wave(self, wavelength: float, *terms: Term) -> Sum:
        return self.node(Activation.COS, (math.tau / wavelength, mix(*terms)))

    def size(self, *terms: Term) -> Sum:
        return self.node(Activation.ABS, *terms)

    def least(self, first: Sum, second: Sum) -> Sum:
        return mix((1, first), (-1, self.node(Activation.RELU, (1, first), (-1, second))))

    def along(self, direction: complex) -> Sum:
        return mix((direction.real, self.x), (direction.imag, self.y))

    def noise(self, wavelength: float) -> Sum:
        """Waves that bend one another, from about −1 to 1."""
        if wavelength not in self._noises:
            rng, waves = self.rng, list[Sum]()
            heading = rng.uniform(0, math.tau)
            for turn, scale in ((0, 0.61), (2.2, 1.0), (4.0, 1.37)):
                step = cmath.rect(scale * math.tau / wavelength, heading + turn + rng.gauss(0, 0.2))
                bends = [(rng.uniform(0.9, 1.5), wave) for wave in waves]
                phase = rng.uniform(0, math.tau) + self._phase
                waves.append(self.node(Activation.SIN, (1, self.along(step)), *bends, plus=phase))
            self._noises[wavelength] = mix(*[(0.45, wave) for wave in waves])
        return self._noises[wavelength]

    @cached_property
    def x(self) -> Sum:
        """Away from the mirror line. On a hub it is folded as in a kaleidoscope."""
        if self.is_hub:
            spokes = self.setting.spokes
            sector = self.node(Activation.SAW, (spokes / math.tau, {"angle": 1}), plus=spokes / 4)
            return self.times({"d": 1.0}, self.size((math.tau / spokes, sector)))
        line = self._line(lambda each: each.real)
        return self.size((1, line)) if self.place.is_folded else line

    @cached_property
    def y(self) -> Sum:
        """Downwards, or on a hub outwards."""
        return {"d": 1.0} if self.is_hub else self._line(lambda each: each.imag)

    @cached_property
    def relief(self) -> Sum:
        """What has grown freely here, from about −1 to 1."""
        known = relief_in(self.draft, self.part, self.frame)
        return {known: 1.0} if known else {}

    def _line(self, part_of: Callable[[complex], float]) -> Sum:
        steps = *self.place.axes, self.place.centre
        names = *self.frame[:2], BIAS
        return mix(*[(part_of(step), {n: 1.0}) for step, n in zip(steps, names, strict=True)])


class Ground(Canvas):
    half: complex = 1 + 1j
    """Half the page's width and height."""

    @cached_property
    def margin(self) -> Sum:
        """How far a point is from the page's edge; on a hub, from the largest circle on it."""
        if self.is_hub:
            return {"d": -1.0, BIAS: 1.04 * min(self.half.real, self.half.imag)}
        across, down = (
            mix((half, ONE), (-1, self.size((1, {axis: 1.0}))))
            for axis, half in (("x", self.half.real), ("y", self.half.imag))
        )
        return self.least(across, down)


class Shape(Canvas):
    edge: Edge
    merged: Sequence[Frame] = ()
    """The frames of overlapping copies that are drawn as one shape, or their order would show."""
    shadow: Coat | None = None
    wobble: tuple[Activation, float, float] | None = None
    """The wave, wavelength and depth by which its edge wanders."""

    @property
    def thickness(self) -> float:
        return self.edge.thickness

    @property
    def is_line(self) -> bool:
        """Whether its volume must be read from its edge alone."""
        is_thin = self.thickness < _THIN * min(self.place.radii)
        return bool(self.merged) or (isinstance(self.edge, PathEdge) and is_thin)

    @cached_property
    def light(self) -> complex:
        """The way that it falls, which keeps any symmetry."""
        if self.setting.is_symmetric or self.place.is_in_ring:
            return 1j
        return cmath.rect(1, math.radians(self.pick(Trait.LIGHT, (50, 60, 70, 120))))

    @cached_property
    def length(self) -> complex:
        """The direction in which it is longest."""
        longest = max(self.place.axes, key=lambda each: abs(each) + 0.15 * abs(each.imag))
        return longest / abs(longest) * (1 if longest.imag + 0.3 * longest.real > 0 else -1)

    def inset(self, near: float, fall: float = 0.0) -> Sum:
        """How far inside the edge a point is, or the edge as it lies `fall` along the light."""
        key = near * (not isinstance(self.edge, PathEdge)), fall * (not self.is_hub)
        if key not in self._insets:
            shift = self.place.in_frame(key[1] * self.light)
            outsides = [
                {self.edge.inset(self.draft, self.part, frame[:2], near, shift): -1.0}
                for frame in self.merged or [self.frame]
            ]
            self._insets[key] = mix((-1, reduce(self.least, outsides)))
        return self._insets[key]

    def border(self, width: float, *swelling: Term) -> Sum:
        """1 within `width` of the edge, and further by the share that the terms add up to."""
        return self.above(-width, CRISP, (-1, self.inset(width)), (width, mix(*swelling)))

    def cast(self, fall: float, blur: float, colour: Oklch, opacity: float) -> None:
        if Pattern.SHADOW not in self.setting.banned:
            mask = self.fading(-0.2 * blur, blur, (-1, self.inset(-blur, fall)))
            self.shadow = Coat(Pattern.SHADOW, mask, colour, opacity)

    @cached_property
    def facing(self) -> Sum:
        """From 1 where its volume faces the light to −1 where it faces away."""
        return {} if self.is_hub or self.is_line else mix((-1, self._slope(self.light)))

    @cached_property
    def aside(self) -> Sum:
        """The square of how far its volume faces to either side of the light."""
        if self.is_line:
            depth = self.inset(0)
            return self.node(Activation.SQUARE, (-1 / self.thickness, depth), plus=1)
        sideways = self.node(Activation.SQUARE, (1, self._slope(1j * self.light)))
        if self.is_hub:
            return sideways | self.node(Activation.SQUARE, (1, self._slope(self.light)))
        return sideways

    @cached_property
    def steepness(self) -> Sum:
        """0 in the middle, and about 1 at the edge."""
        ahead = self.node(Activation.SQUARE, (1, self.facing)) if self.facing else {}
        return self.aside | ahead

    @cached_property
    def shade(self) -> Sum:
        """From about 0 where the light falls to 1 on the far edge."""
        return mix((0.5, self.steepness), (-0.42, self.facing), (0.1, ONE), (0.3, self.relief))

    @cached_property
    def _insets(self) -> dict[tuple[float, float], Sum]:
        return {}

    @cached_property
    def _slopes(self) -> tuple[Sum, Sum]:
        return self.edge.slopes(self.draft, self.part, self.frame[:2])

    def _slope(self, direction: complex) -> Sum:
        ways = [(direction.conjugate() * axis).real / abs(axis) for axis in self.place.axes]
        return mix(*zip(ways, self._slopes, strict=True))


def relief_in(draft: Draft, part: str, frame: Frame) -> str:
    """The node that sums a surface's free growth. A link of no weight ties it to its frame."""
    nodes = (draft.node(name) for name in draft.out_of(frame.x))
    return next((n.id for n in nodes if n and n.role is Role.RELIEF and n.part == part), "")
