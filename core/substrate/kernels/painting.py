"""Runs a CPPN's program for every pair of neurons, and carries gradients back through it.

A block is the weights of one mapping, or the biases of one sheet: a row for each target neuron.
Most nodes read only the source's position, only the target's, or only the offset between them.
Those run once for each neuron or offset, and only the rest run for each pair. Where the rest is a
sum of products of one source's node and one target's, it is a product of two matrices.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import allocating, inlined, kernel, routine
from ovule.core.rendering.functions import HUGE, IDENTITY, activate, clamp, slope
from ovule.core.rendering.lanes import (
    NARROW,
    NO_DENORMALS,
    Floats,
    Lanes,
    fill_narrow,
    if_less,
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
# _SUM is the step whose terms all factor, if the block has one, or else 0.
_SOURCE, _SOURCES, _TARGET, _TARGETS, _READS, _IS_SHARED, _SUM = range(4, 11)
# The columns of `Tapes.factors`: a step for each end, and the links by which a product reads them.
_OF_SOURCE, _OF_TARGET, _SOURCE_LINK, _TARGET_LINK = range(4)
_COUNTING = np.arange(NARROW, dtype=np.float32)


class Tapes(NamedTuple):
    """A program laid out for each block, with a register for each step that the block needs."""

    steps: Integers
    terms: Integers
    n_inputs: int
    blocks: Table
    positions: Floats
    turns: Floats
    """A row a block: the matrix that its offsets pass through."""
    reads: Integers
    phase: Integers
    factors: Integers
    """For each step, how it is a product of one for each end. _OF_SOURCE is −1 if it is not."""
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
    narrow, painted = np.empty(len(genes), np.float32), np.zeros(len(weights) + NARROW, np.float32)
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
    factors = np.empty((len(steps), 4), np.int32)
    order = np.empty((len(blocks), len(steps)), np.int32)
    address = np.empty((len(blocks), len(steps)), np.int64)
    layout = np.empty((len(blocks), _SUM + 1), np.int64)
    given = steps, terms, n_inputs, blocks, positions, turns, reads, phase, factors, order, address
    room = np.empty(0, np.float32)
    unsized = Tapes(*given, layout, room, room, room)
    _classify(unsized)
    size = 0
    for block in range(len(blocks)):
        size = _schedule(unsized, block, size)
    room = np.zeros(3 * size, np.float32)
    return Tapes(*given, layout, room[:size], room[size : 2 * size], room[2 * size :])


@routine
def _classify(tapes: Tapes) -> None:
    """Fill `reads`, `phase` and `factors`."""
    steps, terms, phase = tapes.steps, tapes.terms, tapes.phase
    for step in range(len(steps)):
        first, end = steps[step - 1, 2] if step else 0, steps[step, 2]
        bits = _ON_OFFSET if _BIAS < step < tapes.n_inputs else 0
        if step < _BIAS:
            bits = _ON_SOURCE if step < _X2 else _ON_TARGET
        for at in range(first, end):
            bits |= tapes.reads[terms[at, 0]]
        is_output = step >= len(steps) - len(tapes.blocks)
        tapes.reads[step], phase[step] = bits, _EACH_PAIR if is_output else min(bits, _EACH_PAIR)
        own = tapes.factors[step]
        own[_OF_SOURCE], own[_OF_TARGET] = -1 if phase[step] == _EACH_PAIR else _BIAS, _BIAS
        own[_SOURCE_LINK] = own[_TARGET_LINK] = NO_LINK
        if phase[step] < _EACH_PAIR:
            own[_OF_TARGET if phase[step] == _EACH_TARGET else _OF_SOURCE] = step
        elif steps[step, 0] == IDENTITY and steps[step, 1] and end - first == 2:
            one = first if phase[terms[first, 0]] == _EACH_SOURCE else first + 1
            other = 2 * first + 1 - one
            if phase[terms[one, 0]] == _EACH_SOURCE and phase[terms[other, 0]] == _EACH_TARGET:
                own[_OF_SOURCE], own[_SOURCE_LINK] = terms[one, 0], terms[one, 1]
                own[_OF_TARGET], own[_TARGET_LINK] = terms[other, 0], terms[other, 1]


@routine
def _schedule(tapes: Tapes, block: int, size: int) -> int:
    """Fill its row of `layout`, `address` and `order`. Registers so far take up `size`."""
    steps, terms, given = tapes.steps, tapes.terms, tapes.blocks[block]
    own, place, output = tapes.layout[block], tapes.address[block], _output(tapes, block)
    own[_READS] = tapes.reads[output]
    own[_IS_SHARED] = given[GRID] > 0 and own[_READS] == _ON_OFFSET
    own[_SOURCE], own[_SOURCES] = given[SOURCE], given[SOURCES]
    own[_TARGET], own[_TARGETS] = given[TARGET], given[TARGETS]
    if own[_IS_SHARED]:
        own[_SOURCE], own[_TARGET], own[_TARGETS] = given[GRID], 0, 1
        own[_SOURCES] = (2 * (given[SOURCES] // given[COLUMNS]) - 1) * (2 * given[COLUMNS] - 1)
    root = terms[steps[output, 2] - 1, 0]
    is_sum = tapes.phase[root] == _EACH_PAIR and steps[root, 0] == IDENTITY and not steps[root, 1]
    own[_SUM] = root if is_sum and root >= tapes.n_inputs else output
    for at in range(steps[own[_SUM] - 1, 2], steps[own[_SUM], 2]):
        if tapes.factors[terms[at, 0], _OF_SOURCE] < 0:
            own[_SUM] = 0
    width = (max(own[_SOURCES], own[_TARGETS]) + NARROW - 1) // NARROW * NARROW
    for step in range(len(steps)):
        place[step] = 0 if step < tapes.n_inputs or step == output else -1
    for step in range(output, -1, -1):
        if place[step] == 0:
            place[step], size = size, size + width
            for at in range(steps[step - 1, 2] if step else 0, steps[step, 2]):
                place[terms[at, 0]] = 0
    count = 0
    for phase in range(_EACH_PAIR + 1):
        for step in range(tapes.n_inputs, output + 1):
            if place[step] >= 0 and tapes.phase[step] == phase:
                tapes.order[block, count] = step
                count += 1
        own[phase] = count
    return size


@inlined
def _output(tapes: Tapes, block: int) -> int:
    return len(tapes.steps) - len(tapes.blocks) + block


@routine
def paint(tapes: Tapes, block: int, genes: Floats, painted: Floats) -> None:
    """Write the block's part of `painted`, which needs room for NARROW more after it."""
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
    if own[_SUM]:
        _multiply(tapes, block, genes, painted[tapes.blocks[block, FIRST_WEIGHT] :])
        return
    for target in range(own[_TARGETS]):
        _forward(tapes, block, _EACH_PAIR, target, genes)
        _exchange(tapes, block, target, values[place[_output(tapes, block)] :], painted, False)


@routine
def carry_back(tapes: Tapes, block: int, genes: Floats, pulls: Floats, gradient: Floats) -> None:
    """After `paint`: add to the genes' `gradient`, given the derivative by each painted value."""
    own, output = tapes.layout[block], tapes.address[block, _output(tapes, block)]
    if own[_SUM]:
        _multiply_back(tapes, block, genes, pulls[tapes.blocks[block, FIRST_WEIGHT] :], gradient)
    for target in range(0 if own[_SUM] else own[_TARGETS]):
        _forward(tapes, block, _EACH_PAIR, target, genes)
        _exchange(tapes, block, target, tapes.pulls[output:], pulls, True)
        _backward(tapes, block, _EACH_PAIR, target, genes, gradient)
    for phase in range(_EACH_PAIR - 1, -1, -1):
        _backward(tapes, block, phase, 0, genes, gradient)


@inlined
def _weight(genes: Floats, link: int) -> float:
    return np.float32(1.0) if link == NO_LINK else genes[link]  # type: ignore[return-value]


@inlined
def _factored(
    tapes: Tapes, block: int, at: int, genes: Floats
) -> tuple[int, int, float, float, float]:
    """The registers of a term's two factors, the weights of those, and its own."""
    own, place = tapes.factors[tapes.terms[at, 0]], tapes.address[block]
    inner = _weight(genes, own[_SOURCE_LINK]), _weight(genes, own[_TARGET_LINK])
    return (
        place[own[_OF_SOURCE]],
        place[own[_OF_TARGET]],
        *inner,
        _weight(genes, tapes.terms[at, 1]),
    )


@routine
def _multiply(tapes: Tapes, block: int, genes: Floats, weights: Floats) -> None:
    own, values, steps = tapes.layout[block], tapes.values, tapes.steps
    count, targets = own[_SOURCES], own[_TARGETS]
    for at in range(count * targets):
        weights[at] = 0.0
    for at in range(steps[own[_SUM] - 1, 2], steps[own[_SUM], 2]):
        of_source, of_target, one, other, weight = _factored(tapes, block, at, genes)
        weight *= one * other
        for lane in range(0, count, NARROW):
            # Lanes past the end of a row add nothing to the next.
            across = if_less(
                _lane_numbers(), count - lane, load_narrow(values, of_source + lane), 0.0
            )
            for target in range(targets):
                here, value = target * count + lane, across * values[np.uint64(of_target + target)]
                store(weights, here, multiply_add(value, weight, load_narrow(weights, here)))
    for at in range(count * targets):
        weights[at] = min(max(weights[at], np.float32(-HUGE)), np.float32(HUGE))


@routine
def _multiply_back(
    tapes: Tapes, block: int, genes: Floats, given: Floats, gradient: Floats
) -> None:
    own, values, pulls, steps = tapes.layout[block], tapes.values, tapes.pulls, tapes.steps
    count, targets = own[_SOURCES], own[_TARGETS]
    for at in range(steps[own[_SUM] - 1, 2], steps[own[_SUM], 2]):
        of_source, of_target, one, other, weight = _factored(tapes, block, at, genes)
        whole, on_term = weight * one * other, fill_narrow(0.0)
        for lane in range(0, count, NARROW):
            is_real = if_less(_lane_numbers(), count - lane, 1.0, 0.0)
            across, on_source = load_narrow(values, of_source + lane) * is_real, fill_narrow(0.0)
            for target in range(targets):
                pull, there = (
                    load_narrow(given, target * count + lane),
                    np.uint64(of_target + target),
                )
                on_source = multiply_add(pull, values[there], on_source)
                pulls[there] += whole * total(pull * across)
            on_term = multiply_add(on_source, across, on_term)
            before = load_narrow(pulls, of_source + lane)
            store(pulls, of_source + lane, multiply_add(on_source * is_real, whole, before))
        links, on_all = tapes.factors[tapes.terms[at, 0]], total(on_term)
        if tapes.terms[at, 1] != NO_LINK:
            gradient[tapes.terms[at, 1]] += on_all * one * other
        if links[_SOURCE_LINK] != NO_LINK:
            gradient[links[_SOURCE_LINK]] += on_all * weight * other
            gradient[links[_TARGET_LINK]] += on_all * weight * one


@inlined
def _lane_numbers() -> Lanes:
    return load_narrow(_COUNTING, 0)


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
    return tapes.address[block, source], is_spread, _weight(genes, link)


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
