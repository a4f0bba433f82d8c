"""Fitness functions, and the places where a generation's work can be done."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import loky
import numpy as np
import pytest

from ovule.core.errors import OvuleError
from ovule.core.substrate import (
    TASKS,
    Objective,
    Settings,
    data_set,
    decode,
    evolve,
    study,
    workers,
)
from ovule.core.substrate.evolution import Evolution
from ovule.core.substrate.workers import Workers

SMALL = Settings(population=10, generations=3, learners=3, learning_steps=5)
X = np.linspace(-1, 1, 21)[:, None]


def absolute():
    return Objective(lambda network: -np.mean((network(X) - abs(X)) ** 2), 1, goal=-0.01)


def history(reports):
    return [(it.verdict, it.mean_sse, it.species, it.champion.genome.links) for it in reports]


@pytest.fixture
def eager(monkeypatch):
    """Any work counts as slow enough for processes."""
    monkeypatch.setattr(workers, "_WORTH_STARTING", 0)
    monkeypatch.setattr(workers, "_WORTH_SENDING", 0)
    monkeypatch.setattr(workers, "core_count", lambda: 2)


def test_an_objective_that_needs_a_hidden_layer_grows_one_and_ends_at_its_goal():
    *earlier, last = evolve(absolute(), Settings(population=60), seed=0)
    assert last.solved
    assert last.champion.layout
    assert last.verdict.trained == -np.mean((decode(last.champion)(X) - abs(X)) ** 2) >= -0.01
    assert all(report.verdict.trained < -0.01 for report in earlier)


@pytest.mark.parametrize(
    ("inputs", "outputs", "steps", "rows", "answers"),
    [
        (3, 2, 1, (5, 3), (5, 2)),
        ((4, 6), (2, 3), 1, (5, 4, 6), (5, 2, 3)),
        (2, 1, 4, (5, 8), (5, 1)),
        ((4, 6), 1, 3, (5, 3, 4, 6), (5, 1)),
    ],
)
def test_sheets_have_the_shapes_asked_for(inputs, outputs, steps, rows, answers):
    shapes = set()

    def fitness(network):
        shapes.add(network(np.ones(rows)).shape)
        return network(np.ones(rows)).sum()

    list(Evolution(Objective(fitness, inputs, outputs, steps=steps), SMALL, 0, all_cores=False))
    assert shapes == {answers}


@pytest.mark.parametrize("bad", [np.nan, -np.inf])
def test_a_fitness_that_is_no_finite_number_loses(bad):
    objective = Objective(lambda network: 1.0 if network([[1]])[0, 0] > 0 else bad, 1)
    *_, last = evolve(objective, SMALL, seed=0)
    assert last.verdict.trained == 1
    assert np.isfinite(last.mean_sse)


def test_luck_alone_reaches_no_goal():
    luck = np.random.default_rng(0)
    *_, last = evolve(Objective(lambda _: luck.normal(), 1, goal=1.5), Settings(generations=3), 0)
    assert not last.solved
    assert last.verdict.trained < 1


def test_mistakes_in_an_objective_are_explained():
    for answer in None, np.ones(3):
        with pytest.raises(OvuleError, match="must be one number"):
            next(evolve(Objective(lambda _, answer=answer: answer, 1), SMALL))
    with pytest.raises(OvuleError, match=r"shape \(n, 2\), not \(3, 4\)"):
        next(evolve(Objective(lambda network: network(np.ones((3, 4))).sum(), 2), SMALL))
    with pytest.raises(OvuleError, match="inputs must be a whole number"):
        Objective(len, 0)
    with pytest.raises(OvuleError, match="no right answers"):
        next(evolve(absolute(), Settings(learn=True)))


def test_a_run_is_the_same_wherever_it_is_done(eager):
    x = np.random.default_rng(0).normal(size=(60, 2))
    with ThreadPoolExecutor(2) as threads, loky.ProcessPoolExecutor(1) as process:
        for problem in absolute(), data_set(x, (x[:, 0] > x[:, 1]) * 1), TASKS["parity3"]:
            wanted = history(Evolution(problem, SMALL, 4, all_cores=False))
            for executor in None, threads, process:
                assert history(evolve(problem, SMALL, 4, executor)) == wanted


def test_slow_python_moves_to_processes_in_the_middle_of_its_jobs(eager):
    pool = Workers(None, all_cores=True)
    jobs, places = zip(*pool.interpreted(lambda job: (job, os.getpid()), range(70)), strict=True)
    pool.close()
    assert jobs == tuple(range(70))
    assert places[0] == os.getpid() != places[-1]


def test_what_cannot_be_sent_is_done_here(eager):
    lock = threading.Lock()
    results = Workers(None, all_cores=True).interpreted(lambda job: lock and job, range(9))
    assert list(results) == list(range(9))


def test_a_fault_in_the_work_reaches_the_caller(eager):
    with ThreadPoolExecutor(1) as thread:
        for executor in None, thread:
            with pytest.raises(ZeroDivisionError):
                list(Workers(executor, True).interpreted(lambda job: 1 / (job - 7), range(9)))


def test_jobs_whose_results_are_not_wanted_are_cancelled():
    done, go_on = [], threading.Event()
    with ThreadPoolExecutor(1) as thread:
        work = lambda job: done.append(job) or job == 0 or go_on.wait()  # noqa: E731
        results = Workers(thread, True).interpreted(work, range(20))
        next(results)
        results.close()
        go_on.set()
    assert done in ([0], [0, 1])


def test_a_cancelled_study_of_a_large_data_set_leaves_no_thread():
    def cancel(_share):
        time.sleep(0.1)
        raise InterruptedError

    rng, before = np.random.default_rng(0), set(threading.enumerate())
    data = data_set(rng.normal(size=(5000, 20)), rng.integers(2, size=5000))
    with pytest.raises(InterruptedError):
        study(data, runs=4, seed=1, progress=cancel)
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()
