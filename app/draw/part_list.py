"""The list of parts, topmost first and nested by module."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QHeaderView, QTreeWidget, QTreeWidgetItem

from ovule.app.draw.editable import Editable
from ovule.app.draw.painting import colour_of
from ovule.app.widgets.colour_picker import colour_icon
from ovule.core.drawing import Paint

_MOST_UNFOLDED = 16
"""A longer list starts with its groups folded."""
_SWATCH, _ROW_PADDING = QSize(14, 14), 7
NAME = Qt.ItemDataRole.UserRole


class Entry(NamedTuple):
    name: str
    copies: str
    paint: Paint | None
    members: list["Entry"]


class PartList(QTreeWidget):
    item_flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable

    def __init__(self, document: Editable[Any], entries: Callable[[], list[Entry]]) -> None:
        super().__init__()
        self._document, self._entries = document, entries
        self.rows: dict[str, QTreeWidgetItem] = {}
        self._source = ""
        self._listed: list[Entry] | None = None
        self._selected: frozenset[str] = frozenset()
        self.setAccessibleName("Parts")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setIconSize(_SWATCH)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.itemSelectionChanged.connect(self._select)
        document.settled.connect(self._fill)
        document.changed.connect(self._show_selection)

    def _fill(self) -> None:
        """Most steps change nothing that the list shows."""
        if (entries := self._entries()) != self._listed:
            # Enter commits a name a moment later, which must be while its row is still there.
            QApplication.sendPostedEvents(self.itemDelegate())
            source = self._document.key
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

    def _add(self, entries: list[Entry], parent: QTreeWidgetItem) -> None:
        rows = [QTreeWidgetItem([entry.name, entry.copies]) for entry in entries]
        for row, entry in zip(rows, entries, strict=True):
            self.rows[entry.name] = row
            row.setData(0, NAME, entry.name)
            row.setFlags(self.item_flags)
            row.setSizeHint(0, QSize(0, self.fontMetrics().height() + _ROW_PADDING))
            if entry.paint:
                row.setIcon(0, _swatch(entry.paint, self.devicePixelRatioF()))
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

    def _runs(self, entries: list[Entry]) -> Iterator[tuple[bool, list[QTreeWidgetItem]]]:
        for is_selected, run in groupby(entries, lambda entry: entry.name in self._selected):
            yield is_selected, [self.rows[entry.name] for entry in run]
        for entry in entries:
            if entry.members:
                yield from self._runs(entry.members)

    def _select(self) -> None:
        self._selected = frozenset(row.data(0, NAME) for row in self.selectedItems())
        self._document.select(self._selected)


@lru_cache(maxsize=256)
def _swatch(paint: Paint, pixel_ratio: float) -> QIcon:
    return colour_icon(colour_of(paint), _SWATCH, pixel_ratio)
