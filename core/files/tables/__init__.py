"""Opening a file of rows as a truth table or a data set. docs/tasks.md gives the rules.

`delimited` splits text into columns, `columns` reads their `cells`, and `column_roles` chooses the
inputs and targets. `truth_tables` and `arrays` read the other two kinds of file.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files import suffixes
from ovule.core.files.disk import AnyPath, blaming, read_limited
from ovule.core.files.tables.arrays import read_arrays
from ovule.core.files.tables.cells import label
from ovule.core.files.tables.column_roles import refuse_one_hot_ending, table_data_set
from ovule.core.files.tables.columns import read_columns
from ovule.core.files.tables.delimited import read_table
from ovule.core.files.tables.truth_tables import NotTruthTableError, read_truth_table
from ovule.core.substrate import DataSet, Task
from ovule.core.text import decoded, printable

_FEW_LINES = 10


def load_task(
    path: AnyPath, targets: Sequence[str] = (), keep: Sequence[str] = ()
) -> Task | DataSet:
    """`targets` names the columns to predict, and `keep` inputs that must not be left out.

    Either makes any table a data set.
    """
    name, targets, keep = label(printable(Path(path).stem)), _listed(targets), _listed(keep)
    with blaming(path):
        if _is_arrays(path):
            if targets or keep:
                raise OvuleError("an .npz file has no columns to choose from; its y is the target")
            return read_arrays(name, path)
        utf8, characters = _text(path)
        if not targets and not keep and characters <= limits.TABLE_CHARACTERS:
            return _truth_table_or_data_set(name, utf8)
        return _data_set(name, utf8, targets, keep)


def columns_of(path: AnyPath) -> tuple[str, ...]:
    """The columns that could be targets, in the file's order. An .npz file has none."""
    if _is_arrays(path):
        return ()
    with blaming(path):
        return tuple([it.name for it in read_columns(read_table(_text(path)[0])) if not it.useless])


def _listed(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _is_arrays(path: AnyPath) -> bool:
    return Path(path).suffix.lower() in suffixes.ARRAYS


def _text(path: AnyPath) -> tuple[bytes, int]:
    """As UTF-8, which takes a quarter of the memory of a text stream, and its length."""
    text = decoded(read_limited(path, limits.DATA_BYTES)).removesuffix("\x1a")
    if "\0" in text:
        raise OvuleError("it is not text; save the table as CSV")
    return text.encode(), len(text)


def _data_set(name: str, utf8: bytes, targets: Sequence[str], keep: Sequence[str]) -> DataSet:
    table = read_table(utf8)
    return table_data_set(name, read_columns(table), targets, keep, table.notes)


def _truth_table_or_data_set(name: str, utf8: bytes) -> Task | DataSet:
    try:
        task = read_truth_table(name, utf8)
    except NotTruthTableError:
        if _is_mistyped_truth_table(utf8):
            raise
        return _data_set(name, utf8, (), ())
    columns = []
    with suppress(OvuleError):  # A truth table may be too small to be read in any other way.
        columns = read_columns(read_table(utf8))
    refuse_one_hot_ending(columns)
    return task


def _is_mistyped_truth_table(utf8: bytes) -> bool:
    """Too small to be a data set, and mostly bits."""
    if len([*filter(bytes.strip, utf8.splitlines())]) > _FEW_LINES:
        return False
    with suppress(OvuleError):
        columns = read_columns(read_table(utf8))
        values = np.array([it.values for it in columns if len(it.categories) < 3])
        return bool(np.isin(values, (0, 1)).sum() >= values.size / 2)
    return True
