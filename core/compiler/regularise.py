"""Find regularities: plain rows, rings and mirrored pairs become annotated parts."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np
import shapely
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.compiler.folds import FoldSite, instances_of
from ovule.core.drawing import Drawing, Group, Item, Page, Regularity
from ovule.core.drawing import arrangements as find
from ovule.core.drawing.arrangements import ROUGHNESS, Footprint, Guess, clusters, footprint_of
from ovule.core.drawing.copies import copied, own_copies, place, steps_of
from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.likeness import cover_of, is_moved, look_of, overlap
from ovule.core.drawing.model import PLAIN, Axis, shapes_in, walk
from ovule.core.drawing.naming import standing_for, with_unique_names
from ovule.core.drawing.outlines import Matrix, mapped
from ovule.core.drawing.regions import Region, mapped_region
from ovule.core.drawing.shapes import colours_in, frame_of, normalised
from ovule.core.genome import Genome
from ovule.core.genome.builder import Builder
from ovule.core.parts.frames import INPUTS

_DRIFT = 4e-4
"""How far an edge may move, as a share of the page."""
_FARTHEST = 2
"""In pages. The compiler cuts off what lies far outside, so that cannot stand for a copy inside."""
_ATTEMPTS = 8
"""After so many guesses that failed an item is left alone, which keeps the time in step."""
_GENES_OF_A_SHAPE = 22
"""The fewest nodes and links that it takes to draw a shape once."""


def regularised(drawing: Drawing) -> Drawing:
    """The same picture in fewer genes. A part is found by the names of all that it replaces."""
    return replace(drawing, items=_regularised(drawing.items, drawing.page, limits.COPIES))


def _regularised(items: tuple[Item, ...], page: Page, most_copies: int) -> tuple[Item, ...]:
    def opened(group: Group) -> Group:
        copies = len(own_copies(group, page))
        return replace(group, items=_regularised(group.items, page, most_copies // copies))

    if len(items) > 1:
        siblings = _Siblings(items, page, most_copies)
        siblings.merge_all()
        items = tuple(part.item for _, part in sorted(siblings.parts.items()))
    return tuple(opened(item) if isinstance(item, Group) else item for item in items)


class _Part:
    """An item among its siblings. Merged, it remembers those that were `drawn`."""

    def __init__(self, item: Item, page: Page, drawn: Sequence["_Part"] = ()) -> None:
        self.item, self._page, self.drawn = item, page, drawn or [self]
        self.slack = _DRIFT * max(page.width, page.height)

    @cached_property
    def matrices(self) -> Matrix:
        return own_copies(self.item, self._page)

    @cached_property
    def footprint(self) -> Footprint:
        return footprint_of(shapes_in([self.item]), self.matrices)

    @cached_property
    def middles(self) -> Matrix:
        """Of each copy."""
        is_one, shapes = len(self.matrices) == 1, shapes_in([self.item])
        middle = (self.footprint if is_one else footprint_of(shapes, self.matrices[:1])).middle
        return self.matrices[:, :2] @ (middle.real, middle.imag, 1)

    @cached_property
    def box(self) -> Matrix:
        boxes = [each.boxes() for each in place([self.item], self._page)]
        ends = np.concatenate([np.empty((0, 4)), *boxes])
        return np.append(ends[:, :2].min(0, initial=np.inf), ends[:, 2:].max(0, initial=-np.inf))

    @cached_property
    def colours(self) -> set[tuple[float, ...]]:
        return colours_in([self.item])

    @cached_property
    def covers(self) -> shapely.STRtree:
        """What each copy of each of its shapes paints."""
        regions: list[Region] = []
        for shape, frames in place([self.item], self._page):
            region = cover_of(shape, self.slack)
            if len(frames) > 1:
                moves = frames @ np.linalg.pinv(matrix_of(frame_of(shape)))
                regions += [mapped_region(move, region) for move in moves]
            else:
                regions.append(region)
        return shapely.STRtree(regions)

    def clashes(self, other: "_Part") -> bool:
        """Whether it shows which of the two is on top."""
        if len(self.colours | other.colours) == 1:
            return False
        own, others = self.covers.geometries, other.covers.geometries
        near = [(own[a], others[b]) for a, b in other.covers.query(own).T]
        return any(a is not b and overlap(a, b, self.slack) for a, b in near)


class _Siblings:
    """The items of one group, by their slot in the stack."""

    def __init__(self, items: Sequence[Item], page: Page, most_copies: int) -> None:
        self.parts = {slot: _Part(item, page) for slot, item in enumerate(items)}
        self._page, self._most_copies, self._slack = page, most_copies, self.parts[0].slack
        self._drawn, self._failures = list(self.parts.values()), Counter[int]()
        self._slots = np.arange(len(items))
        """Where each item that was drawn now lies."""
        looks: dict[Hashable, list[int]] = defaultdict(list)
        for slot, item in enumerate(items):
            if _can_be_copied(item):
                looks[look_of(item)].append(slot)
        self._looks = [slots for slots in looks.values() if len(slots) > 1]

    def merge_all(self) -> None:
        centre, slack = self._page.centre, self._slack
        axes: tuple[Axis, Axis] = "x", "y"
        for axis in reversed(axes):
            rows = [each for kin in self._kin(3) for each in find.rows(kin, axis, slack)]
            self._try(sorted(rows, key=_lowest), dict(self.parts))
        rings = [each for kin in self._kin(3) for each in find.rings(kin, centre, slack)]
        rings.sort(key=_lowest)
        plain = dict(self.parts)
        # Four in the corners read better as a mirror in x and y, if they are one.
        self._try([each for each in rings if not self._is_in_corners(each.members)], plain)
        for axis in axes:
            self._try(find.pairs(self._kin(2, axis), axis, centre, slack), dict(self.parts))
        self._try([each for each in rings if self._is_in_corners(each.members)], plain)

    def _is_in_corners(self, slots: Sequence[int]) -> bool:
        across = {slot: self._drawn[slot].footprint.middle.real for slot in slots}
        return len(slots) == 4 and len(clusters(across, self._slack)) == 2

    def _kin(self, fewest: int, mirror: Axis | None = None) -> list[dict[int, Footprint]]:
        """Sets of parts of one look and size, which are plain or could take a further mirror."""
        found = []
        for slots in self._looks:
            kinds: dict[Hashable, dict[int, _Part]] = defaultdict(dict)
            for slot in slots:
                if part := self.parts.get(slot):
                    own = part.item.regularity
                    is_open = own.radial == 1 and own.mirror in ("", "x") and own.mirror != mirror
                    if own == PLAIN or (mirror and is_open):
                        kinds[own.mirror, len(part.matrices)][slot] = part
            for kind in (each for each in kinds.values() if len(each) >= fewest):
                sizes = {slot: part.footprint.spread for slot, part in kind.items()}
                for kin in clusters(sizes, 2 * self._slack + ROUGHNESS * max(sizes.values())):
                    found += [{each: kind[each].footprint for each in kin}] * (len(kin) >= fewest)
        return found

    def _try(self, guesses: Iterable[Guess], parts: dict[int, _Part]) -> None:
        """A guess holds only for the `parts` as they were when it was made."""
        for slots, ways in guesses:
            is_free = all(self.parts.get(each) is parts[each] for each in slots)
            is_hopeful = is_free and max(self._failures[each] for each in slots) < _ATTEMPTS
            if is_hopeful and not any(self._merge(slots, way) for way in ways):
                self._failures.update(slots)

    def _merge(self, slots: Sequence[int], way: Regularity) -> bool:
        members = [self.parts[slot] for slot in slots]
        first, drawn = members[0].item, [each for member in members for each in member.drawn]
        regularity = _combined(first.regularity, way, self._page)
        part = _Part(replace(first, regularity=regularity), self._page, drawn)
        if len(part.matrices) > self._most_copies or not _is_near(members[0], self._page):
            return False
        order = _copies_in_order(part)
        if order is None or (slot := self._slot_for(slots, order)) is None:
            return False
        if not _is_smaller(part, members, self._page):
            return False
        part.item = standing_for(part.item, [self.parts[each].item for each in sorted(slots)])
        for each in slots:
            del self.parts[each]
        self.parts[slot] = part
        self._slots[np.isin(self._slots, slots)] = slot
        return True

    @cached_property
    def _boxes(self) -> Matrix:
        return np.array([each.box for each in self._drawn])

    def _slot_for(self, slots: Sequence[int], order: list[_Part]) -> int | None:
        """The first of `slots` from which a part that paints in this order stacks as before."""
        low, high = min(slots), max(slots)
        between = np.flatnonzero((self._slots >= low) & (self._slots <= high))
        ranks = {part: rank for rank, part in enumerate(order)}
        boxes = self._boxes[between]
        for index in np.flatnonzero(np.isin(self._slots, slots)).tolist():
            part, box = self._drawn[index], self._boxes[index]
            near = ((boxes[:, :2] < box[2:]) & (boxes[:, 2:] > box[:2])).all(axis=1)
            for each in between[near].tolist():
                other, slot, is_above = self._drawn[each], int(self._slots[each]), each > index
                if other in ranks:
                    if is_above and ranks[other] < ranks[part] and part.clashes(other):
                        return None
                elif (slot < high if is_above else slot > low) and part.clashes(other):
                    low, high = (low, slot) if is_above else (slot, high)
                    if not any(low <= each <= high for each in slots):
                        return None
        return min(each for each in slots if low <= each <= high)


def _lowest(guess: Guess) -> int:
    """Merging from the bottom up clears the way for what lies on each copy."""
    return min(guess.members)


def _can_be_copied(item: Item) -> bool:
    row, (_, *inner) = item.regularity.repeat, walk([item])
    is_endless = row and (row.count is None or row.wave == "sine")
    is_plain_within = all(each.regularity == PLAIN for each in inner)
    return is_plain_within and not is_endless and bool(shapes_in([item]))


def _is_near(part: _Part, page: Page) -> bool:
    return bool(abs(part.box - page.centre * 2).max() < _FARTHEST * max(page.width, page.height))


def _combined(own: Regularity, way: Regularity, page: Page) -> Regularity:
    """The way, after the row or the mirror in x that an item has already."""
    if not own.mirror:
        return replace(way, repeat=way.repeat or own.repeat)
    centre = (own.centre or page.centre)[0], (way.centre or page.centre)[1]
    return replace(own, mirror="xy", centre=None if centre == page.centre else centre)


def _copies_in_order(part: _Part) -> list[_Part] | None:
    """For each of its copies the item that was drawn there, if they match one to one."""
    copies = [(each, matrix) for each in part.drawn for matrix in each.matrices]
    middles = np.concatenate([each.middles for each in part.drawn])
    start = part.drawn[0].middles[0]
    nearest = [int(np.hypot(*(middles - mapped(m, start)).T).argmin()) for m in part.matrices]
    if sorted(nearest) != list(range(len(copies))):
        return None
    last: dict[_Part, int] = {}
    for index, matrix in zip(nearest, part.matrices, strict=True):
        drawn, own = copies[index]
        move = np.linalg.inv(own) @ matrix
        if last and not is_moved(part.item, move, drawn.item, part.slack):
            return None
        if last.get(drawn, 0) > index and drawn.clashes(drawn):
            return None
        last[drawn] = index
    return [copies[index][0] for index in nearest]


def _is_smaller(part: _Part, members: Sequence[_Part], page: Page) -> bool:
    """Whether it takes fewer genes than the members do."""
    regularity = part.item.regularity
    if regularity.mirror != members[0].item.regularity.mirror:
        axis = "xy".index(regularity.mirror[-1])
        low, high = members[0].box[axis::2]
        if not low < (regularity.centre or page.centre)[axis] < high:
            return True
    return _genes(part.item, page) <= sum(_genes(each.item, page) for each in members)


def _genes(item: Item, page: Page) -> int:
    """About those of its folds and shapes. A shape is drawn once for each cell that it reaches."""
    (item,), page = normalised([item], page)
    (item,) = with_unique_names(Drawing(page, (item,))).items
    steps, folds, each_shape, times = steps_of(item.regularity, page), 0, _GENES_OF_A_SHAPE, 1
    for done in reversed(range(len(steps))):
        site = FoldSite(Builder(Genome((), (), ())), item.name, "", INPUTS, {})
        instances = instances_of(steps[done], copied(item, page, steps[:done]), site)
        folds += times * (len(site.genes.nodes) + len(site.genes.links))
        each_shape += max(len([*f.x, *f.y, *gates]) for f, gates, _ in instances)
        times *= max(Counter(name for each in instances for name in each.names).values())
    return folds + times * each_shape * len(shapes_in([item]))
