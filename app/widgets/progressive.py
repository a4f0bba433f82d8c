"""A genome in a viewport: at once roughly, and then ever sharper."""

import math
from collections.abc import Callable
from time import perf_counter

import numpy as np
from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QImage, QPainter

from ovule.app.widgets.images import to_image
from ovule.app.widgets.viewport import Viewport
from ovule.app.widgets.worker import Reporter, Worker
from ovule.core.genome import Genome
from ovule.core.rendering import View, fitted_size, render

_QUICK_WORK = 4e8
"""Links times pixels. About as much as can be drawn within a frame."""
_DRAG_SECONDS = 0.012
"""What a step of a drag may take of a frame. A slow edit leaves less of it for the picture."""
_COARSEST, _FINEST = 2.5, 3

Layer = tuple[QImage, QRectF]
"""An image, and the part of the plane that it covers."""


class ProgressiveRender(QObject):
    shown = Signal(Genome)

    def __init__(self, view: Viewport, painter: Worker, refiner: Worker) -> None:
        super().__init__(view)
        self.layer: Layer = QImage(), QRectF()
        self._view, self._painter, self._refiner = view, painter, refiner
        self._requests = 0
        self._seconds_a_pixel = 0.0

    def show(self, make: Callable[[], Genome], place: QRectF, refine: bool = True) -> None:
        """`make` is called on a worker, unless a later request overtakes it.

        Without `refine` it is a step of a drag, which is drawn no finer than keeps up.
        """
        self._requests += 1
        request, view = self._requests, view_of(place)
        scale = self._view.scale * self._view.devicePixelRatioF()
        size = pixels_of(place, scale)

        def roughly() -> tuple[Genome, QImage]:
            began, genome = perf_counter(), make()
            made, area = perf_counter(), size[0] * size[1]
            coarseness = max(1.0, (len(genome.links) * area / _QUICK_WORK) ** 0.5)
            if not refine:
                left = max(_DRAG_SECONDS - (made - began), _DRAG_SECONDS / 4)
                needed = math.ceil(4 * (self._seconds_a_pixel * area / left) ** 0.5) / 4
                coarseness = max(coarseness, min(needed, _COARSEST))
            image = to_image(render(genome, pixels_of(place, scale / coarseness), 1, view))
            taken = (perf_counter() - made) / (image.width() * image.height())
            self._seconds_a_pixel = (self._seconds_a_pixel + taken) / 2
            return genome, image

        def finely(genome: Genome, passes: tuple[int, ...], report: Reporter) -> None:
            for samples in passes:
                strips = []
                for rows in np.array_split(range(size[1]), min(samples**2, size[1])):
                    report(None)  # Stale work stops here.
                    strips.append(render(genome, size, samples, view, range(rows[0], rows[-1] + 1)))
                report((to_image(np.concatenate(strips)), place))

        def show_rough(result: tuple[Genome, QImage]) -> None:
            genome, image = result
            self._set((image, place))
            self.shown.emit(genome)
            if refine and request == self._requests:
                passes = (_FINEST,) if (image.width(), image.height()) == size else (1, _FINEST)
                self._refiner.stream(lambda report: finely(genome, passes, report), self._set)

        self._refiner.drop()
        self._painter.follow(roughly, show_rough)

    def clear(self) -> None:
        self._painter.drop()
        self._refiner.drop()
        self._set((QImage(), QRectF()))

    def _set(self, layer: Layer | None) -> None:
        if layer:
            self.layer = layer
            self._view.update()


def page_of(genome: Genome) -> QRectF:
    width, height = (side / 1000 for side in fitted_size(genome, 2000))
    return QRectF(-width / 2, -height / 2, width, height)


def view_of(place: QRectF) -> View:
    return View(place.center().x(), place.center().y(), 2 / max(place.width(), place.height()))


def pixels_of(place: QRectF, scale: float) -> tuple[int, int]:
    return max(1, round(place.width() * scale)), max(1, round(place.height() * scale))


def draw_layers(painter: QPainter, view: Viewport, *layers: Layer) -> None:
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for image, place in layers:
        if not image.isNull():
            painter.drawImage(view.transform().mapRect(place), image)
