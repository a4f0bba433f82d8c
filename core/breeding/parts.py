"""Where a genome's named parts show."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ovule.core.genome import Genome
from ovule.core.genome.roles import BACKGROUND
from ovule.core.rendering import View, prepare, sample
from ovule.core.rendering.pictures import Size


def with_members(genome: Genome, names: Iterable[str]) -> set[str]:
    """The names, and those of all the parts inside the modules among them."""
    found = set(names)
    for part in genome.parts:
        if part.module in found or part.namesake in found:
            found.add(part.name)
    return found


def paints_of(genome: Genome) -> dict[str, str]:
    """The nodes that the outputs mix, each one colour's share, with the part that it paints."""
    outputs = set(genome.outputs)
    return {
        link.source: link.part
        for link in genome.links
        if link.target in outputs and link.part and link.enabled
    }


def part_mask(genome: Genome, names: Iterable[str], size: Size) -> NDArray[np.float32]:
    """How much the parts show at each pixel, from 0 to 1."""
    wanted = with_members(genome, names)
    paints = [node for node, part in paints_of(genome).items() if part in wanted]
    return np.asarray(np.clip(sample(prepare(genome, paints), size).sum(axis=0), 0, 1))


def figure_mask(genome: Genome, size: Size, view: View) -> NDArray[np.float32]:
    """How much shows that is not a drawing's background."""
    grounds = with_members(genome, [BACKGROUND])
    paints = [node for node, part in paints_of(genome).items() if part in grounds]
    return np.asarray(np.clip(1 - sample(prepare(genome, paints), size, view).sum(axis=0), 0, 1))


def part_at(genome: Genome, x: float, y: float) -> str | None:
    """The part that shows most at a point."""
    shares = dict.fromkeys([part.name for part in genome.parts], 0.0)
    paints = {node: part for node, part in paints_of(genome).items() if part in shares}
    values = sample(prepare(genome, list(paints)), 1, View(x, y)).ravel().tolist()
    for part, value in zip(paints.values(), values, strict=True):
        shares[part] += value
    return max(shares, key=shares.__getitem__) if sum(values) > 0.25 else None
