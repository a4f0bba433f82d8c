"""A network's answer to one example: the likeliest classes as bars, and values as numbers."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPaintEvent
from PySide6.QtWidgets import QWidget

from ovule.app.grow.outcomes import neurons_of
from ovule.app.grow.painting import LEFT, RIGHT, ViewPainter, class_colour, plain
from ovule.app.grow.sheet_pictures import chances
from ovule.app.widgets.theme import COLOURS
from ovule.core.substrate.decoding import Numbers
from ovule.core.substrate.encoding import Encoding

_LINE, _FIGURE = 18, 36


class Bar(NamedTuple):
    name: str
    text: str
    share: float | None = None
    colour: QColor = COLOURS.text
    is_true: bool = False


def bars_of(encoding: Encoding, answers: Numbers, target: int, truth: float | None) -> list[Bar]:
    """The likeliest class comes first, and the true one is never far behind."""
    column, scores = encoding.targets[target], answers[neurons_of(encoding, target)]
    if not column.categories:
        bars = [Bar("predicted", plain(scores[0]))]
        return bars if truth is None else [*bars, Bar("true", plain(truth))]
    shares = chances(scores)
    order = np.argsort(-scores, kind="stable").tolist()
    if truth is not None and order.index(truth) > 3:
        order.insert(3, order.pop(order.index(truth)))
    return [
        Bar(column.categories[at], f"{shares[at]:.0%}", shares[at], class_colour(at), at == truth)
        for at in order
    ]


class AnswerBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Answer")
        self.setToolTip("The network's answer. A tick marks the true class.")
        self.setMinimumSize(80, 2 * _LINE)
        self.bars: list[Bar] = []

    def show_bars(self, bars: list[Bar]) -> None:
        self.bars = bars
        self.setAccessibleDescription(", ".join(f"{bar.name} {bar.text}" for bar in bars[:4]))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        bars = self.bars[: self.height() // _LINE]
        with ViewPainter(self) as painter:
            widths = [painter.fontMetrics().horizontalAdvance(f"{it.name} ✓") for it in bars]
            left = min(max(widths, default=0) + 6, self.width() * 0.55)
            for at, bar in enumerate(bars):
                line = QRectF(0, at * _LINE, self.width(), _LINE)
                ink = COLOURS.muted if at else COLOURS.text
                name = f"✓ {bar.name}" if bar.is_true else bar.name
                painter.write(QRectF(0, line.top(), left - 4, _LINE), name, ink, RIGHT)
                if bar.share is None:
                    painter.write(line.adjusted(left + 4, 0, 0, 0), bar.text, ink, LEFT)
                    continue
                painter.write(line, bar.text, ink, RIGHT)
                track = line.adjusted(left, 4, -_FIGURE, -4)
                painter.box(track, COLOURS.hover)
                track.setWidth(track.width() * bar.share)
                painter.box(track, bar.colour)
