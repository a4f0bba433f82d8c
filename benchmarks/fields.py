"""Drawn fields against a blank start and random drawings: `python -m benchmarks.fields [RUNS]`.

Each run has its own seed, rows and unseen rows. Times are processor time, summed over the cores.
"""

import sys
import time
from collections.abc import Callable
from statistics import fmean, median
from typing import Any

import numpy as np
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

from benchmarks.harness import duration, print_table
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.files.fields import load_field
from ovule.core.substrate import Settings, builtin, data_set, decode, evolve
from ovule.core.substrate.fields import NO_LINK, field_from_drawing
from ovule.core.substrate.settings import Field

FIRST_SEED = 3_000_000
SHAPES = {
    "T": builtin.T,
    "L": ((1, 0, 0), (1, 0, 0), (1, 1, 1)),
    "F": ((0, 1, 1), (1, 1, 0), (0, 1, 0)),
    "J, 4 × 3": ((0, 0, 1), (0, 0, 1), (1, 0, 1), (1, 1, 0)),
}

Start = Callable[[np.random.Generator], Field | None]


def drawn(body: str, turns: int = 1, side: int = builtin.SIDE) -> Field:
    """From SVG elements measured in cells, with the neuron at the origin."""
    root = f'viewBox="{-side / 2} {-side / 2} {side} {side}" data-turns="{turns}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {root}>{body}</svg>'
    return field_from_drawing(read_svg(svg.encode(), ground=NO_LINK).drawing)


def oval(x: float, y: float, rx: float, ry: float, fill: str = "white") -> str:
    return f'<ellipse cx="{x}" cy="{y}" rx="{rx}" ry="{ry}" fill="{fill}"/>'


def dots(shape: Any) -> Field:
    cells = np.argwhere(shape) - np.array(np.shape(shape)) // 2
    return drawn("".join(oval(x, y, 0.5, 0.5) for y, x in cells))


def random_drawing(rng: np.random.Generator, turns: int = 1, side: int = builtin.SIDE) -> Field:
    """A white ellipse and two of either paint, about as large and central as a drawn field's."""
    paints = ["white", *rng.choice(["white", "black"], 2)]
    ovals = [oval(*rng.uniform(-2, 2, 2), *rng.uniform(0.75, 2, 2), paint) for paint in paints]
    return drawn("".join(ovals), turns, side)


def changed_t(transform: str = "", bar: Any = (1.5, 0.5), stem: Any = (0.5, 1.5)) -> Field:
    return drawn(f'<g transform="{transform}">{oval(0, -1, *bar)}{oval(0, 0, *stem)}</g>')


def shaky_t(rng: np.random.Generator) -> Field:
    """Each ellipse is out by 0.4 cells, 25% and 10°, as standard deviations."""
    ovals = []
    for x, y, *radii in (0, -1, 1.5, 0.5), (0, 0, 0.5, 1.5):
        right, down = rng.normal((x, y), 0.4)
        place = f"translate({right} {down}) rotate({rng.normal(0, 10)})"
        sized = np.multiply(radii, rng.lognormal(0, 0.25, 2))
        ovals.append(f'<g transform="{place}">{oval(0, 0, *sized)}</g>')
    return drawn("".join(ovals))


ROUGH: dict[str, Start] = {
    "A shaky T, new in each run": shaky_t,
    "One cell to the right": lambda _: changed_t("translate(1)"),
    "One cell down and left": lambda _: changed_t("translate(-1 1)"),
    "Twice too large": lambda _: changed_t("scale(2)"),
    "Leaning by 35°": lambda _: changed_t("rotate(35)"),
    "Too fat": lambda _: changed_t(bar=(2, 1.2), stem=(1.2, 2)),
    "With a short stem": lambda _: changed_t(stem=(0.5, 0.8)),
    "Without a stem": lambda _: drawn(oval(0, -1, 1.5, 0.5)),
    "A plus": lambda _: drawn(oval(0, 0, 1.5, 0.5) + oval(0, 0, 0.5, 1.5)),
}


def rows_of(task: str, rng: np.random.Generator) -> tuple[Any, Any, Any]:
    """A data set, unseen x, and the class or cell for each."""
    if task == "Digits":
        digits, seed = load_digits(), int(rng.integers(2**31))
        x, unseen, y, wanted = train_test_split(digits.images, digits.target, random_state=seed)
        return data_set(x, y), unseen, wanted
    if task == "Boxes":
        data, (unseen, maps) = builtin.built_in("boxes"), builtin.boxes(1000, rng)
    else:
        data = data_set(*builtin.find(800, rng, SHAPES[task]))
        unseen, maps = builtin.find(1000, rng, SHAPES[task])
    return data, unseen, maps.reshape(len(maps), -1).argmax(axis=1)


def runs(task: str, start: Start, learn: bool, seeds: range) -> list[object]:
    results = []
    for seed in seeds:
        rng = np.random.default_rng(seed)
        (data, unseen, wanted), field = rows_of(task, rng), start(rng)
        began = time.process_time()
        *_, last = evolve(data, Settings(learn=learn, fields=(field,) if field else ()), seed)
        seconds = time.process_time() - began
        scores = data.encoding.answers(decode(last.champion), unseen).reshape(len(unseen), -1)
        right = np.mean(scores.argmax(axis=1) == wanted)
        results.append((last.solved, last.generation, last.evaluations, right, seconds))
    solved, generations, evaluations, right, times = zip(*results, strict=True)
    return [
        sum(solved),
        f"{fmean(generations):.1f}",
        f"{fmean(evaluations):,.0f} ({median(evaluations):,.0f})",
        f"{fmean(right):.1%} ({min(right):.1%})",
        duration(fmean(times)),
    ]


def study(seeds: range) -> Any:
    for task, name, learning in (
        ("T", "template", (False, True)),
        ("Boxes", "centre-surround", (False, True)),
        ("Digits", "oriented-edges", (True,)),
    ):
        field, side = load_field(name), 8 if task == "Digits" else builtin.SIDE
        starts: dict[str, Start] = {
            name: lambda _, field=field: field,
            "Blank": lambda _: None,
            "Random drawing": lambda rng, n=field.turns, side=side: random_drawing(rng, n, side),
        }
        for learn in learning:
            for label, start in starts.items():
                yield [task, "On" if learn else "Off", label, *runs(task, start, learn, seeds)]


def main() -> None:
    seeds = range(FIRST_SEED, FIRST_SEED + (int(sys.argv[1]) if sys.argv[1:] else 20))
    runs("T", shaky_t, True, range(1))  # Compiles.
    header = ["Solved", "Generations", "Evaluations (median)", "Unseen (worst)", "Time"]
    exact = (
        [name, *runs(name, lambda _, it=it: dots(it), False, seeds)] for name, it in SHAPES.items()
    )
    print_table("Exact templates, without learning", ["Shape", *header], exact)
    rough = ([name, *runs("T", start, False, seeds)] for name, start in ROUGH.items())
    print_table("Wrong drawings of a T, without learning", ["Drawing", *header], rough)
    print_table("Drawn, blank and random", ["Task", "Learning", "Start", *header], study(seeds))


if __name__ == "__main__":
    main()
