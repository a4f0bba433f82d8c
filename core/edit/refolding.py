"""Drawing parts afresh, in another place or with other copies, from the genes that they have."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ovule.core.compiler.folds import FoldSite, instances_of
from ovule.core.drawing import Gradient, Paint, Shape
from ovule.core.drawing.copies import Placed
from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Stop
from ovule.core.drawing.outlines import Matrix, Outline, Subpath
from ovule.core.drawing.shapes import frame_of
from ovule.core.edit.cloning import clone
from ovule.core.edit.footprints import Footprint
from ovule.core.edit.layers import erase, handed_on, lay
from ovule.core.edit.placement import Copying, Placement, all_copies
from ovule.core.edit.rigid import read_through
from ovule.core.genome import BIAS, Genome, Link, Node
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import fresh_ids, prune, renamed
from ovule.core.genome.roles import FOLDING, PAGE, Role
from ovule.core.genome.validation import check_size
from ovule.core.parts.frames import Coordinates
from ovule.core.parts.stack import links_from_entry
from ovule.core.parts.structure import Frame, Structure

_COUNTED = Role.U, Role.V, Role.VISIBLE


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


def refolded(structure: Structure, layouts: Sequence[Layout]) -> Genome:
    """The picture with some of its parts laid out anew."""
    genes, first_ids = Builder(structure.genome), dict[str, str]()
    for batch in _batches(structure, layouts):
        first_ids |= _draw(genes, structure, batch)
    _share_twins(genes, structure)
    parts = {layout.footprint.part for layout in layouts}
    erase(genes, [n.id for n in structure.with_role[Role.VISIBLE] if n.part in parts], parts)
    genome = prune(genes.genome())
    left = {n.id for n in genome.nodes if n.part in parts and n.id in structure.nodes}
    left -= {n.id for n in structure.with_role[Role.UNCOVERED]}
    nodes = tuple([handed_on(node) if node.id in left else node for node in genome.nodes])
    # With their old ids, the genes still line up with those of relatives.
    alive = {node.id for node in nodes}
    ids = {new: old for old, new in first_ids.items() if old in left or old not in alive}
    ids |= fresh_ids([name for name in first_ids if name in left], genome)
    return renamed(replace(genome, nodes=nodes), ids)


def draw_again(
    genes: Builder, structure: Structure, layouts: Sequence[Layout], retag: Callable[[Node], Node]
) -> None:
    """Draw parts once more, as other parts, just beneath themselves."""
    for batch in _batches(structure, layouts):
        _draw(genes, structure, batch, retag)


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


def _draw(
    genes: Builder,
    structure: Structure,
    batch: list[Layout],
    retag: Callable[[Node], Node] = lambda node: node,
) -> dict[str, str]:
    """New layers, beneath the old. Returns the ids of each part's first instance by the old."""
    base, copyings = batch[0].base, batch[0].copyings
    originals = [
        Placed(shape, (each.matrix @ matrix_of(frame_of(shape)))[np.newaxis])
        for each in batch
        for shape in [_stand_in(each.footprint)]
    ]
    entry = batch[0].placement.instance.exit
    beneath = links_from_entry(genes, entry)
    drawn, first_ids = Counter[str](), dict[str, str]()
    outer = Coordinates({base.x: 1.0}, {base.y: 1.0})
    for copy in folded_frames(genes, outer, copyings, originals):
        for layout in batch:
            if (part := layout.footprint.part) in copy.names:
                ids = _lay(genes, structure, layout, copy, entry, drawn[part], retag)
                first_ids |= {} if drawn[part] else ids
                entry, drawn[part] = ids[layout.placement.instance.exit], drawn[part] + 1
        check_size(len(genes.nodes), len(genes.links))
    genes.rewire(beneath, source=entry)
    return first_ids


def _lay(
    genes: Builder,
    structure: Structure,
    layout: Layout,
    copy: Copy,
    entry: str,
    number: int,
    renaming: Callable[[Node], Node],
) -> dict[str, str]:
    placement = layout.placement

    def retag(node: Node) -> Node:
        if node.role in (Role.X, Role.Y):
            return handed_on(node)
        return renaming(replace(node, instance=number) if node.role in _COUNTED else node)

    ids = lay(genes, structure, placement.instance, entry, retag)
    frame = copy.frame.mapped(np.linalg.inv(layout.matrix).tolist())
    if layout.base != placement.base:
        frame = _bent(genes, structure, layout, frame)
    for name, line in placement.lines.items():
        old = [i for s, i in genes.into(ids[name]).items() if s in placement.coordinates]
        labels = {genes.links[index].source: genes.links[index].label for index in old}
        genes.cut(old)
        for source, weight in frame.line(*line).items():
            genes.feed(ids[name], {source: weight}, labels.get(source, "slant"))
    part = renaming(structure.nodes[placement.instance.exit]).part
    for name in [ids[each] for each in placement.instance.visible]:
        gates = placement.coordinates - {entry}
        genes.cut([index for source, index in genes.into(name).items() if source in gates])
        for gate in dict.fromkeys(copy.gates):
            genes.join(Link(gate, name, 1.0, True, part, "opacity"))
    return ids


def _bent(genes: Builder, structure: Structure, layout: Layout, frame: Coordinates) -> Coordinates:
    """A copy of all that lies between the page and a part's module, on another frame."""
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


def _share_twins(genes: Builder, structure: Structure) -> None:
    """Let new nodes of the page that compute the same be one."""
    new = {node.id: node for node in genes.nodes[len(structure.nodes) :] if node.part == PAGE}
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


@lru_cache(maxsize=256)
def _stand_in(footprint: Footprint) -> Shape:
    """A shape that reaches as far as the part does, in its colours, for finding its cells."""
    paints = footprint.structure.shapes[footprint.part].paints
    stops = tuple(Stop(0.0, Paint(*paint.rgb)) for paint in paints)
    fill = Gradient(stops * 2, (1, 0, 0, 0, 1, 0)) if stops else Paint(0, 0, 0)
    return Shape(
        Outline((Subpath.straight(footprint.painted_hull, True),)), fill, name=footprint.part
    )
