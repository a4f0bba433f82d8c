"""Where a picture is looked at when it is judged: on its own page, and where its subject is."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.framing import half_sides
from ovule.core.genome import Genome
from ovule.core.genome.model import ColourModel
from ovule.core.parts.masks import figure_mask
from ovule.core.rendering import Program, View, prepare, probe, size_of

ProbePicture = NDArray[np.float32]
"""From 0 to 1, shaped (3, height, width), or with one channel if it is grey."""

PROBE_SIZE = 64
BLOCKS = 8
"""A probe's sides are multiples of this."""

_LONGEST_SIDE = 1024
_SEARCH_SIZE = 512
_SMALL = 0.03
"""A subject that covers less of the page than this is looked at closely."""
_MARGIN = 1.8
"""How many times as wide as its subject a close look is, which leaves it room to grow and move."""
_SPARSE, _SPARSE_ZOOM = 0.01, 4
"""A subject that covers less than this even of a close look is rendered so many times larger."""


class Probe(NamedTuple):
    """A small render that stands for the picture."""

    size: tuple[int, int] = (PROBE_SIZE, PROBE_SIZE)
    view: View = View()
    picks: NDArray[np.intp] | None = None
    """For a subject scattered thinly, the pixels of a larger render that are kept."""
    subject: float = 1.0
    """The share of a square tile that the subject covers."""

    def picture(self, program: Program, colour: ColourModel) -> ProbePicture:
        frames = probe(program, colour, self.size, self.view)[: 1 if colour == "grey" else 3]
        return frames if self.picks is None else frames.reshape(len(frames), -1).take(self.picks, 1)

    def picture_of(self, genome: Genome) -> ProbePicture:
        return self.picture(prepare(genome), genome.colour)


def probe_for(genomes: Sequence[Genome], side: int = PROBE_SIZE, centred: bool = False) -> Probe:
    """About `side`² points on the genomes' pages. `centred` frames a subject of any size."""
    width, height = map(max, zip(*[half_sides(each.aspect) for each in genomes], strict=True))
    page = Probe(_sides(width / height, side))
    covered = float(_figure(genomes, page).mean())
    if covered >= _SMALL and not centred:
        return page._replace(subject=covered * width * height)
    size = size_of(width / height, _SEARCH_SIZE)
    figure = _figure(genomes, Probe(size))
    if figure.max() < 0.1:
        return page
    (x, across), (y, down) = (_span(figure.sum(axis=axis)) for axis in (0, 1))
    room = (_MARGIN - 1) * min(max(across, down), 2 * min(across, down))
    across, down = min(across + room, width), min(down + room, height)
    close = Probe(_sides(across / down, side), View(x, y, 1 / max(across, down)))
    if (across, down) == (width, height) and not centred:
        close = page
    if _figure(genomes, close).mean() < _SPARSE:
        close = _picking(genomes, close, side)
    return close._replace(subject=float(figure.mean()) * width * height)


def _figure(genomes: Sequence[Genome], at: Probe) -> NDArray[np.float32]:
    return np.asarray(np.max([figure_mask(each, at.size, at.view) for each in genomes], axis=0))


def _sides(aspect: float, side: int) -> tuple[int, int]:
    ratio = max(aspect, 1 / aspect)
    short = BLOCKS * max(round(side / math.sqrt(ratio) / BLOCKS), 1)
    long = min(BLOCKS * round(short * ratio / BLOCKS), _LONGEST_SIDE)
    return (long, short) if aspect >= 1 else (short, long)


def _span(profile: NDArray[np.float32]) -> tuple[float, float]:
    """The middle of the subject along one axis, and half its length."""
    first, *_, last = np.flatnonzero(profile > 0.1).repeat(2).tolist()
    return (first + last + 1 - len(profile)) / _SEARCH_SIZE, (last + 1 - first) / _SEARCH_SIZE


def _picking(genomes: Sequence[Genome], close: Probe, side: int) -> Probe:
    """Favour the pixels on and around the subject, in a layout that flips as the picture does."""
    width, height = size = close.size[0] * _SPARSE_ZOOM, close.size[1] * _SPARSE_ZOOM
    figure = _figure(genomes, close._replace(size=size))
    figure = figure + figure[::-1] + figure[:, ::-1] + figure[::-1, ::-1]
    near = figure.reshape(height // _SPARSE_ZOOM, _SPARSE_ZOOM, -1, _SPARSE_ZOOM).max(axis=(1, 3))
    is_near = np.kron(near > 0.1, np.ones((_SPARSE_ZOOM,) * 2))[: height // 2, : width // 2].ravel()
    # Just enough favour to give the subject its due share of the points.
    favour = np.cumsum(1 + is_near * 4 * _SMALL / max(figure.mean(), 1e-6))
    half = side // 2
    chosen = np.searchsorted(favour, (np.arange(half**2) + 0.5) * favour[-1] / half**2)
    rows, columns = np.divmod(chosen.reshape(half, half), width // 2)
    rows, columns = (np.pad(each, (0, half), "symmetric") for each in (rows, columns))
    rows[half:], columns[:, half:] = height - 1 - rows[half:], width - 1 - columns[:, half:]
    return Probe(size, close.view, rows * width + columns)
