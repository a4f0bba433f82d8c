"""What becomes of each visible shape: ellipses, a background, or a line in the report."""

import re
from typing import NamedTuple

import numpy as np

from ovule.core import limits
from ovule.core.drawing.geometry import Matrix, oval_of
from ovule.core.drawing.model import Item, Oval, Page, ellipses
from ovule.core.drawing.svg.document import Budget, name_of
from ovule.core.drawing.svg.layers import EMPTY, ItemStack
from ovule.core.drawing.svg.outlines import Outline, Outlines
from ovule.core.drawing.svg.paints import paint_of
from ovule.core.drawing.svg.placement import Clip, PageLayout
from ovule.core.drawing.svg.polygons import (
    EllipseFit,
    Polygon,
    bounds,
    corners,
    filled,
    grown,
    in_box,
    mapped,
    meet,
)
from ovule.core.drawing.svg.regions import has_traceable_outline, stand_ins
from ovule.core.drawing.svg.report import Departure, label_of, shortened
from ovule.core.drawing.svg.shapes import Shape, ellipses_of, placed
from ovule.core.drawing.svg.style import Style, StyleSource
from ovule.core.drawing.svg.values import LARGEST, NUMBER, OUT_OF_RANGE
from ovule.core.errors import OvuleError

_ROTATION = re.compile(rf"rotate\(\s*({NUMBER})")
_MARKERS = "marker", "marker-start", "marker-mid", "marker-end"
_UNNOTICEABLE_MISFIT = 0.008
_POINTS_TESTED = 100
_POINTS_PLACED = 5_000_000
# Backgrounds drawn by hand, or shifted by half a pixel, miss the page's edge by about this share.
_SLACK = 0.006
_ELEMENTS_WITH_LINES = 400
"""In a larger file, outlines are not worth the ellipses that they would take from the fills."""
_BLEED = 0.1


class Surroundings(NamedTuple):
    """What an element takes from those around it, besides its style."""

    matrix: Matrix
    clips: tuple[Clip, ...] = ()
    softness: float = 0.0
    copied: bool = False
    faded: bool = False
    altered: bool = False  # by a mask, filter or the like, which is not reproduced
    alias: str = ""  # the name of the <use> that shows this element


class ShapeReader:
    def __init__(
        self, layout: PageLayout, outlines: Outlines, source: StyleSource, approximate: bool
    ) -> None:
        self._layout, self._outlines, self._report = layout, outlines, source.report
        self._approximate = approximate
        self._traces_lines = source.document.elements <= _ELEMENTS_WITH_LINES
        counted = ", counting one for each other shape" * approximate
        self._ellipses = Budget(
            limits.ELLIPSES,
            f"it has more than {limits.ELLIPSES:,} ellipses, the limit{counted}; "
            "remove some, or draw one and repeat it",
        )
        self._points_left = _POINTS_PLACED
        self.seen: list[Page] = []  # a box for each visible thing so far

    def paint(self, style: Style, around: Surroundings) -> ItemStack:
        label = shortened(around.alias) or label_of(style.element)
        outline = self._outlines.of(style) if self._points_left > 0 else None
        if outline is None:
            if style.word("fill") != "none" or style.has("stroke"):
                self.leave_out(label, Departure.INTRICATE)
            return EMPTY
        if not outline.polygons:
            return EMPTY
        self._points_left -= sum(len(polygon) + 20 for polygon in outline.polygons)
        shape, changes = self._shape(style, outline, around)
        if style.element.tag not in ("circle", "ellipse", "rect") and any(map(style.has, _MARKERS)):
            changes.append(Departure.MARKERS)
        box = grown(bounds(shape.polygons), shape.reach)
        if not all(abs(number) <= LARGEST for number in box):
            raise OvuleError(OUT_OF_RANGE)
        if any(_hides(clip, box) for clip in around.clips):
            return EMPTY
        shows = around.copied or meet(box, self._layout.page)
        layer = EMPTY
        if shape.fill or shape.stroke:
            items, rest = self._split(shape, outline, style, changes)
            self._ellipses.spend(len(ellipses(items)))
            if items:
                layer = ItemStack(items)
                changes += [Departure.CLIP] * self._is_cut(shape, box, around.clips)
                changes += [Departure.DASHES] * (bool(shape.stroke) and _is_dashed(style))
            if rest.polygons and shows:
                if not items and self._is_background(rest, style, around, changes):
                    layer = ItemStack(backdrop=rest.fill or EMPTY.backdrop)
                    if layer.backdrop.alpha == 1 and not around.faded:
                        self._report.cover()
                    if rest.stroke and self._edge_shows(rest):
                        self.leave_out(f"the outline of {label}")
                else:
                    others = self._other_shape(rest, style, around, label)
                    layer = ItemStack(others + items)
                    changes = changes if layer.items else []
            if shows and (items or rest.polygons):
                self.seen.append(box)
        for change in dict.fromkeys(changes) if shows else ():
            self._report.add(change, label)
        return layer

    def leave_out(self, label: str, change: Departure = Departure.LEFT_OUT) -> None:
        self._report.add(change, label)
        self.seen.append(Page(0, 0, 0, 0))

    def _other_shape(
        self, shape: Shape, style: Style, around: Surroundings, label: str
    ) -> tuple[Item, ...]:
        """Every visible shape that is no ellipse ends here. What is returned takes its place."""
        page = self._layout.page
        if not self._approximate or (around.altered and self.seen and _is_sheet(shape, page)):
            self.leave_out(label)
            return ()
        if not any(_leaves_a_mark(each, False, False) for each in shape.polygons):
            shape = shape._replace(fill=None)
        if shape.stroke and not (self._traces_lines and has_traceable_outline(shape)):
            self.leave_out(f"the outline of {label}" if shape.fill else label)
            shape = shape._replace(stroke=None)
        within = None if around.copied else grown(page, _BLEED * max(page.width, page.height))
        items = stand_ins(shape, around.clips, within)
        self._ellipses.spend(len(ellipses(items)))
        if items:
            self._report.add(Departure.APPROXIMATED, label)
            if shape.stroke and _is_dashed(style):
                self._report.add(Departure.DASHES, label)
        return items

    def _shape(
        self, style: Style, outline: Outline, around: Surroundings
    ) -> tuple[Shape, list[Departure]]:
        fill, fill_change = paint_of(style, "fill", outline.polygons)
        width = style.length("stroke-width", 1.0) if style.has("stroke") else 0.0
        stroke, stroke_change = (
            paint_of(style, "stroke", outline.polygons) if width > 0 else (None, None)
        )
        scales = style.word("vector-effect") != "non-scaling-stroke"
        order = [*style.word("paint-order").split(), "fill", "stroke"]
        shape = Shape(
            polygons=[mapped(around.matrix, polygon) for polygon in outline.polygons],
            even_odd=style.word("fill-rule") == "evenodd",
            fill=fill,
            stroke=stroke,
            stroke_width=width if scales else width * self._layout.pixel,
            stroke_scales=scales,
            stroke_first=order.index("stroke") < order.index("fill"),
            matrix=around.matrix,
            softness=around.softness,
            name=around.alias or name_of(style.element),
        )
        return shape, [change for change in (fill_change, stroke_change) if change]

    def _split(
        self, shape: Shape, outline: Outline, style: Style, changes: list[Departure]
    ) -> tuple[tuple[Item, ...], Shape]:
        """The subpaths that are ellipses and stand clear of the others, and those others."""
        found: list[tuple[EllipseFit, Oval, Polygon]] = []
        others = []
        capped = style.word("stroke-linecap") in ("round", "square")
        for fit, polygon in zip(outline.fits, shape.polygons, strict=True):
            if fit is None:
                if _leaves_a_mark(polygon, bool(shape.stroke), capped):
                    others.append(polygon)
                continue
            if outline.oval:
                turn = _ROTATION.match(style.text("transform"))
                oval = placed(outline.oval, shape.matrix, float(turn[1]) if turn else 0.0)
            else:
                oval = oval_of(shape.matrix @ fit.matrix)
            if min(oval.rx, oval.ry) > max(1e-9 * max(oval.rx, oval.ry), 1 / LARGEST):
                found.append((fit, oval, polygon))
        if others and found:
            boxes = [bounds([each]) for each in others] if len(others) < 100 else [bounds(others)]
            if any(meet(bounds([each]), box) for *_, each in found for box in boxes):
                return (), shape
        if not found:
            return (), shape._replace(polygons=others)
        if len(found) > 2 * limits.ELLIPSES:
            self._ellipses.spend(len(found))
        items = ellipses_of(shape, [each[0] for each in found], [each[1] for each in found])
        if items is None:
            return (), shape
        if any(fit.misfit > _UNNOTICEABLE_MISFIT for fit, *_ in found):
            changes.append(Departure.ROUNDED)
        return items, shape._replace(polygons=others)

    def _is_cut(self, shape: Shape, box: Page, clips: tuple[Clip, ...]) -> bool:
        """Whether a clip takes anything from the shape that the page would have shown."""
        if not clips:
            return False
        edge = np.concatenate(shape.polygons)
        edge = edge[:: 1 + len(edge) // _POINTS_TESTED] - box.centre
        size = np.array([box.width, box.height])
        edge = edge * size / np.maximum(size - 2 * shape.reach, 1 / LARGEST)
        points = np.concatenate([edge * (1 - _SLACK), edge / 2, edge[:1] * 0]) + box.centre
        points = points[in_box(points, _trimmed(self._layout.page))]
        return not all(clip.keeps(points) for clip in clips)

    def _is_background(
        self, shape: Shape, style: Style, around: Surroundings, changes: list[Departure]
    ) -> bool:
        # A masked or blended sheet over the picture is an effect, and must not hide it.
        if shape.fill is None or (around.altered and self.seen):
            return False
        box = bounds(shape.polygons)
        for area in map(_trimmed, (self._layout.page, self._layout.box)):
            if box.width < area.width or box.height < area.height:
                continue
            points = corners(area)
            if not all(clip.keeps(points) for clip in around.clips):
                continue
            if filled(points, shape.polygons, shape.even_odd).all():
                if not any(in_box(polygon, area).any() for polygon in shape.polygons):
                    return True
            elif style.element.tag == "rect" and _is_rounded_page(shape, box, area):
                changes.append(Departure.BACKGROUND)
                return True
        return False

    def _edge_shows(self, shape: Shape) -> bool:
        inner = grown(bounds(shape.polygons), -shape.reach)
        return not in_box(corners(_trimmed(self._layout.page)), inner).all()


def _trimmed(page: Page) -> Page:
    return grown(
        page, -min(_SLACK * max(page.width, page.height), min(page.width, page.height) / 8)
    )


def _is_rounded_page(shape: Shape, box: Page, area: Page) -> bool:
    points = corners(area)
    middles = (points[1:] + points[:-1]) / 2
    return bool(in_box(points, box).all() and filled(middles, shape.polygons, False).all())


def _is_sheet(shape: Shape, page: Page) -> bool:
    return bool(in_box(corners(_trimmed(page)), bounds(shape.polygons)).all())


def _hides(clip: Clip, box: Page) -> bool:
    return not any(meet(bounds(polygons), box) for polygons, _ in clip.shapes)


def _leaves_a_mark(polygon: Polygon, stroked: bool, capped: bool) -> bool:
    spokes = polygon[1:] - polygon[0]
    if stroked:
        return capped or bool(spokes.any())
    swept = abs(spokes[:-1, 0] * spokes[1:, 1] - spokes[:-1, 1] * spokes[1:, 0]).sum()
    return bool(swept > 1e-9 * abs(spokes).max() ** 2)


def _is_dashed(style: Style) -> bool:
    lengths = [float(each) for each in re.findall(NUMBER, style.text("stroke-dasharray")[:200])]
    return any((lengths * 2)[1::2])
