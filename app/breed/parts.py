"""The parents' parts by name, each of which can be locked or be the only one to vary."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from ovule.app.widgets.controls import plain_tip
from ovule.core.genome import Genome, Part
from ovule.core.genome.roles import PAGE

LOCK, ONLY = 1, 2
_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class PartLockList(QTreeWidget):
    pointed_at = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[str, QTreeWidgetItem] = {}
        self._parts: list[Part] = []
        self.setAccessibleName("Parts")
        self.setHeaderLabels(["Part", "Lock", "Only"])
        self.headerItem().setToolTip(LOCK, "Keep this part as it is in every child")
        self.headerItem().setToolTip(ONLY, "Vary this part and nothing else")
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setIndentation(12)
        self.setUniformRowHeights(True)
        self.setMouseTracking(True)
        self.setMinimumHeight(60)
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column in (LOCK, ONLY):
            self.setColumnWidth(column, 40)
        self.itemChanged.connect(self._reconcile)
        self.itemEntered.connect(lambda item: self.pointed_at.emit(item.text(0)))

    def ticked(self, column: int) -> tuple[str, ...]:
        return tuple(name for name, row in self.rows.items() if row.checkState(column) == _ON)

    def tick(self, column: int, names: Sequence[str | None]) -> None:
        """These parts, and no others."""
        for name, row in self.rows.items():
            row.setCheckState(column, _ON if name in names else _OFF)

    def toggle_lock(self, name: str) -> None:
        if row := self.rows.get(name):
            row.setCheckState(LOCK, _OFF if row.checkState(LOCK) == _ON else _ON)
            self.scrollToItem(row)

    def show_parts(self, parents: Sequence[Genome]) -> None:
        """Ticks stay on the parts that these parents have too."""
        named = {part.name: part for genome in parents for part in genome.parts}
        parts = [part for part in named.values() if part.name != PAGE]
        if parts == self._parts:
            return
        ticked = {column: self.ticked(column) for column in (LOCK, ONLY)}
        self.clear()
        self._parts, self.rows = parts, {}
        for part in parts:
            row = QTreeWidgetItem([part.name])
            row.setToolTip(0, plain_tip(part.name))
            for column, names in ticked.items():
                row.setCheckState(column, _ON if part.name in names else _OFF)
            (self.rows.get(part.module) or self.invisibleRootItem()).addChild(row)
            self.rows[part.name] = row
        self.expandAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if row := self.currentItem():
            self.pointed_at.emit(row.text(0))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed_at.emit("")

    def _reconcile(self, changed: QTreeWidgetItem, column: int) -> None:
        """One part at most is the only one to vary, and it is not locked."""
        if changed.checkState(column) == _ON:
            changed.setCheckState(LOCK + ONLY - column, _OFF)
            for name in self.ticked(ONLY) if column == ONLY else ():
                if self.rows[name] is not changed:
                    self.rows[name].setCheckState(ONLY, _OFF)
