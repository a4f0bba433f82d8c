"""Moving, resizing and turning a part. Its copies, and whatever is attached to it, follow."""

import math
from contextlib import suppress
from numbers import Real
from typing import NamedTuple

import numpy as np

from ovule.core.drawing import Oval
from ovule.core.drawing.geometry import rotation, scaling, translation
from ovule.core.drawing.outlines import Matrix, mapped
from ovule.core.edit.copying import counts_of
from ovule.core.edit.placement import all_copies
from ovule.core.edit.refolding import Layout, refolded
from ovule.core.edit.rigid import Piece
from ovule.core.edit.selection import Follower, Names, Selection, names_from, selection_of, studied
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome
from ovule.core.genome.validation import check_size

_MOST_STRETCH, _FURTHEST = 1000.0, 1000.0


class Location(NamedTuple):
    """Where a part is, in page units, and how it is copied."""

    box: Oval
    """The middle, half sides and angle of a box round its drawn copy."""
    copies: Matrix
    """The maps from that onto each copy, the identity first."""
    mirror: str
    row: int | None
    ring: int


def locate(genome: Genome, name: Names) -> Location:
    """Of several parts, the one box round them all, and the copies that they all have."""
    return _location(selection_of(genome, name))


def locate_each(genome: Genome, names: Names) -> dict[str, Location]:
    """Without those that have no place, as a ground has not."""
    (structure, footprint), found = studied(genome), {}
    for name in names_from(names, genome):
        with suppress(OvuleError):
            found[name] = _location(Selection(structure, name, footprint))
    return found


def _location(selection: Selection) -> Location:
    return Location(_box(selection), all_copies(selection.copyings), *counts_of(selection))


def move(genome: Genome, name: Names, dx: float, dy: float) -> Genome:
    """Right by `dx` and down by `dy`, where the page's longer side spans −1 to 1."""
    return transform(
        genome, name, translation(_number(dx, "a distance"), _number(dy, "a distance"))
    )


def scale(genome: Genome, name: Names, factor: float) -> Genome:
    """About its middle."""
    if _number(factor, "a scale") <= 0:
        raise OvuleError(f"a scale must be above 0, not {factor}")
    selection = selection_of(genome, name)
    return _transformed(genome, selection, scaling(factor, factor, _box(selection)[:2]))


def turn(genome: Genome, name: Names, degrees: float) -> Genome:
    """Clockwise, about its middle."""
    selection, angle = selection_of(genome, name), _number(degrees, "an angle")
    return _transformed(genome, selection, rotation(angle, _box(selection)[:2]))


def transform(genome: Genome, name: Names, matrix: Matrix) -> Genome:
    """Apply an affine map of the page to a part's drawn copy."""
    return _transformed(genome, selection_of(genome, name), _affine(matrix))


def _transformed(genome: Genome, selection: Selection, matrix: Matrix) -> Genome:
    _check_matrix(matrix)
    if _is_still(matrix):
        return genome
    edited = (
        _with_copies(selection, matrix) if selection.copyings else selection.piece.moved(matrix)
    )
    check_size(len(edited.nodes), len(edited.links))
    return edited


def _with_copies(selection: Selection, matrix: Matrix) -> Genome:
    middle = np.array([_box(selection)[:2]])
    shifts = all_copies(selection.copyings)[:, :2, :2] @ (mapped(matrix, middle) - middle)[0]
    shift = translation(*shifts.mean(axis=0).round(12).tolist())
    if _is_still(np.linalg.solve(shift, matrix).astype(float)):
        return selection.piece.moved(shift)
    # What all the copies do alike is done to them as one piece, unless folding does it as well.
    exact = {each.footprint.part for each in selection.followers if each.footprint.is_exact}
    if exact >= selection.parts & selection.structure.shapes.keys():
        shift = np.eye(3)
    edited = refolded(selection.structure, layouts_for(selection, np.linalg.inv(shift) @ matrix))
    return edited if _is_still(shift) else Piece(edited, selection.parts).moved(shift)


def layouts_for(selection: Selection, matrix: Matrix) -> list[Layout]:
    """Where each part goes when a map of the page is applied to the selection's drawn copy."""
    return [layout for each in selection.followers if (layout := _layout(each, matrix))]


def _layout(follower: Follower, matrix: Matrix) -> Layout | None:
    footprint, view, shared = follower
    if not (placement := footprint.placement):
        return None
    own = footprint.acting_as(np.linalg.inv(view) @ matrix @ view)
    copyings = tuple(
        each if place in shared else each.carried(own)
        for place, each in enumerate(footprint.base_copyings)
    )
    return Layout(footprint, placement, own, copyings)


def _box(selection: Selection) -> Oval:
    """A lone part's is turned as its frame is."""
    leader, frame = selection.leader, np.eye(3)
    if leader.placement and len(selection.own) == 1:
        frame = np.linalg.solve(leader.unbent, leader.placement.frame).astype(float)
    angle = (math.degrees(math.atan2(frame[1, 0], frame[0, 0])) + 45) % 90 - 45
    upright = mapped(rotation(-angle, (0, 0)), selection.hull)
    low, high = upright.min(axis=0), upright.max(axis=0)
    middle, (rx, ry) = mapped(rotation(angle, (0, 0)), (low + high) / 2), (high - low) / 2
    # The hull is sampled, so where the two agree the frame knows better.
    x, y = frame[:2, 2] if math.dist(middle, frame[:2, 2]) < max(rx, ry) / 30 else middle
    return Oval(float(x), float(y), float(rx), float(ry), angle)


def _is_still(matrix: Matrix) -> bool:
    return bool(abs(matrix - np.eye(3)).max() < 1e-9)


def _number(value: float, what: str) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise OvuleError(f"{what} must be a finite number, not {value!r}")
    return float(value)


def _affine(matrix: Matrix) -> Matrix:
    with suppress(TypeError, ValueError):
        array = np.asarray(matrix, float)
        if array.shape == (3, 3) and abs(array[2] - (0, 0, 1)).max() < 1e-6:
            return array
    raise OvuleError("an affine map is a 3 × 3 matrix whose last row is 0, 0, 1")


def _check_matrix(matrix: Matrix) -> None:
    if np.isfinite(matrix).all():
        most, least = np.linalg.svd(matrix[:2, :2], compute_uv=False).tolist()
        if most <= _MOST_STRETCH and least >= 1 / _MOST_STRETCH:
            if abs(matrix[:2, 2]).max() <= _FURTHEST * most:
                return
            raise OvuleError(f"one edit can move a part by {_FURTHEST:,.0f} at most")
    raise OvuleError(
        f"one edit can make a part {_MOST_STRETCH:,.0f} times larger or smaller at most"
    )
