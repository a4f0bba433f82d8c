"""What there is to export."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ovule.core.genome import Genome
from ovule.core.rendering import View, size_of

Size = tuple[int, int]


class Subject(NamedTuple):
    """A picture as the user sees it, and the pictures around it."""

    name: str
    genome: Genome
    view: View = View()
    aspect: float | None = None
    """Of the frame that it is seen through, if that is not its own page."""
    lineage: Callable[[], Iterator[Genome]] | None = None
    """Called on the interface thread; what it gives is run through on a worker."""
    grid: Sequence[Genome] = ()
    picked: Sequence[Genome] = ()
    label: str = ""
    """Tells the user which picture this is."""

    @property
    def shape(self) -> float:
        return self.aspect or self.genome.aspect

    def size(self, longer_side: int) -> Size:
        return size_of(self.shape, longer_side)
