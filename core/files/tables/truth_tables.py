"""Reading a truth table from CSV, as spreadsheets save it and as people type it."""

import re
from itertools import islice
from string import ascii_lowercase

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.tables.cells import TRUTH, label
from ovule.core.files.tables.delimited import DELIMITERS, Line, lines_of
from ovule.core.substrate import Task


class NotTruthTableError(OvuleError):
    """It may still be a data set."""


def read_truth_table(name: str, utf8: bytes) -> Task:
    """The table's last column is the target. Its rows are put in counting order."""
    delimiter = max(DELIMITERS, key=lambda each: _rows_of_values(utf8, each))
    lines = [(n, [cell.strip() for cell in cells]) for n, cells in lines_of(utf8, delimiter)]
    while lines and _is_remark(lines[-1][1]):
        lines.pop()
    used = sorted({at for _, cells in lines for at, cell in enumerate(cells) if cell})
    if len(used) > limits.TASK_COLUMNS + 1:
        raise NotTruthTableError(f"it is past the limit of {limits.TASK_COLUMNS} input columns")
    return _task(name, [(n, [it[at] if at < len(it) else "" for at in used]) for n, it in lines])


def _is_remark(cells: list[str]) -> bool:
    """One piece of text, which is not a row typed with other separators or cut short."""
    filled = [cell for cell in cells if cell]
    words = re.findall(f"[^{DELIMITERS}]+", filled[0])
    return len(filled) == 1 and sum(_value(it) is not None for it in words) < len(words) / 2


def _rows_of_values(utf8: bytes, delimiter: str) -> int:
    try:
        lines = list(islice(lines_of(utf8, delimiter), 100))
    except OvuleError:
        return 0
    return sum(_mostly_values([cell.strip() for cell in cells]) for _, cells in lines)


def _mostly_values(cells: list[str]) -> bool:
    values = [_value(cell) is not None for cell in cells if cell]
    return sum(values) > max(1, len(values) / 2)


def _value(cell: str) -> float | None:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return TRUTH.get(cell.upper())


def _task(name: str, lines: list[Line]) -> Task:
    # A lone bit marks a row of data too, so that a mistyped first row is never taken for a header.
    starts = (at for at, (_, row) in enumerate(lines) if _mostly_values(row) or {"0", "1"} & {*row})
    start = next(starts, None)
    if start is None or len(lines[start][1]) < 2:
        raise NotTruthTableError("it has no rows of inputs followed by a target, such as 0,1,1")
    start += _is_header(lines[start][1], [cells for _, cells in lines[start + 1 :]])
    plain = [*ascii_lowercase[: len(lines[start][1]) - 1], "target"]
    above = [cells for _, cells in lines[:start] if sum(map(bool, cells)) > 1]
    header = min(above, key=lambda cells: cells.count(""), default=plain)
    names = [label(cell) or default for cell, default in zip(header, plain, strict=True)]
    checked = [
        (number, [_checked(*pair, number) for pair in zip(cells, names, strict=True)])
        for number, cells in lines[start:]
    ]
    if len({tuple(row[:-1]) for _, row in checked}) > limits.TASK_ROWS:
        raise NotTruthTableError(f"the table is past the limit of {limits.TASK_ROWS:,} rows")
    table: dict[tuple[float, ...], tuple[int, float]] = {}
    for number, (*row, target) in checked:
        first, wanted = table.setdefault(tuple(row), (number, target))
        if wanted != target:
            raise OvuleError(
                f"lines {first} and {number} have the same inputs but different targets; "
                "keep one, or name the target with --target to read it as a data set"
            )
    rows = tuple(sorted(table))
    targets = tuple([table[row][1] for row in rows])
    return Task(name, tuple(names[:-1]), rows, targets, target_name=names[-1])


def _is_header(cells: list[str], rows: list[list[str]]) -> bool:
    """Whether a first row that looks like values, such as T,F,out, names the columns instead."""
    names = {cell.upper() for cell in cells}
    if not rows or "" in names or len(names) < len(cells):
        return False
    used = {cell.upper() for row in rows for cell in row}
    has_name = any(_value(cell) is None for cell in cells)
    if not names & used and all(name in TRUTH or _value(name) is None for name in names):
        return has_name or not used & TRUTH.keys()
    # It is spelled like the rows, so it may be a mistyped one, unless no row is missing.
    inputs = {tuple(map(_value, row[:-1])) for row in rows}
    is_complete = len(inputs) == 2 ** (len(cells) - 1) and set().union(*inputs) == {0, 1}
    return has_name and is_complete


def _checked(cell: str, column: str, line: int) -> float:
    value = _value(cell)
    if value is None or not 0 <= value <= 1:
        found = repr(cell[:40]) if cell else "nothing"
        raise NotTruthTableError(
            f"line {line} has {found} in the column {column[:40]!r}; "
            "write a number from 0 to 1, or true or false"
        )
    return value
