"""Hard-edged pictures of shapes, which show what touches the ground."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core import limits
from ovule.core.drawing.copies import Placed, own_copies
from ovule.core.drawing.geometry import matrix_of, oval_of, scaling, translation
from ovule.core.drawing.grounds import Plane, ground_for, stand_out_on_white
from ovule.core.drawing.model import WHITE, Item, Oval, Page, Paint, Shape, shapes_in, walk
from ovule.core.drawing.outlines import Matrix, Outline, Points, mapped
from ovule.core.drawing.polygons import bounds, common, grown
from ovule.core.drawing.regions import Region, rings_of
from ovule.core.drawing.shapes import frame_of, holes_of, mean_paint, outline_of

Mask = NDArray[np.bool_]
_Masks = tuple[tuple[tuple[Item, ...], Matrix], ...]

_EDGES_AT_ONCE = 4096
_PIXELS_SAMPLED_FINELY = 2_500
_SIDE = 384
_FLATNESS = 0.3
_PIXELS_PAINTED = 20_000_000
"""A crowded drawing gets a smaller picture."""
_MOST_COPIES = limits.SHAPES
"""Past so many in all, a sample of each part's copies stands for the rest."""
_MOST_IN_MASK = 12
"""A mask of more shapes is passed over, as it is painted anew for each shape that it shows."""
_THINNEST = 0.8
"""Half the width, in pixels, to which lines and specks are thickened so that none is missed."""


class _ShapeCopy(NamedTuple):
    """With the map onto it, and the masks that show it, each with its own map."""

    shape: Shape
    matrix: Matrix
    opacity: float
    masks: _Masks


def ground_under(items: tuple[Item, ...], page: Page, tint: Paint) -> Paint:
    """`ground_for` the items on a page that is clear but for a `tint`."""
    fills = (mean_paint(fill) for each in shapes_in(items) for fill in (each.fill, each.stroke))
    is_unfaded = not tint.alpha and all(item.opacity == 1 for item in walk(items))
    if is_unfaded and stand_out_on_white(filter(None, fills)):
        return WHITE
    return ground_for(_rough_picture(items, page), tint)


def _rough_picture(items: tuple[Item, ...], page: Page) -> Plane:
    """Straight RGBA of the part of the page that has paint on it, with hard edges."""
    copies = list(islice(_copies(items, page, np.eye(3), 1.0, _MOST_COPIES), _MOST_COPIES + 1))
    if len(copies) > _MOST_COPIES:
        most = max(_MOST_COPIES // 2 // len(shapes_in(items)), 1)
        copies = list(_copies(items, page, np.eye(3), 1.0, most))
    boxes = np.reshape([_box(each.shape, each.matrix) for each in copies], (-1, 2, 2))
    shown = boxes.clip(page[:2], np.add(page[:2], page[2:]))
    sizes = shown[:, 1] - shown[:, 0]
    if not (is_seen := (sizes > 0).all(axis=1)).any():
        return np.zeros((1, 1, 4), np.float32)
    window = bounds(list(shown[is_seen]))
    window = common(grown(window, 0.02 * max(window[2:])), page)
    area = sizes.prod(axis=1).sum()
    pixel = max(max(window[2:]) / _SIDE, math.sqrt(area / _PIXELS_PAINTED))
    rows, columns = (max(1, int(side / pixel)) for side in (window.height, window.width))
    picture = np.zeros((rows, columns, 4), np.float32)
    view = scaling(1 / pixel, 1 / pixel, (0, 0)) @ translation(-window.x, -window.y)
    patches = (mapped(view, boxes) + np.array([[-3], [3]])).clip(0, (columns, rows)).astype(int)
    for copy, box in zip(copies, patches.tolist(), strict=True):
        (left, top), (right, bottom) = box
        if (patch := picture[top:bottom, left:right]).size:
            _paint(patch, copy, translation(-left, -top) @ view)
    picture[..., :3] /= np.maximum(picture[..., 3:], 1e-6)
    return picture


def coverage(region: Region, rows: int, columns: int) -> NDArray[np.float64]:
    """The share of each unit square, counted from the origin, that a region covers."""
    samples = 8 if rows * columns < _PIXELS_SAMPLED_FINELY else 4
    mask = _scanned(
        [ring * samples for ring in rings_of(region)], True, rows * samples, columns * samples
    )
    return np.asarray(mask.reshape(rows, samples, columns, samples).mean(axis=(1, 3)))


def _outline_masks(shape: Shape, view: Matrix, size: tuple[int, ...]) -> tuple[Mask, Mask]:
    """The pixels whose centres its fill covers, and its stroke. `size` is rows and columns."""
    outline, nothing = outline_of(shape), np.zeros(size, bool)
    inside = _filled(outline, view, size) if shape.fill else nothing
    if not shape.stroke:
        return inside, nothing
    width = max(shape.stroke_width * math.hypot(*view[:2, 0]), 2 * _THINNEST)
    lines = [each.mapped(view).flattened(_FLATNESS) for each in outline.subpaths]
    return inside, _scanned([_band(each, width) for each in lines], False, *size)


def _filled(outline: Outline, view: Matrix, size: tuple[int, ...]) -> Mask:
    return _scanned([mapped(view, each) for each in outline.polygons], outline.even_odd, *size)


def _copies(
    items: tuple[Item, ...],
    page: Page,
    outer: Matrix,
    opacity: float,
    most: int,
    outer_masks: _Masks = (),
) -> Iterator[_ShapeCopy]:
    """At most so many copies of each shape in painting order, with the map onto each."""
    for item in items:
        matrices = own_copies(item, page, most)
        faded = opacity * item.opacity
        for matrix in outer @ matrices:
            masks = ((item.mask, matrix), *outer_masks) if item.mask else outer_masks
            if isinstance(item, Shape):
                yield _ShapeCopy(item, matrix, faded, masks)
            else:
                yield from _copies(item.items, page, matrix, faded, most // len(matrices), masks)


def _box(shape: Shape, matrix: Matrix) -> Matrix:
    return Placed(shape, (matrix @ matrix_of(frame_of(shape)))[np.newaxis]).boxes()


def _paint(patch: Plane, copy: _ShapeCopy, view: Matrix) -> None:
    """Onto premultiplied pixels."""
    shape, placed, size = copy.shape, view @ copy.matrix, patch.shape[:2]
    kept = np.ones(size, bool)
    for clip in shape.clips:
        kept &= np.any([_filled(each, placed, size) for each in clip], axis=0)
    for items, matrix in copy.masks:
        if len(shapes := shapes_in(items)) <= _MOST_IN_MASK:
            light = np.zeros_like(patch)
            for each in shapes:
                _paint(light, _ShapeCopy(each, matrix, each.opacity, ()), view)
            kept &= light[..., 1] > 0.1
    covered = _oval_masks if isinstance(shape.geometry, Oval) else _outline_masks
    for fill, mask in zip((shape.fill, shape.stroke), covered(shape, placed, size), strict=True):
        if paint := mean_paint(fill):
            alpha, solid = paint.alpha * copy.opacity, np.array([*paint[:3], 1], np.float32)
            # A pixel as one value is many times quicker to pick out than four.
            pixels, mask = patch.view(np.complex128)[..., 0], mask & kept
            if alpha < 1:
                beneath = pixels[mask].view(np.float32).reshape(-1, 4)
                solid = beneath * np.float32(1 - alpha) + solid * np.float32(alpha)
            pixels[mask] = solid.view(np.complex128).ravel()


def _oval_masks(shape: Shape, view: Matrix, size: tuple[int, ...]) -> tuple[Mask, Mask]:
    x, y = np.arange(size[1]) + 0.5, np.arange(size[0])[:, np.newaxis] + 0.5

    def within(frame: Matrix, growth: float = 0.0) -> Mask:
        cx, cy, rx, ry, angle = oval_of(frame)
        rx, ry = (max(max(radius, 2 * _THINNEST) + growth, 1e-9) for radius in (rx, ry))
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        along, across = (x - cx) * cos + (y - cy) * sin, (y - cy) * cos - (x - cx) * sin
        return (along / rx) ** 2 + (across / ry) ** 2 <= 1

    frame = view @ matrix_of(frame_of(shape))
    inside = within(frame)
    for hole in holes_of(shape):
        inside &= ~within(frame @ matrix_of(hole))
    if not shape.stroke:
        return inside, np.zeros(size, bool)
    half = max(shape.stroke_width * math.hypot(*view[:2, 0]) / 2, _THINNEST)
    return inside, within(frame, half) & ~within(frame, -half)


def _band(line: Points, width: float) -> Points:
    """What a round pen covers: a capsule for each stretch, all wound the same way."""
    points = line @ (1, 1j)
    turns = np.exp(1j * np.angle(np.diff(points)))[:, None]
    cap = width / 2 * turns * np.exp(1j * np.linspace(-math.pi / 2, math.pi / 2, 9))
    capsules = np.hstack([points[1:, None] + cap, points[:-1, None] - cap])
    return np.stack([capsules.real, capsules.imag], axis=-1)


def _scanned(polygons: list[Points], even_odd: bool, rows: int, columns: int) -> Mask:
    """Each edge changes the winding of all to its right. Unlike regions, crossings cost nothing."""
    changes = np.zeros((rows, columns + 1), dtype=np.int32)
    ends = [np.concatenate([each, np.roll(each, -1, axis=-2)], axis=-1) for each in polygons]
    edges = np.concatenate([each.reshape(-1, 4) for each in ends])
    for start in range(0, len(edges), _EDGES_AT_ONCE):
        x0, y0, x1, y1 = edges[start : start + _EDGES_AT_ONCE].T - 0.5
        first, last = (np.ceil(y).clip(0, rows).astype(int) for y in (y0, y1))
        crossed = abs(last - first)
        edge = np.repeat(np.arange(len(crossed)), crossed)
        row = np.arange(len(edge)) + (np.minimum(first, last) - crossed.cumsum() + crossed)[edge]
        x = x0[edge] + (row - y0[edge]) * (x1 - x0)[edge] / (y1 - y0)[edge]
        column = np.ceil(x).clip(0, columns).astype(int)
        np.add.at(changes, (row, column), np.sign(last - first).astype(np.int32)[edge])
    winding = changes.cumsum(axis=1)[:, :-1]
    return (winding % 2 if even_odd else winding).astype(bool)
