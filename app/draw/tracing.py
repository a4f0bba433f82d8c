"""A picture under the canvas: a guide to draw over, or to trace into ellipses."""

from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from ovule.app.draw.document import Document
from ovule.app.widgets.controls import action, button, column, label, row, slider
from ovule.app.widgets.dialogs import PICTURES, ask_to_open
from ovule.app.widgets.worker import Worker
from ovule.core.drawing import Drawing, Page
from ovule.core.drawing.model import shapes_in
from ovule.core.drawing.naming import with_unique_names
from ovule.core.drawing.tracing.pictures import trace
from ovule.core.files.photos import load_picture

Picture = NDArray[np.uint8]

_DETAILS = (4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192)


class Tracing(QWidget):
    """Shown while the document has a picture. An edit stops a trace, and keeps what it has."""

    guide_changed = Signal(QImage)

    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__()
        self._document, self._worker = document, worker
        self._pictures: dict[str, Picture] = {}
        self._key = ""
        self._so_far: Drawing | None = None
        act = partial(action, self)
        ask = partial(
            ask_to_open, self, "Draw over a picture", {"Pictures": PICTURES}, self._load_guide
        )
        self.go = act("Trace &again", "Replace the drawing with a trace", self._trace, "T")
        self.stop = act("Sto&p", "Stop tracing, and keep what there is", self.finish, "Ctrl+.")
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
        heading = row(label("Trace", "heading"), None, button(self.shown))
        detail = row(label("Detail", "hint"), self.detail, spacing=20)
        self.setLayout(column(heading, detail, row(self.status, None, *self._buttons), spacing=2))
        worker.busy_changed.connect(self._show_state)
        document.settled.connect(self._follow)
        self._follow()

    def start(self, picture: Picture, name: str) -> None:
        """Begin a new drawing, traced from `picture`."""
        self.finish()
        height, width, _ = picture.shape
        self._document.start(Drawing(Page(0, 0, width, height)), name)
        self._lay(picture)
        self._trace()

    def finish(self) -> None:
        """Stop, and make the ellipses so far a step."""
        drawing, self._so_far = self._so_far, None
        self._worker.drop()
        if drawing:
            self._document.commit(drawing)
            self._document.select(())

    def _load_guide(self, path: Path) -> None:
        self.finish()
        self._worker.run(partial(load_picture, path), self._lay)

    def _lay(self, picture: Picture) -> None:
        self._pictures[self._document.source.key] = picture
        self.shown.setChecked(True)
        self._show_guide()

    def _trace(self) -> None:
        def show(drawing: Drawing) -> None:
            self._so_far = with_unique_names(drawing)
            self._document.sketch(self._so_far)
            self._show_state()

        def done(drawing: Drawing) -> None:
            show(drawing)
            self.finish()

        self.finish()
        if (picture := self._pictures.get(self._document.source.key)) is not None:
            self._document.select(())
            self._worker.stream(partial(trace, picture, _DETAILS[self.detail.value()]), show, done)

    def _follow(self) -> None:
        self._so_far = None
        self._worker.drop()
        if self._key != self._document.source.key:
            self._show_guide()
        self._show_state()

    def _show_guide(self) -> None:
        self._key, image = self._document.source.key, QImage()
        picture = self._pictures.get(self._key)
        if picture is not None and self.shown.isChecked():
            height, width, _ = picture.shape
            pixels = np.ascontiguousarray(picture)
            image = QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888).copy()
        self.guide_changed.emit(image)
        self._show_state()

    def _show_state(self) -> None:
        has_picture, is_busy = self._key in self._pictures, self._worker.is_busy
        self.setHidden(not has_picture)
        self.shown.setEnabled(has_picture)
        for each, control, applies in zip(
            (self.go, self.stop), self._buttons, (not is_busy, is_busy), strict=True
        ):
            each.setEnabled(has_picture and applies)
            control.setVisible(applies)
        self.status.setText(
            f"{len(shapes_in(self._document.drawing.items))} ellipses" + "…" * is_busy
        )
