"""The Breed workspace: a grid of offspring, and the controls that make the next one."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtWidgets import QComboBox

from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action, button, column, label, row, slider
from ovule.app.widgets.dialogs import ask_to_save
from ovule.app.widgets.images import images_of
from ovule.app.widgets.tiles import Tile, TileGrid
from ovule.app.widgets.workspace import Workspace
from ovule.core.breeding import breed, random_genomes
from ovule.core.drawing import Drawing
from ovule.core.files.genomes import save
from ovule.core.files.pictures import save_picture
from ovule.core.genome import Genome
from ovule.core.rendering import fitted_size

_COUNTS = (6, 12, 24, 40, 60)
_PICTURE_SIDE = 2048


class Generation(NamedTuple):
    parents: Sequence[Genome]
    children: Sequence[Genome]


class BreedPanel(Workspace):
    editing_wanted = Signal(str, Drawing)

    def __init__(self) -> None:
        super().__init__()
        self.history: list[Generation] = []
        self.position = -1
        self._breeder, self._painter, self._writer = (self.new_worker() for _ in range(3))
        keys = QKeySequence.StandardKey
        act = partial(action, self)
        self.breed = act(
            "&Breed", "Breed the picked pictures", self._breed_picked, "Return", "Enter"
        )
        self.back = act("&Back", "Step back", partial(self._step, -1), keys.Undo, symbol="undo")
        self.on = act("&Forward", "Step forward", partial(self._step, 1), keys.Redo, symbol="redo")
        picture = act(
            "Save &picture…", "Save the current tile as a PNG", self._save_picture, "Ctrl+E"
        )
        genome = act(
            "Save &genome…", "Save the current tile's genome", self._save_genome, keys.Save
        )
        self._drawing: Drawing | None = None
        self.edit = act(
            "Edit the &drawing",
            "Open the seed in Draw",
            lambda: self.editing_wanted.emit(self.title, self._drawing),
            "Ctrl+D",
        )
        self.menus = {
            "&File": [picture, genome],
            "&Edit": [self.back, self.on],
            "&Breed": [self.breed, self.edit],
        }

        self.grid = TileGrid()
        self._resized = QTimer(self, singleShot=True, interval=80)
        self._resized.timeout.connect(self._paint)
        self.grid.tile_size_changed.connect(self._resized.start)
        self.change = slider("Change", "How much children differ from their parents", 0, 100, 50)
        self.count = QComboBox()
        self.count.addItems([f"{count} pictures" for count in _COUNTS])
        self.count.setCurrentIndex(_COUNTS.index(24))
        self.change.setFixedWidth(160)
        self.toolbar.setLayout(
            row(
                button(self.back), button(self.on), None,
                label("Change: subtle", "hint"), self.change, label("wild", "hint"), self.count,
                button(self.edit), button(picture), button(self.breed, role="primary"),
            )
        )  # fmt: skip
        self.setLayout(column(self.grid, margin=8))
        self.setFocusProxy(self.grid)

    def start(self, name: str, seed: Genome | None, drawing: Drawing | None = None) -> None:
        """Show the offspring of `seed`, or random networks."""
        self.set_title(name)
        self._drawing = drawing
        self.edit.setEnabled(drawing is not None)
        if seed:
            self._breed([seed])
        else:
            self._grow([], partial(random_genomes, _COUNTS[self.count.currentIndex()]))

    def _breed_picked(self) -> None:
        picked = [index for index, tile in enumerate(self.grid.tiles) if tile.isChecked()]
        self._breed_tiles(picked or [self.grid.current])

    def _breed_tiles(self, indices: list[int]) -> None:
        if self.history:
            self._breed([self.history[self.position].children[index] for index in indices])

    def _breed(self, parents: list[Genome]) -> None:
        count = _COUNTS[self.count.currentIndex()]
        self._grow(parents, partial(breed, parents, count, self.change.value() / 100))

    def _grow(self, parents: list[Genome], make: Callable[[], list[Genome]]) -> None:
        def arrive(children: list[Genome]) -> None:
            self.history[self.position + 1 :] = [Generation(parents, children)]
            self._step(1)

        self._breeder.replace(make, arrive)

    def _step(self, by: int) -> None:
        self.position += by
        self.back.setEnabled(self.position > 0)
        self.on.setEnabled(self.position < len(self.history) - 1)
        children = self.history[self.position].children
        tiles = [Tile() for _ in children]
        for index, tile in enumerate(tiles):
            tile.setCheckable(True)
            tile.double_clicked.connect(partial(self._breed_tiles, [index]))
        self.grid.set_tiles(tiles, children[0].aspect)
        self.grid.setFocus()
        self._paint()

    def _paint(self) -> None:
        def show(images: list[QImage]) -> None:
            for tile, image in zip(self.grid.tiles, images, strict=True):
                tile.set_image(image)

        if self.history:
            children = self.history[self.position].children
            side = self.grid.picture_side(len(children), children[0].aspect)
            self._painter.replace(partial(images_of, children, side), show)

    def _save_picture(self) -> None:
        self._save(
            {"PNG picture": ".png"},
            lambda g, path: save_picture(g, path, fitted_size(g, _PICTURE_SIDE)),
        )

    def _save_genome(self) -> None:
        self._save({"Ovule genome": ".json"}, save)

    def _save(self, kinds: dict[str, str], write: Callable[[Genome, Path], None]) -> None:
        def chosen(path: Path) -> None:
            saved = Notice(f"Saved {path.name}", brief=True)
            self._writer.run(partial(write, genome, path), lambda _: self.said.emit(saved))

        if self.history:
            genome = self.history[self.position].children[self.grid.current]
            ask_to_save(self, "Save", self.title, kinds, chosen)
