"""The pieces from which patterns are made."""

import math
from functools import cached_property
from random import Random

from ovule.core.breeding.draft import Draft
from ovule.core.breeding.parent import Parent
from ovule.core.genome import BIAS, Activation
from ovule.core.genome.model import Combine
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.structure import Surface

ONE: Sum = {BIAS: 1.0}


class PatternBuilder:
    """Builds a pattern on one surface, whose frame spans about −1 to 1 either way."""

    def __init__(
        self, draft: Draft, parent: Parent, surface: Surface, part: str, label: str, rng: Random
    ) -> None:
        self.draft, self.parent, self.surface = draft, parent, surface
        self.part, self.label, self.rng = part, label, rng
        frame, radius = surface.frame, parent.survey.radius
        self.across, self.along = frame.x, frame.y
        if parent.odd(frame.y) or (
            not parent.odd(frame.x) and radius(frame.x) > 1.05 * radius(frame.y)
        ):
            self.across, self.along = frame.y, frame.x

    @cached_property
    def is_hub(self) -> bool:
        """Whether the surface lies amid radial copies, and so must look alike all round."""
        parent = self.parent
        return parent.is_radial and Role.TURN not in parent.structure.folds(self.surface.frame)

    def node(
        self, activation: Activation, *terms: tuple[float, Sum], combine: Combine = "sum"
    ) -> Sum:
        tags = self.part, Role.PATTERN, combine, str(self.label)
        return {self.draft.add(activation, mix(*terms), *tags): 1.0}

    def axis(self, coordinate: str) -> Sum:
        """A coordinate, folded where its sign would break the symmetry."""
        plain = {coordinate: 1.0}
        return self.node(Activation.ABS, (1, plain)) if self.parent.odd(coordinate) else plain

    def outwards(self) -> Sum:
        """0 in the middle and 1 at the edge."""
        if not self.surface.mask:
            return {"d": 1.0}
        if known := self.parent.structure.outwards(self.surface):
            return known
        depth = self.parent.depth(self.surface)
        if not self.draft.node(depth.outputs[0]):
            self.draft.adopt(depth.nodes, depth.links)
        return {depth.outputs[0]: 1.0}

    def slope(self) -> Sum:
        """Something that rises by 1 from the middle: along the part, or outwards."""
        if self.rng.random() < 0.4 or self.is_hub:
            return self.outwards()
        return mix((self.rng.choice((-1, 1)), self.axis(self.along)))

    def wave(self, wavelength: float, coordinate: str, *more: tuple[float, Sum]) -> Sum:
        """A cosine with the given wavelength on the page, and at least a few crests on the part."""
        frequency = max(math.tau * self.parent.survey.radius(coordinate) / wavelength, 6.0)
        return self.node(Activation.COS, (frequency, {coordinate: 1.0}), *more)

    def bell(self, width: float, across: float = 0.0, along: float = 0.0) -> Sum:
        """A round hill."""
        sides = [
            self.node(
                Activation.GAUSSIAN,
                (1 / width, {node: 1.0}),
                (-at / width * (not self.parent.odd(node)), ONE),
            )
            for node, at in ((self.across, across), (self.along, along))
        ]
        return self.node(Activation.IDENTITY, (1, sides[0]), (1, sides[1]), combine="product")

    def above(self, level: float, sharpness: float, *terms: tuple[float, Sum]) -> Sum:
        """1 where the terms add up to more than `level`."""
        return self.node(
            Activation.POSITIVE_TANH, (sharpness, mix(*terms)), (-sharpness * level, ONE)
        )

    def tapered(self, crests: Sum, level: float) -> Sum:
        """Marks on the crests that swell towards one side and vanish at the other."""
        taper = self.rng.choice((0.0, 0.5, 0.7, 0.9))
        sharpness, slope = self.rng.choice((2.5, 6, 12)), self.slope() if taper else {}
        return self.above(level + taper / 3, sharpness, (1, crests), (taper, slope))

    def wavelength(self) -> float:
        return self.rng.uniform(0.06, 0.14) * (1 if self.surface.mask else 1.5)
