"""Each sheet's field: as it was drawn, as it is now, and the difference."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from ovule.app.grow.display_data import DisplayData
from ovule.app.grow.fitted import ElidedHint, Picture
from ovule.app.widgets.controls import action, button, column, holding, label, row, scrolling
from ovule.app.widgets.view_painting import heat_image
from ovule.core.substrate.field_responses import FieldChange

_HEADINGS, _ROW = 52, 84
_PICTURES = {
    "drawn": "The field that the run started from. Blue excites, and orange inhibits.",
    "now": "The field of the network on show",
    "change": "Now less as drawn, with both at the same strength",
}


class FieldRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title = ElidedHint()
        self.breed = action(self, "Breed", "Send this field to Breed as a picture")
        self.pictures = [Picture(name) for name in _PICTURES]
        cells = row(spacing=4)
        for picture, tip in zip(self.pictures, _PICTURES.values(), strict=True):
            picture.setMinimumSize(36, 56)
            picture.setToolTip(tip)
            cells.addWidget(picture, 1)
        breed = button(self.breed, role="card")
        breed.setStyleSheet("padding: 0 6px")
        heading = row(self.title, breed)
        heading.setStretch(0, 1)
        self.setLayout(column(cells, heading, spacing=2))

    def show_change(self, title: str, change: FieldChange) -> None:
        _, drawn, now = change
        self.title.setText(title)
        shown = drawn, now, None if drawn is None else now - drawn
        for picture, cells in zip(self.pictures, shown, strict=True):
            picture.words = "–"
            picture.show_image(None if cells is None else heat_image(cells))


class FieldCard(QFrame):
    breeding_wanted = Signal(int)
    """The number of one of the `changes`."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.changes: list[FieldChange] = []
        self.rows: list[FieldRow] = []
        self._column = column(None, spacing=6)
        scroller = scrolling(holding(self._column))
        captions = [label(name, "hint") for name in _PICTURES]
        for each in captions:
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        heads = column(label("Fields", "heading"), row(*captions), spacing=4)
        self.setLayout(column(heads, scroller, margin=10, spacing=0))
        self.hide()

    def show_changes(self, display: DisplayData | None, changes: list[FieldChange]) -> None:
        self.changes = changes
        for at in range(len(self.rows), len(changes)):
            self.rows.append(made := FieldRow())
            made.breed.triggered.connect(partial(self._ask_to_breed, at))
            self._column.insertWidget(at, made)
        for at, each in enumerate(self.rows):
            each.setVisible(at < len(changes))
            if display and at < len(changes):
                mapping = changes[at].mapping
                name = display.diagram.sheets[mapping.target].name
                turn = f", turned {mapping.turn:.0f}°" if mapping.turn else ""
                each.show_change(name + turn, changes[at])
        # A lone field leaves the rest of the room to the CPPN.
        self.setMaximumHeight(_HEADINGS + _ROW * len(changes))
        self.setVisible(bool(changes))

    def _ask_to_breed(self, at: int) -> None:
        self.breeding_wanted.emit(at)
