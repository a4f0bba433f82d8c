"""Which of a drawing's shapes touch."""

from collections.abc import Callable

import numpy as np
import shapely
from msgspec.structs import replace

from ovule.core.compiler.detail import FLATNESS, TOLERANCE
from ovule.core.drawing import Gradient, Item, Page, Paint, Shape
from ovule.core.drawing.copies import Placed, place
from ovule.core.drawing.outlines import Matrix
from ovule.core.drawing.regions import regions_of
from ovule.core.drawing.shapes import frame_of, is_solid
from ovule.core.genome import Genome
from ovule.core.parts.attachment import TOUCHING, Extent, Flags, Indices, attached

_MOST_COPIES = 48
_GLOWING = 0.4
"""This softness, or a blur of this share of its radius, makes a shape a glow."""


def with_attachments(genome: Genome, items: tuple[Item, ...], page: Page, ground: Paint) -> Genome:
    placed = place(items, page)
    if len(placed) < 2:
        return genome
    regions, owners = regions_of([_near_the_centre(each) for each in placed], FLATNESS * TOLERANCE)
    firsts = np.searchsorted(owners, np.arange(len(placed) + 1))
    tree = shapely.STRtree(regions)
    reaches = shapely.box(*(shapely.bounds(regions) + TOUCHING * np.array([-1, -1, 1, 1])).T)

    def touching(anchor: int, is_wanted: Flags) -> Indices:
        first, end = firsts[anchor : anchor + 2]
        own, near = tree.query(reaches[first:end])
        if not (is_candidate := is_wanted[owners[near]]).any():
            return owners[:0]
        own, near = regions[first + own[is_candidate]], near[is_candidate]
        shapely.prepare(own)
        return np.asarray(owners[near[shapely.dwithin(own, regions[near], TOUCHING)]])

    areas = shapely.area(regions[firsts[:-1]])
    floors = _floors(placed, tree, owners, firsts[:-1])
    casters = _casters(placed, areas, touching)
    glows = [_is_glow(shape, ground) or shape.name in casters for shape, _ in placed]
    extents = [
        Extent(shape.name, area, len(copies), is_glow, floor)
        for (shape, copies), area, is_glow, floor in zip(placed, areas, glows, floors, strict=True)
    ]
    parts = attached(genome, extents, touching).parts
    parts = tuple(
        replace(each, attached_to=casters.get(each.name, each.attached_to)) for each in parts
    )
    return replace(genome, parts=parts)


def _casters(
    placed: list[Placed], areas: Matrix, touching: Callable[[int, Flags], Indices]
) -> dict[str, str]:
    """For each drop shadow, which is a blurred twin beneath a shape, the name of that shape."""
    is_blurred, found = np.array([each.shape.blur > 0 for each in placed]), {}
    for index in np.flatnonzero(is_blurred).tolist():
        is_twin = ~is_blurred & np.isclose(areas, areas[index], 1e-3, 0)
        is_twin[:index] = False
        if is_twin.any() and len(twins := touching(index, is_twin)):
            found[placed[index].shape.name] = placed[twins.min()].shape.name
    return found


def _floors(
    placed: list[Placed], tree: shapely.STRtree, owners: Indices, firsts: Indices
) -> Indices:
    """For each shape the topmost solid one on which its first copy wholly lies, or else −1."""
    regions = tree.geometries
    areas, boxes = shapely.area(regions[firsts]), shapely.bounds(regions) * (-1, -1, 1, 1)
    solid = np.array([is_solid(each.shape) for each in placed])
    upper, under = tree.query(regions[firsts])
    # The quick tests come first.
    may_lie_on = (owners[under] < upper) & solid[owners[under]]
    may_lie_on &= areas[owners[under]] > areas[upper]
    may_lie_on &= (boxes[firsts[upper]] <= boxes[under]).all(axis=1)
    upper, under = upper[may_lie_on], under[may_lie_on]
    shapely.prepare(regions[under])
    lies_on = shapely.covers(regions[under], regions[firsts[upper]])
    floors = np.full(len(placed), -1)
    np.maximum.at(floors, upper[lies_on], owners[under[lies_on]])
    return floors


def _is_glow(shape: Shape, ground: Paint) -> bool:
    fill = shape.fill
    if isinstance(fill, Gradient) and fill.radial and not shape.stroke:
        rim = fill.stops[-1].paint
        if rim.alpha == 0 or rim == ground:
            return True
    return max(shape.softness, shape.blur / min(frame_of(shape)[2:4])) >= _GLOWING


def _near_the_centre(placed: Placed) -> Placed:
    if len(placed.matrices) <= _MOST_COPIES:
        return placed
    nearest = np.argsort(np.hypot(*placed.matrices[:, :2, 2].T))[:_MOST_COPIES]
    return placed._replace(matrices=placed.matrices[nearest])
