"""A parent as the moves see it: what it is made of, and which of that may change."""

import math
from collections import defaultdict
from functools import cached_property, lru_cache
from random import Random
from typing import TypeVar

import numpy as np

from ovule.core.breeding.anatomy import Anatomy, Plane
from ovule.core.breeding.colours import Colour, colour_of
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.forms import in_colour, is_painted
from ovule.core.breeding.measures import (
    BLANK,
    SYMMETRIC,
    asymmetry,
    seeming_axis,
    seems_symmetric,
    spread,
)
from ovule.core.breeding.parts import part_mask, with_members
from ovule.core.breeding.probing import Picture, Probe
from ovule.core.breeding.wishes import Wishes
from ovule.core.genome import Link, Node
from ovule.core.genome.roles import PAGE, Role
from ovule.core.rendering import evaluate, inputs_at
from ovule.core.rendering.lanes import Floats

T = TypeVar("T")

_LOCK_TOLERANCE = 1.2 / 255
_LOCK_SIZE, _LOCK_POINTS = 256, 3000
_SURELY_SYMMETRIC = 0.95 * SYMMETRIC
_AMPLE_AREA = 0.25
_TINY, _MOST_BOLDNESS = 0.015, 1.6
_FROM_NOTHING = 0.2
"""Stands in for the spread of a blank parent."""


class Parent:
    def __init__(self, draft: Draft, wishes: Wishes, probe: Probe) -> None:
        self.draft = draft
        """Never edited: every child begins as a copy of it."""
        self.genome = genome = draft.base
        self.is_painted = is_painted(genome)
        self.is_confined = bool(wishes.lock or wishes.vary)
        self.locked = with_members(genome, wishes.lock)
        self._varied = with_members(genome, [wishes.vary]) if wishes.vary else None
        self.probe = probe
        self.picture = probe.picture(draft.program(), genome.colour)
        self.spread = spread(self.picture)
        seeming = seeming_axis(self.picture) if wishes.keep_symmetry else None
        self.axis = seeming or "x"
        self.asymmetry = asymmetry(self.picture, self.axis)
        self.is_symmetric = bool(seeming) or self.asymmetry < SYMMETRIC
        self.anatomy = Anatomy(draft, probe, self.axis)
        self.is_tiny = probe.subject < _TINY
        self.scale = min(math.sqrt(_TINY / probe.subject), _MOST_BOLDNESS) if self.is_tiny else 1.0
        """Above 1 where the subject is so tiny that only a bold change shows in a tile, and below
        where only a little of the picture may change."""
        if self.is_confined:
            free = sum(area for part, area in self.anatomy.areas.items() if self.may_change(part))
            self.scale *= min(max(math.sqrt(free / _AMPLE_AREA), 0.1), 1.0)
        self.unit = (self.spread if self.spread >= BLANK else _FROM_NOTHING) * self.scale
        """The RMS difference that counts as a change of 1."""

    def may_change(self, part: str) -> bool:
        return part not in self.locked and (self._varied is None or part in self._varied)

    def keeps_symmetry(self, child: Picture, its_spread: float | None = None) -> bool:
        """A child of a parent that is only nearly symmetric may be no further from it."""
        if not self.is_symmetric:
            return True
        change = asymmetry(child, self.axis, its_spread)
        return change < _SURELY_SYMMETRIC or (
            change <= self.asymmetry and seems_symmetric(child, self.axis)
        )

    def keeps_locked_parts(self, child: Draft) -> bool:
        if not self.locked or not self._locked[0].size:
            return True
        points, before = self._locked
        return bool(abs(_shown(child, points) - before).mean() <= _LOCK_TOLERANCE)

    def fills_the_page_like(self, child: Draft) -> bool:
        """Whether the child's figure neither runs off the page nor shrinks away from its edges."""
        if not self.anatomy.grounds:
            return True
        (edge, margin), (new_edge, new_margin) = self._reach, self._reach_of(child)
        return (new_edge <= edge + 0.005 or edge > 0.2) and (new_margin > 0.005 or margin <= 0.005)

    def odd(self, coordinate: str) -> bool:
        """Whether symmetry needs whatever is made of `coordinate` to ignore its sign."""
        return self.is_symmetric and self.anatomy.is_odd(coordinate)

    def some_part(self, among: dict[str, T], rng: Random) -> str | None:
        """A part that may change, more likely a large one."""
        parts = [part for part in among if self.may_change(part)]
        weights = [math.sqrt(self.anatomy.areas.get(part, 0.0) + 1e-4) for part in parts]
        return rng.choices(parts, weights)[0] if parts else None

    def pieces(self, part: str) -> list[str]:
        """The parts that are painted as one with `part` and may change, the leading one first."""
        return [each for each in self.anatomy.blobs.get(part, [part]) if self.may_change(each)]

    def some_free_node(self, rng: Random) -> Node | None:
        return rng.choice(self.free_nodes) if self.free_nodes else None

    def colour(self, part: str) -> Colour:
        return colour_of(self.anatomy.colours.get(part, (0.5, 0.5, 0.5)))

    @cached_property
    def in_colour(self) -> "Parent":
        return Parent(Draft(in_colour(self.genome)), Wishes(), self.probe)

    @cached_property
    def incoming(self) -> defaultdict[str, list[Link]]:
        """The links into each node."""
        links = defaultdict(list)
        for link in self.genome.links:
            links[link.target].append(link)
        return links

    @cached_property
    def palette(self) -> list[Colour]:
        return [colour_of(rgb) for rgb in self.anatomy.colours.values()]

    @cached_property
    def page(self) -> Plane | None:
        return next(iter(self.anatomy.frames.get(PAGE, [])), None)

    @cached_property
    def frames(self) -> dict[str, list[Plane]]:
        """The page and the modules, where all that they hold may change."""
        # Stretching the page would only shift a tiny subject about.
        is_page_free = not (self.is_confined or self.is_tiny)
        return {
            name: planes
            for name, planes in self.anatomy.frames.items()
            if (is_page_free or name != PAGE)
            and (
                not self.is_confined or all(map(self.may_change, with_members(self.genome, [name])))
            )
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
        return any(self.anatomy.with_role(Role.TURN))

    @cached_property
    def _reach(self) -> list[float]:
        return self._reach_of(self.draft)

    def _reach_of(self, draft: Draft) -> list[float]:
        """How much of the page's edge, and of a margin inside it, the figure covers."""
        ground = evaluate(
            draft.program(list(self.anatomy.grounds.values())), _borders(self.genome.aspect)
        )
        rims = ground[0].reshape(2, -1)
        return [1 - total / rims.shape[1] for total in rims.sum(axis=1).tolist()]

    @cached_property
    def _locked(self) -> tuple[Floats, Floats]:
        """Points spread over the locked parts, and what shows there."""
        inside = np.flatnonzero(part_mask(self.genome, self.locked, _LOCK_SIZE) >= 0.5)
        rows, columns = np.divmod(inside[:: (len(inside) // _LOCK_POINTS) | 1], _LOCK_SIZE)
        points = inputs_at(*((2 * each + 1) / _LOCK_SIZE - 1 for each in (columns, rows)))
        return points, _shown(self.draft, points)


def _shown(draft: Draft, points: Floats) -> Floats:
    return np.asarray(np.minimum(abs(evaluate(draft.program(), points)), 1))


@lru_cache(maxsize=8)
def _borders(aspect: float) -> Floats:
    """The inputs at points round the page's edge, and then round a margin."""
    along, side = np.linspace(-1, 1, 49), np.ones(49)
    x = np.outer([0.98, 0.78], [*along, *along, *side, *-side]).ravel() * min(aspect, 1)
    y = np.outer([0.98, 0.78], [*side, *-side, *along, *along]).ravel() * min(1 / aspect, 1)
    return inputs_at(x, y)
