"""Reading clips, and keeping for each shape only those that cut it."""

import numpy as np
import shapely

from ovule.core import limits
from ovule.core.drawing.model import Clip, Page, Shape
from ovule.core.drawing.outlines import Matrix, Outline, Subpath
from ovule.core.drawing.polygons import corners
from ovule.core.drawing.regions import Region, inside, outlines_round
from ovule.core.drawing.shapes import outline_of, reach_of
from ovule.core.drawing.svg.placement import Placement, onto_box
from ovule.core.drawing.svg.style import Style
from ovule.core.drawing.svg.workload import Workload
from ovule.core.errors import OvuleError

_FLATNESS = 2e-5
_SLACK = 2e-4
"""Of the page: a clip that takes off no more than this cuts nothing."""
_NESTED_COST = 5
"""In elements: cutting one clip by another is slow."""
_TOO_NESTED = (
    f"its clips, masks, patterns or markers are nested more than {limits.INSET_DEPTH} deep, "
    "the limit, or hold themselves; remove some"
)


def check_nesting(depth: int) -> None:
    if depth > limits.INSET_DEPTH:
        raise OvuleError(_TOO_NESTED)


def box_clip(box: Page, matrix: Matrix) -> Clip:
    return (Outline((Subpath.straight(corners(box), closed=True).mapped(matrix),)),)


class ClipReader:
    def __init__(self, placement: Placement, workload: Workload, page: Page) -> None:
        self._placement, self._workload, self._size = placement, workload, max(page[2:])
        self._regions: dict[Clip, Region] = {}

    def read(self, style: Style, matrix: Matrix, depth: int = 1) -> tuple[Clip, ...] | None:
        """An element's `clip-path`; None when that is of a kind that is not understood."""
        element = style.source.document.referenced(style.text("clip-path"))
        if element is None or element.tag != "clipPath":
            return None
        check_nesting(depth)
        own = style.source.style_in_place(element, style.scale)
        inner = matrix @ self._placement.transform(own)
        if element.get("clipPathUnits") == "objectBoundingBox":
            inner = inner @ onto_box(self._placement.box(style))
        outlines = []
        for child, outline, placed in self._placement.outlines(own, inner):
            if child.word("visibility") in ("hidden", "collapse"):
                continue
            self._workload.insets.spend(_NESTED_COST * (depth > 1))
            self._workload.place(outline.subpaths)
            self._workload.fill(outline)
            clips = self.read(child, placed, depth + 1) if child.has("clip-path") else None
            outlines += self._common(((outline,), *clips)) if clips else [outline]
        further = self.read(own, matrix, depth + 1) if own.has("clip-path") else None
        return (tuple(outlines), *(further or ()))

    def cutting(self, shape: Shape, window: Page | None) -> tuple[Clip, ...] | None:
        """The clips that take something from the shape in the window; None if nothing is left."""
        if not shape.clips:
            return ()
        hull = shapely.convex_hull(shapely.linestrings(np.concatenate(outline_of(shape).polygons)))
        if reach := reach_of(shape):
            hull = hull.buffer(reach)
        if not all(self._region(clip).intersects(hull) for clip in shape.clips):
            return None
        if window:
            hull &= shapely.polygons(corners(window))
        clips = tuple(
            clip
            for clip in dict.fromkeys(shape.clips)
            if not (hull.is_empty or self._region(clip).covers(hull))
        )
        self._workload.place([s for clip in clips for each in clip for s in each.subpaths])
        return clips

    def _region(self, clip: Clip) -> Region:
        if clip not in self._regions:
            region = self._exact(clip).buffer(_SLACK * self._size, join_style="mitre")
            shapely.prepare(region)
            self._regions[clip] = region
        return self._regions[clip]

    def _exact(self, clip: Clip) -> Region:
        return shapely.union_all([inside(each, _FLATNESS * self._size) for each in clip])

    def _common(self, clips: tuple[Clip, ...]) -> list[Outline]:
        return outlines_round(shapely.intersection_all([self._exact(clip) for clip in clips]))
