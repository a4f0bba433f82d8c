"""Controls for the selected gene: a link's weight and its sweep, or a node's function."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QStackedWidget

from ovule.app.widgets.controls import button, choice, column, holding, label, number, row, slider
from ovule.app.widgets.images import images_of
from ovule.app.widgets.tiles import Tile, TileGrid
from ovule.app.widgets.worker import Worker
from ovule.core.genome import Activation, Genome, Link, Node
from ovule.core.genome.model import Gene, LinkKey
from ovule.core.genome.naming import find, name_of
from ovule.core.inspection.edits import with_weight
from ovule.core.inspection.influence import useful_reach

_SWEEP = (-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1)
_NOTCHES = 500
_HINT = (
    "Point at a node or link to see where it acts, and click it to change it. Or click the picture."
)


class GeneEditor(QStackedWidget):
    weight_moved = Signal(float)
    weight_settled = Signal()
    activation_chosen = Signal(object)

    def __init__(self, worker: Worker, add_link: QAction, remove_link: QAction) -> None:
        super().__init__()
        self._worker = worker
        self._middle, self._reach = 0.0, 1.0
        self._swept: tuple[Genome, Link] | None = None
        self._link_name, self._node_name = label(role="heading"), label(role="heading")
        self._formula = label(role="hint")
        self.weight = number("Weight", -1e15, 1e15, 4)
        self.weight.setFixedWidth(120)
        self.slider = slider("Weight", "Drag, and the picture follows", -_NOTCHES, _NOTCHES, 0)
        self.slider.setSingleStep(_NOTCHES // 50)
        self.slider.setPageStep(_NOTCHES // 4)
        self.sweep = TileGrid()
        self.sweep.set_tiles([Tile() for _ in _SWEEP])
        for tile, share in zip(self.sweep.tiles, _SWEEP, strict=True):
            tile.setAccessibleName(f"The weight moved by {share:+.0%} of its range")
            tile.clicked.connect(partial(self._jump, share))
        self.activation = choice("Activation", {each.value: each.value for each in Activation})
        self.hint = label(_HINT, "hint", wrap=True)

        link_head = row(self._link_name, None, self.weight, button(remove_link, text=True))
        link_page = column(link_head, self.sweep, self.slider, margin=8, spacing=2)
        link_page.setStretch(1, 1)
        node_row = row(
            self.activation, self._formula, None, button(add_link, text=True), spacing=12
        )
        for layout in (
            column(self.hint, margin=16),
            link_page,
            column(self._node_name, node_row, None, margin=14),
        ):
            self.addWidget(holding(layout))
        self.slider.valueChanged.connect(lambda notch: self._move(notch / _NOTCHES))
        self.sweep.tile_size_changed.connect(self._draw_sweep)
        self.slider.sliderReleased.connect(self.weight_settled)
        self.weight.valueChanged.connect(self.weight_moved)
        self.weight.editingFinished.connect(self.weight_settled)
        self.activation.activated.connect(
            lambda: self.activation_chosen.emit(Activation(self.activation.currentData()))
        )

    def select(self, genome: Genome, gene: Gene | None) -> None:
        """Turn to a gene. A weight's range is centred on where it is now."""
        found = None if gene is None else find(genome, gene)
        self._worker.drop()
        self._swept = None
        self.hint.setText(_HINT)
        self.setCurrentIndex(1 if isinstance(found, Link) else 2 if found else 0)
        if isinstance(found, Link):
            self._link_name.setText(name_of(found))
            self.slider.setEnabled(False)
            self._middle, self._swept = found.weight, (genome, found)
            self._draw_sweep()
        elif found:
            self._node_name.setText(name_of(found))
        self.show_values(genome, gene)

    def show_values(self, genome: Genome, gene: Gene | None) -> None:
        found = None if gene is None else find(genome, gene)
        if isinstance(found, Link):
            share = min(max((found.weight - self._middle) / self._reach, -1.0), 1.0)
            with QSignalBlocker(self.weight), QSignalBlocker(self.slider):
                self.weight.setValue(found.weight)
                self.slider.setValue(round(share * _NOTCHES))
        elif isinstance(found, Node):
            self.activation.setCurrentIndex(self.activation.findData(found.activation.value))
            self._formula.setText(
                f"{found.activation.formula}, z being the {found.combine} of its links"
            )

    def ask(self, text: str) -> None:
        self.hint.setText(text)
        self.setCurrentIndex(0)

    def _draw_sweep(self) -> None:
        if self._swept:
            (genome, link), side = self._swept, self.sweep.picture_side(len(_SWEEP), 1.0)
            job = partial(_swept, genome, link.key, link.weight, side)
            self._worker.replace(job, self._show_sweep)

    def _show_sweep(self, sweep: tuple[float, list[QImage]]) -> None:
        self._reach, images = sweep
        self.weight.setSingleStep(self._reach / 20)
        self.slider.setEnabled(True)
        for tile, image, share in zip(self.sweep.tiles, images, _SWEEP, strict=True):
            tile.set_image(image)
            tile.setToolTip(f"{self._middle + share * self._reach:.5g}")

    def _move(self, share: float) -> None:
        self.weight_moved.emit(self._middle + share * self._reach)

    def _jump(self, share: float) -> None:
        if self.slider.isEnabled():
            self._move(share)
            self.weight_settled.emit()


def _swept(genome: Genome, link: LinkKey, weight: float, side: int) -> tuple[float, list[QImage]]:
    reach = useful_reach(genome, link)
    return reach, images_of([with_weight(genome, link, weight + s * reach) for s in _SWEEP], side)
