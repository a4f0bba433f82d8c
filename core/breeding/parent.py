"""A parent as the moves see it: what it is made of, and which of that may change."""

import math
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from random import Random

import numpy as np

from ovule.core.breeding.anatomy import Anatomy
from ovule.core.breeding.colours import Oklch, colour_of
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.measures import (
    BLANK,
    SYMMETRIC,
    asymmetry,
    seeming_axis,
    seems_symmetric,
    spread,
)
from ovule.core.breeding.options import BreedOptions
from ovule.core.breeding.probing import Probe, ProbePicture
from ovule.core.breeding.regions import Regions
from ovule.core.breeding.shared_edges import JoinedShape, sharing_edges
from ovule.core.breeding.survey import Parity, Survey
from ovule.core.breeding.wholeness import Wholeness
from ovule.core.framing import half_sides
from ovule.core.genome import Genome, Node
from ovule.core.genome.lookup import with_members
from ovule.core.genome.roles import PAGE, Role
from ovule.core.parts.depth import depth_genes
from ovule.core.parts.masks import part_mask
from ovule.core.parts.structure import Frame, Structure, Surface
from ovule.core.rendering import evaluate, inputs_at
from ovule.core.rendering.lanes import Floats

_LOCK_TOLERANCE = 1.2 / 255
_LOCK_SIZE, _LOCK_POINTS = 256, 3000
_WHOLLY = 0.999
_SURELY_SYMMETRIC = 0.95 * SYMMETRIC
_AMPLE_AREA, _LEAST_SCALE = 0.25, 0.1
"""With less than this share of the page free to change, less is asked of a child."""
_EDGE_AND_MARGIN = 0.98, 0.78
_A_SLIVER, _CROWDS_THE_EDGE, _BLEEDS = 0.005, 0.08, 0.2
"""Shares of the page's edge: what a figure may gain, what one that touches it may cover, as emoji
do, and from where it is meant to run off."""
_SAME_COLOUR, _MANY_PIECES = 0.08, 6
_TINY, _MOST_BOLDNESS = 0.015, 1.6
_THIN = 3
_MOST_COMPARED = 100
_FROM_NOTHING = 0.2
"""Stands in for the spread of a blank parent."""


class Parent:
    def __init__(self, draft: Draft, options: BreedOptions, probe: Probe) -> None:
        self.draft = draft
        """Never edited: every child begins as a copy of it."""
        self.genome = genome = draft.base
        self.options, self.structure = options, Structure(genome)
        self.is_painted = bool(self.structure.paints)
        self.is_confined = bool(options.lock or options.vary)
        self.locked = with_members(genome, options.lock)
        self._varied = with_members(genome, [options.vary]) if options.vary else None
        self.regions = Regions(self.structure, self.may_change)
        if self.regions.masks:
            # A region is no shape to move or decorate, and a network alone has no scenery.
            for name in self.regions.masks:
                del self.structure.shapes[name]
            if not self.structure.shapes:
                self.structure.grounds.clear()
        self.probe = probe
        self.picture = probe.picture(draft.program(), genome.colour)
        self.spread = spread(self.picture)
        seeming = seeming_axis(self.picture) if options.keep_symmetry else None
        self.axis = seeming or "x"
        self.asymmetry = asymmetry(self.picture, self.axis)
        self.is_symmetric = bool(seeming) or self.asymmetry < SYMMETRIC
        if self.is_symmetric and self.regions.are_parted:
            self.is_symmetric = self._has_symmetric_regions()
        self.survey = Survey(draft, self.structure.paints, probe, self.axis)
        folds = self.structure.with_role[Role.SYMMETRY]
        self._folded = {name for node in folds for name in self.structure.sources[node.id]}
        self._depths: dict[Surface, Genome] = {}
        self.is_tiny = probe.subject < _TINY
        self.scale = min(math.sqrt(_TINY / probe.subject), _MOST_BOLDNESS) if self.is_tiny else 1.0
        """Above 1 where the subject is so tiny that only a bold change shows in a tile, and below
        where only a little of the picture may change."""
        if self.is_confined:
            free = sum(area for part, area in self.survey.areas.items() if self.may_change(part))
            self.scale *= min(max(math.sqrt(free / _AMPLE_AREA), _LEAST_SCALE), 1.0)
        self.unit = (self.spread if self.spread >= BLANK else _FROM_NOTHING) * self.scale
        """The RMS difference that counts as a change of 1."""

    def may_change(self, part: str) -> bool:
        return part not in self.locked and (self._varied is None or part in self._varied)

    def keeps_symmetry(self, child: ProbePicture, its_spread: float | None = None) -> bool:
        """A child of a parent that is only nearly symmetric may be no further from it."""
        if not self.is_symmetric:
            return True
        change = asymmetry(child, self.axis, its_spread)
        return change < _SURELY_SYMMETRIC or (
            change <= self.asymmetry and seems_symmetric(child, self.axis)
        )

    def keeps_locked_parts(self, child: Draft) -> bool:
        if self._holds_the_distance and self._changes_the_distance(child):
            return False
        if not self.locked or not self._locked[0].size:
            return True
        points, before = self._locked
        return bool(abs(_shown(child, points) - before).mean() <= _LOCK_TOLERANCE)

    def holds_together(self, child: Draft, moved: Collection[str] = ()) -> bool:
        return not self.has_figure or self.wholeness.is_kept_by(child, moved)

    def fills_the_page_like(self, child: Draft) -> bool:
        """Whether the child's figure neither runs off the page nor shrinks away from its edges."""
        if not self.structure.grounds:
            return True
        (edge, margin), (new_edge, new_margin) = self._reach, self._reach_of(child)
        most = max(edge + _A_SLIVER, _CROWDS_THE_EDGE) if edge > 0.001 else _A_SLIVER
        return (new_edge <= most or edge > _BLEEDS) and (
            new_margin > _A_SLIVER or margin <= _A_SLIVER
        )

    def odd(self, coordinate: str) -> bool:
        """Whether symmetry needs whatever is made of `coordinate` to ignore its sign."""
        return coordinate in self._folded or self.crosses_the_mirror(coordinate)

    def crosses_the_mirror(self, coordinate: str) -> bool:
        """Whether it changes sign on the line about which the whole picture is symmetric."""
        return self.is_symmetric and self.survey.signal(coordinate).parity is Parity.ODD

    def depth(self, surface: Surface) -> Genome:
        if surface not in self._depths:
            aspect = self.survey.radius(surface.frame.x) / self.survey.radius(surface.frame.y)
            self._depths[surface] = depth_genes(self.structure, surface, aspect)
        return self._depths[surface]

    def some_part(self, among: Iterable[str], rng: Random) -> str | None:
        """A part that may change, more likely a large one."""
        parts = [part for part in among if self.may_change(part)]
        weights = [math.sqrt(self.survey.areas.get(part, 0.0) + 1e-4) for part in parts]
        return rng.choices(parts, weights)[0] if parts else None

    def pieces(self, part: str) -> list[str]:
        """The parts that are painted as one with `part` and may change, the leading one first."""
        return [each for each in self.patches.get(part, [part]) if self.may_change(each)]

    def some_free_node(self, rng: Random) -> Node | None:
        return rng.choice(self.free_nodes) if self.free_nodes else None

    def colour(self, part: str) -> Oklch:
        return colour_of(self.survey.colours.get(part, (0.5, 0.5, 0.5)))

    @cached_property
    def patches(self) -> dict[str, list[str]]:
        """For each part that is only a piece of one patch of colour, all the pieces, largest first.

        A trace builds a shape from many ellipses of one colour, and cuts it with others in the
        background's. Painting those one by one would show the seams.
        """
        grounds, areas = self.structure.grounds, self.survey.areas
        flat = {each.part: each.rgb for each in self.structure.paints[::-1] if not each.pattern}
        outlined = {node.part for node in self.structure.with_role[Role.EDGE]}
        order = sorted(flat, key=lambda part: (part not in grounds, -areas[part]))
        # Only an ellipse cuts: any other shape could have had a hole instead.
        looks = np.array([(*flat[part], part in outlined) for part in order]).reshape(-1, 4)
        patches, is_free = [], np.ones(len(order), bool)
        for index, look in enumerate(looks):
            if is_free[index]:
                alike = is_free & (((looks - look) ** 2).sum(axis=1) < _SAME_COLOUR**2)
                patches.append([order[each] for each in alike.nonzero()[0].tolist()])
                is_free &= ~alike
        regions = self.regions.parts
        if regions:
            patches = [own for each in patches if (own := [p for p in each if p not in regions])]
        return {
            part: parts
            for parts in patches
            if len(parts) >= _MANY_PIECES or parts[0] in grounds
            for part in parts
        } | dict.fromkeys(regions, regions)

    @cached_property
    def palette(self) -> list[Oklch]:
        return [colour_of(rgb) for rgb in self.survey.colours.values()]

    @cached_property
    def frames(self) -> dict[str, list[Frame]]:
        """The page, and the modules that can move by themselves, where all they hold may change."""

        def is_free(name: str) -> bool:
            if name == PAGE:  # Stretching it would only shift a tiny subject about.
                return not (self.is_confined or self.is_tiny)
            if not (self.is_confined or self.joined):
                return True
            members = with_members(self.genome, [name])
            return all(map(self.may_change, members)) and all(
                self.joined[each].partners <= members for each in self.joined.keys() & members
            )

        return {name: each for name, each in self.structure.modules.items() if is_free(name)}

    @cached_property
    def free_nodes(self) -> list[Node]:
        """The nodes that have no job in a drawing's construction, and may change."""
        nodes = [node for node in self.genome.nodes if node.role is Role.PATTERN or not node.part]
        if not self.is_confined:
            return nodes
        # A network's nodes belong to the parts that it fills.
        unheld = self.regions.unheld([node for node in nodes if not node.part])
        return [node for node in nodes if node.part and self.may_change(node.part)] + unheld

    @cached_property
    def has_free_network(self) -> bool:
        """Whether any nodes that were never drawn may change."""
        return any(not node.part for node in self.free_nodes)

    @property
    def has_figure(self) -> bool:
        return bool(self.structure.shapes) and len(self.structure.grounds) == 1

    @cached_property
    def anatomy(self) -> Anatomy:
        return Anatomy(self.draft, self.structure, self.probe)

    @cached_property
    def wholeness(self) -> Wholeness:
        return Wholeness(self.anatomy)

    @cached_property
    def is_radial(self) -> bool:
        return bool(self.structure.with_role[Role.TURN])

    @cached_property
    def joined(self) -> dict[str, JoinedShape]:
        """The shapes that would tear away from another if they moved alone."""
        if not self.structure.with_role[Role.EDGE]:
            return {}  # Ellipses are drawn to overlap.
        shapes, areas = self.structure.shapes, self.survey.areas
        largest = sorted(shapes, key=lambda part: -areas.get(part, 0.0))[:_MOST_COMPARED]
        masks = {part: mask for part in largest if (mask := shapes[part].surfaces[0].mask)}
        folded = "xy".index(self.axis) if self.is_symmetric else None
        return sharing_edges(self.draft, masks, self.probe, folded) if len(masks) > 1 else {}

    @cached_property
    def short_axis(self) -> int | None:
        """Of a long, thin figure such as a word: 0 if that is x, and 1 if it is y."""
        spreads = (self.picture.std(axis=along).sum(axis=0) for along in (1, 2))
        across, down = (np.ptp(np.flatnonzero(each >= each.max() / 4)) for each in spreads)
        return int(down < across) if max(across, down) > _THIN * min(across, down) else None

    def _has_symmetric_regions(self) -> bool:
        draft = self.draft.settled()
        program = draft.program([self.regions.gate(draft)])
        return asymmetry(self.probe.picture(program, "grey"), self.axis) < SYMMETRIC

    @cached_property
    def _holds_the_distance(self) -> bool:
        """A bend of the input `d` reaches every part, and knows nothing of a kaleidoscope."""
        return self.has_free_network and (self.is_confined or self.is_radial)

    def _changes_the_distance(self, child: Draft) -> bool:
        bent = [name for name in child.out_of("d") if child.role(name) is Role.DISTANCE]
        return any(child.inputs(name) != self.draft.inputs(name) for name in bent)

    @cached_property
    def _reach(self) -> list[float]:
        return self._reach_of(self.draft)

    def _reach_of(self, draft: Draft) -> list[float]:
        """How much of the page's edge, and of a margin inside it, the figure covers."""
        ground = next(iter(self.structure.grounds.values())).surfaces[0].node
        rims = evaluate(draft.program([ground]), _borders(self.genome.aspect)).reshape(2, -1)
        return [1 - total / rims.shape[1] for total in rims.sum(axis=1).tolist()]

    @cached_property
    def _locked(self) -> tuple[Floats, Floats]:
        """Points spread over the locked parts, and what shows there."""
        least = _WHOLLY if self.regions.masks else 0.5  # A region's soft edge is there to change.
        inside = np.flatnonzero(part_mask(self.genome, self.locked, _LOCK_SIZE) >= least)
        rows, columns = np.divmod(inside[:: (len(inside) // _LOCK_POINTS) | 1], _LOCK_SIZE)
        points = inputs_at(*((2 * each + 1) / _LOCK_SIZE - 1 for each in (columns, rows)))
        return points, _shown(self.draft, points)


def _shown(draft: Draft, points: Floats) -> Floats:
    return np.asarray(np.minimum(abs(evaluate(draft.program(), points)), 1))


@lru_cache(maxsize=8)
def _borders(aspect: float) -> Floats:
    """The inputs at points round the page's edge, and then round a margin."""
    along, side = np.linspace(-1, 1, 49), np.ones(49)
    across, down = half_sides(aspect)
    x = np.outer(_EDGE_AND_MARGIN, [*along, *along, *side, *-side]).ravel() * across
    y = np.outer(_EDGE_AND_MARGIN, [*side, *-side, *along, *along]).ravel() * down
    return inputs_at(x, y)
