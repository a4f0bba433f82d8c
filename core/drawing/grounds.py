"""The ground for a transparent page, against which nothing that touches it vanishes."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ovule.core.drawing.model import Paint

Plane = NDArray[np.float32]
_Level = TypeVar("_Level", bound=np.generic)

_WHITE, _BLACK = 0, 1
_GREYS = np.array([255, 0, *sorted(range(32, 225, 8), key=lambda level: abs(level - 128))]) / 255
_CONTRAST = 0.15
"""Paint vanishes if it is this close to the ground in every channel."""
_SHARE_OF_BEST = 0.4
"""Faint paint cannot reach that contrast, and needs only this share of what any ground gives it."""
_STRAY = 0.01
"""Fewer pixels than this share of the picture's side are no part, only a ragged edge."""
_UNSEEN, _CLEAR, _OPAQUE = 0.04, 0.15, 0.9
_FEATHER = 24
_NO_TINT = Paint(0.0, 0.0, 0.0, 0.0)


def ground_for(rgba: Plane, tint: Paint = _NO_TINT) -> Paint:
    """White if that serves, else black, else the best grey, as seen through a `tint` on the page.

    `rgba` runs from 0 to 1, with straight alpha.
    """
    paints, counts = _touching(rgba)
    grounds = np.outer(_GREYS, np.full(3, 1 - tint.alpha)) + np.multiply(tint[:3], tint.alpha)
    contrast = abs(paints[:, :3] - grounds[:, np.newaxis]).max(axis=2) * paints[:, 3]
    needed = np.minimum(_CONTRAST, _SHARE_OF_BEST * contrast.max(axis=0))
    lost = np.maximum((contrast < needed) @ counts, _STRAY * max(rgba.shape[:2]))
    best = np.flatnonzero(lost == lost.min())
    chosen = best[0]
    if chosen not in (_WHITE, _BLACK):
        # Of the greys that serve, the one on which the paint comes least near to vanishing.
        chosen = best[((needed / (contrast[best] + needed + 1e-9)) ** 4 @ counts).argmin()]
    return Paint(*grounds[chosen].tolist())


def stand_out_on_white(paints: Iterable[Paint]) -> bool:
    """Whether white is sure to serve, wherever these paints lie."""
    return all(each.alpha == 1 and min(each[:3]) < 1 - _CONTRAST - 1 / 255 for each in paints)


def _touching(rgba: Plane) -> tuple[Plane, NDArray[np.intp]]:
    """The paints that border on the ground or let it through, and how many pixels of each do."""
    alpha = rgba[..., 3]
    peak = _spread(alpha, 1)
    # The outer half of a smoothed edge often has the colour of some earlier ground.
    body = (alpha > _UNSEEN) & (alpha >= peak / 2)
    # A crack between shapes that were meant to abut is not the ground.
    rim = _spread(peak < _CLEAR, 3) & _spread(~body, 1)
    touching = body & (rim | (peak < _OPAQUE))
    # A feathered edge counts as the paint that it fades from.
    paints = _as_bytes(rgba[touching])
    paints[:, 3] = _spread(_as_bytes(alpha), _FEATHER)[touching]
    kinds, counts = np.unique(paints.view(np.uint32), return_counts=True)
    return np.divide(kinds.view(np.uint8).reshape(-1, 4), 255, dtype=np.float32), counts


def _as_bytes(levels: Plane) -> NDArray[np.uint8]:
    return np.ascontiguousarray((levels * 255).round(), np.uint8)


def _spread(plane: NDArray[_Level], steps: int) -> NDArray[_Level]:
    """The largest value within so many steps up, down, left or right."""
    for _ in range(steps):
        before, plane = plane, plane.copy()
        for into, source in ((plane, before), (plane.T, before.T)):
            np.maximum(into[1:], source[:-1], out=into[1:])
            np.maximum(into[:-1], source[1:], out=into[:-1])
    return plane
