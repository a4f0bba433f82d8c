"""The picture at any magnification: at once roughly, and then ever sharper."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent

from ovule.app.widgets.progressive import (
    Layer,
    ProgressiveRender,
    draw_layers,
    page_of,
    pixels_of,
    view_of,
)
from ovule.app.widgets.theme import COLOURS, faded
from ovule.app.widgets.viewport import Viewport
from ovule.app.widgets.worker import Worker
from ovule.core.genome import Genome
from ovule.core.genome.model import Gene
from ovule.core.inspection.influence import footprint
from ovule.core.rendering import View

_FOOTPRINT_SIDE = 320


class PictureView(Viewport):
    point_chosen = Signal(float, float)

    margin = 0.0
    zoom_range = 1 / 64, 20_000.0

    def __init__(self, painter: Worker, refiner: Worker, pointer: Worker) -> None:
        super().__init__()
        self.setAccessibleName("Picture")
        self.setToolTip("Click to find the genes at work here. Drag to move, and scroll to zoom.")
        self.genome: Genome | None = None
        self.spotlight: Layer = QImage(), QRectF()
        self.rendering, self._pointer = ProgressiveRender(self, painter, refiner), pointer
        self.view_changed.connect(self._render)

    def set_genome(self, genome: Genome) -> None:
        self.genome = genome
        if (page := page_of(genome)) == self.content:
            self._render()
        else:
            self.content = page
            self.fit()

    def view(self) -> View:
        return view_of(self.visible())

    def light(self, gene: Gene | None) -> None:
        """Dim the picture wherever `gene` does not act."""
        self._pointer.drop()
        self._show_spotlight((QImage(), QRectF()))
        if gene and self.genome:
            size = pixels_of(self.visible(), _FOOTPRINT_SIDE * self.view().zoom / 2)
            job = partial(_spotlight, self.genome, gene, size, self.view(), self.visible())
            self._pointer.run(job, self._show_spotlight)

    def clicked(self, point: QPointF) -> None:
        self.point_chosen.emit(point.x(), point.y())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_layers(painter, self, self.rendering.layer, self.spotlight)
            if self.is_fitted:
                painter.fillPath(self.outside_content(), faded(COLOURS.ground, 0.8))

    def _render(self) -> None:
        if (genome := self.genome) and not self.visible().isEmpty():
            self.rendering.show(lambda: genome, self.visible())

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
