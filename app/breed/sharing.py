"""Saving a session as a file, to pass it on or to rescue it, and backing up the library."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from ovule.app.breed.session_controller import SessionController
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.dialogs import ask_to_save
from ovule.app.widgets.workspace import Workspace
from ovule.core.files.sessions import SUFFIX, save_session


class SessionSharing(QObject):
    def __init__(self, workspace: Workspace, controller: SessionController) -> None:
        super().__init__(workspace)
        self._workspace, self._controller = workspace, controller
        self._has_warned = False
        controller.trouble_changed.connect(self.tell_trouble)
        controller.shown.connect(self._forget_warning)

    def share(self, key: str, name: str) -> None:
        write = partial(self._write, key)
        self._save("Share the session", name, {"Ovule session": SUFFIX}, write)

    def back_up(self) -> None:
        name, write = f"Ovule library {date.today()}", self._controller.library.store.back_up
        self._save("Back up the library", name, {"Ovule library": ".sqlite"}, write)

    def rescue(self, save: Callable[[str, str, Callable[[Path], object]], None]) -> None:
        """If the library is behind, pass each session's name, suffix and writer to `save`."""

        def job() -> None:
            self._controller.library.store.write()
            if self._controller.library.store.is_behind:
                for key, name in self._controller.opened.items():
                    save(name, SUFFIX, partial(self._write, key))

        self._controller.ask(job)

    def share_current(self) -> None:
        if snapshot := self._controller.snapshot:
            self.share(snapshot.session.id, snapshot.session.name)

    def tell_trouble(self) -> None:
        if not self._controller.trouble:
            self._workspace.said.emit(Notice("The library has caught up.", brief=True))
        elif self._controller.library.store.may_recover:
            self._warn("New generations wait in memory, and are written as soon as they can be.")
        else:
            self._warn("New generations last until you close Ovule, unless you save the session.")

    def may_close(self) -> bool:
        """With work in memory only, the first attempt to close is met with a warning."""
        if self._has_warned or not self._controller.library.store.is_behind:
            return True
        self._has_warned = True
        self._warn("Save the session to keep it, or close again to leave without it.")
        return False

    def _write(self, key: str, path: Path) -> None:
        save_session(self._controller.library.archive(key), path)

    def _save(
        self, title: str, name: str, kinds: dict[str, str], write: Callable[[Path], object]
    ) -> None:
        def chosen(path: Path) -> None:
            saved = Notice(f"Saved {path.name}", brief=True)
            self._controller.ask(partial(write, path), lambda _: self._workspace.said.emit(saved))

        ask_to_save(self._workspace, title, name, kinds, chosen)

    def _forget_warning(self) -> None:
        self._has_warned = False

    def _warn(self, advice: str) -> None:
        offer = ("Save the session…", self.share_current) if self._controller.snapshot else None
        self._workspace.said.emit(Notice(f"{self._controller.trouble} {advice}", True, offer=offer))
