"""What the plots of rows share: their dots, their ticks, and the answers behind them."""

import math

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPen

from ovule.app.grow.sheet_pictures import chances
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import (
    ViewPainter,
    channels,
    class_colour,
    heat_image,
    tinted_image,
)
from ovule.core.substrate.decoding import Numbers
from ovule.core.substrate.encoding import Column

_STRONGEST_VALUE = 2.0
"""In standard deviations from the mean: a value that has its sign's whole colour."""
_TINT = 0.42  # Pale enough that a point of the same colour stands out.


def answers_picture(outputs: Numbers) -> QImage:
    """From (row, column, neuron): the neurons of one value or of one choice among classes."""
    if outputs.shape[2] == 1:
        return heat_image(_TINT * (outputs[..., 0] / _STRONGEST_VALUE).clip(-1, 1))
    shares = chances(outputs)
    second, first = np.moveaxis(np.sort(shares)[..., -2:], -1, 0)
    tints = channels(map(class_colour, range(outputs.shape[2])))[shares.argmax(axis=2)]
    return tinted_image(_TINT * np.sqrt(first - second), tints)


def point_colours(target: Column, wanted: Numbers) -> list[QColor]:
    if target.categories:
        colours = [class_colour(at) for at in range(target.width)]
        return [colours[int(kind)] for kind in wanted]
    levels = np.append((wanted - target.offset) / target.scale, 0)
    strip = heat_image(levels[None], _STRONGEST_VALUE, COLOURS.faint)
    return [strip.pixelColor(at, 0) for at in range(len(wanted))]


def round_numbers(low: float, high: float, most: int = 6) -> list[float]:
    """A handful, between the two."""
    if not 0 < (least := (high - low) / most) < math.inf:
        return []
    unit = 10 ** math.floor(math.log10(least))
    step = unit * next(it for it in (1, 2, 5, 10) if unit * it >= least)
    return [step * at for at in range(math.ceil(low / step), math.floor(high / step) + 1)]


def tick_text(value: float) -> str:
    """A year takes no comma."""
    return (f"{value:,.8g}" if abs(value) >= 10_000 else f"{value:.8g}").replace("-", "−")


def point_mark(
    painter: ViewPainter, spot: QPointF, radius: float, colour: QColor, is_held_back: bool
) -> None:
    """A dot, or a ring if it is held back."""
    painter.setPen(QPen(colour, 1.6) if is_held_back else QPen(COLOURS.panel, 0.8))
    painter.setBrush(COLOURS.panel if is_held_back else colour)
    painter.drawEllipse(spot, radius, radius)


def wrong_mark(painter: ViewPainter, spot: QPointF, radius: float) -> None:
    painter.setPen(QPen(COLOURS.text, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(spot, radius + 1.6, radius + 1.6)
