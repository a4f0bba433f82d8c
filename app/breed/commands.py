"""What the user can do to the grid and its history, as actions."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from ovule.app.breed.current import CurrentPicture, Loaded
from ovule.app.breed.grid import BroodGrid, TileActions
from ovule.app.breed.library_pages import Favourites
from ovule.app.breed.session_controller import SessionController, Snapshot
from ovule.app.breed.side import SidePanel
from ovule.app.widgets.controls import action
from ovule.app.widgets.images import preview_for
from ovule.core.genome import Genome
from ovule.core.library import Grid, Picture, Session
from ovule.core.library.grid_breeder import GridBreeder


class BreedCommands(QObject):
    bred = Signal()
    inspection_wanted = Signal(object)
    edit_wanted = Signal(object)
    """Both give the current picture, `Loaded`."""

    def __init__(
        self,
        panel: QWidget,
        controller: SessionController,
        current: CurrentPicture,
        grid: BroodGrid,
        side: SidePanel,
        favourites: Favourites,
    ) -> None:
        super().__init__(panel)
        self._controller, self._current = controller, current
        self._grid, self._side, self._favourites = grid, side, favourites
        act, keys, go = partial(action, panel), QKeySequence.StandardKey, self._controller.go
        self.breed = act("&Breed", "Breed the picked pictures", self._enter, "Return", "Enter")
        self.reroll = act(
            "&Reroll",
            "New children of the same parents; pinned pictures stay",
            lambda: self.make(GridBreeder.reroll),
            "Shift+R",
            symbol="dice-multiple-outline",
        )
        tip = "Keep these pictures, and breed the ones that are missing"
        self.top_up = act("Fi&ll the grid", tip, lambda: self.make(GridBreeder.top_up))
        inspect = partial(current.use, self.inspection_wanted.emit)
        self.edit = act(
            "&Edit",
            "Move, add, remove and recolour this picture's parts",
            partial(current.use, self.edit_wanted.emit),
            "E",
            symbol="pencil-outline",
        )
        star = partial(current.use, self._star)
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
        self._look_waits_in: Session | None = None
        controller.worker.busy_changed.connect(
            self._breed_in_look, Qt.ConnectionType.QueuedConnection
        )

    def enable(self, snapshot: Snapshot | None, is_grid_shown: bool) -> None:
        for each in (self.breed, self.reroll, self.tile.pin, self.tile.reroll, self.tile.breed):
            each.setEnabled(bool(snapshot) and is_grid_shown)
        if snapshot and snapshot.gaps:  # It would end the breeding of all the others.
            self.tile.reroll.setEnabled(False)
        shown, wanted = len(snapshot.grid.tiles) if snapshot else 0, self._side.count.currentData()
        self.top_up.setEnabled(shown < wanted and self.tile.reroll.isEnabled())
        self.top_up.setIconText(f"Fill the grid: {shown} of {wanted}")
        self.back.setEnabled(bool(snapshot))
        self.forward.setEnabled(bool(snapshot and snapshot.can_redo))
        self.other.setEnabled(bool(snapshot and len(snapshot.alternatives) > 1))
        if snapshot:
            self.back.setEnabled(snapshot.grid.step.previous is not None)
            position = snapshot.alternatives.index(snapshot.grid.step.id) + 1
            self.other.setIconText(f"Brood {position} of {len(snapshot.alternatives)}")

    def make(self, grid: Callable[[GridBreeder], Grid], add_colour: bool = False) -> None:
        self._controller.steer(self._side.steering())
        self._controller.breed(grid, add_colour)

    def add_colour(self) -> None:
        """To the picked pictures, or else to the parents."""
        self.make(self._picked_or_again(), add_colour=True)

    def try_look(self) -> None:
        """Show a new palette, style or ban, once the grid that may be on its way has come."""
        if snapshot := self._controller.snapshot:
            self._look_waits_in = snapshot.session
            self._breed_in_look()

    def bring_in(self, guests: list[Genome], with_grid: bool) -> None:
        self._breed((self._grid.picked() or self._focused()) if with_grid else [], guests)

    def _picked_or_again(self) -> Callable[[GridBreeder], Grid]:
        picked = self._grid.picked()
        return partial(GridBreeder.breed, parents=picked) if picked else GridBreeder.reroll

    def _breed_in_look(self) -> None:
        if self._controller.worker.is_busy:
            return
        session, self._look_waits_in = self._look_waits_in, None
        snapshot = self._controller.snapshot
        if not snapshot or snapshot.session is not session:
            return
        # One colour paints nothing to see, and random networks take no look.
        if len(self._side.palettes.colours) != 1 and (snapshot.grid.parents or self._grid.picked()):
            self.make(self._picked_or_again())

    def _focused(self) -> list[Picture]:
        return [self._grid.pictures[self._grid.current]]

    def _enter(self) -> None:
        self._breed(self._grid.picked() or self._focused())

    def _breed(self, parents: Sequence[Picture], guests: Sequence[Genome] = ()) -> None:
        self.bred.emit()
        if parents:  # It is the current picture already while its children are on their way.
            self._current.choose(parents[0].ref)
        self.make(lambda breeder: breeder.breed(parents, guests))

    def _reroll_one(self) -> None:
        self._grid.choose_focused()
        self.make(partial(GridBreeder.reroll, only=self._grid.current))

    def _pin(self) -> None:
        if snapshot := self._controller.snapshot:
            grid = self._grid
            grid.choose_focused()
            grid.focused_tile.is_pinned ^= True
            grid.focused_tile.update()
            refs = {each.ref for each in grid.pinned()}
            self._controller.ask(
                partial(snapshot.session.pin_pictures, snapshot.grid.step.id, refs)
            )

    def _star(self, current: Loaded) -> None:
        choice, genome, library = current.choice, current.picture.genome, self._controller.library

        def toggle() -> None:
            if choice.ref in library.favourite_refs():
                library.remove_favourite(choice.ref)
            else:
                library.add_favourite(choice.ref, genome, choice.name, preview_for(genome))

        if choice.snapshot:
            self._controller.ask(toggle, self._favourites.announce)
        elif favourite := self._favourites.named(choice.ref):
            self._favourites.remove([favourite])  # It may be the last copy, so this offers it back.


def _other_brood(session: Session) -> int:
    broods = session.alternatives()
    return broods[(broods.index(session.step.id) + 1) % len(broods)]
