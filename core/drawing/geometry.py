"""Ovals as affine maps of the unit circle, held in 3 × 3 matrices."""

import math

import numpy as np

from ovule.core.drawing.model import Affine, Oval, Point
from ovule.core.drawing.outlines import Matrix


def matrix_of(oval: Oval) -> Matrix:
    """The map that takes the unit circle onto `oval`."""
    cos, sin = math.cos(math.radians(oval.angle)), math.sin(math.radians(oval.angle))
    return np.array(
        [
            [oval.rx * cos, -oval.ry * sin, oval.cx],
            [oval.rx * sin, oval.ry * cos, oval.cy],
            [0.0, 0.0, 1.0],
        ]
    )


def oval_of(matrix: Matrix) -> Oval:
    """The oval that `matrix` makes of the unit circle, turned by 45° at most."""
    (a, b, cx), (c, d, cy) = matrix[:2].tolist()
    # A 2 × 2 singular value decomposition in closed form, which stays right under skew.
    turning, flipping = math.hypot(a + d, c - b) / 2, math.hypot(a - d, c + b) / 2
    major, minor = turning + flipping, abs(turning - flipping)
    if major - minor <= 1e-9 * major:
        return Oval(cx, cy, major, major)
    angle = math.degrees(math.atan2(c - b, a + d) + math.atan2(c + b, a - d)) / 2
    quarters = round(angle / 90)
    rx, ry = (minor, major) if quarters % 2 else (major, minor)
    return Oval(cx, cy, rx, ry, angle - 90 * quarters)


def seen_from(oval: Oval, other: Matrix) -> Oval:
    """The oval that `other` makes of the unit circle, where `oval` is the unit circle."""
    return oval_of(np.linalg.solve(matrix_of(oval), other).astype(float))


def affine_matrix(affine: Affine) -> Matrix:
    return np.array([affine[:3], affine[3:], (0.0, 0.0, 1.0)])


def affine_of(matrix: Matrix) -> Affine:
    (a, b, x), (c, d, y) = matrix[:2].tolist()
    return a, b, x, c, d, y


def half_extents(oval: Oval) -> Point:
    """Half the width and half the height of the upright box around `oval`."""
    cos, sin = math.cos(math.radians(oval.angle)), math.sin(math.radians(oval.angle))
    return math.hypot(oval.rx * cos, oval.ry * sin), math.hypot(oval.rx * sin, oval.ry * cos)


def translation(dx: float, dy: float) -> Matrix:
    return np.array([[1.0, 0.0, dx], [0.0, 1.0, dy], [0.0, 0.0, 1.0]])


def scaling(sx: float, sy: float, centre: Point) -> Matrix:
    x, y = centre
    return np.array([[sx, 0.0, x - sx * x], [0.0, sy, y - sy * y], [0.0, 0.0, 1.0]])


def reflection(axis: int, centre: Point) -> Matrix:
    """Left to right for `axis` 0, and top to bottom for 1."""
    return scaling(1, -1, centre) if axis else scaling(-1, 1, centre)


def rotation(degrees: float, centre: Point) -> Matrix:
    x, y = centre
    return matrix_of(Oval(x, y, 1.0, 1.0, degrees)) @ translation(-x, -y)
