"""SVG, as any editor saves it or anyone types it, to a drawing."""

import numpy as np
from msgspec import Struct

from ovule.core.choices import Marks
from ovule.core.drawing.copies import check_copies
from ovule.core.drawing.marks import has_marks, is_marked_drawing, read_marks
from ovule.core.drawing.model import Drawing, Page, Paint
from ovule.core.drawing.raster import ground_under
from ovule.core.drawing.svg.annotations import turns_of
from ovule.core.drawing.svg.colours import over
from ovule.core.drawing.svg.document import SvgDocument
from ovule.core.drawing.svg.placement import UNSIZED, PageLayout, layout_of
from ovule.core.drawing.svg.style import Style, StyleSource
from ovule.core.drawing.svg.values import LARGEST, Scale
from ovule.core.drawing.svg.walk import DocumentWalk

MARKS_NOTICE = "Red and yellow were read as marks: red mirrors and yellow repeats."


class OpenedSvg(Struct, frozen=True):
    """A drawing, and all that a user should be told about how it was read."""

    drawing: Drawing
    notices: tuple[str, ...]
    marks_read: bool
    has_marks: bool  # flipping the switch would change something
    skipped: tuple[str, ...]  # the names of visible things that were left out
    could_be_marked: bool = False  # it has only the paper's colours, and nothing says which way
    annotated: bool = False
    saved_by_ovule: bool = False
    title: str = ""


def read_svg(
    data: bytes,
    marks: Marks = "auto",
    approximate: bool = True,
    ground: Paint | None = None,
) -> OpenedSvg:
    """Reads plain or gzipped SVG. An `OvuleError` states the cause, without the file's name.

    Shapes that are no ellipses keep their outlines, or without `approximate` are left out.
    A transparent page gets `ground`, or else one against which nothing vanishes.
    """
    document = SvgDocument(data)
    # Overflow is caught where numbers are checked for range.
    with np.errstate(all="ignore"):
        layout = _layout(document)
        size = layout.page.width / layout.pixel, layout.page.height / layout.pixel
        source = StyleSource(document, size)
        walk = DocumentWalk(source, layout, outlines=approximate)
    items, backdrop = walk.layer
    check_copies(items, layout.page)
    if ground:
        backdrop = over(backdrop, ground)
    elif backdrop.alpha < 1:
        backdrop = ground_under(items, layout.page, backdrop)
    drawing = Drawing(layout.page, items, backdrop, turns_of(document.root))
    markable = has_marks(drawing)
    wish = document.root.get("data-marks", "").strip().lower() if marks == "auto" else marks
    marks_read = markable and wish == "on"
    is_open = markable and wish not in ("on", "off") and not walk.annotated
    could_be_marked = is_open and is_marked_drawing(drawing)
    if marks_read:
        drawing = read_marks(drawing)
        check_copies(drawing.items, drawing.page)
    return OpenedSvg(
        drawing,
        (MARKS_NOTICE,) * marks_read + source.report.notices(),
        marks_read,
        has_marks=markable,
        skipped=source.report.skipped(),
        could_be_marked=could_be_marked,
        annotated=walk.annotated,
        saved_by_ovule=document.root.get("data-marks") == "off",
        title=document.root.findtext("title", ""),
    )


def _layout(document: SvgDocument) -> PageLayout:
    size = UNSIZED.width, UNSIZED.height
    source = StyleSource(document, size)
    layout = layout_of(Style(source, document.root, None, Scale(*size)))
    if layout:
        return layout
    # A file that gives no size is shown from the origin to the far corner of what it holds.
    endless = Page(0.0, 0.0, LARGEST, LARGEST)
    boxes = DocumentWalk(source, PageLayout(endless, UNSIZED)).shapes.seen
    right = max((box.x + box.width for box in boxes), default=0)
    bottom = max((box.y + box.height for box in boxes), default=0)
    page = Page(0.0, 0.0, right, bottom) if min(right, bottom) > 1 / LARGEST else UNSIZED
    return PageLayout(page, page)
