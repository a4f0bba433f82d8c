"""The small copy of a picture that ellipses are fitted to, and its mirror line."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from ovule.core.drawing.model import Oval, Point, Regularity
from ovule.core.drawing.tracing.kernels import PAIRED, Floats, Ints

Planes = NDArray[np.float32]

_MARGIN = 0.12
_FAINT = 0.12
_FUSS = 8.0
_FINENESS = 38
_SYMMETRIC = 0.87
"""How well a subject must match its reflection, where 1 is exactly and 0 not at all."""


class TraceTarget(NamedTuple):
    """`pixels` is (height, width, channels); with one channel it is ink, 1, on a ground of 0.

    It shows the picture from `origin` on, `scale` times smaller, and transposed if `mirror` is "y".
    Paint must stay within `bounds`, since nothing would notice a mistake beyond them.
    `match` is how well the subject fits its reflection in the line x = `axis`.
    """

    pixels: Floats
    weights: Floats
    ground: Floats
    bounds: Floats
    axis: float
    mirror: str
    match: float
    origin: Point
    scale: float

    @property
    def is_silhouette(self) -> bool:
        return bool(self.pixels.shape[2] == 1)

    def placed(self, zoom: float) -> "TraceTarget":
        """For a picture that is `zoom` times as large as the one set up."""
        left, top = (zoom * value for value in self.origin)
        return self._replace(origin=(left, top), scale=zoom * self.scale)

    def fussy(self) -> "TraceTarget":
        """With mistakes counting more away from any edge, where they show as specks and cracks."""
        planes = np.pad(self.pixels, ((2, 2), (2, 2), (0, 0)), "edge")
        around = [planes[:-4, 2:-2], planes[4:, 2:-2], planes[2:-2, :-4], planes[2:-2, 4:]]
        is_flat = np.ptp(around, axis=0).max(axis=2) < 0.02
        return self._replace(weights=np.where(is_flat, _FUSS, 1.0) * self.weights)

    def bounds_of(self, kind: int) -> Floats:
        """A pair has to leave room for its mirror image."""
        left, top, right, bottom = self.bounds
        half = min(-left, right)
        return np.array([-half, top, half, bottom]) if kind == PAIRED else self.bounds

    def oval(self, shape: Floats) -> Oval:
        """A shape in the picture's own pixels."""
        cx, cy, rx, ry = (shape[:4] * self.scale).tolist()
        cx, angle = cx + self.axis * self.scale, math.degrees(shape[4])
        if self.mirror == "y":
            cx, cy, rx, ry, angle = cy, cx, ry, rx, -angle
        values = cx + self.origin[0], cy + self.origin[1], rx, ry, (angle + 90) % 180 - 90
        return Oval(*(round(value, 3) for value in values))

    @property
    def mirrored(self) -> Regularity:
        centre = self.oval(np.array([0, len(self.pixels) / 2, 0, 0, 0]))[:2]
        return Regularity(mirror="y" if self.mirror == "y" else "x", centre=centre)


def set_up(planes: Planes, ground: Floats, ellipses: int, importance: Planes) -> TraceTarget:
    """Frame the subject. Paint may run off any side of the page that it touches."""
    height, width, _ = planes.shape
    subject = abs(planes - ground.astype(np.float32)).max(axis=2)
    rows, columns = np.nonzero(subject > min(_FAINT, subject.max() / 2))
    box = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])
    open_sides = box == (0, 0, width, height)
    extent = box[2:] - box[:2]
    outwards = np.array([-1, -1, 1, 1])
    box += outwards * ~open_sides * math.ceil(_MARGIN * extent.max())
    side = min(max(_FINENESS * math.sqrt(ellipses), 112), 360)
    scale = float(max(math.sqrt(np.prod(box[2:] - box[:2])), extent.max() / 2) / side)
    size = np.ceil((box[2:] - box[:2]) / scale).astype(int)
    pixels = _resampled(planes, box[:2], size, scale) - ground
    weights = _resampled(importance[..., np.newaxis], box[:2], size, scale)[..., 0]
    match, axis = _mirror_line(pixels)
    match_y, axis_y = _mirror_line(pixels.transpose(1, 0, 2))
    mirror = "x" if match >= _SYMMETRIC else ""
    if match_y >= max(match + 0.05, 0.95):
        mirror, match, axis, pixels = "y", match_y, axis_y, pixels.transpose(1, 0, 2)
        size, open_sides, weights = size[::-1], open_sides[[1, 0, 3, 2]], weights.T
    bounds = np.array([-axis, 0, size[0] - axis, size[1]]) + outwards * open_sides * side
    origin = float(box[0]), float(box[1])
    pixels, weights = np.ascontiguousarray(pixels + ground), weights.copy() / weights.mean()
    return TraceTarget(pixels, weights, ground, bounds, axis, mirror, match, origin, scale)


def blurred(plane: Planes, radius: float) -> Planes:
    """Of values from 0 to 1."""
    image = Image.fromarray((plane.clip(0, 1) * 255).round().astype(np.uint8))
    levels = np.asarray(image.filter(ImageFilter.GaussianBlur(radius)))
    return np.asarray(levels / 255, np.float32)


def _resampled(planes: Planes, start: Ints, size: Ints, by: float) -> Floats:
    """`size` pixels, each `by` times as large. Past the page, its last pixels repeat."""
    width, height = size.tolist()
    cut = planes.take(start[1] + np.arange(math.ceil(height * by)), axis=0, mode="clip")
    cut = cut.take(start[0] + np.arange(math.ceil(width * by)), axis=1, mode="clip")
    source = 0, 0, width * by, height * by
    images = [
        Image.fromarray(plane).resize((width, height), Image.Resampling.HAMMING, source)
        for plane in cut.transpose(2, 0, 1)
    ]
    return np.dstack([np.asarray(image) for image in images]).astype(np.float64)


def _mirror_line(subject: Floats) -> tuple[float, float]:
    """How well the best upright line reflects the subject onto itself, and where that line is.

    A row convolved with itself gives its overlap with its reflection in every line at once.
    """
    # Bands that cross the page, such as sky and sea, say nothing about the subject.
    subject = subject - (subject[:, :1] + subject[:, -1:]) / 2
    length = 2 * subject.shape[1]
    overlaps = np.fft.irfft((np.fft.rfft(subject, length, axis=1) ** 2).sum(axis=(0, 2)), length)
    best = int(overlaps.argmax())
    before, peak, after = overlaps[best - 1], overlaps[best], overlaps[(best + 1) % length]
    shift = (before - after) / (2 * min(before - 2 * peak + after, -1e-9))
    return float(peak / max((subject**2).sum(), 1e-9)), float(best + shift + 1) / 2
