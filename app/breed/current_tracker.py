"""Which picture becomes the current one as grids come and pages turn."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from ovule.app.breed.current import Choice, CurrentPicture
from ovule.app.breed.grid import BroodGrid
from ovule.app.breed.library_pages import Favourites
from ovule.app.breed.session_controller import SessionController, Snapshot
from ovule.app.breed.tree import FamilyTree
from ovule.core.library import Ref


class CurrentPictureTracker:
    """A picture that goes out of sight stops being the current one, and the parent takes over."""

    def __init__(
        self,
        current: CurrentPicture,
        controller: SessionController,
        pages: QStackedWidget,
        grid: BroodGrid,
        favourites: Favourites,
    ) -> None:
        self._current, self._controller, self._pages = current, controller, pages
        self._grid, self._favourites = grid, favourites
        self._page: QWidget | None = grid
        self._visiting: Ref | None = None
        self._left_in_grid: Ref | None = None
        pages.currentChanged.connect(self._follow_page)
        favourites.chosen.connect(self._choose_favourite)
        favourites.filled.connect(self._follow_favourites)

    def _choose_parent(self) -> None:
        """Random networks have none, so there it is the focused tile, if that is in view."""
        snapshot, tile = self._controller.snapshot, None
        if snapshot and self._page is self._grid:
            tile = snapshot.grid.step.tiles[self._grid.current]
        self._current.choose(next(iter(snapshot.grid.step.parents), tile) if snapshot else None)

    def visit(self, ref: Ref) -> None:
        """Show a picture's children. It stays current even if it is not their first parent."""

        def forget(_: None) -> None:
            self._visiting = None

        self._current.choose(ref)
        self._visiting = ref
        self._controller.go(lambda session: session.brood_of(ref))
        self._controller.ask(lambda: None, forget)

    def follow_snapshot(self, snapshot: Snapshot | None) -> None:
        """Call it once the views show `snapshot`."""
        choice, self._left_in_grid = self._current.choice, None
        if choice and not choice.snapshot:
            return
        if snapshot and self._visiting in snapshot.family:
            self._current.choose(self._visiting)
        else:
            self._choose(_carried_over(choice, snapshot) if choice and snapshot else None)

    def _choose(self, ref: Ref | None) -> None:
        if ref:
            self._current.choose(ref)
        else:
            self._choose_parent()

    def _follow_page(self) -> None:
        choice, ref = self._current.choice, self._current.ref
        if self._page is self._grid:
            self._left_in_grid = ref
        page = self._page = self._pages.currentWidget()
        if page is self._favourites:
            self._current.choose(None)  # Until the page is filled.
        elif isinstance(page, FamilyTree) and choice and choice.snapshot:
            self._choose(ref if ref in choice.snapshot.family else None)
        else:
            self._choose(self._left_in_grid if page is self._grid else None)

    def _follow_favourites(self) -> None:
        if not self._current.ref:
            self._choose_favourite()

    def _choose_favourite(self) -> None:
        if self._page is not self._favourites:
            return
        if favourite := self._favourites.current():
            self._current.choose_favourite(favourite)
        else:
            self._choose_parent()


def _carried_over(choice: Choice, snapshot: Snapshot) -> Ref | None:
    """What stays current in `snapshot`: a picture that stays in place, or a tile rerolled alone."""
    if not (choice.snapshot and choice.snapshot.session is snapshot.session):
        return None
    before, now = choice.snapshot.grid.step, snapshot.grid.step
    if before.id == now.id or (before.parents == now.parents and choice.ref in now.tiles):
        return choice.ref
    replaced = {old: new for old, new in zip(before.tiles, now.tiles, strict=False) if old != new}
    is_one_reroll = before.parents == now.parents and len(replaced) == 1
    return replaced.get(choice.ref) if is_one_reroll else None
