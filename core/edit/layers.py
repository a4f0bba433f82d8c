"""Lifting a part's layers out of the stack, and laying them in again.

These follow a layer's own links, so they also serve pictures that are more than one stack.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from ovule.core.edit.cloning import clone
from ovule.core.genome import BIAS, Node
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import FOLDING, PAGE, Role
from ovule.core.parts.stack import STACK_ROLES, is_stacking
from ovule.core.parts.structure import Structure, Surface

_SHARES = Role.COAT, Role.REST, Role.SHARE


class Instance(NamedTuple):
    """The genes that draw a part once, from the layers' `entry` to their `exit`."""

    surface: Surface
    visible: list[str]
    """A fill and its outline have one each."""
    shares: set[str]
    """Those, and all the nodes that pass their shares on."""
    fields: set[str]
    """The part's own frame, edges and patterns."""
    entry: str
    exit: str


def instance_of(structure: Structure, surface: Surface) -> Instance | None:
    """None if plain NEAT has rewired its layers."""
    nodes, sources, first = structure.nodes, structure.sources, structure.nodes[surface.node]
    visible = [
        node.id
        for node in structure.with_role[Role.VISIBLE]
        if (node.part, node.instance) == (first.part, first.instance)
    ]
    shares, pending = {*visible}, [*visible]
    while pending:
        for name in structure.targets[pending.pop()]:
            node = nodes[name]
            is_cover = (node.role, node.part) == (Role.UNCOVERED, first.part) and all(
                each in visible for each in sources[name] if structure.role(each) is Role.VISIBLE
            )
            if name not in shares and (is_cover or node.role in _SHARES):
                shares.add(name)
                pending += [name]
    # A fade reads where its group began, which for the next instance is where this one ends.
    shares -= {
        name
        for name in shares
        if structure.role(name) is Role.UNCOVERED and _is_anothers_fade(structure, name, shares)
    }
    covers = [name for name in shares if structure.role(name) is Role.UNCOVERED]
    read = {source for name in covers for source in sources[name]}
    entries, exits = read - shares, {*covers} - read
    if len(entries) != 1 or len(exits) != 1:
        return None

    def is_own(name: str) -> bool:
        node = nodes.get(name)
        return bool(node and node.part == first.part and node.role not in {*FOLDING, *STACK_ROLES})

    above = {s for name in shares for s in sources[name] if is_own(s)} - shares
    fields = {name for each in above for name in structure.upstream(each) if is_own(name)}
    return Instance(surface, visible, shares, fields - shares, entries.pop(), exits.pop())


def _is_anothers_fade(structure: Structure, name: str, shares: set[str]) -> bool:
    outside = [source for source in structure.sources[name] if source not in shares]
    inside = [source for source in structure.sources[name] if source in shares]
    # An entry feeds its own layer, which spares a search through the whole stack.
    return any(
        each not in structure.sources[own] and own in structure.upstream(each)
        for each in outside
        for own in inside
    )


def lay(
    genes: Builder,
    structure: Structure,
    instance: Instance,
    entry: str,
    retag: Callable[[Node], Node],
    made: Mapping[str, str] = {},
) -> dict[str, str]:
    """Draw an instance again, on what `entry` leaves. Returns the new ids by the old.

    `made` has the copies of its fields that are there already.
    """
    names = (instance.shares | instance.fields) - made.keys()
    ids = clone(genes, [node for node in structure.genome.nodes if node.id in names], retag, made)
    new = {*ids.values()}
    for name in [name for name in ids if name in instance.shares]:
        if structure.role(name) in STACK_ROLES:
            # Not by the instance's own entry: other layers may have been put above it since.
            outside = {s: i for s, i in genes.into(ids[name]).items() if s not in new}
            above = [i for s, i in outside.items() if s == BIAS or genes.role(s) is Role.UNCOVERED]
            genes.rewire([i for i in above if genes.links[i].source != entry], source=entry)
        for target in structure.targets[name]:
            if target not in names and not is_stacking(*map(structure.role, (name, target))):
                link = next(each for each in structure.incoming[target] if each.source == name)
                part = retag(replace(structure.nodes[name], part=link.part)).part
                genes.join(replace(link, source=ids[name], part=part))
    return ids


def erase(genes: Builder, visible: Iterable[str], fades: Collection[str]) -> None:
    """Remove layers with their paints, and any fade of the parts `fades` that is left empty."""
    covers = [n.id for n in genes.nodes if n.role is Role.UNCOVERED and n.part in fades]
    for name in visible:
        _silence(genes, name)
    while idle := [name for name in covers if len(genes.into(name)) == 1]:
        for name in idle:
            _bypass(genes, name)


def handed_on(node: Node) -> Node:
    """A node that other parts still need after its own has changed or gone."""
    role = node.role if node.role in FOLDING else Role.BORROWED
    return replace(node, part=PAGE, role=role, instance=0)


def _silence(genes: Builder, name: str) -> None:
    genes.cut(genes.into(name).values())
    for target, index in genes.out_of(name).items():
        genes.cut([index])
        node = genes.node(target)
        if node and (
            node.combine == "product" or (node.role in _SHARES and not genes.into(target))
        ):
            _silence(genes, target)


def _bypass(genes: Builder, name: str) -> None:
    ((entry, index),) = genes.into(name).items()
    genes.cut([index])
    for target, index in genes.out_of(name).items():
        if entry in genes.into(target):
            genes.cut([index])
            genes.feed(target, {entry: genes.links[index].weight})
        else:
            genes.rewire([index], source=entry)
