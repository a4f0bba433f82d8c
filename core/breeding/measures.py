"""How different two pictures look, measured on small RGB renders scaled to 0…1.

The *change* from one picture to another is their distance in units of the first one's spread.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ovule.core.genome import Genome
from ovule.core.rendering import prepare, probe

Picture = NDArray[np.float32]
"""Shaped (3, height, width)."""

PROBE_SIZE = 64
_SKIM = 4

BLANK = 0.02
"""A picture with less spread than this is blank."""
TWINS = 0.1
"""Pictures with less change than this between them are twins."""
SYMMETRIC = 0.1
"""A picture with less asymmetry than this is symmetric."""
LEAST_USEFUL = 0.15
"""A child that has changed less than this is hard to tell from its parent."""


def picture_of(genome: Genome, size: int = PROBE_SIZE) -> Picture:
    return probe(prepare(genome), genome.colour, size)


def spread(picture: Picture) -> float:
    """The RMS distance of a picture from its mean colour."""
    channels = picture.reshape(3, -1)
    return _rms(channels - channels.sum(axis=1, keepdims=True) / np.float32(channels.shape[1]))


def distance(first: Picture, second: Picture) -> float:
    """The RMS difference of two pictures."""
    return _rms(first - second)


def asymmetry(picture: Picture, known_spread: float | None = None) -> float:
    """The change that flipping left to right makes."""
    half = picture.shape[2] // 2
    difference = distance(picture[:, :, :half], picture[:, :, : -half - 1 : -1])
    return difference / max(known_spread or spread(picture), BLANK)


class Siblings:
    """The pictures in a grid so far. `scale` shrinks the difference that tells two apart."""

    def __init__(self, scale: float = 1.0) -> None:
        self._least = 1.02 * TWINS * scale
        self._members: list[tuple[Picture, Picture, float]] = []

    def admit(self, picture: Picture) -> bool:
        """Add a picture, unless it is blank or the twin of one that is there."""
        own, rows = spread(picture), picture[:, ::_SKIM].copy()
        if own < 1.02 * BLANK:
            return False
        for other, other_rows, its in self._members:
            least = self._least * max(own, its)
            # Most pairs differ so much that a few of their rows alone prove it.
            if (
                distance(rows, other_rows) < least * math.sqrt(_SKIM)
                and distance(picture, other) < least
            ):
                return False
        self._members.append((picture, rows, own))
        return True


def _rms(values: Picture) -> float:
    # Not np.dot, whose last digits, and so a seeded brood, would depend on the number of threads.
    flat = values.reshape(-1)
    return math.sqrt(np.einsum("i,i->", flat, flat) / len(flat))
