"""Where things land: the page, nested viewports, transforms and clips."""

import math
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ovule.core.drawing.geometry import scaling, translation
from ovule.core.drawing.model import Clip, Page, Point
from ovule.core.drawing.outlines import Matrix, Outline, Subpath
from ovule.core.drawing.polygons import bounds, corners
from ovule.core.drawing.svg import values
from ovule.core.drawing.svg.geometries import SHAPES, Geometries
from ovule.core.drawing.svg.style import Style
from ovule.core.drawing.svg.values import IDENTITY, Scale
from ovule.core.errors import OvuleError

UNSIZED = Page(0.0, 0.0, 300.0, 150.0)

_CLIP_POINTS = 2_000


class PageLayout(NamedTuple):
    """The page and the root viewBox. `stretch` is not 1 only if the viewBox is shown distorted."""

    page: Page
    box: Page
    stretch: Point = (1.0, 1.0)
    pixel: float = 1.0


def view_box_of(element: Element) -> Page | None:
    text = element.get("viewBox") or element.get("viewbox", "")
    try:
        return values.view_box(text[:200])
    except ValueError:
        return None


def layout_of(root: Style) -> PageLayout | None:
    """None when the file does not say how large it is."""
    box = view_box_of(root.element)
    width, height = (
        math.nan if root.text(side).endswith("%") else root.length(side, math.nan)
        for side in ("width", "height")
    )
    if width < 1 / values.LARGEST or height < 1 / values.LARGEST:
        raise OvuleError("its page has no area; give it a width and a height above 0")
    if math.isnan(width + height):
        return box and PageLayout(box, box)
    port = Page(0.0, 0.0, width, height)
    if box is None:
        return PageLayout(port, port)
    if math.isclose(width * box.height, height * box.width, rel_tol=1e-5):
        return PageLayout(box, box, pixel=box.width / width)
    shown = values.fitting(box, port, root.element.get("preserveAspectRatio", ""))
    (sx, _, dx), (_, sy, dy) = shown[:2].tolist()
    page = Page(-dx / sx + 0.0, -dy / sx + 0.0, width / sx, height / sx)
    stretch = sy / sx
    box = box._replace(y=box.y * stretch, height=box.height * stretch)
    return PageLayout(page, box, (1.0, stretch), 1 / sx)


def viewport_of(style: Style, user: Style | None) -> tuple[Page, Matrix, Scale]:
    """A nested <svg> or a <symbol>: its viewport, the map into it and its own scale."""
    scale = style.scale
    width, height = style.length("width", scale.width), style.length("height", scale.height)
    if user:
        width, height = user.length("width", width), user.length("height", height)
    port = Page(style.length("x"), style.length("y"), width, height)
    box = view_box_of(style.element)
    if box is None:
        return port, translation(port.x, port.y), scale._replace(width=width, height=height)
    matrix = values.fitting(box, port, style.element.get("preserveAspectRatio", ""))
    return port, matrix, scale._replace(width=box.width, height=box.height)


class Placement:
    def __init__(self, geometries: Geometries) -> None:
        self._geometries = geometries

    def transform(self, style: Style) -> Matrix:
        """From the element's coordinates to its parent's."""
        separate = [name for name in ("translate", "rotate", "scale") if style.has(name)]
        if not separate and not style.has("transform"):
            return IDENTITY
        box = Page(0, 0, style.scale.width, style.scale.height)
        if style.word("transform-box") not in ("", "view-box"):
            box = self.box(style)
        scale, matrix = style.scale._replace(width=box.width, height=box.height), IDENTITY
        for name in separate:
            step = f"{name}({{}})".format
            matrix = matrix @ style.read(name, lambda t: values.transform(step(t), scale), IDENTITY)  # noqa: B023
        matrix = matrix @ style.read("transform", lambda t: values.transform(t, scale), IDENTITY)
        x, y = style.read("transform-origin", lambda text: values.origin(text, scale), (0.0, 0.0))
        x, y = x + box.x, y + box.y
        return translation(x, y) @ matrix @ translation(-x, -y) if x or y else matrix

    def box(self, style: Style) -> Page:
        """The upright box round an element's geometry, in its own coordinates."""
        found = [each for outline in self._outlines(style, IDENTITY) for each in outline.polygons]
        return bounds(found) if found else Page(0, 0, 0, 0)

    def clip(self, style: Style, matrix: Matrix) -> Clip | None:
        """An element's `clip-path`; None when that is of a kind that is not understood."""
        element = style.source.document.referenced(style.text("clip-path"))
        if element is None or element.tag != "clipPath":
            return None
        own = style.source.style_in_place(element, style.scale)
        if any(each.tag == "text" or "clip-path" in each.attrib for each in element.iter()):
            return None
        matrix = matrix @ self.transform(own)
        if element.get("clipPathUnits") == "objectBoundingBox":
            box = self.box(style)
            matrix = matrix @ translation(box.x, box.y) @ scaling(box.width, box.height, (0, 0))
        clip = tuple(self._outlines(own, matrix))
        points = sum(50 + len(polygon) for outline in clip for polygon in outline.polygons)
        return clip if points <= _CLIP_POINTS else None

    def _outlines(self, style: Style, matrix: Matrix) -> Iterator[Outline]:
        element = style.element
        if element.tag in SHAPES:
            geometry = self._geometries.of(style)
            if geometry and (subpaths := geometry.subpaths):
                style.source.characters.spend(sum(100 + len(each.polygon) for each in subpaths))
                yield Outline(subpaths, style.word("clip-rule") == "evenodd").mapped(matrix)
            return
        if element.tag == "use":
            matrix = matrix @ translation(style.length("x"), style.length("y"))
        for child in style.source.document.content(element):
            if child.tag in SHAPES or child.tag in ("g", "a", "use"):
                inner = style.child(child)
                if inner.word("display") != "none":
                    yield from self._outlines(inner, matrix @ self.transform(inner))


def port_clip(port: Page, matrix: Matrix) -> Clip:
    return (Outline((Subpath.straight(corners(port), closed=True).mapped(matrix),)),)
