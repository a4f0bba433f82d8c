"""Keeping Ctrl+C from worker processes, which would each print a traceback."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker


@contextmanager
def ctrl_c_held_back() -> Iterator[None]:
    """Processes that start within this never hear it. Their parent does, and has to end them."""
    if sys.platform == "win32":
        yield
    else:
        resource_tracker.ensure_running()  # Started with the first worker, it would lift the block.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
