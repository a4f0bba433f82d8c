"""The parent shown large, where its parts can be pointed at."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QImage, QMouseEvent, QPainter, QPaintEvent

from ovule.app.widgets.controls import show_context_menu
from ovule.app.widgets.images import images_of
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.tiles import RIM, PictureBox, current_pen, draw_picture, draw_ring, fitted
from ovule.app.widgets.worker import Worker
from ovule.core.genome import Genome
from ovule.core.parts.masks import part_at, part_mask


class Portrait(PictureBox):
    part_hovered = Signal(str)
    part_clicked = Signal(str)
    chosen = Signal()

    def __init__(self, worker: Worker, largest: int) -> None:
        super().__init__("The parent", "The parent of the grid appears here.")
        self.setMouseTracking(True)
        self._worker, self._largest = worker, largest
        self._is_current = False
        self._parent: Genome | None = None
        self._genome: Genome | None = None
        """The parent, if it has parts to point at."""
        self._lit, self._glow = "", QImage()
        self.pixels_changed.connect(self._sharpen)

    def picture_side(self) -> int:
        return round(self._largest * self.devicePixelRatioF())

    def picture_box(self) -> QRectF:
        return fitted(self.image.size(), QRectF(self.rect()).adjusted(RIM, RIM, -RIM, -RIM))

    def mark(self, is_current: bool) -> None:
        self._is_current = is_current
        self.update()

    def show_parent(self, genome: Genome | None, image: QImage) -> None:
        self._worker.drop()
        self._parent = genome
        self._genome = genome if genome and genome.parts else None
        self.light("")
        self.set_image(image)
        shape = Qt.CursorShape.PointingHandCursor if self._genome else Qt.CursorShape.ArrowCursor
        self.setCursor(shape)
        self._sharpen()

    def light(self, name: str | None, parts: Sequence[str] = ()) -> None:
        """Tint one part or none, or the `parts` that the name stands for."""
        name = name or ""
        if name == self._lit:
            return
        self._lit, self._glow = name, QImage()
        self.part_hovered.emit(name)
        self.update()
        if self._genome and (parts or any(part.name == name for part in self._genome.parts)):
            size = self.image.width(), self.image.height()
            job = partial(_glow, self._genome, parts or [name], size, QColor(COLOURS.accent))
            self._worker.run(job, partial(self._show_glow, name))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            if not self._glow.isNull():
                draw_picture(painter, self.picture_box(), self._glow)
            if self._is_current:
                draw_ring(painter, self.picture_box(), current_pen())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._parent:
            self.chosen.emit()
            show_context_menu(self, event.globalPos())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._genome:
            job = partial(part_at, self._genome, *self._on_page(event.position()))
            self._worker.follow(job, lambda name: self.light(name if self.underMouse() else ""))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_inside = self.picture_box().contains(event.position())
        if self._parent and is_inside:
            self.chosen.emit()
        if self._genome and is_inside and event.button() == Qt.MouseButton.LeftButton:
            job = partial(part_at, self._genome, *self._on_page(event.position()))
            self._worker.run(job, lambda name: self.part_clicked.emit(name or ""))

    def leaveEvent(self, event: QEvent) -> None:
        self.light("")

    def _sharpen(self) -> None:
        if self._parent and max(self.image.width(), self.image.height()) != self.picture_side():
            job = partial(images_of, [self._parent], self.picture_side())
            self._worker.run(job, lambda images: self.set_image(images[0]))

    def _on_page(self, point: QPointF) -> tuple[float, float]:
        box = self.picture_box()
        offset = (point - box.center()) * (2 / max(box.width(), box.height(), 1))
        return offset.x(), offset.y()

    def _show_glow(self, name: str, glow: QImage) -> None:
        if name == self._lit:
            self._glow = glow
            self.update()


def _glow(genome: Genome, names: Sequence[str], size: tuple[int, int], colour: QColor) -> QImage:
    alpha = (np.clip(part_mask(genome, names, size), 0, 1) * 255).astype(np.uint8)
    glow = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    glow.fill(faded(colour, 0.65))
    glow.setAlphaChannel(QImage(alpha.tobytes(), *size, size[0], QImage.Format.Format_Alpha8))
    return glow
