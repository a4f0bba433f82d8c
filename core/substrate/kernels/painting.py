"""Runs a CPPN's program for every pair of neurons, and carries gradients back through it.

A block is the weights of one mapping, or the biases of one sheet: a row for each target neuron.
Most nodes read only the source's position, only the target's, or only the offset between them.
Those run once for each neuron or offset, and only the rest run for each pair.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import allocating, inlined, kernel, routine
from ovule.core.rendering.functions import HUGE, activate, clamp, slope
from ovule.core.rendering.lanes import (
    NARROW,
    NO_DENORMALS,
    Floats,
    Lanes,
    fill_narrow,
    load_narrow,
    multiply_add,
    store,
    swap_float_mode,
    total,
)
from ovule.core.rendering.program import NO_LINK, Integers

Numbers: TypeAlias = NDArray[np.float64]
Table: TypeAlias = NDArray[np.int64]

# The columns of `blocks`. Neurons are runs of `positions`, whose first entry is the origin.
# Between sheets of one shape, GRID is where the run of all possible offsets starts.
SOURCE, SOURCES, TARGET, TARGETS, FIRST_WEIGHT, GRID, COLUMNS = range(7)

_X1, _Y1, _X2, _Y2, _BIAS, _DX, _DY, _DISTANCE = range(8)

# What a step depends on, as bits.
_ON_SOURCE, _ON_TARGET, _ON_OFFSET = 1, 2, 4
# The order in which a block's steps run.
_CONSTANT, _EACH_SOURCE, _EACH_TARGET, _EACH_PAIR = range(4)
# The columns of `Tapes.layout`, after one for where each of the four phases ends.
_SOURCE, _SOURCES, _TARGET, _TARGETS, _READS, _IS_SHARED = range(4, 10)


class Tapes(NamedTuple):
    """A program laid out for each block, with a register for each step that the block needs."""

    steps: Integers
    terms: Integers
    n_inputs: int
    blocks: Table
    positions: Floats
    turns: Floats
    """A row a block: the matrix that its offsets pass through."""
    phase: Integers
    order: Integers
    address: Table
    layout: Table
    values: Floats
    sums: Floats
    pulls: Floats
    """The derivative of the loss by each value."""


@kernel
def decoded(
    steps: Integers,
    terms: Integers,
    genes: Numbers,
    n_inputs: int,
    blocks: Table,
    positions: Floats,
    turns: Floats,
    gains: Numbers,
    threshold: float,
    weights: Numbers,
) -> None:
    """Fill `weights`. The program has an output for each block."""
    tapes = lay_out(steps, terms, n_inputs, blocks, positions, turns)
    narrow, painted = np.empty(len(genes), np.float32), np.empty(len(weights), np.float32)
    for link in range(len(genes)):
        narrow[link] = min(max(genes[link], -HUGE), HUGE)
    mode = swap_float_mode(NO_DENORMALS)
    for block in range(len(blocks)):
        paint(tapes, block, narrow, painted)
        first = blocks[block, FIRST_WEIGHT]
        for at in range(first, first + blocks[block, SOURCES] * blocks[block, TARGETS]):
            value = np.float64(painted[at])
            weights[at] = gains[block] * (value - min(max(value, -threshold), threshold))
    swap_float_mode(mode)


@allocating
def lay_out(
    steps: Integers, terms: Integers, n_inputs: int, blocks: Table, positions: Floats, turns: Floats
) -> Tapes:
    reads, phase = np.empty(len(steps), np.int32), np.empty(len(steps), np.int32)
    order = np.empty((len(blocks), len(steps)), np.int32)
    address = np.empty((len(blocks), len(steps)), np.int64)
    layout = np.empty((len(blocks), _IS_SHARED + 1), np.int64)
    size = _schedule(steps, terms, n_inputs, blocks, reads, phase, order, address, layout)
    room = np.zeros(3 * size, np.float32)
    registers = room[:size], room[size : 2 * size], room[2 * size :]
    given = steps, terms, n_inputs, blocks, positions, turns
    return Tapes(*given, phase, order, address, layout, *registers)


@routine
def _schedule(
    steps: Integers,
    terms: Integers,
    n_inputs: int,
    blocks: Table,
    reads: Integers,
    phase: Integers,
    order: Integers,
    address: Table,
    layout: Table,
) -> int:
    """Fill the last five, and return how much room the registers take."""
    first_output = len(steps) - len(blocks)
    for step in range(len(steps)):
        bits = 0
        if step < _BIAS:
            bits = _ON_SOURCE if step < _X2 else _ON_TARGET
        elif _BIAS < step < n_inputs:
            bits = _ON_OFFSET
        elif step >= n_inputs:
            for at in range(steps[step - 1, 2], steps[step, 2]):
                bits |= reads[terms[at, 0]]
        reads[step] = bits
        phase[step] = _EACH_PAIR if step >= first_output else min(bits, _EACH_PAIR)

    size = 0
    for block in range(len(blocks)):
        own, output, place = layout[block], first_output + block, address[block]
        own[_READS] = reads[output]
        own[_IS_SHARED] = blocks[block, GRID] > 0 and reads[output] == _ON_OFFSET
        own[_SOURCE], own[_SOURCES] = blocks[block, SOURCE], blocks[block, SOURCES]
        own[_TARGET], own[_TARGETS] = blocks[block, TARGET], blocks[block, TARGETS]
        if own[_IS_SHARED]:
            columns = blocks[block, COLUMNS]
            own[_SOURCE], own[_TARGET], own[_TARGETS] = blocks[block, GRID], 0, 1
            own[_SOURCES] = (2 * (own[_SOURCES] // columns) - 1) * (2 * columns - 1)
        width = (max(own[_SOURCES], own[_TARGETS]) + NARROW - 1) // NARROW * NARROW
        for step in range(len(steps)):
            place[step] = 0 if step < n_inputs or step == output else -1
        for step in range(output, -1, -1):
            if place[step] == 0:
                place[step], size = size, size + width
                for at in range(steps[step - 1, 2] if step else 0, steps[step, 2]):
                    place[terms[at, 0]] = 0
        count = 0
        for now in range(_EACH_PAIR + 1):
            for step in range(n_inputs, output + 1):
                if place[step] >= 0 and phase[step] == now:
                    order[block, count] = step
                    count += 1
            own[now] = count
    return size


@routine
def paint(tapes: Tapes, block: int, genes: Floats, painted: Floats) -> None:
    """Write the block's part of `painted`."""
    own, place, values = tapes.layout[block], tapes.address[block], tapes.values
    for at in range(own[_SOURCES]):
        values[place[_X1] + at] = tapes.positions[own[_SOURCE] + at, 0]
        values[place[_Y1] + at] = tapes.positions[own[_SOURCE] + at, 1]
    for at in range(own[_TARGETS]):
        values[place[_X2] + at] = tapes.positions[own[_TARGET] + at, 0]
        values[place[_Y2] + at] = tapes.positions[own[_TARGET] + at, 1]
    for at in range(max(own[_SOURCES], own[_TARGETS])):
        values[place[_BIAS] + at] = 1.0
    for phase in range(_EACH_PAIR):
        _forward(tapes, block, phase, 0, genes)
    output = place[len(tapes.steps) - len(tapes.blocks) + block]
    for target in range(own[_TARGETS]):
        _forward(tapes, block, _EACH_PAIR, target, genes)
        _exchange(tapes, block, target, values[output:], painted, False)


@routine
def carry_back(tapes: Tapes, block: int, genes: Floats, pulls: Floats, gradient: Floats) -> None:
    """After `paint`: add to the genes' `gradient`, given the derivative by each painted value."""
    own = tapes.layout[block]
    output = tapes.address[block, len(tapes.steps) - len(tapes.blocks) + block]
    for target in range(own[_TARGETS]):
        _forward(tapes, block, _EACH_PAIR, target, genes)
        _exchange(tapes, block, target, tapes.pulls[output:], pulls, True)
        _backward(tapes, block, _EACH_PAIR, target, genes, gradient)
    for phase in range(_EACH_PAIR - 1, -1, -1):
        _backward(tapes, block, phase, 0, genes, gradient)


@routine
def _exchange(
    tapes: Tapes, block: int, target: int, register: Floats, weights: Floats, is_back: bool
) -> None:
    """Copy the output's register to the weights that it paints, or add those into it."""
    count, first = tapes.blocks[block, SOURCES], tapes.blocks[block, FIRST_WEIGHT]
    if not tapes.layout[block, _IS_SHARED]:
        _copy(register, weights[first + target * count :], count, is_back)
        return
    columns = tapes.blocks[block, COLUMNS]
    rows, across = count // columns, 2 * columns - 1
    for neuron in range(count):
        corner = (rows - 1 - neuron // columns) * across + columns - 1 - neuron % columns
        for row in range(rows):
            seen = weights[first + neuron * count + row * columns :]
            _copy(register[corner + row * across :], seen, columns, is_back)


@inlined
def _copy(register: Floats, weights: Floats, count: int, is_back: bool) -> None:
    if is_back:
        for at in range(count):
            register[at] += weights[at]
    else:
        for at in range(count):
            weights[at] = register[at]


@inlined
def _lanes(own: Table, phase: int) -> int:
    if phase == _CONSTANT:
        return int(max(own[_SOURCES], own[_TARGETS]))
    return int(own[_TARGETS] if phase == _EACH_TARGET else own[_SOURCES])


@inlined
def _term(tapes: Tapes, block: int, phase: int, at: int, genes: Floats) -> tuple[int, bool, float]:
    """Where its source's register is, whether one value of that serves all lanes, its weight."""
    source, link = tapes.terms[at, 0], tapes.terms[at, 1]
    is_spread = phase == _EACH_PAIR and tapes.phase[source] == _EACH_TARGET
    weight = np.float32(1.0) if link == NO_LINK else genes[link]
    return tapes.address[block, source], is_spread, weight  # type: ignore[return-value]


@inlined
def _read(values: Floats, source: int, is_spread: bool, target: int, lane: int) -> Lanes:
    return fill_narrow(values[source + target]) if is_spread else load_narrow(values, source + lane)


@routine
def _forward(tapes: Tapes, block: int, phase: int, target: int, genes: Floats) -> None:
    own, place, steps = tapes.layout[block], tapes.address[block], tapes.steps
    values, sums, count = tapes.values, tapes.sums, _lanes(own, phase)
    if phase == _EACH_PAIR and own[_READS] & _ON_OFFSET:
        turn = tapes.turns[block]
        for lane in range(0, count, NARROW):
            along = load_narrow(values, place[_X1] + lane) - values[place[_X2] + target]
            across = load_narrow(values, place[_Y1] + lane) - values[place[_Y2] + target]
            dx, dy = along * turn[0] + across * turn[1], along * turn[2] + across * turn[3]
            store(values, place[_DX] + lane, dx)
            store(values, place[_DY] + lane, dy)
            store(values, place[_DISTANCE] + lane, math.sqrt(dx * dx + dy * dy))
    for index in range(own[phase - 1] if phase else 0, own[phase]):
        step = tapes.order[block, index]
        here, code, multiplies = place[step], steps[step, 0], steps[step, 1]
        for lane in range(0, count, NARROW):
            store(sums, here + lane, fill_narrow(multiplies))
        for at in range(steps[step - 1, 2], steps[step, 2]):
            source, is_spread, weight = _term(tapes, block, phase, at, genes)
            for lane in range(0, count, NARROW):
                value = _read(values, source, is_spread, target, lane)
                z = load_narrow(sums, here + lane)
                z = clamp(z * (value * weight)) if multiplies else multiply_add(value, weight, z)
                store(sums, here + lane, z)
        for lane in range(0, count, NARROW):
            store(values, here + lane, activate(code, load_narrow(sums, here + lane)))


@routine
def _backward(
    tapes: Tapes, block: int, phase: int, target: int, genes: Floats, gradient: Floats
) -> None:
    """Hand each step's pulls on to its sources and its links, and leave them at 0."""
    own, place, steps = tapes.layout[block], tapes.address[block], tapes.steps
    values, pulls, count = tapes.values, tapes.pulls, _lanes(own, phase)
    for index in range(own[phase] - 1, (own[phase - 1] if phase else 0) - 1, -1):
        step = tapes.order[block, index]
        here, code, multiplies = place[step], steps[step, 0], steps[step, 1]
        first, end = steps[step - 1, 2], steps[step, 2]
        for lane in range(here, here + count, NARROW):
            steepness = slope(code, load_narrow(tapes.sums, lane), load_narrow(values, lane))
            store(pulls, lane, load_narrow(pulls, lane) * steepness)
        for at in range(first, end):
            source, is_spread, weight = _term(tapes, block, phase, at, genes)
            on_link = on_source = fill_narrow(0.0)
            for lane in range(0, count, NARROW):
                pull = load_narrow(pulls, here + lane)
                for other in range(first, end if multiplies else first):
                    if other != at:
                        factor, is_one, scale = _term(tapes, block, phase, other, genes)
                        pull = pull * (_read(values, factor, is_one, target, lane) * scale)
                on_link = multiply_add(
                    pull, _read(values, source, is_spread, target, lane), on_link
                )
                if is_spread:
                    on_source = on_source + pull
                else:
                    before = load_narrow(pulls, source + lane)
                    store(pulls, source + lane, multiply_add(pull, weight, before))
            if is_spread:
                pulls[source + target] += weight * total(on_source)
            if tapes.terms[at, 1] != NO_LINK:
                gradient[tapes.terms[at, 1]] += total(on_link)
        for lane in range(here, here + count, NARROW):
            store(pulls, lane, fill_narrow(0.0))
