"""Getting the kernels of a first brood ready. Run as a module, it compiles one share of them.

Compiling is mostly Python, which would make the window stutter and could use only one core. So
other processes fill numba's cache, and the window's own only loads from it.
"""

import gc
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from importlib.resources import files
from pathlib import Path

_POLL_SECONDS = 0.05


def compile_elsewhere(check: Callable[[None], object]) -> None:
    """Fill the cache if it is empty. `check` is called often, and may raise to give up."""
    from numba.core.compiler_lock import global_compiler_lock

    if not _is_worth_it():
        return
    # A thread that needs a kernel waits for this lock before it looks in the cache. Import
    # nothing while holding it, for that thread may be in the middle of the same import.
    with global_compiler_lock, ExitStack() as stack, suppress(OSError):
        processes = []
        for share in _SHARES:
            command, nowhere = [sys.executable, "-P", "-m", __name__, share], subprocess.DEVNULL
            process = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)
            stack.enter_context(process)
            stack.callback(process.kill)
            processes.append(process)
        for process in processes:
            while process.poll() is None:
                check(None)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)


def load_kernels() -> None:
    """Whatever the cache still lacks is compiled here."""
    from ovule.core import breed, load, render_many

    render_many(breed([load(_seed("fish"))], count=2, seed=0), 16)
    gc.freeze()


def painter_signature() -> tuple[object, ...]:
    """The types that `paint` is called with. Making real arguments would take other kernels."""
    import numpy as np
    from numba import typeof

    from ovule.core.rendering.tape import STEP, TERM

    tape = np.empty(0, STEP), np.empty(0, TERM), 0, 0
    bases, numbers = np.empty((0, 0), np.float32), np.empty(0, np.int32)
    raster = 0, 0, 0, 0, 0, 0, 0.0, 0.0, 0.0
    planes, pixels = np.empty((0, 0, 0), np.float32), np.empty((0, 0, 0, 0), np.uint8)
    return tuple(map(typeof, (*tape, False, bases, numbers, numbers, raster, planes, pixels)))


def _is_worth_it() -> bool:
    """Not if the painter is cached already, or has nowhere to be."""
    from ovule.core.kernel_cache import KernelCache
    from ovule.core.rendering.painting import paint

    cache = paint._cache  # type: ignore[attr-defined]
    return isinstance(cache, KernelCache) and not cache._cache_file._load_index()


def _compile_painter() -> None:
    from ovule.core.rendering.painting import paint

    paint.compile(painter_signature())  # type: ignore[attr-defined]


def _compile_the_rest() -> None:
    """The painter takes longer than all of these, so more processes would gain nothing."""
    import numpy as np

    from ovule.core import load
    from ovule.core.breeding.wholeness import pieces_in
    from ovule.core.rendering import evaluate, inputs_at, prepare
    from ovule.core.rendering.statistics import deviation

    for name in ("fish", "fox"):  # Outlines, and curves that are fitted.
        program = prepare(load(_seed(name)))
    deviation(evaluate(program, inputs_at(np.zeros(1), np.zeros(1))))
    pieces_in(np.zeros((1, 1), np.bool_))


def _seed(name: str) -> Path:
    return Path(str(files("ovule.seeds") / f"{name}.svg"))


_SHARES = {"painter": _compile_painter, "rest": _compile_the_rest}

if __name__ == "__main__":
    gc.disable()
    _SHARES[sys.argv[1]]()
    os._exit(0)  # The window is waiting, and tidying up takes a while.
