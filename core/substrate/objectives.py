"""Any Python function of a network as a task."""

import math
from collections.abc import Callable
from functools import cached_property
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.substrate.decoding import Substrate
from ovule.core.substrate.encoding import Column, Encoding
from ovule.core.substrate.individual import Shape
from ovule.core.substrate.problems import Score, Verdict
from ovule.core.substrate.settings import Settings, check_count

_WORST = 1e300
_FRESH_TRIES = 10


class Objective(Struct, frozen=True, dict=True, eq=False):
    """`fitness(network)` is a number, the higher the better. A run ends once it reaches `goal`.

    `inputs` and `outputs` are numbers of neurons, or the rows and columns of a sheet. With several
    `steps`, the network can grow recurrent mappings, for rows that are sequences.
    """

    fitness: Callable[[Substrate], float]
    inputs: int | Shape
    outputs: int | Shape = 1
    goal: float = math.inf
    steps: int = 1
    name: str = "objective"

    def __post_init__(self) -> None:
        for name, shape in ("inputs", self.inputs), ("outputs", self.outputs):
            if isinstance(shape, tuple) and len(shape) == 2:
                for side in shape:
                    check_count(f"a side of {name}", side, 1, limits.IMAGE_SIDE)
            else:
                check_count(name, shape, 1, limits.DATA_COLUMNS)
        check_count("steps", self.steps, 1, limits.DATA_COLUMNS)

    @property
    def measure(self) -> str:
        return "fitness"

    @property
    def examples(self) -> None:
        return None

    @cached_property
    def encoding(self) -> Encoding:
        (inputs, image), (outputs, output_map) = _sheet(self.inputs, "x"), _sheet(self.outputs, "y")
        return Encoding(
            inputs * (1 if image else self.steps), outputs, image, output_map, steps=self.steps
        )

    def score(self, network: Substrate, seed: int) -> Score:
        answer = self.fitness(replace(network, takes_sequences=self.steps > 1))
        try:
            fitness = float(answer)
        except (TypeError, ValueError):
            raise OvuleError(f"the fitness must be one number, not {answer!r:.60}") from None
        return Score(_WORST if math.isnan(fitness) else min(max(-fitness, -_WORST), _WORST))

    def judge(self, network: Substrate, score: Score, settings: Settings) -> Verdict:
        """Where a fitness has luck in it the best score is the luckiest, so it is taken afresh."""
        errors = [self.score(network, 0).error]
        if errors[0] != score.error or -score.error >= self.goal:
            errors += [self.score(network, 0).error for _ in range(_FRESH_TRIES - 1)]
        error = errors[0] if len({*errors}) == 1 else fmean(errors)
        return Verdict(error, -error, -error >= self.goal)


def _sheet(shape: int | Shape, name: str) -> tuple[tuple[Column, ...], Shape | None]:
    if isinstance(shape, tuple):
        return (Column(name),), shape
    return tuple([Column(f"{name}{at + 1}") for at in range(shape)]), None
