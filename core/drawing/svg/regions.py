"""The area that a shape paints, and the stand-in that holds its place until it is traced."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ovule.core.drawing.model import Ellipse, Group, Item, Oval, Page, Paint
from ovule.core.drawing.svg.placement import Clip
from ovule.core.drawing.svg.polygons import Polygon, bounds, common, grown
from ovule.core.drawing.svg.shapes import Shape

Mask = NDArray[np.bool_]

_LONGEST_LINE = 120
"""In widths of its pen. Ellipses would make a string of beads of a longer one."""
_SAMPLES = 3
_EDGES_AT_ONCE = 4096


class Region:
    """A shape's inside or not, with the band along its edge added (1), ignored (0) or cut (−1)."""

    def __init__(
        self, shape: Shape, clips: tuple[Clip, ...], within: Page | None, inside: bool, band: int
    ) -> None:
        self._shape, self._clips, self._inside, self._band = shape, clips, inside, band
        self.pieces = len(shape.polygons)
        self.box = grown(bounds(shape.polygons), shape.reach * (band > 0))
        for clip in clips:
            self.box = common(self.box, bounds([p for each, _ in clip.shapes for p in each]))
        if within:
            self.box = common(self.box, within)

    def coverage(self, window: Page, columns: int, rows: int) -> NDArray[np.float32]:
        """The painted share of each pixel of a picture of `window`."""
        mask = self.mask(window, columns * _SAMPLES, rows * _SAMPLES)
        return np.asarray(mask.reshape(rows, _SAMPLES, columns, _SAMPLES).mean((1, 3)), np.float32)

    def mask(self, window: Page, columns: int, rows: int) -> Mask:
        """Which pixels of a picture of `window` have a painted centre."""
        size = columns, rows
        scale = np.array(size) / (window.width, window.height)

        def raster(polygons: Sequence[Polygon], even_odd: bool) -> Mask:
            return _raster([(each - window[:2]) * scale for each in polygons], even_odd, *size)

        shape = self._shape
        mask = raster(shape.polygons if self._inside else [], shape.even_odd)
        if self._band:
            band = raster([p for each in shape.polygons for p in _band(each, shape.reach)], False)
            mask = mask | band if self._band > 0 else mask & ~band
        for clip in self._clips:
            mask &= np.any([raster(*each) for each in clip.shapes], axis=0)
        return mask


class StandIn(Ellipse, frozen=True, kw_only=True):
    """Is stacked, tinted and annotated like an ellipse, so that refusals need no tracing."""

    region: Region


def has_traceable_outline(shape: Shape) -> bool:
    """Whether the outline only thickens the fill, or is short and broad enough to follow."""
    if shape.fill and shape.fill == shape.stroke and shape.fill.alpha == 1:
        return True
    length = sum(np.hypot(*np.diff(each, axis=0).T).sum() for each in shape.polygons)
    corners = sum(map(len, shape.polygons))
    return bool(length <= _LONGEST_LINE * 2 * shape.reach) and corners <= _EDGES_AT_ONCE


def stand_ins(shape: Shape, clips: tuple[Clip, ...], within: Page | None) -> tuple[Item, ...]:
    """One item for the shape's fill and outline, as far as they lie `within` a box."""
    fill, stroke = shape.fill, shape.stroke
    coats: list[tuple[Paint | None, bool, int]] = [(fill, True, 0), (stroke, False, 1)]
    if fill and stroke and fill.alpha == stroke.alpha == 1:
        # Two solid blobs take fewer ellipses than a blob and a ring.
        coats = [(stroke, True, 1), (fill, True, 0 if shape.stroke_first else -1)]
        coats = coats[: 1 if fill == stroke else 2]
    elif shape.stroke_first:
        coats.reverse()
    items: list[Item] = []
    for paint, inside, band in coats:
        if paint is None:
            continue
        region = Region(shape, clips, within, inside, band)
        box = region.box
        if min(box.width, box.height) > 1e-9 * max(box.width, box.height, 1e-9):
            items.append(
                StandIn(
                    Oval(*box.centre, box.width / 2, box.height / 2),
                    paint._replace(alpha=1.0),
                    softness=shape.softness,
                    opacity=paint.alpha,
                    name=shape.name,
                    region=region,
                )
            )
    return (Group(tuple(items), name=shape.name),) if len(items) > 1 else tuple(items)


def _band(line: Polygon, reach: float) -> list[Polygon]:
    """What a round pen covers: a capsule for each stretch, all wound the same way."""
    points = line @ (1, 1j)
    turns = np.exp(1j * np.angle(np.diff(points)))[:, None]
    cap = reach * turns * np.exp(1j * np.linspace(-math.pi / 2, math.pi / 2, 9))
    capsules = np.hstack([points[1:, None] + cap, points[:-1, None] - cap])
    return list(np.stack([capsules.real, capsules.imag], axis=-1))


def _raster(polygons: list[Polygon], even_odd: bool, columns: int, rows: int) -> Mask:
    """Which pixel centres are painted: each edge changes the winding of all to its right."""
    changes = np.zeros((rows, columns + 1), dtype=np.int32)
    edges = np.concatenate(
        [np.empty((0, 4)), *(np.hstack([each, np.roll(each, -1, axis=0)]) for each in polygons)]
    )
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
    painted: Mask = (winding % 2 if even_odd else winding) != 0
    return painted
