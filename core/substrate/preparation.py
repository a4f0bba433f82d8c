"""From arrays to a data set: what to predict, and how to scale it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.rendering.lanes import Floats
from ovule.core.substrate.datasets import FEW_ROWS, DataSet, Mask
from ovule.core.substrate.encoding import Column, Encoding
from ovule.core.substrate.rounding import refuse_rounded, rounding_notes
from ovule.core.substrate.splitting import rows_to_hold_back
from ovule.core.text import counted, shortened

_ROWS_MEASURED = 5_000
_FAR_OFF = 20
"""Times the range of a column's middle eight tenths."""
_NO_LABEL = "", "nan", "<NA>"
"""What a gap turns into in an array of text."""
_MOSTLY = 0.9


def data_set(
    x: ArrayLike,
    y: ArrayLike,
    name: str = "data",
    held_back: ArrayLike | None = None,
    *,
    columns: Sequence[str] | None = None,
    targets: Sequence[str] | None = None,
) -> DataSet:
    """`x` is (n, features) or (n, rows, columns), with NaN for gaps.

    In `y`, integers and text are classes, one-hot maps ask for a cell, and other floats are values.
    `columns` and `targets` name them, if a data frame does not. `held_back` is true for some rows.
    """
    given, wanted = _array(x, "x"), _array(y, "y")
    check_shapes(given.shape, wanted.shape)
    inputs, notes = _floats(given, "x"), []
    if inputs.ndim == 3:
        encoding = Encoding((Column("x"),), (), inputs.shape[1:])
    else:
        inputs = inputs.reshape(len(inputs), -1)
        names = _names(x, columns, "x", inputs.shape[1])
        encoding = Encoding(tuple(map(Column, names)), ())
        notes += rounding_notes(zip(names, given.reshape(inputs.shape).T, strict=True))
    table = wanted.reshape(len(wanted), -1)
    if wanted.ndim == 3:
        table = _floats(table, "y")
        picks_cell = is_one_hot(table)
        encoding = replace(
            encoding,
            targets=(Column("cell" if picks_cell else "y"),),
            output_map=wanted.shape[1:],
            picks_cell=picks_cell,
        )
        table = table.argmax(axis=1)[:, None].astype(np.float32) if picks_cell else table
    else:
        if table.dtype.kind == "f" and _resemble_classes(table):
            notes.append("Read y as values, since it holds floats; integers are read as classes.")
        found, table = _targets(table, _names(y, targets, "y", table.shape[1]))
        encoding = replace(encoding, targets=found)
    return prepared(name, encoding, inputs, table, held_back, notes)


def check_shapes(x: tuple[int, ...], y: tuple[int, ...]) -> None:
    """Readers call this before they read the cells, to refuse quickly."""
    for name, shape in ("x", x), ("y", y):
        if not 1 <= len(shape) <= 3 or 0 in shape:
            advice = "; average images over their colour channels" * (len(shape) == 4)
            raise OvuleError(
                f"{name} must have the shape (n,), (n, columns) or (n, rows, columns), "
                f"not {shape}{advice}"
            )
        if len(shape) == 3 and max(shape[1:]) > limits.IMAGE_SIDE:
            side = limits.IMAGE_SIDE
            raise OvuleError(f"the images of {name} are past the limit of {side} × {side}")
        if len(shape) == 2 and shape[1] > limits.DATA_COLUMNS:
            raise OvuleError(f"{name} is past the limit of {limits.DATA_COLUMNS:,} columns")
        check_size(shape[0], math.prod(shape[1:]))
    if x[0] != y[0]:
        raise OvuleError(f"x has {counted(x[0], 'row')} but y has {y[0]:,}")


def check_size(rows: int, columns: int) -> None:
    if rows > limits.DATA_ROWS:
        raise OvuleError(f"the data is past the limit of {limits.DATA_ROWS:,} rows")
    if rows * columns > limits.DATA_CELLS:
        raise OvuleError(f"the data is past the limit of {limits.DATA_CELLS:,} cells")


def is_one_hot(table: NDArray[Any]) -> bool:
    """Whether each row is a single 1 among zeros."""
    ones = (table == 1).sum(axis=1)
    return bool(table.shape[1] > 1 and (ones == 1).all() and np.count_nonzero(table) == len(table))


def prepared(
    name: str,
    encoding: Encoding,
    x: Floats,
    y: Floats,
    held_back: ArrayLike | None = None,
    notes: Sequence[str] = (),
) -> DataSet:
    """Split and scaled, given an encoding without scales. It takes `x` over and may change it."""
    neurons = math.prod(encoding.input_shape)
    if neurons > limits.DATA_COLUMNS and not encoding.image:
        raise OvuleError(
            f"the inputs are past the limit of {limits.DATA_COLUMNS:,} columns, "
            "where a column of text counts once for each of its values"
        )
    check_size(len(x), neurons)
    held = None if held_back is None else np.array(held_back)
    if held is not None and (held.dtype != bool or held.shape != (len(x),)):
        raise OvuleError(f"held_back must be true or false for each of the {len(x):,} rows")
    notes, is_known = list(notes), np.isfinite(y).all(axis=1)
    if not is_known.any():
        raise OvuleError("no row has anything to predict")
    if not is_known.all():
        notes.append(f"Left out {counted(int((~is_known).sum()), 'row')} with no target.")
        x, y, held = x[is_known], y[is_known], None if held is None else held[is_known]
    notes += _mark_gaps(x)
    _check_targets(encoding, y)
    notes += _far_off(encoding, x, y)
    held = rows_to_hold_back(x, y, encoding) if held is None else held
    if held.all() or not held.any():
        raise OvuleError("some rows must be held back, and some left to learn from")
    for column, values in zip(encoding.targets, y.T, strict=False):
        notes += _class_notes(column, values.astype(int), held) if column.categories else []
    data = DataSet(name, _scaled(encoding, x, y, ~held), x, y, held)
    if data.different_held_back < FEW_ROWS:
        rows = counted(data.different_held_back, "different row")
        notes.append(f"With {rows} held back, figures are rough.")
    return replace(data, notes=tuple(notes))


def _array(values: ArrayLike, name: str) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError:
        raise OvuleError(f"the rows of {name} must all have one shape") from None


def _floats(values: NDArray[Any], name: str) -> Floats:
    if values.dtype.kind in "cmMV":
        raise OvuleError(f"{name} must hold real numbers, not {values.dtype}")
    try:
        with np.errstate(over="ignore"):
            return np.array(values, np.float32, order="C")
    except (TypeError, ValueError):
        raise OvuleError(f"{name} must hold numbers; a CSV file may have columns of text") from None


def _names(source: object, given: Sequence[str] | None, letter: str, count: int) -> list[str]:
    if given is None:
        label = getattr(source, "name", None)
        given = [label] if isinstance(label, str) else getattr(source, "columns", None)
    if given is None:
        return [letter] if count == 1 else [f"{letter}{at + 1}" for at in range(count)]
    if len(given) != count:
        raise OvuleError(f"{letter} has {counted(count, 'column')}, but {len(given)} names")
    return list(map(str, given))


def _resemble_classes(table: NDArray[Any]) -> bool:
    """As when labels were loaded along with the measurements, or made one-hot by Keras."""
    if table.shape[1] > 1:
        return is_one_hot(table)
    codes = np.unique(table[np.isfinite(table)])
    return len(codes) <= min(FEW_ROWS, len(table) / 2) and not (codes % 1).any()


def _targets(table: NDArray[Any], names: list[str]) -> tuple[tuple[Column, ...], Floats]:
    if table.dtype.kind in "biu" and is_one_hot(table):
        classes = table.argmax(axis=1)[:, None].astype(np.float32)
        return (Column("class", categories=tuple(names)),), classes
    columns, values = zip(*map(_target, table.T, names), strict=True)
    return columns, np.stack(values, axis=1)


def _target(cells: NDArray[Any], name: str) -> tuple[Column, Floats]:
    is_known = np.ones(len(cells), bool)
    if cells.dtype.kind == "O":
        # A data frame's gaps are None, NaN or NA, whatever else the column holds.
        is_known[:] = [isinstance(it, str | bytes | int | float | np.generic) for it in cells]
        is_known[is_known] = cells[is_known] == cells[is_known]
        known = np.array(cells[is_known].tolist())
    else:
        known = cells
    if known.dtype.kind in "US":
        has_label = ~np.isin(known, np.array(_NO_LABEL, known.dtype.kind))
        is_known[is_known], known = has_label, known[has_label]
    values = np.full(len(cells), np.nan, np.float32)
    if known.dtype.kind not in "biuUST":
        refuse_rounded([(name, known)])
        values[is_known] = _floats(known, "y")
        return Column(name), values
    classes, values[is_known] = np.unique(known, return_inverse=True)
    if len(classes) > limits.CLASSES and known.dtype.kind in "iu":
        raise OvuleError(
            f"{name} is past the limit of {limits.CLASSES} classes; "
            "if its integers are values to predict, give them as floats"
        )
    labels = [it.decode(errors="replace") if isinstance(it, bytes) else str(it) for it in classes]
    return Column(name, categories=tuple(labels)), values


def _mark_gaps(x: Floats) -> list[str]:
    """Infinities become gaps."""
    is_infinite = np.isinf(x)
    x[is_infinite] = np.nan
    gaps, infinities = int(np.isnan(x).sum()), int(is_infinite.sum())
    if gaps == x.size:
        raise OvuleError("every input is a gap")
    among = f", counting {counted(infinities, 'infinite value')}" if infinities else ""
    return [f"The inputs have {counted(gaps, 'gap')}{among}."] if gaps else []


def _check_targets(encoding: Encoding, y: Floats) -> None:
    for at, column in enumerate(encoding.targets):
        name, values = shortened(column.name), y if encoding.output_map else y[:, at]
        if len(column.categories) > limits.CLASSES:
            raise OvuleError(f"{name!r} is past the limit of {limits.CLASSES} classes")
        if values.min() == values.max():
            raise OvuleError(f"{name!r} is the same in every row, so there is nothing to predict")


def _far_off(encoding: Encoding, x: Floats, y: Floats) -> list[str]:
    """Such as -9999 for a gap, beside which scaling makes all other values nearly equal."""
    inputs = [] if encoding.image else zip(encoding.inputs, x.T, strict=True)
    targets = [] if encoding.output_map else zip(encoding.targets, y.T, strict=True)
    found = []
    for column, values in *inputs, *targets:
        known = _known(values)
        low, middle, high = np.quantile(known[:: 1 + len(known) // _ROWS_MEASURED], (0.1, 0.5, 0.9))
        furthest = known[np.abs(known - middle).argmax()]
        if not column.categories and 0 < _FAR_OFF * (high - low) < abs(furthest - middle):
            found.append(f"{furthest:.7g} in {shortened(column.name)!r}")
    return [f"Far from the usual values, and read as numbers: {_listed(found)}."] if found else []


def _listed(names: list[str]) -> str:
    return ", ".join(names[:3] + ["…"] * (len(names) > 3))


def _class_notes(target: Column, classes: NDArray[np.intp], held: Mask) -> list[str]:
    """What its accuracy does not show. A class of one row is often a typing mistake."""
    counts, tested = (np.bincount(it, minlength=target.width) for it in (classes, classes[held]))
    names, notes = [repr(shortened(it)) for it in target.categories], []
    for which, are_so in (
        ("only one row", counts == 1),
        ("no row held back", (counts > 1) & (tested == 0)),
    ):
        if found := [names[at] for at in np.flatnonzero(are_so)]:
            notes.append(f"Classes with {which}: {_listed(found)}.")
    if (share := counts.max() / len(classes)) >= _MOSTLY:
        notes.append(f"Always answering {names[counts.argmax()]} is right on {share:.1%} of rows.")
    return notes


def _scaled(encoding: Encoding, x: Floats, y: Floats, trained: Mask) -> Encoding:
    """Measured on the rows to learn from, so that the others stay unseen."""

    def each(columns: tuple[Column, ...], table: Floats) -> tuple[Column, ...]:
        pairs = zip(columns, table.T, strict=True)
        return tuple([_scaled_column(it, values, trained) for it, values in pairs])

    inputs = (_scaled_image(x, trained),) if encoding.image else each(encoding.inputs, x)
    if encoding.picks_cell:
        targets = encoding.targets
    elif encoding.output_map:
        targets = (_scaled_column(encoding.targets[0], y, trained),)
    else:
        targets = each(encoding.targets, y)
    return replace(encoding, inputs=inputs, targets=targets)


def _scaled_column(column: Column, values: Floats, trained: Mask) -> Column:
    if column.categories:
        return column
    known = _known(values[trained])
    if known.min() == known.max():
        # Any size will do to learn from, but a row that differs must not swamp the network.
        spread = np.abs(_known(values) - known[0]).max()
        return replace(column, offset=float(known[0]), scale=float(spread or abs(known[0]) or 1))
    return replace(column, offset=float(known.mean()), scale=float(known.std()))


def _scaled_image(x: Floats, trained: Mask) -> Column:
    """The background is 0, so that a larger image adds nothing to a neuron's sum."""
    rows = np.flatnonzero(trained)
    known = _known(x[rows[:: 1 + len(rows) // _ROWS_MEASURED]])
    middle = float(np.median(known))
    return Column("x", middle, float(np.sqrt(np.square(known - middle).mean())) or 1.0)


def _known(values: Floats) -> NDArray[np.float64]:
    known = values[~np.isnan(values)].astype(np.float64)
    return known if len(known) else np.zeros(1)
