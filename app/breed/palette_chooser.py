"""Choosing the colours that every child keeps to."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy

from ovule.app.breed.chooser import Chooser
from ovule.app.breed.palette_colours import HexField, PaletteChips
from ovule.app.breed.palette_strip import PaletteStrip
from ovule.app.widgets.controls import action, button, column, label, row
from ovule.app.widgets.dialogs import PICTURES, ask_to_open
from ovule.app.widgets.paths import path_of
from ovule.app.widgets.settings import settings
from ovule.app.widgets.worker import Worker
from ovule.core.breeding.palettes import palette_of
from ovule.core.errors import OvuleError
from ovule.core.files import suffixes
from ovule.core.files.palettes import read_palette
from ovule.core.genome import Genome
from ovule.core.palettes import BUILT_IN, parse_palette

Palette = tuple[str, ...]

_SETS_A_ROW = 3
_KINDS = {"Palettes and pictures": f"{' '.join(suffixes.PALETTE)} {PICTURES}"}
_OWN = "own palette"
"""The setting that keeps the last one made by hand or read from a file."""


class PaletteChooser(Chooser):
    def __init__(self, reader: Worker) -> None:
        tip = "Choose colours for all children, or drop a palette or a picture here"
        super().__init__("P&alette", tip, "Shift+P")
        self.colours: Palette = ()
        self._reader = reader
        self._parent: Genome | None = None
        act = partial(action, self)
        self._of_parent = act("Palette of the parent", "Keep to the parent's colours", self._sample)
        ask = partial(ask_to_open, self, "Open a palette", _KINDS, self.read)
        of_file = act("Palette from a file…", "Use a picture, or a .gpl or .hex file", ask)
        self._none = act("No palette", "Allow any colours", self._clear)
        self.entries += [self._of_parent, of_file, self._none]
        for each, text in zip(self.entries[1:], ("Parent's", "From a file…", "None"), strict=True):
            each.setIconText(text)

        self.chips, self.hex = PaletteChips(), HexField()
        self.note = label(role="hint", wrap=True)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        self.own = PaletteStrip("Your own last palette")
        self.own.setFixedWidth(88)
        self._own_label = label("yours", "hint")
        self.sets = [PaletteStrip(name.capitalize(), each) for name, each in BUILT_IN.items()]
        self._lay_out()
        for strip in (self.own, *self.sets):
            strip.clicked.connect(partial(self._choose_set, strip))
        self.chips.edited.connect(self._take)
        self.chips.refused.connect(self._refuse)
        self.hex.returnPressed.connect(lambda: self._take(self.hex.text()))
        self.opener.toggled.connect(lambda: self._show(self.colours))
        for target in (self, self.row):
            target.setAcceptDrops(True)
            target.installEventFilter(self)
        with suppress(OvuleError):
            self.own.show_colours(parse_palette(str(settings().value(_OWN, ""))))
        self._show(())

    def set_colours(self, colours: Palette) -> None:
        """Those of another session, for which no file that is still being read was meant."""
        self._reader.drop()
        self._show(colours)

    def set_parent(self, parent: Genome | None) -> None:
        had_one, self._parent = bool(self._parent), parent
        if had_one != bool(parent):
            self._show_state()

    def set_usable(self, is_usable: bool) -> None:
        if is_usable != self.row.isEnabled():
            super().set_usable(is_usable)
            self._show_state()

    def read(self, path: Path) -> None:
        self._fetch(partial(read_palette, path), self._take)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not self.row.isEnabled():
            return False
        if not (files := [url for url in event.mimeData().urls() if url.isLocalFile()]):
            return False
        event.acceptProposedAction()
        if event.type() == QEvent.Type.Drop:
            self.read(path_of(files[0]))
        return True

    def _lay_out(self) -> None:
        sources = [button(each) for each in self.entries[1:]]
        grid = QGridLayout()
        grid.setSpacing(2)
        for index, cell in enumerate((*self.sets, *sources)):
            grid.addWidget(cell, *divmod(index, _SETS_A_ROW))
            grid.setColumnStretch(index % _SETS_A_ROW, 1)
        for each in sources:
            each.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        heading = row(label("Palette", "heading"), None, self._own_label, self.own, self.done)
        layout = column(heading, grid, self.chips, self.hex, self.note, None, spacing=4)
        layout.setStretchFactor(self.chips, 1)
        self.setLayout(layout)

    def _choose_set(self, strip: PaletteStrip) -> None:
        self._choose(strip.colours)

    def _clear(self) -> None:
        self._choose(())

    def _sample(self) -> None:
        if self._parent:
            self._fetch(partial(palette_of, self._parent), self._choose)

    def _fetch(self, find: Callable[[], Palette], use: Callable[[Palette], object]) -> None:
        def job() -> Callable[[], object]:
            try:
                return partial(use, find())
            except OvuleError as error:
                return partial(self._refuse, error)

        self._reader.replace(job, lambda outcome: outcome())

    def _take(self, given: str | Palette) -> bool:
        """Colours of the user's own, which are remembered so that trying a set loses nothing."""
        try:
            colours = parse_palette(given)
        except OvuleError as error:
            self._refuse(error)
            return False
        if colours not in BUILT_IN.values():
            self.own.show_colours(colours)
            settings().setValue(_OWN, " ".join(colours))
        self._choose(colours)
        return True

    def _choose(self, colours: Palette) -> None:
        is_new = colours != self.colours
        self.set_colours(colours)
        if is_new:
            self.chosen.emit()

    def _finish(self) -> None:
        """What was typed counts, without Enter too."""
        if not self.hex.isModified() or self._take(self.hex.text()):
            super()._finish()

    def _refuse(self, error: Exception) -> None:
        self.opener.setChecked(self.row.isEnabled())
        self.hex.setModified(False)
        self._say(str(error), "problem")

    def _show(self, colours: Palette) -> None:
        self.colours = colours
        self.row.show_choice(colours=colours)
        self.chips.show_colours(colours)
        self.hex.setText(", ".join(colours))
        self.hex.setCursorPosition(0)
        for strip in (self.own, *self.sets):
            strip.setChecked(bool(colours) and strip.colours == colours)
        for each in (self.own, self._own_label):
            each.setVisible(bool(self.own.colours))
        self._show_state()

    def _show_state(self) -> None:
        is_usable = self.row.isEnabled()
        self._of_parent.setEnabled(is_usable and bool(self._parent))
        self._none.setEnabled(is_usable and bool(self.colours))
        if not self.colours:
            self._say("Choose a set, or add your own colours.")
        elif len(self.colours) == 1:
            self._say("Add a second colour to see a picture.")
        elif not self._parent:
            self._say("Breed a picture to see these colours.")
        else:
            self._say("Every child keeps to these colours.")

    def _say(self, text: str, role: str = "hint") -> None:
        self.note.setText(text)
        self.note.setProperty("role", role)
        self.note.style().polish(self.note)
