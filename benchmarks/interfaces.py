"""Every feature from Python and the command line: `python -m benchmarks.interfaces`."""

import math
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.harness import ROOT, best_time, duration, print_table, race
from ovule.core import OvuleError, breed, load, save
from ovule.core.animation import morph, sway
from ovule.core.drawing.tracing.pictures import trace
from ovule.core.files.animations import save_animation
from ovule.core.files.broods import save_brood
from ovule.core.files.drawings import save_drawing
from ovule.core.files.photos import load_picture
from ovule.core.files.pictures import save_picture
from ovule.core.files.shaders import save_shader
from ovule.core.substrate import TASKS, study
from tests.support.drawings import SIDE, document, random_drawing
from tests.support.likeness import change, small, twins

SEED = 2_000_000
COUNTS = 24, 240, 1000


def plain(count: int) -> str:
    """White on black, covering about as much of the page however many there are."""
    rng, radius = Random(SEED + count), 55 / math.sqrt(count)
    return document(
        "".join(
            f'<ellipse cx="{rng.uniform(10, SIDE - 10)}" cy="{rng.uniform(10, SIDE - 10)}" '
            f'rx="{radius * rng.uniform(0.5, 1.5)}" ry="{radius * rng.uniform(0.3, 1)}" '
            'fill="white"/>'
            for _ in range(count)
        )
    )


def annotated(count: int) -> str:
    """In colour; of every four, one is mirrored, one repeated and one radial."""
    rng = Random(SEED + count)
    notes = (
        "",
        'data-mirror="x"',
        f'data-repeat="y" data-count="3" data-spacing="{150 / math.sqrt(count)}"',
        'data-radial="5"',
    )
    head, *rest = plain(count).split('fill="white"')
    return head + "".join(
        f'fill="#{rng.randrange(2**24):06x}" {notes[index % 4]}{text}'
        for index, text in enumerate(rest)
    )


def tangled(count: int) -> str:
    """Outlined, see-through and nested, with copies that overlap each other."""
    drawings = (random_drawing(SEED, True, items)[0] for items in range(count * 9 // 10, 0, -1))
    return next(svg for svg in drawings if svg.count("<ellipse") <= count)


def file_to_brood(kind: Callable[[int], str]) -> list[list[object]]:
    rows: list[list[object]] = []
    paths = {}
    for count in COUNTS:
        path = Path(f"{kind.__name__}-{count}.svg")
        path.write_text(kind(count))
        try:
            load(path)
            paths[path.stem] = path
        except OvuleError as error:
            rows.append([path.stem, str(error), *"–" * 4])
    times = race(
        {name: lambda path=path: breed([load(path)], seed=SEED) for name, path in paths.items()}
    )
    for index, (name, path) in enumerate(paths.items()):
        parent = load(path)
        pictures = [small(child) for child in breed([parent], seed=SEED)]
        changes = [change(small(parent), picture) for picture in pictures]
        ratio = times[name] / next(iter(times.values()))
        spread = f"{min(changes):.2f} to {max(changes):.2f}"
        cost = duration(times[name]), f"{ratio:.1f}×"
        rows.insert(index, [name, f"{len(parent.nodes):,}", *cost, spread, twins(pictures)])
    return rows


def broods(name: str) -> list[object]:
    parent = load(f"{name}.svg")
    relatives, strangers = breed([parent], 3, seed=SEED), [parent, load(ROOT / "seeds/owl.svg")]
    cases = [([parent], 24), ([parent], 1000), (relatives, 24), (strangers, 24)]
    usual, *others = (best_time(partial(breed, *case, seed=SEED)) / case[1] for case in cases)
    return [name, duration(usual), *[f"{each / usual:.1f}×" for each in others]]


def features(svg: str, pixels: int, runs: int) -> dict[str, Callable[[], object]]:
    """Each command, and the same work in Python."""
    square, frame, ellipses = (pixels, pixels), (pixels // 4, pixels // 4), pixels // 42
    other = str(shutil.copy(ROOT / "seeds/owl.svg", "owl.svg"))
    return {
        f"compile {svg} -o a.json": lambda: save(load(svg), "a.json"),
        f"render a.json -o a.png --size {pixels}": (
            lambda: save_picture(load("a.json"), "a.png", square)
        ),
        "render a.png -o a.glsl": lambda: save_shader(load("a.png"), "a.glsl"),
        f"breed {svg} -o brood --seed 1": lambda: save_brood(breed([load(svg)], seed=1), "brood"),
        f"animate {svg} -o a.gif --frames 20 --size {frame[0]}": (
            lambda: save_animation(sway(load(svg), 20), "a.gif", frame, 20)
        ),
        f"animate {svg} {other} -o a.webp --frames 20 --size {frame[0]}": (
            lambda: save_animation(morph([load(svg), load(other)], 20), "a.webp", frame, 20)
        ),
        f"trace a.png -o a.svg --force --ellipses {ellipses}": (
            lambda: save_drawing(trace(load_picture("a.png"), ellipses), "a.svg")
        ),
        f"grow xor --runs {runs} --seed 1": lambda: study(TASKS["xor"], None, runs, 1),
    }


def python(*arguments: str, **environment: str) -> None:
    command = [sys.executable, *arguments]
    subprocess.run(command, env=os.environ | environment, check=True, capture_output=True)


def command_row(command: str, work: Callable[[], object], baseline: float) -> list[object]:
    def timed(job: Callable[[], object]) -> float:
        return best_time(lambda: (shutil.rmtree("brood", ignore_errors=True), job()))

    inside, whole = timed(work), timed(partial(python, "-m", "ovule.app", *command.split()))
    return [f"`{command}`", duration(inside), duration(whole), f"{whole / baseline:.1f}×"]


def first_launch(baseline: float) -> list[object]:
    start = time.perf_counter()
    python("-m", "ovule.app", "render", "a.json", "-o", "a.png", NUMBA_CACHE_DIR="empty")
    seconds = time.perf_counter() - start
    return ["The first `render` ever", "–", duration(seconds), f"{seconds / baseline:.1f}×"]


def main() -> None:
    with TemporaryDirectory() as folder, chdir(folder):
        print_table(
            "From file to a brood of 24",
            ["Ellipses", "Nodes", "Time", "Against 24", "Change", "Twins"],
            [row for kind in (plain, annotated, tangled) for row in file_to_brood(kind)],
        )
        print_table(
            "Time for each child, against a brood of 24 from one parent",
            ["Parent", "Of 24", "Of 1,000", "Of three relatives", "Of two strangers"],
            map(broods, ("plain-24", "annotated-24", "plain-240")),
        )
        baseline = best_time(partial(python, "-c", "import numba"), 2)
        jobs = [*features("annotated-24.svg", 512, 1).items()]
        jobs += features("annotated-240.svg", 2048, 10).items()
        print_table(
            f"Commands, against Python importing numba ({duration(baseline)})",
            ["Command", "In Python", "As a command", "Against the import"],
            [*[command_row(*job, baseline) for job in jobs], first_launch(baseline)],
        )


if __name__ == "__main__":
    main()
