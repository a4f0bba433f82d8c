"""Adding genes to a genome, and rewiring them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from msgspec.structs import replace

from ovule.core.genome.activations import Activation
from ovule.core.genome.graph import fresh_ids, prune, renamed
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
    def into(self) -> dict[str, list[int]]:
        return _places([link.target for link in self._genome.links])

    @cached_property
    def out_of(self) -> dict[str, list[int]]:
        return _places([link.source for link in self._genome.links])


def _places(ends: list[str], first: int = 0) -> dict[str, list[int]]:
    found = defaultdict(list)
    for index, end in enumerate(ends, first):
        found[end].append(index)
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
        # Links that have come to a node since. They may have left it again.
        self._new_into: dict[str, Sequence[int]] = {}
        self._new_out_of: dict[str, Sequence[int]] = {}
        self._listed = len(self.links)

    def copy(self) -> Self:
        twin = object.__new__(type(self))  # Several times quicker than `copy.copy`.
        vars(twin).update(vars(self))
        twin.nodes, twin.links, twin.changed = self.nodes[:], self.links[:], self.changed.copy()
        twin._new, twin._uses = self._new.copy(), self._uses.copy()
        twin._new_into, twin._new_out_of = self._new_into.copy(), self._new_out_of.copy()
        return twin

    def genome(self, **changes: Any) -> Genome:
        links = [link for link in self.links if link.enabled] if self.has_cuts else self.links
        fields = {"nodes": tuple(self.nodes), "links": tuple(links), "parts": self.parts}
        return replace(self.base, **fields | changes)

    def pruned(self) -> Genome:
        return prune(self.genome())

    def node(self, name: str) -> Node | None:
        return self._index.nodes.get(name) or self._new.get(name)

    def role(self, name: str) -> Role:
        return node.role if (node := self.node(name)) else Role.FREE

    def into(self, target: str) -> dict[str, int]:
        """The links that feed `target`, by source."""
        links, indices = self.links, self._index.into.get(target, ())
        if target in self._new_into:
            indices = sorted([*indices, *self._new_into[target]])
        return {k.source: i for i in indices if (k := links[i]).enabled and k.target == target}

    def out_of(self, source: str) -> dict[str, int]:
        """The links that `source` feeds, by target."""
        if self._listed < len(self.links):
            self._list_sources()
        links, indices = self.links, self._index.out_of.get(source, ())
        if source == BIAS:
            indices = list(range(len(links)))
        elif source in self._new_out_of:
            indices = sorted([*indices, *self._new_out_of[source]])
        return {k.target: i for i in indices if (k := links[i]).enabled and k.source == source}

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
        label, links, first = label or str(role), self.links, len(self.links)
        for source, weight in inputs.items():
            own = labels.get(source, label) if labels else label
            links.append(Link(source, name, float(weight), True, part, own))
        self._new_into[name] = range(first, len(links))
        self._new[name] = node = Node(name, activation, combine, part, "", role, **tags)
        self.nodes.append(node)
        return name

    def multiply(self, factors: Sum, part: str = "", role: Role = Role.FREE, **more: Any) -> str:
        return self.add(Activation.IDENTITY, factors, part, role, "product", **more)

    def adopt(self, nodes: Sequence[Node], links: Iterable[Link] = ()) -> None:
        """Add genes as they are. Their ids must be free."""
        self._new |= {node.id: node for node in nodes}
        self.nodes += nodes
        first, into = len(self.links), self._new_into
        self.links += links
        for target, indices in _places([link.target for link in self.links[first:]], first).items():
            into[target] = (*into.get(target, ()), *indices)

    def include(self, genome: Genome) -> Genome:
        """Add all of another genome's genes. Returns it with the ids that they have here."""
        if taken := [node.id for node in genome.nodes if self.node(node.id)]:
            genome = renamed(genome, fresh_ids(taken, genome, self.genome()))
        self.adopt(genome.nodes, genome.links)
        return genome

    def join(self, link: Link) -> int:
        """Add a link between ends that have none."""
        index, into = len(self.links), self._new_into
        self.links.append(link)
        into[link.target] = (*into.get(link.target, ()), index)
        return index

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
            for side, end in ends.items():
                listed = self._new_out_of if side == "source" else self._new_into
                listed[end] = (*listed.get(end, ()), index)

    def cut(self, indices: Iterable[int]) -> None:
        """Remove links. Nodes that no longer matter are for `prune` to clear."""
        for index in indices:
            self.links[index] = replace(self.links[index], enabled=False)
            self.changed.add(index)
            self.has_cuts = True

    def fed(self, inputs: Mapping[str, Sum]) -> Genome:
        """The genome with other inputs for some nodes. The builder stays as it is."""
        links = [link for link in self.links if link.target not in inputs and link.enabled]
        parts = {(k.source, k.target): k.part for k in self.links if k.target in inputs}
        links += [
            Link(source, target, weight, True, parts.get((source, target), ""))
            for target, own in inputs.items()
            for source, weight in own.items()
        ]
        return self.genome(links=tuple(links))

    def _list_sources(self) -> None:
        """Late, as most new links are never sought. The bias feeds too many to be worth listing."""
        listed = self._new_out_of
        for index, link in enumerate(self.links[self._listed :], self._listed):
            if (source := link.source) != BIAS:
                listed[source] = (*listed[source], index) if source in listed else (index,)
        self._listed = len(self.links)
