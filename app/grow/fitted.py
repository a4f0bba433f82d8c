"""A line of text and a picture that fit whatever room they are given."""

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QImage, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from ovule.app.widgets.controls import plain_tip
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.tiles import draw_hint, fitted
from ovule.app.widgets.view_painting import LEFT, ViewPainter


class ElidedHint(QLabel):
    """A hint that takes what room there is, and is cut short, with a tooltip, if need be."""

    def __init__(self, text: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            is_cut = self.fontMetrics().horizontalAdvance(self.text()) > self.width()
            self.setToolTip(plain_tip(self.text()) if is_cut else "")
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with ViewPainter(self) as painter:
            painter.setFont(self.font())
            painter.write(QRectF(self.rect()), self.text(), at=LEFT)


class Picture(QWidget):
    """An image as large as fits, or a few words in its place."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(90, 60)
        self.image: QImage | None = None
        self.words = ""

    def show_image(self, image: QImage | None) -> None:
        self.image = image
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        whole = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        with ViewPainter(self) as painter:
            if self.image:
                painter.picture(fitted(self.image.size(), whole), self.image)
            else:
                margin = whole.width() / 20
                painter.box(whole, COLOURS.raised)
                draw_hint(painter, whole.adjusted(margin, 0, -margin, 0), self.words)
