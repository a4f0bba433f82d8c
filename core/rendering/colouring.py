"""From a tile's outputs to colours, and from those into the picture."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import inlined
from ovule.core.rendering.functions import hsb_channel
from ovule.core.rendering.lanes import (
    WIDE,
    Floats,
    Lanes,
    if_less,
    lane_of,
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
_NUDGE = 0.001
"""Half of one paint over another often lies just between two bytes, where noise must not decide."""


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


class Area(NamedTuple):
    """Where a tile or a flat square goes in the array to be filled."""

    left: int
    right: int
    top: int
    bottom: int
    lane: int
    """That of its first pixel."""
    stride: int
    """From one row's lanes to the next one's: 0 if it is flat."""


@inlined
def area_of(raster: Raster, left: int, top: int, side: int, is_flat: bool) -> Area:
    """As much of a square as is wanted."""
    first, end = max(top, raster.top), min(top + side, raster.bottom)
    lane = 0 if is_flat else (first - top) * TILE + max(-left, 0)
    return Area(
        max(left, 0), min(left + side, raster.width), first - raster.origin, end - raster.origin,
        lane, 0 if is_flat else TILE,
    )  # fmt: skip


@inlined
def write_planes(area: Area, grey: bool, tile: Floats, planes: Floats) -> None:
    """Copy a tile into the picture, or repeat its first row over a flat square."""
    whole = area.right - (area.right - area.left) % TILE
    channels, height, width = planes.shape
    for channel in range(channels):
        lane = area.lane + (0 if grey else channel * BATCH)
        for y in range(area.top, area.bottom):
            row = (channel * height + y) * width
            if area.right - area.left == TILE:  # The usual case, without the cost of a loop.
                store(planes, row + area.left, load_narrow(tile, lane))
            else:
                for x in range(area.left, whole, TILE):
                    store(planes, row + x, load_narrow(tile, lane))
                for x in range(whole, area.right):
                    planes[channel, y, x] = tile[lane + x - whole]
            lane += area.stride


@inlined
def _byte(level: Lanes) -> Lanes:
    return round(multiply_add(level, 255.0, _NUDGE))


@inlined
def _packed(rgb: Floats, lane: int, grey: bool) -> Lanes:
    red = _byte(load_narrow(rgb, lane))
    if grey:
        return red * 0x010101
    green, blue = _byte(load_narrow(rgb, BATCH + lane)), _byte(load_narrow(rgb, 2 * BATCH + lane))
    return multiply_add(blue, 65536.0, multiply_add(green, 256.0, red))


@inlined
def write_pixels(area: Area, grey: bool, rgb: Floats, pixels: NDArray[np.uint8]) -> None:
    """The same, as bytes."""
    _, width, channels = pixels.shape
    if channels == 3 and area.right - area.left == TILE:
        for y in range(area.top, area.bottom):
            packed = _packed(rgb, area.lane + (y - area.top) * area.stride, grey)
            store_rgb(pixels, 3 * (y * width + area.left), packed)
        return
    whole = area.right - (area.right - area.left) % TILE
    for y in range(area.top, area.bottom):
        lane = area.lane + (y - area.top) * area.stride
        packed, alpha = _packed(rgb, lane, grey), _byte(load_narrow(rgb, 3 * BATCH + lane))
        for x in range(area.left, whole, TILE):
            if channels == 3:
                store_rgb(pixels, 3 * (y * width + x), packed)
            else:
                store_rgba(pixels, 4 * (y * width + x), packed, alpha)
        for x in range(whole, area.right):
            word = int(lane_of(packed, x - whole)) | int(lane_of(alpha, x - whole)) << 24
            for channel in range(channels):
                pixels[y, x, channel] = word >> 8 * channel
