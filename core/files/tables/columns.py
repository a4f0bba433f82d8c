"""What each column of a table holds: numbers, categories, or nothing to learn from."""

import re
from collections import Counter
from itertools import islice

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.core import limits
from ovule.core.files.tables.cells import (
    GAPS,
    GAPS_AMONG_NUMBERS,
    TRUTH,
    is_date,
    label,
    number,
    one_spelling,
)
from ovule.core.files.tables.delimited import JOINT, Table
from ovule.core.text import shortened

_SAMPLE = 2_000  # Characters.
_FEW = 20
_MISPLACED = {
    it: re.compile(rf"[{it}](?:(?!\d{{3}}(?!\d))|(?<!\d.)|(?<=\d{{4}}.)|(?<=(?<!\d)0.))")
    for it in ".,"
}
_AS_NAN = {spelling: "nan" for gap in GAPS_AMONG_NUMBERS for spelling in (gap, gap.lower())}


class TableColumn(Struct, frozen=True, eq=False):
    name: str
    values: NDArray[np.float64]
    """Numbers, or indices into `categories`, with NaN for gaps."""
    categories: tuple[str, ...] = ()
    unit: str = ""
    is_unnamed: bool = False
    useless: str = ""
    """What it holds, if that is nothing to learn from, such as "dates"."""
    fault: str = ""
    """Why it cannot be read, which only matters if it is used."""

    @property
    def known(self) -> NDArray[np.float64]:
        return self.values[np.isfinite(self.values)]

    @property
    def words(self) -> list[str]:
        """Of its name, in lower case: PassengerId has two."""
        return re.findall(r"[^\W\d_]+|#", re.sub("([a-z])([A-Z])", r"\1 \2", self.name).lower())


def read_columns(table: Table) -> list[TableColumn]:
    """Those that have a name or hold anything."""
    marks = Counter(mark for text in table.columns for mark in _marks(text[:_SAMPLE]) - {"?"})
    usual_mark = max(marks, key=marks.__getitem__, default="")
    used = [
        (name, text)
        for name, text in zip(table.names, table.columns, strict=True)
        if name or text.strip(JOINT + " ")
    ]
    columns, taken = [], Counter[str]()
    for at, (heading, text) in enumerate(used):
        name = heading or f"column {at + 1}"
        taken[name] += 1
        name += f" ({taken[name]})" if taken[name] > 1 else ""
        is_unnamed = not heading and any(table.names)
        blank = TableColumn(name, np.empty(0), is_unnamed=is_unnamed)
        columns.append(_column(blank, text, usual_mark, table))
    return columns


def _marks(text: str) -> set[str]:
    """The decimal marks that its cells prove, but for the last, which may have been cut."""
    numbers = map(number, map(str.strip, text.split(JOINT)[:-1]))
    return {it.decimal_mark for it in numbers if it and it.decimal_mark}


def _column(column: TableColumn, text: str, usual_mark: str, table: Table) -> TableColumn:
    mark = usual_mark or ("" if table.delimiter == ";" else ".")
    first = number(text[:_SAMPLE].partition(JOINT)[0].strip())
    unit = first.unit if first else ""
    plain = _plain_numbers(_bare(text, unit, usual_mark), mark)
    if plain is not None and (not unit or text.count(unit) > len(plain) / 2):
        useless = "nothing" if np.isnan(plain).all() else ""
        return replace(column, values=plain, unit=unit, useless=useless)
    cells = [cell.strip() for cell in text.split(JOINT)]
    counts = Counter(cells)
    filled = [cell for cell in counts if cell.upper() not in GAPS_AMONG_NUMBERS]
    if not filled:
        return replace(column, values=np.full(len(cells), np.nan), useless="nothing")
    sample = list(islice(filled, 100))
    if sum(map(is_date, sample)) > len(sample) / 2:
        return replace(column, values=np.full(len(cells), np.nan), useless="dates")
    if len(filled) < _FEW and all(it.upper() in TRUTH or it in ("0", "1") for it in filled):
        truth = {it: TRUTH.get(it.upper(), float(it == "1")) for it in filled}
        spelling = {truth[it]: it for it in sorted(filled, key=counts.__getitem__)}
        if len(spelling) == 2:
            meanings = {cell: spelling[value] for cell, value in truth.items()}
            return _coded(column, cells, meanings)
    if any(map(number, sample)):
        numbers = _numbers(column, cells, {it: counts[it] for it in filled}, usual_mark, table)
        if numbers:
            return numbers
    return _text(column, cells, counts)


def _bare(text: str, unit: str, mark: str) -> str:
    """Without the unit, and without separators of thousands if all of them are well placed."""
    if unit:
        fenced = JOINT + text + JOINT
        text = fenced.replace(unit + JOINT, JOINT).replace(JOINT + unit, JOINT)[1:-1]
    thousands = {".": ",", ",": "."}.get(mark)
    if thousands and thousands in text and not _MISPLACED[thousands].search(text):
        return text.replace(thousands, "")
    return text


def _plain_numbers(text: str, mark: str) -> NDArray[np.float64] | None:
    """The quick way, for the usual column: digits, one kind of decimal mark, and gaps."""
    if "_" in text or ("." in text and mark != ".") or ("," in text and mark != ","):
        return None
    cells = text.replace(",", ".").split(JOINT)
    for spelled in cells, map(_AS_NAN.get, cells, cells):
        try:
            return np.fromiter(map(float, spelled), np.float64, len(cells))
        except ValueError:
            continue
    return None


def _numbers(
    column: TableColumn, cells: list[str], counts: dict[str, int], usual_mark: str, table: Table
) -> TableColumn | None:
    """None if it is a column of text."""
    found = {cell: it for cell in counts if (it := number(cell))}
    units = Counter[str]()
    for cell, it in found.items():
        units[it.unit.lower().removesuffix("s")] += counts[cell]
    usual = max(units, key=units.__getitem__, default="")
    strays = [
        cell
        for cell in counts
        if cell not in found or found[cell].unit.lower().removesuffix("s") not in ("", usual)
    ]
    stray_rows, rows = sum(counts[cell] for cell in strays), sum(counts.values())
    is_mixed_units = len(counts) > _FEW and len(found) == len(counts) and len(units) <= 4
    if not is_mixed_units and (
        stray_rows >= rows / 2
        or (len(counts) <= _FEW and stray_rows > max(2, rows / 100))  # Such as 1, 2, 3+.
        or (len(strays) > _FEW / 2 and stray_rows > rows / 20)  # Such as codes.
    ):
        return None

    def fault(cell: str, advice: str) -> str:
        where = f"line {table.lines[cells.index(cell)]} has {shortened(cell)!r}"
        return f"{where} in the column {shortened(column.name)!r}{advice}"

    faults = [
        fault(it, "; use one unit" if it in found else "; write a number, or leave it empty")
        for it in strays[:1]
    ]
    proved = {it.decimal_mark for it in found.values()} & {".", ","}
    if either := [cell for cell, it in found.items() if it.decimal_mark == "?"]:
        mark = proved.pop() if len(proved) == 1 else usual_mark
        own = "," if "," in either[0] else "."
        if not mark and table.delimiter != "," and (own == "," or table.delimiter == ";"):
            mark = own
            if any(it.decimal_mark != "?" and abs(it.value) >= 100 for it in found.values()):
                faults.append(fault(either[0], ", which can be read two ways; write no thousands"))
        found |= {cell: it for cell in either if (it := number(cell, mark or "."))}
    meanings = {cell: it.value for cell, it in found.items()}
    values = np.array([meanings.get(cell, np.nan) for cell in cells])
    unit = next((it.unit for it in found.values() if it.unit and usual), "")
    return replace(column, values=values, unit=unit, fault="".join(faults[:1]))


def _text(column: TableColumn, cells: list[str], counts: Counter[str]) -> TableColumn:
    filled = [cell for cell, _ in counts.most_common() if cell.upper() not in GAPS]
    spellings: dict[str, str] = {}
    meanings = {}
    for cell in filled[: 4 * limits.CLASSES]:
        text = label(cell)
        meanings[cell] = spellings.setdefault(one_spelling(text), text)
    rows = sum(counts[cell] for cell in filled)
    if len(filled) > len(meanings) or len(spellings) > min(limits.CLASSES, max(2, rows / 2)):
        return replace(column, values=np.full(len(cells), np.nan), useless="names or remarks")
    return _coded(column, cells, meanings)


def _coded(column: TableColumn, cells: list[str], meanings: dict[str, str]) -> TableColumn:
    categories = sorted({*meanings.values()})
    index = {category: at for at, category in enumerate(categories)}
    codes = {cell: index[meaning] for cell, meaning in meanings.items()}
    values = np.array([codes.get(cell, np.nan) for cell in cells], np.float64)
    return replace(column, values=values, categories=tuple(categories))
