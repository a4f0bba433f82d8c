"""Where neurons lie, and so at which points a CPPN is queried."""

import math
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, TypeAlias

import numpy as np

from ovule.core.rendering.lanes import Floats
from ovule.core.substrate.individual import Individual, Shape
from ovule.core.substrate.kernels.tapes import Table

Axes: TypeAlias = tuple[tuple[float, ...], tuple[float, ...]]
"""The x of each row of a sheet, and the y of each column."""

_ORIGIN: Axes = ((0.0,), (0.0,))


class Plan(NamedTuple):
    """All that follows from the sheets and mappings alone, which whole species share.

    A block is the weights of one mapping or, after all of those, the biases of one sheet.
    """

    blocks: Table
    positions: Floats
    turns: Floats
    first_neuron: Table
    first_weight: Table
    wiring: Table
    """A row a mapping: its source sheet, its target sheet, and whether it is recurrent."""


def plan_of(individual: Individual) -> Plan:
    return _plan(
        tuple([(sheet.id, sheet.shape) for sheet in individual.sheets]),
        tuple(
            [(it.source, it.target, it.kind == "recurrent", it.turn) for it in individual.mappings]
        ),
        individual.hidden_shape if individual.scheme == "paper" else None,
    )


def cell_axes(shape: Shape) -> Axes:
    """The centres of cells that fill −1 to 1, so that a sheet covers the same at any resolution."""
    xs, ys = [tuple([(2 * at + 1) / n - 1 for at in range(n)]) for n in shape]
    return xs, ys


@lru_cache
def _paper_axes(shape: Shape) -> Axes:
    """Spread from −1 to 1; a single row or column lies at 0."""
    xs, ys = [tuple(np.linspace(-1, 1, n).tolist()) if n > 1 else (0.0,) for n in shape]
    return xs, ys


def _paper_output_axes(hidden: Shape) -> Axes:
    """Right above a hidden sheet's most central neuron, which can therefore stand in for it."""
    xs, ys = _paper_axes(hidden)
    return (xs[len(xs) // 2],), (ys[len(ys) // 2],)


@lru_cache
def _offsets(axes: Axes) -> Axes:
    """Every difference between two of a sheet's positions, in rising order."""
    xs, ys = [
        (*[axis[0] - at for at in axis[:0:-1]], *[at - axis[0] for at in axis]) for axis in axes
    ]
    return xs, ys


@lru_cache
def turning(degrees: float, shape: Shape) -> tuple[float, ...]:
    """Cells are square, so where a sheet is not, its two axes have different units."""
    cos, sin, aspect = (
        math.cos(math.radians(degrees)),
        math.sin(math.radians(degrees)),
        shape[1] / shape[0],
    )
    return cos, -sin * aspect, sin / aspect, cos


@lru_cache(maxsize=1024)
def _plan(
    sheets: tuple[tuple[str, Shape], ...],
    ends: tuple[tuple[str, str, bool, float], ...],
    paper_hidden: Shape | None,
) -> Plan:
    number = {name: index for index, (name, _) in enumerate(sheets)}
    shapes = [shape for _, shape in sheets]
    if paper_hidden:
        axes = [*map(_paper_axes, shapes[:-1]), _paper_output_axes(paper_hidden)]
    else:
        axes = [*map(cell_axes, shapes)]
    wiring = [(number[source], number[target], late) for source, target, late, _ in ends]
    pairs = [(axes[source], axes[target]) for source, target, _ in wiring]
    pairs += [(_ORIGIN, target) for target in axes[1:]]
    grids = {source: _offsets(source) for source, target in pairs if source == target}
    runs = list(dict.fromkeys([_ORIGIN, *axes, *grids.values()]))
    size = {run: len(run[0]) * len(run[1]) for run in runs}
    first = dict(zip(runs, [0, *accumulate(size.values())], strict=False))
    first_weight = [0, *accumulate(size[source] * size[target] for source, target in pairs)]
    blocks = [
        (
            *(first[source], size[source], first[target], size[target], weight),
            *(first[grids[source]] if source == target else 0, len(source[1])),
        )
        for (source, target), weight in zip(pairs, first_weight, strict=False)
    ]
    turns = [turning(turn, shapes[number[source]]) for source, _, _, turn in ends]
    return Plan(
        np.array(blocks, np.int64),
        np.array([(x, y) for xs, ys in runs for x in xs for y in ys], np.float32),
        np.array(turns + [turning(0, (1, 1))] * (len(sheets) - 1), np.float32),
        np.array([0, *accumulate(map(math.prod, shapes))], np.int64),
        np.array(first_weight, np.int64),
        np.array(wiring, np.int64).reshape(-1, 3),
    )
