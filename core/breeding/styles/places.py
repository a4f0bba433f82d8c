"""Where surfaces lie on the page, so that lines have one width and light one direction on all."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ovule.core.breeding.anatomy import read_frames
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.measures import flipped
from ovule.core.breeding.parent import Parent
from ovule.core.parts.structure import Surface
from ovule.core.rendering import sample, size_of

_SIDE = 40
_CENTRAL = 0.04
_RADII = 1e-3, 4.0


class Place(NamedTuple):
    """A frame on the page, as complex numbers whose real part runs away from any mirror line.

    A copy in a ring is seen turned, so that the imaginary part runs away from the ring's centre.
    """

    centre: complex
    axes: tuple[complex, complex]
    """The steps that raise u and v by 1."""
    is_folded: bool
    """Whether it reaches across a mirror line, so that only the distance from that may count."""
    odd: int | None
    """The axis of the frame that changes sign on that line."""
    is_central: bool
    is_in_ring: bool

    @property
    def radii(self) -> tuple[float, float]:
        across, along = (min(max(abs(each), _RADII[0]), _RADII[1]) for each in self.axes)
        return across, along

    def in_frame(self, step: complex) -> tuple[float, float]:
        """What a step on the page does to u and v."""
        u, v = self.axes
        area = (u.conjugate() * v).imag
        return (step.conjugate() * v).imag / area, (u.conjugate() * step).imag / area


def places_of(
    draft: Draft, parent: Parent, surfaces: Sequence[Surface], in_rings: Sequence[bool]
) -> list[Place | None]:
    """None for a frame that has collapsed."""
    if not surfaces:
        return []
    program = draft.program([name for each in surfaces for name in each.frame[:2]])
    view, (width, height) = parent.probe.view, parent.probe.size
    width, height = size = size_of(width / height, _SIDE)
    planes = np.nan_to_num(sample(program, size, view)).reshape(len(surfaces), 2, height, width)
    nearest = np.hypot(planes[:, 0], planes[:, 1]).reshape(len(surfaces), -1).argmin(axis=1)
    pixels = np.column_stack(np.divmod(nearest, width)[::-1])
    # A little askew, so that no point lies on the seam of a fold.
    points = (pixels + np.array((0.5, 0.43)) - np.array(size) / 2) * 2 / (
        max(size) * view.zoom
    ) + view[:2]
    values, slopes = read_frames(program, points, np.arange(len(surfaces)))
    mirrored = abs(planes + flipped(planes, parent.axis)) < 0.05 * abs(planes) + 1e-4
    is_odd = (mirrored.mean(axis=(2, 3)) > 0.8) & parent.is_symmetric
    places: list[Place | None] = []
    for number, is_in_ring in enumerate(in_rings):
        if not 1e-2 < abs(np.linalg.det(slopes[number])) < 1e7:
            places.append(None)
            continue
        steps = np.linalg.inv(slopes[number])
        centre = points[number] - steps @ values[number] - view[:2]
        turn = (1j, 1) if parent.axis == "y" else (1, 1j)
        odd = int(is_odd[number].argmax()) if is_odd[number].any() else None
        u, v = (turn @ steps).tolist()
        places.append(_place(complex(turn @ centre), u, v, odd, parent.is_symmetric, is_in_ring))
    return places


def _place(
    centre: complex, u: complex, v: complex, odd: int | None, is_symmetric: bool, is_in_ring: bool
) -> Place:
    is_central = abs(centre) < _CENTRAL
    if is_in_ring and not is_central:
        turn = 1j * abs(centre) / centre
        centre, u, v = 1j * abs(centre), u * turn, v * turn
    elif is_symmetric and centre.real < 0:
        centre, u, v = (-each.conjugate() for each in (centre, u, v))
    if odd is not None:
        across, along = (v, u) if odd else (u, v)
        across, along = complex(abs(across)), 1j * math.copysign(abs(along), along.imag)
        centre, (u, v) = 1j * centre.imag, (along, across) if odd else (across, along)
    is_folded = is_symmetric and centre.real < abs(u.real) + abs(v.real)
    return Place(centre, (u, v), is_folded, odd, is_central, is_in_ring)
