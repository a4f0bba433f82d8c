"""Which of a drawing's shapes touch."""

import numpy as np
import shapely

from ovule.core.compiler.outlines import FLATNESS, TOLERANCE
from ovule.core.drawing import Item, Page
from ovule.core.drawing.copies import Placed, place
from ovule.core.drawing.regions import regions_of
from ovule.core.genome import Genome
from ovule.core.parts.attachment import TOUCHING, Flags, Indices, attached

_MOST_COPIES = 48


def with_attachments(genome: Genome, items: tuple[Item, ...], page: Page) -> Genome:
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

    names = [each.shape.name for each in placed]
    return attached(
        genome, dict(zip(names, shapely.area(regions[firsts[:-1]]), strict=True)), touching
    )


def _near_the_centre(placed: Placed) -> Placed:
    if len(placed.matrices) <= _MOST_COPIES:
        return placed
    nearest = np.argsort(np.hypot(*placed.matrices[:, :2, 2].T))[:_MOST_COPIES]
    return placed._replace(matrices=placed.matrices[nearest])
