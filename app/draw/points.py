"""The points of the selected shape: their handles, and the commands on the chosen one."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QObject

from ovule.app.draw.document import Document
from ovule.app.draw.handles import REACH_PIXELS, Drag, Handle, Pointer
from ovule.app.draw.tools import Toolbox
from ovule.app.widgets.controls import action
from ovule.core.drawing import Drawing, Shape, anchors, editing
from ovule.core.drawing.anchors import AFTER, AT, BEFORE, PointIndex, anchors_of
from ovule.core.drawing.outlines import Outline
from ovule.core.drawing.shapes import outline_of

_POINT_TIP = "Drag to move it; double-click to smooth or sharpen it"
_CONTROL_TIP = "Bend the curve. Alt moves this side alone."


class PointEditor(QObject):
    def __init__(self, document: Document, toolbox: Toolbox) -> None:
        super().__init__(document)
        self._document, self._toolbox = document, toolbox
        self._chosen: tuple[str, PointIndex] | None = None
        act = partial(action, self)
        self.actions = [
            act("&Add a point", "Add a point after this one", self._add, "Ins", symbol="plus"),
            act("&Delete the point", "Delete this point (Del)", self.remove, symbol="minus"),
            act(
                "S&mooth or sharpen",
                "Smooth or sharpen this point",
                self.toggle,
                "K",
                symbol="vector-radius",
            ),
        ]
        for signal in (document.changed, toolbox.changed):
            signal.connect(self._show_state)
        self._show_state()

    @property
    def shape(self) -> Shape | None:
        """The one whose points are on show."""
        items = self._document.selected if self._toolbox.tool == "points" else []
        return items[0] if len(items) == 1 and isinstance(items[0], Shape) else None

    @property
    def chosen(self) -> PointIndex | None:
        if not (self._chosen and (shape := self.shape) and shape.name == self._chosen[0]):
            return None
        index, subpaths = self._chosen[1], outline_of(shape).subpaths
        exists = index.subpath < len(subpaths) and index.anchor < len(
            anchors_of(subpaths[index.subpath])
        )
        return index if exists else None

    def choose(self, index: PointIndex | None) -> None:
        self._chosen = (self.shape.name, index) if self.shape and index else None
        self._document.changed.emit()

    def handles(self) -> list[Handle[Drawing]]:
        """Every point, and the controls of the segments that meet at the chosen one."""
        if not (shape := self.shape):
            return []
        outline, chosen, handles = outline_of(shape), self.chosen, []
        put = partial(_reshaped, self._document.drawing, shape)
        for number, subpath in enumerate(outline.subpaths):
            rows = anchors_of(subpath).tolist()
            for place, row in enumerate(rows):
                index = PointIndex(number, place)
                drag = partial(self._move, put, outline, index)
                handle = Handle("point", _pair(row[AT]), _POINT_TIP, drag, point=index)
                handles.append(handle._replace(kind="chosen") if index == chosen else handle)
            if chosen and chosen.subpath == number:
                for step, side in ((-1, AFTER), (0, BEFORE), (0, AFTER), (1, BEFORE)):
                    index = PointIndex(number, (chosen.anchor + step) % len(rows))
                    if (row := rows[index.anchor])[side] != row[AT]:
                        drag = partial(_bend, put, outline, index, side)
                        handles.append(
                            Handle("control", _pair(row[side]), _CONTROL_TIP, drag, _pair(row[AT]))
                        )
        return handles

    def splitting(self, pointer: Pointer) -> tuple[Drawing, Drag[Drawing]] | None:
        """If `pointer` is on the edge: the drawing with a point there, and how that is dragged."""
        if not (shape := self.shape):
            return None
        gap, after, t = anchors.nearest_place(outline_of(shape), pointer[:2])
        if gap > REACH_PIXELS * pointer.pixel:
            return None
        outline, new = self._split(shape, after, t)
        put = partial(_reshaped, self._document.drawing, shape)
        return put(outline), partial(self._move, put, outline, new)

    def nudge(self, dx: float, dy: float, gesture: Hashable) -> None:
        def nudged(outline: Outline, index: PointIndex) -> Outline:
            at = anchors_of(outline.subpaths[index.subpath])[index.anchor, AT]
            return anchors.point_moved(outline, index, (at.real + dx, at.imag + dy))

        self._edit(nudged, gesture)

    def toggle(self) -> None:
        self._edit(anchors.point_toggled)

    def remove(self) -> None:
        """Its neighbour is chosen next, so that a second Delete does not take the whole shape."""
        if index := self.chosen:
            self._edit(anchors.point_removed)
            self.choose(index._replace(anchor=max(index.anchor - 1, 0)))

    def _add(self) -> None:
        if (shape := self.shape) and (index := self.chosen):
            segments = len(outline_of(shape).subpaths[index.subpath].points) // 3
            if segments:
                outline, _ = self._split(
                    shape, index._replace(anchor=min(index.anchor, segments - 1)), 0.5
                )
                self._document.commit(_reshaped(self._document.drawing, shape, outline))

    def _split(self, shape: Shape, after: PointIndex, t: float) -> tuple[Outline, PointIndex]:
        new = after._replace(anchor=after.anchor + 1)
        self._chosen = shape.name, new
        return anchors.point_added(outline_of(shape), after, t), new

    def _edit(
        self, change: Callable[[Outline, PointIndex], Outline], gesture: Hashable = None
    ) -> None:
        if (shape := self.shape) and (index := self.chosen):
            outline = change(outline_of(shape), index)
            self._document.commit(_reshaped(self._document.drawing, shape, outline), gesture)

    def _move(
        self,
        put: Callable[[Outline], Drawing],
        outline: Outline,
        index: PointIndex,
        pointer: Pointer,
    ) -> Drawing:
        to = pointer.snapped(*pointer[:2], self._document.drawing.page)
        return put(anchors.point_moved(outline, index, to))

    def _show_state(self) -> None:
        is_chosen = self.chosen is not None
        for each in self.actions:
            each.setEnabled(is_chosen)


def _bend(
    put: Callable[[Outline], Drawing],
    outline: Outline,
    index: PointIndex,
    side: int,
    pointer: Pointer,
) -> Drawing:
    return put(anchors.control_moved(outline, index, side, pointer[:2], pointer.from_centre))


def _reshaped(drawing: Drawing, shape: Shape, outline: Outline) -> Drawing:
    if not outline.subpaths:
        return editing.removed(drawing, [shape.name])
    return editing.changed(drawing, [shape.name], lambda _: anchors.with_outline(shape, outline))


def _pair(point: complex) -> tuple[float, float]:
    return point.real, point.imag
