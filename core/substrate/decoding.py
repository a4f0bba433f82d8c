"""From an individual to a network of weights, and from inputs to its neurons' activity."""

import math

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from ovule.core.errors import OvuleError
from ovule.core.rendering import prepare
from ovule.core.rendering.program import Program
from ovule.core.substrate.geometry import Plan, plan_of
from ovule.core.substrate.individual import Individual, Mapping, Sheet
from ovule.core.substrate.kernels.painting import decoded
from ovule.core.substrate.kernels.running import run
from ovule.core.substrate.kernels.tapes import Numbers

__all__ = ["THRESHOLD", "Numbers", "Substrate", "activity", "blocks_of", "decode", "gains_of"]

THRESHOLD = 0.05
"""In the paper's scheme, CPPN values nearer 0 make no link, and the others move this much to 0."""
_ROWS_AT_ONCE = 128  # Their activity stays in the processor's cache.


class Substrate(Struct, frozen=True, eq=False):
    """A decoded network. Within a sheet, neurons are numbered row by row."""

    sheets: tuple[Sheet, ...]
    mappings: tuple[Mapping, ...]
    bits: bool
    _plan: Plan
    _leaks: Numbers
    _weights: Numbers
    takes_sequences: bool = True
    """If not, a row that is too long is refused. All but its end would count for nothing."""

    def __call__(self, rows: ArrayLike) -> Numbers:
        """The output neurons for each row, as (row, neuron), or (row, *shape) for a 2-D output.

        A row is an image, the input neurons' values, or a sequence of those.
        """
        table, output = self.table(rows), self.sheets[-1]
        answers = np.empty((len(table), output.size))
        for first in range(0, len(table), _ROWS_AT_ONCE):
            some = slice(first, first + _ROWS_AT_ONCE)
            answers[some] = self.neurons(table[some])[-output.size :].T
        return answers.reshape(-1, *output.shape) if output.shape[0] > 1 else answers

    def __repr__(self) -> str:
        return f"<Substrate: {len(self.sheets)} sheets, {self.link_count:,} weights>"

    def _repr_svg_(self) -> str:
        from ovule.core.notebooks.networks import network_svg

        return network_svg(self)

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

    @property
    def link_count(self) -> int:
        """How many of its weights are not 0. Biases are not counted."""
        return int(np.count_nonzero(self._weights[: self._plan.first_weight[len(self.mappings)]]))

    def table(self, rows: ArrayLike) -> Numbers:
        """The rows as `neurons` needs them, or an `OvuleError` if they do not fit the input."""
        table, first = np.asarray(rows, np.float64, order="C"), self.sheets[0]
        if table.ndim > 2 and table.shape[-2:] == first.shape:
            table = table.reshape(len(table), math.prod(table.shape[1:]))
        if not self.takes_sequences and table.shape[1:] != (first.size,):
            raise OvuleError(f"the inputs must have the shape (n, {first.size}), not {table.shape}")
        if table.ndim != 2 or not table.shape[1] or table.shape[1] % first.size:
            raise OvuleError(f"each row needs {first.size} number(s) for each step")
        return table

    def neurons(self, table: Numbers) -> Numbers:
        """The activity of all sheets, (neuron, row), for rows that are known to fit."""
        plan = self._plan
        wiring = plan.first_neuron, plan.first_weight, plan.wiring
        return run(*wiring, self._weights, self._leaks, self.bits, table)

    def _blocks(self) -> list[Numbers]:
        return np.split(self._weights, self._plan.first_weight[1:-1])


def blocks_of(individual: Individual) -> tuple[Program, Numbers]:
    """The CPPN with an output for each of the plan's blocks, and the gain of each."""
    nodes = [it.node for it in individual.mappings] + [it.bias for it in individual.sheets[1:]]
    return prepare(individual.genome, nodes), gains_of(individual)


def gains_of(individual: Individual) -> Numbers:
    return np.array([it.gain for it in individual.mappings] + [1.0] * (len(individual.sheets) - 1))


def decode(individual: Individual) -> Substrate:
    """Query the CPPN for every weight and bias."""
    plan, (program, gains) = plan_of(individual), blocks_of(individual)
    weights = np.empty(plan.first_weight[-1])
    decoded(
        *(program.steps, program.terms, program.weights, len(program.inputs)),
        *(plan.blocks, plan.positions, plan.turns, gains),
        THRESHOLD if individual.scheme == "paper" else 0.0,
        weights,
    )
    weights.flags.writeable = False
    leaks = np.array([sheet.leak for sheet in individual.sheets], np.float64)
    return Substrate(individual.sheets, individual.mappings, individual.bits, plan, leaks, weights)


def activity(substrate: Substrate, rows: ArrayLike) -> dict[str, Numbers]:
    """By sheet id, every neuron's activity as (neuron, row), once each row has been shown.

    A row longer than the input layer is a sequence, shown a layer's worth at a time.
    """
    neurons = substrate.neurons(substrate.table(rows))
    by_sheet = np.split(neurons, substrate._plan.first_neuron[1:-1])
    return {sheet.id: values for sheet, values in zip(substrate.sheets, by_sheet, strict=True)}
