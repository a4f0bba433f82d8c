"""Many runs of one task, side by side with the paper's."""

import secrets
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, wait
from functools import partial
from statistics import fmean, stdev
from typing import NamedTuple, TypeGuard

import loky
from msgspec import Struct
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.substrate.decoding import decode
from ovule.core.substrate.evolution import Evolution, Report
from ovule.core.substrate.individual import Individual
from ovule.core.substrate.problems import Problem
from ovule.core.substrate.processes import ctrl_c_held_back, kill
from ovule.core.substrate.settings import Settings, check_count
from ovule.core.substrate.tasks import TASKS, Task

_POLL_SECONDS = 0.05

_Progress = Callable[[float], None]
_Work = Callable[[int], "Run"]


class Figure(NamedTuple):
    """A mean and its standard deviation."""

    mean: float
    deviation: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Figure | None":
        if not values:
            return None
        return cls(fmean(values), stdev(values) if len(values) > 1 else 0.0)


_PAPER = {
    (1, 1): (Figure(7.07, 1.63), Figure(1.07, 0.26), Figure(1.21, 0.45)),
    (1, 3): (Figure(25.82, 19.79), Figure(1.11, 0.34), Figure(1.85, 1.06)),
}


def is_xor(task: Problem) -> TypeGuard[Task]:
    xor = TASKS["xor"]
    table = (task.rows, task.targets, task.steps) if isinstance(task, Task) else None
    return table == (xor.rows, xor.targets, xor.steps)


def paper_figures(task: Problem) -> dict[tuple[int, int], dict[str, Figure]]:
    """By sheet shape, what Sosa and Stanley report for 100 runs, all solved. Only for XOR."""
    shapes = _PAPER if is_xor(task) else {}
    names = "generations", "depth_mutations", "breadth_mutations"
    return {shape: dict(zip(names, row, strict=True)) for shape, row in shapes.items()}


class Run(Struct, frozen=True):
    """How a run ended. Its champion comes without ancestors; `evolve` with `seed` replays it."""

    seed: int
    solved: bool
    generations: int
    sse: float
    outputs: tuple[float, ...]
    depth_mutations: int
    breadth_mutations: int
    mapping_mutations: int
    seconds: float
    champion: Individual
    trained: float
    held_back: float | None
    """These two are in the task's `measure`."""
    genes: int
    weights: int
    evaluations: int
    gradient_steps: int
    held_back_error: float | None
    stalled: bool

    @classmethod
    def of(cls, report: Report, seed: int, seconds: float) -> "Run":
        """From its last report."""
        champion, counts = report.champion, report.champion.mutations()
        return cls(
            *(seed, report.solved, report.generation, report.sse, report.outputs),
            *(counts["depth"], counts["breadth"], counts["mapping"], seconds),
            *(replace(champion, parent=None), report.verdict.trained, report.verdict.held_back),
            *(champion.gene_count, decode(champion).link_count),
            *(report.evaluations, report.gradient_steps),
            *(report.verdict.held_back_error, report.stalled),
        )


class Study(Struct, frozen=True):
    """Runs in the order of their seeds."""

    task: Problem
    settings: Settings
    runs: tuple[Run, ...]

    @property
    def solved(self) -> list[Run]:
        return [run for run in self.runs if run.solved]

    @property
    def best(self) -> Run:
        """Solved if any is, with the least error on what is held back, or else on all."""

        def rank(run: Run) -> tuple[bool, float]:
            return not run.solved, run.sse if run.held_back_error is None else run.held_back_error

        return min(self.runs, key=rank)

    def figure(self, name: str) -> Figure | None:
        """A field of `Run`, such as "generations", if any run has it.

        For a truth table it covers the solved runs, as the paper does. Other tasks may have no
        solution, so there it covers all.
        """
        runs = self.solved if isinstance(self.task, Task) else self.runs
        return Figure.of([value for run in runs if (value := getattr(run, name)) is not None])


def study(
    task: Problem,
    settings: Settings | None = None,
    runs: int = 100,
    seed: int | None = None,
    executor: Executor | None = None,
    progress: _Progress = lambda _: None,
) -> Study:
    """Run with the seeds `seed`, `seed` + 1 and so on; without an executor, on all cores.

    `progress` is often told the share that is done, on the calling thread. It may raise to cancel.
    """
    check_count("runs", runs, 1, limits.RUNS)
    settings = settings or Settings()
    first = secrets.randbelow(10**9) if seed is None else seed
    seeds = range(first, first + runs)
    work = partial(_run, task, settings)
    if executor:
        results = _on_executor(work, seeds, executor, progress)
    elif runs == 1:
        results = [work(first, progress)]
    else:
        results = _on_all_cores(work, seeds, progress)
    progress(1.0)
    return Study(task, settings, tuple(results))


def _on_executor(work: _Work, seeds: range, executor: Executor, progress: _Progress) -> list[Run]:
    futures = [executor.submit(work, seed) for seed in seeds]
    try:
        return _gather(futures, progress)
    except BaseException:
        for future in futures:
            future.cancel()
        raise


def _on_all_cores(work: _Work, seeds: range, progress: _Progress) -> list[Run]:
    # loky starts fresh interpreters: safe beside threads, and the caller's script is not rerun.
    pool = loky.ProcessPoolExecutor(min(len(seeds), loky.cpu_count()))
    try:
        with ctrl_c_held_back():
            futures = [pool.submit(work, seed) for seed in seeds]
        results = _gather(futures, progress)
    except BaseException:
        kill(pool)
        raise
    pool.shutdown()
    return results


def _gather(futures: list[Future[Run]], progress: _Progress) -> list[Run]:
    pending = set(futures)
    while pending:
        progress(1 - len(pending) / len(futures))
        pending = wait(pending, _POLL_SECONDS).not_done
    return [future.result() for future in futures]


def _run(task: Problem, settings: Settings, seed: int, progress: _Progress | None = None) -> Run:
    """Only a run that has the machine to itself is told of progress, and takes all cores."""
    start = time.perf_counter()
    for report in Evolution(task, settings, seed, all_cores=progress is not None):
        if progress:
            progress(report.generation / settings.generations)
    return Run.of(report, seed, time.perf_counter() - start)
