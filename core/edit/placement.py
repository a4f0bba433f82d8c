"""Where a part's copies lie, read back from the folds that the compiler made.

Within one cell of each fold, a part's frame is an affine function of its module's. Putting one
fold into its next cell, and comparing, gives the map from one copy to the next.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby, product
from typing import Literal, NamedTuple

import numpy as np

from ovule.core import limits
from ovule.core.drawing import Repeat
from ovule.core.drawing.copies import CopyStep, Mirror, Radial, copy_matrix
from ovule.core.drawing.outlines import Matrix
from ovule.core.edit.layers import Instance, instance_of
from ovule.core.genome import BIAS, Activation
from ovule.core.genome.roles import FOLDING, PAGE, Role
from ovule.core.parts.structure import Frame, Structure

Cell = Mapping[str, int]
"""For each fold's node the side, band or sector that a point is in. 0 is the default."""
Line = tuple[float, float, float]
Kind = Literal["row", "mirror", "ring"]

_ORIGIN = 0.0, 0.0
_ONE = np.array([0.0, 0.0, 1.0])
_ACTIVATIONS = dict.fromkeys(
    (Role.X, Role.Y, Role.BIAS, Role.PHASE, Role.TURN), Activation.IDENTITY
) | {
    Role.MIRROR: Activation.ABS,
    Role.REPEAT: Activation.SAW,
    Role.GATE: Activation.POSITIVE_TANH,
}
_TAKEN_ALONG = {*FOLDING, Role.FREE, Role.X, Role.Y, Role.BORROWED, Role.BEND, Role.POLAR}
_MOST_MIRRORS_TRIED = 4
_ENDLESS_REACH, _SAME, _FLAT = 3.0, 1e-6, 1e-9
_MOST_COPIES = 20 * limits.COPIES
"""A drawing's limit counts only those on the page, and endless rows reach well beyond it."""
_PARALLEL, _NEAR, _ALIKE = 0.94, 0.1, 0.3
"""Copies go together if their directions have this cosine, their lines or centres are this near,
and their spacings differ by this share at most. Breeding moves them a little apart."""


class Copying(NamedTuple):
    """One way of copying. Where `space` leads, it is along x or about the origin."""

    kind: Kind
    space: Matrix
    copies: int | None
    """None for a row without end."""
    spacing: float = 0.0

    @property
    def step(self) -> CopyStep:
        if self.kind == "row":
            return Repeat("x", self.spacing, self.copies)
        return Mirror("x", _ORIGIN) if self.kind == "mirror" else Radial(self.copies or 1, _ORIGIN)

    @property
    def indices(self) -> range:
        """Of the copies, or of those of an endless row that come near the page."""
        reach = 0 if self.copies else math.ceil(_ENDLESS_REACH / self.spacing)
        return range(-reach, self.copies or reach + 1)

    def matrix(self, index: int) -> Matrix:
        return np.asarray(np.linalg.solve(self.space, copy_matrix(self.step, index) @ self.space))

    def matrices(self) -> Matrix:
        """Onto every copy, the drawn one first."""
        standard = np.array([copy_matrix(self.step, at) for at in sorted(self.indices, key=abs)])
        return np.asarray(np.linalg.inv(self.space) @ standard @ self.space)

    def carried(self, matrix: Matrix) -> "Copying":
        return self._replace(space=self.space @ np.linalg.inv(matrix))


class Placement(NamedTuple):
    """A part's drawn copy, as a function of the `base` frame, and how it is copied there."""

    instance: Instance
    base: Frame
    lines: dict[str, Line]
    """For each node that reads coordinates, their sum as a, b and c in a·x + b·y + c."""
    coordinates: frozenset[str]
    """The nodes that `lines` stand in for, and the gates that choose among copies."""
    frame: Matrix
    """From the unit circle onto its frame, bends aside."""
    copyings: tuple[Copying, ...]
    """In the order in which they apply."""


def all_copies(copyings: Sequence[Copying]) -> Matrix:
    matrices = np.eye(3)[np.newaxis]
    for copying in copyings:
        matrices = (copying.matrices()[:, np.newaxis] @ matrices).reshape(-1, 3, 3)
    return matrices


def row_along(shift: Matrix, count: int | None) -> Copying:
    spacing = math.hypot(*shift)
    x, y = shift / spacing
    return Copying("row", np.array([[x, y, 0], [-y, x, 0], _ONE]), count, spacing)


def go_together(first: Copying, second: Copying) -> bool:
    if first.kind != second.kind:
        return False
    if first.kind == "ring":
        a, b = (np.linalg.inv(each.space)[:2, 2] for each in (first, second))
        return first.copies == second.copies and bool(np.linalg.norm(a - b) < _NEAR)
    if first.kind == "row":
        a, b = (each.matrix(1)[:2, 2] for each in (first, second))
        return bool(min(np.hypot(*(a - b)), np.hypot(*(a + b))) < _ALIKE * np.hypot(*b))
    a, b = (each.space[0] / np.hypot(*each.space[0, :2]) for each in (first, second))
    cosine = float(a[:2] @ b[:2])
    return abs(cosine) > _PARALLEL and bool(abs(a[2] - np.sign(cosine) * b[2]) < _NEAR)


def placement_of(structure: Structure, part: str) -> Placement | None:
    """None if the part's genes are no longer as they were compiled."""
    instances = [instance_of(structure, each) for each in structure.shapes[part].surfaces]
    try:
        with np.errstate(divide="raise", invalid="raise"):
            found = [_Folds(structure, each).placement() for each in instances if each]
    except (np.linalg.LinAlgError, ArithmeticError, ValueError):
        return None
    if len(found) < len(instances):
        return None
    return _with_unfolded_row([each for each, _ in sorted(found, key=lambda each: each[1])])


def unbent_map(structure: Structure, frame: Frame) -> Matrix:
    """From the page's x and y to a module's frame, as it would be without bends."""
    known = {"x": np.array([1.0, 0, 0]), "y": np.array([0, 1.0, 0]), BIAS: _ONE}

    def line(name: str) -> Matrix:
        if name not in known:
            is_bend = structure.role(name) is Role.BEND
            inputs = {} if is_bend else structure.inputs(name)
            known[name] = sum((w * line(s) for s, w in inputs.items()), np.zeros(3))
        return known[name]

    matrix = np.array([line(frame.x), line(frame.y), _ONE])
    return matrix if abs(np.linalg.det(matrix)) > 1e-9 else np.eye(3)


class _Folds:
    """The nodes between a module's frame and one instance's."""

    def __init__(self, structure: Structure, instance: Instance) -> None:
        self._structure, self._instance = structure, instance
        frame = instance.surface.frame
        self._above = structure.upstream(frame.x) | structure.upstream(frame.y)
        self._base = self._deepest_unfolded_frame()
        self._axes = {
            self._base.x: (1.0, 0.0, 0.0),
            self._base.y: (0.0, 1.0, 0.0),
            BIAS: (0.0, 0.0, 1.0),
        }
        self._known = dict.fromkeys(self._axes, True)
        folds = [name for name in self._above if structure.role(name) in FOLDING]
        folds = [name for name in folds if self._is_coordinate(name)]
        depths = {name: len(structure.upstream(name).intersection(folds)) for name in folds}
        self._folds = sorted(folds, key=lambda name: (-depths[name], name))

    def placement(self) -> tuple[Placement, tuple[bool, int]]:
        """And a rank, which is lowest for the instance that shows the middle of the drawn copy."""
        structure, instance = self._structure, self._instance
        counts = {saw: self._bands(saw) for saw in self._with_role(Role.REPEAT)}
        cell = {saw: first for saw, (first, _) in counts.items()}
        cell |= self._drawn_sides(cell)
        onto = self._onto_frame(cell)
        (a, b, _), (c, d, _), _ = onto.tolist()
        if abs(a * d - b * c) <= _FLAT * math.hypot(a, b) * math.hypot(c, d):
            raise ValueError("both of its axes run the same way")

        def next_copy(name: str) -> Matrix:
            moved = self._onto_frame(cell | {name: cell.get(name, 0) + 1})
            return np.asarray(np.linalg.solve(moved, onto))

        found = {saw: row_along(next_copy(saw)[:2, 2], n) for saw, (_, n) in counts.items()}
        found |= {name: _mirror(next_copy(name)) for name in self._with_role(Role.MIRROR)}
        sectors = {name: _ring(next_copy(name)) for name in self._with_role(Role.GATE)}
        for _, gates in groupby(sectors, lambda name: self._ring_of(name, sectors[name])):
            innermost = next(gates)
            found[innermost] = sectors[innermost]
        for name, copying in found.items():
            if copying.kind != "row" and abs(copying.matrix(1) - next_copy(name)).max() > _NEAR:
                raise ValueError("its genes have been rewired, and this fold no longer copies it")

        # Bends that it has taken along, a sine wave's row and plain NEAT's nodes go with the shape.
        gates_of = {s for name in instance.visible for s in structure.sources[name]}
        more = {
            name
            for name in self._above | gates_of
            if name in structure.nodes
            and structure.role(name) in _TAKEN_ALONG
            and not self._is_coordinate(name)
            and not structure.upstream(name).isdisjoint(self._base[:2])
        }
        instance = instance._replace(fields=instance.fields | more)
        values: dict[str, Line] = {}
        lines = {
            name: self._sum(name, cell, values, only_coordinates=True)
            for name in instance.fields
            if structure.nodes[name].combine == "sum"
            and any(s != BIAS and self._is_coordinate(s) for s in structure.sources[name])
        }
        frame = np.linalg.inv(onto).astype(float)
        is_home = all(frame[:, 2] @ self._sum(gate, cell, values) <= 0 for gate in sectors)
        read = {s for name in (*lines, *instance.visible) for s in structure.sources[name]}
        coordinates = frozenset(filter(self._is_coordinate, read))
        copyings = tuple(found[name] for name in self._folds if name in found)
        if math.prod(len(each.indices) for each in copyings) > _MOST_COPIES:
            raise ValueError("no drawing has so many copies")
        rank = not is_home, len(gates_of & coordinates - {BIAS})
        return Placement(instance, self._base, lines, coordinates, frame, copyings), rank

    def _deepest_unfolded_frame(self) -> Frame:
        structure = self._structure

        def is_folded(frame: Frame) -> bool:
            above = structure.upstream(frame.x) | structure.upstream(frame.y)
            pages = [name for name in above if structure.role(name) is Role.X]
            pages = [name for name in pages if structure.nodes[name].part == PAGE]
            outside = {name for page in pages for name in structure.upstream(page)}
            inner = [name for name in above - outside if structure.role(name) in FOLDING]
            return frame.part != PAGE and bool(inner)

        frames = [each for each in structure.module_frames if {*each[:2]} <= self._above]
        return max(
            [each for each in frames if not is_folded(each)],
            key=lambda each: len(structure.upstream(each.x) | structure.upstream(each.y)),
        )

    def _is_coordinate(self, name: str) -> bool:
        if name not in self._known:
            structure = self._structure
            node, sources = structure.nodes.get(name), structure.sources[name]
            roles = {*map(structure.role, sources)}
            self._known[name] = bool(
                node
                and _ACTIVATIONS.get(node.role) is node.activation
                and not (
                    node.role is Role.GATE and Role.PHASE in roles and Role.REPEAT not in roles
                )
                and all(map(self._is_coordinate, sources))
            )
        return self._known[name]

    def _with_role(self, role: Role) -> list[str]:
        return [name for name in self._folds if self._structure.role(name) is role]

    def _ring_of(self, gate: str, ring: Copying) -> object:
        centre = np.linalg.inv(ring.space)[:2, 2]
        return self._structure.nodes[gate].part, centre.round(5).tolist()

    def _value(self, name: str, cell: Cell, values: dict[str, Line]) -> Line:
        """A node within a cell. Bends count for nothing, and a sine wave for its middle."""
        if name in values:
            return values[name]
        node, index = self._structure.nodes.get(name), cell.get(name, 0)
        if name in self._axes:
            value = self._axes[name]
        elif not node or node.role in (Role.BEND, Role.GATE):
            value = 0.0, 0.0, index
        elif node.combine == "product":
            value = 0.0, 0.0, 1.0
            for link in self._structure.incoming[name]:  # All but one of them are gates.
                (a, b, c), (d, e, f) = value, self._value(link.source, cell, values)
                w = link.weight
                value = w * (a * f + c * d), w * (b * f + c * e), w * c * f
        else:
            a, b, c = self._sum(name, cell, values)
            value = (-a, -b, -c) if node.role is Role.MIRROR and index % 2 else (a, b, c)
            value = (a, b, c - index) if node.role is Role.REPEAT else value
        values[name] = value
        return value

    def _sum(
        self, name: str, cell: Cell, values: dict[str, Line], only_coordinates: bool = False
    ) -> Line:
        a = b = c = 0.0
        for link in self._structure.incoming[name]:
            if not only_coordinates or self._is_coordinate(link.source):
                d, e, f = self._value(link.source, cell, values)
                a, b, c = a + link.weight * d, b + link.weight * e, c + link.weight * f
        return a, b, c

    def _onto_frame(self, cell: Cell) -> Matrix:
        frame, values = self._instance.surface.frame, dict[str, Line]()
        return np.array(
            [*[self._value(name, cell, values) for name in frame[:2]], (0, 0, 1)], float
        )

    def _drawn_sides(self, cell: Cell) -> Cell:
        """The copy that was drawn is not reflected, and of two such it is the more upright."""
        mirrors = self._with_role(Role.MIRROR)[:_MOST_MIRRORS_TRIED]

        def likeness(sides: Cell) -> tuple[bool, float]:
            (a, b, _), (c, d, _), _ = self._onto_frame({**cell, **sides}).tolist()
            return a * d > b * c, a / math.hypot(a, b) + d / math.hypot(c, d)

        choices = product((0, 1), repeat=len(mirrors))
        return max((dict(zip(mirrors, each, strict=True)) for each in choices), key=likeness)

    def _bands(self, saw: str) -> tuple[int, int | None]:
        """The first band in which a row's gates are open, and in how many they are."""
        structure, ends = self._structure, []
        for gate in structure.sources[self._instance.surface.node]:
            if structure.role(gate) is Role.GATE and saw in structure.sources[gate]:
                here, there = (self._sum(gate, {saw: band}, {})[2] for band in (0, 1))
                ends.append(math.ceil(here / (here - there)))
        return (min(ends), max(max(ends) - min(ends), 1)) if len(ends) == 2 else (0, None)


def _mirror(flip: Matrix) -> Copying:
    rows = (np.eye(3) - flip)[:2] / 2
    line = max(rows, key=lambda row: math.hypot(*row[:2]))
    line = line / math.copysign(math.hypot(*line[:2]), max(line[:2], key=abs))
    x, y = rows[:, :2] @ line[:2]
    along = np.array([-y, x, 0]) / math.hypot(x, y)
    return Copying("mirror", np.array([line, along, _ONE]).round(12), 2)


def _ring(turn: Matrix) -> Copying:
    linear = turn[:2, :2]
    count = round(math.tau / math.acos(max(float(np.trace(linear)) / 2, -1.0)))
    cos, sin = math.cos(math.tau / count), math.sin(math.tau / count)
    second = (linear[:, 0] - (cos, 0)) / sin if count > 2 else (0, 1)
    centre = np.linalg.solve(np.eye(2) - linear, turn[:2, 2])
    axes = np.array([*np.column_stack([(1, 0), second, centre]), _ONE])
    return Copying("ring", np.linalg.inv(axes).round(12), count)


def _with_unfolded_row(instances: list[Placement]) -> Placement | None:
    """Most instances only see the same copies from another cell. A short row has one for each."""
    drawn = instances[0]
    if len(instances) == 1:
        return drawn
    if any(each.base != drawn.base for each in instances):
        return None
    starts: list[tuple[Matrix, Placement]] = []
    seen = np.empty((0, 3, 3))
    for each in instances:
        if not (abs(seen - each.frame) < _SAME).all(axis=(1, 2)).any():
            copies = all_copies(each.copyings) @ each.frame
            is_like = (abs(copies[:, :, :2] - drawn.frame[:, :2]) < _SAME).all(axis=(1, 2))
            if not is_like.any():
                return None
            seen = np.concatenate([seen, copies])
            starts.append((copies[is_like][0, :2, 2], each))
    if len(starts) == 1:
        return drawn
    starts.sort(key=lambda each: each[0].sum())
    (first, drawn), (second, other) = starts[:2]
    if not np.allclose(np.diff([at for at, _ in starts], axis=0), second - first, atol=1e-6):
        return None
    row = row_along(second - first, len(starts))
    is_innermost = all(
        np.allclose(a.matrix(1), b.matrix(1))
        for a, b in zip(drawn.copyings, other.copyings, strict=False)
    )
    copyings = (row, *drawn.copyings) if is_innermost else (*drawn.copyings, row)
    return drawn._replace(copyings=copyings)
