"""Who competes with whom, and who has children. It knows nothing of a task but the scores."""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.evaluation import Scored
from ovule.core.substrate.individual import Individual
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.variation import grown, mutated, offspring

PATIENCE = 15
"""Generations that a species may go without improving and still have children."""
_IMPROVEMENT = 0.99
_STEEP_FALL = 0.75
_BREEDING_SPECIES = 8
_BREEDERS = 8
_SHARE_BY_RANK = 0.7  # Each species gets this much of the share of the one above it.
_NEWCOMER_BONUS = 2.0
_COST_OF_A_SHEET = 0.02
_CROSSOVER_CHANCE = 0.25
_TIE = 0.05
_ROWS_COMPARED = 16


class Record(Struct, frozen=True):
    name: str
    founded: int
    improved: int
    """The last generation in which it did clearly better than `error`, which was set then."""
    error: float
    latest: float
    """Its best error in the last generation."""


class Species(NamedTuple):
    """Individuals whose substrates have one shape, best first."""

    record: Record
    members: list[Scored]
    is_advancing: bool
    """Whether its error has just fallen steeply. Learners grow only once that ends."""


def speciate(scored: list[Scored], earlier: Sequence[Record], generation: int) -> list[Species]:
    """The species that have members now, oldest first."""
    known = {record.name: record for record in earlier}
    groups: dict[str, list[Scored]] = {name: [] for name in known}
    # Children win ties, which lets a species drift across a plateau.
    children_first = scored[::-1]
    for each in sorted(children_first, key=_error):
        groups.setdefault(_species_name(each.individual), []).append(each)
    living = []
    for name, members in groups.items():
        if members:
            best = _error(members[0])
            record = known.get(name) or Record(name, generation, generation, best, math.inf)
            if is_clearly_better(best, record.error):
                record = replace(record, improved=generation, error=best)
            is_advancing = best < _scaled(record.latest, _STEEP_FALL)
            living.append(Species(replace(record, latest=best), members, is_advancing))
    return living


def is_clearly_better(error: float, record: float) -> bool:
    return error < _scaled(record, _IMPROVEMENT)


def next_generation(
    living: list[Species],
    leader: Individual,
    generation: int,
    encoding: Encoding,
    settings: Settings,
    rng: Random,
) -> list[Individual]:
    """Exactly a population's worth: the best of all, each breeding species' best, and children."""
    size = settings.members
    lively = [species for species in living if generation - species.record.improved <= PATIENCE]
    breeding = sorted(lively or living, key=_cost)[: min(_BREEDING_SPECIES, max(1, size // 4))]
    elites = [leader, *[species.members[0].individual for species in breeding]]
    population = list(dict.fromkeys(elites))[: size // 2]
    shares = [
        _SHARE_BY_RANK**rank
        * (_NEWCOMER_BONUS if species.record.founded == generation - 1 else 1.0)
        for rank, species in enumerate(breeding)
    ]
    # Learners differ by the luck of their steps, so only a species' best is worth a child.
    pools = [species.members[:1] if settings.learn else _breeders(species) for species in breeding]
    for rank in rng.choices(range(len(pools)), shares, k=size - len(population)):
        pool, may_grow = pools[rank], not (settings.learn and breeding[rank].is_advancing)
        parent = mate = _pick(pool, rng)
        if rng.random() < _CROSSOVER_CHANCE:
            parent, mate = sorted([parent, _pick(pool, rng)], key=_error)
        child = offspring(parent.individual, mate.individual, generation, rng)
        # A parent that is nearly right on every row needs only small changes.
        boldness = 1.0 if parent.score.misses is None else float(parent.score.misses.max())
        if may_grow and not settings.fixed:
            child = grown(child, encoding, settings, rng)
        population.append(mutated(child, boldness, settings, rng))
    return population


def _error(scored: Scored) -> float:
    return scored.score.error


def _scaled(error: float, factor: float) -> float:
    """Worse for a factor above 1 and better for one below, whatever its sign."""
    return error * factor if error >= 0 else error / factor


def _species_name(individual: Individual) -> str:
    """Such as "2-1/5": hidden layers of two sheets and of one, and five mappings."""
    return f"{'-'.join(map(str, individual.layout)) or 0}/{len(individual.mappings)}"


def _cost(species: Species) -> float:
    best = species.members[0]
    return _scaled(_error(best), 1 + _COST_OF_A_SHEET * len(best.individual.sheets))


def _breeders(species: Species) -> list[Scored]:
    """Its best few that go wrong on different rows, so that near copies crowd out nobody."""
    best: dict[object, Scored] = {}
    for at, member in enumerate(species.members):
        misses = member.score.misses
        best.setdefault(at if misses is None else (misses > misses.max() / 2).tobytes(), member)
        if len(best) == _BREEDERS:
            break
    return list(best.values())


def _pick(rivals: list[Scored], rng: Random) -> Scored:
    """Lexicase selection: keep those who do best on random rows in turn.

    It favours whoever gets a row right that the others miss, which a sum of errors hides. Where
    scores have no rows, the better ones are likelier.
    """
    misses = [it.score.misses for it in rivals if it.score.misses is not None]
    if not misses:
        return rivals[math.floor(len(rivals) * rng.random() ** 2)]
    rows, left = range(len(misses[0])), list(range(len(rivals)))
    for row in rng.sample(rows, min(len(rows), _ROWS_COMPARED)):
        if len(left) == 1:
            break
        bar = min([misses[at].item(row) for at in left]) + _TIE
        left = [at for at in left if misses[at].item(row) <= bar]
    return rivals[left[0]]
