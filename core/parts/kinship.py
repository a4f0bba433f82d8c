"""Two pictures side by side: whether they are related, and which of their nodes correspond."""

from collections import defaultdict
from collections.abc import Hashable

from msgspec.structs import replace

from ovule.core.genome import Genome, Node, Part
from ovule.core.genome.graph import fresh_ids, renamed
from ovule.core.genome.roles import BACKGROUND, Role
from ovule.core.parts.stack import STACK_ROLES
from ovule.core.parts.structure import Structure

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
