"""PNG files, written in strips so that a poster never sits in memory whole."""

import struct
import zlib
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

SIGNATURE = b"\x89PNG\r\n\x1a\n"

_FILTER_UP = 2


def write_png(file: BinaryIO, size: tuple[int, int], strips: Iterable[NDArray[np.uint8]]) -> None:
    """Write RGB strips, from the top down, as one picture."""
    file.write(SIGNATURE + _chunk(b"IHDR", struct.pack(">IIBBBBB", *size, 8, 2, 0, 0, 0)))
    packer = zlib.compressobj(3)
    above = np.zeros(size[0] * 3, np.uint8)
    for strip in strips:
        rows = strip.reshape(len(strip), -1)
        lines = np.full((len(rows), rows.shape[1] + 1), _FILTER_UP, np.uint8)
        lines[:, 1:] = np.diff(rows, axis=0, prepend=above[np.newaxis])
        above = rows[-1]
        file.write(_chunk(b"IDAT", packer.compress(lines.data)))
    file.write(_chunk(b"IDAT", packer.flush()) + _chunk(b"IEND", b""))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
