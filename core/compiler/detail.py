"""How closely outlines are followed, and the ellipses that stand for specks when genes run out."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.compiler.ellipses import is_plain_ellipse
from ovule.core.drawing.model import Fill, Oval, Paint, Shape
from ovule.core.drawing.outlines import Points
from ovule.core.drawing.regions import bytes_in, clipped, painted_regions, rings_of
from ovule.core.drawing.shapes import frame_of
from ovule.core.remembering import remembered

TOLERANCE = 1e-4
"""How far an edge may stray, where the page spans −1 to 1: a fifth of a pixel in 4,096."""
FLATNESS = 0.3
"""The share of the tolerance that goes to cutting curves into straight pieces."""

_SPECK = 3
"""In tolerances: the radius below which a fitted outline would lose much of its area."""
_SLENDER = 2
"""An ellipse that is this many times longer than wide stands for a line, and keeps its length."""
_MANY = 100
"""Fewer shapes than this are each too important to be rounded, and pass the limit by copies."""


class Detail(NamedTuple):
    tolerance: float = TOLERANCE
    thinning: int = 1
    """One in so many of an outline's specks is drawn, with the area of them all."""
    rounded: float = 0.0
    """The radius up to which a whole shape becomes an ellipse, though it is no speck."""

    @property
    def most_rounded(self) -> float:
        return max(self.rounded, _SPECK * self.tolerance)

    def is_speck(self, radius: float) -> bool:
        return self.tolerance > TOLERANCE and radius <= _SPECK * self.tolerance


FULL = Detail()
_COARSER = (
    *(Detail(TOLERANCE * 4**step) for step in range(1, 5)),
    *(Detail(TOLERANCE * 4**4, 2**step) for step in range(1, 5)),
)


def coarser_details(shapes: Sequence[Shape]) -> list[Detail]:
    """Each needs fewer genes than the last. In the end a crowd's smaller shapes become ellipses."""
    radii = sorted(map(_radius, shapes))
    eighths = [radii[len(radii) * at // 8 - 1] for at in range(1, 9)] if len(radii) > _MANY else []
    last = _COARSER[-1]
    return [
        *_COARSER,
        *[last._replace(rounded=r) for r in sorted({*eighths}) if not last.is_speck(r)],
    ]


def _radius(shape: Shape) -> float:
    return max(frame_of(shape)[2:4]) + shape.stroke_width / 2 * bool(shape.stroke)


def rounded_off(detail: Detail, shape: Shape) -> Shape:
    """A small shape as an ellipse, which takes fewest genes, with as much of each paint."""
    is_plain = is_plain_ellipse(shape) and not shape.stroke
    return shape if is_plain or _radius(shape) > detail.most_rounded else _as_ellipse(shape)


@remembered(limits.SHAPES, lambda shape, _: bytes_in(shape.geometry))
def _as_ellipse(shape: Shape) -> Shape:
    flatness = FLATNESS * TOLERANCE
    fill, stroke = (clipped(each, shape, flatness) for each in painted_regions(shape, flatness))
    if not (whole := fill | stroke).area:
        return shape
    filled = (fill if shape.pen.behind else fill - stroke).area / whole.area
    oval, _ = oval_for(rings_of(whole))
    return replace(shape, geometry=oval, fill=_blend(shape, filled), stroke=None, clips=())


def _blend(shape: Shape, filled: float) -> Fill | None:
    if isinstance(shape.fill, Paint) and isinstance(shape.stroke, Paint):
        return Paint(*np.average([shape.fill, shape.stroke], 0, (filled, 1 - filled)).tolist())
    return shape.fill if filled > 0.5 else shape.stroke


def oval_for(rings: Sequence[Points]) -> tuple[Oval, int]:
    """One with their area, centre and direction. The sign is −1 if they make a hole."""
    origin = rings[0][0]  # Far from it, the sums below would cancel out.
    starts = np.concatenate([ring[:-1] for ring in rings]) - origin
    ends = np.concatenate([ring[1:] for ring in rings]) - origin
    areas = (starts[:, 0] * ends[:, 1] - starts[:, 1] * ends[:, 0]) / 2
    area = float(areas.sum())
    shares = areas / (area or 1)
    centre = shares @ (starts + ends) / 3
    moments = sum((each.T * shares) @ each for each in (starts, ends, starts + ends)) / 12
    variances, axes = np.linalg.eigh(moments - np.outer(centre, centre))
    short, long = (2 * np.sqrt(variances.clip(1e-18))).tolist()
    product = max(abs(area) / math.pi, 1e-18)
    if long < _SLENDER * short:
        long = math.sqrt(product * long / short)
    angle = math.degrees(math.atan2(axes[1, 1], axes[0, 1]))
    x, y = (origin + centre).tolist()
    return Oval(x, y, long, product / long, angle), 1 if area > 0 else -1
