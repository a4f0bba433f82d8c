"""A run of evolution at a pace that the user sets."""

import time
from collections.abc import Generator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from ovule.app.grow.wording import obstacle
from ovule.app.widgets.worker import Worker
from ovule.core import limits
from ovule.core.substrate import Problem, Report, Settings
from ovule.core.substrate.evolution import Evolution, suited
from ovule.core.substrate.stopping import Check

_SHORTEST_WAIT = 0.1
"""Seconds between deliveries at any pace: quicker generations arrive in batches."""


class RunSetup(NamedTuple):
    """All that decides a run."""

    task: Problem
    settings: Settings
    seed: int

    @property
    def in_force(self) -> Settings:
        """The settings, with those that depend on the task filled in."""
        return suited(self.settings, self.task)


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
        self._run = _Run(worker.check())
        self._is_waiting = self._has_failed = False
        self._owed = 0
        self._pause = 1.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._carry_on)
        worker.failed.connect(self._give_up)

    @property
    def is_finished(self) -> bool:
        return self.is_solved or self.is_stalled or self.is_spent or self._has_failed

    @property
    def is_spent(self) -> bool:
        return len(self.reports) >= self.setup.settings.generations

    @property
    def is_stalled(self) -> bool:
        return bool(self.reports) and self.reports[-1].stalled

    @property
    def can_run(self) -> bool:
        return not obstacle(self.setup.task)

    @property
    def is_solved(self) -> bool:
        return bool(self.reports) and self.reports[-1].solved

    def load(self, setup: RunSetup) -> None:
        """Forget the run, and be ready for the first generation of this one."""
        self._worker.drop()
        self._worker.run(self._run.close)
        self.setup, self.reports, self._run = setup, [], _Run(self._worker.check())
        self._is_waiting, self._has_failed, self._owed = False, False, 0
        self.set_running(False)

    def extend(self, settings: Settings) -> bool:
        """Keep the run if it would have got this far with these settings. Tells whether it did."""
        old, new = self.setup.in_force, suited(settings, self.setup.task)
        is_alike = replace(new, generations=old.generations, patience=old.patience) == old
        more_patience = (new.patience or 0) - (old.patience or 0)
        reached = old.generations if self._is_waiting else len(self.reports)
        if not is_alike or more_patience < 0 or new.generations < reached:
            return False
        self.setup = self.setup._replace(settings=settings)
        if more_patience and self.reports:
            self.reports[-1] = replace(self.reports[-1], stalled=False)
        self.state_changed.emit()
        return True

    def with_raised_limits(self) -> Settings:
        """Twice whichever ended the run."""
        settings = self.setup.settings
        if self.is_stalled:
            patience = 2 * (self.setup.in_force.patience or 1)
            settings = replace(settings, patience=min(patience, limits.GENERATIONS))
        if self.is_spent:
            generations = 2 * settings.generations
            settings = replace(settings, generations=min(generations, limits.GENERATIONS))
        return settings

    def close(self) -> None:
        """Ends any processes that the run has started."""
        self.set_running(False)
        self._worker.close()
        self._run.close()

    def set_pace(self, seconds: float) -> None:
        """The least time that a generation takes; 0 for full speed."""
        self._pause = seconds
        if self._timer.isActive():
            self._timer.start(min(self._timer.remainingTime(), round(1000 * seconds)))

    def set_running(self, is_running: bool) -> None:
        self.is_running = is_running and self.can_run and not self.is_finished
        self._timer.stop()
        self._carry_on()
        self.state_changed.emit()

    def step(self) -> None:
        """One more generation, even if the last one asked for has yet to arrive."""
        self._owed += self.can_run
        self.set_running(False)

    def _carry_on(self) -> None:
        if self._is_waiting or self.is_finished or not (self._owed or self.is_running):
            return
        is_flat_out = not self._owed and not self._pause
        self._is_waiting, self._owed = True, max(0, self._owed - 1)
        self._timer.start(round(1000 * self._pause))
        job = partial(self._run.take, self.setup, _SHORTEST_WAIT if is_flat_out else 0)
        self._worker.run(job, partial(self._arrive, self.setup.settings.patience))

    def _arrive(self, patience: int | None, reports: list[Report]) -> None:
        self._is_waiting = False
        if patience != self.setup.settings.patience:
            reports[-1] = replace(reports[-1], stalled=False)
        self.reports += reports
        self.is_running &= not self.is_finished
        self.advanced.emit(reports)
        self.state_changed.emit()
        if self._owed or not self._timer.isActive():
            self._carry_on()

    def _give_up(self) -> None:
        self._has_failed = True
        self.set_running(False)


class _Run:
    """The worker's side."""

    def __init__(self, check: Check) -> None:
        self._check = check
        self._evolution: Evolution | None = None
        self._generations: Generator[Report] | None = None

    def take(self, setup: RunSetup, seconds: float) -> list[Report]:
        """One generation, and as many more as start within the time."""
        if not self._evolution or self._evolution.settings != setup.in_force:
            state = self._evolution.state() if self._evolution else None
            if state and state.report:
                state = replace(state, report=replace(state.report, stalled=False))
            self.close()
            self._evolution = Evolution(*setup, state=state, check=self._check)
            self._generations = (report for report in self._evolution)
        reports, end = [], time.monotonic() + seconds
        for report in self._generations or ():
            reports.append(report)
            if time.monotonic() >= end:
                break
        return reports

    def close(self) -> None:
        if self._generations:
            self._generations.close()
