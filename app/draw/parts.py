"""The list of parts, topmost first and nested by module."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from ovule.app.draw.document import Document
from ovule.app.draw.sketch import colour_of
from ovule.core.drawing import Group, Item
from ovule.core.drawing.editing import changed, names_in
from ovule.core.drawing.naming import with_unique_names
from ovule.core.errors import OvuleError

_NAME = Qt.ItemDataRole.UserRole


class PartList(QTreeWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.rows: dict[str, QTreeWidgetItem] = {}
        self.setAccessibleName("Parts")
        self.setToolTip("Double-click a part, or press F2, to rename it")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.itemSelectionChanged.connect(self._select)
        self.itemChanged.connect(self._rename)
        document.settled.connect(self._fill)
        document.changed.connect(self._show_selection)

    def _fill(self) -> None:
        with QSignalBlocker(self):
            self.clear()
            self.rows = {}
            self._add(self._document.drawing.items, self.invisibleRootItem())
            self.expandAll()
        self._show_selection()

    def _add(self, items: tuple[Item, ...], parent: QTreeWidgetItem) -> None:
        for item in reversed(items):
            row = self.rows[item.name] = QTreeWidgetItem(parent, [item.name, _copies(item)])
            row.setData(0, _NAME, item.name)
            row.setFlags(row.flags() | Qt.ItemFlag.ItemIsEditable)
            if isinstance(item, Group):
                self._add(item.items, row)
            elif paint := item.fill or item.stroke:
                row.setData(0, Qt.ItemDataRole.DecorationRole, colour_of(paint))

    def _selected_names(self) -> set[str]:
        return {row.data(0, _NAME) for row in self.selectedItems()}

    def _show_selection(self) -> None:
        with QSignalBlocker(self):
            for name in (self._selected_names() ^ self._document.selection) & set(self.rows):
                self.rows[name].setSelected(name in self._document.selection)

    def _select(self) -> None:
        self._document.select(self._selected_names())

    def _rename(self, row: QTreeWidgetItem) -> None:
        # Later, because the list cannot be rebuilt from within its own signal.
        names = row.data(0, _NAME), " ".join(row.text(0).split())
        QTimer.singleShot(0, self, partial(self._give_name, *names))

    def _give_name(self, old: str, new: str) -> None:
        drawing = self._document.drawing
        if new in names_in(drawing) - {old}:
            self._document.refused.emit(OvuleError(f"Another part is already called {new}."))
        elif new:
            renamed = changed(drawing, [old], lambda item: replace(item, name=new))
            self._document.commit(with_unique_names(renamed))
        self._fill()


def _copies(item: Item) -> str:
    regularity, repeat = item.regularity, item.regularity.repeat
    words = [
        repeat and f"row of {repeat.count or 'many'}",
        regularity.mirror and "mirrored",
        regularity.radial > 1 and f"{regularity.radial} around",
    ]
    return ", ".join(word for word in words if word)
