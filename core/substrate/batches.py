"""What a whole generation of the paper's scheme answers, without a `Substrate` for each member."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from ovule.core.genome import Link
from ovule.core.rendering.program import Program, numbered
from ovule.core.substrate.decoding import THRESHOLD, Numbers, gains_of
from ovule.core.substrate.geometry import plan_of
from ovule.core.substrate.individual import Individual, Mapping
from ovule.core.substrate.kernels.answering import answer_all
from ovule.core.substrate.stopping import Check, carry_on, checked

_PRODUCTS_AT_ONCE = 2**16
"""Of one mapping, over all rows and members. Ctrl+C is heard only between two calls."""
_MEMBERS_AT_ONCE = 256
"""Each is given room for the nodes of all."""


def answers_of(population: Sequence[Individual], rows: Numbers, check: Check = carry_on) -> Numbers:
    """(member, row): exactly what each would answer once decoded. They are of one run."""
    answers, (height, width) = np.empty((len(population), len(rows))), population[0].hidden_shape
    count = min(_PRODUCTS_AT_ONCE // ((height * width) ** 2 * len(rows)) or 1, _MEMBERS_AT_ONCE)
    for first in checked(range(0, len(population), count), check):
        _answer(population[first : first + count], rows, answers[first : first + count])
    return answers


def _answer(members: Sequence[Individual], rows: Numbers, answers: Numbers) -> None:
    places: dict[tuple[Mapping, ...], int] = {}  # Within a run, the sheets follow from these.
    chosen = [places.setdefault(each.mappings, len(places)) for each in members]
    examples = dict(zip(chosen, members, strict=True)).values()
    columns = list(zip(*[(*plan_of(each), gains_of(each)) for each in examples], strict=True))
    starts = np.cumsum([[0, *map(len, column)] for column in columns], axis=1).T.copy()
    program = _one_program(members)
    answer_all(
        *(program.steps, program.terms, program.weights, len(program.inputs), program.n_outputs),
        *(tuple(map(np.concatenate, columns)), starts, np.array(chosen)),
        np.array([sheet.leak for each in members for sheet in each.sheets], np.float64),
        *(THRESHOLD, rows, answers),
    )


def _one_program(members: Sequence[Individual]) -> Program:
    """Their CPPNs side by side, sharing only the inputs, with an output for each one's blocks.

    Within a run an id always stands for the same node, so one numbering serves them all.
    """
    genomes, links = [each.genome for each in members], list[Link]()
    for genome in genomes:
        links += genome.links
    nodes = {node.id: node for genome in genomes for node in genome.nodes}
    genes = numbered(replace(genomes[0], nodes=tuple(nodes.values()), links=tuple(links)))
    numbers, firsts = genes.numbers, range(0, len(members) * len(nodes), len(nodes))
    outputs: list[Any] = []
    for first, each in zip(firsts, members, strict=True):
        for mapping in each.mappings:
            outputs.append(first + numbers[mapping.node])
        for sheet in each.sheets[1:]:
            outputs.append(first + numbers[sheet.bias])
    shifts = np.repeat(np.array(firsts, np.int32), [len(genome.links) for genome in genomes])
    names: Any = range(len(numbers) + firsts[-1])  # Ids repeat, so a node is called by its number.
    return genes._replace(
        numbers=names,
        kinds=np.tile(genes.kinds, len(members)),
        sources=genes.sources + shifts * (genes.sources >= len(genes.inputs)),
        targets=genes.targets + shifts,
    ).program(outputs)
