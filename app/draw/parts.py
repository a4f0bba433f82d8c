"""The list of parts, topmost first and nested by module."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QApplication, QHeaderView, QTreeWidget, QTreeWidgetItem

from ovule.app.draw.document import Document
from ovule.app.draw.painting import colour_of
from ovule.core.drawing import Group, Item, Paint
from ovule.core.drawing.editing import changed, names_in
from ovule.core.drawing.naming import with_unique_names
from ovule.core.drawing.shapes import mean_paint
from ovule.core.errors import OvuleError

_MOST_UNFOLDED = 16
"""A longer list starts with its groups folded."""
_NAME = Qt.ItemDataRole.UserRole
_EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


class _Entry(NamedTuple):
    name: str
    copies: str
    paint: Paint | None
    members: list["_Entry"]


class ShapeList(QTreeWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.rows: dict[str, QTreeWidgetItem] = {}
        self._source = ""
        self._listed: list[_Entry] | None = None
        self._selected: frozenset[str] = frozenset()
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
        """Most steps change nothing that the list shows."""
        if (entries := _entries(self._document.drawing.items)) != self._listed:
            # Enter commits a name a moment later, which must be while its row is still there.
            QApplication.sendPostedEvents(self.itemDelegate())
            source = self._document.source.key
            rows = self.rows if source == self._source else {}
            was_open = {name: row.isExpanded() for name, row in rows.items() if row.childCount()}
            with QSignalBlocker(self):
                self.clear()
                self.rows, self._listed, self._selected = {}, entries, frozenset()
                self._source = source
                self._add(entries, self.invisibleRootItem())
                for name, row in self.rows.items():
                    if row.childCount():
                        row.setExpanded(was_open.get(name, len(self.rows) <= _MOST_UNFOLDED))
        self._show_selection()

    def _add(self, entries: list[_Entry], parent: QTreeWidgetItem) -> None:
        rows = [QTreeWidgetItem([entry.name, entry.copies]) for entry in entries]
        for row, entry in zip(rows, entries, strict=True):
            self.rows[entry.name] = row
            row.setData(0, _NAME, entry.name)
            row.setFlags(_EDITABLE)
            if entry.paint:
                row.setData(0, Qt.ItemDataRole.DecorationRole, colour_of(entry.paint))
            elif entry.members:
                self._add(entry.members, row)
        parent.addChildren(rows)

    def _show_selection(self) -> None:
        """In runs and all at once: a row at a time, Qt takes quadratic time."""
        if (names := self._document.selection) == self._selected:
            return
        self._selected, runs = names, QItemSelection()
        for is_selected, run in self._runs(self._listed or []):
            if is_selected:
                runs.select(self.indexFromItem(run[0]), self.indexFromItem(run[-1], 1))
        with QSignalBlocker(self):
            self.selectionModel().select(runs, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if len(names) == 1 and (row := self.rows.get(min(names))):
            self.scrollToItem(row)  # Which unfolds its group.

    def _runs(self, entries: list[_Entry]) -> Iterator[tuple[bool, list[QTreeWidgetItem]]]:
        for is_selected, run in groupby(entries, lambda entry: entry.name in self._selected):
            yield is_selected, [self.rows[entry.name] for entry in run]
        for entry in entries:
            if entry.members:
                yield from self._runs(entry.members)

    def _select(self) -> None:
        self._selected = frozenset(row.data(0, _NAME) for row in self.selectedItems())
        self._document.select(self._selected)

    def _rename(self, row: QTreeWidgetItem) -> None:
        # Later, because the list cannot be rebuilt from within its own signal.
        names = row.data(0, _NAME), " ".join(row.text(0).split())
        QTimer.singleShot(0, self, partial(self._give_name, *names))

    def _give_name(self, old: str, new: str) -> None:
        drawing, self._listed = self._document.drawing, None
        if new in names_in(drawing) - {old}:
            self._document.refused.emit(OvuleError(f"Another part is already called {new}."))
        elif new:
            renamed = changed(drawing, [old], lambda item: replace(item, name=new))
            self._document.commit(with_unique_names(renamed))
        self._fill()


def _entries(items: tuple[Item, ...]) -> list[_Entry]:
    return [
        _Entry(item.name, _copies(item), None, _entries(item.items))
        if isinstance(item, Group)
        else _Entry(item.name, _copies(item), mean_paint(item.fill or item.stroke), [])
        for item in reversed(items)
    ]


def _copies(item: Item) -> str:
    regularity, repeat = item.regularity, item.regularity.repeat
    words = [
        repeat and f"row of {repeat.count or 'many'}",
        regularity.mirror and "mirrored",
        regularity.radial > 1 and f"{regularity.radial} around",
    ]
    return ", ".join(word for word in words if word)
