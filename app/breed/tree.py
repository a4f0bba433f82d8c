"""The family tree: every picture that was bred from. Only what is in view is painted."""

from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QPainter, QPaintEvent, QPen, QShowEvent

from ovule.app.breed.session_controller import Snapshot
from ovule.app.breed.thumbnails import Thumbnails
from ovule.app.widgets.controls import ARROWS, show_context_menu
from ovule.app.widgets.theme import COLOURS, icon
from ovule.app.widgets.tiles import current_pen, draw_hint, draw_picture, fitted
from ovule.app.widgets.viewport import Viewport
from ovule.core.library import Ref
from ovule.core.library.family import lanes

_SIDE, _ACROSS, _DOWN = 96, 128, 116
_SMALLEST_PICTURE = 24
_HINT = "Click a picture to see its children, right-click for more. Drag to move, scroll to zoom."


def ring_for(*, is_current: bool, is_parent: bool, is_lit: bool) -> QPen | None:
    if is_current:
        return current_pen()
    return QPen(COLOURS.muted if is_lit else COLOURS.accent, 2) if is_lit or is_parent else None


def draw_member(
    painter: QPainter,
    room: QRectF,
    thumbnails: Thumbnails,
    ref: Ref,
    ring: QPen | None,
    is_edited: bool,
) -> None:
    image = thumbnails.get(ref, room.width() * painter.device().devicePixelRatioF())
    box = room if image.isNull() else fitted(image.size(), room)
    if image.isNull():
        painter.fillRect(box, COLOURS.raised)
    else:
        draw_picture(painter, box, image, 4)
    if ring:
        painter.setPen(ring)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.adjusted(-2, -2, 2, 2), 6, 6)
    if is_edited:
        _draw_pencil(painter, box)


def describe(snapshot: Snapshot, member: Ref) -> str:
    generation = snapshot.family[member].generation
    name = f"Generation {generation:,}" if generation else "The seed"
    return f"{name}, edited" if snapshot.is_edited(member) else name


def _draw_pencil(painter: QPainter, picture: QRectF) -> None:
    side = min(max(picture.width() / 4, 18), 28, picture.width() / 2)
    badge = QRectF(0, 0, side, side)
    badge.moveBottomRight(picture.bottomRight() - QPointF(2, 2))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(COLOURS.accent)
    painter.drawEllipse(badge)
    inset = side / 6
    icon("pencil", COLOURS.on_accent).paint(
        painter, badge.adjusted(inset, inset, -inset, -inset).toRect()
    )


class FamilyTree(Viewport):
    chosen = Signal(object)
    visited = Signal(object)

    greatest_fit = 1.5

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.setAccessibleName("Family tree")
        self.setAccessibleDescription(f"{_HINT} Space opens the picture in the middle.")
        self._thumbnails = thumbnails
        self._snapshot: Snapshot | None = None
        self._cells: dict[tuple[int, int], Ref] = {}
        self.places: dict[Ref, QPointF] = {}
        self._branches: list[QLineF] = []
        self._line: list[QLineF] = []
        self._hovered: Ref | None = None
        self._current: Ref | None = None
        thumbnails.arrived.connect(self.update)

    def show_snapshot(self, snapshot: Snapshot | None) -> None:
        self._snapshot = snapshot
        if self.isVisible():
            self._lay_out()

    def mark(self, current: Ref | None) -> None:
        self._current = current
        self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self._lay_out()

    def scale_range(self) -> tuple[float, float]:
        return min(self.fitting_scale(), 0.3), 4.0

    def hovered(self, point: QPointF | None) -> None:
        if (ref := None if point is None else self._member_at(point)) != self._hovered:
            self._hovered = ref
            self.setToolTip(describe(self._snapshot, ref) if self._snapshot and ref else "")
            self.setCursor(Qt.CursorShape.PointingHandCursor if ref else Qt.CursorShape.ArrowCursor)
            self.update()

    def clicked(self, point: QPointF) -> None:
        if ref := self._member_at(point):
            self.visited.emit(ref)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        if (
            ref := self._current
            if is_by_key
            else self._member_at(self.to_plane(QPointF(event.pos())))
        ):
            self.chosen.emit(ref)
            show_context_menu(self, event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.clicked(self.centre)
        else:
            super().keyPressEvent(event)
            self.hovered(self.centre)
            if event.key() in ARROWS and self._hovered:
                self.chosen.emit(self._hovered)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self._snapshot or not self.places:
                draw_hint(painter, QRectF(self.rect()), "Pictures that you breed from appear here.")
                return
            side = _SIDE * self.scale
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, side >= _SMALLEST_PICTURE)
            painter.setTransform(self.transform())
            for lines, colour in ((self._branches, COLOURS.faint), (self._line, COLOURS.accent)):
                pen = QPen(colour, 2 if side >= _SMALLEST_PICTURE else 1)
                pen.setCosmetic(True)
                painter.setPen(pen)
                painter.drawLines(lines)
            painter.resetTransform()
            parents = self._snapshot.grid.step.parents
            for ref in self._in_view() if side >= _SMALLEST_PICTURE else parents:
                room = QRectF(0, 0, max(side, _SMALLEST_PICTURE), max(side, _SMALLEST_PICTURE))
                room.moveCenter(self.to_widget(self.places[ref]))
                ring = ring_for(
                    is_current=ref == self._current,
                    is_parent=ref in parents,
                    is_lit=ref == self._hovered,
                )
                is_edited = self._snapshot.is_edited(ref)
                draw_member(painter, room, self._thumbnails, ref, ring, is_edited)
            draw_hint(painter, QRectF(0, self.height() - 26, self.width(), 24), _HINT)

    def _in_view(self) -> list[Ref]:
        view = self.visible()
        columns = range(round(view.left() / _ACROSS), round(view.right() / _ACROSS) + 1)
        rows = range(round(view.top() / _DOWN), round(view.bottom() / _DOWN) + 1)
        return [ref for x in columns for y in rows if (ref := self._cells.get((x, y)))]

    def _member_at(self, point: QPointF) -> Ref | None:
        return self._cells.get((round(point.x() / _ACROSS), round(point.y() / _DOWN)))

    def _lay_out(self) -> None:
        family, line = (self._snapshot.family, self._snapshot.line) if self._snapshot else ({}, [])
        self._cells = {(family[ref].generation, lane): ref for ref, lane in lanes(family).items()}
        places = {ref: QPointF(x * _ACROSS, y * _DOWN) for (x, y), ref in self._cells.items()}
        self.places = places
        self._branches = [
            QLineF(places[parent], places[ref]) for ref in family for parent in family[ref].parents
        ]
        self._line = [QLineF(places[a], places[b]) for a, b in pairwise(line)]
        columns, rows = (1 + max((cell[i] for cell in self._cells), default=0) for i in (0, 1))
        self.content = QRectF(-_ACROSS / 2, -_DOWN / 2, columns * _ACROSS, rows * _DOWN)
        self.fit()
        if line and self.scale < 0.6:
            self.look_at(places[line[-1]] - QPointF(self.width() / 3, 0), 0.8)
