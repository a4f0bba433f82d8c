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

SIDE, GENERATIONS, SEEDS_A_STYLE = 1024, 10, 4
VTRACER = [
    {},
    *[
        {"color_precision": 8, "layer_difference": step, "path_precision": 1}
        for step in (16, 8, 4, 2)
    ],
]
"""Its defaults, and its finest colours with ever finer gradient steps and short numbers."""


def error_of(svg: Path, wanted: np.ndarray) -> float:
    png = resvg_py.svg_to_bytes(svg_path=str(svg), width=wanted.shape[1], background="white")
    found = np.asarray(Image.open(io.BytesIO(bytes(png))).convert("RGB"))
    return float(abs(found.astype(int) - wanted).mean())


def exported(genome: Genome, folder: Path) -> tuple[float, int, float]:
    size, start = fitted_size(genome, SIDE), time.perf_counter()
    save_vector(genome, folder / "own.svg", size)
    seconds = time.perf_counter() - start
    error = error_of(folder / "own.svg", render(genome, size, 2))
    return error, (folder / "own.svg").stat().st_size, seconds


def traced(genome: Genome, folder: Path) -> list[tuple[float, int]]:
    wanted, svg, found = render(genome, SIDE, 2), folder / "traced.svg", []
    Image.fromarray(wanted).save(folder / "picture.png")
    for settings in VTRACER:
        vtracer.convert_image_to_svg_py(str(folder / "picture.png"), str(svg), **settings)
        found.append((error_of(svg, wanted), svg.stat().st_size))
    return found


def descendant(genome: Genome, style: str, rng: Random) -> Genome:
    for _ in range(GENERATIONS):
        genome = rng.choice(breed([genome], 4, seed=rng.getrandbits(32), style=style))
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
        print_table("Median (worst)", ["Pictures", "Error, of 255", "Size", "Time"], rows)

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
