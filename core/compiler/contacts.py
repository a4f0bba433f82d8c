"""Which of a drawing's shapes touch."""

import numpy as np
import shapely
from numpy.typing import NDArray

from ovule.core.compiler.outlines import FLATNESS, TOLERANCE
from ovule.core.drawing import Item, Page
from ovule.core.drawing.copies import Placed, place
from ovule.core.drawing.regions import regions_of
from ovule.core.genome import Genome
from ovule.core.parts.attachment import TOUCHING, Indices, attached

_MOST_COPIES = 48


def with_attachments(genome: Genome, items: tuple[Item, ...], page: Page) -> Genome:
    placed = place(items, page)
    if len(placed) < 2:
        return genome
    copies = [_regions(each) for each in placed]
    regions = np.concatenate(copies)
    owners = np.repeat(np.arange(len(copies)), [len(each) for each in copies])
    boxes = shapely.bounds(regions)

    def touching(anchor: int, others: Indices) -> Indices:
        own, rest = np.flatnonzero(owners == anchor), np.flatnonzero(np.isin(owners, others))
        low, high = boxes[own, None, :2] - TOUCHING, boxes[own, None, 2:] + TOUCHING
        a, b = ((boxes[rest, :2] <= high) & (boxes[rest, 2:] >= low)).all(axis=2).nonzero()
        shapely.prepare(regions[own])
        return np.asarray(
            owners[rest[b]][shapely.dwithin(regions[own[a]], regions[rest[b]], TOUCHING)]
        )

    areas = {each.shape.name: own[0].area for each, own in zip(placed, copies, strict=True)}
    return attached(genome, areas, touching)


def _regions(placed: Placed) -> NDArray[np.object_]:
    """What each of the copies nearest the page's centre paints."""
    shape, matrices = placed
    nearest = np.argsort(np.hypot(*matrices[:, :2, 2].T))[:_MOST_COPIES]
    return regions_of(shape, matrices[nearest], FLATNESS * TOLERANCE)
