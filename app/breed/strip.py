"""The strip of ancestors under the grid."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ovule.app.breed.keeper import Scene
from ovule.app.breed.thumbnails import Thumbnails
from ovule.app.breed.tree import draw_member
from ovule.core.library import Ref

_CELL = 60
_Index = QModelIndex | QPersistentModelIndex


class _Line(QAbstractListModel):
    scene: Scene | None = None

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.scene.line) if self.scene else 0

    def ref(self, index: _Index) -> Ref:
        assert self.scene
        return self.scene.line[index.row()]

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if self.scene and role in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            generation = self.scene.family[self.ref(index)].generation
            name = f"Generation {generation:,}" if generation else "The seed"
            return f"{name}. Click to go back to its children."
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
        draw_member(painter, room, self._thumbnails, self._line.ref(index), is_parent, bool(is_lit))


class AncestorStrip(QListView):
    chosen = Signal(object)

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
        self.clicked.connect(lambda index: self.chosen.emit(self._line.ref(index)))
        thumbnails.arrived.connect(self.viewport().update)

    def show_scene(self, scene: Scene | None) -> None:
        self._line.beginResetModel()
        self._line.scene = scene
        self._line.endResetModel()
        self.setCurrentIndex(self._line.index(self._line.rowCount() - 1))
        self.scrollTo(self.currentIndex())

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turned = self.horizontalScrollBar(), event.angleDelta()
        bar.setValue(bar.value() - turned.x() - turned.y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)
