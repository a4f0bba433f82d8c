"""Ellipses between two ellipses.

An ellipse is the 3 × 3 matrix that takes a point to its u and v, in which it is the unit circle.
Mixing two such matrices entry by entry would blow a half turn up into an endless band.
"""

import math
from collections.abc import Callable

import numpy as np

from ovule.core.drawing.outlines import Matrix

_FLAT = 1e-9
_SMALLEST = 1e-4


def is_sound(ellipse: Matrix) -> bool:
    return bool(np.isfinite(ellipse).all() and abs(np.linalg.det(ellipse)) > _FLAT)


def between(start: Matrix, end: Matrix) -> Callable[[float], Matrix]:
    """The centre moves straight, the axes turn the short way and the stretch changes evenly.

    The two must have the same handedness.
    """
    flip = np.diag([1.0, np.sign(np.linalg.det(start)), 1.0])
    shapes = [np.linalg.inv(flip @ ellipse) for ellipse in (start, end)]
    first, last = (math.atan2(s[1, 0] - s[0, 1], s[0, 0] + s[1, 1]) for s in shapes)
    turn = math.remainder(last - first, math.tau)
    stretches = _turning(-first) @ shapes[0][:2, :2], _turning(-last) @ shapes[1][:2, :2]

    def at(t: float) -> Matrix:
        shape = (1 - t) * shapes[0] + t * shapes[1]
        shape[:2, :2] = _turning(first + t * turn) @ ((1 - t) * stretches[0] + t * stretches[1])
        return np.asarray(flip @ np.linalg.inv(shape))

    return at


def nearest_relabelling(ellipse: Matrix, like: Matrix) -> Matrix:
    """The quarter turn or flip of u and v that leaves the least turning to do from `like`."""
    options = [
        np.diag([u, v, 1.0])[order]
        for u in (1, -1)
        for v in (1, -1)
        for order in ([0, 1, 2], [1, 0, 2])
    ]
    handed = [each for each in options if np.linalg.det(each @ ellipse @ like) > 0]
    goal = np.linalg.inv(like)[:2, :2]
    return max(handed, key=lambda each: np.sum(np.linalg.inv(each @ ellipse)[:2, :2] * goal))


def shrinking(size: float) -> float:
    """What u and v are multiplied by, as a shape eases from nothing, at 0, to its full size."""
    return 1 / max(size * size * (3 - 2 * size), _SMALLEST)


def _turning(angle: float) -> Matrix:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
