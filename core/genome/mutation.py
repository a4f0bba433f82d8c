"""NEAT's mutations. Each returns a new genome, or the same one when it has nothing to act on.

`spared` holds ids of nodes that must keep their function: neither they nor their incoming
links are touched.
"""

from collections.abc import Container, Sequence
from random import Random

from msgspec.structs import replace

from ovule.core.genome.activations import Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import downstream
from ovule.core.genome.model import Genome, Link, derived_id


def mutate_weights(
    genome: Genome, rng: Random, sigma: float, share: float = 1.0, spared: Container[str] = ()
) -> Genome:
    """Add Gaussian noise to about `share` of the weights."""
    links = [
        replace(link, weight=link.weight + rng.gauss(0.0, sigma))
        if link.target not in spared and rng.random() < share
        else link
        for link in genome.links
    ]
    return replace(genome, links=tuple(links))


def with_weights(genome: Genome, weights: Sequence[float]) -> Genome:
    """With a new weight for each link."""
    links = [
        link if weight == link.weight else replace(link, weight=weight)
        for link, weight in zip(genome.links, weights, strict=True)
    ]
    return replace(genome, links=tuple(links))


def add_link(genome: Genome, rng: Random, weight: float, spared: Container[str] = ()) -> Genome:
    """Join two unjoined nodes, never closing a cycle."""
    targets = [node for node in genome.nodes if node.id not in spared]
    if not targets:
        return genome
    target = rng.choice(targets)
    sources = possible_sources(genome, target.id)
    if not sources:
        return genome
    return with_link(genome, Link(rng.choice(sources), target.id, weight, part=target.part))


def delete_link(genome: Genome, rng: Random, spared: Container[str] = ()) -> Genome:
    """Remove one link."""
    doomed = _choose_link(genome, rng, spared)
    if doomed is None:
        return genome
    return replace(genome, links=tuple([link for link in genome.links if link is not doomed]))


def add_node(
    genome: Genome, rng: Random, activations: Sequence[Activation], spared: Container[str] = ()
) -> Genome:
    """Split a link with a new node, which receives weight 1 and passes on the old weight."""
    old = _choose_link(genome, rng, spared)
    if old is None:
        return genome
    activation = rng.choice(activations)
    genes = Builder(genome)
    name = derived_id(*old.key, activation.value)
    node = genes.add(activation, {old.source: 1.0}, old.part, name=name)
    genes.join(Link(node, old.target, old.weight, part=old.part))
    links = [replace(link, enabled=False) if link is old else link for link in genes.links]
    return genes.genome(links=tuple(links))


def delete_node(genome: Genome, rng: Random, spared: Container[str] = ()) -> Genome:
    """Remove one hidden node with its links."""
    needed = {link.source for link in genome.links if link.target in spared}
    needed.update(genome.outputs)
    hidden = [node.id for node in genome.nodes if node.id not in spared and node.id not in needed]
    if not hidden:
        return genome
    doomed = rng.choice(hidden)
    return replace(
        genome,
        nodes=tuple([node for node in genome.nodes if node.id != doomed]),
        links=tuple([link for link in genome.links if link.source != doomed != link.target]),
    )


def possible_sources(genome: Genome, target: str) -> list[str]:
    """The inputs and nodes that could gain a link to `target` without closing a cycle."""
    feeds_any = target in [link.source for link in genome.links]
    barred = downstream(genome, [target]) if feeds_any else {target}
    barred.update([link.source for link in genome.links if link.target == target and link.enabled])
    ids = [*genome.inputs, *[node.id for node in genome.nodes]]
    return [source for source in ids if source not in barred]


def with_link(genome: Genome, new: Link) -> Genome:
    """Add `new`, in place of any link between the same ends. The caller rules out cycles."""
    kept = [link for link in genome.links if link.target != new.target or link.source != new.source]
    return replace(genome, links=(*kept, new))


def _choose_link(genome: Genome, rng: Random, spared: Container[str]) -> Link | None:
    links = [link for link in genome.links if link.enabled and link.target not in spared]
    return rng.choice(links) if links else None
