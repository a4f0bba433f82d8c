"""A plane through a table's inputs, on which both its rows and a network's answers are drawn."""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.files.stored_problems import PAINTED
from ovule.core.substrate import DataSet
from ovule.core.substrate.decoding import Numbers

Choice = int | None
"""What an axis shows: an input column, or None for the mix of columns that tells the most."""

_MOST_ROWS = 1_000
_MARGIN = 0.07
_REACH_WITHOUT_ROWS = 2.5
_RIDGE = 0.05
_MOST_NAMED = 20


class Axis(NamedTuple):
    name: str
    weights: Numbers
    """What each input neuron adds to a row's place."""
    low: float
    high: float
    ends: tuple[float, float] | None = None
    """Those two in the user's units, if it is one column."""


class Projection(NamedTuple):
    across: Axis
    up: Axis
    origin: Numbers
    directions: Numbers
    """From the origin, how the average row changes with each axis: (axis, input neuron)."""

    def places(self, inputs: Numbers) -> Numbers:
        """(row, axis), from 0 to 1. Outliers stay at the edge."""
        axes = self.across, self.up
        shares = [(inputs @ it.weights - it.low) / (it.high - it.low) for it in axes]
        return np.stack(shares, axis=1).clip(0, 1)

    def probes(self, side: int) -> Numbers:
        """For each pixel from the top left, the inputs of the average row that would lie there."""
        middles = (np.arange(side) + 0.5) / side
        xs, ys = (it.low + middles * (it.high - it.low) for it in (self.across, self.up))
        places = np.stack(np.meshgrid(xs, ys[::-1]), axis=-1).reshape(-1, 2)
        return np.asarray(self.origin + places @ self.directions)


def shown_rows(data: DataSet) -> NDArray[np.intp]:
    """As many rows of each kind as a plot can tell apart, the trained ones first."""
    kinds = [np.flatnonzero(data.held_back == is_held) for is_held in (False, True)]
    rng = np.random.default_rng(0)
    return np.concatenate(
        [np.sort(rng.choice(it, min(len(it), _MOST_ROWS), replace=False)) for it in kinds]
    )


def usual_axes(data: DataSet) -> tuple[Choice, Choice]:
    """Mixes, unless the columns fit as they are or there are no rows to find mixes in."""
    columns = data.encoding.inputs
    numbers: list[Choice] = [at for at, it in enumerate(columns) if not it.categories]
    if len(numbers) == len(columns) <= 2 or not len(data.x):
        across, up, *_ = *numbers, None, None
        return across, up
    return None, None


@lru_cache(maxsize=2)
def projection_of(data: DataSet, across: Choice, up: Choice, target: int) -> Projection:
    """Mixes are found on trained rows alone, so held-back ones fall where unseen rows would."""
    rows = shown_rows(data)
    inputs = data.encoding.scaled(data.x[rows]).astype(np.float64)
    is_trained, size = ~data.held_back[rows], inputs.shape[1]
    mean = inputs[is_trained].mean(axis=0) if is_trained.any() else np.zeros(size)
    centred = inputs[is_trained] - mean
    spread = centred.T @ centred / max(len(centred), 1) + 1e-6 * np.eye(size)
    firsts = list(accumulate([it.width for it in data.encoding.inputs], initial=0))
    chosen = [np.eye(1, size, firsts[it])[0] for it in (across, up) if it is not None]
    mixes = _mixes(centred, _wanted(data, rows[is_trained], target), spread, chosen)
    axes = [
        _axis(data, it, mixes.pop(0) if it is None else chosen.pop(0), inputs)
        for it in (across, up)
    ]
    weights = np.array([axis.weights for axis in axes])
    directions = np.linalg.pinv(weights @ spread @ weights.T) @ weights @ spread
    return Projection(axes[0], axes[1], mean - weights @ mean @ directions, directions)


def _wanted(data: DataSet, rows: NDArray[np.intp], target: int) -> Numbers:
    values, width = data.y[rows, target, None].astype(np.float64), data.encoding.widths[target]
    if width == 1:
        return values
    is_member = values == np.arange(width)
    return np.asarray(is_member / np.sqrt(is_member.sum(axis=0).clip(1)))  # Rare classes count too.


def _mixes(
    centred: Numbers, wanted: Numbers, spread: Numbers, taken: list[Numbers]
) -> list[Numbers]:
    """What a linear fit leans on most, which for classes is Fisher's discriminant.

    Where that gives too few, the direction in which what is left varies most.
    """
    size, found = len(spread), list(taken)
    candidates: list[Numbers] = []
    if len(centred) and len(taken) < 2:
        ridged = spread + _RIDGE * np.eye(size)
        fit = np.linalg.solve(ridged, centred.T @ wanted / len(centred))
        strengths, turns = np.linalg.eigh(fit.T @ spread @ fit)
        candidates = list((fit @ turns[:, strengths > 1e-9 * strengths[-1]]).T[::-1])
    while len(found) < 2:
        known = np.reshape(found, (-1, size))
        rest = np.eye(size) - known.T @ np.linalg.pinv(known @ spread @ known.T) @ known @ spread
        mix = rest @ (candidates.pop(0) if candidates else _widest(rest.T @ spread @ rest))
        length = np.linalg.norm(mix) * np.sign(mix[np.abs(mix).argmax()])
        found.append(mix / length if abs(length) > 1e-9 else np.zeros(size))
    return found[len(taken) :]


def _widest(spread: Numbers) -> Numbers:
    return np.asarray(np.linalg.eigh(spread)[1][:, -1])


def _axis(data: DataSet, choice: Choice, weights: Numbers, inputs: Numbers) -> Axis:
    low, high = -_REACH_WITHOUT_ROWS, _REACH_WITHOUT_ROWS
    if len(inputs) and data.name != PAINTED:  # That plane stays still under the brush.
        places = inputs @ weights
        # One wild row would squeeze all the others into a corner.
        first, last = np.quantile(places, (0.05, 0.95))
        reach = 1.5 * (last - first) or np.inf
        low, high = max(places.min(), first - reach), min(places.max(), last + reach)
        margin = _MARGIN * (high - low) or 1.0
        low, high = float(low - margin), float(high + margin)
    columns = data.encoding.inputs
    if choice is not None:
        name, offset, scale = columns[choice].name, columns[choice].offset, columns[choice].scale
        return Axis(name, weights, low, high, (offset + low * scale, offset + high * scale))
    owners = np.repeat(np.arange(len(columns)), [column.width for column in columns])
    shares = np.bincount(owners, weights**2)
    names = [columns[at].name for at in np.argsort(-shares)[:_MOST_NAMED] if shares[at] > 0]
    return Axis(f"mix of {', '.join(names)}" if names else "", weights, low, high)
