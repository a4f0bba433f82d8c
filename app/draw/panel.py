"""The Draw workspace: a canvas, and beside it the picture that the compiled CPPN paints."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QImage, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from ovule.app.draw.canvas import Canvas
from ovule.app.draw.commands import DrawCommands
from ovule.app.draw.document import BLANK, Document
from ovule.app.draw.field_mode import FieldMode
from ovule.app.draw.filing import Filing
from ovule.app.draw.layout import around_canvas, parts_heading
from ovule.app.draw.options import ToolOptions
from ovule.app.draw.parts import ShapeList
from ovule.app.draw.properties import Properties
from ovule.app.draw.swatch import Swatch
from ovule.app.draw.tracing import Tracing
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action, button, changes_pixel_ratio, column, label, row
from ovule.app.widgets.history import undo_actions
from ovule.app.widgets.images import images_of
from ovule.app.widgets.tiles import PictureBox
from ovule.app.widgets.workspace import Workspace
from ovule.core.compiler.drawings import compile_drawing, compiled
from ovule.core.compiler.regularise import regularised
from ovule.core.drawing import Drawing, Ellipse, Oval
from ovule.core.drawing.editing import added
from ovule.core.drawing.model import shapes_in
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome

PREVIEW_SIDE = 280
_HEADINGS, _PARTS_OF_A_FIELD = 30, 96
_MOST_FOLLOWED = 300
"""With more shapes the preview waits for a drag to end, since compiling would slow it."""


class DrawPanel(Workspace):
    breeding_wanted = Signal(str, Genome, Drawing)

    def __init__(self) -> None:
        super().__init__()
        self.document = document = Document(self)
        self.canvas, self.parts = Canvas(document), ShapeList(document)
        self.hint_height = round(self.canvas.margin)
        self.properties, self.commands = Properties(document), DrawCommands(document)
        self.preview, self.counts = PictureBox("The compiled picture"), label("", "hint", wrap=True)
        self.options = ToolOptions(self.canvas.toolbox, self.canvas.points.actions)
        self._filing = Filing(self, document)
        self.tracing = Tracing(document, self.new_worker())
        self._painter, self._helper = self.new_worker(), self.new_worker()
        self._previewed: tuple[Drawing, int, int] | None = None
        self.field = FieldMode(self, document, self.canvas)
        self._build_actions()
        self._build_layout()
        self.tracing.guide_changed.connect(self.canvas.set_guide)
        self.canvas.pressed.connect(self.tracing.finish)
        document.refused.connect(self.failed)
        for swatch in self.findChildren(Swatch):
            swatch.refused.connect(self.failed)
        document.changed.connect(self._follow)
        self.options.sides_changed.connect(
            lambda sides: self.commands.redraw_with_sides(sides, self.canvas.toolbox.tool == "star")
        )
        self.properties.fill.chosen.connect(self.options.remember)
        self.field.switched.connect(self._show_mode)
        document.changed.emit()

    def edit(self, drawing: Drawing, name: str, path: Path | None = None) -> None:
        self.tracing.finish()
        if drawing != self.document.drawing:
            self.document.start(drawing, name, path)

    def start_blank(self) -> None:
        """What was there is an Undo away, and among the unsaved drawings."""
        self.tracing.finish()
        self.document.start(BLANK, "Untitled")

    def edit_field(self, name: str, drawing: Drawing | None) -> None:
        """One that comes back from Grow, or else a blank one."""
        self.tracing.finish()
        if drawing:
            self.field.resume(drawing, name)
        else:
            self.field.start_blank()

    def shut_down(self) -> None:
        self.canvas.pen.finish()
        self.tracing.finish()
        self._filing.close()
        super().shut_down()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.preview.setMaximumHeight(min(PREVIEW_SIDE, self.height() // 2 - _HEADINGS))

    def event(self, event: QEvent) -> bool:
        if changes_pixel_ratio(event):
            self._follow()
        return super().event(event)

    def _build_actions(self) -> None:
        act, commands = partial(action, self), self.commands
        tools = list(self.canvas.toolbox.actions.values())
        pages = QMenu("&Shape of the page", self)
        pages.addActions(commands.page_shapes)
        add = act("Add an &ellipse", "Add an ellipse without the mouse", self._add, "Ctrl+Shift+E")
        find = act(
            "&Find regularities",
            "Annotate mirrored pairs and even rows",
            self._find,
            "F",
            symbol="auto-fix",
        )
        fit = act("&Fit the page", "Show the whole page", self.canvas.fit, "0")
        self.breed = act("&Breed this", "Breed this drawing", self._breed, "Ctrl+Return", "Ctrl+B")
        undo, redo = undo_actions(self.document.history, self)
        annotations = [*commands.copying, commands.link]
        self.menus = {
            "&File": [
                *self._filing.entries,
                self.field.starts.menuAction(),
                None,
                self.tracing.opener,
            ],
            "&Edit": [
                undo,
                redo,
                None,
                add,
                commands.select_all,
                *commands.arranging,
                None,
                *commands.shadings,
                self.properties.add_stop,
                None,
                pages.menuAction(),
            ],
            "&Tools": [*tools, None, *self.canvas.points.actions],
            "&Draw": [
                *annotations,
                commands.unlink,
                find,
                None,
                self.tracing.go,
                self.tracing.framer,
                self.tracing.stop,
                None,
                self.breed,
                None,
                self.field.use,
                *self.field.entries,
            ],
            "&View": [fit, self.tracing.shown],
        }
        named = [button(each, text=True) for each in annotations]
        bar = row(*map(button, (undo, redo)), None, spacing=2)
        bar.addLayout(row(*named, button(commands.unlink), button(find), spacing=2))
        self._goals = [button(each, role="primary") for each in (self.breed, self.field.grow)]
        bar.addLayout(row(None, button(self.field.use), *self._goals), 1)
        bar.setStretch(2, 1)
        self.toolbar.setLayout(bar)

    def _build_layout(self) -> None:
        fields = column(
            self.tracing, self.field, self.options, self.properties, margin=12, spacing=10
        )
        beside: list[QWidget] = [label("Compiled CPPN", "heading"), self.preview, self.counts]
        self._picture_only = beside
        heading = parts_heading(self.commands)
        stack = column(*beside, self.field.preview, heading, self.parts, margin=12)
        stack.setStretchFactor(self.preview, 1)
        stack.setStretchFactor(self.field.preview, 4)
        self.setLayout(around_canvas(fields, self.canvas, stack, PREVIEW_SIDE + 25))
        self.setFocusProxy(self.canvas)

    def _show_mode(self, is_field: bool) -> None:
        for each in *self._picture_only, self._goals[0]:
            each.setVisible(not is_field)
        for each in self.field, self.field.preview, self._goals[1]:
            each.setVisible(is_field)
        for goal, key in (self.breed, "Ctrl+B"), (self.field.grow, "Ctrl+G"):
            is_shown = is_field == (goal is self.field.grow)
            goal.setShortcuts([QKeySequence(it) for it in ["Ctrl+Return"] * is_shown + [key]])
        self.parts.setMaximumHeight(_PARTS_OF_A_FIELD if is_field else self.maximumHeight())
        if not is_field:
            self._follow()

    def _add(self) -> None:
        drawing = self.document.drawing
        oval = Oval(*drawing.page.centre, drawing.page.width / 10, drawing.page.height / 7)
        self.document.commit(added(drawing, Ellipse(oval, self.canvas.toolbox.colour)))
        self.canvas.setFocus()

    def _follow(self) -> None:
        drawing = self.document.drawing
        self.breed.setEnabled(bool(drawing.items))
        if self.field.is_on:
            return
        if self.document.is_sketching and len(shapes_in(drawing.items)) > _MOST_FOLLOWED:
            return
        samples = 1 if self.document.is_sketching else 2
        side = round(PREVIEW_SIDE * self.devicePixelRatioF())
        if (drawing, side, samples) != self._previewed:
            self._previewed = drawing, side, samples
            self._painter.follow(partial(_preview, drawing, side, samples), self._show_preview)

    def _show_preview(self, result: tuple[QImage, str]) -> None:
        self.preview.set_image(result[0])
        self.counts.setText(result[1])

    def _find(self) -> None:
        before = self.document.drawing

        def found(after: Drawing) -> None:
            if self.document.drawing is before:
                fewer = len(shapes_in(before.items)) - len(shapes_in(after.items))
                self.document.commit(after)
                text = f"{fewer} of the shapes became copies of others."
                self.said.emit(
                    Notice(text if fewer else "No mirrored pairs or even rows.", brief=True)
                )

        self._helper.replace(partial(regularised, before), found)

    def _breed(self) -> None:
        self.tracing.finish()
        self.canvas.pen.finish()
        name, drawing = self.document.source.name, self.document.drawing
        self._helper.replace(
            partial(compile_drawing, drawing),
            lambda genome: self.breeding_wanted.emit(name, genome, drawing),
        )


def _preview(drawing: Drawing, side: int, samples: int) -> tuple[QImage, str]:
    try:
        genome, notices = compiled(drawing, attach=False)
    except OvuleError as error:
        return QImage(), f"Too large to breed: {error}."
    (image,) = images_of([genome], side, samples)
    return image, "\n".join([f"{len(genome.nodes):,} nodes, {len(genome.links):,} links", *notices])
