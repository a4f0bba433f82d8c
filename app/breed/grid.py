"""The grid of offspring: tiles that can be picked, pinned, starred and rerolled."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAction,
    QContextMenuEvent,
    QHelpEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QApplication, QToolTip

from ovule.app.breed.repeats import Repeats, repeat_of, rough_repeat
from ovule.app.breed.session_controller import Snapshot
from ovule.app.widgets.controls import ARROWS, plain_tip, show_context_menu
from ovule.app.widgets.images import images_of
from ovule.app.widgets.theme import COLOURS, faded, icon
from ovule.app.widgets.tiles import RIM, Tile, TileGrid, current_pen, draw_blank, draw_hint
from ovule.app.widgets.worker import Worker
from ovule.core.library import Picture, Ref

_BADGE, _LEAST_BADGE = 26, 8
_SLACK = 3
"""In the platform's drag distances. People pick fast, and a click may slide."""


class TileActions(NamedTuple):
    """All but the last are a tile's hover buttons."""

    pin: QAction
    favourite: QAction
    reroll: QAction
    inspect: QAction
    breed: QAction


class BroodTile(Tile):
    pulled = Signal()
    chosen = Signal()
    pointed_at = Signal()
    left = Signal()

    def __init__(self, actions: TileActions) -> None:
        super().__init__()
        self._actions = actions
        self.is_pinned = self.is_favourite = self.is_current = False
        self.is_pulled = False
        self._pressed_at: QPointF | None = None
        self.setCheckable(True)
        self.setMouseTracking(True)
        self.double_clicked.connect(actions.breed.trigger)
        self.pressed.connect(self.chosen)

    def ring(self) -> QPen | None:
        if self.is_current:
            return current_pen()
        if self.hasFocus() and not self.isChecked():  # Too faint to be taken for the current one.
            return QPen(COLOURS.faint, 1.5)
        return super().ring()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.setFocus()
        self.chosen.emit()
        show_context_menu(self, event.globalPos())

    def badges(self) -> dict[QAction, QRectF]:
        """Where the hover buttons are. A small tile has only the pin and the star."""
        box = self.picture_box()
        side = min(_BADGE, box.width() / 4, box.height() / 3)
        count = 0 if side < _LEAST_BADGE else 4 if box.width() >= 5.5 * _BADGE else 2
        first = QRectF(box.left() + 4, box.bottom() - side - 4, side, side)
        return {
            each: first.translated(index * (side + 2), 0)
            for index, each in enumerate(self._actions[:count])
        }

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        states = self.is_pinned, self.is_favourite, False, False
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for (action, box), is_on in zip(self.badges().items(), states, strict=False):
                if is_on or self.underMouse():
                    painter.setBrush(COLOURS.accent if is_on else faded(COLOURS.panel, 0.88))
                    painter.drawEllipse(box)
                    ink = COLOURS.on_accent if is_on else COLOURS.text
                    symbol = icon(action.property("symbol"), ink)
                    inset = box.width() / 5
                    symbol.paint(painter, box.adjusted(inset, inset, -inset, -inset).toRect())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        self.chosen.emit()
        badge = self._badge_at(event.position())
        if badge and event.button() == Qt.MouseButton.LeftButton:
            badge.trigger()
        else:
            super().mousePressEvent(event)
        self.is_pulled = False
        self._pressed_at = event.position() if self.isDown() else None

    def leaveEvent(self, event: QEvent) -> None:
        self.left.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed_at.emit()
        if self._pressed_at is not None and event.buttons() & Qt.MouseButton.LeftButton:
            distance = (event.position() - self._pressed_at).manhattanLength()
            if distance > _SLACK * QApplication.startDragDistance():
                self._pressed_at, self.is_pulled = None, True
                self.setDown(False)
                self.pulled.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed_at, self.is_pulled = None, False
        super().mouseReleaseEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._badge_at(event.position()):
            self.mousePressEvent(event)
        else:
            self.setFocus()
            self.chosen.emit()
            super().mouseDoubleClickEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (badge := self._badge_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), badge.toolTip(), self)
            return True
        return super().event(event)

    def _badge_at(self, point: QPointF) -> QAction | None:
        return next((each for each, box in self.badges().items() if box.contains(point)), None)


class BroodGrid(TileGrid):
    pulled = Signal()
    """The focused tile is being dragged away."""
    chosen = Signal(object)
    """The user has turned to a tile. The focus alone, which comes and goes, is no such choice."""
    pointed_at = Signal(int)
    left = Signal()
    """The pointer has left a tile."""
    stepped_to = Signal(int)
    """With the arrows."""
    picks_changed = Signal()
    tile_actions: TileActions
    """Set it before the first grid is shown."""

    def __init__(self, painter: Worker) -> None:
        super().__init__()
        self.setAccessibleName("Offspring")
        self.pictures: Sequence[Picture] = ()
        self.hint = ""
        self._painter = painter
        self.repeats = Repeats(self)
        self.repeats.changed.connect(self._redraw)
        self._own: list[BroodTile] = []
        self._snapshot: Snapshot | None = None
        self._resized = QTimer(self, singleShot=True, interval=80)
        self._resized.timeout.connect(self._sharpen)
        self.tile_size_changed.connect(self._resized.start)

    @property
    def aspect(self) -> float:
        return self.pictures[0].genome.aspect if self.pictures else 1.0

    @property
    def focused_tile(self) -> BroodTile:
        return self._own[self.current]

    def picked(self) -> list[Picture]:
        return [p for p, tile in zip(self.pictures, self._own, strict=True) if tile.isChecked()]

    def pinned(self) -> list[Picture]:
        return [p for p, tile in zip(self.pictures, self._own, strict=True) if tile.is_pinned]

    def show_snapshot(self, snapshot: Snapshot | None) -> None:
        """Tiles that survive a reroll stay picked."""
        before, self._snapshot = self._snapshot, snapshot
        if snapshot and before and before.is_continued_by(snapshot.grid):
            self._add_tiles(snapshot)
        else:
            self._replace_tiles(snapshot, before)
        for index, (tile, picture) in enumerate(zip(self._own, self.pictures, strict=True)):
            tile.setToolTip(plain_tip(picture.kind))
            tile.setAccessibleName(f"Picture {index + 1}: {picture.kind}")
        if snapshot:
            self.show_favourites(snapshot.favourites)
        self._redraw()
        self.picks_changed.emit()
        self.update()

    def mark(self, current: Ref | None) -> None:
        for tile, picture in zip(self._own, self.pictures, strict=True):
            if tile.is_current != (picture.ref == current):
                tile.is_current ^= True
                tile.update()

    def choose_focused(self) -> None:
        if self.pictures:
            self.chosen.emit(self.pictures[self.current].ref)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in ARROWS and self.pictures:
            self.stepped_to.emit(self.current)
            self.choose_focused()

    def show_favourites(self, refs: frozenset[Ref]) -> None:
        for tile, picture in zip(self._own, self.pictures, strict=True):
            tile.is_favourite = picture.ref in refs
            tile.update()

    def set_hint(self, hint: str) -> None:
        self.hint = hint
        if not self.tiles:
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self.tiles:
                draw_hint(painter, QRectF(self.rect()), self.hint)
            for cell in self.empty_cells:
                draw_blank(painter, QRectF(cell).adjusted(RIM, RIM, -RIM, -RIM))

    def _replace_tiles(self, snapshot: Snapshot | None, before: Snapshot | None) -> None:
        is_reroll = snapshot and before and snapshot.grid.step.parents == before.grid.step.parents
        picked = {each.ref for each in self.picked()} if is_reroll else set()
        self.pictures = snapshot.grid.tiles if snapshot else ()
        count = len(self.pictures)
        self._own = self._own[:count] + [self._new_tile() for _ in range(len(self._own), count)]
        self.set_tiles(self._own, self.aspect, snapshot.gaps if snapshot else ())
        for index, (tile, picture) in enumerate(zip(self._own, self.pictures, strict=True)):
            tile.setChecked(picture.ref in picked)
            tile.is_pinned = bool(snapshot and index in snapshot.grid.step.pins)

    def _add_tiles(self, snapshot: Snapshot) -> None:
        """Those on show stay as they are: picked, pinned, focused or half clicked."""
        shown = {each.ref: tile for each, tile in zip(self.pictures, self._own, strict=True)}
        focused, self.pictures = self.focused_tile, snapshot.grid.tiles
        self._own = [shown.get(each.ref) or self._new_tile() for each in self.pictures]
        self.current = self._own.index(focused)
        self.set_tiles(self._own, self.aspect, snapshot.gaps)

    def _new_tile(self) -> BroodTile:
        tile = BroodTile(self.tile_actions)
        tile.addActions(self.actions())
        tile.pulled.connect(self.pulled)
        tile.chosen.connect(partial(self._choose, tile))
        tile.pointed_at.connect(partial(self._point_at, tile))
        tile.left.connect(self.left)
        tile.toggled.connect(self.picks_changed)
        return tile

    def _point_at(self, tile: BroodTile) -> None:
        if tile in self._own:
            self.pointed_at.emit(self._own.index(tile))

    def _choose(self, tile: BroodTile) -> None:
        if tile in self._own:
            self.make_current(tile)
            self.choose_focused()

    def _redraw(self) -> None:
        self._painter.drop()
        repeat, plain = self.repeats.tile, self._snapshot.images if self._snapshot else ()
        self._show_images([rough_repeat(each, repeat) if repeat else each for each in plain])
        self._sharpen()

    def _sharpen(self) -> None:
        if not self._snapshot or self._snapshot.gaps:
            return
        side, image = self.picture_side(len(self.pictures), self.aspect), self._own[0].image
        genomes = [each.genome for each in self.pictures]
        if repeat := self.repeats.tile:
            self._painter.drop()
            for tile, genome in zip(self._own, genomes, strict=True):
                self._painter.run(partial(repeat_of, genome, repeat, side), tile.set_image)
        elif side != max(image.width(), image.height()):
            self._painter.replace(partial(images_of, genomes, side), self._show_images)

    def _show_images(self, images: list[QImage]) -> None:
        for tile, image in zip(self._own, images, strict=True):
            tile.set_image(image)
