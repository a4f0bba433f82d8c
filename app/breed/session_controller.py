"""Everything that changes the session, in order, on one background thread."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from ovule.app.breed.instalments import Instalments
from ovule.app.breed.session_lock import SessionLock
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.images import images_of
from ovule.app.widgets.previews import preview_of
from ovule.app.widgets.settings import data_folder
from ovule.app.widgets.worker import Reporter
from ovule.app.widgets.workspace import Workspace
from ovule.core.drawing import Drawing
from ovule.core.drawing.describing import colours_of_picture, title_for
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome
from ovule.core.library import Grid, Library, Ref, Session, Steering
from ovule.core.library.family import Family, line_to
from ovule.core.library.grid_breeder import GridBreeder, options_for
from ovule.core.library.orders import HeadStart, Order
from ovule.core.library.records import Archive
from ovule.core.rendering import render

T = TypeVar("T")
_Watch = Callable[[Session], Instalments]
_Move = Callable[[_Watch], tuple[Session, Grid] | None]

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
    gaps: frozenset[int]
    """The places on screen whose tiles are still being bred. `grid` has only the others."""

    def is_continued_by(self, later: Grid) -> bool:
        """Whether that is the same grid, which is not full here."""
        return bool(self.gaps) and self.grid.step.id == later.step.id

    def is_edited(self, member: Ref) -> bool:
        """Only an edit is born to a parent in the very step that shows its own children."""
        birth = self.session.steps.get(member[0])
        return bool(birth and member in birth.parents and self.family[member].parents)


class SessionController(QObject):
    """Tiles are bred, stored and rendered, and only then `shown`: a slow grid's, a few at a time.

    Moving on from a grid that is half full leaves it with the tiles that it has.
    """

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
        self._latest: Snapshot | None = None
        """The worker's."""
        self.head_start: HeadStart | None = None
        """For the next grid, if that turns out to be the one that it breeds."""
        self._moves = self._moves_shown = 0
        self._is_breeding = False
        self._retry = QTimer(self, interval=1000 * _RETRY_SECONDS)
        self._retry.timeout.connect(lambda: self.ask(self.library.store.write))
        self.worker.busy_changed.connect(self._check_when_idle)

    @property
    def is_moving(self) -> bool:
        """Whether a grid, or the rest of one, is on its way."""
        return self._moves_shown < self._moves or bool(self.snapshot and self.snapshot.gaps)

    def ask(self, job: Callable[[], T], done: Callable[[T], object] = lambda _: None) -> None:
        """Use the library, after everything that was asked for earlier.

        A grid that is filling goes on afterwards, so a star or an edit is stored without delay.
        """
        self.worker.errand(job, done)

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

        def begin(watch: _Watch) -> tuple[Session, Grid]:
            last = self._session
            session = Session(self.library, title_for(drawing, name, title), drawing)
            session.steering = steering
            if seeds and not session.name:
                session.name = f"{_colours_of(seeds[0])} picture"
            first_name = session.name  # It may be renamed while its grid fills.
            grid = _grid_breeder(session, watch(session) if seeds else None).breed(guests=seeds)
            if not first_name:
                session.name = first_name = f"{_colours_of(grid.tiles[0].genome)} networks"
                self.library.rename(session.id, session.name)
            if instead_of and last:
                self._delete_if_unused(last, instead_of)
            self._started = session, first_name, seeds
            return session, grid

        self.is_opening = True
        self._move(begin, seeds[0].aspect if seeds else 1.0)

    def reopen(self, source: str | Archive | None = None) -> None:
        """A session of the library, one from a file, or else the last that was visited."""

        def find(_: _Watch) -> tuple[Session, Grid] | None:
            key = source or next((each.id for each in self.library.sessions()), None)
            if isinstance(key, Archive):
                self.library.receive(key)
                key = key.id
            if key is None:
                return None
            session = Session.reopened(self.library, key)
            return session, session.go_to(session.place.step)

        def recover(_: _Watch) -> tuple[Session, Grid] | None:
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

        def add(watch: _Watch) -> tuple[Session, Grid] | None:
            is_on_show = session is self._session
            watcher = watch(session) if show and is_on_show else None
            grid = self._adopted(session, original, edited, show, watcher)
            return (session, grid) if is_on_show else None

        self._move(add)

    def breed(self, make: Callable[[GridBreeder], Grid], add_colour: bool = False) -> None:
        """Follow the grid on screen, unless what follows it is already on its way."""
        if (snapshot := self.snapshot) is None or self._is_breeding:
            return

        source = self.head_start.take if self.head_start else Order.children

        def make_grid(watch: _Watch) -> tuple[Session, Grid] | None:
            session, before = snapshot.session, snapshot.grid
            if session is not self._session:
                return None
            if self._latest and self._latest.grid.step.id == before.step.id:
                before = self._latest.grid  # It may have gained tiles,
            before = before._replace(step=session.steps[before.step.id])  # and pins.
            options, count = options_for(session.steering, add_colour), session.steering.count
            return session, make(
                GridBreeder(session, before, options, count, watch(session), source)
            )

        self._is_breeding = True
        self._move(make_grid)

    def go(self, choose: Callable[[Session], int | None]) -> None:
        """Show an existing step."""

        def walk(_: _Watch) -> tuple[Session, Grid] | None:
            session = self._session
            if session is None or (key := choose(session)) not in session.steps:
                return None
            return session, session.go_to(key)

        self._move(walk)

    def delete(self, key: str) -> None:
        def remove() -> bool:
            self._delete(key)
            return self._session is None

        # No errand, for a grid that is filling would write to the session again.
        self.worker.run(remove, lambda was_shown: self._show(None) if was_shown else None)

    def close(self) -> None:
        self._retry.stop()
        self._cut_short()
        self.worker.close(finish=True)
        self._lock.release()

    def _delete(self, key: str) -> None:
        if self._lock.is_open_elsewhere(key):
            raise OvuleError("That session is open in another window. Close it there first.")
        self.library.delete(key)
        self.opened.pop(key, None)
        if self._session and self._session.id == key:
            self._session = self._latest = None
            self._lock.release()

    def _delete_if_unused(self, session: Session, seed: Genome) -> None:
        if self._started == (session, session.name, [seed]):
            with suppress(OvuleError):  # It is only clutter.
                first, *later = self.library.steps(session.id)
                if not (later or first.pins):
                    self._delete(session.id)

    def _adopted(
        self,
        session: Session,
        original: Ref,
        edited: Genome,
        show: bool,
        watcher: Instalments | None = None,
    ) -> Grid:
        def add(breeder: GridBreeder) -> Grid:
            return (breeder.adopt if show else breeder.keep)(session.picture(original), edited)

        # Once only, for by the time that the grid is full there may be a newer note.
        drop_note = cache(partial(self.library.set_edit, session.id, original, None))
        if watcher:
            watcher.when_stored = drop_note
        before = session.go_to(session.place.step)
        try:
            grid = add(_grid_breeder(session, watcher, before))
        except OvuleError:  # Locks or pins that leave nothing to breed must not cost the edit.
            if session.place.step != before.step.id:  # It is stored, with its first children.
                drop_note()
                raise
            unpinned = before._replace(step=replace(before.step, pins=frozenset()))
            free = options_for(replace(session.steering, lock=(), vary=None, only=None))
            grid = add(GridBreeder(session, unpinned, free, session.steering.count))
            if show:
                self._said.emit(Notice(_SET_ASIDE))
        drop_note()
        return grid

    def _cut_short(self) -> None:
        """Whatever is being bred, slowly or ahead of time, is no longer waited for."""
        self._moves += 1
        if self.head_start:
            self.head_start.stop()
        self.head_start = None

    def _move(self, move: _Move, aspect: float | None = None) -> None:
        self._cut_short()
        number, sides = self._moves, self._sides(aspect)

        def job(report: Reporter) -> None:
            def show(session: Session, grid: Grid, gaps: frozenset[int] = frozenset()) -> None:
                snapshot = self._latest = self._snapshot_of(session, grid, gaps, *sides)
                report(snapshot)
                session.remember(preview_of((snapshot.portraits or snapshot.images)[0]))

            def wants_more() -> bool:
                self.worker.run_errands()  # It is asked only once the grid is on show.
                return number == self._moves

            def watch(session: Session) -> Instalments:
                return Instalments(partial(show, session), wants_more)

            # A grid that was cut short is on show already, and keeps its gaps until the next.
            if (moved := move(watch)) and not (self._latest and self._latest.grid is moved[1]):
                show(*moved)

        def arrive(snapshot: Snapshot) -> None:
            self._moves_shown = number
            if number == self._moves:
                self._is_breeding = self.is_opening = False
            self._show(snapshot)

        self.worker.stream(job, arrive)

    def _snapshot_of(
        self, session: Session, grid: Grid, gaps: frozenset[int], tile_side: int, parent_side: int
    ) -> Snapshot:
        if session is not self._session:
            self._session = session
            self.opened[session.id] = session.name
            self._lock.move_to(session.id)
        images, portraits = {}, []
        if (last := self._latest) and last.is_continued_by(grid):
            images = dict(zip(last.grid.step.tiles, last.images, strict=True))
            portraits = last.portraits
        new = {tile.ref: tile.genome for tile in grid.tiles if tile.ref not in images}
        images.update(zip(new, images_of([*new.values()], tile_side), strict=True))
        return Snapshot(
            session,
            grid,
            [images[ref] for ref in grid.step.tiles],
            portraits or _portraits([each.genome for each in grid.parents], parent_side),
            session.steering,
            dict(session.family),
            line_to(session.family, grid.parents[0].ref) if grid.parents else [],
            session.alternatives(),
            session.next_step() is not None,
            self.library.favourite_refs(),
            gaps,
        )

    def _show(self, snapshot: Snapshot | None) -> None:
        self.snapshot = snapshot
        self.shown.emit(snapshot)

    def _check_when_idle(self, is_busy: bool) -> None:
        if is_busy:
            return
        self._is_breeding = self.is_opening = False
        self._moves_shown = self._moves
        if self.snapshot and self.snapshot.gaps:  # They will never be filled.
            self._show(self.snapshot._replace(gaps=frozenset()))
        store = self.library.store
        if not store.is_behind:
            self._retry.stop()
        elif store.may_recover:
            self._retry.start()
        if store.trouble != self.trouble:
            self.trouble = store.trouble
            self.trouble_changed.emit()


def _grid_breeder(
    session: Session, watcher: Instalments | None, before: Grid | None = None
) -> GridBreeder:
    steering = session.steering
    return GridBreeder(session, before, options_for(steering), steering.count, watcher)


def _portraits(parents: list[Genome], side: int) -> list[QImage]:
    """The first is whole, for it is the session's preview too."""
    others = images_of(parents[1:], side // (math.isqrt(len(parents)) + 1))
    return images_of(parents[:1], side) + others


def _colours_of(genome: Genome) -> str:
    return colours_of_picture(render(genome, 16))
