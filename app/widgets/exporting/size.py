"""The fields that give a sheet's size, in pixels or on paper."""

from collections.abc import Mapping

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from ovule.app.widgets.controls import action, button, choice, label, number, row
from ovule.app.widgets.exporting.fields import Field, Row, tick_box
from ovule.app.widgets.exporting.subject import Size
from ovule.core import limits
from ovule.core.framing import PRINT_DPI, Sheet, size_of, to_pixels

_CUSTOM = "Custom"
_UNITS = {"pixels": "px", "centimetres": "cm", "inches": "in"}
_LONGEST_INCHES = 200
_EXACT_DPI = {"mm": 254, "cm": 254, "in": 200}
"""At which every length that the fields can hold is a whole number of pixels."""

Preset = int | Sheet
"""A number is the longer side of a picture in its own shape."""


class SizeFields(QObject):
    """A size past the format's limit shrinks in shape. On paper, its resolution drops instead."""

    changed = Signal()

    def __init__(self, parent: QObject, presets: Mapping[str, Preset], shape: float) -> None:
        super().__init__(parent)
        self._presets, self._own_shape = presets, shape
        self.preset = choice("Size", dict.fromkeys([*presets, _CUSTOM]))
        self.preset.setMaxVisibleItems(self.preset.count())
        self.across, self.down = (number(n, 0.01, limits.PNG_SIDE, 2) for n in ("Width", "Height"))
        self.lock = tick_box("Keep this shape", "Width and height change together", ticked=True)
        self.units = choice("Units", _UNITS)
        self.resolution = number("Print resolution", 10, 4800, suffix=" dpi")
        self.resolution.setValue(PRINT_DPI)
        self.printed = label(role="hint")
        tip = "Swap width and height"
        turn = button(action(self, "Turn", tip, self._turn, symbol="phone-rotate-landscape"))
        self.rows: list[Row] = [
            ("Size", self.preset),
            ("Width", self.across),
            ("Height", self.down),
            ("", row(self.lock, None, turn)),
        ]
        self.paper_rows: list[Row] = [
            ("Units", self.units),
            ("Print at", self.resolution),
            ("", self.printed),
        ]
        self.remembered: list[Field] = [
            self.preset, self.units, self.resolution, self.across, self.down, self.lock
        ]  # fmt: skip
        self.pixels: Size = 1, 1
        self.dpi: float = PRINT_DPI
        self.is_reduced = self._is_turned = self._is_curves = False
        self._most: Size = limits.PNG_SIDE, limits.PNG_SIDE
        self._typed = Sheet(1, 1)
        """As the lock has it. Working its shape out from rounded sides would let it drift."""

    def start(self) -> None:
        """Call it once the fields have their remembered values."""
        self._typed = Sheet(self.across.value(), self.down.value(), self.unit)
        self.preset.currentIndexChanged.connect(self._choose_preset)
        self.across.valueChanged.connect(lambda width: self._type(width, None))
        self.down.valueChanged.connect(lambda height: self._type(None, height))
        for changed in (self.units.currentIndexChanged, self.resolution.valueChanged):
            changed.connect(self._update)
        self._show()

    @property
    def unit(self) -> str:
        return str(self.units.currentData())

    @property
    def is_own_shape(self) -> bool:
        return isinstance(self._presets.get(self.preset.currentText()), int) and not self._is_turned

    def limit(self, most: Size, is_curves: bool) -> None:
        """Curves on paper have no resolution, and get their size to the last digit."""
        self._most, self._is_curves = most, is_curves
        self._show()

    def set_own_shape(self, shape: float) -> None:
        """Only a size in the picture's own shape follows: paper lies one way for a whole set."""
        if self.is_own_shape:
            self._own_shape = shape
            self._show()

    def on_paper(self, width: float, height: float) -> str:
        """How large so many pixels print."""
        unit = "in" if self.unit == "in" else "cm"
        step = to_pixels(1, unit, self.dpi)
        return f"{width / step:,.1f} × {height / step:,.1f} {unit}"

    def _sheet(self) -> Sheet:
        preset = self._presets.get(self.preset.currentText(), self._typed)
        sheet = Sheet(*size_of(self._own_shape, preset)) if isinstance(preset, int) else preset
        if self._is_turned != (sheet.turns and self._own_shape > 1):
            return Sheet(sheet.height, sheet.width, sheet.unit)
        return sheet

    def _choose_preset(self) -> None:
        self._is_turned = False
        self._update()

    def _type(self, width: float | None, height: float | None) -> None:
        sheet = self._sheet()
        shape = sheet.width / sheet.height
        if not self.lock.isChecked():
            width, height = self.across.value(), self.down.value()
        width = width or self.down.value() * shape
        self._typed = Sheet(width, height or width / shape, self.unit)
        with QSignalBlocker(self.preset):
            self.preset.setCurrentText(_CUSTOM)
        self._choose_preset()

    def _turn(self) -> None:
        self._is_turned = not self._is_turned
        self._update()

    def _update(self) -> None:
        self._show()
        self.changed.emit()

    def _show(self) -> None:
        sheet = self._sheet()
        is_exact = self._is_curves and sheet.unit != "px"
        dpi = _EXACT_DPI[sheet.unit] if is_exact else self.resolution.value()
        self.resolution.setEnabled(not is_exact)
        width, height = (to_pixels(side, sheet.unit, dpi) for side in (sheet.width, sheet.height))
        scale = min(1, self._most[0] / width, self._most[1] / height)
        self.is_reduced = scale < 1 and not is_exact
        self.pixels = max(1, round(width * scale)), max(1, round(height * scale))
        self.dpi = dpi if sheet.unit == "px" else dpi * scale
        step, is_pixels = to_pixels(1, self.unit, self.dpi), self.unit == "px"
        longest = to_pixels(_LONGEST_INCHES, "in", self.dpi) / step
        for field, side in (self.across, width * scale), (self.down, height * scale):
            with QSignalBlocker(field):
                field.setDecimals(0 if is_pixels else 2)
                field.setRange(*((1, limits.PNG_SIDE) if is_pixels else (0.1, longest)))
                field.setSuffix(f" {self.unit}")
                field.setValue(side / step)
        if is_pixels:
            self.printed.setText(self.on_paper(*self.pixels))
        else:
            self.printed.setText("" if is_exact else "{:,} × {:,} pixels".format(*self.pixels))
        if self.preset.currentText() != _CUSTOM:
            self._typed = sheet._replace(turns=False)
