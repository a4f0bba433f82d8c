"""The answers to a data set of two inputs: its points over the live boundary."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ovule.app.grow.answer_view import AnswerView
from ovule.app.grow.display_data import DisplayData
from ovule.app.grow.fitted import ElidedHint
from ovule.app.grow.painted_points import CLASSES, can_paint_on, is_painted
from ovule.app.grow.plane_canvas import (
    ERASER,
    Boundary,
    PlaneCanvas,
)
from ovule.app.grow.plot_parts import answers_picture, point_mark, wrong_mark
from ovule.app.grow.projection import projection_of, shown_rows
from ovule.app.grow.sheet_pictures import chances
from ovule.app.widgets.controls import action, button, column, holding, label, row
from ovule.app.widgets.theme import COLOURS, icon
from ovule.app.widgets.view_painting import LEFT, ViewPainter, class_colour, sign_colour
from ovule.core.substrate import DataSet, Problem

_FINEST, _COARSEST = 260, 32
_MOST_PRODUCTS, _MOST_VALUES = 1.5e8, 1e6
_MOST_NAMED = 8
_VALUE_GUIDE = "The ground shows what the network predicts, and each point its true value."
_GUIDES = (
    "With no hidden layer, a network can only divide the plane with straight lines.",
    "Each neuron of the hidden layer creases the plane along one straight line. "
    "The output adds them up, which bends the boundary.",
    "Each further layer creases what the last has bent already, so a few more neurons "
    "make many more bends.",
)


def is_plane(problem: Problem) -> bool:
    """Whether two numbers decide one thing."""
    encoding = problem.encoding
    has_two_numbers = len(encoding.inputs) == 2 and encoding.input_shape == (1, 2)
    return isinstance(problem, DataSet) and has_two_numbers and len(encoding.widths) == 1


class PlaneView(AnswerView[tuple[Boundary, int]]):
    painted = Signal(object)

    width_share = 0.335

    def __init__(self) -> None:
        super().__init__()
        self.canvas, self._key, self.reading = PlaneCanvas(), _Key(), ElidedHint()
        self._guide = label(role="hint", wrap=True)
        self._guide.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._guide.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.brushes = QActionGroup(self)
        for kind, name in enumerate(CLASSES):
            self._add_brush(f"Paint {name}", f"Click or drag to add {name} points", kind)
        self._add_brush("Erase points", "Click or drag to remove points", ERASER)
        self.clear = action(
            self, "Clear the points", "Remove all points", partial(self.painted.emit, ())
        )
        self._colour_icons()
        brushes = map(button, self.brushes.actions())
        self._tools = holding(
            row(label("Paint ", "hint"), *brushes, None, button(self.clear), spacing=2)
        )
        layout = column(self.canvas, self._key, self._tools, self.reading, self._guide, spacing=4)
        layout.setStretch(0, 100)
        layout.setStretch(4, 1)
        self.setLayout(layout)
        self.canvas.painted.connect(self.painted)
        self.canvas.pointed.connect(self.reading.setText)
        self.brushes.triggered.connect(self._take_brush)
        self.offer_brushes(False)

    def show_points(self, data: DataSet) -> None:
        """At once, with no wait for a network."""
        is_arriving = not (is_painted(self.canvas.data) and self.brushes.isEnabled())
        self.canvas.drop_stroke()
        self.canvas.show_data(data, None)
        self._key.show_data(data)
        self._guide.clear()
        self.offer_brushes(can_paint_on(data))
        # One's own points always have a brush. On a built-in set, a stray click must not end
        # the run, so there it starts with none and can be put down again.
        policy = QActionGroup.ExclusionPolicy
        self.brushes.setExclusionPolicy(
            policy.Exclusive if is_painted(data) else policy.ExclusiveOptional
        )
        if is_arriving or not is_painted(data):
            for brush in self.brushes.actions():
                brush.setChecked(is_painted(data) and brush.data() == (self.canvas.brush or 0))
            self._take_brush()

    def offer_brushes(self, is_offered: bool) -> None:
        self._tools.setVisible(is_offered)
        self.brushes.setEnabled(is_offered)
        data = self.canvas.data
        self.clear.setEnabled(is_offered and is_painted(data) and len(data.x) > 0)

    def prepare(self, display: DisplayData, pixel_ratio: float) -> tuple[Boundary, int]:
        return _boundary(display, pixel_ratio), len(display.individual.layout)

    def show_prepared(self, prepared: tuple[Boundary, int]) -> None:
        boundary, layers = prepared
        self.canvas.show_data(boundary.data, boundary)
        is_value = boundary.data.encoding.widths == (1,)
        self._guide.setText(_VALUE_GUIDE if is_value else _GUIDES[min(layers, len(_GUIDES) - 1)])
        self._colour_icons()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.canvas.setMaximumHeight(self.width())

    def _add_brush(self, text: str, tip: str, brush: int) -> None:
        made = action(self, text, tip, checkable=True)
        made.setData(brush)
        self.brushes.addAction(made)

    def _colour_icons(self) -> None:
        for brush in self.brushes.actions():
            kind = brush.data()
            brush.setIcon(icon("eraser") if kind == ERASER else icon("circle", class_colour(kind)))

    def _take_brush(self) -> None:
        chosen: QAction | None = self.brushes.checkedAction()
        self.canvas.brush = chosen.data() if chosen else None
        self.canvas.setCursor(Qt.CursorShape.CrossCursor if chosen else Qt.CursorShape.ArrowCursor)


def _boundary(display: DisplayData, pixel_ratio: float) -> Boundary:
    data, network = display.task, display.network
    assert isinstance(data, DataSet)
    encoding, (classes,) = data.encoding, data.encoding.widths
    pixels = min(_MOST_PRODUCTS / display.individual.weight_count, _MOST_VALUES / classes)
    side = max(_COARSEST, int(min(_FINEST * pixel_ratio, math.sqrt(pixels))))
    outputs = network(projection_of(data, 0, 1, 0).probes(side)).reshape(side, side, classes)
    rows = shown_rows(data)
    picture = answers_picture(outputs)
    if classes == 1:
        return Boundary(data, picture, encoding.unscaled(outputs), np.zeros(len(rows), bool))
    is_wrong = encoding.predictions(encoding.answers(network, data.x[rows])) != data.y[rows]
    return Boundary(data, picture, chances(outputs), is_wrong[:, 0])


class _Key(QWidget):
    """What the colours and the kinds of point mean."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(38)
        self.setToolTip("The network never learns from held-back points, so they are a fair test")
        self._data: DataSet | None = None

    def show_data(self, data: DataSet) -> None:
        self._data = data
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (data := self._data):
            return
        (target,), held = data.encoding.targets, int(data.held_back.sum())
        names = target.categories[:_MOST_NAMED] or (f"low {target.name}", f"high {target.name}")
        colours = [class_colour(at) for at in range(len(names))]
        if not target.categories:
            colours = [sign_colour(-1), sign_colour(1)]
        with ViewPainter(self) as painter:
            left = 24.0
            for name, colour in zip(names, colours, strict=True):
                point_mark(painter, QPointF(left, 10), 4, colour, False)
                left = _name(painter, left, 10, name, (self.width() - 20) / len(names) - 22)
            point_mark(painter, QPointF(24, 28), 4, COLOURS.muted, False)
            left = _name(painter, 24, 28, f"{len(data.x) - held:,} trained on", 130)
            point_mark(painter, QPointF(left, 28), 3.4, COLOURS.muted, True)
            left = _name(painter, left, 28, f"{held:,} held back", 130)
            if target.categories:
                point_mark(painter, QPointF(left, 28), 3, COLOURS.muted, False)
                wrong_mark(painter, QPointF(left, 28), 3)
                _name(painter, left, 28, "wrong", 60)


def _name(painter: ViewPainter, x: float, y: float, text: str, room: float) -> float:
    """Names the mark at (x, y), and tells where the next can go."""
    width = min(room, painter.fontMetrics().horizontalAdvance(text) + 2)
    painter.write(QRectF(x + 8, y - 8, width, 16), text, at=LEFT)
    return x + width + 22
