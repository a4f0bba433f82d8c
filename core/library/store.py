"""The SQLite file, and a stand-in in memory for whatever the file will not take."""

import shutil
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ovule.core.errors import OvuleError
from ovule.core.library.schema import APPLICATION_ID, MIGRATIONS
from ovule.core.replacing import replacing

Row = tuple[Any, ...]
Entry = tuple[str, Row]
"""A table, and a whole row for it."""

_PATIENCE = 3.0
_LITTLE_PATIENCE = 0.05
"""Once rows are waiting, each click must not wait long for the file again."""
_LARGEST_CHECKED = 256 * 2**20
"""A larger file is not read through at each launch; damage shows when it is met."""
_DAMAGED = "is damaged"


class _UnfitError(Exception):
    """The file must not be written to."""


class Store:
    """Rows that the file refuses wait in memory, can be read there, and follow when it recovers.

    Any thread may use it. Nothing is opened or created until it is needed.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._disk: sqlite3.Connection | None = None
        self._memory = _connect(":memory:")
        _migrate(self._memory)
        self._waiting: set[str] = set()
        self._unfit = self._hitch = ""

    @property
    def trouble(self) -> str:
        """Why the file is not being written, as a sentence, or nothing."""
        if self._unfit:
            return f"The library {self.path} {self._unfit}, and is left as it is."
        return f"The library {self.path} cannot be written: {self._hitch}." if self._hitch else ""

    @property
    def is_behind(self) -> bool:
        """Whether anything is in memory only."""
        return bool(self._waiting)

    @property
    def may_recover(self) -> bool:
        return not self._unfit

    def read(self, query: str, *values: object) -> list[Row]:
        """The file's rows, then the newer ones that wait in memory."""
        with self._lock:
            rows = []
            with self._noting_failure():
                if self._disk or self.path.exists():
                    rows = self._read_file(query, values)
            return rows + self._memory.execute(query, values).fetchall()

    def write(self, entries: Sequence[Entry] = ()) -> None:
        """Add or replace rows, all or none, along with any that were waiting."""
        with self._lock:
            waiting = self._waiting_entries()
            if not (waiting or entries):
                return
            with self._noting_failure():
                _put(self._writable(), [*waiting, *entries])
                self._hitch = ""
                while self._waiting:
                    self._memory.execute(f"DELETE FROM {self._waiting.pop()}")
                return
            _put(self._memory, entries)
            self._waiting.update(table for table, _ in entries)

    def delete(self, tables: Sequence[str], where: str, *values: object) -> None:
        with self._lock:
            with self._noting_failure():
                for database in (self._writable(), self._memory):
                    with _transaction(database):
                        for table in tables:
                            database.execute(f"DELETE FROM {table} WHERE {where}", values)
                self._writable().executescript("PRAGMA incremental_vacuum")
                return
            raise OvuleError(self.trouble)

    def back_up(self, path: Path) -> None:
        """Write a checked copy of the library at one moment, with the rows that wait in memory."""
        try:
            if path.exists() and self.path.exists() and path.samefile(self.path):
                raise OvuleError("that is the library itself; choose another name")
            with TemporaryDirectory() as scratch:
                self._copy_to(copy := Path(scratch, self.path.name))
                with copy.open("rb") as source, replacing(path) as file:
                    shutil.copyfileobj(source, file)
        except (OvuleError, OSError, sqlite3.OperationalError) as error:
            raise OvuleError(f"{path} was not written: {_cause(error)}.") from error
        except (_UnfitError, sqlite3.DatabaseError) as error:
            fault = error if isinstance(error, _UnfitError) else _DAMAGED
            raise OvuleError(f"{path} was not written: the library {self.path} {fault}.") from error

    def close(self) -> None:
        with self._lock:
            self.write()
            if self._disk:
                self._disk.close()
            self._memory.close()

    def _read_file(self, query: str, values: Sequence[object]) -> list[Row]:
        try:
            return _rows(self._opened(), query, values)
        except sqlite3.OperationalError as error:
            if not _needs_a_log(self.path, error):
                raise
            self._hitch = _cause(error)
        with closing(_connect_without_log(self.path)) as disk:
            return _rows(disk, query, values)

    def _waiting_entries(self) -> list[Entry]:
        return [
            (table, row)
            for table in self._waiting
            for row in self._memory.execute(f"SELECT * FROM {table}")
        ]

    def _copy_to(self, path: Path) -> None:
        with closing(_connect(path)) as copy:
            with self._lock:
                waiting = self._waiting_entries()
                if self.path.exists():
                    try:
                        _copy(_connect(self.path), copy)
                    except sqlite3.OperationalError as error:
                        if not _needs_a_log(self.path, error):
                            raise
                        _copy(_connect_without_log(self.path), copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            if not _is_sound(copy):
                raise _UnfitError(_DAMAGED)
            if waiting:
                _migrate(copy)
                _put(copy, waiting)
            if not _version(copy):
                raise OvuleError(f"there is nothing in {self.path} yet")

    def _writable(self) -> sqlite3.Connection:
        disk = self._opened()
        if self._unfit:
            raise _UnfitError(self._unfit)
        if _version(disk) < len(MIGRATIONS):  # It also refuses a newer Ovule's upgrade.
            _migrate(disk)
        _leave_write_ahead_log(disk)
        return disk

    def _opened(self) -> sqlite3.Connection:
        if self._disk:
            patience = _LITTLE_PATIENCE if self._waiting else _PATIENCE
            self._disk.execute(f"PRAGMA busy_timeout = {int(1000 * patience)}")
            return self._disk
        if self._unfit:
            raise _UnfitError(self._unfit)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        disk = _connect(self.path)
        try:
            version = _version(disk)
            is_checked = self.path.stat().st_size <= _LARGEST_CHECKED
            if is_checked and not _is_sound(disk):
                self._unfit = _DAMAGED  # What can still be read is worth offering.
            else:
                if not version:
                    disk.execute("PRAGMA auto_vacuum = INCREMENTAL")
                disk.execute("PRAGMA synchronous = FULL")
                # While the log lasts, only the window that keeps it there may checkpoint.
                disk.execute("PRAGMA wal_autocheckpoint = 0")
                _leave_write_ahead_log(disk)
                if version < len(MIGRATIONS):
                    with self._noting_failure():  # An older file can be read all the same.
                        _migrate(disk)
        except BaseException:
            disk.close()
            raise
        self._disk = disk
        return disk

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except _UnfitError as error:
            self._unfit = str(error)
        except (OSError, sqlite3.OperationalError) as error:
            self._hitch = _cause(error)
        except sqlite3.DatabaseError:
            self._unfit = _DAMAGED


def _connect(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, _PATIENCE, isolation_level=None, check_same_thread=False)


def _needs_a_log(path: Path, error: sqlite3.OperationalError) -> bool:
    """Whether it is a whole file from Ovule 0.1.0, in a folder where no log can be started."""
    is_refused = error.sqlite_errorname in ("SQLITE_READONLY_DIRECTORY", "SQLITE_CANTOPEN")
    return is_refused and not any(Path(f"{path}-{end}").exists() for end in ("wal", "journal"))


def _connect_without_log(path: Path) -> sqlite3.Connection:
    """It takes no locks, so close it soon."""
    return sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)


def _rows(disk: sqlite3.Connection, query: str, values: Sequence[object]) -> list[Row]:
    try:
        return disk.execute(query, values).fetchall()
    except sqlite3.OperationalError as error:
        if str(error).startswith("no such table") and _version(disk) < len(MIGRATIONS):
            return []  # The file could not be migrated.
        raise


def _copy(disk: sqlite3.Connection, copy: sqlite3.Connection) -> None:
    with closing(disk):
        disk.execute("BEGIN")
        _version(disk)  # Takes the lock, for which `backup` would wait for ever.
        disk.backup(copy)


def _leave_write_ahead_log(disk: sqlite3.Connection) -> None:
    """Fold in the log of Ovule 0.1.0, unless the file is open elsewhere: then the next write tries.

    With a log the file alone is not whole, network folders are unsafe, and SQLite before 3.51.3
    can lose pages when two windows write and checkpoint at once.
    """
    with suppress(sqlite3.OperationalError):
        disk.execute("PRAGMA journal_mode = DELETE")


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return str(error).removeprefix("database or ")


def _is_sound(database: sqlite3.Connection) -> bool:
    return bool(database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))


def _version(database: sqlite3.Connection) -> int:
    owner, version, tables = database.execute(
        """SELECT *, (SELECT count(*) FROM sqlite_master)
           FROM pragma_application_id, pragma_user_version"""
    ).fetchone()
    if owner != APPLICATION_ID and (owner or tables):
        raise _UnfitError("belongs to another program")
    if version > len(MIGRATIONS):
        raise _UnfitError("is from a newer Ovule than this one")
    return int(version)


def _migrate(database: sqlite3.Connection) -> None:
    with _transaction(database):
        for statements in MIGRATIONS[_version(database) :]:
            for statement in statements:
                database.execute(statement)
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _put(database: sqlite3.Connection, entries: Sequence[Entry]) -> None:
    with _transaction(database):
        for table, row in entries:
            marks = ", ".join("?" * len(row))
            database.execute(f"INSERT OR REPLACE INTO {table} VALUES ({marks})", row)


@contextmanager
def _transaction(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield
