"""JPEG and WebP from rows of pixels. Run as a script, it reads them from standard input.

Pillow holds the interpreter while it takes in a large picture, and cannot be stopped, so that work
goes to a process of its own. To start quickly, this imports nothing of Ovule's.
"""

import sys
from collections.abc import Iterable
from functools import partial
from io import BytesIO
from typing import Any

from PIL import ExifTags, Image

_JPEG = {"format": "JPEG", "quality": 95, "subsampling": 0}
_WEBP = {"format": "WEBP", "quality": 95, "method": 2}
_CLEAR_WEBP = {"format": "WEBP", "lossless": True, "quality": 25, "method": 1}
"""Lossy WebP halves the colours' resolution, which would smear a cut edge."""
_ROWS = 64


def encoded(
    strips: Iterable[bytes], suffix: str, mode: str, size: tuple[int, int], dpi: float | None
) -> bytes:
    """Raises `ValueError` if the format cannot hold the picture."""
    image, top = Image.new(mode, size, None), 0
    for strip in strips:
        depth = len(strip) // (size[0] * len(mode))
        image.paste(Image.frombytes(mode, (size[0], depth), strip), (0, top))
        top += depth
    if top != size[1]:
        raise ValueError("the picture was cut short")
    webp = _CLEAR_WEBP if mode == "RGBA" else _WEBP
    options: dict[str, Any] = {**(webp if suffix == ".webp" else _JPEG)}
    if dpi is not None:
        exif, tags = Image.Exif(), ExifTags.Base
        exif.update({tags.XResolution: dpi, tags.YResolution: dpi, tags.ResolutionUnit: 2})
        options |= {"dpi": (dpi, dpi), "exif": exif}
    image.save(file := BytesIO(), **options)
    return file.getvalue()


def _main(suffix: str, mode: str, width: str, height: str, dpi: str) -> None:
    strips = iter(partial(sys.stdin.buffer.read, _ROWS * int(width) * len(mode)), b"")
    size = int(width), int(height)
    sys.stdout.buffer.write(encoded(strips, suffix, mode, size, float(dpi) or None))


if __name__ == "__main__":
    _main(*sys.argv[1:])
