"""Unsaved drawings, kept on disk after every step, so that no crash loses one."""

from pathlib import Path
from threading import Lock

import msgspec
from PySide6.QtCore import QLockFile

from ovule.app.widgets.settings import data_folder
from ovule.core.drawing import Drawing
from ovule.core.errors import OvuleError
from ovule.core.files.disk import blaming, read_limited, writing
from ovule.core.formats.codec import decode_file
from ovule.core.formats.drawings import decode_drawing, encode_drawing

_FORMAT, _VERSION = "ovule-draft", 2


class _DraftFile(msgspec.Struct):
    format: str
    version: int
    name: str
    drawing: msgspec.Raw


class UnsavedDrawing(msgspec.Struct, frozen=True):
    name: str
    drawing: Drawing


class Drafts:
    """One window's access to the folder. A draft that another window has open is left alone."""

    def __init__(self) -> None:
        self._folder = data_folder() / "drafts"
        self._locks: dict[str, QLockFile] = {}
        self._keeping = Lock()  # On quitting, the interface thread writes too.

    def keep(self, key: str, draft: UnsavedDrawing) -> None:
        drawing = msgspec.Raw(encode_drawing(draft.drawing))
        stored = _DraftFile(_FORMAT, _VERSION, draft.name, drawing)
        with blaming(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
        with self._keeping:
            self._claim(key)
            with writing(self._path(key)) as file:
                file.write(msgspec.json.encode(stored))

    def discard(self, key: str) -> None:
        with blaming(self._folder):
            if self._folder.is_dir():
                self._path(key).unlink(missing_ok=True)

    def waiting(self, most: int) -> list[tuple[str, UnsavedDrawing, float]]:
        """The newest drafts that nobody else has open: each one's key, content and time."""
        found = []
        times = {path: path.stat().st_mtime for path in self._folder.glob("*.json")}
        for path in sorted(times, key=times.__getitem__, reverse=True)[:most]:
            try:
                file = decode_file(read_limited(path), _DraftFile, _FORMAT, _VERSION)
                draft = UnsavedDrawing(file.name, decode_drawing(bytes(file.drawing)))
            except (OSError, OvuleError):
                continue
            if self._claim(path.stem):
                found.append((path.stem, draft, times[path]))
        return found

    def release(self) -> None:
        while self._locks:
            self._locks.popitem()[1].unlock()

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"

    def _claim(self, key: str) -> bool:
        if key not in self._locks:
            lock = QLockFile(str(self._folder / f"{key}.lock"))
            lock.setStaleLockTime(0)  # Stale only once its process has gone, however old it is.
            if lock.tryLock(0):
                self._locks[key] = lock
        return key in self._locks
