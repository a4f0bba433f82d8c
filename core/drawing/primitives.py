"""Rectangles, polygons and stars, each filling the box round an oval."""

import numpy as np

from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Oval
from ovule.core.drawing.outlines import Outline, Points, Subpath, mapped
from ovule.core.drawing.polygons import bounds

_STAR_WAIST = 0.45


def rectangle(frame: Oval) -> Outline:
    return _filling(frame, np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]))


def polygon(frame: Oval, sides: int, star: bool, regular: bool = False) -> Outline:
    """With a corner at the top. A `regular` one has its corners on the oval instead."""
    corners = _corners(sides, star)
    if not regular:
        box = bounds([corners])
        corners = (corners - box.centre) / (box.width / 2, box.height / 2)
    return _filling(frame, corners)


def with_sides(outline: Outline, sides: int, star: bool) -> Outline:
    """Redrawn in its place if it is a polygon or a star as asked, however stretched or turned."""
    corners = outline.polygons[0][:-1]
    count = len(corners) // (1 + star)
    if len(outline.subpaths) > 1 or count < 3 or count * (1 + star) != len(corners):
        return outline
    unit = np.column_stack([_corners(count, star), np.ones(len(corners))])
    matrix = np.linalg.lstsq(unit, corners)[0].T
    if abs(unit @ matrix.T - corners).max() > 1e-3 * np.ptp(corners, axis=0).max():
        return outline
    return Outline((Subpath.straight(mapped(matrix, _corners(sides, star)), True),))


def _corners(sides: int, star: bool) -> Points:
    radii = np.tile([1.0, _STAR_WAIST] if star else [1.0], sides)
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return np.column_stack([radii * np.sin(angles), -radii * np.cos(angles)]).round(14)


def _filling(frame: Oval, corners: Points) -> Outline:
    return Outline((Subpath.straight(mapped(matrix_of(frame), corners), True),))
