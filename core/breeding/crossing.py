"""Children that take after two parents.

Relatives share most genes, which line up by identity and are inherited a part at a time. Strangers
share none, so their child holds both networks, and a mask says where each one shows.
"""

from collections import defaultdict
from random import Random

from msgspec.structs import replace

from ovule.core import limits
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.forms import (
    Paints,
    paints_in,
    renamed,
    with_paints,
    without_outputs,
)
from ovule.core.breeding.measures import distance
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.wishes import Wishes
from ovule.core.errors import OvuleError
from ovule.core.genome import BIAS, Activation, Genome, Link, Node, Part
from ovule.core.genome.crossover import crossover
from ovule.core.genome.graph import prune
from ovule.core.genome.roles import PAGE, Role
from ovule.core.genome.sums import Sum, mix

_TRIES = 8
_FAIR = 0.88
"""A child takes after both when neither is further from it than this share of their distance."""


def crossed(first: Parent, second: Parent, wishes: Wishes, rng: Random) -> Draft:
    """The first fair child, or the fairest of a few. It keeps `first`'s locked parts."""
    related = _are_related(first.genome, second.genome)
    apart = distance(first.picture, second.picture)
    best, best_gap = first.draft, apart
    for _ in range(_TRIES):
        if related:
            draft = _spliced(first, second, rng)
        elif len(first.genome.links) + len(second.genome.links) < limits.NODES / 4:
            draft = Draft(_joined(first, second, rng))
        else:
            draft = Draft(crossover(first.genome, second.genome, rng))
        picture = first.probe.picture(draft.program(), draft.base.colour)
        gap = max(distance(picture, parent.picture) for parent in (first, second))
        lopsided = wishes.keep_symmetry and not first.keeps_symmetry(picture)
        if gap < best_gap and first.keeps_locked_parts(draft) and not lopsided:
            best, best_gap = draft, gap
        if best_gap <= _FAIR * apart:
            break
    return best


def _are_related(first: Genome, second: Genome) -> bool:
    undrawn = [{n.id for n in genome.nodes if not n.part} - {"ink"} for genome in (first, second)]
    shared = len(undrawn[0] & undrawn[1])
    return set(first.parts) == set(second.parts) and 2 * shared >= min(map(len, undrawn))


def _spliced(first: Parent, second: Parent, rng: Random) -> Draft:
    """Each part, or each undrawn node, with its incoming links from one parent or the other."""
    pair = [first, second]
    if first.genome.outputs != second.genome.outputs:
        pair = [parent.in_colour for parent in pair]
    genomes = [parent.genome for parent in pair]
    sides: dict[str, int] = defaultdict(lambda: rng.getrandbits(1))
    sides.update({part.name: 0 for part in genomes[0].parts if not first.may_change(part.name)})
    if first.is_confined:
        sides.update(dict.fromkeys(set(first.anatomy.frames) - set(first.frames), 0))
    nodes = [parent.anatomy.nodes for parent in pair]
    incoming = [parent.incoming for parent in pair]

    chosen: dict[str, Node] = {}
    inherited: list[Link] = []
    pending = list(genomes[0].outputs)
    while pending:
        name = pending.pop()
        if name in chosen or name in genomes[0].inputs:
            continue
        node = nodes[0].get(name) or nodes[1][name]
        side = sides[node.part or name]
        side = side if name in nodes[side] else 1 - side
        chosen[name], own = nodes[side][name], incoming[side][name]
        if node.part and name in genomes[0].outputs:
            kept = [
                link for each in (0, 1) for link in incoming[each][name] if sides[link.part] == each
            ]
            own = list({link.key: link for link in kept}.values())
        inherited += own
        pending += [link.source for link in own]
    in_order = tuple([chosen[name] for name in nodes[0] | nodes[1] if name in chosen])
    draft = Draft(replace(genomes[0], nodes=in_order, links=tuple(inherited)))
    try:
        draft.program()
    except OvuleError:  # The two halves close a cycle.
        return Draft(crossover(genomes[0], genomes[1], rng))
    return draft


def _joined(first: Parent, second: Parent, rng: Random) -> Genome:
    """Both networks side by side, each showing where the other does not."""
    # The same parent is set apart whichever came first, so that all their children are relatives.
    host, guest = (first, second) if first.is_confined else sorted((first, second), key=_seniority)
    hosted = host.in_colour.genome
    visitor, ids = _set_apart(guest.in_colour.genome, hosted)
    bodies = without_outputs(hosted), without_outputs(visitor)
    parts = (*hosted.parts, *visitor.parts)
    nodes, links = bodies[0].nodes + bodies[1].nodes, bodies[0].links + bodies[1].links
    draft = Draft(replace(hosted, nodes=nodes, links=links, parts=parts))

    leader = first if first.is_confined else rng.choice((host, guest))
    inputs = {(ids.get(s, s) if leader is guest else s): w for s, w in _mask(leader, rng).items()}
    leading = draft.add(Activation.POSITIVE_TANH, inputs, PAGE, Role.MIX, label="border")
    trailing = draft.add(Activation.IDENTITY, {BIAS: 1.0, leading: -1.0}, PAGE, Role.MIX)
    paints: Paints = {}
    for genome, parent in ((hosted, host), (visitor, guest)):
        share = leading if parent is leader else trailing
        for node, (part, rgb) in paints_in(genome).items():
            mixed = draft.add(
                Activation.IDENTITY, {node: 1.0, share: 1.0}, part, Role.SHARE, "product"
            )
            paints[mixed] = part, rgb
    return prune(with_paints(draft.genome(), paints))


def _seniority(parent: Parent) -> tuple[int, list[str]]:
    return -len(parent.genome.parts), sorted(parent.anatomy.nodes)


def _set_apart(guest: Genome, host: Genome) -> tuple[Genome, dict[str, str]]:
    """`guest` with ids and part names that `host` does not use."""
    taken = _part_names(host)
    own = _part_names(guest)
    number = 2
    while any(f"{name} {number}" in taken | own for name in own):
        number += 1
    names = {name: f"{name} {number}" if name and name in taken else name for name in own}
    host_ids = {node.id for node in host.nodes}
    ids = {}
    for node in guest.nodes:
        stem = node.id.removeprefix(f"{node.part}:")
        if node.id not in guest.outputs:
            ids[node.id] = f"{names[node.part]}:{stem}" if stem != node.id else node.id
            while ids[node.id] in host_ids:
                ids[node.id] += f"'{number}"
    guest = renamed(guest, ids)

    def renamed_part(part: Part) -> Part:
        name = names[part.name]
        namesake = names.get(part.namesake, part.namesake) or part.name * (name != part.name)
        return Part(name, names.get(part.module, ""), namesake)

    return replace(
        guest,
        nodes=tuple([replace(node, part=names[node.part]) for node in guest.nodes]),
        links=tuple([replace(link, part=names[link.part]) for link in guest.links]),
        parts=tuple(map(renamed_part, guest.parts)),
    ), ids


def _part_names(genome: Genome) -> set[str]:
    names = {part.name for part in genome.parts} | {node.part for node in genome.nodes}
    return names | {link.part for link in genome.links}


def _mask(leader: Parent, rng: Random) -> Sum:
    """Positive where `leader` is to show: on its figure, on some parts, or in a region."""
    anatomy = leader.anatomy
    surfaces = {part: [each.node for each in fills] for part, fills in anatomy.fills.items()}
    surfaces |= {part: [node] for part, node in anatomy.grounds.items()}
    if surfaces and (leader.is_confined or rng.random() < 0.65):
        grounded = rng.random() < 0.25
        shown = [
            part
            for part in surfaces
            if not leader.may_change(part)
            or (grounded if part in anatomy.grounds else rng.random() < (0.4 if grounded else 0.85))
        ]
        return {node: 5.0 for part in shown for node in surfaces[part]}
    leader = leader.in_colour  # Whose ids are those that the child will have.
    sharpness = rng.choice((-1, 1)) * rng.uniform(3, 9)
    signals = [node.id for node in leader.free_nodes if not node.part][-4:]
    source = rng.choice(["y", "d", *signals])
    mean, deviation, _ = leader.anatomy.signal(source)
    level = (0.55 if source == "d" else mean) + rng.gauss(0, 0.35 * deviation)
    return mix((sharpness / (2 * deviation + 0.01), {source: 1.0, BIAS: -level}))
