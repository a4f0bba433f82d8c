"""Paints and runs many small networks in one call, since a call costs more than one of them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import allocating, kernel
from ovule.core.rendering.program import Integers
from ovule.core.substrate.kernels.painting import decoded
from ovule.core.substrate.kernels.running import run
from ovule.core.substrate.kernels.tapes import Numbers, Table


@kernel
def answer_all(
    steps: Integers,
    terms: Integers,
    genes: Numbers,
    n_inputs: int,
    n_outputs: int,
    plans: tuple[NDArray[Any], ...],
    starts: Table,
    chosen: Table,
    leaks: Numbers,
    threshold: float,
    rows: Numbers,
    answers: Numbers,
) -> None:
    """Fill each member's row of `answers` with its last neuron's activity.

    The program and `leaks` hold one member after another. `plans` has the arrays of a `Plan` and
    its gains, one plan after another, each from its row of `starts`. `chosen` is each member's.
    """
    n_blocks = n_sheets = 0
    first, first_output = n_inputs, len(steps) - n_outputs
    for member in range(len(chosen)):
        start, end = starts[chosen[member]], starts[chosen[member] + 1]
        blocks, positions = plans[0][start[0] : end[0]], plans[1][start[1] : end[1]]
        turns, first_neuron = plans[2][start[2] : end[2]], plans[3][start[3] : end[3]]
        first_weight, wiring = plans[4][start[4] : end[4]], plans[5][start[5] : end[5]]
        own_steps, own_terms, own_genes = _own_program(
            steps, terms, genes, n_inputs, first, first_output + n_blocks, len(blocks)
        )
        weights, gains = np.empty(first_weight[-1]), plans[6][start[6] : end[6]]
        painting = blocks, positions, turns, gains
        decoded(own_steps, own_terms, own_genes, n_inputs, *painting, threshold, weights)
        own_leaks = leaks[n_sheets : n_sheets + len(first_neuron) - 1]
        neurons = run(first_neuron, first_weight, wiring, weights, own_leaks, True, rows)
        for row in range(len(rows)):
            answers[member, row] = neurons[-1, row]
        first += len(own_steps) - n_inputs - len(blocks)
        n_blocks, n_sheets = n_blocks + len(blocks), n_sheets + len(own_leaks)


@allocating
def _own_program(
    steps: Integers,
    terms: Integers,
    genes: Numbers,
    n_inputs: int,
    first: int,
    first_output: int,
    n_outputs: int,
) -> tuple[Integers, Integers, Numbers]:
    """One member's, whose nodes run from the step `first` to the last that an output copies."""
    end = first
    for step in range(first_output, first_output + n_outputs):
        end = max(end, terms[steps[step, 2] - 1, 0] + 1)
    n_terms, n_steps = steps[end - 1, 2] - steps[first - 1, 2] + n_outputs, n_inputs + end - first
    own_steps = np.empty((n_steps + n_outputs, 3), np.int32)
    own_terms, own_genes, count = np.empty((n_terms, 2), np.int32), np.empty(n_terms), 0
    for own in range(len(own_steps)):
        step = own if own < n_inputs else first + own - n_inputs
        if own >= n_steps:
            step = first_output + own - n_steps
        for at in range(steps[step - 1, 2] if step else 0, steps[step, 2]):
            source, link = terms[at, 0], terms[at, 1]
            own_terms[count, 0] = source if source < n_inputs else source - first + n_inputs
            own_terms[count, 1] = count if own < n_steps else link
            own_genes[count] = genes[link] if own < n_steps else 1.0
            count += 1
        own_steps[own, 0], own_steps[own, 1], own_steps[own, 2] = (
            steps[step, 0],
            steps[step, 1],
            count,
        )
    return own_steps, own_terms, own_genes
