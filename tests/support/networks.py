"""A substrate's weights, answers and loss, worked out in float64 from the manual's definitions."""

from functools import lru_cache
from itertools import product

import numpy as np
from msgspec.structs import replace

from ovule.core.genome.graph import prune
from support.reference import node_values


def _centres(shape):
    return np.array(list(product(*[(2 * np.arange(n) + 1) / n - 1 for n in shape])))


def painted(genome, node, source, target, turn=0.0):
    """(target neuron, source neuron), for the shapes of two sheets."""
    return _painted(prune(replace(genome, outputs=(node,))), source, target, turn)


@lru_cache  # Finite differences change one mapping at a time.
def _painted(genome, source, target, turn):
    ends = np.array([(*one, *other) for other in _centres(target) for one in _centres(source)])
    x1, y1, x2, y2 = ends.T
    # In cells, as a complex number that lies as the image is shown.
    offset = ((y1 - y2) * source[1] + 1j * (x1 - x2) * source[0]) * np.exp(-1j * np.radians(turn))
    dx, dy = offset.imag / source[0], offset.real / source[1]
    inputs = {"x1": x1, "y1": y1, "x2": x2, "y2": y2, "bias": np.ones_like(x1)}
    inputs |= {"dx": dx, "dy": dy, "distance": np.hypot(dx, dy)}
    return node_values(genome, inputs)[genome.outputs[0]].reshape(np.prod(target), -1)


def weights_of(individual):
    shapes, genome = {sheet.id: sheet.shape for sheet in individual.sheets}, individual.genome
    weights = {
        it.node: it.gain * painted(genome, it.node, shapes[it.source], shapes[it.target], it.turn)
        for it in individual.mappings
    }
    biases = {it.id: painted(genome, it.bias, (1, 1), it.shape) for it in individual.sheets[1:]}
    return weights, biases


def outputs_of(individual, rows):
    """(row, output neuron)."""
    (weights, biases), width = weights_of(individual), individual.sheets[0].size
    now = {sheet.id: np.zeros((sheet.size, len(rows))) for sheet in individual.sheets}
    for start in range(0, rows.shape[1], width):
        shown = rows[:, start : start + width].T
        before, now = now, {"input": 2 * shown - 1 if individual.bits else shown}
        for sheet in individual.sheets[1:]:
            z = biases[sheet.id] + np.zeros(len(rows))
            for mapping in individual.mappings:
                if mapping.target == sheet.id:
                    seen = before if mapping.kind == "recurrent" else now
                    z = z + weights[mapping.node] @ seen[mapping.source]
            now[sheet.id] = z if sheet.id == "output" else np.maximum(z, sheet.leak * z)
    z = now["output"].T
    return (1 + 5 * z / (1 + np.abs(5 * z))) / 2 if individual.bits else z


def loss_of(individual, examples):
    outputs = outputs_of(individual, examples.inputs.astype(float))
    parts = np.split(outputs, np.cumsum(examples.widths)[:-1], axis=1)
    loss = 0.0
    for part, wanted in zip(parts, examples.targets.T, strict=True):
        if part.shape[1] == 1:
            loss += np.square(part[:, 0] - wanted).mean() / 2
        else:
            chosen = part[np.arange(len(part)), wanted.astype(int)]
            loss += (np.logaddexp.reduce(part, axis=1) - chosen).mean()
    return loss
