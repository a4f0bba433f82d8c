"""Find regularities: plain rows, rings and mirrored pairs become annotated parts."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.compiler.drawings import compile_drawing
from ovule.core.drawing import Drawing, Ellipse, Group, Item, Oval, Page, Regularity, Repeat
from ovule.core.drawing.copies import Placed, place
from ovule.core.drawing.geometry import oval_of
from ovule.core.drawing.model import PLAIN, Axis, Point
from ovule.core.drawing.outlines import Matrix
from ovule.core.drawing.regularities import even_rings, even_rows, mirror_pairs, reflected
from ovule.core.drawing.shapes import colours_in
from ovule.core.errors import OvuleError
from ovule.core.rendering import View, render

_DRIFT = 0.001
"""How far an edge may move, as a share of the page."""
_PROOF_SIDE = 256
_UNSEEN_LEVELS = 4
_STRAY_PIXELS = 2

_Find = tuple[Sequence[int], Oval, Regularity]
"""Which ellipses one part could replace, with its oval and annotations."""
_Finder = Callable[[list[Ellipse], Point], Iterator[_Find]]


def regularised(drawing: Drawing) -> Drawing:
    """The same picture in fewer parts. Each keeps the name of the first ellipse it replaces."""
    return replace(drawing, items=_regularised(drawing.items, drawing.page, limits.COPIES))


def _regularised(items: tuple[Item, ...], page: Page, most_copies: int) -> tuple[Item, ...]:
    def opened(group: Group) -> Group:
        bare = place(group.items, page)
        copies = len(place([group], page)[0].matrices) // len(bare[0].matrices) if bare else 1
        return replace(group, items=_regularised(group.items, page, most_copies // copies))

    if not items:
        return ()
    siblings = _Neighbours([opened(i) if isinstance(i, Group) else i for i in items], page)
    finders: list[_Finder] = [partial(_rows, "y"), partial(_rows, "x"), _rings]
    finders += [partial(_pairs, "x"), partial(_pairs, "y")]
    for finder in finders:
        for kin in siblings.look_alikes():
            for members, oval, regularity in finder(list(kin.values()), page.centre):
                slots = sorted(np.array(list(kin))[list(members)].tolist())
                part = replace(kin[slots[0]], geometry=oval, regularity=regularity)
                if len(place([part], page)[0].matrices) <= most_copies:
                    siblings.merge(slots, part)
    return tuple(item for _, item in sorted(siblings.items.items()))


def _rows(axis: Axis, kin: list[Ellipse], _centre: Point) -> Iterator[_Find]:
    if kin[0].regularity == PLAIN:
        for members, spacing in even_rows([each.geometry for each in kin], axis):
            if len(members) > 2:
                yield (
                    members,
                    kin[members[0]].geometry,
                    Regularity(Repeat(axis, spacing, len(members))),
                )


def _rings(kin: list[Ellipse], centre: Point) -> Iterator[_Find]:
    if kin[0].regularity == PLAIN:
        for members in even_rings([each.geometry for each in kin], centre):
            ovals = [kin[index].geometry for index in members]
            # Four that pair off left and right read better as a mirror in x and y.
            if len(members) != 4 or len(mirror_pairs(ovals, "x", centre)) != 2:
                yield members, ovals[0], Regularity(radial=len(members))


def _pairs(axis: Axis, kin: list[Ellipse], centre: Point) -> Iterator[_Find]:
    shared = kin[0].regularity
    endless = shared.repeat and (shared.repeat.count is None or shared.repeat.wave == "sine")
    if endless or shared.radial > 1 or shared.centre or shared.mirror not in ("", "x"):
        return
    if axis != shared.mirror:
        for pair in mirror_pairs([_middle(each, centre) for each in kin], axis, centre):
            first = kin[pair[0]]
            yield pair, first.geometry, replace(first.regularity, mirror=shared.mirror + axis)


def _middle(ellipse: Ellipse, centre: Point) -> Oval:
    """An oval that stands for all the copies: mid-row, and on the right if they are mirrored."""
    oval, row = ellipse.geometry, ellipse.regularity.repeat
    if row and row.count:
        shift = row.spacing * (row.count - 1) / 2
        dx, dy = (shift, 0.0) if row.axis == "x" else (0.0, shift)
        oval = oval._replace(cx=oval.cx + dx, cy=oval.cy + dy)
    on_the_left = ellipse.regularity.mirror and oval.cx < centre[0]
    return reflected(oval, "x", centre) if on_the_left else oval


class _Neighbours:
    """Items by their slot in the stack, and a box round each copy that they paint."""

    def __init__(self, items: list[Item], page: Page) -> None:
        self.items, self._page = dict(enumerate(items)), page
        boxes = [_boxes(place([item], page)) for item in items]
        self._boxes = np.concatenate(boxes)
        self._owners = np.repeat(np.arange(len(items)), [len(each) for each in boxes])

    def look_alikes(self) -> list[dict[int, Ellipse]]:
        """Sets of ellipses that differ only in name, geometry and the spacing of their rows."""
        sets: dict[Ellipse, dict[int, Ellipse]] = defaultdict(dict)
        for slot, item in sorted(self.items.items()):
            if isinstance(item, Ellipse) and all(map(_is_concentric, item.holes)):
                row = item.regularity.repeat
                kind = replace(item.regularity, repeat=row and replace(row, spacing=0))
                holes = tuple(Oval(0, 0, round(hole.rx, 3), 0) for hole in item.holes)
                look = replace(
                    item, geometry=Oval(0, 0, 1, 1), name="", regularity=kind, holes=holes
                )
                sets[look][slot] = item
        return [kin for kin in sets.values() if len(kin) > 1]

    def merge(self, slots: list[int], part: Ellipse) -> None:
        """Put `part` in the place of the first or last of `slots`, if the picture stays."""
        copies = place([part], self._page)
        boxes, owned = _boxes(copies), np.isin(self._owners, slots)
        drift = abs(boxes[:, np.newaxis] - self._boxes[owned]).max(axis=2)
        if drift.min(axis=0).max() > _DRIFT * max(self._page.width, self._page.height):
            return
        # Exact copies stand in for the members, so that only the stacking can make a difference.
        stand_ins: list[tuple[int, Item]] = [
            (slot, replace(part, geometry=oval_of(copies[0].matrices[nearest]), regularity=PLAIN))
            for slot, nearest in zip(self._owners[owned], drift.argmin(axis=0), strict=True)
        ]
        passed = self._passed(slots, part, boxes)
        before = [item for _, item in sorted([*stand_ins, *passed], key=lambda each: each[0])]
        others = [item for _, item in passed]
        harmless = not passed and len(colours_in([part])) == 1
        for slot, after in ((slots[0], [part, *others]), (slots[-1], [*others, part])):
            if harmless or _look_the_same(before, after, self._page, boxes):
                for member in slots:
                    del self.items[member]
                self.items[slot], self._owners[owned] = part, slot
                return

    def _passed(self, slots: list[int], part: Ellipse, boxes: Matrix) -> list[tuple[int, Item]]:
        """The items between `slots` that touch `boxes`, unless all are of the part's one colour."""
        owners = self._owners
        between = (owners > slots[0]) & (owners < slots[-1]) & ~np.isin(owners, slots)
        candidates, touching = self._boxes[between], np.zeros(between.sum(), dtype=bool)
        for box in boxes:
            touching |= ((candidates[:, :2] < box[2:]) & (candidates[:, 2:] > box[:2])).all(axis=1)
        passed = [(slot, self.items[slot]) for slot in np.unique(owners[between][touching])]
        colours = colours_in([part, *(item for _, item in passed)])
        return passed if len(colours) > 1 else []


def _is_concentric(hole: Oval) -> bool:
    """Only such a hole is the same however its ellipse is turned or flipped."""
    return max(abs(hole.cx), abs(hole.cy), abs(hole.rx - hole.ry)) < _DRIFT


def _boxes(placed: list[Placed]) -> Matrix:
    return np.concatenate([np.empty((0, 4)), *(each.boxes() for each in placed)])


def _look_the_same(before: list[Item], after: list[Item], page: Page, boxes: Matrix) -> bool:
    """Whether two stacks paint the same where `boxes` lie. What is beneath them cannot matter."""
    low, high = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    side = max(page.width, page.height)
    x, y = ((low + high) / 2 - page.centre) / (side / 2)
    view = View(x, y, side / (high - low).max())
    try:
        old, new = (
            render(
                compile_drawing(Drawing(page, tuple(items)), attach=False), _PROOF_SIDE, view=view
            )
            for items in (before, after)
        )
    except OvuleError:
        return False
    changed = np.flatnonzero(np.maximum(old, new) - np.minimum(old, new) > _UNSEEN_LEVELS) // 3
    return len(np.unique(changed)) <= _STRAY_PIXELS
