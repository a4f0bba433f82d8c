"""A workspace's export actions."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QToolButton

from ovule.app.widgets.controls import Key, action, add_entries, button, with_menu
from ovule.app.widgets.dialogs import ask_for_folder, ask_to_save, unused_path
from ovule.app.widgets.exporting.animation import AnimationDialog
from ovule.app.widgets.exporting.handover import Handover
from ovule.app.widgets.exporting.picture import PictureDialog
from ovule.app.widgets.exporting.queue import ExportQueue, Write
from ovule.app.widgets.exporting.sets import Named, SetDialog, ask_to_replace
from ovule.app.widgets.exporting.shader import ShaderDialog
from ovule.app.widgets.exporting.subject import Subject
from ovule.app.widgets.workspace import Workspace
from ovule.core.files.broods import save_sheet
from ovule.core.files.disk import Progress
from ovule.core.files.genomes import save
from ovule.core.files.names import file_names
from ovule.core.files.options import RenderOptions
from ovule.core.files.sets import export_set
from ovule.core.genome import Genome
from ovule.core.text import counted

Use = Callable[[Subject], object]


class Exporter(QObject):
    """Each action asks `fetch` for the subject, which may take a moment to arrive."""

    def __init__(
        self, workspace: Workspace, fetch: Callable[[Use], object], sets: Sequence[QAction] = ()
    ) -> None:
        """`sets` are the workspace's own entries, which call `export_set`."""
        super().__init__(workspace)
        self._workspace, self._fetch = workspace, fetch
        self._previewer = workspace.new_worker()
        self.handover = Handover(workspace)
        entry, keys = self._entry, QKeySequence.StandardKey
        picture, film, shader = (
            partial(self._open, kind) for kind in (PictureDialog, AnimationDialog, ShaderDialog)
        )
        files = [
            entry("Export &picture…", "Pixels or curves, of any size", picture, "Ctrl+E"),
            entry("Export &animation…", "A morph or a swaying loop", film, "Ctrl+Shift+E"),
            entry("Export s&hader…", "GLSL that draws the picture, still or moving", shader),
            entry("Save &genome…", "A file to open and breed from", self._genome, keys.Save),
        ]
        copy = entry("&Copy the picture", "Put it on the clipboard", self.handover.copy, keys.Copy)
        self._grid_sheet = entry("Contact sheet of the gri&d…", "Every tile", self._grid)
        self._line_sheet = entry("Contact sheet of the &lineage…", "From the seed on", self._line)
        self.picture_entries = [*files, copy]
        """Those that need nothing but the picture."""
        self.entries = [*files, None, *sets, self._grid_sheet, self._line_sheet, None, copy]

    def button(self) -> QToolButton:
        """An "Export" button whose menu holds the entries."""
        tip = "Take the picture out: as a poster, an animation, a shader…"
        made = button(action(self, "Export", tip, symbol="export-variant"), text=True)
        menu = QMenu(made)
        add_entries(menu, self.entries)
        return with_menu(made, menu)

    def enable(self, *, picture: bool, grid: bool, lineage: bool) -> None:
        """Say what there is to export."""
        for entry in self.picture_entries:
            entry.setEnabled(picture)
        self._grid_sheet.setEnabled(picture and grid)
        self._line_sheet.setEnabled(picture and lineage)

    def export_set(self, named: Named) -> None:
        """Ask how and where, and write a file for each name."""
        if not named or QApplication.activeModalWidget():
            return
        dialog = SetDialog(self._workspace, named, self._previewer)

        def ask() -> None:
            write = partial(self._write_set, named, dialog.suffix, dialog.options())
            title = f"Choose a folder for {counted(len(named), 'picture')}"
            ask_for_folder(self._workspace, title, write)

        dialog.accepted.connect(ask)
        dialog.open()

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

    def _open(
        self, kind: type[PictureDialog | AnimationDialog | ShaderDialog], subject: Subject
    ) -> None:
        dialog = kind(self._workspace, subject, self._previewer)

        def ask() -> None:
            write = dialog.writer()
            if dialog.background.wants_layers:
                title, name = "Choose where to put the folder of layers", f"{subject.name} layers"
                add = partial(ExportQueue.of(self._workspace).add, write)
                ask_for_folder(self._workspace, title, lambda at: add(unused_path(at, name, "")))
            else:
                self._ask(subject.name, dialog.format.currentText(), dialog.suffix, write)

        dialog.accepted.connect(ask)
        dialog.open()

    def _write_set(self, named: Named, suffix: str, options: RenderOptions, folder: Path) -> None:
        def start(replace: bool) -> None:
            def write(path: Path, progress: Progress) -> None:
                export_set(named, path, suffix, options, progress, replace)

            ExportQueue.of(self._workspace).add(write, folder, counted(len(named), "picture"))

        paths = [folder / name for name in file_names([name for name, _ in named], suffix)]
        if taken := [path for path in paths if os.path.lexists(path)]:
            ask_to_replace(self._workspace, taken, start)
        else:
            start(False)

    def _grid(self, subject: Subject) -> None:
        self._sheet(f"{subject.name} grid", subject.grid)

    def _line(self, subject: Subject) -> None:
        self._sheet(f"{subject.name} lineage", subject.lineage() if subject.lineage else ())

    def _sheet(self, name: str, genomes: Iterable[Genome]) -> None:
        self._ask(name, "PNG", ".png", lambda path, done: save_sheet(list(genomes), path, done))
