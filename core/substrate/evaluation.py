"""Teaching and scoring a generation, and judging its best."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ovule.core.genome.mutation import with_weights
from ovule.core.rendering.lanes import Floats
from ovule.core.substrate.datasets import DataSet
from ovule.core.substrate.decoding import decode
from ovule.core.substrate.environments import Environment
from ovule.core.substrate.individual import Individual
from ovule.core.substrate.learning import learn
from ovule.core.substrate.problems import Problem, Score, Verdict
from ovule.core.substrate.rounds import Rounds
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.stopping import Check, carry_on
from ovule.core.substrate.tasks import Task
from ovule.core.substrate.workers import Workers

_GROUP = 32


class Scored(Struct, frozen=True, gc=False):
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

    def __init__(
        self, problem: Problem, executor: Executor | None, all_cores: bool, check: Check
    ) -> None:
        self._problem, self._has_executor = problem, executor is not None
        self._workers, self._check = Workers(executor, all_cores, check), check
        self._rounds = Rounds(problem, self._workers) if isinstance(problem, Environment) else None

    def scored(
        self, population: Sequence[Individual], steps: int, seed: int, generation: int
    ) -> list[Scored]:
        """Each after `steps` of learning, with its score. They may end early, with a solver."""
        is_papers = population[0].scheme == "paper" and not steps
        if isinstance(self._problem, Task) and is_papers and not self._has_executor:
            return list(map(Scored, population, self._problem.scores(population, self._check)))
        luck = int(np.random.SeedSequence((abs(seed), generation)).generate_state(1)[0])
        if self._rounds:
            scores = self._rounds.scores([_alone(it) for it in population], luck)
            return [Scored(*pair) for pair in zip(population, scores, strict=False)]
        jobs = [_Job(it, steps, (abs(seed), generation, at)) for at, it in enumerate(population)]
        results: list[_Result] = []
        # Learners are few, and each keeps a core busy. Other data sets' are scored in groups.
        is_grouped = isinstance(self._problem, DataSet) and not steps
        while len(results) < len(jobs) and not any(score.solves for _, score in results):
            count = min(max(len(results), 1), _GROUP) if is_grouped else len(jobs)
            results += self._results(jobs[len(results) : len(results) + count], luck)
        return [
            Scored(it if weights is None else _taught(it, weights, generation), score)
            for it, (weights, score) in zip(population, results, strict=False)
        ]

    def judge(self, leader: Scored, settings: Settings) -> Verdict:
        if isinstance(self._problem, Task):  # Nothing is held back, so its score says all.
            return self._problem.verdict(leader.score, settings)
        network = decode(leader.individual)
        if self._rounds:
            return self._rounds.judge(leader.individual, network, leader.score)
        return self._problem.judge(network, leader.score, settings)

    def close(self) -> None:
        self._workers.close()

    def _results(self, jobs: list[_Job], luck: int) -> list[_Result]:
        stays_here = self._problem.examples is not None and not self._has_executor
        work = partial(_work, self._problem, luck, self._check if stays_here else carry_on)
        jobs = [job._replace(individual=_alone(job.individual)) for job in jobs]
        if self._problem.examples is None:
            return list(self._workers.interpreted(work, jobs))
        # The largest first, so that no core is left waiting for one at the end.
        order = sorted(range(len(jobs)), key=lambda at: -len(jobs[at].individual.genome.links))
        results = self._workers.compiled(work, [jobs[at] for at in order])
        return [results[at] for at in np.argsort(order)]


def _alone(individual: Individual) -> Individual:
    """Without the ancestors, who would travel with it to another process."""
    return replace(individual, parent=None)


def _work(problem: Problem, luck: int, check: Check, job: _Job) -> _Result:
    individual, weights = job.individual, None
    if job.steps and problem.examples is not None:
        generation, rng = job.seeds[1], np.random.default_rng(job.seeds)
        weights = learn(individual, problem.examples, job.steps, generation, rng, check)
        individual = _taught(individual, weights, individual.born)
    return weights, problem.score(decode(individual), luck)


def _taught(individual: Individual, weights: Floats, generation: int) -> Individual:
    """A survivor that has learnt more is a new link in its line of descent."""
    taught = replace(individual, genome=with_weights(individual.genome, weights.tolist()))
    if individual.born == generation:
        return taught
    return replace(taught, born=generation, growth=(), parent=individual)
