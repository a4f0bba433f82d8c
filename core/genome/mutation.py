"""NEAT's mutations. Each returns a new genome, or the same one when it has nothing to act on.

`spared` holds ids of nodes that must keep their function: neither they nor their incoming
links are touched.
"""

from collections.abc import Container, Sequence
from functools import lru_cache
from random import Random

from msgspec.structs import replace

from ovule.core.genome.activations import Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import downstream
from ovule.core.genome.model import Genome, Link, Node, derived_id
from ovule.core.genome.roles import Role

LABEL = str(Role.FREE)
"""Of the links that a new node comes with."""
_split_id = lru_cache(maxsize=4096)(derived_id)


def mutate_weights(
    genome: Genome, rng: Random, sigma: float, share: float = 1.0, spared: Container[str] = ()
) -> Genome:
    """Add Gaussian noise to about `share` of the weights."""
    random, gauss = rng.random, rng.gauss
    links = [
        replace(link, weight=link.weight + gauss(0.0, sigma))
        if link.target not in spared and random() < share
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
    name, barred, feeds_any, has_disabled = target.id, {target.id}, False, False
    for link in genome.links:
        if link.source == name:
            feeds_any = True
        elif link.target == name:
            if link.enabled:
                barred.add(link.source)
            else:
                has_disabled = True
    if feeds_any:
        barred |= downstream(genome, [name])
    sources = [source for source in genome.inputs if source not in barred]
    sources += [node.id for node in genome.nodes if node.id not in barred]
    if not sources:
        return genome
    new = Link(rng.choice(sources), name, weight, True, target.part)
    return with_link(genome, new) if has_disabled else replace(genome, links=(*genome.links, new))


def random_link(genome: Genome, rng: Random, spared: Container[str] = ()) -> Link | None:
    """One that a mutation may touch."""
    links = [link for link in genome.links if link.enabled and link.target not in spared]
    return rng.choice(links) if links else None


def without_link(genome: Genome, link: Link) -> Genome:
    at = genome.links.index(link)
    return replace(genome, links=genome.links[:at] + genome.links[at + 1 :])


def add_node(
    genome: Genome,
    rng: Random,
    activations: Sequence[Activation],
    spared: Container[str] = (),
    keep_old: bool = True,
) -> Genome:
    """Split a link with a new node, which receives weight 1 and passes on the old weight.

    The old link is disabled, or else removed.
    """
    old = random_link(genome, rng, spared)
    if old is None:
        return genome
    activation, links = rng.choice(activations), list(genome.links)
    at = links.index(old)
    links[at : at + 1] = [replace(old, enabled=False)] * keep_old
    name = _split_id(old.source, old.target, activation.value)
    if name in [node.id for node in genome.nodes]:  # Only then is a builder worth its time.
        name = Builder(genome).free_id(name)
    links.append(Link(old.source, name, 1.0, True, old.part, LABEL))
    links.append(Link(name, old.target, old.weight, True, old.part))
    nodes = (*genome.nodes, Node(name, activation, "sum", old.part))
    return replace(genome, nodes=nodes, links=tuple(links))


def delete_node(genome: Genome, rng: Random, spared: Container[str] = ()) -> Genome:
    """Remove one hidden node with its links."""
    outputs = set(genome.outputs)
    hidden = [node.id for node in genome.nodes if node.id not in outputs and node.id not in spared]
    if hidden:
        needed = {link.source for link in genome.links if link.target in spared}
        hidden = [name for name in hidden if name not in needed]
    if not hidden:
        return genome
    doomed = rng.choice(hidden)
    return replace(
        genome,
        nodes=tuple([node for node in genome.nodes if node.id != doomed]),
        links=tuple([link for link in genome.links if link.source != doomed != link.target]),
    )


def with_link(genome: Genome, new: Link) -> Genome:
    """Add `new`, in place of any link between the same ends. The caller rules out cycles."""
    kept = [link for link in genome.links if link.target != new.target or link.source != new.source]
    return replace(genome, links=(*kept, new))
