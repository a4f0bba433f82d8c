"""Walks a tape's images in square tiles, doing as little in each as will do.

An image lies in one block, a block has 4 × 4 parts, and each part is a block in turn, down to
tiles of 16 × 16 pixels: one batch for the interpreter. On the way down the tape is pruned. Each
image is then flat in a part, or smooth enough in a tile for a polynomial, or computed in full.
The blocks depend only on the picture's size, so a pixel is the same whichever rows and siblings
are painted with it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import inlined, kernel, plain, routine
from ovule.core.rendering.colouring import (
    GREY,
    HSB,
    RAW,
    RGBA,
    add_colour,
    area_of,
    unmultiply,
    write_pixels,
    write_planes,
)
from ovule.core.rendering.fitting import OTHERS, TOLERANCE, complete, fits, interpolate
from ovule.core.rendering.interpreter import aligned, run
from ovule.core.rendering.lanes import (
    NO_DENORMALS,
    WIDE,
    Floats,
    claim,
    fill_wide,
    load_wide,
    lowest_bit,
    store,
    swap_float_mode,
)
from ovule.core.rendering.mirroring import flip, mirror_pixels, mirror_planes
from ovule.core.rendering.program import Integers
from ovule.core.rendering.pruning import BOUNDS, edged_images, most_terms, prune, survey
from ovule.core.rendering.raster import (
    SPLIT,
    TILE,
    Raster,
    band_of,
    box_of_parts,
    broken,
    place_fitting_points,
    place_points,
)
from ovule.core.rendering.tape import ANGLE, BATCH, BIAS, N_INPUTS, STEP, TERM, D, Records

_CHANNELS = 4
_ZERO, _INPUTS = map(plain, (0, N_INPUTS))


class _Pictures(NamedTuple):
    """What is to be painted, and where."""

    n_outputs: int
    colours: Integers
    places: Integers
    planes: Floats
    pixels: NDArray[np.uint8]


class _Levels(NamedTuple):
    """For each level of blocks: its survey, and the tape that is left for its current part."""

    steps: Records
    terms: Records
    lengths: NDArray[np.int64]
    surveyed: NDArray[np.int64]
    next_part: NDArray[np.int64]
    unpainted: NDArray[np.int64]
    bounds: Floats
    runs: NDArray[np.int64]
    room: NDArray[np.int64]


class _Tile(NamedTuple):
    registers: Floats
    outputs: Floats
    """The registers from the outputs' on."""
    reads: int
    """A bit for each input that the tape reads."""
    angled: int
    """The images that read `angle`."""
    bases: Floats
    smooth: NDArray[np.int64]
    """For each tile in a row, the images for which the values in `fitted` are enough."""
    fitted: Floats
    sums: Floats


@kernel
def paint(
    steps: Records,
    terms: Records,
    n_registers: int,
    n_outputs: int,
    images: int,
    halved: int,
    prunes: bool,
    bases: Floats,
    colours: Integers,
    places: Integers,
    raster_fields: tuple[int, int, int, int, int, int, float, float, float],
    bands: NDArray[np.int64],
    planes: Floats,
    pixels: NDArray[np.uint8],
) -> None:
    """Fill whichever is not empty: `planes` (channel, row, column), or each picture's place in
    `pixels` (place, row, column, channel). Without `bases`, nothing is fitted.

    `bands` has the top of the next band of rows and their depth, and other threads may share it.
    The raster comes as a plain tuple, which numba takes in many times faster than a named one.
    """
    raster = Raster(*raster_fields)
    depth, side = 1, TILE
    while side * SPLIT < max(raster.width, raster.height):
        depth, side = depth + 1, side * SPLIT
    size = len(steps) if prunes else 0
    counts, numbers = np.empty((4, depth), np.int64), np.empty((depth + 2) * size, np.int64)
    levels = _Levels(
        np.empty((depth, size), STEP), np.empty((depth, most_terms(steps, terms) * prunes), TERM),
        counts[0], counts[1], counts[2], counts[3],
        aligned(depth * size * BOUNDS), numbers[2 * size :], numbers,
    )  # fmt: skip
    registers = aligned((n_registers + _CHANNELS) * BATCH)  # Unused channels are read too.
    room = 2 * len(colours) * _CHANNELS * BATCH
    reads = (steps[D].images != 0) << D | (steps[ANGLE].images != 0) << ANGLE
    tile = _Tile(
        registers, registers[N_INPUTS * BATCH :], reads, steps[ANGLE].images,
        bases, np.empty(SPLIT, np.int64), aligned(room), aligned(room),
    )  # fmt: skip
    for lane in range(0, BATCH, WIDE):
        store(registers, BIAS * BATCH + lane, fill_wide(1.0))
    pictures = _Pictures(n_outputs, colours, places, planes, pixels)
    mode = swap_float_mode(NO_DENORMALS)
    levels.surveyed[0] = False
    while True:
        top = claim(bands, bands[1])
        if top >= raster.bottom:
            break
        band = band_of(raster, top, top + bands[1])
        levels.next_part[0], levels.unpainted[0] = 0, images
        _walk(steps, terms, prunes, halved, band, side, levels, tile, pictures)
        _mirror(halved, band, pictures)
    swap_float_mode(mode)


@inlined
def _mirror(halved: int, raster: Raster, pictures: _Pictures) -> None:
    """Complete the pictures that are halved but have no mirror image."""
    rows = raster.top - raster.origin, raster.bottom - raster.origin
    for picture in range(len(pictures.places)):
        if halved >> 2 * picture & 3 != 1:
            continue
        if len(pictures.pixels):
            mirror_pixels(pictures.pixels[pictures.places[picture]], *rows)
        else:
            mirror_planes(pictures.planes, *rows)


@routine
def _walk(
    all_steps: Records,
    all_terms: Records,
    prunes: bool,
    halved: int,
    raster: Raster,
    side: int,
    levels: _Levels,
    tile: _Tile,
    pictures: _Pictures,
) -> None:
    """Depth first. `side` is that of the current block's parts."""
    level = left = top = _ZERO
    while level >= 0:
        part = levels.next_part[level]
        if part == SPLIT * SPLIT:
            level, side = level - 1, side * SPLIT
            left, top = left - left % (side * SPLIT), top - top % (side * SPLIT)
            continue
        levels.next_part[level] += 1
        steps, terms = all_steps, all_terms
        if prunes and level:
            steps = levels.steps[level - 1, : levels.lengths[level - 1]]
            terms = levels.terms[level - 1]
        first = level * levels.steps.shape[1]
        bounds, runs = levels.bounds[first * BOUNDS :], levels.runs[first:]
        if prunes and not levels.surveyed[level]:
            survey(steps, terms, box_of_parts(raster, left, top, side), bounds, runs)
            levels.surveyed[level] = True

        x, y = left + part % SPLIT * side, top + part // SPLIT * side
        varying = wanted = levels.unpainted[level] & ~(halved if 2 * x >= raster.width else 0)
        if not wanted or x >= raster.width or y >= raster.bottom or y + side <= raster.top:
            continue
        if prunes:
            new_steps, new_terms = levels.steps[level], levels.terms[level]
            levels.lengths[level], varying = prune(
                steps, terms, bounds, runs, part, wanted, new_steps, new_terms, levels.room
            )
            steps, terms = new_steps[: levels.lengths[level]], new_terms
        flat, rough, smooth = wanted & ~varying, varying * (side == TILE), 0
        # Where a row of tiles has one tape, their points make a whole batch.
        place = 0 if prunes else part % SPLIT
        if rough and len(tile.bases):
            if not place:
                tried = rough & ~edged_images(steps, terms) if prunes else rough
                _fit(steps, terms, raster, x, y, 1 if prunes else SPLIT, tried, tile, pictures)
            smooth = tile.smooth[place] & rough  # A halved one can be done halfway along the row.
        kinds = flat, smooth, rough & ~smooth
        _paint(steps, terms, raster, x, y, side, kinds, place, tile, pictures)
        if varying and side > TILE:
            level, left, top, side = level + 1, x, y, side // SPLIT
            levels.surveyed[level], levels.next_part[level] = False, 0
            levels.unpainted[level] = varying


@inlined
def _fit(
    steps: Records,
    terms: Records,
    raster: Raster,
    x: int,
    y: int,
    count: int,
    tried: int,
    tile: _Tile,
    pictures: _Pictures,
) -> None:
    """For so many tiles in a row, find the images that are smooth, and put their values aside."""
    for place in range(count):
        tile.smooth[place] = tried
    if not tried:
        return
    place_fitting_points(raster, x, y, count, tile.reads, tile.registers)
    for place in range(count):
        tile.smooth[place] &= ~broken(tile.registers[place * WIDE :], tile.angled)
    begin = _INPUTS
    while tried:
        begin = run(steps, terms, tile.registers, begin, count * WIDE, tried, tile.smooth)
        image, tried = lowest_bit(tried), tried & tried - 1
        colour = pictures.colours[image // 2]
        for channel in range(_channels(pictures, colour)):
            is_hue = colour == HSB and channel == 0
            tolerance = TOLERANCE / 6 if is_hue else TOLERANCE  # A sixth of it spans a channel.
            for place in range(count):
                values = tile.outputs[channel * BATCH + place * WIDE :]
                store(tile.fitted, _fitted_at(image, channel, place), load_wide(values, 0))
                if tile.smooth[place] >> image & 1 and not fits(values, tile.bases[-1], tolerance):
                    tile.smooth[place] &= ~(1 << image)


@inlined
def _paint(
    steps: Records,
    terms: Records,
    raster: Raster,
    x: int,
    y: int,
    side: int,
    kinds: tuple[int, int, int],
    place: int,
    tile: _Tile,
    pictures: _Pictures,
) -> None:
    """One part of the flat, smooth and rough images."""
    flat, smooth, rough = kinds
    count, outputs = min(TILE, raster.bottom - y) * TILE, tile.outputs
    reuses = len(tile.bases) > 0 and raster.samples == 1 and rough > 0
    for sample in range(raster.samples**2 if rough | smooth else 1):
        if rough:
            place_points(raster, x, y, sample, reuses, tile.reads, tile.registers)
        row, column = divmod(sample, raster.samples)
        waiting, begin = rough | smooth | (0 if sample else flat), _INPUTS
        while waiting:
            image = lowest_bit(waiting)
            colour, is_flat = pictures.colours[image // 2], bool(flat >> image & 1)
            samples, points = (1, 1) if is_flat else (raster.samples, count)
            is_smooth = smooth >> image & 1
            if not is_smooth:
                lanes, needed = OTHERS if reuses else count if rough else 1, waiting & ~smooth
                begin = run(steps, terms, tile.registers, begin, lanes, needed, tile.smooth[:0])
            for channel in range(_channels(pictures, colour) if is_smooth or reuses else 0):
                values = tile.fitted[_fitted_at(image, channel, place) :]
                output = outputs[channel * BATCH :]
                if is_smooth:
                    interpolate(values, tile.bases[column], tile.bases[row], output)
                else:
                    complete(values, output)
            waiting &= waiting - 1
            rgb = tile.sums[image * _CHANNELS * BATCH :] if samples > 1 else outputs
            if colour != RAW:
                add_colour(colour, outputs, sample, samples, rgb, points)
            if sample < samples**2 - 1:
                continue
            if colour == RGBA:
                unmultiply(rgb, points)
            if image % 2:
                flip(rgb, _channels(pictures, colour) * BATCH)
            area = area_of(raster, raster.width - x - side if image % 2 else x, y, side, is_flat)
            if len(pictures.pixels):
                write_pixels(
                    area, colour == GREY, rgb, pictures.pixels[pictures.places[image // 2]]
                )
            else:
                write_planes(area, colour == GREY, rgb, pictures.planes)


@inlined
def _fitted_at(image: int, channel: int, place: int) -> int:
    return (image * _CHANNELS + channel) * BATCH + place * WIDE


@inlined
def _channels(pictures: _Pictures, colour: int) -> int:
    return 1 if colour == GREY else pictures.n_outputs
