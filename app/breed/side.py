"""The side panel: the large view, and the user's options for the next children."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QEnterEvent, QImage
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from ovule.app.breed.caption import Caption
from ovule.app.breed.chooser import Chooser
from ovule.app.breed.closeup import Closeup
from ovule.app.breed.palette_chooser import PaletteChooser
from ovule.app.breed.parts import LOCK, ONLY, PartLockList
from ovule.app.breed.portrait import Portrait
from ovule.app.breed.session_controller import Snapshot
from ovule.app.breed.style_chooser import StyleChooser
from ovule.app.widgets.controls import action, button, check_box, choice, column, label, row, slider
from ovule.app.widgets.worker import Worker
from ovule.core.breeding import held_back
from ovule.core.breeding.measures import looks_symmetric
from ovule.core.genome import Genome
from ovule.core.library import Picture, Ref, Steering
from ovule.core.library.grid_breeder import options_for
from ovule.core.parts.fills import has_body

_MARGIN = 12
_LEAST_SIDE, _MOST_SIDE = 240, 520
_ACROSS, _DOWN = 0.24, 0.43
"""The most that the large view takes of the workspace's width and height."""
_COUNTS = (6, 12, 24, 40, 60)


class SidePanel(QFrame):
    colour_wanted = Signal()
    look_chosen = Signal()
    """A palette, a style or a ban, whose effect the grid should show."""
    chooser_closed = Signal()
    steered = Signal()
    """`steering()` may have a new answer."""

    def __init__(self, new_worker: Callable[[], Worker]) -> None:
        super().__init__()
        self._judge, self._lock_judge = new_worker(), new_worker()
        self._parents: Sequence[Picture] = ()
        self._parent: Genome | None = None
        self._has_session = False
        self.setProperty("role", "side")
        self.portrait, self.parts = Portrait(new_worker(), new_worker()), PartLockList()
        self.portrait.setMinimumHeight(90)
        self.closeup = Closeup(new_worker(), self.portrait.picture_side)
        self.caption = Caption()
        self._resting_caption = self._child_caption = ""
        self.closeup.changed.connect(self._show_child)
        self.portrait.wanted.connect(self.closeup.clear)
        self.portrait.pixels_changed.connect(self.closeup.refresh)
        self.portrait.part_hovered.connect(self._name_part)
        self.portrait.part_clicked.connect(self._lock)
        self.parts.pointed_at.connect(self.portrait.light)

        act, toggle = partial(action, self), partial(action, self, checkable=True)
        self.change = slider("Change", "How much children differ from their parents", 0, 100, 50)
        self._aspects = {
            None: toggle("Everything", "Change anything"),
            "body": toggle("Body", "Grow, multiply and lose parts, and keep the rest"),
            "shape": toggle("Shape", "Change shapes, and keep the colours"),
            "colour": toggle("Colour", "Change colours, and keep the shapes"),
        }
        aspects = QActionGroup(self)
        for each in self._aspects.values():
            aspects.addAction(each)
        self._symmetry = toggle("Keep symmetry", "Give a symmetric parent only symmetric children")
        self._grey = toggle("Keep grey", "Give a grey drawing only grey children")
        self._grey_box = check_box(self._grey)
        self.no_symmetry = label(role="hint")
        self.held_back = label(role="hint", wrap=True)
        self.palettes, self.styles = PaletteChooser(new_worker()), StyleChooser(new_worker())
        self.choosers: tuple[Chooser, ...] = self.palettes, self.styles
        self._paper = toggle("Paper mode", "Plain NEAT at the paper's settings, with no filtering")
        self.add_colour = act(
            "Add colour", "Breed in colour", self.colour_wanted.emit, "C", symbol="palette"
        )
        self._colour_button = _wide_button(self.add_colour)
        self._colour_button.setProperty("role", "card")
        self.entries: list[QAction | None] = [
            self.add_colour, *self.palettes.entries, None, *self.styles.entries, None,
            *aspects.actions(), None, self._symmetry, self._grey, self._paper,
        ]  # fmt: skip
        self.count = choice("Pictures in the next grid", {f"{n} pictures": n for n in _COUNTS})
        self.count.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        fold, more = QWidget(), toggle("More", "Grid size and Paper mode", symbol="tune-variant")
        self._more = more
        fold.setLayout(row(check_box(self._paper), None, self.count))
        fold.hide()
        more.toggled.connect(fold.setVisible)
        for control in (self.change, self.parts, aspects, self._symmetry, self._grey):
            self._paper.toggled.connect(control.setDisabled)
        self._paper.toggled.connect(self._enable_choosers)
        subtle, wild = label("subtle", "hint"), label("wild", "hint")
        controls = column(
            row(label("Change:", "heading"), subtle, self.change, wild),
            row(*map(_wide_button, aspects.actions()), spacing=0),
            row(self.palettes.row, self.styles.row),
            row(self._colour_button, self._grey_box),
            row(check_box(self._symmetry), None, _slim(button(more, text=True))),
            self.no_symmetry,
            fold,
            self.parts,
            self.held_back,  # Below, or it would push a box away from under the pointer.
            None,
            spacing=4,
        )  # fmt: skip
        # The list takes what is left, so that a note's coming and going leaves the view still.
        controls.setStretchFactor(self.parts, 1)
        self._controls = QWidget()
        self._controls.setLayout(controls)
        for chooser in self.choosers:
            chooser.hide()
            chooser.opener.toggled.connect(partial(self._show_chooser, chooser))
            chooser.chosen.connect(self.steered)
            chooser.chosen.connect(self.look_chosen)
        layout = column(self.portrait, self.caption, self._controls, *self.choosers, spacing=2)
        layout.setContentsMargins(_MARGIN, _MARGIN - 4, _MARGIN, 4)
        for page in (self._controls, *self.choosers):
            layout.setStretchFactor(page, 1)
        self.setLayout(layout)
        self.fit(QSize())
        self.set_steering(Steering())
        self.show_snapshot(None)
        for changed in (
            self.change.sliderReleased,
            self.parts.ticks_changed,
            aspects.triggered,
            self._symmetry.toggled,
            self._grey.toggled,
            self._paper.toggled,
            self.count.currentIndexChanged,
        ):
            changed.connect(self.steered)
        self.change.valueChanged.connect(self._slide)
        self.palettes.chosen.connect(self._show_styles)
        self.steered.connect(self._judge_locks)

    def fit(self, workspace: QSize) -> None:
        """The large view grows with the window."""
        side = min(_ACROSS * workspace.width(), _DOWN * workspace.height(), _MOST_SIDE)
        side = max(round(side), _LEAST_SIDE)
        self.setFixedWidth(side + 2 * _MARGIN)
        self.portrait.set_side(side)

    def steering(self) -> Steering:
        lock, vary = self.parts.held()
        return Steering(
            strength=self.change.value() / 100,
            lock=lock,
            vary=vary,
            only=next(name for name, each in self._aspects.items() if each.isChecked()),
            keep_symmetry=self._symmetry.isChecked(),
            keep_grey=self._grey.isChecked(),
            paper=self._paper.isChecked(),
            count=self.count.currentData(),
            palette=self.palettes.colours,
            style=self.styles.style_name,
            ban=self.styles.ban,
        )

    def set_steering(self, steering: Steering) -> None:
        """Call it once the parts that it names are on show."""
        with QSignalBlocker(self):
            self.change.setValue(round(100 * steering.strength))
            self.parts.tick(LOCK, steering.lock)
            self.parts.tick(ONLY, [steering.vary])
            self._aspects.get(steering.only, self._aspects[None]).setChecked(True)
            self._symmetry.setChecked(steering.keep_symmetry)
            self._grey.setChecked(steering.keep_grey)
            self._paper.setChecked(steering.paper)
            nearest = min(_COUNTS, key=lambda count: abs(count - steering.count))
            self.count.setCurrentIndex(_COUNTS.index(nearest))
            self.palettes.set_colours(steering.palette)
            self.styles.set_choice(steering.style, steering.ban)
        self._show_styles()
        self._judge_locks()
        if steering.paper:  # Or nothing would show why the other controls are off.
            self._more.setChecked(True)

    def hold(self, lock: Sequence[str], vary: str | None) -> None:
        """Lock more parts, or single one out. They may be parts of the parent that comes next."""
        if lock or vary:
            with QSignalBlocker(self):
                self.parts.expect(lock, vary)
                self._paper.setChecked(False)  # It would set them aside.

    def show_snapshot(self, snapshot: Snapshot | None) -> None:
        self._parents = snapshot.grid.parents if snapshot else ()
        self._has_session = bool(snapshot)
        self._enable_choosers()
        parents = [each.genome for each in self._parents]
        self.parts.show_parts(parents, snapshot.steering if snapshot else Steering())
        self.parts.setVisible(bool(self.parts.rows))
        who = f"{len(parents)} parents" if len(parents) > 1 else "The parent" if parents else ""
        self._resting_caption = f"{who}. Click a part to lock it." if self.parts.rows else who
        self.portrait.show_parents(self._parents, snapshot.portraits if snapshot else [])
        self.closeup.show_snapshot(snapshot)
        self._name_part("")
        is_grey = bool(parents) and all(genome.colour == "grey" for genome in parents)
        self.add_colour.setEnabled(is_grey)
        self._colour_button.setVisible(is_grey)
        self._grey_box.setVisible(any(each.colour == "grey" and each.parts for each in parents))
        self._judge_symmetry(parents)
        self._judge.run(lambda: any(map(has_body, parents)), self._allow_body)
        self._judge_locks()

    def mark(self, current: Ref | None) -> None:
        self.portrait.mark(current)
        self.closeup.follow_current(current)
        # Of several parents, the choosers take the current one.
        found = [each for each in self._parents if each.ref == current] or self._parents
        self._parent = found[0].genome if found else None
        self.palettes.set_parent(self._parent)
        self._show_styles()

    def enterEvent(self, event: QEnterEvent) -> None:
        self.closeup.clear()

    def _enable_choosers(self) -> None:
        for chooser in self.choosers:
            chooser.set_usable(self._has_session and not self._paper.isChecked())

    def _show_chooser(self, chooser: Chooser, is_open: bool) -> None:
        for other in self.choosers:
            if is_open and other is not chooser:
                other.opener.setChecked(False)
        (self._controls if is_open else chooser).hide()
        (chooser if is_open else self._controls).show()
        if is_open:
            chooser.setFocus()
        else:
            self.chooser_closed.emit()

    def _show_styles(self) -> None:
        self.styles.show_parent(self._parent, self.palettes.colours)

    def _show_child(self, image: QImage, caption: str) -> None:
        self.portrait.show_child(image)
        self._child_caption = caption
        self._name_part("")

    def _judge_locks(self) -> None:
        def show(sentence: str) -> None:
            self.held_back.setText(sentence)
            self.held_back.setVisible(bool(sentence))

        steering, parents = self.steering(), [each.genome for each in self._parents]
        if parents and steering.lock:
            self._lock_judge.replace(partial(held_back, parents, options_for(steering)), show)
        else:
            self._lock_judge.drop()
            show("")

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

    def _allow_body(self, is_possible: bool) -> None:
        body = self._aspects["body"]
        body.setEnabled(is_possible)
        self.styles.allow_styles(is_possible)
        if body.isChecked() and not is_possible:
            self._aspects[None].trigger()

    def _slide(self) -> None:
        if not self.change.isSliderDown():
            self.steered.emit()

    def _lock(self, name: str) -> None:
        if self.parts.isEnabled():
            self.parts.toggle_lock(name)
            self._name_part(name)

    def _name_part(self, name: str) -> None:
        state = " (locked)" if name in self.parts.ticked(LOCK) else ""
        self.caption.setText(name + state if name else self._child_caption or self._resting_caption)


def _wide_button(source: QAction) -> QWidget:
    made = _slim(button(source, text=True))
    made.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return made


def _slim(made: QWidget) -> QWidget:
    """Every pixel that these rows leave goes to the list of parts."""
    made.setProperty("slim", True)
    return made
