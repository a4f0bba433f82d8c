"""The few colours of a flat picture, and how much of each every pixel holds."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.drawing.tracing.kernels import Floats
from ovule.core.drawing.tracing.target import Planes

Mask = NDArray[np.bool_]

_SEEN = np.array([[0.299, 0.587, 0.114], [-0.12, -0.23, 0.35], [0.35, -0.29, -0.06]], np.float32)
"""Brightness and two hues. Hue counts for less, since JPEG smears it across edges."""
_MOST_COLOURS = 16
# Distances between colours as `_SEEN`, where black to white is 1.
_EVEN = 0.012
_ALIKE = 0.045
_FOREIGN = 0.11
_DOUBT = 0.14**2
_RAREST = 1.5e-4
"""The share of the picture that a colour must fill."""


class Palette(NamedTuple):
    """`colours` begin with the ground's. `shares` is (colours, height, width), and sums to 1."""

    colours: Floats
    shares: Planes
    is_noisy: bool = False


def flatness(planes: Planes, ground: Floats) -> float:
    """How much of a picture, away from its edges, six colours paint. Bare ground counts less."""
    seen = _seen(planes)
    inner = seen[:, ~spread(_steps(seen) > _FOREIGN, 1)]
    if not inner.size:
        return 0.0
    inner = inner[:, np.random.default_rng(0).integers(inner.shape[1], size=3000)]
    weights = np.where(_distance(inner, _SEEN @ ground) < _EVEN, 0.25, 1)
    alike = np.array([_distance(inner, colour) < 1.5 * _EVEN for colour in inner.T[:200]])
    whole = weights.sum()
    for _ in range(6):
        weights[alike[(alike @ weights).argmax()]] = 0
    return float(1 - weights.sum() / whole)


def edge_width(planes: Planes) -> float:
    """In pixels. Across a wide edge, a long stride changes the colour more than a short one."""

    def change(stride: int) -> float:
        steps = planes[stride:] - planes[:-stride], planes[:, stride:] - planes[:, :-stride]
        return sum(float(np.square(each).sum()) for each in steps) / stride

    return change(8) / (change(1) + 1e-9)


def palette_of(planes: Planes, ground: Floats, importance: Planes) -> Palette:
    """A colour counts only where it is no mere blend of its neighbours, as smooth edges are."""
    seen = _seen(planes)
    pure = ~_blends(seen)
    rarest = max(_RAREST * pure.size, min(3, pure.size / 80))
    even = _steps(seen) < _EVEN
    colours = _commonest(planes[even], importance[even], [ground], rarest)
    # Thin lines and small dots are nowhere even, so they are found by being unlike the rest.
    thin, weights = planes[pure & ~even], importance[pure & ~even]
    while len(colours) < _MOST_COLOURS:
        misses = _mixed(_SEEN @ thin.T, np.array(colours), np.zeros((len(colours), 1)))[1]
        if weights[misses > _FOREIGN].sum() < 2 * rarest:
            break
        strange = misses >= np.quantile(misses[misses > _FOREIGN], 0.7)
        found = _commonest(thin[strange], weights[strange], colours, 0)
        if len(found) == len(colours):
            break
        colours = found[: len(colours) + 1]
    return _shared_out(seen, pure, np.array(colours))


def spread(mask: Mask, steps: int) -> Mask:
    """Grown by so many pixels, along the last two axes."""
    for _ in range(steps):
        for _ in range(2):
            before, mask = mask, mask.copy("K")
            mask[..., 1:] |= before[..., :-1]
            mask[..., :-1] |= before[..., 1:]
            mask = mask.swapaxes(-1, -2)
    return mask


def _seen(planes: Planes) -> Planes:
    return np.tensordot(_SEEN, planes, (1, 2))


def _distance(seen: Planes, other: Planes | Floats) -> Planes:
    offsets = (seen.T - other.T.astype(np.float32)).T
    return np.asarray(np.sqrt(np.einsum("i...,i...", offsets, offsets)))


def _neighbours(seen: Planes) -> list[tuple[Planes, Planes]]:
    """Those on either side of each pixel: across, then down."""
    wide = np.pad(seen, ((0, 0), (1, 1), (1, 1)), "edge")
    return [(wide[:, 1:-1, :-2], wide[:, 1:-1, 2:]), (wide[:, :-2, 1:-1], wide[:, 2:, 1:-1])]


def _steps(seen: Planes) -> Planes:
    """How far each pixel is from the least like of its neighbours."""
    return np.asarray(np.max([_distance(seen, n) for pair in _neighbours(seen) for n in pair], 0))


def _blends(seen: Planes) -> Mask:
    slopes = [((seen - a) * (b - seen)).sum(axis=0) for a, b in _neighbours(seen)]
    return np.asarray(np.maximum(*slopes) > (2 * _EVEN) ** 2)


def _commonest(pixels: Planes, weights: Planes, known: list[Floats], rarest: float) -> list[Floats]:
    """The `known` colours, then the others by how common they are."""
    keys = (pixels * 31.99).astype(int) @ (1024, 32, 1)
    counts = np.bincount(keys, weights)
    used = np.flatnonzero(counts)
    means = np.array([np.bincount(keys, weights * each)[used] for each in pixels.T]) / counts[used]
    counts, seen, colours = counts[used], _SEEN @ means, list(known)
    for colour in known:
        counts[_distance(seen, _SEEN @ colour) < _ALIKE] = 0
    while len(colours) < _MOST_COLOURS and counts.any():
        best = counts.argmax()
        alike = _distance(seen, seen[:, best]) < _ALIKE
        if counts[alike].sum() >= rarest:
            colours.append(np.median(pixels[keys == used[best]], axis=0))
        counts[alike] = 0
    return colours


def _shared_out(seen: Planes, pure: Mask, colours: Floats) -> Palette:
    """A pixel on an edge is a mix of two colours, and most likely of two that are found near it."""
    distances = np.array([_distance(seen, _SEEN @ colour) for colour in colours])
    nearest = distances.argmin(axis=0) == np.arange(len(colours))[:, None, None]
    solid = nearest & pure & (distances < _FOREIGN)
    on_edge = (spread(nearest, 1).sum(axis=0) > 1) | ~solid.any(axis=0)
    # Along an edge, noise makes stray pixels look pure. They have few of their kind beside them.
    beside = sum(np.roll(solid, step, axis).view(np.int8) for step in (-1, 1) for axis in (1, 2))
    by_edges = distances.min(axis=0)[spread(on_edge, 2) & ~on_edge]
    is_noisy = bool((by_edges > _EVEN / 2).sum() > 0.4 * len(by_edges))
    doubts = np.where(spread(solid, 2)[:, on_edge], 0.6 if is_noisy else 0.2, 1) * _DOUBT
    doubts[spread(solid & (beside >= 3 + is_noisy), 3)[:, on_edge]] = 0
    shares = nearest.astype(np.float32)
    shares[:, on_edge] = _mixed(seen[:, on_edge], colours, doubts)[0]
    return Palette(colours, shares, is_noisy)


def _mixed(seen: Planes, colours: Floats, doubts: Floats) -> tuple[Floats, Floats]:
    """Each pixel as the best mix of two colours, and by how much that misses."""
    count, ends = seen.shape[1], (colours @ _SEEN.T).astype(np.float32)
    squares = np.array([_distance(seen, end) ** 2 for end in ends])
    costs = squares + doubts
    first, least = costs.argmin(axis=0), costs.min(axis=0)
    second, amounts = first.copy(), np.zeros(count)
    for a, b in combinations(range(len(ends)), 2):
        length = float(((ends[a] - ends[b]) ** 2).sum()) + 1e-9
        along = ((squares[a] - squares[b]) / (2 * length) + 0.5).clip(0, 1)
        cost = costs[a] + along * (squares[b] - squares[a] - length * (1 - along)) + doubts[b]
        # Where several mixes would do, that of the two closest colours is the likeliest.
        cost += 2e-3 * length * along * (1 - along)
        better = np.flatnonzero(cost < least)
        first[better], second[better] = a, b
        amounts[better], least[better] = along[better], cost[better]
    shares = np.zeros((len(ends), count))
    shares[first, np.arange(count)] = 1 - amounts
    shares[second, np.arange(count)] += amounts
    return shares, np.sqrt(least.clip(0))
