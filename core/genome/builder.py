"""The one way to add genes to a genome and to rewire them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from msgspec.structs import replace

from ovule.core.genome.activations import Activation
from ovule.core.genome.graph import fresh_ids, renamed
from ovule.core.genome.model import BIAS, Combine, Genome, Link, Node, derived_id
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum

_GROWN = {
    Role.FREE,
    Role.BEND,
    Role.PATTERN,
    Role.AURA,
    Role.COAT,
    Role.REST,
    Role.TONE,
    Role.RAMP,
    Role.SHARE,
}
"""Siblings grow different nodes in these roles, so their ids follow from their inputs. Any other
is called "part:role", and so lines up with the same part of another drawing."""


class _Index:
    """What all the copies of a builder share, so that an edit costs only what it touches."""

    def __init__(self, genome: Genome) -> None:
        self._genome = genome
        self.nodes = {node.id: node for node in genome.nodes}

    @cached_property
    def links_at(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, link in enumerate(self._genome.links):
            found[link.source].append(index)
            found[link.target].append(index)
        return found


class Builder:
    """A genome being edited. A link is known by its index in `links`, which never changes."""

    def __init__(self, genome: Genome) -> None:
        self.base, self.parts = genome, genome.parts
        self.nodes, self.links = list(genome.nodes), list(genome.links)
        self.changed: set[int] = set()
        """The links that have been changed."""
        self.has_cuts = False
        self._index = _Index(genome)
        self._new: dict[str, Node] = {}
        self._uses: dict[str, int] = {}
        self._new_links_at: dict[str, tuple[int, ...]] = {}
        self._indexed = len(self.links)

    def copy(self) -> Self:
        twin = object.__new__(type(self))  # Several times quicker than `copy.copy`.
        vars(twin).update(vars(self))
        twin.nodes, twin.links, twin.changed = self.nodes[:], self.links[:], self.changed.copy()
        twin._new, twin._uses = self._new.copy(), self._uses.copy()
        twin._new_links_at = self._new_links_at.copy()
        return twin

    def genome(self, **changes: Any) -> Genome:
        links = [link for link in self.links if link.enabled] if self.has_cuts else self.links
        fields = {"nodes": tuple(self.nodes), "links": tuple(links), "parts": self.parts}
        return replace(self.base, **fields | changes)

    def node(self, name: str) -> Node | None:
        return self._index.nodes.get(name) or self._new.get(name)

    def role(self, name: str) -> Role:
        return node.role if (node := self.node(name)) else Role.FREE

    def into(self, target: str) -> dict[str, int]:
        """The links that feed `target`, by source."""
        return {link.source: i for i, link in self._links_at(target) if link.target == target}

    def out_of(self, source: str) -> dict[str, int]:
        """The links that `source` feeds, by target."""
        return {link.target: i for i, link in self._links_at(source) if link.source == source}

    def inputs(self, target: str) -> Sum:
        return {source: self.links[index].weight for source, index in self.into(target).items()}

    def free_id(self, stem: str) -> str:
        name = stem
        while name in self._new or name in self._index.nodes or name in self.base.inputs:
            self._uses[stem] = self._uses.get(stem, 1) + 1
            name = f"{stem}{self._uses[stem]}"
        return name

    def add(
        self,
        activation: Activation,
        inputs: Sum,
        part: str = "",
        role: Role = Role.FREE,
        combine: Combine = "sum",
        label: str = "",
        labels: Mapping[str, str] = {},
        name: str = "",
        **tags: Any,
    ) -> str:
        """Add a node and return its id, which is `name` if that is given and free.

        Its links are called `label`, or by source in `labels`. `tags` are further fields of `Node`.
        """
        if not name and role in _GROWN:
            name = derived_id(str(activation), part, *inputs, round(sum(inputs.values()), 6))
        name = self.free_id(name or f"{part}:{role}")
        label = label or str(role)
        links = [
            Link(source, name, float(weight), True, part, labels.get(source, label))
            for source, weight in inputs.items()
        ]
        self._new[name] = node = Node(name, activation, combine, part, "", role, **tags)
        self.nodes.append(node)
        self.links += links
        return name

    def multiply(self, factors: Sum, part: str = "", role: Role = Role.FREE, **more: Any) -> str:
        return self.add(Activation.IDENTITY, factors, part, role, "product", **more)

    def adopt(self, nodes: Sequence[Node], links: Iterable[Link] = ()) -> None:
        """Add genes as they are. Their ids must be free."""
        self._new |= {node.id: node for node in nodes}
        self.nodes += nodes
        self.links += links

    def include(self, genome: Genome) -> Genome:
        """Add all of another genome's genes. Returns it with the ids that they have here."""
        taken = [node.id for node in genome.nodes if self.node(node.id)]
        genome = renamed(genome, fresh_ids(taken, genome, self.genome()))
        self.adopt(genome.nodes, genome.links)
        return genome

    def join(self, link: Link) -> int:
        """Add a link between ends that have none."""
        self.links.append(link)
        return len(self.links) - 1

    def feed(self, target: str, inputs: Sum, label: str = "") -> None:
        """Add to the weights into a node that sums them, starting any missing link."""
        existing, node = self.into(target), self.node(target)
        for source, weight in inputs.items():
            if (index := existing.get(source)) is None:
                self.join(
                    Link(source, target, float(weight), True, node.part if node else "", label)
                )
            else:
                link = self.links[index]
                self.links[index] = replace(link, weight=link.weight + weight)
                self.changed.add(index)

    def rewire(self, indices: Iterable[int], **ends: str) -> None:
        """Give links another `source` or `target`."""
        for index in indices:
            self.links[index] = replace(self.links[index], **ends)
            self.changed.add(index)
            for end in ends.values():
                self._new_links_at[end] = (*self._new_links_at.get(end, ()), index)

    def cut(self, indices: Iterable[int]) -> None:
        """Remove links. Nodes that no longer matter are for `prune` to clear."""
        for index in indices:
            self.links[index] = replace(self.links[index], enabled=False)
            self.changed.add(index)
            self.has_cuts = True

    def fed(self, inputs: Mapping[str, Sum]) -> Genome:
        """The genome with other inputs for some nodes. The builder stays as it is."""
        links = [link for link in self.links if link.target not in inputs and link.enabled]
        links += [Link(s, target, w) for target, own in inputs.items() for s, w in own.items()]
        return self.genome(links=tuple(links))

    def _links_at(self, node: str) -> list[tuple[int, Link]]:
        """In order, the enabled links that touch `node` or once did."""
        links, new = self.links, self._new_links_at
        if self._indexed < len(links):  # Late, as most new links are never sought.
            for index, link in enumerate(links[self._indexed :], self._indexed):
                # The bias feeds too many to be worth listing.
                if (end := link.source) != BIAS:
                    new[end] = (*new[end], index) if end in new else (index,)
                end = link.target
                new[end] = (*new[end], index) if end in new else (index,)
            self._indexed = len(links)
        if node == BIAS:
            return [
                (i, link) for i, link in enumerate(links) if link.source == BIAS and link.enabled
            ]
        indices = self._index.links_at.get(node, ())
        indices = sorted([*indices, *new[node]]) if node in new else indices
        return [(i, link) for i in indices if (link := links[i]).enabled]
