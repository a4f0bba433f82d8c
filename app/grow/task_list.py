"""The list of tasks: the built-in ones by kind, and then whatever the user has opened."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QPalette, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QStyledItemDelegate, QStyleOptionViewItem

from ovule.app.grow.painted_points import is_painted
from ovule.app.widgets.controls import plain_tip
from ovule.app.widgets.shape_dialog import title_of
from ovule.app.widgets.theme import COLOURS
from ovule.core.substrate import TASKS, DataSet, Problem
from ovule.core.substrate.builtin import NAMES, built_in
from ovule.core.substrate.environments import Environment

PAINT, OTHER_ENVIRONMENT, OPEN = "paint", "other environment", "open"
"""Entries that are no name for `find_problem`."""

_GROUPS = {
    "Truth tables": {
        "xor": ("XOR", "The least that needs a hidden layer"),
        "parity3": ("3-bit parity", "Is the number of ones odd?"),
        "parity4": ("4-bit parity", "Is the number of ones odd?"),
        "sequence": ("XOR in sequence", "One bit after the other, which needs a memory"),
    },
    "Points": {
        "circles": ("Circles", "A disc inside a ring"),
        "moons": ("Moons", "Two half circles, each reaching into the other"),
        "spirals": ("Spirals", "Two arms: watch the error stall until a layer appears"),
        PAINT: ("Your own points", "Paint points for the network to tell apart"),
    },
    "Images": {
        "boxes": ("Boxes", "Point at the middle of the larger square"),
        "find": ("Find the T", "Point at the T among other shapes"),
    },
    "Control": {
        "gym:CartPole-v1": ("CartPole", "Balance a pole on a cart"),
        "gym:Acrobot-v1": ("Acrobot", "Swing a jointed arm above a line"),
        "gym:Pendulum-v1": ("Pendulum", "Swing a pendulum up, and hold it there"),
        OTHER_ENVIRONMENT: ("Another environment…", "Name a Gymnasium environment"),
    },
    "Your data": {OPEN: ("Open a file…", "A CSV table, .npz arrays or a champion")},
}
_MOST_OPENED = 6


class _Opened(NamedTuple):
    task: Problem
    path: Path | None


class TaskList(QComboBox):
    name_chosen = Signal(str)
    task_chosen = Signal(object)
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Task")
        self.setToolTip("What the network must learn")
        self.setMinimumWidth(70)
        self.setMaximumWidth(140)
        self.setMaxVisibleItems(30)
        self.setStyleSheet("QComboBox { combobox-popup: 0; }")
        self._items = QStandardItemModel(self)
        self.setModel(self._items)
        self.setItemDelegate(_Indenter(self))
        self.view().setMinimumWidth(200)
        for heading, entries in _GROUPS.items():
            self._items.appendRow(item := QStandardItem(heading))
            item.setFlags(Qt.ItemFlag.NoItemFlags)
            for name, (title, tip) in entries.items():
                self.addItem(title, name)
                self.setItemData(self.count() - 1, tip, Qt.ItemDataRole.ToolTipRole)
        self._first_opened = self.count() - 1
        self._opened: list[_Opened] = []
        self._shown = 0
        self.activated.connect(self._choose)

    def show_task(self, task: Problem, path: Path | None = None) -> None:
        """A task that is new to the list joins it, in the place of an older reading of its file."""
        index = self.findData(name) if (name := _built_in_name(task)) else -1
        if index < 0:
            path = path or self.path_of(task)
            others = [it for it in self._opened if (it.task.name, it.path) != (task.name, path)]
            self._items.removeRows(self._first_opened, len(self._opened))
            self._opened = [_Opened(task, path), *others][:_MOST_OPENED]
            for at, (each, source) in enumerate(self._opened, self._first_opened):
                has_no_rows = isinstance(each, DataSet) and not len(each.x)
                self.insertItem(at, title_of(each) + " (no rows)" * has_no_rows)
                tip = plain_tip(str(source or each.name))
                self.setItemData(at, tip, Qt.ItemDataRole.ToolTipRole)
            index = self._first_opened
        self._shown = index
        self.setCurrentIndex(index)

    def path_of(self, task: Problem) -> Path | None:
        return next((it.path for it in self._opened if it.task is task), None)

    def with_rows(self, task: Problem) -> Problem:
        """A champion's file holds none, but its data may be open."""
        if not isinstance(task, DataSet) or len(task.x):
            return task
        alike = (it.task for it in self._opened if it.path and it.task.encoding == task.encoding)
        return next(alike, task)

    def hidePopup(self) -> None:
        was_open = self.view().isVisible()
        super().hidePopup()
        if was_open:
            self.closed.emit()

    def _choose(self, index: int) -> None:
        """The list changes only once the task has arrived, since it may be refused."""
        self.setCurrentIndex(self._shown)
        if index != self._shown and (name := self.itemData(index)):
            self.name_chosen.emit(name)
        elif index != self._shown:
            self.task_chosen.emit(self._opened[index - self._first_opened].task)


class _Indenter(QStyledItemDelegate):
    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        if index.flags() & Qt.ItemFlag.ItemIsEnabled:
            option.text = f"    {option.text}"
        else:
            option.font.setBold(True)
            option.palette.setColor(QPalette.ColorRole.Text, COLOURS.muted)


def _built_in_name(task: Problem) -> str:
    name = task.name
    if isinstance(task, Environment):
        return f"gym:{task.id}"
    if isinstance(task, DataSet) and name in NAMES and task.x is built_in(name).x:
        return name
    return PAINT if is_painted(task) else name if task == TASKS.get(name) else ""
