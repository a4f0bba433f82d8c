"""An element's mask, as items whose brightness shows it."""

from collections.abc import Callable
from typing import NamedTuple

from ovule.core.drawing.model import WHITE, Clip, Group, Item, Page
from ovule.core.drawing.svg.clips import box_clip
from ovule.core.drawing.svg.paints import repainted
from ovule.core.drawing.svg.placement import Attributes, onto_box
from ovule.core.drawing.svg.style import Style
from ovule.core.drawing.svg.surroundings import ReadInset, Surroundings


class FoundMask(NamedTuple):
    """With no items it hides everything. `clips` keep the element to the mask's region."""

    items: tuple[Item, ...]
    clips: tuple[Clip, ...] = ()


def read_mask(
    style: Style, around: Surroundings, box: Callable[[], Page], read_inset: ReadInset
) -> FoundMask | None:
    """None when it is not in the file."""
    element = style.source.document.referenced(style.text("mask"))
    if element is None or element.tag != "mask":
        return None
    own = style.source.style_in_place(element, style.scale)
    given = Attributes(element.attrib, style.scale, style.source.report)
    matrix = around.matrix
    if given.text("maskContentUnits") == "objectBoundingBox":
        matrix = matrix @ onto_box(box())
    within = (*around.within, element)
    inner = Surroundings(
        matrix, around.window, copied=around.copied, within=within, depth=around.depth
    )
    items = read_inset(own, inner)
    if own.word("mask-type") == "alpha":
        items = repainted(items, lambda paint: WHITE._replace(alpha=paint.alpha))
    if own.has("mask") and (
        outer := read_mask(own, inner._replace(matrix=around.matrix), box, read_inset)
    ):
        items = (Group(items, mask=outer.items),) if items and outer.items else ()
    region = given.region("maskUnits", box, "-10%", "120%")
    if not any(region):  # Text has no box here.
        return FoundMask(items)
    return FoundMask(items if min(region[2:]) > 0 else (), (box_clip(region, around.matrix),))
