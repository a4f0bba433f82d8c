"""Fit lines and Bézier curves to a run of points. Points are complex numbers inside this file."""

from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from ovule.core.drawing.outlines import Subpath

Run = NDArray[np.complex128]
Segment = tuple[complex, complex, complex, complex]

_MOST_SAMPLES = 20_000
# In samples, which lie one tolerance apart: how far a corner may have been rounded off.
_ROUNDING = 3
_SHORTEST_SIDE = 30
_SLIGHTEST_CORNER = np.radians(25)
_CERTAIN_CORNER = np.radians(65)


def smoothed(points: ArrayLike, tolerance: float, closed: bool) -> Subpath:
    """Few segments that stay about `tolerance` from the line through `points`, of shape (n, 2).

    Corners come out sharp, straight sides straight, and all other joins smooth.
    """
    given = np.ascontiguousarray(points, float).view(complex).ravel()
    run = _resampled(np.append(given, given[0]) if closed else given, tolerance)
    if len(run) < 4:
        return _subpath([_line(run[0], run[-1])], closed)
    if closed:
        run = run[:-1]
    corners = _corners(run, closed)
    if closed and not corners:
        return _subpath(_smooth_loop(run, tolerance), closed)
    fences = (
        [corners[-1] - len(run), *corners, corners[0] + len(run)]
        if closed
        else [0, *corners, len(run)]
    )
    tips = [
        (at, _tip(run, before, at, after, tolerance))
        for before, at, after in zip(fences, corners, fences[2:], strict=False)
    ]
    if closed:
        tips.append((tips[0][0] + len(run), tips[0][1]))
    else:
        tips = [(-_ROUNDING, run[0]), *tips, (len(run) - 1 + _ROUNDING, run[-1])]
    segments = []
    for (first, start), (last, end) in pairwise(tips):
        between = run.take(np.arange(first + _ROUNDING, last - _ROUNDING + 1), mode="wrap")
        segments += _lines_and_curves(np.r_[start, between, end], None, None, tolerance)
    return _subpath(segments, closed)


def _subpath(segments: list[Segment], closed: bool) -> Subpath:
    points = np.array([segments[0][0], *(point for each in segments for point in each[1:])])
    return Subpath.curved(points.view(float), closed)


def _line(start: complex, end: complex) -> Segment:
    return start, start, end, end


def _unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1 + 0j


def _distances(run: Run) -> NDArray[np.float64]:
    return np.concatenate([[0.0], abs(np.diff(run)).cumsum()])


def _resampled(run: Run, step: float) -> Run:
    along = _distances(run)
    count = min(int(along[-1] / step), _MOST_SAMPLES) + 2
    return np.asarray(np.interp(np.linspace(0, along[-1], count), along, run), complex)


def _corners(run: Run, closed: bool) -> list[int]:
    """Where the run turns all at once. On a curve, looking twice as far shows twice the turn."""
    index = np.arange(len(run))

    def turn(near: int, far: int) -> NDArray[np.float64]:
        a, b, c, d = (run.take(index + k, mode="wrap") for k in (-far, -near, near, far))
        return np.asarray(abs(np.angle((d - c) * (b - a).conj())))

    close, wide = turn(_ROUNDING - 1, 2 * _ROUNDING), turn(2 * _ROUNDING, 4 * _ROUNDING)
    sudden = (close > _SLIGHTEST_CORNER) & (close > 0.72 * wide) | (close > _CERTAIN_CORNER)
    if not closed:
        sudden[: 2 * _ROUNDING] = sudden[-2 * _ROUNDING :] = False
    sharpness = turn(0, _ROUNDING + 1)
    found = []
    for at in np.argsort(-sharpness).tolist():
        if sudden[at]:
            found.append(at)
            sudden[np.arange(at - 2 * _ROUNDING, at + 2 * _ROUNDING + 1) % len(run)] = False
    return sorted(found)


def _tip(run: Run, before: int, at: int, after: int, tolerance: float) -> complex:
    """Where the sides of a rounded corner would meet, if near. They end at other corners."""
    (a, inwards), (b, outwards) = (_side(run, at, end, tolerance) for end in (before, after))
    turn = inwards.conjugate() * outwards
    if turn.imag:
        tip = a + inwards * ((b - a).conjugate() * outwards).imag / turn.imag
        # The sharper a point is, the more of it a blur takes off.
        is_sharp = turn.real > 0.5 and min(at - before, after - at) > _SHORTEST_SIDE
        if abs(tip - run[at]) < tolerance * _ROUNDING * (4 if is_sharp else 1):
            return complex(tip)
    return complex(run[at])


def _side(run: Run, at: int, end: int, tolerance: float) -> tuple[complex, complex]:
    """A point on the side that leads from a corner towards `end`, and its heading."""
    room = abs(end - at) - _ROUNDING
    for reach in (room, 16 * _ROUNDING, 8 * _ROUNDING, 4 * _ROUNDING, 2 * _ROUNDING):
        steps = np.arange(_ROUNDING, max(min(reach, room), 2 * _ROUNDING) + 1)
        points = run.take(at + np.sign(end - at) * steps, mode="wrap")
        centre, heading = _best_line(points)
        if ((points - centre) / heading).imag.std() < tolerance * (
            0.4 if len(steps) > 3 * _SHORTEST_SIDE else 0.15
        ):
            break
    return centre, heading


def _best_line(points: Run) -> tuple[complex, complex]:
    """Its middle, and its heading from the first point to the last."""
    centre = complex(points.mean())
    heading = _unit(np.sqrt(((points - centre) ** 2).sum()))
    return centre, heading if ((points[-1] - points[0]) / heading).real > 0 else -heading


def _smooth_loop(run: Run, tolerance: float) -> list[Segment]:
    # No side runs through the point that is farthest out.
    run = np.roll(run, -int(abs(run - run.mean()).argmax()))
    loop = np.append(run, run[0])
    if side := _straight_side(loop, tolerance):
        first, last, start, end = side
        rest = np.r_[end, run[last + 1 :], run[:first], start]
        heading = _unit(end - start)
        return [_line(start, end), *_lines_and_curves(rest, heading, heading, tolerance)]
    heading = _unit(run[_ROUNDING % len(run)] - run[-_ROUNDING % len(run)])
    return _curves(loop, heading, heading, tolerance)


def _lines_and_curves(
    run: Run, leaving: complex | None, arriving: complex | None, tolerance: float
) -> list[Segment]:
    """Segments from the run's first point to its last, with these headings there if given."""
    if _is_line(run, leaving, arriving, tolerance) or not (side := _straight_side(run, tolerance)):
        return _curves(run, leaving, arriving, tolerance)
    first, last, start, end = side
    heading, before, after = _unit(end - start), [], []
    if first > 2 * _ROUNDING:
        before = _lines_and_curves(np.r_[run[:first], start], leaving, heading, tolerance)
    if last < len(run) - 1 - 2 * _ROUNDING:
        after = _lines_and_curves(np.r_[end, run[last + 1 :]], heading, arriving, tolerance)
    return [*before, _line(start if before else run[0], end if after else run[-1]), *after]


def _is_line(run: Run, leaving: complex | None, arriving: complex | None, tolerance: float) -> bool:
    if len(run) < 5 or leaving is not None or arriving is not None:
        return len(run) < 5
    strays = abs(((run - run[0]) / _unit(run[-1] - run[0])).imag)
    return bool(strays.max() <= tolerance * (1.5 if strays.mean() < 0.5 * tolerance else 1))


def _straight_side(run: Run, tolerance: float) -> tuple[int, int, complex, complex] | None:
    """The first and last sample of a long straight stretch, and the ends of its line.

    A gentle curve also keeps near a line for a while, but leaves it less abruptly.
    """
    line = shapely.linestrings(run.real, run.imag, np.arange(len(run)))
    kept = shapely.get_coordinates(
        line.simplify(2 * tolerance, preserve_topology=False), include_z=True
    )[:, 2]
    for first, last in sorted(pairwise(kept.astype(int).tolist()), key=lambda at: at[0] - at[1]):
        if last - first < _SHORTEST_SIDE:
            break
        middle, inner = (first + last) // 2, run[(3 * first + last) // 4 : (first + 3 * last) // 4]
        centre, heading = _best_line(inner)
        seen = (run - centre) / heading
        low, high = _stretch(abs(seen.imag) < 0.5 * tolerance, middle)
        lower, higher = _stretch(abs(seen.imag) < 3 * tolerance, middle)
        if high - low >= max(_SHORTEST_SIDE, 0.7 * (higher - lower)):
            # The curves on either side began a little before they could be told from the line.
            low, high = low + (low - lower) * 2 // 3, high - (higher - high) * 2 // 3
            return low, high, centre + seen[low].real * heading, centre + seen[high].real * heading
    return None


def _stretch(holds: NDArray[np.bool_], at: int) -> tuple[int, int]:
    """The first and last index of the true values around `at`."""
    breaks = np.r_[-1, np.flatnonzero(~holds), len(holds)]
    after = breaks.searchsorted(at)
    return int(breaks[after - 1]) + 1, int(breaks[after]) - 1


def _curves(
    run: Run, leaving: complex | None, arriving: complex | None, tolerance: float
) -> list[Segment]:
    if _is_line(run, leaving, arriving, tolerance):
        return [_line(run[0], run[-1])]
    curve, errors = _cubic(run, leaving, arriving)
    if errors.max() <= tolerance:
        return [curve]
    at = int(np.clip(errors.argmax(), len(run) // 4, len(run) - 1 - len(run) // 4))
    reach = min(2 * _ROUNDING, len(run) // 4)
    heading = _unit(run[at + reach] - run[at - reach])
    before = _curves(run[: at + 1], leaving, heading, tolerance)
    return before + _curves(run[at:], heading, arriving, tolerance)


def _cubic(
    run: Run, leaving: complex | None, arriving: complex | None
) -> tuple[Segment, NDArray[np.float64]]:
    """The nearest curve by least squares, and how far each point is from it."""
    a, d = complex(run[0]), complex(run[-1])
    along = _distances(run)
    t = along / (along[-1] or 1)
    first = np.array([1, 1j] if leaving is None else [leaving])
    second = np.array([1, 1j] if arriving is None else [-arriving])
    is_held = np.array([len(ways) == 1 for ways in (first, second) for _ in ways])
    for _ in range(6):
        s = 1 - t
        near, far = 3 * s * s * t, 3 * s * t * t
        ways = np.vstack([np.outer(first, near), np.outer(second, far)]).view(float)
        wanted = run - a * (s**3 + near) - d * (t**3 + far)
        amounts = np.linalg.lstsq(ways.T, wanted.view(float))[0]
        # A handle that pointed backwards would make a cusp.
        amounts[is_held] = amounts[is_held].clip(along[-1] / 20)
        b, c = a + first @ amounts[: len(first)], d + second @ amounts[len(first) :]
        miss = run - (a * s**3 + b * near + c * far + d * t**3)
        speed = 3 * (s * s * (b - a) + 2 * s * t * (c - b) + t * t * (d - c))
        t = (t + (miss * speed.conj()).real / (abs(speed) ** 2 + 1e-30)).clip(0, 1)
    return (a, complex(b), complex(c), d), abs(miss)
