import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import msgspec
import pytest

from ovule.core import load
from ovule.core.breeding import BreedOptions
from ovule.core.errors import OvuleError
from ovule.core.files.sessions import open_session, save_session
from ovule.core.library import Library, Session, Steering, store
from ovule.core.library.family import lanes, line_to
from ovule.core.library.grid_breeder import GridBreeder
from ovule.core.library.packing import compress, decompress

FIRST = Path(__file__).parents[1] / "fixtures" / "library-1"
GENOME = load(FIRST / "pinned.json")


@pytest.fixture
def library(tmp_path):
    with closing(Library(tmp_path)) as opened:
        yield opened


def grow(session, before=None, index=0):
    """A step of three distinct pictures, without the breeder."""
    batch = session.new_batch()
    parent = before.tiles[index] if before else batch.add(GENOME, "seed")
    genomes = [msgspec.structs.replace(GENOME, aspect=1 + len(session.steps) + n) for n in range(3)]
    tiles = [batch.add(genome, "child", [parent]) for genome in genomes]
    return session.record(batch, before and before.step, [parent], tiles)


def elsewhere(library, key):
    """The session as another window finds it."""
    return Session.reopened(Library(library.store.path.parent), key)


def test_every_grid_of_a_branching_history_reads_back_and_has_its_own_place(library):
    rng, session = Random(1), Session(library, "'; DROP TABLE steps")
    grids = [grow(session)]
    for _ in range(40):
        grids.append(grow(session, rng.choice(grids), rng.randrange(3)))
    again = elsewhere(library, session.id)
    assert again.name == session.name
    assert [again.go_to(grid.step.id) for grid in grids] == grids
    cells = {(again.family[ref].generation, lane) for ref, lane in lanes(again.family).items()}
    assert len(cells) == len({grid.parents[0].ref for grid in grids})
    reached = set()
    for ref in again.family:
        again.go_to(again.brood_of(ref))
        reached.update(again.alternatives())
        assert line_to(again.family, ref)[0] == grids[0].parents[0].ref
    assert reached == set(session.steps)


def test_redo_after_reopening_returns_the_way_undo_came(library):
    session = Session(library, "a")
    root = grow(session)
    older, _newer = grow(session, root, 0), grow(session, root, 1)
    session.go_to(older.step.id)
    session.go_to(root.step.id)
    again = elsewhere(library, session.id)
    assert (again.step, again.next_step()) == (root.step, older.step.id)


def test_two_windows_add_to_one_session(library):
    first = Session(library, "a")
    root = grow(first)
    second = elsewhere(library, first.id)
    grids = [grow(each, root, index) for index in range(3) for each in (first, second)]
    both = elsewhere(library, first.id)
    assert [both.go_to(grid.step.id) for grid in grids] == grids


def test_steering_travels_in_a_session_file_and_goes_with_its_session(library, tmp_path):
    session, steering = (
        Session(library, "a"),
        Steering(0.9, ("eye",), keep_symmetry=True, palette=("#0b132b",)),
    )
    grid = grow(session)
    session.steer(steering)
    library.set_edit(session.id, grid.tiles[0].ref, GENOME)
    save_session(library.archive(session.id), tmp_path / "a.ovule")
    library.delete(session.id)
    assert (library.steering(session.id), library.edits(session.id)) == (Steering(), {})
    library.receive(archive := open_session(tmp_path / "a.ovule"))
    assert elsewhere(library, archive.id).steering == steering


def test_pins_survive_a_smaller_grid_and_unknown_locks_are_dropped(library):
    session, options = Session(library, "a"), BreedOptions(lock=("tail",), vary="fin")
    first = GridBreeder(session, None, options, 6).breed(guests=[GENOME])
    session.pin(first.step.id, frozenset({1, 5}))
    second = GridBreeder(session, session.go_to(first.step.id), options, 3).breed(first.tiles[:1])
    assert second.tiles[:2] == (first.tiles[5], first.tiles[1])
    assert second.step.pins == {0, 1}


@contextmanager
def no_room(path):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@pytest.mark.parametrize("obstacle", [no_room, locked])
def test_a_full_or_locked_disk_loses_nothing_and_is_caught_up_with(library, obstacle, monkeypatch):
    monkeypatch.setattr("ovule.core.library.store._PATIENCE", 0.05)
    monkeypatch.setattr("ovule.core.library.store._LITTLE_PATIENCE", 0.005)
    session = Session(library, "a")
    grids = [grow(session)]
    with obstacle(library.store.path):
        for _ in range(8):
            grids.append(grow(session, grids[-1]))
        assert "cannot be written" in library.store.trouble
        assert [session.go_to(grid.step.id) for grid in grids] == grids
    assert len(elsewhere(library, session.id).steps) < len(grids)
    library.store.write()
    assert not library.store.trouble
    again = elsewhere(library, session.id)
    assert [again.go_to(grid.step.id) for grid in grids] == grids


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(statement).fetchall()


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda path: path.write_bytes(b"not a library" * 99), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "is damaged"),
        (lambda p: p.write_bytes(p.read_bytes()[:-8192] + b"\xff" * 8192), "is damaged"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer Ovule"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "another program"),
    ],
)
def test_an_unfit_library_is_untouched_and_new_work_can_be_rescued(tmp_path, spoil, said):
    path = Path(shutil.copy(FIRST / "library.sqlite", tmp_path))
    spoil(path)
    before = path.read_bytes()
    with closing(Library(tmp_path)) as library:
        session = Session(library, "a")
        grid = grow(session, grow(session))
        assert said in library.store.trouble
        save_session(library.archive(session.id), tmp_path / "a.ovule")
    assert path.read_bytes() == before
    with closing(Library(tmp_path / "other")) as other:
        other.receive(archive := open_session(tmp_path / "a.ovule"))
        assert Session.reopened(other, archive.id).go_to(grid.step.id) == grid


def test_a_failed_migration_changes_nothing(tmp_path, monkeypatch):
    path = shutil.copy(FIRST / "library.sqlite", tmp_path)
    with closing(Library(tmp_path)) as library:
        later = ("DROP TABLE favourites", "no such statement")
        monkeypatch.setattr(store, "MIGRATIONS", (*store.MIGRATIONS, later))
        library.sessions()
        assert library.store.trouble
    assert run_sql(path, "PRAGMA user_version") == [(1,)]
    assert run_sql(path, "SELECT count(*) FROM favourites") == [(1,)]


def steps_in_a_plain_copy(path):
    copy = shutil.copy(path, path.with_name("copy"))
    return run_sql(copy, "SELECT count(*) FROM steps")[0][0]


def test_the_file_alone_holds_everything_while_it_is_open(library):
    session = Session(library, "a")
    grow(session, grow(session))
    assert list(library.store.path.parent.iterdir()) == [library.store.path]
    assert steps_in_a_plain_copy(library.store.path) == 2


@contextmanager
def window_with_a_log(path):
    """Has renamed the session as release 0.1.0 would, and is killed on leaving."""
    script = """import sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.execute("PRAGMA journal_mode = WAL")
database.execute("UPDATE sessions SET name = 'Logged'")
print(flush=True)
input()"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, path], **pipes) as window:
        window.stdout.readline()
        yield
        window.kill()


def test_a_pending_log_is_folded_in(tmp_path):
    path = Path(shutil.copy(FIRST / "library.sqlite", tmp_path))
    with window_with_a_log(path):
        assert Path(f"{path}-wal").stat().st_size
    with closing(Library(tmp_path)) as library:
        assert [each.name for each in library.sessions()] == ["Logged"]
        assert list(tmp_path.iterdir()) == [path]
        assert run_sql(path, "PRAGMA journal_mode") == [("delete",)]


def test_a_log_that_another_window_uses_is_shared_until_that_has_gone(tmp_path):
    path = Path(shutil.copy(FIRST / "library.sqlite", tmp_path))
    before = steps_in_a_plain_copy(path)
    with closing(Library(tmp_path)) as library:
        with window_with_a_log(path):
            session = Session(library, "a")
            grid = grow(session)
            assert not library.store.trouble
            library.store.back_up(backup := tmp_path / "backup")
            assert sorted(run_sql(backup, "SELECT name FROM sessions")) == [("Logged",), ("a",)]
            assert run_sql(backup, "PRAGMA journal_mode") == [("delete",)]
        grow(session, grid)
        assert not Path(f"{path}-wal").exists()
        assert steps_in_a_plain_copy(path) == before + 2


@contextmanager
def without_privileges():
    """Root may write anything."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.skipif(sys.platform == "win32", reason="these permissions are POSIX's")
@pytest.mark.parametrize("folder_mode", [0o777, 0o555], ids=["file", "folder too"])
def test_a_read_only_version_1_library_is_read_bred_from_and_backed_up(folder_mode):
    with TemporaryDirectory() as scratch:  # Unlike tmp_path, any user can be let in.
        Path(scratch).chmod(0o777)
        (folder := Path(scratch, "50% #1?")).mkdir()
        path = Path(shutil.copy(FIRST / "library.sqlite", folder))
        run_sql(path, "PRAGMA journal_mode = WAL")
        before = path.read_bytes()
        path.chmod(0o444)
        folder.chmod(folder_mode)
        with without_privileges(), closing(Library(folder)) as library:
            (summary,) = library.sessions()
            session = Session.reopened(library, summary.id)
            grid = session.go_to(session.place.step)
            assert (grid.tiles[1].genome, session.steering) == (GENOME, Steering())
            grow(session, grid)
            assert library.edits(session.id) == {}
            assert library.store.trouble.endswith("attempt to write a readonly database.")
            library.store.back_up(backup := Path(scratch, "backup"))
        assert run_sql(backup, "SELECT count(*) FROM steps") == [(len(session.steps),)]
        assert path.read_bytes() == before


def test_version_1_files_still_open_and_favourites_outlive_their_session(tmp_path):
    shutil.copy(FIRST / "library.sqlite", tmp_path)
    with closing(Library(tmp_path)) as library:
        for _ in range(2):
            library.receive(open_session(FIRST / "faces.ovule"))
        assert [each.name for each in library.sessions()] == ["Faces", "Faces"]
        for summary in library.sessions():
            session = Session.reopened(library, summary.id)
            grid = session.go_to(session.place.step)
            assert (grid.step.generation, grid.step.pins, grid.tiles[1].genome) == (2, {1}, GENOME)
            assert session.drawing.items
            assert session.steering == Steering()
            library.delete(session.id)
        assert library.sessions() == []
        assert [library.favourite_genome(each.ref) for each in library.favourites()] == [GENOME]


@pytest.mark.parametrize(
    ("where", "value", "said"),
    [
        (["version"], 2, "newer Ovule"),
        (["format"], "other", "its format"),
        (["place", 0], 5, "missing"),
        (["steps"], [], "missing"),
        (["steps", 0, 0, 1], 1, "damaged"),
        (["steps", 1, 0, 1], "itself", "damaged"),
        (["steps", 1, 0, 4], [], "damaged"),
        (["steps", 1, 0, 4, 0, 1], 99, "damaged"),
        (["steps", 1, 0, 5], [99], "damaged"),
        (["steps", 1, 0, 6], [], "damaged"),
        (["steps", 1, 1], "AAAA", "damaged"),
        (["steering"], {"strength": 7}, "damaged"),
        (["steering"], {"count": 0}, "damaged"),
        (["drawing"], "<svg", "bad.ovule"),
    ],
)
def test_a_bad_session_file_is_refused(tmp_path, where, value, said):
    file = holder = msgspec.json.decode(decompress((FIRST / "faces.ovule").read_bytes(), 10**7))
    for key in where[:-1]:
        holder = holder[key]
    holder[where[-1]] = holder[0] if value == "itself" else value
    (tmp_path / "bad.ovule").write_bytes(compress(msgspec.json.encode(file)))
    with pytest.raises(OvuleError, match=said):
        open_session(tmp_path / "bad.ovule")


def test_a_cut_or_altered_session_file_is_refused(tmp_path):
    data = (FIRST / "faces.ovule").read_bytes()
    for at in range(0, len(data), 397):
        for spoilt in (data[:at], data[:at] + bytes([data[at] ^ 85]) + data[at + 1 :]):
            (tmp_path / "bad.ovule").write_bytes(spoilt)
            with pytest.raises(OvuleError):
                open_session(tmp_path / "bad.ovule")
