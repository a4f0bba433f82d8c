"""What becomes of each visible shape: items, a background, or a line in the report."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ovule.core.drawing.model import Group, Item, Page, Paint, Shape
from ovule.core.drawing.outlines import Outline, Subpath
from ovule.core.drawing.polygons import bounds, grown, meet
from ovule.core.drawing.shapes import outline_of, reach_of
from ovule.core.drawing.svg import coverage
from ovule.core.drawing.svg.clips import ClipReader
from ovule.core.drawing.svg.document import name_of
from ovule.core.drawing.svg.ellipses import ElementGeometry, ellipses_of
from ovule.core.drawing.svg.geometries import SHAPES
from ovule.core.drawing.svg.layers import EMPTY, ItemStack
from ovule.core.drawing.svg.markers import markers_of
from ovule.core.drawing.svg.paints import PaintReader
from ovule.core.drawing.svg.pens import pen_of
from ovule.core.drawing.svg.placement import PageLayout
from ovule.core.drawing.svg.report import ChangeReport, Departure, label_of
from ovule.core.drawing.svg.style import Style
from ovule.core.drawing.svg.surroundings import PaintContext, ReadInset, Surroundings
from ovule.core.drawing.svg.values import LARGEST, OUT_OF_RANGE
from ovule.core.drawing.svg.workload import Workload
from ovule.core.errors import OvuleError
from ovule.core.text import shortened

if TYPE_CHECKING:
    from ovule.core.drawing.svg.text import Lettering

_NUMBERED_TEXT = re.compile(r"text[\d_-]+")  # an id that an editor made up


class ShapeReader:
    """Without `outlines`, shapes that are no ellipses are left out."""

    def __init__(
        self,
        layout: PageLayout,
        report: ChangeReport,
        workload: Workload,
        clips: ClipReader,
        read_inset: ReadInset,
        outlines: bool,
    ) -> None:
        self._layout, self._report, self._workload = layout, report, workload
        self._clips, self._read_inset, self._outlines = clips, read_inset, outlines
        self._paints = PaintReader(read_inset)
        self.seen: list[Page] = []  # a box for each visible thing so far

    def read(self, style: Style, around: Surroundings, geometry: ElementGeometry) -> ItemStack:
        """A shape element, with its markers."""
        if not geometry.subpaths:
            return EMPTY
        if "data-outline" in style.element.attrib:
            geometry = ElementGeometry(geometry.subpaths, is_outline=True)
        user = _context(style, around, geometry.subpaths)
        stack = self._painted(user, around, geometry)
        inner = around._replace(context=user, alias="")
        if markers := markers_of(style, geometry, inner, self._read_inset):
            name = around.alias or name_of(style.element)
            return stack._replace(items=(Group(stack.items + markers, name=name),))
        return stack

    def text(self, style: Style, around: Surroundings, lettering: "Lettering") -> ItemStack:
        """One outline, or a group if its letters are painted in several ways."""
        name = around.alias or name_of(style.element)
        if not name or _NUMBERED_TEXT.fullmatch(name):
            name = lettering.words
        items: list[Item] = []
        for run in lettering.runs:
            user = PaintContext(run.style, around.matrix, lambda: lettering.box, around.context)
            inner = around._replace(alias=run.words if len(lettering.runs) > 1 else name)
            opacity = 1.0 if run.style.element is style.element else run.style.opacity()
            stack = self._painted(user, inner, ElementGeometry(run.subpaths, is_outline=True))
            items += (replace(each, opacity=opacity) for each in stack.items if opacity)
        if items or not lettering.runs:
            self._report.add_once(lettering.changes)
        if len(items) > 1:
            return ItemStack((Group(tuple(items), name=name),))
        return ItemStack((replace(items[0], name=name),)) if items else EMPTY

    def leave_out(self, label: str, cause: Departure) -> None:
        self._report.add(cause, label)
        self.seen.append(Page(0, 0, 0, 0))

    def _painted(
        self, user: PaintContext, around: Surroundings, geometry: ElementGeometry
    ) -> ItemStack:
        style = user.style
        shape = self._shape(user, around, geometry)
        if shape is None:
            return EMPTY
        box = Page(*outline_of(shape).box)
        if not all(abs(number) <= LARGEST for number in (*box, shape.stroke_width)):
            raise OvuleError(OUT_OF_RANGE)
        shows = around.copied or meet(grown(box, reach_of(shape)), around.window)
        clips = self._clips.cutting(shape, around.window if meet(box, around.window) else None)
        if clips is None:
            return EMPTY
        shape, stack = replace(shape, clips=clips), EMPTY
        if ellipses := ellipses_of(shape, geometry, style, around.matrix, self._layout.box):
            stack = ItemStack(ellipses)
        elif shows or "data-outline" in style.element.attrib:
            label = shortened(around.alias) or label_of(style.element)
            stack = self._outlined(shape, style, around._replace(alias=label), geometry.is_outline)
        for item in stack.items:
            self._count(item)
        if shows and not around.within:
            self.seen.append(grown(box, shape.stroke_width / 2))
        return stack

    def _count(self, item: Item) -> None:
        if isinstance(item, Shape):
            self._workload.paint(item)
        else:
            for member in item.items:
                self._count(member)

    def _shape(
        self, user: PaintContext, around: Surroundings, geometry: ElementGeometry
    ) -> Shape | None:
        """On the page; None if it paints nothing."""
        style, subpaths = user.style, geometry.subpaths
        self._workload.place(subpaths)
        is_filled = geometry.is_outline or geometry.has_area
        fill = self._paints.read("fill", user, around) if is_filled else None
        even_odd = style.word("fill-rule") == "evenodd" and style.element.tag in SHAPES
        outline = Outline(subpaths, even_odd).mapped(around.matrix)
        name = around.alias or name_of(style.element)
        shape = Shape(outline, fill, softness=around.softness, name=name, clips=around.clips)
        if style.has("stroke"):
            width, pen = pen_of(style, subpaths, around.matrix, self._layout.pixel)
            has_length = pen.cap != "butt" or any(user.box()[2:])
            if width > 0 and has_length and (stroke := self._paints.read("stroke", user, around)):
                return replace(shape, stroke=stroke, stroke_width=width, pen=pen)
        return shape if fill else None

    def _outlined(self, shape: Shape, style: Style, around: Surroundings, keep: bool) -> ItemStack:
        """Every visible shape that is no ellipse ends here."""
        stack, label, page = EMPTY, around.alias, self._layout.page
        # A blended sheet over the picture is an effect, and must not hide it.
        if around.altered and self.seen and coverage.spans(shape, page):
            self.leave_out(label, Departure.SHEET)
            return EMPTY
        is_plain = not (keep or around.bounded)
        if is_plain and isinstance(shape.fill, Paint) and self._covers(shape, style, label):
            stack = ItemStack(backdrop=shape.fill)
            if shape.fill.alpha == 1 and not around.faded:
                self._report.cover()
            if not shape.stroke or coverage.spans(shape, page, shape.stroke_width / 2):
                return stack
            shape, label = replace(shape, fill=None), f"the outline of {label}"
        if self._outlines or (around.within and around.within[-1].tag != "marker"):
            return stack._replace(items=(shape,))
        self.leave_out(label, Departure.SKIPPED)
        return stack

    def _covers(self, shape: Shape, style: Style, label: str) -> bool:
        for area in dict.fromkeys((self._layout.page, self._layout.box)):
            if coverage.covers(shape, area):
                return True
            is_ground = style.element.tag == "rect" and not self._outlines
            if is_ground and coverage.covers_all_but_corners(shape, area):
                self._report.add(Departure.BACKGROUND, label)
                return True
        return False


def _context(style: Style, around: Surroundings, subpaths: Sequence[Subpath]) -> PaintContext:
    box = cache(lambda: bounds([each.polygon for each in subpaths]))
    return PaintContext(style, around.matrix, box, around.context)
