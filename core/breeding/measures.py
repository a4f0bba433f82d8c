"""How different two pictures look, measured on small RGB renders scaled to 0…1."""

import math

import numpy as np
from numpy.typing import NDArray

from ovule.core.genome import Genome
from ovule.core.rendering import prepare, probe

Picture = NDArray[np.float32]
"""Shaped (3, height, width)."""

PROBE_SIZE = 64

BLANK = 0.02
"""A picture with less spread than this is blank."""
TWINS = 0.1
"""Pictures with less change than this between them are twins."""
SYMMETRIC = 0.1
"""A picture with less asymmetry than this is symmetric."""
USEFUL = 0.15, 0.9
"""A useful child's change from its parent lies in this range."""


def picture_of(genome: Genome) -> Picture:
    return probe(prepare(genome), genome.colour, PROBE_SIZE)


def spread(picture: Picture) -> float:
    """The RMS distance of a picture from its mean colour."""
    channels = picture.reshape(3, -1)
    return _rms(channels - channels.sum(axis=1, keepdims=True) / np.float32(channels.shape[1]))


def distance(first: Picture, second: Picture) -> float:
    """The RMS difference of two pictures."""
    return _rms(first - second)


def change(before: Picture, after: Picture) -> float:
    """The difference, in units of `before`'s spread."""
    return distance(before, after) / max(spread(before), BLANK)


def asymmetry(picture: Picture) -> float:
    """The change that flipping left to right makes."""
    return change(picture, picture[:, :, ::-1])


def _rms(values: Picture) -> float:
    # Not np.dot, whose last digits, and so a seeded brood, would depend on the number of threads.
    flat = values.reshape(-1)
    return math.sqrt(np.einsum("i,i->", flat, flat) / len(flat))
