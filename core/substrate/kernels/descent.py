"""Gradient descent on a CPPN's weights, through the network that it paints.

A batch is one value of `Lanes` for each neuron, so a link costs one multiplication a batch.
"""

import math
from typing import NamedTuple

import numpy as np

from ovule.core.jit import inlined, kernel, plain, routine
from ovule.core.rendering.functions import clamp, exp
from ovule.core.rendering.interpreter import aligned
from ovule.core.rendering.lanes import (
    NARROW,
    NO_DENORMALS,
    WIDE,
    Floats,
    fill_wide,
    if_less,
    load_narrow,
    load_wide,
    store,
    swap_float_mode,
    total,
)
from ovule.core.rendering.program import Integers
from ovule.core.substrate.kernels.matrices import add_product, clear, transpose
from ovule.core.substrate.kernels.painting import carry_back, paint
from ovule.core.substrate.kernels.running import STEEPNESS
from ovule.core.substrate.kernels.tapes import Table, lay_out

BATCH = WIDE
NO_ROW = -1
"""Fills a batch of fewer rows."""

_LANES, _ONE, _INPUT = map(plain, (BATCH, 1, 0))
_MOMENTUM, _MEMORY = 0.9, 0.99


class _Network(NamedTuple):
    first_neuron: Table
    first_weight: Table
    wiring: Table
    leaks: Floats
    weights: Floats
    weight_pulls: Floats
    activity: Floats
    """By step, neuron and row. The output's is not squashed."""
    by_row: Floats
    """The same, but each sheet's by row and neuron."""
    pulls: Floats
    """The derivative of the loss by each activity."""


@kernel
def descend(
    steps: Integers,
    terms: Integers,
    n_inputs: int,
    blocks: Table,
    positions: Floats,
    turns: Floats,
    gains: Floats,
    penalties: Floats,
    first_neuron: Table,
    first_weight: Table,
    wiring: Table,
    leaks: Floats,
    bits: bool,
    inputs: Floats,
    targets: Floats,
    widths: Table,
    earlier: int,
    batches: Table,
    step_sizes: Floats,
    rates: Floats,
    means: Floats,
    squares: Floats,
    genes: Floats,
) -> Floats:
    """A step of Adam on `genes` for each batch of row numbers. Returns the last gradient.

    `widths` has each target's number of output neurons. One is a value, whose loss is half its
    squared error; more are classes, whose loss is the cross-entropy. The loss is a mean over rows,
    plus half the sum of each block's squared weights times its penalty. `means` and `squares`
    are Adam's memory of `earlier` steps.
    """
    tapes = lay_out(steps, terms, n_inputs, blocks, positions, turns)
    n_steps, n_weights = inputs.shape[1] // first_neuron[1], first_weight[-1] + NARROW
    room = n_steps * first_neuron[-1] * BATCH
    weights, weight_pulls = aligned(n_weights), aligned(n_weights)
    shape = first_neuron, first_weight, wiring, leaks
    network = _Network(
        *shape, weights, weight_pulls, aligned(room), aligned(room + NARROW), aligned(room)
    )
    gradient, wanted = np.zeros(len(genes), np.float32), aligned(2 * BATCH)
    mode = swap_float_mode(NO_DENORMALS)
    for done in range(len(batches)):
        for block in range(len(blocks)):
            paint(tapes, block, genes, weights)
        _scale(weights, first_weight, gains, weights)
        for step in range(n_steps):
            _show(network, step, inputs, batches[done], bits)
            _forward(network, step)
        clear(network.pulls)
        _scale(weights, first_weight, penalties, weight_pulls)
        clear(gradient)
        _pull_outputs(network, n_steps - 1, targets, widths, batches[done], bits, wanted)
        for step in range(n_steps - 1, -1, -1):
            _backward(network, step)
        _scale(weight_pulls, first_weight, gains, weight_pulls)
        for block in range(len(blocks) - 1, -1, -1):
            carry_back(tapes, block, genes, weight_pulls, gradient)
        _adam(genes, gradient, means, squares, rates, step_sizes[done], earlier + done + 1)
    swap_float_mode(mode)
    return gradient


@routine
def _scale(weights: Floats, first_weight: Table, factors: Floats, scaled: Floats) -> None:
    for block in range(len(factors)):
        end, factor = first_weight[block + 1], factors[block]
        # Whole lanes, and then the rest, since the two arrays may be one.
        whole = end - (end - first_weight[block]) % NARROW
        for at in range(first_weight[block], whole, NARROW):
            store(scaled, at, load_narrow(weights, at) * factor)
        for at in range(whole, end):
            scaled[at] = weights[at] * factor


@routine
def _show(network: _Network, step: int, inputs: Floats, batch: Table, bits: bool) -> None:
    width, first = network.first_neuron[1], _at(network, step, _INPUT)
    for lane in range(BATCH):
        row, shown = (
            inputs[max(batch[lane], 0), step * width :],
            network.by_row[first + lane * width :],
        )
        for neuron in range(width):
            shown[neuron] = np.float32(2) * row[neuron] - np.float32(1) if bits else row[neuron]
    transpose(network.by_row[first:], _LANES, width, network.activity[first:])


@inlined
def _at(network: _Network, step: int, sheet: int) -> int:
    """Where a sheet's activity begins."""
    return int((step * network.first_neuron[-1] + network.first_neuron[sheet]) * BATCH)


@inlined
def _size(network: _Network, sheet: int) -> int:
    return int(network.first_neuron[sheet + 1] - network.first_neuron[sheet])


@inlined
def _add_products(
    sums: Floats, count: int, weights: Floats, along: int, across: int, given: Floats, width: int
) -> None:
    """Add to each of `count` sums all `width` given batches, each times its weight."""
    add_product(sums, weights, given, (count, _LANES, width), (_LANES, along, across, _LANES))


@routine
def _forward(network: _Network, step: int) -> None:
    wiring, activity, last = network.wiring, network.activity, len(network.leaks) - 1
    for sheet in range(1, last + 1):
        own, count = activity[_at(network, step, sheet) :], _size(network, sheet)
        biases = network.weights[network.first_weight[len(wiring) + sheet - 1] :]
        for place in range(count):
            store(own, place * BATCH, fill_wide(biases[place]))
        for mapping in range(len(wiring)):
            source, then = wiring[mapping, 0], step - wiring[mapping, 2]
            if wiring[mapping, 1] == sheet and then >= 0:
                weights, width = (
                    network.weights[network.first_weight[mapping] :],
                    _size(network, source),
                )
                seen = activity[_at(network, then, source) :]
                _add_products(own, count, weights, width, _ONE, seen, width)
        for place in range(count if sheet < last else 0):
            z = clamp(load_wide(own, place * BATCH))
            store(own, place * BATCH, max(z, z * network.leaks[sheet]))
        transpose(own, count, _LANES, network.by_row[_at(network, step, sheet) :])


@routine
def _pull_outputs(
    network: _Network,
    step: int,
    targets: Floats,
    widths: Table,
    batch: Table,
    bits: bool,
    room: Floats,
) -> None:
    for lane in range(BATCH):
        room[BATCH + lane] = batch[lane] != NO_ROW
    share = load_wide(room, BATCH) / total(load_wide(room, BATCH))
    activity, pulls = network.activity, network.pulls
    first = _at(network, step, len(network.leaks) - 1)
    for column in range(len(widths)):
        for lane in range(BATCH):
            room[lane] = targets[max(batch[lane], 0), column]
        wanted, end = load_wide(room, 0), first + widths[column] * BATCH
        z = load_wide(activity, first)
        if bits:
            spread = 1 / STEEPNESS + abs(z)
            miss = 0.5 + 0.5 * z / spread - wanted
            store(pulls, first, share * miss * (0.5 / STEEPNESS) / (spread * spread))
        elif widths[column] == 1:
            store(pulls, first, share * (z - wanted))
        else:
            for at in range(first, end, BATCH):
                z = max(z, load_wide(activity, at))
            whole = fill_wide(0.0)
            for at in range(first, end, BATCH):
                store(pulls, at, exp(load_wide(activity, at) - z))
                whole = whole + load_wide(pulls, at)
            for at in range(first, end, BATCH):
                is_wanted = if_less(abs(wanted - (at - first) // BATCH), 0.5, 1.0, 0.0)
                store(pulls, at, share * (load_wide(pulls, at) / whole - is_wanted))
        first = end


@routine
def _backward(network: _Network, step: int) -> None:
    wiring, activity, last = network.wiring, network.activity, len(network.leaks) - 1
    for sheet in range(last, 0, -1):
        here, count = _at(network, step, sheet), _size(network, sheet)
        own = network.pulls[here:]
        on_biases = network.weight_pulls[network.first_weight[len(wiring) + sheet - 1] :]
        for place in range(count):
            pull = load_wide(own, place * BATCH)
            if sheet < last:
                value = load_wide(activity, here + place * BATCH)
                pull = if_less(0.0, value, pull, pull * network.leaks[sheet])
                store(own, place * BATCH, pull)
            on_biases[place] += total(pull)
        for mapping in range(len(wiring)):
            source, then = wiring[mapping, 0], step - wiring[mapping, 2]
            if wiring[mapping, 1] != sheet or then < 0:
                continue
            there, width = _at(network, then, source), _size(network, source)
            first = network.first_weight[mapping]
            on_weights, seen = network.weight_pulls[first:], network.by_row[there:]
            add_product(on_weights, own, seen, (count, width, _LANES), (width, _LANES, _ONE, width))
            if source > 0:
                weights = network.weights[first:]
                _add_products(network.pulls[there:], width, weights, _ONE, width, own, count)


@routine
def _adam(
    genes: Floats,
    gradient: Floats,
    means: Floats,
    squares: Floats,
    rates: Floats,
    step_size: float,
    count: int,
) -> None:
    momentum, memory, one = np.float32(_MOMENTUM), np.float32(_MEMORY), np.float32(1)
    unbiased = np.float32(math.sqrt(1 - _MEMORY**count) / (1 - _MOMENTUM**count))
    for link in range(len(genes)):
        pull = gradient[link]
        means[link] = momentum * means[link] + (one - momentum) * pull
        squares[link] = memory * squares[link] + (one - memory) * pull * pull
        step = unbiased * means[link] / (np.sqrt(squares[link]) + np.float32(1e-8))
        genes[link] -= step_size * rates[link] * step
