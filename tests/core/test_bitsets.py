"""Counting in bits gives what a matrix product does."""

import numpy as np
import pytest

from ovule.core.breeding.bitsets import MOST_WEIGHT, digits, overlaps, packed, size, weight


@pytest.mark.parametrize("points", [1, 63, 64, 1000])
def test_overlaps_and_totals_match_numpy(points):
    rng = np.random.default_rng(points)
    weights, flags = rng.integers(0, MOST_WEIGHT + 1, (4, points)), rng.random((7, points)) < 0.4
    assert np.array_equal(overlaps(digits(weights), packed(flags)), weights @ flags.T)
    assert np.array_equal(weight(digits(weights)), weights.sum(axis=1))
    assert np.array_equal(size(packed(flags)), flags.sum(axis=1))
