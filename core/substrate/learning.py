"""Gradient descent through the substrate into the CPPN's weights, which offspring inherit."""

import math

import numpy as np

from ovule.core.rendering.lanes import Floats
from ovule.core.substrate.decoding import blocks_of
from ovule.core.substrate.geometry import plan_of
from ovule.core.substrate.individual import Individual
from ovule.core.substrate.kernels.descent import BATCH, NO_ROW, descend
from ovule.core.substrate.kernels.tapes import Table
from ovule.core.substrate.problems import Examples
from ovule.core.substrate.step_sizes import rates
from ovule.core.substrate.stopping import Check, carry_on, checked

_STEP_SIZES = 0.01, 0.1
"""Each learner draws one from this range, so selection finds what suits the task and the moment."""
_WARM_UP = 0.1
_FRAME_RATE = 0.1  # A drawn shape can then move a cell or two in a generation.
_FIRST_PENALTY, _LAST_PENALTY, _EASING = 6.0, 0.01, 0.5
"""On squared weights, for all rows together. It eases with each generation, so a run passes from
simple networks to ones that know the rows by heart, and held-back rows choose among them."""
_WEIGHTS_BETWEEN_CHECKS = 20_000_000
"""Summed over steps, which makes about a fifth of a second."""


def learn(
    individual: Individual,
    examples: Examples,
    steps: int,
    generation: int,
    rng: np.random.Generator,
    check: Check = carry_on,
) -> Floats:
    """The weights of its CPPN's links after `steps` batches."""
    done = (np.arange(steps) + 0.5) / steps
    peak = math.exp(rng.uniform(*np.log(_STEP_SIZES)))
    step_sizes = peak * np.minimum(done / _WARM_UP, (1 + np.cos(math.pi * done)) / 2)
    count = len(examples.inputs)
    if count <= BATCH:
        batches = np.tile(_whole_batch(count), (steps, 1))
    else:
        batches = rng.integers(count, size=(steps, BATCH))
    penalty = max(_FIRST_PENALTY * _EASING ** (generation - 1), _LAST_PENALTY) / count
    penalty *= not individual.bits  # A truth table is meant to be learnt by heart.
    sizes = step_sizes.astype(np.float32)
    return descended(individual, examples, batches, sizes, penalty, check)[0]


def gradient(individual: Individual, examples: Examples, penalty: float = 0.0) -> Floats:
    """The derivative of the loss on up to a batch of examples, by each link's weight."""
    batches = _whole_batch(len(examples.inputs))[None]
    return descended(individual, examples, batches, np.zeros(1, np.float32), penalty)[1]


def _whole_batch(count: int) -> Table:
    return np.where(np.arange(BATCH) < count, np.arange(BATCH), NO_ROW)


def descended(
    individual: Individual,
    examples: Examples,
    batches: Table,
    step_sizes: Floats,
    penalty: float,
    check: Check = carry_on,
) -> tuple[Floats, Floats]:
    """The links' weights after a step for each batch of row numbers, and the last gradient."""
    plan, (program, gains) = plan_of(individual), blocks_of(individual)
    before = program.weights.astype(np.float32)
    genes, leaks = before.copy(), np.array([it.leak for it in individual.sheets], np.float32)
    # Arrays that came from another process may be read-only, which would compile afresh.
    inputs, targets = [np.require(it, np.float32, ["C", "W"]) for it in examples[:2]]
    cppn = program.steps, program.terms, len(program.inputs)
    factors = gains.astype(np.float32), _penalties(individual, penalty)
    painting = plan.blocks, plan.positions, plan.turns, *factors
    network = plan.first_neuron, plan.first_weight, plan.wiring, leaks, individual.bits
    lessons = inputs, targets, np.array(examples.widths, np.int64)
    adam = rates(individual, _FRAME_RATE), np.zeros_like(genes), np.zeros_like(genes)
    stride = _WEIGHTS_BETWEEN_CHECKS // max(individual.weight_count, 1) + 1
    for first in checked(range(0, len(batches), stride), check):
        stretch = first, batches[first : first + stride], step_sizes[first : first + stride]
        last_gradient = descend(*(*cppn, *painting, *network, *lessons, *stretch, *adam), genes)
    return genes if np.isfinite(genes).all() else before, last_gradient


def _penalties(individual: Individual, penalty: float) -> Floats:
    """For each block. Biases have none, and weights that a whole map shares count once."""
    maps = {sheet.id: sheet.size for sheet in individual.sheets if sheet.is_map}
    copies = [maps.get(it.target, 1) if it.source in maps else 1 for it in individual.mappings]
    return np.array([penalty / n for n in copies] + [0] * (len(individual.sheets) - 1), np.float32)
