"""One ellipse as genes: two Gaussians and a positive tanh for each of its edges."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ovule.core.drawing import Oval, Pen, Shape
from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Fill
from ovule.core.drawing.outlines import Matrix
from ovule.core.drawing.shapes import (
    EDGE_SOFTENING,
    frame_of,
    glow_of,
    holes_of,
    is_opaque,
    stroke_of,
)
from ovule.core.genome import BIAS, Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import mix
from ovule.core.parts.frames import Coordinates, add_shape_frame
from ovule.core.parts.structure import HALF_COVERED

_GAUSSIAN_SCALE = 0.1
"""What an ellipse's Gaussians multiply u and v by. The smaller it is, the nearer a level set of
their sum is to an ellipse (here within 0.07% of a radius), and the more float32 noise shows."""
_ON_AXIS = 1 + math.exp(-(_GAUSSIAN_SCALE**2))
_ON_DIAGONAL = 2 * math.exp(-(_GAUSSIAN_SCALE**2) / 2)
_THRESHOLD = (_ON_AXIS + _ON_DIAGONAL) / 2

_CRISP_EDGE = 0.0015
"""How wide a crisp edge is, where the page spans −1 to 1."""
_SHARPNESS_RANGE = 30.0, 2000.0

_MOST_MISFIT = 5e-4
"""How far a stroke's edge may be from an ellipse, and still be drawn as one."""

_UNIT = Oval(0.0, 0.0, 1.0, 1.0)
_ANGLES = (np.arange(16) + 0.5) * math.pi / 32
_QUARTER = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)


class PaintedMask(NamedTuple):
    """Paint that covers wherever all of `masks` are 1."""

    masks: tuple[str, ...]
    fill: Fill
    name: str = ""


class DrawnShape(NamedTuple):
    """Its frame, in which `oval` is the unit circle, and its layers, topmost first."""

    frame: Coordinates
    oval: Oval
    layers: list[PaintedMask]

    def page(self) -> Coordinates:
        """The page's coordinates, as they move with the shape."""
        return self.frame.mapped(matrix_of(self.oval).tolist())


def is_plain_ellipse(shape: Shape, tolerance: float = 0.0) -> bool:
    """Whether the paper's construction draws it truly, or within a coarser `tolerance`."""
    oval, pen = shape.geometry, shape.pen
    if not isinstance(oval, Oval) or shape.clips or shape.blur:
        return False
    if not stroke_of(shape):
        return True
    reaches = shape.stroke_width / 2, -shape.stroke_width / 2
    most = max(_MOST_MISFIT, tolerance)
    is_true = shape.softness or max(_offset(oval, each)[1] for each in reaches) < most
    return bool(is_true) and not (pen.dashes or pen.behind) and pen.stretch == Pen().stretch


def add_frame(
    genes: Builder, part: str, outer: Coordinates, oval: Oval, instance: int
) -> Coordinates:
    """A frame in which `oval` is the unit circle."""
    return add_shape_frame(genes, part, outer, _onto_circle(oval), instance)


def add_ellipse(genes: Builder, ellipse: Shape, outer: Coordinates, instance: int) -> DrawnShape:
    oval = frame_of(ellipse)
    local = add_frame(genes, ellipse.name, outer, oval, instance)
    return DrawnShape(local, oval, _layers(genes, ellipse, local))


def _layers(genes: Builder, ellipse: Shape, local: Coordinates) -> list[PaintedMask]:
    oval, part = frame_of(ellipse), ellipse.name
    sharpness = _sharpness(oval, ellipse.softness)

    def edge(shape: Oval, role: Role = Role.MASK) -> str:
        return _edge(genes, part, local.mapped(_onto_circle(shape)), sharpness, role)

    def filling(paint: Fill) -> PaintedMask:
        holes = [edge(hole, Role.HOLE) for hole in holes_of(ellipse)]
        return PaintedMask((edge(_UNIT), *holes), paint)

    fill, stroke = ellipse.fill, stroke_of(ellipse)
    if stroke is None:
        return [filling(fill)] if fill else []
    reach = ellipse.stroke_width / 2
    outer, inner = edge(_offset(oval, reach)[0] or _UNIT), _offset(oval, -reach)[0]
    if inner and fill and is_opaque(fill) and is_opaque(stroke) and not holes_of(ellipse):
        return [PaintedMask((edge(inner),), fill), PaintedMask((outer,), stroke, "outline")]
    band = (outer, edge(inner, Role.HOLE)) if inner else (outer,)
    return [PaintedMask(band, stroke, "outline"), *([filling(fill)] if fill else [])]


def painted_reach(shape: Shape) -> Matrix:
    """The scaling of the unit circle that takes in a plain ellipse's stroke and glow."""
    edge = (stroke_of(shape) and _offset(frame_of(shape), shape.stroke_width / 2)[0]) or _UNIT
    return np.diag([glow_of(shape) * edge.rx, glow_of(shape) * edge.ry, 1])


def _sharpness(oval: Oval, softness: float) -> float:
    least, most = _SHARPNESS_RANGE
    crisp = min(max(max(oval.rx, oval.ry) / _CRISP_EDGE, least), most)
    return 1 / (1 / crisp + EDGE_SOFTENING * softness)


def _onto_circle(oval: Oval) -> list[list[float]]:
    """The rows of the map that makes `oval` the unit circle."""
    (a, b, x), (c, d, y) = matrix_of(oval)[:2].tolist()
    rows = (d, -b, b * y - d * x), (-c, a, c * x - a * y)
    return [[each / (oval.rx * oval.ry) for each in row] for row in rows]


def _edge(genes: Builder, part: str, frame: Coordinates, sharpness: float, role: Role) -> str:
    """A node that passes ½ on the unit circle of `frame`."""
    across, along = (
        genes.add(
            Activation.GAUSSIAN, mix((_GAUSSIAN_SCALE, axis)), part, Role.GAUSSIAN, label=label
        )
        for axis, label in ((frame.x, "width"), (frame.y, "height"))
    )
    gain = sharpness / _GAUSSIAN_SCALE**2 * (-1 if role is Role.HOLE else 1)
    inputs = {across: gain, along: gain, BIAS: HALF_COVERED - gain * _THRESHOLD}
    return genes.add(Activation.POSITIVE_TANH, inputs, part, role, "sum", "edge", {BIAS: "size"})


@lru_cache(maxsize=256)
def _offset(oval: Oval, reach: float) -> tuple[Oval | None, float]:
    """The oval, in the unit frame, nearest to the curve that runs `reach` outside `oval`,
    and how far it misses.

    That curve is no ellipse: outside a slim one it is blunter, and inside it ends early, in points.
    """
    if min(oval.rx, oval.ry) + reach <= 0:
        return None, 0.0
    radii = np.array([oval.rx, oval.ry])
    normals = _QUARTER * radii[::-1]
    lengths = np.hypot(*normals.T)[:, np.newaxis]
    points = _QUARTER * radii + reach * normals / lengths
    # Least squares on A·x² + B·y² = 1, weighted to count true distances along the whole curve.
    weights = np.sqrt(lengths) / np.hypot(*(points / (radii + reach) ** 2).T)[:, np.newaxis]
    weights[(points <= 0).any(axis=1)] = 0
    inverse_squares = np.linalg.lstsq(points**2 * weights, weights[:, 0])[0]
    fitted = inverse_squares**-0.5 if inverse_squares.min() > 0 else radii + reach
    misses = (np.hypot(*(points / fitted).T) - 1) / np.hypot(*(points / fitted**2).T)
    return Oval(0.0, 0.0, *(fitted / radii).tolist()), float(abs(misses).max())
