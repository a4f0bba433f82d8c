"""Runs any program on a batch of points, so that no genome needs compiling.

A tape is a program with its weights filled in: an array of STEP and an array of TERM. Each
step owns one register, which holds its value at every point of the batch.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ovule.core.errors import OvuleError
from ovule.core.jit import allocating, inlined, kernel, routine
from ovule.core.rendering.functions import HUGE, activate, clamp
from ovule.core.rendering.lanes import (
    NARROW,
    NO_DENORMALS,
    WIDE,
    Floats,
    fill_wide,
    load_wide,
    multiply_add,
    store,
    swap_float_mode,
)
from ovule.core.rendering.program import NO_LINK, Integers, Program

Records: TypeAlias = NDArray[Any]

BATCH = 256
"""Points in a register: enough to spread the cost of reading a step, few enough for the cache."""

# A step's sum or product begins with `start`, and takes in the terms from `first` up to `end`.
STEP = np.dtype(
    [("code", "u2"), ("multiplies", "u2"), ("start", "f4"), ("first", "u4"), ("end", "u4")],
    align=True,
)
TERM = np.dtype([("source", "u4"), ("weight", "f4")], align=True)


def evaluate(program: Program, points: Floats) -> Floats:
    """The outputs, (n_outputs, n), at points given as (n_inputs, n). On the calling thread."""
    points = np.ascontiguousarray(points, np.float32)
    if points.ndim != 2 or len(points) != len(program.inputs):
        raise OvuleError(f"Points need one row for each of {', '.join(program.inputs)}.")
    values = np.empty((program.n_outputs, points.shape[1]), np.float32)
    weights = np.ascontiguousarray(program.weights, np.float64)
    _evaluate(program.steps, program.terms, weights, points, values)
    return values


@kernel
def _evaluate(
    program_steps: Integers,
    program_terms: Integers,
    weights: NDArray[np.float64],
    points: Floats,
    values: Floats,
) -> None:
    steps, terms = np.empty(len(program_steps), STEP), np.empty(len(program_terms), TERM)
    write_tape(program_steps, program_terms, weights, steps, terms)
    registers = aligned(len(steps) * BATCH)
    n_inputs, n_points = points.shape
    first_output = len(steps) - len(values)
    mode = swap_float_mode(NO_DENORMALS)
    for done in range(0, n_points, BATCH):
        count = min(BATCH, n_points - done)
        for row in range(n_inputs):
            register = registers[row * BATCH :]
            store(register, (count - 1) // WIDE * WIDE, fill_wide(0.0))  # Lanes left over.
            _copy(points[row, done:], register, count)
            for lane in range(0, count, WIDE):
                store(register, lane, clamp(load_wide(register, lane)))
        run(steps, terms, registers, n_inputs, count)
        for row in range(len(values)):
            _copy(registers[(first_output + row) * BATCH :], values[row, done:], count)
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
def write_tape(
    program_steps: Integers,
    program_terms: Integers,
    weights: NDArray[np.float64],
    steps: Records,
    terms: Records,
) -> None:
    first = 0
    for index in range(len(program_steps)):
        step = steps[index]
        step.code, step.multiplies = program_steps[index, 0], program_steps[index, 1]
        step.start = 1.0 if step.multiplies else 0.0
        step.first, step.end = first, program_steps[index, 2]
        first = step.end
    for index in range(len(program_terms)):
        link = program_terms[index, 1]
        if link >= len(weights):
            raise ValueError("A program needs one weight for each link of its genome.")
        terms[index].source = program_terms[index, 0]
        terms[index].weight = 1.0 if link == NO_LINK else min(max(weights[link], -HUGE), HUGE)


@routine
def run(steps: Records, terms: Records, registers: Floats, n_inputs: int, count: int) -> None:
    """Run the steps that follow the inputs, for the first `count` points of the batch."""
    for index in range(n_inputs, len(steps)):
        step = steps[index]
        code, multiplies, start = step.code, step.multiplies, step.start
        first, end = step.first, step.end
        for lane in range(0, count, WIDE):
            z = fill_wide(start)
            if multiplies:
                for at in range(first, end):
                    source = load_wide(registers, terms[at].source * BATCH + lane)
                    z = clamp(z * (source * terms[at].weight))
            else:
                for at in range(first, end):
                    source = load_wide(registers, terms[at].source * BATCH + lane)
                    z = multiply_add(source, terms[at].weight, z)
            store(registers, index * BATCH + lane, activate(code, z))
