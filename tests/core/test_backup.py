import sqlite3
import threading
from contextlib import closing

import pytest

from ovule.core.errors import OvuleError
from ovule.core.library import store as module
from ovule.core.library.store import Store


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "_PATIENCE", 0.2)
    with closing(Store(tmp_path / "data" / "library.sqlite")) as opened:
        yield opened


def add(store, step):
    store.write([(table, ("s", step, bytes(3000))) for table in ("steps", "litters")])


def steps_in(path, table="steps"):
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return [step for (step,) in database.execute(f"SELECT step FROM {table} ORDER BY step")]


def test_a_backup_is_of_one_moment_while_another_window_writes(store, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "_PATIENCE", 30)
    add(store, 0)
    with closing(Store(store.path)) as other:
        writer = threading.Thread(target=lambda: [add(other, step) for step in range(1, 100)])
        writer.start()
        is_writing = True
        while is_writing:
            is_writing = writer.is_alive()
            store.back_up(tmp_path / "copy")
            steps = steps_in(tmp_path / "copy")
            assert steps == steps_in(tmp_path / "copy", "litters") == list(range(len(steps)))
    assert len(steps) == 100
    assert sorted(path.name for path in tmp_path.iterdir()) == ["copy", "data"]


def test_a_backup_has_the_rows_that_wait_in_memory(store, tmp_path):
    add(store, 0)
    with closing(sqlite3.connect(store.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        add(store, 1)
        store.back_up(tmp_path / "copy")
        assert steps_in(store.path) == [0]
    assert steps_in(tmp_path / "copy") == [0, 1]


def test_work_is_backed_up_although_no_library_could_be_made(store, tmp_path):
    store.path.parent.write_text("a file in the folder's place")
    add(store, 0)
    store.back_up(tmp_path / "copy")
    assert steps_in(tmp_path / "copy") == [0]


def test_a_missing_or_damaged_library_does_not_replace_a_good_backup(store, tmp_path):
    (copy := tmp_path / "copy").write_bytes(b"good")
    with pytest.raises(OvuleError, match="nothing in"):
        store.back_up(copy)
    with closing(Store(store.path)) as other:
        add(other, 0)
    store.path.write_bytes(store.path.read_bytes()[:-8192] + b"\xff" * 8192)
    with pytest.raises(OvuleError, match="is damaged"):
        store.back_up(copy)
    assert copy.read_bytes() == b"good"


@pytest.mark.parametrize(
    ("name", "said"),
    [("data/library.sqlite", "itself"), ("data", "a folder"), ("no/copy", "not written")],
)
def test_a_backup_is_refused_where_it_cannot_go(store, tmp_path, name, said):
    add(store, 0)
    with pytest.raises(OvuleError, match=said):
        store.back_up(tmp_path / name)
    assert steps_in(store.path) == [0]
