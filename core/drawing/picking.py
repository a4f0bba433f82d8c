"""Which shape lies under a point."""

import numpy as np
import shapely

from ovule.core.drawing.copies import Placed
from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Point, Shape
from ovule.core.drawing.outlines import Matrix
from ovule.core.drawing.regions import region_of
from ovule.core.drawing.shapes import frame_of, outline_of


def shape_at(placed: list[Placed], point: Point, reach: float) -> tuple[Shape, Matrix] | None:
    """The topmost shape within `reach`, and the map from the copy that is there onto it."""
    for each in reversed(placed):
        shape, boxes = each.shape, each.boxes()
        near = ((boxes[:, :2] - reach <= point) & (boxes[:, 2:] + reach >= point)).all(axis=1)
        if not near.any():
            continue
        homes = matrix_of(frame_of(shape)) @ np.linalg.inv(each.matrices[near])
        region = region_of(shape, reach / 4)
        if region.is_empty:  # With no paint, it can still be had by its edge.
            region = shapely.multipoints(np.concatenate(outline_of(shape).polygons))
        gaps = shapely.distance(region, shapely.points(homes[:, :2] @ (*point, 1.0)))
        if gaps.min() <= reach:
            return shape, homes[gaps.argmin()]
    return None
