"""Products of small matrices. Each is a flat array, with a stride from one row to the next."""

from typing import TypeAlias

import numpy as np
from numba.core import config
from numba.core.codegen import get_host_cpu_features

from ovule.core.jit import inlined, routine
from ovule.core.rendering.lanes import (
    NARROW,
    WIDE,
    Floats,
    Lanes,
    fill_narrow,
    fill_wide,
    lane_of,
    load_narrow,
    load_wide,
    multiply_add,
    store,
)

_Four: TypeAlias = tuple[Lanes, Lanes, Lanes, Lanes]

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
_WIDE_SUMS_FIT = "+avx512f" in _FEATURES
"""Whether the registers can hold four wide sums. The answers are the same either way."""


@routine
def add_product(
    sums: Floats,
    left: Floats,
    right: Floats,
    shape: tuple[int, int, int],
    strides: tuple[int, int, int, int],
) -> None:
    """sums += left @ right. `right` needs room for NARROW more after its last row.

    `shape` is the rows and columns of `sums`, and how many terms each has. `strides` are between
    the rows of `sums`, the rows of `left`, its columns, and the rows of `right`.
    """
    (rows, columns, depth), (of_sums, down, across, of_right) = shape, strides
    whole, last = columns - columns % WIDE if _WIDE_SUMS_FIT else 0, rows - 1
    # Four rows at once share each load. The last row stands in for any past the end.
    for first in range(0, rows, 4):
        own = first, min(first + 1, last), min(first + 2, last), min(first + 3, last)
        starts, count = (
            (own[0] * down, own[1] * down, own[2] * down, own[3] * down),
            own[3] - first + 1,
        )
        for column in range(0, whole, WIDE):
            wide = _four(fill_wide(0.0))
            for term in range(depth):
                wide = _added(
                    wide, load_wide(right, term * of_right + column), left, starts, term * across
                )
            for row in range(count):
                at = (first + row) * of_sums + column
                store(sums, at, load_wide(sums, at) + wide[row])
        for column in range(whole, columns, NARROW):
            narrow = _four(fill_narrow(0.0))
            for term in range(depth):
                narrow = _added(
                    narrow,
                    load_narrow(right, term * of_right + column),
                    left,
                    starts,
                    term * across,
                )
            for row in range(count):
                at = (first + row) * of_sums + column
                if column + NARROW <= columns:
                    store(sums, at, load_narrow(sums, at) + narrow[row])
                else:
                    for lane in range(columns - column):
                        sums[np.uint64(at + lane)] += lane_of(narrow[row], lane)


@inlined
def _four(value: Lanes) -> _Four:
    return value, value, value, value


@inlined
def _added(sums: _Four, given: Lanes, left: Floats, starts: tuple[int, ...], at: int) -> _Four:
    return (
        multiply_add(given, left[np.uint64(starts[0] + at)], sums[0]),
        multiply_add(given, left[np.uint64(starts[1] + at)], sums[1]),
        multiply_add(given, left[np.uint64(starts[2] + at)], sums[2]),
        multiply_add(given, left[np.uint64(starts[3] + at)], sums[3]),
    )


@routine
def transpose(matrix: Floats, rows: int, columns: int, transposed: Floats) -> None:
    """Neither has gaps between its rows."""
    for column in range(columns):
        for row in range(rows):
            transposed[np.uint64(column * rows + row)] = matrix[np.uint64(row * columns + column)]


@routine
def clear(values: Floats) -> None:
    for at in range(len(values)):
        values[at] = 0.0
