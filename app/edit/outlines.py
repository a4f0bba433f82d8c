"""The edges of parts and regions, where they show, as an image to lay over the picture."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter

from ovule.app.widgets.progressive import Layer, view_of
from ovule.app.widgets.view_painting import clear_image
from ovule.core.genome import Genome
from ovule.core.parts.masks import part_mask


class Marked(NamedTuple):
    names: frozenset[str]
    colour: QColor
    tint: float = 0.0
    """How strongly the inside is coloured."""
    level: float = 0.5
    """The share of the picture that they have along the edge."""


def outlines(
    genome: Genome, marks: Iterable[Marked], size: tuple[int, int], place: QRectF
) -> Layer:
    image = clear_image(QSize(*size))
    with QPainter(image) as painter:
        for names, colour, tint, level in marks:
            share = part_mask(genome, names, size, view_of(place))
            inside = np.clip(0.5 + 4 * (share - level) / (1 - level), 0, 1)
            wider = np.pad(inside, 1, "edge")
            edge = np.hypot(wider[1:-1, 2:] - wider[1:-1, :-2], wider[2:, 1:-1] - wider[:-2, 1:-1])
            alpha = (255 * np.clip(edge + tint * inside, 0, 1)).astype(np.uint8).tobytes()
            layer = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
            layer.fill(colour)
            layer.setAlphaChannel(QImage(alpha, *size, size[0], QImage.Format.Format_Alpha8))
            painter.drawImage(0, 0, layer)
    return image, place
