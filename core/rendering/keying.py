"""Making one colour transparent, in a picture that has no background of its own."""

import numpy as np

from ovule.core.framing import View, size_of
from ovule.core.genome import Genome
from ovule.core.rendering.lanes import Floats
from ovule.core.rendering.pictures import Pixels, render

Levels = tuple[int, int, int]

# How far a colour is from the key, in its furthest channel, of 255:
_CLEAR = 4.0
"""So near is the key itself: a network's ground is seldom quite flat."""
_SOLID = 56.0
"""So far is opaque, unless it lies on the way from the key to something further still."""
_EDGES_A_SIDE = 256
"""An edge is taken to be at most so small a part of the longer side."""
_PROBE_SIDE, _ALIKE = 128, 12


def edge_colour(genome: Genome, aspect: float, view: View) -> Levels:
    """The commonest colour along the picture's border."""
    pixels = render(genome, size_of(aspect, _PROBE_SIDE), view=view).astype(int)
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    apart = np.abs(border[:, None] - border).max(axis=2)
    red, green, blue = border[(_ALIKE - apart).clip(0).sum(axis=1).argmax()].tolist()
    return red, green, blue


def render_keyed(
    genome: Genome, size: tuple[int, int], samples: int, view: View, rows: range, key: Levels
) -> Pixels:
    """Those rows as RGBA with straight alpha, and with the key unmixed from the edges."""
    reach = max(2, max(size) // _EDGES_A_SIDE)
    around = range(max(0, rows.start - reach), min(size[1], rows.stop + reach))
    wanted = slice(rows.start - around.start, rows.stop - around.start)
    pixels = render(genome, size, samples, view, around)
    channels = [pixels[..., index] for index in range(3)]
    gaps = [np.maximum(c, k) - np.minimum(c, k) for c, k in zip(channels, key, strict=True)]
    apart = np.maximum(np.maximum(gaps[0], gaps[1]), gaps[2])
    furthest, nearest = (_spread(apart, reach, pick)[wanted] for pick in (np.maximum, np.minimum))
    distance = apart[wanted].astype(np.float32)

    # Beside the key, a pixel is a mixture of it and the furthest colour nearby.
    beside = (1 - (nearest - np.float32(_CLEAR)) / _SOLID).clip(0, 1)
    alpha = np.minimum(distance / np.maximum(furthest * beside, _SOLID), 1)
    offsets = [c[wanted] - np.float32(k) for c, k in zip(channels, key, strict=True)]
    for offset, level in zip(offsets, key, strict=True):
        # With any less, the unmixed colour would be past white or black.
        alpha = np.maximum(alpha, np.maximum(offset / max(255 - level, 1), offset / -max(level, 1)))
    fade: Floats = (distance / _CLEAR - 1).clip(0, 1)
    keyed = np.empty((*alpha.shape, 4), np.uint8)
    keyed[..., 3] = np.rint(alpha * fade * 255)
    shows, alpha = keyed[..., 3] > 0, np.maximum(alpha, 1e-6)
    for index, (offset, level) in enumerate(zip(offsets, key, strict=True)):
        keyed[..., index] = np.rint((level + offset / alpha).clip(0, 255)) * shows
    return keyed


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
