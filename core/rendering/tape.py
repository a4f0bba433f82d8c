"""A tape: what the interpreter runs. `merging` makes one, and `pruning` shortens it.

It holds several pictures, one after another, and each can have a mirror image. A set of images is
an integer: picture n has bit 2n, and its mirror image the next.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ovule.core.genome import PICTURE_INPUTS
from ovule.core.jit import inlined, routine

Records: TypeAlias = NDArray[Any]

BATCH = 256
"""Points in a register: enough to spread the cost of reading a step, few enough for the cache."""
MOST_PICTURES = 31

N_INPUTS = len(PICTURE_INPUTS)
X, Y, D, ANGLE, BIAS = map(PICTURE_INPUTS.index, ("x", "y", "d", "angle", "bias"))

# A step's sum or product begins with `start`, and takes in the terms from `first` up to `end`.
# Its register, which holds its value at every point of a batch, begins at `offset`.
# The last of an image's outputs `finishes` it.
STEP = np.dtype(
    [
        *[("code", "u1"), ("multiplies", "u1"), ("is_output", "u1"), ("finishes", "u1")],
        *[("start", "f4"), ("first", "u4"), ("end", "u4"), ("offset", "u4"), ("images", "i8")],
    ],
    align=True,
)
# A term is weight × source + shift. In a sum the shift is 0.
TERM = np.dtype([("source", "u4"), ("offset", "u4"), ("weight", "f4"), ("shift", "f4")], align=True)


class Tape(NamedTuple):
    """The registers are the inputs', then the outputs', which all images use in turn."""

    steps: Records
    terms: Records
    n_registers: int
    n_outputs: int
    images: int
    halved: int
    """The images that are wanted only left of the middle, for the right is their reflection."""


@inlined
def indices(first: int, end: int) -> range:
    """Unsigned, which spares each use of one the test of whether it counts from the end."""
    return range(np.uint32(first), np.uint32(end))


@routine
def find_users(steps: Records, terms: Records) -> None:
    """Give each step the images whose outputs depend on it."""
    for index in indices(0, len(steps)):
        steps[index].images *= steps[index].is_output
    for index in range(len(steps) - 1, -1, -1):
        step = steps[index]
        for at in range(step.first, step.end):
            steps[terms[at].source].images |= step.images
