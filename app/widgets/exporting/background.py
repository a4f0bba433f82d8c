"""The fields that say what of a picture shows: its background, its parts, its outline, repeats."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QComboBox, QMenu

from ovule.app.widgets.colour_picker import Chip, ColourPicker
from ovule.app.widgets.controls import choice, label, row, with_menu
from ovule.app.widgets.exporting.fields import Field, Row, rule_out, tick_box
from ovule.app.widgets.exporting.preview import Preview
from ovule.core.files.options import AUTO, RenderOptions
from ovule.core.files.suffixes import SHADER
from ovule.core.genome import Genome
from ovule.core.genome.lookup import paints_in
from ovule.core.rendering.cutouts import has_background

_REPEATS = {"No": None, "Seamless, straight": "straight", "Seamless, half-drop": "half-drop"}
_CHIP_HEIGHT = 28
_PARTS_WIDTH = 12
"""In letters. A long name is cut short, and does not widen the dialog."""


class Wish(Enum):
    """What a user may ask for, and a format may lack."""

    ALPHA = auto()
    KEY = auto()
    LAYERS = auto()
    OUTLINE = auto()


class Format(NamedTuple):
    suffix: str
    grants: frozenset[Wish] = frozenset()


_NEEDS = {
    Wish.ALPHA: "It holds no transparency",
    Wish.KEY: "A colour can be keyed out of pixels only",
    Wish.LAYERS: "Its parts are groups already",
    Wish.OUTLINE: "An outline needs SVG or PDF",
}


class BackgroundFields(QObject):
    """They and the format rule each other out, so that whatever can be chosen can be written."""

    changed = Signal()

    def __init__(self, preview: Preview, genomes: Sequence[Genome], is_still: bool) -> None:
        """Only a still picture is offered as layers, repeats or an outline."""
        super().__init__(preview)
        self._preview, self._is_morph = preview, False
        self._count = len(genomes)
        self._networks = self._own_networks = sum(not has_background(each) for each in genomes)
        self._key = AUTO
        self.transparent = tick_box("Transparent", "Leave the background out")
        self.transparent.setMinimumHeight(_CHIP_HEIGHT)  # So that no row moves when the chip comes.
        self.chip, self._picker = Chip("Colour to key out", width=30), ColourPicker()
        self.chip.setToolTip("The colour to key out; at first, the one at the picture's edges")
        self.chip.setProperty("slim", True)
        with_menu(self.chip, menu := QMenu(self.chip))
        self._picker.join(menu)
        menu.addAction("The colour at the edges").triggered.connect(lambda: self.key_out(None))
        self.note = label(role="hint", wrap=True)
        self.parts = choice("Parts", {"All together": None})
        self.parts.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.parts.setMinimumContentsLength(_PARTS_WIDTH)
        if is_still and len(genomes) == 1 and not self._networks:
            self.parts.addItem("Each as a layer, in a folder", Wish.LAYERS)
        for name in _shared_parts(genomes) if not self._networks else ():
            self.parts.addItem("Only " + " ".join(name.split()), name)
        self.repeat = choice("Repeat", _REPEATS)
        self.repeat.setToolTip("A tile that joins up, for textiles and wallpaper")
        self.outline = tick_box("Outline only (SVG, PDF)", "Closed lines, for a plotter or cutter")
        self.rows: list[Row] = [("Background", row(self.transparent, None, self.chip))]
        self.rows += [("Parts", self.parts)]
        self.remembered: list[Field] = [self.transparent]
        self.still_rows: list[Row] = [("Repeat", self.repeat), ("", self.outline)]
        if is_still:
            self.rows += self.still_rows
            self.remembered += [self.repeat, self.outline]
        for changed in (
            self.transparent.toggled, self.outline.toggled,
            self.parts.currentIndexChanged, self.repeat.currentIndexChanged,
        ):  # fmt: skip
            changed.connect(self.changed)
        self._picker.chosen.connect(self.key_out)
        self._picker.refused.connect(lambda error: self.note.setText(str(error)))

    @property
    def wants_layers(self) -> bool:
        return self.parts.currentData() is Wish.LAYERS

    def suit_morph(self, has_grounds: bool | None) -> None:
        """None is for no morph. Parts come and go in one, so none can be chosen."""
        self._is_morph = has_grounds is not None
        self._networks = int(not has_grounds) if self._is_morph else self._own_networks

    def applied(self, options: RenderOptions) -> RenderOptions:
        is_keyed = Wish.KEY in self._wishes()
        return replace(
            options,
            transparent=self.transparent.isChecked() and self._networks < self._count,
            key=self._key if is_keyed else None,
            part=None if self.wants_layers else self.parts.currentData(),
            tile=self.repeat.currentData(),
            outline=self.outline.isChecked(),
        )

    def reconcile(self, name: str, form: Format) -> None:
        """Disable what the format, the picture or another choice rules out."""
        has_alpha, can_key = Wish.ALPHA in form.grants, Wish.KEY in form.grants
        with QSignalBlocker(self):
            _allow(self.outline, Wish.OUTLINE in form.grants and not self._networks)
            is_outline = self.outline.isChecked()
            can_clear = has_alpha and (can_key or not self._networks)
            _allow(self.transparent, can_clear and not is_outline)
            rule_out(self.parts, {w: why for w, why in _NEEDS.items() if w not in form.grants})
            self.parts.setEnabled(has_alpha and self.parts.count() > 1 and not self._is_morph)
            if not self.parts.isEnabled():
                self.parts.setCurrentIndex(0)
            if isinstance(self.parts.currentData(), str):
                _allow(self.transparent, False)
        is_keyed = Wish.KEY in self._wishes()
        self.chip.setVisible(is_keyed)
        self._preview.set_picking(is_keyed)
        self.note.setText(self._advice(name, has_alpha, can_key))
        self.note.setVisible(bool(self.note.text() and form.suffix not in SHADER))

    def objections(self, formats: Mapping[str, Format]) -> dict[object, str]:
        """By name, why each format cannot hold what is chosen."""
        wishes = self._wishes()
        return {
            name: next((why for wish, why in _NEEDS.items() if wish in wishes - form.grants), "")
            for name, form in formats.items()
        }

    def _wishes(self) -> set[Wish]:
        is_clear = self.transparent.isChecked()
        wished = {
            Wish.ALPHA: is_clear or self.parts.currentIndex(),
            Wish.KEY: is_clear and self._networks,
            Wish.LAYERS: self.wants_layers,
            Wish.OUTLINE: self.outline.isChecked(),
        }
        return {wish for wish, is_wished in wished.items() if is_wished}

    def _advice(self, name: str, has_alpha: bool, can_key: bool) -> str:
        if not has_alpha:
            return f"{name} holds no transparency."
        if not self._networks:
            return ""
        who = "A network" if self._count > 1 else "This morph" if self._is_morph else "This network"
        lacks = f"{who} has no background to remove"
        if not can_key:
            return f"{lacks}, and {name} cannot key out a colour."
        if self.transparent.isChecked():
            return f"{lacks}, so a colour is keyed out. Click another in the preview."
        return f"{lacks}, but Transparent keys out a colour."

    def key_out(self, colour: QColor | None) -> None:
        if Wish.KEY in self._wishes():
            self._key = colour.name() if colour else AUTO
            self.chip.show_colour(colour)
            self._picker.show_colour(colour or QColor("white"))
            self.changed.emit()


def _allow(box: QCheckBox, is_allowed: bool) -> None:
    box.setEnabled(is_allowed)
    box.setChecked(is_allowed and box.isChecked())


def _shared_parts(genomes: Sequence[Genome]) -> list[str]:
    """Those that every picture has, and that paint something in the first."""
    shown = {paint.part for paint in paints_in(genomes[0])}
    shown |= {part.module for part in genomes[0].parts if part.name in shown}
    shared = shown.intersection(*({part.name for part in each.parts} for each in genomes))
    return [part.name for part in genomes[0].parts if part.name in shared]
