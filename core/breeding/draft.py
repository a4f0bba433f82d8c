"""A genome in the middle of a move."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.core.genome import Activation, Genome, Link, Node
from ovule.core.genome.model import Combine, derived_id
from ovule.core.genome.roles import Role
from ovule.core.rendering import Program
from ovule.core.rendering.program import Numbered, numbered


class _Original:
    """What all the drafts of one genome share, so that a move costs only what it touches."""

    def __init__(self, genome: Genome) -> None:
        self._genome = genome

    @cached_property
    def numbered(self) -> Numbered:
        return numbered(self._genome)

    @cached_property
    def ids(self) -> set[str]:
        return {node.id for node in self._genome.nodes}

    @cached_property
    def links_at(self) -> dict[str, list[int]]:
        """The links that start or end at each node."""
        found = defaultdict(list)
        for index, link in enumerate(self._genome.links):
            found[link.source].append(index)
            found[link.target].append(index)
        return found


class Draft:
    """New structure that changes nothing yet, and a direction in which its weights can move.

    At amount t a link weighs `weight + t · slope`, so the breeder can try many amounts on one
    prepared program. Links are referred to by their index, which never changes. Only the
    draft's own methods may write to `nodes` and `links`.
    """

    def __init__(self, genome: Genome) -> None:
        self.base = genome
        self.nodes = list(genome.nodes)
        self.links = list(genome.links)
        self.slopes: dict[int, float] = {}
        self.limit = 1.0
        """The greatest amount at which the move still makes sense."""
        self.subject = ""
        """The part that the move is about, if there is just one."""
        self.has_cuts = False
        self._original = _Original(genome)
        self._new_ids: set[str] = set()
        self._new_links_at: dict[str, tuple[int, ...]] = {}
        self._changed: set[int] = set()

    def settled(self, amount: float = 0.0) -> "Draft":
        """A new draft, for the next move, in which this one's has been made by `amount`."""
        draft = object.__new__(Draft)  # Several times quicker than `copy`.
        vars(draft).update(vars(self))
        draft.nodes, draft.links = self.nodes.copy(), self.links.copy()
        draft.slopes, draft.limit, draft.subject = {}, 1.0, ""
        draft._new_ids, draft._changed = self._new_ids.copy(), self._changed.copy()
        draft._new_links_at = self._new_links_at.copy()
        if amount:
            for index, slope in self.slopes.items():
                link = self.links[index]
                draft.links[index] = replace(link, weight=link.weight + amount * slope)
            draft._changed.update(self.slopes)
        return draft

    def into(self, target: str) -> dict[str, int]:
        """The links that feed `target`, by source."""
        return {link.source: i for i, link in self._links_at(target) if link.target == target}

    def out_of(self, source: str) -> dict[str, int]:
        """The links that `source` feeds, by target."""
        return {link.target: i for i, link in self._links_at(source) if link.source == source}

    def add(
        self,
        activation: Activation,
        inputs: dict[str, float],
        part: str,
        role: Role,
        combine: Combine = "sum",
        label: str = "",
        origin: str = "",
    ) -> str:
        """Add a node, whose id follows from what it is or its `origin`. `label` names its links."""
        node_id = derived_id(str(activation), part, origin, *inputs, round(sum(inputs.values()), 6))
        while node_id in self._original.ids or node_id in self._new_ids:
            node_id = derived_id(node_id, len(self.nodes))
        self._new_ids.add(node_id)
        self.nodes.append(Node(node_id, activation, combine, part, str(role)))
        for source, weight in inputs.items():
            self.join(Link(source, node_id, float(weight), True, part, label or str(role)))
        return node_id

    def join(self, link: Link, slope: float = 0.0) -> None:
        """Add a link between ends that have none."""
        self._note(len(self.links), link.source, link.target)
        if slope:
            self.slopes[len(self.links)] = slope
        self.links.append(link)

    def push(self, target: str, slopes: dict[str, float], part: str, label: str) -> None:
        """Move the weights into `target`, starting any missing link from 0."""
        existing = self.into(target)
        for source, slope in slopes.items():
            if slope and source in existing:
                self.slopes[existing[source]] = self.slopes.get(existing[source], 0.0) + slope
            elif slope:
                self.join(Link(source, target, 0.0, True, part, label), slope)

    def rewire(self, index: int, **ends: str) -> None:
        """Give a link another `source` or `target`."""
        self.links[index] = replace(self.links[index], **ends)
        self._changed.add(index)
        self._note(index, *ends.values())

    def cut(self, indices: Iterable[int]) -> None:
        for index in indices:
            self.links[index] = replace(self.links[index], enabled=False)
            self._changed.add(index)
            self.has_cuts = True

    def genome(self) -> Genome:
        return replace(self.base, nodes=tuple(self.nodes), links=tuple(self.links))

    def program(self, outputs: Sequence[str] | None = None) -> Program:
        """What `prepare` makes of `genome()`."""
        genes = self._original.numbered
        if self._changed or self._new_ids or self._new_links_at:
            changed = [index for index in self._changed if index < len(self.base.links)]
            genes = genes.edited(self.nodes, self.links, changed)
        return genes.program(self.base.outputs if outputs is None else outputs)

    def direction(self) -> NDArray[np.float64]:
        """The slopes, one for every link."""
        direction = np.zeros(len(self.links))
        direction[list(self.slopes)] = list(self.slopes.values())
        return direction

    def _note(self, index: int, *ends: str) -> None:
        for end in ends:
            self._new_links_at[end] = (*self._new_links_at.get(end, ()), index)

    def _links_at(self, node: str) -> list[tuple[int, Link]]:
        """In order, the enabled links that touch `node` or once did."""
        indices = [*self._original.links_at.get(node, ()), *self._new_links_at.get(node, ())]
        return [(i, link) for i in sorted(indices) if (link := self.links[i]).enabled]
