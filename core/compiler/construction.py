"""The walk over a drawing that turns modules, regularities and ellipses into genes."""

from typing import NamedTuple

from msgspec.structs import replace

from ovule.core.compiler.coats import coats_of
from ovule.core.compiler.folds import Site, readings_of
from ovule.core.compiler.genes import Frame, Genes
from ovule.core.compiler.stacking import Stack
from ovule.core.drawing import Drawing, Ellipse, Group, Item, Oval, Page
from ovule.core.drawing.copies import Step, place, steps_of
from ovule.core.drawing.model import ellipses, walk
from ovule.core.drawing.naming import with_unique_names
from ovule.core.genome import BIAS, Activation, Genome, Part
from ovule.core.genome.roles import BACKGROUND, PAGE, Role

_INVISIBLE_RADIUS = 1e-6


def compile_drawing(drawing: Drawing) -> Genome:
    """A CPPN that paints `drawing`, with copies sharing genes and every gene named by its part."""
    page, unique = drawing.page, with_unique_names(drawing)
    half = max(page.width, page.height) / 2
    items = _rescaled(unique.items, page, half)
    width, height = page.width / half, page.height / half
    construction = _Construction(Page(-width / 2, -height / 2, width, height))
    frame = construction.module_frame(PAGE, Frame({"x": 1.0}, {"y": 1.0}, BIAS))
    construction.draw_all(items, _Context(frame, PAGE))
    colour, outputs = construction.stack.finish(drawing.background)
    nodes, links = tuple(construction.genes.nodes), tuple(construction.genes.links)
    construction.genes.check_size()
    pairs = zip(walk(unique.items), walk(drawing.items), strict=True)
    namesakes = {new.name: old.name for new, old in pairs if new.name != old.name}
    parts = (Part(BACKGROUND), *_parts(items, "", namesakes))
    return Genome(nodes, links, outputs, colour, page.width / page.height, parts)


class _Context(NamedTuple):
    """What an item inherits. `names`, if given, are the only ellipses that this reading draws."""

    frame: Frame
    module: str
    gates: tuple[str, ...] = ()
    names: frozenset[str] | None = None
    opacity: float = 1.0


class _Construction:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.genes = Genes()
        self.stack = Stack(self.genes)

    def module_frame(self, part: str, outer: Frame) -> Frame:
        """A module's own x, y and bias, so that one weight acts on all its members."""
        add, identity = self.genes.add, Activation.IDENTITY
        x = add(part, Role.X, identity, outer.x, "width", {outer.bias: "left or right"})
        y = add(part, Role.Y, identity, outer.y, "height", {outer.bias: "up or down"})
        bias = add(part, Role.BIAS, identity, {outer.bias: 1.0}, "spread")
        return Frame({x: 1.0}, {y: 1.0}, bias)

    def draw_all(self, items: tuple[Item, ...], context: _Context) -> None:
        for item in reversed(items):
            names = [ellipse.name for ellipse in ellipses([item])]
            if context.names is not None and context.names.isdisjoint(names):
                continue
            inner = context
            if isinstance(item, Group):
                frame = self.module_frame(item.name, context.frame)
                inner = context._replace(frame=frame, module=item.name)
            self._copy(item, steps_of(item.regularity, self.page), inner)

    def _copy(self, item: Item, steps: list[Step], context: _Context) -> None:
        """Undo the steps from the last to the first, then draw the original."""
        if not steps:
            self._draw(item, context)
            return
        originals = [
            placed
            for placed in place(item, self.page, steps[:-1])
            if context.names is None or placed.ellipse.name in context.names
        ]
        site = Site(self.genes, item.name, context.module, context.frame)
        for frame, gates, names in readings_of(steps[-1], originals, site):
            inner = context._replace(frame=frame, gates=context.gates + gates, names=names)
            self._copy(item, steps[:-1], inner)

    def _draw(self, item: Item, context: _Context) -> None:
        since = self.stack.uncovered
        context = context._replace(opacity=context.opacity * item.opacity)
        if isinstance(item, Group):
            self.draw_all(item.items, context)
        else:
            for coat in coats_of(self.genes, item, context.frame):
                self.stack.lay(item.name, coat, context.gates, context.opacity)
        if item.opacity < 1:
            self.stack.fade(item.name, since, item.opacity)


def _rescaled(items: tuple[Item, ...], page: Page, half: float) -> tuple[Item, ...]:
    """The items that paint something, in units in which the page's longer side spans −1 to 1."""
    x, y = page.centre
    result: list[Item] = []
    for item in items:
        repeat, centre = item.regularity.repeat, item.regularity.centre
        regularity = replace(
            item.regularity,
            repeat=repeat and replace(repeat, spacing=repeat.spacing / half),
            centre=centre and ((centre[0] - x) / half, (centre[1] - y) / half),
        )
        if isinstance(item, Ellipse):
            cx, cy, rx, ry, angle = item.oval
            oval = Oval((cx - x) / half, (cy - y) / half, rx / half, ry / half, angle)
            if min(oval.rx, oval.ry) > _INVISIBLE_RADIUS:
                width = item.stroke_width / half
                result.append(replace(item, oval=oval, stroke_width=width, regularity=regularity))
        elif members := _rescaled(item.items, page, half):
            result.append(replace(item, items=members, regularity=regularity))
    return tuple(result)


def _parts(items: tuple[Item, ...], module: str, namesakes: dict[str, str]) -> list[Part]:
    parts = []
    for item in items:
        parts.append(Part(item.name, module, namesakes.get(item.name, "")))
        if isinstance(item, Group):
            parts += _parts(item.items, item.name, namesakes)
    return parts
