"""Ellipses that cover a mask."""

from collections import deque

import numpy as np

from ovule.core.drawing.model import BLACK, WHITE, Item
from ovule.core.drawing.tracing.fitting import fits
from ovule.core.drawing.tracing.parts import linked_parts
from ovule.core.drawing.tracing.target import Planes, set_up


def trace_mask(
    coverage: Planes, ellipses: int, erasers: bool = True, enough: float = 1.0
) -> tuple[Item, ...]:
    """White ink and black erasers in pixel coordinates, bottom first; none for an empty mask.

    Stops short of `ellipses` once intersection over union reaches `enough`.
    """
    if ellipses < 1 or not coverage.any():
        return ()
    planes = (coverage / coverage.max())[..., np.newaxis].astype(np.float32)
    target = set_up(planes, np.zeros(1), ellipses, bleeds=False)
    stack = deque(fits(target, ellipses, erasers, enough), maxlen=1)[0].stack
    return linked_parts(target, stack, [WHITE if ink else BLACK for ink in stack.colours[:, 0]])
