"""Asking for a file. The window stays live meanwhile, and the folder is remembered."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from ovule.app.widgets.settings import settings
from ovule.core.files import suffixes

PICTURES, ANYTHING = " ".join(suffixes.PICTURES), " ".join(suffixes.ALL)

Chosen = Callable[[Path], object]


def ask_to_open(parent: QWidget, title: str, kinds: dict[str, str], then: Chosen) -> None:
    """`kinds` gives suffixes by description: {"Drawings": ".svg .svgz"}."""
    dialog = _dialog(parent, title, kinds, then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_to_save(
    parent: QWidget, title: str, name: str, kinds: dict[str, str], then: Chosen
) -> None:
    """Suggests `name`, made fit for a file and numbered if it is taken."""
    dialog = _dialog(parent, title, kinds, then)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    endings = dict(zip(dialog.nameFilters(), (s.split()[0] for s in kinds.values()), strict=True))
    suffix = next(iter(endings.values()))
    # Qt adds the suffix before it asks about replacing a file, so nothing is replaced unasked.
    dialog.setDefaultSuffix(suffix)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(endings[kind]))
    dialog.selectFile(unused_path(Path(dialog.directory().path()), name, suffix).name)
    dialog.open()


def ask_for_folder(parent: QWidget, title: str, then: Chosen) -> None:
    dialog = _dialog(parent, title, {}, then)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def unused_path(folder: Path, name: str, suffix: str) -> Path:
    stem = "".join(c if c.isalnum() or c in " -_" else "_" for c in name)[:80].strip() or "ovule"
    path, number = folder / f"{stem}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{stem} {number}{suffix}"
    return path


def _dialog(parent: QWidget, title: str, kinds: dict[str, str], then: Chosen) -> QFileDialog:
    def chosen(name: str) -> None:
        settings().setValue("folder", str(Path(name).parent if kinds else name))
        then(Path(name))

    dialog = QFileDialog(parent, title, str(settings().value("folder", str(Path.home()))))
    if kinds:
        dialog.setNameFilters([f"{kind} ({s.replace('.', '*.')})" for kind, s in kinds.items()])
    dialog.fileSelected.connect(chosen)
    dialog.finished.connect(dialog.deleteLater)
    return dialog
