"""Who competes with whom, and who has children."""

from random import Random
from typing import NamedTuple

from ovule.core.substrate.decoding import Scored
from ovule.core.substrate.individual import Individual
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.tasks import Task
from ovule.core.substrate.variation import mutated, offspring

PATIENCE = 15
"""Generations that a species may go without improving and still have children."""
_IMPROVEMENT = 0.99
_BREEDING_SPECIES = 8
_BREEDERS = 8
_SHARE_BY_RANK = 0.7  # Each species gets this much of the share of the one above it.
_NEWCOMER_BONUS = 2.0
_COST_OF_A_SHEET = 0.02
_CROSSOVER_CHANCE = 0.25
_TIE = 0.05
_ROWS_COMPARED = 16


class Species(NamedTuple):
    """Individuals whose substrates have one shape, best first."""

    name: str
    members: list[Scored]
    founded: int
    improved: int
    """The last generation in which it did clearly better than `record`, which was set then."""
    record: float


def speciate(scored: list[Scored], earlier: list[Species], generation: int) -> list[Species]:
    """The species that have members now, oldest first."""
    known = {species.name: species for species in earlier}
    groups: dict[str, list[Scored]] = {name: [] for name in known}
    # Children win ties, which lets a species drift across a plateau.
    children_first = scored[::-1]
    for each in sorted(children_first, key=lambda each: each.sse):
        groups.setdefault(_species_name(each.individual), []).append(each)
    living = []
    for name, members in groups.items():
        if members:
            best = members[0].sse
            species = known.get(name) or Species(name, members, generation, generation, best)
            if best < species.record * _IMPROVEMENT:
                species = species._replace(improved=generation, record=best)
            living.append(species._replace(members=members))
    return living


def next_generation(
    living: list[Species],
    champion: Individual,
    generation: int,
    task: Task,
    settings: Settings,
    rng: Random,
) -> list[Individual]:
    """Exactly a population's worth: the champion, each breeding species' best, and children."""
    lively = [species for species in living if generation - species.improved <= PATIENCE]
    room = min(_BREEDING_SPECIES, max(1, settings.population // 4))
    breeding = sorted(lively or living, key=_cost)[:room]
    elites = [champion, *[species.members[0].individual for species in breeding]]
    population = list(dict.fromkeys(elites))[: settings.population // 2]
    shares = [
        _SHARE_BY_RANK**rank * (_NEWCOMER_BONUS if species.founded == generation - 1 else 1.0)
        for rank, species in enumerate(breeding)
    ]
    pools = [_breeders(species) for species in breeding]
    for pool in rng.choices(pools, shares, k=settings.population - len(population)):
        parent = mate = _pick(pool, rng)
        if rng.random() < _CROSSOVER_CHANCE:
            parent, mate = sorted([parent, _pick(pool, rng)], key=lambda each: each.sse)
        child = offspring(parent.individual, mate.individual, generation, rng)
        # A parent that is nearly right on every row needs only small changes.
        population.append(mutated(child, float(parent.misses.max()), task, settings, rng))
    return population


def _species_name(individual: Individual) -> str:
    """Such as "2-1/5": hidden layers of two sheets and of one, and five mappings."""
    return f"{'-'.join(map(str, individual.layout)) or 0}/{len(individual.mappings)}"


def _cost(species: Species) -> float:
    best = species.members[0]
    return best.sse * (1 + _COST_OF_A_SHEET * len(best.individual.sheets))


def _breeders(species: Species) -> list[Scored]:
    """Its best few that go wrong on different rows, so that near copies crowd out nobody."""
    best: dict[bytes, Scored] = {}
    for member in species.members:
        best.setdefault((member.misses > member.misses.max() / 2).tobytes(), member)
        if len(best) == _BREEDERS:
            break
    return list(best.values())


def _pick(rivals: list[Scored], rng: Random) -> Scored:
    """Lexicase selection: keep those who do best on random rows in turn.

    It favours whoever gets a row right that the others miss, which a sum of errors hides.
    """
    rows = range(len(rivals[0].misses))
    for row in rng.sample(rows, min(len(rows), _ROWS_COMPARED)):
        if len(rivals) == 1:
            break
        misses = [rival.misses.item(row) for rival in rivals]
        bar = min(misses) + _TIE
        rivals = [rival for rival, miss in zip(rivals, misses, strict=True) if miss <= bar]
    return rivals[0]
