"""Runs a CPPN's `tapes` for every pair of neurons, and carries gradients back through them."""

import math

import numpy as np

from ovule.core.jit import inlined, kernel, plain, routine
from ovule.core.rendering.functions import HUGE, activate, clamp, slope
from ovule.core.rendering.lanes import (
    NARROW,
    NO_DENORMALS,
    WIDE,
    Floats,
    Lanes,
    fill_narrow,
    fill_wide,
    load_narrow,
    load_wide,
    multiply_add,
    store,
    swap_float_mode,
    total,
)
from ovule.core.rendering.program import NO_LINK, Integers
from ovule.core.substrate.kernels.matrices import add_product, clear, transpose
from ovule.core.substrate.kernels.tapes import (
    BIAS,
    COLUMNS,
    CONSTANT,
    DISTANCE,
    DX,
    DY,
    EACH_PAIR,
    EACH_TARGET,
    FIRST_WEIGHT,
    IS_SHARED,
    N_SOURCES,
    N_TARGETS,
    OF_SOURCE,
    OF_TARGET,
    ON_OFFSET,
    READS,
    SOURCE_LINK,
    SOURCES,
    SUM,
    TARGET_LINK,
    TARGETS,
    WIDTH,
    X1,
    X2,
    Y1,
    Y2,
    Numbers,
    Table,
    Tapes,
    lay_out,
    output_of,
)

_ANY, _ONE, _YES, _NO = map(plain, (0, 1, True, False))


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


@routine
def paint(tapes: Tapes, block: int, genes: Floats, painted: Floats) -> None:
    """Write the block's part of `painted`. Blocks go in order, since they borrow registers."""
    own, place, values = tapes.layout[block], tapes.address[block], tapes.values
    for phase in range(EACH_PAIR):
        if own[phase] > (own[phase - 1] if phase else 0):  # In a small CPPN most are empty.
            _forward(tapes, block, phase, _ANY, genes)
    if own[SUM]:
        _multiply(tapes, block, genes, painted[tapes.blocks[block, FIRST_WEIGHT] :])
        return
    for target in range(own[N_TARGETS]):
        _forward(tapes, block, EACH_PAIR, target, genes)
        _exchange(tapes, block, target, values[place[output_of(tapes, block)] :], painted, _NO)


@routine
def carry_back(tapes: Tapes, block: int, genes: Floats, pulls: Floats, gradient: Floats) -> None:
    """After `paint`, last block first: add to `gradient`, given the pull on each painted value."""
    own, output = tapes.layout[block], tapes.address[block, output_of(tapes, block)]
    if own[SUM]:
        _multiply_back(tapes, block, genes, pulls[tapes.blocks[block, FIRST_WEIGHT] :], gradient)
    for target in range(0 if own[SUM] else own[N_TARGETS]):
        _forward(tapes, block, EACH_PAIR, target, genes)
        _exchange(tapes, block, target, tapes.pulls[output:], pulls, _YES)
        _backward(tapes, block, EACH_PAIR, target, genes, gradient)
    for phase in range(EACH_PAIR - 1, -1, -1):
        _backward(tapes, block, phase, _ANY, genes, gradient)


@inlined
def _weight(genes: Floats, link: int) -> float:
    return np.float32(1.0) if link == NO_LINK else genes[link]  # type: ignore[return-value]


@inlined
def _factored(
    tapes: Tapes, block: int, at: int, genes: Floats
) -> tuple[int, int, float, float, float]:
    """The registers of a term's two factors, the weights of those, and its own."""
    own, place = tapes.factors[tapes.terms[at, 0]], tapes.address[block]
    inner = _weight(genes, own[SOURCE_LINK]), _weight(genes, own[TARGET_LINK])
    return (
        place[own[OF_SOURCE]],
        place[own[OF_TARGET]],
        *inner,
        _weight(genes, tapes.terms[at, 1]),
    )


@routine
def _gather(tapes: Tapes, block: int, genes: Floats, is_weighted: bool) -> None:
    """Begin `spare` with two matrices, of the sources' and the targets' factors, a row a term."""
    own, values, spare = tapes.layout[block], tapes.values, tapes.spare
    first, end = tapes.steps[own[SUM] - 1, 2], tapes.steps[own[SUM], 2]
    for at in range(first, end):
        of_source, of_target, one, other, weight = _factored(tapes, block, at, genes)
        on_source = on_target = 1.0
        # A factor of 1 takes the weight if there is one, so that nothing is rounded.
        if is_weighted and of_source == tapes.address[block, BIAS]:
            on_source = weight * (one * other)
        elif is_weighted:
            on_target = weight * (one * other)
        upper, lower = (at - first) * own[WIDTH], (at + end - 2 * first) * own[WIDTH]
        for lane in range(0, own[N_SOURCES], NARROW):
            store(spare, upper + lane, load_narrow(values, of_source + lane) * on_source)
        for lane in range(0, own[N_TARGETS], NARROW):
            store(spare, lower + lane, load_narrow(values, of_target + lane) * on_target)


@routine
def _multiply(tapes: Tapes, block: int, genes: Floats, weights: Floats) -> None:
    own, steps, spare = tapes.layout[block], tapes.steps, tapes.spare
    sources, targets, width = own[N_SOURCES], own[N_TARGETS], own[WIDTH]
    n_terms = steps[own[SUM], 2] - steps[own[SUM] - 1, 2]
    _gather(tapes, block, genes, _YES)
    clear(weights[: sources * targets])
    shape = targets, sources, n_terms
    add_product(weights, spare[n_terms * width :], spare, shape, (sources, _ONE, width, width))
    for at in range(sources * targets):
        weights[at] = min(max(weights[at], np.float32(-HUGE)), np.float32(HUGE))


@routine
def _multiply_back(
    tapes: Tapes, block: int, genes: Floats, given: Floats, gradient: Floats
) -> None:
    own, pulls, spare = tapes.layout[block], tapes.pulls, tapes.spare
    sources, targets, width = own[N_SOURCES], own[N_TARGETS], own[WIDTH]
    first, end = tapes.steps[own[SUM] - 1, 2], tapes.steps[own[SUM], 2]
    n_terms, size = end - first, (end - first) * width
    on_sources, on_targets, turned = spare[2 * size :], spare[3 * size :], spare[4 * size :]
    _gather(tapes, block, genes, _NO)
    clear(on_sources[: 2 * size])
    transpose(given, targets, sources, turned)
    strides = width, width, _ONE
    add_product(on_sources, spare[size:], given, (n_terms, sources, targets), (*strides, sources))
    add_product(on_targets, spare, turned, (n_terms, targets, sources), (*strides, targets))
    for at in range(first, end):
        of_source, of_target, one, other, weight = _factored(tapes, block, at, genes)
        whole, on_term, row = weight * one * other, fill_narrow(0.0), (at - first) * width
        for lane in range(0, sources, NARROW):
            pull = load_narrow(on_sources, row + lane)
            on_term = multiply_add(pull, load_narrow(spare, row + lane), on_term)
            _add(pulls, of_source + lane, pull, whole)
        for lane in range(0, targets, NARROW):
            _add(pulls, of_target + lane, load_narrow(on_targets, row + lane), whole)
        links, on_all = tapes.factors[tapes.terms[at, 0]], total(on_term)
        if tapes.terms[at, 1] != NO_LINK:
            gradient[tapes.terms[at, 1]] += on_all * one * other
        if links[SOURCE_LINK] != NO_LINK:
            gradient[links[SOURCE_LINK]] += on_all * weight * other
            gradient[links[TARGET_LINK]] += on_all * weight * one


@inlined
def _add(pulls: Floats, at: int, pull: Lanes, weight: float) -> None:
    store(pulls, at, multiply_add(pull, weight, load_narrow(pulls, at)))


@routine
def _exchange(
    tapes: Tapes, block: int, target: int, register: Floats, weights: Floats, is_back: bool
) -> None:
    """Copy the output's register to the weights that it paints, or add those into it."""
    count, first = tapes.blocks[block, SOURCES], tapes.blocks[block, FIRST_WEIGHT]
    if not tapes.layout[block, IS_SHARED]:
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
    if phase == CONSTANT:
        return int(max(own[N_SOURCES], own[N_TARGETS]))
    return int(own[N_TARGETS] if phase == EACH_TARGET else own[N_SOURCES])


@inlined
def _term(tapes: Tapes, block: int, phase: int, at: int, genes: Floats) -> tuple[int, bool, float]:
    """Where its source's register is, whether one value of that serves all lanes, its weight."""
    source, link = tapes.terms[at, 0], tapes.terms[at, 1]
    is_spread = phase == EACH_PAIR and tapes.phase[source] == EACH_TARGET
    return tapes.address[block, source], is_spread, _weight(genes, link)


@inlined
def _read(values: Floats, source: int, is_spread: bool, target: int, lane: int) -> Lanes:
    return fill_narrow(values[source + target]) if is_spread else load_narrow(values, source + lane)


@inlined
def _add_up(
    terms: Integers, place: Table, genes: Floats, values: Floats, sums: Floats, count: int
) -> None:
    """A sum that reads one end alone. Those have most of the links, and need no branch."""
    whole = count - count % WIDE
    for lane in range(0, whole, WIDE):
        wide = fill_wide(0.0)
        for at in range(len(terms)):
            source, link = _ends(terms, place, at)
            wide = multiply_add(load_wide(values, source + lane), genes[link], wide)
        store(sums, lane, wide)
    for lane in range(whole, count, NARROW):
        narrow = fill_narrow(0.0)
        for at in range(len(terms)):
            source, link = _ends(terms, place, at)
            narrow = multiply_add(load_narrow(values, source + lane), genes[link], narrow)
        store(sums, lane, narrow)


@inlined
def _hand_back(
    terms: Integers,
    place: Table,
    genes: Floats,
    values: Floats,
    pulls: Floats,
    here: int,
    count: int,
    gradient: Floats,
) -> None:
    """The reverse of `_add_up`, for the sum whose register is `here`."""
    whole = count - count % WIDE
    for lane in range(0, whole, WIDE):
        wide = load_wide(pulls, here + lane)
        for at in range(len(terms)):
            source, link = _ends(terms, place, at)
            before = load_wide(pulls, source + lane)
            store(pulls, source + lane, multiply_add(wide, genes[link], before))
            gradient[link] += total(wide * load_wide(values, source + lane))
    for lane in range(whole, count, NARROW):
        narrow = load_narrow(pulls, here + lane)
        for at in range(len(terms)):
            source, link = _ends(terms, place, at)
            _add(pulls, source + lane, narrow, genes[link])
            gradient[link] += total(narrow * load_narrow(values, source + lane))


@inlined
def _ends(terms: Integers, place: Table, at: int) -> tuple[int, np.uint32]:
    """A term's register and link. An unsigned index saves the check for a negative one."""
    return place[np.uint32(terms[at, 0])], np.uint32(terms[at, 1])


@routine
def _forward(tapes: Tapes, block: int, phase: int, target: int, genes: Floats) -> None:
    own, place, steps = tapes.layout[block], tapes.address[block], tapes.steps
    values, sums, count = tapes.values, tapes.sums, _lanes(own, phase)
    if phase == EACH_PAIR and own[READS] & ON_OFFSET:
        turn = tapes.turns[block]
        for lane in range(0, count, NARROW):
            along = load_narrow(values, place[X1] + lane) - values[place[X2] + target]
            across = load_narrow(values, place[Y1] + lane) - values[place[Y2] + target]
            dx, dy = along * turn[0] + across * turn[1], along * turn[2] + across * turn[3]
            store(values, place[DX] + lane, dx)
            store(values, place[DY] + lane, dy)
            store(values, place[DISTANCE] + lane, math.sqrt(dx * dx + dy * dy))
    for index in range(own[phase - 1] if phase else 0, own[phase]):
        step = tapes.order[block, index]
        here, code, multiplies = place[step], steps[step, 0], steps[step, 1]
        first, end = steps[step - 1, 2], steps[step, 2]
        is_plain = phase < EACH_PAIR and not multiplies
        if is_plain:
            _add_up(tapes.terms[first:end], place, genes, values, sums[here:], count)
        for lane in range(0, 0 if is_plain else count, NARROW):
            store(sums, here + lane, fill_narrow(multiplies))
        for at in range(first, first if is_plain else end):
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
        is_plain = phase < EACH_PAIR and not multiplies
        if is_plain:
            _hand_back(tapes.terms[first:end], place, genes, values, pulls, here, count, gradient)
        for at in range(first, first if is_plain else end):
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
                    _add(pulls, source + lane, pull, weight)
            if is_spread:
                pulls[source + target] += weight * total(on_source)
            if tapes.terms[at, 1] != NO_LINK:
                gradient[tapes.terms[at, 1]] += total(on_link)
        for lane in range(here, here + count, NARROW):
            store(pulls, lane, fill_narrow(0.0))
