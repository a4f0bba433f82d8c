"""Which part holds which."""

from collections.abc import Callable, Mapping

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.core.genome import Genome

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

TOUCHING = 0.004
"""The widest gap between parts that touch, where the page spans −1 to 1."""
_LARGER = 1.001


def attached(
    genome: Genome, areas: Mapping[str, float], touching: Callable[[int, Flags], Indices]
) -> Genome:
    """With each part attached to the largest that it touches, if that is larger than itself.

    `areas` are those of single copies. By their places in it, `touching` gives those of the
    flagged parts that touch a given one.
    """
    names, sizes = list(areas), np.array(list(areas.values()))
    anchors: dict[str, str] = {}
    is_loose = np.ones(len(names), bool)
    for anchor in np.argsort(-sizes, kind="stable").tolist():
        is_loose &= sizes < sizes[anchor] / _LARGER
        if is_loose.any():
            held = touching(anchor, is_loose)
            is_loose[held] = False
            anchors |= {names[index]: names[anchor] for index in held.tolist()}
    parts = [replace(part, attached_to=anchors.get(part.name, "")) for part in genome.parts]
    return replace(genome, parts=tuple(parts))
