"""Two pictures side by side: whether they are related, and one made from the parts of both."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from ovule.core.genome import BIAS, Genome, Link, Node, Part
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import fresh_ids, reachable, renamed
from ovule.core.genome.roles import BACKGROUND, Role
from ovule.core.parts.stack import STACK_ROLES, chain
from ovule.core.parts.structure import Layer, Structure

T = TypeVar("T")

_LEAST_OVERLAP = 0.5
"""The share of what two pictures are made of that relatives have in common."""
_DRAWN = (
    *(Role.X, Role.Y, Role.BIAS, Role.U, Role.V, Role.GAUSSIAN, Role.MASK, Role.HOLE),
    *(Role.MIRROR, Role.PHASE, Role.REPEAT, Role.TURN, Role.GATE, *STACK_ROLES),
)
"""The roles that a part has from the start. What it has grown since is known by its id alone."""


def are_related(first: Structure, second: Structure) -> bool:
    """By the overlap of their shapes, each with the way it is copied, and of their free nodes."""
    own, theirs = (
        {(name, each.folds(shape.frames[0])) for name, shape in each.shapes.items()}
        | {(node.id, None) for node in each.genome.nodes if not node.part}
        for each in (first, second)
    )
    # What one has grown since they parted says nothing of where they came from.
    grown = {part.name for each in (first, second) for part in each.genome.parts if part.grown}
    own, theirs = ({key for key in each if key[0] not in grown} for each in (own, theirs))
    return 2 * len(own & theirs) >= _LEAST_OVERLAP * (len(own) + len(theirs))


def lined_up(second: Structure, first: Structure) -> Structure:
    """`second`, with `first`'s ids for just those nodes that do the same job in both."""
    own = _by_job(first)
    ids: dict[str, str] = {}
    for names in _by_job(second).values():
        partners = own.pop(_job(second.nodes[names[0]], second, ids), [])
        # Several with one job pair off by their ids if those agree, or else in their order.
        shared = [name for name in names if name in partners]
        agree = len(shared) == min(len(names), len(partners))
        ids |= zip(shared, shared, strict=True) if agree else zip(names, partners, strict=False)
    clashing = [name for name in second.nodes if name in first.nodes and name not in ids]
    ids |= fresh_ids(clashing, first.genome, second.genome)
    ids = {old: new for old, new in ids.items() if old != new}
    return Structure(renamed(second.genome, ids)) if ids else second


def set_apart(guest: Genome, host: Genome) -> Genome:
    """`guest` with ids and part names that `host` does not use. A background stays one."""
    taken, own = (
        {part.name for part in each.parts}
        | {node.part for node in each.nodes}
        | {link.part for link in each.links}
        for each in (host, guest)
    )
    number = 2
    while any(f"{name} {number}" in taken | own for name in own):
        number += 1
    names = {name: f"{name} {number}" for name in own & taken - {"", BACKGROUND}}

    def moved(part: Part) -> Part:
        name, module, namesake, anchor = (
            names.get(each, each)
            for each in (part.name, part.module, part.namesake, part.attached_to)
        )
        namesake = namesake or part.name * (name != part.name)
        return replace(part, name=name, module=module, namesake=namesake, attached_to=anchor)

    hosts = {node.id for node in host.nodes} - {*guest.outputs}
    guest = renamed(guest, fresh_ids([n.id for n in guest.nodes if n.id in hosts], guest, host))
    return replace(
        guest,
        nodes=tuple([replace(node, part=names.get(node.part, node.part)) for node in guest.nodes]),
        links=tuple([replace(link, part=names.get(link.part, link.part)) for link in guest.links]),
        parts=tuple(map(moved, guest.parts)),
    )


def recombined(first: Structure, second: Structure, side_of: Callable[[str], int]) -> Genome:
    """Each part, and each free node, from the first picture (0) or the second (1).

    A part is left out if its side lacks it. Layers that only the second has go beneath the layer
    that was above them, or beneath all of the first's. Both must have the same outputs.
    """
    pair = first, second
    layers = _merged_stack(first, second, side_of)
    nodes, links = _inherited(pair, side_of, layers)
    records = [{part.name: part for part in each.genome.parts} for each in pair]
    holders = {name: [part.module] for each in records for name, part in each.items()}
    kept = reachable([node.part for node in nodes], holders)
    names = [name for name in _merged([*records[0]], [*records[1]]) if name in kept]
    parts = [records[side_of(name)].get(name) or (records[1] | records[0])[name] for name in names]
    known = {"", *names}
    parts = [p if p.attached_to in known else replace(p, attached_to="") for p in parts]
    genes = Builder(replace(first.genome, nodes=nodes, links=links, parts=tuple(parts)))
    chain(genes, layers)
    return genes.genome()


def _by_job(structure: Structure) -> dict[Hashable, list[str]]:
    found = defaultdict(list)
    for node in structure.genome.nodes:
        found[_job(node, structure, {})].append(node.id)
    return found


def _job(node: Node, structure: Structure, ids: dict[str, str]) -> Hashable:
    if node.role is Role.CHANNEL:  # In a cross, it may have come with either parent's page.
        return node.id
    if node.role not in _DRAWN:
        return node.id, node.part
    if node.role in (Role.MIRROR, Role.GATE) and node.part in structure.modules:
        # A mirror line belongs to no one part, and each drawing has its own.
        inputs = structure.inputs(node.id).items()
        return node.role, frozenset((ids.get(name, name), weight) for name, weight in inputs)
    return node.role, node.part, node.instance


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


def _inherited(
    pair: tuple[Structure, Structure], side_of: Callable[[str], int], layers: list[Layer]
) -> tuple[tuple[Node, ...], tuple[Link, ...]]:
    """The genes that the outputs need. With `layers`, less the links that stack those."""
    first, second = pair
    stacked = {name for layer in layers for name in (layer.exit, layer.visible) if name}
    # Shares add up to 1 only if they are parted in the same way.
    mixes = [{node.id for node in each.with_role[Role.MIX]} for each in pair]
    painted = {paint.part for paint in first.paints} & {paint.part for paint in second.paints}

    def paint_side(part: str) -> int:
        return side_of(part) if layers or (part in painted and mixes[0] == mixes[1]) else 0

    unstacked = [
        {node.id for role in STACK_ROLES for node in each.with_role[role]} - stacked
        for each in pair
    ]

    def links_into(name: str, side: int) -> list[Link]:
        own = pair[side]
        links = own.incoming[name]
        if not layers:
            return links
        if own.role(name) is Role.AURA:  # Or a part that is gone would still glow.
            shown = {layer.part for layer in layers}
            return [link for link in links if _framed_parts(own, link.source) <= shown]
        if name in stacked:
            links = [
                k for k in links if k.source != BIAS and own.role(k.source) is not Role.UNCOVERED
            ]
        return [link for link in links if link.source not in unstacked[side]]

    chosen: dict[str, Node] = {}
    links: list[Link] = []
    pending = [*first.genome.outputs, *[layer.exit for layer in layers]]
    while pending:
        name = pending.pop()
        if name in chosen or name in first.genome.inputs:
            continue
        node = first.nodes.get(name) or second.nodes[name]
        side = 0 if not layers and node.role in STACK_ROLES else side_of(node.part or name)
        side = side if name in pair[side].nodes else 1 - side
        chosen[name] = pair[side].nodes[name]
        if node.role is Role.CHANNEL:
            both = [
                k for each in (0, 1) for k in links_into(name, each) if paint_side(k.part) == each
            ]
            kept = [*{link.source: link for link in both}.values()]
        else:
            kept = links_into(name, side)
        links += kept
        pending += [link.source for link in kept]
    nodes = [chosen[name] for name in first.nodes | second.nodes if name in chosen]
    return tuple(nodes), tuple(links)


def _framed_parts(structure: Structure, name: str) -> set[str]:
    """Those whose frames a node reads."""
    return {
        structure.nodes[n].part for n in structure.upstream(name) if structure.role(n) is Role.U
    }
