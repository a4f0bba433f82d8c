"""Frames that are made when they are asked for."""

from collections.abc import Callable, Sequence
from typing import overload

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome

Passage = Callable[[float], Genome]
"""The picture at each share of the way from one picture to another."""


class Film(Sequence[Genome]):
    def __init__(self, numbers: range, frame: Callable[[int], Genome]) -> None:
        self._numbers, self._frame = numbers, frame

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> Genome: ...
    @overload
    def __getitem__(self, index: slice) -> "Film": ...
    def __getitem__(self, index: int | slice) -> "Genome | Film":
        if isinstance(index, slice):
            return Film(self._numbers[index], self._frame)
        return self._frame(self._numbers[index])


def check_length(frames: int) -> None:
    if not 2 <= frames <= limits.FRAMES:
        raise OvuleError(f"an animation has from 2 to {limits.FRAMES:,} frames, not {frames:,}")
