"""A drawing as plain SVG that any viewer shows whole and that Ovule reads back unchanged."""

import re
from collections.abc import Iterable
from itertools import count
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from msgspec.structs import replace

from ovule.core.drawing.copies import copied, own_copies
from ovule.core.drawing.geometry import affine_matrix, matrix_of, oval_of, rotation
from ovule.core.drawing.model import (
    PLAIN,
    Clip,
    Drawing,
    Ellipse,
    Fill,
    Gradient,
    Group,
    Item,
    Oval,
    Page,
    Paint,
    Pen,
    Shape,
    Tiles,
)
from ovule.core.drawing.outlines import Matrix, Outline, Subpath
from ovule.core.drawing.polygons import bounds, corners, grown
from ovule.core.drawing.shapes import holes_of, transformed

_NOT_IN_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def write_svg(drawing: Drawing, title: str = "", description: str = "") -> bytes:
    page = drawing.page
    root = Element(
        "svg",
        {
            "xmlns": "http://www.w3.org/2000/svg",
            "xmlns:xlink": "http://www.w3.org/1999/xlink",
            **_attributes(width=page.width, height=page.height),
            "viewBox": _numbers(*page),
            "data-marks": "off",
            **({"data-turns": str(drawing.turns)} if drawing.turns > 1 else {}),
        },
    )
    _add_text(root, "title", title)
    _add_text(root, "desc", description)
    SubElement(root, "rect", _attributes(**page._asdict()) | _paint("fill", drawing.background))
    writer = _ItemWriter(page)
    writer.add(root, drawing.items)
    if len(writer.definitions):
        root.append(writer.definitions)
    indent(root)
    return bytes(tostring(root, "utf-8")) + b"\n"


class _ItemWriter:
    def __init__(self, page: Page) -> None:
        self._page, self._ids = page, count(1)
        self.definitions = Element("defs")
        self._clips: dict[Clip, str] = {}

    def add(self, parent: Element, items: Iterable[Item]) -> None:
        for item in items:
            if isinstance(item, Ellipse) and item.holes and item.stroke:
                self._add_copies(parent, _fill_and_outline(item))
            else:
                self._add_copies(parent, item)

    def _add_copies(self, parent: Element, item: Item) -> None:
        element = Element("g") if isinstance(item, Group) else self._shape(item)
        _add_text(element, "title", item.name)
        if isinstance(item, Group):
            self.add(element, item.items)
        else:
            element = self._with_effects(element, item)
        if item.mask:
            element.set("mask", self._mask(item))
        element.attrib |= _annotations(item)
        matrices = own_copies(item, self._page)
        original = (matrices == np.eye(3)).all(axis=(1, 2)).argmax()
        if len(matrices) > 1:
            element.set("id", f"part-{next(self._ids)}")
        for index, matrix in enumerate(matrices):
            if index == original:
                parent.append(element)
            else:
                link = {
                    "xlink:href": f"#{element.get('id')}",
                    "transform": _matrix(matrix.round(9)),
                }
                SubElement(parent, "use", link | {"data-copy": ""})

    def _shape(self, shape: Shape) -> Element:
        geometry, pen, own = shape.geometry, shape.pen, np.eye(3)
        if shape.stroke and pen.stretch != Pen().stretch:
            own[:2, :2] = np.reshape(pen.stretch, (2, 2))
            geometry = transformed(Shape(geometry), np.linalg.inv(own).astype(float)).geometry
        steps = [] if geometry is shape.geometry else [_matrix(own)]
        if isinstance(geometry, Outline):
            element = _path(geometry, "fill-rule")
            element.set("data-outline", "")
        elif holes := [oval_of(matrix_of(geometry) @ matrix_of(hole)) for hole in holes_of(shape)]:
            element = Element("path", {"d": " ".join(map(_arcs, [geometry, *holes]))})
            element.set("fill-rule", "evenodd")
        else:
            cx, cy, rx, ry, angle = geometry
            element = Element("ellipse", _attributes(cx=cx, cy=cy, rx=rx, ry=ry))
            if angle:
                steps.append(f"rotate({_numbers(angle, cx, cy)})")
                own = own @ rotation(angle, (cx, cy))
        if steps:
            element.set("transform", " ".join(steps))
        element.attrib |= self._fill("fill", shape.fill, own)
        if shape.stroke:
            element.attrib |= self._fill("stroke", shape.stroke, own) | _pen(pen)
            element.set("stroke-width", _numbers(shape.stroke_width))
        if shape.softness:
            element.set("data-softness", _numbers(shape.softness))
        return element

    def _with_effects(self, element: Element, shape: Shape) -> Element:
        """In groups, whose coordinates are the page's whatever the shape's own transform."""
        effects = [{"clip-path": self._clip(clip)} for clip in reversed(shape.clips)]
        if shape.blur:
            blur = self._define(
                "filter",
                _region(replace(shape, clips=()), self._page) | {"filterUnits": "userSpaceOnUse"},
            )
            blur.set("color-interpolation-filters", "sRGB")
            SubElement(blur, "feGaussianBlur", _attributes(stdDeviation=shape.blur))
            effects.insert(0, {"filter": _url(blur)})
        for effect in effects or [{}] * bool(shape.mask):
            inner, element = element, Element("g", effect | {"data-wrapper": ""})
            element.append(inner)
        return element

    def _define(self, tag: str, attributes: dict[str, str]) -> Element:
        return SubElement(self.definitions, tag, {"id": f"{tag}-{next(self._ids)}"} | attributes)

    def _clip(self, clip: Clip) -> str:
        if clip not in self._clips:
            element = self._define("clipPath", {})
            element.extend([_path(outline, "clip-rule") for outline in clip])
            self._clips[clip] = _url(element)
        return self._clips[clip]

    def _mask(self, item: Item) -> str:
        mask = self._define("mask", _region(item, self._page) | {"maskUnits": "userSpaceOnUse"})
        self.add(mask, item.mask)
        return _url(mask)

    def _fill(self, name: str, fill: Fill | None, own: Matrix) -> dict[str, str]:
        """For an element that has the transform `own`."""
        if not isinstance(fill, Gradient | Tiles):
            return _paint(name, fill)
        frame = _matrix(np.linalg.inv(own) @ affine_matrix(fill.frame))
        if isinstance(fill, Tiles):
            server = self._define("pattern", _attributes(width=fill.size[0], height=fill.size[1]))
            server.attrib |= {"patternUnits": "userSpaceOnUse", "patternTransform": frame}
            self.add(server, fill.items)
            return {name: _url(server)}
        if fill.radial:
            fx, fy = fill.focus
            server = self._define("radialGradient", _attributes(cx=0, cy=0, r=1, fx=fx, fy=fy))
        else:
            server = self._define("linearGradient", _attributes(x1=0, y1=0, x2=1, y2=0))
        server.attrib |= {"gradientUnits": "userSpaceOnUse", "gradientTransform": frame}
        if fill.spread != "pad":
            server.set("spreadMethod", fill.spread)
        for offset, paint in fill.stops:
            stop = SubElement(server, "stop", _attributes(offset=offset))
            stop.attrib |= {"stop-color": _hex(paint), "stop-opacity": _numbers(paint.alpha)}
        return {name: _url(server)}


def _url(element: Element) -> str:
    return f"url(#{element.get('id')})"


def _matrix(matrix: Matrix) -> str:
    return f"matrix({_numbers(*(matrix[:2].T + 0.0).flat)})"


def _region(item: Item, page: Page) -> dict[str, str]:
    """A box that holds all that the item paints, without its own copies."""
    boxes = [each.boxes().reshape(-1, 2) for each in copied(item, page, [])]
    box = bounds(boxes or [corners(page)])
    return _attributes(**grown(box, 0.1 * max(box[2:]))._asdict())


def _pen(pen: Pen) -> dict[str, str]:
    values = {
        "stroke-linecap": pen.cap != "butt" and pen.cap,
        "stroke-linejoin": pen.join != "miter" and pen.join,
        "stroke-miterlimit": pen.miter_limit != Pen().miter_limit and _numbers(pen.miter_limit),
        "stroke-dasharray": _numbers(*pen.dashes),
        "stroke-dashoffset": pen.dash_offset and _numbers(pen.dash_offset),
        "paint-order": pen.behind and "stroke",
    }
    return {name: str(value) for name, value in values.items() if value}


def _path(outline: Outline, rule: str) -> Element:
    element = Element("path", {"d": " ".join(map(_curves, outline.subpaths))})
    if outline.even_odd:
        element.set(rule, "evenodd")
    return element


def _fill_and_outline(ellipse: Ellipse) -> Group:
    """SVG would outline the holes too."""
    bare = replace(ellipse, opacity=1.0, regularity=PLAIN, name="", mask=(), aliases=())
    members = replace(bare, stroke=None), replace(bare, fill=None, holes=())
    return Group(
        members, ellipse.opacity, ellipse.regularity, ellipse.name, ellipse.mask, ellipse.aliases
    )


def _curves(subpath: Subpath) -> str:
    start, *rest = (_numbers(*point) for point in subpath.points.tolist())
    steps = [f"M {start}"]
    for first, second, end in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        is_line = (first, second) == (start, end)
        steps.append(f"L {end}" if is_line else f"C {first} {second} {end}")
        start = end
    return " ".join(steps) + " Z" * subpath.closed


def _arcs(oval: Oval) -> str:
    right, left = (_numbers(*(matrix_of(oval) @ (side, 0, 1))[:2]) for side in (1, -1))
    half = f"A {_numbers(oval.rx, oval.ry, oval.angle)} 0 1"
    return f"M {right} {half} {left} {half} {right} Z"


def _annotations(item: Item) -> dict[str, str]:
    regularity, repeat = item.regularity, item.regularity.repeat
    values = {
        "opacity": item.opacity < 1 and _numbers(item.opacity),
        "data-aliases": _NOT_IN_XML.sub(" ", "\n".join(item.aliases)),
        "data-mirror": regularity.mirror,
        "data-repeat": repeat and repeat.axis,
        "data-spacing": repeat and _numbers(repeat.spacing),
        "data-count": repeat and repeat.count,
        "data-wave": repeat and repeat.wave == "sine" and "sine",
        "data-radial": regularity.radial > 1 and regularity.radial,
        "data-centre": regularity.centre and _numbers(*regularity.centre),
    }
    return {name: str(value) for name, value in values.items() if value}


def _paint(name: str, paint: Paint | None) -> dict[str, str]:
    if paint is None:
        return {name: "none"}
    return {name: _hex(paint)} | (
        {f"{name}-opacity": _numbers(paint.alpha)} if paint.alpha < 1 else {}
    )


def _hex(paint: Paint) -> str:
    return "#" + bytes(round(255 * channel) for channel in paint[:3]).hex()


def _add_text(parent: Element, tag: str, text: str) -> None:
    if text:
        SubElement(parent, tag).text = _NOT_IN_XML.sub(" ", text)


def _attributes(**lengths: float) -> dict[str, str]:
    return {name: _numbers(length) for name, length in lengths.items()}


def _numbers(*numbers: float) -> str:
    return " ".join(repr(float(number)).removesuffix(".0") for number in numbers)
