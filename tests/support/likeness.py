"""How pictures are compared, written from the definitions and not with the breeder's own code."""

from itertools import combinations, permutations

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


def variety(pictures):
    """The mean change between two of them."""
    return np.mean([change(first, second) for first, second in permutations(pictures, 2)])


def off_palette(pixels, palette):
    """How far the worst pixel is from all mixtures of up to three "#rrggbb" colours, of 255."""
    points = pixels.reshape(-1, 3).astype(float)
    corners = np.array([list(bytes.fromhex(code[1:])) for code in palette], float)
    nearest = np.linalg.norm(points[:, None] - corners, axis=2).min(axis=1)
    for first, *rest in (*combinations(corners, 2), *combinations(corners, 3)):
        sides = np.array(rest) - first
        shares = (points - first) @ np.linalg.pinv(sides)
        inside = (shares >= 0).all(axis=1) & (shares.sum(axis=1) <= 1)
        misses = np.linalg.norm(first + shares @ sides - points, axis=1)
        nearest = np.where(inside, np.minimum(nearest, misses), nearest)
    return nearest.max()
