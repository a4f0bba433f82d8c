"""Writing pictures."""

from collections.abc import Iterator

from ovule.core.files.disk import AnyPath, Progress, suffix_among, writing
from ovule.core.files.png import write_png
from ovule.core.genome import Genome
from ovule.core.rendering import render
from ovule.core.rendering.pictures import Pixels

_STRIP_PIXELS = 4_000_000


def save_picture(
    genome: Genome,
    path: AnyPath,
    size: tuple[int, int],
    samples: int = 2,
    progress: Progress = lambda _: None,
) -> None:
    """Write a PNG, strip by strip."""
    width, height = size

    def strips() -> Iterator[Pixels]:
        depth = max(1, _STRIP_PIXELS // width)
        for top in range(0, height, depth):
            progress(top / height)
            yield render(genome, size, samples, rows=range(top, min(top + depth, height)))

    suffix_among(path, ".png")
    with writing(path) as file:
        write_png(file, size, strips())
