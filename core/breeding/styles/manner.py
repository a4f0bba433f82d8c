"""One variant of a style, as a number that its coats carry."""

from collections.abc import Sequence
from enum import IntEnum
from random import Random
from typing import NamedTuple, Self, TypeVar

T = TypeVar("T")

_BITS = 4
_LEVELS = 1 << _BITS


class Trait(IntEnum):
    """What variants differ in. Each style reads these in its own way."""

    LINE = 0
    PITCH = 1
    TEXTURE = 2
    ANGLE = 3
    TONE = 4
    ROUGHNESS = 5
    LIGHT = 6
    INK = 7
    PAPER = 8
    SCENERY = 9
    REACH = 10
    CHANCE = 11


class Manner(NamedTuple):
    style: str
    traits: int
    """Four bits for each."""

    @classmethod
    def some(cls, style: str, rng: Random) -> Self:
        return cls(style, rng.getrandbits(_BITS * len(Trait)))

    def between(self, trait: Trait, low: float, high: float) -> float:
        return low + (high - low) * self._level(trait) / (_LEVELS - 1)

    def pick(self, trait: Trait, options: Sequence[T]) -> T:
        return options[self._level(trait) * len(options) // _LEVELS]

    def mutated(self, traits: Sequence[Trait], rng: Random) -> Self:
        """With each of these traits clearly other than it was."""
        value = self.traits
        for trait in traits:
            old = self._level(trait)
            value ^= (old ^ (old + rng.randint(3, _LEVELS - 3)) % _LEVELS) << _BITS * trait
        return self._replace(traits=value)

    def chances(self) -> Random:
        """For what is left to chance, which is the same whenever the manner is."""
        return Random(self._level(Trait.CHANCE) + _LEVELS * self._level(Trait.ROUGHNESS))

    def _level(self, trait: Trait) -> int:
        return (self.traits >> _BITS * trait) % _LEVELS
