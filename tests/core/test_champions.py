"""Champions of every kind of problem."""

import json
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import OvuleError
from ovule.core.files import champions
from ovule.core.files.champions import open_champion, save_champion
from ovule.core.files.stored_problems import PAINTED
from ovule.core.substrate import data_set, evolve
from ovule.core.substrate.builtin import built_in, moons
from ovule.core.substrate.lineages import thinned
from support.champions import PROBLEMS, QUICK, evolved, grown, rows_for, table


@pytest.fixture
def path(tmp_path):
    return tmp_path / "champion.json"


def reopened(champion, path):
    save_champion(champion, path)
    return open_champion(path)


def points(name, count=80):
    return data_set(*moons(count, np.random.default_rng(0)), name)


@pytest.mark.parametrize("name", PROBLEMS)
def test_it_answers_as_before_and_saves_as_it_was(name, path):
    champion = grown(name)
    opened, x, written = reopened(champion, path), rows_for(champion.task), path.read_bytes()
    assert np.array_equal(opened.answers(x), champion.answers(x))
    assert type(opened.task) is type(champion.task)
    assert (opened.task.name, opened.task.measure) == (champion.task.name, champion.task.measure)
    save_champion(opened, path)
    assert path.read_bytes() == written


@pytest.mark.parametrize("name", ["mine", "moons"])
def test_a_users_rows_stay_out_even_under_a_built_in_name(name, path):
    champion = evolved(replace(points(name), notes=("Left out Ada's remark.",)))
    opened = reopened(champion, path)
    assert json.loads(path.read_text())["problem"].keys() == {"kind", "name", "encoding"}
    assert (opened.task.x.shape, opened.verdict) == ((0, 2), champion.verdict)
    with pytest.raises(OvuleError, match=f"keeps no rows of {name}"):
        next(evolve(opened.task))


def test_version_2_answers_as_it_did():
    champion = open_champion(Path(__file__).parents[1] / "fixtures" / "champion-2.json")
    answers = champion.answers(champion.task.rows)[:, 0]
    assert answers == pytest.approx([0.05075055, 0.97545971, 0.98537679, 0.00015654], abs=1e-6)


def test_a_verdict_that_json_cannot_hold_is_dropped(path):
    champion = evolved(points("mine"))
    endless = replace(champion.verdict, trained=np.float64("inf"))
    assert reopened(replace(champion, verdict=endless), path).verdict is None


def test_a_table_is_not_taken_for_painted_points(path):
    assert not len(reopened(evolved(replace(table(), name=PAINTED)), path).task.x)


@pytest.mark.parametrize("name", [PAINTED, "moons"])
def test_painted_and_built_in_points_come_back_and_replay_the_run(name, path):
    task = points(name) if name == PAINTED else built_in(name)
    champion = evolved(task)
    opened = reopened(champion, path)
    for rows in "x", "y", "held_back":
        assert np.array_equal(getattr(opened.task, rows), getattr(task, rows))
    assert evolved(opened.task).individual.genome == champion.individual.genome


def test_an_objective_opens_without_its_function(path):
    opened = reopened(grown("objective"), path)
    assert opened.task.goal == -1e-9
    with pytest.raises(OvuleError, match="keeps no Python function"):
        next(evolve(opened.task, QUICK))


@pytest.mark.parametrize("room", [0, 150_000, 400_000])
def test_a_long_learnt_lineage_is_thinned_and_keeps_its_growth(room, path, monkeypatch):
    champion = grown("moons")
    individual = champion.individual
    for born in range(7, 300):
        individual = replace(individual, born=born, growth=(), parent=individual)
    monkeypatch.setattr(champions, "_LEARNT_BYTES", room)
    opened = reopened(replace(champion, individual=individual), path).individual
    assert (opened.born, opened.genome) == (299, individual.genome)
    assert opened.mutations() == individual.mutations() != {}
    assert path.stat().st_size <= room or not opened.parent
    if room == 400_000:
        grew = [[it.born for it in end.lineage() if it.growth] for end in (opened, individual)]
        assert grew[0] == grew[1]


def test_thinning_spreads_what_it_keeps():
    first = grown("xor").individual.lineage()[0]
    line = thinned([replace(first, born=born) for born in range(1, 1001)], [1] * 1000, 20)
    born = [each.born for each in line]
    assert (len(born), born[0], born[-1]) == (20, 1, 1000)
    assert np.diff(born).max() <= 100


@pytest.mark.parametrize(
    ("where", "value", "cause"),
    [
        (["problem"], None, "no task"),
        (["problem", "kind"], "other", "damaged"),
        (["problem", "encoding", "steps"], 0, "steps"),
        (["problem", "encoding", "targets"], [], "something to predict"),
        (["problem", "encoding", "image"], [-1, -2], "an image"),
        (["problem", "encoding", "inputs", 0, "scale"], 0, "no usable scale"),
        (["problem", "encoding", "inputs", 0, "offset"], "nan", "no usable scale"),
        (["problem", "encoding", "targets", 0, "categories"], [*"abc"], "do not fit its task"),
        (["problem", "points", 0, 2], 2, "painted points"),
        (["problem", "points", 0, 0], 1e300, "painted points"),
    ],
)
def test_a_damaged_problem_is_refused(path, where, value, cause):
    save_champion(replace(grown("moons"), task=points(PAINTED)), path)
    part = whole = json.loads(path.read_text())
    for key in where[:-1]:
        part = part[key]
    part[where[-1]] = value
    path.write_text(json.dumps(whole))
    with pytest.raises(OvuleError, match=rf"champion\.json: .*{cause}"):
        open_champion(path)
