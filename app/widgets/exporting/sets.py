"""Exporting several pictures into a folder, all with the same options."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from ovule.app.widgets.controls import action, button
from ovule.app.widgets.exporting.picture import PictureDialog
from ovule.app.widgets.exporting.subject import Subject
from ovule.app.widgets.worker import Worker
from ovule.core.files.options import RenderOptions
from ovule.core.genome import Genome
from ovule.core.text import counted

Named = Sequence[tuple[str, Genome]]

_BUTTONS_WIDTH = 80


class SetDialog(PictureDialog):
    """The preview steps through the set."""

    def __init__(self, parent: QWidget, named: Named, painter: Worker) -> None:
        self.named, self._index = named, 0
        super().__init__(parent, self._member(), painter, [genome for _, genome in named])
        self.setWindowTitle(f"Export {counted(len(named), 'picture')}")
        for at, text, by, key, way in (
            (0, "Previous", -1, "PgUp", "left"),
            (2, "Next", 1, "PgDown", "right"),
        ):
            step, tip = partial(self._step, by), f"Preview the {text.lower()} picture"
            entry = action(self, text, tip, step, key, symbol=f"chevron-{way}")
            entry.setEnabled(len(named) > 1)
            self.caption_row.insertWidget(at, button(entry))
        self.name_picture(_BUTTONS_WIDTH)

    def options(self) -> RenderOptions:
        """Said so that pictures of different shapes each show whole, or keep their shape."""
        options = super().options()
        if self.framing.crop.currentData() and not self.sheet.is_own_shape:
            return options
        size = max(self.sheet.pixels) if self.sheet.is_own_shape else options.size
        return replace(options, size=size, fit=True, view=self.framing.moved(self.subject.view))

    def _member(self) -> Subject:
        name, genome = self.named[self._index]
        return Subject(name, genome, label=f"{self._index + 1} of {len(self.named):,}")

    def _step(self, by: int) -> None:
        self._index = (self._index + by) % len(self.named)
        self.subject = self._member()
        self.sheet.set_own_shape(self.subject.shape)
        self.name_picture(_BUTTONS_WIDTH)
        self.refresh()


def ask_to_replace(parent: QWidget, paths: Sequence[Path], then: Callable[[bool], object]) -> None:
    """`then` is told whether to replace the files, unless the user cancels."""

    def answered() -> None:
        box.deleteLater()
        if box.clickedButton() in (both, over):
            then(box.clickedButton() is over)

    others = f" and {len(paths) - 1:,} more are" if len(paths) > 1 else " is"
    text = f"“{paths[0].name}”{others} already in that folder."
    cancel, roles = QMessageBox.StandardButton.Cancel, QMessageBox.ButtonRole
    box = QMessageBox(QMessageBox.Icon.Warning, "Export", text, cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    both = box.addButton("Keep both", roles.AcceptRole)
    over = box.addButton("Replace", roles.DestructiveRole)
    box.setDefaultButton(both)
    box.finished.connect(answered)
    box.open()
