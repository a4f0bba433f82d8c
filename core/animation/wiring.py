"""A network as each node's weighted sources, which is the form in which two can be merged."""

from collections.abc import Mapping

from msgspec.structs import replace

from ovule.core.genome import Activation, Genome, Link, Node
from ovule.core.genome.sums import Sum

Wiring = dict[str, tuple[Node, Sum]]


def wiring_of(genome: Genome) -> Wiring:
    wiring: Wiring = {node.id: (node, {}) for node in genome.nodes}
    for link in genome.links:
        if link.enabled:
            wiring[link.target][1][link.source] = link.weight
    return wiring


def summing(name: str, inputs: Sum) -> Wiring:
    return {name: (Node(name, Activation.IDENTITY), inputs)}


def rerouted(inputs: Sum, sources: Mapping[str, str]) -> Sum:
    return {sources.get(source, source): weight for source, weight in inputs.items()}


def wired(wiring: Wiring, like: Genome) -> Genome:
    links = [
        Link(source, target, weight)
        for target, (_, inputs) in wiring.items()
        for source, weight in inputs.items()
    ]
    return replace(like, nodes=tuple([node for node, _ in wiring.values()]), links=tuple(links))


def unused_mark(*genomes: Genome) -> str:
    """A prefix that no id holds, even in a genome that was itself a frame."""
    mark = "~"
    while any(mark in node.id for genome in genomes for node in genome.nodes):
        mark += "~"
    return mark
