"""A study beside the paper and random search, wherever those did the same job."""

from collections.abc import Callable
from typing import NamedTuple

from ovule.core.substrate.problems import Problem
from ovule.core.substrate.random_search import random_search
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.studies import Figure, Study, is_xor, paper_figures
from ovule.core.substrate.tasks import Task

_MEASURES = (
    *("generations", "depth_mutations", "breadth_mutations", "mapping_mutations", "seconds"),
    *("trained", "held_back", "genes", "weights", "gradient_steps"),
)


class MethodResult(NamedTuple):
    """How one method did. `figures` are as `Study.figure` gives them, by the field of `Run`."""

    name: str
    solved: int
    runs: int
    figures: dict[str, Figure]


def study_result(study: Study) -> MethodResult:
    figures = {name: figure for name in _MEASURES if (figure := study.figure(name))}
    return MethodResult("Ovule", len(study.solved), len(study.runs), figures)


def paper_result(task: Problem, settings: Settings) -> MethodResult | None:
    """Only for the paper's task, method, sheet sizes, population and rule for a solution."""
    figures = paper_figures(task).get(settings.sheet or task.encoding.input_shape)
    shared = "fixed", "population", "solved_below"
    is_alike = not settings.learn and all(
        getattr(settings, name) == getattr(Settings(), name) for name in shared
    )
    return MethodResult("The paper", 100, 100, figures) if figures and is_alike else None


def random_result(study: Study, progress: Callable[[float], None] = lambda _: None) -> MethodResult:
    """Random search with the study's task, settings and seeds."""
    assert isinstance(study.task, Task)
    seeds = range(study.runs[0].seed, study.runs[-1].seed + 1)
    solved = [end for end in random_search(study.task, study.settings, seeds, progress) if end]
    figure = Figure.of(solved)
    figures = {"generations": figure} if figure else {}
    return MethodResult("Random search", len(solved), len(seeds), figures)


def compare(study: Study, progress: Callable[[float], None] = lambda _: None) -> list[MethodResult]:
    """The study's own result and, for XOR, its baselines. `progress` is as for `study`."""
    if not is_xor(study.task):
        return [study_result(study)]
    paper = paper_result(study.task, study.settings)
    return [study_result(study), random_result(study, progress), *([paper] if paper else [])]


def comparison_note(task: Problem, settings: Settings) -> str:
    """What a reader must know to judge the results of `compare`."""
    if not is_xor(task):
        return ""
    note = (
        "Random search is given plain HyperNEAT's hidden sheets, of this size, and guesses every "
        f"weight of {settings.population} networks a generation."
    )
    if settings.learn:
        note += " A generation of learners also takes many gradient steps, so it costs far more."
    elif not paper_result(task, settings):
        note += " The paper reports only Deep HyperNEAT, 1x1 or 1x3 sheets and a population of 150."
    return note
