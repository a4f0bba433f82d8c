"""What quitting would lose: asked about where there is a user to ask, and else rescued."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMessageBox

from ovule.app.widgets.banner import Notice
from ovule.app.widgets.dialogs import ask_to_save, unused_path
from ovule.app.widgets.worker import Worker
from ovule.app.window.shell import Shell
from ovule.core.errors import OvuleError

if TYPE_CHECKING:
    from ovule.app.breed.panel import BreedPanel
    from ovule.app.draw.drafts import UnsavedDrawing
    from ovule.app.draw.panel import DrawPanel
    from ovule.app.edit.panel import EditPanel
    from ovule.app.widgets.exporting.queue import ExportQueue


class QuitGuard(QObject):
    """Looks only into workspaces that have been built, for the others are slow to import."""

    def __init__(self, window: Shell) -> None:
        super().__init__(window)
        self.breed: BreedPanel | None = None
        self.draw: DrawPanel | None = None
        self.editor: EditPanel | None = None
        self._window = window
        self._writer = Worker(self)
        self._writer.failed.connect(window.report)
        self._question: QMessageBox | None = None
        self._saved: list[UnsavedDrawing] = []
        self._discarded: list[UnsavedDrawing | Path] = []
        """What the user has agreed to lose in this attempt to quit."""
        self._is_waiting = self._is_forced = False
        self._followed: ExportQueue | None = None

    def allows_closing(self) -> bool:
        """If not, the user is being asked, and their answer closes the window again."""
        if self._is_forced:
            return True
        if self._question:
            return False
        if self.editor:
            self.editor.before_leaving(lambda: None)
            if self.editor.document.is_working:  # The window says so, and stays alive.
                self.editor.before_leaving(self._window.close)
                return False
            self.editor.keep()  # So that it counts if the library is behind.
        if drafts := [each for each in self._unwritten() if each not in self._discarded]:
            self._ask_about_drawing(drafts[0])
        elif paths := [each for each in self._exports() if each not in self._discarded]:
            self._ask_about_exports(paths)
        elif not self.breed or self.breed.sharing.may_close():
            return True
        return False

    def force(self) -> None:
        """Close without a question. Work that is in memory only goes to a temporary folder."""
        if self._is_forced:
            return
        self._is_forced = True
        self._window.hide()  # The editor and the inspector hand over their edits.
        for path in self._exports():
            _tell(f"{path.name} was still being exported, and was not written")
        for draft in self._unwritten():
            _rescue(draft.name, ".svg", partial(_save, draft))
        if self.breed:
            self.breed.sharing.rescue(_rescue)
        self._window.close()

    def close(self) -> None:
        self._writer.close(finish=True)

    def _queue(self) -> "ExportQueue | None":
        if not self.breed:
            return None
        from ovule.app.widgets.exporting.queue import ExportQueue

        return self._window.findChild(ExportQueue)

    def _exports(self) -> list[Path]:
        return queue.unfinished() if (queue := self._queue()) else []

    def _unwritten(self) -> "list[UnsavedDrawing]":
        if not self.draw:
            return []
        from ovule.app.draw.filing import Filing

        filing = self.draw.findChild(Filing)
        return [each for each in filing.unwritten() if each not in self._saved] if filing else []

    def _ask_about_drawing(self, draft: "UnsavedDrawing") -> None:
        def saved(_: None) -> None:
            self._saved.append(draft)
            self._window.close()

        def write(path: Path) -> None:
            self._writer.run(partial(_save, draft, path), saved)

        kinds = {"SVG drawing": ".svg"}
        self._ask(
            f"The drawing “{draft.name}” is not saved, and its draft could not be written.",
            (
                "Save it…",
                lambda: ask_to_save(self._window, "Save drawing", draft.name, kinds, write),
            ),
            [draft],
        )

    def _ask_about_exports(self, paths: list[Path]) -> None:
        what = f"{len(paths)} exports are" if len(paths) > 1 else f"{paths[0].name} is"
        self._ask(f"{what} still being written.", ("Wait, then quit", self._wait), [*paths])

    def _ask(
        self,
        text: str,
        keep: tuple[str, Callable[[], object]],
        at_stake: "list[UnsavedDrawing | Path]",
    ) -> None:
        def answered() -> None:
            self._question = None
            box.deleteLater()
            if box.clickedButton() is discard:
                self._discarded += at_stake
                self._window.close()
            elif box.clickedButton() is keep_button:
                keep[1]()
            else:
                self._discarded.clear()

        self._stay()
        cancel, roles = QMessageBox.StandardButton.Cancel, QMessageBox.ButtonRole
        box = self._question = QMessageBox(
            QMessageBox.Icon.Warning, "Quit", text, cancel, self._window
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        keep_button = box.addButton(keep[0], roles.AcceptRole)
        discard = box.addButton("Discard and quit", roles.DestructiveRole)
        box.setDefaultButton(keep_button)
        box.finished.connect(answered)
        box.open()

    def _wait(self) -> None:
        if not (queue := self._queue()) or not queue.unfinished():
            self._window.close()
            return
        if queue is not self._followed:
            self._followed = queue
            queue.failed.connect(self._stay)  # So that the user can read why.
            queue.emptied.connect(self._finish_waiting, Qt.ConnectionType.QueuedConnection)
        self._is_waiting = True
        self._window.banner.tell(
            Notice("Ovule quits when the export is done.", offer=("Stay", self._stay))
        )

    def _stay(self) -> None:
        self._is_waiting = False

    def _finish_waiting(self) -> None:
        if self._is_waiting:
            self._window.close()


def _save(draft: "UnsavedDrawing", path: Path) -> None:
    from ovule.core.files.drawings import save_drawing

    save_drawing(draft.drawing, path)


def _rescue(name: str, suffix: str, write: Callable[[Path], object]) -> None:
    try:
        path = unused_path(Path(mkdtemp(prefix="ovule-rescued-")), name, suffix)
        write(path)
    except (OSError, OvuleError) as error:
        _tell(f"{name} could not be saved anywhere: {error}")
    else:
        _tell(f"{name} could not be kept in the data folder, and was saved as {path}")


def _tell(text: str) -> None:
    with suppress(OSError):  # The terminal may have gone.
        print(f"ovule: {text}", file=sys.stderr)
