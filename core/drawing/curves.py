"""Fit lines and Bézier curves to a run of points. Points are complex numbers inside this file."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ovule.core.drawing.outlines import Subpath

Run = NDArray[np.complex128]
Segment = tuple[complex, complex, complex, complex]

_MOST_SAMPLES = 20_000
# In samples, which lie one tolerance apart: how far a corner may have been rounded off.
_ROUNDING = 3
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
        heading = _unit(run[_ROUNDING % len(run)] - run[-_ROUNDING % len(run)])
        return _subpath(_fitted(np.append(run, run[0]), heading, heading, tolerance), closed)
    tips = [(at, _tip(run, at)) for at in corners]
    if closed:
        tips.append((tips[0][0] + len(run), tips[0][1]))
    else:
        tips = [(-_ROUNDING, run[0]), *tips, (len(run) - 1 + _ROUNDING, run[-1])]
    segments = []
    for (first, start), (last, end) in pairwise(tips):
        between = run.take(np.arange(first + _ROUNDING, last - _ROUNDING + 1), mode="wrap")
        segments += _fitted(np.concatenate([[start], between, [end]]), None, None, tolerance)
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


def _tip(run: Run, at: int) -> complex:
    """Where the sides of a rounded corner would meet, if that is near."""
    a, b, c, d = run.take(at + _ROUNDING * np.array([-2, -1, 1, 2]), mode="wrap")
    if crossing := ((b - a).conjugate() * (d - c)).imag:
        tip = b + (b - a) * ((c - b).conjugate() * (d - c)).imag / crossing
        if abs(tip - run[at]) < abs(b - a):
            return complex(tip)
    return complex(run[at])


def _fitted(
    run: Run, leaving: complex | None, arriving: complex | None, tolerance: float
) -> list[Segment]:
    """Segments from the run's first point to its last, with these headings there if given."""
    start, end = complex(run[0]), complex(run[-1])
    chord = _unit(end - start)
    is_free = leaving is None and arriving is None
    if len(run) < 5 or (is_free and abs(((run - start) / chord).imag).max() <= tolerance):
        return [_line(start, end)]
    curve, errors = _cubic(run, leaving, arriving)
    if errors.max() <= tolerance:
        return [curve]
    at = int(np.clip(errors.argmax(), len(run) // 4, len(run) - 1 - len(run) // 4))
    reach = min(2 * _ROUNDING, len(run) // 4)
    heading = _unit(run[at + reach] - run[at - reach])
    return _fitted(run[: at + 1], leaving, heading, tolerance) + _fitted(
        run[at:], heading, arriving, tolerance
    )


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
