"""Drawings: the live preview's cost, and accuracy against resvg."""

import numpy as np

from benchmarks.harness import ROOT, best_time, duration, print_table
from ovule.core import Genome, load, render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing
from ovule.core.drawing.model import shapes_in
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.rendering import View
from tests.support.drawings import SIDE, random_drawing
from tests.support.resvg import overlap, resvg_picture

FRAME = 1 / 60
UNTESTED_SEEDS = range(10_000, 10_200)


def drawing_of(svg: str) -> Drawing:
    return read_svg(svg.encode(), "off").drawing


def ink(genome: Genome) -> np.ndarray:
    """Of the square in the middle of the page."""
    return render(genome, SIDE, view=View(zoom=max(genome.aspect, 1 / genome.aspect)))[..., 0] > 127


def preview() -> None:
    def row(name: str, drawing: Drawing) -> list[object]:
        compiling = best_time(lambda: compile_drawing(drawing, attach=False))
        both = best_time(lambda: render(compile_drawing(drawing, attach=False), 512, samples=2))
        nodes = len(compile_drawing(drawing).nodes)
        return [name, nodes, duration(compiling), duration(both), f"{both / FRAME:.0%}"]

    owl, centipede, flower = (
        drawing_of((ROOT / f"seeds/{name}.svg").read_text())
        for name in ("owl", "centipede", "flower")
    )
    figure = Drawing(owl.page, flower.items[:1] + centipede.items + owl.items, owl.background)
    rows = [row(f"Parts of three seeds, {len(shapes_in(figure.items))} ellipses", figure)]
    tangles = (drawing_of(random_drawing(seed, True, count=19)[0]) for seed in UNTESTED_SEEDS)
    for number, tangle in enumerate(t for t in tangles if len(shapes_in(t.items)) == 24):
        rows.append(row("Random, 24 ellipses", tangle))
        if number == 2:
            break
    header = ["Drawing", "Nodes", "Compile", "With preview", "Share of a 60 Hz frame"]
    print_table("Compile and preview at 512 px, 2 × 2 samples", header, rows)


def accuracy() -> None:
    overlaps, errors = [], []
    for seed in UNTESTED_SEEDS:
        annotated, plain = random_drawing(seed)
        expected = resvg_picture(plain, SIDE)[..., 0] > 0.5
        overlaps.append(overlap(ink(compile_drawing(drawing_of(annotated))), expected))
        annotated, plain = random_drawing(seed, colour=True)
        picture = render(compile_drawing(drawing_of(annotated)), SIDE, samples=4)
        errors.append(np.abs(picture - 255 * resvg_picture(plain, SIDE)).mean())
    forms = [ink(load(path, "off")) for path in sorted(ROOT.glob("tests/data/svg-forms/*.svg*"))]
    alike = [overlap(one, other) for k, one in enumerate(forms) for other in forms[:k]]
    measures = [
        ("White on black: IoU with resvg", overlaps, min),
        ("Colour: mean error against resvg, of 255", errors, max),
        (f"One picture in {len(forms)} forms: IoU of each pair", alike, min),
    ]
    rows = [[name, len(v), f"{np.mean(v):.3f}", f"{worst(v):.3f}"] for name, v, worst in measures]
    print_table("Accuracy", ["Measure", "Cases", "Mean", "Worst"], rows)


if __name__ == "__main__":
    preview()
    accuracy()
