"""Painting a crowded view in the background."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import clear_image
from ovule.app.widgets.viewport import Viewport
from ovule.app.widgets.worker import Worker

Paint = Callable[[QPainter], None]


class Backdrop:
    """Until a new image is ready, the last one follows the view's panning and zooming."""

    def __init__(self, view: Viewport) -> None:
        self._view, self._worker = view, Worker(view)
        self._wanted: object = None
        self._image, self._place = QImage(), QRectF()

    def paint(self, painter: QPainter, paint: Paint, state: object, is_slow: bool) -> None:
        """`state` is all that `paint` depends on, besides the view. It must touch no widget."""
        view = self._view
        if not is_slow:
            self._worker.drop()
            self._wanted, self._image = None, QImage()
            paint(painter)
            return
        painter.drawImage(view.transform().mapRect(self._place), self._image)
        place, ratio = view.visible(), view.devicePixelRatioF()
        if (wanted := (state, place, view.size(), ratio, COLOURS.ground.rgb())) != self._wanted:
            self._wanted = wanted
            job = partial(_painted, paint, view.size(), ratio)
            self._worker.follow(job, partial(self._show, place))

    def _show(self, place: QRectF, image: QImage) -> None:
        self._image, self._place = image, place
        self._view.update()


def _painted(paint: Paint, size: QSize, ratio: float) -> QImage:
    image = clear_image(size, ratio)
    with QPainter(image) as painter:
        paint(painter)
    return image
