"""Which part holds which."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.core.genome import Genome
from ovule.core.genome.lookup import with_members

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

TOUCHING = 0.004
"""The widest gap between parts that touch, where the page spans −1 to 1."""
_LARGER = 1.001


class Extent(NamedTuple):
    """What decides whether a part can hold another."""

    name: str
    area: float
    """Of a single copy."""
    copies: int
    is_glow: bool = False
    """It fades away, and so has no edge to hold anything by."""
    floor: int = -1
    """The place of the topmost solid part beneath it, on which it lies."""


def attached(
    genome: Genome, extents: Sequence[Extent], touching: Callable[[int, Flags], Indices]
) -> Genome:
    """With each part attached to the largest that it touches, if that is larger than itself.

    `extents` run from the bottom up. By their places there, `touching` gives those of the flagged
    parts that touch a given one. Nothing touches through its floor, and the copies of a group's
    member do not hold what lies between them, as wings would a body.
    """
    names, sizes, copies, _, floors = map(np.array, zip(*extents, strict=True))
    modules = {part.name: part.module for part in genome.parts}
    outside: dict[str, Flags] = {}
    anchors: dict[str, str] = {}
    is_loose = np.ones(len(names), bool)
    for anchor in np.argsort(-sizes, kind="stable").tolist():
        is_loose &= sizes < sizes[anchor] / _LARGER
        name, is_wanted = extents[anchor].name, is_loose & (floors <= anchor)
        if (module := modules.get(name)) and copies[anchor] > 1:
            if module not in outside:
                outside[module] = ~np.isin(names, [*with_members(genome, [module])])
            is_wanted &= ~(outside[module] & (copies < copies[anchor]))
        if is_wanted.any() and not extents[anchor].is_glow:
            held = touching(anchor, is_wanted)
            is_loose[held] = False
            anchors |= {extents[index].name: name for index in held.tolist()}
    parts = [replace(part, attached_to=anchors.get(part.name, "")) for part in genome.parts]
    return replace(genome, parts=tuple(parts))
