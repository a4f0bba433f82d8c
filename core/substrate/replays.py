"""An episode kept for showing, with the environment's own pictures of it."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any, NamedTuple

import loky
import numpy as np
import zstandard
from numpy.typing import NDArray

from ovule.core.substrate.decoding import Numbers
from ovule.core.substrate.simulators import Registration

MOST_FRAMES = 2_000
_USUAL_RATE = 30.0
_IDLE_SECONDS = 60
_NO_WINDOW = {
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    "SDL_NO_SIGNAL_HANDLERS": "1",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
}


class Frame(NamedTuple):
    """Compressed, since an episode's pixels would fill hundreds of megabytes."""

    shape: tuple[int, ...]
    packed: bytes

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """(row, column, RGB)."""
        return np.frombuffer(zstandard.decompress(self.packed), np.uint8).reshape(self.shape)


class Replay(NamedTuple):
    """For each step: what the network saw, what it did, and the reward for that."""

    observations: Numbers
    actions: Numbers
    """(step, action): values, or one index into the encoding's categories."""
    rewards: Numbers
    frames: tuple[Frame, ...]
    """What each observation looked like, up to `MOST_FRAMES`; none if it cannot be drawn."""
    rate: float
    """Steps in a second of real time."""


def rate_of(metadata: dict[str, Any]) -> float:
    return float(metadata.get("render_fps") or _USUAL_RATE)


def filmed(registration: Registration, seed: int, actions: Sequence[Any]) -> tuple[Frame, ...]:
    """In another process: SDL and OpenGL want the main thread, and can take Qt down with them."""
    process = loky.get_reusable_executor(1, timeout=_IDLE_SECONDS, env=_NO_WINDOW)
    try:
        return tuple(process.submit(_frames, registration, seed, actions[:MOST_FRAMES]).result())
    except Exception:  # Its library for drawing is missing or finds no screen. The numbers stand.
        return ()


def _frames(registration: Registration, seed: int, actions: Sequence[Any]) -> list[Frame]:
    frames = []
    with closing(registration.make(render_mode="rgb_array")) as simulator:
        simulator.reset(seed=seed)
        for action in actions:
            pixels = np.asarray(simulator.render(), np.uint8)[:, :, :3]
            frames.append(Frame(pixels.shape, zstandard.compress(pixels.tobytes(), 1)))
            simulator.step(action)
    return frames
