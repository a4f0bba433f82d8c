"""How much memory this process has."""

import ctypes
import mmap
import platform
import sys
from pathlib import Path
from typing import NamedTuple

_USUAL_BLOCK = 64


class _MallocInfo(ctypes.Structure):
    _fields_ = (("counts", ctypes.c_size_t * 10),)


class Memory(NamedTuple):
    """In megabytes. Without glibc, only Python's small objects are counted."""

    in_use: float
    resident: float
    """Includes what has been freed but not yet returned to the system."""

    @classmethod
    def now(cls):
        in_use, resident = sys.getallocatedblocks() * _USUAL_BLOCK, 0
        if platform.libc_ver()[0] == "glibc":
            ask = ctypes.CDLL(None).mallinfo2
            ask.restype = _MallocInfo
            _, _, _, _, mapped, _, _, allocated, _, _ = ask().counts
            in_use += mapped + allocated
            resident = int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE
        return cls(in_use / 2**20, resident / 2**20)
