"""Which part of a picture is traced, and where detail matters in it."""

from collections.abc import Sequence

import numpy as np

from ovule.core.drawing.tracing.target import Planes, blurred
from ovule.core.drawing.tracing.tones import Pixels
from ovule.core.errors import OvuleError

Crop = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the picture's width and height."""
Spot = tuple[float, float, float]
"""A centre, as shares of the picture's width and height, and a radius, as one of its width."""

WHOLE: Crop = 0.0, 0.0, 1.0, 1.0
_EMPHASIS = 10.0


def cropped(picture: Pixels, crop: Crop) -> Pixels:
    return picture[_slices(picture, crop)]


def importance_of(picture: Pixels, crop: Crop, focus: Sequence[Spot]) -> Planes:
    """How much each pixel of the cropped picture counts: 1, or more in a spot of `focus`."""
    height, width, _ = picture.shape
    y, x = np.arange(height)[:, np.newaxis] + 0.5, np.arange(width) + 0.5
    importance = np.ones((height, width), np.float32)
    for across, down, radius in focus:
        if not (0 <= across <= 1 and 0 <= down <= 1 and 0 < radius <= 1):
            raise OvuleError("a focus is x, y and a radius, each from 0 to 1, the radius above 0")
        rows = np.flatnonzero(abs(y - down * height) < radius * width)
        inside = np.hypot(x - across * width, y[rows] - down * height) < radius * width
        importance[rows] = np.where(inside, _EMPHASIS, importance[rows])
    return importance[_slices(picture, crop)]


def salience(planes: Planes) -> Planes:
    """Where people look: near the middle, and at features on an even surface, as on a face.

    Plain squared error would spend most ellipses where the contrast is high already.
    """
    height, width, _ = planes.shape
    grey = planes.mean(axis=2)
    reach = max(height, width) / 40
    contrast = blurred(abs(grey - blurred(grey, reach)), reach)
    y, x = np.linspace(-0.8, 1.2, height)[:, np.newaxis], np.linspace(-1, 1, width)
    middle = 0.12 + np.exp(-3 * x * x - 1.5 * y * y)
    return np.asarray(middle / (contrast + 0.04) ** 1.5, np.float32)


def _slices(picture: Pixels, crop: Crop) -> tuple[slice, slice]:
    left, top, right, bottom = crop
    if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
        raise OvuleError("a crop is left, top, right and bottom, from 0 to 1, with room between")

    def between(low: float, high: float, size: int) -> slice:
        first = min(round(low * size), size - 1)
        return slice(first, max(round(high * size), first + 1))

    return between(top, bottom, picture.shape[0]), between(left, right, picture.shape[1])
