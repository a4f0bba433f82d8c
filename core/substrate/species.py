"""Who competes with whom, and who has children. It knows nothing of a task but the scores."""

import math
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.evaluation import Scored
from ovule.core.substrate.individual import Individual, layout_of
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


class _Pool(Struct, frozen=True):
    """The members of a species that may be parents, best first."""

    rivals: list[Scored]
    may_grow: bool
    boldness: list[float]
    """For each rival. One that is nearly right on every row needs only small changes."""
    misses: list[list[float]] = []
    """By row and rival, if scores have rows."""
    rows: list[int] = []
    kept: dict[tuple[tuple[int, ...], int], tuple[int, ...]] = {}
    """Which of some rivals do best on a row, once that has been asked."""

    @classmethod
    def of(cls, species: Species, settings: Settings) -> "_Pool":
        # Learners differ by the luck of their steps, so only a species' best is worth a child.
        rivals = species.members[:1] if settings.learn else _breeders(species.members)
        may_grow = not (settings.fixed or (settings.learn and species.is_advancing))
        if rivals[0].score.misses is None:
            return cls(rivals, may_grow, [1.0] * len(rivals))
        misses = np.array([it.score.misses for it in rivals]).T
        rows = list(range(len(misses)))
        return cls(rivals, may_grow, misses.max(axis=0).tolist(), misses.tolist(), rows)


def speciate(scored: list[Scored], earlier: Sequence[Record], generation: int) -> list[Species]:
    """The species that have members now, oldest first."""
    known = {record.name: record for record in earlier}
    groups: dict[str, list[Scored]] = {name: [] for name in known}
    # Children win ties, which lets a species drift across a plateau.
    children_first = scored[::-1]
    for each in sorted(children_first, key=_error):
        layers = tuple([sheet.layer for sheet in each.individual.sheets])
        groups.setdefault(_species_name(layers, len(each.individual.mappings)), []).append(each)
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
    pools = [_Pool.of(species, settings) for species in breeding]
    for pool in rng.choices(pools, shares, k=size - len(population)):
        first = second = _pick(pool, rng)
        if rng.random() < _CROSSOVER_CHANCE:
            second = _pick(pool, rng)
            if _error(pool.rivals[second]) < _error(pool.rivals[first]):
                first, second = second, first
        parent, mate = pool.rivals[first].individual, pool.rivals[second].individual
        child = offspring(parent, mate, generation, rng)
        if pool.may_grow:
            child = grown(child, encoding, settings, rng)
        population.append(mutated(child, pool.boldness[first], settings, rng))
    return population


def _error(scored: Scored) -> float:
    return scored.score.error


def _scaled(error: float, factor: float) -> float:
    """Worse for a factor above 1 and better for one below, whatever its sign."""
    return error * factor if error >= 0 else error / factor


@lru_cache(maxsize=1024)
def _species_name(layers: tuple[int, ...], mappings: int) -> str:
    """Such as "2-1/5": hidden layers of two sheets and of one, and five mappings."""
    return f"{'-'.join(map(str, layout_of(layers))) or 0}/{mappings}"


def _cost(species: Species) -> float:
    best = species.members[0]
    return _scaled(_error(best), 1 + _COST_OF_A_SHEET * len(best.individual.sheets))


def _breeders(members: list[Scored]) -> list[Scored]:
    """The best few that go wrong on different rows, so that near copies crowd out nobody."""
    if members[0].score.misses is None:
        return members[:_BREEDERS]
    misses = np.array([member.score.misses for member in members])
    are_wrong = np.packbits(misses > misses.max(axis=1, keepdims=True) / 2, axis=1)
    best: dict[bytes, Scored] = {}
    for rows, member in zip(are_wrong.tolist(), members, strict=True):
        best.setdefault(bytes(rows), member)
        if len(best) == _BREEDERS:
            break
    return list(best.values())


def _pick(pool: _Pool, rng: Random) -> int:
    """Lexicase selection of a rival's place: keep those who do best on random rows in turn.

    It favours whoever gets a row right that the others miss, which a sum of errors hides. Where
    scores have no rows, the better ones are likelier.
    """
    if not pool.misses:
        return math.floor(len(pool.rivals) * rng.random() ** 2)
    left = tuple(range(len(pool.rivals)))
    for row in rng.sample(pool.rows, min(len(pool.rows), _ROWS_COMPARED)):
        if len(left) == 1:
            break
        if (left, row) not in pool.kept:
            misses = pool.misses[row]
            bar = min([misses[at] for at in left]) + _TIE
            pool.kept[left, row] = tuple([at for at in left if misses[at] <= bar])
        left = pool.kept[left, row]
    return left[0]
