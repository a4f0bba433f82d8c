"""The Edit workspace: wiring between the picture, the tools, the fields and the list of parts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent

from ovule.app.draw.layout import around_canvas, parts_heading
from ovule.app.draw.options import ToolOptions
from ovule.app.draw.part_list import PartList
from ovule.app.draw.swatch import paint_of
from ovule.app.edit.canvas import REGIONS, PictureCanvas
from ovule.app.edit.commands import EditCommands
from ovule.app.edit.document import PictureDocument
from ovule.app.edit.fields import PictureFields
from ovule.app.edit.look import LookFields
from ovule.app.edit.state import KEPT, VARIED
from ovule.app.widgets.controls import action, button, column, row
from ovule.app.widgets.exporting import Exporter, Subject
from ovule.app.widgets.history import undo_actions
from ovule.app.widgets.workspace import Workspace
from ovule.core.genome import Genome

_UNIT = 1 / 200
"""Line widths read as they do on Draw's blank page."""


class EditPanel(Workspace):
    left = Signal()
    breeding_wanted = Signal(Genome, object, object)
    """The picture, the names of the regions to lock, and that of the one to vary or None."""
    keeping_wanted = Signal(Genome)
    """The user has gone elsewhere, leaving an edited picture behind."""
    edited = Signal(object)
    """The genome after each step, or None if that one is kept already."""

    def __init__(self) -> None:
        super().__init__()
        self.document = document = PictureDocument(self, self.new_worker())
        self.canvas = PictureCanvas(document, self.new_worker)
        self.hint_height = round(self.canvas.margin)
        self.commands = EditCommands(document)
        self.options = ToolOptions(self.canvas.toolbox, unit=_UNIT)
        self.look = LookFields(document, self.commands)
        region_tools = [self.canvas.toolbox.actions[tool] for tool in REGIONS]
        self.fields = PictureFields(document, self.commands, region_tools)
        self.parts = PartList(document, lambda: document.state.entries)
        self.exporter = Exporter(self, lambda use: document.in_turn(lambda: use(self.subject())))
        self._kept: Genome | None = None
        self._build_actions()
        fields = column(self.options, self.look, None, margin=12, spacing=10)
        beside = column(parts_heading(self.commands), self.parts, self.fields, margin=12)
        self.setLayout(around_canvas(fields, self.canvas, beside, 260))
        self.setFocusProxy(self.canvas)
        self.options.hide()
        self.options.colour.refused.connect(self.failed)
        self.look.picker.finished.connect(self.canvas.setFocus)
        self.look.picker.chosen.connect(lambda colour: self.options.remember(paint_of(colour)))
        toolbox = self.canvas.toolbox
        toolbox.changed.connect(lambda: self.look.setHidden(toolbox.marks_regions))
        document.refused.connect(self.failed)
        document.settled.connect(self._settle)

    def open(self, genome: Genome, name: str) -> None:
        self.set_title(name)
        self._kept = genome
        self.document.open(genome)
        self.canvas.toolbox.take("select")
        self.canvas.fit()

    def subject(self) -> Subject:
        return Subject(self.title, self.document.state.genome, label="The picture being edited")

    def event(self, event: QEvent) -> bool:
        """Escape abandons a gesture, or else drops the selection, before it leaves."""
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            document = self.document
            is_needed = self.canvas.is_amid_gesture or document.is_working or document.preview
            if event.type() == QEvent.Type.KeyPress:
                self._escape()
                return True
            if is_needed or document.selection or document.state.paint:
                event.accept()
                return True
        return super().event(event)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.keep()

    def before_leaving(self, then: Callable[[], object]) -> None:
        """A path that the pen has begun is part of the picture."""
        self.document.in_turn(self.canvas.pen.finish)
        self.document.in_turn(then)

    def keep(self) -> None:
        """Hand over the picture as it stands, with whatever is half done."""
        document = self.document
        document.finish()
        self.canvas.pen.finish()
        document.finish()
        if document.is_open and document.state.genome != self._kept:
            self._kept = document.state.genome
            self.keeping_wanted.emit(self._kept)

    def _build_actions(self) -> None:
        act, commands, in_turn = partial(action, self), self.commands, self.document.in_turn
        leave = partial(self.before_leaving, self.left.emit)
        back = act(
            "Back to the gri&d", "Leave, and keep the edit", leave, "Esc", symbol="arrow-left"
        )
        tip, breed = "See this picture's children", partial(self.before_leaving, self._breed)
        self.breed = act("&Breed this", tip, breed, "Ctrl+Return", "Ctrl+B")
        fit = act("&Fit the page", "Show the whole page", self.canvas.fit, "0")
        undo, redo = undo_actions(self.document.history, self, in_turn)
        self.exporter.enable(picture=True, grid=False, lineage=False)
        self.menus = {
            "&File": [*self.exporter.entries],
            "&Edit": [
                undo, redo, None, commands.select_all, *commands.arranging, None,
                commands.copy_look, commands.paste_look,
            ],
            "&Tools": [*self.canvas.toolbox.actions.values()],
            "&Picture": [
                *commands.copying, None, self.fields.ground_action,
                self.fields.symmetries.menuAction(), None, self.breed, back,
            ],
            "&View": [fit],
        }  # fmt: skip
        self.toolbar.setLayout(
            row(
                button(back, text=True), button(undo), button(redo), None,
                *(button(each, text=True) for each in commands.copying), None,
                self.exporter.button(), button(self.breed, role="primary"),
                spacing=4,
            )
        )  # fmt: skip

    def _settle(self) -> None:
        state, toolbox = self.document.state, self.canvas.toolbox
        for tool in REGIONS:
            toolbox.actions[tool].setVisible(state.is_network)
        if self.document.is_open:
            self.edited.emit(None if state.genome == self._kept else state.genome)

    def _escape(self) -> None:
        if self.document.is_slow and self.document.is_open:
            self.document.cancel()
        elif self.document.preview:
            self.look.abandon()
        else:
            self.document.select(())

    def _breed(self) -> None:
        state = self.document.state
        self._kept = state.genome
        lock = (KEPT,) if state.has(KEPT) else ()
        self.breeding_wanted.emit(state.genome, lock, VARIED if state.has(VARIED) else None)
