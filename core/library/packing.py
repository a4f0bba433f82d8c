"""A batch, the pictures born in one step, as bytes.

It is one line of JSON a picture, compressed together. Siblings share nearly all their genes, so
all of them take little more room than one, and one can be read without parsing the others.
"""

from collections.abc import Sequence
from itertools import pairwise

import msgspec
import zstandard

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.formats.codec import from_json, to_json
from ovule.core.library.records import Picture, Ref

_Line = tuple[str, tuple[Ref, ...], msgspec.Raw]
# The window must reach back to the previous sibling, however large that is.
_SETTINGS = zstandard.ZstdCompressionParameters.from_level(
    3, window_log=25, write_checksum=True, write_content_size=True
)


def compress(data: bytes) -> bytes:
    return zstandard.ZstdCompressor(compression_params=_SETTINGS).compress(data)


def decompress(data: bytes, most: int) -> bytes:
    try:
        if zstandard.frame_content_size(data) > most:
            raise OvuleError(f"unpacked, it is past the limit of {most >> 20} MB")
        return zstandard.ZstdDecompressor().decompress(data)
    except zstandard.ZstdError as error:
        raise OvuleError("the data is damaged, or Ovule did not write it") from error


def pack(batch: Sequence[Picture]) -> bytes:
    return pack_lines([line_of(each) for each in batch])


def line_of(picture: Picture) -> bytes:
    genome = msgspec.Raw(to_json(picture.genome))
    return msgspec.json.encode((picture.kind, picture.parents, genome))


def pack_lines(lines: Sequence[bytes]) -> bytes:
    if (size := sum(map(len, lines)) + len(lines) - 1) > limits.BATCH_BYTES:
        raise OvuleError("these genomes are too large to keep so many; choose fewer pictures")
    # Line by line, for joined they can take a hundred megabytes.
    stream = zstandard.ZstdCompressor(compression_params=_SETTINGS).compressobj(max(size, 0))
    pieces = [piece for line in lines for piece in (b"\n", line)][1:]
    return b"".join([*map(stream.compress, pieces), stream.flush()])


def unpack(packed: bytes) -> list[memoryview]:
    """One line for each picture, which `picture_from` reads."""
    data, ends = decompress(packed, limits.BATCH_BYTES), [-1]
    # Views, for `split` would stop every thread while it copied hundreds of megabytes.
    while len(ends) <= 2 * limits.BROOD and (end := data.find(b"\n", ends[-1] + 1)) >= 0:
        ends.append(end)
    return [memoryview(data)[start + 1 : end] for start, end in pairwise([*ends, len(data)])]


def picture_from(lines: Sequence[memoryview], ref: Ref) -> Picture:
    """Checked each time, because a batch may have come in someone else's file."""
    try:
        kind, parents, genome = msgspec.json.decode(lines[ref[1]], type=_Line)
    except (IndexError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise OvuleError("the data is damaged") from error
    if any(parent >= ref for parent in parents):
        raise OvuleError("a picture is older than its parent")
    return Picture(ref, from_json(bytes(genome)), kind, parents)
