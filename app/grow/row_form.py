"""One row of inputs, in the user's own units, to change by hand."""

import numpy as np
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from ovule.app.widgets.controls import plain_tip
from ovule.app.widgets.theme import COLOURS
from ovule.core.rendering.lanes import Floats
from ovule.core.substrate.encoding import Column

_FURTHEST = 1e18  # Inputs are single precision, also once they are scaled.


class RowForm(QTableWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__(0, 2)
        self.setAccessibleName("Row to try")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setMinimumSize(120, 60)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        triggers = self.EditTrigger
        self.setEditTriggers(triggers.EditKeyPressed | triggers.AnyKeyPressed)
        self.setItemDelegateForColumn(1, _Editors(self))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setMinimumSectionSize(20)
        self.verticalHeader().setDefaultSectionSize(22)
        for header in self.horizontalHeader(), self.verticalHeader():
            header.hide()
        self.columns: tuple[Column, ...] = ()
        self.values: Floats = np.zeros(0, np.float32)
        self.cellClicked.connect(lambda at, _: self.edit(self.model().index(at, 1)))
        self.itemChanged.connect(self._read)

    def show_row(self, columns: tuple[Column, ...], values: Floats) -> None:
        self.columns, self.values = columns, values.copy()
        self.blockSignals(True)
        self.setRowCount(0)
        self.setRowCount(len(columns))
        for at, column in enumerate(columns):
            name, value = QTableWidgetItem(column.name), QTableWidgetItem(self._text(at))
            name.setFlags(Qt.ItemFlag.ItemIsEnabled)
            name.setToolTip(plain_tip(column.name))
            value.setToolTip("Click to change it; leave it empty for a gap")
            self.setItem(at, 0, name)
            self.setItem(at, 1, value)
        self.blockSignals(False)

    def _text(self, at: int) -> str:
        value, categories = self.values[at], self.columns[at].categories
        return "" if np.isnan(value) else categories[int(value)] if categories else f"{value:.6g}"

    def _read(self, item: QTableWidgetItem) -> None:
        """What is no number changes nothing, and the cell goes back to what it held."""
        at, text = item.row(), item.text()
        categories = self.columns[at].categories
        try:
            value = categories.index(text) if categories else float(text.replace(",", "."))
        except ValueError:
            value = self.values[at] if text.strip() else np.nan
        self.values[at] = np.clip(value, -_FURTHEST, _FURTHEST)
        self.blockSignals(True)
        item.setText(self._text(at))
        self.blockSignals(False)
        self.edited.emit()


class _Editors(QStyledItemDelegate):
    """Cells that look like fields, with a list for a choice among categories."""

    def __init__(self, form: RowForm) -> None:
        super().__init__(form)
        self._form = form

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        painter.fillRect(self._form.visualRect(index).adjusted(0, 1, 0, -1), COLOURS.hover)
        super().paint(painter, option, index)

    def createEditor(
        self,
        parent: QWidget,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> QWidget:
        if not (categories := self._form.columns[index.row()].categories):
            return super().createEditor(parent, option, index)
        editor = QComboBox(parent)
        editor.addItems(categories)
        editor.activated.connect(lambda: self.commitData.emit(editor))
        return editor
