"""Many runs of a task that is seldom simply solved: where each ended, and their figures."""

from collections.abc import Callable
from statistics import fmean

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ovule.app.grow.charts import SERIES
from ovule.app.grow.number_text import figure, plain
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import LEFT, ViewPainter
from ovule.core.substrate import Study

_MOST_TICKS = 20


class SpreadPlot(QWidget):
    """Each seed's champion, on what it was trained on and on what was held back."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Each run's result")
        self.setMinimumSize(600, 180)
        self._study: Study | None = None

    def show_study(self, study: Study | None) -> None:
        self._study = study
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        plot = QRectF(self.rect()).adjusted(56, 32, -16, -40)
        with ViewPainter(self) as painter:
            if not self._study:
                painter.write(QRectF(self.rect()), "Fills in once all runs have finished")
                return
            runs, measure = self._study.runs, self._study.task.measure
            pairs = [(run.trained, _held_back(run.trained, run.held_back)) for run in runs]
            low, high = min(map(min, pairs)), max(map(max, pairs))
            low = low if low < high else low - 0.01 * (abs(low) or 1)
            for share in 0, 0.5, 1:
                painter.level(plot, share, figure(low + share * (high - low), measure))
            for at, (run, pair) in enumerate(zip(runs, pairs, strict=True)):
                x = plot.left() + plot.width() * (at + 0.5) / len(runs)
                ys = [plot.bottom() - plot.height() * (it - low) / (high - low) for it in pair]
                painter.setPen(QPen(COLOURS.faint, 1))
                painter.drawLine(QPointF(x, ys[0]), QPointF(x, ys[1]))
                for y, colour, radius in zip(ys, SERIES.values(), (6, 4), strict=True):
                    painter.dot(QPointF(x, y), radius, colour, COLOURS.panel)
                if len(runs) <= _MOST_TICKS:
                    painter.write(QRectF(x - 24, plot.bottom() + 8, 48, 14), str(run.seed))
            for at, (name, colour) in enumerate(SERIES.items()):
                painter.dot(QPointF(plot.left() + 80 * at + 4, 10), 4, colour, colour)
                painter.write(QRectF(plot.left() + 80 * at + 14, 3, 66, 14), name, at=LEFT)
            foot = QRectF(plot.left(), plot.bottom() + 24, plot.width(), 16)
            painter.write(foot, f"Each champion's {measure}, by seed")


def spread_table(study: Study) -> list[list[str]]:
    """Its columns, headings first. Unsolved runs count too."""
    runs, measure = study.runs, study.task.measure

    def measured(value: float) -> str:
        return figure(value, measure)

    rows: dict[str, tuple[list[float], Callable[[float], str]]] = {
        "Held back": ([_held_back(it.trained, it.held_back) for it in runs], measured),
        "Trained": ([it.trained for it in runs], measured),
        "Generations": ([it.generations for it in runs], plain),
        "Hidden layers": ([len(it.champion.layout) for it in runs], plain),
        "Genes": ([it.genes for it in runs], plain),
        "Weights": ([it.weights for it in runs], plain),
    }
    summaries: dict[str, Callable[[list[float]], float]] = {
        "Mean": fmean,
        "Least": min,
        "Most": max,
    }
    columns = [
        [name, *(write(summary(values)) for values, write in rows.values())]
        for name, summary in summaries.items()
    ]
    return [[f"{len(study.solved)} of {len(runs)} solved", *rows], *columns]


def _held_back(trained: float, held_back: float | None) -> float:
    return trained if held_back is None else held_back
