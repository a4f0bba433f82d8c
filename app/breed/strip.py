"""The strip of ancestors under the grid."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ovule.app.breed.session_controller import Snapshot
from ovule.app.breed.thumbnails import Thumbnails
from ovule.app.breed.tree import describe, draw_member, ring_for
from ovule.app.widgets.controls import show_context_menu
from ovule.core.library import Ref

_CELL = 60
_Index = QModelIndex | QPersistentModelIndex


class _Line(QAbstractListModel):
    snapshot: Snapshot | None = None
    current: Ref | None = None

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.snapshot.line) if self.snapshot else 0

    def ref(self, index: _Index) -> Ref:
        assert self.snapshot
        return self.snapshot.line[index.row()]

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if self.snapshot and role in (
            Qt.ItemDataRole.ToolTipRole,
            Qt.ItemDataRole.AccessibleTextRole,
        ):
            name = describe(self.snapshot, self.ref(index))
            return f"{name}. Click to go back to its children, right-click for more."
        return None


class _Cell(QStyledItemDelegate):
    def __init__(self, view: QListView, line: _Line, thumbnails: Thumbnails) -> None:
        super().__init__(view)
        self._line, self._thumbnails = line, thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(_CELL, _CELL)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        is_lit = option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus)
        room = option.rect.adjusted(4, 4, -4, -4).toRectF()
        is_parent = index.row() == self._line.rowCount() - 1
        ref = self._line.ref(index)
        ring = ring_for(
            is_current=ref == self._line.current, is_parent=is_parent, is_lit=bool(is_lit)
        )
        is_edited = bool(self._line.snapshot and self._line.snapshot.is_edited(ref))
        draw_member(painter, room, self._thumbnails, ref, ring, is_edited)


class AncestorStrip(QListView):
    chosen = Signal(object)
    visited = Signal(object)

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._line = _Line(self)
        self.setAccessibleName("Ancestors")
        self.setModel(self._line)
        self.setItemDelegate(_Cell(self, self._line, thumbnails))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedHeight(_CELL + 10)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda index: self.visited.emit(self._line.ref(index)))
        thumbnails.arrived.connect(self.viewport().update)

    def show_snapshot(self, snapshot: Snapshot | None) -> None:
        self._line.beginResetModel()
        self._line.snapshot = snapshot
        self._line.endResetModel()
        self.setCurrentIndex(self._line.index(self._line.rowCount() - 1))
        self.scrollTo(self.currentIndex())

    def mark(self, current: Ref | None) -> None:
        self._line.current = current
        self.viewport().update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        if (index := self.currentIndex() if is_by_key else self.indexAt(event.pos())).isValid():
            self.chosen.emit(self._line.ref(index))
            show_context_menu(self, event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turned = self.horizontalScrollBar(), event.angleDelta()
        bar.setValue(bar.value() - turned.x() - turned.y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        else:
            before = self.currentIndex()
            super().keyPressEvent(event)
            if self.currentIndex() != before:
                self.chosen.emit(self._line.ref(self.currentIndex()))
