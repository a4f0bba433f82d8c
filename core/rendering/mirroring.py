"""A picture that is symmetric by construction is painted on the left, and copied to the right."""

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
_ROUNDING = 1e-12
"""Of a node's largest weight. A quarter turn leaves less than this where it means 0."""


@routine
def symmetric(steps: Records, terms: Records, effects: Integers) -> int:
    """The pictures that negating x leaves as they are. `effects` is room for each step's."""
    for index in range(N_INPUTS):
        effects[index] = _NEGATES if index == X else _CHANGES if index == ANGLE else _KEEPS
    pictures = -1
    for index in range(N_INPUTS, len(steps)):
        step = steps[index]
        effect = _on_z(steps, terms, index, effects)
        if effect == _NEGATES and step.code not in _ODD:
            effect = _KEEPS if step.code in _EVEN else _CHANGES
        effects[index] = effect
        if step.is_output and effect != _KEEPS:
            pictures &= ~step.pictures
    return pictures


@inlined
def _on_z(steps: Records, terms: Records, index: int, effects: Integers) -> int:
    step, least = steps[index], 0.0
    if step.multiplies:
        effect = _KEEPS
        for at in range(step.first, step.end):
            other = effects[terms[at].source]
            effect = _CHANGES if max(effect, other) == _CHANGES else 1 + (effect != other)
        return effect
    for at in range(step.first, step.end):
        least = max(least, _ROUNDING * abs(terms[at].weight))
    effect = _KEEPS * (abs(step.start) > least)
    for at in range(step.first, step.end):
        effect |= effects[terms[at].source] * (abs(terms[at].weight) > least)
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
