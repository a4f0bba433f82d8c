"""Programs with their weights filled in, and merged so that what they share is computed once.

Siblings have most of their nodes in common: the same activation of the same sources through the
same weights. A tape has one step for each such node, and says which images need it.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ovule.core.jit import inlined, kernel
from ovule.core.rendering.functions import HUGE
from ovule.core.rendering.lanes import lowest_bit
from ovule.core.rendering.mirroring import KEEPS, REFLECTION, TURNS, classify, reflect
from ovule.core.rendering.program import NO_LINK, Integers, Program
from ovule.core.rendering.tape import BATCH, STEP, TERM, Records, Tape, find_users

NO_INPUT = -1
_SCRAMBLER = 0x5851F42D4C957F2D


def tape_of(
    programs: Sequence[Program], bias: int = NO_INPUT, reach: float = 0.0, reflects: bool = False
) -> Tape:
    """For programs with the same inputs. The one at `bias` is taken to be 1.

    Pictures that are centred on x = 0, and lie within `reach` of the origin, are halved if they
    are symmetric. If it `reflects`, others are halved too, and get a mirror image.
    """
    sizes = [(len(it.steps), len(it.terms), len(it.weights), it.n_outputs) for it in programs]
    given: Sequence[NDArray[Any]] = programs[0][:3]
    n_inputs, n_outputs = len(programs[0].inputs), programs[0].n_outputs
    if len(programs) > 1:
        given = [np.concatenate([it[field] for it in programs]) for field in range(3)]
        n_outputs = max([it.n_outputs for it in programs])
    steps = np.empty(len(given[0]) * (1 + reflects), STEP)
    terms = np.empty(len(given[1]) * (1 + reflects), TERM)
    n_steps, n_terms, n_registers, images, halved = _merge(
        given[0], given[1], np.ascontiguousarray(given[2], np.float64), np.array(sizes),
        n_inputs, n_outputs, bias, reach, reflects, steps, terms,
    )  # fmt: skip
    return Tape(steps[:n_steps], terms[:n_terms], n_registers, n_outputs, images, halved)


@kernel
def _merge(
    program_steps: Integers,
    program_terms: Integers,
    weights: NDArray[np.float64],
    sizes: NDArray[np.int64],
    n_inputs: int,
    n_outputs: int,
    bias: int,
    reach: float,
    reflects: bool,
    steps: Records,
    terms: Records,
) -> tuple[int, int, int, int, int]:
    """Fill `steps` and `terms`. Returns how many there are of each, and the rest of the tape."""
    slots = 2
    while slots < 2 * len(program_steps):
        slots *= 2
    table, merged_as = np.empty(slots, np.int32), np.empty(len(steps), np.int32)
    for slot in range(slots):
        table[slot] = 0  # An input, which no step equals.
    reflections = np.empty(len(steps), REFLECTION)
    n_steps = n_terms = steps_done = terms_done = weights_done = images = halved = 0
    for picture in range(len(sizes)):
        length, image, begun, at = sizes[picture, 0], 1 << 2 * picture, n_steps, 0
        for index in range(n_inputs if picture else 0, length):
            given, step = program_steps[steps_done + index], steps[n_steps]
            output = index - (length - sizes[picture, 3])
            step.code, step.multiplies, step.is_output = given[0], given[1], output >= 0
            step.finishes, step.start, step.first = index == length - 1, given[1], n_terms
            step.offset = BATCH * (n_inputs + output if output >= 0 else index)
            while at < given[2]:
                source, link = program_terms[terms_done + at, 0], program_terms[terms_done + at, 1]
                if link >= sizes[picture, 2]:
                    raise ValueError("A program needs one weight for each link of its genome.")
                weight = 1.0 if link == NO_LINK else weights[weights_done + link]
                weight, at = min(max(weight, -HUGE), HUGE), at + 1
                if (source == bias or weight == 0) and not step.multiplies:
                    step.start += weight
                else:
                    term, n_terms = terms[n_terms], n_terms + 1
                    term.source, term.weight, term.shift = merged_as[source], weight, 0
            step.end, step.images = n_terms, image
            is_free = index >= n_inputs and output < 0
            merged_as[index] = twin = _twin(steps, terms, n_steps, table) if is_free else n_steps
            if twin == n_steps:
                n_steps += 1
            else:
                n_terms = step.first
        steps_done, terms_done = steps_done + length, terms_done + sizes[picture, 1]
        weights_done += sizes[picture, 2]
        images |= image
        if reach:
            effect = classify(steps, terms, begun, n_steps, reach, reflections)
            mirror_image = 2 * image if reflects and KEEPS < effect < TURNS else 0
            images, halved = images | mirror_image, halved | mirror_image
            halved |= image if mirror_image or effect == KEEPS else 0
            if reflects:
                n_steps, n_terms = reflect(steps, terms, begun, n_steps, mirror_image, reflections)
    steps = steps[:n_steps]
    find_users(steps, terms)
    n_registers = _assign_registers(steps, n_inputs, n_inputs + n_outputs)
    for at in range(n_terms):
        terms[at].offset = steps[terms[at].source].offset
    return n_steps, n_terms, n_registers, images, halved


@inlined
def _twin(steps: Records, terms: Records, index: int, table: Integers) -> int:
    """The first step that computes what this one does, which may be itself. By open addressing."""
    step = steps[index]
    key = (step.code + _bits(step.start)) * _SCRAMBLER
    for at in range(step.first, step.end):
        key = (key + terms[at].source + _bits(terms[at].weight)) * _SCRAMBLER
    slot = key >> 40 & len(table) - 1
    while table[slot]:
        other = steps[table[slot]]
        is_same = other.code == step.code and other.multiplies == step.multiplies
        is_same &= other.start == step.start and other.end - other.first == step.end - step.first
        for at in range(step.end - step.first if is_same else 0):
            a, b = terms[step.first + at], terms[other.first + at]
            is_same &= a.source == b.source and a.weight == b.weight
        if is_same:
            return int(table[slot])
        slot = slot + 1 & len(table) - 1
    table[slot] = index
    return index


@inlined
def _bits(number: float) -> int:
    return int(np.float32(number).view(np.int32))


@inlined
def _assign_registers(steps: Records, n_inputs: int, taken: int) -> int:
    """What later pictures need comes first. The rest dies with its picture, and is used again."""
    for is_private in range(2):
        free = most = taken
        picture = 0
        for index in range(len(steps) - 1, n_inputs - 1, -1):
            step = steps[index]
            if step.is_output:
                if is_private and not step.images & picture:
                    free = taken
                picture = 3 << (lowest_bit(step.images) & ~1)
            elif is_private == (not step.images & ~picture):
                step.offset, free = BATCH * free, free + 1
                most = max(most, free)
        taken = most
    return taken
