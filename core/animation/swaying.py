"""One picture in a loop: a few of the breeder's own moves, each rocking at its own phase."""

import math
from collections.abc import Sequence
from functools import cache
from random import Random

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.core.animation.film import Film, Passage, check_length
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.forms import framed
from ovule.core.breeding.measures import SYMMETRIC, Picture, distance, probed
from ovule.core.breeding.moves import network, shape
from ovule.core.breeding.moves.kinds import Move
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.wishes import Wishes
from ovule.core.genome import Genome
from ovule.core.rendering import prepare

_PART_MOVES = (shape.swing, shape.resize, shape.sculpt, shape.swing) * 4
_EACH, _ALL = 0.2, 0.5
"""The most change that one move makes, and that all make together."""
_REACH = 0.3
"""The most of its natural limit that a move uses."""
_TRIES = 6


def sway(genome: Genome, frames: int) -> Sequence[Genome]:
    """A loop that starts with `genome`, and whose last frame leads back to it."""
    check_length(frames)
    loop = cache(lambda: _loop(genome))
    return Film(range(frames), lambda number: loop()(number / frames) if number else genome)


def _loop(genome: Genome) -> Passage:
    parent, rng = Parent(framed(genome), Wishes(keep_symmetry=True)), Random(0)
    moves: list[Move] = [*_PART_MOVES, shape.warp, shape.warp]
    if not parent.anatomy.ellipses:
        moves += [network.nudge_weights] * 12
    draft, made = Draft(parent.genome), []
    for move in moves:
        draft.slopes, draft.limit = {}, 1.0
        move(draft, parent, rng)
        made.append({index: slope * _REACH * draft.limit for index, slope in draft.slopes.items()})
    base = draft.genome()
    program = prepare(base)

    def seen(offsets: NDArray[np.float64]) -> Picture:
        return probed(program._replace(weights=program.weights + offsets), base.colour, parent.size)

    def calmed(offsets: NDArray[np.float64], most: float) -> float:
        """A factor under which no row of offsets changes the picture by more than `most`."""
        factor = 1.0
        for _ in range(_TRIES):
            change = max(distance(seen(factor * row), parent.picture) for row in offsets)
            if change <= most * parent.unit:
                break
            factor *= 0.9 * most * parent.unit / change
        return factor

    directions = np.zeros((len(made), len(base.links)))
    for direction, slopes in zip(directions, made, strict=True):
        direction[list(slopes)] = list(slopes.values())
        direction *= calmed(np.array([direction, -direction]), _EACH)
        direction *= _keeps_symmetry(parent, seen(direction))
    phases = np.array([rng.uniform(-1, 1) + rng.choice((0, math.pi)) for _ in made])

    def offsets(share: float) -> NDArray[np.float64]:
        return np.asarray((np.sin(math.tau * share + phases) - np.sin(phases)) @ directions)

    directions *= calmed(np.array([offsets(share) for share in (0.25, 0.5, 0.75)]), _ALL)

    def at(share: float) -> Genome:
        weights = (program.weights + offsets(share)).tolist()
        links = [replace(link, weight=w) for link, w in zip(base.links, weights, strict=True)]
        return replace(base, links=tuple(links))

    return at


def _keeps_symmetry(parent: Parent, picture: Picture) -> bool:
    """Whether `picture` still has each mirror or half turn that the parent has."""
    for axes in ((1,), (2,), (1, 2)):
        before, after = (
            distance(each, np.flip(each, axes)) / parent.unit for each in (parent.picture, picture)
        )
        if before < SYMMETRIC and after > before + 0.01:
            return False
    return True
