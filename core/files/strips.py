"""Writing a picture that comes in strips: on all cores, in any format, cancelled at once."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from io import BytesIO
from typing import Any, BinaryIO, TypeVar

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, Progress, suffix_among
from ovule.core.files.png import pack, write_png
from ovule.core.rendering.pictures import Pixels
from ovule.core.rendering.pool import core_count

T = TypeVar("T")
Strip = Callable[[], Pixels]

LONGEST_SIDES = {
    ".png": limits.PNG_SIDE,
    ".jpg": limits.LOSSY_SIDE,
    ".jpeg": limits.LOSSY_SIDE,
    ".webp": limits.LOSSY_SIDE,
}

_JPEG = {"format": "JPEG", "quality": 95, "subsampling": 0}
_WEBP = {"format": "WEBP", "quality": 95, "method": 2}
_MOST_THREADS = 8
"""Each holds a strip, so this bounds the memory."""
_HEARTBEAT_SECONDS = 0.03
_PAINTING_SHARE = 0.8
"""Of a JPEG's or WebP's progress. The rest is encoding, which reports none."""


def check_export(path: AnyPath, size: tuple[int, int], dpi: float | None = None) -> str:
    """The path's suffix, unless its format cannot hold such a picture."""
    suffix = suffix_among(path, *LONGEST_SIDES)
    if min(size) < 1 or max(size) > LONGEST_SIDES[suffix]:
        advice = "" if suffix == ".png" else f"; a PNG can have {limits.PNG_SIDE:,}"
        raise OvuleError(
            f"{path}: {size[0]} × {size[1]} is outside the limit of 1 to "
            f"{LONGEST_SIDES[suffix]:,} pixels a side{advice}"
        )
    if dpi is not None and not 1 <= dpi <= limits.DPI:
        raise OvuleError(f"{path}: {dpi:g} dpi is outside the limit of 1 to {limits.DPI:,}")
    return suffix


def write_strips(
    strips: Sequence[Strip],
    file: BinaryIO,
    suffix: str,
    size: tuple[int, int],
    progress: Progress,
    texts: Mapping[bytes, bytes],
    dpi: float | None = None,
) -> None:
    """Paint the strips and write them from the top down. Only a PNG keeps the texts."""
    with closing(_Workers(progress)) as workers:
        if suffix == ".png":
            write_png(file, size, workers.map(lambda strip: pack(strip()), strips), texts, dpi)
        else:
            file.write(_lossy(workers, strips, size, _WEBP if suffix == ".webp" else _JPEG, dpi))
        progress(1.0)


class _Workers:
    """Threads that work while the caller only reports, so that no slow strip delays a cancel."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._count = min(core_count(), _MOST_THREADS)
        self._threads = ThreadPoolExecutor(self._count, "ovule-export")

    def map(
        self, work: Callable[[Strip], T], strips: Sequence[Strip], share: float = 1.0
    ) -> Iterator[T]:
        """The results in order, with only a few under way at a time."""
        ahead: deque[Future[T]] = deque()
        for done in range(len(strips)):
            for strip in strips[done + len(ahead) : done + 2 * self._count]:
                ahead.append(self._threads.submit(work, strip))
            yield self._result(ahead.popleft(), share * done / len(strips))

    def run(self, work: Callable[[], T], share_done: float) -> T:
        return self._result(self._threads.submit(work), share_done)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _result(self, future: Future[T], share_done: float) -> T:
        while True:
            self._progress(share_done)
            if wait([future], _HEARTBEAT_SECONDS).done:
                return future.result()


def _lossy(
    workers: _Workers,
    strips: Sequence[Strip],
    size: tuple[int, int],
    options: Mapping[str, Any],
    dpi: float | None,
) -> bytes:
    from PIL import ExifTags, Image  # Imported late: a PNG has no need of it.

    image, top = Image.new("RGB", size, None), 0
    for part in workers.map(lambda strip: Image.fromarray(strip()), strips, _PAINTING_SHARE):
        image.paste(part, (0, top))
        top += part.height
    if dpi is not None:
        exif, tags = Image.Exif(), ExifTags.Base
        exif.update({tags.XResolution: dpi, tags.YResolution: dpi, tags.ResolutionUnit: 2})
        options = {**options, "dpi": (dpi, dpi), "exif": exif}

    def encode() -> bytes:
        encoded = BytesIO()
        try:
            image.save(encoded, **options)
        except ValueError as error:
            raise OvuleError(f"this format cannot hold the picture ({error}); use PNG") from error
        return encoded.getvalue()

    return workers.run(encode, _PAINTING_SHARE)
