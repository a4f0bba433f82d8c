"""The renderer beside numpy, neat-python and generated C: `python -m benchmarks.rendering`.

Ovule's times include preparing each genome. The peers' times leave out all their preparation.
With `--avx2`, Ovule, numpy and the C all leave out the processor's newer instructions.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import peers
from benchmarks.harness import OUTSIDE_DATA, ROOT, best_time, duration, print_table, race
from ovule.core import breed, load
from ovule.core.compiler import compile_drawing
from ovule.core.drawing.model import Drawing, Ellipse, Oval, Page, Paint
from ovule.core.genome import Genome
from ovule.core.rendering import evaluate, prepare, probe, render, render_many
from ovule.core.rendering.pool import core_count

SIZE = 256
NEAT_SIZE = 32
FIRST_SEED = 1_000_000

_AVX2_ONLY = {
    "NUMBA_CPU_NAME": "x86-64-v3",
    "NUMBA_CPU_FEATURES": "",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}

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


def checked(peer: Callable[..., peers.Painting], genome: Genome, size: int) -> peers.Painting:
    """A peer's painting, once it is seen to be the same picture."""
    painting = peer(genome, size)
    for job in painting.jobs:
        job()
    agreement = (np.abs(painting.pixels.astype(int) - render(genome, size)) <= 2).mean()
    if agreement < 0.99:
        raise SystemExit(f"{peer.__name__} agrees on only {agreement:.1%} of {genome}.")
    return painting


def in_c(name: str, genomes: Sequence[Genome]) -> dict[str, Callable[[], object]]:
    with ThreadPoolExecutor(core_count()) as compilers:
        paintings = list(compilers.map(partial(checked, peers.IN_C[name], size=SIZE), genomes))
    return peers.on_threads(name, paintings)


def compare(title: str, genomes: Sequence[Genome]) -> None:
    """The largest genomes come first, so that no thread is left with one at the end."""
    genomes = sorted(genomes, key=lambda genome: -len(genome.links))
    rivals = {f"Ovule, threads: {core_count()}": partial(render_many, genomes, SIZE)}
    rivals |= peers.on_threads("numpy", [checked(peers.with_numpy, it, SIZE) for it in genomes])
    for name in peers.IN_C if shutil.which("gcc") else ():
        rivals |= in_c(name, genomes)
    times = race(rivals, rounds=10)
    networks = [checked(peers.with_neat_python, genome, NEAT_SIZE) for genome in genomes]
    small = best_time(lambda: [job() for network in networks for job in network.jobs])
    name = f"neat-python, scaled up from {NEAT_SIZE} px and as if processes shared it perfectly"
    times[name] = small * (SIZE / NEAT_SIZE) ** 2 / core_count()
    ours = next(iter(times.values()))
    print_table(
        f"{title}: {len(genomes)} at {SIZE} × {SIZE}",
        ["Way", "Time", "Times Ovule's"],
        [(name, duration(time), f"{time / ours:,.2f}") for name, time in times.items()],
    )


def broods(parents: Sequence[Genome]) -> None:
    """Beside C written for each child."""
    rows = []
    for parent in parents:
        children = breed([parent], seed=FIRST_SEED)
        rivals = {"Ovule": partial(render_many, children, SIZE)}
        variants = [in_c(name, children) for name in peers.IN_C]
        times = race(rivals | {way: work for ways in variants for way, work in ways.items()})
        ratios = [min(times[way] for way in ways) / times["Ovule"] for ways in variants]
        rows.append([len(parent.nodes), duration(times["Ovule"]), *(f"{it:.2f}" for it in ratios)])
    header = ["Nodes", "Ovule", *(f"{name}, times Ovule's" for name in peers.IN_C)]
    print_table(f"A brood of 24 at {SIZE} × {SIZE}", header, rows)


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
    if "--avx2" in sys.argv:  # numpy and numba read these as they are imported.
        command = [sys.executable, "-m", "benchmarks.rendering"]
        os.execve(sys.executable, command, os.environ | _AVX2_ONLY)
    bred = [path for path in OUTSIDE_DATA.glob("picbreeder/*") if path.suffix in (".xml", ".zip")]
    if bred:
        compare("Picbreeder genomes", [load(path) for path in bred])
    if bred and shutil.which("gcc"):
        broods([load(path) for path in sorted(bred) if path.suffix == ".xml"])
    compare("Bundled drawings", [load(path) for path in ROOT.glob("seeds/*.svg")])
    compare("Drawings of 24 scattered ellipses", [scattered(24, seed) for seed in range(4)])
    growth()
    overheads()


if __name__ == "__main__":
    main()
