"""One picture in a loop: a few of the breeder's own moves, each rocking at its own phase."""

import math
from collections.abc import Sequence
from functools import cache, partial
from random import Random

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.core.animation.film import Film, Passage, check_length
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.measures import SYMMETRIC, distance
from ovule.core.breeding.moves import network, shape
from ovule.core.breeding.moves.kinds import Move
from ovule.core.breeding.options import BreedOptions
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.probing import ProbePicture, probe_for
from ovule.core.genome import Genome
from ovule.core.parts.frames import framed
from ovule.core.rendering import Program, evaluate, inputs_at

_WAYS = shape.swing, shape.resize, shape.sculpt, shape.swing
_PART_MOVES = [partial(shape.reshape, ways=[way]) for way in _WAYS] * 4
_EACH, _ALL = 0.14, 0.5
"""The most change that one move makes, and that all make together."""
_REACH = 0.18
"""The most of its natural limit that a move uses."""
_TRIES = 6

_TURNS = (2, 3, 4, 5, 7)
_RINGS = np.linspace(0.01, 1, 128)
_SPOKES = (np.arange(420) + 0.5) * math.tau / 420 - math.pi
"""Every turn takes each of them onto another."""
_TOLERANCE = 0.005


def sway(genome: Genome, frames: int, amount: float = 1.0) -> Sequence[Genome]:
    """A loop that starts with `genome`, and whose last frame leads back to it."""
    check_length(frames)
    loop = cache(lambda: _loop(genome, amount))
    return Film(range(frames), lambda number: loop()(number / frames) if number else genome)


def _loop(genome: Genome, amount: float) -> Passage:
    parent, rng = Parent(Draft(framed(genome)), BreedOptions(), probe_for([genome])), Random(0)
    moves: list[Move] = [*_PART_MOVES, shape.warp, shape.warp]
    if not parent.structure.shapes:
        moves += [network.nudge_weights] * 12
    draft, made, subjects = parent.draft.settled(), [], []
    for move in moves:
        draft.slopes, draft.limit, draft.subject = {}, 1.0, ""
        move(draft, parent, rng)
        subjects.append(draft.subject)
        made.append({index: slope * draft.limit for index, slope in draft.slopes.items()})
    base = draft.genome(links=tuple(draft.links))
    program = draft.program()

    def seen(offsets: NDArray[np.float64]) -> ProbePicture:
        return parent.probe.picture(
            program._replace(weights=program.weights + offsets), base.colour
        )

    def calmed(offsets: NDArray[np.float64], most: float) -> float:
        """A factor under which no row of offsets changes the picture by more than `most`."""
        factor = 1.0
        for _ in range(_TRIES):
            change = max(distance(seen(factor * row), parent.picture) for row in offsets)
            if change <= most * parent.unit:
                break
            factor *= 0.9 * most * parent.unit / change
        return factor

    asymmetries = _asymmetries(program, np.zeros(len(base.links)))
    symmetries = asymmetries < SYMMETRIC * parent.unit
    directions = np.zeros((len(made), len(base.links)))
    for number, (direction, slopes, part) in enumerate(
        zip(directions, made, subjects, strict=True)
    ):
        direction[list(slopes)] = list(slopes.values())
        # Judged at full reach, since a gentle move's asymmetry can slip between the rings.
        if symmetries.any():
            worsened = _asymmetries(program, direction) > asymmetries + _TOLERANCE * parent.unit
            direction *= not worsened[symmetries].any()
        # Each further move on a part does less, or a head would swallow its ears.
        direction *= _REACH / (subjects[: number + 1].count(part) ** 2 if part else 1)
        direction *= calmed(np.array([direction, -direction]), _EACH)
    phases = np.array([rng.uniform(-1, 1) + rng.choice((0, math.pi)) for _ in made])

    def offsets(share: float) -> NDArray[np.float64]:
        return np.asarray((np.sin(math.tau * share + phases) - np.sin(phases)) @ directions)

    directions *= calmed(np.array([offsets(share) for share in (0.25, 0.5, 0.75)]), _ALL)

    def at(share: float) -> Genome:
        weights = (program.weights + amount * offsets(share)).tolist()
        links = [replace(link, weight=w) for link, w in zip(base.links, weights, strict=True)]
        return replace(base, links=tuple(links))

    return at


def _asymmetries(program: Program, offsets: NDArray[np.float64]) -> NDArray[np.float64]:
    """How much each mirror and turn changes the picture, read on rings about its centre."""
    radius, angle = np.meshgrid(_RINGS, _SPOKES, indexing="ij")
    moved = program._replace(weights=program.weights + offsets)
    values = evaluate(moved, inputs_at(radius * np.cos(angle), radius * np.sin(angle)))
    rings = np.minimum(abs(values), 1).reshape(-1, *angle.shape)
    upside_down = np.flip(rings, 2)
    images = [upside_down, np.roll(upside_down, len(_SPOKES) // 2, 2)]
    images += [np.roll(rings, len(_SPOKES) // copies, 2) for copies in _TURNS]
    return np.array([distance(rings, image) for image in images])
