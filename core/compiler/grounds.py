"""The ground: one colour, or a gradient that fills the page from behind, as a sky does."""

from itertools import takewhile

from ovule.core.compiler.gradients import add_gradient, add_shaded
from ovule.core.drawing import Gradient, Item, Page, Paint, Shape
from ovule.core.drawing.model import PLAIN, shapes_in, walk
from ovule.core.drawing.shapes import is_solid
from ovule.core.drawing.svg.coverage import covers
from ovule.core.genome import BIAS, Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import BACKGROUND, Role
from ovule.core.parts.frames import Coordinates
from ovule.core.parts.paints import add_paint


def add_ground(genes: Builder, fill: Paint | Gradient, page: Coordinates) -> None:
    ground = genes.add(Activation.IDENTITY, {BIAS: 1.0}, BACKGROUND, Role.GROUND, label="cover")
    if isinstance(fill, Paint):
        add_paint(genes, ground, BACKGROUND, fill)
        return
    for share, paint in add_gradient(genes, BACKGROUND, fill, page):
        add_paint(genes, add_shaded(genes, BACKGROUND, ground, share), BACKGROUND, paint[:3])


def sky_among(items: tuple[Item, ...], page: Page) -> tuple[Shape, Gradient] | None:
    """The bottom shape and its gradient, if that hides all the page and others lie on it."""
    shapes = shapes_in(items)
    if len(shapes) < 2 or not isinstance(fill := (bottom := shapes[0]).fill, Gradient):
        return None
    around = [*takewhile(lambda item: item is not bottom, walk(items)), bottom]
    is_plain = all((each.opacity, each.regularity, each.mask) == (1, PLAIN, ()) for each in around)
    is_sky = is_plain and is_solid(bottom) and not bottom.stroke and covers(bottom, page)
    return (bottom, fill) if is_sky else None
