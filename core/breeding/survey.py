"""What a parent's nodes and parts look like over the page, measured once for every move."""

import math
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.breeding.draft import Draft
from ovule.core.breeding.measures import Axis, flipped
from ovule.core.breeding.probing import Probe
from ovule.core.genome.lookup import PaintShare
from ovule.core.genome.roles import Role
from ovule.core.jit import kernel
from ovule.core.rendering import sample

_SIDE, _FEWEST_ROWS = 32, 12
_MIRROR_TOLERANCE, _MOSTLY = 0.1, 0.85
"""A signal is even or odd if most points are within this many deviations of their mirror image:
a fold's seam may run through a few."""


class Parity(Enum):
    """What flipping the picture does to a signal."""

    EVEN = "nothing"
    ODD = "negates it"
    NEITHER = "something else"


class Signal(NamedTuple):
    """A node's or input's values over the page."""

    mean: float
    deviation: float
    parity: Parity


class Survey:
    def __init__(self, draft: Draft, paints: list[PaintShare], probe: Probe, axis: Axis) -> None:
        # Edges are most of a drawing's nodes, and of no use unless plain NEAT has made one a paint.
        painted = {paint.node for paint in paints}
        nodes = [n.id for n in draft.base.nodes if n.role is not Role.EDGE or n.id in painted]
        ids = [*draft.base.inputs, *nodes]
        scale = max(_SIDE / math.sqrt(math.prod(probe.size)), _FEWEST_ROWS / min(probe.size))
        width, height = (round(side * scale) for side in probe.size)
        self._rows = {name: row for row, name in enumerate(ids)}
        self._draft, self._size, self._view = draft, (width, height), probe.view
        self._values = self._sample(ids)
        self._step = 2 / (max(width, height) * probe.view.zoom)
        self._paints, self._axis = paints, axis
        self._signals: dict[str, Signal] = {}
        self._radii: dict[str, float] = {}

    def values(self, node: str) -> NDArray[np.float32]:
        row = self._rows.get(node)
        return np.asarray(self._sample([node])[0] if row is None else self._values[row])

    def _sample(self, names: list[str]) -> NDArray[np.float32]:
        return sample(self._draft.program(names), self._size, self._view)

    def signal(self, node: str) -> Signal:
        if node not in self._signals:
            self._signals[node] = _signal(self.values(node), self._axis)
        return self._signals[node]

    def radius(self, coordinate: str) -> float:
        """How far on the page it takes for a coordinate to change by 1."""
        if coordinate not in self._radii:
            values = self.values(coordinate)[4:-4:3, 4:-4]
            below = self.values(coordinate)[5:-3:3, 4:-5]
            steps = np.sort(np.hypot(np.diff(values), below - values[:, :-1]), axis=None)
            self._radii[coordinate] = self._step / max(float(steps[len(steps) // 2]), 1e-3)
        return self._radii[coordinate]

    def share(self, node: str) -> float:
        """How much of the page a paint covers. One that came after the survey covers none."""
        return self._means[self._rows[node]] if node in self._rows else 0.0

    def at_centre(self, node: str) -> float:
        values = self.values(node)
        return float(values[len(values) // 2, values.shape[1] // 2])

    @cached_property
    def areas(self) -> dict[str, float]:
        """The share of the page on which each painted part shows."""
        return {part: total[0] for part, total in self._totals.items()}

    @cached_property
    def colours(self) -> dict[str, tuple[float, ...]]:
        """The mean RGB of each painted part that shows."""
        totals = self._totals.items()
        return {
            part: tuple([c / area for c in rgb]) for part, (area, *rgb) in totals if area > 1e-4
        }

    @cached_property
    def _means(self) -> list[float]:
        return list(self._values.mean(axis=(1, 2)).tolist())

    @cached_property
    def _totals(self) -> dict[str, list[float]]:
        """For each part its area, and that times each channel."""
        shares = self._values[[self._rows[paint.node] for paint in self._paints]].clip(0, 1)
        totals: dict[str, list[float]] = {}
        for paint, area in zip(self._paints, shares.mean(axis=(1, 2)).tolist(), strict=True):
            before = totals.get(paint.part, [0.0] * 4)
            totals[paint.part] = [
                a + area * b for a, b in zip(before, (1, *paint.rgb), strict=True)
            ]
        return totals


def _signal(values: NDArray[np.float32], axis: Axis) -> Signal:
    mean, deviation, even, odd = _moments(values, np.ascontiguousarray(flipped(values, axis)))
    if even > _MOSTLY:
        return Signal(mean, deviation, Parity.EVEN)
    return Signal(mean, deviation, Parity.ODD if odd > _MOSTLY else Parity.NEITHER)


@kernel
def _moments(
    values: NDArray[np.float32], image: NDArray[np.float32]
) -> tuple[float, float, float, float]:
    """The mean and deviation, and the shares of points that equal their image, and its negative."""
    total = squares = 0.0
    for value in values.flat:
        total, squares = total + float(value), squares + float(np.float64(value) * value)
    mean, even, odd = total / values.size, 0, 0
    deviation = math.sqrt(max(squares / values.size - mean * mean, 0.0))
    tolerance = _MIRROR_TOLERANCE * deviation + 1e-6
    for at in range(values.size):
        even += int(abs(values.flat[at] - image.flat[at]) <= tolerance)
        odd += int(abs(values.flat[at] + image.flat[at]) <= tolerance)
    return mean, deviation, even / values.size, odd / values.size
