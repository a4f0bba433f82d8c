"""Whether a child's body holds together as its parent's does."""

from collections.abc import Collection
from functools import cached_property, reduce
from operator import and_, or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.breeding.anatomy import LIES_ON, Anatomy
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.measures import padded
from ovule.core.jit import kernel
from ovule.core.parts.attachment import Flags

_LEAST_AREA = 6
"""In pixels: what is large enough to be measured."""
_FEW_PIECES = 6
"""Past so many, as in line art, pieces come and go with how the pixels fall."""
_MOST_WATCHED = 24
_WELL_ON, _SLACK, _STILL_SHOWS = 0.9, 0.02, 0.3
_PEEPS_OUT, _FADING = 0.3, 0.9
"""A drawn part may be hidden until this share of it shows, and after that only by this factor."""
_FIRM_JOINT, _LOOSENING = 0.04, 0.85
"""A joint may shrink to this share of its part, and below that only by this factor. A gap that is
narrower than a pixel would go unseen, but an overlap cannot be mistaken."""


class _Hold(NamedTuple):
    """In pixels: a part's area, how much of that is on its holder, and how much shows."""

    area: float
    overlap: float
    shown: float

    def is_kept_by(self, new: "_Hold") -> bool:
        share, new_share = self.overlap / self.area, new.overlap / max(new.area, 1)
        if share > LIES_ON:
            is_on = new_share >= min(share - _SLACK, _WELL_ON)
            return is_on and new.shown >= _STILL_SHOWS * self.shown
        return new.overlap > 0 and new_share >= min(_LOOSENING * share, _FIRM_JOINT)

    def still_shows_in(self, new: "_Hold") -> bool:
        return new.shown / max(new.area, 1) >= min(_FADING * self.shown / self.area, _PEEPS_OUT)


class Wholeness:
    def __init__(self, anatomy: Anatomy) -> None:
        self._anatomy = anatomy
        self._holds: dict[str, _Hold] = {}
        self._pixels: dict[str, int] = {}
        """Where each node that has been measured is on in the parent, at a bit a pixel."""

    @cached_property
    def most_pieces(self) -> int:
        """That a child may be in."""
        pieces = pieces_in(self._anatomy.figure)
        return pieces + pieces // _FEW_PIECES

    def is_kept_by(self, child: Draft, moved: Collection[str]) -> bool:
        """Whether it is in no more pieces, `moved` parts hold and are held, and drawn ones show."""
        anatomy, alive = self._anatomy, {part.name: part for part in child.parts}
        joints = {part: holder for part, holder in anatomy.joints.items() if part in alive}
        strained = [part for part, holder in joints.items() if part in moved or holder in moved]
        may_hide = strained or child.parts != anatomy.genome.parts
        drawn = [part for part in joints if not alive[part].grown] if may_hide else []
        parts = [*dict.fromkeys([*strained, *drawn])][:_MOST_WATCHED]
        if unknown := [part for part in parts if part not in self._holds]:
            nodes = self._nodes(unknown, [*unknown, *[joints[part] for part in unknown]])
            self._pixels |= self._measured([n for n in nodes if n not in self._pixels], None)[1]
            self._holds |= {part: self._hold(part, self._pixels) for part in unknown}
        parts = [part for part in parts if self._holds[part].area >= _LEAST_AREA]
        strained = [
            p for p in parts if p in strained and (self._holds[p].overlap or anatomy.abuts(p))
        ]
        outlined = [*parts, *[joints[part] for part in strained]]
        ground, pixels = self._measured(self._nodes(parts, self._changed(outlined, child)), child)
        pixels = self._pixels | pixels
        return pieces_in(ground < 0.5) <= self.most_pieces and all(
            (part not in strained or self._holds[part].is_kept_by(hold))
            and (part not in drawn or self._holds[part].still_shows_in(hold))
            for part in parts
            for hold in [self._hold(part, pixels)]
        )

    def _changed(self, parts: list[str], child: Draft) -> list[str]:
        """Those whose outlines may not be the parent's."""
        if not parts or child.base is not self._anatomy.genome:
            return parts
        touched, upstream = child.touched(), self._anatomy.structure.upstream
        return [
            part
            for part in parts
            if not all(
                touched.isdisjoint(upstream(n)) for own in self._anatomy.factors(part) for n in own
            )
        ]

    def _nodes(self, shown: list[str], outlined: list[str]) -> list[str]:
        """Those that say where some parts show, and where others lie."""
        shapes = self._anatomy.structure.shapes
        nodes = [surface.node for part in shown for surface in shapes[part].surfaces]
        nodes += [node for part in outlined for own in self._anatomy.factors(part) for node in own]
        return list(dict.fromkeys(nodes))

    def _measured(
        self, nodes: list[str], draft: Draft | None
    ) -> tuple[NDArray[np.float32], dict[str, int]]:
        """The ground, and the nodes' pixels."""
        planes = self._anatomy.planes([self._anatomy.ground, *nodes], draft)
        inside = [int.from_bytes(np.packbits(plane > 0.5).data) for plane in planes[1:]]
        return planes[0], dict(zip(nodes, inside, strict=True))

    def _hold(self, part: str, pixels: dict[str, int]) -> _Hold:
        own, holder = (
            reduce(
                or_,
                [
                    reduce(and_, map(pixels.__getitem__, each))
                    for each in self._anatomy.factors(name)
                ],
            )
            for name in (part, self._anatomy.joints[part])
        )
        shown = reduce(or_, [pixels[s.node] for s in self._anatomy.structure.shapes[part].surfaces])
        return _Hold(own.bit_count(), (own & holder).bit_count(), shown.bit_count())


def pieces_in(figure: Flags) -> int:
    """Pixels that touch at a corner are joined. One alone may be all that shows of a hair."""
    left = padded(figure)
    return _flooded(left.ravel(), left.shape[1], np.empty(left.size, np.int32))


@kernel
def _flooded(left: Flags, width: int, pending: NDArray[np.int32]) -> int:
    pieces = 0
    for start in range(len(left)):
        if left[start]:
            left[start], pending[0], done, found = False, start, 0, 1
            while done < found:
                for down in range(-1, 2):
                    for across in range(-1, 2):
                        other = pending[done] + down * width + across
                        if left[other]:
                            left[other], pending[found] = False, other
                            found += 1
                done += 1
            pieces += 1
    return pieces
