"""Shapes as Qt paints them: paths, pens, gradients, tiles, clips, blurs and masks."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial, reduce
from threading import get_ident

import numpy as np
from PIL import Image, ImageFilter
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QGradient,
    QImage,
    QLinearGradient,
    QPainter,
    QPainterPath,
    QPen,
    QRadialGradient,
    QTransform,
)

from ovule.app.widgets.theme import faded
from ovule.core.drawing import Gradient, Group, Item, Oval, Page, Paint, Shape
from ovule.core.drawing.copies import own_copies, place, steps_of
from ovule.core.drawing.geometry import affine_matrix, matrix_of
from ovule.core.drawing.model import Fill
from ovule.core.drawing.outlines import Matrix, Outline
from ovule.core.drawing.polygons import bounds
from ovule.core.drawing.shapes import (
    blur_of,
    box_around,
    glow_of,
    holes_of,
    outline_of,
    reach_of,
    stroke_of,
)
from ovule.core.remembering import remembered

_MOST_COPIES = 2000
_TILE_PIXELS = 256
_BLUR_PIXELS = 4
"""A wider blur is done on a smaller image."""
_LUMINANCE = 0.2125, 0.7154, 0.0721, 0
_CAPS = {
    "butt": Qt.PenCapStyle.FlatCap,
    "round": Qt.PenCapStyle.RoundCap,
    "square": Qt.PenCapStyle.SquareCap,
}
_JOINS = {
    "miter": Qt.PenJoinStyle.SvgMiterJoin,
    "round": Qt.PenJoinStyle.RoundJoin,
    "bevel": Qt.PenJoinStyle.BevelJoin,
}
_SPREADS = {
    "pad": QGradient.Spread.PadSpread,
    "repeat": QGradient.Spread.RepeatSpread,
    "reflect": QGradient.Spread.ReflectSpread,
}
_PREMULTIPLIED = QImage.Format.Format_RGBA8888_Premultiplied

Draw = Callable[[QPainter], None]


def colour_of(paint: Paint) -> QColor:
    return QColor.fromRgbF(*paint)


def transform_of(matrix: Matrix) -> QTransform:
    (a, c, x), (b, d, y), _ = matrix.tolist()
    return QTransform(a, b, c, d, x, y)


def path_of(outline: Outline) -> QPainterPath:
    # Qt caches within a path as it paints, so threads must not share one.
    return _path_of(outline, get_ident())


@remembered(2048, lambda outline, _: outline.nbytes)
def _path_of(outline: Outline, _thread: int) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.OddEvenFill if outline.even_odd else Qt.FillRule.WindingFill)
    for subpath in outline.subpaths:
        last = subpath.points[0].tolist()
        path.moveTo(*last)
        for segment in subpath.points[1:].reshape(-1, 6).tolist():
            if segment[:2] == last and segment[2:4] == segment[4:]:
                path.lineTo(*segment[4:])
            else:
                path.cubicTo(*segment)
            last = segment[4:]
        if subpath.closed:
            path.closeSubpath()
    return path


class ItemPainter:
    """Paints items under the painter's transform. `ghost` is the opacity of their copies."""

    def __init__(self, page: Page, ghost: float = 1.0) -> None:
        self._page, self._ghost = page, ghost
        self._copies_left = _MOST_COPIES

    @cached_property
    def _unfaded(self) -> "ItemPainter":
        return ItemPainter(self._page)

    def paint(self, items: Iterable[Item], painter: QPainter, is_copy: bool = False) -> None:
        view, opacity = painter.transform(), painter.opacity()
        for item in items:
            for copy in self._copies_of(item):
                self._copies_left -= 1
                painter.setTransform(transform_of(copy) * view)
                painter.setOpacity(opacity * item.opacity * (1 if is_copy else self._ghost))
                self._paint_once(item, painter, True)
            painter.setTransform(view)
            painter.setOpacity(opacity * item.opacity)
            self._paint_once(item, painter, is_copy)
        painter.setOpacity(opacity)

    def _copies_of(self, item: Item) -> list[Matrix]:
        if self._copies_left <= 0 or not steps_of(item.regularity, self._page):
            return []
        copies = own_copies(item, self._page)
        return list(copies[abs(copies - np.eye(3)).max(axis=(1, 2)) > 1e-9][: self._copies_left])

    def _paint_once(self, item: Item, painter: QPainter, is_copy: bool) -> None:
        draw: Draw
        if isinstance(item, Group):
            draw, blur = partial(self.paint, item.items, is_copy=is_copy), 0.0
        else:
            draw = partial(self._paint_shape, item)
            blur = item.blur if _glows(item) else blur_of(item)
        clips = item.clips if isinstance(item, Shape) else ()
        if clips:
            painter.save()
            for clip in clips:
                kept = reduce(QPainterPath.united, map(path_of, clip or [Outline(())]))
                painter.setClipPath(kept, Qt.ClipOperation.IntersectClip)
        if blur or item.mask or fades_as_one(item):
            self._paint_layer(item, draw, blur, painter)
        else:
            draw(painter)
        if clips:
            painter.restore()

    def _paint_layer(self, item: Item, draw: Draw, blur: float, painter: QPainter) -> None:
        """Through an image of its own, which can be blurred, masked and faded as one."""
        view, device = painter.transform(), painter.device()
        box = QRectF(0, 0, device.width(), device.height())
        if isinstance(item, Shape):
            box &= view.mapRect(QRectF(*box_around([item], reach_of))).adjusted(-1, -1, 1, 1)
        if item.mask:
            boxes = [each.boxes().reshape(-1, 2) for each in place(item.mask, self._page)]
            box &= view.mapRect(QRectF(*bounds(boxes))).adjusted(-1, -1, 1, 1)
        blur *= math.sqrt(abs(view.determinant()))
        scale = min(device.devicePixelRatioF(), _BLUR_PIXELS / blur if blur else math.inf)
        box = QRectF(box.toAlignedRect())
        width, height = math.ceil(box.width() * scale), math.ceil(box.height() * scale)
        if not (width and height):
            return
        onto = view * QTransform.fromScale(width / box.width(), height / box.height()).translate(
            -box.x(), -box.y()
        )
        image = _image(width, height, onto, draw)
        pixels = _pixels(image)
        if blur:
            layer = Image.frombytes("RGBa", (width, height), pixels.tobytes())
            pixels[:] = np.asarray(layer.filter(ImageFilter.GaussianBlur(blur * scale)))
        if item.mask:
            mask = _image(width, height, onto, partial(self._unfaded.paint, item.mask))
            brightness = np.asarray(
                Image.fromarray(_pixels(mask)).convert("RGB").convert("L", _LUMINANCE)
            )
            pixels[:] = pixels * brightness[..., np.newaxis].astype(np.uint16) // 255
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box, image)
        painter.setTransform(view)

    def _paint_shape(self, shape: Shape, painter: QPainter) -> None:
        outline = outline_of(shape)
        if shape.pen.behind:
            self._paint_stroke(shape, outline, painter)
        if _glows(shape):
            _paint_glow(shape, painter)
        elif shape.fill:
            painter.fillPath(path_of(outline), _brush_of(shape.fill, self._page))
        if not shape.pen.behind:
            self._paint_stroke(shape, outline, painter)

    def _paint_stroke(self, shape: Shape, outline: Outline, painter: QPainter) -> None:
        if not (stroke := stroke_of(shape)):
            return
        style, width, view = shape.pen, shape.stroke_width, painter.transform()
        a, b, c, d = style.stretch
        stretch = QTransform(a, c, b, d, 0, 0)
        unstretch = stretch.inverted()[0]
        brush = _brush_of(stroke, self._page)
        brush.setTransform(brush.transform() * unstretch)
        pen = QPen(brush, width, c=_CAPS[style.cap], j=_JOINS[style.join])
        pen.setMiterLimit(style.miter_limit)
        if style.dashes:
            pen.setDashPattern([max(length / width, 1e-3) for length in style.dashes])
            pen.setDashOffset(style.dash_offset / width)
        edge = Outline(outline.subpaths[:1]) if holes_of(shape) else outline
        painter.setTransform(stretch * view)
        painter.strokePath(unstretch.map(path_of(edge)), pen)
        painter.setTransform(view)


def fades_as_one(item: Item) -> bool:
    """Whether its pieces, if faded one by one, would show through each other."""
    if item.opacity == 1:
        return False
    return len(item.items) > 1 if isinstance(item, Group) else bool(item.fill and stroke_of(item))


def _brush_of(fill: Fill, page: Page) -> QBrush:
    if isinstance(fill, Paint):
        return QBrush(colour_of(fill))
    frame = transform_of(affine_matrix(fill.frame))
    if isinstance(fill, Gradient):
        gradient: QGradient = QLinearGradient(0, 0, 1, 0)
        if fill.radial:
            gradient = QRadialGradient(QPointF(), 1, QPointF(*fill.focus))
        # As in SVG, a clear stop still lends its colour.
        gradient.setInterpolationMode(QGradient.InterpolationMode.ComponentInterpolation)
        gradient.setSpread(_SPREADS[fill.spread])
        for index, (offset, paint) in enumerate(fill.stops):
            # Qt keeps only one of the stops at an offset, which would soften a hard step.
            gradient.setColorAt(offset * 0.9999 + 1e-4 * index / len(fill.stops), colour_of(paint))
        brush = QBrush(gradient)
    else:
        brush = QBrush(_tile(fill.items, fill.size, page))
        frame = QTransform.fromScale(*(side / _TILE_PIXELS for side in fill.size)) * frame
    brush.setTransform(frame)
    return brush


@lru_cache(maxsize=32)
def _tile(items: tuple[Item, ...], size: tuple[float, float], page: Page) -> QImage:
    onto = QTransform.fromScale(*(_TILE_PIXELS / side for side in size))
    return _image(_TILE_PIXELS, _TILE_PIXELS, onto, partial(ItemPainter(page).paint, items))


def _image(width: int, height: int, view: QTransform, draw: Draw) -> QImage:
    image = QImage(width, height, _PREMULTIPLIED)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setTransform(view)
        draw(painter)
    return image


def _pixels(image: QImage) -> np.ndarray:
    return np.frombuffer(image.bits(), np.uint8).reshape(image.height(), image.width(), 4)


def _glows(shape: Shape) -> bool:
    """A soft ellipse of one colour needs no blur, since a gradient paints it."""
    is_plain = isinstance(shape.geometry, Oval) and not holes_of(shape)
    return bool(shape.softness) and is_plain and isinstance(shape.fill, Paint)


def _paint_glow(shape: Shape, painter: QPainter) -> None:
    assert isinstance(shape.fill, Paint)
    assert isinstance(shape.geometry, Oval)
    colour, glow, view = colour_of(shape.fill), glow_of(shape), painter.transform()
    gradient, disc = QRadialGradient(QPointF(), glow), QPainterPath()
    for radius, share in ((1 - math.sqrt(shape.softness) * 0.6, 1.0), (1.0, 0.5), (glow, 0.0)):
        gradient.setColorAt(radius / glow, faded(colour, share * colour.alphaF()))
    disc.addEllipse(QPointF(), glow, glow)
    painter.setTransform(transform_of(matrix_of(shape.geometry)) * view)
    painter.fillPath(disc, gradient)
    painter.setTransform(view)
