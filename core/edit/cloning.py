"""Copying genes, which is how one part changes while another that shared them does not."""

from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from ovule.core.genome import Node
from ovule.core.genome.builder import Builder


def clone(
    genes: Builder,
    nodes: Iterable[Node],
    retag: Callable[[Node], Node] = lambda node: node,
    sources: Mapping[str, str] = {},
) -> dict[str, str]:
    """Copy nodes with the links into them, and return the copies' ids by the originals'.

    A copy reads the other copies, else what `sources` gives in place of a node, else that node.
    """
    ids, parts = {}, {}
    for node in nodes:
        copy = retag(node)
        ids[node.id], parts[node.id] = genes.free_id(copy.id), (node.part, copy.part)
        genes.adopt([replace(copy, id=ids[node.id])])
    ends = {**sources, **ids}
    links = [
        replace(
            link,
            source=ends.get(link.source, link.source),
            target=ids[name],
            part=new if link.part == old else link.part,
        )
        for name, (old, new) in parts.items()
        for link in [genes.links[index] for index in genes.into(name).values()]
    ]
    genes.adopt((), links)
    return ids
