"""A poster written in strips, beside the same pixels saved by Pillow."""

import resource
import sys
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.resources import files
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from benchmarks.harness import duration, print_table
from ovule.core import breed, load, render
from ovule.core.files.pictures import save_picture
from ovule.core.genome import Genome

SIDE, THUMBNAIL, STRIP = 16_384, 256, 256
_RSS_UNITS_A_MB = 2**20 if sys.platform == "darwin" else 2**10


def with_pillow(genome: Genome, path: Path, size: tuple[int, int], **options: int) -> None:
    """Pasted in strips, so that the picture is held only once. Pillow encodes on one thread."""
    image, rows = Image.new("RGB", size, None), range(size[1])
    for top in rows[::STRIP]:
        image.paste(
            Image.fromarray(render(genome, size, 2, rows=rows[top : top + STRIP])), (0, top)
        )
    image.save(path, **options)


WRITERS = {
    "Ovule": save_picture,
    "Pillow, fastest level": partial(with_pillow, compress_level=1),
    "Pillow, run lengths": partial(with_pillow, compress_type=zlib.Z_RLE),
}


def measure(writer: str, genome: Genome, path: Path, size: tuple[int, int]) -> tuple[float, ...]:
    """Seconds on the clock, seconds of processor time, and the process's peak in MB."""
    WRITERS[writer](genome, path, (64, 64))
    start, busy = time.perf_counter(), time.process_time()
    WRITERS[writer](genome, path, size)
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _RSS_UNITS_A_MB
    return seconds, time.process_time() - busy, peak


def thumbnail_error(genome: Genome, path: Path) -> float:
    Image.MAX_IMAGE_PIXELS = None
    small = np.asarray(Image.open(path).reduce(SIDE // THUMBNAIL), float)
    return float(np.abs(small - render(genome, THUMBNAIL, 2)).mean())


def main() -> None:
    seed = bred = load(str(files("ovule.seeds") / "butterfly.svg"))
    for generation in range(10):
        bred = breed([bred], count=1, strength=0.8, seed=generation)[0]
    poster = SIDE, SIDE
    jobs = [("Seed", seed, poster), ("Bred", bred, poster)]
    jobs += [("Bred", bred, size) for size in [(2 * SIDE, 1), (1, 2 * SIDE)]]
    rows = []
    # A new process for each task, so that every peak is its own.
    fresh = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as folder, fresh:
        path = Path(folder, "poster.png")
        for name, genome, size in jobs:
            for writer in WRITERS:
                seconds, busy, peak = fresh.submit(measure, writer, genome, path, size).result()
                error = "–"
                if size == poster and writer == "Ovule":
                    error = f"{fresh.submit(thumbnail_error, genome, path).result():.2f}/255"
                label, stored = f"{name}, {size[0]} × {size[1]}", path.stat().st_size / 2**20
                figures = duration(seconds), duration(busy), f"{peak:.0f} MB", f"{stored:.2f} MB"
                rows.append([label, writer, *figures, error])
    header = ["Picture", "Writer", "Time", "Processor", "Peak", "File", "From the thumbnail"]
    print_table("Posters", header, rows)


if __name__ == "__main__":
    main()
