"""A run that keeps itself in a file, and goes on from there exactly as it would have."""

import hashlib
import math
import time
from collections.abc import Generator
from concurrent.futures import Executor
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import asdict, replace

from ovule.core.errors import OvuleError
from ovule.core.files.checkpoint_format import (
    ADVICE,
    HEAD_BYTES,
    Checkpoint,
    CheckpointWriter,
    read_checkpoint,
)
from ovule.core.files.disk import AnyPath, blaming, writing
from ovule.core.substrate import DataSet, Objective, Problem, Report, Settings, Task, decode
from ovule.core.substrate.evolution import Evolution, State, suited

_WORK_FOR_EACH_WRITE = 20
"""The next write waits for so many times as long as the last one took."""


def evolve_with_checkpoint(
    path: AnyPath,
    task: Problem,
    settings: Settings | None = None,
    seed: int | None = None,
    executor: Executor | None = None,
) -> Generator[Report, None, None]:
    """As `evolve`, from where the file left off. A run that has ended repeats its last report.

    Of the settings only `generations` and `patience` may differ from the file's. Without a seed,
    it takes the file's.
    """
    yield from CheckpointedRun(path, task, settings, seed, executor)


class CheckpointedRun:
    """Whatever is wrong with the file is refused on construction, before any work."""

    def __init__(
        self,
        path: AnyPath,
        task: Problem,
        settings: Settings | None = None,
        seed: int | None = None,
        executor: Executor | None = None,
    ) -> None:
        self._path, self._task_digest = Path(path), _digest(task)
        self._writer, self._due = CheckpointWriter(), 0.0
        self.settings = suited(settings or Settings(), task)
        self._written: State | None = None
        self._own_heads: set[bytes] = set()
        with blaming(path):
            if self._path.exists():
                kept = read_checkpoint(self._path, self._task_digest, task.encoding)
                _check_same_run(kept, task, self.settings, seed)
                seed, self._written = kept.seed, kept.state
                self._own_heads.add(_head(self._path))
        self._evolution = Evolution(task, self.settings, seed, executor, self._written)
        self.seed, self._state = self._evolution.seed, self._written or self._evolution.state()
        self._write()

    def __iter__(self) -> Generator[Report, None, None]:
        evolution = self._evolution
        if evolution.report and evolution.is_finished:
            yield evolution.report
        try:
            for report in evolution:
                self._state = evolution.state()  # Within a generation there is none to be had.
                if evolution.is_finished or time.monotonic() >= self._due:
                    self._write()
                yield report
        finally:
            with suppress(OvuleError):  # It would hide why the run stopped.
                self._write()

    def _write(self) -> None:
        if self._state is self._written:
            return
        start = time.monotonic()
        data = self._writer.encode(
            Checkpoint(self._task_digest, self.settings, self.seed, self._state)
        )
        with writing(self._path) as file:
            if self._path.exists() and _head(self._path) not in self._own_heads:
                raise OvuleError("another run has written it meanwhile")
            file.write(data)
            self._own_heads.add(data[:HEAD_BYTES])
        end = time.monotonic()
        self._written, self._due = self._state, end + _WORK_FOR_EACH_WRITE * (end - start)


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)


def _digest(task: Problem) -> bytes:
    """A file may be renamed, so a table is known by its contents alone."""
    digest = hashlib.sha256(msgspec.msgpack.encode(task.encoding))
    if isinstance(task, DataSet):
        for array in task.x, task.y, task.held_back:
            digest.update(np.ascontiguousarray(array).data)
    elif isinstance(task, Task):
        digest.update(np.column_stack([task.rows, task.targets]).astype(float).tobytes())
    else:
        goal = float(task.goal) if isinstance(task, Objective) else None
        digest.update(ascii((task.name, goal)).encode())
    return digest.digest()


def _check_same_run(kept: Checkpoint, task: Problem, settings: Settings, seed: int | None) -> None:
    limited = replace(kept.settings, generations=settings.generations, patience=settings.patience)
    before = asdict(limited) | {"seed": kept.seed}
    now = asdict(settings) | {"seed": kept.seed if seed is None else seed}
    if kept.settings.fields != settings.fields:
        raise OvuleError(f"its run started from other fields; {ADVICE}")
    for name, value in before.items():
        if value != now[name]:
            raise OvuleError(f"its run has {name} {value}, not {now[name]}; {ADVICE}")
    if isinstance(task, Objective) and (report := kept.state.report):
        # A function has no digest. One with luck in it cannot be told from another, and passes.
        network = decode(report.champion)
        errors = {task.score(network, attempt).error for attempt in range(3)}
        if len(errors) == 1 and not math.isclose(errors.pop(), report.sse, rel_tol=1e-6):
            raise OvuleError(f"its run has another fitness function; {ADVICE}")
