"""A rough picture of items on nothing, which shows what touches the ground."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ovule.core.drawing.copies import copy_indices, copy_matrix, place, span, steps_of
from ovule.core.drawing.geometry import Matrix, matrix_of, oval_of, scaling, translation
from ovule.core.drawing.grounds import Plane
from ovule.core.drawing.model import Ellipse, Item, Page, Paint, ellipses
from ovule.core.drawing.svg.polygons import bounds, common, grown
from ovule.core.drawing.svg.regions import StandIn

_SIDE = 384
_PIXELS_PAINTED = 20_000_000
"""A crowded drawing gets a smaller picture."""
_MOST_COPIES = 5_000
"""Past so many in all, a sample of each part's copies stands for the rest."""
_THINNEST = 0.8
"""Half the width, in pixels, to which lines and specks are thickened so that none is missed."""


def rough_picture(items: tuple[Item, ...], page: Page) -> Plane:
    """Straight RGBA of the part of the page that has paint on it, with hard edges."""
    copies = list(islice(_copies(items, page, np.eye(3), 1.0, _MOST_COPIES), _MOST_COPIES + 1))
    if len(copies) > _MOST_COPIES:
        copies = list(_copies(items, page, np.eye(3), 1.0, _MOST_COPIES // len(ellipses(items))))
    boxes = [common(_box(each, matrix), page) for each, matrix, _ in copies]
    boxes = [box for box in boxes if min(box.width, box.height) > 0]
    if not boxes:
        return np.zeros((1, 1, 4), np.float32)
    window = bounds([np.array([box[:2], np.add(box[:2], box[2:])]) for box in boxes])
    window = common(grown(window, 0.02 * max(window[2:])), page)
    area = sum(box.width * box.height for box in boxes)
    pixel = max(max(window[2:]) / _SIDE, math.sqrt(area / _PIXELS_PAINTED))
    rows, columns = (max(1, int(side / pixel)) for side in (window.height, window.width))
    picture = np.zeros((rows, columns, 4), np.float32)
    view = scaling(1 / pixel, 1 / pixel, (0, 0)) @ translation(-window.x, -window.y)
    for each, matrix, opacity in copies:
        _paint(picture, each, view @ matrix, opacity, pixel)
    picture[..., :3] /= np.maximum(picture[..., 3:], 1e-6)
    return picture


def _copies(
    items: tuple[Item, ...], page: Page, outer: Matrix, opacity: float, most: int
) -> Iterator[tuple[Ellipse, Matrix, float]]:
    """At most so many copies of each ellipse in painting order, with the map onto each."""
    for item in items:
        matrices, faded = [np.eye(3)], opacity * item.opacity
        for step in steps_of(item.regularity, page):
            # Only a row depends on its originals, and that step comes first.
            originals = place(item, page, []) if step is item.regularity.repeat else []
            indices = copy_indices(step, originals, page)
            sample = indices[:: math.ceil(len(indices) / (most // len(matrices)))]
            matrices = [copy_matrix(step, index) @ each for index in sample for each in matrices]
        for matrix in matrices:
            if isinstance(item, Ellipse):
                yield item, outer @ matrix, faded
            else:
                yield from _copies(item.items, page, outer @ matrix, faded, most // len(matrices))


def _box(ellipse: Ellipse, matrix: Matrix) -> Page:
    frames = (matrix @ matrix_of(ellipse.oval))[np.newaxis]
    (left, right), (top, bottom) = span(frames, "x"), span(frames, "y")
    box = bounds([np.column_stack([left, top]), np.column_stack([right, bottom])])
    return grown(box, ellipse.stroke_width / 2)


def _paint(picture: Plane, ellipse: Ellipse, view: Matrix, opacity: float, pixel: float) -> None:
    """Onto premultiplied pixels."""
    frame = view @ matrix_of(ellipse.oval)
    half = max(ellipse.stroke_width / pixel / 2, _THINNEST) if ellipse.stroke else 0.0
    # A stand-in fills the square round its circle.
    reach = abs(frame[:2, :2]).sum(axis=1) + half + 2
    left, top = np.clip(frame[:2, 2] - reach, 0, picture.shape[1::-1]).astype(int).tolist()
    right, bottom = np.clip(frame[:2, 2] + reach, 0, picture.shape[1::-1]).astype(int).tolist()
    if left == right or top == bottom:
        return
    x, y = np.arange(left, right) + 0.5, np.arange(top, bottom)[:, np.newaxis] + 0.5
    patch = picture[top:bottom, left:right]

    def lay(paint: Paint | None, mask: NDArray[np.bool_]) -> None:
        if paint:
            alpha, solid = paint.alpha * opacity, np.array([*paint[:3], 1], np.float32)
            patch[mask] = solid if alpha == 1 else patch[mask] * (1 - alpha) + solid * alpha

    if isinstance(ellipse, StandIn):
        lay(ellipse.fill, _in_region(ellipse, view, x, y, pixel))
        return
    inside = _in_oval(frame, x, y)
    for hole in ellipse.holes:
        inside &= ~_in_oval(frame @ matrix_of(hole), x, y)
    lay(ellipse.fill, inside)
    if ellipse.stroke:
        lay(ellipse.stroke, _in_oval(frame, x, y, half) & ~_in_oval(frame, x, y, -half))


def _in_oval(frame: Matrix, x: Matrix, y: Matrix, growth: float = 0.0) -> NDArray[np.bool_]:
    cx, cy, rx, ry, angle = oval_of(frame)
    rx, ry = (max(max(radius, 2 * _THINNEST) + growth, 1e-9) for radius in (rx, ry))
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    along, across = (x - cx) * cos + (y - cy) * sin, (y - cy) * cos - (x - cx) * sin
    return (along / rx) ** 2 + (across / ry) ** 2 <= 1


def _in_region(
    shape: StandIn, view: Matrix, x: Matrix, y: Matrix, pixel: float
) -> NDArray[np.bool_]:
    """Sampled on the picture's own grid, so that shapes which abut leave no gap."""
    back = np.linalg.inv(view)
    u, v = (row[0] * x + row[1] * y + row[2] for row in back[:2])
    columns, rows = (((each - each.min()) / pixel).round().astype(int) for each in (u, v))
    width, height = int(columns.max()) + 1, int(rows.max()) + 1
    window = Page(u.min() - pixel / 2, v.min() - pixel / 2, width * pixel, height * pixel)
    inside: NDArray[np.bool_] = shape.region.mask(window, width, height)[rows, columns]
    return inside
