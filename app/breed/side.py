"""The side panel: the parent, and the user's options for its children."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QImage
from PySide6.QtWidgets import QCheckBox, QFrame, QSizePolicy, QWidget

from ovule.app.breed.parts import LOCK, ONLY, PartLockList
from ovule.app.breed.portrait import Portrait
from ovule.app.breed.session_controller import Snapshot
from ovule.app.widgets.controls import action, button, choice, column, label, row, slider
from ovule.app.widgets.tiles import RIM
from ovule.app.widgets.worker import Worker
from ovule.core.breeding.measures import looks_symmetric
from ovule.core.genome import Genome
from ovule.core.library import Steering

_WIDTH, _MARGIN = 264, 12
_COUNTS = (6, 12, 24, 40, 60)


class SidePanel(QFrame):
    colour_wanted = Signal()
    steered = Signal()
    """`steering()` may have a new answer."""

    def __init__(self, worker: Worker, judge: Worker) -> None:
        super().__init__()
        self._judge = judge
        self.setProperty("role", "side")
        self.setFixedWidth(_WIDTH)
        self.portrait, self.parts = Portrait(worker, _WIDTH - 2 * (_MARGIN + RIM)), PartLockList()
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
        self._aspects = {
            None: toggle("Everything", "Change anything"),
            "shape": toggle("Shape", "Change shapes, and keep the colours"),
            "colour": toggle("Colour", "Change colours, and keep the shapes"),
        }
        aspects = QActionGroup(self)
        for each in self._aspects.values():
            aspects.addAction(each)
        self._symmetry = toggle("Keep symmetry", "Give a symmetric parent only symmetric children")
        self.no_symmetry = label(role="hint")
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
        self.count.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        fold, more = QWidget(), toggle("More", "Grid size and Paper mode", symbol="tune-variant")
        self._more = more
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
            self.no_symmetry,
            fold,
            self.parts,
            None,
            margin=_MARGIN,
        )  # fmt: skip
        layout.setStretchFactor(self.portrait, 5)
        layout.setStretchFactor(self.parts, 4)
        self.setLayout(layout)
        self.show_snapshot(None)
        self.set_steering(Steering())
        for changed in (
            self.change.sliderReleased,
            self.parts.ticks_changed,
            aspects.triggered,
            self._symmetry.toggled,
            self._paper.toggled,
            self.count.currentIndexChanged,
        ):
            changed.connect(self.steered)
        self.change.valueChanged.connect(self._slide)

    def steering(self) -> Steering:
        lock, vary = self.parts.held()
        return Steering(
            strength=self.change.value() / 100,
            lock=lock,
            vary=vary,
            only=next(name for name, each in self._aspects.items() if each.isChecked()),
            keep_symmetry=self._symmetry.isChecked(),
            paper=self._paper.isChecked(),
            count=self.count.currentData(),
        )

    def set_steering(self, steering: Steering) -> None:
        """Call it once the parts that it names are on show."""
        with QSignalBlocker(self):
            self.change.setValue(round(100 * steering.strength))
            self.parts.tick(LOCK, steering.lock)
            self.parts.tick(ONLY, [steering.vary])
            self._aspects.get(steering.only, self._aspects[None]).setChecked(True)
            self._symmetry.setChecked(steering.keep_symmetry)
            self._paper.setChecked(steering.paper)
            nearest = min(_COUNTS, key=lambda count: abs(count - steering.count))
            self.count.setCurrentIndex(_COUNTS.index(nearest))
        if steering.paper:  # Or nothing would show why the other controls are off.
            self._more.setChecked(True)

    def hold(self, lock: Sequence[str], vary: str | None) -> None:
        """Lock more parts, or single one out. They may be parts of the parent that comes next."""
        if lock or vary:
            with QSignalBlocker(self):
                self.parts.expect(lock, vary)
                self._paper.setChecked(False)  # It would set them aside.

    def show_snapshot(self, snapshot: Snapshot | None) -> None:
        parents = [each.genome for each in snapshot.grid.parents] if snapshot else []
        self.parts.show_parts(parents, snapshot.steering if snapshot else Steering())
        self.parts.setVisible(bool(self.parts.rows))
        self._resting_caption = "Click a part to lock it" if self.parts.rows else ""
        if len(parents) > 1:
            self._resting_caption = f"The first of {len(parents)} parents"
        self.portrait.show_parent(
            next(iter(parents), None), snapshot.portrait if snapshot else QImage()
        )
        self._name_part("")
        is_grey = bool(parents) and all(genome.colour == "grey" for genome in parents)
        self.add_colour.setEnabled(is_grey)
        self._colour_button.setVisible(is_grey)
        self._judge_symmetry(parents)

    def _judge_symmetry(self, parents: list[Genome]) -> None:
        """The box stays usable, for the tiles that are bred next may have some."""

        def show(has_symmetry: bool) -> None:
            who = "These parents have" if len(parents) > 1 else "This parent has"
            self.no_symmetry.setText(f"{who} no symmetry to keep")
            self.no_symmetry.setVisible(not has_symmetry)

        if parents:
            self._judge.replace(lambda: any(map(looks_symmetric, parents)), show)
        else:
            self._judge.drop()
            self.no_symmetry.hide()

    def _slide(self) -> None:
        if not self.change.isSliderDown():
            self.steered.emit()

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
