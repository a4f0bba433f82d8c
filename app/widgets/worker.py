"""Background work whose results come back on the interface thread."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QMetaMethod, QObject, Qt, Signal

T = TypeVar("T")
Reporter = Callable[[Any], None]


class _DroppedError(Exception):
    """Unwinds a job that nobody is waiting for any more."""


class Worker(QObject):
    """One thread that runs jobs in order. Jobs must not touch widgets."""

    failed = Signal(Exception)
    busy_changed = Signal(bool)
    _finished = Signal(int, object)
    _reported = Signal(int, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, "ovule-worker")
        self._waiting: deque[tuple[Callable[[], None], bool]] = deque()
        """Each job that has not started, and whether it is an errand."""
        self._round = 0
        self._unfinished = 0
        self._is_closed = False
        self._newest: object = None
        self._finished.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        self._reported.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._unfinished > 0

    def run(self, job: Callable[[], T], done: Callable[[T], object] = lambda _: None) -> None:
        """Queue `job`. Its result goes to `done`, or its exception to `failed`."""
        self.stream(lambda _: job(), lambda _: None, done)

    def errand(self, job: Callable[[], T], done: Callable[[T], object]) -> None:
        """Like `run`, but the job before it may break off for it, with `run_errands`."""
        self.stream(lambda _: job(), lambda _: None, done, is_errand=True)

    def run_errands(self) -> None:
        """For a long job to call. It runs those that wait, up to the first other job."""
        while self._waiting and self._waiting[0][1]:
            self._run_next()

    def replace(self, job: Callable[[], T], done: Callable[[T], object]) -> None:
        """Like `run`, but everything asked for earlier is stale."""
        self.drop()
        self.run(job, done)

    def follow(self, job: Callable[[], T], done: Callable[[T], object]) -> None:
        """For following a drag: jobs that have not started are stale, but a running one counts."""
        self._newest = job
        self.run(
            lambda: [job()] if job is self._newest else [],
            lambda results: [done(result) for result in results],
        )

    def stream(
        self,
        job: Callable[[Reporter], T],
        each: Callable[[Any], object],
        done: Callable[[T], object] = lambda _: None,
        is_errand: bool = False,
    ) -> None:
        """Like `run`, for a job that reports to `each` as it goes. Once dropped, it stops there."""
        if self._is_closed:
            return
        started_in, check = self._round, self.check()

        def report(value: object) -> None:
            check()
            self._reported.emit(started_in, partial(each, value))

        def work() -> None:
            outcome: Callable[[], object] | None = None
            try:
                if started_in == self._round:
                    outcome = partial(done, job(report))
            except _DroppedError:
                pass
            except Exception as error:
                outcome = partial(self._fail, error)
            self._finished.emit(started_in, outcome)

        self._unfinished += 1
        self._waiting.append((work, is_errand))
        self._thread.submit(self._run_next)
        if self._unfinished == 1:
            self.busy_changed.emit(True)

    def check(self) -> Callable[[], None]:
        """For a long job to call, on any thread. After the next `drop` the job stops there."""
        started_in = self._round

        def check() -> None:
            if started_in != self._round:
                raise _DroppedError

        return check

    def drop(self) -> None:
        """Skip the waiting jobs and ignore the running one."""
        self._round += 1

    def close(self, finish: bool = False) -> None:
        """Wait for the thread to end; with `finish`, only after every queued job."""
        self._is_closed = True
        if not finish:
            self.drop()
        self._thread.shutdown()
        self.drop()

    def _run_next(self) -> None:
        if self._waiting:
            self._waiting.popleft()[0]()

    def _fail(self, error: Exception) -> None:
        """An error that nobody listens for is raised here, so that the window reports it."""
        if not self.isSignalConnected(QMetaMethod.fromSignal(self.failed)):
            raise error
        self.failed.emit(error)

    def _deliver(self, started_in: int, outcome: Callable[[], object] | None) -> None:
        if outcome and started_in == self._round:
            outcome()

    def _finish(self, started_in: int, outcome: Callable[[], object] | None) -> None:
        self._unfinished -= 1
        try:
            self._deliver(started_in, outcome)
        finally:
            if not self._unfinished:
                self.busy_changed.emit(False)
