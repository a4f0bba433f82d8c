"""Smooth curves round the places where a sampled field passes a level."""

import math
from typing import TYPE_CHECKING, cast

import contourpy
import numpy as np
from numpy.typing import NDArray

from ovule.core.drawing.curves import smoothed
from ovule.core.jit import inlined, kernel, routine
from ovule.core.rendering.lanes import Floats
from ovule.core.vectors.scene import Rings

if TYPE_CHECKING:
    from contourpy._contourpy import LineReturn_ChunkCombinedOffset

Run = NDArray[np.complex128]
Doubles = NDArray[np.float64]

_LEAST_AREA = 0.6
_REACH = 2.0
"""How far along a contour, either way, its direction is measured."""
_CORNER = math.cos(math.radians(50))
_EDGE_TOLERANCE, _MOST_EDGE_RINGS = 0.3, 60


class Contours:
    """Of a field whose top left sample is the square at `corner`. It ends at its border."""

    def __init__(self, field: Floats, corner: tuple[int, int]) -> None:
        self._lines = contourpy.contour_generator(
            z=np.pad(field, 1, constant_values=-1), line_type="ChunkCombinedOffset"
        )
        self._origin = complex(*corner) - (0.5 + 0.5j)

    def at(self, level: float, tolerances: Floats, least: float = _LEAST_AREA) -> Rings | None:
        """Quickly, as there may be thousands. `tolerances` say how far they may stray where."""
        run, ends = self._rings(level)
        columns = (run.real - 0.5).astype(int).clip(0, tolerances.shape[1] - 1)
        rows = (run.imag - 0.5).astype(int).clip(0, tolerances.shape[0] - 1)
        curves, closings = np.empty((len(run), 3), complex), np.empty(len(ends), np.int64)
        slack = tolerances[rows, columns].astype(float)
        count = _fit(run + self._origin, ends, slack, least, curves, closings)
        if not count:
            return None
        kept = curves[: closings[count - 1]].copy()
        return Rings(kept.view(float).reshape(-1, 3, 2), closings[:count])

    def edge(self, level: float, least: float = _LEAST_AREA) -> Rings | None:
        """With straight sides and sharp corners found again, for a part's own outline.

        Rings of less area than `least` are left out.
        """
        run, ends = self._rings(level)
        rings = [each + self._origin for each in np.split(run, ends[1:-1]) if len(each) > 4]
        if len(rings) > _MOST_EDGE_RINGS:
            return self.at(level, np.full((1, 1), _EDGE_TOLERANCE, np.float32), least)
        found = [
            smoothed(each[:-1].view(float).reshape(-1, 2), _EDGE_TOLERANCE, True).points[1:]
            for each in rings
            if abs((each[:-1].conj() * each[1:]).imag.sum()) > 2 * least
        ]
        if not found:
            return None
        closings = np.cumsum([len(each) // 3 for each in found])
        return Rings(np.concatenate(found).reshape(-1, 3, 2), closings)

    def _rings(self, level: float) -> tuple[Run, NDArray[np.int64]]:
        """Each ends on its first point again. The second array is where each begins."""
        (points,), (offsets,) = cast("LineReturn_ChunkCombinedOffset", self._lines.lines(level))
        if points is None or offsets is None:
            return np.empty(0, complex), np.zeros(1, np.int64)
        return points.view(complex).ravel(), offsets.astype(np.int64)


@kernel
def _fit(
    points: Run,
    starts: NDArray[np.int64],
    slack: Doubles,
    least: float,
    curves: Run,
    closings: NDArray[np.int64],
) -> int:
    """Cover each ring with the longest cubics that fit. Returns how many rings are worth it."""
    rings = done = 0
    for ring in range(len(starts) - 1):
        run = points[starts[ring] : starts[ring + 1]]
        size = len(run) - 1
        along, area = np.zeros(size + 1), 0.0
        for at in range(size):
            along[at + 1] = along[at] + _length(run[at + 1] - run[at])
            area += ((run[at] - run[0]).conjugate() * (run[at + 1] - run[0])).imag / 2
        if abs(area) < least:
            continue
        leaving, arriving = np.empty(size + 1, np.complex128), np.empty(size + 1, np.complex128)
        turns, reach = np.empty(size + 1), min(_REACH, along[size] / 8)
        for at in range(size + 1):
            arriving[at] = -_way(run, along, at, -1, reach)
            leaving[at] = _way(run, along, at, 1, reach)
            turns[at] = (leaving[at] * arriving[at].conjugate()).real
        is_corner = np.zeros(size + 1, np.bool_)
        for at in range(size + 1):
            is_corner[at] = turns[at] < _CORNER and reach == _REACH
            for step in (-2, -1, 1, 2):
                is_corner[at] &= turns[at] <= turns[(at + step) % size]
            if not is_corner[at]:
                leaving[at] = arriving[at] = _unit(leaving[at] + arriving[at])

        first = 0
        while first < size:
            limit = first + 1
            while limit < size and not is_corner[limit]:
                limit += 1
            good, bad, last = first + 1, limit + 1, min(first + 8, limit)
            while bad - good > 1 + (good - first) // 8:
                ends = leaving[first], arriving[last]
                if _cubic(run, along, slack[starts[ring] :], first, last, ends, curves[done]):
                    good = last
                else:
                    bad = last
                last = (good + bad) // 2 if bad <= limit else min(2 * good - first, limit)
            ends = leaving[first], arriving[good]
            _cubic(run, along, slack[starts[ring] :], first, good, ends, curves[done])
            first, done = good, done + 1
        closings[rings], rings = done, rings + 1
    return rings


@inlined
def _length(vector: complex) -> float:
    """`abs` guards against overflow, at several times the cost."""
    return math.sqrt(vector.real * vector.real + vector.imag * vector.imag)


@inlined
def _unit(vector: complex) -> complex:
    return vector * (1 / max(_length(vector), 1e-9))


@routine
def _way(run: Run, along: Doubles, start: int, step: int, reach: float) -> complex:
    """The direction from a ring's point to one that is `reach` further on, or further back."""
    size, gone = len(run) - 1, 0.0
    at = start % size
    while gone < reach:
        side = at if step > 0 else (at - 1) % size
        gone, at = gone + along[side + 1] - along[side], (at + step) % size
    return _unit(run[at] - run[start])


@routine
def _cubic(
    run: Run,
    along: Doubles,
    slack: Doubles,
    first: int,
    last: int,
    ends: tuple[complex, complex],
    curve: Run,
) -> bool:
    """Write the cubic with these end directions that fits best, and say if it fits well enough.

    Only distances across the line count, so the points need not be matched along it.
    """
    start, end, (leaving, arriving) = run[first], run[last], ends
    length = max(along[last] - along[first], 1e-9)
    aa = bb = 1e-3 * (last - first)
    ab, ay, by = 0.0, aa * length / 3, bb * length / 3
    for at in range(first + 1, last):
        t = (along[at] - along[first]) / length
        across = _unit(run[at + 1] - run[at - 1]).conjugate()
        a = 3 * t * (1 - t) ** 2 * (leaving * across).imag
        b = -3 * t * t * (1 - t) * (arriving * across).imag
        y = ((run[at] - start - t * t * (3 - 2 * t) * (end - start)) * across).imag
        aa, ab, bb, ay, by = aa + a * a, ab + a * b, bb + b * b, ay + a * y, by + b * y
    out = min(max((ay * bb - by * ab) / (aa * bb - ab * ab), length / 6), length / 2)
    back = min(max((by * aa - ay * ab) / (aa * bb - ab * ab), length / 6), length / 2)
    curve[0], curve[1], curve[2] = start + out * leaving, end - back * arriving, end
    for at in range(first + 1, last):
        t, miss = (along[at] - along[first]) / length, 0j
        for _ in range(2):  # Slide to the nearest place on the curve.
            s = 1 - t
            miss = run[at] - (
                s * s * (s * start + 3 * t * curve[0]) + t * t * (3 * s * curve[1] + t * end)
            )
            speed = 3 * (
                s * s * (curve[0] - start)
                + 2 * s * t * (curve[1] - curve[0])
                + t * t * (end - curve[1])
            )
            step = miss * speed.conjugate() * (1 / max(_length(speed) ** 2, 1e-18))
            t, miss = min(max(t + step.real, 0.0), 1.0), step.imag * speed + 0.1 * step.real * speed
        if _length(miss) > slack[at]:
            return False
    return True
