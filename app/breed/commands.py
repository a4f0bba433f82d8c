"""What the user can do to the grid and its history, as actions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from ovule.app.breed.current import Loaded
from ovule.app.breed.grid import TileActions
from ovule.app.breed.keeper import Scene
from ovule.app.widgets.controls import action
from ovule.app.widgets.images import cover_for
from ovule.core.genome import Genome
from ovule.core.library import Grid, Picture, Session
from ovule.core.library.nursery import Nursery

if TYPE_CHECKING:
    from ovule.app.breed.panel import BreedPanel


class Commands:
    def __init__(self, panel: "BreedPanel") -> None:
        self._panel, self._keeper = panel, panel.keeper
        act, keys, go = partial(action, panel), QKeySequence.StandardKey, self._keeper.go
        self.breed = act("&Breed", "Breed the picked pictures", self._enter, "Return", "Enter")
        self.reroll = act(
            "&Reroll",
            "New children of the same parents; pinned pictures stay",
            lambda: self.make(Nursery.reroll),
            "Shift+R",
            symbol="dice-multiple-outline",
        )
        inspect, star = (partial(panel.current.use, use) for use in (panel.inspect, self._star))
        self.tile = TileActions(
            act("&Pin or unpin", "Keep this picture in the grid", self._pin, "P", symbol="pin"),
            act("&Favourite or not", "Keep it among the favourites", star, "F", symbol="star"),
            act(
                "Reroll &this one", "Replace this picture", self._reroll_one, "R", symbol="refresh"
            ),
            act("&Inspect", "Look inside this picture", inspect, "I", symbol="magnify"),
            act(
                "Breed this &one", "Breed this picture alone", lambda: self._breed(self._focused())
            ),
        )
        back = partial(go, lambda session: session.step.previous)
        self.back = act("&Back", "Step back", back, keys.Undo, symbol="undo")
        forward = partial(go, Session.next_step)
        self.forward = act("&Forward", "Step forward", forward, keys.Redo, symbol="redo")
        tip = "See the next of this parent's broods"
        self.other = act("&Other brood", tip, partial(go, _other_brood), "O")

    def enable(self, scene: Scene | None, is_grid_shown: bool) -> None:
        for each in (self.reroll, self.tile.pin, self.tile.reroll, self.tile.breed):
            each.setEnabled(bool(scene) and is_grid_shown)
        self.breed.setEnabled(bool(scene) and is_grid_shown)
        self.back.setEnabled(bool(scene))
        self.forward.setEnabled(bool(scene and scene.can_redo))
        self.other.setEnabled(bool(scene and len(scene.alternatives) > 1))
        if scene:
            self.back.setEnabled(scene.grid.step.previous is not None)
            position = scene.alternatives.index(scene.grid.step.id) + 1
            self.other.setIconText(f"Brood {position} of {len(scene.alternatives)}")

    def make(self, grid: Callable[[Nursery], Grid], add_colour: bool = False) -> None:
        self._keeper.steer(self._panel.side.steering())
        self._keeper.breed(grid, add_colour)

    def add_colour(self) -> None:
        """To the picked pictures, or else to the parents."""
        picked = self._panel.grid.picked()
        self.make(partial(Nursery.breed, parents=picked) if picked else Nursery.reroll, True)

    def bring_in(self, guests: list[Genome], with_grid: bool) -> None:
        if not self._keeper.scene:
            self._panel.start("Favourites", guests)
            return
        self._breed((self._panel.grid.picked() or self._focused()) if with_grid else [], guests)

    def _focused(self) -> list[Picture]:
        return [self._panel.grid.pictures[self._panel.grid.current]]

    def _enter(self) -> None:
        self._breed(self._panel.grid.picked() or self._focused())

    def _breed(self, parents: Sequence[Picture], guests: Sequence[Genome] = ()) -> None:
        self._panel.moved_on.emit()
        if parents:  # It is the current picture already while its children are on their way.
            self._panel.current.choose(parents[0].ref)
        self.make(lambda nursery: nursery.breed(parents, guests))

    def _reroll_one(self) -> None:
        self._panel.grid.choose_focused()
        self.make(partial(Nursery.reroll, only=self._panel.grid.current))

    def _pin(self) -> None:
        if scene := self._keeper.scene:
            grid = self._panel.grid
            grid.choose_focused()
            grid.focused_tile.is_pinned ^= True
            grid.focused_tile.update()
            self._keeper.ask(partial(scene.session.pin, scene.grid.step.id, grid.pins()))

    def _star(self, current: Loaded) -> None:
        choice, genome, library = current.choice, current.picture.genome, self._keeper.library
        favourites = self._panel.favourites

        def toggle() -> None:
            if choice.ref in library.favourite_refs():
                library.remove_favourite(choice.ref)
            else:
                library.add_favourite(choice.ref, genome, choice.name, cover_for(genome))

        if choice.scene:
            self._keeper.ask(toggle, favourites.announce)
        elif favourite := favourites.named(choice.ref):
            favourites.remove([favourite])  # It may be the last copy, so this offers it back.


def _other_brood(session: Session) -> int:
    broods = session.alternatives()
    return broods[(broods.index(session.step.id) + 1) % len(broods)]
