"""Writing a file whole or not at all, and clearing away what killed writers have left."""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ovule.core.errors import OvuleError

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

_PARTIAL = ".ovule-{}.part"
_IS_WINDOWS = sys.platform == "win32"
"""There an open file can be neither renamed nor removed."""
_SECONDS_TO_RENAME = 60


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes `path`'s place only once it has been written whole."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise OvuleError("it is a folder or a device, not a file")
    for earlier in target.parent.glob(_PARTIAL.format("[0-9a-f]" * 12)):
        with suppress(OSError):
            _remove_if_abandoned(earlier)
    with _locked_partial(target.parent) as (partial, file):
        yield file
        file.flush()
        os.fsync(file.fileno())
        if _IS_WINDOWS:
            file.close()
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)


def claim(file: BinaryIO) -> bool:
    """Lock a file until it is closed or the process dies. False if another has it locked.

    Where the file system has no locks, the work goes on without.
    """
    try:
        _lock(file)
    except OSError as error:
        return not isinstance(error, BlockingIOError | PermissionError)
    return True


@contextmanager
def _locked_partial(folder: Path) -> Iterator[tuple[Path, BinaryIO]]:
    while True:
        partial = folder / _PARTIAL.format(secrets.token_hex(6))
        try:
            with partial.open("xb+") as file:
                if claim(file) and partial.exists():  # Until it was locked, it looked abandoned.
                    yield partial, file
                    return
        finally:
            partial.unlink(missing_ok=True)


def _remove_if_abandoned(partial: Path) -> None:
    if not _IS_WINDOWS:
        with partial.open("rb+") as file:
            _lock(file)
            partial.unlink()
    elif time.time() - partial.stat().st_mtime > _SECONDS_TO_RENAME:
        partial.unlink()


def _lock(file: BinaryIO) -> None:
    if sys.platform == "win32":
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
