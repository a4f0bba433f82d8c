"""The settings of the tool in hand."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from ovule.app.draw.swatch import Swatch
from ovule.app.draw.tools import BRUSHES, Toolbox
from ovule.app.widgets.controls import button, label, number, row
from ovule.core.drawing import Paint

_MOST_SIDES = 60


class ToolOptions(QWidget):
    sides_changed = Signal(int)

    def __init__(self, toolbox: Toolbox, points: Sequence[QAction] = (), unit: float = 1.0) -> None:
        """`points` are the actions on a shape's points. Widths are shown in `unit`s."""
        super().__init__()
        self._toolbox, self._unit = toolbox, unit
        self._title = label("", "heading")
        self._title.setMinimumWidth(72)
        self.colour = Swatch("Colour to draw with", optional=False)
        self.line_width = number("Width of the line", 0.001, 1e7, 1)
        self.line_width.setSuffix(" wide")
        self.sides = number("Number of sides or points", 3, _MOST_SIDES)
        self._buttons = [button(each) for each in points]
        cells = row(
            self._title, self.colour, self.line_width, self.sides, *self._buttons, None, spacing=2
        )
        self.setLayout(cells)
        self.setMinimumHeight(32)
        self.colour.chosen.connect(self.remember)
        self.line_width.valueChanged.connect(self._set_width)
        self.sides.valueChanged.connect(self._set_sides)
        toolbox.changed.connect(self._show)
        self._show()

    def remember(self, paint: Paint | None) -> None:
        """Draw with this from now on."""
        self._toolbox.colour = paint or self._toolbox.colour
        self._show()

    def _set_width(self, width: float) -> None:
        self._toolbox.width = width * self._unit

    def _set_sides(self, value: float) -> None:
        self._toolbox.sides[self._toolbox.tool] = int(value)
        self.sides_changed.emit(int(value))

    def _show(self) -> None:
        toolbox, tool = self._toolbox, self._toolbox.tool
        self._title.setText(tool.capitalize())
        self.colour.show_paint(toolbox.colour)
        if self.parent():  # Without one, showing it would open a window.
            self.setHidden(tool == "select")
        self.colour.setVisible(tool != "points" and not toolbox.marks_regions)
        self.line_width.setVisible(tool in (*BRUSHES, "pen"))
        self.sides.setVisible(tool in toolbox.sides)
        for each in self._buttons:
            each.setVisible(tool == "points")
        with QSignalBlocker(self.line_width), QSignalBlocker(self.sides):
            width = toolbox.width / self._unit
            decimals = 1 if width >= 1 else 3
            self.line_width.setDecimals(decimals)
            self.line_width.setRange(0.1**decimals, toolbox.page_side / self._unit)
            self.line_width.setValue(width)
            self.sides.setSuffix(" points" if tool == "star" else " sides")
            self.sides.setValue(toolbox.sides.get(tool, 3))
