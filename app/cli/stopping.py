"""Stopping a command from outside without leaving half a file behind."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def tidy_stop() -> Iterator[None]:
    """On Ctrl+C or a request to end, unwind the work, then end quietly by that same signal."""
    received: list[int] = []

    def unwind(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # A second Ctrl+C must not cut the tidying short.
            raise KeyboardInterrupt

    heeded = [stop for stop in _STOPS if signal.getsignal(stop) != signal.SIG_IGN]  # As by nohup.
    handlers = {stop: signal.signal(stop, unwind) for stop in heeded}
    try:
        yield
    finally:
        if received:  # An ordinary exit would wait for threads that are still painting.
            signal.signal(received[0], signal.SIG_DFL)
            signal.raise_signal(received[0])
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
