"""Breeding a session's next grid. Each is stored before anyone sees it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, get_args

from ovule.core.breeding import BreedOptions, Offspring, random_genomes
from ovule.core.breeding.options import Aspect
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome
from ovule.core.library.orders import Order
from ovule.core.library.records import Grid, Picture, Steering
from ovule.core.library.session import Batch, Session
from ovule.core.styles import BANNABLE, STYLES


class Watcher(Protocol):
    """Follows a grid as it fills."""

    def is_due(self, born: int, unborn: int) -> bool:
        """Whether to store the grid as it is so far, and `see` it."""

    def see(self, grid: Grid, gaps: frozenset[int]) -> None:
        """`gaps` are the places of the whole grid that are still empty."""

    def wants_more(self) -> bool:
        """Asked once the grid has been seen. If not, it stays as it was last seen."""


class GridBreeder:
    """Makes one grid to follow `before`, whose pinned tiles stay where they are."""

    def __init__(
        self,
        session: Session,
        before: Grid | None,
        options: BreedOptions,
        count: int,
        watcher: Watcher | None = None,
        source: Callable[[Order], Iterator[Offspring]] = Order.children,
    ) -> None:
        self._session, self._before, self._options, self._count = session, before, options, count
        self._watcher, self._source = watcher, source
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

    def top_up(self) -> Grid:
        """The same tiles, and as many more as the grid lacks."""
        assert self._before
        return self._fill(self._before.parents, dict(enumerate(self._before.tiles)))

    def _fill(
        self, parents: Sequence[Picture], kept: dict[int, Picture], elders: Sequence[Picture] = ()
    ) -> Grid:
        if len(kept) >= self._count:
            raise OvuleError("Pinned pictures fill the grid. Unpin one, or show more pictures.")
        # In a grid that has shrunk, pinned tiles from beyond its end take the first free places.
        placed = {index: tile for index, tile in kept.items() if index < self._count}
        gaps = [index for index in range(self._count) if index not in placed]
        for tile in (tile for index, tile in kept.items() if index >= self._count):
            placed[gaps.pop(0)] = tile
        previous = self._before.step if self._before else None

        def record() -> Grid:
            tiles = [placed[index] for index in sorted(placed)]
            pinned = {tile.ref for tile in self._pinned.values()}
            if stored := self._session.steps.get(self._batch.step):  # Its pins may have changed.
                pinned = {stored.tiles[index] for index in stored.pins}
            pins = frozenset(index for index, tile in enumerate(tiles) if tile.ref in pinned)
            return self._session.record(self._batch, previous, parents, tiles, pins, elders)

        watcher, seen = self._watcher, None
        for born, child in enumerate(self._children(parents, list(kept.values())), 1):
            placed[gaps.pop(0)] = child
            if not (watcher and gaps):
                continue
            if (not seen or watcher.wants_more()) and watcher.is_due(born, len(gaps)):
                watcher.see(seen := record(), frozenset(gaps))
            if seen and not watcher.wants_more():
                return seen
        return record()

    def _children(self, parents: Sequence[Picture], kept: Sequence[Picture]) -> Iterator[Picture]:
        order, add = Order.of(parents, self._options, self._count, kept), self._batch.add
        if not parents:
            return (add(genome, "random network") for genome in random_genomes(order.wanted))
        return (
            add(child.genome, child.kind, [parents[i] for i in child.parents])
            for child in self._source(order)
        )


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
