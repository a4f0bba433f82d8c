"""The large view: the parents, whose parts can be pointed at, or a child in their place."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QImage, QMouseEvent, QPainter, QPaintEvent

from ovule.app.widgets.controls import show_context_menu
from ovule.app.widgets.images import images_of
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.tiles import RIM, PictureBox, current_pen, draw_picture, draw_ring, fitted
from ovule.app.widgets.worker import Worker
from ovule.core.genome import Genome
from ovule.core.library import Picture, Ref
from ovule.core.parts.masks import part_at, part_mask

_HINT = "Point at a picture to see it large."


class Portrait(PictureBox):
    """Its `image` is the first parent's."""

    part_hovered = Signal(str)
    part_clicked = Signal(str)
    chosen = Signal(object)
    wanted = Signal()
    """The user has turned to the parents, so no child should hide them."""

    def __init__(self, worker: Worker, painter: Worker) -> None:
        super().__init__("The large view", _HINT)
        self.setMouseTracking(True)
        self.child = QImage()
        self.images: list[QImage] = []
        self._worker, self._painter, self._side = worker, painter, 0
        self._parents: Sequence[Picture] = ()
        self._current: Ref | None = None
        self._lit = ""
        self._glows: dict[int, QImage] = {}
        self.pixels_changed.connect(self._sharpen)

    def set_side(self, side: int) -> None:
        """The height that it takes if there is room."""
        self._side = side
        self.setMaximumHeight(side)
        self.updateGeometry()
        self.pixels_changed.emit()

    def sizeHint(self) -> QSize:
        return QSize(self._side, self._side)

    def picture_side(self) -> int:
        return round((self._side - 2 * RIM) * self.devicePixelRatioF())

    def picture_box(self) -> QRectF:
        return next(iter(self.boxes()), QRectF())

    def boxes(self) -> list[QRectF]:
        """Where each parent is: in rows, centred, and as large as they can all be."""
        if not (count := len(self.images)):
            return []
        aspect = self.image.width() / self.image.height()

        def width_in(columns: int) -> float:
            height = self.height() / math.ceil(count / columns) - 2 * RIM
            return max(1, min(self.width() / columns - 2 * RIM, height * aspect))

        columns = max(range(count, 0, -1), key=width_in)
        width = int(width_in(columns))  # Whole pixels keep them sharp.
        across, down = width + 2 * RIM, max(1, round(width / aspect)) + 2 * RIM
        top, boxes = (self.height() - math.ceil(count / columns) * down) // 2, []
        for index, image in enumerate(self.images):
            row, column = divmod(index, columns)
            left = (self.width() - min(columns, count - row * columns) * across) // 2
            cell = QRectF(left + column * across, top + row * down, across, down)
            boxes.append(_within_rim(image, cell))
        return boxes

    def mark(self, current: Ref | None) -> None:
        self._current = current
        self.update()

    def show_parents(self, parents: Sequence[Picture], images: list[QImage]) -> None:
        self._worker.drop()
        self._parents = parents
        self.light("")
        self._show_images(images)
        has_parts = any(each.genome.parts for each in parents)
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if has_parts else Qt.CursorShape.ArrowCursor
        )
        self._sharpen()

    def show_child(self, image: QImage) -> None:
        """A null image brings the parents back."""
        self.child = image
        self.update()

    def light(self, name: str | None, parts: Sequence[str] = ()) -> None:
        """Tint one part or none, or the `parts` that the name stands for, in every parent."""
        name = name or ""
        if name:
            self.wanted.emit()
        if name == self._lit:
            return
        self._lit, self._glows = name, {}
        self.part_hovered.emit(name)
        self.update()
        wanted = set(parts or [name])
        for index, (parent, image) in enumerate(zip(self._parents, self.images, strict=False)):
            if own := [part.name for part in parent.genome.parts if part.name in wanted]:
                size = image.width(), image.height()
                job = partial(_glow, parent.genome, own, size, QColor(COLOURS.accent))
                self._worker.run(job, partial(self._show_glow, name, index))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.child.isNull() and not self.images:
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            if not self.child.isNull():
                draw_picture(painter, _within_rim(self.child, QRectF(self.rect())), self.child)
                return
            for index, box in enumerate(self.boxes()):
                draw_picture(painter, box, self.images[index])
                if index in self._glows:
                    draw_picture(painter, box, self._glows[index])
                if self._parents[index].ref == self._current:
                    draw_ring(painter, box, current_pen())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._parents:
            self.wanted.emit()
            found = self._parent_at(QPointF(event.pos()))
            self.chosen.emit((found[0] if found else self._parents[0]).ref)
            show_context_menu(self, event.globalPos())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.wanted.emit()
        job = partial(_part_at, self._parent_at(event.position()))
        self._worker.follow(job, lambda name: self.light(name if self.underMouse() else ""))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.wanted.emit()
        if found := self._parent_at(event.position()):
            self.chosen.emit(found[0].ref)
            if event.button() == Qt.MouseButton.LeftButton:
                self._worker.run(partial(_part_at, found), self.part_clicked.emit)

    def leaveEvent(self, event: QEvent) -> None:
        self.light("")

    def _parent_at(self, point: QPointF) -> tuple[Picture, QPointF] | None:
        """With the point on its page."""
        for parent, box in zip(self._parents, self.boxes(), strict=True):
            if box.contains(point):
                return parent, (point - box.center()) * (2 / max(box.width(), box.height(), 1))
        return None

    def _sharpen(self) -> None:
        side = self.picture_side()
        if len(self.images) > 1:
            longest = max(max(box.width(), box.height()) for box in self.boxes())
            side = max(8, round(longest * self.devicePixelRatioF()))
        self._painter.drop()
        if any(max(image.width(), image.height()) != side for image in self.images):
            job = partial(images_of, [each.genome for each in self._parents], side)
            self._painter.run(job, self._show_images)

    def _show_images(self, images: list[QImage]) -> None:
        self.images = images
        self.set_image(images[0] if images else QImage())

    def _show_glow(self, name: str, index: int, glow: QImage) -> None:
        if name == self._lit:
            self._glows[index] = glow
            self.update()


def _within_rim(image: QImage, cell: QRectF) -> QRectF:
    return fitted(image.size(), cell.adjusted(RIM, RIM, -RIM, -RIM))


def _part_at(found: tuple[Picture, QPointF] | None) -> str:
    if not found or not found[0].genome.parts:
        return ""
    return part_at(found[0].genome, found[1].x(), found[1].y()) or ""


def _glow(genome: Genome, names: Sequence[str], size: tuple[int, int], colour: QColor) -> QImage:
    alpha = (np.clip(part_mask(genome, names, size), 0, 1) * 255).astype(np.uint8)
    glow = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    glow.fill(faded(colour, 0.65))
    glow.setAlphaChannel(QImage(alpha.tobytes(), *size, size[0], QImage.Format.Format_Alpha8))
    return glow
