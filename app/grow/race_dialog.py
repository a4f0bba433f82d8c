"""A drawn start and a blank one on the same chart, and who won."""

import math
from contextlib import closing
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QCheckBox, QDialog, QPushButton, QWidget

from ovule.app.grow.number_text import figure
from ovule.app.grow.runner import RunSetup
from ovule.app.widgets.controls import column, label, panel, row
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import RIGHT, ViewPainter
from ovule.app.widgets.worker import Reporter, Worker
from ovule.core.substrate.races import Progress, Race, race
from ovule.core.substrate.stopping import Check
from ovule.core.text import counted

_MOST_GENERATIONS = 30
_SIDES = {"Drawn": COLOURS.accent, "Blank": COLOURS.changed}
_NOTE = "An evaluation is one network tried. One race can be luck, so try other seeds."


def outcome_of(result: Race, measure: str) -> str:
    drawn, blank = (side[-1] for side in result)
    if drawn.verdict.solved and blank.verdict.solved:
        ours, theirs = counted(drawn.evaluations, "evaluation"), f"{blank.evaluations:,}"
        if drawn.evaluations == blank.evaluations:
            return f"A tie, so drawing did not help: each solved it in {ours}."
        if drawn.evaluations < blank.evaluations:
            return f"The drawing won: it solved it in {ours}, and the blank start in {theirs}."
        return f"Drawing did not help: it took {ours}, and the blank start only {theirs}."
    # By the figure on show, which need not agree with the error that picks a champion.
    lead = (_held_back(drawn) - _held_back(blank)) * (1 if measure == "accuracy" else -1)
    if drawn.verdict.solved or (not blank.verdict.solved and lead > drawn.verdict.margin):
        winner = "The drawing won"
    elif blank.verdict.solved or -lead > drawn.verdict.margin:
        winner = "Drawing did not help"
    else:
        winner = "Too close to call"
    ours, theirs = (_standing(it, measure) for it in (drawn, blank))
    return f"{winner}. Drawn: {ours}. Blank: {theirs}."


def _standing(last: Progress, measure: str) -> str:
    evaluations = counted(last.evaluations, "evaluation")
    if last.verdict.solved:
        return f"solved in {evaluations}"
    return f"{measure} {figure(_held_back(last), measure)} after {evaluations}"


def _held_back(progress: Progress) -> float:
    verdict = progress.verdict
    return verdict.trained if verdict.held_back is None else verdict.held_back


class RaceChart(QWidget):
    """Evaluations run along a logarithmic axis, on which both 1 and 1,000 can be read."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Race")
        self.setMinimumSize(560, 280)
        self.race, self.measure = Race(), "accuracy"

    def paintEvent(self, event: QPaintEvent) -> None:
        plot, every = QRectF(self.rect()).adjusted(52, 52, -34, -42), sum(self.race, ())
        decades = math.ceil(math.log10(max([100, *[it.evaluations for it in every]])))
        top = 1.0 if self.measure == "accuracy" else max(map(_held_back, every), default=0) or 1.0
        low = min(math.floor(min(map(_held_back, every), default=0) / top * 10), 9) * top / 10

        def place(evaluations: int, value: float) -> QPointF:
            across, up = math.log10(evaluations) / decades, (value - low) / (top - low)
            return plot.bottomLeft() + QPointF(across * plot.width(), -up * plot.height())

        with ViewPainter(self) as painter:
            for share in 0, 0.5, 1:
                value = low + share * (top - low)
                text = f"{value:.0%}" if self.measure == "accuracy" else figure(value, self.measure)
                painter.level(plot, share, text)
            for tick in (10**power for power in range(decades + 1)):
                painter.write(
                    QRectF(place(tick, low).x() - 30, plot.bottom() + 4, 60, 14), f"{tick:,}"
                )
            axes = f"Held-back {self.measure} of the best so far, by evaluations"
            painter.write(QRectF(0, plot.bottom() + 22, self.width(), 14), axes)
            painter.setFont(self.font())
            for at, (side, (name, colour)) in enumerate(
                zip(self.race, _SIDES.items(), strict=True)
            ):
                standing = _standing(side[-1], self.measure) if side else "starting…"
                line = QRectF(0, 4 + 18 * at, plot.right(), 18)
                painter.write(line, f"{name}: {standing}", colour, RIGHT)
                points = [place(it.evaluations, _held_back(it)) for it in side]
                painter.setPen(QPen(colour, 2))
                painter.drawPolyline(QPolygonF(points))
                for point, it in zip(points, side, strict=True):
                    painter.dot(point, (6 - 2 * at) if it.verdict.solved else 2, colour, colour)


class RaceDialog(QDialog):
    def __init__(self, parent: QWidget, worker: Worker) -> None:
        super().__init__(parent)
        self.setWindowTitle("Race: drawn against blank")
        self._worker = worker
        self._setup: RunSetup | None = None
        self.chart, self.outcome = RaceChart(), label(role="heading", wrap=True)
        self.outcome.setMinimumHeight(36)
        self._seed, self.learn = label(role="hint"), QCheckBox("With learning")
        self.learn.setToolTip("Gradient descent soon makes up for a blank start")
        again, close = QPushButton("Another seed"), QPushButton("Close")
        again.setToolTip("Race again with the next seed")
        foot = row(self.learn, None, self._seed, again, close, spacing=10)
        chart = panel("card", row(self.chart))
        layout = column(self.outcome, chart, label(_NOTE, "hint"), foot, margin=14, spacing=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        again.clicked.connect(lambda: self._run(1))
        close.clicked.connect(self.reject)
        self.learn.clicked.connect(lambda: self._run(0))
        self.finished.connect(lambda: worker.drop())
        worker.failed.connect(self.reject)

    def start(self, setup: RunSetup) -> None:
        self._setup, self.chart.measure = setup, setup.task.measure
        self.learn.setChecked(bool(setup.in_force.learn))
        self._run(0)
        self.show()
        self.raise_()

    def _run(self, seeds_on: int) -> None:
        if not self._setup:
            return
        task, settings, seed = self._setup
        generations = min(settings.generations, _MOST_GENERATIONS)
        settings = replace(settings, learn=self.learn.isChecked(), generations=generations)
        self._setup = RunSetup(task, settings, seed + seeds_on)
        self._seed.setText(f"Seed {self._setup.seed}")
        self.outcome.setText(f"Racing, for up to {counted(generations, 'generation')}…")
        self._show(Race())
        self._worker.drop()
        job = partial(_run_race, self._setup, self._worker.check())
        self._worker.stream(job, self._show, self._finish)

    def _show(self, so_far: Race) -> None:
        self.chart.race = so_far
        self.chart.update()

    def _finish(self, _: None) -> None:
        self.outcome.setText(outcome_of(self.chart.race, self.chart.measure))


def _run_race(setup: RunSetup, check: Check, report: Reporter) -> None:
    with closing(race(*setup, check)) as generations:
        for so_far in generations:
            report(so_far)
