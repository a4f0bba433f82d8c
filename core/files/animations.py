"""Writing animations, a frame at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple, TypeVar

import numpy as np
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.files.animation_formats import Reel, write_apng, write_gif, write_mp4, write_webp
from ovule.core.files.disk import AnyPath, Progress, suffix_among, writing
from ovule.core.files.options import RenderOptions
from ovule.core.files.pictures import framed
from ovule.core.files.workers import Workers
from ovule.core.genome import Genome
from ovule.core.rendering.cutouts import NoBackgroundError
from ovule.core.rendering.pictures import Pixels

T = TypeVar("T")

_WRITERS = {".gif": write_gif, ".webp": write_webp, ".png": write_apng, ".mp4": write_mp4}
SUFFIXES = tuple(_WRITERS)
ALPHA_SUFFIXES = ".gif", ".webp", ".png"


def missing_for(suffix: str) -> str | None:
    """One line on how to get what a format needs, if this installation lacks it."""
    if suffix == ".mp4" and not find_spec("av"):
        return "MP4 needs PyAV: run pip install av, or make run in Ovule's folder"
    return None


def save_animation(
    frames: Sequence[Genome],
    path: AnyPath,
    size: tuple[int, int] | RenderOptions,
    fps: int = 20,
    progress: Progress = lambda _: None,
) -> None:
    """Write every frame, in the format that the suffix names. All but MP4 loop for ever.

    Options in place of a size also give the framing, and what is transparent.
    """
    suffix = suffix_among(path, *SUFFIXES)
    options = size if isinstance(size, RenderOptions) else RenderOptions(size)
    with writing(path) as file, closing(Workers(progress)) as workers:
        if missing := missing_for(suffix):
            raise OvuleError(missing)
        if options.has_alpha and suffix not in ALPHA_SUFFIXES:
            raise OvuleError("MP4 has no transparency; save as .webp, .png or .gif")
        for side in np.atleast_1d(options.size).tolist():
            _check(side, limits.ANIMATION_SIDE, "pixels a side")
        if options.outline:
            raise OvuleError("an outline is made of paths; export it as .svg or .pdf")
        options.check()
        _check(len(frames), limits.FRAMES, "frames")
        _check(fps, limits.FRAME_RATE, "frames a second")
        paint = workers.run(lambda: frame_painter(frames[0], options), 0.0)

        def encoded(encode: Callable[[Pixels], T]) -> Iterator[T]:
            def job(number: int) -> T:
                try:
                    return encode(paint.pixels(frames[number]))
                except NoBackgroundError:
                    raise OvuleError(
                        f"frame {number + 1} has no background to remove; key a colour out instead"
                    ) from None

            return workers.map([partial(job, number) for number in range(len(frames))])

        _WRITERS[suffix](file, Reel(encoded, len(frames), paint.size, fps, options.has_alpha))


class FramePainter(NamedTuple):
    size: tuple[int, int]
    pixels: Callable[[Genome], Pixels]


def frame_painter(first: Genome, options: RenderOptions) -> FramePainter:
    """Paints any frame of an animation, framed as its first is."""
    picture = framed(first, options)
    size, view = options.frame(first.aspect)
    # The size, the view and any key's colour are settled once, so that nothing jumps.
    key = f"#{bytes(picture.key.levels).hex()}" if picture.key else options.key
    settled = replace(options, size=size, view=view, margin=0.0, fit=False, crop=False, key=key)
    return FramePainter(picture.size, lambda genome: framed(genome, settled).pixels())


def _check(count: int, most: int, what: str) -> None:
    if not 1 <= count <= most:
        raise OvuleError(f"{count:,} is outside the limit of 1 to {most:,} {what}")
