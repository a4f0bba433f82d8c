"""The threads of one export."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from ovule.core.files.disk import Progress
from ovule.core.rendering.pool import core_count

T = TypeVar("T")

_MOST_THREADS = 8
"""Each holds a strip or a layer, so this bounds the memory."""
_HEARTBEAT_SECONDS = 0.03


class Workers:
    """Threads that work while the caller only reports, so that no slow job delays a cancel."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._count = min(core_count(), _MOST_THREADS)
        self._threads = ThreadPoolExecutor(self._count, "ovule-export")

    def map(self, jobs: Sequence[Callable[[], T]], share: float = 1.0) -> Iterator[T]:
        """The results in order, with only a few under way at a time."""
        ahead: deque[Future[T]] = deque()
        for done in range(len(jobs)):
            for job in jobs[done + len(ahead) : done + 2 * self._count]:
                ahead.append(self._threads.submit(job))
            yield self._result(ahead.popleft(), share * done / len(jobs))

    def run(self, work: Callable[[], T], share_done: float) -> T:
        return self._result(self._threads.submit(work), share_done)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _result(self, future: Future[T], share_done: float) -> T:
        while True:
            self._progress(share_done)
            if wait([future], _HEARTBEAT_SECONDS).done:
                return future.result()
