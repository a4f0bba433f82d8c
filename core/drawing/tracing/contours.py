"""A flat-coloured picture as outlines: one shape for each patch of colour."""

from collections.abc import Iterator

import contourpy
import numpy as np
import shapely
from PIL import Image

from ovule.core.drawing.model import Drawing, Page, Paint
from ovule.core.drawing.outlines import Points
from ovule.core.drawing.tracing.palette import Mask, Palette
from ovule.core.drawing.tracing.patches import Patch, shapes_of
from ovule.core.drawing.tracing.target import Planes, blurred

_LEAST_SIDE = 256
_MARGIN = 4
"""How many pixels a shape runs past the page, so that its edge does not show there."""
_SPECK = 3e-5
"""The share of the picture that a patch or a hole must fill."""
_MOST_PATCHES = 300
_TOLERANCE, _ROUGH_TOLERANCE = 0.4, 0.7


def outlined(palette: Palette, paints: list[Paint], importance: Planes, page: Page) -> Drawing:
    """Smaller patches are kept where `importance` is above 1."""
    _, height, width = palette.shares.shape
    zoom = max(1, min(_LEAST_SIDE // max(height, width), 8))
    is_rough = palette.is_noisy or _is_jagged(palette.shares)
    tolerance = (_ROUGH_TOLERANCE if is_rough else _TOLERANCE) * zoom**0.5
    shares = [_enlarged(plane, zoom) for plane in palette.shares]
    speck = max(_SPECK * height * width, min(1.5, height * width / 80))
    speck *= zoom**2 * (4 if is_rough else 1)

    def worth(ring: Points) -> float:
        x, y = ((ring.mean(axis=0) - _MARGIN) / zoom).clip(0, (width - 1, height - 1)).astype(int)
        return _area(ring) * float(importance[y, x]) / speck

    found = [
        Patch([_calmed(r) if is_rough else r for r in rings if worth(r) >= 1], paints[colour])
        for colour, rings in _stacked(shares, 3 * tolerance)
        if worth(rings[0]) >= 1
    ]
    largest = np.argsort([-worth(patch.rings[0]) for patch in found])[:_MOST_PATCHES]
    across, down = page.width / (zoom * width), page.height / (zoom * height)
    onto_page = np.array(
        [[across, 0, (0.5 - _MARGIN) * across], [0, down, (0.5 - _MARGIN) * down], [0, 0, 1]]
    )
    shapes = shapes_of([found[index] for index in sorted(largest)], tolerance, onto_page)
    return Drawing(page, shapes, paints[0])


def _is_jagged(shares: Planes) -> bool:
    """Whether the edges were drawn without smoothing, as stairs."""
    owners = shares.argmax(axis=0)
    steps = np.count_nonzero(np.diff(owners, axis=0)) + np.count_nonzero(np.diff(owners, axis=1))
    return bool((shares.max(axis=0) < 0.85).sum() < 0.02 * steps)


def _enlarged(plane: Planes, zoom: int) -> Planes:
    image = Image.fromarray(plane)
    image = image.resize((zoom * image.width, zoom * image.height), Image.Resampling.BICUBIC)
    return np.pad(np.asarray(image), _MARGIN, "edge")


def _calmed(ring: Points) -> Points:
    """Without the jitter from one pixel to the next."""
    points = ring[:-1]
    for _ in range(2):
        points = (np.roll(points, 1, axis=0) + 2 * points + np.roll(points, -1, axis=0)) / 4
    return np.concatenate([points, points[:1]])


def _stacked(shares: list[Planes], overlap: float) -> Iterator[tuple[int, list[Points]]]:
    """Each patch's colour and rings, from the bottom up.

    A patch reaches under those that are painted later, so that no ground shows between them.
    """
    extents = [sum(_area(rings[0]) for rings in _polygons(plane)) for plane in shares[1:]]
    later = np.sum(shares[1:], axis=0)
    for colour in (np.argsort(extents)[::-1] + 1).tolist():
        own = shares[colour]
        later = later - own
        near = (8 * blurred(np.where(own > 0.5, own, 0), overlap)).clip(0, 1)
        bare = own + later < 0.5
        for outer, *holes in _polygons(own + later * near):
            if _holds(outer, own > 0.5):
                yield colour, [outer, *(hole for hole in holes if _holds(hole, bare))]


def _polygons(plane: Planes) -> list[list[Points]]:
    """The areas above one half, each as its outer ring and then its holes."""
    framed = np.pad(plane[1:-1, 1:-1], 1)
    generator = contourpy.contour_generator(z=framed, fill_type="OuterOffset")
    points, offsets = generator.filled(0.5, np.inf)[:2]
    return [np.split(p, at[1:-1]) for p, at in zip(points, offsets, strict=True)]  # type: ignore[arg-type, index]


def _area(ring: Points) -> float:
    return float(shapely.Polygon(ring).area) if len(ring) > 3 else 0.0


def _holds(ring: Points, mask: Mask) -> bool:
    (left, top), (right, bottom) = ring.min(axis=0).astype(int), ring.max(axis=0).astype(int) + 1
    y, x = np.nonzero(mask[top:bottom, left:right])
    some = slice(None, None, 1 + len(x) // 2000)
    inside = len(ring) > 3 and shapely.contains_xy(
        shapely.Polygon(ring), x[some] + left, y[some] + top
    )
    return bool(np.any(inside))
