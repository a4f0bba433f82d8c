"""Vector art as values. Lengths are in samples, from the page's top left corner."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray


class Rings(NamedTuple):
    """Closed curves, filled by the even-odd rule."""

    curves: NDArray[np.float64]
    """(n, 3, 2): two controls and an end. A ring starts where its last curve ends."""
    ends: NDArray[np.int64]
    """After how many curves each ring closes."""


class Fill(NamedTuple):
    rings: Rings
    rgb: tuple[int, ...]
    alpha: int = 255


class Group(NamedTuple):
    """From the bottom up. `clip` cuts them all, and is the first one's own edge."""

    name: str
    items: tuple["Item", ...]
    opacity: float = 1.0
    clip: Rings | None = None


Item: TypeAlias = Fill | Group


class Scene(NamedTuple):
    size: tuple[int, int]
    items: tuple[Item, ...]


def between(outer: Rings, inner: Rings) -> Rings:
    ends = np.concatenate([outer.ends, len(outer.curves) + inner.ends])
    return Rings(np.concatenate([outer.curves, inner.curves]), ends)


def box(left: float, top: float, right: float, bottom: float) -> Rings:
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)
    return Rings(np.stack([np.roll(corners, 1, 0), corners, corners], axis=1), np.array([4]))
