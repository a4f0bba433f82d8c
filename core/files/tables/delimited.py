"""Splitting the text of a table into named columns, past titles, units and totals."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple, TypeAlias

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.tables.cells import GAPS_AMONG_NUMBERS, is_value, label
from ovule.core.substrate.preparation import check_size
from ovule.core.text import counted

Line: TypeAlias = tuple[int, list[str]]
"""Its number in the file, and its cells."""

DELIMITERS = ";\t,| "  # In order of preference: commas and spaces also occur inside cells.
JOINT = "\0"

_HEAD_LINES, _HEAD_BYTES = 200, 2**18
_CELLS_AT_ONCE = 20_000
_LAST_LINES = 8
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|mean|average|avg|median|mittelwert|moyenne):?",
    re.IGNORECASE,
)


class Table(NamedTuple):
    names: list[str]
    """Empty where the header has none."""
    columns: list[str]
    """Each column's cells with `JOINT` between them: a string each would take far more memory."""
    lines: list[int]
    """Each row's line in the file."""
    delimiter: str
    notes: list[str]


def lines_of(utf8: bytes, delimiter: str) -> Iterator[Line]:
    """The lines that hold anything."""
    text = io.TextIOWrapper(io.BytesIO(utf8), "utf-8", "replace")
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield reader.line_num, cells
    except csv.Error as error:
        raise OvuleError(f"line {reader.line_num} is not CSV: {error}") from None


def read_table(utf8: bytes) -> Table:
    delimiter = max(DELIMITERS, key=lambda each: _evenness(utf8[:_HEAD_BYTES], each))
    lines = lines_of(utf8, delimiter)
    head = [(n, _trimmed(cells)) for n, cells in islice(lines, _HEAD_LINES)]
    header, start = _header([cells for _, cells in head])
    width = max(len(header), Counter(len(cells) for _, cells in head[start:]).most_common()[0][0])
    if width > 2 * limits.DATA_COLUMNS:
        raise OvuleError(f"the table is past the limit of {limits.DATA_COLUMNS:,} columns")
    line_count = max(utf8.count(b"\n"), utf8.count(b"\r"))
    check_size(line_count + 1 - head[start][0], width - 1)
    names = [*header, *[""] * (width - len(header))]
    skipped: list[int] = []
    rows = _rows(_with_closed_quotes(chain(head[start:], lines), delimiter, width), names, skipped)
    pieces: list[list[str]] = [[] for _ in names]
    numbers: list[int] = []
    while block := list(islice(rows, _CELLS_AT_ONCE // width)):
        numbers += [number for number, _ in block]
        for piece, cells in zip(pieces, zip(*[it for _, it in block], strict=True), strict=True):
            piece.append(JOINT.join(cells))
    if not numbers:
        raise OvuleError("it has no rows of inputs followed by a target")
    columns = [JOINT.join(pieces.pop(0)) for _ in names]
    if 0 < len(header) == width - 1 and len({*columns[0].split(JOINT)}) == len(numbers):
        names = ["", *header]  # R names its rows, and gives that column no heading.
    notes = [
        f"Left out {counted(len(skipped), 'line')} of headings, totals or remarks, "
        f"from line {first}."
        for first in skipped[:1]
    ]
    return Table(list(map(label, names)), columns, numbers, delimiter, notes)


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while not cells[-1]:
        cells.pop()
    return cells


def _evenness(head: bytes, delimiter: str) -> float:
    """How many lines it splits into the same number of cells."""
    try:
        rows = [cells for _, cells in islice(lines_of(head, delimiter), _HEAD_LINES)]
    except OvuleError:
        return 0
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    count = max(widths.values(), default=0)
    return count / 2 if delimiter == " " else count


def _header(rows: list[list[str]]) -> tuple[list[str], int]:
    """The columns' names, or none, and where the data starts."""
    filled = [sum(map(bool, cells)) for cells in rows]
    usual = sorted(filled[len(rows) // 2 :] or [0])[len(rows) // 4]
    full = [at for at, cells in enumerate(rows) if filled[at] > max(1, usual / 2)]
    if len(full) < 2:
        raise OvuleError("it has no rows of inputs followed by a target")
    body = [rows[at] for at in full[len(full) // 2 :]]
    numeric = [at for at in range(max(map(len, body))) if _is_numeric(_column(body, at))]

    def words(row: list[str]) -> int:
        cells = [row[at] for at in numeric if at < len(row)]
        return sum(not is_value(it) and it.upper() not in GAPS_AMONG_NUMBERS for it in cells)

    def values(row: list[str]) -> int:
        return sum(is_value(row[at]) for at in numeric if at < len(row))

    start = next((at for at in full if values(rows[at]) > words(rows[at])), full[0])
    if above := [at for at in full if at < start]:
        best = max(above, key=lambda at: len({*rows[at]} - {""}))
        after = (at for at in range(best + 1, start) if values(rows[at]) > words(rows[at]))
        return rows[best], next(after, start)
    first, rest = rows[start], rows[start + 1 :]
    if words(first) or _counts_up(first) or _is_unlike(first, rest, numeric):
        return first, start + 1
    return [], start


def _column(rows: list[list[str]], at: int) -> list[str]:
    return [cells[at] for cells in rows if at < len(cells)]


def _is_numeric(cells: list[str]) -> bool:
    filled = [cell for cell in cells[:20] if cell.upper() not in GAPS_AMONG_NUMBERS]
    return sum(map(is_value, filled)) > len(filled) / 2


def _counts_up(cells: list[str]) -> bool:
    """As pandas names columns that have no names."""
    named = [cell for cell in cells if cell]
    return len(named) > 2 and named == list(map(str, range(len(named))))


def _is_unlike(first: list[str], rows: list[list[str]], numeric: list[int]) -> bool:
    """Whether its text is in none of the columns whose other cells repeat."""
    texts = [(cell, _column(rows, at)) for at, cell in enumerate(first) if at not in numeric]
    is_new = [cell not in cells for cell, cells in texts if len({*cells}) <= len(cells) / 2]
    return all(is_new) and bool(is_new or not numeric)


def _with_closed_quotes(lines: Iterator[Line], delimiter: str, width: int) -> Iterator[Line]:
    """A quote that is left open would silently make one cell of the rows that follow."""
    last = 0
    for number, cells in lines:
        if number > last + 1:
            inside = [line for cell in cells for line in cell.split("\n")[1:]]
            if sum(line.count(delimiter) == width - 1 for line in inside) > len(inside) / 2:
                first = number - len(inside) + cells[-1].endswith("\n")
                raise OvuleError(f"line {first} opens a quote that it does not close")
        last = number
        yield number, cells


def _rows(lines: Iterator[Line], names: list[str], skipped: list[int]) -> Iterator[Line]:
    """The rows of data, all of one width. The numbers of other lines are added to `skipped`."""
    width, waiting = len(names), list[Line]()
    for number, cells in lines:
        if len(cells) != width:
            is_comment = cells[0].startswith("#")
            if not is_comment and any(map(str.strip, cells[width:])):
                raise OvuleError(
                    f"line {number} has {len(_trimmed(cells))} cells, but the table has {width} "
                    "columns; name every column, and put quotes around cells that hold a separator"
                )
            cells = [*cells[: 1 if is_comment else width], *[""] * width][:width]
        is_remark = width > 2 and cells.count("") == width - 1 and not is_value("".join(cells))
        if is_remark or (cells[0].strip() == names[0] and [*map(str.strip, cells)] == names):
            skipped.append(number)
            continue
        waiting.append((number, cells))
        if len(waiting) > 2 * _LAST_LINES:
            yield waiting.pop(0)
    uses = Counter(cell.strip() for _, cells in waiting for cell in cells)  # A class repeats.
    for at, (number, cells) in enumerate(waiting):
        words = [cell for cell in map(str.strip, cells) if cell and not is_value(cell)]
        is_summary = len(words) == 1 and _SUMMARY.fullmatch(words[0]) and uses[words[0]] == 1
        if is_summary and at >= len(waiting) // 2:
            skipped.append(number)
        else:
            yield number, cells
