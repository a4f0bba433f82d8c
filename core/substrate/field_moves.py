"""Mutations that move, resize and slant a drawn field, in steps measured in cells."""

import math
from random import Random
from typing import NamedTuple

from ovule.core.genome import BIAS
from ovule.core.genome.roles import PAGE, Role
from ovule.core.substrate.individual import Individual
from ovule.core.substrate.step_sizes import FRAMES, jittered, rates, stepped

_WHOLE_FIELD_CHANCE, _SIGMA = 0.3, 0.8


class Correction(NamedTuple):
    right: int = 0
    down: int = 0
    """These two are in cells."""
    size: float = 1.0
    degrees: float = 0.0


CORRECTIONS = (
    *[Correction(size=size) for size in (0.7, 1.4, 0.5)],
    *[Correction(*way) for way in ((1, 0), (-1, 0), (0, 1), (0, -1))],
    *[Correction(right, down) for right in (1, -1) for down in (1, -1)],
    *[Correction(degrees=degrees) for degrees in (30, -30)],
)
"""What a hand most often gets wrong. Chance would take a hundred children to try each of them."""


def corrected(individual: Individual, by: Correction) -> Individual:
    """With each whole field moved, resized or turned about its neuron."""
    genome = individual.genome
    axes = {it.id: it.role for it in genome.nodes if it.part == PAGE and it.role in FRAMES}
    weights = {(it.source, it.target): it.weight for it in genome.links if it.target in axes}
    angle = math.radians(by.degrees)
    cos, sin = math.cos(angle) / by.size, math.sin(angle) / by.size
    steps = []
    for link, cell in zip(genome.links, rates(individual, 1.0).tolist(), strict=True):
        across, down = (weights.get((axis, link.target), 0.0) for axis in ("dy", "dx"))
        new = {
            BIAS: link.weight - cell * (by.right if axes.get(link.target) is Role.X else by.down),
            "dy": across * cos - down * sin,
            "dx": across * sin + down * cos,
        }
        steps.append(new.get(link.source, link.weight) - link.weight if link.target in axes else 0)
    return stepped(individual, steps)


def randomly_placed(child: Individual, rng: Random) -> Individual:
    """With a drawn field, or one of its modules or shapes, moved, resized or slanted."""
    frames = [node for node in child.genome.nodes if node.role in FRAMES]
    if not frames:
        return child
    part = PAGE if rng.random() < _WHOLE_FIELD_CHANCE else rng.choice(frames).part
    moved = {node.id for node in frames if node.part == part}
    is_moving = rng.random() < 0.5
    is_chosen = [
        it.target in moved and (it.source == BIAS) == is_moving for it in child.genome.links
    ]
    return jittered(child, rates(child, 1.0) * is_chosen, _SIGMA, rng)
