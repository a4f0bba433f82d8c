import numpy as np
import pytest

from ovule.app.gallery import bundled_seeds
from ovule.core import OvuleError, breed, load, render


def change(before, after):
    a, b = (render(genome, 64) / 255 for genome in (before, after))
    return np.sqrt(((a - b) ** 2).mean() / ((a - a.mean(axis=(0, 1))) ** 2).mean())


@pytest.mark.parametrize("seed", bundled_seeds(), ids=lambda path: path.stem)
def test_children_are_recognisable_variations(seed):
    parent = load(seed)
    assert all(0.15 <= change(parent, child) <= 0.9 for child in breed([parent], seed=1))


def test_breeding_needs_a_parent():
    with pytest.raises(OvuleError, match="parent"):
        breed([])
