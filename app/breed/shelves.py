"""The pages that list the library's favourites and sessions."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QInputDialog, QListWidget, QListWidgetItem, QMessageBox, QWidget

from ovule.app.breed.keeper import Keeper
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action, button, column, label, plain_tip, row
from ovule.app.widgets.covers import icon_of, when
from ovule.core.genome import Genome
from ovule.core.library import Favourite, Summary


class Shelf(QWidget):
    """Covers with captions, under buttons that act on the selected ones."""

    def __init__(self, name: str, hints: tuple[str, str], actions: list[QAction]) -> None:
        """`hints` are for an empty shelf and a filled one. Enter is the first action."""
        super().__init__()
        self.entries, self._hints = actions, hints
        self._things: list[Any] = []
        self._hint = label(role="hint", wrap=True)
        self.list = QListWidget()
        self.list.setAccessibleName(name)
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setIconSize(QSize(144, 144))
        self.list.setGridSize(QSize(164, 200))
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.addActions(actions)
        self.list.itemActivated.connect(lambda _: actions[0].trigger())
        self.list.itemSelectionChanged.connect(self._enable)
        heading = row(label(name, "title"), None, *map(button, actions))
        self.setLayout(column(heading, self._hint, self.list, margin=12))
        self.setFocusProxy(self.list)
        self._enable()

    def selected(self) -> list[Any]:
        return [self._things[index.row()] for index in self.list.selectedIndexes()]

    def refresh(self) -> None:
        raise NotImplementedError

    def fill(self, things: Iterable[tuple[Favourite | Summary, str]]) -> None:
        current = self.list.currentRow()
        self.list.clear()
        self._things = []
        for thing, caption in things:
            self._things.append(thing)
            item = _Cover(thing.cover, caption)
            self.list.addItem(item)
        self.list.setCurrentRow(min(max(current, 0), len(self._things) - 1))
        self._hint.setText(self._hints[bool(self._things)])

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _enable(self) -> None:
        for each in self.entries:
            each.setEnabled(bool(self.list.selectedIndexes()))


class _Cover(QListWidgetItem):
    """Decodes its picture only once it comes into view."""

    def __init__(self, cover: bytes, caption: str) -> None:
        super().__init__(caption)
        self._icon = cache(partial(icon_of, cover))
        self.setToolTip(plain_tip(caption))
        self.setSizeHint(QSize(158, 194))

    def data(self, role: int) -> Any:
        return self._icon() if role == Qt.ItemDataRole.DecorationRole else super().data(role)


class Favourites(Shelf):
    wanted = Signal(list, bool)
    """Genomes to breed, and whether to cross them with the grid's picked tiles."""
    changed = Signal()
    said = Signal(Notice)

    def __init__(self, keeper: Keeper) -> None:
        act = partial(action, keeper)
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
                act("Remove", "Take the selected favourites off this page", lambda: self._remove()),
            ],
        )
        self._keeper, self._library = keeper, keeper.library
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)

    def refresh(self) -> None:
        self._keeper.ask(self._library.favourites, lambda all: self.fill((f, f.name) for f in all))

    def _genomes(self, chosen: list[Favourite]) -> list[Genome]:
        return [self._library.favourite_genome(each.ref) for each in chosen]

    def _bring(self, with_grid: bool) -> None:
        job = partial(self._genomes, self.selected())
        self._keeper.ask(job, lambda genomes: self.wanted.emit(genomes, with_grid))

    def _remove(self) -> None:
        chosen: list[Favourite] = self.selected()

        def remove() -> list[Genome]:
            genomes = self._genomes(chosen)
            for each in chosen:
                self._library.remove_favourite(each.ref)
            return genomes

        def restore(genomes: list[Genome]) -> None:
            for each, genome in zip(chosen, genomes, strict=True):
                self._library.add_favourite(each.ref, genome, each.name, each.cover)

        def removed(genomes: list[Genome]) -> None:
            undo = partial(self._keeper.ask, partial(restore, genomes), self._announce)
            self.said.emit(Notice("Removed from the favourites.", offer=("Put back", undo)))
            self._announce(None)

        self._keeper.ask(remove, removed)

    def _announce(self, _: None) -> None:
        self.refresh()
        self.changed.emit()


class Sessions(Shelf):
    wanted = Signal(str)
    sharing_wanted = Signal(str, str)
    renamed = Signal(str, str)

    def __init__(self, keeper: Keeper) -> None:
        def act(text: str, tip: str, slot: Callable[[str, str], object]) -> QAction:
            return action(keeper, text, tip, lambda: slot(*self.selected()[0][:2]))

        super().__init__(
            "Sessions",
            ("Each seed that you breed starts a session.", "Every generation is kept as you go."),
            [
                act("Open", "Carry on with this session", lambda key, _: self.wanted.emit(key)),
                act("Rename…", "Give this session a name", lambda *s: self.rename(*s)),
                act("Share…", "Save it as one file", lambda *s: self.sharing_wanted.emit(*s)),
                act("Delete…", "Delete this session for good", lambda *s: self._delete(*s)),
            ],
        )
        self._keeper = keeper

    def refresh(self) -> None:
        def show(sessions: list[Summary]) -> None:
            self.fill((each, f"{each.name}\n{when(each.visited)}") for each in sessions)

        self._keeper.ask(self._keeper.library.sessions, show)

    def rename(self, key: str, name: str) -> None:
        def accept(typed: str) -> None:
            if new := " ".join(typed.split()):
                rename = partial(self._keeper.library.rename, key, new)
                self._keeper.ask(rename, lambda _: self.renamed.emit(key, new))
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
                self._keeper.delete(key)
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
