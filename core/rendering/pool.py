"""The one pool of threads that all rendering shares."""

import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import TypeAlias

Job: TypeAlias = Callable[[], None]


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(core_count(), "ovule-render")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # A child inherits no threads.


def run_all(jobs: Iterable[Job]) -> None:
    """Run the jobs on all cores. The caller works too, so a busy pool never holds it up."""
    run_as_made([jobs])


def run_as_made(lots: Iterable[Iterable[Job]]) -> None:
    """The same, but other threads begin on each lot of jobs while the caller makes the next."""
    waiting: deque[Job] = deque()

    def work() -> None:
        while True:
            try:
                job = waiting.popleft()
            except IndexError:
                return
            job()

    workers: list[Future[None]] = []
    try:
        for jobs in lots:
            waiting.extend(jobs)
            busy = sum([not worker.done() for worker in workers])
            with suppress(RuntimeError):  # While Python exits, the pool takes no more work.
                for _ in range(min(core_count() - busy, len(waiting)) - 1):
                    workers.append(_pool().submit(work))
        work()
    finally:
        waiting.clear()
        for worker in workers:
            if not worker.cancel():
                worker.result()
