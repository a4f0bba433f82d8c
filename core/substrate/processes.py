"""Starting and ending worker processes quietly."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker
from typing import Any


@contextmanager
def ctrl_c_held_back() -> Iterator[None]:
    """Processes that start within this never hear it, or each would print a traceback."""
    if sys.platform == "win32":
        yield
    else:
        resource_tracker.ensure_running()  # Started with the first worker, it would lift the block.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def kill(pool: Any) -> None:
    """End a loky pool at once. It fails its futures itself, and trips over cancelled ones."""
    jobs = pool._call_queue
    pool.shutdown(kill_workers=True)
    jobs._reader.close()  # Or a thread that was sending a large job would wait for ever.
