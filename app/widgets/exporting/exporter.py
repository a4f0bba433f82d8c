"""A workspace's export actions."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QToolButton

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

Use = Callable[[Subject], object]


class Exporter(QObject):
    """Each action asks `fetch` for the subject, which may take a moment to arrive."""

    def __init__(self, workspace: Workspace, fetch: Callable[[Use], object]) -> None:
        super().__init__(workspace)
        self._workspace, self._fetch = workspace, fetch
        self._previewer = workspace.new_worker()
        self.handover = Handover(workspace)
        entry, keys = self._entry, QKeySequence.StandardKey
        picture, film = (partial(self._open, kind) for kind in (PictureDialog, AnimationDialog))
        files = [
            entry("Export &picture…", "A PNG, JPEG or WebP of any size", picture, "Ctrl+E"),
            entry("Export &animation…", "A morph or a swaying loop", film, "Ctrl+Shift+E"),
            entry("Export s&hader…", "GLSL that draws the picture", self._shader),
            entry("Save &genome…", "A file to open and breed from", self._genome, keys.Save),
        ]
        copy = entry("&Copy the picture", "Put it on the clipboard", self.handover.copy, keys.Copy)
        self._grid_sheet = entry("Contact sheet of the gri&d…", "Every tile", self._grid)
        self._line_sheet = entry("Contact sheet of the &lineage…", "From the seed on", self._line)
        self.picture_entries = [*files, copy]
        """Those that need nothing but the picture."""
        self.entries = [*files, None, self._grid_sheet, self._line_sheet, None, copy]

    def button(self) -> QToolButton:
        """An "Export" button whose menu holds the entries."""
        tip = "Take the picture out: as a poster, an animation, a shader…"
        made = button(action(self, "Export", tip, symbol="export-variant"), text=True)
        menu = QMenu(made)
        menu.setToolTipsVisible(True)
        add_entries(menu, self.entries)
        made.setMenu(menu)
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return made

    def enable(self, *, picture: bool, grid: bool, lineage: bool) -> None:
        """Say what there is to export."""
        for entry in self.picture_entries:
            entry.setEnabled(picture)
        self._grid_sheet.setEnabled(picture and grid)
        self._line_sheet.setEnabled(picture and lineage)

    def _entry(self, text: str, tip: str, export: Use, *keys: Key) -> QAction:
        def arrived(subject: Subject) -> None:
            if not QApplication.activeModalWidget():  # As after a key pressed twice.
                export(subject)

        return action(self, text, tip, partial(self._fetch, arrived), *keys)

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
