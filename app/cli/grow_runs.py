"""Running `ovule grow`: one run that can be watched and stopped, or a study."""

import shlex
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ovule.app.cli.grow_results import standing
from ovule.app.cli.options import progress_bar, tell
from ovule.core.files.champions import Champion, save_champion
from ovule.core.files.checkpoints import CheckpointedRun
from ovule.core.substrate import DataSet, Problem, Report, Settings, Study, Task, study
from ovule.core.substrate.evolution import Evolution
from ovule.core.substrate.studies import Run

_ROWS_OF_DATA = 20


def one_run(
    task: Problem,
    settings: Settings,
    seed: int | None,
    checkpoint: Path | None,
    output: Path | None,
) -> tuple[Study, Champion]:
    """If it is stopped, the champion so far goes to `output`, unless that would replace a file."""
    start = time.perf_counter()
    given = task, settings, seed
    run = CheckpointedRun(checkpoint, *given) if checkpoint else Evolution(*given)
    _tell_notes(task)
    last = None
    try:
        with _status_line() as show, closing(report for report in run) as reports:
            for last in reports:
                show(f"Generation {last.generation}: {standing(task, last.verdict)}")
    except KeyboardInterrupt:
        if checkpoint:
            tell(f"stopped; the same command goes on from {checkpoint}")
        elif last and output and not output.exists():
            save_champion(_champion(last, task, settings, run.seed), output)
            tell(f"stopped after generation {last.generation}; the champion so far is in {output}")
        raise
    assert last
    result = Study(task, settings, (Run.of(last, run.seed, time.perf_counter() - start),))
    return result, _champion(last, task, settings, run.seed)


def many_runs(
    task: Problem, settings: Settings, seed: int | None, runs: int, with_ancestors: bool
) -> tuple[Study, Champion]:
    """And the best one's champion. A study keeps no ancestors, so they take a replay."""
    _tell_notes(task)
    with progress_bar("Growing") as progress:
        result = study(task, settings, runs, seed, progress=progress)
    best = result.best
    if not with_ancestors:
        return result, Champion(best.champion, task, settings, best.seed)
    with progress_bar("Repeating the best run") as progress:
        for last in Evolution(task, settings, best.seed):
            progress(last.generation / best.generations)
    return result, _champion(last, task, settings, best.seed)


def _champion(report: Report, task: Problem, settings: Settings, seed: int) -> Champion:
    return Champion(report.champion, task, settings, seed, report.verdict)


def _tell_notes(task: Problem) -> None:
    """Before the run, which may be long, so that a wrong reading can be stopped."""
    for note in task.notes if isinstance(task, DataSet) else ():
        tell(f"{task.name}: {note}")
    if isinstance(task, DataSet) and task.left_out:
        tell(f"{task.name}: --keep {shlex.quote(task.left_out[0])} uses a column that is left out.")
    if isinstance(task, Task) and _resembles_data(task):
        tell(
            f"{task.name}: Read as a truth table, so no row is held back; "
            f"--target {len(task.columns) + 1} reads it as a data set."
        )


def _resembles_data(task: Task) -> bool:
    """Such as measurements scaled to 0 to 1, or a survey's yes and no."""
    is_bits = {0, 1}.issuperset(value for row in task.rows for value in row)
    is_sample = not is_bits or len(task.rows) < 2 ** len(task.columns) / 2
    return is_sample and len(task.rows) >= _ROWS_OF_DATA


@contextmanager
def _status_line() -> Iterator[Callable[[str], None]]:
    """Not a bar, since a run seldom reaches its limit. Only a terminal shows it."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console

    with Console(stderr=True).status("Growing") as status:
        yield status.update
