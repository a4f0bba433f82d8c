"""Patterns on a surface. A coat takes a share for its colour, and leaves the rest to the others."""

from collections.abc import Sequence

from ovule.core.genome import Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import Pattern, Role
from ovule.core.parts.paints import add_paint

_PAINTING = Role.CHANNEL, Role.COAT, Role.REST, Role.SHARE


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


def _regions_of(genes: Builder, surface: str) -> list[str]:
    """In a mix of pictures, the nodes that say where the surface's own picture shows."""
    for target in genes.out_of(surface):
        if genes.role(target) in (Role.REST, Role.SHARE):
            own = [source for source in genes.into(target) if genes.role(source) is Role.MIX]
            return own + _regions_of(genes, target)
    return []
