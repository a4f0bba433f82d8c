"""A paint whose share varies, as nested shapes: one for a crisp edge, and many for a soft one."""

from typing import NamedTuple

import numpy as np

from ovule.core.rendering.lanes import Floats
from ovule.core.vectors.contours import Contours
from ovule.core.vectors.scene import Fill

_BINS = 64
_CRISP = 0.22
"""A share that changes by this much from one sample to the next is an edge, and needs no steps."""
_THRIFT = 0.012
"""The error, summed over samples, that one more sample's length of contour must save."""
_FINEST_STEP, _FINEST_GLAZE = 2 / 255, 7 / 255
"""Of opaque shapes, and of translucent ones, whose rounding adds up in an 8-bit renderer."""
_UNSEEN = 1.5 / 255
_TOLERANCES = 0.25, 2.5
SPARSE = 3
"""Colours and weights are kept for one sample in so many, each way."""


class Wash(NamedTuple):
    """How much of a colour covers each sample of a window whose top left is at `corner`."""

    cover: Floats
    rgb: tuple[float, ...]
    corner: tuple[int, int]


def fills_of(wash: Wash, beneath: Floats | None, seen: Floats) -> list[Fill]:
    """`beneath` holds the colours that it covers, if they are known, and `seen` how much shows.

    Both are sparse. On one flat colour the shapes are opaque mixtures, which no renderer rounds.
    """
    cover, rgb = wash.cover, np.array(wash.rgb, np.float32)
    few = cover[::SPARSE, ::SPARSE]
    weights = seen * (few > 0.004)
    contrast, flat = 1.0, None
    if beneath is not None and (total := weights.sum()) > 0:
        mean = np.einsum("ij,ijk->k", weights, beneath) / total
        contrast = float(np.einsum("ij,ijk->", weights, abs(beneath - rgb)) / (3 * total))
        flat = mean if abs(beneath - mean)[weights > 0.02].max(initial=0) < _UNSEEN else None
    slopes = np.zeros_like(cover)
    slopes[:, :-1] = abs(np.diff(cover, axis=1))
    slopes[:-1] = np.maximum(slopes[:-1], abs(np.diff(cover, axis=0)))
    slopes[1:, 1:] = np.maximum(slopes[1:, 1:], np.maximum(slopes[1:, :-1], slopes[:-1, 1:]))
    low, high = float(cover.min()), float(cover.max())
    finest = _FINEST_GLAZE if flat is None else _FINEST_STEP
    levels = _levels(few, slopes[::SPARSE, ::SPARSE], seen, contrast, (low, high), finest)
    tolerances = np.clip(_UNSEEN / (slopes * contrast + 1e-9), *_TOLERANCES).astype(np.float32)

    contours, fills = Contours(cover, wash.corner), []
    covered = previous = 0.0
    for level in levels:
        alpha = round(255 * (level - covered) / (1 - covered)) if covered < 1 else 0
        is_first = level == levels[0]
        if alpha > 0 and (
            rings := contours.at(-0.5 if is_first else (previous + level) / 2, tolerances)
        ):
            if flat is None:
                fills.append(Fill(rings, as_bytes(rgb), alpha))
                covered += (1 - covered) * alpha / 255
            else:
                fills.append(Fill(rings, as_bytes(flat + level * (rgb - flat))))
                covered = level
        previous = level
    return fills


def as_bytes(rgb: Floats | tuple[float, ...]) -> tuple[int, ...]:
    return tuple(round(255 * min(abs(float(level)), 1.0)) for level in rgb)


def _levels(
    cover: Floats,
    slopes: Floats,
    seen: Floats,
    contrast: float,
    span: tuple[float, float],
    finest: float,
) -> list[float]:
    """Dense where much of the picture has that share and its contours are short.

    Steps of Δ cost an error of Δ/4 on each sample, and a length of slope/Δ. Their sum is least at
    Δ = √(4 · thrift · slopes / (contrast · samples)).
    """
    low, high = span
    if (high - low) * contrast < _UNSEEN:
        return [(low + high) / 2]
    bins = ((cover - low) * (_BINS / (high - low))).astype(int).clip(0, _BINS - 1).ravel()
    is_soft = (slopes < _CRISP) & (slopes > 1e-6)
    samples = np.bincount(bins, (seen * is_soft).ravel(), _BINS)
    lengths = np.bincount(bins, slopes.ravel(), _BINS)
    density = np.sqrt(contrast * samples / (4 * _THRIFT * (lengths + 1e-6)))
    density = np.minimum(density, contrast / finest) + 1e-6
    # The ends hold the flat places, which are levels in any case.
    density[[0, -1]] = np.minimum(density[[0, -1]], 2 * density[[1, -2]])
    steps = np.concatenate([[0], np.cumsum(density)]) * (high - low) / _BINS
    marks = np.linspace(0, steps[-1], max(round(steps[-1]), 1) + 1)
    return [*map(float, np.interp(marks, steps, np.linspace(low, high, _BINS + 1)))]
