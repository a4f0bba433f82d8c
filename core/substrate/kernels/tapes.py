"""Lays a CPPN's program out for painting: which steps each block runs, when, and in what register.

A block is the weights of one mapping, or the biases of one sheet: a row for each target neuron.
Most nodes read only the source's position, only the target's, or only the offset between them.
Those run once for each neuron or offset, and only the rest run for each pair. Where the rest is a
sum of products of one source's node and one target's, it is a product of two matrices.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import allocating, inlined, plain, routine
from ovule.core.rendering.functions import IDENTITY
from ovule.core.rendering.interpreter import aligned
from ovule.core.rendering.lanes import NARROW, Floats
from ovule.core.rendering.program import NO_LINK, Integers
from ovule.core.substrate.kernels.matrices import clear

Numbers: TypeAlias = NDArray[np.float64]
Table: TypeAlias = NDArray[np.int64]

# The columns of `blocks`. Neurons are runs of `positions`, whose first entry is the origin.
# Between sheets of one shape, GRID is where the run of all possible offsets starts.
SOURCE, SOURCES, TARGET, TARGETS, FIRST_WEIGHT, GRID, COLUMNS = range(7)

X1, Y1, X2, Y2, BIAS, DX, DY, DISTANCE = range(8)

# What a step depends on, as bits.
_ON_SOURCE, _ON_TARGET, ON_OFFSET = 1, 2, 4
# The order in which a block's steps run.
CONSTANT, EACH_SOURCE, EACH_TARGET, EACH_PAIR = map(plain, range(4))
# The columns of `Tapes.layout`, after one for where each of the four phases ends.
# SUM is the step whose terms all factor, if the block has one, or else 0.
_SOURCE, N_SOURCES, _TARGET, N_TARGETS, READS, IS_SHARED, WIDTH, SUM = range(4, 12)
# The columns of `Tapes.factors`: a step for each end, and the links by which a product reads them.
OF_SOURCE, OF_TARGET, SOURCE_LINK, TARGET_LINK = range(4)
_NOTHING = plain(0)


class Tapes(NamedTuple):
    """A program laid out for each block, with a register for each step that the block needs."""

    steps: Integers
    terms: Integers
    blocks: Table
    turns: Floats
    """A row a block: the matrix that its offsets pass through."""
    phase: Integers
    factors: Integers
    """For each step, how it is a product of one for each end. OF_SOURCE is −1 if it is not."""
    order: Integers
    address: Table
    layout: Table
    values: Floats
    sums: Floats
    pulls: Floats
    """The derivative of the loss by each value."""
    spare: Floats
    """Room for the matrices of any one block's product."""


@allocating
def lay_out(
    steps: Integers, terms: Integers, n_inputs: int, blocks: Table, positions: Floats, turns: Floats
) -> Tapes:
    scratch, factors = np.empty((4, len(steps)), np.int32), np.empty((len(steps), 4), np.int32)
    order = np.empty((len(blocks), len(steps)), np.int32)
    address = np.empty((len(blocks), len(steps)), np.int64)
    layout, room = np.empty((len(blocks), SUM + 1), np.int64), np.empty(0, np.float32)
    given = steps, terms, blocks, turns, scratch[3], factors, order, address, layout
    unsized = Tapes(*given, room, room, room, room)
    _classify(unsized, n_inputs, scratch[0], scratch[1])
    size = spare = _NOTHING
    for block in range(len(blocks)):
        size, own = _schedule(unsized, n_inputs, scratch, block, size), layout[block]
        if own[SUM]:
            n_terms = steps[own[SUM], 2] - steps[own[SUM] - 1, 2]
            spare = max(spare, 4 * n_terms * own[WIDTH] + own[N_SOURCES] * own[N_TARGETS] + NARROW)
    room = aligned(3 * size + spare)
    clear(room[: 3 * size])
    values, sums, pulls = room[:size], room[size : 2 * size], room[2 * size : 3 * size]
    for block in range(len(blocks)):
        _place_neurons(layout[block], address[block], positions, values)
    return Tapes(*given, values, sums, pulls, room[3 * size :])


@routine
def _classify(tapes: Tapes, n_inputs: int, reads: Integers, owners: Integers) -> None:
    """Fill `reads`, `phase` and `factors`, and leave each step without an owner."""
    steps, terms, phase = tapes.steps, tapes.terms, tapes.phase
    for step in range(len(steps)):
        first, end = steps[step - 1, 2] if step else 0, steps[step, 2]
        bits = ON_OFFSET if BIAS < step < n_inputs else 0
        if step < BIAS:
            bits = _ON_SOURCE if step < X2 else _ON_TARGET
        for at in range(first, end):
            bits |= reads[terms[at, 0]]
        is_output = step >= len(steps) - len(tapes.blocks)
        reads[step], phase[step] = bits, EACH_PAIR if is_output else min(bits, EACH_PAIR)
        own, owners[step] = tapes.factors[step], -1
        own[OF_SOURCE], own[OF_TARGET] = -1 if phase[step] == EACH_PAIR else BIAS, BIAS
        own[SOURCE_LINK] = own[TARGET_LINK] = NO_LINK
        if phase[step] < EACH_PAIR:
            own[OF_TARGET if phase[step] == EACH_TARGET else OF_SOURCE] = step
        elif steps[step, 0] == IDENTITY and steps[step, 1] and end - first == 2:
            one = first if phase[terms[first, 0]] == EACH_SOURCE else first + 1
            other = 2 * first + 1 - one
            if phase[terms[one, 0]] == EACH_SOURCE and phase[terms[other, 0]] == EACH_TARGET:
                own[OF_SOURCE], own[SOURCE_LINK] = terms[one, 0], terms[one, 1]
                own[OF_TARGET], own[TARGET_LINK] = terms[other, 0], terms[other, 1]


@routine
def _schedule(tapes: Tapes, n_inputs: int, scratch: Integers, block: int, size: int) -> int:
    """Fill its row of `layout`, `address` and `order`. Registers so far take up `size`.

    The rows of `scratch` are what each step reads, the last block to be given a register for it,
    and room for the steps that this block runs.
    """
    reads, owners, reached = scratch[0], scratch[1], scratch[2]
    steps, terms, given = tapes.steps, tapes.terms, tapes.blocks[block]
    own, place, output = tapes.layout[block], tapes.address[block], output_of(tapes, block)
    own[READS] = reads[output]
    own[IS_SHARED] = given[GRID] > 0 and own[READS] == ON_OFFSET
    own[_SOURCE], own[N_SOURCES] = given[SOURCE], given[SOURCES]
    own[_TARGET], own[N_TARGETS] = given[TARGET], given[TARGETS]
    if own[IS_SHARED]:
        own[_SOURCE], own[_TARGET], own[N_TARGETS] = given[GRID], 0, 1
        own[N_SOURCES] = (2 * (given[SOURCES] // given[COLUMNS]) - 1) * (2 * given[COLUMNS] - 1)
    root = terms[steps[output, 2] - 1, 0]
    is_sum = tapes.phase[root] == EACH_PAIR and steps[root, 0] == IDENTITY and not steps[root, 1]
    own[SUM] = root if is_sum and root >= n_inputs else output
    for at in range(steps[own[SUM] - 1, 2], steps[own[SUM], 2]):
        if tapes.factors[terms[at, 0], OF_SOURCE] < 0:
            own[SUM] = 0
    own[WIDTH] = width = (max(own[N_SOURCES], own[N_TARGETS]) + NARROW - 1) // NARROW * NARROW
    for step in range(len(steps)):
        place[step] = 0 if step == output else -1
    order, count = tapes.order[block], 0
    for phase in range(EACH_PAIR + 1):
        own[phase] = 0
    for step in range(output, n_inputs - 1, -1):
        if place[step] == 0:
            lender = _lender(tapes, owners[step], block, step)
            if lender >= 0:
                place[step] = tapes.address[lender, step]
                continue
            place[step], size, owners[step] = size, size + width, block
            for at in range(steps[step - 1, 2], steps[step, 2]):
                place[terms[at, 0]] = 0
            reached[count], count = step, count + 1
            for phase in range(EACH_PAIR + 1):
                own[phase] += tapes.phase[step] < phase
    for step in range(n_inputs - 1, -1, -1):
        place[step], size = size, size + width
    for at in range(count - 1, -1, -1):  # Each phase's column moves from its start to its end.
        phase = tapes.phase[reached[at]]
        order[own[phase]] = reached[at]
        own[phase] += 1
    return size


@inlined
def _lender(tapes: Tapes, owner: int, block: int, step: int) -> int:
    """The earlier block `owner`, if it computes the step for the same neurons, or else −1."""
    phase = tapes.phase[step]
    if owner < 0 or phase in (CONSTANT, EACH_PAIR):
        return -1
    end = _SOURCE if phase == EACH_SOURCE else _TARGET
    return int(owner) if tapes.layout[owner, end] == tapes.layout[block, end] else -1


@inlined
def output_of(tapes: Tapes, block: int) -> int:
    return len(tapes.steps) - len(tapes.blocks) + block


@routine
def _place_neurons(own: Table, place: Table, positions: Floats, values: Floats) -> None:
    for at in range(own[N_SOURCES]):
        values[place[X1] + at] = positions[own[_SOURCE] + at, 0]
        values[place[Y1] + at] = positions[own[_SOURCE] + at, 1]
    for at in range(own[N_TARGETS]):
        values[place[X2] + at] = positions[own[_TARGET] + at, 0]
        values[place[Y2] + at] = positions[own[_TARGET] + at, 1]
    for at in range(max(own[N_SOURCES], own[N_TARGETS])):
        values[place[BIAS] + at] = 1.0
