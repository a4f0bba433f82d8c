"""Where a tile is smooth, 8 × 8 points stand for all of its samples.

A polynomial through Chebyshev's points is close to the best there is, and its last coefficients
tell how close. A thin line could slip between the points, but only if some node is steep there,
which the interpreter notices. Either doubt sends the tile back to be computed in full.
"""

from functools import cache

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from ovule.core.jit import inlined
from ovule.core.rendering.functions import (
    ABS,
    COS,
    IDENTITY,
    POSITIVE_TANH,
    RELU,
    SAW,
    SIGMOID,
    SIN,
    SQRT,
    SQUARE,
)
from ovule.core.rendering.lanes import (
    NARROW,
    Floats,
    Lanes,
    differing,
    extremes,
    fill_narrow,
    lane_of,
    load_narrow,
    multiply_add,
    store,
)

SIDE = 8
_NODES = -np.cos(np.pi * np.arange(SIDE) / (SIDE - 1))
ROWS, COLUMNS = np.array(np.meshgrid(*[(_NODES + 1) / 2] * 2, indexing="ij"), "f4").reshape(2, -1)
"""The points, from 0 at a tile's first sample to 1 at its last."""

_ABOUT_THE_MIDDLE = 27, 36
_WAVE, _SLOPE, _BUMP, _SHORT_OF_ZERO, _LEVEL = 3.0, 3.0, 1.8, 0.8, 0.5
"""How far z may stray from its value in the middle: so much in a sine, a sigmoid and any other, or
this share of the way to a jump. Far from 0 the last two are level, which adds this share of it."""

TOLERANCE = 0.8 / 255
"""For the last two coefficients. A level then seldom changes, and hardly ever by more than 1."""


@cache
def bases(samples: int) -> Floats:
    """A row for each sample of a pixel: how much each point counts, at each of a tile's pixels.

    One more at the end gives the last two coefficients in place of pixels.
    """
    coefficients = np.linalg.inv(chebvander(_NODES, SIDE - 1))
    places = np.linspace(-1, 1, NARROW * samples).reshape(NARROW, samples).T
    last = np.resize(coefficients[-2:], (1, NARROW, SIDE))
    tables = np.concatenate([chebvander(places, SIDE - 1) @ coefficients, last])
    return np.ascontiguousarray(tables.transpose(0, 2, 1), np.float32).reshape(samples + 1, -1)


@inlined
def is_gentle(code: int, z: Lanes) -> bool:
    """Whether a node has no corner, jump or narrow bump among the points, given its z at each."""
    if code in (IDENTITY, SQUARE):
        return True
    low, high = extremes(z)
    if code in (ABS, RELU):
        return not (differing(max(low, 0.0), low) and differing(min(high, 0.0), high))
    middle = fill_narrow(lane_of(z, _ABOUT_THE_MIDDLE[0]) + lane_of(z, _ABOUT_THE_MIDDLE[1])) * 0.5
    if code in (SQRT, POSITIVE_TANH):
        room = abs(middle) * _SHORT_OF_ZERO
    elif code == SAW:
        room = (0.5 - abs(middle - round(middle))) * _SHORT_OF_ZERO
    elif code in (SIN, COS):
        room = fill_narrow(_WAVE)
    else:
        room = multiply_add(abs(middle), _LEVEL, _SLOPE if code == SIGMOID else _BUMP)
    return not differing(max(max(high - middle, middle - low), room), room)


@inlined
def _blend(lanes: Floats, factors: Floats, first: int) -> Lanes:
    """The sum of eight rows of lanes, each times its factor."""
    total = fill_narrow(0.0)
    for at in range(SIDE):
        total = multiply_add(load_narrow(lanes, at * NARROW), factors[first + at], total)
    return total


@inlined
def fits(values: Floats, last: Floats, tolerance: float) -> bool:
    """Whether the last coefficients are small, along each row and each column."""
    most, first, second = fill_narrow(tolerance), fill_narrow(0.0), fill_narrow(0.0)
    for row in range(SIDE):
        most = max(most, abs(_blend(last, values, row * SIDE)))
        line = load_narrow(values, row * SIDE)  # Only its first eight lanes count.
        first = multiply_add(line, last[row * NARROW], first)
        second = multiply_add(line, last[row * NARROW + 1], second)
    most = max(max(abs(first), abs(second)), most)
    return not differing(most, fill_narrow(tolerance)) & (2**SIDE - 1)


@inlined
def interpolate(values: Floats, across: Floats, down: Floats, tile: Floats) -> None:
    """One sample of each of a tile's pixels, with the bases for its place in them."""
    rows = (
        _blend(across, values, 0), _blend(across, values, SIDE),
        _blend(across, values, 2 * SIDE), _blend(across, values, 3 * SIDE),
        _blend(across, values, 4 * SIDE), _blend(across, values, 5 * SIDE),
        _blend(across, values, 6 * SIDE), _blend(across, values, 7 * SIDE),
    )  # fmt: skip
    for y in range(NARROW):
        total = fill_narrow(0.0)
        for row in range(SIDE):
            total = multiply_add(rows[row], down[row * NARROW + y], total)
        store(tile, y * NARROW, total)
