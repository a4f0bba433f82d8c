"""The walk over a drawing that turns modules, regularities and shapes into genes."""

from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from ovule.core.compiler.contacts import with_attachments
from ovule.core.compiler.ellipses import add_ellipse
from ovule.core.compiler.folds import FoldSite, instances_of
from ovule.core.drawing import Drawing, Group, Item, Page
from ovule.core.drawing.approximation import approximated
from ovule.core.drawing.copies import CopyStep, copied, steps_of
from ovule.core.drawing.model import Shape, rebuilt, shapes_in, walk
from ovule.core.drawing.naming import with_unique_names
from ovule.core.drawing.shapes import frame_of, paints_in, rescaled
from ovule.core.errors import OvuleError
from ovule.core.genome import BIAS, Activation, Genome, Part
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import BACKGROUND, PAGE, Role
from ovule.core.genome.validation import check_size
from ovule.core.parts.frames import INPUTS, Coordinates, add_module_frame
from ovule.core.parts.paints import add_paint, with_channels
from ovule.core.parts.stack import add_fade, add_layer, links_from_entry

_INVISIBLE_RADIUS = 1e-6


def compile_drawing(drawing: Drawing, attach: bool = True) -> Genome:
    """A CPPN that paints `drawing`, with copies sharing genes and every gene named by its part.

    A preview can do without `attach`, which finds the part that each is attached to.
    """
    # Naming drops empty groups, which must not put the namesakes out of step.
    drawing = approximated(replace(drawing, items=rebuilt(drawing.items, lambda shape: shape)))
    page, unique = drawing.page, with_unique_names(drawing)
    half = max(page.width, page.height) / 2
    scale, (x, y) = 1 / half, page.centre
    items = rebuilt(rescaled(unique.items, scale, -x * scale, -y * scale), _unless_invisible)
    width, height = page.width / half, page.height / half
    page = Page(-width / 2, -height / 2, width, height)
    paints = [drawing.background, *paints_in(items)]
    is_grey = all(paint.red == paint.green == paint.blue for paint in paints)

    blank = Genome((), (), (), aspect=drawing.page.width / drawing.page.height)
    genes = Builder(
        with_channels(replace(blank, parts=(Part(BACKGROUND),)), "grey" if is_grey else "rgb")
    )
    frame = add_module_frame(genes, PAGE, INPUTS, 0)
    ground = genes.add(Activation.IDENTITY, {BIAS: 1.0}, BACKGROUND, Role.GROUND, label="cover")
    add_paint(genes, ground, BACKGROUND, drawing.background)
    add_items(genes, items, page, frame)

    pairs = zip(walk(unique.items), walk(drawing.items), strict=True)
    namesakes = {new.name: old.name for new, old in pairs if new.name != old.name}
    parts = [replace(part, namesake=namesakes.get(part.name, "")) for part in genes.parts]
    genome = genes.genome(parts=tuple(parts))
    return with_attachments(genome, items, page) if attach else genome


def add_items(genes: Builder, items: tuple[Item, ...], page: Page, frame: Coordinates) -> None:
    """Draw items on top of a drawn picture, as new parts. Their names must be free.

    They and `page` are in the units of `frame`, which may be another part's.
    """
    beneath = links_from_entry(genes, BIAS)
    construction = _Construction(genes, page)
    construction.draw_all(items, _Scope(frame, PAGE))
    genes.rewire(beneath, source=construction.uncovered)
    genes.parts += tuple(_parts(items, ""))


class _Scope(NamedTuple):
    """What an item inherits. `names`, if given, are the only shapes that this instance draws."""

    frame: Coordinates
    module: str
    gates: tuple[str, ...] = ()
    names: frozenset[str] | None = None
    opacity: float = 1.0


class _Construction:
    """Draws from the top down."""

    def __init__(self, genes: Builder, page: Page) -> None:
        self.genes, self.page, self.uncovered = genes, page, BIAS
        self._instances: Counter[str] = Counter()
        self._lines: dict[object, str] = {}

    def draw_all(self, items: tuple[Item, ...], scope: _Scope) -> None:
        for item in reversed(items):
            names = (shape.name for shape in shapes_in([item]))
            if scope.names is not None and scope.names.isdisjoint(names):
                continue
            inner = scope
            if isinstance(item, Group):
                frame = add_module_frame(self.genes, item.name, scope.frame, self._instance(item))
                inner = scope._replace(frame=frame, module=item.name)
            self._copy(item, steps_of(item.regularity, self.page), inner)

    def _copy(self, item: Item, steps: list[CopyStep], scope: _Scope) -> None:
        """Undo the steps from the last to the first, then draw the original."""
        if not steps:
            self._draw(item, scope)
            return
        originals = [
            placed
            for placed in copied(item, self.page, steps[:-1])
            if scope.names is None or placed.shape.name in scope.names
        ]
        site = FoldSite(self.genes, item.name, scope.module, scope.frame, self._lines)
        for frame, gates, names in instances_of(steps[-1], originals, site):
            inner = scope._replace(frame=frame, gates=scope.gates + gates, names=names)
            self._copy(item, steps[:-1], inner)

    def _draw(self, item: Item, scope: _Scope) -> None:
        genes, since = self.genes, self.uncovered
        scope = scope._replace(opacity=scope.opacity * item.opacity)
        if isinstance(item, Group):
            self.draw_all(item.items, scope)
        else:
            instance = self._instance(item)
            for masks, paint, name in add_ellipse(genes, item, scope.frame, instance):
                factors = dict.fromkeys([*masks, *scope.gates], 1.0) | {masks[0]: paint.alpha}
                layer = add_layer(genes, item.name, factors, self.uncovered, instance)
                rgb = [scope.opacity * level for level in paint[:3]]
                add_paint(genes, layer.visible, item.name, rgb, name)
                self.uncovered = layer.exit
        if item.opacity < 1:
            self.uncovered = add_fade(genes, item.name, self.uncovered, since, item.opacity).exit
        try:
            check_size(len(genes.nodes), len(genes.links))
        except OvuleError as error:
            raise OvuleError(
                f"{error}; draw fewer ellipses, or fewer copies that overlap"
            ) from None

    def _instance(self, item: Item) -> int:
        self._instances[item.name] += 1
        return self._instances[item.name] - 1


def _unless_invisible(shape: Shape) -> Shape | None:
    return shape if min(frame_of(shape)[2:4]) > _INVISIBLE_RADIUS else None


def _parts(items: tuple[Item, ...], module: str) -> list[Part]:
    parts = []
    for item in items:
        parts.append(Part(item.name, module))
        if isinstance(item, Group):
            parts += _parts(item.items, item.name)
    return parts
