"""A step of learning beside JAX's: `python -m benchmarks.gradients --jax PYTHON`.

`--jax` names a Python that has JAX, which Ovule itself never needs. Without it, Ovule runs alone.
A step paints the weights, takes 64 rows forward and back, and moves the CPPN's weights by Adam.
Both get one core, as each learner of a generation does, and the same champion, rows and step sizes.
Ovule's time includes preparing the genome; JAX's leaves out its preparation and compiling.
"""

import argparse
import json
import math
import os
import subprocess
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.harness import duration, print_table
from benchmarks.learning import FIRST_SEED, rows_of
from ovule.core.genome import BIAS
from ovule.core.genome.model import derived_id
from ovule.core.substrate import Individual, Settings, data_set, evolve
from ovule.core.substrate.geometry import cell_axes
from ovule.core.substrate.kernels.descent import BATCH
from ovule.core.substrate.learning import descended
from ovule.core.substrate.problems import Examples
from ovule.core.substrate.step_sizes import rates

STEPS, STEP_SIZE, PENALTY = Settings().learning_steps, 0.001, 1e-4
ROUNDS = 7
ZERO, RIGHT_ANGLE = -2, -1
"""Two constants after the genes, which fill the matrices and make the bias a wave too."""


def as_matrices(champion: Individual) -> tuple[dict[str, Any], dict[str, Any]]:
    """By name, the places of its links in dense matrices; and where each end's neurons lie."""
    into: dict[str, dict[str, int]] = defaultdict(dict)
    for at, link in enumerate(champion.genome.links):
        into[link.target][link.source] = at
    links, waves = {}, defaultdict[tuple[str, str], dict[str, None]](dict)
    for sheet in champion.sheets[1:]:
        links[f"bias {sheet.id}"] = [*into[sheet.bias].values()]
        waves["to", sheet.id] |= dict.fromkeys(into[sheet.bias])
    for it in champion.mappings:
        blends = [derived_id(it.node, "blend", at) for at in range(len(into[it.node]))]
        links[f"blends {it.source} {it.target}"] = [[*into[blend].values()] for blend in blends]
        links[f"terms {it.source} {it.target}"] = [*into[it.node].values()]
        waves["from", it.source] |= dict.fromkeys(into[blends[0]])
        waves["to", it.target] |= dict.fromkeys([[*into[term]][1] for term in into[it.node]])
    shapes, places = {sheet.id: sheet.shape for sheet in champion.sheets}, {}
    into[BIAS] = {BIAS: RIGHT_ANGLE}
    for (end, sheet), own in waves.items():
        axes = ("x1", "y1", BIAS) if end == "from" else ("x2", "y2", BIAS)
        links[f"{end} {sheet}"] = [[into[wave].get(axis, ZERO) for axis in axes] for wave in own]
        xs, ys = cell_axes(shapes[sheet])
        places[f"{end} {sheet}"] = np.transpose([(x, y, 1) for x in xs for y in ys])
    return links, places


def described(champion: Individual, examples: Examples, batches: Any, sizes: Any) -> str:
    links, places = as_matrices(champion)
    weights = np.array([*[link.weight for link in champion.genome.links], 0, math.pi / 2])
    shares = np.append(rates(champion, 0.0), [0, 0])
    sheets = [
        {
            "id": sheet.id,
            "leak": sheet.leak,
            "sources": {it.source: it.gain for it in champion.mappings if it.target == sheet.id},
        }
        for sheet in champion.sheets[1:]
    ]
    whole = {"sheets": sheets, "places": places, "penalty": PENALTY}
    whole |= {"genes": {name: weights[at] for name, at in links.items()}}
    whole |= {"rates": {name: shares[at] for name, at in links.items()}}
    whole |= {"x": examples.inputs, "y": examples.targets[:, 0].astype(int)}
    return json.dumps(whole | {"batches": batches, "sizes": sizes}, default=np.ndarray.tolist)


def difference(champion: Individual, ours: Any, theirs: dict[str, Any], origin: Any = 0) -> float:
    """Between two values for each link that learns, as a share of the size of ours."""
    found = np.full(len(ours) + 2, np.nan)
    for name, at in as_matrices(champion)[0].items():
        found[np.array(at)] = theirs[name]
    learns = rates(champion, 0.0) > 0
    share = np.linalg.norm((found[:-2] - ours)[learns]) / np.linalg.norm((ours - origin)[learns])
    assert share < 0.05, f"JAX computes something else: {share}"
    return float(share)


def seconds(work: Any) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def compared(champion: Individual, examples: Examples, python: str | None) -> list[str]:
    batches = np.random.default_rng(0).integers(len(examples.inputs), size=(STEPS, BATCH))
    sizes = np.full(STEPS, STEP_SIZE, np.float32)
    ours = partial(descended, champion, examples, batches, sizes, PENALTY)
    row = [f"{champion.gene_count:,}", f"{champion.weight_count:,}"]
    if not python:
        return [*row, duration(min(seconds(ours) for _ in range(ROUNDS)) / STEPS), *"----"]
    with TemporaryDirectory() as folder:
        path = Path(folder, "champion.json")
        path.write_text(described(champion, examples, batches, sizes))
        command = [python, "-P", Path(__file__).with_name("gradients_in_jax.py"), path]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, text=True, **pipes) as peer:
            gradient, genes = json.loads(peer.stdout.readline())
            rounds = []
            for _ in range(ROUNDS):  # They take turns, so that a busy spell hits both.
                print(file=peer.stdin, flush=True)
                rounds.append((float(peer.stdout.readline()), min(seconds(ours), seconds(ours))))
    theirs, own = np.min(rounds, axis=0) / STEPS
    first = descended(champion, examples, batches[:1], sizes[:1], PENALTY)[1]
    before = [link.weight for link in champion.genome.links]
    gaps = difference(champion, first, gradient), difference(champion, ours()[0], genes, before)
    times = duration(own), duration(theirs), f"{theirs / own:.1f}×"
    return [*row, *times, *[f"{gap:.0e}" for gap in gaps]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jax", metavar="PYTHON")
    python, champions = parser.parse_args().jax, {}
    for name in "Two spirals", "Digits":
        x, _, y, _ = rows_of(name, FIRST_SEED)
        data = data_set(x, y)
        *_, last = evolve(data, seed=FIRST_SEED)
        champions[name] = last.champion, data.examples
    if hasattr(os, "sched_setaffinity"):  # JAX inherits it.
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    header = ["Champion", "Genes", "Weights", "Ovule", "JAX", "Lead"]
    print_table(
        "A step of learning, in processor time",
        [*header, "Gradients differ by", f"Moves in {STEPS} steps differ by"],
        ([name, *compared(*it, python)] for name, it in champions.items()),
    )


if __name__ == "__main__":
    main()
