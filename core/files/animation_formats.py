"""GIF, WebP, PNG and MP4, written a frame at a time.

Pillow's own animation writers hold every frame in memory and merge frames that are alike.
"""

import io
import struct
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from PIL import GifImagePlugin, Image

from ovule.core.errors import OvuleError
from ovule.core.files import png
from ovule.core.rendering.pictures import Pixels

_CLEAR_INDEX, _RESTORES_THE_GROUND = 255, 2
_WEBP_HEADER, _RIFF_BYTES = 12, 2**32 - 2
_WEBP_ANIMATED, _WEBP_ALPHA = 0x02, 0x10
_MP4_CRF = "17"
_BT709, _SRGB_CURVE, _VIDEO_RANGE = 1, 13, 1
_INDEX_BYTES, _INDEX_BYTES_A_FRAME = 2048, 48


class Reel(NamedTuple):
    encoded: Callable[[Callable[[Pixels], Any]], Iterator[Any]]
    """What a function makes of each frame's pixels, in order. It is called on other threads."""
    length: int
    size: tuple[int, int]
    fps: int
    has_alpha: bool

    def delay(self, number: int, tick: int) -> int:
        """A frame's milliseconds in whole ticks, rounded so that the errors do not add up."""
        start, stop = (round(each * 1000 / self.fps / tick) for each in (number, number + 1))
        return (stop - start) * tick


def write_gif(file: BinaryIO, reel: Reel) -> None:
    clear = (
        {"transparency": _CLEAR_INDEX, "disposal": _RESTORES_THE_GROUND} if reel.has_alpha else {}
    )
    for number, indexed in enumerate(reel.encoded(_indexed)):
        if number == 0:
            file.writelines(GifImagePlugin.getheader(indexed.copy(), info={"loop": 0})[0])
        delay = reel.delay(number, 10)
        blocks = GifImagePlugin.getdata(
            indexed, (0, 0), duration=delay, include_color_table=True, **clear
        )
        file.writelines(blocks)
        blocks.clear()  # Pillow keeps the list on a class, which only the cycle collector frees.
    file.write(b";")


def _indexed(pixels: Pixels) -> Image.Image:
    """With a palette of its own and no dither, which would crawl from frame to frame."""
    if pixels.shape[2] == 3:
        return Image.fromarray(pixels).quantize(256, Image.Quantize.MEDIANCUT)
    # A pixel is either there or not, and those that are not get no say in the palette.
    shows = pixels[..., 3] >= 128
    indices, palette = np.full(shows.shape, _CLEAR_INDEX, np.uint8), []
    if shows.any():
        row = Image.fromarray(pixels[shows][np.newaxis, :, :3])
        row = row.quantize(_CLEAR_INDEX, Image.Quantize.MEDIANCUT)
        indices[shows], palette = np.asarray(row)[0], row.getpalette() or []
    image = Image.fromarray(indices)
    image.putpalette(bytes(palette).ljust(3 * 256, b"\0"))
    return image


def write_webp(file: BinaryIO, reel: Reel) -> None:
    def chunk(name: bytes, data: bytes) -> None:
        file.write(name + struct.pack("<I", len(data)) + data)

    def still(pixels: Pixels) -> bytes:
        data = io.BytesIO()
        Image.fromarray(pixels).save(data, "WEBP", lossless=True, quality=25, method=1)
        return data.getvalue()[_WEBP_HEADER:]

    sides = b"".join((side - 1).to_bytes(3, "little") for side in reel.size)
    replaces_the_last = b"\2"
    chunk(b"RIFF", b"WEBP")
    chunk(b"VP8X", struct.pack("<I", _WEBP_ANIMATED | _WEBP_ALPHA * reel.has_alpha) + sides)
    chunk(b"ANIM", bytes(6))
    for number, data in enumerate(reel.encoded(still)):
        placement = bytes(6) + sides + reel.delay(number, 1).to_bytes(3, "little")
        chunk(b"ANMF", placement + replaces_the_last + data)
        if file.tell() > _RIFF_BYTES:
            raise OvuleError("a WebP file holds 4 GB at most; ask for fewer or smaller frames")
    length = file.tell() - 8
    file.seek(4)
    file.write(struct.pack("<I", length))


def write_apng(file: BinaryIO, reel: Reel) -> None:
    file.write(png.head(reel.size, reel.has_alpha))
    file.write(png.chunk(b"acTL", struct.pack(">II", reel.length, 0)))
    for number, packed in enumerate(reel.encoded(png.pack)):
        # Control and data chunks are numbered together, but for the first frame's data.
        sequence, data = max(2 * number - 1, 0), b"".join(png.zlib_stream([packed]))
        control = struct.pack(">5I2H2B", sequence, *reel.size, 0, 0, 1, reel.fps, 0, 0)
        file.write(png.chunk(b"fcTL", control))
        if number == 0:
            file.write(png.chunk(b"IDAT", data))
        else:
            file.write(png.chunk(b"fdAT", struct.pack(">I", sequence + 1) + data))
    file.write(png.chunk(b"IEND", b""))


def write_mp4(file: BinaryIO, reel: Reel) -> None:
    import av

    width, height = reel.size

    def converted(pixels: Pixels) -> Any:
        # Players want even sides, so an odd one repeats its last row or column.
        even = np.pad(pixels, ((0, height % 2), (0, width % 2), (0, 0)), "edge")
        return av.VideoFrame.from_ndarray(even, "rgb24").reformat(
            format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
        )

    # Room for the index ahead of the frames lets a player start before it has them all.
    index = {"moov_size": str(_INDEX_BYTES + _INDEX_BYTES_A_FRAME * reel.length)}
    options = {"crf": _MP4_CRF, "preset": "veryfast", "threads": "2"}
    with av.open(file, "w", format="mp4", container_options=index) as video:
        stream = video.add_stream("h264", rate=reel.fps, options=options)
        stream.width, stream.height = width + width % 2, height + height % 2
        stream.pix_fmt = "yuv420p"
        # Unless told how the colours were converted, players guess from the size.
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = _BT709
        codec.color_trc, codec.color_range = _SRGB_CURVE, _VIDEO_RANGE
        for frame in reel.encoded(converted):
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
