"""The parents' parts by name, each of which can be locked or be the only one to vary."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Mapping, Sequence

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from ovule.app.widgets.controls import plain_tip
from ovule.core.genome import Genome
from ovule.core.genome.roles import PAGE
from ovule.core.library import Steering

LOCK, ONLY = 1, 2
_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_SHORT = 16
"""A list of so many rows needs no folds."""
_FEWEST_UNDER_A_HEADING = 3
_NAME = Qt.ItemDataRole.AccessibleTextRole
"""In full: a row does not repeat its heading."""


class PartLockList(QTreeWidget):
    pointed_at = Signal(str, list)
    """A row's text and, if it is a heading, the parts that it gathers."""
    ticks_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[str, QTreeWidgetItem] = {}
        self._modules: dict[str, str] = {}
        self._headings: dict[QTreeWidgetItem, list[str]] = {}
        """Rows that are no parts, with the parts that they gather."""
        self._expected: tuple[tuple[str, ...], str | None] = (), None
        """Locks and an Only for parts that the next parents will bring."""
        self._last_ticked = ""
        self.setAccessibleName("Parts")
        self.setHeaderLabels(["Part", "Lock", "Only"])
        self.headerItem().setToolTip(LOCK, "Keep this part as it is in every child")
        self.headerItem().setToolTip(ONLY, "Vary this part and nothing else")
        self.setIndentation(12)
        self.setUniformRowHeights(True)
        self.setMouseTracking(True)
        self.setMinimumHeight(76)
        self.setExpandsOnDoubleClick(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column in (LOCK, ONLY):
            self.setColumnWidth(column, 40)
        self.itemChanged.connect(self._follow_tick)
        self.itemClicked.connect(self._fold)
        self.itemEntered.connect(self._point_at)

    def ticked(self, column: int) -> tuple[str, ...]:
        return tuple(name for name, row in self.rows.items() if row.checkState(column) == _ON)

    def held(self) -> tuple[tuple[str, ...], str | None]:
        """The locked parts, and the only one to vary."""
        lock, vary = self._expected
        return self.ticked(LOCK) + lock, vary or next(iter(self.ticked(ONLY)), None)

    def expect(self, lock: Sequence[str], vary: str | None) -> None:
        """Add ticks, also for parts that are not listed until the next `show_parts`."""
        self.tick(LOCK, [*self.ticked(LOCK), *lock])
        if vary:
            self.tick(ONLY, [vary])
        unlisted = tuple(name for name in lock if name not in self.rows and name != vary)
        self._expected = unlisted, None if vary in self.rows else vary

    def tick(self, column: int, names: Sequence[str | None]) -> None:
        """These parts, and no others."""
        self._set_ticks(column, set(names))
        self._reveal_ticks()

    def toggle_lock(self, name: str) -> None:
        if row := self.rows.get(name):
            row.setCheckState(LOCK, _OFF if row.checkState(LOCK) == _ON else _ON)
            _reveal(row)
            self.scrollToItem(row)

    def show_parts(self, parents: Sequence[Genome], steering: Steering) -> None:
        """Ticks stay on the parts that these parents have too, and so do open folds.

        A part that is new, or is back after an undo, gets its tick from `steering`.
        """
        self._expected, self._last_ticked = ((), None), ""
        modules = {part.name: part.module for genome in parents for part in genome.parts}
        modules.pop(PAGE, None)
        if modules == self._modules:
            return
        ticked = {column: set(self.ticked(column)) for column in (LOCK, ONLY)}
        ticked[LOCK] |= set(steering.lock) - self.rows.keys()
        if steering.vary and steering.vary not in self.rows and not ticked[ONLY] & modules.keys():
            ticked[ONLY] = {steering.vary}
        is_akin = 2 * len(modules.keys() & self._modules.keys()) > len(modules)
        were_open = {key for key, row in self._folds().items() if is_akin and row.isExpanded()}
        self._modules, self._headings = modules, {}
        scrolled = self.verticalScrollBar().value() if is_akin else 0
        self.clear()
        self.rows = {name: _row(name, ticked) for name in modules}
        members = defaultdict(list)
        for name in reversed(modules):  # As in Draw, and so that grown parts come first.
            members[_module_of(name, modules)].append(name)
        for module, names in members.items():
            holder = self.rows[module] if module else self.invisibleRootItem()
            holder.addChildren(self._gathered(names))
        self._tick_headings()
        folds = self._folds()
        self.setRootIsDecorated(bool(folds))
        self._open_what_fits()
        for key in were_open & folds.keys():
            folds[key].setExpanded(True)
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def sizeHint(self) -> QSize:
        """It scrolls, so in a low window the large view comes first."""
        return QSize(super().sizeHint().width(), self.minimumHeight())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if row := self.currentItem():
            self._point_at(row)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A note on a lock takes room from the list, and must not hide that lock."""
        super().resizeEvent(event)
        if row := self.rows.get(self._last_ticked):
            self.scrollToItem(row)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed_at.emit("", [])

    def _gathered(self, names: list[str]) -> list[QTreeWidgetItem]:
        """Their rows; if those are many, under headings by their first word, such as a colour."""
        if len(names) <= _SHORT:
            return [self.rows[name] for name in names]
        kinds = defaultdict(list)
        for name in names:
            kinds[re.split(r"[\s,_-]", name)[0]].append(name)
        rows = []
        for kind, held in kinds.items():
            if len(held) < _FEWEST_UNDER_A_HEADING or len(kinds) == 1:
                rows += [self.rows[name] for name in held]
                continue
            heading = _row(f"{kind} ({len(held)})", {LOCK: ()})
            for name in held:
                if (rest := name[len(kind) + 1 :])[:1].isalpha():
                    self.rows[name].setText(0, rest)
                heading.addChild(self.rows[name])
            self._headings[heading] = held
            rows.append(heading)
        return rows

    def _folds(self) -> dict[tuple[str, int], QTreeWidgetItem]:
        """The rows that hold others, by keys that outlast them."""
        groups = {(name, 0): row for name, row in self.rows.items() if row.childCount()}
        return groups | {(held[0], len(held)): row for row, held in self._headings.items()}

    def _open_what_fits(self) -> None:
        """The outermost first. A group with no other beside it is only in the way."""
        shown, waiting = self.topLevelItemCount(), deque([self.invisibleRootItem()])
        while waiting:
            holder = waiting.popleft()
            rows = [holder.child(index) for index in range(holder.childCount())]
            folds = [row for row in rows if row and row.childCount()]
            for row in folds:
                is_alone = len(folds) == 1 and shown <= _SHORT // 4
                if is_alone or (shown + row.childCount() <= _SHORT and row not in self._headings):
                    row.setExpanded(True)
                    shown += row.childCount()
                    waiting.append(row)

    def _reveal_ticks(self) -> None:
        """Under a heading, its own box shows them."""
        for name in (*self.ticked(LOCK), *self.ticked(ONLY)):
            row = self.rows[name]
            above = row.parent()
            _reveal(above if above in self._headings and row.checkState(LOCK) == _ON else row)

    def _fold(self, row: QTreeWidgetItem, column: int) -> None:
        if column == 0:
            row.setExpanded(not row.isExpanded())

    def _point_at(self, row: QTreeWidgetItem) -> None:
        self.pointed_at.emit(row.data(0, _NAME), self._headings.get(row, []))

    def _follow_tick(self, row: QTreeWidgetItem, column: int) -> None:
        """One part at most is the only one to vary."""
        names, others = set(self._headings.get(row, [row.data(0, _NAME)])), set(self.ticked(column))
        self._last_ticked = row.data(0, _NAME)
        if row.checkState(column) != _ON:
            self._set_ticks(column, others - names)
        else:
            self._set_ticks(column, names | others if column == LOCK else names)

    def _set_ticks(self, column: int, names: Collection[str | None]) -> None:
        """As one change. No part is both locked and the only one to vary."""
        with QSignalBlocker(self):
            for name, row in self.rows.items():
                row.setCheckState(column, _ON if name in names else _OFF)
                if name in names:
                    row.setCheckState(LOCK + ONLY - column, _OFF)
        self._tick_headings()
        self.ticks_changed.emit()

    def _tick_headings(self) -> None:
        with QSignalBlocker(self):
            for heading, names in self._headings.items():
                states = {self.rows[name].checkState(LOCK) for name in names}
                state = states.pop() if len(states) == 1 else Qt.CheckState.PartiallyChecked
                heading.setCheckState(LOCK, state)


def _row(text: str, ticked: Mapping[int, Collection[str]]) -> QTreeWidgetItem:
    row = QTreeWidgetItem([text])
    row.setToolTip(0, plain_tip(text))
    row.setData(0, _NAME, text)
    for column, names in ticked.items():
        row.setCheckState(column, _ON if text in names else _OFF)
    return row


def _module_of(name: str, modules: Mapping[str, str]) -> str:
    """Empty for a part that would lie within itself, as the names of strangers may make it."""
    seen, above = set(), modules[name]
    while above in modules and above not in seen:
        seen.add(above)
        above = modules[above]
    return modules[name] if seen and name not in seen else ""


def _reveal(row: QTreeWidgetItem) -> None:
    if above := row.parent():
        above.setExpanded(True)
        _reveal(above)
