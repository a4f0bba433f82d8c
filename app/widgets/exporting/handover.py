"""Handing a picture straight to another program: on the clipboard, or by dragging."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from tempfile import mkdtemp

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, QTemporaryDir, QUrl
from PySide6.QtGui import QDrag, QDropEvent, QGuiApplication, QImage, QPixmap

from ovule.app.widgets.banner import Notice
from ovule.app.widgets.dialogs import unused_path
from ovule.app.widgets.exporting.subject import Subject
from ovule.app.widgets.workspace import Workspace
from ovule.core.files.disk import Progress, blaming
from ovule.core.files.pictures import save_picture

_SIDE = 1024
_CARRIED_SIDE = 96


class Handover(QObject):
    """Either way the picture travels as a PNG that carries its genome."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._writer = workspace, workspace.new_worker()

    @cached_property
    def _folder(self) -> QTemporaryDir:
        """Kept until Ovule closes, for a program may read a dropped file much later."""
        return QTemporaryDir()

    def copy(self, subject: Subject) -> None:
        def write(progress: Progress) -> tuple[bytes, QImage]:
            path = self._written(subject, progress)
            data = path.read_bytes()
            path.unlink()
            return data, QImage.fromData(data)

        self._writer.stream(write, lambda _: None, lambda made: self._offer(*made))

    def drag(self, subject: Subject, image: QImage, is_held: Callable[[], bool]) -> None:
        """Start carrying `image` once the file is written, unless the user has let go by then."""

        def carry(path: Path) -> None:
            if is_held():
                self._carry(path, image)

        self._writer.stream(partial(self._written, subject), lambda _: None, carry)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A picture let go over its own window is a slip, not a wish to open it."""
        if isinstance(event, QDropEvent):
            event.ignore()
            return True
        return False

    def _written(self, subject: Subject, progress: Progress) -> Path:
        with blaming("The temporary folder"):
            folder = Path(mkdtemp(dir=self._folder.path() or None))
        path = unused_path(folder, subject.name, ".png")
        size = subject.size(_SIDE)
        save_picture(subject.genome, path, size, progress=progress, view=subject.view)
        return path

    def _offer(self, png: bytes, image: QImage) -> None:
        data = QMimeData()
        data.setData("image/png", png)
        data.setImageData(image)
        QGuiApplication.clipboard().setMimeData(data)
        text = f"Copied the picture, {image.width()} × {image.height()} pixels"
        self._workspace.said.emit(Notice(text, brief=True))

    def _carry(self, path: Path, image: QImage) -> None:
        data, window = QMimeData(), self._workspace.window()
        data.setUrls([QUrl.fromLocalFile(path)])
        side = round(_CARRIED_SIDE * window.devicePixelRatioF())
        smoothly = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        carried = QPixmap.fromImage(image.scaled(side, side, *smoothly))
        carried.setDevicePixelRatio(window.devicePixelRatioF())
        drag = QDrag(self)
        drag.setMimeData(data)
        drag.setPixmap(carried)
        window.installEventFilter(self)
        drag.exec(Qt.DropAction.CopyAction)
        window.removeEventFilter(self)
