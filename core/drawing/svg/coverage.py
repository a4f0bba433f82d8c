"""Whether a shape covers the page."""

import numpy as np
import shapely

from ovule.core.drawing.model import Clip, Page, Shape
from ovule.core.drawing.outlines import Outline, Points
from ovule.core.drawing.polygons import corners, filled, grown
from ovule.core.drawing.shapes import outline_of

# Backgrounds drawn by hand, or shifted by half a pixel, miss the page's edge by about this share.
_SLACK = 0.006


def covers(shape: Shape, page: Page) -> bool:
    area = _trimmed(page)
    return spans(shape, page) and all(
        any(_fills(outline, area) for outline in clip)
        for clip in ((outline_of(shape),), *shape.clips)
    )


def covers_all_but_corners(shape: Shape, page: Page) -> bool:
    points = corners(_trimmed(page))
    middles = (points[1:] + points[:-1]) / 2
    is_within = spans(shape, page) and _keep(shape.clips, points)
    return is_within and bool(filled(middles, outline_of(shape)).all())


def spans(shape: Shape, page: Page, inset: float = 0.0) -> bool:
    """Whether the box round the shape, less `inset`, holds the page."""
    box, area = grown(Page(*outline_of(shape).box), -inset), _trimmed(page)
    return all(0 < area[k] - box[k] < box[k + 2] - area[k + 2] for k in (0, 1))


def _fills(outline: Outline, area: Page) -> bool:
    """Whether it holds the corners, and no edge runs between them."""
    points = corners(area)
    box = shapely.Polygon(points)
    edges = (shapely.LineString([*each, each[0]]) for each in outline.polygons)
    return bool(filled(points, outline).all()) and not any(map(box.intersects, edges))


def _keep(clips: tuple[Clip, ...], points: Points) -> bool:
    return all(np.any([filled(points, each) for each in clip], axis=0).all() for clip in clips)


def _trimmed(page: Page) -> Page:
    return grown(page, -min(_SLACK * max(page[2:]), min(page[2:]) / 8))
