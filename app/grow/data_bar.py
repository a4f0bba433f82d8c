"""A line about the user's file: its size, what is predicted, and notes on how it was read."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QMenu

from ovule.app.grow.column_question import without_option
from ovule.app.grow.fitted import ElidedHint
from ovule.app.grow.wording import size_of_data
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action, button, label, plain_entry, row, with_menu
from ovule.core.substrate import DataSet, Problem
from ovule.core.text import counted, shortened

_CHANGING = "; the button “Predicts” changes that."


class DataBar(QFrame):
    said = Signal(Notice)
    targets_wanted = Signal(Path, object)
    """The file, and the columns that are predicted now."""
    keeping_wanted = Signal(Path, object)
    """The file, and all doubtful columns that are to be inputs."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._path: Path | None = None
        self._targets: list[str] = []
        self._notes: tuple[str, ...] = ()
        self.choose = action(self, "Choose what to &predict…", "Pick other columns", self._choose)
        self.notes = action(self, "Notes on the &data", "How the file was read", self.tell_notes)
        self._name, self.size_hint = label(role="heading"), ElidedHint()
        self.keep_menu = QMenu("&Use a column that was left out", self)
        self._keep = action(self, "Left out ▾", "Use a column that looked like an id or a giveaway")
        self._buttons = [button(it, role="card") for it in (self.notes, self._keep, self.choose)]
        with_menu(self._buttons[1], self.keep_menu)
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
        self._offer_columns(task)
        for each in self._buttons:
            each.setVisible(each.isEnabled())
        self.setVisible(path is not None)

    def tell_notes(self) -> None:
        if notes := [without_option(it, _CHANGING) for it in self._notes]:
            self.said.emit(Notice("\n".join(notes)))

    def _offer_columns(self, task: Problem) -> None:
        doubtful, left_out = (
            (task.doubtful, task.left_out) if isinstance(task, DataSet) else ((), [])
        )
        kept = [name for name in doubtful if name not in left_out]
        self.keep_menu.clear()
        for name in doubtful:
            text = plain_entry(f"Use “{shortened(name)}” as an input")
            entry = action(self.keep_menu, text, "It may mislead the network", checkable=True)
            entry.setChecked(name in kept)
            entry.triggered.connect(partial(self._toggle, entry, name, kept))
            self.keep_menu.addAction(entry)
        for each in self._keep, self.keep_menu.menuAction():
            each.setEnabled(bool(doubtful) and self._path is not None)

    def _toggle(self, entry: QAction, name: str, kept: list[str], *_: object) -> None:
        entry.setChecked(name in kept)  # It changes once the file is read, which may be refused.
        self.keeping_wanted.emit(self._path, sorted({*kept} ^ {name}))

    def _choose(self) -> None:
        self.targets_wanted.emit(self._path, self._targets)
