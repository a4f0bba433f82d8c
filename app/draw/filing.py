"""Saving the document, and keeping and recovering what has not been saved."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from ovule.app.draw.document import BLANK, Document
from ovule.app.draw.drafts import Drafts, UnsavedDrawing
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action, plain_entry
from ovule.app.widgets.dialogs import ask_to_save
from ovule.app.widgets.previews import when
from ovule.app.widgets.workspace import Workspace
from ovule.core.drawing.describing import title_for
from ovule.core.errors import OvuleError
from ovule.core.files.drawings import holds_only, save_drawing
from ovule.core.text import printable

_LISTED = 20


class Filing(QObject):
    def __init__(self, workspace: Workspace, document: Document) -> None:
        super().__init__(workspace)
        self._workspace, self._document = workspace, document
        self._worker, self._drafts = workspace.new_worker(), Drafts()
        self._unwritten: dict[str, UnsavedDrawing] = {}
        """By key, the drafts that are on their way to the disk, or failed to get there."""
        keys, act = QKeySequence.StandardKey, partial(action, workspace)
        self._unsaved = QMenu("&Unsaved drawings", workspace)
        self._unsaved.menuAction().setEnabled(False)
        self.entries = [
            act(
                "&New drawing",
                "Start an empty page",
                partial(document.start, BLANK, "Untitled"),
                keys.New,
            ),
            self._unsaved.menuAction(),
            act("&Save drawing", "Save as SVG", self._save, keys.Save),
            act("Save drawing &as…", "Save as another SVG file", self._ask, "Ctrl+Shift+S"),
        ]
        self._listed_for = ""
        document.settled.connect(self._keep)
        self._worker.run(partial(self._drafts.waiting, 1), self._recover)
        self._keep()

    def unwritten(self) -> list[UnsavedDrawing]:
        """The drawings that quitting would lose, after one more try to write their drafts."""
        for key, draft in list(self._unwritten.items()):
            with suppress(OvuleError):
                self._drafts.keep(key, draft)
                del self._unwritten[key]
        return list(self._unwritten.values())

    def close(self) -> None:
        self._worker.close(finish=True)
        self._drafts.release()

    def _recover(self, found: list[tuple[str, UnsavedDrawing, float]]) -> None:
        if found and not self._document.history.count():
            self._open(*found[0][:2])
            self._document.history.clear()

    def _open(self, key: str, draft: UnsavedDrawing) -> None:
        self._document.start(draft.drawing, draft.name, draft=key)

    def _keep(self) -> None:
        document, source = self._document, self._document.source
        self._workspace.set_title(source.name + " •" * document.is_unsaved)
        if document.is_unsaved and document.drawing.items:
            self._write_draft(source.key, UnsavedDrawing(source.name, document.drawing))
        else:
            self._unwritten.pop(source.key, None)
            self._worker.run(partial(self._drafts.discard, source.key))
        if self._listed_for != source.key:
            self._listed_for = source.key
            self._worker.run(partial(self._drafts.waiting, _LISTED), self._list)

    def _write_draft(self, key: str, draft: UnsavedDrawing) -> None:
        def written(_: None) -> None:
            if self._unwritten.get(key) is draft:
                del self._unwritten[key]

        self._unwritten[key] = draft
        self._worker.run(partial(self._drafts.keep, key, draft), written)

    def _list(self, found: list[tuple[str, UnsavedDrawing, float]]) -> None:
        self._unsaved.clear()
        for key, draft, time in found:
            if key != self._document.source.key:
                entry = self._unsaved.addAction(
                    plain_entry(f"{title_for(draft.drawing, draft.name)}, {when(time)}")
                )
                entry.triggered.connect(lambda _=False, k=key, d=draft: self._open(k, d))
        self._unsaved.menuAction().setEnabled(not self._unsaved.isEmpty())

    def _save(self) -> None:
        """Straight to the file only if it holds nothing but what Ovule last saw there."""
        path, saved = self._document.source.path, self._document.source.saved
        if path is None or saved is None:
            self._ask()
            return
        self._worker.run(
            partial(holds_only, path, saved),
            lambda safe: self._write(path) if safe else self._ask(),
        )

    def _ask(self) -> None:
        name = self._document.source.name
        name = title_for(self._document.drawing, name) or name
        ask_to_save(self._workspace, "Save drawing", name, {"SVG drawing": ".svg"}, self._write)

    def _write(self, path: Path) -> None:
        drawing, source = self._document.drawing, self._document.source

        def saved(_: None) -> None:
            self._document.sources[source.key] = source._replace(
                name=printable(path.stem), saved=drawing, path=path
            )
            self._keep()
            self._workspace.said.emit(Notice(f"Saved {printable(path.name)}", brief=True))

        self._worker.run(partial(save_drawing, drawing, path), saved)
