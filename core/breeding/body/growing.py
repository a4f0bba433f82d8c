"""Adding a part to a body, with the mirrors, rows and rings of the part that it grows on."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ovule.core.breeding.body.forms import ROOT, Outline, bend_into
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.parent import Parent
from ovule.core.compiler.ellipses import add_ellipse
from ovule.core.drawing import Ellipse, Oval
from ovule.core.drawing.copies import Placed
from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.outlines import Matrix, Points
from ovule.core.edit.placement import Copying, all_copies
from ovule.core.edit.refolding import folded_frames
from ovule.core.edit.stacking import free_name, remove_parts
from ovule.core.genome import BIAS, Part
from ovule.core.genome.roles import Role
from ovule.core.parts.frames import Coordinates
from ovule.core.parts.paints import add_paint
from ovule.core.parts.stack import add_layer, links_from_entry
from ovule.core.parts.structure import Frame, Structure, Surface

_MOST_INSTANCES = 4


class Site(NamedTuple):
    """A place on a part, and how whatever grows there is to be copied."""

    holder: str
    base: Frame
    onto_base: Matrix
    """From the page near that place to the same place on the holder's drawn copy."""
    copyings: tuple[Copying, ...]

    def copied(self, copying: Copying) -> "Site":
        """First in a further way, which is given on the page."""
        return self._replace(copyings=(copying.carried(self.onto_base), *self.copyings))


class NewPart(NamedTuple):
    """On the page. Its length runs along the oval's second axis."""

    name: str
    oval: Oval
    rgb: Sequence[float]
    outline: Outline = Outline()
    lobes: float = 12.0


def site_at(parent: Parent, holder: str, point: Points) -> Site | None:
    """None if the holder's copies cannot be read, or it is faded."""
    structure = parent.structure
    layers = [each for each in structure.stack if each.part == holder]
    if not layers or any(min(structure.inputs(each.exit).values()) != -1 for each in layers):
        return None
    if not (placement := parent.anatomy.footprint(holder).placement):
        return None
    (value,), (slopes,) = parent.anatomy.read([placement.base], point[np.newaxis])
    if abs(np.linalg.det(slopes)) < 1e-2:
        return None
    nearby = np.vstack([np.column_stack([slopes, value - slopes @ point]), (0, 0, 1)])
    homewards = np.linalg.inv(all_copies(placement.copyings))
    in_frame = np.linalg.inv(placement.frame) @ homewards @ (*value, 1)
    onto_base = homewards[np.hypot(in_frame[:, 0], in_frame[:, 1]).argmin()] @ nearby
    return Site(holder, placement.base, onto_base, placement.copyings)


def reaching(root: Points, direction: Points, length: float, width: float) -> Oval:
    """The oval of a part that leaves its holder at `root` and is `length` long from there."""
    radius = length / (1 - ROOT)
    x, y = (root - ROOT * radius * direction).tolist()
    return Oval(x, y, width / 2, radius, math.degrees(math.atan2(-direction[0], direction[1])))


def add_part(draft: Draft, site: Site, new: NewPart, on_top: bool = False) -> list[Surface]:
    """Just beneath the site's holder, or just over it. Returns the new part's surfaces."""
    name = free_name(new.name, draft)
    shape, outline = Ellipse(new.oval, opacity=0.5, name=name), new.outline
    slimness = new.oval.ry / new.oval.rx
    # An oval round all of it, with its swerve, decides which of the folds' cells it reaches into.
    swerve = (1 - ROOT) * slimness
    room = [
        [1 + swerve * (abs(outline.bow) / 3 + abs(outline.wave)), 0, 0],
        [0, 1.05, 0],
        [0, 0, 1],
    ]
    lean = np.array(
        [[1, -swerve * outline.bow / 2, -swerve * outline.bow / 3], [0, 1, 0], [0, 0, 1]]
    )
    reach = site.onto_base @ matrix_of(new.oval) @ lean @ room
    base = Coordinates({site.base.x: 1.0}, {site.base.y: 1.0})
    copies = [*folded_frames(draft, base, site.copyings, [Placed(shape, reach[np.newaxis])])]
    if len(copies) > _MOST_INSTANCES:
        return []

    covers = _covers_of(draft, site.holder)
    read = {source for cover in covers for source in draft.into(cover)}
    if on_top:
        entry = min(n for n in read - covers if n == BIAS or draft.role(n) is Role.UNCOVERED)
    else:
        entry = max(covers - read)
    beneath, surfaces = links_from_entry(draft, entry), []
    back = np.linalg.inv(site.onto_base).tolist()
    for instance, copy in enumerate(copies):
        drawn = add_ellipse(draft, shape, copy.frame.mapped(back), instance)
        (u,), (v,), _ = drawn.frame
        frame, (mask,) = Frame(u, v, name), drawn.layers[0].masks
        bend_into(draft, frame, outline, slimness, new.lobes)
        layer = add_layer(draft, name, dict.fromkeys([mask, *copy.gates], 1.0), entry, instance)
        add_paint(draft, layer.visible, name, new.rgb)
        surfaces.append(Surface(layer.visible, frame, mask))
        entry = layer.exit
    draft.rewire(beneath, source=entry)
    module = next(part.module for part in draft.parts if part.name == site.holder)
    is_in_module = site.base.part == module
    draft.parts += (Part(name, module * is_in_module, attached_to=site.holder, grown=True),)
    draft.subject, draft.has_jumped = draft.subject or name, True
    return surfaces


def shed(draft: Draft, structure: Structure, names: set[str]) -> None:
    """Remove parts, and their share of any halo."""
    remove_parts(draft, structure, names)
    for aura in structure.with_role[Role.AURA]:
        for hill, index in draft.into(aura.id).items():
            if any(node.part in names for n in structure.upstream(hill) if (node := draft.node(n))):
                draft.cut([index])


def _covers_of(draft: Draft, part: str) -> set[str]:
    return {
        node.id
        for node in draft.nodes
        if node.part == part and node.role is Role.UNCOVERED and draft.into(node.id)
    }
