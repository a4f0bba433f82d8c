"""The Breed workspace: wiring between the grid, the side panel, the history and the library."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from ovule.app.breed.anticipation import Anticipation
from ovule.app.breed.commands import BreedCommands
from ovule.app.breed.current import CurrentPicture, Loaded
from ovule.app.breed.current_bar import CurrentBar
from ovule.app.breed.current_tracker import CurrentPictureTracker
from ovule.app.breed.edits import Edits
from ovule.app.breed.grid import BroodGrid
from ovule.app.breed.library_pages import Favourites, Sessions
from ovule.app.breed.session_controller import SessionController, Snapshot
from ovule.app.breed.sets import PictureSets
from ovule.app.breed.sharing import SessionSharing
from ovule.app.breed.side import SidePanel
from ovule.app.breed.strip import AncestorStrip
from ovule.app.breed.thumbnails import Thumbnails
from ovule.app.breed.tree import FamilyTree
from ovule.app.widgets.controls import action, button, column, label, panel, row, separator
from ovule.app.widgets.exporting import Exporter, Subject
from ovule.app.widgets.theme import COLOURS, icon
from ovule.app.widgets.workspace import PREPARING, Workspace
from ovule.core.drawing import Drawing
from ovule.core.genome import Genome
from ovule.core.library import Ref, Session
from ovule.core.library.records import Archive

_EMPTY = "Nothing is being bred. Pick a seed (Ctrl+0), or drop a drawing here."


class BreedPanel(Workspace):
    edit_wanted = Signal(Genome, str)
    """The current picture, and its session's name."""
    editing_wanted = Signal(str, Drawing)
    """The session's name, and the drawing that it began with."""
    inspection_wanted = Signal(object, object)
    """A `Subject`, and its parent's genome or None."""
    moved_on = Signal()
    """The user has bred, begun to edit, turned to another page or started another session."""

    def __init__(self) -> None:
        super().__init__()
        self.controller = SessionController(self, self._sides)
        self.current = CurrentPicture(self.controller, self.new_worker())
        self.edits = Edits(self.controller)
        self.sharing = SessionSharing(self, self.controller)
        self._session: Session | None = None
        self._snapshot: Snapshot | None = None
        self._starred: frozenset[Ref] = frozenset()
        self._thumbnails = Thumbnails(self.new_worker())
        self.grid = BroodGrid(self.new_worker())
        self.side = SidePanel(self.new_worker)
        self.strip, self.tree = AncestorStrip(self._thumbnails), FamilyTree(self._thumbnails)
        self.favourites = Favourites(self.controller, self.new_worker())
        self.sessions = Sessions(self.controller, self.new_worker())
        self.commands = commands = BreedCommands(
            self, self.controller, self.current, self.grid, self.side, self.favourites
        )
        Anticipation(self.controller, self.grid, self.side.steering, self.new_worker())
        self.sets = PictureSets(self.controller, self.grid, self.favourites)
        self.exporter = Exporter(self, self._fetch_subject, self.sets.entries)
        self.sets.wanted.connect(self.exporter.export_set)
        self.sets.said.connect(self.said)
        self.grid.tile_actions = commands.tile
        self.current_bar = CurrentBar(
            self.current, self.controller.library, self.new_worker(), commands.tile.favourite
        )
        self.pages = QStackedWidget()
        self._tabs = QActionGroup(self)
        self._add_page(self.grid, "&Grid", "The offspring", "G")
        self._add_page(self.tree, "Family &tree", "All you have bred from", "T")
        self._add_page(self.favourites, "&Favourites", "Starred pictures", "Shift+F")
        self._add_page(self.sessions, "&Sessions", "All your sessions", "Shift+S")
        self._tracker = CurrentPictureTracker(
            self.current, self.controller, self.pages, self.grid, self.favourites
        )
        self._generation = label(role="hint")
        self._other = button(commands.other)
        self._top_up = button(commands.top_up, role="card")
        self._unsaved = button(action(self, "Not being saved", "Why", self.sharing.tell_trouble))
        self._unsaved.hide()
        waiting = label("Breeding the first children…", "hint")
        waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._cover = panel("foot", column(waiting))
        self._cover.setParent(self)
        self._cover.hide()
        self._build_menus()
        self._lay_out()
        self._connect()
        self._show_snapshot(None)

    def start(
        self,
        name: str,
        seeds: list[Genome],
        drawing: Drawing | None = None,
        instead_of: Genome | None = None,
        title: str = "",
    ) -> None:
        """Begin a session with the offspring of `seeds`, or with random networks."""
        self.moved_on.emit()
        self._show_page(self.grid)
        # What was chosen for one family's parts means nothing for another's, and a palette
        # or a style would hide the look that the new seed came with.
        steering = replace(
            self.side.steering(), lock=(), vary=None, only=None, palette=(), style=None
        )
        self.controller.start(name, seeds, drawing, steering, instead_of, title)
        if self._session:  # Large art takes seconds, in which the last session would pass for it.
            self._cover.raise_()
            self._cover.show()

    def reopen(self, source: str | Archive | None = None) -> None:
        """A session by its id, one from a file, or else the last."""
        self._show_page(self.grid)
        self.controller.reopen(source)

    def shown(self) -> list[Genome]:
        return [each.genome for each in self.grid.pictures]

    def inspect(self, current: Loaded) -> None:
        self.edits.begin(current)
        self.inspection_wanted.emit(self._subject(current), current.parent)

    def edit(self, current: Loaded) -> None:
        self.moved_on.emit()
        self.edits.begin(current)
        self.edit_wanted.emit(current.picture.genome, current.choice.name)

    def note_edit(self, genome: Genome | None) -> None:
        """Store how the edit stands, in case of a crash. None means that nothing is changed."""
        self.edits.note(genome)

    def keep_edit(self, genome: Genome) -> None:
        """The user has left the editor. The picture becomes the parent, or a new favourite."""
        self.edits.keep(genome, show=True)

    def breed_edit(self, genome: Genome, lock: Sequence[str] = (), vary: str | None = None) -> None:
        """Show its children, with `lock` added to the locks and `vary` as the only part to vary."""
        self.side.hold(lock, vary)
        self.controller.steer(self.side.steering())
        self.edits.breed(genome)

    def shut_down(self) -> None:
        self.controller.close()
        super().shut_down()
        self.controller.library.close()

    def _fetch_subject(self, use: Callable[[Subject], object]) -> None:
        self.current.use(lambda current: use(self._subject(current)))

    def _subject(self, current: Loaded) -> Subject:
        choice = current.choice
        return Subject(
            choice.name,
            current.picture.genome,
            lineage=current.lineage if choice.has_ancestors else None,
            grid=self.shown(),
            picked=[each.genome for each in self.grid.picked()] if choice.is_tile else (),
            label=choice.label,
        )

    def _add_page(self, page: QWidget, text: str, tip: str, key: str) -> None:
        self.pages.addWidget(page)
        show = partial(self._show_page, page)
        self._tabs.addAction(action(self, text, tip, show, key, checkable=True))

    def _build_menus(self) -> None:
        act, commands, repeats = partial(action, self), self.commands, self.grid.repeats
        self._original = act(
            "Edit the &drawing", "Open the session's seed in Draw", self._edit_drawing, "Ctrl+D"
        )
        self._filing: list[QAction] = [
            act("Re&name the session…", "Give this session a name", self._rename, "F2"),
            act("Share the sess&ion…", "Save this session as one file", self.sharing.share_current),
        ]
        self.menus = {
            "&File": [*self.exporter.entries, None, *self._filing],
            "&Edit": [commands.back, commands.forward, commands.other],
            "&Breed": [
                commands.breed, commands.reroll, commands.top_up, None, commands.edit,
                *commands.tile, None, *self.side.entries, None, self._original,
            ],
            "&View": [*self._tabs.actions(), None, repeats.shown, repeats.half_drop],
        }  # fmt: skip
        tile = commands.tile
        offered = [commands.edit, tile.inspect, separator(self), *self.exporter.picture_entries]
        self.grid.addActions([tile.breed, tile.pin, tile.reroll, separator(self)])
        for view in (self.grid, self.side.portrait, self.strip, self.tree):
            view.addActions([tile.favourite, *offered])
        self.favourites.list.addActions([separator(self), *offered])

    def _lay_out(self) -> None:
        commands = self.commands
        self.toolbar.setLayout(
            row(
                button(commands.back), button(commands.forward), None,
                *map(button, self._tabs.actions()), None,
                button(commands.edit, text=True), button(commands.tile.inspect, text=True),
                self.exporter.button(), button(commands.reroll, text=True),
                button(commands.breed, role="primary"),
                spacing=4,
            )
        )  # fmt: skip
        foot = row(self.strip, self._unsaved, self._top_up, self._other, self._generation)
        foot.addSpacing(18)
        foot.addWidget(self.current_bar)
        foot.setContentsMargins(8, 4, 6, 0)
        foot.setStretch(0, 1)
        left = column(column(self.pages, margin=6), panel("foot", foot), spacing=0)
        left.setStretch(0, 1)
        self.setLayout(row(left, self.side, spacing=0))
        self.setFocusProxy(self.grid)

    def _connect(self) -> None:
        controller = self.controller
        controller.shown.connect(self._show_snapshot)
        controller.worker.busy_changed.connect(self._show_busy)
        controller.trouble_changed.connect(
            lambda: self._unsaved.setVisible(bool(controller.trouble))
        )
        self.commands.bred.connect(self.moved_on)
        self.commands.inspection_wanted.connect(self.inspect)
        self.commands.edit_wanted.connect(self.edit)
        self.current.changed.connect(self._show_current)
        self.pages.currentChanged.connect(self.moved_on)
        for view in (self.grid, self.side.portrait, self.strip, self.tree):
            view.chosen.connect(self.current.choose)
        closeup = self.side.closeup
        self.grid.pointed_at.connect(closeup.point_at)
        self.grid.stepped_to.connect(closeup.step_to)
        self.grid.left.connect(closeup.leave)
        self.pages.currentChanged.connect(closeup.clear)
        self.edits.said.connect(self.said)
        self.edits.guest_wanted.connect(lambda genome: self.favourites.wanted.emit([genome], False))
        self.edits.grid_wanted.connect(lambda: self._show_page(self.grid))
        self.edits.favourite_added.connect(self.favourites.announce)
        self.side.steered.connect(lambda: controller.steer(self.side.steering()))
        self.side.count.currentIndexChanged.connect(self._enable_commands)
        self.grid.repeats.changed.connect(lambda: self._show_page(self.grid))
        self.grid.pulled.connect(self._drag_out)
        self.side.colour_wanted.connect(self.commands.add_colour)
        self.side.look_chosen.connect(lambda: self._show_page(self.grid))
        self.side.look_chosen.connect(self.commands.try_look)
        self.side.chooser_closed.connect(self.setFocus)
        self.strip.visited.connect(self._visit)
        self.tree.visited.connect(self._visit)
        self.favourites.wanted.connect(lambda: self._show_page(self.grid))
        self.favourites.wanted.connect(self._bring_in)
        self.favourites.changed.connect(
            lambda: controller.ask(controller.library.favourite_refs, self._show_stars)
        )
        self.favourites.said.connect(self.said)
        self.sessions.wanted.connect(self.reopen)
        self.sessions.sharing_wanted.connect(self.sharing.share)
        self.sessions.renamed.connect(self._show_name)
        self._show_page(self.grid)
        self._show_busy(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._cover.setGeometry(self.rect())
        self.side.fit(self.size())

    def _sides(self, aspect: float | None) -> tuple[int, int]:
        tile = self.grid.picture_side(self.side.count.currentData(), aspect or self.grid.aspect)
        return tile, self.side.portrait.picture_side()

    def _show_snapshot(self, snapshot: Snapshot | None) -> None:
        session = snapshot.session if snapshot else None
        is_new = not (snapshot and self._snapshot and self._snapshot.is_continued_by(snapshot.grid))
        self._snapshot = snapshot
        self.grid.show_snapshot(snapshot)
        for view in (self.side, self.strip, self.tree) if is_new else (self.side.closeup,):
            view.show_snapshot(snapshot)
        if session is not self._session:
            self._session = session
            self._cover.hide()
            self._thumbnails.use(partial(_genome, session) if session else None)
            self.set_title(session.name if session else "")
            if snapshot:
                self.side.set_steering(snapshot.steering)
        self._tracker.follow_snapshot(snapshot)
        self._show_stars(snapshot.favourites if snapshot else frozenset())
        for each in self._filing:
            each.setEnabled(bool(snapshot))
        self._original.setEnabled(bool(session and session.drawing))
        self._enable_commands()
        self._generation.setText(
            f"Generation {snapshot.grid.step.generation:,}" if snapshot else ""
        )
        if is_new and self.grid.isVisible() and not self._is_in_a_chooser():
            self.grid.setFocus()

    def _enable_commands(self) -> None:
        self.commands.enable(self._snapshot, self.pages.currentWidget() is self.grid)
        for each in (self._top_up, self._other):
            each.setVisible(each.defaultAction().isEnabled())

    def _is_in_a_chooser(self) -> bool:
        focused = self.window().focusWidget()
        return any(focused and each.isAncestorOf(focused) for each in self.side.choosers)

    def _show_stars(self, starred: frozenset[Ref]) -> None:
        self._starred = starred
        self.grid.show_favourites(starred)
        self._show_current()

    def _show_current(self) -> None:
        choice, snapshot, tile = self.current.choice, self.controller.snapshot, self.commands.tile
        ref = self.current.ref
        for view in (self.grid, self.side, self.strip, self.tree):
            view.mark(ref)
        for each in (tile.favourite, tile.inspect, self.commands.edit):
            each.setEnabled(bool(choice))
        is_starred = choice and (not choice.snapshot or ref in self._starred)
        tile.favourite.setIcon(icon("star", COLOURS.accent) if is_starred else icon("star-outline"))
        self.exporter.enable(
            picture=bool(choice), grid=bool(snapshot), lineage=bool(choice and choice.has_ancestors)
        )

    def _show_page(self, page: QWidget) -> None:
        self.pages.setCurrentWidget(page)
        self._tabs.actions()[self.pages.currentIndex()].setChecked(True)
        self._enable_commands()
        self.setFocusProxy(page)
        if self.isVisible() and not (page is self.grid and self._is_in_a_chooser()):
            page.setFocus()

    def _show_busy(self, is_busy: bool) -> None:
        self.grid.set_hint("\n".join(PREPARING) if is_busy else _EMPTY)
        if not is_busy:
            self._cover.hide()

    def _show_name(self, key: str, name: str) -> None:
        if self._session and self._session.id == key:
            self._session.name = name
            self.set_title(name)
            if self.current.ref:
                self.current.choose(self.current.ref)

    def _bring_in(self, guests: list[Genome], with_grid: bool) -> None:
        if self.controller.snapshot:
            self.commands.bring_in(guests, with_grid)
        else:
            self.controller.start("Favourites", guests, None, self.side.steering())

    def _drag_out(self) -> None:
        tile = self.grid.focused_tile
        subject = Subject(self.title, self.grid.pictures[self.grid.current].genome)
        self.exporter.handover.drag(subject, tile.image, lambda: tile.is_pulled)

    def _visit(self, ref: Ref) -> None:
        self._show_page(self.grid)
        self._tracker.visit(ref)

    def _rename(self) -> None:
        if self._session:
            self.sessions.rename(self._session.id, self._session.name)

    def _edit_drawing(self) -> None:
        if self._session:
            self.editing_wanted.emit(self.title, self._session.drawing)


def _genome(session: Session, ref: Ref) -> Genome:
    return session.picture(ref).genome
