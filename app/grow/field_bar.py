"""A line above an image task's network: the field to start from, the race, and the shape."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QMenu

from ovule.app.grow.fitted import ElidedHint
from ovule.app.grow.kept_fields import KeptFields
from ovule.app.grow.runner import RunSetup
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import (
    action,
    add_entries,
    button,
    label,
    plain_entry,
    row,
    with_menu,
)
from ovule.app.widgets.field_drawings import field_openers, lesson_of, open_field, task_for
from ovule.app.widgets.shape_dialog import ask_for_shape
from ovule.app.widgets.worker import Worker
from ovule.app.widgets.workspace import Workspace
from ovule.core.drawing import Drawing
from ovule.core.substrate import Problem
from ovule.core.substrate.builtin import built_in
from ovule.core.substrate.drawn_shapes import finding, shape_named
from ovule.core.substrate.fields import check_fields, field_from_drawing
from ovule.core.substrate.settings import Field
from ovule.core.text import printable, shortened

_DRAWN = "Did drawing help? Race it against a blank start."
_BLANK = "Or give it a head start: draw what each neuron looks at."


class FieldBar(QFrame):
    chosen = Signal(object, object, bool)
    """The fields to start from, the task, and whether to run at once."""
    shape_chosen = Signal(object)
    editing_wanted = Signal(str, object)
    """A name and its drawing, or None for a blank field."""

    def __init__(self, panel: Workspace, files: Worker, setup: RunSetup) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._panel, self._worker, self._setup = panel, panel.new_worker(), setup
        self._files, self.kept = files, KeptFields()
        self._drawn: tuple[Field, Drawing] | None = None
        """The last field whose drawing is known."""
        act = partial(action, self)
        new = act("Draw a field", "Draw what each neuron looks at", self._draw)
        self.edit = act("Edit the field", "Change the field in Draw", self._edit)
        self.remove = act("No field", "Start from random weights", self._remove)
        self.race = act("Race", "Run the drawn start against a blank one", None, "Ctrl+Shift+R")
        self.shape = act("Shape to find…", "Draw the shape to be found", self._ask_for_shape)
        self.breed = act("Breed the field", "Send the first field on show to Breed as a picture")
        self.breed.setEnabled(False)
        starts = [self.remove, new, None, *field_openers(panel, self._open)]
        self.menu, short = (QMenu("&Field", self, toolTipsVisible=True) for _ in range(2))
        add_entries(self.menu, [*starts, None, self.edit, self.race, self.breed, self.shape])
        add_entries(short, starts)
        self._start = act("Start from", "Choose the field to start from")
        chooser, self.hint = button(self._start, role="card"), ElidedHint()
        with_menu(chooser, short)
        self._buttons = [button(it, role="card") for it in (self.edit, self.race, self.shape)]
        layout = row(label("Start from", "heading"), chooser, self.hint, *self._buttons, spacing=8)
        layout.setContentsMargins(10, 4, 4, 4)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def show_setup(self, setup: RunSetup, can_run: bool) -> None:
        self._setup, fields = setup, setup.settings.fields
        names = shortened(", ".join(it.name for it in fields))
        self._start.setIconText(plain_entry(f"{names or 'no field'} ▾"))
        self.remove.setEnabled(bool(fields) and can_run)
        self.race.setEnabled(bool(fields) and can_run)
        self.shape.setEnabled(shape_named(setup.task.name) is not None)
        self.setVisible(setup.task.encoding.image is not None)
        self._show_drawing()
        if fields and not self._drawing:
            read = partial(self.kept.drawing_of, fields[0])
            self._files.run(read, partial(self._find, fields[0]))

    def start_from(self, name: str, drawing: Drawing, task: Problem, run: bool = True) -> None:
        def compiled() -> Field:
            check_fields([field := field_from_drawing(drawing, name)], task.encoding)
            _ = task.examples
            return field

        def arrive(field: Field) -> None:
            self._drawn = field, drawing
            self._files.run(partial(self.kept.note, field, drawing))
            self.chosen.emit((field,), task, run)

        self._worker.replace(compiled, arrive)

    @property
    def _drawing(self) -> Drawing | None:
        fields = self._setup.settings.fields
        return self._drawn[1] if self._drawn and fields[:1] == self._drawn[:1] else None

    def _find(self, field: Field, drawing: Drawing | None) -> None:
        if drawing and field in self._setup.settings.fields:
            self._drawn = field, drawing
            self._show_drawing()

    def _show_drawing(self) -> None:
        fields, drawing = self._setup.settings.fields, self._drawing
        lesson = lesson_of(fields[0].name, drawing) if drawing else ""
        self.hint.setText(lesson or (_DRAWN if fields else _BLANK))
        self.edit.setEnabled(drawing is not None)
        for each in self._buttons:
            each.setVisible(each.isEnabled())

    def _open(self, path: Path, suited: bool = False) -> None:
        task, name = self._setup.task, printable(path.stem)
        if task.encoding.image or suited:
            self._worker.replace(
                lambda: (
                    open_field(path),
                    built_in(task_for(path) or "find") if suited else task,
                ),
                lambda found: self.start_from(name, *found, run=False),
            )
        else:
            text = (
                f"A field needs a task whose input is an image, and {self._panel.title} has none."
            )
            offer = "Use an image task", partial(self._open, path, True)
            self._panel.said.emit(Notice(text, offer=offer))

    def _draw(self) -> None:
        self.editing_wanted.emit("", None)

    def _edit(self) -> None:
        self.editing_wanted.emit(self._setup.settings.fields[0].name, self._drawing)

    def _remove(self) -> None:
        self._worker.drop()
        self.chosen.emit((), self._setup.task, False)

    def _ask_for_shape(self) -> None:
        ask_for_shape(
            self._panel,
            self._setup.task.name,
            lambda cells: self._worker.replace(partial(finding, cells), self.shape_chosen.emit),
        )
