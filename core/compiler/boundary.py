"""A ring of points as few lines and arcs, and a polygon as a formula over its edges.

An arc is a piece of an ellipse or parabola. Measured from the middle of its chord, in half chords,
with t along the chord and n to its left, it is where

    (t + tilt·n)² + (width·n)² + lean·n = 1.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import kernel, routine

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_LINES_FOR_AN_ARC = 3
"""An arc takes about as many genes as so many lines."""
_HIGHEST_ARC = 0.9
"""In half chords, so that every ring keeps at least three corners."""


@kernel
def fit_spans(
    points: Floats, stops: NDArray[np.bool_], tolerance: float
) -> tuple[Integers, Floats]:
    """Follow the points to within `tolerance`, each span as far as it can go before a stop.

    Returns where the spans begin, and last where they end; and each one's tilt, width and lean.
    A line's are 0.
    """
    ends, arcs = np.empty(len(points), np.int64), np.empty((len(points), 3))
    count = stop = ends[0] = 0
    while ends[count] < len(points) - 1:
        start = ends[count]
        while stop <= start or not (stops[stop] or stop == len(points) - 1):
            stop += 1
        end = by_lines = _reach(points, start, stop, tolerance, False, arcs[count])
        for _ in range(_LINES_FOR_AN_ARC - 1):
            by_lines = _reach(points, by_lines, stop, tolerance, False, arcs[count])
        by_arc = _reach(points, start, stop, tolerance, True, arcs[count]) if by_lines < stop else 0
        if by_arc > by_lines and _is_arc(points, start, by_arc, tolerance, arcs[count]):
            end = by_arc
        else:
            arcs[count, 0] = arcs[count, 1] = arcs[count, 2] = 0.0
        count += 1
        ends[count] = end
    return ends[: count + 1], arcs[:count]


@routine
def _reach(
    points: Floats, start: int, stop: int, tolerance: float, curved: bool, arc: Floats
) -> int:
    """By doubling the span until it fails, then halving the difference."""
    good, bad, step = min(start + 1, stop), stop + 1, 2
    while bad - good > 1:
        end = min(good + step, stop) if bad > stop else (good + bad) // 2
        if _is_line(points, start, end, tolerance) or (
            curved and _is_arc(points, start, end, tolerance, arc)
        ):
            good, step = end, 2 * step
        else:
            bad = end
    return good


@routine
def _on_chord(points: Floats, start: int, end: int, x: float, y: float) -> tuple[float, float]:
    """A point's t and n."""
    dx, dy = points[end, 0] - points[start, 0], points[end, 1] - points[start, 1]
    x, y, scale = x - points[start, 0], y - points[start, 1], 2 / (dx * dx + dy * dy)
    return (x * dx + y * dy) * scale - 1, (y * dx - x * dy) * scale


@routine
def _half_chord(points: Floats, start: int, end: int) -> float:
    return math.hypot(points[end, 0] - points[start, 0], points[end, 1] - points[start, 1]) / 2


@routine
def _is_line(points: Floats, start: int, end: int, tolerance: float) -> bool:
    slack = tolerance / _half_chord(points, start, end)
    for index in range(start + 1, end):
        t, n = _on_chord(points, start, end, points[index, 0], points[index, 1])
        if not (abs(n) <= slack and abs(t) <= 1 + slack):
            return False
    return True


@routine
def _is_arc(points: Floats, start: int, end: int, tolerance: float, arc: Floats) -> bool:
    """Fit `arc` by least squares, and try it on each point and halfway to the next."""
    # Sums of products of the terms n, t·n and n², and of each with 1 − t².
    aa = ab = ac = bb = bc = cc = ar = br = cr = 0.0
    for index in range(start + 1, end):
        t, a = _on_chord(points, start, end, points[index, 0], points[index, 1])
        b, c, rest = t * a, a * a, 1 - t * t
        aa, ab, ac = aa + a * a, ab + a * b, ac + a * c
        bb, bc, cc = bb + b * b, bc + b * c, cc + c * c
        ar, br, cr = ar + a * rest, br + b * rest, cr + c * rest
    # For each weight of n², the other two follow.
    pair = aa * bb - ab * ab
    lean, lean_slope = (ar * bb - br * ab) / pair, (ac * bb - bc * ab) / pair
    cross, cross_slope = (br * aa - ar * ab) / pair, (bc * aa - ac * ab) / pair
    squared = (cr - ac * lean - bc * cross) / (cc - ac * lean_slope - bc * cross_slope)
    if not squared > (cross - cross_slope * squared) ** 2 / 4:
        squared = 0.0  # A hyperbola's other branch would show, so take the nearest parabola.
        for _ in range(4):
            squared = (cross - cross_slope * squared) ** 2 / 4
    lean, tilt = lean - lean_slope * squared, (cross - cross_slope * squared) / 2
    width = math.sqrt(max(squared - tilt * tilt, 0.0))
    arc[0], arc[1], arc[2] = tilt, width, lean

    slack = tolerance / _half_chord(points, start, end)
    for twice in range(2 * start + 1, 2 * end):
        low, high = twice // 2, (twice + 1) // 2
        x, y = (points[low, 0] + points[high, 0]) / 2, (points[low, 1] + points[high, 1]) / 2
        t, n = _on_chord(points, start, end, x, y)
        along = t + tilt * n
        miss = along * along + (width * n) ** 2 + lean * n - 1
        slope = math.hypot(2 * along, 2 * along * tilt + 2 * width * width * n + lean)
        if not (
            abs(miss) <= slack * slope and -slack <= n * math.copysign(1, lean) <= _HIGHEST_ARC
        ):
            return False
    return True


@kernel
def formula(corners: Floats) -> tuple[Integers, Integers, NDArray[np.bool_]]:
    """A simple polygon, with its inside on the left, as ANDs and ORs of its edges' half-planes.

    Returns the gate that each edge feeds, the earlier gate that each gate feeds, and whether each
    gate is an AND. Gate 0 is the polygon. The method is from Dobkin, Guibas, Hershberger and
    Snoeyink (1988).
    """
    count = len(corners)
    edge_gates, parents = np.empty(count, np.int64), np.empty(count, np.int64)
    is_and, chains = np.empty(count, np.bool_), np.empty((count + 2, 3), np.int64)
    # An odd direction, along which corners are unlikely to tie.
    left = _furthest(corners, 0, count, -0.8, -0.6001)
    right = _furthest(corners, left + 1, left + count, 0.8, 0.6001)
    chains[0, 0], chains[0, 1], chains[0, 2] = left, right, 0
    chains[1, 0], chains[1, 1], chains[1, 2] = right, left + count, 0
    gates, waiting, parents[0], is_and[0] = 1, 2, 0, True
    while waiting:
        waiting -= 1
        first, last, gate = chains[waiting, 0], chains[waiting, 1], chains[waiting, 2]
        if last - first == 1:
            edge_gates[first % count] = gate
            continue
        # Cut on the hull of the chain and its two rays, where the new rays will miss it.
        (ax, ay), (bx, by) = _heading(corners, first), _heading(corners, last - 1)
        x, y = (ax - bx, ay - by) if math.hypot(ax - bx, ay - by) > 1e-7 else (-ay, ax)
        cut = _furthest(corners, first + 1, last, x, y)
        (ax, ay), (bx, by) = _heading(corners, cut - 1), _heading(corners, cut)
        is_convex = (ay + by) * x > (ax + bx) * y  # Unlike the turn, this is sure at a flat corner.
        if is_convex != is_and[gate]:
            parents[gates], is_and[gates] = gate, not is_and[gate]
            gate, gates = gates, gates + 1
        for start, end in ((first, cut), (cut, last)):
            chains[waiting, 0], chains[waiting, 1], chains[waiting, 2] = start, end, gate
            waiting += 1
    return edge_gates, parents[:gates], is_and[:gates]


@routine
def _heading(corners: Floats, edge: int) -> tuple[float, float]:
    start, end = edge % len(corners), (edge + 1) % len(corners)
    x, y = corners[end, 0] - corners[start, 0], corners[end, 1] - corners[start, 1]
    return x / math.hypot(x, y), y / math.hypot(x, y)


@routine
def _furthest(corners: Floats, start: int, stop: int, x: float, y: float) -> int:
    best, most = start, -math.inf
    for index in range(start, stop):
        reach = corners[index % len(corners), 0] * x + corners[index % len(corners), 1] * y
        if reach > most:
            best, most = index, reach
    return best
