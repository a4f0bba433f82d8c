"""The colours of a picture."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ovule.core.drawing.tracing.dithering import undithered
from ovule.core.drawing.tracing.palette import flatness, palette_of
from ovule.core.errors import OvuleError
from ovule.core.palettes.parsing import MOST_COLOURS, hex_of, parse_palette

_SIDE = 384
_SWATCH = 0.2
"""In a sheet of swatches, the rarest colour covers at least this much of what a usual one does."""
_FLAT = 0.8
_LARGE_AREA, _NOISE = 0.01, 4.5 / 255
_PHOTO_COLOURS, _PHOTO_CLUSTERS = 6, 32
_ALIKE = 0.02
_AREA_POWER = 0.25
"""So low that a small bright accent wins over one more shade of a large area."""


def colours_in(picture: NDArray[np.uint8]) -> tuple[str, ...]:
    """A flat picture's exact colours, or a few that sum up any other. `picture` is RGBA."""
    picture = undithered(picture)
    alpha = picture[..., 3]
    if not alpha.any():
        raise OvuleError("the picture is all transparent, so it has no colours")
    shown = alpha >= 0.5 * alpha.max()
    pixels = picture[shown][:, :3]
    _, firsts, counts = np.unique(pixels @ (65536, 256, 1), return_index=True, return_counts=True)
    exact = pixels[firsts] / 255
    # Smooth edges leave many rare colours. Without them, every colour is meant.
    is_rare = counts < _SWATCH * np.median(counts)
    is_even = not is_rare.any() and counts.max() <= 16 * np.median(counts)
    if len(exact) <= 2 or (len(exact) <= MOST_COLOURS and is_even and _is_strip(picture, counts)):
        return parse_palette(exact[firsts.argsort()].tolist())
    ground = exact[counts.argmax()]
    factor = math.ceil(math.sqrt(alpha.size) / _SIDE)
    filled = np.where(shown[..., np.newaxis], picture[..., :3], pixels[firsts[counts.argmax()]])
    planes = (np.asarray(Image.fromarray(filled).reduce(factor)) / 255).astype(np.float32)
    shown = shown[::factor, ::factor]
    if not shown.any() or _flatness(planes, shown, ground) < _FLAT:
        return main_colours(pixels)
    colours = list(palette_of(planes, ground, shown.astype(np.float32)).colours)
    # Tracing takes two close colours for one, but large areas of both are both meant.
    for each in exact[counts >= _LARGE_AREA * counts.sum()]:
        if abs(np.array(colours) - each).max(axis=1).min() > _NOISE:
            colours.append(each)
    return parse_palette([hex_of(each.tolist()) for each in colours])


def main_colours(pixels: NDArray[np.uint8]) -> tuple[str, ...]:
    """A few colours that stand for RGB pixels, shaped (count, 3)."""
    some = pixels[np.random.default_rng(0).integers(len(pixels), size=(1, 20_000))]
    clusters = Image.fromarray(some).quantize(_PHOTO_CLUSTERS, Image.Quantize.MAXCOVERAGE, kmeans=8)
    counts = np.bincount(np.asarray(clusters).ravel())
    colours = np.reshape(clusters.getpalette() or [], (-1, 3))[: len(counts)] / 255
    return most_distinct(colours, counts.astype(float), _PHOTO_COLOURS)


def most_distinct(
    colours: NDArray[np.float64], areas: NDArray[np.float64], most: int
) -> tuple[str, ...]:
    """The commonest colour, then each time the one that adds most to those before."""
    chosen: list[str] = []
    gaps = np.full(len(colours), 2.0)
    while len(chosen) < most and (gaps * (areas > 0)).max() > _ALIKE:
        best = colours[(gaps * (gaps > _ALIKE) * areas**_AREA_POWER).argmax()]
        chosen.append(hex_of(best.tolist()))
        gaps = np.minimum(gaps, np.linalg.norm(colours - best, axis=1))
    return parse_palette(chosen)


def _is_strip(picture: NDArray[np.uint8], counts: NDArray[np.intp]) -> bool:
    """Swatches may be single pixels, but only in a picture that is little more than a row."""
    is_regular = len(counts) <= 64 or not (counts % counts.min()).any()
    return bool(min(picture.shape[:2]) <= 16 or (counts.min() >= 16 and is_regular))


def _flatness(
    planes: NDArray[np.float32], shown: NDArray[np.bool_], ground: NDArray[np.float64]
) -> float:
    """Of what shows: a photograph cut out on a large clear page is still a photograph."""
    clear = 0.25 * (1 - shown.mean())
    return float(1 - (1 - flatness(planes, ground)) * (1 + clear / shown.mean()))
