"""A paint whose share varies, as nested shapes: one for a crisp edge, and many for a soft one."""

from itertools import pairwise, zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.rendering.lanes import Floats
from ovule.core.vectors.contours import Contours
from ovule.core.vectors.scene import Fill, Rings, between

_BINS = 160
_CRISP = 0.8
"""A share that changes by this much from one sample to the next is an edge, and needs no steps."""
_GENTLE = 0.04
THRIFT = 0.008
"""The error, summed over samples, that one more sample's length of contour must save."""
_SHAPE = 2.0
"""What a shape costs besides its contour, as a length of that."""
_FINEST_STEP, _FINEST_GLAZE = 2 / 255, 4 / 255
"""Of opaque shapes, and of translucent ones, whose rounding adds up in an 8-bit renderer."""
_MOST_BAND, _BAND_AREA = 48, 60
"""A band's alpha, of 255, and the samples that must gain by each curve that it repeats."""
_UNSEEN, _NOTHING = 1.5 / 255, 0.5 / 255
_TOLERANCES = 0.25, 2.5
SPARSE = 3
"""Colours and weights are kept for one sample in so many, each way."""


class Wash(NamedTuple):
    """How much of a colour covers each sample of a window whose top left is at `corner`."""

    cover: Floats
    rgb: tuple[float, ...]
    corner: tuple[int, int]
    thrift: float


class _Step(NamedTuple):
    level: float
    rings: Rings
    area: float
    """How many samples show within the rings."""


def fills_of(wash: Wash, beneath: Floats | None, seen: Floats) -> list[Fill]:
    """`beneath` holds the colours that it covers, if they are known, and `seen` how much shows.

    Both are sparse. On one flat colour the shapes are opaque mixtures, which no renderer rounds.
    """
    cover, rgb = wash.cover, np.array(wash.rgb, np.float32)
    few = cover[::SPARSE, ::SPARSE]
    slopes = np.zeros_like(cover)
    slopes[:, :-1] = abs(np.diff(cover, axis=1))
    slopes[:-1] = np.maximum(slopes[:-1], abs(np.diff(cover, axis=0)))
    slopes[1:, 1:] = np.maximum(slopes[1:, 1:], np.maximum(slopes[1:, :-1], slopes[:-1, 1:]))
    steepness = slopes[::SPARSE, ::SPARSE]
    weights = seen * (few > 0.004)
    contrasts = np.ones_like(few) if beneath is None else abs(beneath - rgb).mean(axis=2)
    contrast, flat = 1.0, None
    if beneath is not None and (total := weights.sum()) > 0:
        contrast = float((weights * contrasts).sum() / total)
        through = weights * (1.001 - few)  # What it hides wholly can be any colour.
        mean = np.einsum("ij,ijk->k", through, beneath) / through.sum()
        errors = abs(beneath - mean).max(axis=2) * through
        # A sample on a steep edge mixes paints that never overlap, so only their sum counts.
        is_even = errors[steepness < _GENTLE].max(initial=0) < _UNSEEN
        flat = mean if is_even and errors.sum() < _UNSEEN * total / 2 else None
    low, high = float(cover.min()), float(cover.max())
    finest = _FINEST_GLAZE if flat is None else _FINEST_STEP
    levels = [(low + high) / 2]
    if high - low >= _UNSEEN:
        costs = seen * contrasts * (1 - steepness / _CRISP).clip(0) ** 2 / wash.thrift
        levels = _levels(few, steepness, costs, (low, high), finest / max(contrast, _UNSEEN))
    cuts = [-0.5, *((below + above) / 2 for below, above in pairwise(levels))]
    tolerances = np.clip(_UNSEEN / (slopes * contrast + 1e-9), *_TOLERANCES).astype(np.float32)

    contours = Contours(cover, wash.corner)
    steps = [
        _Step(level, rings, SPARSE**2 * float(seen[few > cut].sum()))
        for level, cut in zip(levels, cuts, strict=True)
        if level > _NOTHING and (rings := contours.at(cut, tolerances))
    ]
    if flat is None:
        return _glazes(steps, rgb)
    return [Fill(each.rings, as_bytes(flat + each.level * (rgb - flat))) for each in steps]


def _glazes(steps: list[_Step], rgb: Floats) -> list[Fill]:
    """An 8-bit renderer rounds at each translucent shape, so few are laid over one another.

    A faint step with much inside it is only a band, up to the next. Faint bands meet with no seam.
    """
    fills, covered = [], 0.0
    for step, after in zip_longest(steps, steps[1:]):
        alpha = round(255 * (step.level - covered) / (1 - covered)) if covered < 1 else 0
        if alpha <= 0:
            continue
        if after and alpha < _MOST_BAND and step.area > _BAND_AREA * len(after.rings.curves):
            fills.append(Fill(between(step.rings, after.rings), as_bytes(rgb), alpha))
        else:
            fills.append(Fill(step.rings, as_bytes(rgb), alpha))
            covered += (1 - covered) * alpha / 255
    return fills


def as_bytes(rgb: Floats | tuple[float, ...]) -> tuple[int, ...]:
    return tuple(round(255 * min(abs(float(level)), 1.0)) for level in rgb)


def _levels(
    cover: Floats, slopes: Floats, costs: Floats, span: tuple[float, float], finest: float
) -> list[float]:
    """The steps, from the least share to the most, whose error and length together are least.

    `costs` say how much contour it is worth to bring each sample one whole share nearer.
    """
    low, high = span
    shares, index = np.linspace(low, high, _BINS), np.arange(_BINS)

    def binned(values: Floats, weights: Floats | None = None) -> NDArray[np.float64]:
        bins = np.rint((values - low) * ((_BINS - 1) / (high - low))).astype(int).clip(0, _BINS - 1)
        amounts = np.bincount(bins.ravel(), None if weights is None else weights.ravel(), _BINS)
        return np.cumsum(amounts, dtype=float)

    half = slopes / np.float32(2)
    lengths = np.subtract(binned(cover - half), binned(cover + half))
    mass, moment = binned(cover, costs), binned(cover, costs * cover)
    below, above = index[:, np.newaxis], index
    cut = (below + above) // 2
    prices = (
        lengths[cut]
        + (moment[cut] - moment[below] - shares[below] * (mass[cut] - mass[below]))
        + (shares[above] * (mass[above] - mass[cut]) - moment[above] + moment[cut])
        + _SHAPE
    )
    prices[shares[above] - shares[below] < min(finest, 0.99 * (high - low))] = np.inf
    totals, paths = np.zeros(_BINS), [[0]]
    for top in range(1, _BINS):
        best = int(np.argmin(totals[:top] + prices[:top, top]))
        totals[top] = totals[best] + prices[best, top]
        paths.append([*paths[best], top])
    return [*map(float, shares[paths[-1]])]
