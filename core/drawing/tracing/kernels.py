"""The tracer's inner loops. Lengths are in pixels, and x is measured from the mirror line.

A shape is a row of centre x and y, two radii and an angle in radians. Colour 0 is the ground's,
and colour k + 1 that of shape k.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import inlined, kernel, routine

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

SINGLE, PAIRED, CENTRED = range(3)
"""The kinds of shape: on its own, with a mirror image, or upright on the mirror line."""
THINNEST = 0.8
EDGES = 6
"""How many soft edges can cross in one pixel."""
_BLUR = 0.85


class Measurements(NamedTuple):
    """What `paint` finds: the first three if no shape is free, and else the rest.

    `errors` and `owners` (the colour that shows) are by pixel, and the next three by colour: how
    much the error would grow without it, and for a free one the area that shows and the summed
    difference there. `normal` and `slope` are the Gauss–Newton equations of the free shapes.
    """

    errors: Floats
    owners: Ints
    worths: Floats
    areas: Floats
    tints: Floats
    normal: Floats
    slope: Floats


class RowScratch(NamedTuple):
    """What lies on each pixel of a row."""

    top: NDArray[np.int32]
    """The colour that shows."""
    second: NDArray[np.int32]
    """The one that would show without it."""
    solid: NDArray[np.int32]
    """The highest that covers all of the pixel."""
    counts: NDArray[np.int32]
    """How many soft edges lie on that."""
    colours: NDArray[np.int32]
    """By edge, its colour."""
    edges: Floats
    """By edge, how fast its cover changes with each of the shape's numbers, and last its cover."""
    contrasts: Floats
    """By edge, for one pixel at a time: how much of its colour comes through."""

    @classmethod
    def of_width(cls, width: int) -> "RowScratch":
        top, second, solid, counts = np.empty((4, width), np.int32)
        colours, edges = np.empty((width, EDGES), np.int32), np.empty((width, EDGES, 6))
        return cls(top, second, solid, counts, colours, edges, np.empty(EDGES))


class Gains(NamedTuple):
    """What a `colour` would gain if laid over the lowest `depth` shapes. `caution` weighs harm."""

    target: Floats
    weights: Floats
    errors: Floats
    owners: Ints
    colour: Floats
    depth: int
    caution: float
    sums: Floats
    """Running along each row. Most rows are never reached, so each is summed when it first is."""
    is_summed: NDArray[np.bool_]


@inlined
def _chord(rx: float, ry: float, cos: float, sin: float, dy: float) -> tuple[float, float]:
    """Where the row `dy` below an ellipse's centre enters and leaves it."""
    reach = (rx * sin) ** 2 + (ry * cos) ** 2
    if dy * dy >= reach or rx <= 0 or ry <= 0:
        return 0.0, 0.0
    middle = dy * cos * sin * (rx * rx - ry * ry) / reach
    half = rx * ry * math.sqrt(reach - dy * dy) / reach
    return middle - half, middle + half


@inlined
def _misfit(target: Floats, y: int, x: int, colours: Floats, colour: int) -> float:
    total: float = (target[y, x, 0] - colours[colour, 0]) ** 2
    if target.shape[2] == 3:  # Spelt out, as a loop this short costs more than its body.
        total += (target[y, x, 1] - colours[colour, 1]) ** 2
        total += (target[y, x, 2] - colours[colour, 2]) ** 2
    return total


@inlined
def _unsigned(index: int) -> int:
    """Spares the test for a negative index, so that a loop can use vectors."""
    return np.uintp(index)  # type: ignore[return-value]


@inlined
def _lay_rim(
    shapes: Floats, k: int, is_free: bool, x: int, dx: float, dy: float, row: RowScratch
) -> None:
    """Lay shape `k` over a pixel near its edge, at (dx, dy) from its centre."""
    colour, rx, ry, cos, sin = k + 1, shapes[k, 2], shapes[k, 3], shapes[k, 5], shapes[k, 6]
    u, v = (dx * cos + dy * sin) / rx, (dy * cos - dx * sin) / ry
    radius = math.sqrt(u * u + v * v) + 1e-9
    steepness = math.sqrt((u / rx) ** 2 + (v / ry) ** 2) + 1e-9
    depth = (1 - radius) * radius / steepness / _BLUR
    edges, count = row.edges, row.counts[x]
    if depth >= 1:
        row.solid[x], row.counts[x] = colour, 0
    elif depth > -1 and count < EDGES:
        if is_free:
            rate = 0.75 * (1 - depth * depth) / _BLUR / steepness
            edges[x, count, 0] = rate * (u * cos / rx - v * sin / ry)
            edges[x, count, 1] = rate * (u * sin / rx + v * cos / ry)
            edges[x, count, 2] = rate * u * u / rx
            edges[x, count, 3] = rate * v * v / ry
            edges[x, count, 4] = rate * u * v * (rx / ry - ry / rx)
        edges[x, count, 5] = 0.5 + depth * (0.75 - 0.25 * depth * depth)
        row.colours[x, count], row.counts[x] = colour, count + 1
    if depth > 0 and row.top[x] != colour:
        row.top[x], row.second[x] = colour, row.top[x]


@inlined
def _lay(
    shapes: Floats,
    k: int,
    is_free: bool,
    side: float,
    y: int,
    axis: float,
    left: int,
    right: int,
    row: RowScratch,
) -> None:
    """Lay one copy of shape `k` over a row. Columns 5 and 6 hold its cosine and sine."""
    cx, dy, rx, ry = shapes[k, 0], y + 0.5 - shapes[k, 1], shapes[k, 2], shapes[k, 3]
    colour, cos, sin = k + 1, shapes[k, 5], shapes[k, 6]
    start, end = _chord(rx + _BLUR, ry + _BLUR, cos, sin, dy)
    first = axis + min(side * (cx + start), side * (cx + end)) + 0.5
    left, right = max(left, int(first)), min(right, int(first + end - start))
    if left >= right:
        return
    solid_start, solid_end = _chord(rx - _BLUR, ry - _BLUR, cos, sin, dy)
    # The rim is laid from either end, which leaves the solid middle.
    for from_left in (True, False):
        while left < right:
            rim = left if from_left else right - 1
            dx = side * (rim + 0.5 - axis) - cx
            if dx > solid_start and dx < solid_end:
                break
            _lay_rim(shapes, k, is_free, _unsigned(rim), dx, dy, row)
            left, right = (left + 1, right) if from_left else (left, right - 1)
    top, second, solid, counts = row.top, row.second, row.solid, row.counts
    for x in range(_unsigned(left), _unsigned(right)):
        second[x] = second[x] if top[x] == colour else top[x]
        top[x], solid[x], counts[x] = colour, colour, 0


@inlined
def _blend(
    target: Floats,
    y: int,
    x: int,
    weight: float,
    colours: Floats,
    slots: Ints,
    row: RowScratch,
    found: Measurements,
) -> float:
    """The error of a pixel that soft edges cross. Adds how it changes with them to `found`."""
    edges, contrasts, count, error = row.edges, row.contrasts, row.counts[x], 0.0
    for channel in range(target.shape[2]):
        value = colours[row.solid[x], channel]
        for i in range(count):
            contrast = colours[row.colours[x, i], channel] - value
            value += edges[x, i, 5] * contrast
            for j in range(i):
                contrasts[j] *= 1 - edges[x, i, 5]
            contrasts[i] = contrast
        miss = target[y, x, channel] - value
        error += miss * miss
        for i in range(count):
            first = slots[row.colours[x, i] - 1]
            if first < 0 or contrasts[i] == 0:
                continue
            for p in range(5):
                found.slope[first + p] += weight * miss * contrasts[i] * edges[x, i, p]
            for j in range(count):
                second = slots[row.colours[x, j] - 1]
                if second >= 0:
                    for p in range(5):
                        factor = weight * contrasts[i] * contrasts[j] * edges[x, i, p]
                        for q in range(5):
                            at = _unsigned(first + p), _unsigned(second + q)
                            found.normal[at] += factor * edges[x, j, q]
    return error


@kernel
def paint(
    target: Floats,
    weights: Floats,
    axis: float,
    window: tuple[int, int, int, int],
    shapes: Floats,
    kinds: Ints,
    colours: Floats,
    slots: Ints,
    row: RowScratch,
    found: Measurements,
) -> float:
    """The weighted error in `window`. `slots` gives the free shapes' places in the equations."""
    left, top, right, bottom = window
    is_refining, is_coloured, total = len(found.slope) > 0, target.shape[2] == 3, 0.0
    for y in range(top, bottom):
        for x in range(_unsigned(left), _unsigned(right)):
            row.top[x] = row.second[x] = row.solid[x] = row.counts[x] = 0
        for k in range(len(shapes)):
            if abs(y + 0.5 - shapes[k, 1]) < max(shapes[k, 2], shapes[k, 3]) + _BLUR:
                for copy in range(2 if kinds[k] == PAIRED else 1):
                    _lay(shapes, k, slots[k] >= 0, 1.0 - 2 * copy, y, axis, left, right, row)
        for x in range(_unsigned(left), _unsigned(right)):
            owner, weight = row.top[x], weights[y, x]
            error = _misfit(target, y, x, colours, owner)
            if not is_refining:
                if owner:
                    beneath = _misfit(target, y, x, colours, row.second[x])
                    found.worths[owner] += weight * (beneath - error)
                found.errors[y, x], found.owners[y, x] = weight * error, owner
            if row.counts[x]:
                error = _blend(target, y, x, weight, colours, slots, row, found)
            elif is_refining and is_coloured and owner and slots[owner - 1] >= 0:
                found.areas[owner] += 1
                for channel in range(3):
                    found.tints[owner, channel] += target[y, x, channel] - colours[owner, channel]
            total += weight * error
    return total


@inlined
def _sum_row(gains: Gains, y: int) -> None:
    target, weights, errors, owners, colour, depth, caution, sums, is_summed = gains
    total, is_summed[y] = 0.0, True
    for x in range(target.shape[1]):
        if owners[y, x] <= depth:
            gain = errors[y, x] - weights[y, x] * _misfit(target, y, x, colour, 0)
            total += gain if gain > 0 else caution * gain
        sums[y, x + 1] = total


@inlined
def _between(sums: Floats, y: int, start: float, end: float) -> float:
    last = sums.shape[1] - 1.0
    first, second = min(max(start + 0.5, 0.0), last), min(max(end + 0.5, 0.0), last)
    return float(sums[y, int(second)] - sums[y, int(first)])


@routine
def _gain(
    gains: Gains, axis: float, bounds: Floats, kind: int, rent: float, shape: Floats
) -> float:
    cx, cy, rx, ry = shape[0], shape[1], shape[2], shape[3]
    cos, sin = math.cos(shape[4]), math.sin(shape[4])
    wide = math.sqrt((rx * cos) ** 2 + (ry * sin) ** 2)
    tall = math.sqrt((rx * sin) ** 2 + (ry * cos) ** 2)
    if cx - wide < bounds[0] or cy - tall < bounds[1]:
        return -math.inf
    if cx + wide > bounds[2] or cy + tall > bounds[3]:
        return -math.inf
    sums, total = gains.sums, 0.0
    for y in range(max(0, int(cy - tall + 0.5)), min(len(sums), int(cy + tall + 0.5))):
        if not gains.is_summed[y]:
            _sum_row(gains, y)
        start, end = _chord(rx, ry, cos, sin, y + 0.5 - cy)
        start, end = start + cx, end + cx
        if kind == PAIRED:
            start, end = max(start, -end, 0.0), max(end, -start)
            total += _between(sums, y, axis - end, axis - start)
        total += _between(sums, y, axis + start, axis + end)
    return float(total - rent * rx * ry)


@kernel
def climb(
    gains: Gains,
    axis: float,
    bounds: Floats,
    kind: int,
    rent: float,
    dice: Floats,
    shape: Floats,
    trial: Floats,
) -> float:
    """Nudge `shape` once for each row of `dice`, keeping what gains more. Returns its gain.

    It pays `rent` on the product of its radii.
    """
    best = -math.inf
    for throw in range(len(dice)):
        for p in range(5):
            trial[p] = shape[p]
        move, step, anchor = int(dice[throw, 0]), dice[throw, 1], dice[throw, 2]
        cos, sin = math.cos(shape[4]), math.sin(shape[4])
        along = across = 0.0
        # One end stays put, so that a shape can grow away from an edge that it already fits.
        if move & 1:
            trial[2] = max(THINNEST, shape[2] + step * (shape[2] + 2))
            along = anchor * (trial[2] - shape[2])
        if move & 2:
            trial[3] = max(THINNEST, shape[3] + step * (shape[3] + 2))
            across = dice[throw, 3] * (trial[3] - shape[3])
        if move & 4:
            turn = dice[throw, 4] * min(1.0, 2 * min(shape[2], shape[3]) / max(shape[2], shape[3]))
            trial[4] += turn
            across += anchor * turn * shape[2] * (shape[2] > shape[3])
            along += anchor * turn * shape[3] * (shape[3] > shape[2])
        if not move:
            along, across = step * shape[2], dice[throw, 4] * shape[3]
        trial[0] += along * cos - across * sin
        trial[1] += along * sin + across * cos
        if kind == CENTRED:
            trial[0] = trial[4] = 0.0
        gain = _gain(gains, axis, bounds, kind, rent, trial)
        if gain > best and max(trial[2], trial[3]) < sum(gains.sums.shape):
            best = gain
            for p in range(5):
                shape[p] = trial[p]
    return best
