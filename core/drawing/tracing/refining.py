"""A stack of shapes, how far it is from the target, and small moves that bring it closer."""

from typing import NamedTuple

import numpy as np

from ovule.core.drawing.tracing import kernels
from ovule.core.drawing.tracing.kernels import (
    CENTRED,
    PAIRED,
    Floats,
    Ints,
    Measurements,
    RowScratch,
)
from ovule.core.drawing.tracing.target import TraceTarget

_NEIGHBOURS = 12
_NONE: Ints = np.zeros(0, np.int64)


class EllipseStack(NamedTuple):
    """Shapes from the bottom up, as `kernels` describes them."""

    shapes: Floats
    kinds: Ints
    colours: Floats

    def with_shape(self, depth: int, shape: Floats, kind: int, colour: Floats) -> "EllipseStack":
        return EllipseStack(
            np.insert(self.shapes, depth, shape, axis=0),
            np.insert(self.kinds, depth, kind),
            np.insert(self.colours, depth + 1, colour, axis=0),
        )

    def without(self, index: int) -> "EllipseStack":
        return EllipseStack(
            np.delete(self.shapes, index, axis=0),
            np.delete(self.kinds, index),
            np.delete(self.colours, index + 1, axis=0),
        )

    def boxes(self) -> Floats:
        """Left, top, right and bottom of each shape together with its mirror image."""
        reach = _reach(self.shapes)
        boxes = np.hstack([self.shapes[:, :2] - reach, self.shapes[:, :2] + reach])
        paired = self.kinds == PAIRED
        half = abs(boxes[paired, ::2]).max(axis=1)
        boxes[paired, 0], boxes[paired, 2] = -half, half
        return boxes


class Fit(NamedTuple):
    stack: EllipseStack
    error: float
    measurements: Measurements


def measured(
    target: TraceTarget,
    stack: EllipseStack,
    free: Ints = _NONE,
    window: tuple[int, int, int, int] | None = None,
) -> Fit:
    height, width, _ = target.pixels.shape
    shapes, kinds, colours = stack
    slots = np.full(len(shapes), -1, np.int64)
    slots[free] = 5 * np.arange(len(free))
    found = Measurements(
        errors=np.empty((height, width)),
        owners=np.empty((height, width), np.int64),
        areas=np.zeros(len(colours)),
        tints=np.zeros(colours.shape),
        worths=np.zeros(len(colours)),
        normal=np.zeros((5 * len(free), 5 * len(free))),
        slope=np.zeros(5 * len(free)),
    )
    shapes = np.hstack([shapes, np.cos(shapes[:, 4:]), np.sin(shapes[:, 4:])])
    window = window or (0, 0, width, height)
    error = kernels.paint(
        target.pixels,
        target.weights,
        target.axis,
        window,
        shapes,
        kinds,
        colours,
        slots,
        RowScratch.of_width(width),
        found,
    )
    return Fit(stack, error, found)


def neighbours(target: TraceTarget, stack: EllipseStack, shape: Floats) -> Ints:
    """The few shapes nearest to `shape`. Moving only these keeps a step's cost constant."""
    centres, centre = stack.shapes[:, :2], shape[:2]
    if target.mirror:
        centres, centre = abs(centres), abs(centre)
    gaps = abs(centres - centre) - _reach(stack.shapes) - _reach(shape[np.newaxis])
    touching = np.flatnonzero(gaps.max(axis=1) < 2)
    distances = np.hypot(*(centres[touching] - centre).T)
    return touching[np.argsort(distances, kind="stable")[:_NEIGHBOURS]]


def refined(target: TraceTarget, stack: EllipseStack, free: Ints, steps: int) -> EllipseStack:
    """Move, and recolour, the `free` shapes together by Levenberg–Marquardt."""
    if not len(free):
        return stack
    window = _window(target, stack.boxes()[free])
    movable = np.ones((len(free), 5), bool)
    movable[stack.kinds[free] == CENTRED, ::4] = False
    moving = np.flatnonzero(movable)
    # Damping counts a turn by how far it moves the ends.
    scales = np.ones((len(free), 5))
    scales[:, 4] = stack.shapes[free, 2:4].max(axis=1) ** 2
    stiffness = np.diag(scales.ravel()[moving])
    best, damping = measured(target, stack, free, window), 0.1
    for _ in range(steps):
        normal = best.measurements.normal[moving][:, moving] + damping * stiffness
        step = np.zeros((len(free), 5))
        step[movable] = np.linalg.solve(normal, best.measurements.slope[moving])
        # Sharp edges make Gauss–Newton timid: it sees only the pixels that an edge touches.
        trial = measured(target, _moved(target, best, free, 1.6 * step), free, window)
        if trial.error >= best.error:
            damping *= 8
            continue
        settled = best.error - trial.error < 0.001 * best.error
        best, damping = trial, damping / 3
        if settled:
            break
    return best.stack


def _moved(target: TraceTarget, fit: Fit, free: Ints, step: Floats) -> EllipseStack:
    shapes, kinds, colours = fit.stack.shapes.copy(), fit.stack.kinds, fit.stack.colours.copy()
    moved = shapes[free] + step
    bounds = np.where(kinds[free, np.newaxis] == PAIRED, target.bounds_of(PAIRED), target.bounds)
    room = np.minimum(moved[:, :2] - bounds[:, :2], bounds[:, 2:] - moved[:, :2])
    moved[:, 2:4] = np.clip(moved[:, 2:4], kernels.THINNEST, sum(target.pixels.shape))
    shrink = np.minimum((room / _reach(moved)).min(axis=1), 1)
    if not target.is_silhouette:
        found, own = fit.measurements, free + 1
        colours[own] += found.tints[own] / (found.areas[own, np.newaxis] + 2)
    moved[:, 2:4] = np.maximum(moved[:, 2:4] * shrink[:, np.newaxis], kernels.THINNEST)
    shapes[free] = moved
    return EllipseStack(shapes, kinds, colours)


def _reach(shapes: Floats) -> Floats:
    """Half the width and height of each shape."""
    radii, angles = shapes[:, 2:4], shapes[:, 4:]
    return np.asarray(np.hypot(radii * np.cos(angles), radii[:, ::-1] * np.sin(angles)))


def _window(target: TraceTarget, boxes: Floats) -> tuple[int, int, int, int]:
    height, width, _ = target.pixels.shape
    corners = np.array([boxes[:, :2].min(axis=0) - 10, boxes[:, 2:].max(axis=0) + 10])
    corners[:, 0] += target.axis
    left, top, right, bottom = np.clip(corners, 0, (width, height)).astype(int).ravel().tolist()
    return left, top, right, bottom
