"""Runs that are put aside, killed and taken up again."""

import hashlib
import os
import random
import subprocess
import sys
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import OvuleError
from ovule.core.files import checkpoints
from ovule.core.files.champions import open_champion
from ovule.core.files.checkpoint_format import HEAD_BYTES, CheckpointWriter
from ovule.core.files.checkpoints import CheckpointedRun, evolve_with_checkpoint
from ovule.core.substrate import TASKS, Objective, evolve
from support.champions import PROBLEMS, QUICK, table, whole

SETTINGS = replace(QUICK, generations=7, depth=0.4, breadth=0.4, solved_below=0.0, patience=999)
XOR = TASKS["xor"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run"


@pytest.mark.parametrize(
    "name", ["sequence", "table", "image values", "objective", "bounded actions"]
)
def test_a_higher_limit_goes_on_as_if_the_run_had_never_ended(name, path):
    task = PROBLEMS[name]()
    reports = []
    for limit, seed in (1, 3), (4, None), (7, 3):
        reports += evolve_with_checkpoint(path, task, replace(SETTINGS, generations=limit), seed)
    assert [*map(whole, reports)] == [*map(whole, evolve(task, SETTINGS, 3))]


def test_more_patience_continues_a_run_that_stalled(path):
    hasty, patient = (replace(SETTINGS, generations=99, patience=it) for it in (1, 4))
    first = [*evolve_with_checkpoint(path, table(), hasty, 1)]
    rest = [*evolve_with_checkpoint(path, table(), patient)]
    unbroken = [*evolve(table(), patient, 1)]
    assert (first[-1].stalled, rest[-1].stalled) == (True, True)
    assert [*map(whole, rest)] == [*map(whole, unbroken[len(first) :])]


def test_a_run_that_is_left_keeps_its_last_report(path):
    run = evolve_with_checkpoint(path, XOR, SETTINGS, 1)
    first = [*islice(run, 3)]
    run.close()
    rest = [*evolve_with_checkpoint(path, XOR, SETTINGS)]
    assert [*map(whole, first + rest)] == [*map(whole, evolve(XOR, SETTINGS, 1))]


def test_an_ended_run_repeats_its_last_report_and_writes_nothing(path):
    *_, last = evolve_with_checkpoint(path, XOR, SETTINGS, -(10**30))
    written = path.stat()
    for limit in 7, 2:
        (again,) = evolve_with_checkpoint(path, XOR, replace(SETTINGS, generations=limit))
        assert whole(again) == whole(last)
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)


KILLED = """
import sys
from msgspec.structs import replace
from ovule.core.files import checkpoints
from support.champions import PROBLEMS, QUICK
checkpoints._WORK_FOR_EACH_WRITE = 0  # So that a kill often meets a write.
settings = replace(QUICK, generations=150, solved_below=0.0, patience=999)
for report in checkpoints.evolve_with_checkpoint(sys.argv[1], PROBLEMS[sys.argv[2]](), settings, 2):
    print(report.generation, flush=True)
"""


@pytest.mark.parametrize("name", ["sequence", "moons"])
def test_killed_runs_end_where_an_unbroken_one_does(name, path):
    reached = 0
    for attempt in range(2):
        env = {"PYTHONPATH": str(Path(__file__).parents[1]), "PYTHONHASHSEED": str(attempt)}
        command = [sys.executable, "-c", KILLED, path, name]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | env) as child:
            first, *_, last = map(int, islice(child.stdout, 3 + attempt))
            child.kill()
        assert first > reached
        reached = last
    task = PROBLEMS[name]()
    settings = replace(QUICK, generations=150, solved_below=0.0, patience=999)
    first = next(evolve_with_checkpoint(path, task, settings)).generation
    settings = replace(settings, generations=first + 3)
    *_, ended = evolve_with_checkpoint(path, task, settings)
    assert whole(ended) == whole([*evolve(task, settings, 2)][-1])
    assert [*path.parent.iterdir()] == [path]


def other_cell():
    x = table().x.copy()
    x[7, 0] = 1
    return replace(table(), x=x)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"task": XOR}, "another task"),
        ({"task": other_cell()}, "other data"),
        ({"task": replace(table(), held_back=np.arange(60) < 9)}, "other data"),
        ({"seed": 0}, "seed 1, not 0"),
        ({"settings": replace(SETTINGS, learn=False)}, "learn True, not False"),
        ({"settings": replace(SETTINGS, sheet=(3, 3))}, "sheet"),
    ],
)
def test_another_run_is_refused_and_the_file_left_alone(path, change, cause):
    run = {"task": table(), "settings": SETTINGS, "seed": 1}
    CheckpointedRun(path, **run)
    before = path.read_bytes()
    with pytest.raises(OvuleError, match=f"run: .*{cause}"):
        CheckpointedRun(path, **run | change)
    assert path.read_bytes() == before
    CheckpointedRun(path, replace(table(), name="renamed"), SETTINGS)


def test_another_fitness_is_refused_but_one_with_luck_goes_on(path):
    def run(fitness, limit):
        settings = replace(SETTINGS, generations=limit)
        return [*evolve_with_checkpoint(path, Objective(fitness, 1), settings)]

    run(lambda network: network([[1]]).item(), 2)
    with pytest.raises(OvuleError, match="another fitness function"):
        run(lambda network: network([[2]]).item(), 3)
    luck = random.Random(0)
    assert len(run(lambda network: network([[1]]).item() + luck.random(), 3)) == 1


def rewritten(data, change):
    contents = msgspec.msgpack.decode(data[HEAD_BYTES:])
    body = msgspec.msgpack.encode(contents | change)
    return data[: HEAD_BYTES - 32] + hashlib.sha256(body).digest() + body


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda _: b"a,b\n1,2\n", "not a checkpoint"),
        (lambda _: b"", "not a checkpoint"),
        (lambda data: data[:30], "incomplete"),
        (lambda data: data[:-1], "incomplete"),
        (lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:], "damaged"),
        (lambda data: data.replace(b" 1\n", b" 2\n", 1), "newer Ovule"),
        (lambda data: data.replace(b"\n", b"\r\n"), "damaged"),
        (lambda data: rewritten(data, {"living": [10**6]}), "damaged"),
        (lambda data: rewritten(data, {"living": [0]}), "damaged"),
        (lambda data: rewritten(data, {"family": [[None, b"junk"]]}), "damaged"),
    ],
)
def test_a_file_that_is_no_checkpoint_is_left_alone(path, damage, cause):
    [*evolve_with_checkpoint(path, XOR, SETTINGS)]
    path.write_bytes(before := damage(path.read_bytes()))
    with pytest.raises(OvuleError, match=f"run: .*{cause}"):
        CheckpointedRun(path, XOR, SETTINGS)
    assert path.read_bytes() == before


def test_a_run_left_behind_never_writes_over_one_that_went_further(path):
    stale = evolve_with_checkpoint(path, XOR, SETTINGS, 1)
    [*islice(stale, 2)]
    [*evolve_with_checkpoint(path, XOR, SETTINGS)]
    further = path.read_bytes()
    with pytest.raises(OvuleError, match="another run has written it"):
        list(stale)
    assert path.read_bytes() == further


def test_on_a_slow_disk_writing_takes_a_small_share_of_the_run(path, monkeypatch):
    clock, encode = SimpleNamespace(now=0, writes=0), CheckpointWriter.encode

    def slow(writer, checkpoint):
        clock.now, clock.writes = clock.now + 2, clock.writes + 1
        return encode(writer, checkpoint)

    monkeypatch.setattr(CheckpointWriter, "encode", slow)
    monkeypatch.setattr(checkpoints, "time", SimpleNamespace(monotonic=lambda: clock.now))
    for _ in evolve_with_checkpoint(path, XOR, replace(SETTINGS, generations=100), 1):
        clock.now += 1
    assert clock.writes == 4  # The first, the last, and one after each 40 generations.


def test_a_checkpoint_is_not_called_a_damaged_champion(path):
    CheckpointedRun(path, XOR, SETTINGS)
    with pytest.raises(OvuleError, match="it is a checkpoint"):
        open_champion(path)
