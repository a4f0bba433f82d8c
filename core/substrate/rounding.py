"""Columns whose differences are lost in 32-bit floats, such as a few minutes of Unix time."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ovule.core.errors import OvuleError
from ovule.core.text import shortened

_Columns = Iterable[tuple[str, NDArray[Any]]]

_TOLERATED = 0.01
"""Rounding, as a share of a column's spread."""
_NOISE = 1e-13
"""A spread so small beside the values is a constant that was computed in several ways."""


def rounding_notes(columns: _Columns) -> list[str]:
    return [
        f"{shortened(name)!r} varies too little for its size, as seven digits are kept; "
        "subtract a constant from it."
        for name, values in columns
        if _is_blurred(values)
    ]


def refuse_rounded(targets: _Columns) -> None:
    """Their error would be measured against the rounded values."""
    for note in rounding_notes(targets):
        raise OvuleError(note.removesuffix("."))


def _is_blurred(values: NDArray[Any]) -> bool:
    if values.dtype.kind not in "iuf" or np.can_cast(values.dtype, np.float32):
        return False
    known = values.astype(np.float64)
    known = known[np.abs(known) <= np.finfo(np.float32).max]
    if not len(known) or (spread := known.std()) <= _NOISE * np.abs(known).max():
        return False
    return bool((known - known.astype(np.float32)).std() > _TOLERATED * spread)
