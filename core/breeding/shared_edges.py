"""Which shapes have an edge in common, as a fill and its line art do, or a face and its shading."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from ovule.core.breeding.bitsets import overlaps, packed, size
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.probing import Probe
from ovule.core.rendering import sample

_FINER = 1.5
_SHARED = 0.3
"""The share of a shape's edge that must run along another's."""


class JoinedShape(NamedTuple):
    """The parts whose edges it follows, and where it lies on the page."""

    partners: set[str]
    middle: tuple[float, float]
    radii: tuple[float, float]


def sharing_edges(
    draft: Draft, masks: dict[str, str], probe: Probe, folded: int | None
) -> dict[str, JoinedShape]:
    """On the `folded` axis the two halves of the page count as one."""
    width, height = (round(_FINER * side) for side in probe.size)
    inside = sample(draft.program(list(masks.values())), (width, height), probe.view) > 0.5
    core = inside[:, :-1, :-1]
    edges = (core != inside[:, 1:, :-1]) | (core != inside[:, :-1, 1:])
    near = edges.copy()
    near[:, 1:] |= edges[:, :-1]
    near[:, :, 1:] |= near[:, :, :-1].copy()
    own, others = (packed(each.reshape(len(masks), -1)) for each in (edges, near))
    common = overlaps(own[:, np.newaxis], others)
    common = np.maximum(common, common.T)
    np.fill_diagonal(common, 0)
    step, found = 2 / (max(width, height) * probe.view.zoom), {}
    for part, mask, shared, length in zip(masks, inside, common, size(own), strict=True):
        if partners := set(compress(masks, (shared > _SHARED * length) & (length > 0))):
            pixels = np.argwhere(mask)[:, ::-1] + 0.5 - (width / 2, height / 2)
            points = pixels * step + (probe.view.x, probe.view.y)
            if folded is not None:
                points[:, folded] = abs(points[:, folded])
            low, high = points.min(axis=0), points.max(axis=0)
            (x, y), (rx, ry) = ((low + high) / 2).tolist(), ((high - low) / 2 + step).tolist()
            found[part] = JoinedShape(partners, (x, y), (rx, ry))
    return found
