"""Choosing a picture's size, framing and format."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from ovule.app.widgets.controls import action, button, choice, label, number, row
from ovule.app.widgets.exporting.form import ExportDialog, tick_box
from ovule.app.widgets.exporting.queue import Write
from ovule.app.widgets.exporting.subject import Size, Subject
from ovule.app.widgets.images import to_image
from ovule.app.widgets.worker import Worker
from ovule.core import limits
from ovule.core.files.pictures import save_picture
from ovule.core.genome import Genome
from ovule.core.rendering import View, render, size_of

_MM_AN_INCH = 25.4


class _Paper(NamedTuple):
    """In millimetres, so that its pixels follow the print resolution."""

    short: int
    long: int


_CUSTOM = "Custom"
_PRESETS: dict[str, int | Size | _Paper | None] = {
    "Its own shape, medium": 2048,
    "Its own shape, large": 8192,
    "Screen (Full HD)": (1920, 1080),
    "Screen (4K)": (3840, 2160),
    "A4": _Paper(210, 297),
    "A3": _Paper(297, 420),
    "A2 poster": _Paper(420, 594),
    "A0 poster": _Paper(841, 1189),
    _CUSTOM: None,
}
_FORMATS = {"PNG": ".png", "JPEG": ".jpg", "WebP": ".webp"}


class PictureDialog(ExportDialog):
    def __init__(self, parent: QWidget, subject: Subject, painter: Worker) -> None:
        super().__init__(parent, "Export picture", subject, painter)
        self._subject = subject
        self.preset = choice("Size", dict.fromkeys(_PRESETS))
        self.across = number("Width", 1, limits.PNG_SIDE, suffix=" px")
        self.down = number("Height", 1, limits.PNG_SIDE, suffix=" px")
        self.lock = tick_box("Keep this shape", "Width and height change together")
        self.framing = choice("Framing", {"Show all, and beyond": False, "Crop to fill": True})
        self.dpi = number("Print resolution", 10, 4800, suffix=" dpi")
        self.dpi.setValue(300)
        self.printed = label(role="hint")
        self.format = choice("Format", _FORMATS)
        tip = "Swap width and height"
        turn = button(action(self, "Turn", tip, self._turn, symbol="phone-rotate-landscape"))
        self.lay_out(
            ("Size", self.preset),
            ("Width", self.across),
            ("Height", self.down),
            ("", row(self.lock, None, turn)),
            ("Framing", self.framing),
            ("Print at", self.dpi),
            ("", self.printed),
            ("Format", self.format),
        )
        self.remember(
            self.preset, self.across, self.down, self.lock, self.framing, self.dpi, self.format
        )
        self._shape = self.across.value() / self.down.value()
        """What the lock keeps. Working it out from rounded sides would let it drift."""
        self._is_turned = False
        self.preset.currentIndexChanged.connect(self._choose_preset)
        self.across.valueChanged.connect(lambda width: self._type(width, width / self._shape))
        self.down.valueChanged.connect(lambda height: self._type(height * self._shape, height))
        self.dpi.valueChanged.connect(self._update)
        self.format.currentIndexChanged.connect(self._update)
        self.framing.currentIndexChanged.connect(self._update)
        self.preview.pixels_changed.connect(self._draw_preview)
        self._update()
        self.preset.setFocus()

    def writer(self) -> Write:
        genome, size, view = self._subject.genome, self._size(), self._view()
        dpi = self.dpi.value()
        return lambda path, progress: save_picture(genome, path, size, 2, progress, view, dpi)

    def _size(self) -> Size:
        return round(self.across.value()), round(self.down.value())

    def _view(self) -> View:
        return self._subject.framed(self._size(), crop=self.framing.currentData())

    def _choose_preset(self) -> None:
        self._is_turned = False
        self._update()

    def _type(self, width: float, height: float) -> None:
        """Given both sides as the lock would have them."""
        if not self.lock.isChecked():
            width, height = self._size()
        with QSignalBlocker(self.preset):
            self.preset.setCurrentText(_CUSTOM)
        self._show(width, height)

    def _turn(self) -> None:
        self._is_turned = not self._is_turned
        self._show(self.down.value(), self.down.value() * self._shape)

    def _update(self) -> None:
        preset = _PRESETS[self.preset.currentText()]
        if preset is None:
            self._show(*self._size())
            return
        if isinstance(preset, _Paper):
            short, long = (round(mm / _MM_AN_INCH * self.dpi.value()) for mm in preset)
            size = (long, short) if self._subject.shape > 1 else (short, long)
        else:
            size = self._subject.size(preset) if isinstance(preset, int) else preset
        self._show(*(reversed(size) if self._is_turned else size))

    def _show(self, width: float, height: float) -> None:
        """Put a size in the fields. One past the format's limit shrinks, keeping its shape."""
        is_png = self.format.currentData() == ".png"
        limit = limits.PNG_SIDE if is_png else limits.LOSSY_SIDE
        self._shape, scale = width / height, min(1, limit / max(width, height))
        for field, side in (self.across, width), (self.down, height):
            with QSignalBlocker(field):
                field.setMaximum(limit)
                field.setValue(round(side * scale))
        size = self._size()
        centimetres = (side / self.dpi.value() * _MM_AN_INCH / 10 for side in size)
        self.printed.setText("{:,.1f} × {:,.1f} cm".format(*centimetres))
        self.framing.setEnabled(size != self._subject.size(max(size)))
        name = self.format.currentText()
        self.summary.setText(
            (f"Reduced to fit: {name} holds {limit:,} pixels a side.\n" if scale < 1 else "")
            + ("A PNG carries its genome: drop it on Ovule to go on breeding." if is_png else
               f"Unlike a PNG, a {name} cannot be opened to go on breeding.")
        )  # fmt: skip
        self._draw_preview()

    def _draw_preview(self) -> None:
        width, height = self._size()
        small = size_of(width / height, self.preview.picture_side())
        draw = partial(_image, self._subject.genome, small, self._view())
        self.painter.replace(draw, self.preview.set_image)


def _image(genome: Genome, size: Size, view: View) -> QImage:
    return to_image(render(genome, size, 2, view))
