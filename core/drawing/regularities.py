"""Recognising ovals that mirror each other or stand in an evenly spaced row."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Axis, Item, Oval, Point
from ovule.core.drawing.shapes import box_around

# How far apart two edges may be and still count as the same, as a share of the mean radius.
_TOLERANCE = 0.05
_GAP = 0.2


class Row(NamedTuple):
    """Indices of equal ovals, running right or down, and the distance between their centres."""

    members: tuple[int, ...]
    spacing: float


def _reflected(oval: Oval, axis: Axis, centre: Point) -> Oval:
    """The oval flipped left to right (`x`) or top to bottom (`y`)."""
    if axis == "x":
        return oval._replace(cx=2 * centre[0] - oval.cx, angle=-oval.angle)
    return oval._replace(cy=2 * centre[1] - oval.cy, angle=-oval.angle)


def mirror_pairs(ovals: Sequence[Oval], axis: Axis, centre: Point) -> list[tuple[int, int]]:
    """Indices of ovals that are each other's reflection, the earlier first. None is used twice."""
    forms = _forms(ovals)
    images = _forms([_reflected(oval, axis, centre) for oval in ovals])
    free = np.ones(len(ovals), dtype=bool)
    pairs = []
    for index, oval in enumerate(ovals):
        if free[index]:
            free[index] = False
            errors = np.where(free, abs(forms - images[index]).max(axis=1), np.inf)
            if errors.min() <= _slack(oval):
                pairs.append((index, int(errors.argmin())))
                free[errors.argmin()] = False
    return pairs


def even_rows(ovals: Sequence[Oval], axis: Axis) -> list[Row]:
    """Runs of two or more equal ovals at equal steps along `axis`. None is used twice."""
    forms, along = _forms(ovals), "xy".index(axis)
    positions, rest = forms[:, along], np.delete(forms, along, axis=1)
    free = np.ones(len(ovals), dtype=bool)
    rows = []
    for index, oval in enumerate(ovals):
        if free[index]:
            slack = _slack(oval)
            line = np.flatnonzero(free & (abs(rest - rest[index]).max(axis=1) <= slack))
            free[line] = False
            line = line[np.argsort(positions[line])]
            runs = even_runs(positions[line], slack)
            rows += [Row(tuple(line[run].tolist()), spacing) for run, spacing in runs]
    return rows


def usual_spacing(items: Iterable[Item], axis: Axis) -> float:
    """The spacing that leaves a small gap between copies of the items."""
    box = box_around(items, lambda shape: shape.stroke_width / 2)
    return (box.width if axis == "x" else box.height) * (1 + _GAP)


def even_runs(
    places: NDArray[np.float64], slack: float, fewest: int = 2
) -> Iterator[tuple[range, float]]:
    """Which of the sorted places follow at equal steps, and the step. None is used twice."""

    def is_even(run: NDArray[np.float64]) -> bool:
        step = (run[-1] - run[0]) / (len(run) - 1)
        return bool(abs(run - run[0] - step * np.arange(len(run))).max() <= slack < step)

    start = 0
    while start <= len(places) - fewest:
        stop = start + 1
        while stop < len(places) and is_even(places[start : stop + 1]):
            stop += 1
        if stop - start >= fewest:
            yield range(start, stop), float(places[stop - 1] - places[start]) / (stop - start - 1)
        start = stop if stop - start >= fewest else start + 1


def _slack(oval: Oval) -> float:
    return _TOLERANCE * (oval.rx + oval.ry) / 2


def _forms(ovals: Sequence[Oval]) -> NDArray[np.float64]:
    """Five lengths an oval that, unlike radii and angle, are the same however it is written."""
    forms = np.empty((len(ovals), 5))
    for form, oval in zip(forms, ovals, strict=True):
        stretch = matrix_of(oval)[:2, :2] @ matrix_of(Oval(0, 0, 1, 1, -oval.angle))[:2, :2]
        form[:] = oval.cx, oval.cy, stretch[0, 0], stretch[0, 1], stretch[1, 1]
    return forms
