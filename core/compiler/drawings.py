"""A whole drawing as a genome."""

import logging

from msgspec.structs import replace

from ovule.core.compiler.construction import TooManyGenesError, add_items
from ovule.core.compiler.contacts import backdrop_among, with_attachments
from ovule.core.compiler.ellipses import is_plain_ellipse
from ovule.core.compiler.outlines import TOLERANCE
from ovule.core.drawing import Drawing, Item, Page
from ovule.core.drawing.model import Shape, rebuilt, shapes_in, walk
from ovule.core.drawing.naming import with_unique_names
from ovule.core.drawing.shapes import frame_of, normalised, paints_in
from ovule.core.errors import OvuleError
from ovule.core.genome import BIAS, Activation, Genome, Part
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import BACKGROUND, PAGE, Role
from ovule.core.parts.frames import INPUTS, add_module_frame
from ovule.core.parts.paints import add_paint, with_channels

_INVISIBLE_RADIUS = 1e-6
_COARSER = 1, 4, 16, 64, 256
"""The multiples of the tolerance that are tried in turn, until the genes fit."""


def compile_drawing(drawing: Drawing, attach: bool = True) -> Genome:
    """A CPPN that paints `drawing`, with copies sharing genes and every gene named by its part.

    A preview can do without `attach`, which finds the part that each is attached to.
    """
    genome, notices = compiled(drawing, attach)
    for notice in notices:
        logging.getLogger("ovule").warning(notice)
    return genome


def compiled(drawing: Drawing, attach: bool = True) -> tuple[Genome, tuple[str, ...]]:
    """The same, with anything that the user should be told."""
    # Naming drops empty groups, which must not put the namesakes out of step.
    drawing = replace(drawing, items=rebuilt(drawing.items, lambda shape: shape))
    unique = with_unique_names(drawing)
    items, page = normalised(unique.items, drawing.page)
    items = rebuilt(items, _unless_invisible)
    genes, coarseness = _within_limits(drawing, items, page)

    pairs = zip(walk(unique.items), walk(drawing.items), strict=True)
    namesakes = {new.name: old.name for new, old in pairs if new.name != old.name}
    parts = [replace(part, namesake=namesakes.get(part.name, "")) for part in genes.parts]
    if backdrop := backdrop_among(items, page):
        parts = [
            replace(part, aliases=(*part.aliases, BACKGROUND)) if part.name == backdrop else part
            for part in parts
        ]
    genome = genes.genome(parts=tuple(parts))
    notice = (
        "Outlines were simplified to fit the limit on genes, by up to "
        f"{coarseness * TOLERANCE / 2:.2%} of the page."
    )
    if attach:
        genome = with_attachments(genome, items, page, drawing.background)
    return genome, (notice,) * (coarseness > 1)


def _within_limits(drawing: Drawing, items: tuple[Item, ...], page: Page) -> tuple[Builder, int]:
    paints = [drawing.background, *paints_in(items)]
    is_grey = all(paint.red == paint.green == paint.blue for paint in paints)
    blank = Genome(
        (), (), (), "grey", drawing.page.width / drawing.page.height, (Part(BACKGROUND),)
    )
    for coarseness in _COARSER:
        genes = Builder(with_channels(blank, "grey" if is_grey else "rgb"))
        frame = add_module_frame(genes, PAGE, INPUTS, 0)
        ground = genes.add(Activation.IDENTITY, {BIAS: 1.0}, BACKGROUND, Role.GROUND, label="cover")
        add_paint(genes, ground, BACKGROUND, drawing.background)
        try:
            add_items(genes, items, page, frame, coarseness * TOLERANCE)
        except TooManyGenesError as error:
            if coarseness == _COARSER[-1] or all(map(is_plain_ellipse, shapes_in(items))):
                raise OvuleError(
                    f"{error}; draw fewer shapes, or fewer copies that overlap"
                ) from None
        else:
            break
    return genes, coarseness


def _unless_invisible(shape: Shape) -> Shape | None:
    is_line = shape.stroke and not is_plain_ellipse(shape)
    return shape if is_line or min(frame_of(shape)[2:4]) > _INVISIBLE_RADIUS else None
