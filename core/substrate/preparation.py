"""From arrays to a data set: what to predict, how to scale it, and which rows to hold back."""

import numpy as np
from numpy.typing import ArrayLike

from ovule.core.rendering.lanes import Floats
from ovule.core.substrate.datasets import DataSet, Mask
from ovule.core.substrate.encoding import Column, Encoding

_HELD_BACK = 0.2


def data_set(
    x: ArrayLike, y: ArrayLike, name: str = "data", held_back: Mask | None = None
) -> DataSet:
    """`x` is (n, features) or (n, rows, columns). `y` holds classes, one-hot maps or values."""
    inputs, wanted = np.asarray(x, np.float32), np.asarray(y)
    if held_back is None:
        held_back = np.random.default_rng(0).permutation(len(inputs)) < _HELD_BACK * len(inputs)
    trained, image, output_map = inputs[~held_back], None, None
    if inputs.ndim == 3:
        image, middle = inputs.shape[1:], float(np.median(trained))
        columns = [Column("x", middle, float(np.sqrt(np.square(trained - middle).mean())) or 1.0)]
    else:
        columns = [_number(f"x{at + 1}", values) for at, values in enumerate(trained.T)]
    if wanted.ndim == 3:
        output_map, targets = wanted.shape[1:], Column("cell")
        wanted = wanted.reshape(len(wanted), -1).argmax(axis=1)
    elif wanted.dtype.kind == "f":
        targets = _number("y", wanted[~held_back])
    else:
        classes, wanted = np.unique(wanted, return_inverse=True)
        targets = Column("y", categories=tuple(map(str, classes)))
    encoding = Encoding(tuple(columns), (targets,), image, output_map, output_map is not None)
    return DataSet(name, encoding, inputs, wanted.astype(np.float32)[:, None], held_back)


def _number(name: str, values: Floats) -> Column:
    return Column(name, float(np.nanmean(values)), float(np.nanstd(values)) or 1.0)
