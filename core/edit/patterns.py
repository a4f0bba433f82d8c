"""Listing and weakening the patterns that a part has been bred."""

import math
from numbers import Real
from typing import NamedTuple

from msgspec.structs import replace

from ovule.core.edit.cloning import clone
from ovule.core.edit.layers import handed_on
from ovule.core.edit.painting import finished
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.lookup import check_name, with_members
from ovule.core.genome.roles import Pattern, Role
from ovule.core.parts.coats import coats_on, holder_of, remove_coat, strength_link
from ovule.core.parts.structure import Structure

_SURFACES = Role.VISIBLE, Role.GROUND, Role.REST
_SHARES = Role.COAT, Role.REST, Role.SHARE


class PatternUse(NamedTuple):
    """A pattern on a part, how strongly it shows from 0 to 1, and its colour."""

    pattern: Pattern
    strength: float
    rgb: tuple[float, ...]


def patterns_of(genome: Genome, name: str) -> list[PatternUse]:
    """The patterns on a part or a module, the topmost first."""
    check_name(name, genome)
    genes, colours = Builder(genome), {p.node: p.rgb for p in Structure(genome).paints}
    found: dict[Pattern, PatternUse] = {}
    for coat, pattern in _coats(genes, name).items():
        share = coat
        while share and share not in colours:
            share = next(
                (each for each in genes.out_of(share) if genes.role(each) is Role.SHARE), ""
            )
        if share:
            strength = min(max(math.prod(genes.inputs(holder_of(genes, coat)).values()), 0.0), 1.0)
            found.setdefault(pattern, PatternUse(pattern, strength, colours[share]))
    return list(found.values())


def set_pattern(genome: Genome, name: str, pattern: Pattern | str, strength: float) -> Genome:
    """With one of a part's patterns at a strength from 0, which removes it, to 1."""
    known = [use.pattern for use in patterns_of(genome, name)]
    if pattern not in known:
        have = f"it has {', '.join(known)}" if known else "it has none"
        raise OvuleError(f"{name!r} has no pattern called {str(pattern)!r}; {have}")
    if not isinstance(strength, Real) or not 0 <= strength <= 1:
        raise OvuleError(f"a pattern's strength must be from 0 to 1, not {strength!r}")
    genes = Builder(genome)
    coats = [coat for coat, own in _coats(genes, name).items() if own == pattern]
    _spare_strangers(genes, coats)
    for coat in coats:
        if not strength:
            remove_coat(genes, coat)
            continue
        mask = strength_link(genes, coat)
        for index in genes.into(holder_of(genes, coat)).values():
            weight = float(strength) if index == mask else 1.0
            genes.links[index] = replace(genes.links[index], weight=weight)
    return finished(genes.genome(), genome)


def _coats(genes: Builder, name: str) -> dict[str, Pattern]:
    members = with_members(genes.base, [name])
    surfaces = [n.id for n in genes.nodes if n.role in _SURFACES[:2] and n.part in members]
    return {coat: own for each in surfaces for coat, own in coats_on(genes, each).items() if own}


def _spare_strangers(genes: Builder, coats: list[str]) -> None:
    """Plain NEAT lets any node read a coat or what it leaves. Those get copies that stay."""
    shares, strays = dict.fromkeys(coats), []
    for name in (pending := [*coats]):
        for target, index in genes.out_of(name).items():
            node, own = genes.node(target), genes.node(name)
            if node and own and node.role in _SHARES and node.part == own.part:
                pending += [target] * (target not in shares)
                shares[target] = None
            elif genes.role(target) is not Role.CHANNEL:
                strays.append(index)
    if strays:
        ids = clone(genes, [node for node in genes.base.nodes if node.id in shares], handed_on)
        for index in strays:
            genes.rewire([index], source=ids[genes.links[index].source])
