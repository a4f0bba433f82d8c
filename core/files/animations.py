"""Writing animations, a frame at a time."""

import io
import struct
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, Progress, suffix_among, writing
from ovule.core.genome import Genome
from ovule.core.rendering import render

_SAMPLES = 2
_WEBP_HEADER, _RIFF_BYTES = 12, 2**32 - 2
_MP4_CRF = "17"


def available_suffixes() -> tuple[str, ...]:
    """The formats that this installation can write."""
    return (".gif", ".webp", ".mp4") if find_spec("av") else (".gif", ".webp")


def save_animation(
    frames: Sequence[Genome],
    path: AnyPath,
    size: tuple[int, int],
    fps: int = 20,
    progress: Progress = lambda _: None,
) -> None:
    """Write every frame, in the format that the suffix names. GIF and WebP loop for ever."""
    suffix = suffix_among(path, *_WRITERS)

    def images() -> Iterator[Image.Image]:
        for number, genome in enumerate(frames):
            progress(number / len(frames))
            yield Image.fromarray(render(genome, size, _SAMPLES))

    with writing(path) as file:
        if suffix not in available_suffixes():
            raise OvuleError("MP4 needs PyAV: run pip install av, or save as .gif or .webp")
        _check(max(size), limits.ANIMATION_SIDE, "pixels a side")
        _check(min(size), limits.ANIMATION_SIDE, "pixels a side")
        _check(len(frames), limits.FRAMES, "frames")
        _check(fps, limits.FRAME_RATE, "frames a second")
        _WRITERS[suffix](file, images(), size, fps)


def _check(count: int, most: int, what: str) -> None:
    if not 1 <= count <= most:
        raise OvuleError(f"{count:,} is outside the limit of 1 to {most:,} {what}")


def _delay(number: int, fps: int, tick: int) -> int:
    """A frame's milliseconds in whole ticks, rounded so that the errors do not add up."""
    start, stop = (round(each * 1000 / fps / tick) for each in (number, number + 1))
    return (stop - start) * tick


# Pillow's own animation writers hold every frame in memory and merge frames that are alike.
def _gif(file: BinaryIO, images: Iterator[Image.Image], size: tuple[int, int], fps: int) -> None:
    for number, image in enumerate(images):
        indexed = _indexed(image)
        if number == 0:
            file.writelines(GifImagePlugin.getheader(indexed, info={"loop": 0})[0])
        delay = _delay(number, fps, 10)
        blocks = GifImagePlugin.getdata(indexed, duration=delay, include_color_table=True)
        file.writelines(blocks)
        blocks.clear()  # Pillow keeps the list on a class, which only the cycle collector frees.
    file.write(b";")


def _indexed(image: Image.Image) -> Image.Image:
    """With a palette of its own and no dither, which would crawl from frame to frame."""
    return image.quantize(256, Image.Quantize.MEDIANCUT)


def _webp(file: BinaryIO, images: Iterator[Image.Image], size: tuple[int, int], fps: int) -> None:
    def chunk(name: bytes, data: bytes) -> None:
        file.write(name + struct.pack("<I", len(data)) + data)

    sides = b"".join((side - 1).to_bytes(3, "little") for side in size)
    is_animated, replaces_the_last = b"\2\0\0\0", b"\2"
    chunk(b"RIFF", b"WEBP")
    chunk(b"VP8X", is_animated + sides)
    chunk(b"ANIM", bytes(6))
    for number, image in enumerate(images):
        still = io.BytesIO()
        image.save(still, "WEBP", lossless=True, quality=25, method=1)
        placement = bytes(6) + sides + _delay(number, fps, 1).to_bytes(3, "little")
        chunk(b"ANMF", placement + replaces_the_last + still.getvalue()[_WEBP_HEADER:])
        if file.tell() > _RIFF_BYTES:
            raise OvuleError("a WebP file holds 4 GB at most; ask for fewer or smaller frames")
    length = file.tell() - 8
    file.seek(4)
    file.write(struct.pack("<I", length))


def _mp4(file: BinaryIO, images: Iterator[Image.Image], size: tuple[int, int], fps: int) -> None:
    import av

    # Players want even sides, so an odd one repeats its last row or column.
    margins = (0, size[1] % 2), (0, size[0] % 2), (0, 0)
    options = {"crf": _MP4_CRF, "preset": "veryfast", "threads": "2"}
    with av.open(file, "w", format="mp4") as video:
        stream = video.add_stream("h264", rate=fps, options=options)
        stream.width, stream.height = (side + side % 2 for side in size)
        stream.pix_fmt = "yuv420p"
        # Unless told how the colours were converted, players guess from the size.
        stream.codec_context.colorspace = 6
        for image in images:
            frame = av.VideoFrame.from_ndarray(np.pad(np.asarray(image), margins, "edge"), "rgb24")
            video.mux(stream.encode(frame))
        video.mux(stream.encode())


_WRITERS = {".gif": _gif, ".webp": _webp, ".mp4": _mp4}
