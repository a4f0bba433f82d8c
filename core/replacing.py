"""Writing a file whole or not at all, and clearing away what killed writers have left."""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ovule.core.errors import OvuleError

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

_PARTIAL = ".ovule-{}.part"
_ASIDE = ".files"
"""Ends the folder in which a set is written, beside the partial file that locks it."""
_IS_WINDOWS = sys.platform == "win32"
"""There an open file can be neither renamed nor removed."""
_SECONDS_TO_RENAME = 60


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes `path`'s place only once it has been written whole."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise OvuleError("it is a folder or a device, not a file")
    _clear_abandoned(target.parent)
    with _locked_partial(target.parent) as (partial, file):
        yield file
        file.flush()
        os.fsync(file.fileno())
        if _IS_WINDOWS:
            file.close()
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)


@contextmanager
def replacing_together(folder: Path, names: Sequence[str]) -> Iterator[Path]:
    """A hidden folder to write those files in. They move to `folder` once all are written."""
    if folder.exists() and not folder.is_dir():
        raise OvuleError("it is a file, not a folder")
    for name in names:
        if (folder / name).exists() and not (folder / name).is_file():
            raise OvuleError(f"{name} is a folder or a device, not a file")
    with ExitStack() as undo:
        for each in reversed([folder, *folder.parents]):
            if not each.exists():
                each.mkdir(exist_ok=True)
                undo.callback(_remove_if_empty, each)
        _clear_abandoned(folder)
        with _locked_partial(folder) as (partial, _):
            aside = partial.with_suffix(_ASIDE)
            try:
                (aside / ".old").mkdir(parents=True)
                yield aside
                _move_all(names, aside, folder)
            finally:
                shutil.rmtree(aside, ignore_errors=True)
        undo.pop_all()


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


def _move_all(names: Sequence[str], aside: Path, folder: Path) -> None:
    """If one cannot move, as when Windows has the old file open, all go back."""

    def put_back(name: str) -> None:
        if not (aside / name).exists():
            (folder / name).unlink()
        if os.path.lexists(aside / ".old" / name):
            (aside / ".old" / name).replace(folder / name)

    with ExitStack() as undo:
        for name in names:
            undo.callback(put_back, name)
            with suppress(FileNotFoundError):
                shutil.copymode(folder / name, aside / name)
                (folder / name).replace(aside / ".old" / name)
            (aside / name).replace(folder / name)
        undo.pop_all()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _clear_abandoned(folder: Path) -> None:
    for partial in folder.glob(_PARTIAL.format("[0-9a-f]" * 12)):
        with suppress(OSError):
            _remove_if_abandoned(partial)
            if not partial.exists():
                shutil.rmtree(partial.with_suffix(_ASIDE))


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
