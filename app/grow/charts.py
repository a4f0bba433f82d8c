"""Small charts over the generations of a run."""

import math
from collections.abc import Mapping
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from ovule.app.grow.number_text import figure, short
from ovule.app.widgets.images import to_image
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.view_painting import LEFT, RIGHT, ViewPainter, growth_mark
from ovule.core.substrate.problems import Verdict
from ovule.core.text import counted

T = TypeVar("T")

SERIES = {"trained": COLOURS.accent, "held back": COLOURS.changed}
_FEWEST_GENERATIONS = 10
_MOST_POINTS = 120
_LEAST_ERROR = 1e-3
_LAYER_NAME = 44
"""Its width in pixels."""
_MOST_ON_A_LINEAR_SCALE = 100
_HUES = np.array(
    [QColor.fromHslF((0.64 + 0.382 * step) % 1, 0.5, 0.64).getRgb() for step in range(21)], np.uint8
)[:, :3]


class Chart(QWidget, Generic[T]):
    """Axes, growth marks and a cursor. Pointing reads a generation off; a click asks for it.

    The curves follow each generation's champion, but an ancestor need never have been one. So the
    reading is of the network on show, and the cursor's caption says whose it is.
    """

    chosen = Signal(int)

    def __init__(self, title: str, tip: str, least_width: int) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setToolTip(tip)
        self.setMouseTracking(True)
        self.setMinimumSize(least_width, 104)
        self.values: list[T] = []
        """One for each generation."""
        self.on_show: T | None = None
        """The value for the network that the other views show."""
        self._growth: Mapping[int, str] = {}
        self._is_ancestor = False
        self._current = 0
        self._pointed = 0

    def mark(self, growth: Mapping[int, str], current: int, is_ancestor: bool) -> None:
        """`growth` holds the kind of growth by generation."""
        self._growth, self._current, self._is_ancestor = growth, current, is_ancestor
        self.update()

    @property
    def reading(self) -> list[tuple[str, QColor]]:
        if self.on_show is not None and not self._pointed:
            return self.describe(self.on_show)
        return self.describe(self.values[self._cursor - 1]) if self.values else []

    @property
    def caption(self) -> str:
        """Whom the reading describes."""
        if self._is_ancestor and not self._pointed:
            return f"ancestor from {self._cursor}"
        return f"champion of {self._cursor}"

    def describe(self, value: T) -> list[tuple[str, QColor]]:
        raise NotImplementedError

    def draw(self, painter: ViewPainter) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with ViewPainter(self) as painter:
            plot = self._plot
            painter.write(QRectF(10, 4, 80, 18), self.accessibleName(), COLOURS.text, LEFT)
            right = plot.right()
            for text, colour in reversed(self.reading):
                painter.write(QRectF(36, 4, right - 36, 18), text, colour, RIGHT)
                right -= painter.fontMetrics().horizontalAdvance(text) + 7
            if not self.values:
                painter.write(plot.adjusted(-36, 0, 8, 0), "Fills in during a run")
                return
            x = self._x(self._cursor)
            self.draw(painter)
            painter.setPen(QPen(COLOURS.muted, 1))
            painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()))
            for generation, kind in self._growth.items():
                growth_mark(painter, QPointF(self._x(generation), plot.bottom()), kind, 3.5)
            width = painter.fontMetrics().horizontalAdvance(self.caption) + 12
            left = max(0, min(x - width / 2, self.width() - width))
            painter.write(QRectF(left, plot.bottom() + 4, width, 14), self.caption, COLOURS.text)
            for tick in {1, self._span}:
                if not left - 10 < self._x(tick) < left + width + 10:
                    painter.write(QRectF(self._x(tick) - 20, plot.bottom() + 4, 40, 14), str(tick))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - self._plot.left()) / self._plot.width()
        self._pointed = min(len(self.values), max(1, round(1 + share * (self._span - 1))))
        if event.buttons() and self.values:
            self.chosen.emit(self._pointed)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = 0
        self.update()

    @property
    def _cursor(self) -> int:
        return min(self._pointed or self._current, len(self.values))

    @property
    def _ancestor(self) -> T | None:
        return self.on_show if self._is_ancestor else None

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

    def _curve(
        self, painter: ViewPainter, heights: NDArray[np.float64], colour: QColor, fill: float
    ) -> None:
        points, bottom = self._points(heights), self._plot.bottom()
        feet = [QPointF(points[-1].x(), bottom), QPointF(points[0].x(), bottom)]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(colour, fill))
        painter.drawPolygon(QPolygonF(points + feet))
        painter.setPen(QPen(colour, 1.6))
        painter.drawPolyline(QPolygonF(points))
        painter.dot(points[-1], 1.5, colour, colour)

    def _ring(self, painter: ViewPainter, height: float, colour: QColor) -> None:
        """Where the ancestor on show stands, which may be off the champions' curve."""
        y = self._plot.bottom() - height * self._plot.height()
        painter.dot(QPointF(self._x(self._current), y), 3, COLOURS.panel, colour)


class ErrorChart(Chart[float]):
    def __init__(self) -> None:
        super().__init__(
            "Error", "Each champion's summed squared error. Below the dashes: solved.", 140
        )
        self.goal = 1.0

    def describe(self, value: float) -> list[tuple[str, QColor]]:
        return [(f"{value:.3g}", COLOURS.accent)]

    def draw(self, painter: ViewPainter) -> None:
        errors = np.array([self.values[generation - 1] for generation in self._sampled()])
        low = max(self.goal, _LEAST_ERROR) / 10
        top = max(errors.max(), self._ancestor or 0, low * 100)
        decades = math.log10(top / low)
        painter.level(self._plot, 0, "")
        painter.level(self._plot, 1, f"{top:.2g}" if top < 10 else f"{top:.0f}")
        painter.level(self._plot, 1 / decades, f"{low * 10:.2g}", is_goal=self.goal >= _LEAST_ERROR)
        self._curve(painter, np.log10(np.maximum(errors / low, 1)) / decades, COLOURS.accent, 0.14)
        if self._ancestor is not None:
            self._ring(painter, math.log10(max(self._ancestor / low, 1)) / decades, COLOURS.accent)


class HeldBackChart(Chart[Verdict]):
    """Each generation's best, not the champion, so that the curves part when it overfits."""

    def __init__(self) -> None:
        super().__init__("Error", "", 250)
        self.measure = "accuracy"
        self.goal: float | None = None

    def start_over(self, measure: str, goal: float | None) -> None:
        self.measure, self.goal = measure, goal
        titles = {"accuracy": "Error rate", "reward": "Reward", "fitness": "Fitness"}
        self.setAccessibleName(titles.get(measure, "Error"))
        what = "share of wrong answers" if measure == "accuracy" else measure
        self.setToolTip(
            f"The {what} of each generation's best, on what it was trained on and what is held "
            "back.\nThe champion is whoever has done best on what is held back."
        )

    @property
    def caption(self) -> str:
        return f"best of {self._cursor}" if self._pointed else super().caption

    def describe(self, value: Verdict) -> list[tuple[str, QColor]]:
        named = zip(self._plotted(value), SERIES.items(), strict=False)
        return [(f"{name} {figure(it, self.measure)}", colour) for it, (name, colour) in named]

    def draw(self, painter: ViewPainter) -> None:
        series = np.array([self._plotted(self.values[at - 1]) for at in self._sampled()]).T
        shown = self._plotted(self.on_show) if self.on_show else []
        reach = [*series.ravel(), *shown, 0 if self.goal is None else self.goal]
        low, top = min(reach), max(reach)
        if self.measure == "accuracy":
            top = max(1, math.ceil(top * 20)) / 20
        span = top - low or 1.0
        levels = {0.0: low, 1.0: low + span}
        if self.goal is not None:
            height = (self.goal - low) / span
            levels = {at: it for at, it in levels.items() if abs(at - height) > 0.2}
            painter.level(self._plot, height, short(self.goal), is_goal=True)
        for height, level in levels.items():
            text = f"{level:.0%}" if self.measure == "accuracy" else short(level)
            painter.level(self._plot, height, text)
        self._name_layers(painter)
        for values, colour in zip(series, SERIES.values(), strict=False):
            self._curve(painter, (values - low) / span, colour, 0.07)
        for value, colour in zip(shown, SERIES.values(), strict=False):
            self._ring(painter, (value - low) / span, colour)

    def _plotted(self, verdict: Verdict) -> list[float]:
        figures = [it for it in (verdict.trained, verdict.held_back) if it is not None]
        return [1 - it for it in figures] if self.measure == "accuracy" else figures

    def _name_layers(self, painter: ViewPainter) -> None:
        """A band over the whole step, or the error would seem to fall before the layer came."""
        plot, free = self._plot, 0.0
        for generation in [at for at, kind in self._growth.items() if kind == "depth"]:
            start, end = self._x(generation - 1), self._x(generation)
            band = QRectF(start, plot.top(), max(end - start, 2), plot.height())
            painter.fillRect(band, faded(COLOURS.text, 0.13))
            left = end + 3 if end + _LAYER_NAME < self.width() else start - _LAYER_NAME
            if left >= free:
                painter.write(
                    QRectF(left, plot.top(), _LAYER_NAME, 14), "+ layer", COLOURS.text, LEFT
                )
                free = left + _LAYER_NAME


class SizeChart(Chart[tuple[int, int, int]]):
    def __init__(self) -> None:
        super().__init__("Size", "Each champion's hidden sheets, mappings and CPPN links", 256)
        self._series = {"sheet": COLOURS.accent, "mapping": COLOURS.changed, "gene": COLOURS.muted}

    def describe(self, value: tuple[int, int, int]) -> list[tuple[str, QColor]]:
        named = zip(value, self._series.items(), strict=True)
        return [(counted(size, noun), colour) for size, (noun, colour) in named]

    def draw(self, painter: ViewPainter) -> None:
        sizes = np.array([self.values[generation - 1] for generation in self._sampled()])
        top = max(5, sizes.max(), *self._ancestor or ())
        # Beside thousands of genes, a few sheets would lie flat on the axis.
        scale = np.log1p if top > _MOST_ON_A_LINEAR_SCALE else np.asarray
        painter.level(self._plot, 0, "0")
        painter.level(self._plot, 1, short(top))
        if top > _MOST_ON_A_LINEAR_SCALE:
            painter.level(self._plot, scale(10) / scale(top), "10")
        for series, colour in zip(sizes.T, self._series.values(), strict=True):
            self._curve(painter, scale(series) / scale(top), colour, 0.05)
        for size, colour in zip(self._ancestor or (), self._series.values(), strict=False):
            self._ring(painter, scale(size) / scale(top), colour)


class SpeciesChart(Chart[Mapping[int, int]]):
    def __init__(self) -> None:
        super().__init__("Species", "Each band is a species' share of the population", 126)

    @property
    def caption(self) -> str:
        return f"generation {self._cursor}"

    def describe(self, value: Mapping[int, int]) -> list[tuple[str, QColor]]:
        return [(f"{len(value)} alive", COLOURS.muted)]

    def draw(self, painter: ViewPainter) -> None:
        plot, columns = self._plot, []
        population = sum(self.values[-1].values())
        painter.level(self._plot, 0, "0")
        painter.level(self._plot, 1, str(population))
        height = math.ceil(plot.height() * painter.deviceTransform().m22())
        levels = (np.arange(height)[::-1] + 0.5) * population / height
        for generation in self._sampled():
            species, members = np.array(sorted(self.values[generation - 1].items())).T
            columns.append(species[np.searchsorted(members.cumsum(), levels)])
        bands = to_image(_HUES.take(np.transpose(columns), axis=0, mode="wrap"))
        plot.setRight(max(self._x(len(self.values)), plot.left() + 6))
        painter.setRenderHint(painter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(plot, bands)
