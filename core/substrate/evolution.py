"""One run of Deep HyperNEAT, a generation at a time."""

from collections.abc import Iterator
from random import Random
from statistics import fmean

import numpy as np
from msgspec import Struct

from ovule.core.substrate.decoding import score
from ovule.core.substrate.individual import Individual
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.species import Species, next_generation, speciate
from ovule.core.substrate.tasks import Task
from ovule.core.substrate.variation import founders


class Report(Struct, frozen=True):
    """How a generation did. The champion is the best so far, since the best always survives."""

    generation: int
    champion: Individual
    outputs: tuple[float, ...]
    sse: float
    mean_sse: float
    mean_neurons: float
    """Hidden neurons in a substrate, averaged over the population."""
    mean_links: float
    """Links in a CPPN, averaged over the population."""
    species: tuple[tuple[str, int], ...]
    """Each species' lasting name and its number of members, oldest first."""
    solved: bool


def evolve(
    task: Task, settings: Settings | None = None, seed: int | None = None
) -> Iterator[Report]:
    """A report for each generation, the first being 1, until it is solved or they run out."""
    settings, rng = settings or Settings(), Random(seed)
    rows, targets = np.array(task.rows, np.float64), np.array(task.targets, np.float64)
    population = founders(task, settings, rng)
    species: list[Species] = []
    for generation in range(1, settings.generations + 1):
        scored = [score(individual, rows, targets) for individual in population]
        species = speciate(scored, species, generation)
        best = min(scored, key=lambda each: each.sse)
        solved = best.sse < settings.solved_below
        yield Report(
            generation,
            best.individual,
            tuple(best.outputs.tolist()),
            best.sse,
            fmean([each.sse for each in scored]),
            fmean([(len(each.sheets) - 2) * each.sheets[1].size for each in population]),
            fmean([len(each.genome.links) for each in population]),
            tuple([(each.name, len(each.members)) for each in species]),
            solved,
        )
        if solved:
            return
        population = next_generation(species, best.individual, generation + 1, task, settings, rng)
