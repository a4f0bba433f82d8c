"""A picture with its selection, and all that the controls show of them. Build one on a worker."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ovule.app.draw.part_list import Entry
from ovule.core import edit
from ovule.core.drawing import Oval, Paint
from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Point
from ovule.core.drawing.outlines import Matrix
from ovule.core.edit.patterns import PatternUse, patterns_of
from ovule.core.framing import half_sides
from ovule.core.genome import Genome
from ovule.core.genome.lookup import PaintShare, paints_in, with_members
from ovule.core.genome.roles import BACKGROUND
from ovule.core.parts.fills import has_ground, is_on_a_network
from ovule.core.parts.masks import part_at
from ovule.core.parts.structure import Structure

KEPT, VARIED = "kept area", "varied area"
"""The modules that hold the brushed regions."""


class Selected(NamedTuple):
    """Where a selected part lies, and which of its copies has the handles."""

    location: edit.Location
    copy: int = 0

    @property
    def matrix(self) -> Matrix:
        return np.asarray(self.location.copies[self.copy])

    @property
    def frame(self) -> Oval:
        """Turned by 90° at most, so that the handle for turning stays on top."""
        (a, b, x), (c, d, y), _ = (self.matrix @ matrix_of(self.location.box)).tolist()
        angle = (math.degrees(math.atan2(c, a)) + 90) % 180 - 90
        # A part on a centre line must be exactly there, for the handles to keep it there.
        return Oval(round(x, 6), round(y, 6), math.hypot(a, c), math.hypot(b, d), round(angle, 3))

    def nearest(self, point: Point) -> "Selected":
        """With the handles on the copy that is at `point`."""
        within = np.linalg.pinv(self.location.copies @ matrix_of(self.location.box)) @ (*point, 1)
        return self._replace(copy=int(np.hypot(*within[:, :2].T).argmin()))


class State(NamedTuple):
    genome: Genome
    entries: list[Entry]
    ground: Paint | None
    """None for a network that has nothing on it."""
    is_network: bool = False
    selection: frozenset[str] = frozenset()
    placed: Mapping[str, Selected] = {}
    """Those of the selection that have a place, as a ground and a region have not."""
    paint: PaintShare | None = None
    """The one that the picker changes."""
    paints: tuple[PaintShare, ...] = ()
    patterns: tuple[PatternUse, ...] = ()
    point: Point | None = None
    """Where the picture was clicked."""

    @property
    def unselected(self) -> "State":
        return State(self.genome, self.entries, self.ground, self.is_network)

    @property
    def part(self) -> str | None:
        """If just one is selected."""
        return min(self.selection) if len(self.selection) == 1 else None

    @property
    def moves_as_one(self) -> bool:
        """As in Draw, parts that are selected with one without copies keep their place by it."""
        copies = [len(each.location.copies) for each in self.placed.values()]
        return len(copies) > 1 and 1 in copies

    @property
    def frame(self) -> Oval | None:
        """What the handles act on: a lone part's box, else the upright box around them all."""
        if len(self.placed) < 2:
            return next((each.frame for each in self.placed.values()), None)
        is_whole = self.moves_as_one
        boxes = np.concatenate(
            [
                (
                    each.location.copies
                    if is_whole and each.location.row
                    else each.matrix[np.newaxis]
                )
                @ matrix_of(each.location.box)
                for each in self.placed.values()
            ]
        )
        middles, reaches = boxes[:, :2, 2], np.linalg.norm(boxes[:, :2, :2], axis=2)
        low, high = (middles - reaches).min(axis=0), (middles + reaches).max(axis=0)
        return Oval(*((low + high) / 2).tolist(), *((high - low) / 2).tolist())

    def has(self, name: str) -> bool:
        return any(part.name == name for part in self.genome.parts)


def state_of(genome: Genome) -> State:
    """With nothing selected."""
    structure = Structure(genome)
    colours: dict[str, Paint] = {}
    for paint in sorted(structure.paints, key=lambda each: bool(each.pattern)):
        colours.setdefault(paint.part, paint_from(paint.rgb))
    depths = {layer.part: depth for depth, layer in enumerate(structure.stack)}
    is_network = not has_ground(genome) or is_on_a_network(structure)
    members = defaultdict(list)
    many_coloured = with_members(genome, [KEPT, VARIED, BACKGROUND]) if is_network else ()
    for part in reversed(genome.parts):
        members[part.module].append(part.name)

    def depth(name: str) -> float:
        usual = math.inf if name == BACKGROUND else depths.get(name, -1)
        return min(map(depth, members[name]), default=usual)

    def entries(module: str) -> list[Entry]:
        names = sorted(members[module], key=depth)
        return [
            Entry(name, "", None if name in many_coloured else colours.get(name), entries(name))
            for name in names
        ]

    return State(genome, entries(""), colours.get(BACKGROUND), is_network)


def selecting(
    state: State,
    names: Iterable[str],
    paint: PaintShare | None = None,
    points: Mapping[str, Point] | None = None,
) -> State:
    """The handles go to the copies at `points`, or stay where they were."""
    genome, placed = state.genome, {}
    points = {name: each.frame[:2] for name, each in state.placed.items()} | dict(points or {})
    selection = frozenset(names) & {part.name for part in genome.parts}
    if movable := selection - with_members(genome, [BACKGROUND, KEPT, VARIED]):
        for name, location in edit.locate_each(genome, movable).items():
            found = Selected(location)
            placed[name] = found.nearest(points[name]) if name in points else found
    paints, uses = [], []
    if len(selection) == 1 and not selection & with_members(genome, [KEPT, VARIED]):
        (name,) = selection
        uses = patterns_of(genome, name)
        paints = sorted(edit.paints_of(genome, name), key=lambda each: bool(each.pattern))
    if paint and len(selection) < 2 and not (paint.node and selection):
        paints = [paint]  # A network's tones mean nothing to the eye, but this colour does.
    same = [each for each in paints if paint and each[1:] == paint[1:]]
    return state._replace(
        selection=selection,
        placed=placed,
        paint=next(iter(same or paints), None),
        paints=tuple(paints),
        patterns=tuple(uses),
    )


def clicking(state: State, point: Point, kept: frozenset[str] = frozenset()) -> State:
    """With the part and the colour at `point` selected or, if it is among `kept`, dropped."""
    genome = state.genome
    across, down = half_sides(genome.aspect)
    if abs(point[0]) > across or abs(point[1]) > down:
        return selecting(state, kept)
    name, kept, state = part_at(genome, *point), kept - {BACKGROUND}, state._replace(point=point)
    if not name or name in with_members(genome, [KEPT, VARIED]) or (kept and name == BACKGROUND):
        return selecting(state, kept, edit.paint_at(genome, *point))
    return selecting(state, kept ^ {name}, edit.paint_at(genome, *point), {name: point})


def following(state: State, genome: Genome) -> State:
    """After an edit. Whatever is new is selected."""
    old = {part.name for part in state.genome.parts} | with_members(
        genome, [BACKGROUND, KEPT, VARIED]
    )
    new = leading(genome, {part.name for part in genome.parts} - old)
    paint = None if new else state.paint
    if paint and paint.node:
        paint = next((each for each in paints_in(genome) if each.node == paint.node), None)
    elif paint and state.point:
        paint = edit.paint_at(genome, *state.point)
    after = state_of(genome)._replace(placed=state.placed, point=state.point)
    return selecting(after, new or state.selection, paint)


def leading(genome: Genome, names: Iterable[str]) -> list[str]:
    """Without those that follow another of them, being attached to it or in its module."""
    wanted, parts = set(names), {part.name: part for part in genome.parts}

    def leaders(name: str) -> set[str]:
        found, waiting = set[str](), [name]
        while waiting:
            if part := parts.get(waiting.pop()):
                waiting += {part.module, part.attached_to} - found
                found |= {part.module, part.attached_to}
        return found - {name}

    return sorted(name for name in wanted if wanted.isdisjoint(leaders(name)))


def paint_from(rgb: Iterable[float]) -> Paint:
    return Paint(*(min(max(level, 0.0), 1.0) for level in rgb))
