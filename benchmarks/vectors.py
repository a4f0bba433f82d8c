"""How close, how large and how quick SVG exports are, beside vtracer on the rendered picture.

python -m benchmarks.vectors
"""

import io
import time
from importlib.resources import files
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import resvg_py
import vtracer
from PIL import Image

from benchmarks.harness import OUTSIDE_DATA, duration, print_table
from ovule.core import Genome, breed, load, render
from ovule.core.files.vectors import save_vector
from ovule.core.rendering import fitted_size
from ovule.core.styles import STYLES

SIDE, GENERATIONS, SEEDS_A_STYLE = 1024, 10, 3
TUNED = (1024, 8, 4), (512, 1, 4), (512, 4, 4), (512, 8, 6), (256, 4, 2), (256, 12, 4)
"""For vtracer: the picture's side, the step that its levels are rounded to, and the speckle size.

It merges a gentle gradient into one colour, so a smaller or a posterised picture serves it better.
"""
FINEST = {"color_precision": 8, "layer_difference": 2, "mode": "polygon", "path_precision": 1}
"""Polygons are as exact as its splines, and a third of their size."""


def error_of(svg: Path, wanted: np.ndarray) -> float:
    png = resvg_py.svg_to_bytes(svg_path=str(svg), width=wanted.shape[1], background="white")
    found = np.asarray(Image.open(io.BytesIO(bytes(png))).convert("RGB"))
    return float(abs(found.astype(int) - wanted).mean())


def exported(genome: Genome, folder: Path) -> tuple[float, int, float]:
    size, start = fitted_size(genome, SIDE), time.process_time()
    save_vector(genome, folder / "own.svg", size)
    seconds = time.process_time() - start
    error = error_of(folder / "own.svg", render(genome, size, 2))
    return error, (folder / "own.svg").stat().st_size, seconds


def traced(genome: Genome, folder: Path) -> list[tuple[float, int]]:
    """The error and size with vtracer's defaults, and then with each tuning."""
    wanted, png, svg = render(genome, SIDE, 2), folder / "picture.png", folder / "traced.svg"

    def result(pixels: np.ndarray, **settings: object) -> tuple[float, int]:
        Image.fromarray(pixels).save(png, compress_level=1)
        vtracer.convert_image_to_svg_py(str(png), str(svg), **settings)
        return error_of(svg, wanted), svg.stat().st_size

    found = [result(wanted)]
    for side, step, speckle in TUNED:
        pixels = (np.rint(render(genome, side, 2) / step) * step).clip(0, 255).astype(np.uint8)
        found.append(result(pixels, filter_speckle=speckle, **FINEST))
    return found


def descendant(genome: Genome, style: str, rng: Random) -> Genome:
    for _ in range(GENERATIONS):
        (genome,) = breed([genome], 1, seed=rng.getrandbits(32), style=style)
    return genome


def summary(name: str, results: list[tuple[float, int, float]]) -> list[str]:
    errors, sizes, times = zip(*results, strict=True)
    return [
        name,
        f"{median(errors):.2f} ({max(errors):.2f})",
        f"{median(sizes) / 1e3:,.0f} kB ({max(sizes) / 1e3:,.0f})",
        f"{duration(median(times))} ({duration(max(times))})",
    ]


def main() -> None:
    paths = sorted(str(each) for each in files("ovule.seeds").iterdir() if ".svg" in each.name)
    seeds, rng = [load(path) for path in paths], Random(1)
    with TemporaryDirectory() as name:
        folder = Path(name)
        exported(seeds[0], folder)
        rows = [summary("The seeds as drawn", [exported(each, folder) for each in seeds])]
        for style in STYLES:
            bred = [descendant(each, style, rng) for each in rng.sample(seeds, SEEDS_A_STYLE)]
            rows.append(summary(style, [exported(each, folder) for each in bred]))
        print_table("Median (worst)", ["Pictures", "Error, of 255", "Size", "Processor"], rows)

        rows = []
        for path in sorted((OUTSIDE_DATA / "picbreeder").glob("*.xml")):
            error, size, _ = exported(load(path), folder)
            rivals = traced(load(path), folder)
            # Its best at no greater size or, if all its files are larger, its smallest.
            fair = min([r for r in rivals if r[1] <= size] or [min(rivals, key=lambda r: r[1])])
            cells = [
                f"{e:.2f}, {s / 1e3:,.0f} kB"
                for e, s in ((error, size), rivals[0], fair, min(rivals))
            ]
            rows.append([path.stem, *cells])
        header = ["Genome", "Ovule", "vtracer's defaults", "At Ovule's size", "Its most exact"]
        print_table("Picbreeder genomes: error and size", header, rows)


if __name__ == "__main__":
    main()
