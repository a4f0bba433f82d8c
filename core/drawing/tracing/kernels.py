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
    """What `paint` finds. `normal` and `slope` are the Gauss–Newton equations of the free shapes.

    `errors` and `owners` (the colour that shows) are by pixel, and the next three by colour: the
    area that shows, the summed difference there, and how much the error would grow without it.
    """

    errors: Floats
    owners: Ints
    areas: Floats
    tints: Floats
    worths: Floats
    normal: Floats
    slope: Floats


class RowScratch(NamedTuple):
    """Scratch space: by pixel, the top three colours' numbers and the soft edges that cross it."""

    layers: Ints
    edges: Floats
    pixel: Floats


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
    total = 0.0
    for channel in range(target.shape[2]):
        total += (target[y, x, channel] - colours[colour, channel]) ** 2
    return total


@routine
def _lay(
    shapes: Floats, k: int, side: float, y: int, axis: float, left: int, right: int, row: RowScratch
) -> None:
    """Lay one copy of shape `k` over a row. Columns 5 and 6 hold its cosine and sine."""
    layers, edges, _ = row
    cx, dy, rx, ry = shapes[k, 0], y + 0.5 - shapes[k, 1], shapes[k, 2], shapes[k, 3]
    cos, sin = shapes[k, 5], shapes[k, 6]
    start, end = _chord(rx + _BLUR, ry + _BLUR, cos, sin, dy)
    solid_start, solid_end = _chord(rx - _BLUR, ry - _BLUR, cos, sin, dy)
    first = axis + min(side * (cx + start), side * (cx + end)) + 0.5
    for x in range(max(left, int(first)), min(right, int(first + end - start))):
        dx = side * (x + 0.5 - axis) - cx
        depth = 1.0
        if not solid_start < dx < solid_end:
            u, v = (dx * cos + dy * sin) / rx, (dy * cos - dx * sin) / ry
            radius = math.sqrt(u * u + v * v) + 1e-9
            steepness = math.sqrt((u / rx) ** 2 + (v / ry) ** 2) + 1e-9
            depth = (1 - radius) * radius / steepness / _BLUR
            count = layers[x, 3]
            if -1 < depth < 1 and count < EDGES:
                rate = 0.75 * (1 - depth * depth) / _BLUR / steepness
                edges[x, count, 0] = rate * (u * cos / rx - v * sin / ry)
                edges[x, count, 1] = rate * (u * sin / rx + v * cos / ry)
                edges[x, count, 2] = rate * u * u / rx
                edges[x, count, 3] = rate * v * v / ry
                edges[x, count, 4] = rate * u * v * (rx / ry - ry / rx)
                edges[x, count, 5] = 0.5 + depth * (0.75 - 0.25 * depth * depth)
                layers[x, 4 + count] = k + 1
                layers[x, 3] = count + 1
        if depth >= 1:
            layers[x, 2], layers[x, 3] = k + 1, 0
        if depth > 0 and layers[x, 0] != k + 1:
            layers[x, 0], layers[x, 1] = k + 1, layers[x, 0]


@routine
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
    layers, edges, pixel = row
    count, error = layers[x, 3], 0.0
    for channel in range(target.shape[2]):
        value = colours[layers[x, 2], channel]
        for i in range(count):
            contrast = colours[layers[x, 4 + i], channel] - value
            value += edges[x, i, 5] * contrast
            for j in range(i):
                pixel[j] *= 1 - edges[x, i, 5]
            pixel[i] = contrast
        miss = target[y, x, channel] - value
        error += miss * miss
        for i in range(count):
            first = slots[layers[x, 4 + i] - 1]
            if first < 0 or pixel[i] == 0:
                continue
            for p in range(5):
                found.slope[first + p] += weight * miss * pixel[i] * edges[x, i, p]
            for j in range(count):
                second = slots[layers[x, 4 + j] - 1]
                if second >= 0:
                    for p in range(5):
                        factor = weight * pixel[i] * pixel[j] * edges[x, i, p]
                        for q in range(5):
                            found.normal[first + p, second + q] += factor * edges[x, j, q]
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
    layers, total = row.layers, 0.0
    for y in range(top, bottom):
        for x in range(left, right):
            layers[x, 0] = layers[x, 1] = layers[x, 2] = layers[x, 3] = 0
        for k in range(len(shapes)):
            if abs(y + 0.5 - shapes[k, 1]) < max(shapes[k, 2], shapes[k, 3]) + _BLUR:
                for copy in range(2 if kinds[k] == PAIRED else 1):
                    _lay(shapes, k, 1.0 - 2 * copy, y, axis, left, right, row)
        for x in range(left, right):
            owner = layers[x, 0]
            error = _misfit(target, y, x, colours, owner)
            if owner:
                beneath = _misfit(target, y, x, colours, layers[x, 1])
                found.worths[owner] += weights[y, x] * (beneath - error)
            found.errors[y, x], found.owners[y, x] = weights[y, x] * error, owner
            if layers[x, 3]:
                error = _blend(target, y, x, weights[y, x], colours, slots, row, found)
            else:
                found.areas[owner] += 1
                for channel in range(target.shape[2]):
                    found.tints[owner, channel] += target[y, x, channel] - colours[owner, channel]
            total += weights[y, x] * error
    return total


@kernel
def sum_gains(
    target: Floats,
    weights: Floats,
    found: Measurements,
    colour: Floats,
    depth: int,
    caution: float,
    sums: Floats,
) -> None:
    """Running sums, by row, of what `colour` would gain if laid over the lowest `depth` shapes."""
    for y in range(target.shape[0]):
        total = 0.0
        for x in range(target.shape[1]):
            if found.owners[y, x] <= depth:
                gain = found.errors[y, x] - weights[y, x] * _misfit(target, y, x, colour, 0)
                total += gain if gain > 0 else caution * gain
            sums[y, x + 1] = total


@inlined
def _between(sums: Floats, y: int, start: float, end: float) -> float:
    last = sums.shape[1] - 1.0
    first, second = min(max(start + 0.5, 0.0), last), min(max(end + 0.5, 0.0), last)
    return float(sums[y, int(second)] - sums[y, int(first)])


@routine
def _gain(
    sums: Floats, axis: float, bounds: Floats, kind: int, rent: float, shape: Floats
) -> float:
    cx, cy, rx, ry = shape[0], shape[1], shape[2], shape[3]
    cos, sin = math.cos(shape[4]), math.sin(shape[4])
    wide = math.sqrt((rx * cos) ** 2 + (ry * sin) ** 2)
    tall = math.sqrt((rx * sin) ** 2 + (ry * cos) ** 2)
    if cx - wide < bounds[0] or cy - tall < bounds[1]:
        return -math.inf
    if cx + wide > bounds[2] or cy + tall > bounds[3]:
        return -math.inf
    total = 0.0
    for y in range(max(0, int(cy - tall + 0.5)), min(len(sums), int(cy + tall + 0.5))):
        start, end = _chord(rx, ry, cos, sin, y + 0.5 - cy)
        start, end = start + cx, end + cx
        if kind == PAIRED:
            start, end = max(start, -end, 0.0), max(end, -start)
            total += _between(sums, y, axis - end, axis - start)
        total += _between(sums, y, axis + start, axis + end)
    return float(total - rent * rx * ry)


@kernel
def climb(
    sums: Floats,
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
        gain = _gain(sums, axis, bounds, kind, rent, trial)
        if gain > best and max(trial[2], trial[3]) < sum(sums.shape):
            best = gain
            for p in range(5):
                shape[p] = trial[p]
    return best
