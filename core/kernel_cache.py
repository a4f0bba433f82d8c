"""numba's cache of compiled code, in which whatever is damaged or unwritable is only a miss."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any
from zlib import crc32

from llvmlite.binding import add_symbol
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import _nrt_python


class KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: object, context: object) -> Any:
        # numba's own first sets up all of its compiler, which takes longer than most commands.
        _offer_runtime()
        with suppress(OSError):
            return self._load_overload(signature, context)
        return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def awaits_compiling(kernel: Any) -> bool:
    """Whether it has a cache, and nothing in it."""
    return isinstance(kernel._cache, KernelCache) and not kernel._cache._cache_file._load_index()


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Each file ends in a checksum, for damaged machine code would load, and then crash or lie."""

    def save(self, key: object, data: object) -> None:
        super().save(key, (key, data))

    def load(self, key: object) -> Any:
        # The index is written first, so it can name a file that still holds another signature.
        saved_key, data = super().load(key) or (None, None)
        return data if saved_key == key else None

    def _load_index(self) -> Any:
        return super()._load_index() if _is_whole(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_whole(self._data_path(name)) else None

    @contextmanager
    def _open_for_write(self, path: str) -> Iterator[BytesIO]:
        yield (content := BytesIO())
        with super()._open_for_write(path) as file:
            file.write(content.getvalue() + _checksum(content.getvalue()))


@cache
def _offer_runtime() -> None:
    """The C functions that allocate arrays. A kernel has the rest of numba's runtime built in."""
    for name, address in _nrt_python.c_helpers.items():
        add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


def _checksum(data: bytes) -> bytes:
    return crc32(data, 1).to_bytes(4)  # From 0, four zero bytes would pass as a whole file.


def _is_whole(path: str) -> bool:
    with suppress(OSError):
        data = Path(path).read_bytes()
        return data[-4:] == _checksum(data[:-4])
    return False
