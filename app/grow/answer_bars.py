"""A network's answer to one example: the likeliest classes as bars, and values as numbers."""

from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPaintEvent
from PySide6.QtWidgets import QWidget

from ovule.app.grow.number_text import plain
from ovule.app.grow.outcomes import neurons_of, targets_of
from ovule.app.grow.sheet_pictures import chances
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import LEFT, RIGHT, ViewPainter, class_colour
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
    column, scores = targets_of(encoding)[target], answers[neurons_of(encoding, target)]
    if not column.categories:
        bars = [Bar("predicted", plain(scores[0]))]
        return bars if truth is None else [*bars, Bar("true", plain(truth))]
    return [
        Bar(name, f"{share:.0%}", share, class_colour(at), at == truth)
        for at, (name, share) in enumerate(zip(column.categories, chances(scores), strict=True))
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
        self.setAccessibleDescription(f"{self.best.name} {self.best.text}")
        self.update()

    @property
    def best(self) -> Bar:
        return max(self.bars, key=lambda bar: bar.share or 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.bars:
            return
        # The bars keep their order, so that they hold still while one draws.
        best = self.best
        ranked = sorted(self.bars, key=lambda it: (it is best, it.is_true, it.share or 0))
        kept = set(map(id, ranked[-(self.height() // _LINE) :]))
        bars = [bar for bar in self.bars if id(bar) in kept]
        with ViewPainter(self) as painter:
            widths = [painter.fontMetrics().horizontalAdvance(f"{it.name} ✓") for it in bars]
            left = min(max(widths, default=0) + 6, self.width() * 0.55)
            for at, bar in enumerate(bars):
                line = QRectF(0, at * _LINE, self.width(), _LINE)
                ink = COLOURS.text if bar is best else COLOURS.muted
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
