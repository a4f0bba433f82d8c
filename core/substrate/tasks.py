"""Truth tables: tasks small enough that every row is shown, and must be right."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import product
from string import ascii_lowercase
from types import MappingProxyType

import numpy as np
from msgspec import Struct

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.substrate.batches import answers_of
from ovule.core.substrate.decoding import Numbers, Substrate, decode
from ovule.core.substrate.encoding import Column, Encoding
from ovule.core.substrate.individual import Individual
from ovule.core.substrate.problems import Examples, Score, Verdict
from ovule.core.substrate.settings import Settings, check_count
from ovule.core.substrate.stopping import Check, carry_on


class Task(Struct, frozen=True, dict=True):
    """Rows of inputs, each with a target from 0 to 1. `columns` names a row's values.

    With several `steps` a row is shown in that many equal pieces, and the last answer counts.
    """

    name: str
    columns: tuple[str, ...]
    rows: tuple[tuple[float, ...], ...]
    targets: tuple[float, ...]
    steps: int = 1
    target_name: str = "target"

    def __post_init__(self) -> None:
        check_count("the number of input columns", len(self.columns), 1, limits.TASK_COLUMNS)
        check_count("the number of rows", len(self.rows), 1, limits.TASK_ROWS)
        check_count("steps", self.steps, 1, len(self.columns))
        if len(self.columns) % self.steps:
            raise OvuleError(f"{len(self.columns)} columns do not divide into {self.steps} steps")
        if len(self.targets) != len(self.rows):
            raise OvuleError(f"there are {len(self.rows)} rows but {len(self.targets)} targets")
        for row, target in zip(self.rows, self.targets, strict=True):
            if len(row) != len(self.columns) or not all(0 <= value <= 1 for value in row):
                raise OvuleError(f"the row {row} must be {len(self.columns)} numbers from 0 to 1")
            if not 0 <= target <= 1:
                raise OvuleError(f"the target of the row {row} must be from 0 to 1, not {target}")

    @property
    def inputs(self) -> int:
        """The number of input neurons."""
        return len(self.columns) // self.steps

    @property
    def measure(self) -> str:
        return "squared error"

    @cached_property
    def encoding(self) -> Encoding:
        columns = tuple(map(Column, self.columns))
        return Encoding(columns, (Column(self.target_name),), steps=self.steps, bits=True)

    @cached_property
    def examples(self) -> Examples:
        rows, targets = self._arrays
        return Examples(rows.astype(np.float32), targets.astype(np.float32)[:, None], (1,))

    def score(self, network: Substrate, seed: int) -> Score:
        return self._scores(network.neurons(self._arrays[0])[-1:].copy())[0]

    def scores(self, population: Sequence[Individual], check: Check = carry_on) -> list[Score]:
        """The `score` of each member of a generation of the paper's scheme."""
        return self._scores(answers_of(population, self._arrays[0], check))

    def judge(self, network: Substrate, score: Score, settings: Settings) -> Verdict:
        return self.verdict(score, settings)

    def verdict(self, score: Score, settings: Settings) -> Verdict:
        return Verdict(score.error, score.error, score.error < settings.solved_below)

    def _scores(self, outputs: Numbers) -> list[Score]:
        misses = abs(outputs - self._arrays[1])
        return list(map(Score, np.vecdot(misses, misses).tolist(), outputs, misses))

    @cached_property
    def _arrays(self) -> tuple[Numbers, Numbers]:
        return np.array(self.rows, np.float64), np.array(self.targets, np.float64)


def assess(individual: Individual, task: Task) -> tuple[tuple[float, ...], float]:
    """Its output for each of the task's rows, and their sum of squared errors."""
    outputs = decode(individual)(task.rows)[:, 0]
    misses = outputs - task.targets
    return tuple(outputs.tolist()), float(misses.dot(misses))


def task_from_function(
    function: Callable[..., float],
    columns: int | Sequence[str],
    *,
    rows: Iterable[Sequence[float]] | None = None,
    steps: int = 1,
    name: str | None = None,
) -> Task:
    """The table of `function(*row)`, by default over all rows of bits in counting order."""
    count = columns if isinstance(columns, int) else len(columns)
    check_count("the number of input columns", count, 1, limits.TASK_COLUMNS)
    names = ascii_lowercase[:count] if isinstance(columns, int) else columns
    if rows is None:
        check_count("the number of rows", 2**count, 1, limits.TASK_ROWS)
        rows = product((0, 1), repeat=count)
    table = list(rows)
    return Task(
        name or str(getattr(function, "__name__", "function")),
        tuple(names),
        tuple([tuple(map(float, row)) for row in table]),
        tuple([_target(function(*row), row) for row in table]),
        steps,
    )


def _target(answer: float, row: Sequence[float]) -> float:
    try:
        return float(answer)
    except (TypeError, ValueError):
        raise OvuleError(f"the function gives {answer!r} for {row}, not a number") from None


def _parity(*bits: int) -> int:
    return sum(bits) % 2


TASKS = MappingProxyType(
    {
        task.name: task
        for task in (
            task_from_function(_parity, 2, name="xor"),
            task_from_function(_parity, 3, name="parity3"),
            task_from_function(_parity, 4, name="parity4"),
            task_from_function(_parity, ("first", "second"), steps=2, name="sequence"),
        )
    }
)
"""The built-in truth tables by name."""
