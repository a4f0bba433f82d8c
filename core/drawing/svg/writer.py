"""A drawing as plain SVG that any viewer shows whole and that Ovule reads back unchanged."""

import re
from itertools import count
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from msgspec.structs import replace

from ovule.core.drawing.copies import (
    copied,
    copy_matrices,
    steps_of,
)
from ovule.core.drawing.geometry import matrix_of, oval_of
from ovule.core.drawing.model import PLAIN, Drawing, Ellipse, Group, Item, Oval, Page, Paint, Shape
from ovule.core.drawing.outlines import Outline, Subpath
from ovule.core.drawing.shapes import holes_of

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
        },
    )
    _add_text(root, "title", title)
    _add_text(root, "desc", description)
    SubElement(root, "rect", _attributes(**page._asdict()) | _paint("fill", drawing.background))
    ids = count(1)
    for item in drawing.items:
        _add_item(root, item, page, ids)
    indent(root)
    return bytes(tostring(root, "utf-8")) + b"\n"


def _add_item(parent: Element, item: Item, page: Page, ids: "count[int]") -> None:
    if isinstance(item, Ellipse) and item.holes and item.stroke:
        item = _fill_and_outline(item)
    element = Element("g") if isinstance(item, Group) else _element(item)
    element.attrib |= _annotations(item)
    _add_text(element, "title", item.name)
    for member in item.items if isinstance(item, Group) else ():
        _add_item(element, member, page, ids)
    originals = copied(item, page, []) if item.regularity.repeat else []
    matrices = copy_matrices(steps_of(item.regularity, page), originals, page)
    original = (matrices == np.eye(3)).all(axis=(1, 2)).argmax()
    if len(matrices) > 1:
        element.set("id", f"part-{next(ids)}")
    for index, matrix in enumerate(matrices):
        if index == original:
            parent.append(element)
        else:
            transform = f"matrix({_numbers(*(matrix[:2].T.round(9) + 0.0).flat)})"
            link = {"xlink:href": f"#{element.get('id')}", "transform": transform, "data-copy": ""}
            SubElement(parent, "use", link)


def _element(shape: Shape) -> Element:
    geometry = shape.geometry
    if isinstance(geometry, Outline):
        element = Element("path", {"d": " ".join(map(_curves, geometry.subpaths))})
        element.set("fill-rule", "evenodd" if geometry.even_odd else "nonzero")
        element.attrib |= {"stroke-linecap": "round", "stroke-linejoin": "round"}
    elif holes := [oval_of(matrix_of(geometry) @ matrix_of(hole)) for hole in holes_of(shape)]:
        element = Element("path", {"d": " ".join(map(_arcs, [geometry, *holes]))})
        element.set("fill-rule", "evenodd")
    else:
        cx, cy, rx, ry, angle = geometry
        element = Element("ellipse", _attributes(cx=cx, cy=cy, rx=rx, ry=ry))
        if angle:
            element.set("transform", f"rotate({_numbers(angle, cx, cy)})")
    element.attrib |= _paint("fill", shape.fill)
    if shape.stroke:
        element.attrib |= _paint("stroke", shape.stroke)
        element.set("stroke-width", _numbers(shape.stroke_width))
    if shape.softness:
        element.set("data-softness", _numbers(shape.softness))
    return element


def _fill_and_outline(ellipse: Ellipse) -> Group:
    """SVG would outline the holes too."""
    bare = replace(ellipse, opacity=1.0, regularity=PLAIN, name="")
    members = replace(bare, stroke=None), replace(bare, fill=None, holes=())
    return Group(members, ellipse.opacity, ellipse.regularity, ellipse.name)


def _curves(subpath: Subpath) -> str:
    start, *rest = (_numbers(*point) for point in subpath.points)
    return f"M {start} C {' '.join(rest)}" + " Z" * subpath.closed


def _arcs(oval: Oval) -> str:
    right, left = (_numbers(*(matrix_of(oval) @ (side, 0, 1))[:2]) for side in (1, -1))
    half = f"A {_numbers(oval.rx, oval.ry, oval.angle)} 0 1"
    return f"M {right} {half} {left} {half} {right} Z"


def _annotations(item: Item) -> dict[str, str]:
    regularity, repeat = item.regularity, item.regularity.repeat
    values = {
        "opacity": item.opacity < 1 and _numbers(item.opacity),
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
    colour = {name: "#" + bytes(round(255 * channel) for channel in paint[:3]).hex()}
    return colour | ({f"{name}-opacity": _numbers(paint.alpha)} if paint.alpha < 1 else {})


def _add_text(parent: Element, tag: str, text: str) -> None:
    if text:
        SubElement(parent, tag).text = _NOT_IN_XML.sub(" ", text)


def _attributes(**lengths: float) -> dict[str, str]:
    return {name: _numbers(length) for name, length in lengths.items()}


def _numbers(*numbers: float) -> str:
    return " ".join(repr(float(number)).removesuffix(".0") for number in numbers)
