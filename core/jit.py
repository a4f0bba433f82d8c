"""How the numeric functions are compiled and cached."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from inspect import getfile
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numpy as np
from numba import njit

from ovule.core.genome import Activation
from ovule.core.kernel_cache import KernelCache
from ovule.core.kernel_compiler import KernelCompiler, RoutineCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

_SHARED = (
    "jit.py",
    "kernel_compiler.py",
    *[f"rendering/{it}.py" for it in ("functions", "interpreter", "lanes", "program")],
)
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_INTERNAL = _OPTIONS | {"no_cpython_wrapper": True}
_ROUTINE = _INTERNAL | {"_nrt": False, "pipeline_class": RoutineCompiler}


def kernel(function: Function) -> Function:
    """A function that Python calls. It releases the GIL, and is cached where that is possible."""
    # numba watches only a kernel's own file, so the cache's name has to vouch for the others.
    function.__qualname__ += f"_{_fingerprint(Path(getfile(function)).parent):08x}"
    compiled = njit(function, nogil=True, pipeline_class=KernelCompiler, **_OPTIONS)
    with suppress(RuntimeError, OSError):  # No folder is writable: compile on every launch.
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def allocating(function: Function) -> Function:
    """A function that kernels call to make an array."""
    return cast(Function, njit(function, **_INTERNAL))


def routine(function: Function) -> Function:
    """A function that kernels call. It cannot allocate, and so counts no references."""
    return cast(Function, njit(function, **_ROUTINE))


def inlined(function: Function) -> Function:
    """A routine that dissolves into its caller, so that lanes stay in processor registers."""
    return cast(Function, njit(function, forceinline=True, **_ROUTINE))


def pasted(function: Function) -> Function:
    """A piece of one long routine. Compiled apart, it would compile all that it calls once more."""
    return cast(Function, njit(function, inline="always", **_INTERNAL))


def plain(constant: int) -> Any:
    """As one of numpy's, for numba compiles a function afresh for each Python constant passed."""
    return np.array(constant)[()]


@cache
def _fingerprint(folder: Path) -> int:
    """Of all that kernels build in: their folder's code, `_SHARED` and the activations' order."""
    shared = [Path(__file__).parent / name for name in _SHARED]
    sources = [path.read_bytes() for path in (*shared, *sorted(folder.glob("*.py")))]
    return crc32(b"".join(sources) + " ".join(Activation).encode())
