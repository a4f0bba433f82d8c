"""The palette that a genome already has."""

from collections import defaultdict

import numpy as np

from ovule.core.genome import Genome
from ovule.core.genome.lookup import paints_in
from ovule.core.palettes import hex_of, rgb_of
from ovule.core.palettes.pictures import main_colours, most_distinct
from ovule.core.rendering import fitted_size, prepare, render, sample

_SIDE = 160
_MOST = 12
_CLEARLY, _MOSTLY = 0.6, 0.75
"""A paint counts if its share reaches this somewhere, and such paints must cover this much."""


def palette_of(genome: Genome) -> tuple[str, ...]:
    """Its paints, the commonest first. One that only blends has its picture's main colours."""
    size, paints = fitted_size(genome, _SIDE), paints_in(genome)
    shares: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(size[::-1]))
    if paints:
        planes = sample(prepare(genome, [paint.node for paint in paints]), size)
        for paint, plane in zip(paints, planes, strict=True):
            shares[hex_of(paint.rgb)] += plane.clip(0, 1)
    areas = {code: each.mean() for code, each in shares.items() if each.max() >= _CLEARLY}
    if sum(areas.values()) < _MOSTLY:
        return main_colours(render(genome, size).reshape(-1, 3))
    return most_distinct(np.array([*map(rgb_of, areas)]), np.array([*areas.values()]), _MOST)
