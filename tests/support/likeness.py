"""How pictures are compared, written from the definitions and not with the breeder's own code."""

from itertools import permutations

import numpy as np

from ovule.core import render


def small(genome):
    return render(genome, 64) / 255


def spread(picture):
    return np.sqrt(((picture - picture.mean(axis=(0, 1))) ** 2).mean())


def change(before, after):
    return np.sqrt(((before - after) ** 2).mean()) / max(spread(before), 1e-9)


def is_useful(parent, child):
    return 0.15 <= change(parent, child) <= 0.9 and spread(child) >= 0.02


def is_symmetric(picture):
    return change(picture, picture[:, ::-1]) < 0.1


def twins(pictures):
    return sum(change(first, second) < 0.1 for first, second in permutations(pictures, 2))
