"""Random networks, for starting without a drawing."""

from random import Random

from ovule.core.breeding.colours import some_scheme
from ovule.core.breeding.measures import spread
from ovule.core.breeding.probing import Probe
from ovule.core.genome import BIAS, Activation, Genome, Link, Node
from ovule.core.genome.lookup import paints_in
from ovule.core.genome.model import derived_id
from ovule.core.parts.paints import in_colour, repainted

_HIDDEN = (Activation.SIN, Activation.COS, Activation.SIGNED_GAUSSIAN, Activation.SIGMOID)
_LIVELY = 0.12
"""The least spread of a network that is offered."""
_MIRRORED = 0.6


def random_genomes(count: int, seed: int | None = None) -> list[Genome]:
    """Small random CPPNs, none of them dull."""
    rng = Random(seed)
    genomes: list[Genome] = []
    while len(genomes) < count:
        genome = _random_genome(rng)
        if spread(Probe().picture_of(genome)) >= _LIVELY:
            genomes.append(_coloured(genome, rng))
    return genomes


def _coloured(genome: Genome, rng: Random) -> Genome:
    genome, scheme = in_colour(genome), some_scheme(rng)
    paints = [
        paint._replace(rgb=scheme.at(0.1 + 0.9 * paint.rgb[0], rng.gauss(0, 15)).rgb())
        for paint in paints_in(genome)
    ]
    return repainted(genome, paints)


def _random_genome(rng: Random) -> Genome:
    signals = ["x", "y", "d"]
    nodes, links = [], []
    if rng.random() < _MIRRORED:
        nodes.append(Node(derived_id(rng.random()), Activation.GAUSSIAN))
        links.append(Link("x", nodes[0].id, rng.uniform(1, 2.5)))
        signals[0] = nodes[0].id
    for _ in range(rng.randint(4, 7)):
        node = Node(derived_id(rng.random()), rng.choice(_HIDDEN))
        for source in (*rng.sample(signals, 2), BIAS):
            links.append(Link(source, node.id, rng.gauss(0, 2.2)))
        nodes.append(node)
        signals.append(node.id)
    links += [Link(source, "ink", rng.gauss(0, 1.2)) for source in signals[-3:]]
    return Genome((*nodes, Node("ink", Activation.GAUSSIAN)), tuple(links), ("ink",))
