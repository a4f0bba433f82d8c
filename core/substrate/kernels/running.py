"""What a network answers, in double precision."""

import numpy as np

from ovule.core.jit import kernel, routine
from ovule.core.substrate.kernels.tapes import Numbers, Table

STEEPNESS = 5.0
"""Of the softsign that squashes bits, whose long tails tell a near miss from a far one."""
CEILING = 1e100
"""On activity, so that no sum can overflow."""
_AT_ONCE = 8


@kernel
def run(
    first_neuron: Table,
    first_weight: Table,
    wiring: Table,
    weights: Numbers,
    leaks: Numbers,
    bits: bool,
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
                value = rows[row, step * n_inputs + neuron]
                now[neuron, row] = 2 * value - 1 if bits else value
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
                    _add_up(z, incoming[:width], seen)
                for row in range(n_rows):
                    total = min(max(z[row], -CEILING), CEILING)
                    if sheet < last:
                        total = max(total, leaks[sheet] * total)
                    elif bits:
                        total = 0.5 + 0.5 * total / (1 / STEEPNESS + abs(total))
                    z[row] = total
    return now


@routine
def _add_up(z: Numbers, weights: Numbers, seen: Numbers) -> None:
    """Add each source's activity times its weight, in order. Several in a pass save on memory."""
    whole = len(weights) - len(weights) % _AT_ONCE
    for first in range(0, whole, _AT_ONCE):
        some, theirs = weights[first:], seen[first:]
        for row in range(len(z)):
            total = z[row]
            for other in range(_AT_ONCE):
                if some[other] != 0:
                    total += some[other] * theirs[other, row]
            z[row] = total
    for other in range(whole, len(weights)):
        if weights[other] != 0:
            for row in range(len(z)):
                z[row] += weights[other] * seen[other, row]
