"""Editing an outline by its points. Within this file, positions are complex numbers."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict, replace
from numpy.typing import ArrayLike, NDArray

from ovule.core.drawing.model import Point, Shape
from ovule.core.drawing.outlines import Outline, Subpath

Anchors = NDArray[np.complex128]
"""A row for each point: the control before it, the point, and the control after it."""

BEFORE, AT, AFTER = range(3)

_SMOOTH_RADIANS = 0.05
_STEPS = np.linspace(0, 1, 65)[1:-1]


class PointIndex(NamedTuple):
    subpath: int
    anchor: int


def anchors_of(subpath: Subpath) -> Anchors:
    points = subpath.points.view(complex).ravel()
    if subpath.closed and len(points) > 1 and points[0] == points[-1]:
        return np.roll(points[:-1], 1).reshape(-1, 3)
    return np.concatenate([points[:1], points, points[-1:]]).reshape(-1, 3)


def subpath_through(anchors: ArrayLike, closed: bool) -> Subpath:
    points = np.asarray(anchors, complex).ravel()
    points = np.concatenate([points[1:], points[:2]]) if closed else points[1:-1]
    return Subpath.curved(points.view(float), closed)


def with_outline(shape: Shape, outline: Outline) -> Shape:
    """An ellipse stops being one."""
    fields = asdict(shape)
    fields.pop("holes", None)
    return replace(Shape(**fields), geometry=outline)


def is_smooth(anchor: Anchors) -> bool:
    before, at, after = anchor
    return (
        at not in (before, after) and abs(np.angle((after - at) / (at - before))) < _SMOOTH_RADIANS
    )


def point_moved(outline: Outline, index: PointIndex, to: Point) -> Outline:
    anchors = anchors_of(outline.subpaths[index.subpath])
    anchors[index.anchor] = anchors[index.anchor] - anchors[index.anchor, AT] + complex(*to)
    return _with_anchors(outline, index.subpath, anchors)


def control_moved(
    outline: Outline, index: PointIndex, side: int, to: Point, alone: bool = False
) -> Outline:
    """A smooth point stays smooth, unless its control moves `alone`."""
    anchors = anchors_of(outline.subpaths[index.subpath])
    anchor, other = anchors[index.anchor], BEFORE + AFTER - side
    if is_smooth(anchor) and not alone and (arm := complex(*to) - anchor[AT]):
        anchor[other] = anchor[AT] - arm / abs(arm) * abs(anchor[other] - anchor[AT])
    anchor[side] = complex(*to)
    return _with_anchors(outline, index.subpath, anchors)


def nearest_place(outline: Outline, point: Point) -> tuple[float, PointIndex, float]:
    """How far the edge is, the point that its nearest segment leaves, and how far along that."""
    found = [(np.inf, PointIndex(0, 0), 0.5)]
    for number, subpath in enumerate(outline.subpaths):
        points = subpath.points.view(complex) - complex(*point)
        if len(points) > 1:
            a, b, c, d = points[:-1:3], points[1::3], points[2::3], points[3::3]
            segment, step = divmod(int(abs(_on_curve(a, b, c, d, _STEPS)).argmin()), len(_STEPS))
            near = _STEPS[step] + np.linspace(-1, 1, 33) * _STEPS[0] * 0.9
            gaps = abs(_on_curve(a[segment], b[segment], c[segment], d[segment], near))
            found.append((gaps.min(), PointIndex(number, segment), near[gaps.argmin()]))
    return min(found)


def point_added(outline: Outline, after: PointIndex, t: float) -> Outline:
    """The same edge, with a point at `t` along the segment that follows `after`."""
    anchors = anchors_of(outline.subpaths[after.subpath])
    first, second = anchors[after.anchor], anchors[(after.anchor + 1) % len(anchors)]
    a, b, c, d = first[AT], first[AFTER], second[BEFORE], second[AT]
    new = [_on_curve(a, b, c, d, t)] * 3
    if (a, c) != (b, d):
        first[AFTER], middle, second[BEFORE] = a + (b - a) * t, b + (c - b) * t, c + (d - c) * t
        new[BEFORE] = first[AFTER] + (middle - first[AFTER]) * t
        new[AFTER] = middle + (second[BEFORE] - middle) * t
    return _with_anchors(outline, after.subpath, np.insert(anchors, after.anchor + 1, new, axis=0))


def point_removed(outline: Outline, index: PointIndex) -> Outline:
    """A subpath that would be left with one point goes altogether."""
    subpath, at = outline.subpaths[index.subpath], index.anchor
    anchors = anchors_of(subpath)
    if is_smooth(anchors[at]) and (subpath.closed or 0 < at < len(anchors) - 1):
        # The neighbours' controls grow to span the gap, which undoes `point_added`.
        arms = abs(anchors[at, [BEFORE, AFTER]] - anchors[at, AT])
        first, second = anchors[at - 1], anchors[(at + 1) % len(anchors)]
        span = 1.5 * abs(np.diff([*first[AT:], *anchors[at], *second[:AFTER]])).sum()
        for anchor, side, growth in zip(
            (first, second), (AFTER, BEFORE), arms.sum() / arms, strict=True
        ):
            if arm := anchor[side] - anchor[AT]:
                anchor[side] = anchor[AT] + arm * min(growth, max(span / abs(arm), 1))
    return _with_anchors(outline, index.subpath, np.delete(anchors, at, axis=0))


def point_toggled(outline: Outline, index: PointIndex) -> Outline:
    """A corner becomes smooth, and a smooth point a corner."""
    subpath, at = outline.subpaths[index.subpath], index.anchor
    anchors = anchors_of(subpath)
    last, here, following = anchors[:, AT].take(
        [at - 1, at, at + 1], mode="wrap" if subpath.closed else "clip"
    )
    is_curved_end = here in (last, following) and (anchors[at] != here).any()
    if is_smooth(anchors[at]) or is_curved_end:
        anchors[at] = here
    else:
        chord = (following - last) or 1j * (here - last) or 1
        reaches = np.array([-abs(here - last), 0, abs(following - here)]) / 3
        anchors[at] = here + chord / abs(chord) * reaches
    return _with_anchors(outline, index.subpath, anchors)


def _on_curve(a: Anchors, b: Anchors, c: Anchors, d: Anchors, t: ArrayLike) -> Anchors:
    t = np.asarray(t, float)
    s = 1 - t
    return np.asarray(s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d))


def _with_anchors(outline: Outline, number: int, anchors: Anchors) -> Outline:
    subpaths = list(outline.subpaths)
    closed = subpaths[number].closed
    subpaths[number : number + 1] = [subpath_through(anchors, closed)] if len(anchors) > 1 else []
    return Outline(tuple(subpaths), outline.even_odd)
