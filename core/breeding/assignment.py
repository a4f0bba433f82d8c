"""Giving each paint a colour of the palette, so that what was distinct stays distinct."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from ovule.core.breeding.colours import oklab
from ovule.core.breeding.measures import BLANK
from ovule.core.breeding.parent import Parent
from ovule.core.genome.graph import reachable
from ovule.core.genome.lookup import PaintShare
from ovule.core.palettes import hex_of, rgb_of
from ovule.core.rendering import sample

Assignment = tuple[int, ...]
"""For each area, the number of its colour in the palette."""
Table = NDArray[np.float64]

_POINTS, _FEWEST_POINTS, _MOST_SAMPLES = 128**2, 48**2, 600_000
_STEPS = 15
"""Shares are rounded to so many, since whole numbers add up alike on any number of threads."""
_CLEAR, _APART = 0.25, 0.12
"""In Oklab: the difference that is enough, and that asked of touching parts of one colour."""
_ALIKE_PARTS, _PATTERNS = 0.3, 0.5
"""How much less it matters to tell those parts apart, and a pattern from what it lies on."""
_GROUND, _SHORTEST_EDGE = 3.0, 0.25
"""How much more it matters to tell a part from the ground, and the least that any touch does."""
_BLENDED, _SOFT = 0.3, 0.2
"""How much less it matters for shades that blend, which are paints so much mixed with others."""
_PREFERENCE, _UNUSED, _INERTIA, _LIGHT_AND_DARK = 0.22, 0.08, 0.12, 0.3
"""Costs, where a part that vanishes into its neighbour costs about 1."""
_MUD, _MIDDLING_GROUND = 2.5, 0.12
"""For each unit of chroma that a blend loses half way, and for a ground neither deep nor pale."""
_KEEPS_LIGHT_AND_DARK = 0.65
_SWEEPS = 2


class Assigner:
    """A parent's areas, each being paints that share one colour, and how they touch."""

    def __init__(self, parent: Parent) -> None:
        paints, palette = parent.structure.paints, parent.options.palette
        sizes, mixed, contacts = _layout(parent)
        groups = _grouped(parent, contacts)
        members = np.zeros((len(groups), len(paints)))
        for row, group in zip(members, groups, strict=True):
            row[group] = 1
        self.areas: list[list[PaintShare]] = [[paints[i] for i in group] for group in groups]
        self.sizes: list[float] = (members @ sizes).tolist()
        self.is_ground = [
            any(paint.part in parent.structure.grounds for paint in area) for area in self.areas
        ]
        self.is_free = [all(parent.may_change(p.part) for p in area) for area in self.areas]
        self._codes = [hex_of(area[0].rgb) for area in self.areas]
        numbers = {code: number for number, code in enumerate(palette)}
        self.present: Assignment = tuple(numbers.get(code, -1) for code in self._codes)
        """−1 for an area that is off the palette."""
        self._colours = np.array([oklab(rgb_of(code)) for code in palette])
        self._old = np.array([oklab(area[0].rgb) for area in self.areas])
        self._gaps = _distances(self._colours, self._colours)
        hues = self._colours[:, 1:]
        chromas = np.linalg.norm(hues, axis=1)
        self._mud = _MUD * (np.add.outer(chromas, chromas) - _distances(hues, -hues)) / 2
        self._needed = _distances(self._old, self._old).clip(0, _CLEAR)
        self._is_soft = members @ mixed > _SOFT * (members @ sizes)
        self._touching, self._weights = self._importance(members @ contacts @ members.T)
        self._neighbours = [row.nonzero()[0] for row in self._weights]
        first, *rest = _outwards(self._weights, self.sizes)
        # A background's further colours make do with what the figure leaves.
        self._order = [
            first,
            *sorted(rest, key=lambda a: self.is_ground[a] and self.is_ground[first]),
        ]
        # After a touch-up in another colour, or with one colour of the palette replaced.
        kept = {number for number in self.present if number >= 0}
        is_mostly_on = len(kept) > 1 and 2 * len(kept) > len(set(self._codes))
        self._settled = {
            area: number
            for area, number in enumerate(self.present)
            if number >= 0 and (is_mostly_on or not self.is_free[area])
        }

    def nearest(self) -> Assignment:
        """The one that looks most like the parent."""
        old = np.column_stack([(self._old[:, 0] + self._lightness(1)) / 2, self._old[:, 1:]])
        costs = _distances(old, self._colours) * (0.4 + 3 * np.array(self.sizes))[:, np.newaxis]
        return self._solved(costs, self._settled, _LIGHT_AND_DARK)

    def some(self, rng: Random, afresh: bool = False) -> Assignment:
        """Any good one. `afresh` also moves the free areas that are on the palette already."""
        noise, count = np.random.default_rng(rng.getrandbits(32)), len(self._colours)
        # What had one colour tends to get one again, as two eyes should.
        likings = {code: noise.random(count) for code in dict.fromkeys(self._codes)}
        costs = _PREFERENCE * np.array([likings[code] for code in self._codes])
        fixed = {a: n for a, n in self._settled.items() if not (afresh and self.is_free[a])}
        # Flat parts can take any colour. Shades keep their order or reverse it, or forms are lost.
        way = 1 if rng.random() < _KEEPS_LIGHT_AND_DARK else -1
        is_ordered = self._is_soft | (way > 0)
        gaps = abs(self._lightness(way)[:, np.newaxis] - self._colours[:, 0])
        costs += _PREFERENCE * gaps * (is_ordered + self._is_soft * 1.0)[:, np.newaxis]
        lightness = self._colours[:, 0]
        costs[self.is_ground] += (
            _MIDDLING_GROUND
            * ((lightness > lightness.min()) & (lightness < lightness.max()))
            * rng.random()
        )
        return self._solved(costs, fixed, way * _LIGHT_AND_DARK)

    def around(self, changes: dict[int, int], rng: Random) -> Assignment:
        """The present one with `changes`, and with new colours for what would vanish by them."""
        shape = len(self.areas), len(self._colours)
        costs = _INERTIA * (1 + np.random.default_rng(rng.getrandbits(32)).random(shape))
        costs[range(len(costs)), self.present] = 0
        touched = {near for area in changes for near in self._neighbours[area].tolist()}
        if any(self.is_ground[area] for area in changes):
            # Or a body could be left in the ground's colour, for want of one that its belly lacks.
            touched |= {near for area in touched for near in self._neighbours[area].tolist()}
        fixed = {
            area: number
            for area, number in enumerate(self.present)
            if area not in touched or not self.is_free[area]
        }
        return self._solved(costs, fixed | changes, 0.0)

    def other_colour(self, area: int, rng: Random) -> int:
        """Most likely one in which the area still stands out."""
        costs = self._clashes(area, np.array(self.present), 0.0)
        costs += [2 * _PREFERENCE * rng.random() for _ in costs]
        costs[self.present[area]] = math.inf
        return int(costs.argmin())

    def colours(
        self, assignment: Assignment, palette: Sequence[str], areas: Iterable[int] | None = None
    ) -> dict[str, tuple[float, ...]]:
        """The new colour of each paint's node, in all areas or some."""
        return {
            paint.node: rgb_of(palette[assignment[area]])
            for area in (range(len(assignment)) if areas is None else areas)
            for paint in self.areas[area]
        }

    def _lightness(self, way: int) -> Table:
        """The areas' own, stretched to span the palette's, and reversed if `way` is −1."""
        old, new = self._old[:, 0], self._colours[:, 0]
        if np.ptp(old) < _CLEAR:
            return old
        return np.asarray(np.interp(old, (old.min(), old.max()), (new.min(), new.max())[::way]))

    def _importance(self, contacts: Table) -> tuple[Table, Table]:
        """How closely each two areas touch, and how much it matters to tell them apart."""
        np.fill_diagonal(contacts, 0)
        edges, sizes = contacts.sum(axis=1) + 1e-9, np.array(self.sizes)
        # An eye counts, however short its edge.
        touching = np.sqrt(contacts / np.minimum.outer(edges, edges))
        touching = np.where(contacts > 0, touching.clip(_SHORTEST_EDGE), 0)
        touching *= 0.6 + np.minimum.outer(sizes, sizes) ** 0.25
        is_plain = np.array([not area[0].pattern for area in self.areas])
        touching *= np.where(np.outer(is_plain, is_plain), 1, _PATTERNS)
        is_alike = self._needed < 1e-3
        self._needed[is_alike] = _APART
        # Two shades that were hard to tell apart may merge.
        weights = touching * np.where(is_alike, _ALIKE_PARTS, np.sqrt(self._needed / _CLEAR))
        is_outline = np.not_equal.outer(self.is_ground, self.is_ground)
        is_blend = np.outer(self._is_soft, self._is_soft)
        return touching, weights * np.where(is_outline, _GROUND, np.where(is_blend, _BLENDED, 1))

    def _solved(self, costs: Table, fixed: dict[int, int], order: float) -> Assignment:
        """Each area in turn takes its cheapest colour, and then gets the chance to think again."""
        chosen = np.array([fixed.get(area, -1) for area in range(len(costs))])
        free = [area for area in self._order if area not in fixed]
        for sweep in range(_SWEEPS + 1):
            before = chosen.copy()
            for area in free:
                chosen[area] = -1
                own = costs[area] + self._clashes(area, chosen, order)
                own[chosen[chosen >= 0]] += _UNUSED
                chosen[area] = own.argmin()
            if sweep and (before == chosen).all():
                break
        return tuple(chosen.tolist())

    def _clashes(self, area: int, chosen: NDArray[np.int_], order: float) -> Table:
        """For each colour, how much the area would vanish, or turn light and dark round."""
        near = self._neighbours[area]
        near = near[chosen[near] >= 0]
        theirs = chosen[near]
        lost = (1 - self._gaps[theirs] / self._needed[area, near, np.newaxis]).clip(0) ** 2
        costs = (self._weights[area, near, np.newaxis] * lost).sum(axis=0)
        if self._is_soft[area]:
            blends = self._touching[area, near] * self._is_soft[near]
            costs += (blends[:, np.newaxis] * self._mud[theirs]).sum(axis=0)
        if order > 0 or (order and self._is_soft[area]):
            was = math.copysign(1, order) * (self._old[area, 0] - self._old[near, :1])
            is_turned = was * (self._colours[:, 0] - self._colours[theirs, :1]) < -0.005
            costs += abs(order) * (self._touching[area, near, np.newaxis] * is_turned).sum(axis=0)
        return np.asarray(costs)


assigner_for = lru_cache(maxsize=4)(Assigner)


def _layout(parent: Parent) -> tuple[Table, Table, Table]:
    """How much of the page each paint covers, and covers mixed, and how much each two meet."""
    paints, probe = parent.structure.paints, parent.probe
    points = min(max(_MOST_SAMPLES / len(paints), _FEWEST_POINTS), _POINTS)
    width, height = (round(s * math.sqrt(points / math.prod(probe.size))) + 1 for s in probe.size)
    planes = sample(parent.draft.program([p.node for p in paints]), (width, height), probe.view)
    planes = np.rint(planes.clip(0, 1) * _STEPS)
    here = planes[:, :-1, :-1].reshape(len(paints), -1)
    beside = (planes[:, 1:, :-1] + planes[:, :-1, 1:]).reshape(len(paints), -1)
    contacts = (here @ beside.T).astype(float)
    sizes = here.mean(axis=1, dtype=float) / _STEPS
    pure = np.einsum("ij,ij->i", here, here) / (here.shape[1] * _STEPS**2)
    return sizes, sizes - pure, contacts + contacts.T


def _grouped(parent: Parent, contacts: Table) -> list[list[int]]:
    """Paints of one colour stay as one within a part, and where pieces of one patch touch."""
    paints = parent.structure.paints
    patches = parent.patches if parent.spread >= BLANK else {}
    alike: dict[tuple[str, str, bool], list[int]] = {}
    for index, paint in enumerate(paints):
        patch = patches.get(paint.part, [paint.part])[0]
        key = patch, hex_of(paint.rgb), parent.may_change(paint.part)
        alike.setdefault(key, []).append(index)
    groups = []
    for members in alike.values():
        names = np.array([paints[index].part for index in members])
        is_tied = (contacts[np.ix_(members, members)] > 0) | (names == names[:, np.newaxis])
        ties = {str(at): [*map(str, row.nonzero()[0])] for at, row in enumerate(is_tied)}
        while ties:
            group = reachable([next(iter(ties))], ties)
            groups.append(sorted(members[int(at)] for at in group))
            ties = {at: own for at, own in ties.items() if at not in group}
    return groups


def _outwards(weights: Table, sizes: list[float]) -> list[int]:
    """From the largest area on, each time the one that is most bound to those before."""
    pull, order = 1e-3 * np.array(sizes), []
    for _ in sizes:
        order.append(area := int(pull.argmax()))
        pull += weights[area] * (1 + np.sqrt(sizes))
        pull[area] = -math.inf
    return order


def _distances(first: Table, second: Table) -> Table:
    return np.asarray(np.linalg.norm(first[:, np.newaxis] - second, axis=2))
