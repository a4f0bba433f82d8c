"""Unsaved drawings, kept on disk after every step, so that no crash loses one."""

from contextlib import suppress
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile

from ovule.app.draw.document import Document
from ovule.app.widgets.settings import data_folder
from ovule.core.drawing import Drawing
from ovule.core.errors import OvuleError
from ovule.core.files.disk import blaming, read_limited, writing
from ovule.core.genome.codec import decode_file

_FORMAT, _VERSION = "ovule-draft", 1


class Draft(msgspec.Struct, frozen=True):
    """Not SVG, which spells out every copy and would be slow to write after each step."""

    format: str
    version: int
    name: str
    drawing: Drawing


_unwritten: dict[str, Draft] = {}
"""By key, the drafts that are being written or could not be."""


def unwritten_drafts(document: Document) -> list[Draft]:
    """The drawings of `document` that quitting would lose, after one more try to write them."""
    drafts = {key: draft for key, draft in _unwritten.copy().items() if key in document.sources}
    source = document.source
    drafts.pop(source.key, None)
    if document.is_unsaved and document.drawing.items:  # Its last step may still be on its way.
        drafts[source.key] = Draft(_FORMAT, _VERSION, source.name, document.drawing)
    folder = Drafts()
    for key, draft in list(drafts.items()):
        with suppress(OvuleError):
            folder.keep(key, draft.name, draft.drawing)
            del drafts[key]
    folder.release()
    return list(drafts.values())


class Drafts:
    """One window's access to the folder. A draft that another window has open is left alone."""

    def __init__(self) -> None:
        self._folder = data_folder() / "drafts"
        self._locks: dict[str, QLockFile] = {}

    def keep(self, key: str, name: str, drawing: Drawing) -> None:
        draft = _unwritten[key] = Draft(_FORMAT, _VERSION, name, drawing)
        with blaming(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
        self._claim(key)
        with writing(self._path(key)) as file:
            file.write(msgspec.json.encode(draft))
        _unwritten.pop(key, None)

    def discard(self, key: str) -> None:
        _unwritten.pop(key, None)
        with blaming(self._folder):
            if self._folder.is_dir():
                self._path(key).unlink(missing_ok=True)

    def waiting(self, most: int) -> list[tuple[str, Draft, float]]:
        """The newest drafts that nobody else has open: each one's key, content and time."""
        found = []
        times = {path: path.stat().st_mtime for path in self._folder.glob("*.json")}
        for path in sorted(times, key=times.__getitem__, reverse=True)[:most]:
            try:
                draft = decode_file(read_limited(path), Draft, _FORMAT, _VERSION)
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
