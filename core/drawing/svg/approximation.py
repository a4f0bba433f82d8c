"""Replacing stand-ins with ellipses: how many each gets, and where erasers are safe."""

import math
from collections.abc import Callable, Iterable

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.core import limits
from ovule.core.drawing.copies import place, span
from ovule.core.drawing.geometry import oval_of
from ovule.core.drawing.marks import has_marks, read_marks
from ovule.core.drawing.model import PLAIN, WHITE, Drawing, Ellipse, Group, Item, Oval, Page
from ovule.core.drawing.model import ellipses as ellipses_in
from ovule.core.drawing.svg.annotations import check_copies
from ovule.core.drawing.svg.polygons import bounds, meet
from ovule.core.drawing.svg.regions import Region, StandIn

_FOR_ONE_SHAPE = 32
_MOST_IN_ALL = 200
"""Unless there are more shapes than that: each gets one."""
_PIECES_IN_A_SHAPE = 6
_CLOSE_ENOUGH = 0.993
_TRACED_WITH_CARE = 4
"""So many of the largest shapes get erasers and a thorough search, which is slower."""
_MARGIN = 0.08
_MIRROR_IMAGES = 4


def exact_part(drawing: Drawing) -> Drawing:
    """The drawing without its stand-ins."""
    return replace(drawing, items=_swapped(drawing.items, lambda _: None))


def approximated(drawing: Drawing, marks: bool) -> Drawing:
    """The drawing with every stand-in traced and, if asked, the true ellipses' marks read."""
    traced = _Tracing(drawing).traced

    def unless_mark_coloured(each: StandIn) -> Item | None:
        if each.fill and has_marks(replace(drawing, items=(each,))):
            # Only solid colours are marks, and a stand-in's alpha is never painted.
            return replace(each, fill=each.fill._replace(alpha=0.5))
        return traced(each)

    if marks:
        drawing = read_marks(replace(drawing, items=_swapped(drawing.items, unless_mark_coloured)))
    return replace(drawing, items=_swapped(drawing.items, traced))


def _swapped(items: Iterable[Item], swap: Callable[[StandIn], Item | None]) -> tuple[Item, ...]:
    kept: list[Item] = []
    for item in items:
        if isinstance(item, Group):
            if members := _swapped(item.items, swap):
                kept.append(replace(item, items=members))
        elif swapped := swap(item) if isinstance(item, StandIn) else item:
            kept.append(swapped)
    return tuple(kept)


class _Tracing:
    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self._shares = _shares(drawing)
        self._boxes: list[Page] = []  # round each thing, from the bottom up
        self._heights: dict[Region, int] = {}  # in that list, of the shapes that have no copies
        self._crowded = False
        self._largest = sorted(self._shares, key=lambda each: -self._shares[each])[
            :_TRACED_WITH_CARE
        ]
        if self._shares:
            self._survey(drawing.items)
            self._crowded = (
                check_copies(drawing.items, drawing.page) * _MIRROR_IMAGES > limits.COPIES
            )

    def _survey(self, items: Iterable[Item]) -> None:
        for item in items:
            if isinstance(item, Group) and item.regularity == PLAIN:
                self._survey(item.items)
                continue
            if isinstance(item, StandIn) and item.regularity == PLAIN:
                self._heights[item.region] = len(self._boxes)
            self._boxes += _boxes(item, self._drawing.page)

    def traced(self, shape: StandIn) -> Item | None:
        share, parts = self._shares[shape.region], None
        if shape.region in self._largest and self._is_on_bare_page(
            shape.region, [shape.region.box]
        ):
            parts = self._parts(shape, share, erasers=True)
            erasers = [
                box
                for part in parts
                for box in _boxes(part, self._drawing.page, lambda each: each.fill != WHITE)
            ]
            parts = parts if self._is_on_bare_page(shape.region, erasers) else None
        parts = parts or self._parts(shape, share, erasers=False)
        members = tuple(self._painted(part, shape) for part in parts)
        if len(members) == 1 and members[0].regularity == PLAIN:
            return replace(
                members[0], opacity=shape.opacity, regularity=shape.regularity, name=shape.name
            )
        return Group(members, shape.opacity, shape.regularity, shape.name) if members else None

    def _is_on_bare_page(self, region: Region, boxes: list[Page]) -> bool:
        """Only there does the page's colour show what lies beneath a hole."""
        height = self._heights.get(region)
        return height is not None and not any(
            meet(box, below) for below in self._boxes[:height] for box in boxes
        )

    def _parts(self, shape: StandIn, share: int, erasers: bool) -> tuple[Item, ...]:
        """White ink and black erasers, on the page."""
        box = shape.region.box
        if self._crowded:
            share //= _MIRROR_IMAGES
        if share <= 1:
            return _one_ellipse(shape.region)
        # Imported late: it brings in numba, which takes longer than reading any drawing.
        from ovule.core.drawing.tracing.outlines import inscribe
        from ovule.core.drawing.tracing.silhouettes import trace_mask

        longer = max(box.width, box.height)
        pixel = longer / min(32 + 5 * share, 192)
        columns, rows = (math.ceil((side + 2 * _MARGIN * longer) / pixel) for side in box[2:])
        x, y = box.centre[0] - columns * pixel / 2, box.centre[1] - rows * pixel / 2
        window = Page(x, y, columns * pixel, rows * pixel)
        coverage = shape.region.coverage(window, columns, rows)
        if coverage.max() <= 0.5:
            return _one_ellipse(shape.region)
        found = (
            trace_mask(coverage, share, True, _CLOSE_ENOUGH)
            if erasers
            else inscribe(coverage, share)
        )
        parts = tuple(_on_page(part, window, pixel) for part in found)
        if self._crowded:
            # Mirrored parts would take the shape's own copies past their limit.
            placed = [each for part in parts for each in place(part, self._drawing.page)]
            parts = tuple(Ellipse(oval_of(one), each.fill) for each, many in placed for one in many)
        return parts or _one_ellipse(shape.region)

    def _painted(self, part: Item, shape: StandIn) -> Item:
        if isinstance(part, Group):
            members = tuple(self._painted(each, shape) for each in part.items)
            return replace(part, items=members, name=shape.name)
        ink = (shape.fill or WHITE)._replace(alpha=1.0)
        fill = ink if part.fill == WHITE else self._drawing.background
        return replace(part, fill=fill, softness=shape.softness, name=shape.name)


def _shares(drawing: Drawing) -> dict[Region, int]:
    """Each shape gets one ellipse, and the rest go by how much of the page it spans."""
    drawn, page = ellipses_in(drawing.items), drawing.page
    regions = [each.region for each in drawn if isinstance(each, StandIn)]
    if not regions:
        return {}
    # The letters of a word are often one path.
    counts = np.array([max(1, each.pieces / _PIECES_IN_A_SHAPE) for each in regions])
    sizes = np.array([each.box.width + each.box.height for each in regions])
    wishes = _FOR_ONE_SHAPE * counts * np.minimum(1, 1.5 * sizes / (page.width + page.height))
    total = min(_FOR_ONE_SHAPE * math.sqrt(counts.sum()), _MOST_IN_ALL, wishes.sum())
    spare = min(max(total - len(regions), total / 2), limits.ELLIPSES - len(drawn))
    # More than in proportion, so that a crowd of specks does not starve the main shape.
    weights = wishes**1.5
    shares = 1 + np.minimum(weights / weights.sum() * spare, wishes).astype(int)
    return dict(zip(regions, shares.tolist(), strict=True))


def _boxes(
    item: Item, page: Page, wanted: Callable[[Ellipse], bool] = lambda _: True
) -> list[Page]:
    """For each ellipse, a box round all its copies with their outline and glow."""
    boxes = []
    for each, matrices in place(item, page):
        if wanted(each):
            pad = each.stroke_width / 2 + 2 * each.softness * max(each.oval.rx, each.oval.ry)
            (left, right), (top, bottom) = span(matrices, "x"), span(matrices, "y")
            ends = np.column_stack([left, top]) - pad, np.column_stack([right, bottom]) + pad
            boxes.append(bounds(ends))
    return boxes


def _one_ellipse(region: Region) -> tuple[Item, ...]:
    """The one with the region's centre, proportions and area."""
    box, side = region.box, 16
    weights: NDArray[np.float32] = region.coverage(box, side, side).ravel()
    if not weights.any():
        return ()
    cell = np.array([box.width, box.height]) / side
    points = (np.indices((side, side)).reshape(2, -1)[::-1].T + 0.5) * cell
    spread = np.cov(points.T, aweights=weights, bias=True) + np.diag(cell**2 / 12)
    axes = np.linalg.cholesky(spread)
    area = float(weights.sum() * cell.prod())
    matrix = np.eye(3)
    matrix[:2, :2] = axes * math.sqrt(area / (math.pi * axes[0, 0] * axes[1, 1]))
    matrix[:2, 2] = np.average(points, axis=0, weights=weights) + box[:2]
    return (Ellipse(oval_of(matrix)),)


def _on_page(part: Item, window: Page, pixel: float) -> Item:
    centre = part.regularity.centre
    centre = centre and (window.x + centre[0] * pixel, window.y + centre[1] * pixel)
    part = replace(part, regularity=replace(part.regularity, centre=centre))
    if isinstance(part, Group):
        return replace(part, items=tuple(_on_page(each, window, pixel) for each in part.items))
    cx, cy, rx, ry = (length * pixel for length in part.oval[:4])
    return replace(part, oval=Oval(window.x + cx, window.y + cy, rx, ry, part.oval.angle))
