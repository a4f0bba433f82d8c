"""The walk over a document, in painting order."""

import re
from functools import cache
from xml.etree.ElementTree import Element

import numpy as np
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.drawing.geometry import scaling, translation
from ovule.core.drawing.model import Group, Item
from ovule.core.drawing.regularities import usual_spacing
from ovule.core.drawing.svg import layers
from ovule.core.drawing.svg.annotations import Annotations, aliases_of
from ovule.core.drawing.svg.clips import ClipReader, box_clip, check_nesting
from ovule.core.drawing.svg.colours import faded
from ovule.core.drawing.svg.document import is_copy, name_of
from ovule.core.drawing.svg.effects import EffectReader
from ovule.core.drawing.svg.geometries import SHAPES, Geometries
from ovule.core.drawing.svg.layers import EMPTY, ItemStack
from ovule.core.drawing.svg.placement import PageLayout, Placement, is_flat, viewport_of
from ovule.core.drawing.svg.report import Departure, label_of
from ovule.core.drawing.svg.shapes import ShapeReader
from ovule.core.drawing.svg.style import Style, StyleSource
from ovule.core.drawing.svg.surroundings import PaintContext, Surroundings
from ovule.core.drawing.svg.values import Scale
from ovule.core.drawing.svg.workload import Workload
from ovule.core.text import shortened

_TEXTS = frozenset({"text", "flowRoot", "foreignObject"})
_DRAWN = SHAPES | _TEXTS | {"svg", "g", "a", "switch", "use", "image"}
_ENGLISH = re.compile(r"(^|,)\s*en\b")
_EXAMINED = 3_000
"""When only ellipses are read: after so many visible things, those that are plainly none
are only named."""
_LONGEST_ELLIPSES = 300_000
_FEW_CORNERS = re.compile(r"[-+.,\s\dMmLlHhVvZz]{1,100}")


class DocumentWalk:
    """Reads a document onto a page. Its result is `layer`.

    Without `outlines`, shapes that are no ellipses are left out.
    """

    def __init__(self, source: StyleSource, layout: PageLayout, outlines: bool = True) -> None:
        self._outlines = outlines
        self._source, self._layout, self._report = source, layout, source.report
        root, geometries = source.document.root, Geometries()
        self._scale = Scale(layout.box.width, layout.box.height / layout.stretch[1])
        self._geometries = geometries
        self._placement = Placement(geometries)
        self._wrappers = layers.picture_wrappers(root)
        self._workload = Workload(layout.box)
        self._clips = ClipReader(self._placement, self._workload, layout.box)
        self.shapes = ShapeReader(
            layout, self._report, self._workload, self._clips, self._inset, outlines
        )
        self._effects = EffectReader(
            self._placement, self._clips, self._workload, self._inset, self.shapes.seen
        )
        self.annotated = False
        style = Style(source, root, None, self._scale)
        on_page = Surroundings(scaling(*layout.stretch, (0, 0)), layout.page)
        self.layer = layers.stacked([_page_colour(style), self._visit(style, on_page)])

    def _visit(self, style: Style, around: Surroundings, user: Style | None = None) -> ItemStack:
        element, opacity = style.element, style.opacity()
        if style.word("display") == "none" or opacity == 0 or not _conditions_hold(element):
            return EMPTY
        if around.depth > limits.SVG_DEPTH:
            check_nesting(around.depth)
        self._workload.insets.spend(bool(around.within))
        annotations = Annotations(element, self._scale, self._layout.stretch)
        if annotations:
            self.annotated = True
            copied = around.copied or annotations.copies
            around = around._replace(softness=annotations.softness(around.softness), copied=copied)
        matrix = around.matrix @ self._placement.transform(style)
        if element.tag == "use":
            matrix = matrix @ translation(style.length("x"), style.length("y"))
        if is_flat(matrix):
            return EMPTY
        around = around._replace(matrix=matrix, depth=around.depth + 1)
        if opacity < 1:
            is_container = element.tag not in SHAPES
            around = around._replace(faded=True, bounded=around.bounded or is_container)
        (items, backdrop), mask = self._effects.apply(
            style, around, lambda inner: self._content(style, inner, user)
        )
        if not items:
            return ItemStack((), faded(backdrop, opacity)) if backdrop.alpha else EMPTY
        regularity = annotations.regularity(self._report, lambda axis: usual_spacing(items, axis))
        name = around.alias or name_of(element)
        if self._is_module(element, items):
            items = (Group(items, opacity, regularity, name, mask),)
        else:
            items = layers.masked(items, mask, name) if mask else items
            items = layers.unwrapped(items, opacity, regularity, name)
        if aliases := aliases_of(element):
            items = (replace(items[0], aliases=aliases), *items[1:])
        return ItemStack(items, faded(backdrop, opacity))

    def _inset(self, style: Style, around: Surroundings) -> tuple[Item, ...]:
        """The children of a mask, a pattern or a marker."""
        check_nesting(len(around.within))
        self._workload.insets.spend(1)
        return self._content(style, around._replace(bounded=True, altered=False), None).items

    def _is_module(self, element: Element, items: tuple[Item, ...]) -> bool:
        if element.tag == "symbol":
            return len(items) > 1
        return element.tag == "g" and not (
            element in self._wrappers
            or layers.is_editor_layer(element)
            or layers.wraps_one_shape(element, items)
        )

    def _content(self, style: Style, around: Surroundings, user: Style | None) -> ItemStack:
        element = style.element
        if element.tag == "use":
            return self._used(style, around)
        if element.tag == "text" and self._outlines:
            return self.shapes.text(style, around, self._placement.lettering(style))
        if element.tag in SHAPES or element.tag in _TEXTS or element.tag == "image":
            if style.word("visibility") in ("hidden", "collapse"):
                return EMPTY
            if element.tag in SHAPES:
                return self.shapes.read(style, around, self._geometries.of(style))
            self._leave_out(style)
            return EMPTY
        scale = style.scale
        if element.tag in ("svg", "symbol") and element is not self._source.document.root:
            port, matrix, scale = viewport_of(style, user)
            if min(port.width, port.height) <= 0:
                return EMPTY
            clips = around.clips
            if style.word("overflow") not in ("visible", "auto"):
                clips += (box_clip(port, around.matrix),)
            around = around._replace(matrix=around.matrix @ matrix, clips=clips)
        children = [child for child in element if child.tag in _DRAWN and not is_copy(child)]
        if element.tag == "switch":
            children = _chosen([child for child in children if _conditions_hold(child)])
        if len(children) > 1 or element.tag == "g":
            around = around._replace(alias="")
        zoom = float(np.abs(around.matrix[:2, :2]).sum())
        return layers.stacked(
            self._visit(style.child(each, scale), around)
            for each in children
            if (len(each) or each.tag != "g") and not self._passed_over(each, zoom)
        )

    def _passed_over(self, element: Element, zoom: float) -> bool:
        if self._outlines:
            return False
        if len(element.get("d") or element.get("points", "")) > _LONGEST_ELLIPSES:
            self.shapes.leave_out(label_of(element), Departure.SKIPPED)
            return True
        if len(self.shapes.seen) < _EXAMINED:
            return False
        known = self._geometries.is_known_as_no_ellipse(element.get("d", "none"))
        if passed := known or _is_angular(element, self._layout.box.width / zoom):
            self._report.add(Departure.CROWDED, label_of(element))
        return passed

    def _used(self, style: Style, around: Surroundings) -> ItemStack:
        target = self._source.document.linked(style.element)
        if target is None:
            self.shapes.leave_out(label_of(style.element), Departure.MISSING)
        elif (target.tag in _DRAWN or target.tag == "symbol") and not is_copy(style.element):
            alias = around.alias or name_of(style.element)
            box = cache(lambda: self._placement.box(style.child(target)))
            context = PaintContext(style, around.matrix, box, around.context)
            inner = around._replace(alias=alias, context=context)
            return self._visit(style.child(target), inner, style)
        return EMPTY

    def _leave_out(self, style: Style) -> None:
        """Text or an image, unless there is nothing to see."""
        element = style.element
        if element.tag in _TEXTS:
            text = shortened("".join(element.itertext()).strip())
            unfilled = style.word("fill") in ("none", "transparent")
            unpainted = (unfilled or style.opacity("fill-opacity") == 0) and not style.has("stroke")
            if element.tag == "foreignObject":
                if text or len(element):
                    label = f"“{text}”" if text else label_of(element)
                    self.shapes.leave_out(label, Departure.FOREIGN)
            elif text and (len(element) or not unpainted):
                cause = Departure.SKIPPED if element.tag == "text" else Departure.FOREIGN
                self.shapes.leave_out(shortened(name_of(element)) or f"“{text}”", cause)
        elif style.length("width", 1) > 0 and style.length("height", 1) > 0:
            self.shapes.leave_out(label_of(element), Departure.IMAGE)


def _is_angular(element: Element, page_width: float) -> bool:
    """Whether its attributes alone show that this is no ellipse, and no rectangle for a ground."""
    if element.tag == "rect":
        try:
            width = float(element.get("width", ""))
            rounding = float(element.get("rx") or element.get("ry", 0))
        except ValueError:
            return False
        return 0 <= rounding < 0.49 * width and width < page_width and not element.get("transform")
    corners = element.get("d") or element.get("points", "")
    return element.tag in ("line", "text", "image") or bool(_FEW_CORNERS.fullmatch(corners))


def _conditions_hold(element: Element) -> bool:
    language = element.get("systemLanguage", "en")
    return "requiredExtensions" not in element.attrib and bool(_ENGLISH.search(language))


def _chosen(options: list[Element]) -> list[Element]:
    """A <switch> shows its first option. For HTML, draw.io offers the same words again as text."""
    if [each.tag for each in options[:2]] == ["foreignObject", "text"]:
        html, text = ("".join("".join(each.itertext()).split()) for each in options[:2])
        if html == text:  # Long labels are cut short there.
            return options[1:2]
    return options[:1]


def _page_colour(root: Style) -> ItemStack:
    for name in ("background-color", "background"):
        if root.has(name):
            if paint := root.colour(root.text(name)):
                return ItemStack(backdrop=paint)
            root.source.report.add(Departure.UNREADABLE, f'{name}="{shortened(root.text(name))}"')
    return EMPTY
