"""Choosing the rows to hold back."""

import numpy as np
from numpy.typing import NDArray

from ovule.core.errors import OvuleError
from ovule.core.rendering.lanes import Floats
from ovule.core.substrate.datasets import Mask
from ovule.core.substrate.encoding import Encoding

_SHARE = 0.2
_MOST = 20_000  # Each generation's best is tried on all of them.
_BANDS, _ROWS_IN_BAND = 10, 20
_CELLS_AT_ONCE = 2**20


def rows_to_hold_back(x: Floats, y: Floats, encoding: Encoding) -> Mask:
    """A fifth of each class, or of each band of values. Rows with equal inputs stay together.

    The choice follows from what the rows hold, so sorting a file does not change it.
    """
    _, group_of_row, sizes = np.unique(
        _hashes(x.reshape(len(x), -1)), return_inverse=True, return_counts=True
    )
    # Equal inputs may have different targets, of which one stands for the group.
    by_group = np.lexsort((_hashes(y), group_of_row))
    strata = _strata(y[by_group[np.cumsum(sizes) - 1]], encoding)
    share, is_held = min(_SHARE, _MOST / len(x)), np.zeros(len(sizes), bool)
    for stratum in np.unique(strata):
        groups = np.flatnonzero(strata == stratum)
        quota = share * sizes[groups].sum()
        groups = groups[sizes[groups] < 2 * quota]
        is_held[groups] = np.cumsum(sizes[groups]) - sizes[groups] / 2 < quota
    if not is_held.any():
        spare = np.flatnonzero(np.bincount(strata)[strata] > 1)
        if not len(spare):
            raise OvuleError("there are too few different rows to hold any back; add more")
        is_held[spare[sizes[spare].argmin()]] = True
    return is_held[group_of_row]


def _strata(y: Floats, encoding: Encoding) -> NDArray[np.intp]:
    if encoding.output_map:
        return np.zeros(len(y), np.intp)
    for at, column in enumerate(encoding.targets):
        if column.categories:
            return y[:, at].astype(np.intp)
    bands = min(_BANDS, len(y) // _ROWS_IN_BAND)
    return np.searchsorted(np.quantile(y[:, 0], np.arange(1, bands) / bands), y[:, 0])


def _hashes(rows: Floats) -> NDArray[np.uint64]:
    """Equal for equal rows, and otherwise as good as random."""
    factors = np.random.default_rng(0).integers(2**64, size=rows.shape[1], dtype=np.uint64) | 1
    hashes, step = [], _CELLS_AT_ONCE // rows.shape[1]
    for start in range(0, len(rows), step):
        block = rows[start : start + step]
        one_spelling = np.where(np.isnan(block), np.nan, block + 0)  # Of gaps, and of -0.
        mixed = one_spelling.view(np.uint32) * factors
        mixed ^= mixed >> 32
        hashes.append(mixed @ factors)
    return np.concatenate(hashes)
