"""The corner under the grid that shows and names the current picture."""

from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QWidget

from ovule.app.breed.current import CurrentPicture
from ovule.app.widgets.controls import button, column, label, row
from ovule.app.widgets.images import images_of
from ovule.app.widgets.tiles import PictureBox
from ovule.app.widgets.worker import Worker
from ovule.core.library import Library

_SIDE, _TEXT_WIDTH = 44, 104


class CurrentBar(QWidget):
    def __init__(
        self, current: CurrentPicture, library: Library, painter: Worker, star: QAction
    ) -> None:
        super().__init__()
        self._current, self._library, self._painter = current, library, painter
        self.setToolTip("Edit, Export, Inspect, Copy and Favourite act on this picture")
        self.picture = PictureBox("The current picture")
        self.picture.setFixedSize(_SIDE, _SIDE)
        self.name = label(role="heading")
        self.name.setMinimumWidth(_TEXT_WIDTH)
        words = column(None, label("Current picture", "hint"), self.name, None, spacing=0)
        self.setLayout(row(self.picture, words, button(star), spacing=8))
        current.changed.connect(self._show)
        self.picture.pixels_changed.connect(self._show)

    def _show(self) -> None:
        choice, side = self._current.choice, self.picture.picture_side()
        self.name.setText(choice.label if choice else "None")
        if choice:
            self._painter.follow(
                lambda: images_of([choice.picture(self._library).genome], side)[0],
                self.picture.set_image,
            )
        else:
            self._painter.drop()
            self.picture.set_image(QImage())
