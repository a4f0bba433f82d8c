"""Finding tasks and champions in the background. If that fails, the panel keeps what it had."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ovule.app.grow.column_question import GUESSED, ColumnQuestion, Reading, read_table
from ovule.app.grow.task_dialogs import ask_for_environment, ask_for_targets
from ovule.app.grow.wording import goal_of
from ovule.app.widgets.dialogs import ask_to_open
from ovule.app.widgets.workspace import Workspace
from ovule.core.files import suffixes
from ovule.core.files.champions import Champion, open_champion
from ovule.core.files.problems import find_problem
from ovule.core.files.tables import columns_of
from ovule.core.substrate import Problem

_Found = Champion | Problem | ColumnQuestion
_KINDS = {"Data and champions": " ".join(suffixes.TABLE + suffixes.JSON)}


class TaskLoader(QObject):
    """Only the last thing asked for arrives."""

    arrived = Signal(object, object)
    """A problem or a champion, and the problem's file or None."""

    def __init__(self, panel: Workspace) -> None:
        super().__init__(panel)
        self._panel, self._worker = panel, panel.new_worker()
        self._readings: dict[Path, Reading] = {}

    def ask_for_file(self) -> None:
        ask_to_open(self._panel, "Open", _KINDS, self.open)

    def ask_for_environment(self) -> None:
        ask_for_environment(self._panel, lambda name: self.find(f"gym:{name}"))

    def ask_for_targets(self, path: Path, current: Collection[str]) -> None:
        self._worker.replace(partial(columns_of, path), partial(self._ask, path, current))

    def find(self, name: str) -> None:
        self._load(partial(find_problem, name), None)

    def open(self, path: Path) -> None:
        if path.suffix.lower() in suffixes.JSON:
            self._load(partial(open_champion, path), None)
        else:
            self._read(path, GUESSED)

    def keep(self, path: Path, columns: Sequence[str]) -> None:
        """Read a table again, for the same targets."""
        self._read(path, self._readings.get(path, GUESSED)._replace(keep=columns))

    def answer(self, path: Path, question: ColumnQuestion) -> None:
        """Take up its offer."""
        if isinstance(question.way_out, Reading):
            self._read(path, question.way_out)
        else:
            self._ask(path, (), question.way_out)

    def take(self, opened: Champion | Problem, path: Path | None = None) -> None:
        self._load(lambda: opened, None if isinstance(opened, Champion) else path)

    def drop(self) -> None:
        self._worker.drop()

    def _ask(self, path: Path, current: Collection[str], columns: Sequence[str]) -> None:
        ask_for_targets(self._panel, columns, current, partial(self._predict, path))

    def _predict(self, path: Path, targets: Sequence[str]) -> None:
        named = {*targets, *[it.removesuffix(":class").removesuffix(":value") for it in targets]}
        keep = [it for it in self._readings.get(path, GUESSED).keep if it not in named]
        self._read(path, Reading(targets, keep))

    def _read(self, path: Path, reading: Reading) -> None:
        self._load(partial(read_table, path, reading), path, reading)

    def _load(
        self, read: Callable[[], _Found], path: Path | None, reading: Reading = GUESSED
    ) -> None:
        self._panel.unsaid.emit()
        self._worker.replace(lambda: _ready(read()), partial(self._deliver, path, reading))

    def _deliver(self, path: Path | None, reading: Reading, found: _Found) -> None:
        if path and isinstance(found, ColumnQuestion):
            self._panel.said.emit(found.notice(partial(self.answer, path, found)))
            return
        if path:
            self._readings[path] = reading
        self.arrived.emit(found, path)


def _ready(found: _Found) -> _Found:
    """These are slow the first time that they are asked for, and the window must not wait."""
    if not isinstance(found, ColumnQuestion):
        task = found.task if isinstance(found, Champion) else found
        _ = task.examples, goal_of(task)
    return found
