"""Upright boxes, and which points an outline fills."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ovule.core.drawing.model import Page
from ovule.core.drawing.outlines import Outline, Points, box_of

_EDGES_AT_ONCE = 2048


def corners(box: Page) -> Points:
    x, y, right, bottom = box.x, box.y, box.x + box.width, box.y + box.height
    return np.array([[x, y], [right, y], [right, bottom], [x, bottom], [x, y]], dtype=float)


def bounds(polygons: Sequence[Points]) -> Page:
    return Page(*box_of(polygons))


def grown(box: Page, margin: float) -> Page:
    return Page(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)


def common(a: Page, b: Page) -> Page:
    x, y = max(a.x, b.x), max(a.y, b.y)
    right, bottom = min(a.x + a.width, b.x + b.width), min(a.y + a.height, b.y + b.height)
    return Page(x, y, max(right - x, 0), max(bottom - y, 0))


def meet(a: Page, b: Page) -> bool:
    across = a.x < b.x + b.width and b.x < a.x + a.width
    return across and a.y < b.y + b.height and b.y < a.y + a.height


def filled(points: Points, outline: Outline) -> NDArray[np.bool_]:
    turns = winding(points, outline.polygons)
    return (turns % 2 if outline.even_odd else turns).astype(bool)


def winding(points: Points, polygons: Sequence[Points]) -> NDArray[np.int64]:
    """How often the polygons go round each point."""
    turns = np.zeros(len(points), np.int64)
    by_height = np.argsort(points[:, 1])
    x, y = points[by_height].T.copy()
    for polygon in polygons:
        near = np.flatnonzero((polygon[:, 0].min() <= x) & (x <= polygon[:, 0].max()))
        ends = np.concatenate([polygon[1:], polygon[:1]])
        for at in range(0, len(polygon), _EDGES_AT_ONCE):
            edges = polygon[at : at + _EDGES_AT_ONCE], ends[at : at + _EDGES_AT_ONCE]
            turns[by_height[near]] += _crossings(x[near], y[near], *edges)
    return turns


def _crossings(x: Points, y: Points, starts: Points, ends: Points) -> NDArray[np.int64]:
    """Each edge is tried only against the points level with it, which come in order of y."""
    first, last = np.searchsorted(y, starts[:, 1]), np.searchsorted(y, ends[:, 1])
    counts = abs(last - first)
    edge = np.repeat(np.arange(len(counts)), counts)
    point = np.arange(len(edge)) + (np.minimum(first, last) - counts.cumsum() + counts)[edge]
    (x0, y0), (x1, y1) = starts[edge].T, ends[edge].T
    is_right = x0 + (y[point] - y0) * (x1 - x0) / (y1 - y0) > x[point]
    return np.bincount(point, is_right * np.sign(y1 - y0), len(x)).astype(np.int64)
