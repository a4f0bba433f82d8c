"""Cutting pictures into jobs for the pool: siblings go on one tape, and a tape into bands."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.errors import OvuleError
from ovule.core.genome import PICTURE_INPUTS
from ovule.core.rendering.colouring import RGBA
from ovule.core.rendering.fitting import bases
from ovule.core.rendering.lanes import Floats
from ovule.core.rendering.painting import paint
from ovule.core.rendering.pool import core_count, run_all
from ovule.core.rendering.program import Integers, Program
from ovule.core.rendering.pruning import BIAS, has_edges
from ovule.core.rendering.raster import TILE, Raster
from ovule.core.rendering.tape import MOST_PICTURES, Tape, tape_of

_NO_PLANES = np.empty((0, 0, 0), np.float32)
_NO_PIXELS = np.empty((0, 0, 0, 0), np.uint8)
_NO_BASES = np.empty((0, 0), np.float32)
_MOST_LINKS = 12_000
"""In one tape, so that pruning it stays within the processor's cache."""
_COARSEST_FIT = 2 / 200
"""The distance between samples past which few tiles are smooth."""
_JOBS_PER_CORE = 4
_LEAST_JOB = 4_000_000
"""In links times samples. Waking a thread for less takes longer than doing it."""
_COST_OF_COLOUR = 10  # In links.


class _Merged(NamedTuple):
    tape: Tape
    prunes: bool
    bases: Floats
    colours: Integers
    places: Integers


def paint_planes(program: Program, colour: int, raster: Raster, planes: Floats) -> None:
    """Every point in full, on the calling thread."""
    codes, tape = np.array([colour], np.int32), _tape([program])
    paint(*tape, has_edges(program), _NO_BASES, codes, codes, raster[:], planes, _NO_PIXELS)


def paint_pictures(
    links: list[int],
    prepared: Callable[[int], tuple[Program, int]],
    raster: Raster,
    pixels: NDArray[np.uint8],
) -> None:
    """For each picture, `links` is its size, and `prepared` gives its program and colour code."""

    def paint_band(merged: _Merged, band: range) -> None:
        rows = raster._replace(top=band.start, bottom=band.stop)
        paint(*merged.tape, *merged[1:], rows[:], _NO_PLANES, pixels)

    def tapes_for(group: range) -> list[_Merged]:
        return _merged({at: prepared(at) for at in group}, raster)

    def paint_whole(group: range) -> None:
        for merged in tapes_for(group):
            paint_band(merged, strip)

    strip, groups = range(raster.top, raster.bottom), _groups(links)
    if len(groups) >= 2 * core_count():  # Each is prepared while other threads paint.
        return run_all([partial(paint_whole, group) for group in groups])
    points = len(strip) * raster.width * raster.samples**2
    costs = [(count + _COST_OF_COLOUR) * points for count in links]
    job_cost = max(sum(costs) / (core_count() * _JOBS_PER_CORE), _LEAST_JOB)
    return run_all(
        [
            partial(paint_band, merged, band)
            for group in groups
            for merged in tapes_for(group)
            for band in _bands(strip, sum([costs[at] for at in merged.places]) / job_cost)
        ]
    )


def _merged(pictures: dict[int, tuple[Program, int]], raster: Raster) -> list[_Merged]:
    """Shapes are pruned, which would only slow a network, so each kind gets a tape."""
    kinds: dict[bool, list[int]] = {}
    for at, (program, _) in pictures.items():
        kinds.setdefault(has_edges(program), []).append(at)
    merged = []
    for prunes, places in kinds.items():
        programs, colours = zip(*[pictures[at] for at in places], strict=True)
        fits = raster.pixel / raster.samples < _COARSEST_FIT and RGBA not in colours
        fits &= raster.samples > 1 or not prunes  # Or what is left between edges is too little.
        fitted = bases(raster.samples) if fits else _NO_BASES
        merged.append(
            _Merged(_tape([*programs]), prunes, fitted, *np.array([colours, places], "i4"))
        )
    return merged


def _tape(programs: list[Program]) -> Tape:
    for program in programs:
        if program.inputs != PICTURE_INPUTS:
            inputs = ", ".join(PICTURE_INPUTS)
            raise OvuleError(f"Only a genome with the inputs {inputs} is a picture.")
    return tape_of(programs, BIAS)


def _groups(links: list[int]) -> list[range]:
    """Runs of about equally many pictures, each few enough for one tape."""
    count = max(math.ceil(len(links) / MOST_PICTURES), math.ceil(sum(links) / _MOST_LINKS), 1)
    ends = [len(links) * at // count for at in range(count + 1)]
    return [range(*pair) for pair in pairwise(ends) if pair[0] < pair[1]]


def _bands(rows: range, count: float) -> list[range]:
    """Cut rows into about `count` bands, between tiles so that none is painted twice."""
    depth = TILE * max(1, math.ceil(len(rows) / (TILE * max(math.ceil(count), 1))))
    tops = range(rows.start - rows.start % TILE, rows.stop, depth)
    return [range(max(top, rows.start), min(top + depth, rows.stop)) for top in tops]
