"""Which of a table's columns are predicted, which are inputs, and which would mislead."""

import shlex
import unicodedata
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.tables.cells import TRUTH, label
from ovule.core.files.tables.columns import TableColumn
from ovule.core.substrate import DataSet
from ovule.core.substrate.encoding import Column, Encoding
from ovule.core.substrate.preparation import prepared
from ovule.core.substrate.rounding import refuse_rounded, rounding_notes
from ovule.core.text import shortened

_IDS = {"id", "uid", "uuid", "index", "idx", "key"}
_SERIALS = _IDS | {"#", "no", "nr", "number", "code", "serial", "row", "case", "sample", "record"}
_DATES = {"date", "datum", "datetime", "timestamp", "fecha"}
_REMARKS = {"note", "notes", "remark", "remarks", "comment", "comments", "bemerkung", "kommentar"}
_CLASSES = {"class", "label", "category", "type", "kind", "species", "group", "klasse", "classe"}
_COUNTS = {"count", "counts", "number", "num", "n", "total", "amount", "quantity", "age", "price"}
_FEW = 20
_SAME = 0.9999
"""The correlation of a value with itself in other units, after rounding."""
_NEARLY_ALL = 0.9
"""Of the rows of a class in one-hot form. Zeros are what a row without a class turns into."""


class AllLeftOutError(OvuleError):
    """No input is left, unless one of the `doubtful` columns is kept."""

    def __init__(self, refusal: str, doubtful: Sequence[str]) -> None:
        super().__init__(f"{refusal}; pass --keep {shlex.quote(doubtful[0])} to use it anyway")
        self.doubtful = doubtful


def table_data_set(
    name: str,
    columns: list[TableColumn],
    wanted: Sequence[str],
    keep: Sequence[str],
    notes: Sequence[str],
) -> DataSet:
    """With no `wanted` columns, the last that can be predicted is. Those to `keep` are inputs."""
    chosen = dict(_named(columns, text) for text in wanted) or {_last(columns): ""}
    notes = list(notes)
    targets = _as_targets(columns, chosen, notes)
    others = [it for it in columns if it not in chosen]
    reasons = {it: f"it holds {held}" for it in others if (held := _unusable(it, targets))}
    if len(reasons) == len(others):  # A lone column that counts up is the input, not an id.
        reasons = {it: reasons[it] for it in others if _unusable(it, None)}
    if not wanted:
        passed_over = columns[columns.index(next(iter(chosen))) + 1 :]
        reasons = dict.fromkeys(passed_over, "it holds remarks") | reasons
    for target in targets:
        usable = [it for it in others if it not in reasons]
        telling = _siblings(columns, target) + _giving_away(target, usable)
        if {*usable} - {*telling}:
            gives = f"it gives {shortened(target.name)!r} away"
            reasons |= {it: gives for it in telling if it in usable}
    kept = [_kept(columns, text, others) for text in keep]
    inputs = [_as_input(it) for it in others if it in kept or it not in reasons]
    reasons = {it: reasons[it] for it in others if it in reasons}  # In the file's order.
    doubtful = tuple([it.name for it in reasons if not it.useless])
    if not inputs:
        refusal = _nothing_left(reasons)
        raise AllLeftOutError(refusal, doubtful) if doubtful else OvuleError(refusal)
    for column, reason in reasons.items():
        fate = "Kept {!r}, though {}." if column in kept else "Left out {!r}: {}."
        notes.append(fate.format(shortened(column.name), reason))
    for column in *inputs, *targets:
        if column.fault:
            raise OvuleError(column.fault)
    encoding = Encoding(tuple(map(_encoded, inputs)), tuple(map(_encoded, targets)))
    notes += rounding_notes([(it.name, it.values) for it in inputs])
    refuse_rounded([(it.name, it.values) for it in targets])
    with np.errstate(over="ignore"):
        x, y = (np.array([it.values for it in side], np.float32) for side in (inputs, targets))
    data = prepared(name, encoding, x.T.copy(), y.T.copy(), notes=notes)
    return replace(data, doubtful=doubtful)


def refuse_one_hot_ending(columns: list[TableColumn]) -> None:
    """Its last column would be predicted from the others of its kind, which teaches nothing."""
    group = _one_hot_group(columns, columns[-1]) if columns else []
    if (
        group
        and not all(_is_bit(it) for it in columns)
        and len(columns[-1].values) >= 3 * len(group)
    ):
        names = [it.name for it in group]
        options = " ".join(f"--target {shlex.quote(it)}" for it in names[:10])
        raise OvuleError(
            f"its last {len(group)} columns are one class in one-hot form; "
            f"to predict that, pass {options}{' …' * (len(names) > 10)}"
        )


def _nothing_left(reasons: dict[TableColumn, str]) -> str:
    """It names the columns that could be kept, if there are any."""
    named = [it for it in reasons if not it.useless] or list(reasons)
    causes = [f"{shortened(it.name)!r} {reasons[it].removeprefix('it ')}" for it in named[:3]]
    return ", as ".join(filter(None, ["it has no column left to learn from", " and ".join(causes)]))


def _kept(columns: list[TableColumn], text: str, others: list[TableColumn]) -> TableColumn:
    column, _ = _named(columns, text, kinds=())
    name = repr(shortened(column.name))
    if column not in others:
        raise OvuleError(f"the column {name} is what is predicted, so it cannot be an input")
    if column.useless:
        raise OvuleError(
            f"the column {name} holds {column.useless}; "
            f"an input needs numbers, or up to {limits.CLASSES} categories that repeat"
        )
    return column


def _named(
    columns: list[TableColumn], text: str, kinds: Sequence[str] = ("class", "value")
) -> tuple[TableColumn, str]:
    """The column with that name or number, and one of `kinds` if that follows a colon."""
    stem, _, ending = text.rpartition(":")
    for name, kind in [(text, ""), *[(stem, ending)] * (ending in kinds)]:
        found = [it for it in columns if it.name == name]
        found += [it for it in columns if _folded(it.name) == _folded(name)]
        found += [it for at, it in enumerate(columns, 1) if str(at) == name]
        if found:
            return found[0], kind
    names = [shortened(it.name) for it in columns]
    listed = ", ".join(names if len(names) <= 14 else [*names[:7], "…", *names[-7:]])
    raise OvuleError(f"it has no column {shortened(text)!r}; its columns are {listed}")


def _folded(name: str) -> str:
    """What is typed may differ from a heading in case, spaces, or the way accents are stored."""
    return unicodedata.normalize("NFKC", label(name)).casefold()


def _last(columns: list[TableColumn]) -> TableColumn:
    for at, column in reversed(list(enumerate(columns))):
        is_sparse_text = column.categories and len(column.known) < len(column.values) / 2
        if at and not (is_sparse_text or _unusable(column, None)):
            refuse_one_hot_ending(columns[: at + 1])
            return column
    raise OvuleError("it has no inputs followed by a column to predict; name one with --target")


def _as_targets(
    columns: list[TableColumn], chosen: dict[TableColumn, str], notes: list[str]
) -> list[TableColumn]:
    """In the order in which they were named. The columns of a one-hot class make one."""
    targets, left = [], [it for it in columns if it in chosen]
    for column, kind in chosen.items():
        if column not in left:
            continue
        if _is_one_class(group := _exclusive_neighbours(left, column)):
            targets.append(_as_one_class(group))
        else:
            group = [column]
            targets.append(_as_target(column, kind, notes))
        left = [it for it in left if it not in group]
    return targets


def _as_target(column: TableColumn, kind: str, notes: list[str]) -> TableColumn:
    name = repr(shortened(column.name))
    if column.useless:
        raise OvuleError(
            f"the column {name} holds {column.useless}; "
            f"a target needs numbers, or up to {limits.CLASSES} classes that repeat"
        )
    if column.categories:
        if kind == "value":
            raise OvuleError(f"the column {name} holds text, not values")
        return column
    values = np.where(np.isinf(column.values), np.nan, column.values)
    codes, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    is_whole = not column.unit and bool((codes % 1 == 0).all())
    is_class = kind == "class" or (not kind and is_whole and _are_codes(column, codes, counts))
    if not kind and is_whole and len(codes) > 2 and (is_class or len(codes) <= _FEW):
        read, other = (f"{len(codes)} classes", "value") if is_class else ("a value", "class")
        option = shlex.quote(f"{column.name}:{other}")
        notes.append(f"Read {name} as {read}; --target {option} reads it as a {other}.")
    if not is_class:
        return column
    indices = np.where(np.isnan(values), np.nan, np.searchsorted(codes, values))
    return replace(column, values=indices, categories=tuple([f"{it:.15g}" for it in codes]))


def _are_codes(column: TableColumn, codes: np.ndarray, counts: np.ndarray) -> bool:
    """Whether whole numbers stand for classes. Counts and ratings thin out towards an end."""
    if len(codes) <= 2:
        return True
    if len(codes) > min(limits.CLASSES, counts.sum() / 2):
        return False
    if (words := {*column.words}) & (_CLASSES | _COUNTS):
        return bool(words & _CLASSES)
    if len(codes) == 3:
        return True
    counts_up = codes[0] in (0, 1) and codes[-1] - codes[0] == len(codes) - 1
    is_even = min(counts[0], counts[-1]) >= max(3, counts.mean() / (4 if len(codes) <= 10 else 1.5))
    return bool(is_even and (counts_up or len(codes) <= 10))


def _unusable(column: TableColumn, targets: list[TableColumn] | None) -> str:
    """What it holds if that is no input. Without `targets`, only what its name and text show."""
    words, known = column.words, column.known
    if column.useless:
        return column.useless
    if column.categories and ({*words[-1:]} & _REMARKS or column.is_unnamed):
        is_sparse = len(known) < len(column.values)
        return "remarks" if is_sparse or not column.is_unnamed else ""
    if column.categories:
        is_constant = len(column.categories) == 1 and len(known) == len(column.values)
        return "one value only" if targets and is_constant else ""
    if {*words[-1:]} & _DATES:
        return "dates"
    if column.unit or (known % 1).any():
        return ""
    distinct = np.unique(known)
    is_unique = len(distinct) >= 0.9 * len(known)
    if {*words[-1:]} & _IDS and (is_unique or (len(distinct) > _FEW and words[-1] == "id")):
        return "ids"
    if is_unique and (column.is_unnamed or words == ["unnamed"] or {*words[-1:]} & _SERIALS):
        return "ids"
    return "ids" if targets and _runs_like_ids(column, distinct, targets) else ""


def _runs_like_ids(column: TableColumn, distinct: np.ndarray, targets: list[TableColumn]) -> bool:
    known = column.known
    if len(distinct) < max(len(known), _FEW / 2):
        return False
    steps, classes = np.diff(known), [it for it in targets if it.categories]
    is_quantity = 1 < known[0] < 100 or 1500 < known[0] < 2100  # Such as an age, or a year.
    if (steps > 0).all() and np.median(steps) == 1 and known[0] >= 0 and not is_quantity:
        return True
    is_sorted = (steps > 0).all() or (steps < 0).all()
    is_dense = len(known) >= _FEW and np.median(np.diff(distinct)) == 1
    in_blocks = any(np.count_nonzero(np.diff(it.known)) < len(it.categories) for it in classes)
    return bool((classes and is_dense) or (is_sorted and in_blocks))


def _giving_away(target: TableColumn, inputs: list[TableColumn]) -> list[TableColumn]:
    """The inputs that are the target again: renamed, in other units, or in one-hot form."""
    has_target = np.isfinite(target.values)
    copies, indicators = [], []
    for column in inputs:
        rows = has_target & np.isfinite(column.values)
        given, wanted = column.values[rows], target.values[rows]
        if len(given) < _FEW / 2 or given.min() == given.max() or wanted.min() == wanted.max():
            continue
        if not target.categories:
            if not column.categories and abs(np.corrcoef(given, wanted)[0, 1]) > _SAME:
                copies.append(column)
            continue
        of_class = np.full(len(target.categories), np.nan)
        of_class[wanted.astype(int)] = given
        if (of_class[wanted.astype(int)] == given).all():
            seen = of_class[~np.isnan(of_class)]
            if len({*seen}) == len(seen):
                copies.append(column)
            elif _is_bit(column):
                indicators.append(column)
    return copies + indicators * (len(indicators) >= len(target.categories) - 1)


def _siblings(columns: list[TableColumn], target: TableColumn) -> list[TableColumn]:
    """The other columns of its class in one-hot form."""
    found = [it for it in columns if it.name == target.name]
    return _one_hot_group(columns, found[0]) if found else []


def _one_hot_group(columns: list[TableColumn], member: TableColumn) -> list[TableColumn]:
    """The columns of its class. One may have been dropped, if the others' names begin alike."""
    group = _exclusive_neighbours(columns, member)
    return group if _is_one_class(group) or (group[1:] and _shared_start(group)) else []


def _exclusive_neighbours(columns: list[TableColumn], member: TableColumn) -> list[TableColumn]:
    """It and the columns of bits around it, for as long as hardly a row has two 1s."""
    if not _is_bit(member):
        return []
    at, total = columns.index(member), _ones(member).astype(int)
    first = last = at
    for places in range(at - 1, -1, -1), range(at + 1, len(columns)):
        for place in places:
            if (columns[place].values == 0).all():  # Perhaps a class that no row has.
                continue
            ones = _ones(columns[place])
            tolerated = (1 - _NEARLY_ALL) * min(ones.sum(), total.sum())
            if not _is_bit(columns[place]) or total[ones].sum() > tolerated:
                break
            first, last, total = min(first, place), max(last, place), total + ones
    return columns[first : last + 1]


def _is_one_class(group: list[TableColumn]) -> bool:
    if len(group) < 2:
        return False
    bits = np.array([_bits(it) for it in group])
    totals = bits.sum(axis=0)
    return bool(np.sum(totals == 1) > _NEARLY_ALL * np.isfinite(totals).sum())


def _shared_start(group: list[TableColumn]) -> str:
    """Such as "species_", as pandas names them."""
    start = group[0].name
    while not all(it.name.startswith(start) for it in group):
        start = start[:-1]
    return start[: max(map(start.rfind, "_.=:")) + 1]


def _as_one_class(group: list[TableColumn]) -> TableColumn:
    start = _shared_start(group)
    group = sorted(
        group, key=lambda it: (len(it.name) * it.name[len(start) :].isdecimal(), it.name)
    )
    ones = np.array([_ones(it) for it in group])
    return TableColumn(
        start[:-1] or "class",
        np.where(ones.sum(axis=0) == 1, ones.argmax(axis=0), np.nan),
        tuple([it.name[len(start) :] or it.name for it in group]),
    )


def _as_input(column: TableColumn) -> TableColumn:
    """Yes and no are 1 and 0."""
    truth = [TRUTH.get(it.upper(), {"0": 0, "1": 1}.get(it)) for it in column.categories]
    if {*truth} != {0, 1} or len(truth) != 2:
        return column
    return replace(column, values=1 - column.values if truth[0] else column.values, categories=())


def _bits(column: TableColumn) -> np.ndarray:
    return _as_input(column).values


def _ones(column: TableColumn) -> np.ndarray:
    return np.asarray(_bits(column) == 1)


def _is_bit(column: TableColumn) -> bool:
    """It may have gaps."""
    read = _as_input(column)
    return bool(not read.categories and read.known.any() and np.isin(read.known, (0, 1)).all())


def _encoded(column: TableColumn) -> Column:
    return Column(column.name, categories=column.categories)
