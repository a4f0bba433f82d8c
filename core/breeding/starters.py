"""Random networks, for starting without a drawing."""

from random import Random

import numpy as np

from ovule.core.breeding.measures import coarse_spread, distance, spread
from ovule.core.breeding.probing import Probe, ProbePicture
from ovule.core.breeding.schemes import some_scheme
from ovule.core.genome import BIAS, Activation, Genome, Link, Node
from ovule.core.genome.lookup import paints_in
from ovule.core.genome.model import derived_id
from ovule.core.parts.paints import in_colour, repainted

_HIDDEN = (Activation.SIN, Activation.COS, Activation.SIGNED_GAUSSIAN, Activation.SIGMOID)
_LIVELY = 0.27
"""The least spread of a network that is offered."""
_BROAD = 0.6
"""How much of that must be left from far off."""
_FLAT, _MOST_EMPTY = 0.08, 0.5
_LEAST_ACROSS = 0.15
"""How much a picture must vary in its calmest direction, against its busiest."""
_UNROUND = 0.7
"""The change that swapping x and y must make."""
_MIRRORED, _COLOURFUL, _ON_LIGHT = 0.6, 0.6, 0.35
_TONES = 0.19, 0.95
"""The lightness of the darkest tone and of the lightest."""


def random_genomes(count: int, seed: int | None = None) -> list[Genome]:
    """Small random CPPNs, none of them dull."""
    rng = Random(seed)
    genomes: list[Genome] = []
    while len(genomes) < count:
        genome = _random_genome(rng)
        if _is_promising(Probe().picture_of(genome)):
            genomes.append(_coloured(genome, rng))
    return genomes


def _is_promising(picture: ProbePicture) -> bool:
    """A speck, a hairline, plain stripes or rings would have children that all look the same."""
    (ink,) = picture
    slopes = np.reshape(np.gradient(ink), (2, -1))
    least, most = np.linalg.eigvalsh(slopes @ slopes.T)
    return bool(
        spread(picture) >= _LIVELY
        and coarse_spread(picture) >= _BROAD * spread(picture)
        and (abs(ink - np.median(ink)) < _FLAT).mean() <= _MOST_EMPTY
        and least >= _LEAST_ACROSS * most
        and distance(picture, picture.swapaxes(1, 2)) >= _UNROUND * spread(picture)
    )


def _coloured(genome: Genome, rng: Random) -> Genome:
    genome, scheme = in_colour(genome), some_scheme(rng, colourful=rng.random() < _COLOURFUL)
    tones = _TONES[::-1] if rng.random() < _ON_LIGHT else _TONES
    paints = [
        paint._replace(
            rgb=scheme.exactly_at(
                float(np.interp(paint.rgb[0], (0, 1), tones)), rng.gauss(0, 15)
            ).rgb()
        )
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
