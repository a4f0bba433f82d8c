"""The picture at any magnification: at once roughly, and then ever sharper."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPaintEvent

from ovule.app.widgets.images import to_image
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.viewport import Viewport
from ovule.app.widgets.worker import Reporter, Worker
from ovule.core.genome import Genome
from ovule.core.genome.model import Gene
from ovule.core.inspection.influence import footprint
from ovule.core.rendering import View, fitted_size, render

_QUICK_WORK = 4e8
"""Links times pixels. About as much as can be drawn within a frame."""
_FINEST = 3
_FOOTPRINT_SIDE = 320

Layer = tuple[QImage, QRectF]


class PictureView(Viewport):
    point_chosen = Signal(float, float)

    margin = 0.0
    zoom_range = 1 / 64, 20_000.0

    def __init__(self, painter: Worker, refiner: Worker, pointer: Worker) -> None:
        super().__init__()
        self.setAccessibleName("Picture")
        self.setToolTip("Click to find the genes at work here. Drag to move, and scroll to zoom.")
        self.genome: Genome | None = None
        self.picture: Layer = QImage(), QRectF()
        self.spotlight: Layer = QImage(), QRectF()
        self._painter, self._refiner, self._pointer = painter, refiner, pointer
        self.view_changed.connect(self._render)

    def set_genome(self, genome: Genome) -> None:
        self.genome = genome
        width, height = (side / 1000 for side in fitted_size(genome, 2000))
        page = QRectF(-width / 2, -height / 2, width, height)
        if page == self.content:
            self._render()
        else:
            self.content = page
            self.fit()

    def view(self) -> View:
        return View(
            self.centre.x(), self.centre.y(), 2 * self.scale / max(self.width(), self.height())
        )

    def light(self, gene: Gene | None) -> None:
        """Dim the picture wherever `gene` does not act."""
        self._pointer.drop()
        self._show_spotlight((QImage(), QRectF()))
        if gene and self.genome:
            size = self._pixels(_FOOTPRINT_SIDE / max(self.width(), self.height()))
            job = partial(_spotlight, self.genome, gene, size, self.view(), self.visible())
            self._pointer.run(job, self._show_spotlight)

    def clicked(self, point: QPointF) -> None:
        self.point_chosen.emit(point.x(), point.y())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for image, place in (self.picture, self.spotlight):
                if not image.isNull():
                    painter.drawImage(self.transform().mapRect(place), image)
            if self.is_fitted:
                beyond = QPainterPath()
                beyond.addRect(QRectF(self.rect()))
                beyond.addRect(self.transform().mapRect(self.content))
                painter.fillPath(beyond, faded(COLOURS.ground, 0.8))

    def _pixels(self, ratio: float) -> tuple[int, int]:
        return max(1, round(self.width() * ratio)), max(1, round(self.height() * ratio))

    def _render(self) -> None:
        if (genome := self.genome) is None:
            return
        size, view, place = self._pixels(self.devicePixelRatioF()), self.view(), self.visible()
        coarseness = max(1.0, (len(genome.links) * size[0] * size[1] / _QUICK_WORK) ** 0.5)
        rough = self._pixels(self.devicePixelRatioF() / coarseness)

        def refine(report: Reporter) -> None:
            for samples in (1, _FINEST) if rough != size else (_FINEST,):
                strips = []
                for rows in np.array_split(range(size[1]), min(samples**2, size[1])):
                    report(None)  # Stale work stops here.
                    strips.append(render(genome, size, samples, view, range(rows[0], rows[-1] + 1)))
                report((to_image(np.concatenate(strips)), place))

        def show_rough(layer: Layer) -> None:
            self._show(layer)
            if (genome, view) == (self.genome, self.view()):
                self._refiner.stream(refine, self._show)

        self._refiner.drop()
        self._painter.follow(lambda: (to_image(render(genome, rough, 1, view)), place), show_rough)

    def _show(self, layer: Layer | None) -> None:
        if layer:
            self.picture = layer
            self.update()

    def _show_spotlight(self, layer: Layer) -> None:
        self.spotlight = layer
        self.update()


def _spotlight(
    genome: Genome, gene: Gene, size: tuple[int, int], view: View, place: QRectF
) -> Layer:
    effect = np.sqrt(footprint(genome, gene, size, view))[..., np.newaxis]
    # Dark where it does nothing, and tinted where it acts, so that it shows on black too.
    shade, tint = np.array([0, 0, 0, 190]), np.array([60, 66, 110, 110])
    pixels = (shade + (tint - shade) * effect).astype(np.uint8)
    layout = QImage.Format.Format_RGBA8888_Premultiplied
    return QImage(pixels.data, *size, 4 * size[0], layout).copy(), place
