"""New layers for parts, which as yet read no coordinates.

Laying them is most of the work of refolding, and is the same wherever the parts then go.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ovule.core.edit.footprints import Footprint, once_for_each
from ovule.core.edit.layers import erase, handed_on, lay
from ovule.core.edit.placement import Line
from ovule.core.genome import Node
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import fresh_ids, prune, reachable, renamed
from ovule.core.genome.roles import PAGE, Role
from ovule.core.genome.validation import check_size
from ovule.core.parts.stack import links_from_entry
from ovule.core.parts.structure import Structure

_COUNTED = Role.U, Role.V, Role.VISIBLE


class Plan(NamedTuple):
    """What to lay on what `entry` leaves, topmost first: a part, and the number of its frame."""

    entry: str
    instances: tuple[tuple[Footprint, int], ...]


class Reader(NamedTuple):
    """A node that is to read `line` of a frame, and what its links were called, by source."""

    node: str
    part: str
    line: Line
    labels: dict[str, str]


class Blank(NamedTuple):
    part: str
    ids: dict[str, str]
    """Its nodes, by those that they are copies of."""
    readers: list[Reader]
    visible: list[str]
    of_the_page: list[str]
    """Its copies of the page's bends."""

    def renamed(self, ids: Mapping[str, str]) -> "Blank":
        """Without the nodes that have no new id."""
        return Blank(
            self.part,
            {old: ids[new] for old, new in self.ids.items() if new in ids},
            [each._replace(node=ids[each.node]) for each in self.readers if each.node in ids],
            [ids[name] for name in self.visible if name in ids],
            [ids[name] for name in self.of_the_page if name in ids],
        )


def lay_blanks(
    genes: Builder,
    plan: Plan,
    bends: dict[object, str],
    renaming: Callable[[Node], Node] = lambda node: node,
) -> list[Blank]:
    """`bends` holds the copies of the page's nodes so far, which those in one frame share."""
    entry, drawn, blanks = plan.entry, Counter[str](), []
    beneath = links_from_entry(genes, entry)
    for footprint, number in plan.instances:
        structure, placement = footprint.structure, footprint.placement
        assert placement
        instance, retag = placement.instance, partial(_retagged, renaming, drawn[footprint.part])
        keys = {name: (number, name, lines) for name, lines in _page_nodes(footprint).items()}
        made = {name: bends[key] for name, key in keys.items() if key in bends}
        ids, readers = lay(genes, structure, instance, entry, retag, made), []
        bends |= {key: ids[name] for name, key in keys.items() if name in ids}
        for name, line in sorted(placement.lines.items()):
            if name in made:
                continue
            old = {s: i for s, i in genes.into(ids[name]).items() if s in placement.coordinates}
            labels = {source: genes.links[index].label for source, index in old.items()}
            readers.append(Reader(ids[name], retag(structure.nodes[name]).part, line, labels))
            genes.cut(old.values())
        visible, gates = [ids[name] for name in instance.visible], placement.coordinates - {entry}
        genes.cut([i for name in visible for s, i in genes.into(name).items() if s in gates])
        part = renaming(structure.nodes[instance.exit]).part
        pages = [new for new in ids.values() if (node := genes.node(new)) and node.part == PAGE]
        blanks.append(Blank(part, ids, readers, visible, pages))
        entry = ids[instance.exit]
        drawn[footprint.part] += 1
        check_size(len(genes.nodes), len(genes.links))
    genes.rewire(beneath, source=entry)
    return blanks


@lru_cache(maxsize=8)
def relaid(structure: Structure, plans: tuple[Plan, ...]) -> tuple[Builder, list[list[Blank]]]:
    """The picture with blanks in place of the parts' layers. Edit only a copy of the builder.

    Kept for a while, as the plans seldom change during a drag.
    """
    genes, bends = Builder(structure.genome), dict[object, str]()
    laid = [lay_blanks(genes, plan, bends) for plan in plans]
    footprints = {each for plan in plans for each, _ in plan.instances}
    parts = {each.part for each in footprints}
    erase(genes, [n.id for n in structure.with_role[Role.VISIBLE] if n.part in parts], parts)

    # The blanks will read these, perhaps through a mirror line that is there already.
    axes = {axis for each in footprints if each.placement for axis in each.placement.base[:2]}
    axes |= {*(structure.page or ())[:2]}
    lines = {n for a in axes for n in structure.targets[a] if structure.role(n) is Role.MIRROR}
    outputs, needed = structure.genome.outputs, reachable(axes | lines, structure.sources)
    genome = prune(genes.genome(outputs=(*outputs, *needed)))

    left = {n.id for n in genome.nodes if n.part in parts and n.id in structure.nodes}
    left -= {n.id for n in structure.with_role[Role.UNCOVERED]}
    nodes = tuple([handed_on(node) if node.id in left else node for node in genome.nodes])
    # With their old ids, the genes still line up with those of relatives.
    firsts = {blank.part: blank for own in laid[::-1] for blank in own[::-1]}.values()
    first_ids = {old: new for each in firsts for old, new in each.ids.items() if old not in needed}
    alive = {node.id for node in nodes}
    ids = {new: old for old, new in first_ids.items() if old in left or old not in alive}
    ids |= fresh_ids([name for name in first_ids if name in left], genome, structure.genome)
    genome = renamed(replace(genome, nodes=nodes, outputs=outputs), ids)
    ids = {name: ids.get(name, name) for name in alive}
    return Builder(genome), [[blank.renamed(ids) for blank in own] for own in laid]


@once_for_each
def _page_nodes(footprint: Footprint) -> dict[str, object]:
    """The fields that depend on nothing of the part's own, with the lines that they depend on."""
    structure, placement = footprint.structure, footprint.placement
    assert placement
    fields = placement.instance.fields
    own = {name for name in fields if structure.nodes[name].part != PAGE}
    return {
        name: frozenset(
            (each, tuple(np.round(placement.lines[each], 10).tolist()))
            for each in above & placement.lines.keys()
        )
        for name in fields - own
        if (above := structure.upstream(name)).isdisjoint(own)
    }


def _retagged(renaming: Callable[[Node], Node], number: int, node: Node) -> Node:
    if node.role in (Role.X, Role.Y):
        return handed_on(node)
    return renaming(replace(node, instance=number) if node.role in _COUNTED else node)
