"""Covering a mask from within, for a shape whose holes must show what lies beneath it.

A free search would paint over a small hole, and has no eraser to open it again. So each ellipse
starts as one that fits inside the mask. That is also quick enough for drawings of many shapes.
"""

import numpy as np
from numpy.typing import NDArray

from ovule.core.drawing.model import BLACK, WHITE, Item
from ovule.core.drawing.tracing.kernels import CENTRED, PAIRED, SINGLE, Floats, Ints
from ovule.core.drawing.tracing.parts import linked_parts
from ovule.core.drawing.tracing.refining import EllipseStack, measured, neighbours, refined
from ovule.core.drawing.tracing.target import Planes, TraceTarget, set_up

_CANDIDATES_EACH, _PROBES_EACH = 150, 150
_MOST_CANDIDATES, _MOST_PROBES, _MOST_EDGE_POINTS = 4000, 6000, 2000
_SLIMMEST = 16
_SPECK = 4e-4
"""The share of the mask that an ellipse must add."""
_STEPS = 6


def inscribe(coverage: Planes, ellipses: int) -> tuple[Item, ...]:
    """At most so many white ellipses, in pixel coordinates, for a mask that is not empty."""
    target = set_up(coverage[..., np.newaxis], np.zeros(1), ellipses, bleeds=False)
    rng = np.random.default_rng(0)
    inside = np.argwhere(target.pixels[..., 0] > 0.5)
    if not len(inside):
        return ()
    centres = rng.choice(inside, min(_CANDIDATES_EACH * ellipses, _MOST_CANDIDATES))
    shapes, kinds = _candidates(target, _points(target, centres), rng)
    probes = rng.permutation(inside)[: min(_PROBES_EACH * ellipses, _MOST_PROBES)]
    points = _points(target, probes)
    covers = _squared_radii(shapes, points) <= 1
    paired = kinds == PAIRED
    covers[paired] |= _squared_radii(shapes[paired], points * (-1, 1)) <= 1
    fit = measured(target, EllipseStack(np.zeros((0, 5)), np.zeros(0, np.int64), np.zeros((1, 1))))
    for _ in range(2 * ellipses):
        count = len(fit.stack.shapes)
        gains = covers[:, fit.measurements.owners[probes[:, 0], probes[:, 1]] == 0].sum(axis=1)
        best = int(gains.argmax())
        if count == ellipses or not gains[best]:
            break
        covers[best] = False
        stack = fit.stack.with_shape(count, shapes[best], int(kinds[best]), np.ones(1))
        free = neighbours(target, stack, shapes[best])
        trial = measured(target, refined(target, stack, free, _STEPS))
        if fit.error - trial.error > _SPECK * len(inside):
            fit = trial
    if not len(fit.stack.shapes):
        return ()
    return linked_parts(target, fit.stack, [BLACK] + [WHITE] * len(fit.stack.shapes))


def _candidates(
    target: TraceTarget, centres: Floats, rng: np.random.Generator
) -> tuple[Floats, Ints]:
    """Ellipses of random proportions, each grown until it touches the edge, and their kinds."""
    count = len(centres)
    slimness, angles = _SLIMMEST ** -(rng.random(count) ** 1.5), rng.uniform(0, np.pi, count)
    angles[::3] = rng.integers(2, size=len(angles[::3])) * np.pi / 2
    shapes = np.column_stack([centres, np.ones(count), slimness, angles])
    kinds = np.full(count, SINGLE, np.int64)
    ink = np.pad(target.pixels[..., 0] > 0.5, 2)
    beside = ink[:-2, 1:-1] | ink[2:, 1:-1] | ink[1:-1, :-2] | ink[1:-1, 2:]
    edge = _points(target, np.argwhere(beside & ~ink[1:-1, 1:-1]) - 1)
    edge = edge[:: 1 + len(edge) // _MOST_EDGE_POINTS]

    def is_ink(x: Floats) -> NDArray[np.bool_]:
        columns = (x + target.axis + 2).astype(int).clip(0, ink.shape[1] - 1)
        return np.asarray(ink[centres[:, 1].astype(int) + 2, columns])

    if target.mirror:
        centred = (np.arange(count) % 6 == 0) & is_ink(np.zeros(count))
        shapes[centred, 2:4] = rng.permuted(shapes[centred, 2:4], axis=1)
        shapes[centred, ::4], kinds[centred] = 0, CENTRED
    room = np.sqrt(_squared_radii(shapes, edge).min(axis=1).clip(1))
    if target.mirror:
        opposite = np.sqrt(_squared_radii(shapes, edge * (-1, 1)).min(axis=1).clip(1))
        twinned = is_ink(-shapes[:, 0]) & (opposite > 0.8 * room - 1.5)
        kinds[(kinds == SINGLE) & twinned] = PAIRED
    shapes[:, 2:4] = np.maximum(shapes[:, 2:4] * room[:, np.newaxis], 0.7)
    return shapes, kinds


def _points(target: TraceTarget, pixels: Ints) -> Floats:
    """Rows and columns as x, from the mirror line, and y."""
    return np.asarray(pixels[:, ::-1] + (0.5 - target.axis, 0.5))


def _squared_radii(shapes: Floats, points: Floats) -> Planes:
    """For each shape and point, a number that passes 1 on the shape's edge."""
    cx, cy, rx, ry, angle = shapes.T
    cos, sin = np.cos(angle), np.sin(angle)
    columns = np.vstack([points.T, np.ones(len(points))]).astype(np.float32)
    u, v = (
        np.column_stack([a, b, -a * cx - b * cy]).astype(np.float32) @ columns
        for a, b in ((cos / rx, sin / rx), (-sin / ry, cos / ry))
    )
    u *= u
    u += np.square(v, out=v)
    return np.asarray(u)
