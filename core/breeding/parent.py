"""A parent as the moves see it: what it is made of, and which of that may change."""

import math
from functools import cached_property
from random import Random
from typing import TypeVar

import numpy as np

from ovule.core.breeding.anatomy import Anatomy, Plane
from ovule.core.breeding.colours import Colour, colour_of
from ovule.core.breeding.forms import is_painted
from ovule.core.breeding.measures import (
    BLANK,
    PROBE_SIZE,
    SYMMETRIC,
    Picture,
    asymmetry,
    picture_of,
    spread,
)
from ovule.core.breeding.parts import part_mask, with_members
from ovule.core.breeding.wishes import Wishes
from ovule.core.genome import Genome, Node
from ovule.core.genome.roles import PAGE, Role

T = TypeVar("T")

_LOCK_TOLERANCE = 1.2 / 255
_AMPLE_AREA = 0.25


class Parent:
    def __init__(self, genome: Genome, wishes: Wishes) -> None:
        self.genome, self.anatomy = genome, Anatomy(genome)
        self.is_painted = is_painted(genome)
        self.is_confined = bool(wishes.lock or wishes.vary)
        self.locked = with_members(genome, wishes.lock)
        self._varied = with_members(genome, [wishes.vary]) if wishes.vary else None
        # Single parts can be too small to judge at the usual size.
        self.size = 2 * PROBE_SIZE if self.is_confined else PROBE_SIZE
        self.picture = picture_of(genome, self.size)
        self.spread = spread(self.picture)
        self.is_symmetric = asymmetry(self.picture) < SYMMETRIC
        self.scale = 1.0
        """Below 1 where only a little of the picture may change, and so less counts as enough."""
        if self.is_confined:
            free = sum(area for part, area in self.anatomy.areas.items() if self.may_change(part))
            self.scale = min(max(math.sqrt(free / _AMPLE_AREA), 0.1), 1.0)
        self.unit = max(self.spread, BLANK) * self.scale
        """The RMS difference that counts as a change of 1."""

    def may_change(self, part: str) -> bool:
        return part not in self.locked and (self._varied is None or part in self._varied)

    def keeps_locked_parts(self, picture: Picture) -> bool:
        if not self.locked or not self._locked_pixels.size:
            return True
        moved = (picture - self.picture).reshape(3, -1).take(self._locked_pixels, axis=1)
        return bool(abs(moved).mean() <= _LOCK_TOLERANCE)

    def odd(self, coordinate: str) -> bool:
        """Whether symmetry needs whatever is made of `coordinate` to ignore its sign."""
        return self.is_symmetric and self.anatomy.is_odd(coordinate)

    def some_part(self, among: dict[str, T], rng: Random) -> str | None:
        """A part that may change, more likely a large one."""
        parts = [part for part in among if self.may_change(part)]
        weights = [math.sqrt(self.anatomy.areas.get(part, 0.0) + 1e-4) for part in parts]
        return rng.choices(parts, weights)[0] if parts else None

    def some_free_node(self, rng: Random) -> Node | None:
        return rng.choice(self.free_nodes) if self.free_nodes else None

    def colour(self, part: str) -> Colour:
        return colour_of(self.anatomy.colours.get(part, (0.5, 0.5, 0.5)))

    @cached_property
    def palette(self) -> list[Colour]:
        return [colour_of(rgb) for rgb in self.anatomy.colours.values()]

    @cached_property
    def page(self) -> Plane | None:
        return next(iter(self.anatomy.frames.get(PAGE, [])), None)

    @cached_property
    def frames(self) -> dict[str, list[Plane]]:
        """The page and the modules, where all that they hold may change."""
        return {
            name: planes
            for name, planes in self.anatomy.frames.items()
            if not self.is_confined
            or (name != PAGE and all(map(self.may_change, with_members(self.genome, [name]))))
        }

    @cached_property
    def free_nodes(self) -> list[Node]:
        """The nodes that have no job in a drawing's construction, and may change."""
        return [
            node
            for node in self.genome.nodes
            if (node.label == Role.PATTERN or not node.part) and self.may_change(node.part)
        ]

    @cached_property
    def is_radial(self) -> bool:
        return any(node.part and node.label == Role.TURN for node in self.genome.nodes)

    @cached_property
    def _locked_pixels(self) -> np.typing.NDArray[np.intp]:
        return np.flatnonzero(part_mask(self.genome, self.locked, self.size) >= 0.5)
