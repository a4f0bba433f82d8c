"""How different two pictures look, measured on small RGB renders scaled to 0…1.

The *change* from one picture to another is their distance in units of the first one's spread.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ovule.core.genome import Genome
from ovule.core.genome.model import Colour
from ovule.core.rendering import Program, prepare, probe

Picture = NDArray[np.float32]
"""Shaped (3, height, width), or with one channel if it is grey."""

PROBE_SIZE = 64
_BLOCKS = 8

BLANK = 0.02
"""A picture with less spread than this is blank."""
TWINS = 0.1
"""Pictures with less change than this between them are twins."""
SYMMETRIC = 0.1
"""A picture with less asymmetry than this is symmetric."""
LEAST_USEFUL = 0.15
"""A child that has changed less than this is hard to tell from its parent."""


def picture_of(genome: Genome, size: int = PROBE_SIZE) -> Picture:
    return probed(prepare(genome), genome.colour, size)


def probed(program: Program, colour: Colour, size: int) -> Picture:
    return probe(program, colour, size)[: 1 if colour == "grey" else 3]


def spread(picture: Picture) -> float:
    """The RMS distance of a picture from its mean colour."""
    channels = picture.reshape(len(picture), -1)
    means = [total / channels.shape[1] for total in np.einsum("ij->i", channels).tolist()]
    return math.sqrt(max(_rms(channels) ** 2 - sum([mean**2 for mean in means]) / len(means), 0.0))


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

    def __init__(self, most: int, scale: float = 1.0) -> None:
        self._least = 1.02 * TWINS * scale
        self._pictures: list[Picture] = []
        self._spreads = np.empty(most, np.float32)
        self._blurs = np.empty((most, 3, _BLOCKS**2), np.float32)

    def admit(self, picture: Picture, its_spread: float) -> bool:
        """Add a picture, unless it is blank or the twin of one that is there."""
        count = len(self._pictures)
        self._blurs[count], self._spreads[count] = _blurred(picture), its_spread
        least = self._least * np.maximum(self._spreads[:count], its_spread)
        # Blurring only brings pictures closer, and most pairs are far apart even then.
        gaps = self._blurs[:count] - self._blurs[count]
        doubtful = np.einsum("ijk,ijk->i", gaps, gaps) < least**2 * self._blurs[0].size
        if its_spread < 1.02 * BLANK or any(
            distance(picture, self._pictures[other]) < least[other]
            for other in doubtful.nonzero()[0]
        ):
            return False
        self._pictures.append(picture)
        return True


def _blurred(picture: Picture) -> Picture:
    """The mean of each block."""
    side = picture.shape[1] // _BLOCKS
    bands = np.einsum("ijk->ik", picture.reshape(-1, side, picture.shape[2]))
    return np.asarray(np.einsum("ijk->ij", bands.reshape(len(picture), -1, side)) / side**2)


def _rms(values: Picture) -> float:
    # Not np.dot, whose last digits, and so a seeded brood, would depend on the number of threads.
    flat = values.reshape(-1)
    return math.sqrt(np.einsum("i,i->", flat, flat) / len(flat))
