"""Limbs that are no parts: whatever sticks out of a figure's outline, as a silhouette's legs do."""

import math

import numpy as np
import shapely
from contourpy import contour_generator

from ovule.core.animation.warps import Line, Wag
from ovule.core.breeding.anatomy import Anatomy
from ovule.core.parts.attachment import Flags

_TRUNK = 0.5
"""What is thicker than this share of the figure's thickest place is its trunk."""
_MOST, _SHORTEST, _ANGLE, _TIP = 8, 7, 0.26, 0.09


def wags_of(anatomy: Anatomy, figure: Flags, limbs: Flags, symmetry: Line | None) -> list[Wag]:
    """For those that are not among the parts that are `limbs` themselves."""
    step, corner = anatomy.step, anatomy.points(np.zeros(1, np.intp))[0]
    plane = np.pad(figure.reshape(anatomy.size[::-1]), 1).astype(float)
    rings = contour_generator(z=plane).lines(0.5)
    # Holes are filled, so that line art has a trunk too.
    pieces = [shapely.Polygon((np.asarray(r) - 1) * step + corner) for r in rings if len(r) > 3]
    if not pieces:
        return []
    body = shapely.union_all(shapely.make_valid(pieces)).simplify(step / 2)
    radius = _TRUNK * shapely.maximum_inscribed_circle(body.buffer(0), step).length
    trunk = body.buffer(-radius, 4).simplify(step / 4).buffer(radius + step, 4)
    points = anatomy.points(np.arange(len(figure)))
    wags, collar = [], trunk.buffer(step / 2, 1)
    for piece in shapely.get_parts(body.difference(trunk)):
        root = piece.boundary.intersection(collar)
        inside = shapely.contains_xy(piece, *points.T)
        if root.is_empty or inside.sum() < _SHORTEST or limbs[inside].mean() > 0.25:
            continue
        joint = shapely.get_coordinates(root.centroid)[0]
        arm = points[inside] - joint
        direction = arm.mean(axis=0) / max(np.hypot(*arm.mean(axis=0)), 1e-9)
        length, width = (arm @ direction).max(), abs(arm @ [-direction[1], direction[0]]).max()
        if length < _SHORTEST * step or length < 0.8 * width:
            continue
        angle = min(_ANGLE, _TIP / anatomy.view.zoom / length)
        lag = 5 * float(joint[0]) + 2 * float(joint[1])
        if symmetry:
            side = float(symmetry.side(joint))
            if abs(side) < 2 * step:
                continue
            angle = math.copysign(angle, side)
            lag = 3 * float(symmetry.across(np.zeros(2)).side(joint))
        wags.append(Wag(joint, direction, length, 1.5 * width + 0.4 * length, angle, lag))
    wags.sort(key=lambda wag: -wag.length)
    # Not one of a pair without the other.
    least = wags[_MOST].length + step if len(wags) > _MOST else 0
    return [wag for wag in wags if wag.length > least]
