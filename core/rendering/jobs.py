"""Cutting pictures into jobs for the pool: siblings go on one tape, and threads share its rows."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ovule.core.errors import OvuleError
from ovule.core.genome import PICTURE_INPUTS
from ovule.core.rendering.colouring import RGBA
from ovule.core.rendering.fitting import bases
from ovule.core.rendering.lanes import Floats
from ovule.core.rendering.merging import tape_of
from ovule.core.rendering.painting import paint
from ovule.core.rendering.pool import Job, core_count, run_as_made
from ovule.core.rendering.program import Program
from ovule.core.rendering.pruning import has_edges
from ovule.core.rendering.raster import SPLIT, TILE, Raster
from ovule.core.rendering.tape import BIAS, MOST_PICTURES, Tape

_NO_PLANES = np.empty((0, 0, 0), np.float32)
_NO_PIXELS = np.empty((0, 0, 0, 0), np.uint8)
_NO_BASES = np.empty((0, 0), np.float32)
_MOST_LINKS = 12_000
"""In one tape, so that pruning it stays within the processor's cache."""
_COARSEST_FIT = 2 / 200
"""The side of a pixel past which few tiles are smooth, and details slip between the points."""
_BANDS_PER_THREAD = 8
_LEAST_JOB = 4_000_000
"""In links times samples. Waking a thread for less takes longer than doing it."""
_COST_OF_COLOUR = 10  # In links.
_HEAD_START = 4
"""One in so many pictures go ahead, for other threads to paint while the rest are prepared."""


def paint_planes(program: Program, colour: int, raster: Raster, planes: Floats) -> None:
    """Every point in full, on the calling thread."""
    codes, prunes = np.array([colour], np.int32), has_edges(program)
    tape, bands = _tape([program], prunes, raster), np.array([0, raster.height])
    paint(*tape, prunes, _NO_BASES, codes, codes, raster[:], bands, planes, _NO_PIXELS)


def paint_pictures(
    links: list[int],
    prepared: Callable[[int], tuple[Program, int]],
    raster: Raster,
    pixels: NDArray[np.uint8],
) -> None:
    """For each picture, `links` is its size, and `prepared` gives its program and colour code."""
    points = (raster.bottom - raster.top) * raster.width * raster.samples**2
    cost = (sum(links) + _COST_OF_COLOUR * len(links)) * points
    threads = min(math.ceil(cost / _LEAST_JOB), core_count())

    def lots() -> Iterator[list[Job]]:
        for group in _groups(links, len(links) // _HEAD_START if threads > 1 else 0):
            # Shapes are pruned, which would only slow a network, so each kind gets a tape.
            kinds: dict[bool, list[tuple[Program, int, int]]] = {}
            for place in group:
                program, colour = prepared(place)
                kinds.setdefault(has_edges(program), []).append((program, colour, place))
            for prunes, pictures in kinds.items():
                yield [_job(pictures, prunes, raster, threads, pixels)] * threads

    run_as_made(lots())


def _job(
    pictures: list[tuple[Program, int, int]],
    prunes: bool,
    raster: Raster,
    threads: int,
    pixels: NDArray[np.uint8],
) -> Job:
    """For all those threads to run, each taking bands of rows until none is left."""
    programs, colours, places = zip(*pictures, strict=True)
    fits = raster.pixel < _COARSEST_FIT and RGBA not in colours
    fits &= raster.samples > 1 or not prunes  # Or what is left between edges is too little.
    depth = _band_depth(raster.bottom - raster.top, threads, prunes)
    return partial(
        paint, *_tape(programs, prunes, raster), prunes,
        bases(raster.samples) if fits else _NO_BASES,
        np.array(colours, np.int32), np.array(places, np.int32),
        raster[:], np.array([raster.top - raster.top % depth, depth]), _NO_PLANES, pixels,
    )  # fmt: skip


def _tape(programs: Sequence[Program], prunes: bool, raster: Raster) -> Tape:
    for program in programs:
        if program.inputs != PICTURE_INPUTS:
            inputs = ", ".join(PICTURE_INPUTS)
            raise OvuleError(f"Only a genome with the inputs {inputs} is a picture.")
    reach = abs(raster.centre_y) + raster.pixel * max(raster.width, raster.height)
    return tape_of(programs, BIAS, 0.0 if raster.centre_x else reach, not prunes)


def _groups(links: list[int], ahead: int) -> list[range]:
    """Runs of pictures, each few enough for one tape. The first has at most `ahead`, if any."""
    count = max(math.ceil(len(links) / MOST_PICTURES), math.ceil(sum(links) / _MOST_LINKS), 1)
    ends = [len(links) * at // count for at in range(count + 1)]
    ends.insert(1, min(ahead, ends[1]))
    return [range(*pair) for pair in pairwise(ends) if pair[0] < pair[1]]


def _band_depth(rows: int, threads: int, prunes: bool) -> int:
    """Whole tiles, and if there is enough to share, whole blocks, which are then surveyed once."""
    depth = TILE * SPLIT if prunes and rows >= TILE * SPLIT * threads else TILE
    while rows > depth * (threads * _BANDS_PER_THREAD if threads > 1 else 1):
        depth *= 2
    return depth
