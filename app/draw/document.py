"""The drawing being edited, its selection and its history."""

from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from PySide6.QtCore import QObject

from ovule.app.draw.editable import Editable
from ovule.app.widgets.history import Change
from ovule.core import limits
from ovule.core.drawing import Drawing, Item, Page
from ovule.core.drawing.copies import check_copies
from ovule.core.drawing.editing import names_in, outermost
from ovule.core.drawing.model import shapes_in
from ovule.core.drawing.naming import with_unique_names
from ovule.core.errors import OvuleError
from ovule.core.text import printable

BLANK = Drawing(Page(0, 0, 400, 400))


class DrawingOrigin(NamedTuple):
    """Which piece of work this is, and what of it is safe elsewhere."""

    name: str
    key: str
    """Names its draft."""
    saved: Drawing | None
    path: Path | None = None


class State(NamedTuple):
    drawing: Drawing
    selection: frozenset[str]
    key: str


class Document(Editable[Drawing]):
    """Starting another drawing is a step like any other, so that it too can be undone."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, BLANK)
        self._state = State(BLANK, frozenset(), uuid4().hex)
        self.sources = {self._state.key: DrawingOrigin("Untitled", self._state.key, BLANK)}
        self._latest: dict[str, State] = {}

    @property
    def key(self) -> str:
        return self._state.key

    @property
    def source(self) -> DrawingOrigin:
        return self.sources[self._state.key]

    @property
    def selection(self) -> frozenset[str]:
        return self._state.selection

    @property
    def selected(self) -> list[Item]:
        return outermost(self.drawing.items, self.selection)

    @property
    def is_unsaved(self) -> bool:
        return self._state.drawing != self.source.saved

    @property
    def is_sketching(self) -> bool:
        return self.drawing is not self._state.drawing

    def start(self, drawing: Drawing, name: str, path: Path | None = None, draft: str = "") -> None:
        """Switch to another drawing. One that comes from a `draft` is not saved anywhere."""
        self.leaving.emit()
        drawing, key = with_unique_names(drawing), draft or uuid4().hex
        self.sources[key] = DrawingOrigin(printable(name), key, None if draft else drawing, path)
        self._step(State(drawing, frozenset(), key), None)

    def resume(self, drawing: Drawing) -> bool:
        """Go back to the piece of work that was left like this. Tells whether there is one."""
        left = (each for each in reversed(self._latest.values()) if each.drawing == drawing)
        if drawing != self.drawing and (state := next(left, None)):
            self.leaving.emit()
            self._step(state, None)
        return drawing == self.drawing

    def select(self, names: Iterable[str]) -> None:
        self._state = self._state._replace(selection=frozenset(names))
        self.changed.emit()

    def sketch(self, drawing: Drawing | None) -> None:
        self.drawing = drawing or self._state.drawing
        self.changed.emit()

    def commit(self, drawing: Drawing, gesture: Hashable = None) -> None:
        try:
            if len(shapes_in(drawing.items)) > limits.SHAPES:
                raise OvuleError(f"A drawing can hold {limits.SHAPES:,} shapes at most.")
            check_copies(drawing.items, drawing.page)
        except OvuleError as error:
            self.refused.emit(error)
            drawing = self._state.drawing
        if drawing == self._state.drawing:
            self.sketch(None)
            return
        names = names_in(drawing)
        # What is new inside a selected module is selected already.
        wanted = (names - names_in(self._state.drawing)) | self.selection
        new = {item.name for item in outermost(drawing.items, wanted)} - self.selection
        self._step(
            State(drawing, frozenset(new or self.selection & names), self._state.key), gesture
        )

    def _step(self, state: State, gesture: Hashable) -> None:
        self.history.push(Change(self._show, self._state, state, gesture))

    def _show(self, state: State) -> None:
        self._state = self._latest[state.key] = state
        self.sketch(None)
        self.settled.emit()
