"""Walks a picture in square tiles, pruning the tape on the way down.

The picture lies in one block, a block has 4 × 4 parts, and each part is a block in turn, down
to tiles of 16 × 16 pixels: one batch for the interpreter. The blocks depend only on the
picture's size, so a pixel is the same whichever rows are painted with it.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import inlined, kernel
from ovule.core.rendering.functions import (
    POSITIVE_TANH,
    RELU,
    angle,
    clamp,
    distance,
    hsb_channel,
)
from ovule.core.rendering.interpreter import BATCH, STEP, TERM, aligned, run, write_tape
from ovule.core.rendering.lanes import (
    NARROW,
    NO_DENORMALS,
    WIDE,
    Floats,
    Lanes,
    fill_wide,
    if_less,
    load_narrow,
    load_wide,
    multiply_add,
    store,
    store_rgb,
    store_rgba,
    swap_float_mode,
)
from ovule.core.rendering.program import Integers
from ovule.core.rendering.pruning import (
    ANGLE,
    BIAS,
    BOUNDS,
    N_INPUTS,
    D,
    X,
    Y,
    bound_inputs,
    prune,
    survey,
)

TILE = NARROW
SPLIT = 4
RAW, GREY, RGB, HSB, RGBA = range(5)
"""RGBA takes four outputs, of which the colours come multiplied by alpha."""
_CLEAR = 0.5 / 255

_TILE_ROWS, _TILE_COLUMNS = np.divmod(np.arange(BATCH, dtype=np.float32), TILE)
_PART_ROWS, _PART_COLUMNS = np.divmod(np.arange(NARROW, dtype=np.float32), SPLIT)


class Raster(NamedTuple):
    """The picture's size in pixels, the rows to paint, and where it lies in the plane."""

    width: int
    height: int
    top: int
    bottom: int
    samples: int
    centre_x: float
    centre_y: float
    pixel: float


@kernel
def paint(
    program_steps: Integers,
    program_terms: Integers,
    weights: NDArray[np.float64],
    n_outputs: int,
    colour: int,
    raster_fields: tuple[int, int, int, int, int, float, float, float],
    planes: Floats,
    pixels: NDArray[np.uint8],
) -> None:
    """Fill whichever is not empty: `planes` (channel, row, column) or `pixels` (the channel last).

    The raster comes as a plain tuple, which numba takes in many times faster than a named one.
    """
    raster = Raster(*raster_fields)
    levels, side = 1, TILE  # `side` is that of the current block's parts.
    while side * SPLIT < max(raster.width, raster.height):
        levels, side = levels + 1, side * SPLIT

    # Each level holds a block's tape and survey; the one past the last holds a tile's tape.
    size, n_inputs = len(program_steps), int(np.int64(N_INPUTS))
    steps = np.empty((levels + 1, size), STEP)
    terms = np.empty((levels + 1, len(program_terms)), TERM)
    lengths, next_part = np.empty(levels + 1, np.int64), np.empty(levels + 1, np.int64)
    bounds = aligned(levels * size * BOUNDS)
    needed, moved_to = np.empty(levels * size, np.int32), np.empty(size, np.int32)
    memory = aligned((4 + size) * BATCH)
    rgb, registers = memory[: 4 * BATCH], memory[4 * BATCH :]

    write_tape(program_steps, program_terms, weights, steps[0], terms[0])
    prunable = reads_d = reads_angle = False
    for index in range(size):
        prunable |= steps[0, index].code in (RELU, POSITIVE_TANH)
    for index in range(len(program_terms)):
        reads_d |= terms[0, index].source == D
        reads_angle |= terms[0, index].source == ANGLE
    for lane in range(0, BATCH, WIDE):
        store(registers, BIAS * BATCH + lane, fill_wide(1.0))

    mode = swap_float_mode(NO_DENORMALS)
    level = left = top = int(np.int64(0))  # A literal 0 would compile each routine twice.
    lengths[0], next_part[0] = size, 0
    while level >= 0:
        part = next_part[level]
        if part == SPLIT * SPLIT:
            level, side = level - 1, side * SPLIT
            left, top = left - left % (side * SPLIT), top - top % (side * SPLIT)
            continue
        next_part[level] += 1
        block_bounds, block_needed = bounds[level * size * BOUNDS :], needed[level * size :]
        block_steps = steps[level, : lengths[level] if prunable else 0]
        if prunable and part == 0:
            _bound_parts(raster, left, top, side, block_bounds)
            survey(block_steps, terms[level], n_outputs, block_bounds, block_needed)

        x, y = left + part % SPLIT * side, top + part // SPLIT * side
        if x >= raster.width or y >= raster.bottom or y + side <= raster.top:
            continue
        tape = level + 1 if prunable else 0
        if prunable:
            lengths[tape] = prune(
                block_steps, terms[level], n_outputs, block_bounds, block_needed, part,
                steps[tape], terms[tape], moved_to,
            )  # fmt: skip
        part_steps = steps[tape, : lengths[tape]]
        flat = part_steps[-1].end == 0  # No terms are left, so one point stands for all.
        if side > TILE and not flat:
            level, left, top, side = level + 1, x, y, side // SPLIT
            next_part[level] = 0
            continue

        outputs = registers[(len(part_steps) - n_outputs) * BATCH :]
        count = 1 if flat else min(TILE, raster.bottom - y) * TILE
        samples = 1 if flat else raster.samples
        for sample in range(samples * samples):
            if not flat:
                _place_points(raster, x, y, sample, reads_d, reads_angle, registers)
            run(part_steps, terms[tape], registers, n_inputs, count)
            if colour != RAW:
                _add_colour(colour, outputs, sample, samples, rgb, count)
        if colour == RGBA:
            _unmultiply(rgb, count)
        if len(pixels):
            _write_pixels(raster, x, y, side, flat, rgb, pixels)
        else:
            _write_planes(raster, x, y, side, flat, outputs if colour == RAW else rgb, planes)
    swap_float_mode(mode)


@inlined
def _position(raster: Raster, column: Lanes, row: Lanes) -> tuple[Lanes, Lanes]:
    """From samples, counted from the top left corner. Exactly symmetric about the centre."""
    spacing = raster.pixel / raster.samples
    x = multiply_add(column - raster.width * raster.samples / 2, spacing, raster.centre_x)
    y = multiply_add(row - raster.height * raster.samples / 2, spacing, raster.centre_y)
    return clamp(x), clamp(y)


@inlined
def _bound_parts(raster: Raster, left: int, top: int, side: int, bounds: Floats) -> None:
    column = (load_narrow(_PART_COLUMNS, 0) * side + left) * raster.samples
    row = (load_narrow(_PART_ROWS, 0) * side + top) * raster.samples
    span = side * raster.samples
    x_low, y_low = _position(raster, column + 0.5, row + 0.5)
    x_high, y_high = _position(raster, column + (span - 0.5), row + (span - 0.5))
    bound_inputs(bounds, x_low, x_high, y_low, y_high)


@inlined
def _place_points(
    raster: Raster, left: int, top: int, sample: int, d: bool, polar: bool, registers: Floats
) -> None:
    """Set the inputs to one of the samples of each pixel in a tile."""
    first_column = left * raster.samples + sample % raster.samples + 0.5
    first_row = top * raster.samples + sample // raster.samples + 0.5
    for lane in range(0, BATCH, WIDE):
        column = multiply_add(load_wide(_TILE_COLUMNS, lane), raster.samples, first_column)
        row = multiply_add(load_wide(_TILE_ROWS, lane), raster.samples, first_row)
        x, y = _position(raster, column, row)
        store(registers, X * BATCH + lane, x)
        store(registers, Y * BATCH + lane, y)
        if d:
            store(registers, D * BATCH + lane, distance(x, y))
        if polar:
            store(registers, ANGLE * BATCH + lane, angle(x, y))


@inlined
def _add_colour(
    colour: int, outputs: Floats, sample: int, samples: int, rgb: Floats, count: int
) -> None:
    """Add one sample's colour to `rgb`. The last one turns the sum into the mean."""
    for lane in range(0, count, WIDE):
        first = load_wide(outputs, lane)
        red = green = blue = min(abs(first), 1.0)
        if colour != GREY:
            second = load_wide(outputs, BATCH + lane)
            green = min(abs(second), 1.0)
            blue = min(abs(load_wide(outputs, 2 * BATCH + lane)), 1.0)
            if colour == HSB:
                hue, saturation = (first - math.floor(first)) * 6.0, min(max(second, 0.0), 1.0)
                red = hsb_channel(hue + 5.0, saturation, blue)
                green = hsb_channel(hue + 3.0, saturation, blue)
                blue = hsb_channel(hue + 1.0, saturation, blue)
        share = 1 / samples**2 if sample == samples**2 - 1 else 1.0
        if colour == RGBA:
            alpha = min(max(load_wide(outputs, 3 * BATCH + lane), 0.0), 1.0)
            if sample > 0:
                alpha = (alpha + load_wide(rgb, 3 * BATCH + lane)) * share
            store(rgb, 3 * BATCH + lane, alpha)
        if sample > 0:
            red = (red + load_wide(rgb, lane)) * share
            green = (green + load_wide(rgb, BATCH + lane)) * share
            blue = (blue + load_wide(rgb, 2 * BATCH + lane)) * share
        store(rgb, lane, red)
        store(rgb, BATCH + lane, green)
        store(rgb, 2 * BATCH + lane, blue)


@inlined
def _unmultiply(rgba: Floats, count: int) -> None:
    """To straight alpha, once the samples are averaged. What rounds to clear is black."""
    for lane in range(0, count, WIDE):
        alpha = load_wide(rgba, 3 * BATCH + lane)
        gain = if_less(alpha, _CLEAR, 0.0, 1.0 / alpha)
        for at in range(lane, 3 * BATCH, BATCH):
            store(rgba, at, min(load_wide(rgba, at) * gain, 1.0))


@inlined
def _extent(raster: Raster, left: int, top: int, side: int) -> tuple[int, int, int, int]:
    """The wanted rows of a square, where its whole tiles end, and where it ends."""
    right = min(left + side, raster.width)
    return max(top, raster.top), min(top + side, raster.bottom), right - right % TILE, right


@inlined
def _write_planes(
    raster: Raster, left: int, top: int, side: int, flat: bool, tile: Floats, planes: Floats
) -> None:
    """Copy a tile into the picture, or repeat its first row over a flat square."""
    first_row, end_row, whole, right = _extent(raster, left, top, side)
    for channel in range(len(planes)):
        for y in range(first_row, end_row):
            lane = channel * BATCH + (0 if flat else (y - top) * TILE)
            row = planes[channel, y - raster.top]
            for x in range(left, whole, TILE):
                store(row, x, load_narrow(tile, lane))
            for x in range(whole, right):
                row[x] = tile[lane + x - whole]


@inlined
def _write_pixels(
    raster: Raster,
    left: int,
    top: int,
    side: int,
    flat: bool,
    rgb: Floats,
    pixels: NDArray[np.uint8],
) -> None:
    """The same, as bytes."""
    channels = pixels.shape[2]
    first_row, end_row, whole, right = _extent(raster, left, top, side)
    for y in range(first_row, end_row):
        lane = 0 if flat else (y - top) * TILE
        row = pixels[y - raster.top]
        red = round(load_narrow(rgb, lane) * 255.0)
        green = round(load_narrow(rgb, BATCH + lane) * 255.0)
        blue = round(load_narrow(rgb, 2 * BATCH + lane) * 255.0)
        packed = multiply_add(blue, 65536.0, multiply_add(green, 256.0, red))
        if channels == 3:
            for x in range(left, whole, TILE):
                store_rgb(row, 3 * x, packed)
        else:
            alpha = round(load_narrow(rgb, 3 * BATCH + lane) * 255.0)
            for x in range(left, whole, TILE):
                store_rgba(row, 4 * x, packed, alpha)
        for x in range(whole, right):
            for channel in range(channels):
                row[x, channel] = np.rint(rgb[channel * BATCH + lane + x - whole] * np.float32(255))
