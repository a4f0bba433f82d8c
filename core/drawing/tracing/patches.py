"""Contours as tidy shapes: true ellipses where they fit, and exactly symmetric where nearly so."""

from typing import NamedTuple

import numpy as np
import shapely
from msgspec.structs import replace

from ovule.core.drawing.curves import smoothed
from ovule.core.drawing.geometry import oval_of, reflection
from ovule.core.drawing.model import PLAIN, Ellipse, Paint, Pen, Regularity, Shape
from ovule.core.drawing.outlines import CIRCLE, Matrix, Outline, Points, Subpath, mapped
from ovule.core.drawing.tracing.halves import symmetric

_SLACK = 2.0
"""How many tolerances a contour may be from the reflection that replaces it."""


class Patch(NamedTuple):
    """An area of one colour: its outer ring, and then its holes."""

    rings: list[Points]
    paint: Paint


def shapes_of(patches: list[Patch], tolerance: float, onto_page: Matrix) -> tuple[Shape, ...]:
    """Two patches that reflect each other in the subject's middle become one mirrored shape."""
    if not patches:
        return ()
    middle = _middle(np.concatenate([patch.rings[0] for patch in patches]))
    slack = _SLACK * tolerance
    x, y = mapped(onto_page, middle).round(3).tolist()
    shapes: list[Shape] = []
    waiting = list(patches)
    while waiting:
        rings, paint = waiting.pop(0)
        regularity = PLAIN
        for index, other in enumerate(waiting):
            if other.paint == paint and _match(
                rings, other.rings, reflection(0, tuple(middle)), slack
            ):
                regularity = Regularity(mirror="x", centre=(x, y))
                del waiting[index]
                break
        own = _middle(rings[0])
        centre = np.where(abs(own - middle) < tolerance, middle, own)
        if len(rings) == 1 and (oval := _ellipse(rings[0], centre, tolerance)) is not None:
            shapes.append(Ellipse(oval_of(onto_page @ oval), paint, regularity=regularity))
        else:
            outline = Outline(tuple(_subpaths(rings, centre, tolerance)), even_odd=True)
            shape = Shape(outline.mapped(onto_page), paint, regularity=regularity)
            if width := _lost_width(rings, outline) * float(onto_page[0, 0]):
                shape = replace(shape, stroke=paint, stroke_width=width, pen=Pen(join="round"))
            shapes.append(shape)
    return tuple(shapes)


def _lost_width(rings: list[Points], outline: Outline) -> float:
    """The two sides of a hairline may be fitted as one, and then a stroke must stand in for it."""
    patch = shapely.Polygon(rings[0], rings[1:])
    areas = sorted(shapely.Polygon(p).area if len(p) > 3 else 0 for p in outline.polygons)
    lost = patch.area - (areas[-1] - sum(areas[:-1]))
    return float(2 * lost / patch.length) if lost > 0.4 * patch.area else 0.0


def _middle(points: Points) -> Points:
    return np.asarray((points.min(axis=0) + points.max(axis=0)) / 2)


def _match(rings: list[Points], others: list[Points], mirror: Matrix, slack: float) -> bool:
    if abs(_middle(mapped(mirror, rings[0])) - _middle(others[0])).max() > slack:
        return False
    first = shapely.MultiLineString([mapped(mirror, ring) for ring in rings]).simplify(slack / 8)
    second = shapely.MultiLineString(others).simplify(slack / 8)
    return bool(shapely.hausdorff_distance(first, second) < slack)


def _subpaths(rings: list[Points], centre: Points, tolerance: float) -> list[Subpath]:
    """A symmetric patch is made of one half, and that half's reflection."""
    slack = _SLACK * tolerance
    axes = [axis for axis in (0, 1) if _match(rings, rings, reflection(axis, tuple(centre)), slack)]
    subpaths = []
    for ring in rings:
        if any(ring[:, axis].max() < centre[axis] for axis in axes):
            continue
        crossed = [axis for axis in axes if ring[:, axis].min() < centre[axis]]
        own = _middle(ring)
        own[crossed] = centre[crossed]
        if (oval := _ellipse(ring, own, tolerance)) is not None:
            copies = [CIRCLE.mapped(oval)]
        else:
            copies = [smoothed(ring, tolerance, closed=True)]
            for axis in crossed:
                copies = [symmetric(copies[0], axis, centre[axis], slack)]
        for axis in set(axes) - set(crossed):
            copies += [each.mapped(reflection(axis, tuple(centre))) for each in copies]
        subpaths += copies
    return subpaths


def _ellipse(ring: Points, centre: Points, tolerance: float) -> Matrix | None:
    """The map of the unit circle onto the ring, if that is an ellipse about `centre`."""
    x, y = (ring - centre).T
    a, b, c = np.linalg.lstsq(np.column_stack([x * x, 2 * x * y, y * y]), np.ones(len(x)))[0]
    values, vectors = np.linalg.eigh([[a, b], [b, c]])
    if values.min() <= 0:
        return None
    radii = values**-0.5
    if np.ptp(radii) < tolerance:
        radii, vectors = np.full(2, radii.mean()), np.eye(2)
    elif abs(vectors).min() * np.ptp(radii) < tolerance / 2:
        vectors = vectors.round()
    seen = (ring - centre) @ vectors / radii
    strays = abs((seen**2).sum(axis=1) - 1) / (2 * np.hypot(*(seen / radii).T) + 1e-9)
    if strays.max() > min(1.5 * tolerance, 0.1 * radii.min()):
        return None
    return np.vstack([np.column_stack([vectors * radii, centre]), (0, 0, 1)])
