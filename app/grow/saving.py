"""Asking where to save something of the panel's, and writing it in the background."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage

from ovule.app.widgets.banner import Notice
from ovule.app.widgets.dialogs import ask_to_save
from ovule.app.widgets.worker import Worker
from ovule.app.widgets.workspace import Workspace
from ovule.core.files.disk import suffix_among, writing

CSV = {"CSV table": ".csv"}


def ask_and_write(
    panel: Workspace, files: Worker, what: str, kinds: dict[str, str], write: Callable[[Path], None]
) -> None:
    def chosen(path: Path) -> None:
        saved = Notice(f"Saved {path.name}", brief=True)
        files.run(partial(write, path), lambda _: panel.said.emit(saved))

    ask_to_save(panel, f"Save the {what}", f"{panel.title} {what}", kinds, chosen)


def write_png(image: QImage, path: Path) -> None:
    suffix_among(path, ".png")
    encoded = QBuffer()
    image.save(encoded, "PNG")  # type: ignore[call-overload]
    with writing(path) as file:
        file.write(encoded.data().data())
