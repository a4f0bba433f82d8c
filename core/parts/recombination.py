"""Pictures made from the parts of two others."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from ovule.core.genome import BIAS, Genome, Link, Node, Part
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import reachable
from ovule.core.genome.roles import BACKGROUND, Role
from ovule.core.parts.stack import STACK_ROLES, chain
from ovule.core.parts.structure import Layer, Structure

T = TypeVar("T")


class Recombination:
    """Two pictures with the same outputs, read once for all that is made of them."""

    def __init__(self, first: Structure, second: Structure) -> None:
        self._pair = first, second
        self._nodes = second.nodes | first.nodes
        self._order = [*first.nodes | second.nodes]
        self._records = [{part.name: part for part in each.genome.parts} for each in self._pair]
        self._holders = {
            name: [part.module] for each in self._records for name, part in each.items()
        }
        self._names = _merged([*self._records[0]], [*self._records[1]])
        self._stacking = [
            {node.id for role in STACK_ROLES for node in each.with_role[role]}
            for each in self._pair
        ]
        self._plain = [*map(_plain_nodes, self._pair, self._stacking)]
        # Shares add up to 1 only if they are parted in the same way.
        mixes = [{node.id for node in each.with_role[Role.MIX]} for each in self._pair]
        painted = {paint.part for paint in first.paints} & {paint.part for paint in second.paints}
        self._free_paints = painted if mixes[0] == mixes[1] else set()

    def differing(self) -> list[str]:
        """The parts and free nodes whose side matters, in the order of their genes."""
        own, other = map(_owned_genes, self._pair)
        shared = {*own} & {*other}
        owners = dict.fromkeys(gene[0] for gene in (*own, *other) if gene not in shared)
        # A free node comes from whichever has it.
        lone = self._pair[0].nodes.keys() ^ self._pair[1].nodes.keys()
        return [name for name in owners if name not in lone or self._nodes[name].part]

    def genome(self, side_of: Callable[[str], int]) -> Genome:
        """Each part, and each free node, from the first picture (0) or the second (1).

        A part is left out if its side lacks it. Layers that only the second has go beneath the
        layer that was above them, or beneath all of the first's.
        """
        records, layers = self._records, _merged_stack(*self._pair, side_of)
        nodes, links = self._inherited(side_of, layers)
        kept = reachable([node.part for node in nodes], self._holders)
        names = [name for name in self._names if name in kept]
        parts = [records[side_of(n)].get(n) or records[1 - side_of(n)][n] for n in names]
        known = {"", *names}
        parts = [p if p.attached_to in known else replace(p, attached_to="") for p in parts]
        genome = replace(self._pair[0].genome, nodes=nodes, links=links, parts=tuple(parts))
        if not layers:
            return genome
        chain(genes := Builder(genome), layers)
        return genes.genome()

    def _inherited(
        self, side_of: Callable[[str], int], layers: list[Layer]
    ) -> tuple[tuple[Node, ...], tuple[Link, ...]]:
        """The genes that the outputs need. With `layers`, less the links that stack those."""
        pair, first = self._pair, self._pair[0].genome
        stacked = {name for layer in layers for name in (layer.exit, layer.visible) if name}
        unstacked = [each - stacked for each in self._stacking]
        shown = {layer.part for layer in layers}

        def paint_side(part: str) -> int:
            return side_of(part) if layers or part in self._free_paints else 0

        def links_into(name: str, side: int) -> list[Link]:
            own = pair[side]
            links = own.incoming[name]
            if not layers:
                return links
            if own.role(name) is Role.AURA:  # Or a part that is gone would still glow.
                return [link for link in links if _framed_parts(own, link.source) <= shown]
            if name in stacked:
                links = [
                    k
                    for k in links
                    if k.source != BIAS and own.role(k.source) is not Role.UNCOVERED
                ]
            return [link for link in links if link.source not in unstacked[side]]

        chosen: dict[str, Node] = {}
        links: list[Link] = []
        pending = [*first.outputs, *[layer.exit for layer in layers]]
        while pending:
            name = pending.pop()
            if name in chosen or name in first.inputs:
                continue
            node = self._nodes[name]
            side = 0 if not layers and node.role in STACK_ROLES else side_of(node.part or name)
            side = side if name in pair[side].nodes else 1 - side
            chosen[name] = pair[side].nodes[name]
            if name in self._plain[side] and name not in stacked:
                links += pair[side].incoming[name]
                pending += pair[side].sources[name]
                continue
            if node.role is Role.CHANNEL:
                both = [k for s in (0, 1) for k in links_into(name, s) if paint_side(k.part) == s]
                kept = [*{link.source: link for link in both}.values()]
            else:
                kept = links_into(name, side)
            links += kept
            pending += [link.source for link in kept]
        return tuple([chosen[name] for name in self._order if name in chosen]), tuple(links)


def _plain_nodes(structure: Structure, stacking: set[str]) -> set[str]:
    """Those that keep all their links, whatever else is chosen."""
    return {
        node.id
        for node in structure.genome.nodes
        if node.role not in (Role.AURA, Role.CHANNEL)
        and stacking.isdisjoint(structure.sources[node.id])
    }


def _owned_genes(structure: Structure) -> list[tuple[str, Part | Node | Link]]:
    """Each gene and record, with the part or free node whose side decides it."""
    genes: list[tuple[str, Part | Node | Link]] = [(p.name, p) for p in structure.genome.parts]
    for node in structure.genome.nodes:
        owner, is_channel = node.part or node.id, node.role is Role.CHANNEL
        genes.append((owner, node))
        genes += [(k.part if is_channel else owner, k) for k in structure.incoming[node.id]]
    return genes


def _merged(first: Sequence[T], second: Sequence[T]) -> list[T]:
    """`first`, with each further item of `second` after the one that it follows there."""
    known, before = set(first), None
    following: dict[T | None, list[T]] = {}
    for item in second:
        if item in known:
            before = item
        else:
            following.setdefault(before, []).append(item)
    ahead = following.get(None, [])
    merged = [each for item in first for each in (item, *following.get(item, ()))]
    return [*merged, *ahead] if before is None else [*ahead, *merged]


def _merged_stack(
    first: Structure, second: Structure, side_of: Callable[[str], int]
) -> list[Layer]:
    if not (first.stack and second.stack):
        return []
    stacks = [{layer.exit: layer for layer in each.stack[:-1]} for each in (first, second)]
    either = stacks[1] | stacks[0]
    order = _merged([*stacks[0]], [*stacks[1]])
    layers = [layer for key in order if (layer := stacks[side_of(either[key].part)].get(key))]
    return [*layers, (first, second)[side_of(BACKGROUND)].stack[-1]]


def _framed_parts(structure: Structure, name: str) -> set[str]:
    """Those whose frames a node reads."""
    return {
        structure.nodes[n].part for n in structure.upstream(name) if structure.role(n) is Role.U
    }
