"""Who competes with whom, and who has children. It knows nothing of a task but the scores."""

import math
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.evaluation import Scored
from ovule.core.substrate.individual import Individual, layout_of
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.stopping import Check, carry_on, checked
from ovule.core.substrate.variation import grown, mutated, offspring

PATIENCE = 15
"""Generations that a species may go without improving and still have children."""
_IMPROVEMENT = 0.99
_STEEP_FALL = 0.75
_BREEDING_SPECIES = 8
_BREEDERS = 8  # A set of them is one byte.
_SHARE_BY_RANK = 0.7  # Each species gets this much of the share of the one above it.
_NEWCOMER_BONUS = 2.0
_COST_OF_A_SHEET = 0.02
_CROSSOVER_CHANCE = 0.25
_TIE = 0.05
_ROWS_COMPARED = 16
_PLACES = [[at for at in range(_BREEDERS) if bits >> at & 1] for bits in range(2**_BREEDERS)]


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
    near: list[list[int]] = []
    """By row and rival, if scores have rows: as bits, the rivals who do about as well or better."""

    @classmethod
    def of(cls, species: Species, settings: Settings) -> "_Pool":
        # Learners differ by the luck of their steps, so only a species' best is worth a child.
        members = species.members[:1] if settings.learn else species.members
        may_grow = not (settings.fixed or (settings.learn and species.is_advancing))
        if members[0].score.misses is None:
            return cls(members[:_BREEDERS], may_grow, [1.0] * _BREEDERS)
        misses = np.array([member.score.misses for member in members])
        worst = misses.max(axis=1)
        places = _unlike(misses > worst[:, None] / 2)
        by_row = misses[places].T
        near = np.packbits(by_row[:, None] <= by_row[..., None] + _TIE, 2, "little")[..., 0]
        return cls([members[at] for at in places], may_grow, worst[places].tolist(), near.tolist())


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
    check: Check = carry_on,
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
    for pool in checked(rng.choices(pools, shares, k=size - len(population)), check):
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


def _unlike(are_wrong: NDArray[np.bool_]) -> list[int]:
    """The first few that go wrong on different rows, so that near copies crowd out nobody."""
    firsts: dict[bytes, int] = {}
    flat, rows = are_wrong.tobytes(), are_wrong.shape[1]
    for at in range(len(are_wrong)):
        firsts.setdefault(flat[at * rows : (at + 1) * rows], at)
        if len(firsts) == _BREEDERS:
            break
    return list(firsts.values())


def _pick(pool: _Pool, rng: Random) -> int:
    """Lexicase selection of a rival's place: keep those who do best on random rows in turn.

    It favours whoever gets a row right that the others miss, which a sum of errors hides. Where
    scores have no rows, the better ones are likelier.
    """
    if not pool.near:
        return math.floor(len(pool.rivals) * rng.random() ** 2)
    left = (1 << len(pool.rivals)) - 1
    for near in rng.sample(pool.near, min(len(pool.near), _ROWS_COMPARED)):
        places = _PLACES[left]
        if len(places) == 1:
            break
        for at in places:
            left &= near[at]
    return _PLACES[left][0]
