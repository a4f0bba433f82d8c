"""A button that shows a paint and offers others."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QMenu

from ovule.app.draw.painting import colour_of
from ovule.app.widgets.colour_picker import Chip, ColourPicker
from ovule.app.widgets.controls import with_menu
from ovule.core.drawing import Paint


class Swatch(Chip):
    chosen = Signal(object)
    """A `Paint`, or None for no paint."""
    tried = Signal(object)
    """A `Paint` amid a drag in the picker, or None if that is given up."""
    refused = Signal(Exception)

    def __init__(self, name: str, optional: bool = True, none: str = "None") -> None:
        """`none` is the text of the entry for no paint."""
        super().__init__(name, width=44)
        self.paint: Paint | None = None
        self._none = none
        self.setToolTip(f"Choose the {name.lower()}")
        self._picker: ColourPicker | None = None
        menu = QMenu(self)
        menu.aboutToShow.connect(partial(self._fill_menu, optional))
        with_menu(self, menu)

    def show_paint(self, paint: Paint | None) -> None:
        if paint != self.paint:
            self.paint = paint
            self.show_colour(paint and colour_of(paint))

    def _fill_menu(self, optional: bool) -> None:
        self._picker = self._picker or self._build_menu(optional)
        self._picker.show_colour(self.colour or QColor("white"))
        self._picker.hex.setFocus()
        self._picker.hex.selectAll()

    def _give_up(self, picker: ColourPicker) -> None:
        picker.field.abandon()
        self.tried.emit(None)

    def _build_menu(self, optional: bool) -> ColourPicker:
        menu, picker = self.menu(), ColourPicker()
        picker.chosen.connect(self._choose)
        picker.tried.connect(lambda colour: self.tried.emit(paint_of(colour)))
        menu.aboutToHide.connect(partial(self._give_up, picker))
        picker.refused.connect(self.refused)
        picker.join(menu)
        menu.addAction("Other colour…").triggered.connect(partial(self._ask, optional))
        if optional:
            menu.addAction(self._none).triggered.connect(partial(self.chosen.emit, None))
        return picker

    def _ask(self, translucent: bool) -> None:
        dialog = QColorDialog(self)
        dialog.setOption(QColorDialog.ColorDialogOption.ShowAlphaChannel, translucent)
        dialog.setCurrentColor(colour_of(self.paint) if self.paint else QColor("white"))
        dialog.colorSelected.connect(self._choose)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _choose(self, colour: QColor) -> None:
        self.chosen.emit(paint_of(colour))


def paint_of(colour: QColor) -> Paint:
    channels = colour.red(), colour.green(), colour.blue(), colour.alpha()
    return Paint(*(channel / 255 for channel in channels))
