"""Whether blind lineages grow parts, stay in one piece and level off in size.

    python -m benchmarks.bodies [--beside PYTHON] [--sheets FOLDER]

`--beside` names the Python of another installed Ovule.
"""

import argparse
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import numpy as np

from benchmarks.harness import print_table
from benchmarks.lineages import Lineages, all_bred, save_sheet, tile
from ovule.core import Genome, load, render
from ovule.core.parts.masks import part_mask

LINEAGES, LONG_LINEAGES, AGES = 40, 2, (100, 200, 400)
SIDE, SHOWS, SPECK = 256, 30, 4
"""In pixels: a picture's side, the least that a part must show, and the most that is no piece."""

TORTOISE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="-100 -100 200 200">
<rect x="-100" y="-100" width="200" height="200" fill="#e9eef0"/>
<ellipse id="tail" cy="48" rx="5" ry="14" fill="#8a9a4b"/>
<ellipse id="arm" cx="-35" cy="-18" rx="17" ry="8" fill="#8a9a4b"/>
<ellipse id="arm-2" cx="35" cy="-18" rx="17" ry="8" fill="#8a9a4b"/>
<ellipse id="leg" cx="-28" cy="34" rx="9" ry="14" fill="#8a9a4b"/>
<ellipse id="leg-2" cx="28" cy="34" rx="9" ry="14" fill="#8a9a4b"/>
<ellipse id="head" cy="-45" rx="13" ry="17" fill="#a3ad57"/>
<ellipse id="shell" cy="3" rx="32" ry="39" fill="#6b4a2b"/>
</svg>"""


def pieces(genome: Genome) -> int:
    """Counted afresh, and at twice the size at which the breeder checks."""
    left = set(map(tuple, np.argwhere(render(genome, SIDE, transparent=True)[..., 3] > 127)))
    count = 0
    while left:
        piece = [left.pop()]
        for row, column in piece:
            near = left.intersection(
                product(range(row - 1, row + 2), range(column - 1, column + 2))
            )
            left -= near
            piece += near
        count += len(piece) > SPECK
    return count


def has_new_part(genome: Genome, start: Genome) -> bool:
    new = {part.name for part in genome.parts} - {part.name for part in start.parts}
    return any((part_mask(genome, [name], SIDE) >= 0.5).sum() >= SHOWS for name in new)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", metavar="PYTHON")
    parser.add_argument("--sheets", type=Path, default=Path(gettempdir(), "ovule-sheets"))
    arguments = parser.parse_args()
    pythons = {"ours": sys.executable} | ({"beside": arguments.beside} if arguments.beside else {})
    with TemporaryDirectory() as folder:
        drawing = Path(folder, "tortoise.svg")
        drawing.write_text(TORTOISE, encoding="utf-8")
        start = load(drawing)
        jobs = {
            name: (
                Lineages(each, drawing, LONG_LINEAGES, AGES),
                Lineages(each, drawing, LINEAGES, (0, 20)),
            )
            for name, each in pythons.items()
        }
        bred = all_bred([job for pair in jobs.values() for job in pair])
    assert pieces(start) == 1
    rows = []
    for name, (long, short) in jobs.items():
        starts, ends = bred[short]  # Each Ovule has its own names for the drawn parts.
        save_sheet([tile(each, 160) for each in ends], 10, arguments.sheets / f"bodies-{name}.png")
        grown = sum(has_new_part(each, starts[0]) for each in ends)
        whole = sum(pieces(each) == 1 for each in ends)
        sizes = [", ".join(str(len(each.nodes)) for each in age) for age in bred[long]]
        rows.append([name.title(), grown, whole, *sizes])
    print_table(
        f"{LINEAGES} blind lineages of 20 generations from {len(start.nodes)} nodes in one piece, "
        f"and the nodes of {LONG_LINEAGES} long ones",
        ["", "With a new part", "In one piece", *(f"Nodes at {age}" for age in AGES)],
        rows,
    )


if __name__ == "__main__":
    main()
