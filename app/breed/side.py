"""The side panel: the parent, and the user's wishes for its children."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QImage
from PySide6.QtWidgets import QCheckBox, QFrame, QSizePolicy, QWidget

from ovule.app.breed.keeper import Scene
from ovule.app.breed.parts import LOCK, ONLY, PartList
from ovule.app.breed.portrait import Portrait
from ovule.app.widgets.controls import action, button, choice, column, label, row, slider
from ovule.app.widgets.worker import Worker
from ovule.core.breeding import Wishes

_WIDTH, _MARGIN = 264, 12
_COUNTS = (6, 12, 24, 40, 60)


class SidePanel(QFrame):
    colour_wanted = Signal()

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.setProperty("role", "side")
        self.setFixedWidth(_WIDTH)
        self.portrait, self.parts = Portrait(worker), PartList()
        self.portrait.setMinimumHeight(110)
        self.portrait.setMaximumHeight(_WIDTH - 2 * _MARGIN)
        self.caption = label(role="hint")
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._resting_caption = ""
        self.portrait.part_hovered.connect(self._name_part)
        self.portrait.part_clicked.connect(self._lock)
        self.parts.pointed_at.connect(self.portrait.light)

        act, toggle = partial(action, self), partial(action, self, checkable=True)
        self.change = slider("Change", "How much children differ from their parents", 0, 100, 50)
        self._everything = toggle("Everything", "Change anything")
        self._shape = toggle("Shape", "Change shapes, and keep the colours")
        self._colour = toggle("Colour", "Change colours, and keep the shapes")
        aspects = QActionGroup(self)
        for each in (self._everything, self._shape, self._colour):
            aspects.addAction(each)
        self._everything.setChecked(True)
        self._symmetry = toggle("Keep symmetry", "Give a symmetric parent only symmetric children")
        self._paper = toggle("Paper mode", "Plain NEAT at the paper's settings, with no filtering")
        self.add_colour = act(
            "Add colour", "Breed in colour", self.colour_wanted.emit, "C", symbol="palette"
        )
        self._colour_button = button(self.add_colour, text=True)
        self._colour_button.setProperty("role", "card")
        self._colour_button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.entries: list[QAction | None] = [
            self.add_colour, None, *aspects.actions(), None, self._symmetry, self._paper
        ]  # fmt: skip
        self.count = choice("Pictures in the next grid", {f"{n} pictures": n for n in _COUNTS})
        self.count.setCurrentIndex(_COUNTS.index(24))
        self.count.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        fold, more = QWidget(), toggle("More", "Grid size and Paper mode", symbol="tune-variant")
        fold.setLayout(row(_check_box(self._paper), None, self.count))
        fold.hide()
        more.toggled.connect(fold.setVisible)
        for control in (self.change, self.parts, aspects, self._symmetry):
            self._paper.toggled.connect(control.setDisabled)
        subtle, wild = label("subtle", "hint"), label("wild", "hint")
        layout = column(
            self.portrait,
            self.caption,
            self._colour_button,
            row(label("Change:", "heading"), subtle, self.change, wild),
            row(*map(button, aspects.actions()), spacing=2),
            row(_check_box(self._symmetry), None, button(more, text=True)),
            fold,
            self.parts,
            None,
            margin=_MARGIN,
        )  # fmt: skip
        layout.setStretchFactor(self.portrait, 5)
        layout.setStretchFactor(self.parts, 4)
        self.setLayout(layout)
        self.show_scene(None)

    def portrait_side(self) -> int:
        return round((_WIDTH - 2 * _MARGIN) * self.devicePixelRatioF())

    def wishes(self, add_colour: bool = False) -> Wishes:
        if self._paper.isChecked() and not add_colour:
            return Wishes(paper=True)
        only_shape = self._shape.isChecked() and not add_colour
        return Wishes(
            strength=self.change.value() / 100,
            lock=self.parts.ticked(LOCK),
            vary=next(iter(self.parts.ticked(ONLY)), None),
            only="colour" if self._colour.isChecked() else "shape" if only_shape else None,
            keep_symmetry=self._symmetry.isChecked(),
            add_colour=add_colour,
        )

    def start_afresh(self) -> None:
        """What was wished for one family's parts means nothing for another's."""
        self.parts.show_parts([])
        self._everything.setChecked(True)

    def show_scene(self, scene: Scene | None) -> None:
        parents = [each.genome for each in scene.grid.parents] if scene else []
        self.parts.show_parts(parents)
        self.parts.setVisible(bool(self.parts.rows))
        self._resting_caption = "Click a part to lock it" if self.parts.rows else ""
        if len(parents) > 1:
            self._resting_caption = f"The first of {len(parents)} parents"
        self.portrait.show_parent(next(iter(parents), None), scene.portrait if scene else QImage())
        self._name_part("")
        is_grey = bool(parents) and all(genome.colour == "grey" for genome in parents)
        self.add_colour.setEnabled(is_grey)
        self._colour_button.setVisible(is_grey)

    def _lock(self, name: str) -> None:
        if self.parts.isEnabled():
            self.parts.toggle_lock(name)
            self._name_part(name)

    def _name_part(self, name: str) -> None:
        state = " (locked)" if name in self.parts.ticked(LOCK) else ""
        self.caption.setText(name + state if name else self._resting_caption)


def _check_box(source: QAction) -> QCheckBox:
    box = QCheckBox(source.text())
    box.setToolTip(source.toolTip())
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.toggled.connect(source.setChecked)
    source.toggled.connect(box.setChecked)
    source.enabledChanged.connect(box.setEnabled)
    return box
