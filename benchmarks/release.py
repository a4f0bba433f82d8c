"""This Ovule beside an earlier one, in the same run: `python -m benchmarks.release OTHER_PYTHON`.

Both get the same files and seeds, and take turns. Each figure is the median over the inputs of the
best of three times. Random networks are each release's own.
"""

import json
import subprocess
import sys
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.harness import OUTSIDE_DATA, ROOT, duration, print_table

SEEDS = "body", "butterfly", "centipede", "face", "fish", "flower", "insect", "jellyfish", "owl"
ROUNDS = 3

# It may use only what the manual of 0.1.0 shows.
_TIMER = """
import json, logging, subprocess, sys, time
from pathlib import Path
from ovule.core import breed, load, random_genomes, render_many
from ovule.core.files.pictures import save_picture
logging.disable()
seeds, emoji, picbreeder = json.loads(sys.argv[1])
ovule = Path(sys.executable).with_name("ovule")

def times(work, inputs):
    work(inputs[0])
    results = []
    for each in inputs:
        start = time.perf_counter()
        work(each)
        results.append(time.perf_counter() - start)
    return results

def click(genome):
    render_many(breed([genome], 24, seed=1_000_000), 256)

def command(path):
    subprocess.run([ovule, "render", path, "-o", "poster.png", "--size", "4096"], check=True)

bred = [load(path) for path in picbreeder]
print(json.dumps({
    "A click on the seeds": times(click, [load(path) for path in seeds]),
    "A click on emoji": times(click, [load(path) for path in emoji]),
    "A click on Picbreeder's genomes": times(click, bred),
    "A click on random networks": times(click, random_genomes(12, 1_000_000)),
    "A 4,096 px poster of Picbreeder's": times(
        lambda genome: save_picture(genome, "poster.png", (4096, 4096)), bred
    ),
    "The same by `ovule render`": times(command, picbreeder[::3]),
}))
"""


def timed(python: str) -> dict[str, list[float]]:
    seeds = [ROOT / "seeds" / f"{name}.svg" for name in SEEDS]
    emoji = sorted(OUTSIDE_DATA.glob("svg-art/*moji/*.svg"))[1::5]
    inputs = seeds, emoji, sorted(OUTSIDE_DATA.glob("picbreeder/*.xml"))
    command = [python, "-P", "-c", _TIMER, json.dumps([[*map(str, each)] for each in inputs])]
    with TemporaryDirectory() as folder:
        return dict(json.loads(subprocess.check_output(command, cwd=folder)))


def main() -> None:
    rounds = [[timed(python) for python in (sys.executable, sys.argv[1])] for _ in range(ROUNDS)]
    rows = []
    for name in rounds[0][0]:
        ours, theirs = (
            median(map(min, zip(*[each[side][name] for each in rounds], strict=True)))
            for side in (0, 1)
        )
        rows.append([name, duration(ours), duration(theirs), f"{theirs / ours:.2f}×"])
    print_table("Beside another release", ["Work", "This", "The other", "Speed"], rows)


if __name__ == "__main__":
    main()
