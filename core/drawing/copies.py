"""Where the copies of an annotated item lie."""

import math
from typing import NamedTuple

import numpy as np

from ovule.core.drawing.geometry import Matrix, matrix_of, rotation, scaling, translation
from ovule.core.drawing.model import Axis, Ellipse, Item, Page, Point, Regularity, Repeat


class Mirror(NamedTuple):
    axis: Axis
    centre: Point


class Radial(NamedTuple):
    copies: int
    centre: Point


CopyStep = Repeat | Mirror | Radial


class Placed(NamedTuple):
    """An ellipse and, for each of its copies, the map from the unit circle onto it."""

    ellipse: Ellipse
    matrices: Matrix


def steps_of(regularity: Regularity, page: Page) -> list[CopyStep]:
    """The ways in which an item is copied, in the order in which they apply."""
    centre = regularity.centre or page.centre
    steps: list[CopyStep] = []
    if regularity.repeat and regularity.repeat.count != 1:
        steps.append(regularity.repeat)
    axes: tuple[Axis, ...] = ("x", "y")
    steps += [Mirror(axis, centre) for axis in axes if axis in regularity.mirror]
    if regularity.radial > 1:
        steps.append(Radial(regularity.radial, centre))
    return steps


def copy_matrix(step: CopyStep, index: int) -> Matrix:
    """The map from the original onto its copy number `index`."""
    if isinstance(step, Radial):
        return rotation(360 * index / step.copies, step.centre)
    if isinstance(step, Mirror):
        sign = -1.0 if index % 2 else 1.0
        return scaling(*((sign, 1.0) if step.axis == "x" else (1.0, sign)), step.centre)
    shift = index * step.spacing
    return translation(shift, 0.0) if step.axis == "x" else translation(0.0, shift)


def copy_indices(step: CopyStep, originals: list[Placed], page: Page) -> range:
    """The numbers of the copies in painting order; 0 is the original."""
    if isinstance(step, Radial):
        return range(step.copies)
    if isinstance(step, Mirror):
        return range(2)
    if step.count is not None or not originals:
        return range(step.count or 1)
    low, high = span(np.concatenate([placed.matrices for placed in originals]), step.axis)
    # A page further each way, because a later step may turn or reflect the row about any point.
    middle, reach = page.centre["xy".index(step.axis)], 1.5 * max(page.width, page.height)
    first = math.ceil((middle - reach - high.max()) / step.spacing)
    last = math.floor((middle + reach - low.min()) / step.spacing)
    return range(min(first, 0), max(last, 0) + 1)


def span(matrices: Matrix, axis: Axis) -> tuple[Matrix, Matrix]:
    """Where each ellipse begins and ends along `axis`."""
    row = matrices[:, "xy".index(axis)]
    radius = np.hypot(row[:, 0], row[:, 1])
    return row[:, 2] - radius, row[:, 2] + radius


def place(item: Item, page: Page, steps: list[CopyStep] | None = None) -> list[Placed]:
    """Every ellipse in `item` with its copies. `steps` stands in for the item's own."""
    if isinstance(item, Ellipse):
        placed = [Placed(item, matrix_of(item.oval)[np.newaxis])]
    else:
        placed = [each for member in item.items for each in place(member, page)]
    for step in steps_of(item.regularity, page) if steps is None else steps:
        copies = np.array([copy_matrix(step, index) for index in copy_indices(step, placed, page)])
        placed = [
            Placed(ellipse, (copies[:, np.newaxis] @ matrices).reshape(-1, 3, 3))
            for ellipse, matrices in placed
        ]
    return placed
