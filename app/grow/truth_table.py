"""The answers to a truth table: the decision surface, and the table itself."""

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRectF,
    Qt,
)
from PySide6.QtGui import QPaintEvent, QPen
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from ovule.app.grow.answer_view import AnswerView
from ovule.app.grow.display_data import MARGIN, DisplayData, panes
from ovule.app.widgets.controls import column, label, plain_tip
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.view_painting import Align, ViewPainter, sign_colour
from ovule.core.substrate import OUTPUT, Task

_Role = Qt.ItemDataRole
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_SIDE, _AXIS = 188, 18
_MOST_DOTS = 400
_GUIDE = (
    "Each neuron shows how it responds across this same plane. "
    "Point at a neuron, a link or a CPPN node for more."
)
_MOST_ROWS_BESIDE_GUIDE = 8


class TruthTableView(AnswerView[DisplayData]):
    width_share = 0.0

    def __init__(self) -> None:
        super().__init__()
        self.surface, self.table = DecisionSurface(), TruthTable()
        self._guide = label(_GUIDE, "hint", wrap=True)
        layout = column(self.surface, self.table, self._guide)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def prepare(self, display: DisplayData, pixel_ratio: float) -> DisplayData:
        return display

    def show_prepared(self, prepared: DisplayData) -> None:
        self.surface.show_display(prepared)
        self.table.show_display(prepared)
        self._guide.setVisible(len(prepared.table.rows) <= _MOST_ROWS_BESIDE_GUIDE)


class DecisionSurface(QWidget):
    """The output over the plane of the first two inputs, with a dot for each row's target."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Decision surface")
        self.setToolTip(
            "Blue where the network answers 1 and orange where it answers 0.\n"
            "Each dot is a row, in its target's colour. Inputs past the fourth stay at 0."
        )
        self.setFixedSize(_SIDE + _AXIS + 2, _SIDE + _AXIS + 2)
        self._display: DisplayData | None = None

    def show_display(self, display: DisplayData) -> None:
        self._display = display
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._display:
            return
        task, square = self._display.table, QRectF(_AXIS, 1, _SIDE, _SIDE)
        across, down = panes(task)
        with ViewPainter(self) as painter:
            painter.setOpacity(0.8)
            painter.drawImage(square, self._display.diagram.sheets[OUTPUT].picture)
            painter.setOpacity(1)
            painter.setPen(QPen(COLOURS.panel, 4))
            middle = square.center()
            if across > 1:
                painter.drawLine(QPointF(middle.x(), 0), QPointF(middle.x(), square.bottom()))
            if down > 1:
                painter.drawLine(
                    QPointF(square.left(), middle.y()), QPointF(self.width(), middle.y())
                )
            rows = zip(task.rows, task.targets, strict=True)
            in_view = [((*row, 0.5, 0, 0) if len(row) == 1 else (*row, 0, 0), t) for row, t in rows]
            in_view = [(r, t) for r, t in in_view if {*r[2:4]} <= {0, 1} and not any(r[4:])]
            for row, target in in_view[:_MOST_DOTS]:
                x, y = ((value + MARGIN) / (1 + 2 * MARGIN) for value in row[:2])
                shift = QPointF((x + row[2]) / across, -(y + row[3]) / down) * _SIDE
                radius = 6 if len(in_view) <= 16 else 3
                painter.dot(
                    square.bottomLeft() + shift, radius, sign_colour(target - 0.5), COLOURS.text
                )
            _name_axis(painter, QRectF(_AXIS, _SIDE + 3, _SIDE, 16), task.columns[0:4:2])
            painter.rotate(-90)
            _name_axis(painter, QRectF(-_SIDE, 0, _SIDE, 16), task.columns[1:4:2])


def _name_axis(painter: ViewPainter, strip: QRectF, names: tuple[str, ...]) -> None:
    if len(names) == 1:
        painter.write(strip, f"{names[0]} →")
    for bit in (0, 1) if len(names) == 2 else ():
        half = strip.adjusted(bit * _SIDE / 2, 0, (bit - 1) * _SIDE / 2, 0)
        painter.write(half, f"{names[0]} →  {names[1]} = {bit}")


class _TruthTableModel(QAbstractTableModel):
    def __init__(self, task: Task, parent: QWidget) -> None:
        super().__init__(parent)
        self.task = task
        self.outputs: tuple[float, ...] = ()
        self._names = [*task.columns, task.target_name, "output"]

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.task.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self._names)

    def headerData(self, section: int, _: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        name = self._names[section]
        return {_Role.DisplayRole: name, _Role.ToolTipRole: plain_tip(name)}.get(_Role(role))

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        row, at = index.row(), index.column() - len(self.task.columns)
        if role == _Role.TextAlignmentRole:
            return Align.AlignCenter
        if role not in (_Role.DisplayRole, _Role.BackgroundRole):
            return None
        target, output = self.task.targets[row], self.outputs[row]
        value = self.task.rows[row][at] if at < 0 else output if at else target
        if role == _Role.BackgroundRole:
            return None if at < 0 else faded(sign_colour(value - 0.5), 0.7 * abs(value - 0.5))
        if at == 1:
            return f"{output:.2f} {'✓' if abs(output - target) < 0.1 else '✗'}"
        return f"{value:.3g}"


class TruthTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Truth table")
        self.setToolTip("Each row's target, and the network's output; ticked within 0.1")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(20)
        self.verticalHeader().setDefaultSectionSize(20)
        self.horizontalHeader().setMinimumSectionSize(22)
        self.horizontalHeader().setStyleSheet("QHeaderView { background: transparent; }")
        self._rows: _TruthTableModel | None = None

    def show_display(self, display: DisplayData) -> None:
        if self._rows and self._rows.task is display.table:
            self._rows.outputs = display.outputs
            self.viewport().update()
            return
        if self._rows:
            self._rows.deleteLater()
        self._rows = _TruthTableModel(display.table, self)
        self._rows.outputs = display.outputs
        self.setModel(self._rows)
        header, inputs = self.horizontalHeader(), len(display.table.columns)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for at, width in ((inputs, 46), (inputs + 1, 58)):
            header.setSectionResizeMode(at, QHeaderView.ResizeMode.Fixed)
            header.resizeSection(at, width)
