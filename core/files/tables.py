"""Reading a truth table from CSV, as spreadsheets save it and as people type it."""

import csv
import io
from pathlib import Path

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, blaming, read_limited
from ovule.core.substrate import Task

_WORDS = {
    **dict.fromkeys(("true", "t", "yes", "y", "on"), 1.0),
    **dict.fromkeys(("false", "f", "no", "n", "off"), 0.0),
}
_DELIMITERS = ";\t,| "  # In order of preference: commas and spaces also occur inside cells.

_Line = tuple[int, list[str]]


def load_task(path: AnyPath) -> Task:
    """The table's last column is the target. Its rows are put in counting order."""
    with blaming(path):
        try:
            text = read_limited(path).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise OvuleError("it is not UTF-8 text; save it as CSV UTF-8") from None
        return _task(Path(path).stem, _lines(text))


def _lines(text: str) -> list[_Line]:
    """The lines that hold anything, without the columns that hold nothing."""
    if len(text) > limits.TABLE_CHARACTERS:
        raise OvuleError(f"the table is past the limit of {limits.TABLE_CHARACTERS:,} characters")
    lines = max((_split(text, delimiter) for delimiter in _DELIMITERS), key=_rows_of_values)
    used = sorted({at for _, cells in lines for at, cell in enumerate(cells) if cell})
    if len(used) > limits.TASK_COLUMNS + 1:
        raise OvuleError(f"the table is past the limit of {limits.TASK_COLUMNS} input columns")
    return [(n, [cells[at] if at < len(cells) else "" for at in used]) for n, cells in lines]


def _split(text: str, delimiter: str) -> list[_Line]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise OvuleError(f"line {reader.line_num} is not CSV: {error}") from None
    return [(number, cells) for number, cells in lines if any(cells)]


def _rows_of_values(lines: list[_Line]) -> int:
    filled = ([cell for cell in cells if cell] for _, cells in lines[:100])
    return sum(len(cells) > 1 and None not in map(_value, cells) for cells in filled)


def _value(cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return _WORDS.get(cell.lower())


def _task(name: str, lines: list[_Line]) -> Task:
    start = next((at for at, (_, cells) in enumerate(lines) if _is_data(cells)), None)
    if start is None:
        raise OvuleError("it has no rows of inputs followed by a target, such as 0,1,1")
    above = [cells for _, cells in lines[:start] if sum(map(bool, cells)) > 1]
    width = len(lines[start][1])
    header = above[-1] if above else [""] * width
    defaults = [*"abcdefghijklmnopqrstuvwxyz"[: width - 1], "target"]
    *columns, target = [given or default for given, default in zip(header, defaults, strict=True)]
    table = sorted(_row(line, [*columns, target]) for line in lines[start:])
    rows, targets = tuple(row[:-1] for row in table), tuple(row[-1] for row in table)
    return Task(name, tuple(columns), rows, targets, target_name=target)


def _is_data(cells: list[str]) -> bool:
    values = [_value(cell) is not None for cell in cells if cell]
    return len(values) > 1 and 2 * sum(values) > len(values)


def _row(line: _Line, names: list[str]) -> tuple[float, ...]:
    number, cells = line
    values = []
    for name, cell in zip(names, cells, strict=True):
        value = _value(cell)
        if value is None or not 0 <= value <= 1:
            found = repr(cell[:40]) if cell else "nothing"
            raise OvuleError(
                f"line {number} has {found} in the column {name[:40]!r}; "
                "write a number from 0 to 1, or true or false"
            )
        values.append(value)
    return tuple(values)
