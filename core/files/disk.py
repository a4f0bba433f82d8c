"""Reading and writing files so that failures name the file and lose nothing."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.replacing import replacing
from ovule.core.text import printable

AnyPath = str | os.PathLike[str]
Progress = Callable[[float], None]
"""Told the share of the work that is done. It may raise to cancel."""


@contextmanager
def blaming(path: AnyPath) -> Iterator[None]:
    """Turn a refusal or system error into one line that starts with the file's name."""
    try:
        yield
    except (OvuleError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
        raise OvuleError(" ".join(printable(f"{path}: {cause}").splitlines())) from error


def read_limited(path: AnyPath, most: int | None = None) -> bytes:
    """The file's bytes, unless it is empty or too large. Any Unicode JSON comes as UTF-8."""
    most = most or limits.FILE_BYTES
    with Path(path).open("rb") as file:
        size = os.fstat(file.fileno()).st_size  # 0 for a pipe.
        data = b"" if size > most else file.read(size or most + 1)
    if max(size, len(data)) > most:
        raise OvuleError(f"the file is past the limit of {most >> 20:,} MB")
    if not data:
        raise OvuleError("the file is empty")
    try:
        is_json = Path(path).suffix.lower() == ".json"
        return data.decode(json.detect_encoding(data)).encode() if is_json else data
    except UnicodeDecodeError:
        raise OvuleError("the file is damaged, or not Unicode text; save it as UTF-8") from None


@contextmanager
def writing(path: AnyPath) -> Iterator[BinaryIO]:
    """A file that takes `path`'s place only once it has been written whole."""
    with blaming(path), replacing(Path(path)) as file:
        yield file


def refuse_unwritable(path: AnyPath) -> None:
    """Fail now as `writing` would later, and leave nothing behind."""
    with suppress(_RehearsalError), writing(path):
        raise _RehearsalError


class _RehearsalError(Exception):
    pass


def refuse_to_replace(output: AnyPath, inputs: list[Path]) -> None:
    refuse_to_replace_any([output], inputs)


def refuse_to_replace_any(outputs: Iterable[AnyPath], inputs: list[Path]) -> None:
    """An output must never take an input's place, under whatever name."""
    found = [path.stat() for path in inputs if os.path.exists(path)]  # noqa: PTH110
    for output in outputs:
        with blaming(output):
            if Path(output).exists() and any(
                map(partial(os.path.samestat, Path(output).stat()), found)
            ):
                raise OvuleError("that is an input; choose another name for the output")


def suffix_among(path: AnyPath, *suffixes: str) -> str:
    """The path's suffix in lower case, which must be one of `suffixes`."""
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        raise OvuleError(printable(f"{path}: the name must end in {' or '.join(suffixes)}"))
    return suffix
