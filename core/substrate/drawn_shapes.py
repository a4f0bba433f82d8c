"""The task `find` for a shape of one's own. Its name spells the shape, so a champion keeps it."""

import re

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ovule.core.errors import OvuleError
from ovule.core.substrate.builtin import T, built_in, find
from ovule.core.substrate.datasets import DataSet
from ovule.core.substrate.preparation import data_set

LARGEST = 5
"""Cells along a shape's side."""

_NAME = re.compile(rf"find ((?:[01]{{1,{LARGEST}}}-){{0,{LARGEST - 1}}}[01]{{1,{LARGEST}}})")


def finding(cells: ArrayLike) -> DataSet:
    """The same trials every time. Empty margins around the shape do not count."""
    lit, usual = np.asarray(cells) > 0, built_in("find")
    if not lit.any():
        raise OvuleError("the shape is empty: fill at least one cell")
    rows, columns = np.nonzero(lit)
    shape = lit[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1].astype(int)
    if np.array_equal(shape, T):
        return usual
    name = "find " + "-".join("".join(map(str, row)) for row in shape)
    x, y = find(len(usual.x), np.random.default_rng(list(name.encode())), shape)
    return data_set(x, y, name, usual.held_back)


def shape_named(name: str) -> NDArray[np.int64] | None:
    """What the task of that name looks for; None if it is no kind of `find`."""
    if name == "find":
        return np.array(T)
    rows = match[1].split("-") if (match := _NAME.fullmatch(name)) else []
    if len(set(map(len, rows))) != 1 or "1" not in name:
        return None
    return np.array([list(map(int, row)) for row in rows])
