"""Making, changing and ending a part's mirrors, row and ring."""

import math
from types import EllipsisType
from typing import NamedTuple

import numpy as np

from ovule.core import limits
from ovule.core.drawing.geometry import translation
from ovule.core.drawing.outlines import Matrix, mapped
from ovule.core.edit.placement import Copying, Kind, row_along
from ovule.core.edit.refolding import Layout, refolded
from ovule.core.edit.rows import waved_row, with_length
from ovule.core.edit.selection import Follower, Names, Selection, selection_of
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome
from ovule.core.text import shortened

_ROW_GAP = 1.15
_SWAP = np.eye(3)[[1, 0, 2]]


class Counts(NamedTuple):
    """The axes that a part is mirrored in, and the copies in its row and in its ring."""

    mirror: str
    row: int | None
    ring: int


def counts_of(selection: Selection) -> Counts:
    copyings = selection.copyings
    axes = "".join(sorted({_axis(each) for each in copyings if each.kind == "mirror"}))
    row, ring = (_outermost(selection, kind) for kind in ("row", "ring"))
    waved = waved_row(selection.structure, selection.leader.part)
    return Counts(
        axes,
        (waved.copies if waved else 1) if row is None else copyings[row].copies,
        1 if ring is None else copyings[ring].copies or 1,
    )


def set_copies(
    genome: Genome,
    name: Names,
    mirror: str | None = None,
    row: int | EllipsisType | None = ...,
    ring: int | None = None,
) -> Genome:
    """With other mirrors ("", "x", "y" or "xy"), or other counts. A row of None has no end.

    A new mirror or ring is about the middle of what the part is attached to, or of the page.
    """
    selection = selection_of(genome, name)
    now = counts_of(selection)
    wanted = Counts(
        now.mirror if mirror is None else mirror,
        now.row if row is ... else row,
        now.ring if ring is None else ring,
    )
    _check(selection.title, *wanted)
    if wanted == now:
        return genome
    if not selection.leader.placement:
        raise OvuleError(f"the genes of {selection.title!r} have changed too much to copy it anew")
    if wanted.row != now.row and waved_row(selection.structure, selection.leader.part):
        structure = selection.structure
        rows = {part: waved_row(structure, part) for part in selection.parts}
        alike = [part for part, row in rows.items() if row and row.copies == now.row]
        genome = with_length(structure, alike, wanted.row or limits.COPIES)
        return set_copies(genome, selection.names, mirror, ..., ring)

    counts: dict[int, int | None] = {
        place: 1
        for place, each in enumerate(selection.copyings)
        if each.kind == "mirror" and _axis(each) not in wanted.mirror
    }
    new = [_new_mirror(selection, axis) for axis in wanted.mirror if axis not in now.mirror]
    if (place := _outermost(selection, "row")) is not None:
        counts[place] = wanted.row
    elif wanted.row != now.row:
        new.insert(0, _new_row(selection, wanted.row))
    if (place := _outermost(selection, "ring")) is not None:
        counts[place] = wanted.ring
    elif wanted.ring != 1:
        new.append(Copying("ring", translation(*-_middle(selection)), wanted.ring))
    layouts = [_layout(selection, each, counts, new) for each in selection.followers]
    return refolded(selection.structure, [each for each in layouts if each])


def _layout(
    selection: Selection, follower: Follower, counts: dict[int, int | None], new: list[Copying]
) -> Layout | None:
    footprint, view, shared = follower
    if not (placement := footprint.placement):
        return None
    # The copy that lies on the selection's drawn one becomes its own drawn copy.
    has_all = len(shared) == len(selection.copyings)
    matrix = (
        footprint.onto_base @ view @ np.linalg.inv(footprint.onto_base) if has_all else np.eye(3)
    )
    onto_own = footprint.onto_base @ np.linalg.inv(selection.leader.onto_base)
    own, copyings = [], []
    for place, each in enumerate(footprint.base_copyings):
        if place not in shared:
            own.append(each.carried(matrix))
        else:
            theirs = selection.copyings[shared[place]]
            count = counts.get(shared[place], theirs.copies)
            if each.kind == "row":
                forwards = footprint.copyings[place].matrix(1)[:2, 2] @ theirs.matrix(1)[:2, 2] > 0
                each = each if forwards else each._replace(space=np.diag([-1, -1, 1]) @ each.space)
            if count != theirs.copies:
                each = each._replace(copies=count)
            copyings += [each] * (each.copies != 1)
    new = [_in_base(selection, each).carried(onto_own) for each in new]
    rows = [each for each in new if each.kind == "row"]
    others = [each for each in new if each.kind != "row"]
    chain = (*own, *rows, *copyings, *others)
    if math.prod(each.copies or len(each.matrices()) // 3 for each in chain) > limits.COPIES:
        raise OvuleError(
            f"{shortened(footprint.part)!r} would pass the limit of {limits.COPIES:,} copies"
        )
    return Layout(footprint, placement, matrix, chain)


def _in_base(selection: Selection, copying: Copying) -> Copying:
    """However the page is bent there, the middle of a mirror image lands where it should."""
    leader = selection.leader
    moved = copying.carried(leader.onto_base)
    middle = leader.points.mean(axis=0, keepdims=True)
    if copying.kind == "ring":
        centre = leader.in_base(np.linalg.inv(copying.space)[np.newaxis, :2, 2].astype(float))
    else:
        centre = leader.in_base(np.vstack([middle, mapped(copying.matrix(1), middle)]))
    if copying.kind == "row":
        return moved
    x, y = mapped(moved.space, centre.mean(axis=0)).round(5).tolist()
    return moved._replace(space=translation(-x, -y * (copying.kind == "ring")) @ moved.space)


def _outermost(selection: Selection, kind: Kind) -> int | None:
    return max(
        (at for at, each in enumerate(selection.copyings) if each.kind == kind), default=None
    )


def _axis(mirror: Copying) -> str:
    return "xy"[int(abs(mirror.space[0, :2]).argmax())]


def _middle(selection: Selection) -> Matrix:
    anchor = selection.structure.shapes[selection.leader.part].attached_to
    if anchor not in selection.structure.shapes or selection.footprint(anchor).copyings:
        return np.zeros(2)
    hull = selection.footprint(anchor).hull
    middle, size = (hull.min(axis=0) + hull.max(axis=0)) / 2, np.ptp(hull, axis=0)
    return np.where(abs(middle) < size / 50, 0.0, middle)


def _new_mirror(selection: Selection, axis: str) -> Copying:
    space = translation(*-_middle(selection))
    return Copying("mirror", space if axis == "x" else _SWAP @ space, 2)


def _new_row(selection: Selection, count: int | None) -> Copying:
    """Side by side where that keeps the picture's symmetry, and towards the roomier side."""
    low, high = selection.hull.min(axis=0), selection.hull.max(axis=0)
    (x, _), (width, height) = (low + high) / 2, high - low
    axis = int(abs(x) < width / 10 or "x" in counts_of(selection).mirror or width > height)
    shift = np.eye(2)[axis] * _ROW_GAP * (high - low)
    return row_along(-shift if (low + high)[axis] > (high - low)[axis] / 5 else shift, count)


def _check(name: str, mirror: str, row: int | None, ring: int) -> None:
    if mirror not in ("", "x", "y", "xy"):
        raise OvuleError(f'a mirror is "x", "y", "xy" or "", not {mirror!r}')
    for count in (1 if row is None else row, ring):
        if not isinstance(count, int | np.integer) or not 1 <= count <= limits.COPIES:
            raise OvuleError(f"{name!r} can have from 1 to {limits.COPIES:,} copies, not {count!r}")
