"""Using the drawing as a receptive field: its paints, its turns and the task to try it on."""

from functools import partial
from pathlib import Path
from uuid import uuid4

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QActionGroup, QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from ovule.app.draw.canvas import Canvas
from ovule.app.draw.document import Document
from ovule.app.draw.field_preview import FieldPreview
from ovule.app.draw.painting import colour_of
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import (
    action,
    button,
    choice,
    column,
    label,
    number,
    row,
    section,
    with_menu,
)
from ovule.app.widgets.field_drawings import field_openers, lesson_of, open_field, task_for
from ovule.app.widgets.shape_dialog import ask_for_shape, title_of
from ovule.app.widgets.workspace import Workspace
from ovule.core import limits
from ovule.core.drawing import Drawing, Page, Paint, Shape, editing
from ovule.core.drawing.model import BLACK, WHITE
from ovule.core.files.fields import bundled_fields
from ovule.core.substrate import DataSet
from ovule.core.substrate.builtin import SIDE, built_in
from ovule.core.substrate.drawn_shapes import finding, shape_named
from ovule.core.substrate.fields import NO_LINK, check_fields, field_from_drawing

BLANK_FIELD = Drawing(Page(0, 0, 440, 440), background=NO_LINK)

_PAINTS = {
    "Excite": (WHITE, "White: light here excites the neuron"),
    "Inhibit": (BLACK, "Black: light here inhibits the neuron"),
    "No link": (NO_LINK, "Grey: the neuron does not look here"),
}
_TASKS = {"Find the T": "find", "Boxes": "boxes"}
_GUIDE = "Paint what the ringed neuron looks for. Every neuron of its sheet gets the same field."
_COPIED = "This is a copy on grey: light shapes excite, and dark ones inhibit. Undo goes back."


def is_on_grey(drawing: Drawing) -> bool:
    return all(abs(channel - 0.5) < 0.005 for channel in drawing.background[:3])


class FieldMode(QWidget):
    """A drawing on mid-grey starts as a field, so files, drafts and undo need nothing more."""

    switched = Signal(bool)
    growing_wanted = Signal(str, Drawing, object)

    def __init__(self, panel: Workspace, document: Document, canvas: Canvas) -> None:
        super().__init__()
        self._panel, self._document, self._canvas = panel, document, canvas
        self._worker, self._loader = panel.new_worker(), panel.new_worker()
        self.preview = FieldPreview(panel.new_worker())
        self.task: DataSet | None = None
        self._is_field: dict[str, bool] = {}
        self._was_on: bool | None = None
        self._copies: dict[str, tuple[int, Drawing]] = {}
        """By key, the `_place` at which a field was copied from a picture."""
        self._lessons: dict[str, str] = {}
        """By key, so that a bundled field keeps its lesson while it is changed."""
        self._suited: tuple[str, tuple[int, int] | None] = "", None
        """The drawing and the cells for which the brush was last set."""
        act = partial(action, panel)
        tip = "Draw what a neuron looks at, and grow a network from it"
        self.use = act("Use as a fiel&d", tip, self._switch, "Shift+F", checkable=True)
        tip = "Grow a network from this field"
        self.grow = act("&Grow this", tip, self._grow, "Ctrl+Return", "Ctrl+G")
        self.shape = act("Shape to find…", "Draw the shape to be found", self._ask_for_shape)
        self.another = act("Another sample", "Try it on another image", self.preview.next_sample)
        self.paints = QActionGroup(self)
        self.paints.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        for name, (paint, tip) in _PAINTS.items():
            self.paints.addAction(
                made := act(name, tip, partial(self._take, paint), checkable=True)
            )
            made.setIcon(_chip(paint))
        self.starts = QMenu("New fie&ld", panel, toolTipsVisible=True)
        self.starts.addAction(act("Blank field", "Start an empty field", self.start_blank))
        self.starts.addActions(field_openers(panel, self._open))
        self.entries = [*self.paints.actions(), self.another, self.shape, self.grow]
        self.turns = number(
            "Sheets that share the field, each turned further", 1, limits.FIELD_SHEETS
        )
        self.tasks = choice("The task to try the field on", _TASKS)
        self.lesson = label(role="hint", wrap=True)
        self._lay_out()
        self.turns.valueChanged.connect(self._set_turns)
        self.tasks.activated.connect(self._load_task)
        canvas.toolbox.changed.connect(self._show_paint)
        document.changed.connect(self._follow)
        document.settled.connect(self._suit_the_tools)

    @property
    def is_on(self) -> bool:
        return self._is_field.setdefault(self._document.key, is_on_grey(self._document.drawing))

    def start_blank(self) -> None:
        self._document.start(BLANK_FIELD, "Untitled field")
        self._canvas.toolbox.take("brush")
        self._take(WHITE)

    def resume(self, drawing: Drawing, name: str) -> None:
        """As a field, whatever its ground. If Draw no longer has it, it is an unsaved drawing."""
        if not self._document.resume(drawing):
            is_bundled = bool(lesson_of(name, drawing))
            self._document.start(drawing, name, draft="" if is_bundled else uuid4().hex)
        self._set(True)

    def try_on(self, task: DataSet) -> None:
        """A task that is not built in takes the last place in the list."""
        self._loader.drop()
        self.task = task
        if (at := self.tasks.findData(task.name)) < 0:
            self.tasks.removeItem(at := len(_TASKS))
            self.tasks.addItem(title_of(task), task)
        self.tasks.setCurrentIndex(at)
        self._follow()
        self._suit_the_tools()

    def _lay_out(self) -> None:
        paints = [button(each, text=True) for each in self.paints.actions()]
        for each in paints:
            each.setIconSize(each.iconSize() * 0.6)
            each.setStyleSheet("padding: 5px 3px")
        starts = button(action(self, "Examples ▾", "Start from a blank or a bundled field"))
        with_menu(starts, self.starts)
        self.tasks.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        shape = button(self.shape, role="card")
        shape.setSizePolicy(self.tasks.sizePolicy())
        self.shape.enabledChanged.connect(shape.setVisible)
        fields = section("", Turns=self.turns, Task=self.tasks)
        heading = row(label("Field", "heading"), None, starts)
        self.setLayout(column(heading, self.lesson, row(*paints, spacing=2), fields, shape))

    def _switch(self) -> None:
        document, wanted = self._document, self.use.isChecked()
        self._canvas.pen.finish()
        if not wanted and self._copies.get(document.key) == self._place():
            document.history.undo()
        elif not wanted or is_on_grey(document.drawing) or document.key in self._copies:
            self._set(wanted)
        else:
            if document.drawing.items:
                copy = replace(document.drawing, background=NO_LINK)
                document.start(copy, f"{document.source.name} field", draft=uuid4().hex)
                self._panel.said.emit(Notice(_COPIED, brief=True))
            else:
                self.start_blank()
            self._copies[document.key] = self._place()

    def _place(self) -> tuple[int, Drawing]:
        """The step alone will not do: in a full history it stays the same."""
        return self._document.history.index(), self._document.drawing

    def _set(self, is_on: bool) -> None:
        self._is_field[self._document.key] = is_on
        self._follow()
        self._suit_the_tools()

    def _follow(self) -> None:
        is_on, drawing = self.is_on, self._document.drawing
        self.use.setChecked(is_on)
        has_shape = self.task is not None and shape_named(self.task.name) is not None
        for each in self.entries:
            each.setEnabled(is_on and (has_shape or each is not self.shape))
        self._canvas.show_cells((self.task and self.task.encoding.image) or (SIDE, SIDE), is_on)
        if is_on != self._was_on:
            self._was_on = is_on
            self.switched.emit(is_on)
        if not is_on:
            return
        if (key := self._document.key) not in self._lessons:
            self._lessons[key] = lesson_of(self._document.source.name, drawing)
        self.lesson.setText(self._lessons[key] or _GUIDE)
        with QSignalBlocker(self.turns):
            self.turns.setValue(drawing.turns)
        if self.task:
            self.preview.show_field(drawing, self.task)
        elif not self._loader.is_busy:
            self._load_task()

    def _suit_the_tools(self) -> None:
        """A line starts one cell wide, since a thinner one may miss every cell's middle."""
        toolbox, cells = self._canvas.toolbox, self._canvas.cells
        before, self._suited = self._suited, (self._document.key, cells)
        if before == self._suited or not (cells or before[1]):
            return
        if cells:
            toolbox.line_width = toolbox.page_side / max(cells)
            if toolbox.colour not in (WHITE, BLACK):
                toolbox.colour = WHITE
        else:
            toolbox.reset_widths()
        toolbox.changed.emit()

    def _take(self, paint: Paint) -> None:
        """With a tool that draws, the shape just drawn is selected, and must keep its paint."""

        def repainted(shape: Shape) -> Shape:
            return replace(shape, fill=shape.fill and paint, stroke=shape.stroke and paint)

        document, toolbox = self._document, self._canvas.toolbox
        toolbox.colour = paint
        toolbox.changed.emit()
        if toolbox.tool == "select":
            document.commit(editing.restyled(document.drawing, document.selection, repainted))

    def _show_paint(self) -> None:
        for each, (paint, _) in zip(self.paints.actions(), _PAINTS.values(), strict=True):
            each.setChecked(paint == self._canvas.toolbox.colour)

    def _set_turns(self, turns: float) -> None:
        self._document.commit(replace(self._document.drawing, turns=int(turns)), "turns")

    def _load_task(self) -> None:
        it = self.tasks.currentData()
        self._loader.replace(lambda: built_in(it) if isinstance(it, str) else it, self.try_on)

    def _ask_for_shape(self) -> None:
        ask_for_shape(
            self._panel,
            self.task.name if self.task else "",
            lambda cells: self._loader.replace(partial(finding, cells), self.try_on),
        )

    def _open(self, path: Path) -> None:
        def show(drawing: Drawing) -> None:
            is_bundled = path in bundled_fields().values()
            if drawing != self._document.drawing:
                self._document.start(drawing, path.stem, None if is_bundled else path)
            self._set(True)
            if name := task_for(path):
                self.tasks.setCurrentIndex(self.tasks.findData(name))
                self._load_task()

        self._worker.replace(partial(open_field, path), show)

    def _grow(self) -> None:
        """A field that cannot start a run is refused here, where it can be put right."""
        self._canvas.pen.finish()
        name, drawing = self._document.source.name, self._document.drawing
        if task := self.task:
            self._worker.replace(
                lambda: check_fields([field_from_drawing(drawing, name)], task.encoding),
                lambda _: self.growing_wanted.emit(name, drawing, task),
            )


def _chip(paint: Paint) -> QIcon:
    chip = QPixmap(24, 24)
    chip.fill(QColor("grey"))
    with QPainter(chip) as painter:
        painter.fillRect(2, 2, 20, 20, colour_of(paint))
    return QIcon(chip)
