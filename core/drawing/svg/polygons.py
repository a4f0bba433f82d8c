"""Outlines as arrays of points, and the ellipses that they turn out to be."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.drawing.geometry import Matrix
from ovule.core.drawing.model import Page

Polygon = NDArray[np.float64]  # (n, 2); the last point joins the first when it is filled

_ANGLES = np.linspace(0, 2 * math.pi, 65)
CIRCLE: Polygon = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])

_FEWEST_POINTS = 15
_LARGEST_MISFIT = 0.03


class EllipseFit(NamedTuple):
    """An ellipse as a map of the unit circle, and how far the outline strays, in radii."""

    matrix: Matrix
    misfit: float = 0.0
    winding: int = 1


def mapped(matrix: Matrix, points: Polygon) -> Polygon:
    return points @ matrix[:2, :2].T + matrix[:2, 2]


def corners(box: Page) -> Polygon:
    x, y, right, bottom = box.x, box.y, box.x + box.width, box.y + box.height
    return np.array([[x, y], [right, y], [right, bottom], [x, bottom], [x, y]], dtype=float)


def bounds(polygons: Sequence[Polygon]) -> Page:
    points = np.concatenate(polygons)
    (x, y), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return Page(x, y, right - x, bottom - y)


def grown(box: Page, margin: float) -> Page:
    return Page(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)


def common(a: Page, b: Page) -> Page:
    x, y = max(a.x, b.x), max(a.y, b.y)
    right, bottom = min(a.x + a.width, b.x + b.width), min(a.y + a.height, b.y + b.height)
    return Page(x, y, max(right - x, 0), max(bottom - y, 0))


def meet(a: Page, b: Page) -> bool:
    across = a.x < b.x + b.width and b.x < a.x + a.width
    return across and a.y < b.y + b.height and b.y < a.y + a.height


def in_box(points: Polygon, box: Page) -> NDArray[np.bool_]:
    x, y = points.T
    inside: NDArray[np.bool_] = (abs(x - box.centre[0]) < box.width / 2) & (
        abs(y - box.centre[1]) < box.height / 2
    )
    return inside


def filled(points: Polygon, polygons: Sequence[Polygon], even_odd: bool) -> NDArray[np.bool_]:
    """Which of the points the polygons paint."""
    winding = np.zeros(len(points), dtype=int)
    x, y = points[:, :1], points[:, 1:]
    for polygon in polygons:
        (x0, y0), (x1, y1) = polygon.T, np.roll(polygon, -1, axis=0).T
        side = (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)
        winding += ((y0 <= y) & (y < y1) & (side > 0)).sum(axis=1)
        winding -= ((y1 <= y) & (y < y0) & (side < 0)).sum(axis=1)
    painted: NDArray[np.bool_] = (winding % 2 if even_odd else winding) != 0
    return painted


def fit_ellipse(polygon: Polygon) -> EllipseFit | None:
    """The ellipse that an outline goes round once, if there is one."""
    if len(polygon) < _FEWEST_POINTS:
        return None
    # EllipseFit where the points are spread evenly about the origin, so that thin ellipses do as well.
    mean = polygon.mean(axis=0)
    spread, axes = np.linalg.eigh((polygon - mean).T @ (polygon - mean) / len(polygon))
    if not spread[0] > max(1e-12 * spread[1], 1e-60):
        return None
    frame = axes * np.sqrt(spread)
    points = (polygon - mean) @ axes / np.sqrt(spread)
    x, y = points.T
    terms = np.column_stack([x * x, 2 * x * y, y * y, 2 * x, 2 * y])
    a, b, c, d, e = np.linalg.lstsq(terms, np.ones(len(x)))[0].tolist()
    if a <= 0 or (determinant := a * c - b * b) <= 1e-9:
        return None
    centre = np.array([b * e - c * d, b * d - a * e]) / determinant
    sizes, turn = np.linalg.eigh(np.array([[a, b], [b, c]]) / (1 - centre @ (d, e)))
    on_circle = ((points - centre) @ turn * np.sqrt(sizes)) @ (1, 1j)
    following = np.roll(on_circle, -1)
    # The middles of the edges give away a hexagon, or the chord that closes an arc.
    misfit = max(abs(abs(on_circle) - 1).max(), abs(abs(on_circle + following) / 2 - 1).max())
    turns = round(np.angle(following * on_circle.conj()).sum() / (2 * math.pi))
    if not misfit <= _LARGEST_MISFIT or abs(turns) != 1:
        return None
    matrix = np.eye(3)
    matrix[:2, :2], matrix[:2, 2] = frame @ turn / np.sqrt(sizes), mean + frame @ centre
    return EllipseFit(matrix, misfit, turns if np.linalg.det(matrix) > 0 else -turns)
