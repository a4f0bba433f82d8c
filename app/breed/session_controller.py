"""Everything that changes the session, in order, on one background thread."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from ovule.app.breed.session_lock import SessionLock
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.images import images_of
from ovule.app.widgets.previews import preview_of
from ovule.app.widgets.settings import data_folder
from ovule.app.widgets.workspace import Workspace
from ovule.core.drawing import Drawing
from ovule.core.drawing.describing import colours_of_picture, title_for
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome
from ovule.core.library import Grid, Library, Ref, Session, Steering
from ovule.core.library.family import Family, line_to
from ovule.core.library.grid_breeder import GridBreeder, options_for
from ovule.core.library.records import Archive
from ovule.core.rendering import render

T = TypeVar("T")
_Move = Callable[[], tuple[Session, Grid] | None]

_RETRY_SECONDS = 5
_SET_ASIDE = "Nothing was left to change, so these children ignore the locks and pins."


class Snapshot(NamedTuple):
    """All that the workspace shows of one step."""

    session: Session
    grid: Grid
    images: list[QImage]
    portraits: list[QImage]
    """Of the parents."""
    steering: Steering
    family: Family
    line: list[Ref]
    alternatives: list[int]
    can_redo: bool
    favourites: frozenset[Ref]

    def is_edited(self, member: Ref) -> bool:
        """Only an edit is born to a parent in the very step that shows its own children."""
        birth = self.session.steps.get(member[0])
        return bool(birth and member in birth.parents and self.family[member].parents)


class SessionController(QObject):
    """A grid is bred, stored and rendered in one pass, and only then `shown`."""

    shown = Signal(object)
    trouble_changed = Signal()

    def __init__(self, workspace: Workspace, sides: Callable[[float | None], tuple[int, int]]):
        """`sides` gives the pixels wanted for tiles of some aspect, and for the parent."""
        super().__init__(workspace)
        self.library = Library(data_folder())
        self.snapshot: Snapshot | None = None
        self.trouble = ""
        self.worker = workspace.new_worker()
        self.is_opening = False
        """Whether another session may be about to replace the one on show."""
        self.opened: dict[str, str] = {}
        """The names of the sessions that this window has shown, by id. The worker's."""
        self._sides, self._said = sides, workspace.said
        self._lock = SessionLock()
        self._session: Session | None = None
        """The worker's, which may be ahead of the snapshot's."""
        self._started: tuple[Session, str, list[Genome]] | None = None
        """The worker's: the last session that was started, its first name, and its seeds."""
        self._is_breeding = False
        self._retry = QTimer(self, interval=1000 * _RETRY_SECONDS)
        self._retry.timeout.connect(lambda: self.ask(self.library.store.write))
        self.worker.busy_changed.connect(self._check_when_idle)

    def ask(self, job: Callable[[], T], done: Callable[[T], object] = lambda _: None) -> None:
        """Use the library, after everything that was asked for earlier."""
        self.worker.run(job, done)

    def start(
        self,
        name: str,
        seeds: list[Genome],
        drawing: Drawing | None,
        steering: Steering,
        instead_of: Genome | None = None,
        title: str = "",
    ) -> None:
        """It is named after what it shows, unless the file's `title` or `name` says that.

        A session that was just started from `instead_of`, and not used, is deleted.
        """

        def begin() -> tuple[Session, Grid]:
            session = Session(self.library, title_for(drawing, name, title), drawing)
            session.steering = steering
            grid = _grid_breeder(session, None).breed(guests=seeds)
            if not session.name:
                colours = colours_of_picture(render((grid.parents or grid.tiles)[0].genome, 16))
                session.name = f"{colours} {'picture' if seeds else 'networks'}"
                self.library.rename(session.id, session.name)
            if instead_of:
                self._delete_if_unused(instead_of)
            self._started = session, session.name, seeds
            return session, grid

        self.is_opening = True
        self._move(begin, seeds[0].aspect if seeds else 1.0)

    def reopen(self, source: str | Archive | None = None) -> None:
        """A session of the library, one from a file, or else the last that was visited."""

        def find() -> tuple[Session, Grid] | None:
            key = source or next((each.id for each in self.library.sessions()), None)
            if isinstance(key, Archive):
                self.library.receive(key)
                key = key.id
            if key is None:
                return None
            session = Session.reopened(self.library, key)
            return session, session.go_to(session.place.step)

        def recover() -> tuple[Session, Grid] | None:
            if not (session := self._session) or not (edits := self.library.edits(session.id)):
                return None
            grids = [self._adopted(session, *edit, show=False) for edit in edits.items()]
            text = "The picture that you were editing is in the family tree."
            self._said.emit(Notice(text, brief=True))
            return session, grids[-1]

        self.is_opening = True
        self._move(find)
        self._move(recover)  # Apart, so that the session opens even if this fails.

    def steer(self, steering: Steering) -> None:
        """Keep the controls with the session on show. Later grids follow them."""
        if self.snapshot:
            self.ask(partial(self.snapshot.session.steer, steering))

    def adopt(self, session: Session, original: Ref, edited: Genome, show: bool) -> None:
        """Add an edited picture to the family tree and, with `show`, go to its children."""

        def add() -> tuple[Session, Grid] | None:
            grid = self._adopted(session, original, edited, show)
            return (session, grid) if session is self._session else None

        self._move(add)

    def breed(self, make: Callable[[GridBreeder], Grid], add_colour: bool = False) -> None:
        """Follow the grid on screen, unless what follows it is already on its way."""
        if (snapshot := self.snapshot) is None or self._is_breeding:
            return

        def make_grid() -> tuple[Session, Grid] | None:
            session = snapshot.session
            if session is not self._session:
                return None
            before = snapshot.grid._replace(
                step=session.steps[snapshot.grid.step.id]
            )  # Newer pins.
            return session, make(_grid_breeder(session, before, add_colour))

        self._is_breeding = True
        self._move(make_grid)

    def go(self, choose: Callable[[Session], int | None]) -> None:
        """Show an existing step."""

        def walk() -> tuple[Session, Grid] | None:
            session = self._session
            if session is None or (key := choose(session)) not in session.steps:
                return None
            return session, session.go_to(key)

        self._move(walk)

    def delete(self, key: str) -> None:
        def remove() -> bool:
            self._delete(key)
            return self._session is None

        self.ask(remove, lambda was_shown: self._show(None) if was_shown else None)

    def close(self) -> None:
        self._retry.stop()
        self.worker.close(finish=True)
        self._lock.release()

    def _delete(self, key: str) -> None:
        if self._lock.is_open_elsewhere(key):
            raise OvuleError("That session is open in another window. Close it there first.")
        self.library.delete(key)
        self.opened.pop(key, None)
        if self._session and self._session.id == key:
            self._session = None
            self._lock.release()

    def _delete_if_unused(self, seed: Genome) -> None:
        if (session := self._session) and self._started == (session, session.name, [seed]):
            with suppress(OvuleError):  # It is only clutter.
                first, *later = self.library.steps(session.id)
                if not (later or first.pins):
                    self._delete(session.id)

    def _adopted(self, session: Session, original: Ref, edited: Genome, show: bool) -> Grid:
        def add(breeder: GridBreeder) -> Grid:
            return (breeder.adopt if show else breeder.keep)(session.picture(original), edited)

        before = session.go_to(session.place.step)
        try:
            grid = add(_grid_breeder(session, before))
        except OvuleError:  # Locks or pins that leave nothing to breed must not cost the edit.
            unpinned = before._replace(step=replace(before.step, pins=frozenset()))
            free = options_for(replace(session.steering, lock=(), vary=None, only=None))
            grid = add(GridBreeder(session, unpinned, free, session.steering.count))
            if show:
                self._said.emit(Notice(_SET_ASIDE))
        self.library.set_edit(session.id, original, None)
        return grid

    def _move(self, move: _Move, aspect: float | None = None) -> None:
        job = partial(self._snapshot_after, move, *self._sides(aspect))
        self.ask(job, lambda snapshot: self._show(snapshot) if snapshot else None)

    def _snapshot_after(self, move: _Move, tile_side: int, parent_side: int) -> Snapshot | None:
        if not (moved := move()):
            return None
        session, grid = moved
        if session is not self._session:
            self._session = session
            self.opened[session.id] = session.name
            self._lock.move_to(session.id)
        images = images_of([tile.genome for tile in grid.tiles], tile_side)
        parents = [each.genome for each in grid.parents]
        portraits = images_of(parents[:1], parent_side)  # Whole, for it is the preview too.
        portraits += images_of(parents[1:], parent_side // (math.isqrt(len(parents)) + 1))
        session.remember(preview_of((portraits or images)[0]))
        return Snapshot(
            session,
            grid,
            images,
            portraits,
            session.steering,
            dict(session.family),
            line_to(session.family, grid.parents[0].ref) if grid.parents else [],
            session.alternatives(),
            session.next_step() is not None,
            self.library.favourite_refs(),
        )

    def _show(self, snapshot: Snapshot | None) -> None:
        self.snapshot = snapshot
        self.shown.emit(snapshot)

    def _check_when_idle(self, is_busy: bool) -> None:
        if is_busy:
            return
        self._is_breeding = self.is_opening = False
        store = self.library.store
        if not store.is_behind:
            self._retry.stop()
        elif store.may_recover:
            self._retry.start()
        if store.trouble != self.trouble:
            self.trouble = store.trouble
            self.trouble_changed.emit()


def _grid_breeder(session: Session, before: Grid | None, add_colour: bool = False) -> GridBreeder:
    steering = session.steering
    return GridBreeder(session, before, options_for(steering, add_colour), steering.count)
