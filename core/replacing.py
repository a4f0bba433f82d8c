"""Writing a file whole or not at all, and leaving nothing behind if the writer is killed."""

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

if sys.platform != "win32":
    import fcntl

_PARTIAL = ".ovule-{}.part"
_GRACE = 2.0
"""Seconds for which a partial file is spared: its writer may be about to lock or rename it."""
_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes `path`'s place only once it has been written whole."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise OvuleError("it is a folder or a device, not a file")
    _remove_abandoned(target.parent)
    partial = target.with_name(_PARTIAL.format(secrets.token_hex(6)))
    try:
        nameless = _nameless_file(target.parent)
        with nameless or partial.open("xb+") as file:
            with suppress(OSError):  # Where nobody can lock, nobody removes it either.
                lock(file)
            yield file
            file.flush()
            os.fsync(file.fileno())
            if nameless:
                # Only with a descriptor does os.link follow the link; its value goes unused.
                os.link(_OPEN_FILES / str(file.fileno()), partial, src_dir_fd=file.fileno())
            os.utime(partial)
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def lock(file: BinaryIO) -> None:
    """Hold a file until it is closed or the process dies. BlockingIOError if another holds it.

    On Windows, being open is enough to keep a file from being removed.
    """
    if sys.platform != "win32":
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _nameless_file(folder: Path) -> BinaryIO | None:
    """One that vanishes with its writer. Linux offers them, on most file systems."""
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "rb+")
    return None


def _remove_abandoned(folder: Path) -> None:
    for partial in folder.glob(_PARTIAL.format("[0-9a-f]" * 12)):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > _GRACE:
                with partial.open("rb+") as file:
                    lock(file)
                partial.unlink()
