import numpy as np
import pytest

from ovule.core.substrate import TASKS, Settings, study
from ovule.core.substrate.comparison import compare, paper_result
from ovule.core.substrate.random_search import SIGMA, random_search

XOR = TASKS["xor"]


def chance_of_a_solution(neurons, count=200_000):
    """For one ReLU layer, written from the manual."""
    rng = np.random.default_rng(0)
    first, last = (rng.normal(0, SIGMA, (count, *it)) for it in [(3, neurons), (neurons + 1, 1)])
    inputs = np.array([[-1, -1, 1], [-1, 1, 1], [1, -1, 1], [1, 1, 1]])
    z = 5 * (np.maximum(inputs @ first, 0) @ last[:, 1:] + last[:, :1])[..., 0]
    return np.mean((((1 + z / (1 + abs(z))) / 2 - [0, 1, 1, 0]) ** 2).sum(axis=1) < 0.01)


@pytest.mark.parametrize("height", [1, 3])
def test_random_search_solves_as_often_as_chance_says(height):
    ends = random_search(XOR, Settings(sheet=(1, height), population=50, generations=3), range(400))
    expected = 1 - (1 - chance_of_a_solution(2 * height)) ** 150
    assert np.mean([end is not None for end in ends]) == pytest.approx(expected, abs=0.07)
    assert set(ends) == {1, 2, 3, None}


def test_a_seed_replays_its_random_search():
    ends = random_search(XOR, Settings(sheet=(1, 1)), range(5))
    assert random_search(XOR, Settings(sheet=(1, 1)), range(3, 5)) == ends[3:]


@pytest.mark.parametrize(
    "change", [{"sheet": None}, {"population": 20}, {"solved_below": 0.5}, {"fixed": True}]
)
def test_the_paper_stands_only_beside_its_own_experiment(change):
    assert paper_result(XOR, Settings(sheet=(1, 3))).figures["generations"] == (25.82, 19.79)
    assert paper_result(XOR, Settings(**{"sheet": (1, 3)} | change)) is None


def test_the_layers_of_an_unused_fixed_substrate_do_not_matter():
    settings = Settings(sheet=(32, 32), population=2, generations=1, fixed_layers=8, fixed_sheets=8)
    assert [it.name for it in compare(study(XOR, settings, 1, 0))] == ["Ovule", "Random search"]
