"""Genomes as Qt images. These are slow: call them from a worker."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from ovule.app.widgets.previews import PREVIEW_SIDE, preview_of
from ovule.core.genome import Genome
from ovule.core.rendering import fitted_size, render_many
from ovule.core.rendering.pictures import Pixels


def to_image(pixels: Pixels) -> QImage:
    """A copy of RGB or RGBA bytes, in a format that Qt paints fast."""
    height, width, depth = pixels.shape
    pixels, formats = np.ascontiguousarray(pixels), QImage.Format
    given = formats.Format_RGB888 if depth == 3 else formats.Format_RGBA8888
    shared = QImage(pixels.data, width, height, depth * width, given)
    return shared.convertToFormat(formats.Format_RGB32 if depth == 3 else formats.Format_ARGB32)


def images_of(genomes: Sequence[Genome], longer_side: int, samples: int = 2) -> list[QImage]:
    """Pictures, each in its genome's own aspect."""
    sizes = [fitted_size(genome, longer_side) for genome in genomes]
    rendered = {}
    for size in set(sizes):
        alike = [genome for genome, own in zip(genomes, sizes, strict=True) if own == size]
        rendered[size] = iter(render_many(alike, size, samples=samples))
    return [to_image(next(rendered[size])) for size in sizes]


def preview_for(genome: Genome) -> bytes:
    return preview_of(images_of([genome], PREVIEW_SIDE)[0])


def signed_image(values: NDArray[np.floating]) -> QImage:
    """A node's values as the paper shows them: positive white, negative red."""
    level = (np.clip(values, -1, 1) * 255).astype(np.int16)
    positive = np.maximum(level, 0)
    return to_image(np.stack([np.abs(level), positive, positive], axis=-1).astype(np.uint8))
