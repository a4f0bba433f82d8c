"""Reading a data set from numpy's .npz, which never runs code: pickled arrays are refused."""

import tokenize
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath
from ovule.core.substrate import DataSet, data_set
from ovule.core.substrate.preparation import check_shapes
from ovule.core.text import shortened

_WHOLE = (("x", "y"),)
_SPLIT = ("x_train", "y_train"), ("x_test", "y_test")  # As Keras keeps its data sets.
_DAMAGE = ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, tokenize.TokenError


def read_arrays(name: str, path: AnyPath) -> DataSet:
    try:
        with zipfile.ZipFile(Path(path)) as archive:
            parts = _parts(archive)
    except _DAMAGE:
        raise OvuleError("it is damaged, or not an .npz file; write it with numpy.savez") from None
    if len(parts) == 1:
        return data_set(parts[0][0], parts[0][1], name)
    try:
        x, y = map(np.concatenate, zip(*parts, strict=True))
    except (ValueError, TypeError):
        raise OvuleError("its training and test rows differ in shape or kind") from None
    return data_set(x, y, name, np.arange(len(x)) >= len(parts[0][0]))


def _parts(archive: zipfile.ZipFile) -> list[tuple[NDArray[Any], NDArray[Any]]]:
    members = {member.removesuffix(".npy").lower(): member for member in archive.namelist()}
    for pairs in _WHOLE, _SPLIT:
        if all(name in members for pair in pairs for name in pair):
            for x, y in pairs:
                check_shapes(_shape(archive, members[x]), _shape(archive, members[y]))
            return [(_read(archive, members[x]), _read(archive, members[y])) for x, y in pairs]
    held = shortened(", ".join(members)) or "nothing"
    raise OvuleError(f"it holds {held}, not x and y; write it with numpy.savez(path, x=x, y=y)")


def _shape(archive: zipfile.ZipFile, member: str) -> tuple[int, ...]:
    """From its header alone, so that nothing past the limits is unpacked."""
    with archive.open(member) as file:
        is_first = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
        shape, _, kind = read_header(file)
    name = member.removesuffix(".npy")
    if kind.hasobject:
        raise OvuleError(
            f"{name} holds Python objects, which are unsafe to load; "
            f"save {name}.astype(float) or {name}.astype(str)"
        )
    if np.prod(shape, dtype=float) * kind.itemsize > limits.DATA_BYTES:
        raise OvuleError(f"{name} is past the limit of {limits.DATA_BYTES >> 20:,} MB")
    return shape


def _read(archive: zipfile.ZipFile, member: str) -> NDArray[Any]:
    with archive.open(member) as file:
        return npy.read_array(file, allow_pickle=False)
