"""Which of a drawing's shapes touch."""

import numpy as np
import shapely
from numpy.typing import NDArray

from ovule.core.drawing import Item, Page
from ovule.core.drawing.copies import Placed, place
from ovule.core.drawing.geometry import matrix_of
from ovule.core.genome import Genome
from ovule.core.parts.attachment import TOUCHING, Indices, attached

_MOST_COPIES = 48
_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES), np.ones_like(_ANGLES)])


def with_attachments(genome: Genome, items: tuple[Item, ...], page: Page) -> Genome:
    placed = [each for item in items for each in place(item, page)]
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

    areas = {each.ellipse.name: own[0].area for each, own in zip(placed, copies, strict=True)}
    return attached(genome, areas, touching)


def _regions(placed: Placed) -> NDArray[np.object_]:
    """What each of the copies nearest the page's centre paints."""
    shape, matrices = placed
    matrices = matrices[np.argsort(np.hypot(*matrices[:, :2, 2].T))[:_MOST_COPIES], :2]
    regions = shapely.polygons((matrices @ _CIRCLE).transpose(0, 2, 1))
    rims = shapely.boundary(regions) if shape.stroke else None
    for hole in shape.holes:
        cut = shapely.polygons((matrices @ matrix_of(hole) @ _CIRCLE).transpose(0, 2, 1))
        regions = shapely.difference(regions, cut)
    if rims is not None:
        rims = shapely.buffer(rims, shape.stroke_width / 2)
        regions = shapely.union(regions, rims) if shape.fill else rims
    return np.asarray(regions)
