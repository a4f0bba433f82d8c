"""Where a picture's parts show."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ovule.core.genome import Genome
from ovule.core.genome.roles import Role
from ovule.core.parts.structure import paints_in, with_members
from ovule.core.rendering import View, prepare, sample
from ovule.core.rendering.pictures import Size

_WHOLE, _FAINT = View(), 0.25


def part_mask(
    genome: Genome, names: Iterable[str], size: Size, view: View = _WHOLE
) -> NDArray[np.float32]:
    """How much the parts show at each pixel, from 0 to 1."""
    wanted = with_members(genome, names)
    nodes = [paint.node for paint in paints_in(genome) if paint.part in wanted]
    return np.asarray(np.clip(sample(prepare(genome, nodes), size, view).sum(axis=0), 0, 1))


def figure_mask(genome: Genome, size: Size, view: View) -> NDArray[np.float32]:
    """How much shows that is not a drawing's background."""
    return 1 - part_mask(
        genome, [n.part for n in genome.nodes if n.role is Role.GROUND], size, view
    )


def part_at(genome: Genome, x: float, y: float) -> str | None:
    """The part that shows most at a point."""
    names = dict.fromkeys([part.name for part in genome.parts])
    paints = [paint for paint in paints_in(genome) if paint.part in names]
    values = sample(prepare(genome, [paint.node for paint in paints]), 1, View(x, y))
    shares = dict.fromkeys(names, 0.0)
    for paint, value in zip(paints, values.ravel().tolist(), strict=True):
        shares[paint.part] += value
    return max(shares, key=shares.__getitem__) if values.sum() > _FAINT else None
