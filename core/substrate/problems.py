"""What evolution needs to know of a task: truth tables, data sets, objectives and environments."""

from typing import NamedTuple, Protocol

from msgspec import Struct

from ovule.core.rendering.lanes import Floats
from ovule.core.substrate.decoding import Numbers, Substrate
from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.settings import Settings


class Score(Struct, frozen=True, gc=False):
    """All that selection sees. A lower error is better, and it may be negative."""

    error: float
    outputs: Numbers | None = None
    misses: Numbers | None = None
    """A truth table's absolute error on each row."""
    solves: bool = False
    """Whether it is already known to, which ends the run."""


class Verdict(Struct, frozen=True):
    """How a generation's best does. `trained` and `held_back` are in the problem's `measure`."""

    error: float
    trained: float
    solved: bool
    held_back_error: float | None = None
    held_back: float | None = None
    """On rows or episodes that selection and learning never see."""
    margin: float = 0.0
    """By how much a rival must beat it to be more than luck."""

    @property
    def deciding_error(self) -> float:
        """The run's champion is whoever has had the least."""
        return self.error if self.held_back_error is None else self.held_back_error

    def beats(self, other: "Verdict") -> bool:
        return self.deciding_error < other.deciding_error - other.margin


class Examples(NamedTuple):
    """Rows to learn from, as the network sees them."""

    inputs: Floats
    targets: Floats
    widths: tuple[int, ...]
    """As in `Encoding`."""


class Problem(Protocol):
    """Its methods may run on any thread or process, and depend only on what is passed."""

    @property
    def name(self) -> str: ...

    @property
    def measure(self) -> str:
        """What a verdict's figures are, such as "accuracy"."""

    @property
    def encoding(self) -> Encoding: ...

    @property
    def examples(self) -> Examples | None:
        """None if there are no right answers to learn from."""

    def score(self, network: Substrate, seed: int) -> Score:
        """A whole generation gets the same `seed`, so that its members meet the same luck."""

    def judge(self, network: Substrate, score: Score, settings: Settings) -> Verdict:
        """A closer look at a generation's best."""
