"""Walks a tape's pictures in square tiles, doing as little in each as will do.

A picture lies in one block, a block has 4 × 4 parts, and each part is a block in turn, down to
tiles of 16 × 16 pixels: one batch for the interpreter. On the way down the tape is pruned. Each
picture is then flat in a part, or smooth enough in a tile for a polynomial, or computed in full.
The blocks depend only on the picture's size, so a pixel is the same whichever rows and siblings
are painted with it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import inlined, kernel, pasted, plain, routine
from ovule.core.rendering.colouring import (
    GREY,
    HSB,
    RAW,
    RGBA,
    add_colour,
    unmultiply,
    write_pixels,
    write_planes,
)
from ovule.core.rendering.fitting import TOLERANCE, fits, interpolate
from ovule.core.rendering.interpreter import aligned, run
from ovule.core.rendering.lanes import (
    NO_DENORMALS,
    WIDE,
    Floats,
    fill_wide,
    load_wide,
    store,
    swap_float_mode,
)
from ovule.core.rendering.mirroring import mirror, symmetric
from ovule.core.rendering.program import Integers
from ovule.core.rendering.pruning import (
    ANGLE,
    BIAS,
    BOUNDS,
    N_INPUTS,
    edged_pictures,
    prune,
    survey,
)
from ovule.core.rendering.raster import (
    SPLIT,
    TILE,
    Raster,
    bound_parts,
    broken,
    place_fitting_points,
    place_points,
)
from ovule.core.rendering.tape import BATCH, STEP, TERM, Records

_CHANNELS = 4
_ZERO, _ONE, _INPUTS = map(plain, (0, 1, N_INPUTS))


class _Pictures(NamedTuple):
    """What is to be painted, and where. A set of them is an integer with a bit for each."""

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
    next_part: NDArray[np.int64]
    unpainted: NDArray[np.int64]
    bounds: Floats
    needed: Integers
    moved_to: Integers


class _Tile(NamedTuple):
    registers: Floats
    reads: int
    """A bit for each input that the tape reads."""
    angled: int
    """The pictures that read `angle`."""
    bases: Floats
    smooth: Integers
    """For each tile in a row, the pictures that have values in `fitted`."""
    fitted: Floats
    sums: Floats


@kernel
def paint(
    steps: Records,
    terms: Records,
    n_registers: int,
    n_outputs: int,
    prunes: bool,
    bases: Floats,
    colours: Integers,
    places: Integers,
    raster_fields: tuple[int, int, int, int, int, int, float, float, float],
    planes: Floats,
    pixels: NDArray[np.uint8],
) -> None:
    """Fill whichever is not empty: `planes` (channel, row, column), or each picture's place in
    `pixels` (place, row, column, channel). Without `bases`, nothing is fitted.

    The raster comes as a plain tuple, which numba takes in many times faster than a named one.
    """
    raster = Raster(*raster_fields)
    depth, side = 1, TILE
    while side * SPLIT < max(raster.width, raster.height):
        depth, side = depth + 1, side * SPLIT
    size = len(steps) if prunes else 0
    counts, numbers = np.empty((3, depth), np.int64), np.empty((depth + 1) * size, np.int32)
    levels = _Levels(
        np.empty((depth, size), STEP), np.empty((depth, len(terms) * prunes), TERM),
        counts[0], counts[1], counts[2],
        aligned(depth * size * BOUNDS), numbers[size:], numbers,
    )  # fmt: skip
    reads, angled, channels = 0, 0, len(colours) * _CHANNELS
    for index in range(len(steps)):
        for at in range(steps[index].first, steps[index].end):
            reads |= 1 << min(int(terms[at].source), N_INPUTS)
            angled |= steps[index].pictures * (terms[at].source == ANGLE)
    registers = aligned(n_registers * BATCH)
    fitted, sums = aligned(channels * BATCH), aligned(channels * BATCH)
    tile = _Tile(registers, reads, angled, bases, np.empty(SPLIT, np.int32), fitted, sums)
    for lane in range(0, BATCH, WIDE):
        store(registers, BIAS * BATCH + lane, fill_wide(1.0))
    mode = swap_float_mode(NO_DENORMALS)
    pictures = _Pictures(n_outputs, colours, places, planes, pixels)
    mirrored = _ZERO
    if len(pixels) and raster.centre_x == 0:
        reach = abs(raster.centre_y) + raster.pixel * max(raster.width, raster.height)
        effects, sizes = np.empty(len(steps), np.int32), np.empty(len(steps), np.float64)
        mirrored = symmetric(steps, terms, reach, effects, sizes)
    _walk(steps, terms, prunes, mirrored, raster, side, levels, tile, pictures)
    swap_float_mode(mode)
    for picture in range(len(places)):
        if mirrored >> picture & 1:
            rows = slice(raster.top - raster.origin, raster.bottom - raster.origin)
            mirror(pixels[places[picture]][rows])


@routine
def _walk(
    all_steps: Records,
    all_terms: Records,
    prunes: bool,
    mirrored: int,
    raster: Raster,
    side: int,
    levels: _Levels,
    tile: _Tile,
    pictures: _Pictures,
) -> None:
    """Depth first. `side` is that of the current block's parts."""
    level = left = top = _ZERO
    levels.next_part[0], levels.unpainted[0] = 0, (1 << len(pictures.colours)) - 1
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
        bounds, needed = levels.bounds[first * BOUNDS :], levels.needed[first:]
        if prunes and part == 0:
            bound_parts(raster, left, top, side, bounds)
            survey(steps, terms, bounds, needed)

        x, y = left + part % SPLIT * side, top + part // SPLIT * side
        varying = wanted = levels.unpainted[level] & ~(mirrored if 2 * x >= raster.width else 0)
        if not wanted or x >= raster.width or y >= raster.bottom or y + side <= raster.top:
            continue
        if prunes:
            new_steps, new_terms = levels.steps[level], levels.terms[level]
            levels.lengths[level], varying = prune(
                steps, terms, bounds, needed, part, wanted, new_steps, new_terms, levels.moved_to
            )
            steps, terms = new_steps[: levels.lengths[level]], new_terms
        flat, rough, smooth = wanted & ~varying, varying * (side == TILE), 0
        if flat:
            run(steps, terms, tile.registers, _INPUTS, _ONE, flat, tile.smooth[:0])
        # Where a row of tiles has one tape, their points make a whole batch.
        place = 0 if prunes else part % SPLIT
        if rough and len(tile.bases):
            if not place:
                tried = rough & ~edged_pictures(steps, terms) if prunes else rough
                _fit(steps, terms, raster, x, y, 1 if prunes else SPLIT, tried, tile, pictures)
            smooth = tile.smooth[place] & rough  # A mirrored one is done halfway along the row.
        kinds = flat, smooth, rough & ~smooth
        _paint(steps, terms, raster, x, y, side, kinds, place, tile, pictures)
        if varying and side > TILE:
            level, left, top, side = level + 1, x, y, side // SPLIT
            levels.next_part[level], levels.unpainted[level] = 0, varying


@pasted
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
    """For so many tiles in a row, find the pictures that are smooth, and put their values aside."""
    for place in range(count):
        tile.smooth[place] = tried
    if not tried:
        return
    place_fitting_points(raster, x, y, count, tile.reads, tile.registers)
    for place in range(count):
        tile.smooth[place] &= ~broken(tile.registers[place * WIDE :], tile.angled)
    run(steps, terms, tile.registers, _INPUTS, count * WIDE, tried, tile.smooth)
    for picture in range(len(pictures.colours)):
        colour = pictures.colours[picture]
        for channel in range(_channels(colour)):
            is_hue = colour == HSB and channel == 0  # A sixth of it spans a channel.
            for place in range(count):
                if not tile.smooth[place] >> picture & 1:
                    continue
                at = channel * BATCH + place * WIDE
                values = tile.registers[_outputs(pictures, picture) + at :]
                if not fits(values, tile.bases[-1], TOLERANCE / 6 if is_hue else TOLERANCE):
                    tile.smooth[place] &= ~(1 << picture)
                store(tile.fitted, picture * _CHANNELS * BATCH + at, load_wide(values, 0))


@pasted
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
    """One part of the flat, smooth and rough pictures. The flat ones' outputs are known."""
    flat, smooth, rough = kinds
    count = min(TILE, raster.bottom - y) * TILE
    for sample in range(raster.samples**2 if rough | smooth else 1):
        if rough:
            place_points(raster, x, y, sample, tile.reads, tile.registers)
            run(steps, terms, tile.registers, _INPUTS, count, rough, tile.smooth[:0])
        row, column = divmod(sample, raster.samples)
        waiting = rough | smooth | (0 if sample else flat)
        for picture in range(len(pictures.colours) if waiting else 0):
            if not waiting >> picture & 1:
                continue
            colour, outputs = (
                pictures.colours[picture],
                tile.registers[_outputs(pictures, picture) :],
            )
            for channel in range(_channels(colour) if smooth >> picture & 1 else 0):
                values = tile.fitted[(picture * _CHANNELS + channel) * BATCH + place * WIDE :]
                interpolate(values, tile.bases[column], tile.bases[row], outputs[channel * BATCH :])
            is_flat = bool(flat >> picture & 1)
            samples, points = (1, 1) if is_flat else (raster.samples, count)
            rgb = tile.sums[picture * (raster.samples > 1) * _CHANNELS * BATCH :]
            if colour != RAW:
                add_colour(colour, outputs, sample, samples, rgb, points)
            if sample < samples**2 - 1:
                continue
            if colour == RGBA:
                unmultiply(rgb, points)
            if len(pictures.pixels):
                pixels = pictures.pixels[pictures.places[picture]]
                write_pixels(raster, x, y, side, is_flat, colour == GREY, rgb, pixels)
            else:
                levels = outputs if colour == RAW else rgb
                write_planes(raster, x, y, side, is_flat, colour == GREY, levels, pictures.planes)


@inlined
def _outputs(pictures: _Pictures, picture: int) -> int:
    """Where their registers begin."""
    return (N_INPUTS + picture * pictures.n_outputs) * BATCH


@inlined
def _channels(colour: int) -> int:
    return 1 if colour == GREY else 3
