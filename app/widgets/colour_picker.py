"""Choosing a colour by eye, from a few good ones, or by its hex code."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QIcon,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
)
from PySide6.QtWidgets import QGridLayout, QLineEdit, QMenu, QToolButton, QWidget, QWidgetAction

from ovule.app.widgets.controls import changes_pixel_ratio, column, label, row
from ovule.app.widgets.theme import COLOURS
from ovule.core.errors import OvuleError
from ovule.core.palettes import parse_palette

_PALETTE = (
    "#ffffff #f6e7cb #ffd9a0 #ffc2c7 #d9c8ff #b8e3ff #bff0d8",
    "#9a9aa5 #ffc53d #ff7a3d #ef476f #9161f2 #2f9df4 #2ec495",
    "#000000 #8a5a2b #9c2f1f #5e1742 #231a52 #0f2f52 #0f4439",
)
_HUE_BAR, _GAP, _KNOB = 14, 8, 6


def colour_icon(colour: QColor | None, size: QSize, pixel_ratio: float) -> QIcon:
    """With a rim, so that it shows on any ground, and with no tint in a selected row."""
    chip = QPixmap(size * pixel_ratio)
    chip.setDevicePixelRatio(pixel_ratio)
    chip.fill(Qt.GlobalColor.transparent)
    box = QRectF(0.5, 0.5, size.width() - 1, size.height() - 1)
    with QPainter(chip) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(COLOURS.faint)
        painter.setBrush(colour or Qt.GlobalColor.transparent)
        painter.drawRoundedRect(box, 4, 4)
        if colour is None:
            inner = box.adjusted(3, 3, -3, -3)
            painter.setPen(QPen(COLOURS.problem, 1.5))
            painter.drawLine(inner.bottomLeft(), inner.topRight())
    made = QIcon(chip)
    made.addPixmap(chip, QIcon.Mode.Selected)
    return made


class Chip(QToolButton):
    """A button that shows a colour, or struck through that there is none."""

    def __init__(self, name: str, colour: QColor | None = None, width: int = 18) -> None:
        super().__init__()
        self.colour = colour
        self.setAccessibleName(name)
        self.setIconSize(QSize(width, 18))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.show_colour(colour)

    def show_colour(self, colour: QColor | None) -> None:
        self.colour = colour
        self.setIcon(colour_icon(colour, self.iconSize(), self.devicePixelRatioF()))

    def event(self, event: QEvent) -> bool:
        if changes_pixel_ratio(event):
            self.show_colour(self.colour)
        return super().event(event)


class ColourField(QWidget):
    """Saturation and brightness in a box, and the hue in a bar beneath."""

    tried = Signal(QColor)
    chosen = Signal(QColor)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Colour field")
        self.setFixedHeight(126)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._hsv = 0.0, 0.0, 0.0
        self._held: QRectF | None = None

    @property
    def colour(self) -> QColor:
        return QColor(QColor.fromHsvF(*self._hsv).rgb())

    def show_colour(self, colour: QColor) -> None:
        """A grey leaves the hue where it was."""
        if self._held is None and colour.rgb() != self.colour.rgb():
            hue = colour.hsvHueF() if colour.hsvHueF() >= 0 else self._hsv[0]
            self._hsv = hue, colour.hsvSaturationF(), colour.valueF()
            self.update()

    def abandon(self) -> None:
        self._held = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            box, bar = self._areas()
            self._held = box if event.position().y() < box.bottom() + _GAP / 2 else bar
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (area := self._held) is not None:
            at = event.position() - area.topLeft()
            x, y = (min(max(v, 0), 1) for v in (at.x() / area.width(), at.y() / area.height()))
            self._hsv = (x, *self._hsv[1:]) if area.top() else (self._hsv[0], x, 1 - y)
            self.update()
            self.tried.emit(self.colour)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            self._held = None
            self.chosen.emit(self.colour)

    def paintEvent(self, event: QPaintEvent) -> None:
        (box, bar), (hue, saturation, value) = self._areas(), self._hsv
        layers = (
            (box, box.topRight(), [QColor("white"), QColor.fromHsvF(hue, 1, 1)]),
            (box, box.bottomLeft(), [QColor(0, 0, 0, 0), QColor("black")]),
            (bar, bar.topRight(), [QColor.fromHsvF(sixth / 6, 1, 1) for sixth in range(7)]),
        )
        knobs = (
            QPointF(saturation * box.width(), (1 - value) * box.height()),
            QPointF(hue * bar.width(), bar.center().y()),
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for area, end, stops in layers:
                gradient = QLinearGradient(area.topLeft(), end)
                for index, colour in enumerate(stops):
                    gradient.setColorAt(index / (len(stops) - 1), colour)
                painter.setBrush(gradient)
                painter.drawRoundedRect(area, 5, 5)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for knob in knobs:
                knob.setX(min(max(knob.x(), _KNOB), box.width() - _KNOB))
                knob.setY(max(knob.y(), _KNOB))
                for pen in (QPen(QColor(0, 0, 0, 150), 3.5), QPen(QColor("white"), 2)):
                    painter.setPen(pen)
                    painter.drawEllipse(knob, _KNOB - 1, _KNOB - 1)

    def _areas(self) -> tuple[QRectF, QRectF]:
        width, top = self.width(), self.height() - _HUE_BAR
        return QRectF(0, 0, width, top - _GAP), QRectF(0, top, width, _HUE_BAR)


class ColourPicker(QWidget):
    tried = Signal(QColor)
    """Amid a drag."""
    chosen = Signal(QColor)
    finished = Signal()
    """The choice was made with one click, or with Enter."""
    refused = Signal(Exception)

    def __init__(self) -> None:
        super().__init__()
        self.field, self.hex = ColourField(), QLineEdit()
        self.hex.setAccessibleName("Hex code")
        self.hex.setToolTip("A hex code such as #ff7a3d, or a name such as teal")
        grid = QGridLayout()
        grid.setSpacing(0)
        for line, names in enumerate(_PALETTE):
            for place, name in enumerate(names.split()):
                chip = Chip(name, QColor(name))
                chip.setToolTip(name)
                chip.setFixedSize(32, 28)
                chip.clicked.connect(partial(self._choose, QColor(name)))
                grid.addWidget(chip, line, place)
        self.setLayout(column(self.field, grid, row(label("Hex", "hint"), self.hex)))
        self.field.tried.connect(lambda colour: self.hex.setText(colour.name()))
        self.field.tried.connect(self.tried)
        self.field.chosen.connect(self.chosen)
        self.hex.editingFinished.connect(self._read_hex)

    def show_colour(self, colour: QColor) -> None:
        self.field.show_colour(colour)
        self.hex.setText(self.field.colour.name())

    def join(self, menu: QMenu) -> None:
        """Be its next entry, and close it once a colour is chosen."""
        padded, entry = QWidget(), QWidgetAction(menu)
        padded.setLayout(column(self, margin=6))
        entry.setDefaultWidget(padded)
        menu.addAction(entry)
        self.finished.connect(menu.close)

    def _choose(self, colour: QColor) -> None:
        self.show_colour(colour)
        self.chosen.emit(colour)
        self.finished.emit()

    def _read_hex(self) -> None:
        if self.hex.isModified():
            text = self.hex.text().strip()
            self.hex.setText(self.field.colour.name())
            try:
                (code,) = parse_palette([text])
            except OvuleError as error:
                self.refused.emit(error)
            else:
                self._choose(QColor(code))
