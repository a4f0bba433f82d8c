"""From a tile's outputs to colours, and from those into the picture."""

import math

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import inlined
from ovule.core.rendering.functions import hsb_channel
from ovule.core.rendering.lanes import (
    WIDE,
    Floats,
    Lanes,
    if_less,
    load_narrow,
    load_wide,
    multiply_add,
    store,
    store_rgb,
    store_rgba,
)
from ovule.core.rendering.raster import TILE, Raster
from ovule.core.rendering.tape import BATCH

RAW, GREY, RGB, HSB, RGBA = range(5)
"""RGBA takes four outputs, of which the colours come multiplied by alpha."""
_CLEAR = 0.5 / 255


@inlined
def add_colour(
    colour: int, outputs: Floats, sample: int, samples: int, rgb: Floats, count: int
) -> None:
    """Add one sample's colour to `rgb`, or to its first channel if it is grey.

    The last sample turns the sum into the mean.
    """
    share = 1 / samples**2 if sample == samples**2 - 1 else 1.0
    for lane in range(0, count, WIDE):
        first = load_wide(outputs, lane)
        red = min(abs(first), 1.0)
        if colour != GREY:
            second = load_wide(outputs, BATCH + lane)
            green = min(abs(second), 1.0)
            blue = min(abs(load_wide(outputs, 2 * BATCH + lane)), 1.0)
            if colour == HSB:
                hue, saturation = (first - math.floor(first)) * 6.0, min(max(second, 0.0), 1.0)
                red = hsb_channel(hue + 5.0, saturation, blue)
                green = hsb_channel(hue + 3.0, saturation, blue)
                blue = hsb_channel(hue + 1.0, saturation, blue)
            _add(rgb, BATCH + lane, green, sample, share)
            _add(rgb, 2 * BATCH + lane, blue, sample, share)
        if colour == RGBA:
            alpha = min(max(load_wide(outputs, 3 * BATCH + lane), 0.0), 1.0)
            _add(rgb, 3 * BATCH + lane, alpha, sample, share)
        _add(rgb, lane, red, sample, share)


@inlined
def _add(sums: Floats, at: int, level: Lanes, sample: int, share: float) -> None:
    store(sums, at, (level + load_wide(sums, at)) * share if sample else level)


@inlined
def unmultiply(rgba: Floats, count: int) -> None:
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
def write_planes(
    raster: Raster,
    left: int,
    top: int,
    side: int,
    flat: bool,
    grey: bool,
    tile: Floats,
    planes: Floats,
) -> None:
    """Copy a tile into the picture, or repeat its first row over a flat square."""
    first_row, end_row, whole, right = _extent(raster, left, top, side)
    for channel in range(len(planes)):
        for y in range(first_row, end_row):
            lane = (0 if grey else channel * BATCH) + (0 if flat else (y - top) * TILE)
            row = planes[channel, y - raster.origin]
            for x in range(left, whole, TILE):
                store(row, x, load_narrow(tile, lane))
            for x in range(whole, right):
                row[x] = tile[lane + x - whole]


@inlined
def write_pixels(
    raster: Raster,
    left: int,
    top: int,
    side: int,
    flat: bool,
    grey: bool,
    rgb: Floats,
    pixels: NDArray[np.uint8],
) -> None:
    """The same, as bytes."""
    channels = pixels.shape[2]
    first_row, end_row, whole, right = _extent(raster, left, top, side)
    for y in range(first_row, end_row):
        lane = 0 if flat else (y - top) * TILE
        row = pixels[y - raster.origin]
        red = round(load_narrow(rgb, lane) * 255.0)
        green = blue = red
        if not grey:
            green = round(load_narrow(rgb, BATCH + lane) * 255.0)
            blue = round(load_narrow(rgb, 2 * BATCH + lane) * 255.0)
        packed = multiply_add(blue, 65536.0, multiply_add(green, 256.0, red))
        if channels == 3 and whole - left == TILE:  # The usual case, without the cost of a loop.
            store_rgb(row, 3 * left, packed)
        elif channels == 3:
            for x in range(left, whole, TILE):
                store_rgb(row, 3 * x, packed)
        else:
            alpha = round(load_narrow(rgb, 3 * BATCH + lane) * 255.0)
            for x in range(left, whole, TILE):
                store_rgba(row, 4 * x, packed, alpha)
        for x in range(whole, right):
            for channel in range(channels):
                level = rgb[(0 if grey else channel * BATCH) + lane + x - whole]
                row[x, channel] = np.rint(level * np.float32(255))
