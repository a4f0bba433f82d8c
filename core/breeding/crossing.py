"""Children that take after two parents.

Relatives' parts line up, and each comes from one parent or the other. Strangers share nothing, so
their child holds some of both.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from ovule.core import limits
from ovule.core.breeding.anatomy import LIES_ON
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.measures import distance
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.wholeness import pieces_in
from ovule.core.edit.stacking import without_lost_parts
from ovule.core.errors import OvuleError
from ovule.core.genome import BIAS, Activation, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.crossover import crossover
from ovule.core.genome.graph import prune, reachable
from ovule.core.genome.roles import BACKGROUND, PAGE, Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.coats import painting_links, silence
from ovule.core.parts.frames import mirrored
from ovule.core.parts.kinship import are_related, lined_up, set_apart
from ovule.core.parts.paints import add_shares, in_colour, with_channels
from ovule.core.parts.recombination import Recombination
from ovule.core.parts.structure import Structure

_TRIES = 8
_FAIR = 0.88
"""A child takes after both when neither is further from it than this share of their distance."""
_MOST_JOINED_LINKS = limits.NODES // 4
_STYLED_SIZE = 4
_MOST_GROWTH = 1.35
"""Relatives' children can already inherit the patterns of both, so they gain few more."""
_KEEPS_PART = 0.8
"""The chance that a child of two unrelated drawings has a part, if it has what that is on."""
_KEEPS_GROUND = 0.3
"""The chance that a drawing which shows in front also keeps its background."""
_FILLS_PART, _MOST_FILLED = 0.25, 6
"""The chance that a network fills one of a drawing's parts, and how many it may."""
_SOLID = 5.0
_SHOWN = Role.VISIBLE, Role.GROUND
_SLIP, _MOST_COMPARED = 0.1, 40
"""The share of itself by which a part may slip off its holder, and how many parts are looked at."""


class _Way(NamedTuple):
    """How two parents cross: by so many tosses of a coin, which are the bits of a number."""

    tosses: int
    genome: Callable[[int], Genome]

    @classmethod
    def by_chance(cls, genome: Callable[[Random], Genome]) -> "_Way":
        return cls(64, lambda choice: genome(Random(choice)))


class Couple:
    """Two parents, lined up once for all their children. The first's locked parts are kept.

    Close relatives have few crosses, which come up again and again, so each is judged only once.
    """

    def __init__(self, first: Parent, second: Parent) -> None:
        self._first, self._second = first, second
        self._way = _Way.by_chance(partial(crossover, first.genome, second.genome))
        self.most_nodes = limits.NODES
        """Past which the moves that follow the cross may not take a child."""
        self._are_related = are_related(first.structure, second.structure)
        if self._are_related:
            smaller = min(len(first.genome.nodes), len(second.genome.nodes))
            self.most_nodes = min(int(_MOST_GROWTH * smaller), limits.NODES)
            self._way = _part_by_part(first, second)
        elif _plain_links(first) + _plain_links(second) < _MOST_JOINED_LINKS:
            self._way = _Way.by_chance(_of_strangers(first, second))
        self._apart = distance(first.picture, second.picture)
        self._keeps_symmetry = first.options.keep_symmetry and first.is_symmetric
        self._gaps: dict[int, float] = {}
        self._verdicts: dict[int, bool] = {}
        self._last: tuple[int, Draft] | None = None

    def choice(self, rng: Random) -> int | None:
        """The first fair cross, or the fairest of a few. None if the first parent is fairer."""
        best, best_gap = None, 0.999 * self._apart  # Or rounding would pick between the parents.
        for _ in range(_TRIES):
            choice = rng.getrandbits(self._way.tosses)
            if (gap := self._gap(choice)) < best_gap and self._is_sound(choice):
                best, best_gap = choice, gap
            if best_gap <= _FAIR * self._apart:
                break
        return best

    def crossed(self, choice: int | None) -> Draft:
        first, second = self._first, self._second
        if choice is None:
            return first.draft
        if self._last and self._last[0] == choice:
            return self._last[1]
        genome = self._way.genome(choice)
        if self._keeps_symmetry and not (
            second.is_symmetric or first.genome.parts or second.genome.parts
        ):
            genome = mirrored(genome, first.axis)  # Or none could take after a lopsided network.
        try:
            (draft := Draft(genome)).program()
        except OvuleError:  # The two halves close a cycle.
            draft = Draft(crossover(first.genome, second.genome, Random(choice)))
        self._last = choice, draft
        return draft

    def _gap(self, choice: int) -> float:
        """From the parent that it is less like."""
        if choice not in self._gaps:
            first, draft = self._first, self.crossed(choice)
            picture = first.probe.picture(draft.program(), draft.base.colour)
            gap = max(distance(picture, parent.picture) for parent in (first, self._second))
            is_lopsided = self._keeps_symmetry and not first.keeps_symmetry(picture)
            self._gaps[choice] = math.inf if is_lopsided else gap
        return self._gaps[choice]

    def _is_sound(self, choice: int) -> bool:
        if choice not in self._verdicts:
            draft = self.crossed(choice)
            keeps_locked = self._first.keeps_locked_parts(draft)
            self._verdicts[choice] = keeps_locked and self._holds_together(draft)
        return self._verdicts[choice]

    def _holds_together(self, child: Draft) -> bool:
        """Whether the child of related bodies is in no more pieces than they are."""
        first, second = self._first, self._second
        grounds = [node.id for node in child.nodes if node.role is Role.GROUND]
        if not (self._are_related and len(grounds) == 1 and first.has_figure and second.has_figure):
            return True
        pieces = pieces_in(first.anatomy.planes(grounds, child)[0] < 0.5)
        return pieces <= max(first.wholeness.most_pieces, second.wholeness.most_pieces)


def _plain_links(parent: Parent) -> float:
    """About how many it would have without a style, whose genes never pile up."""
    is_styled = any(node.style for node in parent.structure.with_role[Role.COAT])
    return len(parent.genome.links) / (_STYLED_SIZE if is_styled else 1)


def _part_by_part(first: Parent, second: Parent) -> _Way:
    own, other = first.structure, second.structure
    if own.genome.outputs != other.genome.outputs or bool(own.paints) != bool(other.paints):
        own, other = Structure(in_colour(own.genome)), Structure(in_colour(other.genome))
    other = lined_up(other, own)
    rare = {part.name for part in own.genome.parts} ^ {part.name for part in other.genome.parts}
    # A part that only one parent has comes and goes with what holds it, if that is as rare.
    holders = {
        part.name: [name for name in (part.attached_to, part.module) if name in rare]
        for part in (*own.genome.parts, *other.genome.parts)
        if part.name in rare
    }
    for name, holder in (*_would_slip(first, second), *_would_slip(second, first)):
        holders.setdefault(name, []).append(holder)
        holders.setdefault(holder, [])
    ties = {
        name: min(reachable([name], holders), key=lambda n: (len(holders[n]), n))
        for name in holders
    }
    kept = {part.name for part in own.genome.parts if not first.may_change(part.name)}
    kept |= own.modules.keys() - first.frames.keys() if first.is_confined else set()
    kept |= rare if first.options.vary else set()
    both, fixed = Recombination(own, other), {ties.get(name, name) for name in kept}
    groups = dict.fromkeys(ties.get(name, name) for name in both.differing())
    tossed = [name for name in groups if name not in fixed]

    def genome(choice: int) -> Genome:
        sides = {name: choice >> at & 1 for at, name in enumerate(tossed)}
        return _without_leftovers(both.genome(lambda name: sides.get(ties.get(name, name), 0)))

    return _Way(len(tossed), genome)


def _would_slip(parent: Parent, other: Parent) -> list[tuple[str, str]]:
    """The parts that lie on their holders, but would not on the other's of the same name."""
    shapes = parent.structure.shapes
    if len(shapes) > _MOST_COMPARED:
        return []

    def share(name: str, holder: str, whose: Parent) -> float:
        own = parent.anatomy.covered(name)
        return float((own & whose.anatomy.covered(holder)).sum() / max(own.sum(), 1))

    return [
        (name, holder)
        for name, shape in shapes.items()
        if (holder := shape.attached_to) in shapes and holder in other.structure.shapes
        if max(LIES_ON, share(name, holder, other) + _SLIP) < share(name, holder, parent)
    ]


def _of_strangers(first: Parent, second: Parent) -> Callable[[Random], Genome]:
    # The same parent is set apart whichever came first, so that all their children are relatives.
    host, guest = (first, second) if first.is_confined else sorted((first, second), key=_seniority)
    hosted = Structure(in_colour(host.genome))
    visitor = Structure(set_apart(in_colour(guest.genome), hosted.genome))
    if hosted.stack and visitor.stack:
        return partial(_overlaid, host, hosted, visitor, cache(Recombination))
    if hosted.stack and not visitor.genome.parts:
        return partial(_filled, host, hosted, visitor)
    return partial(_side_by_side, host, hosted, visitor)


def _seniority(parent: Parent) -> tuple[int, list[str]]:
    return -len(parent.genome.parts), sorted(parent.structure.nodes)


def _overlaid(
    host: Parent,
    hosted: Structure,
    visitor: Structure,
    both: Callable[[Structure, Structure], Recombination],
    rng: Random,
) -> Genome:
    """Some of one drawing's parts over some of the other's, on either's background."""
    front, back = (hosted, visitor) if host.is_confined or rng.random() < 0.5 else (visitor, hosted)
    sides = {
        name: side
        for side, each in enumerate((front, back))
        for name in {node.part for node in each.genome.nodes}
    }
    sides[BACKGROUND] = int(host.may_change(BACKGROUND) and rng.random() > _KEEPS_GROUND)
    for side, each in enumerate((front, back)):
        lost = {
            name
            for name, shape in each.shapes.items()
            if shape.attached_to and rng.random() > _KEEPS_PART
        }
        for name in each.with_attached(lost):
            if side or (host.may_change(name) and not host.options.vary):
                sides[name] = 1 - side
    return _without_leftovers(both(front, back).genome(lambda name: sides.get(name, 0)))


def _without_leftovers(child: Genome) -> Genome:
    """Not listing a part of which only a fold or a frame is left, because others read that."""
    shown = {node.part for node in child.nodes if node.role in _SHOWN}
    kept = reachable(shown, {part.name: [part.module] for part in child.parts})
    if all(part.name in kept for part in child.parts):
        return child
    genes = Builder(child)
    genes.parts = tuple(
        part if part.attached_to in kept else replace(part, attached_to="")
        for part in child.parts
        if part.name in kept
    )
    return without_lost_parts(genes)


def _filled(host: Parent, drawing: Structure, network: Structure, rng: Random) -> Genome:
    """A drawing, with a network in place of its background or of the paint of some parts."""
    genes = Builder(drawing.genome)
    # If the network is itself a mix, that no longer parts the whole picture.
    nodes = [replace(n, role=Role.TONE) if n.role is Role.MIX else n for n in network.genome.nodes]
    genes.include(replace(network.genome, nodes=tuple(nodes)))
    free = [name for name in drawing.shapes if host.may_change(name)]
    on_ground = host.may_change(BACKGROUND) and rng.random() > _KEEPS_GROUND
    chance = _FILLS_PART if on_ground else 1 - _FILLS_PART
    names = [name for name in rng.sample(free, len(free)) if rng.random() < chance][:_MOST_FILLED]
    records = drawing.shapes | drawing.grounds
    for name in (*names, *drawing.grounds) if on_ground else names:
        for surface in records[name].surfaces:
            silence(genes, painting_links(genes, surface.node))
            add_shares(genes, network.paints, surface.node, name)
    return prune(genes.genome())


def _side_by_side(host: Parent, hosted: Structure, visitor: Structure, rng: Random) -> Genome:
    """Both whole, each showing where the other does not."""
    genes = Builder(hosted.genome)
    genes.include(visitor.genome)
    genes = Builder(with_channels(genes.genome()))
    listed = {part.name for part in genes.parts}
    genes.parts += tuple(part for part in visitor.genome.parts if part.name not in listed)
    inside = genes.add(Activation.POSITIVE_TANH, _border(host, rng), PAGE, Role.MIX, label="border")
    outside = genes.add(Activation.IDENTITY, {BIAS: 1.0, inside: -1.0}, PAGE, Role.MIX)
    add_shares(genes, hosted.paints, inside)
    add_shares(genes, visitor.paints, outside)
    return prune(genes.genome())


def _border(host: Parent, rng: Random) -> Sum:
    """Positive where the host is to show: on its figure, or else in some region."""
    if shapes := host.structure.shapes:
        shown = [name for name in shapes if not host.may_change(name) or rng.random() < _KEEPS_PART]
        return {surface.node: _SOLID for name in shown for surface in shapes[name].surfaces}
    outputs = host.genome.outputs
    signals = [node.id for node in host.free_nodes if not node.part and node.id not in outputs]
    source = rng.choice(["y", "d", *signals[-4:]])
    mean, deviation, _ = host.survey.signal(source)
    level = (0.55 if source == "d" else mean) + rng.gauss(0, 0.35 * deviation)
    sharpness = rng.choice((-1, 1)) * rng.uniform(3, 9)
    return mix((sharpness / (2 * deviation + 0.01), {source: 1.0, BIAS: -level}))
