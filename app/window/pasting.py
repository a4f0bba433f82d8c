"""Whatever is pasted or dropped, as a file to open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QTemporaryDir
from PySide6.QtGui import QImage

from ovule.app.widgets.paths import path_of
from ovule.core.errors import OvuleError

_SUFFIXES = {"image/svg+xml": ".svg", "image/png": ".png", "image/jpeg": ".jpg"}


def can_open(data: QMimeData) -> bool:
    has_file = any(url.isLocalFile() for url in data.urls())
    return has_file or data.hasImage() or any(map(data.hasFormat, _SUFFIXES))


def file_from(data: QMimeData, folder: QTemporaryDir) -> Callable[[], Path]:
    """What gives the file, writing it into `folder` if need be. Call that on a worker."""
    for url in data.urls():
        if url.isLocalFile():
            return partial(path_of, url)
    # A file's own bytes, where they are offered, since they may carry a genome or a profile.
    kind = next((kind for kind in _SUFFIXES if data.hasFormat(kind)), None)
    content = data.data(kind).data() if kind else QImage(data.imageData() or QImage())
    path = Path(folder.filePath("Pasted picture")).with_suffix(_SUFFIXES.get(kind or "", ".png"))

    def write() -> Path:
        if not isinstance(content, QImage):
            path.write_bytes(content)
        elif not content.save(str(path)):
            raise OvuleError("There is no picture or file to paste.")
        return path

    return write
