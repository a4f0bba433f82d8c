"""A generation: children of every kind, each worth a look and none like another."""

import logging
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache, lru_cache
from itertools import cycle
from operator import index
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ovule.core import limits
from ovule.core.breeding.calibration import Trial
from ovule.core.breeding.crossing import Couple
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.measures import (
    BLANK,
    LEAST_USEFUL,
    MOST_USEFUL,
    SURELY,
    SYMMETRIC,
    Siblings,
    coarse_distance,
    looks_symmetric,
    seeming_axis,
    spread,
    symmetric_probe,
)
from ovule.core.breeding.moves.kinds import COLOUR, FIRST_COLOUR, REGIONS, Kind, kinds_for
from ovule.core.breeding.options import BreedOptions
from ovule.core.breeding.palette_entry import Colourings, is_on_palette, with_fixed_colours
from ovule.core.breeding.palette_rule import adds_up, mixable, with_bounded_coats
from ovule.core.breeding.paper import paper_child
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.probing import PROBE_SIZE, Probe, probe_for
from ovule.core.breeding.recolouring import recoloured
from ovule.core.breeding.starters import random_genomes
from ovule.core.breeding.styles.dressing import without_banned
from ovule.core.breeding.tidying import tidied
from ovule.core.breeding.variation import varied
from ovule.core.edit.stacking import without_lost_parts
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome
from ovule.core.genome.graph import prune
from ovule.core.genome.lookup import check_name, names_in
from ovule.core.palettes import parse_palette
from ovule.core.parts.frames import framed, mirrored
from ovule.core.parts.paints import in_colour
from ovule.core.styles import ORNAMENT

_TRIES = 8
_BOLDER_EACH_TRY = 0.03
_CHANGES = 0.19, 0.5, 1.0
"""What is aimed for at strength 0, ½ and 1."""
_BOLDNESS = {"shape": 1.15, "colour": 0.85, "body": 0.85}
"""A moved edge counts for more in RMS than it does to the eye, and a tint for less."""
_OUTLINE_BOLDNESS = 1.4
"""The same for a drawing's crisp edges, which need move only a pixel to count for much, and for a
network's forms unless the change is meant to be subtle."""
_SCATTER = 0.85, 1.15
_GREY = 0.01
_CLEAR_TINT, _BOLDEST_TINT = 0.1, 0.75
"""The RMS difference that a first colour aims for in a pale picture, and its most change."""
_RECOLOURED = "palette"
_NEW_COLOURS = "colour scheme", "light and dark"
_LOPSIDED_EVERY = 24
"""One child in so many is free to break its parent's symmetry."""
_FLIPPED_EVERY = 48
"""One child in so many swaps a dark ground for a light one or the reverse, which is more change
than is useful. The way there in useful steps leads through half a dozen muddy pictures."""
_NEW_SCHEMES = {"drawing": 0.17, "network": 0.4, "grey drawing": 0.75}
"""The share of children that get a whole new colour scheme after their moves."""
_EVENLY = 0.618034
"""Multiples of the golden ratio give every grid nearly that share, well scattered."""
_BEFORE_A_SCHEME = 0.75
"""The share of the usual change that such a child's moves aim for."""
_MOST_WITH_A_SCHEME = 0.24, MOST_USEFUL / SURELY, 1.4
"""The change that it may end with at strength 0, ½ and 1."""
_SEEN_FROM_AFAR, _CHOOSY_TRIES = 0.55, 3
"""For its first few tries, so much of a network's change must show from far off."""
_CROSSES_KEPT, _LINKS_KEPT = 8, 50_000
"""Studying one costs more than a move does, and close relatives have hardly more."""


class Offspring(NamedTuple):
    genome: Genome
    kind: str
    """What changed, in a few words."""
    parents: tuple[int, ...]


def breed(
    parents: Sequence[Genome],
    count: int = 24,
    strength: float = 0.5,
    seed: int | None = None,
    **options: Any,
) -> list[Genome]:
    """`count` children. A seed repeats a brood; `options` are those of `BreedOptions`."""
    lock = options.pop("lock", ())
    if (palette := options.pop("palette", None)) is not None:
        options["palette"] = parse_palette(palette)
    asked = BreedOptions(strength, (lock,) if isinstance(lock, str) else tuple(lock), **options)
    asked.refuse_any_that_paper_ignores()
    if asked.keep_symmetry and parents and not any(map(looks_symmetric, parents)):
        logging.getLogger("ovule").warning("no parent is symmetric, so there is none to keep")
    return [child.genome for child in brood(parents, asked, count, seed)]


def brood(
    parents: Sequence[Genome],
    options: BreedOptions,
    count: int = 24,
    seed: int | None = None,
    beside: Sequence[Genome] = (),
) -> list[Offspring]:
    """Like `breed`, with each child's story. None will be a twin of one in `beside`."""
    return list(one_by_one(parents, options, count, seed, beside))


def one_by_one(
    parents: Sequence[Genome],
    options: BreedOptions,
    count: int = 24,
    seed: int | None = None,
    beside: Sequence[Genome] = (),
) -> Iterator[Offspring]:
    """The children of `brood`, each bred only when it is asked for."""
    if not parents:
        raise OvuleError("breeding needs at least one parent")
    if not 0 <= count <= limits.BROOD:
        raise OvuleError(f"a brood has 0 to {limits.BROOD:,} children, not {count}")
    # With the seed that bred its neighbours, a reroll would only find their twins.
    rng = Random(Random(None if seed is None else index(seed)).random() + len(beside))
    if options.paper:
        couples = _couples(range(len(parents)), len(parents), count, rng)
        children = (paper_child([parents[i] for i in couple], rng) for couple in couples)
        return (
            Offspring(each, "plain NEAT", couple)
            for each, couple in zip(children, couples, strict=True)
        )
    for name in (*options.lock, *([options.vary] if options.vary else [])):
        check_name(name, *parents)
    probe = _probe(parents, options)
    studied = [_studied(genome, options, probe) for genome in parents]
    if not any(parent.structure.shapes for parent in studied):
        if options.style not in (None, ORNAMENT):
            raise OvuleError("a style needs a drawing's parts, and this picture is only a network")
        if options.only == "body":
            raise OvuleError("a body grows from a drawing's parts, and this picture has none")
    if options.only == "body" and not any(p.structure.stack and p.has_figure for p in studied):
        raise OvuleError("no body can grow once a mix, paper mode or the inspector has rewired it")
    kinds = [kinds_for(parent, options) for parent in studied]
    leaders = _leaders(studied, kinds, options)
    couples = _couples(leaders, len(parents), count, rng)
    if len(options.palette) == 1:  # No move can show.
        plain = [Colourings(each).nearest().genome for each in studied]
        return (Offspring(plain[couple[0]], "colour", couple) for couple in couples)
    breeder = _Breeder(studied, kinds, leaders, options, count, beside, rng)
    return (breeder.child(slot, couple) for slot, couple in enumerate(couples))


class _Breeder:
    def __init__(
        self,
        parents: list[Parent],
        kinds: list[list[Kind]],
        leaders: list[int],
        options: BreedOptions,
        count: int,
        beside: Sequence[Genome],
        rng: Random,
    ) -> None:
        self._parents, self._kinds, self._options, self._rng = parents, kinds, options, rng
        if not all(kinds[leader] for leader in leaders):
            raise OvuleError("that leaves nothing to change; unlock a part, or allow more to vary")
        self._couple = cache(lambda first, second: Couple(parents[first], parents[second]))
        room = _LINKS_KEPT // (1 + max(len(each.genome.links) for each in parents))
        self._cross = lru_cache(min(_CROSSES_KEPT, room))(
            lambda couple, choice: Parent(couple.crossed(choice), options, parents[0].probe)
        )
        self._colourings = cache(lambda number: Colourings(parents[number]))
        self._is_off_palette = [bool(options.palette) and not is_on_palette(p) for p in parents]
        self._turns = [cycle(rng.sample(own, len(own))) for own in kinds]
        self._flipped_slot, self._phase = rng.randrange(_FLIPPED_EVERY), rng.random()
        self._siblings = Siblings(count + len(beside) + 1, min(parents[i].scale for i in leaders))
        for picture in [parents[0].probe.picture_of(genome) for genome in beside]:
            self._siblings.admit(picture, spread(picture))

    def child(self, slot: int, couple: tuple[int, ...]) -> Offspring:
        """The first useful child that is no twin; failing that, the one that changed most."""
        parent = self._parents[couple[0]]
        is_free = slot % _LOPSIDED_EVERY == _LOPSIDED_EVERY - 1 and not self._options.keep_symmetry
        # A cross is to show both parents' colours, if they have any.
        has_own_colours = len(couple) == 1 or all(
            self._parents[each].genome.colour == "grey" for each in couple
        )
        chance = _share_of_new_schemes(parent) * has_own_colours
        flips = chance > 0 and slot % _FLIPPED_EVERY == self._flipped_slot and _may_flip(parent)
        is_recoloured = flips or (self._phase + slot * _EVENLY) % 1 < chance
        best, most = None, 0.0
        for attempt in range(_TRIES):
            base, words = self._base(couple, is_first=slot < len(self._parents) and not attempt)
            least = _CHANGES[0] + _BOLDER_EACH_TRY * attempt
            share = _BEFORE_A_SCHEME if is_recoloured else 1.0
            trial, changes = self._try(base, couple, least, share, is_free)
            if is_recoloured and base.is_painted:
                room = float(np.interp(self._options.strength, (0, 0.5, 1), _MOST_WITH_A_SCHEME))
                if painted := recoloured(trial, base, room, self._rng, flips):
                    trial, changes = painted, f"{changes}, {_NEW_COLOURS[flips]}".lstrip(", ")
            # Other colours beside a locked part also show along its edge.
            if not (base if _RECOLOURED in words else parent).keeps_locked_parts(trial.draft):
                continue
            child = Offspring(
                _born(trial.draft, parent), ", ".join(filter(None, (*words, changes))), couple
            )
            if self._options.palette and not adds_up(child.genome, parent.probe):
                continue
            if (
                trial.change >= SURELY * LEAST_USEFUL
                and (attempt >= _CHOOSY_TRIES or _shows_from_afar(trial, base))
                and self._siblings.admit(trial.picture, trial.spread)
            ):
                return child
            if trial.change > most:
                best, most = child, trial.change
        if parent.spread < BLANK and not parent.genome.parts:
            return Offspring(self._fresh_start(), "a fresh start", couple)
        if best is None and self._is_off_palette[couple[0]]:
            return Offspring(self._colourings(couple[0]).nearest().genome, _RECOLOURED, couple)
        return best or Offspring(parent.genome, "unchanged", couple)

    def _base(self, couple: tuple[int, ...], is_first: bool) -> tuple[Parent, list[str]]:
        """What a child's moves start from, and how that differs from its first parent.

        Of a parent that is new to the palette, the first child has the nearest colours.
        """
        base, options, rng = self._parents[couple[0]], self._options, self._rng
        if len(couple) > 1:
            base = self._cross(pair := self._couple(*couple), pair.choice(rng))
            if options.palette and not is_on_palette(base):
                return Colourings(base).another(rng), ["cross", _RECOLOURED]
            return base, ["cross"]
        if self._is_off_palette[couple[0]]:
            colourings = self._colourings(couple[0])
            return colourings.nearest() if is_first else colourings.another(rng), [_RECOLOURED]
        return base, []

    def _fresh_start(self) -> Genome:
        (genome,) = random_genomes(1, self._rng.getrandbits(32))
        if not self._options.palette:
            return genome
        return Colourings(Parent(Draft(genome), self._options, Probe())).another(self._rng).genome

    def _try(
        self, base: Parent, couple: tuple[int, ...], least: float, share: float, is_free: bool
    ) -> tuple[Trial, str]:
        rng, options = self._rng, self._options
        parent, kinds = self._parents[couple[0]], self._kinds[couple[0]]
        kind = self._kind(parent, couple[0])
        is_outline = kind.changes == "shape" and (parent.structure.shapes or options.is_bold)
        boldness = _OUTLINE_BOLDNESS if is_outline else _BOLDNESS[kind.changes]
        wanted = _wanted_change(options.strength) * boldness * share * rng.uniform(*_SCATTER)
        if kind is FIRST_COLOUR:
            least = max(least, min(_CLEAR_TINT / parent.unit, _BOLDEST_TINT))
        most_nodes = self._couple(*couple).most_nodes if len(couple) > 1 else limits.NODES
        if base is not parent:  # It has changed already.
            own = kinds_for(base, options) if len(couple) > 1 else kinds
            # Regions would have to be sought afresh for each child.
            own = [each for each in own if each is not REGIONS]
            # And a style that nobody asked for would hide what it has of its parents.
            own = [each for each in own if each.is_bold or not each.restyles]
            kinds, wanted = own or kinds, wanted / 2
            kind = (
                kind
                if kind in kinds or (kind is FIRST_COLOUR and COLOUR in kinds)
                else rng.choice(kinds)
            )
        if is_free:
            base = copy(base)
            base.is_symmetric = False
        return varied(base, kind, kinds, max(wanted, least), most_nodes, rng)

    def _kind(self, parent: Parent, number: int) -> Kind:
        """The next kind in turn; a picture that is waiting for colour gets that first."""
        is_waiting = parent.is_painted and all(colour.chroma < _GREY for colour in parent.palette)
        if is_waiting and self._options.add_colour and COLOUR in self._kinds[number]:
            return FIRST_COLOUR
        return next(self._turns[number])


def _share_of_new_schemes(parent: Parent) -> float:
    options = parent.options
    if options.palette or options.only not in (None, "colour") or parent.is_confined:
        return 0.0
    if parent.genome.colour == "grey":
        is_welcome = options.add_colour is None and parent.has_figure
        return _NEW_SCHEMES["grey drawing"] if is_welcome else 0.0
    if options.add_colour:
        return 0.0
    return _NEW_SCHEMES["drawing" if parent.genome.parts else "network"] * parent.is_painted


def _may_flip(parent: Parent) -> bool:
    return parent.has_figure and parent.options.is_bold


def _shows_from_afar(child: Trial, parent: Parent) -> bool:
    """A drawing's parts are told apart by their edges, but a network's picture by its masses."""
    if parent.genome.parts or parent.is_confined or not parent.options.is_bold:
        return True
    seen = coarse_distance(parent.picture, child.picture) / parent.unit
    return seen >= _SEEN_FROM_AFAR * child.change


def _born(draft: Draft, parent: Parent) -> Genome:
    # A network that reads only x or only y has no use for half of the page's frame.
    page = () if draft.parts else (parent.structure.page or ())[:2]
    is_whole = (
        not draft.has_cuts and draft.parts is draft.base.parts and all(map(draft.out_of, page))
    )
    genome = draft.genome() if is_whole else without_lost_parts(draft)
    return with_bounded_coats(genome) if parent.options.palette else genome


def _leaders(parents: list[Parent], kinds: list[list[Kind]], options: BreedOptions) -> list[int]:
    """The parents that a child may take after first: those with most of what is to be kept."""
    named = {*options.lock, options.vary}
    fitness = [
        (
            len(named & names_in(each.genome)),
            bool(own),  # A network has no body to grow, but its mate may.
            options.keep_symmetry and each.is_symmetric,
        )
        for each, own in zip(parents, kinds, strict=True)
    ]
    best = max(fitness)
    return [number for number, own in enumerate(fitness) if own == best]


def _couples(
    leaders: Sequence[int], parents: int, count: int, rng: Random
) -> list[tuple[int, ...]]:
    firsts = [leaders[slot % len(leaders)] for slot in range(count)]
    if parents == 1:
        return [(first,) for first in firsts]
    return [(first, (first + rng.randrange(1, parents)) % parents) for first in firsts]


def _probe(parents: Sequence[Genome], options: BreedOptions) -> Probe:
    # Single parts can be too small to judge at the usual size.
    side = 2 * PROBE_SIZE if options.vary else PROBE_SIZE
    usual = probe_for(parents, side)
    if not options.keep_symmetry or any(seeming_axis(usual.picture_of(each)) for each in parents):
        return usual
    return next(filter(None, (symmetric_probe(each, side) for each in parents)), usual)


def _studied(genome: Genome, options: BreedOptions, probe: Probe) -> Parent:
    genome = framed(prune(genome))
    if options.palette:
        genome = mixable(genome, probe)
    elif options.only == "colour" or (options.add_colour and genome.colour == "grey"):
        genome = in_colour(genome)
    if len(genome.nodes) > limits.NODES or len(genome.links) > limits.LINKS:
        raise OvuleError(
            f"its children would pass the limit of {limits.NODES:,} nodes or {limits.LINKS:,} links"
        )
    parent = Parent(Draft(genome), options, probe)
    if options.ban and (allowed := without_banned(parent)) is not genome:
        parent = Parent(Draft(genome := allowed), options, probe)
    tidy = tidied(parent)
    if parent.is_symmetric and parent.asymmetry >= SYMMETRIC and not genome.parts:
        # A drawing's lopsided detail is meant; a network's is not.
        tidy = mirrored(tidy, parent.axis)
    parent = parent if tidy is genome else Parent(Draft(tidy), options, probe)
    return with_fixed_colours(parent) if options.palette else parent


def _wanted_change(strength: float) -> float:
    return float(np.interp(strength, (0, 0.5, 1), _CHANGES))
