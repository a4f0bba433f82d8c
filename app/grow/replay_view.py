"""The answers for a control task: the network at work, in an episode that it has never met."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QElapsedTimer, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent

from ovule.app.grow.answer_view import AnswerView
from ovule.app.grow.display_data import DisplayData
from ovule.app.grow.environment_names import worded
from ovule.app.grow.fitted import ElidedHint, Picture
from ovule.app.grow.number_text import plain
from ovule.app.grow.sheet_pictures import on_example
from ovule.app.grow.stepper import Stepper
from ovule.app.grow.traces import Traces
from ovule.app.widgets.controls import action, button, column, row
from ovule.app.widgets.images import to_image
from ovule.app.widgets.theme import icon
from ovule.app.widgets.worker import Worker
from ovule.core.errors import OvuleError
from ovule.core.substrate import Environment, Individual
from ovule.core.substrate.decoding import Numbers
from ovule.core.substrate.encoding import Column
from ovule.core.substrate.replays import Replay
from ovule.core.text import counted

_TICK_MILLISECONDS = 40
_REST_SECONDS = 1.0


class Episode(NamedTuple):
    task: Environment
    individual: Individual
    seed: int
    replay: Replay


class ReplayView(AnswerView[DisplayData]):
    """Filming takes seconds, so it has a worker of its own, and the last film plays meanwhile."""

    def __init__(self) -> None:
        super().__init__()
        self.display: DisplayData | None = None
        self.episode: Episode | None = None
        self.step, self.seed = 0, 0
        self._seconds = 0.0
        self._worker, self._timer, self._clock = Worker(self), QTimer(self), QElapsedTimer()
        self.film, self.traces, self.stepper = Picture("Replay"), Traces(), Stepper("step")
        self.caption = ElidedHint()
        self.playing = action(self, "Play the &episode", "Play or pause", None, "P", symbol="pause")
        self.is_playing = True
        tip = "Replay from another start"
        self.another = action(self, "&Another episode", tip, self._another, symbol="dice-5-outline")
        self.addActions([self.playing, *self.stepper.actions(), self.another])
        bar = row(button(self.playing), self.stepper, button(self.another), spacing=2)
        bar.setStretch(1, 1)
        layout = column(self.caption, self.film, bar, self.traces, spacing=4)
        layout.setStretch(1, 1)
        layout.setStretch(3, 1)
        self.setLayout(layout)

        self._timer.setInterval(_TICK_MILLISECONDS)
        self._timer.timeout.connect(self._tick)
        self._worker.failed.connect(self._explain)
        self.playing.triggered.connect(lambda: self._play(not self.is_playing))
        self.stepper.stepped.connect(lambda by: self._stop_at(self.step + by))
        self.traces.chosen.connect(self._stop_at)

    def start_over(self) -> None:
        self._worker.drop()
        self.display, self.episode, self.seed = None, None, 0
        self.film.words = ""
        self.film.show_image(None)
        self.traces.show_lines([])
        for hint in self.caption, self.stepper.caption:
            hint.setText("")
        self._play(True)

    def prepare(self, display: DisplayData, pixel_ratio: float) -> DisplayData:
        return display

    def show_prepared(self, prepared: DisplayData) -> None:
        before, self.display = self.display, prepared
        if not before or before.individual is not prepared.individual:
            self._record()
        self.traces.show_lines(_lines(self.episode) if self.episode else [])
        self._show_step()

    def showEvent(self, event: QShowEvent) -> None:
        self._play(self.is_playing)

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _another(self) -> None:
        self.seed += 1
        self._record()
        self._play(True)

    def _record(self) -> None:
        """With nothing to play as yet, the numbers come first and the film after."""
        if not self.display:
            return
        job = partial(_episode, self.display, self.seed)
        if not self.episode:
            self.film.words = "Filming…"
            self._worker.run(partial(job, False), self._show_episode)
        self._worker.follow(partial(job, True), partial(self._show_episode, is_filmed=True))
        self._show_step()

    def _show_episode(self, episode: Episode, is_filmed: bool = False) -> None:
        self.episode, self.step, self._seconds = episode, 0, 0.0
        if is_filmed:
            self.film.words = f"{episode.task.name} gives no picture here"
        self.traces.show_lines(_lines(episode))
        self._show_step()

    def _explain(self, error: Exception) -> None:
        """Such as a champion that was opened without Gymnasium."""
        self.episode = None
        self.film.show_image(None)
        self.film.words = str(error) if isinstance(error, OvuleError) else f"No replay: {error!r}"
        self.traces.show_lines([])
        self.update()

    def _play(self, is_playing: bool) -> None:
        self.is_playing = is_playing
        self.playing.setIcon(icon("pause" if is_playing else "play"))
        self._clock.start()
        if is_playing and self.isVisible():
            self._timer.start()
        else:
            self._timer.stop()

    def _stop_at(self, step: int) -> None:
        if self.episode:
            self._play(False)
            self.step = step % len(self.episode.replay.rewards)
            self._seconds = self.step / self.episode.replay.rate
            self._show_step()

    def _tick(self) -> None:
        passed = self._clock.restart() / 1000
        if self.episode:
            count, rate = len(self.episode.replay.rewards), self.episode.replay.rate
            self._seconds = (self._seconds + passed) % (count / rate + _REST_SECONDS)
            if (step := min(int(self._seconds * rate), count - 1)) != self.step:
                self.step = step
                self._show_step()

    def _show_step(self) -> None:
        self.update()
        if not self.episode or not self.display:
            return
        (task, individual, seed, replay), step, display = self.episode, self.step, self.display
        has_frame, rewards = step < len(replay.frames), replay.rewards
        self.film.show_image(to_image(replay.frames[step].pixels) if has_frame else None)
        self.traces.step = step
        earned = plain(rewards[: step + 1].sum())
        self.stepper.caption.setText(f"Step {step + 1:,} · reward {earned}")
        whole = f"{counted(len(rewards), 'step')}, reward {plain(rewards.sum())}"
        is_current = individual is display.individual and seed == self.seed
        self.caption.setText(
            f"Unseen episode {seed + 1}: {whole}" if is_current else "Filming the next…"
        )
        inputs = task.encoding.scaled(replay.observations[step, None]).astype(np.float64)
        self.sheets_changed.emit(on_example(display.diagram.sheets, display.network, inputs[0]))


def _episode(display: DisplayData, seed: int, frames: bool) -> Episode:
    task = display.task
    assert isinstance(task, Environment)
    return Episode(task, display.individual, seed, task.replay(display.network, seed, frames))


def _lines(episode: Episode) -> list[tuple[Column, Numbers]]:
    encoding, replay = worded(episode.task), episode.replay
    values = [*replay.actions.T, *replay.observations.T]
    return list(zip([*encoding.targets, *encoding.inputs], values, strict=True))
