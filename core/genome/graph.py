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


def prune(genome: Genome) -> Genome:
    """The same function without disabled links and nodes that reach no output."""
    live = upstream(genome, genome.outputs)
    return replace(
        genome,
        nodes=tuple([node for node in genome.nodes if node.id in live]),
        links=tuple([link for link in genome.links if link.enabled and link.target in live]),
    )
