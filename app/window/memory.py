"""Giving freed memory back to the system. Only glibc needs to be told to."""

import ctypes
import platform
import time
from threading import Thread

_MALLOC_SETTINGS = {-1: 4_000_000, -3: 500_000}
"""M_TRIM_THRESHOLD and M_MMAP_THRESHOLD. Left to itself, glibc raises them after the first large
picture, and from then on keeps tens of freed megabytes for each worker thread."""
_SECONDS_BETWEEN_TRIMS = 5
_WORK_WORTH_A_TRIM = 0.5
"""Processor seconds, so that an idle window stays idle."""


def return_freed_memory() -> None:
    """From now on."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        for setting, size in _MALLOC_SETTINGS.items():
            libc.mallopt(setting, size)
        Thread(target=_keep_trimming, args=[libc], name="ovule-trim", daemon=True).start()


def _keep_trimming(libc: ctypes.CDLL) -> None:
    """`free` returns only the end of a heap, so each thread's would stay at its largest ever."""
    trimmed = time.process_time()
    while True:
        time.sleep(_SECONDS_BETWEEN_TRIMS)
        if time.process_time() > trimmed + _WORK_WORTH_A_TRIM:
            libc.malloc_trim(0)
            trimmed = time.process_time()
