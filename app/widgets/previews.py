"""The small pictures that stand for sessions and favourites in the library."""

from PySide6.QtCore import QBuffer, QDateTime, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap

PREVIEW_SIDE = 256


def preview_of(image: QImage) -> bytes:
    buffer = QBuffer()
    if max(image.width(), image.height()) > PREVIEW_SIDE:
        keep, smooth = (
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        image = image.scaled(PREVIEW_SIDE, PREVIEW_SIDE, keep, smooth)
    image.save(buffer, "JPEG", 88)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def icon_of(picture: bytes | QImage) -> QIcon:
    """An icon that keeps its colours when it is selected."""
    pixmap = QPixmap.fromImage(QImage.fromData(picture) if isinstance(picture, bytes) else picture)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


def when(seconds: float) -> str:
    """The month is a word, so that no reader takes it for the day."""
    return QDateTime.fromSecsSinceEpoch(int(seconds)).toString("d MMM yyyy HH:mm")
