"""From an individual to a network of weights, and from inputs to its neurons' activity."""

import math
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from ovule.core.errors import OvuleError
from ovule.core.jit import kernel
from ovule.core.rendering import evaluate, prepare
from ovule.core.substrate.geometry import BIAS_AXES, Axes, output_axes, queries, sheet_axes
from ovule.core.substrate.individual import OUTPUT, Individual, Mapping, Shape, Sheet
from ovule.core.substrate.tasks import Task

Numbers: TypeAlias = NDArray[np.float64]
Table: TypeAlias = NDArray[np.int64]

THRESHOLD = 0.05
"""CPPN values nearer 0 than this make no link; the others move this much towards 0."""
STEEPNESS = 5.0
"""Of the output neuron's softsign, whose long tails tell a near miss from a far one."""
_CEILING = 1e100  # On activity, so that no sum can overflow.
_FEW_QUERIES = 256  # Up to here, one pass for all mappings beats a pass for each pair of shapes.


class _Pass(NamedTuple):
    """One evaluation of the CPPN, which paints some of the blocks."""

    blocks: list[int]
    pairs: tuple[tuple[Axes, Axes], ...]
    copies: Table
    """A row a block: its number, its first query, its first weight, and how many it has."""


class _Plan(NamedTuple):
    """All that follows from the sheets and mappings alone, which whole species share.

    A block is the weights of one mapping or, after all of those, the biases of one sheet.
    """

    passes: list[_Pass]
    first_neuron: Table
    first_weight: Table
    wiring: Table
    """A row a mapping: its source sheet, its target sheet, and whether it is recurrent."""


class Substrate(Struct, frozen=True, eq=False):
    """A decoded network. Within a sheet, neurons are numbered row by row."""

    sheets: tuple[Sheet, ...]
    mappings: tuple[Mapping, ...]
    _plan: _Plan
    _weights: Numbers

    @property
    def layers(self) -> list[list[Sheet]]:
        """The sheets by layer, from the input to the output."""
        count = self.sheets[-1].layer + 1
        return [[sheet for sheet in self.sheets if sheet.layer == at] for at in range(count)]

    @property
    def weights(self) -> dict[str, Numbers]:
        """By each mapping's node, a matrix (target neuron, source neuron). 0 is no link."""
        sizes = {sheet.id: sheet.size for sheet in self.sheets}
        pairs = zip(self.mappings, self._blocks(), strict=False)
        return {mapping.node: block.reshape(sizes[mapping.target], -1) for mapping, block in pairs}

    @property
    def biases(self) -> dict[str, Numbers]:
        """By the id of each sheet but the input, a number a neuron."""
        pairs = zip(self.sheets[1:], self._blocks()[len(self.mappings) :], strict=True)
        return {sheet.id: block for sheet, block in pairs}

    def _blocks(self) -> list[Numbers]:
        return np.split(self._weights, self._plan.first_weight[1:-1])


class Scored(NamedTuple):
    """An individual and how it did. `misses` holds its absolute error on each row."""

    individual: Individual
    sse: float
    outputs: Numbers
    misses: Numbers


def decode(individual: Individual) -> Substrate:
    """Query the CPPN for every weight and bias."""
    sheets, mappings = individual.sheets, individual.mappings
    plan = _make_plan(
        tuple([(sheet.id, sheet.shape) for sheet in sheets]),
        tuple([(each.source, each.target, each.kind == "recurrent") for each in mappings]),
        individual.hidden_shape,
    )
    nodes = [mapping.node for mapping in mappings] + [sheet.bias for sheet in sheets[1:]]
    gains = np.array([mapping.gain for mapping in mappings] + [1.0] * (len(sheets) - 1))
    weights = np.empty(plan.first_weight[-1])
    for blocks, pairs, copies in plan.passes:
        program = prepare(individual.genome, [nodes[block] for block in blocks])
        _cut(evaluate(program, queries(pairs)), copies, gains, weights)
    weights.flags.writeable = False
    return Substrate(sheets, mappings, plan, weights)


def activity(substrate: Substrate, rows: ArrayLike) -> dict[str, Numbers]:
    """By sheet id, every neuron's activity as (neuron, row), once each row has been shown.

    A row longer than the input layer is a sequence, shown a layer's worth at a time.
    """
    table, inputs = np.array(rows, np.float64, order="C"), substrate.sheets[0].size
    if table.ndim != 2 or not table.shape[1] or table.shape[1] % inputs:
        raise OvuleError(f"each row needs {inputs} number(s) for each step")
    by_sheet = np.split(_activity(substrate, table), substrate._plan.first_neuron[1:-1])
    return {sheet.id: values for sheet, values in zip(substrate.sheets, by_sheet, strict=True)}


def assess(individual: Individual, task: Task) -> tuple[tuple[float, ...], float]:
    """Its output for each of the task's rows, and their sum of squared errors."""
    outputs = activity(decode(individual), task.rows)[OUTPUT][0]
    misses = outputs - task.targets
    return tuple(outputs.tolist()), float(misses.dot(misses))


def score(individual: Individual, rows: Numbers, targets: Numbers) -> Scored:
    """How it does on rows that are known to fit its input layer."""
    outputs = _activity(decode(individual), rows)[-1].copy()
    misses = abs(outputs - targets)
    return Scored(individual, float(misses.dot(misses)), outputs, misses)


def _activity(substrate: Substrate, rows: Numbers) -> Numbers:
    plan, leaks = substrate._plan, np.array([sheet.leak for sheet in substrate.sheets])
    return _run(plan.first_neuron, plan.first_weight, plan.wiring, substrate._weights, leaks, rows)


@lru_cache(maxsize=1024)
def _make_plan(
    sheets: tuple[tuple[str, Shape], ...], ends: tuple[tuple[str, str, bool], ...], hidden: Shape
) -> _Plan:
    number = {name: index for index, (name, _) in enumerate(sheets)}
    axes = [sheet_axes(shape) for _, shape in sheets[:-1]] + [output_axes(hidden)]
    wiring = [(number[source], number[target], late) for source, target, late in ends]
    pairs = [(axes[source], axes[target]) for source, target, _ in wiring]
    pairs += [(BIAS_AXES, target) for target in axes[1:]]
    size = {pair: math.prod(map(len, (*pair[0], *pair[1]))) for pair in pairs}
    first_weight = [0, *accumulate(size[pair] for pair in pairs)]
    groups = [sorted(size)] if sum(size.values()) <= _FEW_QUERIES else [[pair] for pair in size]
    passes = []
    for group in groups:
        first = dict(zip(group, [0, *accumulate(size[pair] for pair in group)], strict=False))
        blocks = [block for block, pair in enumerate(pairs) if pair in first]
        copies = [(at, first[pairs[at]], first_weight[at], size[pairs[at]]) for at in blocks]
        passes.append(_Pass(blocks, tuple(group), np.array(copies, np.int64)))
    first_neuron = [0, *accumulate(math.prod(shape) for _, shape in sheets)]
    tables = first_neuron, first_weight, np.reshape(wiring, (-1, 3))
    return _Plan(passes, *[np.array(table, np.int64) for table in tables])


@kernel
def _cut(values: NDArray[np.float32], copies: Table, gains: Numbers, weights: Numbers) -> None:
    for row in range(len(copies)):
        gain, count = gains[copies[row, 0]], copies[row, 3]
        painted, block = values[row, copies[row, 1] :], weights[copies[row, 2] :]
        for at in range(count):
            value = np.float64(painted[at])
            block[at] = gain * (value - min(max(value, -THRESHOLD), THRESHOLD))


@kernel
def _run(
    first_neuron: Table,
    first_weight: Table,
    wiring: Table,
    weights: Numbers,
    leaks: Numbers,
    rows: Numbers,
) -> Numbers:
    """Every neuron's activity, (neuron, row), after the last step."""
    n_inputs, n_rows, last = first_neuron[1], len(rows), len(leaks) - 1
    now = np.empty((first_neuron[-1], n_rows))
    before = now
    for step in range(rows.shape[1] // n_inputs):
        if step > 0:
            before, now = now, np.empty((first_neuron[-1], n_rows))
        for neuron in range(n_inputs):
            for row in range(n_rows):
                now[neuron, row] = 2 * rows[row, step * n_inputs + neuron] - 1
        for sheet in range(1, last + 1):
            for place in range(first_neuron[sheet + 1] - first_neuron[sheet]):
                z = now[first_neuron[sheet] + place]
                bias = weights[first_weight[len(wiring) + sheet - 1] + place]
                for row in range(n_rows):
                    z[row] = bias
                for mapping in range(len(wiring)):
                    source, recurrent = wiring[mapping, 0], wiring[mapping, 2]
                    if wiring[mapping, 1] != sheet or (recurrent and step == 0):
                        continue
                    seen = (before if recurrent else now)[first_neuron[source] :]
                    width = first_neuron[source + 1] - first_neuron[source]
                    incoming = weights[first_weight[mapping] + place * width :]
                    for other in range(width):
                        weight = incoming[other]
                        if weight != 0:
                            for row in range(n_rows):
                                z[row] += weight * seen[other, row]
                for row in range(n_rows):
                    total = min(max(z[row], -_CEILING), _CEILING)
                    if sheet == last:
                        z[row] = 0.5 + 0.5 * total / (1 / STEEPNESS + abs(total))
                    else:
                        z[row] = max(total, leaks[sheet] * total)
    return now
