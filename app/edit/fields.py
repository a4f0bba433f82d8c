"""The copies of the selection, and what concerns the whole picture."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from ovule.app.draw.part_actions import MIRRORS
from ovule.app.draw.swatch import Swatch
from ovule.app.edit.changes import Edit, on_picture, with_copies
from ovule.app.edit.commands import EditCommands
from ovule.app.edit.document import PictureDocument
from ovule.app.edit.state import State
from ovule.app.widgets.controls import (
    action,
    button,
    choice,
    column,
    holding,
    label,
    number,
    row,
    section,
    with_menu,
)
from ovule.core import edit, limits
from ovule.core.drawing import Paint
from ovule.core.genome.roles import BACKGROUND


class PictureFields(QWidget):
    def __init__(
        self, document: PictureDocument, commands: EditCommands, region_tools: list[QAction]
    ) -> None:
        super().__init__()
        self._document = document
        self._shown: State | None = None
        self.mirror = choice("Mirror", MIRRORS)
        self.row = number("Copies in the row", 1, limits.COPIES, suffix=" copies")
        self.ring = number("Copies around the centre", 1, limits.COPIES, suffix=" copies")
        self.ring.setSpecialValueText("None")
        self.ground = Swatch("Flat ground", optional=False)
        tip = "Give the ground one colour, with no pattern"
        self.ground_action = action(self, "Flat &ground…", tip, self.ground.showMenu, "G")
        self.symmetries = QMenu("Make s&ymmetric", self)
        self.symmetries.addActions(commands.symmetries)
        tip = "Mirror one half, or make a kaleidoscope"
        opener = button(action(self, "Make symmetric", tip, symbol="butterfly-outline"), text=True)
        with_menu(opener, self.symmetries)
        self._copies = section("Copies", Mirror=self.mirror, Repeat=self.row, Radial=self.ring)
        self._page = holding(row(label("Flat ground", "heading"), None, self.ground))
        hint = label("A network has no parts to move, but you can draw on it.", "hint", wrap=True)
        brushes = [button(each, text=True) for each in region_tools]
        self._network = holding(
            column(
                label("Network", "heading"), hint,
                row(label("Brush areas to", "hint"), *brushes, None, spacing=0), row(opener, None),
            )
        )  # fmt: skip
        self.setLayout(column(self._copies, self._page, self._network, spacing=10))
        self.mirror.activated.connect(
            lambda: document.commit(with_copies(mirror=self.mirror.currentData()))
        )
        self.row.valueChanged.connect(lambda count: self._count("row", int(count)))
        self.ring.valueChanged.connect(lambda count: self._count("ring", int(count)))
        self.ground.tried.connect(lambda paint: document.sketch(paint and _flat_ground(paint)))
        self.ground.chosen.connect(lambda paint: document.commit(_flat_ground(paint)))
        self.ground.refused.connect(document.refused)
        self._gesture = 0
        for box in (self.row, self.ring):
            box.editingFinished.connect(self._end_gesture)
        document.changed.connect(self._follow)
        document.settled.connect(self._show)
        self._show()

    def _count(self, kind: str, count: int) -> None:
        """A run of values from one field is one step."""
        gesture = kind, self._document.selection, self._gesture
        self._document.commit(with_copies(**{kind: count}), gesture)

    def _end_gesture(self) -> None:
        self._gesture += 1

    def _follow(self) -> None:
        if self._document.state is not self._shown:
            self._show()

    def _show(self) -> None:
        state = self._shown = self._document.state
        is_network = state.is_network
        self._copies.setVisible(bool(state.placed))
        self._page.setVisible(bool(state.ground))
        self._network.setVisible(is_network)
        self.symmetries.menuAction().setEnabled(is_network)
        self.ground_action.setEnabled(bool(state.ground))
        self.ground.show_paint(None if is_network else state.ground)
        if state.placed:
            location = next(iter(state.placed.values())).location
            self.mirror.setCurrentIndex(self.mirror.findData(location.mirror))
            with QSignalBlocker(self.row), QSignalBlocker(self.ring):
                # Below "None" there is a value only for a row that has no end.
                self.row.setMinimum(0 if location.row is None else 1)
                self.row.setSpecialValueText("Fills the page" if location.row is None else "None")
                self.row.setValue(location.row or 0)
                self.ring.setValue(location.ring)


def _flat_ground(paint: Paint) -> Edit:
    return on_picture(edit.paint, BACKGROUND, paint[:3])
