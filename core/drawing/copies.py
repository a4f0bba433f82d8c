"""Where the copies of an annotated item lie."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ovule.core import limits
from ovule.core.drawing.geometry import matrix_of, reflection, rotation, translation
from ovule.core.drawing.model import Axis, Group, Item, Oval, Page, Point, Regularity, Repeat, Shape
from ovule.core.drawing.outlines import Matrix
from ovule.core.drawing.shapes import frame_of, reach_of
from ovule.core.errors import OvuleError
from ovule.core.text import shortened


class Mirror(NamedTuple):
    axis: Axis
    centre: Point


class Radial(NamedTuple):
    copies: int
    centre: Point


CopyStep = Repeat | Mirror | Radial


class Placed(NamedTuple):
    """A shape and, for each of its copies, the map from the unit circle onto that one's frame."""

    shape: Shape
    matrices: Matrix

    def boxes(self) -> Matrix:
        """Left, top, right and bottom of each copy, with its stroke and glow."""
        centres, axes = self.matrices[:, :2, 2], self.matrices[:, :2, :2]
        # An outline may fill the square round the circle.
        order = 2 if isinstance(self.shape.geometry, Oval) else 1
        reach = np.linalg.norm(axes, order, axis=2) + reach_of(self.shape)
        return np.hstack([centres - reach, centres + reach])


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
        return reflection("xy".index(step.axis), step.centre) if index % 2 else np.eye(3)
    shift = index * step.spacing
    return translation(shift, 0.0) if step.axis == "x" else translation(0.0, shift)


def _step_matrices(step: CopyStep, indices: range) -> Matrix:
    numbers = np.arange(indices.start, indices.stop, indices.step).reshape(-1, 1, 1)
    if isinstance(step, Radial):
        # A turn is a sum of the half turn, the quarter turn and none.
        half, quarter = rotation(180, step.centre), rotation(90, step.centre)
        still, angles = (np.eye(3) + half) / 2, 2 * np.pi * numbers / step.copies
        return still + np.cos(angles) * (still - half) + np.sin(angles) * (quarter - still)
    return np.eye(3) + numbers * (copy_matrix(step, 1) - np.eye(3))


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
    """Where each oval begins and ends along `axis`."""
    row = matrices[:, "xy".index(axis)]
    radius = np.hypot(row[:, 0], row[:, 1])
    return row[:, 2] - radius, row[:, 2] + radius


def copy_matrices(
    steps: list[CopyStep], originals: list[Placed], page: Page, most: int | None = None
) -> Matrix:
    """The maps onto all the copies in painting order, or onto an even sample of `most`."""
    matrices = np.eye(3)[np.newaxis]
    for step in steps:
        # Only a row depends on its originals, and that step comes first.
        indices = copy_indices(step, originals, page)
        if most:
            indices = indices[:: math.ceil(len(indices) / (most // len(matrices)))]
        matrices = _each_after(_step_matrices(step, indices), matrices)
    return matrices


def own_copies(item: Item, page: Page, most: int | None = None) -> Matrix:
    """`copy_matrices` for an item's own annotations."""
    originals = copied(item, page, []) if item.regularity.repeat else []
    return copy_matrices(steps_of(item.regularity, page), originals, page, most)


def place(items: Iterable[Item], page: Page) -> list[Placed]:
    """Every shape in painting order, with its copies."""
    return [each for item in items for each in copied(item, page, steps_of(item.regularity, page))]


def copied(item: Item, page: Page, steps: list[CopyStep]) -> list[Placed]:
    """As `place`, with `steps` standing in for the item's own."""
    if isinstance(item, Shape):
        placed = [Placed(item, matrix_of(frame_of(item))[np.newaxis])]
    else:
        placed = place(item.items, page)
    if not steps:
        return placed
    copies = copy_matrices(steps, placed, page)
    return [Placed(shape, _each_after(copies, matrices)) for shape, matrices in placed]


def _each_after(later: Matrix, earlier: Matrix) -> Matrix:
    return (later[:, np.newaxis] @ earlier).reshape(-1, 3, 3)


def check_copies(items: Iterable[Item], page: Page) -> int:
    """The most copies that any shape has, by its own annotations and its groups'."""
    most = 1
    for item in items:
        regularity = item.regularity
        copies = check_copies(item.items, page) if isinstance(item, Group) else 1
        copies *= regularity.radial << len(regularity.mirror)
        if repeat := regularity.repeat:
            copies *= repeat.count or _filling_count(item, repeat, page)
        if copies > limits.COPIES:
            raise OvuleError(
                f"{shortened(item.name) or 'a part'} has more than {limits.COPIES:,} copies, "
                "the limit; lower its count or widen its spacing"
            )
        most = max(most, copies)
    return most


def _filling_count(item: Item, repeat: Repeat, page: Page) -> int:
    across = page.width if repeat.axis == "x" else page.height
    if across > repeat.spacing * limits.COPIES:
        return limits.COPIES + 1
    # A row runs on past the page, which counts only when the item is vast or far away.
    row = copy_indices(repeat, copied(item, page, []), page)
    return max(math.ceil(across / repeat.spacing), (row.stop - row.start) // 4)
