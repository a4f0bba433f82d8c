"""A genome as flat arrays: only the nodes that matter, each after its sources."""

from collections.abc import Sequence
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ovule.core.errors import OvuleError
from ovule.core.genome import Genome, Link, Node
from ovule.core.jit import kernel
from ovule.core.rendering.functions import CODES, IDENTITY

Integers: TypeAlias = NDArray[np.int32]

NO_LINK = -1
_UNSEEN, _OPEN = -1, -2


class Program(NamedTuple):
    """Steps in running order: the inputs, the nodes, and last a copy of each output.

    Nothing else depends on `weights`, so `program._replace(weights=...)` is a valid program.
    """

    steps: Integers
    """A row a step: its activation's code, whether it multiplies, and where its terms end."""
    terms: Integers
    """A row a term: the step it reads, and its place in `weights` (NO_LINK for a copy)."""
    weights: NDArray[np.float64]
    """One for each of the genome's links, disabled ones included."""
    inputs: tuple[str, ...]
    n_outputs: int


class Numbered(NamedTuple):
    """A genome's genes as numbers. Most of the time that `prepare` takes goes into these."""

    inputs: tuple[str, ...]
    numbers: dict[str, int]
    """Of the inputs and then the nodes, by id."""
    kinds: Integers
    """For each node, twice its activation's code, plus 1 if it multiplies."""
    sources: Integers
    """For each link; NO_LINK if it is disabled."""
    targets: Integers
    weights: NDArray[np.float64]

    def edited(self, nodes: Sequence[Node], links: Sequence[Link], changed: list[int]) -> Self:
        """For genes that have since been added to, and whose links differ only at `changed`."""
        new_nodes, numbers, kinds = nodes[len(self.kinds) :], self.numbers, self.kinds
        if new_nodes:
            numbers = numbers | {node.id: k for k, node in enumerate(new_nodes, len(numbers))}
            kinds = np.concatenate((kinds, _kinds(new_nodes)))
        known, count = len(self.weights), len(links)
        sources, targets = np.empty(count, np.int32), np.empty(count, np.int32)
        weights = np.empty(count)
        sources[:known], targets[:known], weights[:known] = self.sources, self.targets, self.weights
        for index in (*changed, *range(known, count)):
            link = links[index]
            sources[index] = numbers[link.source] if link.enabled else NO_LINK
            targets[index], weights[index] = numbers[link.target], link.weight
        return type(self)(self.inputs, numbers, kinds, sources, targets, weights)

    def program(self, outputs: Sequence[str]) -> Program:
        """A program that computes the named nodes or inputs."""
        try:
            wanted = np.array([self.numbers[name] for name in outputs], np.int32)
        except KeyError as error:
            raise _unknown(error) from None
        steps = np.empty((len(self.inputs) + len(self.kinds) + len(outputs), 3), np.int32)
        terms = np.empty((len(self.weights) + len(outputs), 2), np.int32)
        n_steps, n_terms = _schedule(self.kinds, self.sources, self.targets, wanted, steps, terms)
        if n_steps < 0:
            raise OvuleError("The genome's links form a cycle. Remove or disable one of them.")
        return Program(steps[:n_steps], terms[:n_terms], self.weights, self.inputs, len(outputs))


def prepare(genome: Genome, outputs: Sequence[str] | None = None) -> Program:
    """A program that computes the named nodes or inputs; by default the genome's outputs."""
    return numbered(genome).program(genome.outputs if outputs is None else outputs)


def numbered(genome: Genome) -> Numbered:
    names = [*genome.inputs, *[node.id for node in genome.nodes]]
    numbers = dict(zip(names, range(len(names)), strict=True))
    return Numbered(genome.inputs, numbers, _kinds(genome.nodes), *_ends(genome.links, numbers))


def _kinds(nodes: Sequence[Node]) -> Integers:
    kinds = [2 * CODES[node.activation] + (node.combine == "product") for node in nodes]
    return np.fromiter(kinds, np.int32, len(nodes))


def _ends(
    links: Sequence[Link], numbers: dict[str, int]
) -> tuple[Integers, Integers, NDArray[np.float64]]:
    """The links' sources, targets and weights."""
    try:
        sources = [numbers[link.source] if link.enabled else NO_LINK for link in links]
        targets = [numbers[link.target] for link in links]
    except KeyError as error:
        raise _unknown(error) from None
    return (
        np.fromiter(sources, np.int32, len(links)),
        np.fromiter(targets, np.int32, len(links)),
        np.fromiter([link.weight for link in links], np.float64, len(links)),
    )


def _unknown(name: KeyError) -> OvuleError:
    return OvuleError(f"The genome has no node called {name}.")


@kernel
def _schedule(
    kinds: Integers,
    sources: Integers,
    targets: Integers,
    outputs: Integers,
    steps: Integers,
    terms: Integers,
) -> tuple[int, int]:
    """Fill `steps` and `terms` depth first from the outputs. Their lengths, or −1 for a cycle."""
    n_names, n_links = len(steps) - len(outputs), len(sources)
    n_inputs = n_names - len(kinds)
    first_link, unvisited = np.empty(n_names, np.int32), np.empty(n_names, np.int32)
    step_of, path = np.empty(n_names, np.int32), np.empty(n_names, np.int32)
    next_link = np.empty(n_links, np.int32)

    for node in range(n_names):
        first_link[node] = unvisited[node] = NO_LINK
        step_of[node] = node if node < n_inputs else _UNSEEN
        steps[node, 0], steps[node, 1], steps[node, 2] = IDENTITY, 0, 0
    for link in range(n_links - 1, -1, -1):
        if sources[link] != NO_LINK:
            next_link[link] = first_link[targets[link]]
            first_link[targets[link]] = unvisited[targets[link]] = link

    n_steps, n_terms = n_inputs, 0
    for output in outputs:
        path[0] = output
        depth = 0 if step_of[output] == _UNSEEN else -1
        while depth >= 0:
            node = path[depth]
            step_of[node] = _OPEN
            link = unvisited[node]
            if link != NO_LINK:
                unvisited[node] = next_link[link]
                if step_of[sources[link]] == _OPEN:
                    return -1, -1
                if step_of[sources[link]] == _UNSEEN:
                    depth += 1
                    path[depth] = sources[link]
                continue
            link = first_link[node]
            kind = kinds[node - n_inputs]
            multiplies = kind % 2 if link != NO_LINK else 0  # Without links z is 0 either way.
            while link != NO_LINK:
                terms[n_terms, 0], terms[n_terms, 1] = step_of[sources[link]], link
                n_terms += 1
                link = next_link[link]
            steps[n_steps, 0], steps[n_steps, 1], steps[n_steps, 2] = kind // 2, multiplies, n_terms
            step_of[node] = n_steps
            n_steps += 1
            depth -= 1

    for output in outputs:
        terms[n_terms, 0], terms[n_terms, 1] = step_of[output], NO_LINK
        n_terms += 1
        steps[n_steps, 0], steps[n_steps, 1], steps[n_steps, 2] = IDENTITY, 0, n_terms
        n_steps += 1
    return n_steps, n_terms
