"""A smooth field over a frame, made from a small table of values."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ovule.core.genome import BIAS, Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.model import Combine, derived_id
from ovule.core.genome.roles import Role

_LIKE_A_GAUSSIAN = 0.85
"""tanh of so many deviations is within 2% of a step under a Gaussian blur."""


def add_field(
    genes: Builder,
    part: str,
    role: Role,
    cells: NDArray[np.floating],
    axes: Sequence[str],
    reach: float,
    blur: Sequence[float],
) -> str:
    """The cells, spanning ±`reach` along both axes with 0 all round, blurred along each.

    A table is a sum of quadrants, one wherever it steps, and a blurred quadrant is the product of
    two soft steps. So it takes nodes for its rows and columns, and links only where it changes.
    """
    steps = np.diff(np.diff(np.pad(cells, 1), axis=0), axis=1) / 4
    stem = derived_id(part, *axes, cells.tobytes())

    def add(activation: Activation, inputs: dict[str, float], combine: Combine = "sum") -> str:
        return genes.add(activation, inputs, part, Role.EDGE, combine, name=stem)

    def step(axis: int, index: int) -> str:
        gain, at = _LIKE_A_GAUSSIAN / blur[axis], reach * (2 * index / cells.shape[1 - axis] - 1)
        return add(Activation.TANH, {axes[axis]: gain, BIAS: -gain * at})

    columns = {index: step(0, index) for index in np.flatnonzero(steps.any(axis=0)).tolist()}
    total = {}
    for index in np.flatnonzero(steps.any(axis=1)).tolist():
        weights = {columns[at]: weight for at, weight in enumerate(steps[index].tolist()) if weight}
        factors = {add(Activation.IDENTITY, weights): 1.0, step(1, index): 1.0}
        total[add(Activation.IDENTITY, factors, "product")] = 1.0
    return genes.add(Activation.RELU, total, part, role, name=stem if role is Role.EDGE else "")
