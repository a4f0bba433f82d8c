"""A workspace's export actions."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton

from ovule.app.widgets.controls import Key, action, add_entries, button
from ovule.app.widgets.dialogs import ask_to_save
from ovule.app.widgets.exporting.animation import AnimationDialog
from ovule.app.widgets.exporting.handover import Handover
from ovule.app.widgets.exporting.picture import PictureDialog
from ovule.app.widgets.exporting.queue import ExportQueue, Write
from ovule.app.widgets.exporting.subject import Subject
from ovule.app.widgets.workspace import Workspace
from ovule.core.files.broods import save_sheet
from ovule.core.files.disk import Progress
from ovule.core.files.genomes import save
from ovule.core.files.shaders import save_shader
from ovule.core.genome import Genome


class Exporter(QObject):
    """Each action exports what `subject` gives at the moment it is chosen."""

    def __init__(self, workspace: Workspace, subject: Callable[[], Subject | None]) -> None:
        super().__init__(workspace)
        self._workspace, self._subject = workspace, subject
        self._needs: dict[QAction, Callable[[Subject], object]] = {}
        self._previewer = workspace.new_worker()
        self.handover = Handover(workspace)
        entry, keys = self._entry, QKeySequence.StandardKey
        picture, film = (partial(self._open, kind) for kind in (PictureDialog, AnimationDialog))
        self.entries: list[QAction | None] = [
            entry("Export &picture…", "A PNG, JPEG or WebP of any size", picture, "Ctrl+E"),
            entry("Export &animation…", "A morph or a swaying loop", film, "Ctrl+Shift+E"),
            entry("Export s&hader…", "GLSL that draws the picture", self._shader),
            entry("Save &genome…", "A file to open and breed from", self._genome, keys.Save),
            None,
            entry("Contact sheet of the gri&d…", "Every tile", self._grid, needs=lambda s: s.grid),
            entry(
                "Contact sheet of the &lineage…",
                "From the seed on",
                self._line,
                needs=lambda s: s.lineage,
            ),
            None,
            entry("&Copy the picture", "Put it on the clipboard", self.handover.copy, keys.Copy),
        ]
        workspace.installEventFilter(self)

    def button(self) -> QToolButton:
        """An "Export" button whose menu holds the entries."""
        tip = "Take the picture out: as a poster, an animation, a shader…"
        made = button(action(self, "Export", tip, symbol="export-variant"), text=True)
        menu = QMenu(made)
        menu.setToolTipsVisible(True)
        add_entries(menu, self.entries)
        menu.aboutToShow.connect(self.refresh)
        made.setMenu(menu)
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return made

    def refresh(self) -> None:
        """Enable the entries that have their material. Call it when that comes or goes."""
        subject = self._subject()
        for entry, needs in self._needs.items():
            entry.setEnabled(bool(subject and needs(subject)))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self.refresh()
        return False

    def _entry(
        self,
        text: str,
        tip: str,
        export: Callable[[Subject], object],
        *keys: Key,
        needs: Callable[[Subject], object] = lambda _: True,
    ) -> QAction:
        def chosen() -> None:
            if (subject := self._subject()) and needs(subject):
                export(subject)

        made = action(self, text, tip, chosen, *keys)
        self._needs[made] = needs
        return made

    def _ask(self, name: str, kind: str, suffix: str, write: Write) -> None:
        add = partial(ExportQueue.of(self._workspace).add, write)
        ask_to_save(self._workspace, "Export", name, {kind: suffix}, add)

    def _genome(self, subject: Subject) -> None:
        self._ask(subject.name, "Ovule genome", ".json", lambda path, _: save(subject.genome, path))

    def _open(self, kind: type[PictureDialog | AnimationDialog], subject: Subject) -> None:
        dialog = kind(self._workspace, subject, self._previewer)

        def ask() -> None:
            form = dialog.format
            self._ask(subject.name, form.currentText(), form.currentData(), dialog.writer())

        dialog.accepted.connect(ask)
        dialog.open()

    def _shader(self, subject: Subject) -> None:
        def write(path: Path, _: Progress) -> None:
            save_shader(subject.genome, path, view=subject.view)

        self._ask(subject.name, "GLSL shader", ".glsl", write)

    def _grid(self, subject: Subject) -> None:
        self._sheet(f"{subject.name} grid", subject.grid)

    def _line(self, subject: Subject) -> None:
        self._sheet(f"{subject.name} lineage", subject.lineage() if subject.lineage else ())

    def _sheet(self, name: str, genomes: Iterable[Genome]) -> None:
        self._ask(name, "PNG", ".png", lambda path, done: save_sheet(list(genomes), path, done))
