"""The parent shown large, where its parts can be pointed at."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent

from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.tiles import Frame, draw_picture
from ovule.app.widgets.worker import Worker
from ovule.core.breeding.parts import part_at, part_mask
from ovule.core.genome import Genome


class Portrait(Frame):
    part_hovered = Signal(str)
    part_clicked = Signal(str)

    def __init__(self, worker: Worker) -> None:
        super().__init__("The parent", "The parent of the grid appears here.")
        self.setMouseTracking(True)
        self._worker = worker
        self._genome: Genome | None = None
        self._lit, self._glow = "", QImage()

    def show_parent(self, genome: Genome | None, image: QImage) -> None:
        self._worker.drop()
        self._genome = genome if genome and genome.parts else None
        self.light("")
        self.set_image(image)
        shape = Qt.CursorShape.PointingHandCursor if self._genome else Qt.CursorShape.ArrowCursor
        self.setCursor(shape)

    def light(self, name: str | None) -> None:
        """Tint one part, or none."""
        name = name or ""
        if name == self._lit:
            return
        self._lit, self._glow = name, QImage()
        self.part_hovered.emit(name)
        self.update()
        if self._genome and any(part.name == name for part in self._genome.parts):
            size = self.image.width(), self.image.height()
            job = partial(_glow, self._genome, name, size, QColor(COLOURS.accent))
            self._worker.run(job, partial(self._show_glow, name))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._glow.isNull():
            with QPainter(self) as painter:
                draw_picture(painter, self.picture_box(), self._glow)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._genome:
            job = partial(part_at, self._genome, *self._on_page(event.position()))
            self._worker.follow(job, lambda name: self.light(name if self.underMouse() else ""))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_inside = self.picture_box().contains(event.position())
        if self._genome and is_inside and event.button() == Qt.MouseButton.LeftButton:
            job = partial(part_at, self._genome, *self._on_page(event.position()))
            self._worker.run(job, lambda name: self.part_clicked.emit(name or ""))

    def leaveEvent(self, event: QEvent) -> None:
        self.light("")

    def _on_page(self, point: QPointF) -> tuple[float, float]:
        box = self.picture_box()
        offset = (point - box.center()) * (2 / max(box.width(), box.height(), 1))
        return offset.x(), offset.y()

    def _show_glow(self, name: str, glow: QImage) -> None:
        if name == self._lit:
            self._glow = glow
            self.update()


def _glow(genome: Genome, name: str, size: tuple[int, int], colour: QColor) -> QImage:
    alpha = (np.clip(part_mask(genome, [name], size), 0, 1) * 255).astype(np.uint8)
    glow = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    glow.fill(faded(colour, 0.65))
    glow.setAlphaChannel(QImage(alpha.tobytes(), *size, size[0], QImage.Format.Format_Alpha8))
    return glow
