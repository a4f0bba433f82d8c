"""Make a nearly symmetric subpath exactly so."""

import numpy as np

from ovule.core.drawing.outlines import Points, Subpath

_HALVINGS = 30


def symmetric(subpath: Subpath, axis: int, at: float, slack: float) -> Subpath:
    """The half of a closed subpath where coordinate `axis` is past `at`, with its reflection.

    Joins within `slack` of the line move onto it. It is unchanged unless it crosses just twice.
    """
    points = subpath.points.copy()
    points[:, axis] -= at
    for join in np.flatnonzero(abs(points[::3, axis]) < slack) * 3:
        points[max(join - 1, 0) : join + 2, axis] -= points[join, axis]
    segments = np.stack([points[:-1:3], points[1::3], points[2::3], points[3::3]], axis=1)
    pieces = np.array([piece for segment in segments for piece in _cut(segment, axis)])
    kept = pieces[:, :, axis].sum(axis=1) > 0
    starts = np.flatnonzero(kept & ~np.roll(kept, 1))
    if len(starts) != 1:
        return subpath
    half = np.roll(pieces, -starts[0], axis=0)[: kept.sum()]
    for end in (half[0], half[-1, ::-1]):
        step = abs(end[1] - end[0])
        if step[1 - axis] < 0.2 * step[axis]:  # A curve that is meant to cross without a kink.
            end[1, 1 - axis] = end[0, 1 - axis]
    whole = np.concatenate([half, half[::-1, ::-1] * np.where(np.arange(2) == axis, -1, 1)])
    points = np.concatenate([whole[0, :1], whole[:, 1:].reshape(-1, 2)])
    points = _without_joins_in_lines(points, axis, slack)
    points[:, axis] += at
    return Subpath.curved(points, closed=True)


def _cut(segment: Points, axis: int) -> list[Points]:
    """In two if its ends lie on either side of the line."""
    a, b, c, d = segment
    if a[axis] * d[axis] >= 0:
        return [segment]
    low, high = 0.0, 1.0
    for _ in range(_HALVINGS):
        t = (low + high) / 2
        ab, bc, cd = a + t * (b - a), b + t * (c - b), c + t * (d - c)
        before, after = ab + t * (bc - ab), bc + t * (cd - bc)
        cut = before + t * (after - before)
        low, high = (t, high) if cut[axis] * a[axis] > 0 else (low, t)
    cut[axis] = 0
    if (a == b).all() and (c == d).all():
        before = after = cut
    return [np.array([a, ab, before, cut]), np.array([cut, after, cd, d])]


def _without_joins_in_lines(points: Points, axis: int, slack: float) -> Points:
    """A side that crosses the mirror line squarely needs no point there."""
    # Each join with the controls before and after it.
    joins = np.roll(points[:-1], 1, axis=0).reshape(-1, 3, 2)
    following = np.roll(joins, -1, axis=0)
    is_line = ((joins[:, 1] == joins[:, 2]) & (following[:, 0] == following[:, 1])).all(axis=1)
    is_square = abs(joins[:, 1] - following[:, 1])[:, 1 - axis] < slack / 2
    needless = (joins[:, 1, axis] == 0) & is_line & is_square
    points = np.roll(joins[~needless | (len(joins) < 5)].reshape(-1, 2), -1, axis=0)
    return np.concatenate([points, points[:1]])
