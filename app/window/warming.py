"""Getting the kernels of a first grid ready. Run as a module, it compiles them.

Compiling is mostly Python, which would make the window stutter and could use only one core. So
two other processes fill numba's cache, and the window's own only loads from it. They work from
the two ends of one list, and whichever comes second to a kernel finds it in the cache.
"""

import atexit
import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pkgutil import resolve_name
from threading import Thread

from ovule.app.window.first_kernels import FIRST_KERNELS

_POLL_SECONDS = 0.05
_ORPHAN_SECONDS = 0.25


@cache
def start_compilers() -> list["subprocess.Popen[bytes]"]:
    """At most once. When the one that works forwards ends, the whole list is in the cache."""
    processes = []
    with suppress(OSError):
        for way in "forwards", "backwards":
            command, nowhere = [sys.executable, "-P", "-m", __name__, way], subprocess.DEVNULL
            process = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)
            atexit.register(_stop, process)
            processes.append(process)
    return processes


def compile_elsewhere(check: Callable[[None], object]) -> None:
    """Fill the cache if it lacks a kernel. `check` is called often, and may raise to give up."""
    from numba.core.compiler_lock import global_compiler_lock

    from ovule.core.kernel_cache import awaits_compiling

    if not any(awaits_compiling(resolve_name(name)) for name, _ in FIRST_KERNELS):
        return
    # A thread that needs a kernel waits for this lock before it looks in the cache. Import
    # nothing while holding it, for that thread may be in the middle of the same import.
    with global_compiler_lock:
        processes = start_compilers()
        try:
            while processes and processes[0].poll() is None:
                check(None)
                with suppress(subprocess.TimeoutExpired):
                    processes[0].wait(_POLL_SECONDS)
        finally:
            for process in processes:
                _stop(process)


def load_kernels() -> None:
    """Whatever the cache still lacks is compiled here. A small brood imports the rest."""
    from ovule.app.gallery import bundled_seeds
    from ovule.core import breed, load, render_many

    render_many(breed([load(bundled_seeds()[0])], count=2, seed=0), 16)
    _compile(FIRST_KERNELS)
    gc.freeze()


def _compile(kernels: Iterable[tuple[str, str]]) -> None:
    from numba.core.sigutils import normalize_signature

    for name, arguments in kernels:
        resolve_name(name).compile(normalize_signature(arguments)[0])


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.wait()


def _end_with(window: int) -> None:
    """A window that is killed cannot stop its compilers."""
    while os.getppid() == window:
        time.sleep(_ORPHAN_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    gc.disable()
    Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    if sys.argv[1] == "forwards":
        _compile(FIRST_KERNELS)
    else:
        if sys.platform != "win32":
            os.nice(5)  # The painter takes longest, so it must not be the one to share a core.
        _compile(reversed(FIRST_KERNELS[1:]))
    os._exit(0)  # The window is waiting, and tidying up takes a while.
