"""The trail of a hand, as a few curves."""

from collections.abc import Sequence

import numpy as np
import shapely

from ovule.core.drawing.curves import smoothed
from ovule.core.drawing.model import Point
from ovule.core.drawing.outlines import Subpath

# In pixels of the screen, so that zooming in gives finer lines.
_TREMBLE = 4
_TOLERANCE = 1.0
_CLOSING = 10

_AROUND = np.arange(-3 * _TREMBLE, 3 * _TREMBLE + 1)
_WEIGHTS = np.exp(-0.5 * (_AROUND / _TREMBLE) ** 2)


def stroke_along(
    trail: Sequence[Point], pixel: float, may_close: bool, rough: bool = False
) -> Subpath:
    """Two or more points. A trail that goes away and comes back to its start is closed.

    A `rough` stroke is made of straight pieces, which is quick enough to follow the hand.
    """
    points = np.array(trail) / pixel
    gaps = np.hypot(*(points - points[0]).T)
    closed = bool(may_close and gaps[-1] < _CLOSING < gaps.max() / 3)
    if closed:  # Without the last of it, which may have run past the start.
        points = np.concatenate([points[: np.flatnonzero(gaps >= _CLOSING)[-1] + 1], points[:1]])
    # A quick hand leaves points far apart, whose corners it did not mean.
    for _ in range(2):
        cut = points[:-1, None] + np.diff(points, axis=0)[:, None] * [[0.25], [0.75]]
        points = np.concatenate([points[:1], cut.reshape(-1, 2), points[-1:]])
    lengths = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
    along = np.linspace(0, lengths[-1], int(lengths[-1]) + 2)
    even = np.column_stack([np.interp(along, lengths, each) for each in points.T])
    margins = ((_AROUND[-1],) * 2, (0, 0))
    # An open trail is continued straight on, so that its ends stay where they are.
    even = (
        np.pad(even, margins, "wrap")
        if closed
        else np.pad(even, margins, "reflect", reflect_type="odd")
    )
    steady = np.column_stack(
        [np.convolve(each, _WEIGHTS / _WEIGHTS.sum(), "valid") for each in even.T]
    )
    if rough:
        line = shapely.LineString(steady).simplify(_TOLERANCE / 2, preserve_topology=False)
        return Subpath.straight(shapely.get_coordinates(line) * pixel, closed)
    return smoothed(steady * pixel, _TOLERANCE * pixel, closed)
