"""Moves that lose parts, multiply them, or make their copies differ."""

from random import Random

import numpy as np

from ovule.core.breeding.body import sites
from ovule.core.breeding.body.growing import shed
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.parent import Parent
from ovule.core.drawing.geometry import rotation, scaling, translation
from ovule.core.edit.footprints import Footprint
from ovule.core.edit.moving import layouts_for
from ovule.core.edit.placement import go_together
from ovule.core.edit.refolding import Layout, refolded
from ovule.core.edit.rows import Row, row_of, with_length
from ovule.core.edit.selection import Selection
from ovule.core.edit.stacking import add_duplicate
from ovule.core.genome import BIAS, Activation
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import mix
from ovule.core.parts.frames import add_bend, bends_of, unbent

_LARGEST_FAMILY, _MOST_RECOUNTED = 3, 10
_DIVERGENCE, _NEW_SIZES = (25, 65), (0.6, 1.1)
_ROWS, _RINGS = (2, 12), (3, 16)
_GRADING, _FANNING, _MOST_BENDS = 0.8, 0.7, 5
_PROFILES = {
    "down": (Activation.IDENTITY, 1.0, 0.0),
    "up": (Activation.IDENTITY, -1.0, 1.0),
    "middle": (Activation.SQUARE, 2.0, -1.0),
    "fan": (Activation.IDENTITY, 1.0, -0.5),
}
"""Each a function of how far along its row a copy lies, from 0 to 1, with a gain and an offset."""


def lose(draft: Draft, parent: Parent, rng: Random) -> None:
    """Drop a part with what it holds. One that was drawn goes only when Body alone is asked for."""
    structure, is_asked = parent.structure, parent.options.only == "body"
    alive = {part.name: part for part in draft.parts}
    choices = []
    for name in [each for each in structure.shapes if each in alive and alive[each].attached_to]:
        family = structure.with_attached([name]) & alive.keys()
        is_free = all(map(parent.may_change, family))
        is_new = any(part.attached_to in family for part in draft.parts if part.name not in family)
        may_go = is_asked or all(alive[each].grown for each in family)
        if is_free and may_go and not is_new and not _is_detail(parent, name):
            choices.append((name, family, (3 if alive[name].grown else 1) / len(family) ** 2))
    if choices:
        name, family, _ = rng.choices(choices, [weight for *_, weight in choices])[0]
        shed(draft, structure, family)
        draft.subject, draft.has_jumped = name, True


def duplicate(draft: Draft, parent: Parent, rng: Random) -> None:
    """Grow a second such part from near the same joint, at another angle and size."""
    structure, anatomy = parent.structure, parent.anatomy
    names = [
        name
        for name in anatomy.holders
        if len(structure.with_attached([name])) <= _LARGEST_FAMILY
        and structure.folds(structure.shapes[name].frames[0])
    ]
    name = parent.some_part(names, rng)
    if draft.changed or not (structure.stack and name) or _is_detail(parent, name):
        return
    if not (contact := anatomy.contact(name)):
        return
    selection = Selection(structure, name, anatomy.footprint)
    if not (placement := selection.leader.placement):
        return
    frame = np.linalg.solve(selection.leader.unbent, placement.frame)
    x, y, _ = frame @ (*contact.own.values.mean(axis=0), 1)
    size, angle = rng.uniform(*_NEW_SIZES), rng.choice((-1, 1)) * rng.uniform(*_DIVERGENCE)
    matrix = rotation(angle, (x, y)) @ scaling(size, size, (x, y))
    if contact.lies_on:
        reach = 2.2 * max(sites.radii(parent, name))
        matrix = translation(*(rotation(rng.uniform(0, 360), (0, 0)) @ (reach, 0, 0))[:2]) @ matrix
    draft.subject = add_duplicate(draft, structure, layouts_for(selection, matrix))[name]
    draft.has_jumped = True


def recount(draft: Draft, parent: Parent, rng: Random) -> Draft | None:
    """Change how many copies a row or a ring has, in all the parts that go with it."""
    structure, anatomy = parent.structure, parent.anatomy
    copied = [
        name
        for name, shape in structure.shapes.items()
        if structure.folds(shape.frames[0]) & {Role.REPEAT, Role.TURN} or len(shape.frames) > 1
    ]
    if draft.changed or len(draft.nodes) > len(parent.genome.nodes):
        return None
    if len(copied) > _MOST_RECOUNTED or not (name := parent.some_part(copied, rng)):
        return None
    rows = {each: row_of(structure, structure.shapes[each].surfaces[0]) for each in copied}
    kinds = [
        each for each in anatomy.footprint(name).copyings if each.kind != "mirror" and each.copies
    ]
    if (row := rows[name]) and not any(each.kind == "ring" for each in kinds):
        family = [n for n, other in rows.items() if other and other.copies == row.copies]
        genome = with_length(structure, family, _another(row.copies, _ROWS, rng))
    elif kinds:
        chosen = kinds[-1]
        count = _another(chosen.copies or 1, _RINGS if chosen.kind == "ring" else _ROWS, rng)
        layouts, family = [], []
        for each in copied:
            alike = [go_together(own, chosen) for own in anatomy.footprint(each).copyings]
            if any(alike):
                layouts += _recounted(anatomy.footprint(each), alike.index(True), count)
                family.append(each)
        genome = refolded(structure, layouts)
    else:
        return None
    if not all(map(parent.may_change, family)):
        return None
    draft = Draft(genome)
    draft.subject, draft.has_jumped = name, True
    return draft


def grade(draft: Draft, parent: Parent, rng: Random) -> None:
    """Let a row's copies dwindle, swell in the middle, or fan out."""
    structure, anatomy, alive = parent.structure, parent.anatomy, {p.name for p in draft.parts}
    rows = [
        n for n, s in structure.shapes.items() if n in alive and row_of(structure, s.surfaces[0])
    ]
    if not (name := parent.some_part(rows, rng)):
        return
    limb, held = sites.limb_of(parent, name), anatomy.held.get(name, [])
    profile = rng.choice([*_PROFILES][: 3 if held or not limb else 4])
    depth = rng.choice((-_FANNING, _FANNING)) if profile == "fan" else _GRADING
    riders = [n for n in held if n in rows and (contact := anatomy.contact(n)) and contact.lies_on]
    draft.subject = name
    draft.moved |= {name}
    for part in filter(parent.may_change, (name, *riders)):
        contact, sizes = anatomy.contact(part), sites.radii(parent, part)
        joint = contact.own.values.mean(axis=0) if contact and limb else np.zeros(2)
        for surface in structure.shapes[part].surfaces:
            row, frame = row_of(structure, surface), surface.frame
            if not row or row.copies < 2 or len(bends_of(draft, frame.x)) >= _MOST_BENDS:
                continue
            # Segments dwindle only across their row, or they would part from one another.
            axes = [
                a for a in (0, 1) if limb or part != name or not _runs_along(parent, frame[a], row)
            ]
            activation, gain, offset = _PROFILES[profile]
            inputs = mix((gain / (row.copies - 1), row.number), (offset, {BIAS: 1.0}))
            wave = draft.add(activation, inputs, part, Role.BEND) if axes else ""
            for axis in [limb.axis] if limb and profile == "fan" else axes:
                at = 0.0 if parent.odd(frame[axis]) else float(joint[axis])
                inputs = {unbent(draft, frame)[axis]: 1.0, BIAS: -at}
                away = draft.add(Activation.IDENTITY, inputs, part, Role.BEND)
                moved = 1 - axis if profile == "fan" else axis
                index = add_bend(draft, part, frame[moved], wave, away)
                draft.slopes[index] = depth * sizes[axis] / sizes[moved]


def _is_detail(parent: Parent, name: str) -> bool:
    """Whether it lies on something that itself lies on a part, as a pupil does."""
    anatomy = parent.anatomy
    holder = anatomy.holders.get(name, "")
    if holder not in anatomy.holders:
        return False
    return all(each and each.lies_on for each in map(anatomy.contact, (holder, name)))


def _recounted(footprint: Footprint, place: int, count: int) -> list[Layout]:
    if not (placement := footprint.placement):
        return []
    copyings, matrix = footprint.base_copyings, np.eye(3)
    if (old := copyings[place]).kind == "ring":
        # It keeps its place within a sector, counted from the top, and so the ring its symmetry.
        space = footprint.copyings[place].space
        middle = complex(*(space @ np.linalg.solve(footprint.unbent, placement.frame))[:2, 2])
        sector, angle = (
            360 / (old.copies or 1),
            np.angle(middle / complex(*-space[:2, 1]), deg=True),
        )
        turn = ((angle / sector + 0.25) % 1 - 0.25) * 360 / count - angle
        matrix = np.linalg.inv(old.space) @ rotation(turn, (0, 0)) @ old.space
    inner = [each.carried(matrix) for each in copyings[:place]]
    new = (*inner, old._replace(copies=count), *copyings[place + 1 :])
    return [Layout(footprint, placement, matrix, new)]


def _runs_along(parent: Parent, coordinate: str, row: Row) -> bool:
    folds = [name for name in row.number if parent.structure.role(name) is Role.PHASE]
    return not parent.structure.upstream(coordinate).isdisjoint(folds)


def _another(count: int, limits: tuple[int, int], rng: Random) -> int:
    near = [each for each in range(count - 3, count + 4) if limits[0] <= each <= limits[1]]
    return rng.choice([each for each in near if each != count] or [limits[1]])
