"""What a whole generation of the paper's scheme answers, without a `Substrate` for each member."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from ovule.core.rendering.program import NO_LINK, Program, numbered
from ovule.core.substrate.decoding import THRESHOLD, Numbers
from ovule.core.substrate.geometry import plan_of
from ovule.core.substrate.individual import Individual
from ovule.core.substrate.kernels.answering import answer_all

_PRODUCTS_AT_ONCE = 2**16
"""Of one mapping, over all rows and members. Ctrl+C is heard only between two calls."""


def answers_of(population: Sequence[Individual], rows: Numbers) -> Numbers:
    """(member, row): exactly what each would answer once decoded. They are of one run."""
    answers, (height, width) = np.empty((len(population), len(rows))), population[0].hidden_shape
    count = max(1, _PRODUCTS_AT_ONCE // ((height * width) ** 2 * len(rows)))
    for first in range(0, len(population), count):
        _answer(population[first : first + count], rows, answers[first : first + count])
    return answers


def _answer(members: Sequence[Individual], rows: Numbers, answers: Numbers) -> None:
    program, plans = _one_program(members), [plan_of(each) for each in members]
    different = {id(plan): plan for plan in plans}
    places = dict(zip(different, range(len(different)), strict=True))
    columns = list(zip(*different.values(), strict=True))
    starts = np.cumsum([[0, *map(len, column)] for column in columns], axis=1).T.copy()
    gains = []
    for each in members:
        for mapping in each.mappings:
            gains.append(mapping.gain)
        gains += [1.0] * (len(each.sheets) - 1)
    answer_all(
        *(program.steps, program.terms, program.weights, len(program.inputs)),
        *(tuple(map(np.concatenate, columns)), starts, np.array([places[id(it)] for it in plans])),
        np.array(gains, np.float64),
        np.array([sheet.leak for each in members for sheet in each.sheets], np.float64),
        *(THRESHOLD, rows, answers),
    )


def _one_program(members: Sequence[Individual]) -> Program:
    """Their CPPNs side by side, sharing only the inputs, with an output for each one's blocks."""
    first = members[0].genome
    numbers = {name: at for at, name in enumerate(first.inputs)}
    count, sources, targets = len(numbers), [], []
    outputs: list[Any] = []
    for each in members:
        for node in each.genome.nodes:  # An id now stands for this member's node.
            numbers[node.id] = count
            count += 1
        for link in each.genome.links:
            sources.append(numbers[link.source] if link.enabled else NO_LINK)
            targets.append(numbers[link.target])
        for mapping in each.mappings:
            outputs.append(numbers[mapping.node])
        for sheet in each.sheets[1:]:
            outputs.append(numbers[sheet.bias])
    nodes = tuple([node for each in members for node in each.genome.nodes])
    names: Any = range(count)  # Ids repeat, so each node is called by its number.
    whole = numbered(replace(first, nodes=nodes, links=()))._replace(
        numbers=names,
        sources=np.array(sources, np.int32),
        targets=np.array(targets, np.int32),
        weights=np.array([link.weight for each in members for link in each.genome.links], float),
    )
    return whole.program(outputs)
