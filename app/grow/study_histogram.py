"""How many generations the runs of a truth table took."""

import math
from collections import Counter

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import LEFT, ViewPainter
from ovule.core.substrate import Figure

_MOST_BARS = 50


class Histogram(QWidget):
    """Generations to a solution, under a whisker for each mean and its standard deviation."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Generations to a solution")
        self.setMinimumSize(600, 210)
        self.generations: list[int] = []
        self.figures: dict[str, Figure] = {}

    def paintEvent(self, event: QPaintEvent) -> None:
        reaches = [math.ceil(sum(figure)) for figure in self.figures.values()]
        longest = max([*self.generations, *reaches, 10])
        width = math.ceil(longest / _MOST_BARS)
        bars = Counter((generations - 1) // width for generations in self.generations)
        plot = QRectF(self.rect()).adjusted(34, 14 + 26 * len(self.figures), -16, -38)
        unit = plot.width() / (math.ceil(longest / width) * width)
        tallest = max(bars.values(), default=1)

        def x(generations: float) -> float:
            return plot.left() + unit * max(0, generations - 0.5)

        with ViewPainter(self) as painter:
            for count in {0, tallest // 2, tallest} if bars else {0}:
                painter.level(plot, count / tallest, str(count))
            for bar, count in bars.items():
                left, height = x(bar * width + 0.5), plot.height() * count / tallest
                box = QRectF(left + 1, plot.bottom() - height, unit * width - 2, height)
                painter.box(box, COLOURS.accent)
            stride = 5 * math.ceil(longest / 50) if longest > 20 else 1
            for tick in range(stride, longest + 1, stride):
                painter.write(QRectF(x(tick) - 20, plot.bottom() + 3, 40, 14), str(tick))
            foot = QRectF(plot.left(), plot.bottom() + 20, plot.width(), 16)
            painter.write(foot, "Ovule's runs, by the generation that solved the task")
            for index, (name, (mean, deviation)) in enumerate(self.figures.items()):
                colour, y = COLOURS.accent if name == "Ovule" else COLOURS.muted, 22 + 26 * index
                painter.setPen(QPen(colour, 2))
                painter.drawLine(QPointF(x(mean - deviation), y), QPointF(x(mean + deviation), y))
                painter.dot(QPointF(x(mean), y), 3.5, colour, colour)
                left = min(x(mean - deviation), self.width() - 130)
                painter.write(QRectF(left, y - 19, 130, 14), name, colour, LEFT)
