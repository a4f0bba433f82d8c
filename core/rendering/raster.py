"""Where in the plane a picture's blocks, tiles and samples lie."""

from typing import NamedTuple

import numpy as np

from ovule.core.jit import inlined, routine
from ovule.core.rendering import fitting
from ovule.core.rendering.functions import angle, clamp, distance
from ovule.core.rendering.lanes import (
    NARROW,
    WIDE,
    Floats,
    Lanes,
    load_narrow,
    load_wide,
    multiply_add,
    store,
)
from ovule.core.rendering.pruning import Box
from ovule.core.rendering.tape import ANGLE, BATCH, D, X, Y

TILE = NARROW
SPLIT = 4

_TILE_ROWS, _TILE_COLUMNS = np.divmod(np.arange(BATCH, dtype=np.float32), TILE)
_PART_ROWS, _PART_COLUMNS = np.divmod(np.arange(NARROW, dtype=np.float32), SPLIT)


class Raster(NamedTuple):
    """The picture's size in pixels, the rows to paint, and where it lies in the plane."""

    width: int
    height: int
    top: int
    bottom: int
    origin: int
    """The row with which the array to be filled begins."""
    samples: int
    centre_x: float
    centre_y: float
    pixel: float


@inlined
def band_of(raster: Raster, top: int, bottom: int) -> Raster:
    """For those of its rows that lie between the two."""
    return Raster(
        raster.width, raster.height, max(top, raster.top), min(bottom, raster.bottom),
        raster.origin, raster.samples, raster.centre_x, raster.centre_y, raster.pixel,
    )  # fmt: skip


@inlined
def _position(raster: Raster, column: Lanes, row: Lanes) -> tuple[Lanes, Lanes]:
    """From samples, counted from the top left corner. Exactly symmetric about the centre."""
    spacing = raster.pixel / raster.samples
    x = multiply_add(column - raster.width * raster.samples / 2, spacing, raster.centre_x)
    y = multiply_add(row - raster.height * raster.samples / 2, spacing, raster.centre_y)
    return clamp(x), clamp(y)


@inlined
def box_of_parts(raster: Raster, left: int, top: int, side: int) -> Box:
    column = (load_narrow(_PART_COLUMNS, 0) * side + left) * raster.samples
    row = (load_narrow(_PART_ROWS, 0) * side + top) * raster.samples
    span = side * raster.samples
    x_low, y_low = _position(raster, column + 0.5, row + 0.5)
    x_high, y_high = _position(raster, column + (span - 0.5), row + (span - 0.5))
    return x_low, x_high, y_low, y_high


@inlined
def place_points(
    raster: Raster, left: int, top: int, sample: int, others: bool, reads: int, registers: Floats
) -> None:
    """Set the inputs to one sample of each pixel in a tile, or of the `others` than were fitted."""
    row, column = divmod(sample, raster.samples)
    corner = left * raster.samples + column, top * raster.samples + row
    columns, rows = (fitting.COLUMNS, fitting.ROWS) if others else (_TILE_COLUMNS, _TILE_ROWS)
    for lane in range(0, fitting.OTHERS if others else BATCH, WIDE):
        grid = columns[lane:], rows[lane:]
        _place(raster, corner, grid, float(raster.samples), reads, registers[lane:])


@inlined
def place_fitting_points(
    raster: Raster, left: int, top: int, count: int, reads: int, registers: Floats
) -> None:
    """Set the inputs to the points for a polynomial, in so many tiles of a row."""
    grid = fitting.COLUMNS[fitting.OTHERS :], fitting.ROWS[fitting.OTHERS :]
    scale = (TILE * raster.samples - 1) / (TILE - 1)  # From the first sample to the last.
    for tile in range(count):
        corner = (left + tile * TILE) * raster.samples, top * raster.samples
        _place(raster, corner, grid, scale, reads, registers[tile * WIDE :])


@inlined
def broken(points: Floats, angled: int) -> int:
    """The images with an input that is not smooth among one tile's fitting points.

    `d` comes to a point at the origin, and to the left of that `angle` jumps.
    """
    x, y = points[X * BATCH :], points[Y * BATCH :]
    if not (x[0] <= 0 and y[0] <= 0 <= y[WIDE - 1]):
        return 0
    return angled if x[WIDE - 1] < 0 else -1


@routine
def _place(
    raster: Raster,
    corner: tuple[int, int],
    grid: tuple[Floats, Floats],
    scale: float,
    reads: int,
    registers: Floats,
) -> None:
    """`reads` has a bit for each input that is needed."""
    column = multiply_add(load_wide(grid[0], 0), scale, corner[0] + 0.5)
    x, y = _position(raster, column, multiply_add(load_wide(grid[1], 0), scale, corner[1] + 0.5))
    store(registers, X * BATCH, x)
    store(registers, Y * BATCH, y)
    if reads & 1 << D:
        store(registers, D * BATCH, distance(x, y))
    if reads & 1 << ANGLE:
        store(registers, ANGLE * BATCH, angle(x, y))
