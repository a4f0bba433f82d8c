"""A whole drawing as a genome."""

import logging
from bisect import bisect
from functools import cache, partial

from msgspec.structs import replace

from ovule.core.compiler.construction import TooManyGenesError, add_items
from ovule.core.compiler.contacts import with_attachments
from ovule.core.compiler.detail import FULL, Detail, coarser_details, rounded_off
from ovule.core.compiler.ellipses import is_plain_ellipse
from ovule.core.compiler.grounds import add_ground, sky_among
from ovule.core.drawing import Drawing, Gradient, Item, Page, Paint
from ovule.core.drawing.model import Shape, rebuilt, shapes_in, walk
from ovule.core.drawing.naming import with_unique_names
from ovule.core.drawing.shapes import frame_of, normalised, paints_in
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome, Part
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import BACKGROUND, PAGE
from ovule.core.parts.frames import INPUTS, add_module_frame
from ovule.core.parts.paints import with_channels

_INVISIBLE_RADIUS = 1e-6
_USUALLY_ENOUGH = 4
"""Details that are tried in turn. The rest are bisected, as a try can take a second."""


def compile_drawing(drawing: Drawing, attach: bool = True, sky: bool = True) -> Genome:
    """A CPPN that paints `drawing`, with copies sharing genes and every gene named by its part.

    A preview can do without `attach`, which finds the part that each is attached to. Without
    `sky`, a gradient that fills the page stays a part, and does not become the ground.
    """
    genome, notices = compiled(drawing, attach, sky)
    for notice in notices:
        logging.getLogger("ovule").warning(notice)
    return genome


def compiled(
    drawing: Drawing, attach: bool = True, sky: bool = True
) -> tuple[Genome, tuple[str, ...]]:
    """The same, with anything that the user should be told."""
    # Naming drops empty groups, which must not put the namesakes out of step.
    drawing = replace(drawing, items=rebuilt(drawing.items, lambda shape: shape))
    unique = with_unique_names(drawing)
    items, page = normalised(unique.items, drawing.page)
    items = rebuilt(items, _unless_invisible)
    ground: Paint | Gradient = drawing.background
    aliases: list[str] = []
    if sky and (found := sky_among(items, page)):
        (bottom, ground), drawn = found, items
        items = rebuilt(drawn, lambda shape: None if shape.name == bottom.name else shape)
        left = {item.name for item in walk(items)}
        aliases = [n for i in walk(drawn) if i.name not in left for n in (i.name, *i.aliases)]
    genes, detail = _within_limits(drawing, items, page, ground)

    pairs = zip(walk(unique.items), walk(drawing.items), strict=True)
    namesakes = {new.name: old.name for new, old in pairs if new.name != old.name}
    parts = [replace(part, namesake=namesakes.get(part.name, "")) for part in genes.parts]
    parts[0] = Part(BACKGROUND, aliases=tuple(name for name in aliases if name != BACKGROUND))
    genome = genes.genome(parts=tuple(parts))
    if attach:
        genome = with_attachments(genome, items, page, drawing.background)
    return genome, () if detail == FULL else (_notice(detail),)


def _notice(detail: Detail) -> str:
    thinned = f" In any outline of many specks, 1 in {detail.thinning} is kept, and drawn larger."
    return (
        f"Outlines were simplified to fit the limit on genes, by up to {detail.tolerance / 2:.2%} "
        f"of the page, and shapes up to {detail.most_rounded:.1%} of it across became ellipses "
        "of one colour." + thinned * (detail.thinning > 1)
    )


def _within_limits(
    drawing: Drawing, items: tuple[Item, ...], page: Page, ground: Paint | Gradient
) -> tuple[Builder, Detail]:
    """In the finest detail that fits."""
    paints = [ground] if isinstance(ground, Paint) else [stop.paint for stop in ground.stops]
    paints += paints_in(items)
    is_grey = all(paint.red == paint.green == paint.blue for paint in paints)
    blank = Genome(
        (), (), (), "grey", drawing.page.width / drawing.page.height, (Part(BACKGROUND),)
    )
    causes = []

    @cache
    def built(detail: Detail) -> Builder | None:
        genes = Builder(with_channels(blank, "grey" if is_grey else "rgb"))
        frame = add_module_frame(genes, PAGE, INPUTS, 0)
        add_ground(genes, ground, frame)
        drawn = items if detail == FULL else rebuilt(items, partial(rounded_off, detail))
        try:
            add_items(genes, drawn, page, frame, detail)
        except TooManyGenesError as error:
            causes.append(str(error))
            return None
        return genes

    if genes := built(FULL):
        return genes, FULL
    shapes = [*shapes_in(items)]
    details = coarser_details(shapes)
    is_plain = all(map(is_plain_ellipse, shapes))
    for detail in () if is_plain else details[:_USUALLY_ENOUGH]:
        if genes := built(detail):
            return genes, detail
    can_shrink = not is_plain or any(rounded_off(details[-1], each) is not each for each in shapes)
    if can_shrink and built(details[-1]):
        detail = details[bisect(details, False, key=lambda each: bool(built(each)))]
        if genes := built(detail):
            return genes, detail
    raise OvuleError(f"{causes[-1]}; draw fewer shapes, or fewer copies that overlap")


def _unless_invisible(shape: Shape) -> Shape | None:
    is_line = shape.stroke and not is_plain_ellipse(shape)
    return shape if is_line or min(frame_of(shape)[2:4]) > _INVISIBLE_RADIUS else None
