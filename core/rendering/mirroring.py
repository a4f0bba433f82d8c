"""A picture that is symmetric by construction is painted on the left, and copied to the right."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import inlined, routine
from ovule.core.rendering import functions as codes
from ovule.core.rendering.lanes import NARROW, copy_reversed_rgb
from ovule.core.rendering.program import Integers
from ovule.core.rendering.pruning import ANGLE, N_INPUTS, X
from ovule.core.rendering.tape import Records

# What negating x does to a value, as bits: a sum has those of all its terms.
_KEEPS, _NEGATES, _CHANGES = 1, 2, 3
_EVEN = codes.ABS, codes.COS, codes.GAUSSIAN, codes.SIGNED_GAUSSIAN, codes.SQUARE, codes.SQRT
_ODD = codes.IDENTITY, codes.SIN, codes.SIGMOID, codes.TANH
_UNBOUNDED = codes.IDENTITY, codes.ABS, codes.RELU, codes.SQUARE, codes.SQRT
_ROUNDING = 1e-12
"""Of a node's largest weight. A quarter turn leaves less than this where it means 0."""
_UNSEEN = 1e-6
"""A weight as small as that still counts if it can add more than this to z."""

Sizes: TypeAlias = NDArray[np.float64]


@routine
def symmetric(steps: Records, terms: Records, reach: float, effects: Integers, sizes: Sizes) -> int:
    """The pictures that negating x leaves as they are, within `reach` of the origin.

    `effects` and `sizes` are room for each step's.
    """
    for index in range(N_INPUTS):
        effects[index] = _NEGATES if index == X else _CHANGES if index == ANGLE else _KEEPS
        sizes[index] = max(reach, np.pi)
    pictures = -1
    for index in range(N_INPUTS, len(steps)):
        step = steps[index]
        sizes[index] = _size(steps, terms, index, sizes)
        effect = _on_z(steps, terms, index, effects, sizes)
        if effect == _NEGATES and step.code not in _ODD:
            effect = _KEEPS if step.code in _EVEN else _CHANGES
        effects[index] = effect
        if step.is_output and effect != _KEEPS:
            pictures &= ~step.pictures
    return pictures


@inlined
def _size(steps: Records, terms: Records, index: int, sizes: Sizes) -> float:
    """How far from 0 a step's value can be, at most."""
    step = steps[index]
    if step.code not in _UNBOUNDED:
        return 1.0
    size = abs(float(step.start))
    for at in range(step.first, step.end):
        term = abs(terms[at].weight) * sizes[terms[at].source]
        size = min(size * term if step.multiplies else size + term, codes.HUGE)
    if step.code == codes.SQRT:
        return max(size, 1.0)
    return size * size if step.code == codes.SQUARE else size


@inlined
def _on_z(steps: Records, terms: Records, index: int, effects: Integers, sizes: Sizes) -> int:
    step, least = steps[index], 0.0
    if step.multiplies:
        effect = _KEEPS
        for at in range(step.first, step.end):
            other = effects[terms[at].source]
            effect = _CHANGES if max(effect, other) == _CHANGES else 1 + (effect != other)
        return effect
    for at in range(step.first, step.end):
        least = max(least, _ROUNDING * abs(terms[at].weight))
    effect = _KEEPS * (abs(step.start) > min(least, _UNSEEN))
    for at in range(step.first, step.end):
        source, weight = terms[at].source, abs(terms[at].weight)
        effect |= effects[source] * (weight > least or weight * sizes[source] > _UNSEEN)
    return int(effect or _KEEPS)


@routine
def mirror(pixels: NDArray[np.uint8]) -> None:
    """Copy the left half of some rows to the right."""
    height, width, channels = pixels.shape
    whole = width // 2 // NARROW * NARROW if channels == 3 else 0
    for y in range(height):
        row = pixels[y]
        for x in range(0, whole, NARROW):
            copy_reversed_rgb(row, 3 * x, 3 * (width - x - NARROW))
        for x in range(whole, width // 2):
            for channel in range(channels):
                row[width - 1 - x, channel] = row[x, channel]
