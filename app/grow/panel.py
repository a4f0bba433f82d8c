"""The Grow workspace: Deep HyperNEAT, at a pace that a person can follow."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent

from ovule.app.grow import task_list
from ovule.app.grow.data_bar import DataBar
from ovule.app.grow.display_data import DisplayData, prepare_display
from ovule.app.grow.field_bar import FieldBar
from ovule.app.grow.headline import headline_of
from ovule.app.grow.painted_points import (
    MOST_POINTS,
    Points,
    as_data_set,
    is_painted,
    points_of,
)
from ovule.app.grow.points_history import PointsHistory
from ovule.app.grow.race_dialog import RaceDialog
from ovule.app.grow.run_controls import RunControls
from ovule.app.grow.runner import Runner, RunSetup
from ovule.app.grow.saving import Saving
from ovule.app.grow.settings_form import SettingsForm
from ovule.app.grow.study_dialog import StudyDialog
from ovule.app.grow.task_loader import TaskLoader
from ovule.app.grow.views import GrowViews
from ovule.app.grow.waiting import COMPILING, PAINTING, STARTING, CompilerWatch
from ovule.app.grow.wording import obstacle
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action, changes_pixel_ratio, panel, row, scrolling
from ovule.app.widgets.workspace import Workspace
from ovule.core.errors import OvuleError
from ovule.core.files.champions import Champion
from ovule.core.genome import Genome
from ovule.core.substrate import TASKS, DataSet, Individual, Problem, Report, Settings, decode
from ovule.core.substrate.field_pictures import field_picture
from ovule.core.substrate.field_responses import FieldChange, field_changes
from ovule.core.substrate.fields import first_layer
from ovule.core.substrate.problems import Verdict
from ovule.core.substrate.settings import Field

_UNNOTICED_WAIT = 400
"""Milliseconds for which the last network stays up after a restart."""


class GrowPanel(Workspace):
    breeding_wanted = Signal(str, Genome)
    images_shown = Signal(object)
    """A data set on which a field can be tried."""

    def __init__(self) -> None:
        super().__init__()
        runs = self.new_worker()
        self.runner = Runner(runs, RunSetup(TASKS["xor"], Settings(), 1))
        self._display_worker, self._judge = self.new_worker(), self.new_worker()
        self._files = self.new_worker()
        self.loader, self.painted = TaskLoader(self), PointsHistory(self, self._files)
        self._is_stale, self._is_following = False, True
        self._generation = 0
        """Whose champion the timeline ends in; 0 for one from a file."""
        self._verdicts: dict[Individual, Verdict] = {}
        self._compiler, self._is_compiling = CompilerWatch(self), False
        self._wait = QTimer(self, singleShot=True)
        self.controls = bar = RunControls(self.toolbar)
        self.data_bar, self.form = DataBar(), SettingsForm()
        self.field_bar = FieldBar(self, self._files, self.runner.setup)
        self.views = GrowViews(bar.more, self.data_bar, self.field_bar)
        self.saving = Saving(
            self, self._files, self.runner, self.field_bar.kept, self._on_show, self.views.picture
        )
        self.race_dialog = RaceDialog(self, self.new_worker())
        self.study_dialog = StudyDialog(self, self.new_worker())
        self._side = panel("side", row(scrolling(self.form)))
        self._side.setFixedWidth(220)
        self._side.hide()
        self.setLayout(row(self.views, self._side, spacing=0))
        self.setFocusProxy(self.views.substrate)

        self._displaced: Champion | None = None
        self._add_menus()

        bar.run.triggered.connect(self._run_or_pause)
        bar.step.triggered.connect(self._step)
        bar.reset.triggered.connect(lambda: self.restart(self.runner.setup))
        bar.hundred_runs.triggered.connect(
            lambda: self.study_dialog.start(self.runner.setup, self.title)
        )
        bar.settings.toggled.connect(self._side.setVisible)
        bar.pace_chosen.connect(self.runner.set_pace)
        bar.more.triggered.connect(self._keep_going)
        bar.tasks.name_chosen.connect(self._choose)
        bar.tasks.closed.connect(self.setFocus)  # So that Space runs the new task.
        bar.tasks.task_chosen.connect(self.loader.take)
        bar.seed_chosen.connect(lambda seed: self.restart(self.runner.setup._replace(seed=seed)))
        self.loader.arrived.connect(self._arrive)
        self.data_bar.said.connect(self.said)
        self.data_bar.targets_wanted.connect(self.loader.ask_for_targets)
        self.data_bar.keeping_wanted.connect(self.loader.keep)
        self.field_bar.chosen.connect(self._start_from)
        self.field_bar.shape_chosen.connect(self.loader.take)
        self.field_bar.race.triggered.connect(lambda: self.race_dialog.start(self.runner.setup))
        self.field_bar.breed.triggered.connect(lambda: self._breed_field(0))
        self.views.fields.breeding_wanted.connect(self._breed_field)
        self.views.plane.painted.connect(self._keep_points)
        self.painted.changed.connect(self._follow_points)
        self.painted.undo.enabledChanged.connect(self._offer_undo)
        self._compiler.started.connect(self._note_compiling)
        self._wait.timeout.connect(self._show_waiting)
        runs.failed.connect(self._show_waiting)
        self.form.edited.connect(self._change_settings)
        self.runner.advanced.connect(self._advance)
        self.runner.state_changed.connect(self._show_state)
        self.views.timeline.valueChanged.connect(self._look_back)
        self.views.charts.chosen.connect(self._show_generation)
        self.views.example_changed.connect(self._paint)
        self.study_dialog.export_wanted.connect(self.saving.export_study)
        self._display_worker.busy_changed.connect(self._paint_if_stale)
        self.restart(self.runner.setup)

    def restart(self, setup: RunSetup) -> None:
        """Show the first generation of a run, and wait."""
        self._load(setup)
        self.runner.step()

    def show_opened(self, opened: Champion | Problem, path: Path | None = None) -> None:
        self.loader.take(opened, path)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not a shortcut, which would take Space from the buttons and the check box.
        if event.key() == Qt.Key.Key_Space:
            self.controls.run.trigger()
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._paint_if_stale()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.PaletteChange or changes_pixel_ratio(event):
            self._paint()
        return super().event(event)

    def shut_down(self) -> None:
        self.study_dialog.reject()
        self.race_dialog.reject()
        self._compiler.close()
        self.runner.close()
        self._files.close(finish=True)
        super().shut_down()

    def _add_menus(self) -> None:
        act, bar = partial(action, self), self.controls
        opener = act(
            "Open &data or a champion…", "Grow for your own data", self.loader.ask_for_file
        )
        self.undo = act("&Bring back the last champion", "Undo a restart", self._bring_back)
        plane, data = self.views.plane, self.data_bar
        self.menus = {
            "&File": [opener, *self.saving.entries],
            "&Edit": [
                *(self.undo, None, self.painted.undo, self.painted.redo),
                *(*plane.brushes.actions(), plane.clear),
            ],
            "&Grow": [
                *(bar.run, bar.step, bar.reset, bar.more, bar.shuffle, None),
                *(data.choose, data.keep_menu.menuAction(), data.notes),
                *(self.views.answer_menu.menuAction(), None),
                *(self.field_bar.menu.menuAction(), bar.hundred_runs, bar.settings),
            ],
        }

    def _choose(self, name: str) -> None:
        if name == task_list.OPEN:
            self.loader.ask_for_file()
        elif name == task_list.OTHER_ENVIRONMENT:
            self.loader.ask_for_environment()
        elif name == task_list.PAINT:
            self.painted.when_read(lambda: self.loader.take(as_data_set(self.painted.points)))
        else:
            self.loader.find(name)

    def _arrive(self, opened: Champion | Problem, path: Path | None) -> None:
        if not isinstance(opened, Champion):
            self._load(self._setup_for(opened), path)
            self.runner.step()
            if path:
                self.data_bar.tell_notes()
            return
        seed = self.runner.setup.seed if opened.seed is None else opened.seed
        self._load(RunSetup(self.controls.tasks.with_rows(opened.task), opened.settings, seed))
        if opened.verdict:
            self._verdicts[opened.individual] = opened.verdict
        self.views.timeline.set_champion(opened.individual)
        self._show_state()
        self._paint()
        if reason := obstacle(self.runner.setup.task):
            self.said.emit(Notice(f"{reason}."))

    def _setup_for(self, task: Problem) -> RunSetup:
        """Settings that suited another kind of task go back to their defaults."""
        old, settings, seed = self.runner.setup
        if type(task) is not type(old) or task.encoding.image != old.encoding.image:
            settings = replace(settings, sheet=None, learn=None, patience=None)
        if settings.fields and not task.encoding.image:
            settings = replace(settings, fields=())
            text = "A field needs a task whose input is an image, so this run starts without it."
            self.said.emit(
                Notice(text, offer=("Go back", partial(self.restart, self.runner.setup)))
            )
        return RunSetup(task, settings, seed)

    def _start_from(self, fields: tuple[Field, ...], task: Problem, run: bool) -> None:
        """A field that is itself the answer starts without learning, which would hide it."""
        if task is not self.runner.setup.task:
            self.unsaid.emit()
        _, settings, seed = self._setup_for(task)
        if fields:
            is_answer = not first_layer(fields, task.encoding, 0.0)
            settings = replace(settings, learn=False if is_answer else None)
        self.loader.drop()
        self._load(RunSetup(task, replace(settings, fields=fields), seed))
        self._begin(run)

    def _begin(self, run: bool) -> None:
        """Run, or else show the first generation and wait."""
        if run:
            self.runner.set_running(True)
        else:
            self.runner.step()

    def _breed_field(self, at: int) -> None:
        if (display := self.views.display) and at < len(changes := self.views.fields.changes):
            mapping = changes[at].mapping
            self._files.run(
                partial(field_picture, display.individual, mapping),
                partial(self.breeding_wanted.emit, mapping.field or "field"),
            )

    def _load(self, setup: RunSetup, path: Path | None = None) -> None:
        reports, lineage = self.runner.reports, self.views.timeline.lineage
        if lineage and len(reports) != 1:
            self._displaced = self._champion(reports[-1].champion if reports else lineage[-1])
        self.undo.setEnabled(self._displaced is not None)
        self._display_worker.drop()
        self._judge.drop()
        self._generation, self._is_following, self._verdicts = 0, True, {}
        tasks = self.controls.tasks
        tasks.show_task(setup.task, path)
        self.data_bar.show_task(setup.task, tasks.path_of(setup.task))
        self.views.start_over(setup)
        self.runner.load(setup)
        self.form.show_settings(setup)
        self.controls.show_setup(setup)
        self.field_bar.show_setup(setup, self.runner.can_run)
        self.field_bar.breed.setEnabled(False)
        if isinstance(setup.task, DataSet) and setup.task.encoding.image and self.runner.can_run:
            self.images_shown.emit(setup.task)
        self.set_title(tasks.currentText())
        self._offer_undo()
        self._wait.start(0 if obstacle(setup.task) else _UNNOTICED_WAIT)

    def _champion(self, individual: Individual) -> Champion:
        return Champion(individual, *self.runner.setup, self._verdicts.get(individual))

    def _on_show(self) -> Champion | None:
        return self._champion(self.views.ancestor) if self.views.ancestor else None

    def _bring_back(self) -> None:
        if self._displaced:
            self.show_opened(self._displaced)

    def _offer_undo(self) -> None:
        """While the user's own points are on show, the keys for undo and redo are theirs."""
        is_painting = is_painted(self.runner.setup.task)
        self.undo.setShortcuts(
            [] if self.painted.take_keys(is_painting) else self.painted.undo_keys
        )

    def _keep_points(self, points: Points) -> None:
        def keep() -> None:
            if self.painted.points and self.painted.points != before:
                self.said.emit(Notice("These replace your own points. Undo brings those back."))
            elif len(points) == MOST_POINTS:
                self.said.emit(Notice(f"The plane is full at {MOST_POINTS:,} points.", brief=True))
            self.painted.change(points)

        before = points_of(self.views.plane.canvas.data)
        if points != before:
            self.painted.when_read(keep)

    def _follow_points(self) -> None:
        """Once a run has been started, each stroke starts the next."""
        was_started = self.runner.is_running or self.runner.is_finished
        self.loader.drop()
        self._load(self._setup_for(as_data_set(self.painted.points)))
        self._begin(was_started)

    def _change_settings(self, settings: Settings) -> None:
        if self.runner.extend(settings):
            self.form.show_settings(self.runner.setup)
        elif self.runner.can_run or not self.views.ancestor:
            self.restart(self.runner.setup._replace(settings=settings))
        else:
            self.form.show_settings(self.runner.setup)

    def _keep_going(self) -> None:
        self._change_settings(self.runner.with_raised_limits())
        self._catch_up()
        self.runner.set_running(True)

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
        self._verdicts |= {report.champion: report.verdict for report in reports}
        self.views.charts.add(reports)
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
        else:
            headline = headline_of(runner, generation, self.views.charts.growth_in(generation))
        self.views.headline.setText(headline)
        self.views.charts.mark(generation, is_ancestor=not self.views.timeline.is_at_end)
        self.controls.show_state(runner)
        self.saving.show_state()

    def _note_compiling(self) -> None:
        if not self.views.display and not self._is_compiling:
            self._is_compiling = True
            self._show_waiting()

    def _show_waiting(self) -> None:
        if self.views.display:
            return
        runner = self.runner
        if not runner.can_run and not self.views.ancestor:
            self.views.show_waiting(obstacle(runner.setup.task), PAINTING, False)
        elif runner.is_finished and not runner.reports:
            self.views.show_waiting("The run could not start", "", False)
        elif self._is_compiling:
            self.views.show_waiting(*COMPILING, True)
        else:
            self.views.show_waiting(*STARTING if runner.can_run else ("Opening", ""), True)

    def _paint(self) -> None:
        self._is_stale = True
        self._paint_if_stale()

    def _paint_if_stale(self) -> None:
        """One network at a time, and then the latest: those in between are never made."""
        is_wanted = self._is_stale and self.isVisible()
        if is_wanted and not self._display_worker.is_busy and (shown := self.views.ancestor):
            self._is_stale = False
            task, view, ratio = self.runner.setup.task, self.views.answers, self.devicePixelRatioF()

            fields = self.runner.setup.settings.fields

            def job() -> tuple[DisplayData, object, list[FieldChange]]:
                display = prepare_display(shown, task, ratio)
                changes = field_changes(shown, display.network, fields, task.encoding)
                return display, view.prepare(display, ratio) if view else None, changes

            self._display_worker.run(job, lambda prepared: self._show_display(*prepared))

    def _show_display(
        self, display: DisplayData, answers: object, changes: list[FieldChange]
    ) -> None:
        self.views.fields.show_changes(display, changes)
        self.field_bar.breed.setEnabled(bool(changes))
        is_hurried = self.runner.is_running and self.controls.pace < 0.2
        self._is_compiling = False
        self.views.show_display(display, answers, animate=not is_hurried)
        individual, (task, settings, _) = display.individual, self.runner.setup
        self.views.show_verdict(self._verdicts.get(individual))
        if individual not in self._verdicts and self.runner.can_run:
            job = partial(_judged, individual, task, settings)
            self._judge.replace(job, partial(self._keep_verdict, individual))

    def _keep_verdict(self, individual: Individual, verdict: Verdict | None) -> None:
        if verdict:
            self._verdicts[individual] = verdict
        if self.views.display and self.views.display.individual is individual:
            self.views.show_verdict(verdict)


def _judged(individual: Individual, task: Problem, settings: Settings) -> Verdict | None:
    """None where it cannot be tried, as without Gymnasium."""
    with suppress(OvuleError):
        network = decode(individual)
        return task.judge(network, task.score(network, 0), settings)
    return None
