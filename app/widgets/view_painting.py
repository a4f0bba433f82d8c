"""The painter and the colours that the views of networks and fields share."""

from collections.abc import Callable, Iterable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QImage,
    QPainter,
    QPen,
    QPolygonF,
    QTransform,
    qGray,
)
from PySide6.QtWidgets import QWidget

from ovule.app.widgets.images import to_image
from ovule.app.widgets.theme import COLOURS

Align = Qt.AlignmentFlag
LEFT = Align.AlignLeft | Align.AlignVCenter
RIGHT = Align.AlignRight | Align.AlignVCenter

_MARKS = {
    "depth": ((0, -1.4), (1.3, 1), (-1.3, 1)),
    "breadth": ((-1, -1), (1, -1), (1, 1), (-1, 1)),
    "mapping": ((0, -1.4), (1.2, 0), (0, 1.4), (-1.2, 0)),
}
_CLASS_COLOURS = (  # On dark and on light.
    ("#5fd6a0", "#13935a"),
    ("#e58fe0", "#b03aa8"),
    ("#ead75c", "#a08a00"),
    ("#ff6b7d", "#cf2440"),
    ("#5ee0e8", "#0a93a3"),
    ("#a690ff", "#6a45d8"),
    ("#c4a484", "#85603c"),
    ("#c5c9d3", "#636876"),
)


def sign_colour(value: float) -> QColor:
    return COLOURS.positive if value >= 0 else COLOURS.negative


def class_colour(index: int) -> QColor:
    """The first two are those of 0 and 1 in a truth table."""
    if index < 2:
        return sign_colour(index - 1)
    is_dark = COLOURS.panel.lightness() < 128
    if index - 2 < len(_CLASS_COLOURS):
        return QColor(_CLASS_COLOURS[index - 2][not is_dark])
    return QColor.fromHslF(index * 0.618 % 1, 0.6, 0.68 if is_dark else 0.42)


def ink_on(ground: QColor) -> QColor:
    """Of the theme's text and panel, the colour that reads better there."""
    grey = qGray(ground.rgb())
    return max(COLOURS.text, COLOURS.panel, key=lambda ink: abs(qGray(ink.rgb()) - grey))


def channels(colours: Iterable[QColor]) -> NDArray[np.float64]:
    """(colour, red green blue)."""
    return np.array([(it.red(), it.green(), it.blue()) for it in colours], np.float64)


def heat_image(values: ArrayLike, full: float = 1.0, bare: QColor = COLOURS.raised) -> QImage:
    """A 2-D array as a picture: `bare` at zero, and a sign's whole colour at ±`full`."""
    stops = channels((COLOURS.negative, bare, COLOURS.positive))
    ramp = np.stack([np.interp(range(255), (0, 127, 254), stops[:, c]) for c in range(3)], axis=1)
    steps = np.clip(np.asarray(values) / (full or 1), -1, 1) * 127 + 127.5
    return to_image(ramp.astype(np.uint8).take(steps.astype(np.intp), axis=0))


def tinted_image(shares: NDArray[np.float64], tints: NDArray[np.float64]) -> QImage:
    """Each pixel with its share, from 0 to 1, of a tint given as `channels`."""
    (bare,) = channels([COLOURS.raised])
    return to_image((bare + shares[..., None] * (tints - bare) + 0.5).astype(np.uint8))


def small_font(font: QFont) -> QFont:
    small = QFont(font)
    small.setPixelSize(11)
    return small


class ViewPainter(QPainter):
    """An antialiased painter with the panel's small type."""

    def __init__(self, target: QWidget | QImage, owner: QWidget | None = None) -> None:
        super().__init__(target)
        self.setRenderHints(self.RenderHint.Antialiasing | self.RenderHint.SmoothPixmapTransform)
        self.setFont(small_font(owner.font() if owner else self.font()))

    def __enter__(self) -> Self:
        return self

    def write(
        self, box: QRectF, text: str, colour: QColor = COLOURS.muted, at: Align = Align.AlignCenter
    ) -> None:
        self.setPen(colour)
        fitted = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
        self.drawText(box, at | Qt.TextFlag.TextSingleLine, fitted)

    def level(self, plot: QRectF, share: float, text: str, *, is_goal: bool = False) -> None:
        """A line across a plot, at a share of its height, with its figure on the left."""
        y = plot.bottom() - share * plot.height()
        self.setPen(QPen(COLOURS.muted, 1, Qt.PenStyle.DashLine) if is_goal else QPen(COLOURS.line))
        self.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
        self.write(QRectF(0, y - 7, plot.left() - 6, 14), text, at=RIGHT)

    def box(
        self, box: QRectF, fill: QColor | None, edge: QColor | None = None, width: float = 1.0
    ) -> None:
        self.setPen(QPen(edge, width) if edge else Qt.PenStyle.NoPen)
        self.setBrush(fill or Qt.BrushStyle.NoBrush)
        radius = min(5, box.width() / 8, box.height() / 8)
        self.drawRoundedRect(box, radius, radius)

    def dot(self, centre: QPointF, radius: float, fill: QColor, edge: QColor) -> None:
        self.setPen(QPen(edge, 1.5))
        self.setBrush(fill)
        self.drawEllipse(centre, radius, radius)

    def picture(self, box: QRectF, image: QImage) -> None:
        """A picture of only a few numbers keeps them as sharp squares."""
        is_smooth = min(image.width(), image.height()) >= box.width() / 2
        self.setRenderHint(self.RenderHint.SmoothPixmapTransform, is_smooth)
        self.drawImage(box, image)
        self.setPen(QPen(COLOURS.line, 1))
        self.setBrush(Qt.BrushStyle.NoBrush)
        self.drawRect(box)

    def neuron(self, box: QRectF, image: QImage, is_bold: bool = False) -> None:
        """Rounded and outlined, so that it is never taken for a heat map."""
        brush = QBrush(image)
        scale = box.width() / image.width()
        brush.setTransform(QTransform(scale, 0, 0, scale, box.left(), box.top()))
        self.setRenderHint(self.RenderHint.SmoothPixmapTransform)
        self.setBrush(brush)
        edge = 1.5 if box.width() > 24 else 0.8
        self.setPen(QPen(COLOURS.text, 2 * edge) if is_bold else QPen(COLOURS.muted, edge))
        self.drawRoundedRect(box, 36, 36, Qt.SizeMode.RelativeSize)


class KeptLayer:
    """What a widget paints that pointing does not change, kept so that pointing costs little."""

    def __init__(self, widget: QWidget) -> None:
        self._widget, self._image = widget, QImage()

    def clear(self) -> None:
        """It is painted afresh next time, as it is after a change of size or pixel ratio."""
        self._image = QImage()
        self._widget.update()

    def draw(self, painter: QPainter, paint: Callable[[ViewPainter], None]) -> None:
        # The painter's own ratio, which is higher than the screen's in a saved picture.
        size, ratio = self._widget.size(), painter.deviceTransform().m11()
        if (self._image.size(), self._image.devicePixelRatio()) != (size * ratio, ratio):
            self._image = clear_image(size, ratio)
            with ViewPainter(self._image, self._widget) as own:
                paint(own)
        painter.drawImage(0, 0, self._image)


def clear_image(size: QSize, pixel_ratio: float = 1.0) -> QImage:
    image = QImage(size * pixel_ratio, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(pixel_ratio)
    image.fill(Qt.GlobalColor.transparent)
    return image


def growth_mark(painter: ViewPainter, centre: QPointF, kind: str, radius: float) -> None:
    """A triangle for a layer, a square for a sheet and a diamond for a mapping."""
    painter.setPen(QPen(COLOURS.panel, 1))
    painter.setBrush(COLOURS.text)
    painter.drawPolygon(QPolygonF([centre + QPointF(*corner) * radius for corner in _MARKS[kind]]))
