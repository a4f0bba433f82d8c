"""A button that shows a paint and offers others."""

from functools import partial

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QColorDialog, QGridLayout, QMenu, QToolButton, QWidget, QWidgetAction

from ovule.app.draw.painting import colour_of
from ovule.app.draw.sketch import MIRROR_RED
from ovule.app.widgets.theme import COLOURS
from ovule.core.drawing import Paint

_PALETTE = (
    "#ffffff #f6e7cb #ffd9a0 #ffc2c7 #d9c8ff #b8e3ff #bff0d8",
    "#9a9aa5 #ffc53d #ff7a3d #ef476f #9161f2 #2f9df4 #2ec495",
    "#000000 #8a5a2b #9c2f1f #5e1742 #231a52 #0f2f52 #0f4439",
)


class Swatch(QToolButton):
    chosen = Signal(object)
    """A `Paint`, or None for no paint."""

    def __init__(self, name: str, optional: bool = True, none: str = "None") -> None:
        """`none` is the text of the entry for no paint."""
        super().__init__()
        self.paint: Paint | None = None
        self._none = none
        self.setAccessibleName(name)
        self.setToolTip(f"Choose the {name.lower()}")
        self.setIconSize(QSize(44, 18))
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(self)
        menu.aboutToShow.connect(partial(self._fill_menu, optional))
        self.setMenu(menu)

    def show_paint(self, paint: Paint | None) -> None:
        if paint != self.paint or self.icon().isNull():
            self.paint = paint
            self.setIcon(self._chip(paint and colour_of(paint), self.iconSize()))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self.setIcon(QIcon())
            self.show_paint(self.paint)
        return super().event(event)

    def _fill_menu(self, optional: bool) -> None:
        menu = self.menu()
        if not menu.isEmpty():
            return
        chips, grid = QWidget(), QGridLayout()
        grid.setSpacing(0)
        for row, names in enumerate(_PALETTE):
            for column, name in enumerate(names.split()):
                chip = QToolButton()
                chip.setIcon(self._chip(QColor(name), QSize(18, 18)))
                chip.setAccessibleName(name)
                chip.clicked.connect(partial(self._choose, QColor(name)))
                chip.clicked.connect(menu.close)
                grid.addWidget(chip, row, column)
        chips.setLayout(grid)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(chips)
        menu.addAction(holder)
        menu.addAction("Other colour…").triggered.connect(partial(self._ask, optional))
        if optional:
            menu.addAction(self._none).triggered.connect(partial(self.chosen.emit, None))

    def _ask(self, translucent: bool) -> None:
        dialog = QColorDialog(self)
        dialog.setOption(QColorDialog.ColorDialogOption.ShowAlphaChannel, translucent)
        dialog.setCurrentColor(colour_of(self.paint) if self.paint else QColor("white"))
        dialog.colorSelected.connect(self._choose)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _choose(self, colour: QColor) -> None:
        channels = colour.red(), colour.green(), colour.blue(), colour.alpha()
        self.chosen.emit(Paint(*(channel / 255 for channel in channels)))

    def _chip(self, colour: QColor | None, size: QSize) -> QIcon:
        chip = QPixmap(size * self.devicePixelRatioF())
        chip.setDevicePixelRatio(self.devicePixelRatioF())
        chip.fill(Qt.GlobalColor.transparent)
        box = QRectF(0.5, 0.5, size.width() - 1, size.height() - 1)
        with QPainter(chip) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(COLOURS.faint)
            painter.setBrush(colour or Qt.GlobalColor.transparent)
            painter.drawRoundedRect(box, 4, 4)
            if colour is None:
                painter.setPen(QPen(MIRROR_RED, 1.5))
                painter.drawLine(
                    box.adjusted(3, 3, -3, -3).bottomLeft(), box.adjusted(3, 3, -3, -3).topRight()
                )
        return QIcon(chip)
