"""Shortens a tape for a part of the picture, by interval arithmetic.

Away from an ellipse its mask is exactly 0, and well inside exactly 1. `survey` bounds every
step over the sixteen parts of a block at once, one part a lane. A step whose bounds meet is a
constant there, and whatever fed only constants is not needed. The idea is from Keeter,
"Massively Parallel Rendering of Complex Closed-Form Implicit Surfaces" (2020).

Within a part, most of the other steps are linear: frames and folds in x and y, and the layers and
colours after an edge in that edge's mask. Such a step is not run, but folded into the weights of
those that read it, which also keeps their bounds tight. `prune` writes what is left for one part.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import inlined, routine
from ovule.core.rendering.functions import (
    ABS,
    COS,
    GAUSSIAN,
    IDENTITY,
    POSITIVE_TANH,
    RELU,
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
from ovule.core.rendering.program import Program
from ovule.core.rendering.tape import (
    ANGLE,
    BATCH,
    BIAS,
    N_INPUTS,
    D,
    Records,
    X,
    Y,
    find_users,
    indices,
)

Box: TypeAlias = tuple[Lanes, Lanes, Lanes, Lanes]
"""The left, right, top and bottom of each part."""
Interval: TypeAlias = tuple[Lanes, Lanes]

_LOW, _HIGH, _ACROSS, _DOWN, _BASE, _SCALE, _SHIFT, BOUNDS = range(0, 8 * NARROW, NARROW)
"""Where a step's numbers lie, each with a lane for every part, and how many there are.

The low and the high leave out what is linear in x and y.
"""
_EVERY_PART = 2**NARROW - 1
_TAME = 1000.0
"""A step with larger numbers is run, for folding it into weights could lose digits or overflow."""


class _Line(NamedTuple):
    """across·x + down·y + shift, or else scale·base + shift, where the base is a step that runs."""

    across: Lanes
    down: Lanes
    base: Lanes
    scale: Lanes
    shift: Lanes


def has_edges(program: Program) -> bool:
    """Whether it has shapes, and so is worth pruning."""
    return POSITIVE_TANH in program.steps[:, 0].tobytes()


@inlined
def _get(bounds: Floats, index: int, field: int) -> Lanes:
    return load_narrow(bounds, index * BOUNDS + field)


@inlined
def _put(bounds: Floats, index: int, interval: Interval, line: _Line, doubt: Lanes) -> None:
    """Where `doubt` is above 0 the line is not the step's, which is a constant or its own base."""
    (low, high), at = interval, index * BOUNDS
    scale = if_less(0.0, doubt, if_less(low, high, 1.0, 0.0), line.scale)
    shift = if_less(0.0, doubt, if_less(low, high, 0.0, low), line.shift)
    store(bounds, at + _LOW, if_less(0.0, abs(scale), low, shift))
    store(bounds, at + _HIGH, if_less(0.0, abs(scale), high, shift))
    store(bounds, at + _ACROSS, if_less(0.0, doubt, 0.0, line.across))
    store(bounds, at + _DOWN, if_less(0.0, doubt, 0.0, line.down))
    store(bounds, at + _BASE, if_less(0.0, doubt, index, line.base))
    store(bounds, at + _SCALE, scale)
    store(bounds, at + _SHIFT, shift)


@inlined
def _term(terms: Records, at: int, bounds: Floats) -> tuple[Interval, _Line]:
    source, weight, shift = terms[at].source, terms[at].weight, terms[at].shift
    swap = NARROW * (weight < 0)
    low = multiply_add(_get(bounds, source, _LOW + swap), weight, shift)
    high = multiply_add(_get(bounds, source, _HIGH - swap), weight, shift)
    return (low, high), _Line(
        _get(bounds, source, _ACROSS) * weight,
        _get(bounds, source, _DOWN) * weight,
        _get(bounds, source, _BASE),
        _get(bounds, source, _SCALE) * weight,
        multiply_add(_get(bounds, source, _SHIFT), weight, shift),
    )


@inlined
def _tilt(line: _Line) -> Lanes:
    return max(abs(line.across), abs(line.down))


@inlined
def _with_tilt(interval: Interval, line: _Line, box: Box) -> Interval:
    """The whole range of a value, given that of all but its terms in x and y."""
    (low, high), (left, right, top, bottom) = interval, box
    low = multiply_add(line.across, if_less(line.across, 0.0, right, left), low)
    high = multiply_add(line.across, if_less(line.across, 0.0, left, right), high)
    low = multiply_add(line.down, if_less(line.down, 0.0, bottom, top), low)
    return low, multiply_add(line.down, if_less(line.down, 0.0, top, bottom), high)


@inlined
def _extremes(a: Lanes, b: Lanes, c: Lanes, d: Lanes) -> Interval:
    return min(min(a, b), min(c, d)), max(max(a, b), max(c, d))


@inlined
def _bound_inputs(box: Box, bounds: Floats) -> None:
    left, right, top, bottom = box
    near_x, near_y = min(max(left, 0.0), right), min(max(top, 0.0), bottom)
    distances = distance(near_x, near_y), distance(max(-left, right), max(-top, bottom))
    low, high = _extremes(
        angle(left, top), angle(right, top), angle(left, bottom), angle(right, bottom)
    )
    # The corners bound the angle, unless the part touches the ray where it jumps from π to −π.
    from_ray = max(left, abs(near_y))
    angles = if_less(0.0, from_ray, low, -math.pi), if_less(0.0, from_ray, high, math.pi)
    zero = fill_narrow(0.0)
    for index in range(N_INPUTS):
        across, down = fill_narrow(index == X), fill_narrow(index == Y)
        line = _Line(across, down, zero, zero, fill_narrow(index == BIAS))
        doubt = fill_narrow(index in (D, ANGLE))
        _put(bounds, index, distances if index == D else angles, line, doubt)


@inlined
def _bound_activation(code: int, start: Lanes, end: Lanes) -> Interval:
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


@inlined
def _bound_z(
    steps: Records, terms: Records, index: int, box: Box, bounds: Floats
) -> tuple[Interval, _Line, Lanes]:
    """With its line, and a doubt that is above 0 where it has none."""
    step = steps[index]
    doubt = zero = fill_narrow(0.0)
    low = high = fill_narrow(step.start)
    z = _Line(zero, zero, zero, zero, low)
    for at in range(step.first, step.end):
        (least, most), term = _term(terms, at, bounds)
        base = if_less(0.0, abs(term.scale), term.base, z.base)
        if step.multiplies:
            least, most = _with_tilt((least, most), term, box)
            low, high = _extremes(low * least, low * most, high * least, high * most)
            low, high = clamp(low), clamp(high)
            clash = min(max(_tilt(z), abs(z.scale)), max(_tilt(term), abs(term.scale)))
            across = clamp(z.across * term.shift + z.shift * term.across)
            down = clamp(z.down * term.shift + z.shift * term.down)
            scale = clamp(z.scale * term.shift + z.shift * term.scale)
            z = _Line(across, down, base, scale, clamp(z.shift * term.shift))
        else:
            low, high = low + least, high + most
            clash = min(min(abs(z.scale), abs(term.scale)), abs(term.base - z.base))
            across, down = z.across + term.across, z.down + term.down
            z = _Line(across, down, base, z.scale + term.scale, z.shift + term.shift)
        doubt = max(doubt, clash)
    return (low, high) if step.multiplies else _with_tilt((low, high), z, box), z, doubt


@routine
def survey(
    steps: Records, terms: Records, box: Box, bounds: Floats, runs: NDArray[np.int64]
) -> None:
    """Find every step's bounds and line, and in which parts (a bit each) it `runs`."""
    _bound_inputs(box, bounds)
    zero = fill_narrow(0.0)
    for index in indices(N_INPUTS, len(steps)):
        code, runs[index] = steps[index].code, _EVERY_PART * steps[index].is_output
        if steps[index].is_output:
            continue
        (low, high), z, doubt = _bound_z(steps, terms, index, box, bounds)
        if code in (IDENTITY, ABS, RELU):
            largest = max(max(max(_tilt(z), abs(z.scale)), abs(z.shift)), max(-low, high))
            doubt = max(max(doubt, largest - _TAME), min(_tilt(z), abs(z.scale)))
            if code != IDENTITY:  # A line on either side of its corner.
                gain = if_less(low, 0.0, -1.0 if code == ABS else 0.0, 1.0)
                z = _Line(z.across * gain, z.down * gain, z.base, z.scale * gain, z.shift * gain)
                doubt = max(doubt, min(-low, high))
        else:
            doubt = zero + 1.0
        _put(bounds, index, _bound_activation(code, low, high), z, doubt)

    # Until its turn, a step's lower bits say where it is read, and the upper where as a factor.
    for index in range(len(steps) - 1, N_INPUTS - 1, -1):
        step, read = steps[index], runs[index]
        if not step.is_output:
            tilt = max(abs(_get(bounds, index, _ACROSS)), abs(_get(bounds, index, _DOWN)))
            as_factor = read >> NARROW & differing(tilt, zero)  # One term cannot hold x and y.
            read = read & differing(_get(bounds, index, _SCALE), zero) | as_factor
            is_base = ~differing(_get(bounds, index, _BASE), fill_narrow(index))
            runs[index] = read & is_base | as_factor
        read |= runs[index] * step.multiplies << NARROW
        for at in range(step.first, step.end):
            runs[terms[at].source] |= read


@routine
def prune(
    steps: Records,
    terms: Records,
    bounds: Floats,
    runs: NDArray[np.int64],
    part: int,
    images: int,
    new_steps: Records,
    new_terms: Records,
    room: NDArray[np.int64],
) -> tuple[int, int]:
    """Write the tape for those images in one part of a surveyed block.

    Returns its number of steps, and the images that are not constant there. There must be `room`
    for two numbers a step, and for `most_terms`. A step or term is noted whether it is kept or not,
    for no processor could foresee a branch on that.
    """
    n_steps, n_terms, varying, numbers = 0, 0, 0, bounds[part:]
    kept, places = room, room[len(steps) :]
    for index in indices(0, len(steps)):
        kept[np.uint32(n_steps)] = index
        n_steps += runs[index] >> part & (steps[index].images & images != 0) | (index < N_INPUTS)
    for place in indices(0, n_steps):
        old_place = np.uint32(kept[place])
        step, first = steps[old_place], n_terms
        new_steps[place], places[old_place] = step, place
        start, across, down = step.start, np.float32(0), np.float32(0)
        for at in range(step.first, step.end):
            source, weight = terms[at].source, terms[at].weight
            line = source * BOUNDS
            base, scale = np.uint32(numbers[line + _BASE]), numbers[line + _SCALE]
            shift, term = weight * numbers[line + _SHIFT], new_terms[np.uint32(n_terms)]
            if not step.multiplies:
                across += weight * numbers[line + _ACROSS]
                down += weight * numbers[line + _DOWN]
                start, shift = start + shift, np.float32(0)
            elif numbers[line + _ACROSS] or numbers[line + _DOWN]:
                base, scale, shift = source, np.float32(1), terms[at].shift
            else:
                shift += terms[at].shift
                start = start if scale else np.float32(clamp(start * shift))
            term.source, term.offset = places[base], steps[base].offset
            term.weight, term.shift = weight * scale, shift
            n_terms += scale != 0
        n_terms = _add_input(new_terms, _add_input(new_terms, n_terms, X, across), Y, down)
        new_steps[place].start, new_steps[place].first, new_steps[place].end = start, first, n_terms
        varying |= step.images * (step.is_output & (n_terms > first))
    return n_steps, varying


@inlined
def _add_input(terms: Records, n_terms: int, source: int, weight: np.float32) -> int:
    term = terms[np.uint32(n_terms)]
    term.source, term.offset, term.weight, term.shift = source, source * BATCH, weight, 0
    return n_terms + bool(weight)


@inlined
def most_terms(steps: Records, terms: Records) -> int:
    """That pruning can leave, for one of each step's can become two, in x and y."""
    return len(terms) + len(steps)


@inlined
def edged_images(steps: Records, terms: Records) -> int:
    """The images that have a shape's edge left. Each step keeps only those that need it."""
    find_users(steps, terms)
    images = 0
    for index in range(len(steps)):
        images |= steps[index].images * (steps[index].code == POSITIVE_TANH)
    return images
