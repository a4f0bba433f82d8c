"""Who competes with whom, and who has children."""

from random import Random
from typing import NamedTuple

from ovule.core.substrate.decoding import Numbers
from ovule.core.substrate.individual import Individual
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.tasks import Task
from ovule.core.substrate.variation import child


class Scored(NamedTuple):
    sse: float
    individual: Individual
    outputs: Numbers


class Species(NamedTuple):
    name: str
    members: list[Scored]
    founded: int
    improved: int


def speciate(scored: list[Scored], earlier: list[Species], generation: int) -> list[Species]:
    old = {each.name: each for each in earlier}
    groups: dict[str, list[Scored]] = {name: [] for name in old}
    for each in sorted(scored, key=lambda each: each.sse):
        groups.setdefault("-".join(map(str, each.individual.layout)) or "0", []).append(each)
    return [
        Species(name, members, generation, generation)
        for name, members in groups.items()
        if members
    ]


def next_generation(
    species: list[Species], generation: int, task: Task, settings: Settings, rng: Random
) -> list[Individual]:
    ranked = sorted(species, key=lambda each: each.members[0].sse)[
        : min(8, settings.population // 2)
    ]
    population = [each.members[0].individual for each in ranked]
    while len(population) < settings.population:
        parent = rng.choice(rng.choice(ranked).members[:3]).individual
        population.append(child(parent, None, generation, task, settings, rng))
    return population
