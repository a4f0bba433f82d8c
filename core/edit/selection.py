"""The parts being edited, with all that hangs from them and how each piece is to follow."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np
import shapely

from ovule.core.drawing.outlines import Matrix, Points, mapped
from ovule.core.edit.footprints import Footprint
from ovule.core.edit.placement import Copying, all_copies, go_together
from ovule.core.edit.rigid import Piece
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome
from ovule.core.genome.graph import prune
from ovule.core.genome.lookup import check_name, names_in, with_members
from ovule.core.parts.frames import outer_page
from ovule.core.parts.structure import Structure
from ovule.core.text import shortened

Names: TypeAlias = str | Iterable[str]
"""Several parts are edited as if they were the members of one module."""

_AS_CLOSE = 0.005


class Follower(NamedTuple):
    """A part that has some of the selection's copies."""

    footprint: Footprint
    view: Matrix
    """From where its drawn copy lies to the same place on the selection's."""
    shared: dict[int, int]
    """For each of its copyings that is one of the selection's, the place of that."""


class Selection:
    def __init__(
        self,
        structure: Structure,
        names: Names,
        footprint: Callable[[str], Footprint] | None = None,
    ) -> None:
        self.structure = structure
        self.footprint = footprint or cache(partial(Footprint, structure))
        self.names = names_from(names, structure.genome)
        self.title = shortened(", ".join(self.names))
        """What a message calls it."""
        found = with_members(structure.genome, self.names)
        self.named = found - structure.grounds.keys()
        self.parts = structure.with_attached(self.named)
        self.own = [part for part in structure.shapes if part in self.named]
        if not self.own:
            is_ground = found != self.named
            why = "is the ground; paint it instead" if is_ground else "no longer has a shape"
            raise OvuleError(f"{self.title!r} {why}")

    @cached_property
    def piece(self) -> Piece:
        return Piece(self.structure.genome, self.parts)

    @cached_property
    def leader(self) -> Footprint:
        """Of a module's members, the one that the others are seen from."""
        anchors = {part: self.structure.shapes[part].attached_to for part in self.own}
        return self.footprint(next((p for p in self.own if anchors[p] not in anchors), self.own[0]))

    @cached_property
    def copyings(self) -> tuple[Copying, ...]:
        """On the page, the ways in which all of it is copied."""
        common = self.leader.copyings
        for part in self.own:
            if common:
                shared = _matched(self.footprint(part).copyings, common).values()
                common = tuple(each for place, each in enumerate(common) if place in shared)
        return common

    @cached_property
    def hull(self) -> Points:
        """Points round the drawn copy."""
        members = [self._follower(self.footprint(part), self._first) for part in self.own]
        return np.vstack([mapped(each.view, _reach(each)) for each in members if each])

    @cached_property
    def followers(self) -> list[Follower]:
        """Without parts that are held by several copies at once, and those that hang from them."""
        found = {part: self._follower(self.footprint(part), self._first) for part in self.own}
        shapes = self.structure.shapes
        waiting = [part for part in shapes if part in self.parts and part not in found]
        while ready := [part for part in waiting if shapes[part].attached_to in found]:
            for part in ready:
                anchor = found[shapes[part].attached_to]
                found[part] = anchor and self._follower(self.footprint(part), anchor)
            waiting = [part for part in waiting if part not in found]
        return [each for each in found.values() if each]

    @cached_property
    def _first(self) -> Follower:
        return Follower(self.leader, np.eye(3), _matched(self.leader.copyings, self.copyings))

    def _follower(self, footprint: Footprint, anchor: Follower) -> Follower | None:
        if footprint is anchor.footprint:
            return anchor
        theirs = [anchor.footprint.copyings[place] for place in anchor.shared]
        places = [*anchor.shared.values()]
        pairs = _matched(footprint.copyings, theirs)
        follower = Follower(footprint, np.eye(3), {own: places[at] for own, at in pairs.items()})
        if not theirs:
            return follower._replace(view=anchor.view)
        # Which of its copies lies on which of the anchor's.
        own = all_copies([footprint.copyings[place] for place in sorted(pairs)])
        others = all_copies([each for at, each in enumerate(theirs) if at not in pairs.values()])
        here, there = _copies_of(_reach(follower), own), _copies_of(_reach(anchor), others)
        gaps = shapely.distance(here[:, np.newaxis], there)
        is_near = gaps <= gaps.min() + _AS_CLOSE
        between = shapely.distance(shapely.centroid(here)[:, np.newaxis], shapely.centroid(there))
        best = np.argmin(np.where(is_near, between.round(6), np.inf))
        row, column = np.unravel_index(best, gaps.shape)
        if is_near[row].sum() > 1 and footprint.part not in self.own:
            return None
        return follower._replace(view=anchor.view @ np.linalg.inv(others[column]) @ own[row])


def names_from(names: Names, genome: Genome) -> tuple[str, ...]:
    """In order, and refusing any that finds no part."""
    listed = [names] if isinstance(names, str) or not isinstance(names, Iterable) else [*names]
    if not listed:
        raise OvuleError("name at least one part")
    known = names_in(genome)
    for name in listed:
        if not (isinstance(name, str) and name in known):
            check_name(name, genome)
    return tuple(sorted({*listed}))


def selection_of(genome: Genome, names: Names) -> Selection:
    """Within an unbent page, as an edit of where parts lie needs."""
    return _selection_of(genome, names_from(names, genome))


@lru_cache(maxsize=8)
def _selection_of(genome: Genome, names: tuple[str, ...]) -> Selection:
    """Kept for a while, as a drag edits the same picture many times over."""
    structure, footprint = studied(genome)
    return Selection(structure, names, footprint)


@lru_cache(maxsize=2)
def studied(genome: Genome) -> tuple[Structure, Callable[[str], Footprint]]:
    structure = Structure(outer_page(prune(genome)))
    return structure, cache(partial(Footprint, structure))


def _reach(follower: Follower) -> Points:
    """Points round its drawn copy and the copies that are its own affair."""
    footprint = follower.footprint
    own = [each for place, each in enumerate(footprint.copyings) if place not in follower.shared]
    return np.vstack([mapped(matrix, footprint.hull) for matrix in all_copies(own)])


def _copies_of(points: Points, matrices: Matrix) -> np.ndarray:
    hull = shapely.get_coordinates(shapely.convex_hull(shapely.linestrings(points)))
    return np.asarray(shapely.polygons([mapped(matrix, hull) for matrix in matrices]))


def _matched(own: Sequence[Copying], theirs: Sequence[Copying]) -> dict[int, int]:
    """Which of `own` is which of `theirs`, the outermost first."""
    pairs: dict[int, int] = {}
    for place in reversed(range(len(theirs))):
        free = [at for at in reversed(range(len(own))) if at not in pairs]
        if alike := [at for at in free if go_together(own[at], theirs[place])]:
            pairs[alike[0]] = place
    return dict(sorted(pairs.items()))
