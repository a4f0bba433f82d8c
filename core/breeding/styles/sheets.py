"""A parent's surfaces as a style needs them, measured once and only if a child asks."""

import math
from collections import defaultdict
from functools import cached_property, lru_cache
from operator import mul
from typing import NamedTuple

from ovule.core.breeding.colours import DEEP, Oklch, colour_of
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.styles.manner import Manner
from ovule.core.breeding.styles.places import Place, places_of
from ovule.core.breeding.styles.reading import manners_in, prevailing, style_of_coat
from ovule.core.edit.insets import Edge, edge_of
from ovule.core.genome.lookup import PaintShare
from ovule.core.genome.roles import FOLDING, Pattern, Role
from ovule.core.parts.fills import is_on_a_network
from ovule.core.parts.structure import Surface
from ovule.core.styles import ORNAMENT, STYLES

_MOST_SURFACES, _MOST_INSTANCES = 28, 8
"""How many are drawn in full, the largest first. The rest get only the style's colours."""
_A_TRACE, _MANY_PIECES = 24, 10
"""With so many drawn ellipses, so many of one colour are taken for the pieces of one shape."""
_FULL, _A_BACKDROP = 0.85, 0.04
_SOLID, _CRISP = 0.7, 500
"""The least opacity, and the least weight into an ellipse's mask, of a shape that has an edge."""


class Sheet(NamedTuple):
    """One surface to paint."""

    surface: Surface
    place: Place
    edge: Edge


class Sheets:
    def __init__(self, parent: Parent) -> None:
        self._parent, structure = parent, parent.structure
        self.manners = manners_in(structure.with_role[Role.COAT])
        areas = {name: parent.survey.areas.get(name, 0.0) for name in structure.shapes}
        self.parts = sorted(filter(parent.may_change, areas), key=lambda name: -areas[name])
        """The shapes that may change, the largest first."""
        self.manner: Manner | None = prevailing(self.manners, areas) or prevailing(
            self.manners, dict.fromkeys(structure.grounds, 0.0)
        )
        self._sheets: dict[str, list[Sheet]] = {}

    @cached_property
    def ground(self) -> str:
        """Its name, if a style may paint it."""
        parent = self._parent
        is_mixed = len(parent.structure.with_role[Role.GROUND]) > 1
        if not parent.has_figure or is_mixed or is_on_a_network(parent.structure):
            return ""
        return next(filter(parent.may_change, parent.structure.grounds), "")

    @cached_property
    def is_dark(self) -> bool:
        grounds = self._parent.structure.grounds
        return any(self.colour(name).lightness < DEEP for name in grounds)

    @cached_property
    def lightness(self) -> float:
        """Of the figure as a whole."""
        names = [name for name in self._by_size[:8] if name not in self._backdrop]
        areas = {name: self._parent.survey.areas.get(name, 0) + 1e-6 for name in names}
        total = sum(area * self.colour(name).lightness for name, area in areas.items())
        return total / sum(areas.values())

    @cached_property
    def other_styles(self) -> list[str]:
        """Those that a lineage may wander into. A plain one finds ornament by itself."""
        barred = {self.manner.style if self.manner else ORNAMENT, *self._parent.options.ban}
        return [name for name in STYLES if name not in barred]

    def is_wholly(self, style: str) -> bool:
        """Whether all that may change is either in a style or plain."""
        coats = self._parent.structure.with_role[Role.COAT]
        styles = {style_of_coat(each) for each in coats if self._parent.may_change(each.part)} - {
            ""
        }
        return styles <= {style} if style == ORNAMENT else styles == {style}

    @cached_property
    def is_faint(self) -> bool:
        """Whether a change of style has stopped part of the way. Every style has a full coat."""
        parent = self._parent
        largest = next((name for name in self.in_full if name in self.manners), None)
        coats = [n for n in parent.structure.with_role[Role.COAT] if n.part == largest and n.style]
        strengths = [
            math.prod(parent.structure.inputs(each.id).values())
            for each in coats
            if each.pattern not in (Pattern.PAPER, Pattern.SHADOW)
        ]
        return max(strengths, default=1.0) < _FULL and not parent.options.palette

    @cached_property
    def overlying(self) -> set[str]:
        """The parts that lie above one that may not change, and so must not spill over."""
        parts = [layer.part for layer in self._parent.structure.stack]
        held = [depth for depth, name in enumerate(parts) if not self._parent.may_change(name)]
        return set(parts[: max(held, default=0)] if parts else self._parent.structure.shapes)

    @cached_property
    def spokes(self) -> int:
        """How many times the picture repeats round its middle, or 0."""
        parent = self._parent
        names = [name for name in self._by_size[:8] if self._is_in_ring(name)]
        rings = [each for name in names[:3] for each in parent.anatomy.footprint(name).copyings]
        count = math.gcd(*[each.copies or 0 for each in rings if each.kind == "ring"])
        return count if count > 2 else 0

    @cached_property
    def leaders(self) -> dict[str, str]:
        """For each ellipse that is only a piece of a traced shape, the piece that leads it.

        The ground leads what only cuts such a shape, and a glow behind the figure.
        """
        parent = self._parent
        glow = dict.fromkeys(self._backdrop, self.ground) if self.ground else {}
        drawn = [part for part in parent.genome.parts if not part.grown]
        if len(drawn) < _A_TRACE:
            return glow
        return glow | {
            part: pieces[0]
            for part, pieces in parent.patches.items()
            if len(pieces) >= _MANY_PIECES or pieces[0] in parent.structure.grounds
            if part in parent.structure.shapes and part not in self._paths
        }

    @cached_property
    def in_full(self) -> list[str]:
        """The parts that get a style's lines and textures."""
        shapes, found, count = self._parent.structure.shapes, [], 0
        for name in self.parts:
            own = shapes[name].surfaces
            is_led = self.leaders.get(name, name) != name
            if len(own) <= _MOST_INSTANCES and not is_led and self._has_an_edge(own[0]):
                if (count := count + len(own)) > _MOST_SURFACES:
                    break
                found.append(name)
        return found

    def of(self, part: str) -> list[Sheet]:
        if part not in self._sheets:
            self._sheets[part] = [
                Sheet(each, place, edge_of(self._parent.structure, each, place.radii, place.odd))
                for each, place in self._places.get(part, ())
            ]
        return self._sheets[part]

    def is_shingled(self, part: str) -> bool:
        """Whether its copies overlap across the mirror line, as only their one colour hides."""
        parent = self._parent
        surfaces = shape.surfaces if (shape := parent.structure.shapes.get(part)) else []
        if len(surfaces) < 2 or not parent.is_symmetric or parent.is_radial or parent.axis != "x":
            return False
        shown = parent.survey.values(surfaces[0].node)
        return bool(abs(shown - shown[:, ::-1]).max() > 0.5)

    def colour(self, part: str) -> Oklch:
        """Beneath its coats."""
        paints = [each for each in self.paints[part] if not each.pattern] or self.paints[part]
        if len(paints) < 2:
            return colour_of(paints[0].rgb) if paints else self._parent.colour(part)
        weights = [self._parent.survey.share(each.node) + 1e-7 for each in paints]
        channels = zip(*[each.rgb for each in paints], strict=True)
        return colour_of(tuple([sum(map(mul, weights, own)) / sum(weights) for own in channels]))

    @cached_property
    def paints(self) -> dict[str, list[PaintShare]]:
        found = defaultdict(list)
        for paint in self._parent.structure.paints:
            found[paint.part].append(paint)
        return found

    @cached_property
    def _backdrop(self) -> list[str]:
        """The bottom shape, if it is a large glow, or a gradient that fades into the ground."""
        structure, areas = self._parent.structure, self._parent.survey.areas
        name = structure.stack[-2].part if len(structure.stack) > 5 else ""
        if name not in structure.shapes or not self.ground or areas.get(name, 0.0) < _A_BACKDROP:
            return []
        own = [each.rgb for each in self.paints[name] if not each.pattern]
        ground = self.colour(self.ground).rgb()
        is_soft = not self._has_an_edge(structure.shapes[name].surfaces[0])
        fades = len(own) > 1 and any(math.dist(rgb, ground) < 0.1 for rgb in own)
        return [name] * (is_soft or fades)

    @cached_property
    def _by_size(self) -> list[str]:
        areas = self._parent.survey.areas
        return sorted(self._parent.structure.shapes, key=lambda name: -areas.get(name, 0.0))

    @cached_property
    def _paths(self) -> set[str]:
        structure = self._parent.structure
        return {node.part for node in structure.with_role[Role.EDGE]}

    @cached_property
    def _places(self) -> dict[str, list[tuple[Surface, Place]]]:
        parent, draft = self._parent, self._parent.draft.settled()
        for name in self.in_full:
            steady(draft, parent.structure.shapes[name].surfaces)
        surfaces = [each for n in self.in_full for each in parent.structure.shapes[n].surfaces]
        in_rings = [self._is_in_ring(each.frame.part) for each in surfaces]
        found = defaultdict(list)
        for each, place in zip(surfaces, places_of(draft, parent, surfaces, in_rings), strict=True):
            if place:
                found[each.frame.part].append((each, place))
        return found

    def _is_in_ring(self, part: str) -> bool:
        structure = self._parent.structure
        return self._parent.is_radial and Role.TURN in structure.folds(
            structure.shapes[part].frames[0]
        )

    def _has_an_edge(self, surface: Surface) -> bool:
        """A glow, a blur and a veil have none."""
        structure = self._parent.structure
        factors, weights = structure.inputs(surface.node), structure.inputs(surface.mask).values()
        roles = {structure.role(name) for name in factors} - FOLDING
        return (
            factors.get(surface.mask, 0.0) >= _SOLID
            and Role.RAMP not in roles
            and max(map(abs, weights), default=0.0) >= (10 if self._is_path(surface) else _CRISP)
        )

    def _is_path(self, surface: Surface) -> bool:
        structure = self._parent.structure
        return Role.GAUSSIAN not in map(structure.role, structure.sources[surface.mask])


@lru_cache(maxsize=4)
def sheets_of(parent: Parent) -> Sheets:
    return Sheets(parent)


def steady(draft: Draft, surfaces: list[Surface]) -> None:
    """Take out the wobble that a style gave to some edges."""
    for axis in [name for each in surfaces for name in each.frame[:2]]:
        for name, index in draft.into(axis).items():
            if (node := draft.node(name)) and node.role is Role.BEND and node.style:
                draft.cut([index])
