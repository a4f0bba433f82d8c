"""What can be grabbed around the selection, and what dragging it does to the drawing."""

import math
from collections.abc import Callable
from functools import partial
from typing import Generic, Literal, NamedTuple, TypeVar

import numpy as np
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.drawing import Drawing, Gradient, Item, Oval, Page, Paint, Repeat, Shape, shading
from ovule.core.drawing.anchors import PointIndex
from ovule.core.drawing.editing import annotated, changed, is_flat, outermost, reframed
from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Point
from ovule.core.drawing.shapes import frame_around

T = TypeVar("T")

REACH_PIXELS = 8
_SNAP_PIXELS = 7
_SNAP_DEGREES = 3
_TURN_PIXELS = 26
_ROOMY_PIXELS = 14


class Pointer(NamedTuple):
    """Where the mouse is on the page, and what the held keys ask for."""

    x: float
    y: float
    pixel: float
    """How much of the page one pixel of the screen covers."""
    even: bool = False
    """Shift: keep proportions, or keep to an axis."""
    from_centre: bool = False
    snapping: bool = True
    is_down: bool = True

    def snapped(self, x: float, y: float, page: Page) -> Point:
        """The point, drawn to the page's centre lines."""
        reach = _SNAP_PIXELS * self.pixel if self.snapping else 0
        mid_x, mid_y = page.centre
        return mid_x if abs(x - mid_x) < reach else x, mid_y if abs(y - mid_y) < reach else y


Drag = Callable[[Pointer], T]
Reframe = Callable[[Oval], T]
"""What comes of giving the selection another frame."""


class Handle(NamedTuple, Generic[T]):
    kind: Literal[
        "size", "turn", "move", "spacing", "count", "centre", "point", "chosen", "control", "stop"
    ]
    at: Point
    tip: str
    drag: Drag[T]
    tether: Point | None = None
    """Where a line from it leads."""
    point: PointIndex | None = None
    paint: Paint | None = None


def handles_of(drawing: Drawing, names: frozenset[str], pixel: float) -> list[Handle[Drawing]]:
    items = outermost(drawing.items, names)
    if not items:
        return []
    frame = frame_around(items)
    handles = frame_handles(frame, drawing.page, pixel, partial(reframed, drawing, names))
    if len(items) == 1:
        handles += _annotation_handles(drawing, items[0], frame)
        if isinstance(items[0], Shape):
            handles += _gradient_handles(drawing, items[0])
    return handles


def frame_handles(frame: Oval, page: Page, pixel: float, reframe: Reframe[T]) -> list[Handle[T]]:
    """Those that resize, turn and move."""
    roomy = min(frame.rx, frame.ry) > _ROOMY_PIXELS * pixel
    sides = [(u, v) for u in (-1, 0, 1) for v in (-1, 0, 1) if (u or v) and (roomy or not u * v)]
    sides = [(u, v) for u, v in sides if not is_flat(frame.rx if u else frame.ry)]
    tip = "Resize. Shift keeps the proportions; Alt keeps the centre."
    handles = [
        Handle("size", _at(frame, u, v), tip, _resizing(frame, page, reframe, u, v))
        for u, v in sides
    ]
    above, middle = _at(frame, 0, -1 - _TURN_PIXELS * pixel / frame.ry), (frame.cx, frame.cy)
    handles.append(Handle("turn", above, "Turn", _turning(frame, reframe), _at(frame, 0, -1)))
    handles.append(Handle("move", middle, "Move", moving(frame, page, reframe, middle)))
    return handles


def moving(
    frame: Oval, page: Page, reframe: Reframe[T], start: Point, copy: np.ndarray | None = None
) -> Drag[T]:
    """`copy` maps the copy that was grabbed onto its original, which then moves to match."""

    def drag(pointer: Pointer) -> T:
        dx, dy = pointer.x - start[0], pointer.y - start[1]
        if pointer.even:
            dx, dy = (dx, 0.0) if abs(dx) > abs(dy) else (0.0, dy)
        if copy is not None:
            dx, dy = (copy[:2, :2] @ (dx, dy)).tolist()
        cx, cy = pointer.snapped(frame.cx + dx, frame.cy + dy, page)
        return reframe(frame._replace(cx=cx, cy=cy))

    return drag


def oval_between(start: Point, pointer: Pointer, page: Page) -> Oval:
    """The oval that a drag from `start` draws."""
    dx, dy = pointer.x - start[0], pointer.y - start[1]
    if pointer.even:
        dx, dy = (math.copysign(max(abs(dx), abs(dy)), side) for side in (dx, dy))
    reach = 1.0 if pointer.from_centre else 0.5
    cx, cy = pointer.snapped(start[0] + dx * (1 - reach), start[1] + dy * (1 - reach), page)
    return Oval(cx, cy, *(max(abs(side) * reach, pointer.pixel) for side in (dx, dy)))


def _at(frame: Oval, u: float, v: float) -> Point:
    x, y, _ = (matrix_of(frame) @ (u, v, 1)).tolist()
    return x, y


def _resizing(frame: Oval, page: Page, reframe: Reframe[T], u: int, v: int) -> Drag[T]:
    def drag(pointer: Pointer) -> T:
        at_u, at_v, _ = np.linalg.solve(matrix_of(frame), (pointer.x, pointer.y, 1)).tolist()
        # Something on a centre line stays there; otherwise the far side stays where it is.
        centred = frame.cx == page.centre[0] and not frame.angle and pointer.snapping
        fixed_u = 0 if pointer.from_centre or centred else -u
        fixed_v = 0 if pointer.from_centre else -v
        wider = (at_u - fixed_u) / (u - fixed_u) if u else 1.0
        taller = (at_v - fixed_v) / (v - fixed_v) if v else 1.0
        if pointer.even:
            wider = taller = max(wider, taller) if u and v else wider * taller
        wider, taller = max(wider, pointer.pixel / frame.rx), max(taller, pointer.pixel / frame.ry)
        cx, cy = _at(frame, fixed_u * (1 - wider), fixed_v * (1 - taller))
        return reframe(Oval(cx, cy, frame.rx * wider, frame.ry * taller, frame.angle))

    return drag


def _turning(frame: Oval, reframe: Reframe[T]) -> Drag[T]:
    def drag(pointer: Pointer) -> T:
        angle = math.degrees(math.atan2(pointer.x - frame.cx, frame.cy - pointer.y))
        step = 15.0 if pointer.even else 45.0
        nearest = round(angle / step) * step
        if pointer.even or (pointer.snapping and abs(angle - nearest) < _SNAP_DEGREES):
            angle = nearest
        return reframe(frame._replace(angle=angle))

    return drag


def _gradient_handles(drawing: Drawing, shape: Shape) -> list[Handle[Drawing]]:
    gradient = shading.main_fill(shape)
    if not isinstance(gradient, Gradient):
        return []
    last = len(gradient.stops) - 1
    inner, outer = 0.0 if gradient.radial else gradient.stops[0].offset, gradient.stops[-1].offset

    def drag(index: int, pointer: Pointer) -> Drawing:
        to, offset = pointer[:2], gradient.stops[index].offset
        if 0 < index < last:
            new = shading.stop_moved(gradient, index, to)
        else:
            pivot = inner if index else offset if gradient.radial else outer
            new = _pulled(gradient, offset, to, pivot)
        return changed(drawing, [shape.name], lambda _: shading.with_main_fill(shape, new))

    tip = "Move this colour of the gradient"
    return [
        Handle(
            "stop",
            shading.point_at(gradient, offset),
            tip,
            partial(drag, index),
            shading.point_at(gradient, inner) if index == last else None,
            paint=paint,
        )
        for index, (offset, paint) in enumerate(gradient.stops)
    ]


def _pulled(gradient: Gradient, offset: float, to: Point, pivot: float) -> Gradient:
    """With `offset` at `to`, and `pivot` where it was. If they are the same, all of it moves."""

    def at(along: float) -> complex:
        return complex(*shading.point_at(gradient, along))

    span = at(1) - at(0) if offset == pivot else (complex(*to) - at(pivot)) / (offset - pivot)
    start = complex(*to) - span * offset
    end = start + span
    return shading.with_ends(gradient, (start.real, start.imag), (end.real, end.imag))


def _annotation_handles(drawing: Drawing, item: Item, frame: Oval) -> list[Handle[Drawing]]:
    regularity, names, page = item.regularity, [item.name], drawing.page

    def recentre(pointer: Pointer) -> Drawing:
        centre = pointer.snapped(pointer.x, pointer.y, page)
        return annotated(drawing, names, centre=None if centre == page.centre else centre)

    handles = (
        _row_handles(drawing, item.name, regularity.repeat, frame) if regularity.repeat else []
    )
    if regularity.mirror or regularity.radial > 1:
        tip = "Move the centre of the mirror and the radial copies"
        handles.insert(0, Handle("centre", regularity.centre or page.centre, tip, recentre))
    return handles


def _row_handles(drawing: Drawing, name: str, repeat: Repeat, frame: Oval) -> list[Handle[Drawing]]:
    along = "xy".index(repeat.axis)
    page_end = drawing.page[along] + drawing.page[along + 2]

    def ahead(distance: float) -> Point:
        return (frame.cx, frame.cy + distance) if along else (frame.cx + distance, frame.cy)

    def space(pointer: Pointer) -> Drawing:
        spacing = max(pointer[along] - frame[along], 3 * pointer.pixel)
        return annotated(drawing, [name], repeat=replace(repeat, spacing=spacing))

    def count(pointer: Pointer) -> Drawing:
        copies = min(
            max(round((pointer[along] - frame[along]) / repeat.spacing + 0.5), 2), limits.COPIES
        )
        wanted = None if pointer[along] >= page_end else copies
        return annotated(drawing, [name], repeat=replace(repeat, count=wanted))

    end = (repeat.count - 0.5) * repeat.spacing if repeat.count else page_end - frame[along]
    return [
        Handle("spacing", ahead(repeat.spacing), "Set the spacing", space),
        Handle(
            "count",
            ahead(end),
            "Set the count; past the page's edge it fills the page",
            count,
            frame[:2],
        ),
    ]
