"""Giving a shape a gradient, and editing its ends and colours."""

from itertools import pairwise
from typing import Literal

import numpy as np
from msgspec.structs import replace

from ovule.core.drawing.geometry import affine_matrix, affine_of, matrix_of
from ovule.core.drawing.model import Fill, Gradient, Paint, Point, Shape, Stop
from ovule.core.drawing.shapes import frame_of, mean_paint

Shading = Literal["flat", "linear", "radial"]

# Where the shape's frame is the unit circle. The ends keep clear of the frame's own handles.
_LINEAR = np.array([[0, -1.3, -0.35], [1.3, 0, -0.65], [0, 0, 1]])
_RADIAL = np.array([[0.8, -0.8, -0.25], [0.8, 0.8, -0.25], [0, 0, 1]])
_THINNEST = 0.05


def main_fill(shape: Shape) -> Fill | None:
    """What a gradient is given to: the fill, or a line's stroke."""
    return shape.fill or shape.stroke


def with_main_fill(shape: Shape, fill: Fill) -> Shape:
    return (
        replace(shape, stroke=fill)
        if shape.stroke and not shape.fill
        else replace(shape, fill=fill)
    )


def shading_of(shape: Shape) -> Shading:
    fill = main_fill(shape)
    return "flat" if not isinstance(fill, Gradient) else "radial" if fill.radial else "linear"


def shaded(shape: Shape, shading: Shading) -> Shape:
    """A new gradient runs from the shape's colour to a deeper one; an old one keeps its colours."""
    fill = main_fill(shape)
    if shading == shading_of(shape) or not (paint := mean_paint(fill)):
        return shape
    stops = fill.stops if isinstance(fill, Gradient) else (Stop(0, paint), Stop(1, _partner(paint)))
    if shading == "flat":
        return with_main_fill(shape, stops[0].paint)
    frame = frame_of(shape)
    least = _THINNEST * (max(frame.rx, frame.ry) + shape.stroke_width)
    frame = frame._replace(rx=max(frame.rx, least), ry=max(frame.ry, least))
    if shading == "radial":
        return with_main_fill(shape, Gradient(stops, affine_of(matrix_of(frame) @ _RADIAL), True))
    place = matrix_of(frame) @ _LINEAR
    if frame.ry == least:  # Along a level line, not across it.
        place = matrix_of(frame) @ _LINEAR[[1, 0, 2]]
    return with_main_fill(shape, Gradient(stops, affine_of(place)))


def point_at(gradient: Gradient, offset: float) -> Point:
    a, _, x, c, _, y = gradient.frame
    return x + a * offset, y + c * offset


def with_ends(gradient: Gradient, start: Point, end: Point) -> Gradient:
    """Moved, turned and scaled, so that a squashed radial one stays squashed."""
    old_start, old_end = (complex(*point_at(gradient, offset)) for offset in (0, 1))
    if start == end or old_start == old_end:
        return gradient
    turn = (complex(*end) - complex(*start)) / (old_end - old_start)
    frame = (
        np.array([[turn.real, -turn.imag], [turn.imag, turn.real]])
        @ affine_matrix(gradient.frame)[:2]
    )
    frame[:, 2] = start
    return replace(gradient, frame=affine_of(frame))


def stop_moved(gradient: Gradient, index: int, to: Point) -> Gradient:
    """An inner stop slides between its neighbours."""
    stops = list(gradient.stops)
    start, end = (complex(*point_at(gradient, offset)) for offset in (0, 1))
    offset = ((complex(*to) - start) / ((end - start) or 1)).real
    offset = min(max(offset, stops[index - 1].offset), stops[index + 1].offset)
    stops[index] = stops[index]._replace(offset=offset)
    return replace(gradient, stops=tuple(stops))


def stop_painted(gradient: Gradient, index: int, paint: Paint | None) -> Gradient | Paint:
    """None removes the stop."""
    stops = list(gradient.stops)
    if paint:
        stops[index : index + 1] = [Stop(offset, paint) for offset, _ in stops[index : index + 1]]
        return replace(gradient, stops=tuple(stops))
    del stops[index : index + 1]
    if len(stops) == 1:
        return stops[0].paint
    stops[0], stops[-1] = stops[0]._replace(offset=0.0), stops[-1]._replace(offset=1.0)
    return replace(gradient, stops=tuple(stops))


def stop_added(gradient: Gradient) -> Gradient:
    """In the middle of the widest gap, with the colour that was there."""
    stops = list(gradient.stops)
    at = int(np.argmax([b.offset - a.offset for a, b in pairwise(stops)]))
    a, b = stops[at : at + 2]
    paint = Paint(*((one + other) / 2 for one, other in zip(a.paint, b.paint, strict=True)))
    stops.insert(at + 1, Stop((a.offset + b.offset) / 2, paint))
    return replace(gradient, stops=tuple(stops))


def _partner(paint: Paint) -> Paint:
    """Deeper and a little cooler, as shadows are; or lighter, if it is dark already."""
    rgb = np.array(paint[:3])
    rgb = rgb * (0.55, 0.42, 0.6) if rgb.max() > 0.4 else np.add(rgb, (0.35, 0.4, 0.5))
    red, green, blue = ((rgb * 255).round() / 255).tolist()
    return Paint(red, green, blue, paint.alpha)
