"""The fields that say how a picture sits on its sheet. Dragging the preview does the rest."""

from PySide6.QtCore import QObject, QPointF, QRectF, QSignalBlocker, Signal

from ovule.app.widgets.controls import action, button, choice, number, row
from ovule.app.widgets.exporting.fields import Field, Row
from ovule.app.widgets.exporting.preview import Preview
from ovule.app.widgets.exporting.size import SizeFields
from ovule.core.files.options import MOST_MARGIN
from ovule.core.framing import View, size_of, to_pixels


class FramingFields(QObject):
    changed = Signal()

    def __init__(self, preview: Preview, size: SizeFields) -> None:
        super().__init__(preview)
        self._preview, self._size = preview, size
        self.crop = choice("Framing", {"Show all, and beyond": False, "Crop to fill": True})
        least, most = preview.zoom_range
        self.zoom = number("Zoom", 100 * least, 100 * most, suffix=" %")
        self.zoom.setSingleStep(10)
        self.zoom.setValue(100)
        self.margin = number("Margin", 0, 100 * MOST_MARGIN, 2)
        self.margin.setToolTip("Room on every side, through which the background runs on")
        tip = "Undo the dragging and zooming"
        self.reset = action(self, "Reset", tip, preview.fit, symbol="fit-to-screen-outline")
        reset = button(self.reset)
        reset.setProperty("slim", True)
        self.rows: list[Row] = [
            ("Framing", self.crop),
            ("Zoom", row(self.zoom, reset)),
            ("Margin", self.margin),
        ]
        self.remembered: list[Field] = [self.crop, self.margin]
        self._unit = ""
        self.zoom.valueChanged.connect(lambda to: preview.zoom(to / 100 / preview.magnification))
        for changed in (self.crop.currentIndexChanged, self.margin.valueChanged, preview.reframed):
            changed.connect(self.changed)

    @property
    def margin_share(self) -> float:
        return min(self.margin.value() / self._shorter_side(self._unit), MOST_MARGIN)

    def moved(self, view: View) -> View:
        """`view`, as the preview has been dragged and zoomed."""
        preview = self._preview
        if preview.is_fitted:
            return view
        return View(preview.centre.x(), preview.centre.y(), view.zoom * preview.magnification)

    def refresh(self, shape: float) -> None:
        """`shape` is the picture's own. A margin keeps its width when the units change."""
        pixels, unit = self._size.pixels, self._size.unit
        share, self._unit = self.margin_share if self._unit not in ("", unit) else None, unit
        side = self._shorter_side(unit)
        with QSignalBlocker(self.margin), QSignalBlocker(self.zoom):
            self.margin.setDecimals(0 if unit == "px" else 2)
            self.margin.setSingleStep(1 if unit == "px" else 0.25)
            self.margin.setSuffix(" %" if unit == "px" else f" {unit}")
            self.margin.setMaximum(MOST_MARGIN * side)
            if share is not None:
                self.margin.setValue(share * side)
            self.zoom.setValue(100 * self._preview.magnification)
        self.crop.setEnabled(pixels != size_of(shape, max(pixels)))
        self.reset.setEnabled(not self._preview.is_fitted)

    def show_sheet(self, view: View, across: int) -> None:
        """Tell the preview what it shows at rest: `across` sheets each way, through `view`."""
        width, height = self._size.pixels
        step = 2 * across / view.zoom / max(width, height)
        sheet = QRectF(0, 0, width * step, height * step)
        sheet.moveCenter(QPointF(view.x, view.y))
        self._preview.set_sheet(sheet)

    def _shorter_side(self, unit: str) -> float:
        """In the margin's own unit, which for a size in pixels is a hundredth."""
        if unit in ("", "px"):
            return 100
        return min(self._size.pixels) / to_pixels(1, unit, self._size.dpi)
