"""The renderer beside numpy, neat-python and generated C: `python -m benchmarks.rendering`.

Ovule's times include preparing each genome. The peers' times leave out all their preparation.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import peers
from benchmarks.harness import OUTSIDE_DATA, ROOT, best_time, duration, print_table, race
from ovule.core import load
from ovule.core.compiler import compile_drawing
from ovule.core.drawing.model import Drawing, Ellipse, Oval, Page, Paint
from ovule.core.genome import Genome
from ovule.core.rendering import evaluate, prepare, probe, render, render_many
from ovule.core.rendering.pool import core_count, run_all

SIZE = 256
NEAT_SIZE = 32

_FIRST_PICTURE = """
import time
from ovule.core.genome import Activation, Genome, Node
from ovule.core.rendering import render
start = time.perf_counter()
render(Genome((Node("ink", Activation.SIN),), (), ("ink",)), 64)
print(time.perf_counter() - start)
"""


def scattered(count: int, seed: int = 0) -> Genome:
    """Coloured ellipses that together cover about half the page, however many there are."""
    rng = Random(seed)
    radius = 48 / count**0.5
    items = [
        Ellipse(
            Oval(
                *(rng.uniform(5, 95) for _ in range(2)),
                *(radius * rng.uniform(0.4, 1.6) for _ in range(2)),
                rng.uniform(0, 180),
            ),
            Paint(rng.random(), rng.random(), rng.random()),
        )
        for _ in range(count)
    ]
    return compile_drawing(Drawing(Page(0, 0, 100, 100), tuple(items)))


def checked(peer: Callable[..., peers.Painter], genome: Genome, size: int) -> peers.Painter:
    """A peer's painter, once it is seen to paint the same picture."""
    paint = peer(genome, size)
    agreement = (np.abs(paint().astype(int) - render(genome, size)) <= 2).mean()
    if agreement < 0.99:
        raise SystemExit(f"{peer.__name__} agrees on only {agreement:.1%} of {genome}.")
    return paint


def compare(title: str, genomes: Sequence[Genome]) -> None:
    """The peers that can use threads get one genome a job, the largest first."""
    genomes = sorted(genomes, key=lambda genome: -len(genome.links))
    threads = f"threads: {core_count()}"
    arrays = [checked(peers.with_numpy, genome, SIZE) for genome in genomes]
    rivals = {
        f"Ovule, {threads}": partial(render_many, genomes, SIZE),
        "numpy, float32": lambda: [paint() for paint in arrays],
        f"numpy, float32, {threads}": partial(run_all, arrays),
    }
    if shutil.which("gcc"):
        compiled = [checked(peers.with_c, genome, SIZE) for genome in genomes]
        rivals[f"C written for each genome, {threads}"] = partial(run_all, compiled)
    times = race(rivals)
    networks = [checked(peers.with_neat_python, genome, NEAT_SIZE) for genome in genomes]
    small = best_time(lambda: [paint() for paint in networks])
    times[f"neat-python, scaled up from {NEAT_SIZE} × {NEAT_SIZE}"] = (
        small * (SIZE / NEAT_SIZE) ** 2
    )
    ours = next(iter(times.values()))
    print_table(
        f"{title}: {len(genomes)} at {SIZE} × {SIZE}",
        ["Way", "Time", "Times Ovule's"],
        [(name, duration(time), f"{time / ours:,.1f}") for name, time in times.items()],
    )


def growth() -> None:
    rows = []
    for count in (24, 240, 1000):
        genome = scattered(count)
        works = [
            partial(prepare, genome),
            partial(probe, prepare(genome), genome.colour, 48),
            *(partial(render, genome, size) for size in (SIZE, 4096)),
        ]
        rows.append([count, len(genome.nodes), *(duration(best_time(work)) for work in works)])
    header = ["Ellipses", "Nodes", "Prepare", "Probe, 48 px", f"{SIZE} px", "4,096 px"]
    print_table("Larger drawings", header, rows)


def overheads() -> None:
    genome = scattered(2)
    program = prepare(genome)
    works = {
        f"Prepare {len(genome.nodes)} nodes, {len(genome.links)} links": partial(prepare, genome),
        "Evaluate 4 points": partial(evaluate, program, np.ones((5, 4), np.float32)),
        "Probe, 32 px": partial(probe, program, genome.colour, 32),
    }
    rows = [(name, duration(best_time(work))) for name, work in works.items()]
    with TemporaryDirectory() as cache:
        for name in ("First picture ever, compiling", "First picture of a later launch"):
            environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
            seconds = subprocess.check_output(
                [sys.executable, "-c", _FIRST_PICTURE], env=environment
            )
            rows.append((name, duration(float(seconds))))
    print_table("Fixed costs", ["Work", "Time"], rows)


def main() -> None:
    bred = [path for path in OUTSIDE_DATA.glob("picbreeder/*") if path.suffix in (".xml", ".zip")]
    if bred:
        compare("Picbreeder genomes", [load(path) for path in bred])
    compare("Bundled drawings", [load(path) for path in ROOT.glob("seeds/*.svg")])
    compare("Drawings of 24 scattered ellipses", [scattered(24, seed) for seed in range(4)])
    growth()
    overheads()


if __name__ == "__main__":
    main()
