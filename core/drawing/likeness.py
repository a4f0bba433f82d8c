"""Whether two items paint the same once moved, and whether they overlap.

A `slack` is how far an edge may be out, in the drawing's units.
"""

from collections.abc import Hashable, Sequence

import numpy as np
import shapely

from ovule.core.drawing.geometry import affine_matrix, matrix_of
from ovule.core.drawing.model import PLAIN, Fill, Gradient, Group, Item, Oval, Pen, Shape, Tiles
from ovule.core.drawing.outlines import Matrix, mapped
from ovule.core.drawing.polygons import corners
from ovule.core.drawing.regions import Region, clipped, mapped_region, painted_regions, region_of
from ovule.core.drawing.shapes import blur_of, box_around, holes_of, stroke_of

_FLATNESS = 1 / 8
"""The share of the slack that goes to cutting curves into straight pieces."""
_BLUR_REACH = 3
"""In deviations."""
_MOST_POINTS = 10_000
"""A more intricate edge takes longer to compare than to compile twice."""


def look_of(item: Item) -> Hashable:
    """What must be equal in items that are copies of each other, wherever they lie."""
    if isinstance(item, Group):
        return item.opacity, tuple(map(look_of, item.items)), len(item.mask)
    stroke = stroke_of(item)
    paints = _look_of_fill(item.fill), _look_of_fill(stroke), bool(stroke) and item.pen.behind
    softness = item.softness and (item.softness, isinstance(item.geometry, Oval))
    return item.opacity, paints, softness, len(item.mask)


def is_moved(item: Item, matrix: Matrix, other: Item, slack: float) -> bool:
    """Whether `matrix`, which keeps lengths, makes `other` of `item`, their own copies aside."""
    if look_of(item) != look_of(other) or not _are_moved(item.mask, matrix, other.mask, slack):
        return False
    if isinstance(item, Shape) and isinstance(other, Shape):
        fills = (item.fill, other.fill), (stroke_of(item), stroke_of(other))
        return (
            abs(blur_of(item) - blur_of(other)) <= slack
            and all(_is_moved_fill(one, matrix, two, other, slack) for one, two in fills)
            and _has_moved_edges(item, matrix, other, slack)
        )
    return (
        isinstance(item, Group)
        and isinstance(other, Group)
        and _are_moved(item.items, matrix, other.items, slack)
    )


def cover_of(shape: Shape, slack: float) -> Region:
    """All that it may paint, glow included."""
    region, blur = region_of(shape, _FLATNESS * slack), blur_of(shape)
    return region.buffer(_BLUR_REACH * blur, 4) if blur else region


def overlap(region: Region, other: Region, slack: float) -> bool:
    """Whether they share more than a strip as wide as the slack."""
    return region.intersects(other) and not (region & other).buffer(-slack / 2, 1).is_empty


def _are_moved(items: Sequence[Item], matrix: Matrix, others: Sequence[Item], slack: float) -> bool:
    return all(
        item.regularity == other.regularity == PLAIN and is_moved(item, matrix, other, slack)
        for item, other in zip(items, others, strict=True)
    )


def _look_of_fill(fill: Fill | None) -> Hashable:
    return (fill.stops, fill.radial, fill.spread) if isinstance(fill, Gradient) else fill


def _is_moved_fill(
    fill: Fill | None, matrix: Matrix, other: Fill | None, shape: Shape, slack: float
) -> bool:
    """A gradient can be written in many frames, so it is tried round the box of `shape`."""
    if not (isinstance(fill, Gradient) and isinstance(other, Gradient)):
        return not isinstance(fill, Tiles)
    ring = corners(box_around([shape], lambda each: each.stroke_width / 2))
    points, readings = np.concatenate([ring, (ring[1:] + ring[:-1]) / 2]), []
    for gradient, moved in ((fill, matrix), (other, np.eye(3))):
        into_frame = np.linalg.pinv(moved @ affine_matrix(gradient.frame)).astype(float)
        own = mapped(into_frame, points) @ (1, 1j)
        focus = complex(*gradient.focus)
        readings.append(abs(np.array([own, own - focus])) if gradient.radial else own.real)
    steepness = np.linalg.norm(into_frame[: 1 + other.radial, :2], 2)
    return bool(abs(readings[0] - readings[1]).max() <= slack * steepness)


def _has_moved_edges(shape: Shape, matrix: Matrix, other: Shape, slack: float) -> bool:
    if (one := _bare_oval(shape)) and (two := _bare_oval(other)):
        # Much quicker than regions, and exact.
        frames = matrix @ matrix_of(one), matrix_of(two)
        shift = np.hypot(*(frames[0] - frames[1])[:2, 2])
        widening = abs(shape.stroke_width - other.stroke_width) / 2 if stroke_of(shape) else 0
        stretch = np.linalg.norm(_stretch(frames[0], one) - _stretch(frames[1], two), 2)
        return bool(shift + widening + stretch <= slack)
    pairs = zip(_layers(shape, slack), _layers(other, slack), strict=False)
    return all(_coincide(mapped_region(matrix, a), b, slack) for a, b in pairs)


def _bare_oval(shape: Shape) -> Oval | None:
    is_bare = not (shape.clips or holes_of(shape) or shape.pen.dashes)
    is_even = shape.pen.stretch == Pen().stretch
    return shape.geometry if isinstance(shape.geometry, Oval) and is_bare and is_even else None


def _stretch(frame: Matrix, oval: Oval) -> Matrix:
    """The map onto an oval that has no turn or flip in it, and so is the same however written."""
    axes = frame[:2, :2]
    return np.asarray((axes / np.abs(oval[2:4])) @ axes.T)


def _layers(shape: Shape, slack: float) -> list[Region]:
    flatness, blur = _FLATNESS * slack, blur_of(shape)
    regions = painted_regions(shape, flatness)
    if not blur:
        return [clipped(each, shape, flatness) for each in regions]
    glow = shapely.union_all(regions).buffer(_BLUR_REACH * blur)
    return [*regions, clipped(glow, shape, flatness)]


def _coincide(region: Region, other: Region, slack: float) -> bool:
    if region.is_empty or other.is_empty:
        return bool(region.is_empty and other.is_empty)
    if abs(np.subtract(region.bounds, other.bounds)).max() > slack:
        return False
    one, two = region.boundary, other.boundary
    if one is None or two is None or shapely.get_num_coordinates([one, two]).max() > _MOST_POINTS:
        return False
    return bool(one.buffer(slack, 2).covers(two) and two.buffer(slack, 2).covers(one))
