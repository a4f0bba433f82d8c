"""Drawing on the canvas as a person would."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from ovule.core.drawing.model import shapes_in

from .window import LEFT, NO_KEYS, click, drag, press, settle

SHIFT = Qt.KeyboardModifier.ShiftModifier


class Artist:
    """Works the canvas in the page's own units."""

    def __init__(self, studio):
        press(studio, "Ctrl+1")
        self.studio, self.panel, self.canvas = studio, studio.draw, studio.draw.canvas

    @property
    def drawing(self):
        return self.panel.document.drawing

    @property
    def shape(self):
        return shapes_in(self.drawing.items)[-1]

    @property
    def oval(self):
        return self.shape.geometry

    def at(self, x, y):
        return self.canvas.to_widget(QPointF(x, y)).toPoint()

    def drag(self, x0, y0, x1, y1, **more):
        drag(self.canvas, self.at(x0, y0), self.at(x1, y1), **more)

    def grab(self, kind, x, y):
        (handle,) = [each for each in self.canvas.handles if each.kind == kind]
        self.drag(*handle.at, x, y)

    def add_to_selection(self, x, y):
        QTest.mouseClick(self.canvas, LEFT, SHIFT, self.at(x, y))

    def click(self, x, y):
        click(self.canvas, self.at(x, y))

    def stroke(self, points):
        QTest.mousePress(self.canvas, LEFT, NO_KEYS, self.at(*points[0]))
        for point in points[1:]:
            QTest.mouseMove(self.canvas, self.at(*point))
        QTest.mouseRelease(self.canvas, LEFT, NO_KEYS, self.at(*points[-1]))
        settle(self.studio)
