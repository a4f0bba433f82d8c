"""Patterns on a surface. A coat takes a share for its colour, and leaves the rest to the others."""

from collections.abc import Container, Sequence

from ovule.core.genome import Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import Pattern, Role
from ovule.core.parts.paints import add_paint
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
    beneath = painting_links(genes, surface)
    factors = {surface: 1.0, mask: 0.0}
    coat = genes.multiply(factors, part, Role.COAT, label=f"{pattern} strength", pattern=pattern)
    strength = len(genes.links) - 1
    rest = genes.add(Activation.IDENTITY, {surface: 1.0, coat: -1.0}, part, Role.REST)
    genes.rewire(beneath, source=rest)
    if regions := _regions_of(genes, rest):
        coat = genes.multiply(dict.fromkeys([coat, *regions], 1.0), part, Role.SHARE)
    add_paint(genes, coat, part, rgb, pattern)
    return strength


def remove_coat(genes: Builder, coat: str) -> None:
    """Give a coat's share back to what is beneath it."""
    feeding = genes.into(coat)
    for rest in [target for target in genes.out_of(coat) if genes.role(target) is Role.REST]:
        sharing = genes.into(rest)
        for surface in sharing.keys() & feeding.keys():
            genes.rewire(genes.out_of(rest).values(), source=surface)
        genes.cut(sharing.values())
    genes.cut(feeding.values())
    silence(genes, list(genes.out_of(coat).values()))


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
        if paint.part in parts:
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
        if node.part in parts and node.id not in painted and not structure.with_role[Role.MIX]:
            found[node.id,] = node.part
    return found


def _regions_of(genes: Builder, surface: str) -> list[str]:
    """In a mix of pictures, the nodes that say where the surface's own picture shows."""
    for target in genes.out_of(surface):
        if genes.role(target) in (Role.REST, Role.SHARE):
            own = [source for source in genes.into(target) if genes.role(source) is Role.MIX]
            return own + _regions_of(genes, target)
    return []
