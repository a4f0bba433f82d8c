"""A genome as flat arrays: only the nodes that matter, each after its sources."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ovule.core.errors import OvuleError
from ovule.core.genome import Genome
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


def prepare(genome: Genome, outputs: Sequence[str] | None = None) -> Program:
    """A program that computes the named nodes or inputs; by default the genome's outputs."""
    nodes, links = genome.nodes, genome.links
    outputs = genome.outputs if outputs is None else outputs
    names = [*genome.inputs, *[node.id for node in nodes]]
    number = dict(zip(names, range(len(names)), strict=True))
    # One list, because making an array costs more than filling it.
    graph = [2 * CODES[node.activation] + (node.combine == "product") for node in nodes]
    try:
        graph += [number[link.source] if link.enabled else NO_LINK for link in links]
        graph += [number[link.target] for link in links]
        graph += [number[name] for name in outputs]
    except KeyError as error:
        raise OvuleError(f"The genome has no node called {error}.") from None
    steps = np.empty((len(names) + len(outputs), 3), np.int32)
    terms = np.empty((len(links) + len(outputs), 2), np.int32)
    n_steps, n_terms = _schedule(
        np.fromiter(graph, np.int32, len(graph)), len(genome.inputs), len(outputs), steps, terms
    )
    if n_steps < 0:
        raise OvuleError("The genome's links form a cycle. Remove or disable one of them.")
    weights = np.array([link.weight for link in links], np.float64)
    return Program(steps[:n_steps], terms[:n_terms], weights, genome.inputs, len(outputs))


@kernel
def _schedule(
    graph: Integers, n_inputs: int, n_outputs: int, steps: Integers, terms: Integers
) -> tuple[int, int]:
    """Fill `steps` and `terms` depth first from the outputs. Their lengths, or −1 for a cycle."""
    n_names, n_links = len(steps) - n_outputs, len(terms) - n_outputs
    kinds, graph = graph[: n_names - n_inputs], graph[n_names - n_inputs :]
    sources, targets, outputs = graph[:n_links], graph[n_links:], graph[2 * n_links :]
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
