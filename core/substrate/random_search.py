"""A baseline for evolution: guessing every weight at random until a network solves the task."""

from collections.abc import Callable
from random import Random

import numpy as np
from msgspec.structs import replace

from ovule.core.substrate.decoding import Numbers, activity, decode
from ovule.core.substrate.individual import OUTPUT
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.tasks import Task
from ovule.core.substrate.variation import founders

SIGMA = 20.0
"""Large weights saturate the output, as a solution must. Much larger ones do little better."""


def random_search(
    task: Task, settings: Settings, seeds: range, progress: Callable[[float], None] = lambda _: None
) -> list[int | None]:
    """For each seed, the generation that held a solution, or None.

    A generation is a population's worth of guesses, and the limit and the rule for a solution are
    evolution's. It is given the hidden sheets that plain HyperNEAT has: those of `settings` if they
    are `fixed`, or else the default ones. `progress` is as for `study`.
    """
    plain = settings if settings.fixed else Settings(sheet=settings.sheet, fixed=True)
    given = decode(founders(task.encoding, replace(plain, population=2), Random(0))[0])
    rows, targets = np.array(task.rows), np.array(task.targets)

    def solves(weights: Numbers) -> bool:
        misses = activity(replace(given, _weights=weights), rows)[OUTPUT][0] - targets
        return bool(misses.dot(misses) < settings.solved_below)

    def search(seed: int) -> int | None:
        rng = np.random.default_rng(abs(seed))
        for generation in range(1, settings.generations + 1):
            progress(seeds.index(seed) / len(seeds))
            guesses = (
                rng.normal(0, SIGMA, given._weights.size) for _ in range(settings.population)
            )
            if any(map(solves, guesses)):
                return generation
        return None

    return [search(seed) for seed in seeds]
