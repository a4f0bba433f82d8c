"""A line of text and a picture that fit whatever room they are given."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.view_painting import LEFT, Align, ViewPainter


class ElidedHint(QLabel):
    """A hint that takes what room there is, and ends in an ellipsis if that is too little."""

    def __init__(self, text: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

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
                shape = self.image.size().toSizeF()
                box = QRectF(
                    QPointF(), shape.scaled(whole.size(), Qt.AspectRatioMode.KeepAspectRatio)
                )
                box.moveCenter(whole.center())
                painter.picture(box, self.image)
            else:
                painter.box(whole, COLOURS.raised)
                painter.setPen(COLOURS.muted)
                flags = Align.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(whole.adjusted(16, 0, -16, 0), flags, self.words)
