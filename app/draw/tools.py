"""The tools, their settings, and the shapes that dragging them draws."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup

from ovule.app.draw.editable import Editable
from ovule.app.draw.handles import Drag, Pointer, oval_between
from ovule.app.widgets.controls import action
from ovule.core.drawing import Drawing, Ellipse, Oval, Pen, Shape, primitives
from ovule.core.drawing.editing import added
from ovule.core.drawing.freehand import stroke_along
from ovule.core.drawing.model import BLACK, WHITE
from ovule.core.drawing.outlines import Outline, Subpath

Tool = Literal[
    "select", "points", "brush", "pen", "ellipse", "rectangle", "polygon", "star", "keep", "vary"
]
BRUSHES = "brush", "keep", "vary"


class About(NamedTuple):
    text: str
    key: str
    symbol: str
    hint: str


_BOXED = "Shift keeps it even; Alt starts from the centre."
TOOLS: dict[Tool, About] = {
    "select": About(
        "&Select",
        "V",
        "cursor-default-outline",
        "Drag to move or select. Double-click a shape to edit its points.",
    ),
    "points": About(
        "Poi&nts",
        "N",
        "vector-bezier",
        "Drag a point. Click the edge to add one; double-click one to smooth or sharpen it.",
    ),
    "brush": About("&Brush", "B", "brush", "Drag to paint a line. End where you began to fill it."),
    "pen": About(
        "&Pen",
        "P",
        "fountain-pen-tip",
        "Click for corners, drag for curves. Click the first point to close, or press Enter.",
    ),
    "ellipse": About("&Ellipse", "E", "ellipse-outline", f"Drag to draw an ellipse. {_BOXED}"),
    "rectangle": About(
        "&Rectangle", "U", "rectangle-outline", f"Drag to draw a rectangle. {_BOXED}"
    ),
    "polygon": About("Pol&ygon", "Y", "hexagon-outline", f"Drag to draw a polygon. {_BOXED}"),
    "star": About("S&tar", "S", "star-outline", f"Drag to draw a star. {_BOXED}"),
}

_ROUND = Pen("round", "round")
_LINES_A_PAGE, _REGIONS_A_PAGE = 50, 8


class Toolbox(QObject):
    """Which tool is in hand, and what it draws with."""

    changed = Signal()

    def __init__(self, document: Editable[Any], tools: Mapping[Tool, About], first: Tool) -> None:
        super().__init__(document)
        self._document, self._key = document, ""
        self.tools, self.tool = tools, first
        self.colour = WHITE
        self.line_width = self._region_width = 0.0
        self.sides: dict[Tool, int] = {"polygon": 6, "star": 5}
        self.actions: dict[Tool, QAction] = {}
        group = QActionGroup(self)
        for tool, (text, key, symbol, hint) in tools.items():
            tip = f"{text.replace('&', '')}: {hint.split('.')[0].lower()}"
            take = partial(self.take, tool)
            self.actions[tool] = action(self, text, tip, take, key, symbol=symbol, checkable=True)
            group.addAction(self.actions[tool])
        self.actions[self.tool].setChecked(True)
        document.settled.connect(self._suit_the_page)
        self._suit_the_page()

    @property
    def marks_regions(self) -> bool:
        return self.tool in ("keep", "vary")

    @property
    def width(self) -> float:
        """That of the tool in hand."""
        return self._region_width if self.marks_regions else self.line_width

    @width.setter
    def width(self, width: float) -> None:
        if self.marks_regions:
            self._region_width = width
        else:
            self.line_width = width

    @property
    def page_side(self) -> float:
        return max(self._document.drawing.page[2:])

    def take(self, tool: Tool) -> None:
        self.tool = tool
        self.actions[tool].setChecked(True)
        self.changed.emit()

    def reset_widths(self) -> None:
        self.line_width = self.page_side / _LINES_A_PAGE
        self._region_width = self.page_side / _REGIONS_A_PAGE

    def with_path(self, drawing: Drawing, subpath: Subpath) -> Drawing:
        """A closed path is filled, and an open one is a line."""
        if self.marks_regions:  # Here a loop takes in the line as well as what it surrounds.
            fill = WHITE if subpath.closed else None
            return added(drawing, Shape(Outline((subpath,)), fill, WHITE, self.width, pen=_ROUND))
        if subpath.closed:
            return added(drawing, Shape(Outline((subpath,)), self.colour, pen=_ROUND))
        line = Shape(Outline((subpath,)), None, self.colour, self.width, pen=_ROUND)
        return added(drawing, line, "line")

    def drawing_from(self, start: Pointer) -> Drag[Drawing]:
        """What a drag draws, with the brush or with a tool that fills a box."""
        drawing, tool, trail = self._document.drawing, self.tool, [start[:2]]

        def brush(pointer: Pointer) -> Drawing:
            trail.append(pointer[:2])
            subpath = stroke_along(
                trail, pointer.pixel, may_close=pointer.snapping, rough=pointer.is_down
            )
            return self.with_path(drawing, subpath)

        def boxed(pointer: Pointer) -> Drawing:
            frame = oval_between(start[:2], pointer, drawing.page)
            return added(drawing, self._boxed_shape(tool, frame, pointer.even), tool)

        return brush if tool in BRUSHES else boxed

    def _boxed_shape(self, tool: Tool, frame: Oval, even: bool) -> Shape:
        if tool == "ellipse":
            return Ellipse(frame, self.colour)
        if tool == "rectangle":
            return Shape(primitives.rectangle(frame), self.colour)
        return Shape(primitives.polygon(frame, self.sides[tool], tool == "star", even), self.colour)

    def _suit_the_page(self) -> None:
        """Another drawing may be in other units, or have a ground on which the colour is lost."""
        if self._key != self._document.key:
            self._key, drawing = self._document.key, self._document.drawing
            self.reset_widths()
            ground = drawing.background
            if all(abs(a - b) < 0.15 for a, b in zip(self.colour[:3], ground[:3], strict=True)):
                self.colour = BLACK if sum(ground[:3]) > 1.5 else WHITE
            self.changed.emit()
