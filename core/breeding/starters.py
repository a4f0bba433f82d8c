"""Random networks, for starting without a drawing."""

from random import Random

from ovule.core.breeding.measures import picture_of, spread
from ovule.core.genome import BIAS, Activation, Genome, Link, Node
from ovule.core.genome.model import derived_id

_HIDDEN = (Activation.SIN, Activation.COS, Activation.SIGNED_GAUSSIAN, Activation.SIGMOID)
_LIVELY = 0.12


def random_genomes(count: int, seed: int | None = None) -> list[Genome]:
    """Small random CPPNs, none of them dull."""
    rng = Random(seed)
    genomes: list[Genome] = []
    while len(genomes) < count:
        genome = _random_genome(rng)
        if spread(picture_of(genome)) >= _LIVELY:
            genomes.append(genome)
    return genomes


def _random_genome(rng: Random) -> Genome:
    signals = ["x", "y", "d"]
    nodes, links = [], []
    for _ in range(rng.randint(3, 6)):
        node = Node(derived_id(rng.random()), rng.choice(_HIDDEN))
        for source in (*rng.sample(signals, 2), BIAS):
            links.append(Link(source, node.id, rng.gauss(0, 1.8)))
        nodes.append(node)
        signals.append(node.id)
    links += [Link(source, "ink", rng.gauss(0, 1.2)) for source in signals[-3:]]
    return Genome((*nodes, Node("ink", Activation.GAUSSIAN)), tuple(links), ("ink",))
