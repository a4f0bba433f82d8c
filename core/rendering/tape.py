"""Programs with their weights filled in, and merged so that what they share is computed once.

Siblings have most of their nodes in common: the same activation of the same sources through the
same weights. A tape has one step for each such node, and says which pictures need it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import inlined, kernel
from ovule.core.rendering.functions import HUGE
from ovule.core.rendering.program import NO_LINK, Integers, Program

Records: TypeAlias = NDArray[Any]

BATCH = 256
"""Points in a register: enough to spread the cost of reading a step, few enough for the cache."""
MOST_PICTURES = 31
"""A set of a tape's pictures is an integer with a bit for each."""

# A step's sum or product begins with `start`, and takes in the terms from `first` up to `end`.
# Its register, which holds its value at every point of a batch, begins at `offset`.
STEP = np.dtype(
    [
        *[("code", "u2"), ("multiplies", "u1"), ("is_output", "u1"), ("start", "f4")],
        *[("first", "u4"), ("end", "u4"), ("offset", "u4"), ("pictures", "i4")],
    ],
    align=True,
)
TERM = np.dtype([("source", "u4"), ("offset", "u4"), ("weight", "f4")], align=True)

NO_INPUT = -1


class Tape(NamedTuple):
    """The registers are the inputs', then `n_outputs` for each picture, and then the others."""

    steps: Records
    terms: Records
    n_registers: int
    n_outputs: int


def tape_of(programs: Sequence[Program], bias: int = NO_INPUT) -> Tape:
    """For programs with the same inputs. The one at `bias` is taken to be 1."""
    sizes = [(len(it.steps), len(it.terms), len(it.weights), it.n_outputs) for it in programs]
    given: Sequence[NDArray[Any]] = programs[0][:3]
    if programs[1:]:
        given = [
            np.concatenate(arrays) for arrays in zip(*[it[:3] for it in programs], strict=True)
        ]
    steps, terms = np.empty(len(given[0]), STEP), np.empty(len(given[1]), TERM)
    n_inputs, n_outputs = len(programs[0].inputs), max([it.n_outputs for it in programs])
    weights = np.ascontiguousarray(given[2], np.float64)
    n_steps, n_terms, n_registers = _merge(
        given[0], given[1], weights, np.array(sizes), n_inputs, n_outputs, bias, steps, terms
    )
    return Tape(steps[:n_steps], terms[:n_terms], n_registers, n_outputs)


@kernel
def _merge(
    program_steps: Integers,
    program_terms: Integers,
    weights: NDArray[np.float64],
    sizes: NDArray[np.int64],
    n_inputs: int,
    n_outputs: int,
    bias: int,
    steps: Records,
    terms: Records,
) -> tuple[int, int, int]:
    """Fill `steps` and `terms`. Returns how many there are of each, and of registers."""
    table = np.empty(2 * len(steps) if len(sizes) > 1 else 0, np.int32)  # Open addressing.
    for slot in range(len(table)):
        table[slot] = 0  # An input, which no step equals.
    merged_as = np.empty(len(steps), np.int32)
    n_steps = n_terms = steps_done = terms_done = weights_done = 0
    for picture in range(len(sizes)):
        length, at = sizes[picture, 0], 0
        for index in range(n_inputs if picture else 0, length):
            given, step = program_steps[steps_done + index], steps[n_steps]
            output = index - (length - sizes[picture, 3])
            step.code, step.multiplies, step.is_output = given[0], given[1], output >= 0
            step.start, step.first, step.pictures = given[1], n_terms, 1 << picture
            step.offset = BATCH * (
                n_inputs + picture * n_outputs + output if output >= 0 else index
            )
            while at < given[2]:
                source, link = program_terms[terms_done + at, 0], program_terms[terms_done + at, 1]
                if link >= sizes[picture, 2]:
                    raise ValueError("A program needs one weight for each link of its genome.")
                weight = 1.0 if link == NO_LINK else weights[weights_done + link]
                weight, at = min(max(weight, -HUGE), HUGE), at + 1
                if source == bias and not step.multiplies:
                    step.start += weight
                else:
                    terms[n_terms].source, terms[n_terms].weight = merged_as[source], weight
                    n_terms += 1
            step.end = n_terms
            is_free = len(table) and index >= n_inputs and output < 0
            merged_as[index] = twin = _twin(steps, terms, n_steps, table) if is_free else n_steps
            if twin == n_steps:
                n_steps += 1
            else:
                steps[twin].pictures |= 1 << picture
                n_terms = step.first
        steps_done, terms_done = steps_done + length, terms_done + sizes[picture, 1]
        weights_done += sizes[picture, 2]
    n_registers = _assign_registers(steps, n_steps, n_inputs, n_inputs + len(sizes) * n_outputs)
    for at in range(n_terms):
        terms[at].offset = steps[terms[at].source].offset
    return n_steps, n_terms, n_registers


@inlined
def _twin(steps: Records, terms: Records, index: int, table: Integers) -> int:
    """The first step that computes what this one does, which may be itself."""
    step = steps[index]
    key = 1.0 + step.code + abs(step.start)
    for at in range(step.first, step.end):
        key += (terms[at].source + 0.618034) * (1.0 + min(abs(terms[at].weight), 1e4))
    slot = int(min(key, 1e12) * 1_000_003.0) % len(table)
    while table[slot]:
        other = steps[table[slot]]
        is_same = other.code == step.code and other.multiplies == step.multiplies
        is_same &= other.start == step.start and other.end - other.first == step.end - step.first
        for at in range(step.end - step.first if is_same else 0):
            a, b = terms[step.first + at], terms[other.first + at]
            is_same &= a.source == b.source and a.weight == b.weight
        if is_same:
            return int(table[slot])
        slot = (slot + 1) % len(table)
    table[slot] = index
    return index


@inlined
def _assign_registers(steps: Records, n_steps: int, n_inputs: int, taken: int) -> int:
    """What only one picture needs is dead once it is done, so the next uses the same registers."""
    for index in range(n_inputs, n_steps):
        pictures = steps[index].pictures
        if pictures & (pictures - 1):
            steps[index].offset = BATCH * taken
            taken += 1
    free = most = taken
    for index in range(n_inputs, n_steps):
        step = steps[index]
        if step.is_output:
            free = taken
        elif not step.pictures & (step.pictures - 1):
            step.offset = BATCH * free
            free += 1
            most = max(most, free)
    return most
