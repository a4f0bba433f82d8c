"""Version 1 to version 2. No other code knows version 1's conventions.

There a node's label was its role, a frame was found by the ids "part:u2" and "part:v2", a coat's
pattern by the label of its links, and nothing said what was attached to what.
"""

import re

import numpy as np
from msgspec.structs import replace

from ovule.core.genome import BIAS, Activation, Genome, Link, Node
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import BACKGROUND, PAGE, Pattern, Role
from ovule.core.parts.attachment import Extent, Flags, Indices, attached
from ovule.core.parts.structure import Structure

_FRAME_ROLES = Role.X, Role.Y, Role.BIAS, Role.U, Role.V
_ROLES = {str(role): role for role in _FRAME_ROLES} | {
    label: Role(label)
    for label in """mirror phase repeat turn gate gaussian mask hole visible uncovered pattern bend
    aura coat rest tone mix share""".split()  # noqa: SIM905
}
_PATTERNS = {str(each): each for each in Pattern}
_PATTERNS |= {"scallops": Pattern.SCALES, "marble": Pattern.MARBLING}
_CHANNELS = {"grey": ("ink",), "rgb": ("red", "green", "blue")}
_SIDE, _PARTS_AT_ONCE, _NUDGE = 256, 128, 1 / 256
_MOSTLY = 0.6
"""Breeding may have slid a part some way off the one that it was drawn on."""
_GLOWING = 0.7
"""A shape is a glow if its soft edge takes so many times the area of the rest."""


def picture_from_version_1(genome: Genome) -> Genome:
    """The same graph, with one more node for each background, and typed structure."""
    if not any(node.part for node in genome.nodes):
        return genome
    genome = _with_faded_shares(_with_grounds(_with_instances(_with_roles(genome))))
    structure = Structure(genome)
    return _with_attachments(structure) if len(structure.shapes) > 1 else genome


def substrate_from_version_1(genome: Genome) -> Genome:
    nodes = [
        replace(node, label="", role=Role.DIAGONAL) if node.label == "identity pattern" else node
        for node in genome.nodes
    ]
    return replace(genome, nodes=tuple(nodes))


def _with_roles(genome: Genome) -> Genome:
    owners = {node.part for node in genome.nodes if node.id in genome.outputs}
    is_painted = genome.outputs == _CHANNELS.get(genome.colour) and owners == {PAGE}
    unbent = [link for link in genome.links if link.label == "unbent"]
    roles = {link.target: Role.DISTANCE for link in unbent if link.source == "d"}
    roles |= {link.source: Role.UNBENT for link in unbent if link.source != "d"}
    patterns = {
        link.target: _PATTERNS.get(link.label.removesuffix(" strength"), Pattern.NONE)
        for link in genome.links
        if link.label.endswith(" strength")
    }

    def typed(node: Node) -> Node:
        if is_painted and node.id in genome.outputs:
            return replace(node, role=Role.CHANNEL)
        # A label without a part is someone's own, but for the patterns grown in such networks.
        if node.label not in _ROLES or not (node.part or node.label == "pattern"):
            return node
        role = roles.get(node.id, Role.BEND) if node.label == "bend" else _ROLES[node.label]
        pattern = patterns.get(node.id, Pattern.NONE) if role is Role.COAT else Pattern.NONE
        return replace(node, label="", role=role, pattern=pattern)

    def relabelled(link: Link) -> Link:
        word, space, rest = link.label.partition(" ")
        is_pattern = link.part and word in _PATTERNS
        return replace(link, label=_PATTERNS[word] + space + rest) if is_pattern else link

    nodes, links = tuple(map(typed, genome.nodes)), tuple(map(relabelled, genome.links))
    return replace(genome, nodes=nodes, links=links)


def _with_instances(genome: Genome) -> Genome:
    """A frame's number ends its id. A visible node has that of the frame that its mask reads."""
    instances = {}
    for node in genome.nodes:
        if node.role in _FRAME_ROLES:
            number = re.match(r"\d{0,6}", node.id.removeprefix(f"{node.part}:{node.role}"))
            instances[node.id] = max(int(number[0] or 1) - 1, 0) if number else 0
    structure = Structure(genome)
    for node in structure.with_role[Role.VISIBLE]:
        found = [node.id]
        for role in (Role.MASK, Role.GAUSSIAN, Role.U):
            # Plain NEAT may have put nodes of its own into any of these links.
            pending, found = [*found], []
            for name in pending:
                for source in structure.sources[name]:
                    if structure.role(source) is role:
                        found.append(source)
                    elif structure.role(source) is Role.FREE and source not in pending:
                        pending.append(source)
        instances[node.id] = instances[found[0]] if found else 0
    nodes = [replace(node, instance=instances.get(node.id, 0)) for node in genome.nodes]
    return replace(genome, nodes=tuple(nodes))


def _with_grounds(genome: Genome) -> Genome:
    """The lowest uncovered node was the ground too, and the top layer did not read the bias."""
    structure, genes = Structure(genome), Builder(genome)
    uncovered = [node.id for node in structure.with_role[Role.UNCOVERED]]
    for name in uncovered:
        for source in structure.sources[name] if BIAS in structure.sources[name] else ():
            node = structure.nodes.get(source)
            is_top = node and node.role is Role.VISIBLE and node.combine == "product"
            if is_top and not {BIAS, *uncovered} & genes.into(source).keys():
                genes.join(Link(BIAS, source, 1.0, True, structure.nodes[name].part, "opacity"))
    above = {source for name in uncovered for source in structure.sources[name]}
    for name in [each for each in uncovered if each not in above]:
        readers = genes.out_of(name)
        parts = [genes.links[index].part for index in readers.values()]
        part = next((each for each in parts if each.startswith(BACKGROUND)), "")
        if part:
            ground = genes.add(Activation.IDENTITY, {name: 1.0}, part, Role.GROUND, label="cover")
            genes.rewire(readers.values(), source=ground)
    return genes.genome()


def _with_faded_shares(genome: Genome) -> Genome:
    """A faded group's layers had their whole shares, in dimmed colours."""
    structure, fading = Structure(genome), dict[str, float]()
    entries = [layer.entry for layer in structure.stack]
    for depth, fade in enumerate(structure.stack):
        if 0 < fade.opacity < 1:
            (since,) = structure.inputs(fade.exit).keys() - {fade.entry}
            top = entries.index(since) if since in entries else depth
            for layer in structure.stack[top:depth]:
                fading[layer.visible] = fading.get(layer.visible, 1.0) * fade.opacity
    if not fading:
        return genome
    genes, factors = Builder(genome), {}
    for visible, opacity in fading.items():
        shares, pending = {visible}, [visible] if visible else []
        while pending:
            for target, index in genes.out_of(pending.pop()).items():
                if genes.role(target) not in (Role.COAT, Role.REST, Role.SHARE):
                    factors[index] = 1 / opacity
                elif target not in shares:
                    shares.add(target)
                    pending.append(target)
        masks = [i for name, i in genes.into(visible).items() if genes.role(name) is Role.MASK]
        factors |= dict.fromkeys(masks[:1], opacity)
    links = [
        replace(each, weight=each.weight * factors.get(i, 1)) for i, each in enumerate(genome.links)
    ]
    return replace(genome, links=tuple(links))


def _with_attachments(structure: Structure) -> Genome:
    """As the parts now lie, each taken whole, as though nothing covered it."""
    # Imported late: it brings in numba, which reading a genome does not otherwise need.
    from ovule.core.rendering import evaluate, inputs_at, sample
    from ovule.core.rendering.program import numbered

    depths = {each.part: depth for stack in structure.stacks for depth, each in enumerate(stack)}
    grounds = {each.part: stack[-1].part for stack in structure.stacks for each in stack}
    order = sorted(structure.shapes, key=lambda name: depths.get(name, 0))[::-1]
    genome, shapes = structure.genome, [structure.shapes[name] for name in order]
    visible = {node.id: node.part for node in structure.with_role[Role.VISIBLE]}
    links = [
        replace(link, weight=1.0) if link.target in visible else link
        for link in genome.links
        if not (link.target in visible and structure.role(link.source) is Role.UNCOVERED)
    ]
    bare = numbered(replace(genome, links=tuple(links)))
    places = {name: index for index, name in enumerate(order)}
    covers = np.zeros((len(shapes), _SIDE, _SIDE), bool)
    blurred = np.zeros(len(shapes))
    names = [name for name, part in visible.items() if part in places]
    for start in range(0, len(names), _PARTS_AT_ONCE):
        batch = names[start : start + _PARTS_AT_ONCE]
        for name, values in zip(batch, sample(bare.program(batch), _SIDE), strict=True):
            covers[places[visible[name]]] |= values > 0.3
            blurred[places[visible[name]]] += np.count_nonzero(abs(values - 0.5) < 0.4)

    # One copy's area follows from how fast its frame changes, at a few points inside it.
    pixels = [np.flatnonzero(cover) for cover in covers]
    areas = dict.fromkeys(places, 0.0)
    for name, shape, inside in zip(places, shapes, pixels, strict=True):
        if len(inside):
            some = inside[:: len(inside) // 16 + 1]
            y, x = (np.array(np.divmod(some, _SIDE)) * 2 + 1) / _SIDE - 1
            points = inputs_at(np.stack([x, x + _NUDGE, x]), np.stack([y, y, y + _NUDGE]))
            u, v = evaluate(bare.program(shape.frames[0][:2]), points).reshape(2, 3, -1)
            stretch = abs((u[1] - u[0]) * (v[2] - v[0]) - (u[2] - u[0]) * (v[1] - v[0]))
            areas[name] = _NUDGE**2 / max(float(np.median(stretch)), 1e-12)

    pictures = np.array([grounds.get(name, "") for name in order])  # A cross may hold two.

    def touching(anchor: int, is_wanted: Flags) -> Indices:
        others = np.flatnonzero(is_wanted & (pictures == pictures[anchor]))
        near = covers[anchor].copy()
        near[1:] |= covers[anchor, :-1]
        near[:-1] |= covers[anchor, 1:]
        near[:, 1:] |= covers[anchor, :, :-1]
        near[:, :-1] |= covers[anchor, :, 1:]
        return others[covers.reshape(len(covers), -1)[np.ix_(others, np.flatnonzero(near))].any(1)]

    is_glow = blurred > [_GLOWING * max(len(inside), _SIDE) for inside in pixels]
    is_solid = ~is_glow & [min(structure.inputs(s.surfaces[0].node).values()) == 1 for s in shapes]
    is_solid &= bool(structure.stacks)
    extents = []
    for place, (name, inside) in enumerate(zip(order, pixels, strict=True)):
        shared = covers.reshape(len(covers), -1)[:place, inside].sum(axis=1)
        could_hold = is_solid & (pictures == pictures[place])
        beneath = (shared > _MOSTLY * len(inside)) & could_hold[:place]
        floors = [at for at in np.flatnonzero(beneath).tolist() if areas[order[at]] > areas[name]]
        copies = 1 + len(structure.folds(shapes[place].frames[0]))  # Enough to compare.
        extents.append(Extent(name, areas[name], copies, is_glow[place], max(floors, default=-1)))
    return attached(genome, extents, touching)
