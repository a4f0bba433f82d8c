"""Patterns on a surface. A coat takes a share for its colour, and leaves the rest to the others."""

from collections.abc import Container, Sequence
from typing import Any

from ovule.core.genome import Activation, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import prune
from ovule.core.genome.lookup import PaintShare, paints_in
from ovule.core.genome.roles import Pattern, Role
from ovule.core.genome.sums import Sum
from ovule.core.parts.paints import add_paint
from ovule.core.parts.stack import STACK_ROLES, links_from_entry
from ovule.core.parts.structure import Structure

_PAINTING = Role.CHANNEL, Role.COAT, Role.REST, Role.SHARE
_SURFACES = Role.VISIBLE, Role.GROUND


def coats_on(genes: Builder, surface: str) -> dict[str, Pattern]:
    """The topmost first."""
    coats: dict[str, Pattern] = {}
    while surface:
        onward = [node for name in genes.out_of(surface) if (node := genes.node(name))]
        coats |= {node.id: node.pattern for node in onward if node.role is Role.COAT}
        surface = next((node.id for node in onward if node.role is Role.REST), "")
    return coats


def painting_links(genes: Builder, surface: str) -> list[int]:
    """The links that carry a surface on to its paints."""
    return [i for target, i in genes.out_of(surface).items() if genes.role(target) in _PAINTING]


def add_coat(
    genes: Builder, part: str, surface: str, mask: str, pattern: Pattern, rgb: Sequence[float]
) -> int:
    """Paint a surface where `mask` is 1. The link is the coat's strength, which starts at 0."""
    return add_coats(genes, part, surface, [(mask, pattern, rgb)])[0]


def add_coats(
    genes: Builder,
    part: str,
    surface: str,
    coats: Sequence[tuple[str, Pattern, Sequence[float]]],
    **tags: Any,
) -> list[int]:
    """Several at once, the topmost first. `tags` are further fields of their nodes."""
    if not coats:
        return []
    beneath, regions, strengths = painting_links(genes, surface), _regions_of(genes, surface), []
    for mask, pattern, rgb in coats:
        factors, label = {surface: 1.0, mask: 0.0}, f"{pattern} strength"
        coat = genes.multiply(factors, part, Role.COAT, label=label, pattern=pattern, **tags)
        strengths.append(len(genes.links) - 1)
        surface = genes.add(Activation.IDENTITY, {surface: 1.0, coat: -1.0}, part, Role.REST)
        if regions:
            coat = genes.multiply(dict.fromkeys([coat, *regions], 1.0), part, Role.SHARE)
        add_paint(genes, coat, part, rgb, pattern)
    genes.rewire(beneath, source=surface)
    return strengths


def add_shadow(
    genes: Builder, above: str, masks: Sum, instance: int, rgb: Sequence[float], **tags: Any
) -> int:
    """Darken what the cover `above` leaves. The link is the shadow's strength, which starts at 0.

    It is a layer of the part that casts it, with one coat, so it goes wherever that part does.
    """
    cover = genes.node(above)
    assert cover
    beneath, part, shadow = links_from_entry(genes, above), cover.part, Pattern.SHADOW
    factors = masks | {next(iter(masks)): 0.0, above: 1.0}
    name, label, strength = f"{above} shadow", f"{shadow} strength", len(genes.links)
    visible = genes.multiply(
        factors, part, Role.VISIBLE, label=label, name=name, instance=instance, pattern=shadow
    )
    left = {above: 1.0, visible: -1.0}
    left_id = genes.add(Activation.IDENTITY, left, part, Role.UNCOVERED, name=f"{name} cover")
    genes.rewire(beneath, source=left_id)
    coat = genes.multiply({visible: 1.0}, part, Role.COAT, pattern=shadow, **tags)
    add_paint(genes, coat, part, rgb, shadow)
    return strength


def is_shadow(paint: PaintShare) -> bool:
    """Whether it lies beside its part, and not on it."""
    return paint.pattern is Pattern.SHADOW


def holder_of(genes: Builder, coat: str) -> str:
    """The node that multiplies a coat's pattern by its strength: itself, or a shadow's layer."""
    return _shadow_layer(genes, coat) or coat


def strength_link(genes: Builder, coat: str) -> int | None:
    """The link that brings a coat its pattern."""
    factors = genes.into(holder_of(genes, coat))
    masks = [name for name in factors if genes.role(name) not in (*STACK_ROLES, Role.REST)]
    masks.sort(key=lambda name: genes.role(name) is not Role.PATTERN)
    return factors[masks[0]] if masks else None


def remove_coat(genes: Builder, coat: str) -> None:
    """Give a coat's share back to what is beneath it."""
    if layer := _shadow_layer(genes, coat):
        # A shadow's cover is to its layer what a rest is to a coat.
        covers = [name for name in genes.out_of(layer) if genes.role(name) is Role.UNCOVERED]
        for cover in covers:
            for entry in genes.into(cover).keys() - {layer}:
                genes.rewire(genes.out_of(cover).values(), source=entry)
            genes.cut(genes.into(cover).values())
        genes.cut(genes.into(layer).values())
    feeding = genes.into(coat)
    for rest in [target for target in genes.out_of(coat) if genes.role(target) is Role.REST]:
        sharing = genes.into(rest)
        for surface in sharing.keys() & feeding.keys():
            genes.rewire(genes.out_of(rest).values(), source=surface)
        genes.cut(sharing.values())
    genes.cut(feeding.values())
    silence(genes, list(genes.out_of(coat).values()))


def without_coats(genome: Genome, coats: Sequence[str]) -> Genome:
    if not coats:
        return genome
    genes = Builder(genome)
    for coat in coats:
        remove_coat(genes, coat)
    return prune(genes.genome())


def without_shadows(genome: Genome) -> Genome:
    return without_coats(genome, [each.node for each in paints_in(genome) if is_shadow(each)])


def silence(genes: Builder, links: Sequence[int]) -> None:
    """Cut links that carry paint, and all the paint that came of them."""
    genes.cut(links)
    for index in links:
        target = genes.links[index].target
        if genes.role(target) in (Role.COAT, Role.REST, Role.SHARE):
            silence(genes, painting_links(genes, target))


def surface_chain(structure: Structure, share: str) -> list[str]:
    """A paint's share, and all those that it was taken from, back to its surface."""
    chain = [share]
    for name in chain:
        if structure.role(name) not in _SURFACES:
            part = structure.nodes[name].part if name in structure.nodes else ""
            chain += [
                source
                for source in structure.sources[name]
                if structure.role(source) in (*_SURFACES, *_PAINTING[1:]) and source not in chain
                if structure.nodes[source].part == part
            ]
    return chain


def surfaces_under(structure: Structure, parts: Container[str]) -> dict[tuple[str, ...], str]:
    """What the parts' paints share out, and whose it is. Each is a product of nodes: a surface,
    and in a mix of pictures those that say where its own picture shows."""
    found = {}
    for paint in structure.paints:
        if paint.part in parts and not is_shadow(paint):
            chain = surface_chain(structure, paint.node)
            surfaces = [name for name in chain if structure.role(name) in _SURFACES]
            shares = [name for name in chain if structure.role(name) is Role.SHARE]
            mixes = {
                s
                for name in shares
                for s in structure.sources[name]
                if structure.role(s) is Role.MIX
            }
            if factors := (*surfaces[:1], *sorted(mixes)):
                found[factors] = paint.part
    # Plain NEAT may have put nodes of its own between a surface and all its paints.
    painted = {factors[0] for factors in found}
    for node in [node for role in _SURFACES for node in structure.with_role[role]]:
        is_bare = node.id not in painted and not node.pattern
        if node.part in parts and is_bare and not structure.with_role[Role.MIX]:
            found[node.id,] = node.part
    return found


def _shadow_layer(genes: Builder, coat: str) -> str:
    node = genes.node(coat)
    sources = genes.into(coat) if node and node.pattern is Pattern.SHADOW else {}
    return next((name for name in sources if genes.role(name) is Role.VISIBLE), "")


def _regions_of(genes: Builder, surface: str) -> list[str]:
    """In a mix of pictures, the nodes that say where the surface's own picture shows."""
    for target in genes.out_of(surface):
        if genes.role(target) in (Role.REST, Role.SHARE):
            own = [source for source in genes.into(target) if genes.role(source) is Role.MIX]
            return own + _regions_of(genes, target)
    return []
