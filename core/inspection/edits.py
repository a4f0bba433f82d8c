"""Changes to single genes, made by hand."""

from msgspec.structs import replace

from ovule.core.errors import OvuleError
from ovule.core.genome import Activation, Genome, Link
from ovule.core.genome.graph import downstream
from ovule.core.genome.model import LinkKey
from ovule.core.genome.mutation import with_link
from ovule.core.genome.validation import check_size


def with_weight(genome: Genome, key: LinkKey, weight: float) -> Genome:
    links = [replace(link, weight=weight) if link.key == key else link for link in genome.links]
    return replace(genome, links=tuple(links))


def with_activation(genome: Genome, name: str, activation: Activation) -> Genome:
    nodes = [
        replace(node, activation=activation) if node.id == name else node for node in genome.nodes
    ]
    return replace(genome, nodes=tuple(nodes))


def without_link(genome: Genome, key: LinkKey) -> Genome:
    return replace(genome, links=tuple([link for link in genome.links if link.key != key]))


def with_new_link(genome: Genome, source: str, target: str) -> Genome:
    """A link that weighs 0, or 1 into a product, ready to be dragged."""
    node = next((node for node in genome.nodes if node.id == target), None)
    if node is None:
        raise OvuleError("A link cannot lead into an input.")
    if source in downstream(genome, [target]):
        raise OvuleError("That link would close a loop, which a CPPN cannot have.")
    if any(link.enabled and link.key == (source, target) for link in genome.links):
        return genome
    check_size(len(genome.nodes), len(genome.links) + 1)
    return with_link(genome, Link(source, target, float(node.combine == "product"), part=node.part))
