"""Small charts over the generations of a run."""

import math
from collections.abc import Mapping
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from ovule.app.grow.ink import LEFT, RIGHT, Pen, counted, growth_mark
from ovule.app.widgets.images import to_image
from ovule.app.widgets.theme import COLOURS, faded

T = TypeVar("T")

_FEWEST_GENERATIONS = 10
_MOST_POINTS = 120
_LEAST_ERROR = 1e-3
_HUES = np.array(
    [QColor.fromHslF((0.64 + 0.382 * step) % 1, 0.5, 0.64).getRgb() for step in range(21)], np.uint8
)[:, :3]


class Chart(QWidget, Generic[T]):
    """Axes, growth marks and a cursor. Pointing reads a generation off; a click asks for it."""

    chosen = Signal(int)

    def __init__(self, title: str, tip: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setToolTip(tip)
        self.setMouseTracking(True)
        self.setMinimumSize(180, 104)
        self.values: list[T] = []
        """One for each generation."""
        self._growth: Mapping[int, str] = {}
        self._current = 0
        self._pointed = 0

    def mark(self, growth: Mapping[int, str], current: int) -> None:
        """`growth` holds the kind of growth by generation."""
        self._growth, self._current = growth, current
        self.update()

    def reading(self, generation: int) -> list[tuple[str, QColor]]:
        raise NotImplementedError

    def draw(self, pen: Pen) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with Pen(self) as pen:
            plot, shown = self._plot, min(self._pointed or self._current, len(self.values))
            pen.write(QRectF(10, 4, 80, 18), self.accessibleName(), COLOURS.text, LEFT)
            if not self.values:
                pen.write(plot.adjusted(-30, 0, 0, 0), "Fills in during a run")
                return
            self.draw(pen)
            right = plot.right()
            for text, colour in reversed(self.reading(shown)):
                pen.write(QRectF(58, 4, right - 58, 18), text, colour, RIGHT)
                right -= pen.fontMetrics().horizontalAdvance(text) + 10
            x = self._x(shown)
            pen.setPen(QPen(COLOURS.muted, 1))
            pen.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()))
            for generation, kind in self._growth.items():
                growth_mark(pen, QPointF(self._x(generation), plot.bottom()), kind, 3.5)
            for tick in {1, self._span}:
                if abs(self._x(tick) - x) > 24:
                    pen.write(QRectF(self._x(tick) - 20, plot.bottom() + 4, 40, 14), str(tick))
            pen.write(QRectF(x - 20, plot.bottom() + 4, 40, 14), str(shown), COLOURS.text)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - self._plot.left()) / self._plot.width()
        self._pointed = max(1, min(len(self.values), round(1 + share * (self._span - 1))))
        if event.buttons() and self.values:
            self.chosen.emit(self._pointed)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = 0
        self.update()

    @property
    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(42, 28, -14, -22)

    @property
    def _span(self) -> int:
        return max(len(self.values), _FEWEST_GENERATIONS)

    def _x(self, generation: float) -> float:
        return self._plot.left() + self._plot.width() * (generation - 1) / (self._span - 1)

    def _sampled(self) -> list[int]:
        """The generations to draw: a long run costs no more than a short one."""
        spread = np.linspace(1, len(self.values), min(len(self.values), _MOST_POINTS))
        return [round(generation) for generation in spread]

    def _points(self, heights: NDArray[np.float64]) -> list[QPointF]:
        """`heights` are shares of the plot's, one for each sampled generation."""
        bottom, height = self._plot.bottom(), self._plot.height()
        pairs = zip(self._sampled(), heights.tolist(), strict=True)
        return [QPointF(self._x(generation), bottom - height * up) for generation, up in pairs]

    def _level(self, pen: Pen, height: float, text: str, is_goal: bool = False) -> None:
        plot = self._plot
        y = plot.bottom() - height * plot.height()
        pen.setPen(QPen(COLOURS.muted, 1, Qt.PenStyle.DashLine) if is_goal else QPen(COLOURS.line))
        pen.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
        pen.write(QRectF(0, y - 7, plot.left() - 6, 14), text, at=RIGHT)

    def _curve(self, pen: Pen, heights: NDArray[np.float64], colour: QColor, fill: float) -> None:
        points, bottom = self._points(heights), self._plot.bottom()
        feet = [QPointF(points[-1].x(), bottom), QPointF(points[0].x(), bottom)]
        pen.setPen(Qt.PenStyle.NoPen)
        pen.setBrush(faded(colour, fill))
        pen.drawPolygon(QPolygonF(points + feet))
        pen.setPen(QPen(colour, 1.6))
        pen.drawPolyline(QPolygonF(points))
        pen.dot(points[-1], 1.5, colour, colour)


class ErrorChart(Chart[float]):
    def __init__(self) -> None:
        super().__init__("Error", "The champion's summed squared error. Below the dashes: solved.")
        self.goal = 1.0

    def reading(self, generation: int) -> list[tuple[str, QColor]]:
        return [(f"{self.values[generation - 1]:.3g}", COLOURS.accent)]

    def draw(self, pen: Pen) -> None:
        errors = np.array([self.values[generation - 1] for generation in self._sampled()])
        low = max(self.goal, _LEAST_ERROR) / 10
        top = max(errors.max(), low * 100)
        decades = math.log10(top / low)
        self._level(pen, 0, "")
        self._level(pen, 1, f"{top:.2g}" if top < 10 else f"{top:.0f}")
        self._level(pen, 1 / decades, f"{low * 10:.2g}", is_goal=self.goal >= _LEAST_ERROR)
        self._curve(pen, np.log10(np.maximum(errors / low, 1)) / decades, COLOURS.accent, 0.14)


class SizeChart(Chart[tuple[int, int, int]]):
    def __init__(self) -> None:
        super().__init__("Size", "The champion's hidden sheets, mappings and CPPN links")
        self._series = {"sheet": COLOURS.accent, "mapping": COLOURS.changed, "gene": COLOURS.muted}

    def reading(self, generation: int) -> list[tuple[str, QColor]]:
        named = zip(self.values[generation - 1], self._series.items(), strict=True)
        return [(counted(size, noun), colour) for size, (noun, colour) in named]

    def draw(self, pen: Pen) -> None:
        sizes = np.array([self.values[generation - 1] for generation in self._sampled()])
        top = max(5, sizes.max())
        self._level(pen, 0, "0")
        self._level(pen, 1, str(top))
        for series, colour in zip(sizes.T, self._series.values(), strict=True):
            self._curve(pen, series / top, colour, 0.05)


class SpeciesChart(Chart[Mapping[int, int]]):
    def __init__(self) -> None:
        super().__init__("Species", "Each band is a species' share of the population")

    def reading(self, generation: int) -> list[tuple[str, QColor]]:
        return [(f"{len(self.values[generation - 1])} alive", COLOURS.muted)]

    def draw(self, pen: Pen) -> None:
        plot, columns = self._plot, []
        population = sum(self.values[-1].values())
        self._level(pen, 0, "0")
        self._level(pen, 1, str(population))
        levels = (np.arange(plot.height())[::-1] + 0.5) * population / math.ceil(plot.height())
        for generation in self._sampled():
            species, members = np.array(sorted(self.values[generation - 1].items())).T
            columns.append(species[np.searchsorted(members.cumsum(), levels)])
        bands = to_image(_HUES.take(np.transpose(columns), axis=0, mode="wrap"))
        plot.setRight(max(self._x(len(self.values)), plot.left() + 6))
        pen.setRenderHint(pen.RenderHint.SmoothPixmapTransform, False)
        pen.drawImage(plot, bands)
