"""The toolbar: run, step, speed, task and seed."""

import secrets
from functools import partial

from PySide6.QtCore import QObject, QRegularExpression, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit, QWidget

from ovule.app.grow.runner import Runner, RunSetup
from ovule.app.grow.study_dialog import usual_runs
from ovule.app.grow.task_list import TaskList
from ovule.app.widgets.controls import action, button, label, row, slider
from ovule.app.widgets.theme import COLOURS, icon

_PACES = {"¼ a second": 4.0, "½ a second": 2.0, "1 a second": 1.0, "2 a second": 0.5}
_PACES |= {"5 a second": 0.2, "10 a second": 0.1, "full speed": 0.0}


class RunControls(QObject):
    pace_chosen = Signal(float)
    seed_chosen = Signal(object)

    def __init__(self, bar: QWidget) -> None:
        super().__init__(bar)
        act = partial(action, self)
        self.run = act("&Run", "Run or pause; so does Space", None, "Ctrl+Return", symbol="play")
        self.step = act("&Step", "Evolve one generation", None, "Ctrl+Right", symbol="skip-next")
        self.reset = act("Rese&t", "Go back to generation 1", None, "Ctrl+Left", symbol="restart")
        self.more = act("&Keep going", "Raise the limit that ended the run, and carry on")
        self.shuffle = act("&New seed", "Pick a seed at random", self._shuffle, symbol="dice-3")
        self.hundred_runs = act(
            "&100 runs",
            "Run many seeds, to tell method from luck",
            symbol="chart-histogram",
        )
        self.settings = act(
            "S&ettings",
            "Learning, sheet size and rates",
            None,
            "Ctrl+,",
            symbol="tune",
            checkable=True,
        )
        self.speed = slider("Speed", "Generations a second", 0, len(_PACES) - 1, 2)
        self.speed.setMinimumWidth(44)
        self.speed.setMaximumWidth(90)
        self.speed.setPageStep(1)
        self._pace = label(list(_PACES)[self.speed.value()], "hint")
        self.speed.valueChanged.connect(self._choose_pace)
        self.tasks = TaskList()
        self.seed = QLineEdit()
        self.seed.setAccessibleName("Seed")
        self.seed.setToolTip("The same seed replays the same run")
        self.seed.setMinimumWidth(40)
        self.seed.setMaximumWidth(72)
        self.seed.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,18}"), self))
        self.seed.editingFinished.connect(self._choose_seed)
        self._seed = 0
        self.run_button = button(self.run, role="primary")
        self.run_button.setFixedWidth(122)
        bar.setLayout(
            row(
                button(self.reset), self.run_button, button(self.step), self.speed, self._pace,
                None, self.tasks, label("Seed", "hint"), self.seed, button(self.shuffle),
                button(self.hundred_runs, text=True), button(self.settings),
            )
        )  # fmt: skip

    @property
    def pace(self) -> float:
        """Seconds a generation."""
        return list(_PACES.values())[self.speed.value()]

    def show_setup(self, setup: RunSetup) -> None:
        self._seed = setup.seed
        self.hundred_runs.setText(f"&{usual_runs(setup)} runs")
        self.seed.setText(str(setup.seed))

    def show_state(self, runner: Runner) -> None:
        text, symbol = ("&Pause", "pause") if runner.is_running else ("&Run", "play")
        text = "New &run" if runner.is_finished else text
        for each in self.run, self.reset, self.shuffle, self.seed, self.hundred_runs:
            each.setEnabled(runner.can_run)
        self.step.setEnabled(runner.can_run and not runner.is_finished)
        self.more.setEnabled(not runner.is_solved and (runner.is_spent or runner.is_stalled))
        if text != self.run.text():
            self.run.setText(text)
            self.run.setIcon(icon(symbol, COLOURS.on_accent))
            self.run_button.setAccessibleName(self.run.iconText())

    def _shuffle(self) -> None:
        self.seed_chosen.emit(secrets.randbelow(100_000))

    def _choose_pace(self, index: int) -> None:
        self._pace.setText(list(_PACES)[index])
        self.pace_chosen.emit(self.pace)

    def _choose_seed(self) -> None:
        seed = int(self.seed.text() or self._seed)
        self.seed.setText(str(seed))
        if seed != self._seed:
            self.seed_chosen.emit(seed)
