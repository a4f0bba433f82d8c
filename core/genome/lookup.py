"""Finding a picture's paints, and its parts by name."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ovule.core.errors import OvuleError
from ovule.core.genome.graph import reachable
from ovule.core.genome.model import Genome
from ovule.core.genome.roles import BACKGROUND, Pattern, Role


class PaintShare(NamedTuple):
    """A node that holds a share of the picture, and the colour that it is shown in."""

    node: str
    part: str
    rgb: tuple[float, ...]
    pattern: Pattern = Pattern.NONE


def paints_in(genome: Genome) -> list[PaintShare]:
    """The shares that the outputs mix. A network whose outputs are its own has none."""
    roles = {Role.CHANNEL, Role.COAT}
    nodes = {node.id: node for node in genome.nodes if node.role in roles}
    if not all(name in nodes for name in genome.outputs):
        return []
    channels = {name: index for index, name in enumerate(genome.outputs)}
    found: dict[str, tuple[str, list[float]]] = {}
    for link in genome.links:
        if link.target in channels and link.enabled and link.source not in channels:
            if link.source not in found:
                found[link.source] = link.part, [0.0] * len(channels)
            found[link.source][1][channels[link.target]] = link.weight
    return [
        PaintShare(
            name,
            part,
            tuple(rgb * (3 // len(rgb))),
            nodes[name].pattern if name in nodes else Pattern.NONE,
        )
        for name, (part, rgb) in found.items()
    ]


def names_in(*genomes: Genome) -> set[str]:
    """Every name that finds a part."""
    parts = [part for each in genomes for part in each.parts]
    return {
        name for part in parts for name in (part.name, part.namesake or part.name, *part.aliases)
    }


def check_name(name: str, *genomes: Genome) -> None:
    """Refuse a name that finds no part."""
    if not isinstance(name, str) or name not in names_in(*genomes):
        known = list(dict.fromkeys(part.name for genome in genomes for part in genome.parts))
        listed = ", ".join(repr(each) if "," in each else each for each in known[:30])
        have = f"the parts are {listed}" if known else "only drawings have parts"
        raise OvuleError(f"there is no part called {name!r}; {have}")


def with_members(genome: Genome, names: Iterable[str]) -> set[str]:
    """The names, with those of the parts that they also stand for or hold as modules."""
    members, namesakes = defaultdict(list), defaultdict(list)
    for part in genome.parts:
        members[part.module].append(part.name)
        namesakes[part.namesake].append(part.name)
    found = reachable(names, namesakes)
    aliased = [part.name for part in genome.parts if not found.isdisjoint(part.aliases)]
    return reachable([*found, *aliased], members)


def painted_as(genome: Genome, names: Iterable[str]) -> set[str]:
    """`with_members`. A network or a ground that a cross has put beside a drawing is background."""
    members = with_members(genome, names)
    if BACKGROUND in members:
        listed = {part.name for part in genome.parts}
        members |= {node.part for node in genome.nodes if node.role is Role.SHARE} - listed
        members |= {node.part for node in genome.nodes if node.role is Role.GROUND}
    return members
