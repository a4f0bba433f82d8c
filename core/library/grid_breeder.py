"""Breeding a session's next grid. Each is stored before it is returned."""

from collections.abc import Sequence
from typing import get_args

from msgspec.structs import replace

from ovule.core.breeding import BreedOptions, brood, random_genomes
from ovule.core.breeding.options import Aspect
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome
from ovule.core.genome.lookup import names_in
from ovule.core.library.records import Grid, Picture, Steering
from ovule.core.library.session import Batch, Session
from ovule.core.parts.fills import has_body, regions_in
from ovule.core.parts.structure import Structure
from ovule.core.styles import BANNABLE, STYLES


class GridBreeder:
    """Makes one grid to follow `before`, whose pinned tiles stay where they are."""

    def __init__(
        self, session: Session, before: Grid | None, options: BreedOptions, count: int
    ) -> None:
        self._session, self._before, self._options, self._count = session, before, options, count
        self._batch: Batch = session.new_batch()
        pins = sorted(before.step.pins) if before else []
        self._pinned = {index: before.tiles[index] for index in pins if before}

    def breed(self, parents: Sequence[Picture] = (), guests: Sequence[Genome] = ()) -> Grid:
        """`guests` are parents from outside the session. With no parent at all, random networks."""
        arrived = [self._batch.add(genome, "brought in") for genome in guests]
        return self._fill([*parents, *arrived], self._pinned)

    def adopt(self, original: Picture, edited: Genome) -> Grid:
        if edited == original.genome:
            return self.breed([original])
        child = self._batch.add(edited, "edited", [original])
        return self._fill([child], self._pinned, elders=[original])

    def keep(self, original: Picture, edited: Genome) -> Grid:
        """Like `adopt`, but the grid on show stays."""
        assert self._before
        self.adopt(original, edited)
        return self._session.go_to(self._before.step.id)

    def reroll(self, only: int | None = None) -> Grid:
        """New children of the same parents, in every place that is not pinned or in `only` one."""
        assert self._before
        if only is None:
            return self._fill(self._before.parents, self._pinned)
        self._count = len(self._before.tiles)
        self._pinned.pop(only, None)
        others = {index: tile for index, tile in enumerate(self._before.tiles) if index != only}
        return self._fill(self._before.parents, others)

    def _fill(
        self, parents: Sequence[Picture], kept: dict[int, Picture], elders: Sequence[Picture] = ()
    ) -> Grid:
        if len(kept) >= self._count:
            raise OvuleError("Pinned pictures fill the grid. Unpin one, or show more pictures.")
        # In a grid that has shrunk, pinned tiles from beyond its end take the first free places.
        rest = [tile for index, tile in kept.items() if index >= self._count]
        rest += self._children(parents, self._count - len(kept), list(kept.values()))
        filling = iter(rest)
        tiles = [kept.get(index) or next(filling) for index in range(self._count)]
        pinned = {tile.ref for tile in self._pinned.values()}
        pins = frozenset(index for index, tile in enumerate(tiles) if tile.ref in pinned)
        previous = self._before.step if self._before else None
        return self._session.record(self._batch, previous, parents, tiles, pins, elders)

    def _children(
        self, parents: Sequence[Picture], count: int, beside: Sequence[Picture]
    ) -> list[Picture]:
        if not parents:
            return [self._batch.add(genome, "random network") for genome in random_genomes(count)]
        genomes = [parent.genome for parent in parents]
        options = _within(self._options, genomes)
        return [
            self._batch.add(child.genome, child.kind, [parents[i] for i in child.parents])
            for child in brood(genomes, options, count, beside=[tile.genome for tile in beside])
        ]


def options_for(steering: Steering, add_colour: bool = False) -> BreedOptions:
    """Adding colour sets aside whatever would forbid it."""
    if steering.paper and not add_colour:
        return BreedOptions(paper=True)
    allowed: tuple[Aspect, ...] = ("colour",) if add_colour else get_args(Aspect)
    return BreedOptions(
        strength=steering.strength,
        lock=steering.lock,
        vary=steering.vary,
        only=next((each for each in allowed if each == steering.only), None),
        keep_symmetry=steering.keep_symmetry,
        add_colour=True if add_colour else False if steering.keep_grey else None,
        palette=steering.palette,
        style=steering.style if steering.style in STYLES else None,
        ban=tuple(name for name in steering.ban if name in BANNABLE and name != steering.style),
    )


def _within(options: BreedOptions, parents: Sequence[Genome]) -> BreedOptions:
    """Without the parts, or the body, that these parents lack."""
    names = names_in(*parents)
    lock = tuple(name for name in options.lock if name in names)
    vary = options.vary if options.vary in names else None
    is_moot = options.only == "body" and not any(map(has_body, parents))
    only, style = None if is_moot else options.only, options.style
    has_shapes = style and any(s.shapes.keys() - regions_in(s) for s in map(Structure, parents))
    return replace(options, lock=lock, vary=vary, only=only, style=style if has_shapes else None)
