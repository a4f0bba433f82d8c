"""The right half of a picture is the left half of its mirror image, in which x is negated.

Many nodes are even or odd in x, and so the mirror image shares them as a sibling would. If all
the outputs are even it is the same picture, and the right half is a copy.
"""

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import inlined, routine
from ovule.core.rendering import functions as codes
from ovule.core.rendering.lanes import (
    NARROW,
    Floats,
    copy_reversed_rgb,
    load_narrow,
    reverse,
    store,
)
from ovule.core.rendering.tape import ANGLE, N_INPUTS, Records, X, indices

KEEPS, _NEGATES, _CHANGES, TURNS = 1, 2, 3, 7
"""What negating x does to a value, as bits: a sum has those of all its terms.

What reads the angle TURNS, which no step can follow, for it would need another input.
"""
# For each step: that effect, how far from 0 it can be, and what the mirror image reads instead.
REFLECTION = np.dtype([("effect", "i4"), ("step", "u4"), ("size", "f8")], align=True)

_EVEN = codes.ABS, codes.COS, codes.GAUSSIAN, codes.SIGNED_GAUSSIAN, codes.SQUARE, codes.SQRT
_ODD = codes.IDENTITY, codes.SIN, codes.SIGMOID, codes.TANH
_UNBOUNDED = codes.IDENTITY, codes.ABS, codes.RELU, codes.SQUARE, codes.SQRT
_ROUNDING = 1e-12
"""Of a node's largest weight. A quarter turn leaves less than this where it means 0."""
_UNSEEN = 1e-6
"""A weight as small as that still counts if it can add more than this to z."""


@routine
def classify(
    steps: Records, terms: Records, first: int, end: int, reach: float, reflections: Records
) -> int:
    """Find the effect on one picture's new steps, within `reach` of the origin, and on it all."""
    overall = 0
    for index in indices(first, end):
        step, reflection = steps[index], reflections[index]
        if index < N_INPUTS:
            effect = _NEGATES if index == X else TURNS if index == ANGLE else KEEPS
            reflection.size = max(reach, np.pi)
        else:
            effect = _on_z(steps, terms, index, reflections)
            reflection.size = _size(steps, terms, index, reflections)
        if effect == _NEGATES and step.code not in _ODD:
            effect = KEEPS if step.code in _EVEN else _CHANGES
        reflection.effect, reflection.step = effect, index
        overall |= effect * step.is_output
    return overall


@inlined
def _size(steps: Records, terms: Records, index: int, reflections: Records) -> float:
    step = steps[index]
    if step.code not in _UNBOUNDED:
        return 1.0
    size = abs(float(step.start))
    for at in range(step.first, step.end):
        term = abs(terms[at].weight) * reflections[terms[at].source].size
        size = min(size * term if step.multiplies else size + term, codes.HUGE)
    if step.code == codes.SQRT:
        return max(size, 1.0)
    return size * size if step.code == codes.SQUARE else size


@inlined
def _on_z(steps: Records, terms: Records, index: int, reflections: Records) -> int:
    step, least = steps[index], 0.0
    if step.multiplies:
        effect = KEEPS
        for at in range(step.first, step.end):
            other = reflections[terms[at].source].effect
            effect = effect | other if max(effect, other) >= _CHANGES else 1 + (effect != other)
        return effect
    for at in range(step.first, step.end):
        least = max(least, _ROUNDING * abs(terms[at].weight))
    effect = KEEPS * (abs(step.start) > min(least, _UNSEEN))
    for at in range(step.first, step.end):
        source, weight = reflections[terms[at].source], abs(terms[at].weight)
        effect |= source.effect * (weight > least or weight * source.size > _UNSEEN)
    return int(effect or KEEPS)


@routine
def reflect(
    steps: Records, terms: Records, first: int, end: int, image: int, reflections: Records
) -> tuple[int, int]:
    """After one picture's steps, add those that differ in its mirror `image`. The new lengths.

    Even if there is no image, and so no outputs, for a sibling's may need the others.
    """
    n_steps, n_terms = end, int(steps[end - 1].end)
    for index in indices(first, end):
        step = steps[index]
        if not (image if step.is_output else reflections[index].effect == _CHANGES):
            continue
        steps[n_steps], reflections[index].step = step, n_steps
        copy, n_steps = steps[n_steps], n_steps + 1
        copy.first, copy.images = n_terms, image
        for at in range(step.first, step.end):
            source, weight = reflections[terms[at].source], terms[at].weight
            term, n_terms = terms[n_terms], n_terms + 1
            term.source, term.shift = source.step, 0
            term.weight = -weight if source.effect == _NEGATES else weight
        copy.end = n_terms
    return n_steps, n_terms


@inlined
def flip(tile: Floats, count: int) -> None:
    """Turn each row of a tile round."""
    for lane in range(0, count, NARROW):
        store(tile, lane, reverse(load_narrow(tile, lane)))


@inlined
def mirror_pixels(pixels: NDArray[np.uint8], top: int, bottom: int) -> None:
    """Copy the left half of some rows to the right."""
    _, width, channels = pixels.shape
    whole = width // 2 // NARROW * NARROW if channels == 3 else 0
    for y in range(top, bottom):
        for x in range(0, whole, NARROW):
            copy_reversed_rgb(pixels, 3 * (y * width + x), 3 * ((y + 1) * width - x - NARROW))
        for x in range(whole, width // 2):
            for channel in range(channels):
                pixels[y, width - 1 - x, channel] = pixels[y, x, channel]


@inlined
def mirror_planes(planes: Floats, top: int, bottom: int) -> None:
    channels, _, width = planes.shape
    whole = width // 2 // NARROW * NARROW
    for channel in range(channels):
        for y in range(top, bottom):
            row = planes[channel, y]
            for x in range(0, whole, NARROW):
                store(row, width - x - NARROW, reverse(load_narrow(row, x)))
            for x in range(whole, width // 2):
                row[width - 1 - x] = row[x]
