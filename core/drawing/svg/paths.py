"""Path data as cubic curves. As in a browser, a path is drawn up to its first error."""

import cmath
import math
import re
from collections.abc import Iterator

import numpy as np

from ovule.core.drawing.outlines import Subpath
from ovule.core.drawing.svg.document import Budget
from ovule.core.drawing.svg.values import LARGEST, NUMBER, OUT_OF_RANGE
from ovule.core.errors import OvuleError

SUBPATH_COST = 10
"""In segments: the work that a subpath takes, however short it is."""

_COMMAND = re.compile(r"[\s,]*+([MmZzLlHhVvCcSsQqTtAa])")
_NUMBER, _FLAG = rf"[\s,]*+((?>{NUMBER}))", r"[\s,]*+([01])"
_COUNTS = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2}
_ARGUMENTS = {letter: re.compile(_NUMBER * count) for letter, count in _COUNTS.items()}
_ARGUMENTS["A"] = re.compile(_NUMBER * 3 + _FLAG * 2 + _NUMBER * 2)
_AFTER_MOVE = {"M": "L", "m": "l"}
_ARC_SEGMENT = math.pi / 3.999
"""A cubic follows an eighth of a circle to within four millionths of the radius."""


def parse_path(data: str, segments: Budget) -> tuple[list[Subpath], set[complex]]:
    """The subpaths, and the points where arcs were cut into cubics, which are no vertices."""
    runs: list[list[complex]] = []
    closed: set[int] = set()
    cuts: set[complex] = set()
    here = control = 0j
    last = ""
    for letter, numbers in _commands(data):
        kind = letter.upper()
        if not runs and kind != "M":
            break
        origin = 0j if kind == letter else here
        segments.spend(1)
        if kind == "M" or last == "Z":
            segments.spend(SUBPATH_COST)
            here = origin + complex(*numbers) if kind == "M" else here
            runs.append([here])
        run = runs[-1]
        if kind in "CSQT":
            points = [origin + complex(*numbers[k : k + 2]) for k in range(0, len(numbers), 2)]
            if kind in "ST":
                follows = last in ("CS" if kind == "S" else "QT")
                points.insert(0, 2 * here - control if follows else here)
            control, end = points[-2:]
            if kind in "QT":
                points = [here + (control - here) * 2 / 3, end + (control - end) * 2 / 3, end]
            run += points
        elif kind == "A":
            points = _arc(here, origin + complex(*numbers[5:]), *numbers[:5])
            segments.spend(len(points) // 3)
            cuts.update(points[2:-1:3])
            run += points
        elif kind == "Z":
            closed.add(len(runs) - 1)
            if len(run) == 1 or abs(here - run[0]) > 1e-12 * abs(here):
                run += here, run[0], run[0]
            elif here != run[0]:  # Relative steps have come back but for rounding.
                run[-2:] = run[0] if run[-2] == here else run[-2], run[0]
        elif kind != "M":
            if kind == "L":
                end = origin + complex(*numbers)
            elif kind == "H":
                end = complex(origin.real + numbers[0], here.imag)
            else:
                end = complex(here.real, origin.imag + numbers[0])
            run += here, end, end
        here, last = run[-1], kind
    subpaths = [
        Subpath(np.array(run, complex).tobytes(), index in closed)
        for index, run in enumerate(runs)
        if len(run) > 1
    ]
    return subpaths, cuts


def _commands(data: str) -> Iterator[tuple[str, list[float]]]:
    position = 0
    while command := _COMMAND.match(data, position):
        letter, position = command[1], command.end()
        if letter in "Zz":
            yield letter, []
            continue
        arguments = _ARGUMENTS[letter.upper()].match
        while match := arguments(data, position):
            numbers = list(map(float, match.groups()))
            if max(map(abs, numbers)) > LARGEST:
                raise OvuleError(OUT_OF_RANGE)
            yield letter, numbers
            letter, position = _AFTER_MOVE.get(letter, letter), match.end()
        if position == command.end():
            return


def _arc(start: complex, end: complex, *arguments: float) -> list[complex]:
    """Three points for each segment."""
    rx, ry, degrees, large, clockwise = arguments
    if start == end:
        return []
    if min(abs(rx), abs(ry), abs(end - start)) < 1 / LARGEST:
        return [start, end, end]
    # Seen from the chord's middle, where the ellipse is the unit circle.
    turn = cmath.rect(1, math.radians(degrees))
    half = (start - end) / 2 / turn
    half = complex(half.real / abs(rx), half.imag / abs(ry))
    if abs(half) < 1e-9 and not large:
        return [start, end, end]
    growth = max(abs(half), 1)
    half, rx, ry = half / growth, abs(rx) * growth, abs(ry) * growth
    height = math.sqrt(1 - abs(half) ** 2) if abs(half) < 1 - 1e-14 else 0.0
    centre = half / abs(half) * height * (1j if large == clockwise else -1j)
    sweep = 2 * math.atan2(abs(half), -height if large else height) * (1 if clockwise else -1)
    count = math.ceil(abs(sweep) / _ARC_SEGMENT)
    step, handle = cmath.rect(1, sweep / count), 4j / 3 * math.tan(sweep / count / 4)
    spoke, points = half - centre, []
    for _ in range(count):
        for each in (spoke * (1 + handle), spoke * step * (1 - handle), spoke * step):
            point = centre + each
            points.append((start + end) / 2 + turn * complex(point.real * rx, point.imag * ry))
        spoke *= step
    return [*points[:-1], end]
