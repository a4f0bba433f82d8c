"""The Grow workspace: Deep HyperNEAT, at a pace that a person can follow."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, Qt
from PySide6.QtGui import QImage, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QScrollArea

from ovule.app.grow.display_data import DisplayData, prepare_display
from ovule.app.grow.run_controls import RunControls
from ovule.app.grow.runner import Runner, RunSetup
from ovule.app.grow.settings_form import SettingsForm
from ovule.app.grow.study_dialog import StudyDialog
from ovule.app.grow.views import GrowViews
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action, panel, row
from ovule.app.widgets.dialogs import ask_to_open, ask_to_save
from ovule.app.widgets.workspace import Workspace
from ovule.core.files.champions import (
    Champion,
    export_run,
    export_study,
    open_champion,
    save_champion,
)
from ovule.core.files.disk import suffix_among, writing
from ovule.core.files.tables import load_task
from ovule.core.substrate import TASKS, Report, Settings, Task

_CSV = {"CSV table": ".csv"}


class GrowPanel(Workspace):
    def __init__(self) -> None:
        super().__init__()
        self.runner = Runner(self.new_worker(), RunSetup(TASKS["xor"], Settings(), 1))
        self._display_worker, self._files = self.new_worker(), self.new_worker()
        self._is_stale, self._is_following = False, True
        self._generation = 0
        """Whose champion the timeline ends in; 0 for one from a file."""
        self.views, self.form = GrowViews(), SettingsForm()
        self.study_dialog = StudyDialog(self, self.new_worker())
        self.controls = bar = RunControls(self.toolbar)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(self.form)
        self._side = panel("side", row(scroller))
        self._side.setFixedWidth(220)
        self._side.hide()
        self.setLayout(row(self.views, self._side, spacing=0))
        self.setFocusProxy(self.views.substrate)

        act, keys = partial(action, self), QKeySequence.StandardKey
        kinds = {"Truth tables and champions": ".csv .json"}
        ask = partial(ask_to_open, self, "Open", kinds, self.open)
        opener = act("Open a &table or champion…", "Grow for your own truth table", ask)
        self.saver = act("&Save champion…", "Save the network on show", self._save, keys.Save)
        self.exporter = act("Export run as &CSV…", "Save a row for each generation", self._export)
        picture = act("Save view as &picture…", "Save a PNG", self._save_picture, "Ctrl+E")
        self.undo = act(
            "&Bring back the last champion", "Undo a restart", self._bring_back, keys.Undo
        )
        self._displaced: Champion | None = None
        self.menus = {
            "&File": [opener, self.saver, self.exporter, picture],
            "&Edit": [self.undo],
            "&Grow": [
                bar.run,
                bar.step,
                bar.reset,
                bar.shuffle,
                None,
                bar.hundred_runs,
                bar.settings,
            ],
        }

        bar.run.triggered.connect(self._run_or_pause)
        bar.step.triggered.connect(self._step)
        bar.reset.triggered.connect(lambda: self.restart(self.runner.setup))
        bar.hundred_runs.triggered.connect(
            lambda: self.study_dialog.start(self.runner.setup, self.title)
        )
        bar.settings.toggled.connect(self._side.setVisible)
        bar.pace_chosen.connect(self.runner.set_pace)
        bar.task_chosen.connect(lambda task: self.restart(self.runner.setup._replace(task=task)))
        bar.seed_chosen.connect(lambda seed: self.restart(self.runner.setup._replace(seed=seed)))
        bar.table_wanted.connect(ask)
        self.form.edited.connect(lambda it: self.restart(self.runner.setup._replace(settings=it)))
        self.runner.advanced.connect(self._advance)
        self.runner.state_changed.connect(self._show_state)
        self.views.timeline.valueChanged.connect(self._look_back)
        for chart in self.views.charts:
            chart.chosen.connect(self._show_generation)
        self.views.example_changed.connect(self._paint)
        self.study_dialog.export_wanted.connect(self._export_study)
        self._display_worker.busy_changed.connect(self._paint_if_stale)
        self.restart(self.runner.setup)

    def restart(self, setup: RunSetup) -> None:
        """Show the first generation of a run, and wait."""
        self._load(setup)
        self.runner.step()

    def open(self, path: Path) -> None:
        """Show a champion or a truth table. If that fails, the panel keeps what it had."""
        read = open_champion if path.suffix.lower() == ".json" else load_task
        self._files.run(lambda: read(path), self.show_opened)

    def show_opened(self, opened: Champion | Task) -> None:
        if isinstance(opened, Task):
            self.restart(self.runner.setup._replace(task=opened))
        else:
            assert isinstance(opened.task, Task)
            seed = self.runner.setup.seed if opened.seed is None else opened.seed
            self._load(RunSetup(opened.task, opened.settings, seed))
            self.views.timeline.set_champion(opened.individual)
            self._show_state()
            self._paint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not a shortcut, which would take Space from the buttons and the check box.
        if event.key() == Qt.Key.Key_Space:
            self.controls.run.trigger()
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._paint_if_stale()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.DevicePixelRatioChange):
            self._paint()
        return super().event(event)

    def shut_down(self) -> None:
        self.runner.set_running(False)
        self.study_dialog.reject()
        self._files.close(finish=True)
        super().shut_down()

    def _load(self, setup: RunSetup) -> None:
        reports, lineage = self.runner.reports, self.views.timeline.lineage
        if lineage and len(reports) != 1:
            best = reports[-1].champion if reports else lineage[-1]
            self._displaced = Champion(best, *self.runner.setup)
        self.undo.setEnabled(self._displaced is not None)
        self._display_worker.drop()
        self._generation, self._is_following = 0, True
        self.views.show_problem(setup.task)
        self.views.start_over(setup.settings.solved_below)
        self.runner.load(setup)
        self.form.show_settings(setup.settings, setup.task)
        self.controls.show_setup(setup)
        self.set_title(self.controls.tasks.currentText())

    def _bring_back(self) -> None:
        if self._displaced:
            self.show_opened(self._displaced)

    def _run_or_pause(self) -> None:
        runner, is_wanted = self.runner, not self.runner.is_running
        if runner.is_finished:
            self._load(runner.setup._replace(seed=runner.setup.seed + 1))
        self._catch_up()
        runner.set_running(is_wanted)

    def _step(self) -> None:
        self._catch_up()
        self.runner.step()

    def _catch_up(self) -> None:
        self._is_following = True
        if self.runner.reports:
            self._show_report(self.runner.reports[-1])

    def _advance(self, reports: list[Report]) -> None:
        self.views.chart(reports)
        if self._is_following:
            self._show_report(self.runner.reports[-1])

    def _show_generation(self, generation: int) -> None:
        self._is_following = False
        self._show_report(self.runner.reports[generation - 1])
        self.runner.set_running(False)

    def _show_report(self, report: Report) -> None:
        self._generation = report.generation
        if report.champion is not self.views.ancestor or not self.views.timeline.is_at_end:
            self.views.timeline.set_champion(report.champion)
            self._paint()

    def _look_back(self) -> None:
        self._is_following = False
        self.runner.set_running(False)
        self._paint()

    def _show_state(self) -> None:
        runner, shown, generation = self.runner, self.views.ancestor, self._generation
        if not shown:
            headline = "Starting…"
        elif not self.views.timeline.is_at_end:
            headline, generation = f"An ancestor, born in generation {shown.born}", shown.born
        elif not generation:
            headline = f"A champion from generation {shown.born}"
        elif runner.is_finished and generation == len(runner.reports):
            outcome = "✓ Solved in" if runner.is_solved else "Still unsolved in"
            headline = f"{outcome} generation {generation}"
        elif generation == 1 == len(runner.reports) and not runner.is_running:
            headline = "Press Run to watch it grow"
        else:
            headline = f"The champion of generation {generation}"
        self.views.headline.setText(headline)
        self.views.mark_charts(generation)
        self.controls.show_state(runner)
        self.saver.setEnabled(shown is not None)
        self.exporter.setEnabled(bool(runner.reports))

    def _paint(self) -> None:
        self._is_stale = True
        self._paint_if_stale()

    def _paint_if_stale(self) -> None:
        """One network at a time, and then the latest: those in between are never made."""
        is_wanted = self._is_stale and self.isVisible()
        if is_wanted and not self._display_worker.is_busy and (shown := self.views.ancestor):
            self._is_stale = False
            task, view, ratio = self.runner.setup.task, self.views.answers, self.devicePixelRatioF()

            def job() -> tuple[DisplayData, object]:
                display = prepare_display(shown, task, ratio)
                return display, view.prepare(display, ratio) if view else None

            self._display_worker.run(job, lambda prepared: self._show_display(*prepared))

    def _show_display(self, display: DisplayData, answers: object) -> None:
        is_hurried = self.runner.is_running and self.controls.pace < 0.2
        self.views.show_display(display, answers, animate=not is_hurried)

    def _save(self) -> None:
        if shown := self.views.ancestor:
            write = partial(save_champion, Champion(shown, *self.runner.setup))
            self._ask_and_write("champion", {"Ovule champion": ".json"}, write)

    def _export(self) -> None:
        self._ask_and_write("run", _CSV, partial(export_run, list(self.runner.reports)))

    def _export_study(self) -> None:
        if self.study_dialog.study:
            self._ask_and_write("runs", _CSV, partial(export_study, self.study_dialog.study))

    def _save_picture(self) -> None:
        self._ask_and_write("view", {"PNG picture": ".png"}, partial(_png, self.views.picture()))

    def _ask_and_write(
        self, what: str, kinds: dict[str, str], write: Callable[[Path], None]
    ) -> None:
        def chosen(path: Path) -> None:
            saved = Notice(f"Saved {path.name}", brief=True)
            self._files.run(partial(write, path), lambda _: self.said.emit(saved))

        ask_to_save(self, f"Save the {what}", f"{self.title} {what}", kinds, chosen)


def _png(image: QImage, path: Path) -> None:
    suffix_among(path, ".png")
    encoded = QBuffer()
    image.save(encoded, "PNG")  # type: ignore[call-overload]
    with writing(path) as file:
        file.write(encoded.data().data())
