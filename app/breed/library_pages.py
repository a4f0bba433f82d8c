"""The pages that list the library's favourites and sessions."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QPoint, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QAction, QIcon, QShowEvent
from PySide6.QtWidgets import QInputDialog, QListWidget, QListWidgetItem, QMessageBox, QWidget

from ovule.app.breed.session_controller import SessionController
from ovule.app.breed.thumbnails import Thumbnails
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import (
    action,
    button,
    column,
    label,
    plain_tip,
    row,
    show_context_menu,
)
from ovule.app.widgets.previews import PREVIEW_SIDE, icon_of, when
from ovule.app.widgets.worker import Worker
from ovule.core.genome import Genome
from ovule.core.library import Favourite, Ref, Summary

_SIDE = 144


class LibraryPage(QWidget):
    """Previews with captions, under buttons that act on the selected ones."""

    filled = Signal()

    def __init__(
        self, name: str, hints: tuple[str, str], actions: list[QAction], painter: Worker
    ) -> None:
        """`hints` are for an empty page and a filled one. Enter is the first action."""
        super().__init__()
        self.entries, self._hints = actions, hints
        self._things: list[Any] = []
        self._hint = label(role="hint", wrap=True)
        self.list = QListWidget()
        self._thumbnails = Thumbnails(painter)
        self._thumbnails.arrived.connect(self.list.viewport().update)
        self.list.setAccessibleName(name)
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setIconSize(QSize(_SIDE, _SIDE))
        self.list.setGridSize(QSize(164, 200))
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._offer_actions)
        self.list.addActions(actions)
        self.list.itemActivated.connect(lambda _: actions[0].trigger())
        self.list.itemSelectionChanged.connect(self._enable)
        self.heading = row(label(name, "title"), None, *map(button, actions))
        self.setLayout(column(self.heading, self._hint, self.list, margin=12))
        self.setFocusProxy(self.list)
        self._enable()

    def selected(self) -> list[Any]:
        return [self._things[index.row()] for index in self.list.selectedIndexes()]

    def refresh(self) -> None:
        raise NotImplementedError

    def genome_of(self, thing: Any) -> Genome:
        """What a preview shows. Called on a worker."""
        raise NotImplementedError

    def fill(self, things: Iterable[tuple[Favourite | Summary, str]]) -> None:
        """The selection stays on the same thing or, if that has gone, in the same place."""
        row = max(self.list.currentRow(), 0)
        key = self._things[row][0] if self.list.currentItem() else None
        self._thumbnails.use(self.genome_of)
        with QSignalBlocker(self):
            self.list.clear()
            self._things = []
            for thing, caption in things:
                row = len(self._things) if thing[0] == key else row
                self._things.append(thing)
                self.list.addItem(
                    _PreviewItem(thing.preview, caption, partial(self._sharper, thing))
                )
            self.list.setCurrentRow(min(row, len(self._things) - 1))
        self._hint.setText(self._hints[bool(self._things)])
        self.filled.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _offer_actions(self, at: QPoint) -> None:
        if self.selected():
            show_context_menu(self.list, self.list.viewport().mapToGlobal(at))

    def _sharper(self, thing: Favourite | Summary) -> QIcon | None:
        """For a screen that has more pixels than a stored preview."""
        if (pixels := _SIDE * self.devicePixelRatioF()) <= PREVIEW_SIDE:
            return None
        image = self._thumbnails.get(thing, pixels)
        return None if image.isNull() else icon_of(image)

    def _enable(self) -> None:
        for each in self.entries:
            each.setEnabled(bool(self.list.selectedIndexes()))


class _PreviewItem(QListWidgetItem):
    """Decodes its picture only once it comes into view."""

    def __init__(self, preview: bytes, caption: str, sharper: Callable[[], QIcon | None]) -> None:
        super().__init__(caption)
        self._sharper = sharper
        self._icon = cache(partial(icon_of, preview))
        self.setToolTip(plain_tip(caption))
        self.setSizeHint(QSize(158, 194))

    def data(self, role: int) -> Any:
        if role == Qt.ItemDataRole.DecorationRole:
            return self._sharper() or self._icon()
        return super().data(role)


class Favourites(LibraryPage):
    wanted = Signal(list, bool)
    """Genomes to breed, and whether to cross them with the grid's picked tiles."""
    chosen = Signal()
    changed = Signal()
    said = Signal(Notice)

    def __init__(self, controller: SessionController, painter: Worker) -> None:
        act = partial(action, controller)
        super().__init__(
            "Favourites",
            ("Star a picture in the grid (F) to keep it here.", "Select several to cross them."),
            [
                act("Breed these", "Breed the selected favourites", lambda: self._bring(False)),
                act(
                    "Cross with the grid",
                    "Cross the selected favourites with the picked pictures",
                    lambda: self._bring(True),
                ),
                act(
                    "Remove",
                    "Take the selected favourites off this page",
                    lambda: self.remove(self.selected()),
                ),
            ],
            painter,
        )
        self._controller, self._library = controller, controller.library
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        for touched in (self.list.itemSelectionChanged, self.list.itemPressed):
            touched.connect(self.chosen)

    def current(self) -> Favourite | None:
        """The one that was selected last."""
        selected = self.selected()
        latest = self._things[self.list.currentRow()] if selected else None
        return latest if latest in selected else next(iter(selected), None)

    def named(self, ref: Ref) -> Favourite | None:
        return next((each for each in self._things if each.ref == ref), None)

    def genome_of(self, thing: Favourite) -> Genome:
        return self._library.favourite_genome(thing.ref)

    def refresh(self) -> None:
        self._controller.ask(
            self._library.favourites, lambda all: self.fill((f, f.name) for f in all)
        )

    def _genomes(self, chosen: list[Favourite]) -> list[Genome]:
        return [self.genome_of(each) for each in chosen]

    def _bring(self, with_grid: bool) -> None:
        job = partial(self._genomes, self.selected())
        self._controller.ask(job, lambda genomes: self.wanted.emit(genomes, with_grid))

    def remove(self, chosen: list[Favourite]) -> None:
        def remove() -> list[Genome]:
            genomes = self._genomes(chosen)
            for each in chosen:
                self._library.remove_favourite(each.ref)
            return genomes

        def restore(genomes: list[Genome]) -> None:
            for each, genome in zip(chosen, genomes, strict=True):
                self._library.add_favourite(each.ref, genome, each.name, each.preview)

        def removed(genomes: list[Genome]) -> None:
            undo = partial(self._controller.ask, partial(restore, genomes), self.announce)
            self.said.emit(Notice("Removed from the favourites.", offer=("Put back", undo)))
            self.announce(None)

        self._controller.ask(remove, removed)

    def announce(self, _: None) -> None:
        if self.isVisible():
            self.refresh()
        self.changed.emit()


class Sessions(LibraryPage):
    wanted = Signal(str)
    sharing_wanted = Signal(str, str)
    renamed = Signal(str, str)

    def __init__(self, controller: SessionController, painter: Worker) -> None:
        def act(text: str, tip: str, slot: Callable[[str, str], object]) -> QAction:
            return action(controller, text, tip, lambda: slot(*self.selected()[0][:2]))

        super().__init__(
            "Sessions",
            ("Each seed that you breed starts a session.", "Every generation is kept as you go."),
            [
                act("Open", "Carry on with this session", lambda key, _: self.wanted.emit(key)),
                act("Rename…", "Give this session a name", lambda *s: self.rename(*s)),
                act("Share…", "Save it as one file", lambda *s: self.sharing_wanted.emit(*s)),
                act("Delete…", "Delete this session for good", lambda *s: self._delete(*s)),
            ],
            painter,
        )
        self._controller = controller

    def genome_of(self, thing: Summary) -> Genome:
        return self._controller.library.preview_genome(thing.id)

    def refresh(self) -> None:
        def show(sessions: list[Summary]) -> None:
            self.fill((each, f"{each.name}\n{when(each.visited)}") for each in sessions)

        self._controller.ask(self._controller.library.sessions, show)

    def rename(self, key: str, name: str) -> None:
        def accept(typed: str) -> None:
            if new := " ".join(typed.split()):
                rename = partial(self._controller.library.rename, key, new)
                self._controller.ask(rename, lambda _: self.renamed.emit(key, new))
                self.refresh()

        dialog = QInputDialog(self.window())
        dialog.setWindowTitle("Rename the session")
        dialog.setLabelText("Name")
        dialog.setTextValue(name)
        dialog.textValueSelected.connect(accept)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _delete(self, key: str, name: str) -> None:
        def answered() -> None:
            if box.clickedButton() is delete:
                self._controller.delete(key)
                self.refresh()
            box.deleteLater()

        text = f"Delete “{name}” and all its generations for good? Its favourites stay."
        cancel = QMessageBox.StandardButton.Cancel
        box = QMessageBox(QMessageBox.Icon.Warning, "Delete the session", text, cancel, self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        delete = box.addButton("Delete", QMessageBox.ButtonRole.DestructiveRole)
        box.setDefaultButton(cancel)
        box.finished.connect(answered)
        box.open()
