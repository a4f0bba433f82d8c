"""Where neurons lie, and so at which points a CPPN is queried."""

from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ovule.core.substrate.individual import Shape

Axes: TypeAlias = tuple[tuple[float, ...], tuple[float, ...]]
"""The x of each row of a sheet, and the y of each column."""

BIAS_AXES: Axes = ((0.0,), (0.0,))


@lru_cache
def sheet_axes(shape: Shape) -> Axes:
    """Spread from −1 to 1; a single row or column lies at 0."""
    xs, ys = [tuple(np.linspace(-1, 1, n).tolist()) if n > 1 else (0.0,) for n in shape]
    return xs, ys


def output_axes(hidden: Shape) -> Axes:
    """Right above a hidden sheet's most central neuron, which can therefore stand in for it."""
    xs, ys = sheet_axes(hidden)
    return (xs[len(xs) // 2],), (ys[len(ys) // 2],)


@lru_cache(maxsize=32)
def queries(pairs: tuple[tuple[Axes, Axes], ...]) -> NDArray[np.float32]:
    """The CPPN's inputs for each pair (source, target) in turn, target neuron by target neuron."""
    blocks = []
    for source, target in pairs:
        x2, y2, x1, y1, bias = np.meshgrid(*target, *source, [1.0], indexing="ij")
        blocks.append(np.reshape([x1, y1, x2, y2, bias], (5, -1)))
    return np.hstack(blocks).astype(np.float32)
