"""Genomes and programs to pictures."""

from collections.abc import Iterable
from operator import index
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.framing import View, size_of
from ovule.core.genome import PICTURE_INPUTS, Genome
from ovule.core.genome.model import ColourModel
from ovule.core.rendering.colouring import GREY, HSB, RAW, RGB, RGBA
from ovule.core.rendering.cutouts import (
    Cutout,
    figure_of,
    part_of,
    prepare_cutout,
    prepare_silhouette,
)
from ovule.core.rendering.functions import HUGE
from ovule.core.rendering.jobs import paint_pictures, paint_planes
from ovule.core.rendering.lanes import Floats
from ovule.core.rendering.program import Program, prepare
from ovule.core.rendering.raster import Raster

Size: TypeAlias = int | tuple[int, int]
Pixels: TypeAlias = NDArray[np.uint8]

_COLOURS = {"grey": GREY, "rgb": RGB, "hsb": HSB}
_WHOLE = View()
_CHECK_SIZE, _SLACK = 48, 0.02


def fitted_size(genome: Genome, longer_side: int) -> tuple[int, int]:
    """The width and height that follow the genome's aspect ratio."""
    return size_of(genome.aspect, longer_side)


def inputs_at(x: NDArray[np.floating], y: NDArray[np.floating]) -> Floats:
    """A picture's inputs at any points, as `evaluate` takes them."""
    inputs = [x, y, np.hypot(x, y), np.arctan2(y, x), np.ones_like(x)]
    return np.array(inputs, np.float32).reshape(len(PICTURE_INPUTS), -1)


def sample(program: Program, size: Size, view: View = _WHOLE) -> Floats:
    """Raw outputs at pixel centres, (n_outputs, height, width). On the calling thread."""
    return _planes(program, RAW, program.n_outputs, size, view)


def probe(program: Program, colour: ColourModel, size: Size, view: View = _WHOLE) -> Floats:
    """RGB from 0 to 1 at pixel centres, (3, height, width). On the calling thread."""
    return _planes(program, _colour_code(program, colour), 3, size, view)


def cutout_levels(program: Program, size: Size, samples: int, view: View, rows: range) -> Floats:
    """A prepared cutout's straight RGBA from 0 to 1, (4, rows, width). On the calling thread."""
    return _planes(program, RGBA, 4, size, view, samples, rows)


def render(
    genome: Genome,
    size: Size,
    samples: int = 1,
    view: View = _WHOLE,
    rows: range | None = None,
    *,
    part: str | None = None,
    transparent: bool = False,
) -> Pixels:
    """RGB bytes, (height, width, 3), with samples × samples points a pixel. On all cores.

    With `rows`, only that strip of the picture. With `part` only that part, where it shows, and
    with `transparent` all but the background: both as RGBA, with straight alpha.
    """
    cutout = _prepare_figure(genome) if transparent and part is None else None
    if part is not None:
        cutout = prepare_cutout(genome, part_of(genome, part))
    return _render([genome], size, samples, view, rows, cutout)[0]


def render_many(genomes: Iterable[Genome], size: Size, samples: int = 1) -> list[Pixels]:
    """What `render` gives for each genome."""
    return _render(list(genomes), size, samples, _WHOLE, None)


def _prepare_figure(genome: Genome) -> Program:
    """Plain NEAT can leave shares that are no longer fractions of 1. Then the shapes decide."""
    figure = figure_of(genome)
    shares = Cutout([paint._replace(rgb=(1, 1, 1)) for paint in figure.paints], figure.alpha)
    painted, _, _, alpha = sample(prepare_cutout(genome, shares), _CHECK_SIZE)
    is_sound = abs(painted - alpha).max() <= _SLACK and abs(alpha - 0.5).max() <= 0.5 + _SLACK
    return prepare_cutout(genome, figure) if is_sound else prepare_silhouette(genome)


def _planes(
    program: Program,
    colour: int,
    channels: int,
    size: Size,
    view: View,
    samples: int = 1,
    rows: range | None = None,
) -> Floats:
    width, height = _sides(size)
    rows = range(height) if rows is None else rows
    planes = np.empty((channels, len(rows), width), np.float32)
    raster = Raster(
        width, height, rows.start, rows.stop, rows.start, samples, *_placement(view, width, height)
    )
    paint_planes(program, colour, raster, planes)
    return planes


def _render(
    genomes: list[Genome],
    size: Size,
    samples: int,
    view: View,
    rows: range | None,
    cutout: Program | None = None,
) -> list[Pixels]:
    width, height = _sides(size)
    samples = _whole_number(samples, limits.SAMPLES, "The number of samples")
    placement = _placement(view, width, height)
    strip = range(height) if rows is None else rows
    if strip.step != 1 or not 0 <= strip.start <= strip.stop <= height:
        raise OvuleError(f"The rows must be consecutive and lie within the picture's {height}.")
    # One block, which the allocator reuses: many small ones cost much of a render in page faults.
    pictures = np.empty((len(genomes), len(strip), width, 4 if cutout else 3), np.uint8)
    raster = Raster(width, height, strip.start, strip.stop, strip.start, samples, *placement)

    def prepared(at: int) -> tuple[Program, int]:
        if cutout:
            return cutout, RGBA
        program = prepare(genomes[at])
        return program, _colour_code(program, genomes[at].colour)

    paint_pictures([len(genome.links) for genome in genomes], prepared, raster, pictures)
    return list(pictures)


def _colour_code(program: Program, colour: ColourModel) -> int:
    expected = 1 if colour == "grey" else 3
    if program.n_outputs != expected:
        raise OvuleError(
            f"{colour} takes {expected} of a genome's outputs, not {program.n_outputs}."
        )
    return _COLOURS[colour]


def _sides(size: Size) -> tuple[int, int]:
    width, height = size if isinstance(size, tuple | list) and len(size) == 2 else (size, size)
    return (
        _whole_number(width, limits.PNG_SIDE, "A picture's width"),
        _whole_number(height, limits.PNG_SIDE, "A picture's height"),
    )


def _whole_number(value: object, most: int, what: str) -> int:
    if not isinstance(value, int | np.integer) or not 1 <= value <= most:
        raise OvuleError(f"{what} must be a whole number from 1 to {most:,}, not {value!r}.")
    return index(value)


def _placement(view: View, width: int, height: int) -> tuple[float, float, float]:
    """The picture's centre and the side of a pixel."""
    if not (abs(view.x) <= HUGE and abs(view.y) <= HUGE and 1 / HUGE <= view.zoom <= HUGE):
        raise OvuleError("A view needs a finite centre and a finite zoom above 0.")
    return float(view.x), float(view.y), 2 / (max(width, height) * float(view.zoom))
