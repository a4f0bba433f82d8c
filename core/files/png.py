"""PNG files, written in strips and read by chunk, so that a poster never sits in memory whole."""

import os
import struct
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from typing import BinaryIO, NamedTuple

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from ovule.core import limits
from ovule.core.errors import OvuleError

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_LABEL = struct.Struct(">I4s")
_CRC_BYTES = 4
_KEYWORD_BYTES = 80
_FILTER_SUB, _FILTER_UP = 1, 2
_RGB, _RGBA = 2, 6
_ZLIB_HEADER, _LAST_BLOCK = b"\x78\x5e", b"\x03\x00"
_ADLER_MODULUS = 65_521
_METRES_PER_INCH = 0.0254
_DAMAGED = "the file is damaged or cut short; export or copy it again"


class Packed(NamedTuple):
    """A strip as deflate blocks, with the checksum and length of what they unpack to."""

    blocks: bytes
    adler: int
    length: int
    has_alpha: bool


def pack(strip: NDArray[np.uint8]) -> Packed:
    """Compress RGB or RGBA rows without reference to those above, so that any thread can."""
    rows = strip.reshape(len(strip), -1)
    lines = np.empty((len(rows), 1 + rows.shape[1]), np.uint8)
    lines[0, 0], lines[1:, 0] = _FILTER_SUB, _FILTER_UP
    lines[0, 1:] = np.diff(strip[0], axis=0, prepend=np.uint8(0)).ravel()
    np.subtract(rows[1:], rows[:-1], out=lines[1:, 1:])
    packer = isal_zlib.compressobj(wbits=-zlib.MAX_WBITS)  # Several times as fast as zlib's.
    blocks = packer.compress(lines.data) + packer.flush(zlib.Z_SYNC_FLUSH)
    return Packed(blocks, isal_zlib.adler32(lines.data), lines.size, strip.shape[2] == 4)


def write_png(
    file: BinaryIO,
    size: tuple[int, int],
    strips: Iterable[Packed],
    texts: Mapping[bytes, bytes],
    dpi: float | None = None,
) -> None:
    """Write packed strips, from the top down, as one picture."""
    first = next(strips := iter(strips))
    file.write(head(size, first.has_alpha))
    if dpi is not None:
        per_metre = round(dpi / _METRES_PER_INCH)
        file.write(chunk(b"pHYs", struct.pack(">IIB", per_metre, per_metre, 1)))
    for keyword, text in texts.items():
        file.write(chunk(b"tEXt", keyword + b"\0" + text))
    for piece in zlib_stream(chain([first], strips)):
        file.write(chunk(b"IDAT", piece))
    file.write(chunk(b"IEND", b""))


def head(size: tuple[int, int], has_alpha: bool) -> bytes:
    colour = _RGBA if has_alpha else _RGB
    return _SIGNATURE + chunk(b"IHDR", struct.pack(">IIBBBBB", *size, 8, colour, 0, 0, 0))


def chunk(kind: bytes, data: bytes) -> bytes:
    return _LABEL.pack(len(data), kind) + data + _crc(kind, data)


def zlib_stream(strips: Iterable[Packed]) -> Iterator[bytes]:
    """The strips as one stream, piece by piece."""
    header, adler = _ZLIB_HEADER, 1
    for strip in strips:
        yield header + strip.blocks
        header, adler = b"", _extended(adler, strip)
    yield _LAST_BLOCK + adler.to_bytes(4)


def find_text(file: BinaryIO, keywords: Collection[bytes]) -> tuple[bytes, bytes] | None:
    """The first text under one of the keywords, and which. Pixels are stepped over unread."""
    if file.read(len(_SIGNATURE)) != _SIGNATURE:
        raise OvuleError("it is empty or not a PNG, whatever its name says")
    while len(label := file.read(_LABEL.size)) == _LABEL.size and label[4:].isalpha():
        length, kind = _LABEL.unpack(label)
        if kind == b"IEND":
            return None
        is_text = kind in (b"tEXt", b"zTXt", b"iTXt")
        start = file.read(min(length, _KEYWORD_BYTES)) if is_text else b""
        keyword = start.partition(b"\0")[0]
        if keyword in keywords:
            _check_length(length)
            data = start + file.read(length - len(start))
            if file.read(_CRC_BYTES) != _crc(kind, data):
                break
            return keyword, _text(kind, data[len(keyword) + 1 :])
        file.seek(length - len(start) + _CRC_BYTES, os.SEEK_CUR)
    raise OvuleError(_DAMAGED)


def inflate(data: bytes) -> bytes:
    """Unpack a zlib stream, stopping at the limit for files."""
    unpacker = zlib.decompressobj()
    try:
        unpacked = unpacker.decompress(data, limits.FILE_BYTES + 1)
    except zlib.error as error:
        raise OvuleError(_DAMAGED) from error
    _check_length(len(unpacked))
    if not unpacker.eof:
        raise OvuleError(_DAMAGED)
    return unpacked


def _text(kind: bytes, body: bytes) -> bytes:
    """Optimisers and editors rewrite a text in whichever of the three forms they prefer."""
    if kind == b"tEXt":
        return body
    if kind == b"zTXt":
        return inflate(body[1:])
    text = body[2:].split(b"\0", 2)[-1]  # After a language and a translated keyword.
    return inflate(text) if body.startswith(b"\1") else text


def _check_length(length: int) -> None:
    if length > limits.FILE_BYTES:
        raise OvuleError(f"the text inside it is past the limit of {limits.FILE_BYTES >> 20} MB")


def _extended(adler: int, strip: Packed) -> int:
    """The Adler-32 of everything so far followed by the strip, from the two checksums alone."""
    (high, low), (strip_high, strip_low) = divmod(adler, 2**16), divmod(strip.adler, 2**16)
    high += strip_high + strip.length * (low - 1)
    return (high % _ADLER_MODULUS) << 16 | (low + strip_low - 1) % _ADLER_MODULUS


def _crc(kind: bytes, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(kind)).to_bytes(_CRC_BYTES)
