"""A run of evolution at a pace that the user sets."""

import time
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from ovule.app.widgets.worker import Worker
from ovule.core.substrate import Report, Settings, Task, evolve

_SHORTEST_WAIT = 0.1
"""Seconds between deliveries at any pace: quicker generations arrive in batches."""


class RunSetup(NamedTuple):
    """All that decides a run."""

    task: Task
    settings: Settings
    seed: int


class Runner(QObject):
    """Asks for more generations only once the last have arrived, so none ever pile up."""

    advanced = Signal(list)
    state_changed = Signal()

    def __init__(self, worker: Worker, setup: RunSetup) -> None:
        super().__init__(worker)
        self.setup = setup
        self.reports: list[Report] = []
        self.is_running = False
        self._worker = worker
        self._generations = evolve(*setup)
        self._is_waiting = self._has_failed = False
        self._owed = 0
        self._pause = 1.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._carry_on)
        worker.failed.connect(self._give_up)

    @property
    def is_finished(self) -> bool:
        is_spent = len(self.reports) == self.setup.settings.generations
        return is_spent or self.is_solved or self._has_failed

    @property
    def is_solved(self) -> bool:
        return bool(self.reports) and self.reports[-1].solved

    def load(self, setup: RunSetup) -> None:
        """Forget the run, and be ready for the first generation of this one."""
        self._worker.drop()
        self.setup, self.reports, self._generations = setup, [], evolve(*setup)
        self._is_waiting, self._has_failed, self._owed = False, False, 0
        self.set_running(False)

    def set_pace(self, seconds: float) -> None:
        """The least time that a generation takes; 0 for full speed."""
        self._pause = seconds
        if self._timer.isActive():
            self._timer.start(min(self._timer.remainingTime(), round(1000 * seconds)))

    def set_running(self, is_running: bool) -> None:
        self.is_running = is_running and not self.is_finished
        self._timer.stop()
        self._carry_on()
        self.state_changed.emit()

    def step(self) -> None:
        """One more generation, even if the last one asked for has yet to arrive."""
        self._owed += 1
        self.set_running(False)

    def _carry_on(self) -> None:
        if self._is_waiting or self.is_finished or not (self._owed or self.is_running):
            return
        is_flat_out = not self._owed and not self._pause
        self._is_waiting, self._owed = True, max(0, self._owed - 1)
        self._timer.start(round(1000 * self._pause))
        job = partial(_take, self._generations, _SHORTEST_WAIT if is_flat_out else 0)
        self._worker.run(job, self._arrive)

    def _arrive(self, reports: list[Report]) -> None:
        self._is_waiting = False
        self.reports += reports
        self.is_running &= not self.is_finished
        self.advanced.emit(reports)
        self.state_changed.emit()
        if self._owed or not self._timer.isActive():
            self._carry_on()

    def _give_up(self) -> None:
        self._has_failed = True
        self.set_running(False)


def _take(generations: Iterator[Report], seconds: float) -> list[Report]:
    """One generation, and as many more as start within the time."""
    reports, end = [], time.monotonic() + seconds
    for report in generations:
        reports.append(report)
        if time.monotonic() >= end:
            break
    return reports
