"""The colours and the patterns of the selection."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from ovule.app.draw.painting import colour_of
from ovule.app.draw.swatch import paint_of
from ovule.app.edit.changes import Edit, on_each, recolouring
from ovule.app.edit.commands import EditCommands
from ovule.app.edit.document import PictureDocument
from ovule.app.edit.state import State, paint_from
from ovule.app.widgets.colour_picker import Chip, ColourPicker
from ovule.app.widgets.controls import (
    action,
    button,
    column,
    holding,
    label,
    plain_tip,
    row,
    slider,
)
from ovule.core import edit
from ovule.core.genome.roles import Pattern

_CHIPS_A_ROW, _MOST_CHIPS = 7, 14
_HINT = "With the arrow (V), click any colour in the picture to change it."


class PatternRow(QWidget):
    def __init__(self, document: PictureDocument, pattern: Pattern) -> None:
        super().__init__()
        self._document, self._pattern = document, pattern
        self._is_abandoned = False
        name = label(pattern.capitalize())
        name.setFixedWidth(66)
        self.strength = slider(f"Strength of the {pattern}", "How strongly it shows", 1, 100, 100)
        self.strength.setSingleStep(5)
        self.strength.setTracking(False)
        text, remove = f"Remove the {pattern}", partial(document.commit, self._edit(0))
        self.remove = button(action(self, text, text, remove, symbol="close"))
        self.setLayout(row(name, self.strength, self.remove))
        self.strength.sliderMoved.connect(self._try)
        self.strength.sliderReleased.connect(self._release)
        self.strength.valueChanged.connect(self._step)

    def show_strength(self, strength: float) -> None:
        if not self.strength.isSliderDown():
            with QSignalBlocker(self.strength):
                self.strength.setValue(round(100 * strength))

    def abandon(self) -> None:
        self._is_abandoned = self.strength.isSliderDown()

    def _edit(self, percent: int) -> Edit:
        pattern = self._pattern
        return on_each(lambda genome, name: edit.set_pattern(genome, name, pattern, percent / 100))

    def _try(self, percent: int) -> None:
        if not self._is_abandoned:
            self._document.sketch(self._edit(percent))

    def _release(self) -> None:
        before, after = self.strength.value(), self.strength.sliderPosition()
        is_dropped, self._is_abandoned = self._is_abandoned or before == after, False
        with QSignalBlocker(self.strength):
            self.strength.setSliderPosition(before if is_dropped else after)
            self.strength.setValue(before if is_dropped else after)
        if is_dropped:
            self._document.sketch(None)
        else:
            self._document.commit(self._edit(after))

    def _step(self, percent: int) -> None:
        """A run of arrow keys is one step."""
        self._document.commit(self._edit(percent), (self._pattern, self._document.selection))


class LookFields(QWidget):
    def __init__(self, document: PictureDocument, commands: EditCommands) -> None:
        super().__init__()
        self._document = document
        self._shown: State | None = None
        self.title, self._hint = label("", "heading", wrap=True), label(_HINT, "hint", wrap=True)
        # Or a long name would push the picker out of the panel.
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.picker = ColourPicker()
        self.chips = [Chip(f"Colour {index + 1}") for index in range(_MOST_CHIPS)]
        self.patterns = {each: PatternRow(document, each) for each in Pattern if each}
        grid = QGridLayout()
        grid.setSpacing(0)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(_CHIPS_A_ROW, 1)
        for index, chip in enumerate(self.chips):
            chip.setCheckable(True)
            chip.setFixedSize(32, 30)
            chip.clicked.connect(partial(document.in_turn, partial(self._choose, index)))
            grid.addWidget(chip, *divmod(index, _CHIPS_A_ROW))
        self._chips = holding(grid)
        self._rows = column(label("Patterns", "heading"), *self.patterns.values(), spacing=0)
        self._patterns = holding(self._rows)
        buttons = (button(each, text=True) for each in (commands.copy_look, commands.paste_look))
        self._buttons = holding(row(*buttons, None, spacing=2))
        cells = self.title, self._hint, self._chips, self.picker, self._patterns, self._buttons
        self.setLayout(column(*cells, spacing=8))
        self.picker.tried.connect(lambda colour: document.sketch(recolouring(paint_of(colour))))
        self.picker.chosen.connect(lambda colour: document.commit(recolouring(paint_of(colour))))
        self.picker.refused.connect(document.refused)
        document.changed.connect(self._follow)
        document.settled.connect(self._show)
        self._show()

    def abandon(self) -> None:
        """Give up a drag of the picker or of a slider."""
        self.picker.field.abandon()
        for each in self.patterns.values():
            each.abandon()
        self._document.sketch(None)
        self._show()

    def _choose(self, index: int) -> None:
        state = self._document.state
        if index < len(state.paints):
            self._document.show_selection(state._replace(paint=state.paints[index]))

    def _follow(self) -> None:
        if self._document.state is not self._shown:
            self._show()

    def _show(self) -> None:
        state = self._shown = self._document.state
        count = len(state.selection)
        self.title.setText(state.part or (f"{count} parts" if count else "Colour"))
        self._hint.setVisible(not state.paint)
        self._chips.setVisible(len(state.paints) > 1)
        self.picker.setVisible(bool(state.paint))
        self._buttons.setVisible(bool(count))
        for chip in self.chips[len(state.paints) :]:
            chip.hide()
        for chip, paint in zip(self.chips, state.paints, strict=False):
            chip.show_colour(colour_of(paint_from(paint.rgb)))
            chip.setToolTip(plain_tip(f"The colour of the {paint.pattern or paint.part}"))
            chip.setChecked(paint == state.paint)
            chip.show()
        if state.paint:
            self.picker.show_colour(colour_of(paint_from(state.paint.rgb)))
        strengths = {each.pattern: each.strength for each in reversed(state.patterns)}
        self._patterns.setVisible(bool(strengths))
        for pattern, each in self.patterns.items():
            each.setVisible(pattern in strengths)
        for pattern, strength in strengths.items():
            self._rows.removeWidget(self.patterns[pattern])
            self._rows.insertWidget(1, self.patterns[pattern])
            self.patterns[pattern].show_strength(strength)
