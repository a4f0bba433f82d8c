"""Sets of pixels as rows of bits, and how much they have in common.

A matrix product would count the same, but it starts threads, which stall when the cores are busy.
"""

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import inlined, kernel
from ovule.core.rendering.lanes import WIDE, Floats, differing, fill_wide, if_less, load_wide

Bits = NDArray[np.uint64]
Counts = NDArray[np.int64]

_POWERS = 1 << np.arange(5, dtype=np.uint8)
MOST_WEIGHT = int(_POWERS.sum())


def packed(flags: NDArray[np.bool_] | NDArray[np.uint8]) -> Bits:
    """Along the last axis."""
    count = flags.shape[-1]
    rows = np.zeros((*flags.shape[:-1], -(-count // 64) * 8), np.uint8)
    rows[..., : -(-count // 8)] = np.packbits(flags, axis=-1, bitorder="little")
    return rows.view(np.uint64)


def above(planes: Floats, numbers: Counts, levels: Floats) -> Bits:
    """At [n], where `planes[numbers[n]]` is greater than `levels[n]`."""
    count = planes[0].size
    rows = np.full((len(planes), -(-count // WIDE) * WIDE), -np.inf, np.float32)
    rows[:, :count] = planes.reshape(len(planes), count)
    sets = np.empty((len(numbers), rows.shape[1] // WIDE), np.uint64)
    _mark_above(rows, numbers, levels, sets)
    return sets


def digits(weights: NDArray[np.floating]) -> Bits:
    """Weights from 0 to `MOST_WEIGHT`, rounded, as one set for each binary digit."""
    whole = np.rint(weights).astype(np.uint8)
    return packed(whole[..., np.newaxis, :] & _POWERS[:, np.newaxis])


def size(sets: Bits) -> Counts:
    return np.asarray(np.bitwise_count(sets).sum(axis=-1, dtype=np.int64))


def weight(weights: Bits) -> Counts:
    """The total of each row's `digits`."""
    return size(weights) @ _POWERS


def overlaps(weights: Bits, sets: Bits) -> Counts:
    """At [a, b], how much of `weights[a]` lies in `sets[b]`. A plain set is a single digit."""
    totals = np.zeros((len(weights), len(sets)), np.int64)
    _add_overlaps(np.ascontiguousarray(weights), np.ascontiguousarray(sets), totals)
    return totals


@kernel
def _mark_above(rows: Floats, numbers: Counts, levels: Floats, sets: Bits) -> None:
    for at in range(len(sets)):
        for word in range(sets.shape[1]):
            flags = if_less(levels[at], load_wide(rows[numbers[at]], word * WIDE), 1.0, 0.0)
            sets[at, word] = differing(flags, fill_wide(0.0))


@kernel
def _add_overlaps(weights: Bits, sets: Bits, totals: Counts) -> None:
    for a in range(len(weights)):
        for digit in range(weights.shape[1]):
            for b in range(len(sets)):
                count = 0
                for word in range(sets.shape[1]):
                    count += _ones(weights[a, digit, word] & sets[b, word])
                totals[a, b] += count << digit


@inlined
def _ones(word: np.uint64) -> int:
    """The compiler knows this loop, and makes one instruction of it."""
    count = 0
    while word:
        word &= word - np.uint64(1)
        count += 1
    return count
