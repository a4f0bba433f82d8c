"""Shortens a tape for a part of the picture, by interval arithmetic.

Away from an ellipse its mask is exactly 0, and well inside exactly 1. `survey` bounds every
step over the sixteen parts of a block at once, one part a lane. A step whose bounds meet is a
constant there, and whatever fed only constants is not needed. `prune` writes what is left for
one part. The idea is from Keeter, "Massively Parallel Rendering of Complex Closed-Form
Implicit Surfaces" (2020).
"""

import math

import numpy as np

from ovule.core.genome import PICTURE_INPUTS
from ovule.core.jit import inlined, routine
from ovule.core.rendering.functions import (
    ABS,
    COS,
    GAUSSIAN,
    HUGE,
    IDENTITY,
    POSITIVE_TANH,
    SAW,
    SIGNED_GAUSSIAN,
    SIN,
    SQRT,
    SQUARE,
    TURNS_PER_RADIAN,
    activate,
    angle,
    clamp,
    distance,
)
from ovule.core.rendering.lanes import (
    NARROW,
    Floats,
    Lanes,
    differing,
    fill_narrow,
    if_less,
    load_narrow,
    multiply_add,
    store,
)
from ovule.core.rendering.program import Integers, Program
from ovule.core.rendering.tape import Records

N_INPUTS = len(PICTURE_INPUTS)
X, Y, D, ANGLE, BIAS = map(PICTURE_INPUTS.index, ("x", "y", "d", "angle", "bias"))

BOUNDS = 2 * NARROW
"""Values kept for a step: its lowest in each part, then its highest."""
_EVERY_PART = 2**NARROW - 1


def has_edges(program: Program) -> bool:
    """Whether it has shapes, and so is worth pruning."""
    return POSITIVE_TANH in program.steps[:, 0].astype(np.uint8).tobytes()


@inlined
def _get(bounds: Floats, index: int) -> tuple[Lanes, Lanes]:
    return load_narrow(bounds, index * BOUNDS), load_narrow(bounds, index * BOUNDS + NARROW)


@inlined
def _put(bounds: Floats, index: int, low: Lanes, high: Lanes) -> None:
    store(bounds, index * BOUNDS, low)
    store(bounds, index * BOUNDS + NARROW, high)


@inlined
def _extremes(a: Lanes, b: Lanes, c: Lanes, d: Lanes) -> tuple[Lanes, Lanes]:
    return min(min(a, b), min(c, d)), max(max(a, b), max(c, d))


@inlined
def bound_inputs(bounds: Floats, left: Lanes, right: Lanes, top: Lanes, bottom: Lanes) -> None:
    near_x, near_y = min(max(left, 0.0), right), min(max(top, 0.0), bottom)
    far = distance(max(-left, right), max(-top, bottom))
    low, high = _extremes(
        angle(left, top), angle(right, top), angle(left, bottom), angle(right, bottom)
    )
    # The corners bound the angle, unless the part touches the ray where it jumps from π to −π.
    from_ray = max(left, abs(near_y))
    low, high = if_less(0.0, from_ray, low, -math.pi), if_less(0.0, from_ray, high, math.pi)
    inputs = ((left, right), (top, bottom), (distance(near_x, near_y), far), (low, high))
    for index in range(BIAS):
        _put(bounds, index, inputs[index][0], inputs[index][1])
    store(bounds, BIAS * BOUNDS, fill_narrow(1.0))
    store(bounds, BIAS * BOUNDS + NARROW, fill_narrow(1.0))


@inlined
def _bound_activation(code: int, start: Lanes, end: Lanes) -> tuple[Lanes, Lanes]:
    """Its values at both ends of an interval, widened by any peak, trough or jump between."""
    at_start, at_end = activate(code, start), activate(code, end)
    low, high = min(at_start, at_end), max(at_start, at_end)
    if code in (ABS, SQUARE, SQRT):
        low = if_less(max(start, -end), 0.0, 0.0, low)
    elif code in (GAUSSIAN, SIGNED_GAUSSIAN):
        high = if_less(max(start, -end), 0.0, 1.0, high)
    elif code == SAW:
        jumps = math.floor(end + 0.5) - math.floor(start + 0.5)
        low, high = if_less(0.0, jumps, -0.5, low), if_less(0.0, jumps, 0.5, high)
    elif code in (SIN, COS):
        peak = 0.25 if code == SIN else 0.0
        start, end = start * TURNS_PER_RADIAN - peak, end * TURNS_PER_RADIAN - peak
        high = if_less(math.floor(start), math.floor(end), 1.0, high)
        low = if_less(math.floor(start + 0.5), math.floor(end + 0.5), -1.0, low)
    return low, high


@routine
def survey(steps: Records, terms: Records, bounds: Floats, needed: Integers) -> None:
    """From the inputs' bounds find every step's, and in which parts (a bit each) it must run."""
    for index in range(N_INPUTS, len(steps)):
        step = steps[index]
        low = high = fill_narrow(step.start)
        for at in range(step.first, step.end):
            weight = terms[at].weight
            least, most = _get(bounds, terms[at].source)
            if weight < 0:
                least, most = most, least
            if step.multiplies:
                least, most = least * weight, most * weight
                low, high = _extremes(low * least, low * most, high * least, high * most)
                low, high = clamp(low), clamp(high)
            else:
                low, high = multiply_add(least, weight, low), multiply_add(most, weight, high)
        low, high = _bound_activation(step.code, low, high)
        _put(bounds, index, low, high)

    for index in range(len(steps)):
        needed[index] = _EVERY_PART if steps[index].is_output else 0
    for index in range(len(steps) - 1, -1, -1):
        if not steps[index].is_output:
            low, high = _get(bounds, index)
            needed[index] &= differing(low, high)
        for at in range(steps[index].first, steps[index].end):
            needed[terms[at].source] |= needed[index]


@routine
def prune(
    steps: Records,
    terms: Records,
    bounds: Floats,
    needed: Integers,
    part: int,
    pictures: int,
    new_steps: Records,
    new_terms: Records,
    moved_to: Integers,
) -> tuple[int, int]:
    """Write the tape for those pictures in one part of a surveyed block.

    Returns its number of steps, and the pictures that are not constant there.
    """
    bit = 1 << part
    for index in range(N_INPUTS):
        moved_to[index] = index
        new_steps[index] = steps[index]
    n_steps, n_terms, varying = N_INPUTS, 0, 0
    for index in range(N_INPUTS, len(steps)):
        if not (needed[index] & bit and steps[index].pictures & pictures):
            continue
        step = steps[index]
        start: float = np.float64(step.start)
        first = n_terms
        for at in range(step.first, step.end):
            source, weight = terms[at].source, terms[at].weight
            if needed[source] & bit:
                new_terms[n_terms].source, new_terms[n_terms].weight = moved_to[source], weight
                new_terms[n_terms].offset = new_steps[moved_to[source]].offset
                n_terms += 1
            elif step.multiplies:
                start = min(max(start * weight * bounds[source * BOUNDS + part], -HUGE), HUGE)
            else:
                start += np.float64(weight) * bounds[source * BOUNDS + part]
        only_copies = (
            step.code == IDENTITY
            and n_terms == first + 1
            and new_terms[first].weight == 1
            and start == (1 if step.multiplies else 0)
        )
        if only_copies and not step.is_output:
            moved_to[index] = new_terms[first].source
            n_terms = first
        else:
            new_steps[n_steps] = step
            new = new_steps[n_steps]
            new.start, new.first, new.end = start, first, n_terms
            moved_to[index] = n_steps
            n_steps += 1
            if step.is_output and n_terms > first:
                varying |= step.pictures
    return n_steps, varying


@routine
def edged_pictures(steps: Records, terms: Records) -> int:
    """The pictures that have a shape's edge left. Each step keeps only those that need it."""
    for index in range(len(steps)):
        if not steps[index].is_output:
            steps[index].pictures = 0
    pictures = 0
    for index in range(len(steps) - 1, N_INPUTS - 1, -1):
        step = steps[index]
        if step.code == POSITIVE_TANH:
            pictures |= step.pictures
        for at in range(step.first, step.end):
            steps[terms[at].source].pictures |= step.pictures
    return pictures
