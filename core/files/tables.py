"""Reading a truth table from CSV, as spreadsheets save it and as people type it."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from string import ascii_lowercase

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, blaming, read_limited
from ovule.core.substrate import Task
from ovule.core.text import decoded, printable

_TRUTH_WORDS = (
    "TRUE/FALSE T/F YES/NO ON/OFF WAHR/FALSCH VRAI/FAUX VERDADERO/FALSO VERDADEIRO/FALSO "
    "VERO/FALSO CERT/FALS WAAR/ONWAAR SANT/FALSKT SAND/FALSK SANN/USANN TOSI/EPÄTOSI PRAWDA/FAŁSZ "
    "PRAVDA/NEPRAVDA IGAZ/HAMIS DOĞRU/YANLIŞ ИСТИНА/ЛОЖЬ ІСТИНА/ХИБНІСТЬ ΑΛΗΘΕΣ/ΨΕΥΔΕΣ "
    "PRAWDA/FA£SZ"  # The same bytes: one letter is too little to tell the Polish code page by.
)
"""As people type them, and as spreadsheets write them in their own language."""
_WORDS = {
    word: value
    for pair in _TRUTH_WORDS.split()
    for word, value in zip(pair.split("/"), (1.0, 0.0), strict=True)
}
_DELIMITERS = ";\t,| "  # In order of preference: commas and spaces also occur inside cells.

_Line = tuple[int, list[str]]


def columns_of(path: AnyPath) -> tuple[str, ...]:
    """The names that `load_task` takes as targets, in the file's order."""
    task = load_task(path)
    return (*task.columns, task.target_name)


def load_task(path: AnyPath, targets: Sequence[str] = ()) -> Task:
    """The table's last column is the target. Its rows are put in counting order."""
    with blaming(path):
        return _task(printable(Path(path).stem), _lines(decoded(read_limited(path))))


def _lines(text: str) -> list[_Line]:
    """The lines that hold anything, without the columns that hold nothing."""
    if len(text) > limits.TABLE_CHARACTERS:
        raise OvuleError(f"the table is past the limit of {limits.TABLE_CHARACTERS:,} characters")
    if "\0" in text:
        raise OvuleError("it is not text; save the table as CSV")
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
    return sum(_mostly_values(cells) for _, cells in lines[:100])


def _mostly_values(cells: list[str]) -> bool:
    values = [_value(cell) is not None for cell in cells if cell]
    return sum(values) > max(1, len(values) / 2)


def _value(cell: str) -> float | None:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return _WORDS.get(cell.upper())


def _task(name: str, lines: list[_Line]) -> Task:
    # A lone bit marks a row of data too, so that a mistyped first row is never taken for a header.
    starts = (at for at, (_, row) in enumerate(lines) if _mostly_values(row) or {"0", "1"} & {*row})
    start = next(starts, None)
    if start is None or len(lines[start][1]) < 2:
        raise OvuleError("it has no rows of inputs followed by a target, such as 0,1,1")
    start += _is_header(lines[start][1], [cells for _, cells in lines[start + 1 :]])
    plain = [*ascii_lowercase[: len(lines[start][1]) - 1], "target"]
    above = [cells for _, cells in lines[:start] if sum(map(bool, cells)) > 1]
    header = min(above, key=lambda cells: cells.count(""), default=plain)
    names = [_label(cell) or default for cell, default in zip(header, plain, strict=True)]
    table: dict[tuple[float, ...], tuple[int, float]] = {}
    for number, cells in lines[start:]:
        *row, target = [_checked(*pair, number) for pair in zip(cells, names, strict=True)]
        first, wanted = table.setdefault(tuple(row), (number, target))
        if wanted != target:
            raise OvuleError(
                f"lines {first} and {number} have the same inputs but different targets; "
                "keep one, and check that the target is the last column"
            )
    rows = tuple(sorted(table))
    targets = tuple([table[row][1] for row in rows])
    return Task(_label(name), tuple(names[:-1]), rows, targets, target_name=names[-1])


def _is_header(cells: list[str], rows: list[list[str]]) -> bool:
    """Whether a first row that looks like values, such as T,F,out, names the columns instead."""
    names = {cell.upper() for cell in cells}
    if not rows or "" in names or len(names) < len(cells):
        return False
    used = {cell.upper() for row in rows for cell in row}
    has_name = any(_value(cell) is None for cell in cells)
    if not names & used and all(name in _WORDS or _value(name) is None for name in names):
        return has_name or not used & _WORDS.keys()
    # It is spelled like the rows, so it may be a mistyped one, unless no row is missing.
    inputs = {tuple(map(_value, row[:-1])) for row in rows}
    is_complete = len(inputs) == 2 ** (len(cells) - 1) and set().union(*inputs) == {0, 1}
    return has_name and is_complete


def _label(text: str) -> str:
    """On one line, and without characters that would steer a terminal."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _checked(cell: str, column: str, line: int) -> float:
    value = _value(cell)
    if value is None or not 0 <= value <= 1:
        found = repr(cell[:40]) if cell else "nothing"
        raise OvuleError(
            f"line {line} has {found} in the column {column[:40]!r}; "
            "write a number from 0 to 1, or true or false"
        )
    return value
