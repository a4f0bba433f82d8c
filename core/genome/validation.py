"""What makes genes from outside a sound genome."""

import math
from collections import Counter

from msgspec.structs import replace

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.genome.activations import Activation
from ovule.core.genome.graph import find_cycle
from ovule.core.genome.model import Genome, Link, LinkKey, Node, derived_id

_CYCLE_IDS_SHOWN = 6


def check_size(nodes: int, links: int) -> None:
    """Refuse a genome that is past the limits."""
    if nodes > limits.NODES:
        raise OvuleError(f"the genome is past the limit of {limits.NODES:,} nodes")
    if links > limits.LINKS:
        raise OvuleError(f"the genome is past the limit of {limits.LINKS:,} links")


def validated(genome: Genome) -> Genome:
    """`genome` with one link at most between two ends, or an `OvuleError` naming its fault."""
    check_size(len(genome.nodes), len(genome.links))
    node_ids = {node.id for node in genome.nodes}
    uses = Counter([*genome.inputs, *[node.id for node in genome.nodes]])
    for name, count in uses.items():
        if count > 1:
            other = "an input" if name in genome.inputs else "another node"
            raise OvuleError(f"the node {name!r} has the same id as {other}")
    for output in genome.outputs:
        if output not in node_ids:
            raise OvuleError(f"the output {output!r} is not among the nodes")
    for link in genome.links:
        if link.source not in uses:
            raise OvuleError(f"a link starts at {link.source!r}, which is no node or input")
        if link.target not in node_ids:
            raise OvuleError(f"a link ends at {link.target!r}, which is not among the nodes")
        if not math.isfinite(link.weight):
            raise OvuleError(f"the weight from {link.source!r} to {link.target!r} is not finite")
    if cycle := find_cycle(genome.links):
        path = " -> ".join(map(repr, cycle[:_CYCLE_IDS_SHOWN]))
        more = " -> ..." if len(cycle) > _CYCLE_IDS_SHOWN else ""
        raise OvuleError(f"the links form a cycle ({path}{more}), which a CPPN cannot have")
    return _without_parallel_links(genome)


def _without_parallel_links(genome: Genome) -> Genome:
    """Route each repeated link through an identity node, which is exact for products too."""
    links: dict[LinkKey, Link] = {}
    relays: list[Node] = []
    for link in genome.links:
        if link.key not in links or not links[link.key].enabled:
            links[link.key] = link
        elif link.enabled:
            relay = Node(derived_id("relay", *link.key, len(relays)), Activation.IDENTITY)
            relays.append(relay)
            links[link.source, relay.id] = Link(link.source, relay.id, 1.0)
            links[relay.id, link.target] = replace(link, source=relay.id)
            check_size(len(genome.nodes) + len(relays), 0)
    check_size(0, len(links))
    return replace(genome, nodes=(*genome.nodes, *relays), links=tuple(links.values()))
