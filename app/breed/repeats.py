"""Seeing the children as seamless repeats, for breeding textiles and wallpaper."""

from functools import partial

from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QImage, QPainter

from ovule.app.widgets.controls import action
from ovule.app.widgets.images import to_image
from ovule.core.files.exports import preview
from ovule.core.files.options import RenderOptions, Tile
from ovule.core.genome import Genome

_ACROSS = 3


class Repeats(QObject):
    """The View menu's switches. They change how the grid looks, and nothing that is bred."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        switch = partial(action, self, checkable=True)
        tip = "Show each child as a seamless pattern, 3 × 3"
        self.shown = switch("Children as &repeats", tip, self.changed.emit, "Shift+T")
        tip = "Lower every other column of the repeats by half"
        self.half_drop = switch("&Half-drop repeats", tip, self._drop, "Shift+H")

    @property
    def tile(self) -> Tile | None:
        if not self.shown.isChecked():
            return None
        return "half-drop" if self.half_drop.isChecked() else "straight"

    def _drop(self) -> None:
        self.shown.setChecked(self.shown.isChecked() or self.half_drop.isChecked())
        self.changed.emit()


def repeat_of(genome: Genome, tile: Tile, side: int) -> QImage:
    """Slow: call it from a worker."""
    return to_image(preview(genome, RenderOptions(tile=tile), side)[..., :3])


def rough_repeat(image: QImage, tile: Tile) -> QImage:
    """Plain copies side by side, which stand in until the seamless picture has come."""
    made = QImage(image.size(), QImage.Format.Format_RGB32)
    cell = QRectF(0, 0, image.width() / _ACROSS, image.height() / _ACROSS)
    with QPainter(made) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for column in range(_ACROSS):
            drop = 0.5 if tile == "half-drop" and column != _ACROSS // 2 else 0
            for row in range(-1, _ACROSS):
                at = column * cell.width(), (row + drop) * cell.height()
                painter.drawImage(cell.translated(*at), image)
    return made
