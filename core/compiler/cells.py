"""Which of a fold's cells each shape reaches into. Cell 0 is home."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from ovule.core import limits
from ovule.core.compiler.detail import FLATNESS, TOLERANCE
from ovule.core.compiler.ellipses import is_plain_ellipse, painted_reach
from ovule.core.drawing.copies import Mirror, Placed, Radial, span
from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Axis, Point, Shape
from ovule.core.drawing.outlines import Matrix
from ovule.core.drawing.regions import bytes_in, region_of
from ovule.core.drawing.shapes import blur_of, colours_in, frame_of, holes_of, is_opaque, stroke_of
from ovule.core.remembering import remembered

Complex = NDArray[np.complex128]

_GRAZE = 1e-3
"""How far, in cells or page units, a shape may poke into a cell without being read there."""

_RING = np.exp(2j * np.pi * np.arange(48) / 48)
_DISC: Complex = np.concatenate([radius * _RING for radius in (0.99, 0.8, 0.5, 0.2)])


class Cells(NamedTuple):
    """Where home is (a side, a position or an angle), and the shapes' names by cell."""

    home: float
    names: dict[int, frozenset[str]]


def halves(step: Mirror, originals: list[Placed]) -> Cells:
    """Home is +1 or −1: the side of the line on which the originals mostly lie."""
    at = step.centre["xy".index(step.axis)]
    spans = [np.concatenate(span(_painted(placed), step.axis)) - at for placed in originals]
    ends = np.array([(own.min(), own.max()) for own in spans])
    side = 1.0 if ends.min() + ends.max() >= 0 else -1.0
    if _is_one_solid(originals):
        points = _inner_points(originals[0], step.centre)
        x, y = points.real, points.imag
        folded = side * abs(x) + 1j * y if step.axis == "x" else x + 1j * side * abs(y)
        if _holds(originals[0], step.centre, folded):
            return _cells(side, {originals[0].shape.name: {0}})
    reached = {}
    for placed, own in zip(originals, (side * ends).tolist(), strict=True):
        near, far = max(own) > _GRAZE, min(own) < -_GRAZE
        reached[placed.shape.name] = {0, 1} if near and far else {int(far)}
    return _cells(side, reached)


def sectors(step: Radial, originals: list[Placed]) -> Cells:
    """Home is the angle of the middle of the originals' sector."""
    width = 2 * math.pi / step.copies
    arcs = {placed.shape.name: _arcs(_painted(placed), step.centre) for placed in originals}
    lows, highs = (np.concatenate(each) for each in zip(*arcs.values(), strict=True))
    mean = float(np.angle(np.exp(0.5j * (lows + highs)).sum()))
    turns = np.round(((lows + highs) / 2 - mean) / math.tau) * math.tau
    first, last = float((lows - turns).min()), float((highs - turns).max())
    home = (first + last) / 2 if last - first < math.pi else mean
    if _is_one_solid(originals):
        points = _inner_points(originals[0], step.centre)
        cell = np.round(np.angle(points * np.exp(-1j * home)) / width)
        if _holds(originals[0], step.centre, points * np.exp(-1j * width * cell)):
            return _cells(home, {originals[0].shape.name: {0}})
    reached = {
        name: {cell % step.copies for cell in _between((low - home) / width, (high - home) / width)}
        for name, (low, high) in arcs.items()
    }
    return _cells(home, reached)


def band_count(axis: Axis, spacing: float, originals: list[Placed]) -> int:
    low, high = extent(originals, axis)
    return max(1, math.ceil((high - low) / spacing - _GRAZE))


def bands(axis: Axis, spacing: float, originals: list[Placed]) -> Cells:
    """Home is the middle of the first of the fewest bands that hold the originals."""
    home = (sum(extent(originals, axis)) - (band_count(axis, spacing, originals) - 1) * spacing) / 2
    reached = {}
    for placed in originals:
        low, high = span(_painted(placed), axis)
        reached[placed.shape.name] = _between((low - home) / spacing, (high - home) / spacing)
    return _cells(home, reached)


def extent(originals: list[Placed], axis: Axis) -> tuple[float, float]:
    """Where the paint begins and ends along `axis`."""
    low, high = span(np.concatenate([_painted(placed) for placed in originals]), axis)
    return float(low.min()), float(high.max())


def order_shows(originals: list[Placed], cells: Cells) -> bool:
    """Whether it could matter which of two overlapping copies is on top."""
    return len(cells.names) > 1 and len(colours_in(placed.shape for placed in originals)) > 1


def _cells(home: float, reached: dict[str, set[int]]) -> Cells:
    names: dict[int, list[str]] = {}
    for name, cells in reached.items():
        for cell in cells:
            names.setdefault(cell, []).append(name)
    return Cells(home, {cell: frozenset(names[cell]) for cell in sorted(names)})


def _painted(placed: Placed) -> Matrix:
    """Ovals that reach as far as the copies' paint does, in every direction."""
    return (placed.matrices[:, np.newaxis] @ _hull(placed.shape)).reshape(-1, 3, 3)


@remembered(limits.SHAPES, lambda shape, hull: bytes_in(shape.geometry) + hull.nbytes)
def _hull(shape: Shape) -> Matrix:
    """In the shape's frame: a plain ellipse itself, else a sliver along each side of its hull."""
    if is_plain_ellipse(shape):
        return painted_reach(shape)[np.newaxis]
    hull = region_of(shape, FLATNESS * TOLERANCE).convex_hull
    hull = hull.buffer(2 * blur_of(shape), 2).simplify(_GRAZE / 4)
    if hull.is_empty:
        return np.eye(3)[np.newaxis]
    corners = shapely.get_coordinates(hull) @ (1, 1j)
    halves = np.diff(corners) / 2
    columns = np.stack([halves, 1e-4j * halves, corners[:-1] + halves], axis=1)
    slivers = np.stack([columns.real, columns.imag, np.tile((0, 0, 1), (len(halves), 1))], axis=1)
    return np.linalg.solve(matrix_of(frame_of(shape)), slivers).astype(float)


def _between(low: Matrix, high: Matrix) -> set[int]:
    """The cells that the intervals touch, where cell j spans j − ½ to j + ½."""
    firsts, lasts = np.floor(low + 0.5 + _GRAZE), np.floor(high + 0.5 - _GRAZE)
    runs = set(zip(firsts.astype(int).tolist(), lasts.astype(int).tolist(), strict=True))
    return {cell for first, last in runs for cell in range(min(first, last), max(first, last) + 1)}


def _arcs(matrices: Matrix, centre: Point) -> tuple[Matrix, Matrix]:
    """The angles between which each ellipse is seen from `centre`."""
    eye = np.linalg.solve(matrices, np.array([*centre, 1.0]))
    distance, bearing = np.hypot(eye[:, 0], eye[:, 1]), np.arctan2(eye[:, 1], eye[:, 0])
    spread = np.arccos(1 / np.maximum(distance, 1))
    middle = _from_centre(matrices, np.zeros(1, np.complex128), centre)
    touching = np.exp(1j * (bearing + np.stack([spread, -spread]))).astype(np.complex128)
    tangents = _from_centre(matrices, touching, centre)
    offsets = np.angle(tangents * middle.conj())
    surrounds = distance <= 1 + 1e-9
    low = np.angle(middle) + np.where(surrounds, -math.pi, offsets.min(axis=0))
    return low, np.angle(middle) + np.where(surrounds, math.pi, offsets.max(axis=0))


def _from_centre(matrices: Matrix, points: Complex, centre: Point) -> Complex:
    """Points of the unit disc, mapped by `matrices` and taken relative to `centre`."""
    columns = matrices[:, 0] + 1j * matrices[:, 1]
    mapped = columns[:, 0] * points.real + columns[:, 1] * points.imag + columns[:, 2]
    return np.asarray(mapped - complex(*centre))


def _is_one_solid(originals: list[Placed]) -> bool:
    """A lone opaque ellipse, like a petal, may hide all that its copies add to the home cell."""
    shape, matrices = originals[0]
    is_whole = is_plain_ellipse(shape) and not (holes_of(shape) or stroke_of(shape) or shape.mask)
    is_solid = is_opaque(shape.fill) and shape.opacity == len(colours_in([shape])) == 1
    return len(originals) == len(matrices) == 1 and is_whole and is_solid


def _inner_points(placed: Placed, centre: Point) -> Complex:
    return _from_centre(placed.matrices, _DISC, centre)


def _holds(placed: Placed, centre: Point, points: Complex) -> bool:
    points = points + complex(*centre)
    u, v, _ = np.linalg.solve(placed.matrices[0], [points.real, points.imag, np.ones(len(points))])
    return bool(np.hypot(u, v).max() <= 1)
