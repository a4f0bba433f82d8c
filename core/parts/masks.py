"""Where a picture's parts show."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ovule.core.genome import Genome
from ovule.core.genome.lookup import painted_as, paints_in
from ovule.core.genome.roles import BACKGROUND, Role
from ovule.core.parts.fills import is_on_a_network
from ovule.core.parts.structure import Structure
from ovule.core.rendering import View, prepare, sample
from ovule.core.rendering.pictures import Size

_WHOLE, _FAINT = View(), 0.25


def part_mask(
    genome: Genome, names: Iterable[str], size: Size, view: View = _WHOLE
) -> NDArray[np.float32]:
    """How much the parts show at each pixel, from 0 to 1."""
    wanted = painted_as(genome, names)
    nodes = [paint.node for paint in paints_in(genome) if paint.part in wanted]
    return np.asarray(np.clip(sample(prepare(genome, nodes), size, view).sum(axis=0), 0, 1))


def figure_mask(genome: Genome, size: Size, view: View) -> NDArray[np.float32]:
    """How much shows that is not a drawing's background. A network is all figure."""
    grounds = [node.part for node in genome.nodes if node.role is Role.GROUND]
    has_network = not all(node.part for node in genome.nodes)
    if has_network and is_on_a_network(Structure(genome)):
        grounds = []
    nodes = [paint.node for paint in paints_in(genome) if paint.part in grounds]
    return np.asarray(1 - np.clip(sample(prepare(genome, nodes), size, view).sum(axis=0), 0, 1))


def part_at(genome: Genome, x: float, y: float) -> str | None:
    """The part that shows most at a point."""
    names = dict.fromkeys([part.name for part in genome.parts])
    behind = painted_as(genome, [BACKGROUND]) - names.keys() if BACKGROUND in names else set()
    paints = [paint for paint in paints_in(genome) if paint.part in names or paint.part in behind]
    values = sample(prepare(genome, [paint.node for paint in paints]), 1, View(x, y))
    shares = dict.fromkeys(names, 0.0)
    for paint, value in zip(paints, values.ravel().tolist(), strict=True):
        shares[BACKGROUND if paint.part in behind else paint.part] += value
    return max(shares, key=shares.__getitem__) if values.sum() > _FAINT else None
