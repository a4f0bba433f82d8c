"""Giving one part the colours and patterns of another."""

import numpy as np
from msgspec.structs import replace

from ovule.core.edit.cloning import clone
from ovule.core.edit.insets import edge_of
from ovule.core.edit.painting import finished, paint
from ovule.core.errors import OvuleError
from ovule.core.genome import BIAS, Activation, Genome, Node
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import reachable
from ovule.core.genome.lookup import PaintShare, check_name, painted_as, with_members
from ovule.core.genome.model import derived_id
from ovule.core.genome.roles import PAGE, Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.coats import is_shadow, surface_chain, surfaces_under
from ovule.core.parts.depth import depth_genes
from ovule.core.parts.frames import framed
from ovule.core.parts.paints import add_paint, in_colour, repainted
from ovule.core.parts.structure import Structure, Surface
from ovule.core.parts.touching import covers_in, frame_slopes
from ovule.core.rendering import prepare, sample, size_of

_PAINTING = Role.COAT, Role.REST, Role.SHARE, Role.RAMP, Role.TONE
_SIDE, _OBLONG = 128, 1.15
_USUAL_LINE = 0.015


def copy_look(genome: Genome, source: str, target: str) -> Genome:
    """With `target` in the colours and patterns of `source`, fitted to its own frame and edge.

    Of a module, the member that shows most is copied, and every member is painted.
    """
    check_name(source, genome)
    check_name(target, genome)
    is_beside_a_network = painted_as(genome, [target]) != with_members(genome, [target])
    is_cleared = is_beside_a_network and source not in painted_as(genome, [target])
    structure = Structure(
        framed(in_colour(paint(genome, target, "#000") if is_cleared else genome))
    )
    sources, targets = (_layers(structure, with_members(genome, [n])) for n in (source, target))
    if not sources:
        raise OvuleError(f"{source!r} has no paint to copy")
    model = next(iter(sources))
    targets.pop(model, None)
    kept = [each for each in structure.paints if each.part not in targets or is_shadow(each)]
    genes = Builder(repainted(structure.genome, kept))
    slopes = frame_slopes(structure, covers_in(structure, {model, *targets}))
    radii = {
        name: (1 / max(float(np.hypot(*u)), 1e-3), 1 / max(float(np.hypot(*v)), 1e-3))
        for name, (u, v) in slopes.items()
    }
    aspects = {name: width / height for name, (width, height) in radii.items()}
    mixes = {factors[0]: factors[1:] for factors in surfaces_under(structure, set(targets))}
    looks = sources[model][0]
    for part, instances in targets.items():
        own, theirs = aspects.get(part, 1.0), aspects.get(model, 1.0)
        is_turned = min(own, theirs) < 1 / _OBLONG and max(own, theirs) > _OBLONG
        for layers in instances:
            for index, layer in enumerate(layers):
                look = looks[index if index < len(looks) else 0]
                for each in _copied(
                    genes, structure, look, layer, part, radii.get(part, (1, 1)), is_turned
                ):
                    factors = dict.fromkeys([each.node, *mixes.get(layer.node, ())], 1.0)
                    node = (
                        genes.multiply(factors, part, Role.SHARE) if len(factors) > 1 else each.node
                    )
                    add_paint(genes, node, part, each.rgb, each.pattern)
    return finished(genes.genome(), genome)


def _layers(structure: Structure, names: set[str]) -> dict[str, list[list[Surface]]]:
    """By part and by instance, a fill and any outline. At each level what shows most is first."""
    records = structure.shapes | structure.grounds
    nodes = [
        node
        for role in (Role.VISIBLE, Role.GROUND)
        for node in structure.with_role[role]
        if node.part in names and node.part in records and not node.pattern
    ]
    genome = structure.genome
    planes = sample(prepare(genome, [node.id for node in nodes]), size_of(genome.aspect, _SIDE))
    found: dict[str, dict[int, list[Surface]]] = {}
    for index in np.argsort(-planes.sum(axis=(1, 2)), kind="stable").tolist():
        node = nodes[index]
        for surface in records[node.part].surfaces:
            if structure.nodes[surface.node].instance == node.instance:
                own = found.setdefault(node.part, {}).setdefault(node.instance, [])
                own.append(surface._replace(node=node.id))
    return {part: list(instances.values()) for part, instances in found.items()}


def _copied(
    genes: Builder,
    structure: Structure,
    look: Surface,
    layer: Surface,
    part: str,
    radii: tuple[float, float],
    is_turned: bool,
) -> list[PaintShare]:
    """The paints of the surface `look`, made anew on `layer`."""
    model = structure.nodes[look.node].part
    paints = [
        each
        for each in structure.paints
        if each.part == model and look.node in surface_chain(structure, each.node)
    ]
    axes = layer.frame[1::-1] if is_turned else layer.frame[:2]
    ends = {look.node: layer.node} | dict(zip(look.frame[:2], axes, strict=True))
    ends |= {node.id: BIAS for node in structure.with_role[Role.MIX]}
    for coordinate, axis in zip(look.frame[:2], axes, strict=True):
        ends |= {n: axis for n in structure.sources[coordinate] if structure.role(n) is Role.UNBENT}
    edges = _edge_readings(structure, look, layer)
    insets = [node.id for node in structure.with_role[Role.INSET] if node.part == model]
    if insets and layer.mask and (edge := edge_of(structure, layer, radii)).is_known:
        ends |= dict.fromkeys(insets, edge.inset(genes, part, layer.frame[:2], _USUAL_LINE))
    listed = {each.name for each in structure.genome.parts} - {PAGE}
    own = {
        name: sources
        for name, sources in structure.sources.items()
        if name in structure.nodes and structure.nodes[name].part in listed
        if name not in ends and name not in edges
    }
    read = reachable([each.node for each in paints], own)
    if needed := sorted(read & edges.keys()):
        outwards = _outwards(genes, structure, layer, radii[0] / radii[1])
        for name in needed:
            gain, offset = edges[name]
            inputs = mix((gain, outwards), (offset, {BIAS: 1.0}))
            ends[name] = genes.add(Activation.IDENTITY, inputs, part, Role.PATTERN)

    def retag(node: Node) -> Node:
        role = node.role if node.role in _PAINTING else Role.PATTERN
        return replace(node, id=derived_id(node.id, layer.node), part=part, role=role, instance=0)

    nodes = [node for node in structure.genome.nodes if node.id in read and node.id in own]
    first_link = len(genes.links)
    ids = ends | clone(genes, nodes, retag, ends)
    _merge_parallel_links(genes, first_link)
    return [each._replace(node=ids[each.node]) for each in paints]


def _edge_readings(
    structure: Structure, look: Surface, layer: Surface
) -> dict[str, tuple[float, float]]:
    """The nodes by which patterns follow an edge, each as gain · outwards + offset."""
    if not look.mask:
        auras = {node.id: (-1.0, 1.0) for node in structure.with_role[Role.AURA]}
        return auras | {"d": (1.0, 0.0)} if layer.mask else {}
    outwards = structure.outwards(look)
    offset = outwards.pop(BIAS, 0.0)
    total = sum(outwards.values())
    return dict.fromkeys(outwards, (1 / total, -offset / total)) if total else {}


def _outwards(genes: Builder, structure: Structure, surface: Surface, aspect: float) -> Sum:
    if not surface.mask:
        return {"d": 1.0}
    if known := structure.outwards(surface):
        return known
    depth = depth_genes(structure, surface, aspect)
    if not genes.node(depth.outputs[0]):
        genes.adopt(depth.nodes, depth.links)
    return {depth.outputs[0]: 1.0}


def _merge_parallel_links(genes: Builder, first: int) -> None:
    """Among the newest links, where one node has taken the place of two."""
    seen: dict[tuple[str, str], int] = {}
    for index in range(first, len(genes.links)):
        link = genes.links[index]
        if (earlier := seen.setdefault(link.key, index)) != index:
            node, weight = genes.node(link.target), genes.links[earlier].weight
            weight = (
                weight * link.weight if node and node.combine == "product" else weight + link.weight
            )
            genes.links[earlier] = replace(link, weight=weight)
            genes.cut([index])
