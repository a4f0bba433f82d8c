"""Many runs of one setup. For XOR, random search and the paper stand beside them."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QProgressBar,
    QPushButton,
    QSpinBox,
    QWidget,
)

from ovule.app.grow.runner import RunSetup
from ovule.app.grow.study_histogram import Histogram
from ovule.app.grow.study_spread import SpreadPlot, spread_table
from ovule.app.widgets.controls import column, label, row
from ovule.app.widgets.worker import Worker
from ovule.core import limits
from ovule.core.substrate import Figure, Study, Task, study
from ovule.core.substrate.comparison import MethodResult, compare, comparison_note, study_result

_RUNNING, _COMPARING = "{} of {} runs finished", "{} of {} random searches finished"
_MEASURES = {
    "generations": "Generations",
    "depth_mutations": "New layers",
    "breadth_mutations": "New sheets",
    "mapping_mutations": "New mappings",
}


def usual_runs(setup: RunSetup) -> int:
    """A truth table's runs take moments, and the others up to a minute."""
    return 100 if isinstance(setup.task, Task) else 10


class StudyDialog(QDialog):
    """Closing it abandons the runs that are left."""

    export_wanted = Signal(object)

    def __init__(self, parent: QWidget, worker: Worker) -> None:
        super().__init__(parent)
        self.study: Study | None = None
        self._worker = worker
        self.heading, self.histogram = label(role="heading", wrap=True), Histogram()
        self.spread = SpreadPlot()
        self.runs = QSpinBox(minimum=2, maximum=limits.RUNS, suffix=" runs")
        self.runs.setKeyboardTracking(False)
        self.runs.setAccessibleName("Runs")
        self.runs.setToolTip("How many seeds to try; a change starts again")
        self.runs.valueChanged.connect(self._begin)
        self._asked: tuple[RunSetup, str] | None = None
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Runs finished")
        self._status = label(role="hint")
        self.table, self.note = QGridLayout(), label(role="hint", wrap=True)
        self.table.setVerticalSpacing(4)
        buttons = QDialogButtonBox()
        buttons.addButton("Close", QDialogButtonBox.ButtonRole.RejectRole)
        self.export = buttons.addButton("Export as CSV…", QDialogButtonBox.ButtonRole.ActionRole)
        for each in buttons.findChildren(QPushButton):
            each.setAutoDefault(False)  # Return belongs to the number of runs.
        self.export.setToolTip("Save a row for each run")
        self.export.clicked.connect(lambda: self.export_wanted.emit(self.study))
        buttons.rejected.connect(self.reject)
        self.finished.connect(worker.drop)
        worker.failed.connect(self.reject)
        status = row(self._status, self.progress, spacing=10)
        top = row(self.heading, self.runs)
        top.setStretch(0, 1)
        cells = top, status, self.histogram, self.spread, self.table, self.note, buttons
        layout = column(*cells, margin=14, spacing=8)
        layout.setStretchFactor(self.histogram, 1)
        layout.setStretchFactor(self.spread, 1)
        self.setLayout(layout)
        self.resize(680, 520)

    def start(self, setup: RunSetup, task_title: str) -> None:
        self._asked = setup, task_title
        with QSignalBlocker(self.runs):
            self.runs.setValue(usual_runs(setup))
        self._begin()
        self.show()
        self.activateWindow()

    def _begin(self) -> None:
        assert self._asked
        (setup, task_title), runs = self._asked, self.runs.value()
        task, settings, seed = setup
        rows, columns = setup.in_force.sheet or (1, 1)
        self.setWindowTitle(f"{runs} runs")
        self.progress.setMaximum(runs)
        self.histogram.setVisible(isinstance(task, Task))
        self.spread.setVisible(not isinstance(task, Task))
        method = "plain HyperNEAT" if settings.fixed else "Deep HyperNEAT"
        method += " with learning" * bool(setup.in_force.learn)
        seeds = f"seeds {seed} to {seed + runs - 1}"
        self.heading.setText(f"{task_title}: {method}, {rows} × {columns} sheets, {seeds}")
        self.note.setText(comparison_note(task, settings))
        self._show(None, [])
        self._show_progress(_RUNNING, 0)
        self._worker.drop()
        self._worker.stream(
            lambda report: study(task, settings, runs, seed, progress=report),
            partial(self._show_progress, _RUNNING),
            self._compare,
        )

    def _compare(self, result: Study) -> None:
        self._show(result, [study_result(result)])
        self._worker.stream(
            partial(compare, result),
            partial(self._show_progress, _COMPARING),
            partial(self._finish, result),
        )

    def _finish(self, result: Study, methods: list[MethodResult]) -> None:
        self._show(result, methods)
        self._show_progress(_RUNNING, 1)

    def _show_progress(self, status: str, share: float) -> None:
        self.progress.setValue(round(self.progress.maximum() * share))
        self.progress.setVisible(share < 1)
        self._status.setText(status.format(self.progress.value(), self.progress.maximum()))

    def _show(self, result: Study | None, methods: list[MethodResult]) -> None:
        self.study = result
        self.export.setEnabled(result is not None)
        self.histogram.generations = [run.generations for run in result.solved] if result else []
        self.histogram.figures = {it.name: it.figures["generations"] for it in methods if it.solved}
        self.histogram.update()
        columns = [["", "Solved", *_MEASURES.values()]]
        for method in methods:
            spreads = (_spread(method.figures.get(measure)) for measure in _MEASURES)
            columns.append([method.name, f"{method.solved} of {method.runs}", *spreads])
        self.spread.show_study(result)
        if self._asked and not isinstance(self._asked[0].task, Task):
            columns = spread_table(result) if result else []
        while (item := self.table.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        for across, texts in enumerate(columns):
            for down, text in enumerate(texts):
                cell = label(text, "hint" if not across else "" if down else "heading")
                cell.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                self.table.addWidget(cell, down, across)


def _spread(figure: Figure | None) -> str:
    return f"{figure.mean:.2f} ± {figure.deviation:.2f}" if figure else "–"
