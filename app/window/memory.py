"""Giving freed memory back to the system. Only glibc needs to be told to."""

import ctypes
import platform
import time
from threading import Thread

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_MALLOC_SETTINGS = {_M_TRIM_THRESHOLD: 4_000_000, _M_MMAP_THRESHOLD: 500_000, _M_ARENA_MAX: 2}
"""Left to itself, glibc raises the thresholds after the first large picture, and gives the window's
sixty threads eight heaps a core, none of which can use what another has freed."""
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
