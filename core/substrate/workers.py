"""Where a run's work is done: on this thread, on all cores, or on any executor."""

import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Executor, wait
from contextlib import nullcontext
from functools import partial
from typing import TypeVar

import loky

from ovule.core.rendering.pool import core_count, run_all
from ovule.core.substrate.processes import ctrl_c_held_back, kill
from ovule.core.substrate.stopping import Check, carry_on

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_WORTH_STARTING = 6.0
"""Seconds of Python after which a run is likely to repay starting a process for each core."""
_WORTH_SENDING = 0.002
"""Seconds that a job must take to repay its trip to another process."""
_BATCHES = 32
_POLL_SECONDS = 0.1


class Workers:
    """Results come in the order of the jobs, and never depend on where the work was done."""

    def __init__(self, executor: Executor | None, all_cores: bool, check: Check = carry_on) -> None:
        self._check = check
        self._executor, self._all_cores = executor, all_cores and core_count() > 1
        self._processes: Executor | None = None
        self._seconds, self._timed = 0.0, -1

    def compiled(self, work: Callable[[_Job], _Result], jobs: Sequence[_Job]) -> list[_Result]:
        """For work that releases Python's lock, and so can share threads."""
        if self._executor or not self._all_cores:
            return list(self.interpreted(work, jobs))
        results: dict[int, _Result] = {}

        def keep(at: int) -> None:
            self._check()
            results[at] = work(jobs[at])

        run_all([partial(keep, at) for at in range(len(jobs))])
        return [results[at] for at in range(len(jobs))]

    def interpreted(
        self, work: Callable[[_Job], _Result], jobs: Sequence[_Job]
    ) -> Generator[_Result, None, None]:
        """For Python, which moves to processes once it proves slow. Closing it drops the rest."""
        if self._executor:
            yield from _sent(work, jobs, self._executor, self._check, is_own=False)
            return
        done = 0
        while done < len(jobs):
            self._check()
            if not self._wants_processes:
                yield self._timed_here(work, jobs[done])
                done += 1
                continue
            self._processes = self._processes or loky.ProcessPoolExecutor(core_count())
            try:
                for result in _sent(work, jobs[done:], self._processes, self._check, is_own=True):
                    yield result
                    done += 1
            except Exception:  # It may hold what cannot be sent. Any other fault recurs here.
                self.close()
                self._all_cores = False

    def close(self) -> None:
        if self._processes:
            kill(self._processes)
            self._processes = None

    @property
    def _wants_processes(self) -> bool:
        enough = max(_WORTH_STARTING, _WORTH_SENDING * self._timed)
        return self._all_cores and self._seconds > enough

    def _timed_here(self, work: Callable[[_Job], _Result], job: _Job) -> _Result:
        start = time.perf_counter()
        result = work(job)
        self._timed += 1
        if self._timed:  # The first job also loads the kernels.
            self._seconds += time.perf_counter() - start
        return result


def _sent(
    work: Callable[[_Job], _Result],
    jobs: Sequence[_Job],
    executor: Executor,
    check: Check,
    is_own: bool,
) -> Generator[_Result, None, None]:
    size = len(jobs) // _BATCHES + 1
    # As one callable, so that an executor such as Dask's does not take the jobs apart.
    batches = [partial(_all, work, jobs[at : at + size]) for at in range(0, len(jobs), size)]
    with ctrl_c_held_back() if is_own else nullcontext():
        futures = [executor.submit(batch) for batch in batches]
    try:
        for future in futures:
            while is_own and wait([future], _POLL_SECONDS).not_done:
                check()
            yield from future.result()
    finally:
        for future in () if is_own else futures:  # See `kill`.
            future.cancel()


def _all(work: Callable[[_Job], _Result], jobs: Sequence[_Job]) -> list[_Result]:
    return [work(job) for job in jobs]
