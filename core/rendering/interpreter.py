"""Runs any tape on a batch of points, so that no genome needs compiling."""

import numpy as np
from numpy.typing import NDArray

from ovule.core.errors import OvuleError
from ovule.core.jit import allocating, inlined, kernel, plain, routine
from ovule.core.rendering.fitting import is_gentle
from ovule.core.rendering.functions import POSITIVE_TANH, activate, clamp
from ovule.core.rendering.lanes import (
    NARROW,
    NO_DENORMALS,
    WIDE,
    Floats,
    differing,
    fill_wide,
    if_less,
    load_wide,
    multiply_add,
    store,
    swap_float_mode,
)
from ovule.core.rendering.merging import tape_of
from ovule.core.rendering.program import Program
from ovule.core.rendering.tape import BATCH, Records, indices

_ONLY_IMAGE = plain(1)
_STEP = 10.0  # From here on, tanh rounds to 1.


def evaluate(program: Program, points: Floats) -> Floats:
    """The outputs, (n_outputs, n), at points given as (n_inputs, n). On the calling thread."""
    points = np.ascontiguousarray(points, np.float32)
    if points.ndim != 2 or len(points) != len(program.inputs):
        raise OvuleError(f"Points need one row for each of {', '.join(program.inputs)}.")
    values = np.empty((program.n_outputs, points.shape[1]), np.float32)
    _evaluate(*tape_of([program])[:3], points, values)
    return values


@kernel
def _evaluate(
    steps: Records, terms: Records, n_registers: int, points: Floats, values: Floats
) -> None:
    registers = aligned(n_registers * BATCH)
    n_inputs, n_points = points.shape
    unwatched = np.empty(0, np.int64)
    mode = swap_float_mode(NO_DENORMALS)
    for done in range(0, n_points, BATCH):
        count = min(BATCH, n_points - done)
        for row in range(n_inputs):
            register = registers[row * BATCH :]
            store(register, (count - 1) // WIDE * WIDE, fill_wide(0.0))  # Lanes left over.
            _copy(points[row, done:], register, count)
            for lane in range(0, count, WIDE):
                store(register, lane, clamp(load_wide(register, lane)))
        run(steps, terms, registers, n_inputs, count, _ONLY_IMAGE, unwatched)
        for row in range(len(values)):
            _copy(registers[(n_inputs + row) * BATCH :], values[row, done:], count)
    swap_float_mode(mode)


@inlined
def _copy(source: Floats, target: Floats, count: int) -> None:
    for index in range(count):
        target[index] = source[index]


@allocating
def aligned(size: int) -> Floats:
    """Room for `size` values that begins on a cache line, so that no lanes straddle two."""
    room = np.empty(size + NARROW, np.float32)
    return room[-np.int64(room.ctypes.data) // 4 % NARROW :]


@routine
def run(
    steps: Records,
    terms: Records,
    registers: Floats,
    begin: int,
    count: int,
    images: int,
    gentle: NDArray[np.int64],
) -> int:
    """Run the steps that those images need, for the first `count` points of the batch.

    Stops once the next of them has its outputs, and returns the step at which to begin again.
    Unless it is empty, `gentle` has a set of images for each 8 × 8 points. Each loses those in
    which some node is not gentle there.
    """
    zero = fill_wide(0.0)
    for index in indices(begin, len(steps)):
        step = steps[index]
        if not step.images & images:
            continue
        code, multiplies, start, offset = step.code, step.multiplies, step.start, step.offset
        first, end = step.first, step.end
        for lane in range(0, count, WIDE):
            z = fill_wide(start)
            if multiplies:
                for at in range(first, end):
                    source = load_wide(registers, terms[at].offset + lane)
                    z = clamp(z * multiply_add(source, terms[at].weight, terms[at].shift))
            else:
                for at in range(first, end):
                    source = load_wide(registers, terms[at].offset + lane)
                    z = multiply_add(source, terms[at].weight, z)
            if len(gentle):
                gentle[lane // WIDE] &= ~(step.images * (not is_gentle(code, z)))
            # Most edges are so steep that no point lies on them.
            if code == POSITIVE_TANH and not differing(if_less(z, _STEP, max(z, 0.0), 0.0), zero):
                store(registers, offset + lane, if_less(z, _STEP, 0.0, 1.0))
            else:
                store(registers, offset + lane, activate(code, z))
        if step.finishes:
            return index + 1
    return len(steps)
