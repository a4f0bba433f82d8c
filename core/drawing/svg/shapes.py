"""What becomes of each visible shape: items, a background, or a line in the report."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from ovule.core import limits
from ovule.core.drawing.model import Clip, Item, Page, Shape, shapes_in
from ovule.core.drawing.outlines import Matrix, Outline, Points, Subpath
from ovule.core.drawing.polygons import bounds, grown, meet
from ovule.core.drawing.shapes import outline_of
from ovule.core.drawing.svg import coverage
from ovule.core.drawing.svg.document import Budget, name_of
from ovule.core.drawing.svg.ellipses import ElementGeometry, Pen, ellipses_of, find_ellipses
from ovule.core.drawing.svg.geometries import Geometries
from ovule.core.drawing.svg.layers import EMPTY, ItemStack
from ovule.core.drawing.svg.paints import is_dashed, painted
from ovule.core.drawing.svg.placement import PageLayout
from ovule.core.drawing.svg.report import Departure, label_of
from ovule.core.drawing.svg.style import Style, StyleSource
from ovule.core.drawing.svg.values import LARGEST, NUMBER, OUT_OF_RANGE
from ovule.core.errors import OvuleError
from ovule.core.text import shortened

_ROTATION = re.compile(rf"rotate\(\s*({NUMBER})")
_MARKERS = "marker", "marker-start", "marker-mid", "marker-end"
_UNNOTICEABLE_MISFIT = 0.008
_POINTS_PLACED = 5_000_000
_ELEMENTS_WITH_LINES = 400
"""In a larger file, strokes are not worth the ellipses that they would take from the fills."""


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
        self, layout: PageLayout, geometries: Geometries, source: StyleSource, approximate: bool
    ) -> None:
        self._layout, self._geometries, self._report = layout, geometries, source.report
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

    def read(self, style: Style, around: Surroundings) -> ItemStack:
        label, page = shortened(around.alias) or label_of(style.element), self._layout.page
        geometry = self._geometries.of(style) if self._points_left > 0 else None
        if geometry is None and (style.word("fill") != "none" or style.has("stroke")):
            self.leave_out(label, Departure.INTRICATE)
        if geometry is None or not geometry.subpaths:
            return EMPTY
        shape, pen, changes = painted(style, geometry.subpaths, around.matrix, self._layout.pixel)
        name = around.alias or name_of(style.element)
        shape = replace(shape, softness=around.softness, name=name, clips=around.clips)
        polygons = outline_of(shape).polygons
        self._points_left -= sum(len(polygon) + 20 for polygon in polygons)
        if style.element.tag not in ("circle", "ellipse", "rect") and any(map(style.has, _MARKERS)):
            changes.append(Departure.MARKERS)
        box = grown(bounds(polygons), shape.stroke_width / 2)
        if not all(abs(number) <= LARGEST for number in box):
            raise OvuleError(OUT_OF_RANGE)
        if not all(any(meet(bounds(each.polygons), box) for each in clip) for clip in shape.clips):
            return EMPTY
        shows = around.copied or meet(box, page)
        stack = EMPTY
        if shape.fill or shape.stroke:
            items, others = self._split(shape, pen, geometry, style, around.matrix, changes)
            if items:
                stack = ItemStack(items)
                changes += [Departure.CLIP] * coverage.is_cut(shape, box, page)
                changes += [Departure.DASHES] * (bool(shape.stroke) and is_dashed(style))
            if others and shows:
                rest = replace(shape, geometry=Outline(tuple(others), outline_of(shape).even_odd))
                if not items and self._is_background(rest, style, around, changes):
                    stack = self._background(rest, around, label)
                else:
                    stack = ItemStack(self._outlined(rest, pen, style, around, label) + items)
                    changes = changes if stack.items else []
            if shows and (items or others):
                self.seen.append(box)
        for change in dict.fromkeys(changes) if shows else ():
            self._report.add(change, label)
        return stack

    def leave_out(self, label: str, change: Departure = Departure.LEFT_OUT) -> None:
        self._report.add(change, label)
        self.seen.append(Page(0, 0, 0, 0))

    def _split(
        self,
        shape: Shape,
        pen: Pen,
        geometry: ElementGeometry,
        style: Style,
        matrix: Matrix,
        changes: list[Departure],
    ) -> tuple[tuple[Item, ...], list[Subpath]]:
        """The subpaths that are ellipses and stand clear of the others, and those others."""
        subpaths = list(outline_of(shape).subpaths)
        capped = style.word("stroke-linecap") in ("round", "square")
        others = [
            subpath
            for fit, subpath in zip(geometry.fits, subpaths, strict=True)
            if fit is None and _leaves_a_mark(subpath.polygon, bool(shape.stroke), capped)
        ]
        if not any(geometry.fits):
            return (), others
        turn = _ROTATION.match(style.text("transform"))
        found = find_ellipses(geometry, matrix, float(turn[1]) if turn else 0.0, others)
        if found == []:
            return (), others
        if found and len(found) > 2 * limits.ELLIPSES:
            self._ellipses.spend(len(found))
        if not found or (items := ellipses_of(shape, pen, found)) is None:
            return (), subpaths
        self._ellipses.spend(len(shapes_in(items)))
        if any(each.fit.misfit > _UNNOTICEABLE_MISFIT for each in found):
            changes.append(Departure.ROUNDED)
        return items, others

    def _is_background(
        self, shape: Shape, style: Style, around: Surroundings, changes: list[Departure]
    ) -> bool:
        # A masked or blended sheet over the picture is an effect, and must not hide it.
        if shape.fill is None or (around.altered and self.seen):
            return False
        for area in dict.fromkeys((self._layout.page, self._layout.box)):
            if coverage.covers(shape, area):
                return True
            if style.element.tag == "rect" and coverage.covers_all_but_corners(shape, area):
                changes.append(Departure.BACKGROUND)
                return True
        return False

    def _background(self, shape: Shape, around: Surroundings, label: str) -> ItemStack:
        stack = ItemStack(backdrop=shape.fill or EMPTY.backdrop)
        if stack.backdrop.alpha == 1 and not around.faded:
            self._report.cover()
        if shape.stroke and not coverage.spans(shape, self._layout.page, shape.stroke_width / 2):
            self.leave_out(f"the outline of {label}")
        return stack

    def _outlined(
        self, shape: Shape, pen: Pen, style: Style, around: Surroundings, label: str
    ) -> tuple[Item, ...]:
        """Every visible shape that is no ellipse and no background ends here."""
        is_effect = around.altered and self.seen and coverage.spans(shape, self._layout.page)
        if is_effect or not self._approximate:
            self.leave_out(label)
            return ()
        if not any(_leaves_a_mark(each, False, False) for each in outline_of(shape).polygons):
            shape = replace(shape, fill=None)
        self._ellipses.spend(1)
        return (
            (replace(shape, pen=replace(shape.pen, behind=pen.is_under_fill)),)
            if shape.fill or shape.stroke
            else ()
        )


def _leaves_a_mark(polygon: Points, stroked: bool, capped: bool) -> bool:
    spokes = polygon[1:] - polygon[0]
    if stroked:
        return capped or bool(spokes.any())
    swept = abs(spokes[:-1, 0] * spokes[1:, 1] - spokes[:-1, 1] * spokes[1:, 0]).sum()
    return bool(swept > 1e-9 * abs(spokes).max() ** 2)
