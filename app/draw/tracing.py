"""A picture under the canvas: a guide to draw over, or to trace."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from ovule.app.draw.document import Document
from ovule.app.draw.framing import FramingDialog, FramingView
from ovule.app.widgets.controls import action, button, choice, column, holding, label, row, slider
from ovule.app.widgets.dialogs import PICTURES, ask_to_open
from ovule.app.widgets.images import to_image
from ovule.app.widgets.worker import Worker
from ovule.core.drawing import Drawing, Ellipse, Page
from ovule.core.drawing.describing import with_helpful_names
from ovule.core.drawing.model import shapes_in
from ovule.core.drawing.naming import with_unique_names
from ovule.core.drawing.tracing.framing import WHOLE, Crop, Spot, cropped
from ovule.core.drawing.tracing.pictures import trace
from ovule.core.files.photos import load_picture
from ovule.core.text import counted

Picture = NDArray[np.uint8]

_DETAILS = (4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192)
_MOST_PICTURES = 8
"""Kept for drawings that may come back, at up to 4 MB each."""
_COUNTED = "counted"
_STYLES = {
    "Automatic": "auto",
    "Outlines": "outlines",
    "Ellipses, as needed": "ellipses",
    "Ellipses, a set number": _COUNTED,
}


class _Original(NamedTuple):
    pixels: Picture
    crop: Crop = WHOLE
    focus: tuple[Spot, ...] = ()


class Tracing(QWidget):
    """Shown while the document has a picture. An edit stops a trace, and keeps what it has."""

    guide_changed = Signal(QImage)

    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__()
        self._document, self._worker = document, worker
        self._pictures: dict[str, _Original] = {}
        """By their drawings' keys. The latest on show come last."""
        self._crops: dict[tuple[str, Page], Crop] = {}
        """What each traced page shows, so that the guide follows when a crop is undone."""
        self._page = document.drawing.page
        self._key = ""
        self._so_far: Drawing | None = None
        act = partial(action, self)
        ask = partial(
            ask_to_open, self, "Draw over a picture", {"Pictures": PICTURES}, self._load_guide
        )
        self.go = act("&Trace again", "Replace the drawing with a trace", self._trace, "T")
        self.framer = act(
            "&Crop and focus…",
            "Choose what to trace, and where detail matters",
            self._frame,
            "Shift+T",
            symbol="crop",
        )
        self.stop = act("&Stop", "Stop tracing, and keep what there is", self.finish, "Ctrl+.")
        self.shown = act(
            "Show the &original",
            "Show the picture faintly",
            self._show_guide,
            "O",
            symbol="eye-outline",
            checkable=True,
        )
        self.shown.setChecked(True)
        self.opener = act("Draw over a &picture…", "Lay a picture under the canvas as a guide", ask)
        self.status = label(role="hint")
        self.kind = choice("Trace as", _STYLES)
        self.kind.activated.connect(self._trace)
        self.detail = slider(
            "Detail", "How many ellipses", 0, len(_DETAILS) - 1, _DETAILS.index(24)
        )
        self.detail.setTracking(False)
        self.detail.setPageStep(2)
        self.detail.valueChanged.connect(self._trace)
        self.detail.sliderMoved.connect(
            lambda index: self.status.setText(f"Up to {_DETAILS[index]} ellipses")
        )
        self._buttons = button(self.go), button(self.stop)
        heading = row(label("Trace", "heading"), None, button(self.framer), button(self.shown))
        self._detail_row = holding(row(label("Detail", "hint"), self.detail, spacing=20))
        foot = row(self.status, None, *self._buttons)
        self.setLayout(column(heading, self.kind, self._detail_row, foot, spacing=4))
        worker.busy_changed.connect(self._show_state)
        document.settled.connect(self._follow)
        self._follow()

    def start(self, picture: Picture, name: str) -> None:
        """Begin a new drawing, traced from `picture`."""
        self.finish()
        height, width, _ = picture.shape
        self._document.start(Drawing(Page(0, 0, width, height)), name)
        self._lay(picture)
        self.kind.setCurrentIndex(0)
        self._trace()

    def finish(self) -> None:
        """Stop, and make the trace so far a step."""
        drawing, self._so_far = self._so_far, None
        self._worker.drop()
        if drawing:
            self._document.commit(drawing)
            self._document.select(())

    def _load_guide(self, path: Path) -> None:
        self.finish()
        self._worker.run(partial(load_picture, path), self._lay)

    def _lay(self, picture: Picture) -> None:
        self._pictures[self._document.source.key] = _Original(picture)
        self._crops = {at: crop for at, crop in self._crops.items() if at[0] != self._key}
        self.shown.setChecked(True)
        self._show_guide()

    def _frame(self) -> None:
        def framed() -> None:
            self._pictures[key] = _Original(pixels, view.crop, view.focus)
            self._trace()

        self.finish()
        key = self._key
        pixels, crop, focus = self._pictures[key]
        view = FramingView(to_image(pixels), crop, focus)
        dialog = FramingDialog(self, view)
        dialog.accepted.connect(framed)
        dialog.open()

    def _trace(self) -> None:
        def show(drawing: Drawing) -> None:
            self._so_far = with_unique_names(drawing)
            self._document.sketch(self._so_far)
            place = self._key, drawing.page
            if self._crops.get(place) != crop or self._page != drawing.page:
                self._crops[place] = crop
                self._show_guide()
            self._show_state()

        def done(drawing: Drawing) -> None:
            show(drawing)
            self.finish()

        self.finish()
        if self._document.source.key not in self._pictures:
            return
        pixels, crop, focus = self._pictures[self._document.source.key]
        style, count = self.kind.currentData(), None
        if style == _COUNTED:
            style, count = "ellipses", _DETAILS[self.detail.value()]
        self._document.select(())
        job = partial(trace, pixels, count, style=style, crop=crop, focus=focus)
        self._worker.stream(lambda report: with_helpful_names(job(report)), show, done)
        self._show_state()

    def _follow(self) -> None:
        self._so_far = None
        self._worker.drop()
        if (self._key, self._page) != (self._document.source.key, self._document.drawing.page):
            self._show_guide()
        self._show_state()

    def _show_guide(self) -> None:
        self._key, self._page = self._document.source.key, self._document.drawing.page
        original, image = self._pictures.pop(self._key, None), QImage()
        if original:
            self._pictures[self._key] = original
            self._pictures = dict([*self._pictures.items()][-_MOST_PICTURES:])
        if original and self.shown.isChecked():
            crop = self._crops.get((self._key, self._page), WHOLE)
            image = to_image(cropped(original.pixels, crop))
        self.guide_changed.emit(image)
        self._show_state()

    def _show_state(self) -> None:
        has_picture, is_busy = self._key in self._pictures, self._worker.is_busy
        self.setHidden(not has_picture)
        self.shown.setEnabled(has_picture)
        self.framer.setEnabled(has_picture)
        self._detail_row.setVisible(self.kind.currentData() == _COUNTED)
        for each, control, applies in zip(
            (self.go, self.stop), self._buttons, (not is_busy, is_busy), strict=True
        ):
            each.setEnabled(has_picture and applies)
            control.setVisible(applies)
        shapes = shapes_in(self._document.drawing.items)
        noun = "ellipse" if {type(each) for each in shapes} == {Ellipse} else "shape"
        found = counted(len(shapes), noun) if shapes or not is_busy else "Tracing"
        self.status.setText(found + "…" * is_busy)
