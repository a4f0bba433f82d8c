"""A drawn start against a blank one, with the same task, settings and seed."""

from collections.abc import Generator
from contextlib import closing
from typing import NamedTuple

from msgspec.structs import replace

from ovule.core.substrate.decoding import decode
from ovule.core.substrate.evolution import Evolution
from ovule.core.substrate.problems import Problem, Verdict
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.stopping import Check, carry_on


class Progress(NamedTuple):
    evaluations: int
    verdict: Verdict
    """On the champion so far."""


class Race(NamedTuple):
    """Each side's generations so far. Without learning, its first evaluation comes before them."""

    drawn: tuple[Progress, ...] = ()
    blank: tuple[Progress, ...] = ()


def race(task: Problem, settings: Settings, seed: int, check: Check = carry_on) -> Generator[Race]:
    """After each generation of either. Whichever has had fewer evaluations goes next."""
    starts = settings, replace(settings, fields=())
    runs = [Evolution(task, it, seed, check=check) for it in starts]
    sides: list[list[Progress]] = [[] if run.settings.learn else [_first(run)] for run in runs]
    with closing(it for it in runs[0]) as drawn, closing(it for it in runs[1]) as blank:
        while going := [at for at, run in enumerate(runs) if not run.is_finished]:
            at = min(going, key=lambda at: sides[at][-1].evaluations if sides[at] else 0)
            report = next((drawn, blank)[at])
            earlier = [it for it in sides[at] if it.evaluations < report.evaluations]
            sides[at] = [*earlier, Progress(report.evaluations, report.verdict)]
            yield Race(*map(tuple, sides))


def _first(run: Evolution) -> Progress:
    network = decode(run.state().population[0])
    return Progress(1, run.task.judge(network, run.task.score(network, 0), run.settings))
