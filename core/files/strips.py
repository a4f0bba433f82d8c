"""Writing a picture that comes in strips: on all cores, in any format, cancelled at once."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from io import BytesIO
from typing import Any, BinaryIO

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, Progress, suffix_among
from ovule.core.files.png import Packed, pack, write_png
from ovule.core.files.workers import Workers
from ovule.core.rendering.pictures import Pixels

Strip = Callable[[], Pixels]

LONGEST_SIDES = {
    ".png": limits.PNG_SIDE,
    ".jpg": limits.LOSSY_SIDE,
    ".jpeg": limits.LOSSY_SIDE,
    ".webp": limits.LOSSY_SIDE,
}

_JPEG = {"format": "JPEG", "quality": 95, "subsampling": 0}
_WEBP = {"format": "WEBP", "quality": 95, "method": 2}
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
    check_dpi(path, dpi)
    return suffix


def check_dpi(path: AnyPath, dpi: float | None) -> None:
    if dpi is not None and not 1 <= dpi <= limits.DPI:
        raise OvuleError(f"{path}: {dpi:g} dpi is outside the limit of 1 to {limits.DPI:,}")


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
    with closing(Workers(progress)) as workers:
        if suffix == ".png":
            write_png(file, size, workers.map([partial(_packed, s) for s in strips]), texts, dpi)
        else:
            file.write(_lossy(workers, strips, size, _WEBP if suffix == ".webp" else _JPEG, dpi))
        progress(1.0)


def _packed(strip: Strip) -> Packed:
    return pack(strip())


def _lossy(
    workers: Workers,
    strips: Sequence[Strip],
    size: tuple[int, int],
    options: Mapping[str, Any],
    dpi: float | None,
) -> bytes:
    from PIL import ExifTags, Image  # Imported late: a PNG has no need of it.

    image, top = Image.new("RGB", size, None), 0
    for part in map(Image.fromarray, workers.map(strips, _PAINTING_SHARE)):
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
