"""NEAT's crossover. Genes line up by identity, so parents need not share a file or a run."""

from random import Random

from msgspec.structs import replace

from ovule.core.genome.graph import reachable, sources_of
from ovule.core.genome.model import Genome


def crossover(fitter: Genome, other: Genome, rng: Random, share: float = 0.5) -> Genome:
    """`fitter`'s structure, with about `share` of the matching weights taken from `other`."""
    weights = {(link.source, link.target): link.weight for link in other.links}
    links = []
    for link in fitter.links:
        weight = weights.get((link.source, link.target), link.weight)
        swap = weight != link.weight and rng.random() < share
        links.append(replace(link, weight=weight) if swap else link)
    return replace(fitter, links=tuple(links))


def union(first: Genome, second: Genome) -> Genome:
    """`first` plus the genes that only `second` has, less any link that would close a cycle.

    NEAT gives equally fit parents' child the disjoint and excess genes of both.
    """
    ids = {node.id for node in first.nodes}
    keys = {link.key for link in first.links}
    names = {part.name for part in first.parts}
    sources = sources_of(first.links)
    links = list(first.links)
    for link in second.links:
        if not link.enabled or link.key in keys:
            continue
        if link.target not in reachable([link.source], sources):
            sources[link.target].append(link.source)
            links.append(link)
    return replace(
        first,
        nodes=(*first.nodes, *[node for node in second.nodes if node.id not in ids]),
        links=tuple(links),
        parts=(*first.parts, *[part for part in second.parts if part.name not in names]),
    )
