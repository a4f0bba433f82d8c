"""One run of Deep HyperNEAT, a generation at a time."""

import math
import secrets
import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from random import Random
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from ovule.core.errors import OvuleError
from ovule.core.substrate.datasets import DataSet
from ovule.core.substrate.environments import Environment
from ovule.core.substrate.evaluation import Evaluator, Scored
from ovule.core.substrate.individual import Individual, Shape
from ovule.core.substrate.problems import Problem, Verdict
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.species import (
    Record,
    Species,
    is_clearly_better,
    next_generation,
    speciate,
)
from ovule.core.substrate.stopping import Check, carry_on
from ovule.core.substrate.variation import founders

_PATIENCE_WITH_LEARNING, _PATIENCE_WITHOUT = 15, 50


class Report(Struct, frozen=True):
    """How a generation did. The champion is the best so far, on whatever is held back."""

    generation: int
    champion: Individual
    outputs: tuple[float, ...]
    """The champion's, for each row of a truth table."""
    sse: float
    """The champion's error as selection sees it: for a truth table, the sum of squared errors."""
    mean_sse: float
    mean_neurons: float
    """Hidden neurons in a substrate, averaged over the population."""
    mean_links: float
    """Links in a CPPN, averaged over the population."""
    species: tuple[tuple[str, int], ...]
    """Each species' lasting name and its number of members, oldest first."""
    solved: bool
    verdict: Verdict
    """On the champion."""
    latest: Verdict
    """On this generation's best, who does worse than the champion once it overfits."""
    stalled: bool
    """Whether held-back rows have stopped improving, which ends the run."""
    evaluations: int
    gradient_steps: int
    """These two count from the start of the run, over the whole population."""


class State(Struct, frozen=True):
    """All that a run needs to go on exactly as it would have."""

    population: tuple[Individual, ...]
    """The next generation, not yet scored."""
    records: tuple[Record, ...]
    best: Record
    """The champion's gains."""
    random: tuple[int, tuple[int, ...], float | None]
    report: Report | None


def evolve(
    task: Problem,
    settings: Settings | None = None,
    seed: int | None = None,
    executor: Executor | None = None,
) -> Iterator[Report]:
    """A report for each generation, the first being 1, until it is solved, stalls or runs out."""
    yield from Evolution(task, settings, seed, executor)


def suited(settings: Settings, task: Problem) -> Settings:
    """With what is None filled in for the task."""
    learn = isinstance(task, DataSet) if settings.learn is None else settings.learn
    if learn and task.examples is None:
        raise OvuleError(f"{task.name} has no right answers to learn from; turn learning off")
    patience = settings.patience or (_PATIENCE_WITH_LEARNING if learn else _PATIENCE_WITHOUT)
    sheet = settings.sheet or _usual_sheet(task, learn)
    return replace(settings, learn=learn, sheet=sheet, patience=patience)


def _usual_sheet(task: Problem, learn: bool) -> Shape:
    shape = task.encoding.input_shape
    if task.encoding.bits and not learn:
        return shape
    if task.examples is None:
        return 2, 2
    return (4, 4) if math.prod(shape) <= 16 else (8, 8)


class Evolution:
    """A run that can be put aside: `state()` between two reports lets another take it up."""

    def __init__(
        self,
        task: Problem,
        settings: Settings | None = None,
        seed: int | None = None,
        executor: Executor | None = None,
        state: State | None = None,
        all_cores: bool = True,
        check: Check = carry_on,
    ) -> None:
        if isinstance(task, DataSet) and not len(task.x):
            raise OvuleError(f"a champion keeps no rows of {task.name}; open the data set itself")
        self.task, self.settings = task, suited(settings or Settings(), task)
        self.seed = secrets.randbelow(10**9) if seed is None else seed
        self._evaluator, self._check = Evaluator(task, executor, all_cores, check), check
        self._rng = Random(self.seed)
        self._species: list[Species] = []
        self._leader: Individual | None = None
        if state:
            self._rng.setstate(state.random)
            self._population, self._records = list(state.population), state.records
            self._best, self.report = state.best, state.report
            if last := state.report:  # The patience may have changed.
                self.report = replace(
                    last, stalled=self._has_stalled(last.generation, last.verdict)
                )
        else:
            self._population = founders(task.encoding, self.settings, self._rng, check)
            self._records = ()
            self._best, self.report = Record("champion", 1, 1, sys.float_info.max, 0.0), None

    @property
    def is_finished(self) -> bool:
        last = self.report
        return bool(
            last and (last.solved or last.stalled or last.generation >= self.settings.generations)
        )

    def __iter__(self) -> Iterator[Report]:
        try:
            while not self.is_finished:
                self.report = self._next_report()
                yield self.report
        finally:
            self._evaluator.close()

    def state(self) -> State:
        self._breed()
        random = self._rng.getstate()
        return State(tuple(self._population), self._records, self._best, random, self.report)

    def _breed(self) -> None:
        """Only when it is needed, since the last generation has no children."""
        if self._species and self._leader and self.report:
            given = self._leader, self.report.generation + 1, self.task.encoding, self.settings
            self._population = next_generation(self._species, *given, self._rng, self._check)
            self._species = []

    def _next_report(self) -> Report:
        self._breed()
        last, settings, population = self.report, self.settings, self._population
        generation = last.generation + 1 if last else 1
        steps = settings.learning_steps if settings.learn else 0
        scored = self._evaluator.scored(population, steps, self.seed, generation)
        self._species = speciate(scored, self._records, generation)
        self._records = tuple([species.record for species in self._species])
        leader = min(scored, key=lambda each: (not each.score.solves, each.score.error))
        self._leader = leader.individual
        latest = self._evaluator.judge(leader, settings)
        if last and not latest.solved and not latest.beats(last.verdict):
            champion, outputs, verdict = last.champion, last.outputs, last.verdict
        else:
            champion, outputs, verdict = leader.individual, _outputs(leader), latest
        if is_clearly_better(verdict.deciding_error, self._best.error):
            self._best = replace(self._best, improved=generation, error=verdict.deciding_error)
        return Report(
            generation,
            champion,
            outputs,
            verdict.error,
            fmean([each.score.error for each in scored]),
            sum([it.size for each in population for it in each.sheets[1:-1]]) / len(population),
            fmean([len(each.genome.links) for each in population]),
            tuple([(each.record.name, len(each.members)) for each in self._species]),
            verdict.solved,
            verdict,
            latest,
            self._has_stalled(generation, verdict),
            (last.evaluations if last else 0) + len(scored),
            (last.gradient_steps if last else 0) + len(scored) * steps,
        )

    def _has_stalled(self, generation: int, verdict: Verdict) -> bool:
        has_waited = generation - self._best.improved >= (self.settings.patience or 0)
        return has_waited and _can_stall(self.task) and not verdict.solved


def _can_stall(task: Problem) -> bool:
    """Where there is a goal to reach, a plateau is no reason to stop."""
    return task.threshold is None if isinstance(task, Environment) else isinstance(task, DataSet)


def _outputs(scored: Scored) -> tuple[float, ...]:
    return () if scored.score.outputs is None else tuple(scored.score.outputs.tolist())
