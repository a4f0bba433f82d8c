"""Which sessions are open in other windows, so that none is deleted from under one."""

import secrets
from contextlib import suppress

from PySide6.QtCore import QLockFile

from ovule.app.widgets.settings import data_folder


class SessionLock:
    """One window's hold on its session. Several windows may hold the same one."""

    def __init__(self) -> None:
        self._folder = data_folder() / "open"
        self._window = secrets.token_hex(8)
        self._lock: QLockFile | None = None

    def move_to(self, session: str) -> None:
        self.release()
        with suppress(OSError):  # The library reports a folder that cannot be written.
            self._folder.mkdir(parents=True, exist_ok=True)
        self.is_open_elsewhere(session)  # Clears away what crashes have left.
        self._lock = QLockFile(str(self._folder / f"{session}.{self._window}"))
        self._lock.tryLock(0)

    def release(self) -> None:
        if self._lock:
            self._lock.unlock()

    def is_open_elsewhere(self, session: str) -> bool:
        for path in self._folder.glob(f"{session}.*"):
            if path.suffix != f".{self._window}":
                lock = QLockFile(str(path))
                lock.setStaleLockTime(0)
                if not lock.tryLock(0) and lock.error() == QLockFile.LockError.LockFailedError:
                    return True
                lock.unlock()
        return False
