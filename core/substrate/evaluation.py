"""Teaching and scoring a generation: on this thread, on all cores, or on any executor.

The result never depends on where the work was done.
"""

import time
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import loky
import numpy as np
from msgspec.structs import replace

from ovule.core.genome.mutation import with_weights
from ovule.core.rendering.lanes import Floats
from ovule.core.rendering.pool import core_count, run_all
from ovule.core.substrate.decoding import decode
from ovule.core.substrate.individual import Individual
from ovule.core.substrate.learning import learn
from ovule.core.substrate.problems import Problem, Score

_WORTH_PROCESSES = 1.0
"""Seconds of Python that a generation must take to repay starting a process for each core."""
_JOBS = 32


class Scored(NamedTuple):
    individual: Individual
    score: Score


class _Job(NamedTuple):
    individual: Individual
    steps: int
    seeds: tuple[int, int, int]
    """Of the run, the generation and the individual."""


_Result = tuple[Floats | None, Score]


class Evaluator:
    """Rows go through compiled code, on threads. Python takes processes, if it is slow."""

    def __init__(self, problem: Problem, executor: Executor | None, all_cores: bool) -> None:
        self._problem, self._executor, self._all_cores = problem, executor, all_cores
        self._processes: Executor | None = None
        self._seconds = 0.0

    def scored(
        self, population: Sequence[Individual], steps: int, seed: int, generation: int
    ) -> list[Scored]:
        """Each individual after `steps` of learning, with its score."""
        jobs = [_Job(it, steps, (abs(seed), generation, at)) for at, it in enumerate(population)]
        return [
            Scored(it if weights is None else _taught(it, weights, generation), score)
            for it, (weights, score) in zip(population, self._results(jobs), strict=True)
        ]

    def close(self) -> None:
        if self._processes:
            self._processes.shutdown(kill_workers=True)  # type: ignore[call-arg]
            self._processes = None

    def _results(self, jobs: list[_Job]) -> list[_Result]:
        problem = self._problem
        if self._executor:
            return _on_executor(problem, jobs, self._executor)
        if not self._all_cores or core_count() == 1 or jobs[0].individual.scheme == "paper":
            return _work(problem, jobs)
        if problem.examples is not None:
            return _on_threads(problem, jobs)
        if self._seconds > _WORTH_PROCESSES:
            self._processes = self._processes or loky.ProcessPoolExecutor(core_count())
            try:
                return _on_executor(problem, jobs, self._processes)
            except Exception:  # It may hold what cannot be sent. A fault of its own recurs below.
                self.close()
                self._all_cores = False
        start = time.perf_counter()
        results = _work(problem, jobs)
        self._seconds = time.perf_counter() - start if jobs[0].seeds[1] > 1 else 0.0
        return results


def _on_threads(problem: Problem, jobs: list[_Job]) -> list[_Result]:
    results: dict[int, _Result] = {}

    def work(at: int) -> None:
        (results[at],) = _work(problem, [jobs[at]])

    # The largest first, so that no core is left waiting for one at the end.
    order = sorted(range(len(jobs)), key=lambda at: -len(jobs[at].individual.genome.links))
    run_all([partial(work, at) for at in order])
    return [results[at] for at in range(len(jobs))]


def _on_executor(problem: Problem, jobs: list[_Job], executor: Executor) -> list[_Result]:
    light = [job._replace(individual=replace(job.individual, parent=None)) for job in jobs]
    size = -(-len(jobs) // _JOBS)
    futures = [
        executor.submit(_work, problem, light[at : at + size]) for at in range(0, len(jobs), size)
    ]
    try:
        return [result for future in futures for result in future.result()]
    except BaseException:
        for future in futures:
            future.cancel()
        raise


def _work(problem: Problem, jobs: list[_Job]) -> list[_Result]:
    results = []
    luck = int(np.random.SeedSequence(jobs[0].seeds[:2]).generate_state(1)[0])
    for individual, steps, seeds in jobs:
        weights = None
        if steps and problem.examples is not None:
            weights = learn(
                individual, problem.examples, steps, seeds[1], np.random.default_rng(seeds)
            )
            individual = _taught(individual, weights, individual.born)
        results.append((weights, problem.score(decode(individual), luck)))
    return results


def _taught(individual: Individual, weights: Floats, generation: int) -> Individual:
    """A survivor that has learnt more is a new link in its line of descent."""
    taught = replace(individual, genome=with_weights(individual.genome, weights.tolist()))
    if individual.born == generation:
        return taught
    return replace(taught, born=generation, growth=(), parent=individual)
