"""The sets that Breed exports in one go: the picked tiles, and the favourites."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QObject, Signal

from ovule.app.breed.grid import BroodGrid
from ovule.app.breed.library_pages import Favourites
from ovule.app.breed.session_controller import SessionController
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action, button
from ovule.core.genome import Genome
from ovule.core.library import Library


class PictureSets(QObject):
    wanted = Signal(object)
    """Genomes, each with a name for its file."""
    said = Signal(Notice)

    def __init__(self, controller: SessionController, grid: BroodGrid, page: Favourites) -> None:
        super().__init__(grid)
        self._controller, self._grid = controller, grid
        tip = "A file for each picked tile, all with the same options"
        self._picked = action(self, "Export the pic&ked pictures…", tip, self._pick, "Shift+E")
        tip = "A file for each favourite, all with the same options"
        load = partial(controller.ask, partial(_favourites, controller.library), self._offer)
        favourites = action(self, "Export all &favourites…", tip, load)
        # The page has an action of its own, for it counts the favourites only while on show.
        on_page = action(self, "Export all…", tip, load)
        on_page.setIconText(on_page.text())  # Or the dots would be dropped.
        on_page.setEnabled(False)
        page.filled.connect(lambda: on_page.setEnabled(page.list.count() > 0))
        page.heading.addWidget(button(on_page))
        self.entries = self._picked, favourites
        self._picked.setEnabled(False)
        grid.picks_changed.connect(lambda: self._picked.setEnabled(bool(grid.picked())))

    def _pick(self) -> None:
        if snapshot := self._controller.snapshot:
            stem, picked = (
                f"{snapshot.session.name} {snapshot.grid.step.generation}",
                self._grid.picked(),
            )
            places = {each.ref: place for place, each in enumerate(self._grid.pictures, 1)}
            self.wanted.emit([(f"{stem}-{places[each.ref]:02}", each.genome) for each in picked])

    def _offer(self, named: list[tuple[str, Genome]]) -> None:
        if named:
            self.wanted.emit(named)
        else:
            self.said.emit(
                Notice("There are no favourites yet. Star a picture with F.", brief=True)
            )


def _favourites(library: Library) -> list[tuple[str, Genome]]:
    """Numbered from the oldest, so that a new favourite renames no other. Call it on a worker."""
    seen: Counter[str] = Counter()
    named = []
    for each in reversed(library.favourites()):
        seen[each.name] += 1
        named.append((f"{each.name} {seen[each.name]}", library.favourite_genome(each.ref)))
    return named
