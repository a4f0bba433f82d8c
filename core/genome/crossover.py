"""NEAT's crossover. Genes line up by identity, so parents need not share a file or a run."""

from random import Random

from msgspec.structs import replace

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
