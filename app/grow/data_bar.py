"""A line about the user's file: its size, what is predicted, and notes on how it was read."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from ovule.app.grow.fitted import ElidedHint
from ovule.app.grow.target_question import without_option
from ovule.app.grow.wording import size_of_data
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action, button, label, plain_entry, row
from ovule.core.substrate import DataSet, Problem
from ovule.core.text import counted, shortened

_CHANGING = "; the button “Predicts” changes that."


class DataBar(QFrame):
    said = Signal(Notice)
    targets_wanted = Signal(Path, object)
    """The file, and the columns that are predicted now."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._path: Path | None = None
        self._targets: list[str] = []
        self._notes: tuple[str, ...] = ()
        self.choose = action(self, "Choose what to &predict…", "Pick other columns", self._choose)
        self.notes = action(self, "Notes on the &data", "How the file was read", self.tell_notes)
        self._name, self.size_hint = label(role="heading"), ElidedHint()
        self._buttons = [button(it, role="card") for it in (self.notes, self.choose)]
        layout = row(self._name, self.size_hint, *self._buttons, spacing=10)
        layout.setContentsMargins(10, 4, 4, 4)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_task(self, task: Problem, path: Path | None) -> None:
        """It shows only for a task that came from a file."""
        self._path, self._notes = path, task.notes if isinstance(task, DataSet) else ()
        self._targets = [column.name for column in task.encoding.targets]
        self._name.setText(shortened(task.name))
        self.size_hint.setText(size_of_data(task) if isinstance(task, DataSet) else "A truth table")
        self.choose.setEnabled(path is not None and path.suffix.lower() != ".npz")
        self.choose.setIconText(plain_entry(f"Predicts {shortened(', '.join(self._targets))} ▾"))
        self.notes.setEnabled(bool(self._notes))
        self.notes.setIconText(counted(len(self._notes), "note"))
        for each in self._buttons:
            each.setVisible(each.isEnabled())
        self.setVisible(path is not None)

    def tell_notes(self) -> None:
        if notes := [without_option(it, _CHANGING) for it in self._notes]:
            self.said.emit(Notice("\n".join(notes)))

    def _choose(self) -> None:
        self.targets_wanted.emit(self._path, self._targets)
