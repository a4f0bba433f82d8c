"""The children that a grid needs, and breeding them before they are asked for."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from threading import Lock
from typing import NamedTuple

from msgspec.structs import replace

from ovule.core.breeding import BreedOptions, Offspring
from ovule.core.breeding.broods import one_by_one
from ovule.core.genome import Genome
from ovule.core.genome.lookup import names_in
from ovule.core.library.records import Picture
from ovule.core.parts.fills import has_body, regions_in
from ovule.core.parts.structure import Structure


class Order(NamedTuple):
    """All that a grid's new children depend on, but for chance."""

    parents: tuple[Genome, ...]
    options: BreedOptions
    wanted: int
    beside: tuple[Genome, ...]

    @classmethod
    def of(
        cls, parents: Sequence[Picture], options: BreedOptions, size: int, kept: Collection[Picture]
    ) -> "Order":
        """For a grid of `size` tiles, of which those that are `kept` exist."""
        beside = tuple(each.genome for each in kept)
        return cls(tuple(each.genome for each in parents), options, size - len(kept), beside)

    def children(self) -> Iterator[Offspring]:
        options = _within(self.options, self.parents)
        yield from one_by_one(self.parents, options, self.wanted, beside=self.beside)


class HeadStart:
    """An order that one thread breeds in memory, and that another may take over at any point."""

    def __init__(self, order: Order) -> None:
        self.order = order
        self._born: list[Offspring] = []
        self._rest: Iterator[Offspring] | None = order.children()
        self._turn = Lock()
        self._is_stopped = False

    def run(self) -> None:
        """Until it is done or stopped. A failure is left for `take` to meet again."""
        while not self._is_stopped:
            with self._turn:
                rest, self._rest = self._rest, None
                child = next(rest, None) if rest else None
                self._rest = rest
                if child is None:
                    return
                self._born.append(child)

    def stop(self) -> None:
        self._is_stopped = True

    def take(self, order: Order) -> Iterator[Offspring]:
        """The children of `order`. If it is this one's, they begin with those bred so far, once."""
        self.stop()
        if order == self.order:
            with self._turn:
                rest, self._rest = self._rest, None
            if rest:
                return chain(self._born, rest)
        return order.children()


def _within(options: BreedOptions, parents: Sequence[Genome]) -> BreedOptions:
    """Without the parts, or the body, that these parents lack."""
    names = names_in(*parents)
    lock = tuple(name for name in options.lock if name in names)
    vary = options.vary if options.vary in names else None
    is_moot = options.only == "body" and not any(map(has_body, parents))
    only, style = None if is_moot else options.only, options.style
    has_shapes = style and any(s.shapes.keys() - regions_in(s) for s in map(Structure, parents))
    return replace(options, lock=lock, vary=vary, only=only, style=style if has_shapes else None)
