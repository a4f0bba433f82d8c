"""Geometry of any form, as cubic Bézier curves."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

Matrix = NDArray[np.float64]
Points = NDArray[np.float64]  # (n, 2)

_MOST_PIECES = 512
_STEPS = np.linspace(0, 1, 17)[1:, None]
_CUBIC = np.hstack([math.comb(3, k) * _STEPS**k * (1 - _STEPS) ** (3 - k) for k in range(4)])


class Subpath(Struct, frozen=True, dict=True):
    """Segments that follow one another. A closed subpath's last one ends where it began."""

    packed: bytes
    closed: bool

    def __post_init__(self) -> None:
        if len(self.packed) % 48 != 16:
            raise ValueError("a subpath has a start, and three points for each segment")

    @classmethod
    def curved(cls, points: ArrayLike, closed: bool) -> "Subpath":
        """From `points`, laid out as that property gives them."""
        return cls(np.asarray(points, float).tobytes(), closed)

    @classmethod
    def straight(cls, corners: ArrayLike, closed: bool) -> "Subpath":
        ends = np.asarray(corners, float)
        if closed and (ends[0] != ends[-1]).any():
            ends = np.concatenate([ends, ends[:1]])
        return cls.curved(ends.repeat(3, axis=0)[1:-1], closed)

    @property
    def points(self) -> Points:
        """The start, then two controls and an end a segment. Controls on the ends make a line."""
        return np.frombuffer(self.packed).reshape(-1, 2)

    @cached_property
    def polygon(self) -> Points:
        """With each curve cut into 16 straight pieces."""
        points = self.points
        segments = points[:-1:3], points[1::3], points[2::3], points[3::3]
        is_curve = ((segments[0] != segments[1]) | (segments[2] != segments[3])).any(axis=1)
        if not is_curve.any():
            return points[::3]
        pieces = _CUBIC @ np.stack(segments, axis=1)
        return np.concatenate([points[:1], pieces[is_curve[:, None] | (_STEPS.T == 1)]])

    def flattened(self, tolerance: float) -> Points:
        """With each curve cut into enough straight pieces to stray by at most `tolerance`."""
        points = self.points.view(complex).ravel()
        a, b, c, d = points[:-1:3], points[1::3], points[2::3], points[3::3]
        bend = np.maximum(abs(a - 2 * b + c), abs(b - 2 * c + d)) * ((a != b) | (c != d))
        pieces = np.ceil(np.sqrt(0.75 * bend / tolerance)).clip(1, _MOST_PIECES).astype(int)
        at = np.repeat(np.arange(len(a)), pieces)
        t = (np.arange(len(at)) - (pieces.cumsum() - pieces)[at]) / pieces[at]
        s = 1 - t
        cut = s * s * (s * a[at] + 3 * t * b[at]) + t * t * (3 * s * c[at] + t * d[at])
        return np.append(cut, points[-1]).view(float).reshape(-1, 2)

    def mapped(self, matrix: Matrix) -> "Subpath":
        # Unlike a matrix product, this is sure to keep equal points equal, and so lines straight.
        points = np.einsum("nj,ij->ni", self.points, matrix[:2, :2]) + matrix[:2, 2]
        moved = Subpath(points.tobytes(), self.closed)
        if "polygon" in self.__dict__:  # Quicker than cutting it anew.
            moved.__dict__["polygon"] = mapped(matrix, self.polygon)
        return moved


class Outline(Struct, frozen=True, dict=True):
    """Subpaths and their fill rule, even-odd or else non-zero. An open one is filled as if shut."""

    subpaths: tuple[Subpath, ...]
    even_odd: bool = False

    @property
    def polygons(self) -> list[Points]:
        return [each.polygon for each in self.subpaths]

    @property
    def nbytes(self) -> int:
        """Roughly, once its curves have been cut into polygons."""
        return 6 * sum(len(each.packed) for each in self.subpaths)

    @cached_property
    def box(self) -> tuple[float, float, float, float]:
        return box_of(self.polygons)

    def mapped(self, matrix: Matrix) -> "Outline":
        if matrix.tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]:
            return self
        return Outline(tuple(each.mapped(matrix) for each in self.subpaths), self.even_odd)


def mapped(matrix: Matrix, points: Points) -> Points:
    return points @ matrix[:2, :2].T + matrix[:2, 2]


def box_of(polygons: Sequence[Points]) -> tuple[float, float, float, float]:
    """Left, top, width and height."""
    # Copied into rows, along which numpy is many times quicker.
    rows = np.concatenate(polygons).T.copy()
    (x, y), (right, bottom) = rows.min(axis=1).tolist(), rows.max(axis=1).tolist()
    return x, y, right - x, bottom - y


def arc(start: float, sweep: float, segments: int) -> Points:
    """A subpath's points for an arc of the unit circle, in radians."""
    ends = np.exp(1j * (start + sweep / segments * np.arange(segments + 1)))
    handle = 4j / 3 * math.tan(sweep / segments / 4)
    points = (ends[:, None] * (1 - handle, 1, 1 + handle)).ravel()[1:-1]
    return np.column_stack([points.real, points.imag])


CIRCLE = Subpath.curved(arc(0, 2 * math.pi, 4).round(15), closed=True)
