"""Guessing, from where like items lie, which may be a row, a ring or a mirrored pair."""

import cmath
import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ovule.core.drawing.model import Axis, Point, Regularity, Repeat, Shape
from ovule.core.drawing.outlines import Matrix, mapped
from ovule.core.drawing.regularities import even_runs
from ovule.core.drawing.shapes import outline_of

ROUGHNESS = 0.005
"""As a share of the spread: how far a footprint is out, since curves are cut into few pieces."""

_COMPASS = np.array([[math.cos(k * math.pi / 4), math.sin(k * math.pi / 4)] for k in range(8)])
_FLIPPED = {"x": [4, 3, 2, 1, 0, 7, 6, 5], "y": [0, 7, 6, 5, 4, 3, 2, 1]}
_CROWD = 12


class Footprint(NamedTuple):
    """The middle of an item's edges, their spread about it, and their reach in eight directions."""

    middle: complex
    spread: float
    reach: Matrix

    def along(self, axis: Axis) -> float:
        return self.middle.real if axis == "x" else self.middle.imag

    def across(self, axis: Axis) -> float:
        return self.middle.imag if axis == "x" else self.middle.real


class Guess(NamedTuple):
    """Indices of items, the one to copy first, and the ways to try in which it may be copied."""

    members: Sequence[int]
    ways: Sequence[Regularity]


def footprint_of(shapes: Sequence[Shape], matrices: Matrix) -> Footprint:
    """Of the shapes' copies under all the matrices together."""
    polygons = [polygon for shape in shapes for polygon in outline_of(shape).polygons]
    edges = np.concatenate([*polygons, *(np.concatenate([p[1:], p[:1]]) for p in polygons)])
    points = np.array([mapped(matrix, edges) for matrix in matrices]).view(complex)
    starts, ends = points.reshape(len(matrices), 2, -1).swapaxes(0, 1).reshape(2, -1)
    lengths, middles = abs(ends - starts) + 1e-30, (starts + ends) / 2
    middle = complex(lengths @ middles / lengths.sum())
    spread = math.sqrt(lengths @ (abs(middles - middle) ** 2 + lengths**2 / 12) / lengths.sum())
    reach = (_COMPASS @ (starts - middle).view(float).reshape(-1, 2).T).max(axis=1)
    return Footprint(middle, spread, reach)


def clusters(values: dict[int, float], gap: float) -> list[list[int]]:
    """The keys by value, parted wherever the values are more than `gap` apart."""
    found: list[list[int]] = []
    for key in sorted(values, key=values.__getitem__):
        if not found or values[key] - values[found[-1][-1]] > gap:
            found.append([])
        found[-1].append(key)
    return found


def rows(kin: dict[int, Footprint], axis: Axis, slack: float) -> Iterator[Guess]:
    for line in _lines(kin, axis, slack):
        places = np.array([kin[index].along(axis) for index in line])
        for run, spacing in even_runs(places, slack, 3):
            row = Repeat(axis, _tidy(spacing, slack), len(run))
            yield Guess([line[each] for each in run], [Regularity(row)])


def rings(kin: dict[int, Footprint], page_centre: Point, slack: float) -> Iterator[Guess]:
    """About the page's centre, the middle of all, or that of some that were drawn in turn."""
    order = sorted(kin)
    middles = [kin[index].middle for index in order]
    searches = [(order, complex(*page_centre)), (order, sum(middles) / len(middles))]
    for start, (a, b, c) in enumerate(zip(middles, middles[1:], middles[2:], strict=False)):
        if abs(abs(b - a) - abs(c - b)) < 4 * slack < abs(b - a):
            count = round(math.tau / max(abs(cmath.phase((c - b) / (b - a))), 1e-9))
            if 2 < count < len(order) and start + count <= len(order):
                run = slice(start, start + count)
                searches.append((order[run], sum(middles[run]) / count))
    seen = set()
    for indices, near in searches:
        for ring in clusters({each: abs(kin[each].middle - near) for each in indices}, 2 * slack):
            ring.sort()
            if len(ring) < 3 or tuple(ring) in seen:
                continue
            points = np.array([kin[each].middle for each in ring])
            centre = complex(points.mean())
            turns = np.exp(1j * math.tau / len(ring) * np.arange(len(ring)))
            even = centre + (points[0] - centre) * turns
            if abs(points[:, None] - even).min(axis=0).max() <= 2 * slack < abs(even[1] - even[0]):
                seen.add(tuple(ring))
                own = _tidy(centre.real, slack), _tidy(centre.imag, slack)
                centres = [None] * (abs(centre - complex(*page_centre)) <= slack) + [own]
                yield Guess(ring, [Regularity(radial=len(ring), centre=each) for each in centres])


def pairs(
    sets: Sequence[dict[int, Footprint]], axis: Axis, page_centre: Point, slack: float
) -> Iterator[Guess]:
    """Those in the page's middle line come first, then those in the lines that most pairs share."""
    home = page_centre["xy".index(axis)]
    found = [pair for kin in sets for pair in _facing(kin, axis, home, slack)]
    places = dict(enumerate(place for _, place in found))

    def shared(line: list[int]) -> float:
        is_home = any(abs(places[each] - home) <= slack / 2 for each in line)
        return home if is_home else _tidy(places[line[len(line) // 2]], slack)

    def mirror(place: float) -> Regularity:
        centre = (place, page_centre[1]) if axis == "x" else (page_centre[0], place)
        return Regularity(mirror=axis, centre=None if place == home else centre)

    lines = [(shared(line), line) for line in clusters(places, slack / 2)]
    for place, line in sorted(lines, key=lambda each: (each[0] != home, -len(each[1]))):
        for members, own in sorted(found[each] for each in line):
            yield Guess(members, [mirror(at) for at in dict.fromkeys([place, _tidy(own, slack)])])


def _facing(
    kin: dict[int, Footprint], axis: Axis, home: float, slack: float
) -> Iterator[tuple[list[int], float]]:
    """In a crowd some lie level by chance, so a pair must be drawn in turn or share a main line."""
    mean = sum(each.along(axis) for each in kin.values()) / len(kin)
    following = dict(pairwise(sorted(kin)))
    for line in _lines(kin, axis, slack):
        places = {index: kin[index].along(axis) for index in line}
        ordered = list(places.values())
        for index, place in places.items():
            partners = {*(line if len(kin) <= _CROWD else ()), following.get(index, -1)}
            for image in (2 * home - place, 2 * mean - place):
                first, last = bisect(ordered, image - slack), bisect(ordered, image + slack)
                partners.update(line[first : min(last, first + _CROWD)])
            flipped = kin[index].reach[_FLIPPED[axis]]
            allowed = 2 * slack + ROUGHNESS * kin[index].spread
            for other in partners:
                if (
                    other > index
                    and other in places
                    and abs(kin[other].reach - flipped).max() <= allowed
                ):
                    yield [index, other], (place + places[other]) / 2


def _lines(kin: dict[int, Footprint], axis: Axis, slack: float) -> Iterator[list[int]]:
    """Two or more that lie level with one another, in order along `axis`."""
    for line in clusters({index: each.across(axis) for index, each in kin.items()}, slack):
        if len(line) > 1:
            yield sorted(line, key=lambda index: kin[index].along(axis))


def _tidy(length: float, slack: float) -> float:
    return round(length, 4 - math.floor(math.log10(slack)))
