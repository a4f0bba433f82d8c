"""The Breed workspace: wiring between the grid, the side panel, the history and the library."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QStackedWidget, QWidget

from ovule.app.breed.commands import Commands
from ovule.app.breed.grid import BroodGrid
from ovule.app.breed.keeper import Keeper, Scene
from ovule.app.breed.sharing import Sharing
from ovule.app.breed.shelves import Favourites, Sessions
from ovule.app.breed.side import SidePanel
from ovule.app.breed.strip import AncestorStrip
from ovule.app.breed.thumbnails import Thumbnails
from ovule.app.breed.tree import FamilyTree
from ovule.app.widgets.banner import Notice
from ovule.app.widgets.controls import action, button, column, label, panel, row
from ovule.app.widgets.exporting import Exporter, Subject
from ovule.app.widgets.workspace import Workspace
from ovule.core.drawing import Drawing
from ovule.core.genome import Genome
from ovule.core.library import Picture, Ref, Session
from ovule.core.library.family import line_to
from ovule.core.library.records import Archive

_EMPTY = "Nothing is being bred. Pick a seed (Ctrl+0), or drop a drawing here."
_PREPARING = "Preparing the renderer…\nThe very first launch takes longer."


class BreedPanel(Workspace):
    editing_wanted = Signal(str, Drawing)
    inspection_wanted = Signal()
    """Of the current tile."""
    current_changed = Signal()
    """`current()` may have a new answer."""

    def __init__(self) -> None:
        super().__init__()
        self.keeper = Keeper(self, self._sides)
        self.commands = commands = Commands(self)
        self.exporter = Exporter(self, self.subject)
        self.sharing = Sharing(self, self.keeper)
        self._session: Session | None = None
        self._thumbnails = Thumbnails(self.new_worker())
        self.grid = BroodGrid(commands.tile, self.new_worker())
        self.side = SidePanel(self.new_worker())
        self.strip, self.tree = AncestorStrip(self._thumbnails), FamilyTree(self._thumbnails)
        self.favourites, self.sessions = Favourites(self.keeper), Sessions(self.keeper)
        self.pages = QStackedWidget()
        self._tabs = QActionGroup(self)
        self._add_page(self.grid, "&Grid", "The offspring", "G")
        self._add_page(self.tree, "Family &tree", "All you have bred from", "T")
        self._add_page(self.favourites, "&Favourites", "Starred pictures", "Shift+F")
        self._add_page(self.sessions, "&Sessions", "All your sessions", "Shift+S")
        self._generation = label(role="hint")
        self._other = button(commands.other)
        self._unsaved = button(action(self, "Not being saved", "Why", self.sharing.tell_trouble))
        self._unsaved.hide()
        self._build_menus()
        self._lay_out()
        self._connect()
        self._show_scene(None)

    def start(self, name: str, seed: Genome | None, drawing: Drawing | None = None) -> None:
        """Begin a session with the offspring of `seed`, or with random networks."""
        self.begin(name, [seed] if seed else [], drawing)

    def begin(self, name: str, seeds: list[Genome], drawing: Drawing | None = None) -> None:
        self.side.start_afresh()
        self._show_page(self.grid)
        self.keeper.start(name, seeds, drawing, self.side.wishes(), self.side.count.currentData())

    def reopen(self, source: str | Archive | None = None) -> None:
        """A session by its id, one from a file, or else the last."""
        self._show_page(self.grid)
        self.keeper.reopen(source)

    def current(self) -> tuple[Genome, Genome | None] | None:
        """The current tile's genome and its first parent's. None while the grid is empty."""
        if not (scene := self.keeper.scene):
            return None
        tile = self._tile(scene)
        return tile.genome, scene.elders[tile.parents[0]].genome if tile.parents else None

    def lineage(self) -> Iterator[Genome]:
        """From the seed to the current tile, as they are now. Run through it on a worker."""
        scene = self.keeper.scene
        return _lineage(scene, self._tile(scene)) if scene else iter(())

    def subject(self) -> Subject | None:
        """The current tile and what surrounds it, as they are now."""
        if not (scene := self.keeper.scene):
            return None
        tile = self._tile(scene)
        return Subject(
            self.title,
            tile.genome,
            lineage=partial(_lineage, scene, tile) if tile.parents else None,
            grid=self.shown(),
            picked=[each.genome for each in self.grid.picked()],
        )

    def shown(self) -> list[Genome]:
        return [each.genome for each in self.grid.pictures]

    def adopt(self, genome: Genome) -> None:
        """An edited copy of the current tile joins the family tree as its child, and is bred."""
        if scene := self.keeper.scene:
            original = self._tile(scene)
            self.commands.make(lambda nursery: nursery.adopt(original, genome))

    def keep(self, genome: Genome) -> None:
        """Like `adopt`, but the grid stays as it is."""
        if scene := self.keeper.scene:
            original = self._tile(scene)
            self.commands.make(lambda nursery: nursery.keep(original, genome))
            self.said.emit(Notice("Your edited picture is in the family tree.", brief=True))

    def shut_down(self) -> None:
        self.keeper.close()
        super().shut_down()
        self.keeper.library.close()

    def _tile(self, scene: Scene) -> Picture:
        return scene.grid.tiles[min(self.grid.current, len(scene.grid.tiles) - 1)]

    def _add_page(self, page: QWidget, text: str, tip: str, key: str) -> None:
        self.pages.addWidget(page)
        show = partial(self._show_page, page)
        self._tabs.addAction(action(self, text, tip, show, key, checkable=True))

    def _build_menus(self) -> None:
        act, commands = partial(action, self), self.commands
        self.edit = act(
            "Edit the &drawing",
            "Open the seed in Draw",
            self._edit,
            "Ctrl+D",
            symbol="pencil-outline",
        )
        self._filing: list[QAction] = [
            act("Re&name the session…", "Give this session a name", self._rename, "F2"),
            act("S&hare the session…", "Save this session as one file", self.sharing.share_current),
        ]
        self.menus = {
            "&File": [*self.exporter.entries, None, *self._filing],
            "&Edit": [commands.back, commands.forward, commands.other],
            "&Breed": [
                commands.breed, commands.reroll, None, *commands.tile, None,
                *self.side.entries, None, self.edit,
            ],
            "&View": [*self._tabs.actions()],
        }  # fmt: skip

    def _lay_out(self) -> None:
        commands = self.commands
        self.toolbar.setLayout(
            row(
                button(commands.back), button(commands.forward), None,
                *map(button, self._tabs.actions()), None,
                button(self.edit, text=True), button(commands.tile.inspect, text=True),
                self.exporter.button(), button(commands.reroll, text=True),
                button(commands.breed, role="primary"),
                spacing=4,
            )
        )  # fmt: skip
        foot = row(self.strip, self._unsaved, self._other, self._generation)
        foot.setContentsMargins(8, 6, 12, 0)
        foot.setStretch(0, 1)
        left = column(column(self.pages, margin=6), panel("foot", foot), spacing=0)
        left.setStretch(0, 1)
        self.setLayout(row(left, self.side, spacing=0))
        self.setFocusProxy(self.grid)

    def _connect(self) -> None:
        keeper = self.keeper
        keeper.shown.connect(self._show_scene)
        keeper.worker.busy_changed.connect(self._show_busy)
        keeper.trouble_changed.connect(lambda: self._unsaved.setVisible(bool(keeper.trouble)))
        self.grid.current_changed.connect(self.current_changed)
        self.grid.pulled.connect(self._drag_out)
        self.side.colour_wanted.connect(self.commands.add_colour)
        self.strip.chosen.connect(self._visit)
        self.tree.chosen.connect(self._visit)
        self.favourites.wanted.connect(self.commands.bring_in)
        self.favourites.wanted.connect(lambda: self._show_page(self.grid))
        self.favourites.changed.connect(self.commands.refresh_stars)
        self.favourites.said.connect(self.said)
        self.sessions.wanted.connect(self.reopen)
        self.sessions.sharing_wanted.connect(self.sharing.share)
        self.sessions.renamed.connect(self._show_name)
        self._show_page(self.grid)
        self._show_busy(False)

    def _sides(self, aspect: float | None) -> tuple[int, int]:
        tile = self.grid.picture_side(self.side.count.currentData(), aspect or self.grid.aspect)
        return tile, self.side.portrait_side()

    def _show_scene(self, scene: Scene | None) -> None:
        session = scene.session if scene else None
        if session is not self._session:
            self._session = session
            self.side.start_afresh()
            self._thumbnails.use(session)
            self.set_title(session.name if session else "")
        for view in (self.grid, self.side, self.strip, self.tree):
            view.show_scene(scene)
        for each in self._filing:
            each.setEnabled(bool(scene))
        self.exporter.refresh()
        self.edit.setEnabled(bool(session and session.drawing))
        self.commands.enable(scene, self.pages.currentWidget() is self.grid)
        self._other.setVisible(self.commands.other.isEnabled())
        self._generation.setText(f"Generation {scene.grid.step.generation:,}" if scene else "")
        if self.grid.isVisible():
            self.grid.setFocus()

    def _show_page(self, page: QWidget) -> None:
        self.pages.setCurrentWidget(page)
        self._tabs.actions()[self.pages.currentIndex()].setChecked(True)
        self.commands.enable(self.keeper.scene, page is self.grid)
        self.setFocusProxy(page)
        if self.isVisible():
            page.setFocus()

    def _show_busy(self, is_busy: bool) -> None:
        self.grid.set_hint(_PREPARING if is_busy else _EMPTY)

    def _show_name(self, key: str, name: str) -> None:
        if self._session and self._session.id == key:
            self._session.name = name
            self.set_title(name)

    def _drag_out(self) -> None:
        if subject := self.subject():
            tile = self.grid.current_tile
            self.exporter.handover.drag(subject, tile.image, lambda: tile.is_pulled)

    def _visit(self, ref: Ref) -> None:
        self.keeper.go(lambda session: session.brood_of(ref))
        self._show_page(self.grid)

    def _rename(self) -> None:
        if self._session:
            self.sessions.rename(self._session.id, self._session.name)

    def _edit(self) -> None:
        if self._session:
            self.editing_wanted.emit(self.title, self._session.drawing)


def _lineage(scene: Scene, tile: Picture) -> Iterator[Genome]:
    known = [ref for ref in tile.parents if ref in scene.family]
    line = line_to(scene.family, known[0]) if known else []
    return (scene.session.picture(ref).genome for ref in (*line, tile.ref))
