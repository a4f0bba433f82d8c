"""Replacing outlines with ellipses: how many each gets, and where erasers are safe."""

import math
from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.core import limits
from ovule.core.drawing.copies import Placed, check_copies, place
from ovule.core.drawing.geometry import oval_of, scaling, translation
from ovule.core.drawing.model import (
    PLAIN,
    WHITE,
    Drawing,
    Ellipse,
    Group,
    Item,
    Oval,
    Page,
    Paint,
    Shape,
    rebuilt,
    shapes_in,
)
from ovule.core.drawing.outlines import Outline
from ovule.core.drawing.polygons import bounds, common, grown, meet
from ovule.core.drawing.raster import outline_masks
from ovule.core.drawing.shapes import frame_of, outline_of, rescaled, stroke_of

_FOR_ONE_SHAPE = 32
_MOST_IN_ALL = 200
"""Unless there are more shapes than that: each gets one."""
_PIECES_IN_A_SHAPE = 6
_CLOSE_ENOUGH = 0.993
_TRACED_WITH_CARE = 4
"""So many of the largest shapes get erasers and a thorough search, which is slower."""
_MARGIN = 0.08
_MIRROR_IMAGES = 4
_LONGEST_LINE = 120
"""In widths of its pen. Ellipses would make a string of beads of a longer one."""
_MOST_CORNERS = 4096
_SAMPLES = 3
_BLEED = 0.1
_ERASED = Paint(0.0, 0.0, 0.0, 0.0)
"""As a stroke, it marks the band that is cut from a fill."""


def approximated(drawing: Drawing) -> Drawing:
    """The drawing with ellipses traced in the place of every outline."""
    if not has_outlines(drawing):
        return drawing
    drawing = replace(drawing, items=rebuilt(drawing.items, in_single_colours))
    tracing = _Tracing(drawing)
    traced = map(tracing.traced, range(len(tracing.placed)))
    return replace(drawing, items=rebuilt(drawing.items, lambda _: next(traced)))


def has_outlines(drawing: Drawing) -> bool:
    return any(isinstance(each.geometry, Outline) for each in shapes_in(drawing.items))


def with_frames_only(drawing: Drawing) -> Drawing:
    """With one ellipse for each outline: the least that tracing could make of it."""

    def framed(shape: Shape) -> Shape:
        if isinstance(shape.geometry, Oval):
            return shape
        box = _box(shape)
        oval = Oval(*box.centre, box.width / 2, box.height / 2)
        return replace(shape, geometry=oval, fill=shape.fill or shape.stroke, stroke=None, clips=())

    return replace(drawing, items=rebuilt(rebuilt(drawing.items, in_single_colours), framed))


def has_traceable_stroke(shape: Shape) -> bool:
    """Whether the stroke only thickens the fill, or is short and broad enough to follow."""
    if shape.fill and shape.fill == shape.stroke and shape.fill.alpha == 1:
        return True
    polygons = outline_of(shape).polygons
    length = sum(np.hypot(*np.diff(each, axis=0).T).sum() for each in polygons)
    is_short = bool(length <= _LONGEST_LINE * shape.stroke_width)
    return is_short and sum(map(len, polygons)) <= _MOST_CORNERS


def in_single_colours(shape: Shape) -> Item | None:
    """An outline as shapes that are traced one by one, or None if nothing of it shows."""
    if isinstance(shape.geometry, Oval):
        return shape
    fill, stroke = shape.fill, stroke_of(shape)
    paints = [(fill, None), (None, stroke)]
    if fill and stroke and fill.alpha == stroke.alpha == 1:
        # Two solid blobs take fewer ellipses than a blob and a ring.
        paints = [(fill, fill)] if fill == stroke else [(stroke, stroke), (fill, _ERASED)]
    coats = [replace(shape, fill=inner, stroke=edge) for inner, edge in paints if inner or edge]
    coats = [each for each in coats if _has_area(_box(each))]
    if len(coats) < 2:
        return coats[0] if coats else None
    members = tuple(replace(each, opacity=1.0, regularity=PLAIN) for each in coats)
    return Group(members, shape.opacity, shape.regularity, shape.name)


class _Tracing:
    """Shapes go by their heights in the stack."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing, page = drawing, drawing.page
        self.placed = place(drawing.items, page)
        self._beneath = _boxes(self.placed)
        near_page = grown(page, _BLEED * max(page.width, page.height))
        boxes = {
            height: _box(shape) if len(copies) > 1 else common(_box(shape), near_page)
            for height, (shape, copies) in enumerate(self.placed)
            if isinstance(shape.geometry, Outline)
        }
        self._boxes = {height: box for height, box in boxes.items() if _has_area(box)}
        self._shares = _shares(shapes_in(drawing.items), self._boxes, page)
        by_size = sorted(self._shares, key=lambda height: -self._shares[height])
        self._largest = by_size[:_TRACED_WITH_CARE]
        self._crowded = check_copies(drawing.items, page) * _MIRROR_IMAGES > limits.COPIES

    def traced(self, height: int) -> Item | None:
        shape, parts = self.placed[height].shape, None
        if height not in self._boxes:
            return shape if isinstance(shape.geometry, Oval) else None
        box, share = self._boxes[height], self._shares[height]
        if height in self._largest and self._is_on_bare_page(height, [box]):
            parts = self._parts(shape, box, share, erasers=True)
            erasers = [
                each for each in place(parts, self._drawing.page) if each.shape.fill != WHITE
            ]
            parts = parts if self._is_on_bare_page(height, _boxes(erasers)) else None
        paint = shape.fill or shape.stroke or WHITE

        def painted(part: Shape) -> Shape:
            fill = paint._replace(alpha=1.0) if part.fill == WHITE else self._drawing.background
            return replace(part, fill=fill, softness=shape.softness, name=shape.name)

        parts = parts or self._parts(shape, box, share, erasers=False)
        members = rebuilt(parts, painted, lambda group: replace(group, name=shape.name))
        opacity = shape.opacity * paint.alpha
        if len(members) == 1 and members[0].regularity == PLAIN:
            return replace(members[0], opacity=opacity, regularity=shape.regularity)
        return Group(members, opacity, shape.regularity, shape.name) if members else None

    def _is_on_bare_page(self, height: int, boxes: list[Page]) -> bool:
        """Only there does the page's colour show what lies beneath a hole."""
        return len(self.placed[height].matrices) == 1 and not any(
            meet(box, below) for below in self._beneath[:height] for box in boxes
        )

    def _parts(self, shape: Shape, box: Page, share: int, erasers: bool) -> tuple[Item, ...]:
        """White ink and black erasers, on the page."""
        if self._crowded:
            share //= _MIRROR_IMAGES
        if share <= 1:
            return _one_ellipse(shape, box)
        # Imported late: it brings in numba, which takes longer than reading any drawing.
        from ovule.core.drawing.tracing.outlines import inscribe
        from ovule.core.drawing.tracing.silhouettes import trace_mask

        longer = max(box.width, box.height)
        pixel = longer / min(32 + 5 * share, 192)
        columns, rows = (math.ceil((side + 2 * _MARGIN * longer) / pixel) for side in box[2:])
        x, y = box.centre[0] - columns * pixel / 2, box.centre[1] - rows * pixel / 2
        window = Page(x, y, columns * pixel, rows * pixel)
        coverage = _coverage(shape, window, columns, rows)
        if coverage.max() <= 0.5:
            return _one_ellipse(shape, box)
        found = (
            trace_mask(coverage, share, True, _CLOSE_ENOUGH)
            if erasers
            else inscribe(coverage, share)
        )
        parts = rescaled(found, pixel, x, y)
        if self._crowded:
            # Mirrored parts would take the shape's own copies past their limit.
            placed = place(parts, self._drawing.page)
            parts = tuple(Ellipse(oval_of(one), each.fill) for each, many in placed for one in many)
        return parts or _one_ellipse(shape, box)


def _shares(drawn: list[Shape], boxes: dict[int, Page], page: Page) -> dict[int, int]:
    """Each shape gets one ellipse, and the rest go by how much of the page it spans."""
    # The letters of a word are often one path.
    pieces = np.array([len(outline_of(drawn[height]).subpaths) for height in boxes])
    counts = np.maximum(1, pieces / _PIECES_IN_A_SHAPE)
    sizes = np.array([box.width + box.height for box in boxes.values()])
    wishes = _FOR_ONE_SHAPE * counts * np.minimum(1, 1.5 * sizes / (page.width + page.height))
    total = min(_FOR_ONE_SHAPE * math.sqrt(counts.sum()), _MOST_IN_ALL, wishes.sum())
    spare = min(max(total - len(boxes), total / 2), max(limits.ELLIPSES - len(drawn), 0))
    # More than in proportion, so that a crowd of specks does not starve the main shape.
    weights = wishes**1.5
    shares = 1 + np.minimum(weights / weights.sum() * spare, wishes).astype(int)
    return dict(zip(boxes, shares.tolist(), strict=True))


def _boxes(placed: Iterable[Placed]) -> list[Page]:
    """For each shape, a box round all its copies."""
    return [bounds([each.boxes().reshape(-1, 2)]) for each in placed]


def _box(shape: Shape) -> Page:
    cx, cy, rx, ry, _ = frame_of(shape)
    reach = 0 if shape.stroke in (None, _ERASED) else shape.stroke_width / 2
    return grown(Page(cx - rx, cy - ry, 2 * rx, 2 * ry), reach)


def _has_area(box: Page) -> bool:
    return min(box.width, box.height) > 1e-9 * max(box.width, box.height, 1)


def _coverage(shape: Shape, window: Page, columns: int, rows: int) -> NDArray[np.float32]:
    """The painted share of each pixel of a picture of `window`."""
    zoom = scaling(_SAMPLES * columns / window.width, _SAMPLES * rows / window.height, (0, 0))
    view = zoom @ translation(-window.x, -window.y)
    inside, band = outline_masks(shape, view, (_SAMPLES * rows, _SAMPLES * columns))
    mask = inside & ~band if shape.stroke == _ERASED else inside | band
    return np.asarray(mask.reshape(rows, _SAMPLES, columns, _SAMPLES).mean((1, 3)), np.float32)


def _one_ellipse(shape: Shape, box: Page) -> tuple[Item, ...]:
    """The one with the shape's centre, proportions and area."""
    side = 16
    weights = _coverage(shape, box, side, side).ravel()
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
