"""The settings of the tool in hand."""

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from ovule.app.draw.document import Document
from ovule.app.draw.points import PointEditor
from ovule.app.draw.swatch import Swatch
from ovule.app.draw.tools import Toolbox
from ovule.app.widgets.controls import button, label, number, row
from ovule.core.drawing import Paint, Shape, primitives
from ovule.core.drawing.editing import restyled
from ovule.core.drawing.outlines import Outline

_MOST_SIDES = 60


class ToolOptions(QWidget):
    def __init__(self, document: Document, toolbox: Toolbox, points: PointEditor) -> None:
        super().__init__()
        self._document, self._toolbox = document, toolbox
        self._title = label("", "heading")
        self._title.setMinimumWidth(72)
        self.colour = Swatch("Colour to draw with", optional=False)
        self.line_width = number("Width of the line", 0.001, 1e7, 1)
        self.sides = number("Number of sides or points", 3, _MOST_SIDES)
        self._buttons = [button(each) for each in points.actions]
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
        self._toolbox.width = width

    def _set_sides(self, value: float) -> None:
        """The one that was just drawn follows."""
        document, tool = self._document, self._toolbox.tool
        self._toolbox.sides[tool] = sides = int(value)

        def redrawn(shape: Shape) -> Shape:
            if not isinstance(shape.geometry, Outline):
                return shape
            return replace(
                shape, geometry=primitives.with_sides(shape.geometry, sides, tool == "star")
            )

        if document.selection:
            gesture = "sides", document.selection
            document.commit(restyled(document.drawing, document.selection, redrawn), gesture)

    def _show(self) -> None:
        toolbox, tool = self._toolbox, self._toolbox.tool
        self._title.setText(tool.capitalize())
        self.colour.show_paint(toolbox.colour)
        if self.parent():  # Without one, showing it would open a window.
            self.setHidden(tool == "select")
        self.colour.setVisible(tool != "points")
        self.line_width.setVisible(tool in ("brush", "pen"))
        self.sides.setVisible(tool in toolbox.sides)
        for each in self._buttons:
            each.setVisible(tool == "points")
        with QSignalBlocker(self.line_width), QSignalBlocker(self.sides):
            decimals = 1 if toolbox.width >= 1 else 3
            self.line_width.setDecimals(decimals)
            self.line_width.setRange(0.1**decimals, max(self._document.drawing.page[2:]))
            self.line_width.setValue(toolbox.width)
            self.sides.setSuffix(" points" if tool == "star" else " sides")
            self.sides.setValue(toolbox.sides.get(tool, 3))
