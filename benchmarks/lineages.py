"""Blind lineages, bred by this Ovule or by another, two at a time."""

import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PIL import Image, ImageOps

from ovule.core import Genome, load, render
from ovule.core.rendering import fitted_size

# A child does not depend on those that come after it in its brood, so they are not bred.
_BREEDER = """
import sys
from random import Random
from ovule.core import breed, load, save
path, folder, count, *ages = sys.argv[1:]
start = load(path)
assert breed([start], 3, seed=0) == breed([start], 24, seed=0)[:3]
for number in range(int(count)):
    genome, rng = start, Random(1_000_000 + number + sum(path.split("/")[-1].encode()) * 1000)
    for age in range(int(ages[-1]) + 1):
        if age:
            genome = breed([genome], rng.randint(1, 24), seed=rng.getrandbits(32))[-1]
        if str(age) in ages:
            save(genome, f"{folder}/{number}-{age}.json")
"""


class Lineages(NamedTuple):
    """So many from one drawing, each going on from a uniformly random child of 24."""

    python: str
    drawing: Path
    count: int
    ages: tuple[int, ...] = (20,)

    def bred(self) -> list[list[Genome]]:
        """For each age, every lineage's genome."""
        with TemporaryDirectory() as folder:
            arguments = self.drawing.resolve().as_posix(), folder, self.count, *self.ages
            subprocess.run([self.python, "-P", "-c", _BREEDER, *map(str, arguments)], check=True)
            return [
                [load(Path(folder, f"{number}-{age}.json")) for number in range(self.count)]
                for age in self.ages
            ]


def all_bred(jobs: Sequence[Lineages]) -> dict[Lineages, list[list[Genome]]]:
    with ThreadPoolExecutor(2) as pool:
        return dict(zip(jobs, pool.map(Lineages.bred, jobs), strict=True))


def tile(genome: Genome, side: int) -> Image.Image:
    picture = Image.fromarray(render(genome, fitted_size(genome, side), 2))
    return ImageOps.pad(picture, (side, side), color="grey")


def save_sheet(tiles: Sequence[Image.Image], columns: int, path: Path) -> None:
    side = tiles[0].width
    sheet = Image.new("RGB", (columns * side, -(-len(tiles) // columns) * side))
    for index, each in enumerate(tiles):
        sheet.paste(each, (index % columns * side, index // columns * side))
    path.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(path)
    print("Wrote", path)
