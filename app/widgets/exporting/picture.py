"""Choosing a still picture's size, framing and format."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from ovule.app.widgets.exporting.background import Format, Wish
from ovule.app.widgets.exporting.form import ExportDialog
from ovule.app.widgets.exporting.queue import Write
from ovule.app.widgets.exporting.size import Preset
from ovule.app.widgets.exporting.subject import Size, Subject
from ovule.app.widgets.images import to_image
from ovule.app.widgets.worker import Worker
from ovule.core import limits
from ovule.core.files.exports import export, preview
from ovule.core.files.options import RenderOptions
from ovule.core.files.sets import export_layers
from ovule.core.files.strips import LONGEST_SIDES
from ovule.core.files.suffixes import VECTOR
from ovule.core.framing import PRESETS
from ovule.core.genome import Genome

_LINE = 127
_PIXELS = frozenset({Wish.ALPHA, Wish.KEY, Wish.LAYERS})
_CURVES = frozenset({Wish.ALPHA, Wish.OUTLINE})
_FORMATS = {
    "PNG": Format(".png", _PIXELS),
    "JPEG": Format(".jpg"),
    "WebP": Format(".webp", _PIXELS),
    "SVG": Format(".svg", _CURVES),
    "PDF": Format(".pdf", _CURVES),
}
_PRESETS: dict[str, Preset] = {
    "Its own shape, medium": 2048,
    "Its own shape, large": 8192,
    **{sheet.label: sheet for sheet in PRESETS.values()},
}


class PictureDialog(ExportDialog):
    formats, presets, is_still = _FORMATS, _PRESETS, True

    def __init__(
        self, parent: QWidget, subject: Subject, painter: Worker, among: Sequence[Genome] = ()
    ) -> None:
        super().__init__(parent, "Export picture", subject, painter, among or [subject.genome])
        sheet = self.sheet
        self.lay_out([*sheet.rows, *sheet.paper_rows, ("Format", self.format)], sheet.remembered)
        sheet.preset.setFocus()

    def writer(self) -> Write:
        """For layers, it takes a folder."""
        genome, options, suffix = self.subject.genome, self.options(), self.suffix
        if self.background.wants_layers:
            return lambda path, progress: export_layers(genome, path, options, progress, suffix)
        return lambda path, progress: export(genome, path, options, progress)

    def most_pixels(self) -> Size:
        most = LONGEST_SIDES.get(self.suffix, limits.PNG_SIDE)
        return most // 2 if self.background.repeat.currentData() == "half-drop" else most, most

    def remarks(self) -> Iterable[str]:
        name, options = self.format.currentText(), self.options()
        if self.sheet.is_reduced:
            is_coarser = self.sheet.dpi < self.sheet.resolution.value()
            to = f"{self.sheet.dpi:,.0f} dpi" if is_coarser else "fit"
            yield f"Reduced to {to}: {name} holds {self.most_pixels()[1]:,} pixels a side."
        if options.tile:
            twice = " The file holds two side by side." * (options.tile == "half-drop")
            yield f"The size is that of one repeat.{twice}"
        if options.outline:
            yield "Closed lines, for a plotter or cutter."
        elif self.suffix in VECTOR:
            yield "Curves that are sharp at any size, with a named group for each part."
        elif self.suffix == ".png":
            yield "A PNG carries its genome: drop it on Ovule to go on breeding."
        else:
            yield f"Unlike a PNG, a {name} cannot be opened to go on breeding."

    def draw_preview(self) -> None:
        options, place = self.options(), self.preview.place()
        draw = partial(_drawn, self.subject.genome, options, self.preview.picture_side())

        def show(drawn: tuple[QImage, tuple[float, float] | None]) -> None:
            image, extent = drawn
            self.preview.show_layer((image, place))
            if extent and options == self.options():
                size = self.sheet.on_paper(*(share * max(self.sheet.pixels) for share in extent))
                self.summary.setText("\n".join([*self.remarks(), f"The figure is about {size}."]))

        self.painter.follow(draw, show)


def _drawn(
    genome: Genome, options: RenderOptions, side: int
) -> tuple[QImage, tuple[float, float] | None]:
    """The preview and, for an outline, its width and height as shares of the longer side."""
    pixels = preview(genome, options, side)
    image = to_image(pixels if options.has_alpha or options.outline else pixels[..., :3])
    rows, columns = np.nonzero(pixels[..., 3] > _LINE)
    if not options.outline or options.tile or not len(rows):
        return image, None
    return image, (float(np.ptp(columns)) / side, float(np.ptp(rows)) / side)
