"""Counting in bits gives what a matrix product does."""

import numpy as np
import pytest

from ovule.core.breeding.bitsets import MOST_WEIGHT, above, digits, overlaps, packed, size, weight


@pytest.mark.parametrize("points", [1, 63, 64, 1000])
def test_overlaps_and_totals_match_numpy(points):
    rng = np.random.default_rng(points)
    weights, flags = rng.integers(0, MOST_WEIGHT + 1, (4, points)), rng.random((7, points)) < 0.4
    assert np.array_equal(overlaps(digits(weights), packed(flags)), weights @ flags.T)
    assert np.array_equal(weight(digits(weights)), weights.sum(axis=1))
    assert np.array_equal(size(packed(flags)), flags.sum(axis=1))


@pytest.mark.parametrize("points", [1, 63, 64, 1000])
def test_the_points_above_a_level_match_numpy(points):
    rng = np.random.default_rng(points)
    planes = rng.integers(-3, 4, (3, points)).astype(np.float32)
    numbers, levels = rng.integers(0, 3, 9), rng.integers(-4, 4, 9).astype(np.float32)
    assert np.array_equal(above(planes, numbers, levels), packed(planes[numbers] > levels[:, None]))
