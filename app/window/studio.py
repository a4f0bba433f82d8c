"""The wiring between the workspaces.

They import numba, which is slow, so each is imported off the interface thread and built on first
use. The window and its gallery appear without them.
"""

import gc
import sys
from collections.abc import Callable
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QCloseEvent

from ovule.app.gallery import Gallery
from ovule.app.grow.column_question import ColumnQuestion
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action
from ovule.app.widgets.settings import settings
from ovule.app.widgets.theme import icon
from ovule.app.widgets.worker import Worker
from ovule.app.widgets.workspace import Workspace
from ovule.app.window.file_opener import FileOpener
from ovule.app.window.floating import FloatingWindow
from ovule.app.window.help import help_entries
from ovule.app.window.quitting import QuitGuard
from ovule.app.window.routing import Contents, Photo
from ovule.app.window.shell import Shell
from ovule.app.window.theme_choice import theme_menu
from ovule.app.window.warming import compile_elsewhere, load_kernels
from ovule.core.text import printable

if TYPE_CHECKING:
    from ovule.app.breed.panel import BreedPanel
    from ovule.app.draw.panel import DrawPanel
    from ovule.app.edit.panel import EditPanel
    from ovule.app.grow.panel import GrowPanel
    from ovule.app.inspector.panel import InspectorPanel
    from ovule.app.widgets.exporting import Subject
    from ovule.core.drawing import Drawing
    from ovule.core.genome import Genome
    from ovule.core.library.records import Archive
    from ovule.core.substrate import DataSet


class Studio(Shell):
    def __init__(self) -> None:
        super().__init__()
        self._opener = Worker(self)
        self._opener.failed.connect(self.report)
        self._warmer, self._importer = Worker(self), Worker(self)
        for worker in (self._warmer, self._importer):
            worker.failed.connect(self.report)
        self.quit_guard = QuitGuard(self)
        self.file_opener = file_opener = FileOpener(self, self._opener)
        file_opener.arrived.connect(self.show_opened)
        act = partial(action, self)
        self._seeds_tab = act("Seeds", "Start from a seed", self._show_gallery, "Ctrl+0")
        self._draw_tab = act("Draw", "Draw a seed", self._show_draw, "Ctrl+1")
        self._breed_tab = act("Breed", "Breed pictures", self._carry_on, "Ctrl+2")
        self._grow_tab = act("Grow", "Grow a neural network", self._show_grow, "Ctrl+3")
        self.floating: FloatingWindow | None = None
        self._images: DataSet | None = None
        """Grow's latest image task, until Draw has been told of it."""
        tabs = [self._seeds_tab, self._draw_tab, self._breed_tab, self._grow_tab]
        self._all_tabs = tabs
        for tab in tabs:
            self.add_tab(tab)
        random = act("&Random networks", "Start without a drawing", self._start_random, "Ctrl+R")
        self.own_menus = {
            "&File": [
                file_opener.opener,
                file_opener.recent.menuAction(),
                file_opener.paster,
                file_opener.tracer,
                random,
            ]
        }
        self.closing_menus = {
            "&File": [
                act("Back up the librar&y…", "Copy all sessions and favourites", self._back_up),
                act("&Quit", "Close Ovule", self.close, "Ctrl+Q"),
            ],
            "&View": [*tabs, None, theme_menu(self)],
            "&Help": help_entries(self),
        }
        own = act("Draw your own", "Draw a seed on a blank page", self._draw_anew)
        self.gallery = Gallery([own, file_opener.tracer, random, file_opener.opener])
        self.gallery.seed_chosen.connect(file_opener.open)
        self.add_workspace(self.gallery, self._seeds_tab)
        self.gallery.session_chosen.connect(self._reopen)
        self._show_gallery()

    def resume(self) -> None:
        """Go back to the workspace that was last in use."""
        tabs = {tab.text(): tab for tab in self._all_tabs}
        tabs.get(str(settings().value("workspace")), self._seeds_tab).trigger()

    def warm_up(self) -> None:
        """Get the renderer and the icons ready while the user is still looking at the seeds."""

        def import_breed(_: object) -> None:
            self._importer.run(partial(_import_panel, "breed"), lambda _: icon("star"))

        self._warmer.run(partial(import_module, "ovule.core.rendering"), import_breed)
        self._warmer.stream(compile_elsewhere, lambda _: None)
        self._warmer.run(load_kernels)

    @cached_property
    def breed(self) -> "BreedPanel":
        from ovule.app.breed.panel import BreedPanel

        workspace = self.quit_guard.breed = BreedPanel()
        workspace.editing_wanted.connect(self._edit)
        workspace.edit_wanted.connect(self._edit_picture)
        workspace.inspection_wanted.connect(self._inspect)
        workspace.moved_on.connect(self.file_opener.readings.hide)
        self.add_workspace(workspace, self._breed_tab)
        return workspace

    @cached_property
    def inspector(self) -> "InspectorPanel":
        from ovule.app.inspector.panel import InspectorPanel

        workspace = InspectorPanel()
        back = partial(self.show_workspace, self.breed)
        workspace.left.connect(back)
        workspace.breeding_wanted.connect(self.breed.edits.breed)
        workspace.breeding_wanted.connect(lambda: back())
        workspace.keeping_wanted.connect(self.breed.edits.keep)
        workspace.edited.connect(self.breed.edits.note)
        self.add_workspace(workspace, self._breed_tab)
        return workspace

    @cached_property
    def editor(self) -> "EditPanel":
        from ovule.app.edit.panel import EditPanel

        workspace = self.quit_guard.editor = EditPanel()
        back = partial(self.show_workspace, self.breed)
        workspace.left.connect(back)
        workspace.breeding_wanted.connect(self.breed.breed_edit)
        workspace.breeding_wanted.connect(lambda: back())
        workspace.keeping_wanted.connect(self.breed.keep_edit)
        workspace.edited.connect(self.breed.note_edit)
        self.add_workspace(workspace, self._breed_tab)
        return workspace

    @cached_property
    def draw(self) -> "DrawPanel":
        from ovule.app.draw.panel import DrawPanel

        workspace = self.quit_guard.draw = DrawPanel()
        workspace.breeding_wanted.connect(self._breed)
        workspace.field.growing_wanted.connect(self._grow_field)
        self.add_workspace(workspace, self._draw_tab)
        return workspace

    @cached_property
    def grow(self) -> "GrowPanel":
        from ovule.app.grow.panel import GrowPanel

        workspace = GrowPanel()
        workspace.breeding_wanted.connect(lambda name, genome: self._breed(name, genome, None))
        workspace.images_shown.connect(self._note_images)
        workspace.field_bar.editing_wanted.connect(self._edit_field)
        self.add_workspace(workspace, self._grow_tab)
        self.floating = FloatingWindow(self, workspace, self._grow_tab)
        return workspace

    def show_opened(
        self, path: Path, contents: Contents, instead_of: "Genome | None" = None
    ) -> None:
        """`instead_of` is the reading of the same file that the user has turned down."""
        from ovule.core.files.opening import Opened
        from ovule.core.library.records import Archive

        if isinstance(contents, ColumnQuestion):
            self.show_current()  # A launch on this file has hidden it.
            self.banner.tell(contents.notice(lambda: self._answer(path, contents)))
            return
        self.banner.dismiss()
        self.file_opener.remember(path)
        if isinstance(contents, Opened):
            reading = contents.reading
            drawing, title = (reading.drawing, reading.title) if reading else (None, "")
            if drawing and self._draw_tab.isChecked():
                self._edit(path.stem, drawing, path)
            else:
                self._breed(printable(path.stem), contents.genome, drawing, instead_of, title)
            self.file_opener.announce(path, contents)
        elif isinstance(contents, Photo):
            self._show_draw()
            self._with("draw", lambda: self.draw.tracing.start(contents.pixels, path.stem))
            if path.suffix.lower() == ".png":
                self.banner.tell(Notice("This PNG carries no genome, so it is traced.", brief=True))
        elif isinstance(contents, Archive):
            self._reopen(contents)
        else:
            self._show_grow()
            self._with("grow", lambda: self.grow.show_opened(contents, path))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.quit_guard.allows_closing():
            event.ignore()
            return
        self.hide()  # A worker may take a moment to stop.
        self._opener.close()
        self.quit_guard.close()
        if self.floating:
            self.floating.close()
        super().closeEvent(event)
        self._warmer.close()  # Late, for on the very first launch others may wait for its kernels.
        self._importer.close()

    def show_workspace(self, workspace: Workspace) -> None:
        is_another = workspace is not self.pages.currentWidget()
        super().show_workspace(workspace)
        if is_another:
            shown = next(tab for tab in self._all_tabs if tab.isChecked())
            settings().setValue("workspace", shown.text())

    def _inspect(self, subject: "Subject", parent: "Genome | None") -> None:
        def show() -> None:
            self.show_workspace(self.inspector)
            self.inspector.inspect(subject, parent)

        self._with("inspector", show)

    def _edit_picture(self, genome: "Genome", name: str) -> None:
        def show() -> None:
            self.show_workspace(self.editor)
            self.editor.open(genome, name)

        self._with("edit", show)

    def _back_up(self) -> None:
        self._with("breed", lambda: self.breed.sharing.back_up())

    def _reopen(self, session: "str | Archive") -> None:
        self._show_breed()
        self._with("breed", lambda: self.breed.reopen(session))

    def _carry_on(self) -> None:
        def reopen_if_empty() -> None:
            if not (self.breed.controller.snapshot or self.breed.controller.worker.is_busy):
                self.breed.reopen()

        self._show_breed()
        self._with("breed", reopen_if_empty)

    def _with(self, panel: str, then: Callable[[], object]) -> None:
        self._opener.run(partial(_import_panel, panel), lambda _: self._leave(then))

    def _leave(self, then: Callable[[], object]) -> None:
        page = self.pages.currentWidget()
        if isinstance(page, Workspace):
            self.show_tab_of(page)  # For the user may yet give up, and stay.
            page.before_leaving(then)
        else:
            then()

    def _breed(
        self,
        name: str,
        genome: "Genome",
        drawing: "Drawing | None",
        instead_of: "Genome | None" = None,
        title: str = "",
    ) -> None:
        self._show_breed()
        self._with("breed", lambda: self.breed.start(name, [genome], drawing, instead_of, title))

    def _edit(self, name: str, drawing: "Drawing", path: Path | None = None) -> None:
        self._show_draw()
        self._with("draw", lambda: self.draw.edit(drawing, name, path))

    def _draw_anew(self) -> None:
        self._with("draw", lambda: self.draw.start_blank())
        self._show_draw()

    def _show_draw(self) -> None:
        def show() -> None:
            if self._images:
                self.draw.field.try_on(self._images)
            self._images = None
            self.show_workspace(self.draw)

        self._with("draw", show)

    def _note_images(self, task: "DataSet") -> None:
        self._images = task

    def _edit_field(self, name: str, drawing: "Drawing | None") -> None:
        self._show_draw()
        self._with("draw", lambda: self.draw.edit_field(name, drawing))

    def _grow_field(self, name: str, drawing: "Drawing", task: "DataSet") -> None:
        self._show_grow()
        self._with("grow", lambda: self.grow.field_bar.start_from(name, drawing, task))

    def _show_gallery(self) -> None:
        self._leave(partial(self.show_workspace, self.gallery))

    def _show_breed(self) -> None:
        self._with("breed", lambda: self.show_workspace(self.breed))

    def _show_grow(self) -> None:
        def show() -> None:
            if self.grow in self.workspaces:
                self.show_workspace(self.grow)
            elif self.floating:
                self.floating.present()

        self._with("grow", show)

    def _answer(self, path: Path, question: ColumnQuestion) -> None:
        self._show_grow()
        self._with("grow", lambda: self.grow.loader.answer(path, question))

    def _start_random(self) -> None:
        self._show_breed()
        self._with("breed", lambda: self.breed.start("", []))


def _import_panel(panel: str) -> None:
    name = f"ovule.app.{panel}.panel"
    is_new = name not in sys.modules
    import_module("qtawesome")
    import_module(name)
    if is_new:
        # Modules live for ever, and a collection that scans numba's stalls the interface.
        gc.freeze()
