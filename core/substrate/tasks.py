"""What a substrate is asked to compute."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from string import ascii_lowercase
from types import MappingProxyType

from msgspec import Struct

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.substrate.settings import check_count


class Task(Struct, frozen=True):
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
"""The built-in tasks by name."""
