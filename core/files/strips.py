"""Writing a picture that comes in strips: on all cores, in any format, cancelled at once."""

import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import chain
from typing import BinaryIO

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.disk import AnyPath, Progress, blaming, suffix_among
from ovule.core.files.options import RenderOptions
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

_MOST_IN_PROCESS = 2**21
"""In pixels. Pillow takes in so many within a frame of the screen."""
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
    with blaming(path):
        RenderOptions(dpi=dpi).check()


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
            file.write(_encoded(workers, strips, suffix, size, dpi))
        progress(1.0)


def _packed(strip: Strip) -> Packed:
    return pack(strip())


def _encoded(
    workers: Workers, strips: Sequence[Strip], suffix: str, size: tuple[int, int], dpi: float | None
) -> bytes:
    from ovule.core.files import encoder  # Imported late: a PNG has no need of Pillow.

    painted = workers.map(strips, _PAINTING_SHARE)
    first = next(painted)
    mode, rows = "RGBA"[: first.shape[2]], (each.tobytes() for each in chain([first], painted))
    try:
        if size[0] * size[1] <= _MOST_IN_PROCESS:
            encode = partial(encoder.encoded, list(rows), suffix, mode, size, dpi)
            return workers.run(encode, _PAINTING_SHARE)
        return _piped(workers, rows, [encoder.__file__, suffix, mode, *size, dpi or 0])
    except ValueError as error:
        raise OvuleError(f"this format cannot hold the picture ({error}); use PNG") from error


def _piped(workers: Workers, rows: Iterable[bytes], script: Sequence[object]) -> bytes:
    """What a Python script makes of the rows. A cancel ends it."""
    process = subprocess.Popen(
        [sys.executable, "-P", *map(str, script)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    assert process.stdin
    try:
        for strip in rows:
            with suppress(OSError):  # It has stopped, and will say why.
                process.stdin.write(strip)
        data, complaint = workers.run(process.communicate, _PAINTING_SHARE)
    except BaseException:
        process.kill()
        with suppress(OSError), process:  # Closes the pipes, and waits for its end.
            pass
        raise
    if process.returncode:
        raise ValueError(complaint.decode(errors="replace").strip().split("\n")[-1] or "no memory")
    return data
