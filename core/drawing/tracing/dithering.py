"""A GIF mixes a colour that it lacks from specks of others. Those are no shapes to trace."""

import numpy as np
from PIL import Image, ImageFilter

from ovule.core.drawing.tracing.palette import spread
from ovule.core.drawing.tracing.tones import Pixels

_SMALLEST_SIDE = 128
"""In a smaller picture every pixel may be meant."""
_SPECKLED = 0.02
"""The share of a picture from which on specks are taken for dithering."""
_MOST_COLOURS, _MOST_GREYS = 256, 32
"""With more greys it is a photo or a scan, whose grain is its own."""
_REACH, _BLUR = 4, 1.6


def undithered(picture: Pixels) -> Pixels:
    """With its specks blurred into the colours that they stand for, if it has areas of them."""
    image = Image.fromarray(picture)
    if min(image.size) < _SMALLEST_SIDE or not _has_few_colours(image):
        return picture
    # A speck is lighter, or darker, than both of its neighbours. A line is that only one way.
    levels = picture[..., :3].astype(np.int16)
    middle = levels[1:-1, 1:-1]
    across = np.sign(middle - levels[1:-1, :-2]) * (middle - levels[1:-1, 2:]) > 0
    down = np.sign(middle - levels[:-2, 1:-1]) * (middle - levels[2:, 1:-1]) > 0
    specks = np.pad((across & down).any(axis=2), 1)
    areas = ~spread(~spread(specks, 2), 2 + _REACH)
    if areas.mean() < _SPECKLED:
        return picture
    blurred = np.asarray(
        image.convert("RGBa").filter(ImageFilter.GaussianBlur(_BLUR)).convert("RGBA")
    )
    return np.where(spread(areas, 3 * _REACH)[..., np.newaxis], blurred, picture)


def _has_few_colours(image: Image.Image) -> bool:
    colours = np.array([colour for _, colour in image.getcolors(_MOST_COLOURS) or ()])
    return 0 < len(colours) <= _MOST_GREYS or bool(len(colours) and np.ptp(colours[:, :3], 1).any())
