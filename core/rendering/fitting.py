"""Where a tile is smooth, 8 × 8 points stand for all of its samples.

A polynomial through Chebyshev's points is close to the best there is, and its last coefficients
tell how close. A thin line could slip between the points, but only if some node is steep there,
which the interpreter notices. On either doubt the rest of the tile is computed too.
"""

from functools import cache

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from ovule.core.jit import inlined
from ovule.core.rendering.functions import (
    ABS,
    CODES,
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
    load_wide,
    multiply_add,
    rearranger,
    store,
)

SIDE = 8
_PIXELS = [0, 1, 3, 6, 9, 12, 14, 15]
"""Along a tile, the nearest to Chebyshev's points."""
_NODES = np.linspace(-1, 1, NARROW)[_PIXELS]
_POINTS = [row * NARROW + column for row in _PIXELS for column in _PIXELS]
_ORDER = [*sorted({*range(NARROW**2)} - {*_POINTS}), *_POINTS]
ROWS, COLUMNS = np.divmod(np.array(_ORDER, np.float32), NARROW)
"""A tile's pixels, with so many `OTHERS` before the points."""
OTHERS = NARROW**2 - SIDE**2
_put_in_order = rearranger(np.argsort(_ORDER).tolist())

_ABOUT_THE_MIDDLE = 27, 36
_DIP = 0.25
"""Between the points a curved z may pass their extremes, by up to this share of its bulge."""
_SHORT_OF_ZERO = 0.8
_BUMP, _SLOPE, _WAVE, _CORNER = (1.8, 0.5), (3, 0.5), (1.5, 0), (0, _SHORT_OF_ZERO)
_LEEWAY = {SIGMOID: _SLOPE, SIN: _WAVE, COS: _WAVE, SQRT: _CORNER, POSITIVE_TANH: _CORNER}
_ROOMS, _SHARES = np.array([_LEEWAY.get(code, _BUMP) for code in CODES.values()], "f4").T.copy()
"""How far z may stray from its value in the middle: so much, plus a share of the way to 0, far from
which a bump or a slope is level. A saw's may go most of the way to its jump."""

TOLERANCE = 0.8 / 255
"""For the last two coefficients. A level then seldom changes, and hardly ever by more than 1."""
_LAST_SHARES = 0.6, 1, 1
"""The one before may be larger, but not by much. In upright or level stripes all rows or columns
are alike, so two coefficients alone can be small by chance."""


@cache
def bases(samples: int) -> Floats:
    """A row for each sample of a pixel: how much each point counts, at each of a tile's pixels.

    One more at the end gives shares of the last coefficients in place of pixels.
    """
    coefficients = np.linalg.inv(chebvander(_NODES, SIDE - 1))
    places = np.linspace(-1, 1, NARROW * samples).reshape(NARROW, samples).T
    last = np.resize(np.diag(_LAST_SHARES) @ coefficients[-3:], (1, NARROW, SIDE))
    tables = np.concatenate([chebvander(places, SIDE - 1) @ coefficients, last])
    return np.ascontiguousarray(tables.transpose(0, 2, 1), np.float32).reshape(samples + 1, -1)


@inlined
def is_gentle(code: int, z: Lanes) -> bool:
    """Whether a node has no corner, jump or narrow bump among the points, given its z at each."""
    if code in (IDENTITY, SQUARE):
        return True
    low, high = extremes(z)
    middle = fill_narrow(lane_of(z, _ABOUT_THE_MIDDLE[0]) + lane_of(z, _ABOUT_THE_MIDDLE[1])) * 0.5
    if code in (ABS, RELU):
        corners = fill_narrow(lane_of(z, 0) + lane_of(z, SIDE**2 - 1)) * 0.5
        dip = abs(middle - corners) * _DIP
        return not (_exceeds(dip, low) and _exceeds(high + dip, fill_narrow(0.0)))
    stray = max(high - middle, middle - low)
    if code == SAW:
        return not _exceeds(stray, (0.5 - abs(middle - round(middle))) * _SHORT_OF_ZERO)
    return not _exceeds(stray, multiply_add(abs(middle), _SHARES[code], _ROOMS[code]))


@inlined
def _exceeds(lanes: Lanes, limit: Lanes) -> int:
    return differing(max(lanes, limit), limit)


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
    most = fill_narrow(tolerance)
    first = second = third = fill_narrow(0.0)
    for row in range(SIDE):
        most = max(most, abs(_blend(last, values, row * SIDE)))
        line = load_narrow(values, row * SIDE)  # Only its first eight lanes count.
        first = multiply_add(line, last[row * NARROW], first)
        second = multiply_add(line, last[row * NARROW + 1], second)
        third = multiply_add(line, last[row * NARROW + 2], third)
    most = max(max(abs(first), abs(second)), max(abs(third), most))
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


@inlined
def complete(values: Floats, tile: Floats) -> None:
    """With one sample a pixel the points are pixels, so their values join the others."""
    store(tile, OTHERS, load_wide(values, 0))
    _put_in_order(tile)
