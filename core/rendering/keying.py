"""Making one colour transparent, in a picture that has no background of its own."""

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ovule.core.framing import View, size_of
from ovule.core.genome import Genome
from ovule.core.rendering.lanes import Floats
from ovule.core.rendering.pictures import Pixels, probe, render
from ovule.core.rendering.program import prepare

Levels = tuple[int, ...]

# How far a colour is from the key, in its furthest channel, of 255:
_CLEAR = 4.0
"""So near is the key itself: a network's ground is seldom quite flat."""
_SOLID = 56.0
"""So far is opaque, unless it lies on the way from the key to something further still."""
_EDGES_A_SIDE = 256
"""A sharp edge is taken to be at most so small a part of the longer side."""
_PROBE_SIDE, _ALIKE = 128, 12
_SLOPES_SIDE, _SMOOTH = 320, 30
_LEAST_RISE = 1 / 80
"""From one of those pixels to the next, as a share of the distance. Less is a part's shading."""


class Key(NamedTuple):
    levels: Levels
    peaks: Floats
    """Coarsely over the picture: how far from the key the soft edge at each point leads."""
    rise: Floats
    """How much further that is than the point itself."""


def key_for(genome: Genome, aspect: float, view: View, levels: Levels) -> Key:
    """A soft edge is a slope that has the key at its foot, and the figure's colour at its top."""
    colours = probe(prepare(genome), genome.colour, size_of(aspect, _SLOPES_SIDE), view)
    apart = np.abs(255 * colours - np.array(levels, np.float32)[:, None, None]).max(axis=0)
    peaks = _end_of_slope(apart, 1) * _beside(_end_of_slope(apart, -1))
    rise = _smoothed((peaks - apart).clip(0), apart)
    rise *= (4 * np.ptp(_around(apart), axis=2)).clip(0, 1)  # None spreads to a flat part.
    return Key(levels, apart + rise, rise)


def edge_colour(genome: Genome, aspect: float, view: View) -> Levels:
    """The commonest colour along the picture's border."""
    pixels = render(genome, size_of(aspect, _PROBE_SIDE), view=view).astype(int)
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    apart = np.abs(border[:, None] - border).max(axis=2)
    return tuple(border[(_ALIKE - apart).clip(0).sum(axis=1).argmax()].tolist())


def render_keyed(
    genome: Genome, size: tuple[int, int], samples: int, view: View, rows: range, key: Key
) -> Pixels:
    """Those rows as RGBA with straight alpha, and with the key unmixed from the edges."""
    reach = max(2, max(size) // _EDGES_A_SIDE)
    around = range(max(0, rows.start - reach), min(size[1], rows.stop + reach))
    wanted = slice(rows.start - around.start, rows.stop - around.start)
    pixels = render(genome, size, samples, view, around)
    channels = [pixels[..., index] for index in range(3)]
    gaps = [np.maximum(c, k) - np.minimum(c, k) for c, k in zip(channels, key.levels, strict=True)]
    apart = np.maximum(np.maximum(gaps[0], gaps[1]), gaps[2])
    furthest, nearest = (_spread(apart, reach, pick)[wanted] for pick in (np.maximum, np.minimum))
    distance = apart[wanted].astype(np.float32)

    # Beside the key, a pixel is a mixture of it and the furthest colour nearby.
    peaks, rise = (_enlarged(each, size, rows) for each in (key.peaks, key.rise))
    figure = np.maximum(furthest * _beside(nearest), np.minimum(peaks, distance + rise))
    alpha = np.minimum(distance / np.maximum(figure, _SOLID), 1)
    offsets = [c[wanted] - np.float32(k) for c, k in zip(channels, key.levels, strict=True)]
    for offset, level in zip(offsets, key.levels, strict=True):
        # With any less, the unmixed colour would be past white or black.
        up, down = max(255 - level, _SOLID), max(level, _SOLID)
        alpha = np.maximum(alpha, np.maximum(offset / up, offset / -down))
    fade: Floats = (distance / _CLEAR - 1).clip(0, 1)
    keyed = np.empty((*alpha.shape, 4), np.uint8)
    keyed[..., 3] = np.rint(alpha * fade * 255)
    shows, alpha = keyed[..., 3] > 0, np.maximum(alpha, 1e-6)
    for index, (offset, level) in enumerate(zip(offsets, key.levels, strict=True)):
        keyed[..., index] = np.rint((level + offset / alpha).clip(0, 255)) * shows
    return keyed


def _beside(distance: Floats | Pixels) -> Floats:
    """1 at the key, and 0 at what is solid."""
    return np.asarray(1 - (distance.astype(np.float32) - _CLEAR) / _SOLID, np.float32).clip(0, 1)


def _around(values: NDArray[Any]) -> NDArray[Any]:
    """Each pixel's 3 × 3, along a third axis."""
    return sliding_window_view(np.pad(values, 1, "edge"), (3, 3)).reshape(*values.shape, 9)


def _end_of_slope(values: Floats, way: int) -> Floats:
    """The value at which the steepest way up, or for −1 down, levels out."""
    here = np.arange(values.size).reshape(values.shape)
    steps = way * (_around(values) - values[..., None])
    best = np.take_along_axis(_around(here), steps.argmax(axis=2)[..., None], 2)[..., 0]
    ends = np.where(steps.max(axis=2) > _LEAST_RISE * values, best, here)
    for _ in range(_SLOPES_SIDE.bit_length()):
        ends = ends.ravel()[ends]
    return values.ravel()[ends]


def _smoothed(rise: Floats, apart: Floats) -> Floats:
    """Blurred where the picture is smooth, so that no border shows between two slopes."""
    for step in 16, 12, 8, 6, 4, 3, 2, 1:
        for _ in range(2):
            change = np.abs(np.diff(apart, axis=0, prepend=apart[:1])).cumsum(axis=0)
            weights = np.exp(-(((change[step:] - change[:-step]) / _SMOOTH) ** 2)) / 3
            flow = weights * (rise[step:] - rise[:-step])
            rise[step:] -= flow
            rise[:-step] += flow
            rise, apart = rise.T, apart.T
    return rise


def _enlarged(coarse: Floats, size: tuple[int, int], rows: range) -> Floats:
    """Those rows of it at that size, interpolated."""
    for axis, wanted, side in (0, rows, size[1]), (1, range(size[0]), size[0]):
        last = coarse.shape[axis] - 1
        at = ((np.arange(wanted.start, wanted.stop) + 0.5) * (last + 1) / side - 0.5).clip(0, last)
        first, second = (coarse.take(pick(at).astype(int), axis) for pick in (np.floor, np.ceil))
        coarse = first + (second - first) * np.expand_dims((at % 1).astype(np.float32), 1 - axis)
    return coarse


def _spread(values: Pixels, reach: int, pick: np.ufunc) -> Pixels:
    """The greatest or least value within `reach` pixels, in steps that double."""
    for _ in range(2):
        values, done = values.copy(order="K"), 0
        while done < reach:
            step = min(done + 1, reach - done)
            before = values.copy(order="K")
            pick(values[step:], before[:-step], out=values[step:])
            pick(values[:-step], before[step:], out=values[:-step])
            done += step
        values = values.T
    return values
