"""Graph algorithms over a genome's enabled links."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from msgspec.structs import replace

from ovule.core.genome.model import Genome, Link


def sources_of(links: Iterable[Link]) -> defaultdict[str, list[str]]:
    """For each node, the nodes that feed it."""
    sources = defaultdict(list)
    for link in links:
        if link.enabled:
            sources[link.target].append(link.source)
    return sources


def targets_of(links: Iterable[Link]) -> defaultdict[str, list[str]]:
    """For each node, the nodes that it feeds."""
    targets = defaultdict(list)
    for link in links:
        if link.enabled:
            targets[link.source].append(link.target)
    return targets


def reachable(starts: Iterable[str], neighbours: Mapping[str, list[str]]) -> set[str]:
    """`starts` and everything that can be reached from them."""
    seen = set(starts)
    pending = list(seen)
    while pending:
        for other in neighbours.get(pending.pop(), ()):
            if other not in seen:
                seen.add(other)
                pending.append(other)
    return seen


def upstream(genome: Genome, ids: Iterable[str]) -> set[str]:
    """`ids` and every node or input that they depend on."""
    return reachable(ids, sources_of(genome.links))


def downstream(genome: Genome, ids: Iterable[str]) -> set[str]:
    """`ids` and every node that depends on them."""
    return reachable(ids, targets_of(genome.links))


def find_cycle(links: Iterable[Link]) -> list[str]:
    """The ids around one cycle, the first repeated at the end; empty if there is none."""
    try:
        TopologicalSorter(sources_of(links)).prepare()
    except CycleError as error:
        return list(error.args[1])
    return []


def renamed(genome: Genome, ids: Mapping[str, str]) -> Genome:
    """The same function with other ids for some nodes."""
    nodes = [replace(node, id=ids[node.id]) if node.id in ids else node for node in genome.nodes]
    links = [
        replace(
            link, source=ids.get(link.source, link.source), target=ids.get(link.target, link.target)
        )
        if link.source in ids or link.target in ids
        else link
        for link in genome.links
    ]
    outputs = tuple([ids.get(name, name) for name in genome.outputs])
    return replace(genome, nodes=tuple(nodes), links=tuple(links), outputs=outputs)


def fresh_ids(names: Iterable[str], *genomes: Genome) -> dict[str, str]:
    """For each of `names`, an id that none of the genomes uses."""
    taken = {node.id for genome in genomes for node in genome.nodes}
    ids = {}
    for name in names:
        new = f"{name}'"
        while new in taken:
            new += "'"
        taken.add(new)
        ids[name] = new
    return ids


def prune(genome: Genome) -> Genome:
    """The same function without disabled links and nodes that reach no output."""
    live = upstream(genome, genome.outputs)
    return replace(
        genome,
        nodes=tuple([node for node in genome.nodes if node.id in live]),
        links=tuple([link for link in genome.links if link.enabled and link.target in live]),
    )
