"""The bred picture, large, under Draw's tools and handles."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QTransform

from ovule.app.draw import sketch
from ovule.app.draw.handles import Drag, Handle, Pointer, frame_handles, moving
from ovule.app.draw.painting import ItemPainter
from ovule.app.draw.swatch import paint_of
from ovule.app.draw.tool_canvas import ToolCanvas
from ovule.app.draw.tools import TOOLS, About, Tool, Toolbox
from ovule.app.edit.changes import Edit, reframing, transforming
from ovule.app.edit.document import PictureDocument
from ovule.app.edit.outlines import Marked, outlines
from ovule.app.edit.state import KEPT, VARIED, State, clicking, selecting
from ovule.app.widgets.progressive import Layer, ProgressiveRender, draw_layers, pixels_of
from ovule.app.widgets.theme import COLOURS
from ovule.app.widgets.worker import Worker
from ovule.core.drawing import Drawing
from ovule.core.drawing.editing import names_in, restyled
from ovule.core.drawing.geometry import half_extents, translation
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome
from ovule.core.genome.lookup import names_in as part_names
from ovule.core.genome.lookup import with_members

REGIONS: dict[Tool, str] = {"keep": KEPT, "vary": VARIED}

_REGION_COLOURS = {KEPT: QColor("#2f9df4"), VARIED: QColor("#ff7a3d")}
_TINT = 0.35
_BRUSHED = 0.98
"""A region is whole under the brush, and fades out around it."""
_LOOP = "A loop takes in what it surrounds."
_TOOLS: dict[Tool, About] = {
    **{tool: about for tool, about in TOOLS.items() if tool != "points"},
    "select": TOOLS["select"]._replace(
        hint="Click a colour to change it, or drag a part to move it."
    ),
    "keep": About("&Keep", "K", "lock-outline", f"Brush what every child is to keep. {_LOOP}"),
    "vary": About(
        "&Vary", "W", "shimmer", f"Brush the only place where children may differ. {_LOOP}"
    ),
}
_NO_LAYER: Layer = QImage(), QRectF()


class PictureCanvas(ToolCanvas[Edit]):
    def __init__(self, document: PictureDocument, new_worker: Callable[[], Worker]) -> None:
        self._document = document
        super().__init__(document, Toolbox(document, _TOOLS, "select"))
        self.setAccessibleName("Picture")
        self.rendering = ProgressiveRender(self, new_worker(), new_worker())
        self.marks = _NO_LAYER
        """The outlines of the selection and of the regions."""
        self._marker = new_worker()
        self._rendered: object = None
        self._marked: object = None
        self._shown: Genome | None = None
        self._under_press: State | None = None
        self._ink: Drawing | None = None
        """What is being drawn. It stays until the picture shows it."""
        self.view_changed.connect(self._refresh)
        self.rendering.shown.connect(self._drop_ink)
        self.toolbox.changed.connect(self._choose_region)

    @property
    def hint(self) -> str:
        if self._document.is_slow:
            return "Working… Escape gives up."
        if self.toolbox.tool == "select" and not self._document.state.entries:
            return "Click a colour to change it."
        return super().hint

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._document.in_turn(partial(self._look, _copied(event)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._document.in_turn(partial(super().mouseMoveEvent, _copied(event)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._document.in_turn(partial(super().mouseReleaseEvent, _copied(event)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_elsewhere = self._document.preview and not self.is_amid_gesture
        if event.key() == Qt.Key.Key_Escape and (is_elsewhere or self._document.is_slow):
            event.ignore()  # It is meant for a slider, the picker or slow work.
        elif not self._document.is_working:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():  # Or a part would glide on after the key is let go.
            copy = QKeyEvent(event.type(), event.key(), event.modifiers(), event.text())
            self._document.in_turn(partial(super().keyPressEvent, copy))

    def _look(self, event: QMouseEvent) -> None:
        """A drag may take hold of the part under the press, so that is found first."""

        def press(found: State | None) -> None:
            self._under_press = found
            ToolCanvas.mousePressEvent(self, event)

        if not self._document.is_open:
            return
        if self.toolbox.tool == "select" and not self.handle_at(event.position()):
            self._document.work(partial(clicking, point=self._pointer(event)[:2]), press)
        else:
            press(None)

    def _grab(self, start: Pointer) -> Drag[Edit] | None:
        document, found = self._document, self._under_press
        if not (found and found.placed):
            return None
        state = document.state
        holders = [
            name for name in state.placed if found.part in with_members(state.genome, [name])
        ]
        if holders and state.selection != found.selection:
            grabbed = {name: state.placed[name].nearest(start[:2]) for name in holders}
            found = state._replace(placed={**state.placed, **grabbed})
        document.show_selection(found)
        frame = found.frame
        return frame and moving(frame, document.drawing.page, partial(reframing, frame), start[:2])

    def _click(self, pointer: Pointer, kept: frozenset[str]) -> None:
        if not self.toolbox.marks_regions:
            job = partial(clicking, point=pointer[:2], kept=kept)
            self._document.work(job, self._document.show_selection)

    def _select_within(self, lasso: QRectF, kept: frozenset[str]) -> None:
        self._document.work(partial(_lassoed, lasso, kept), self._document.show_selection)

    def _nudge(self, dx: float, dy: float, gesture: int) -> None:
        self._document.commit(transforming(translation(dx, dy)), gesture)

    def _selection_handles(self) -> list[Handle[Edit]]:
        document = self._document
        if not (frame := document.state.frame):
            return []
        shown = (document.preview and document.preview.frame) or frame
        return frame_handles(
            shown, document.drawing.page, 1 / self.scale, partial(reframing, frame)
        )

    def _paint_work(self, painter: QPainter, view: QTransform, page: QRectF) -> None:
        document = self._document
        painter.setClipRect(page)
        draw_layers(painter, self, self.rendering.layer, self.marks)
        if self._ink:
            painter.setTransform(view)
            painter.setOpacity(_TINT if document.region else 1)
            ItemPainter(self._ink.page).paint(self._ink.items, painter)
            painter.setOpacity(1)
            painter.resetTransform()
        painter.setClipping(False)
        painter.setPen(COLOURS.line)
        painter.drawRect(page.adjusted(-0.5, -0.5, 0.5, 0.5))
        dragged = document.preview and document.preview.frame
        if self._drag:
            self._paint_centre_lines(painter, page, dragged, QColor(Qt.GlobalColor.transparent))
        if self.handles and (frame := dragged or document.state.frame):
            sketch.paint_frame(painter, view, frame)
            sketch.paint_handles(painter, view, self.handles, frame.angle)

    def _choose_region(self) -> None:
        self._document.region = REGIONS.get(self.toolbox.tool, "")

    def _refresh(self) -> None:
        super()._refresh()
        document = self._document
        if document.is_slow:
            self.setCursor(Qt.CursorShape.BusyCursor)
        elif self.cursor().shape() == Qt.CursorShape.BusyCursor:
            self.hovered(None)
        state, preview, place = document.state, document.preview, self._place()
        if not document.is_open or place.isEmpty():
            self.rendering.clear()
            self._rendered, self.marks, self._marked = None, _NO_LAYER, None
            return
        wanted = id(state.genome), preview, place, self.scale, self.devicePixelRatioF()
        if document.drawing.items:
            self._ink = _inked(document.drawing, document.region)
        elif wanted == self._rendered:
            self._ink = None if self._shown is state.genome else self._ink
        if wanted != self._rendered:
            self._rendered = wanted
            self.rendering.show(partial(_previewed, state, preview), place, refine=not preview)
        self._mark(place)

    def _mark(self, place: QRectF) -> None:
        state, tint = self._document.state, _TINT * self.toolbox.marks_regions
        if (wanted := (self._rendered, state.selection, tint)) == self._marked:
            return
        self._marked, marks = wanted, []
        if not self._document.preview:
            names = part_names(state.genome)
            marks = [
                Marked(frozenset([name]), colour, tint, _BRUSHED)
                for name, colour in _REGION_COLOURS.items()
                if name in names
            ]
            if state.placed:
                marks.append(Marked(frozenset(state.placed), QColor(COLOURS.accent)))
        if marks:
            size = pixels_of(place, self.scale * self.devicePixelRatioF())
            self._marker.replace(
                partial(outlines, state.genome, marks, size, place), self._show_marks
            )
        else:
            self._marker.drop()
            self.marks = _NO_LAYER

    def _show_marks(self, marks: Layer) -> None:
        self.marks = marks
        self.update()

    def _drop_ink(self, shown: Genome) -> None:
        self._shown = shown
        if shown is self._document.state.genome and not self._document.drawing.items:
            self._ink = None

    def _place(self) -> QRectF:
        """As much of the page as is in view, out to whole pixels so that it stays sharp."""
        seen = self.transform().mapRect(self.content).toAlignedRect() & self.rect()
        return self.transform().inverted()[0].mapRect(QRectF(seen))


def _copied(event: QMouseEvent) -> QMouseEvent:
    """Qt's own is gone by the time that its turn comes."""
    places = event.position(), event.globalPosition()
    return QMouseEvent(event.type(), *places, event.button(), event.buttons(), event.modifiers())


def _previewed(state: State, preview: Edit | None) -> Genome:
    try:
        return preview.apply(state) if preview else state.genome
    except OvuleError:  # It is reported once, when the gesture ends.
        return state.genome


def _inked(drawing: Drawing, region: str) -> Drawing:
    """A region's stroke shows in the colour of its overlay."""
    if not region:
        return drawing
    paint = paint_of(_REGION_COLOURS[region])
    return restyled(
        drawing, names_in(drawing), lambda s: replace(s, fill=s.fill and paint, stroke=paint)
    )


def _lassoed(lasso: QRectF, kept: frozenset[str], state: State) -> State:
    modules = {part.module for part in state.genome.parts}
    everything = selecting(state, {part.name for part in state.genome.parts} - modules)
    points = {}
    for name, selected in everything.placed.items():
        frame = selected.nearest((lasso.center().x(), lasso.center().y())).frame
        rx, ry = half_extents(frame)
        if lasso.contains(QRectF(frame.cx - rx, frame.cy - ry, 2 * rx, 2 * ry)):
            points[name] = frame[:2]
    return selecting(state, (kept & state.placed.keys()) | points.keys(), None, points)
