"""Drawing parts afresh, in another place or with other copies, from the genes that they have."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from ovule.core.compiler.folds import FoldSite, instances_of
from ovule.core.drawing import Gradient, Paint, Shape
from ovule.core.drawing.copies import Placed
from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Stop
from ovule.core.drawing.outlines import Matrix, Outline, Subpath
from ovule.core.drawing.shapes import frame_of
from ovule.core.edit.blanks import Blank, Plan, lay_blanks, relaid
from ovule.core.edit.cloning import clone
from ovule.core.edit.footprints import Footprint, once_for_each
from ovule.core.edit.layers import handed_on
from ovule.core.edit.placement import Copying, Placement, all_copies
from ovule.core.edit.rigid import read_through
from ovule.core.genome import BIAS, Genome, Link, Node
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import prune
from ovule.core.genome.roles import FOLDING, PAGE, Role
from ovule.core.genome.validation import check_size
from ovule.core.parts.frames import Coordinates
from ovule.core.parts.structure import Frame, Structure


class Layout(NamedTuple):
    """Where a part is to go: a map for its drawn copy, and its copies. Both in `base`."""

    footprint: Footprint
    placement: Placement
    matrix: Matrix
    copyings: tuple[Copying, ...]

    @property
    def base(self) -> Frame:
        page = self.footprint.structure.page
        return page if page and self.footprint.takes_the_bends else self.placement.base


class Copy(NamedTuple):
    """A frame in which to draw the parts called `names`, wherever all `gates` are 1."""

    frame: Coordinates
    gates: tuple[str, ...]
    names: frozenset[str]


class _Place(NamedTuple):
    """Where one instance of a part goes."""

    layout: Layout
    frame: Coordinates
    gates: tuple[str, ...]

    @property
    def key(self) -> object:
        """Equal for instances that lie in the same frame."""
        return self.layout.placement.base, *[frozenset(axis.items()) for axis in self.frame[:2]]


def refolded(structure: Structure, layouts: Sequence[Layout]) -> Genome:
    """The picture with some of its parts laid out anew."""
    batches, scratch = list(_batches(structure, layouts)), Builder(Genome((), (), ()))
    numbers: dict[object, int] = {}
    plans = tuple(_plan(batch, _places(scratch, batch), numbers) for batch in batches)
    blanks, laid = relaid(structure, plans)
    genes, bent = blanks.copy(), dict[object, Coordinates]()
    for batch, own in zip(batches, laid, strict=True):
        _connect(genes, _places(genes, batch), own, bent)
    _share_twins(genes, [name for own in laid for blank in own for name in blank.of_the_page])
    return prune(genes.genome())


def draw_again(
    genes: Builder, structure: Structure, layouts: Sequence[Layout], retag: Callable[[Node], Node]
) -> None:
    """Draw parts once more, as other parts, just beneath themselves."""
    bent: dict[object, Coordinates] = {}
    for batch in _batches(structure, layouts):
        places = _places(genes, batch)
        _connect(genes, places, lay_blanks(genes, _plan(batch, places, {}), {}, retag), bent)


def folded_frames(
    genes: Builder, base: Coordinates, copyings: Sequence[Copying], originals: list[Placed]
) -> Iterator[Copy]:
    """What it takes to draw all the copies of `originals`, topmost first."""
    lines: dict[object, str] = {}
    for name in {target for axis in (*base.x, *base.y) for target in genes.out_of(axis)}:
        if (node := genes.node(name)) and node.role is Role.MIRROR:
            key = node.activation, frozenset(genes.inputs(name).items())
            lines[key] = min(name, lines.get(key, name))

    def fold(copy: Copy, depth: int) -> Iterator[Copy]:
        if not depth:
            yield copy
            return
        copying = copyings[depth - 1]
        inner = (copying.space @ all_copies(copyings[: depth - 1]))[:, np.newaxis]
        placed = [
            Placed(shape, (inner @ matrices).reshape(-1, 3, 3))
            for shape, matrices in originals
            if shape.name in copy.names
        ]
        frame = copy.frame.mapped(copying.space.tolist())
        site = FoldSite(genes, originals[0].shape.name, PAGE, frame, lines)
        back = np.linalg.inv(copying.space).tolist()
        for frame, gates, names in instances_of(copying.step, placed, site):
            yield from fold(Copy(frame.mapped(back), copy.gates + gates, names), depth - 1)

    return fold(Copy(base, (), frozenset(each.shape.name for each in originals)), len(copyings))


def _batches(structure: Structure, layouts: Sequence[Layout]) -> Iterator[list[Layout]]:
    """Neighbours in the stack that were copied as a group, and still are. The topmost first."""
    by_part = {layout.footprint.part: layout for layout in layouts}
    if not structure.stack:
        yield from ([layout] for layout in layouts)
        return

    def kind(part: str) -> object:
        if not (layout := by_part.get(part)):
            return None
        frame = layout.placement.instance.surface.frame
        above = structure.upstream(frame.x) | structure.upstream(frame.y)
        folds = {structure.nodes[n].part for n in above if structure.role(n) in FOLDING}
        steps = [(each.copies, each.matrix(1).round(6).tolist()) for each in layout.copyings]
        covers = [w for n in layout.placement.instance.shares for w in _fadings(structure, n)]
        return layout.base, folds, steps, min(covers)

    drawn = {layout.placement.instance.exit for layout in layouts}
    order = [
        each.part for each in structure.stack if each.part not in by_part or each.exit in drawn
    ]
    for key, parts in groupby(order, kind):
        if key:
            yield [by_part[part] for part in parts]


def _fadings(structure: Structure, name: str) -> list[float]:
    return [*structure.inputs(name).values()] if structure.role(name) is Role.UNCOVERED else []


def _places(genes: Builder, batch: list[Layout]) -> list[_Place]:
    """One for each instance, topmost first. The folds that they need are added to `genes`."""
    base = batch[0].base
    originals = [
        Placed(shape, (each.matrix @ frame)[np.newaxis])
        for each in batch
        for shape, frame in [_stand_in(each.footprint)]
    ]
    backs = np.linalg.inv([each.matrix for each in batch]).round(12).tolist()
    outer = Coordinates({base.x: 1.0}, {base.y: 1.0})
    return [
        _Place(layout, copy.frame.mapped(back), copy.gates)
        for copy in folded_frames(genes, outer, batch[0].copyings, originals)
        for layout, back in zip(batch, backs, strict=True)
        if layout.footprint.part in copy.names
    ]


def _plan(batch: list[Layout], places: list[_Place], numbers: dict[object, int]) -> Plan:
    """`numbers` holds those that frames have got so far."""
    instances = [(p.layout.footprint, numbers.setdefault(p.key, len(numbers))) for p in places]
    return Plan(batch[0].placement.instance.exit, tuple(instances))


def _connect(
    genes: Builder, places: list[_Place], blanks: list[Blank], bent: dict[object, Coordinates]
) -> None:
    """Give each blank its frame and its gates. `bent` holds the frames that are made so far."""
    for place, blank in zip(places, blanks, strict=True):
        layout, frame, gates = place
        if layout.base != layout.placement.base:
            if (key := place.key) not in bent:
                bent[key] = _bent(genes, layout, frame)
            frame = bent[key]
        for name, part, line, labels in blank.readers:
            for source, weight in frame.line(*line).items():
                genes.join(Link(source, name, weight, True, part, labels.get(source, "slant")))
        for name, gate in product(blank.visible, dict.fromkeys(gates)):
            genes.join(Link(gate, name, 1.0, True, blank.part, "opacity"))
    check_size(len(genes.nodes), len(genes.links))


def _bent(genes: Builder, layout: Layout, frame: Coordinates) -> Coordinates:
    """A copy of all that lies between the page and a part's module, on another frame."""
    structure = layout.footprint.structure
    (x, y, _), aliases = layout.placement.base, dict(zip(layout.base, "xy", strict=False))
    between = (structure.upstream(x) | structure.upstream(y)) - aliases.keys()
    ids = clone(
        genes,
        [node for node in structure.genome.nodes if node.id in between],
        lambda node: node if node.role in (Role.BEND, Role.POLAR) else handed_on(node),
    )
    outside = {*aliases, *structure.genome.inputs} - {BIAS}
    links = [i for new in ids.values() for s, i in genes.into(new).items() if s in outside]
    read_through(genes, links, frame, aliases)
    return Coordinates({ids[x]: 1.0}, {ids[y]: 1.0})


def _share_twins(genes: Builder, laid: list[str]) -> None:
    """Let new nodes of the page that compute the same be one."""
    nodes = *genes.nodes[len(genes.base.nodes) :], *map(genes.node, laid)
    new = {node.id: node for node in nodes if node and node.part == PAGE}
    firsts: dict[object, str] = {}

    @cache
    def first(name: str) -> str:
        if name not in new:
            return name
        inputs = frozenset((first(s), round(w, 10)) for s, w in genes.inputs(name).items())
        return firsts.setdefault((new[name].activation, new[name].combine, inputs), name)

    for name, twin in [(name, first(name)) for name in new]:
        if twin != name and genes.out_of(name).keys().isdisjoint(genes.out_of(twin)):
            genes.rewire(genes.out_of(name).values(), source=twin)


@once_for_each
def _stand_in(footprint: Footprint) -> tuple[Shape, Matrix]:
    """For finding a part's cells: a shape that reaches as far, in its colours, and its frame."""
    paints = footprint.structure.shapes[footprint.part].paints
    stops = tuple(Stop(0.0, Paint(*paint.rgb)) for paint in paints)
    fill = Gradient(stops * 2, (1, 0, 0, 0, 1, 0)) if stops else Paint(0, 0, 0)
    outline = Outline((Subpath.straight(footprint.painted_hull, True),))
    shape = Shape(outline, fill, name=footprint.part)
    return shape, matrix_of(frame_of(shape))
