"""How often symmetry survives blind breeding: `python -m benchmarks.symmetry`."""

from random import Random

from msgspec.structs import replace

from benchmarks.harness import ROOT, print_table
from ovule.core import Genome, breed
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing, Ellipse
from ovule.core.drawing.copies import place
from ovule.core.drawing.geometry import oval_of
from ovule.core.drawing.model import PLAIN, shapes_in
from ovule.core.files.drawings import load_drawing
from tests.support.likeness import is_symmetric, small, spread

CHECKED = 1, 5, 20
LINEAGES = 10


def unannotated(drawing: Drawing) -> Drawing:
    """Every copy as an ellipse of its own, with no modules."""
    items = [
        replace(ellipse, geometry=oval_of(matrix), regularity=PLAIN)
        for ellipse, matrices in place(drawing.items, drawing.page)
        for matrix in matrices
    ]
    return replace(drawing, items=tuple(items))


def survival(genomes: list[Genome], paper: bool, rng: Random) -> list[str]:
    """The share of lineages that are symmetric, and not blank, at each checked generation."""
    survivors = dict.fromkeys(CHECKED, 0)
    for genome in genomes * LINEAGES:
        for generation in range(1, max(CHECKED) + 1):
            genome = rng.choice(breed([genome], seed=rng.getrandbits(32), paper=paper))
            if generation in survivors:
                picture = small(genome)
                survivors[generation] += spread(picture) >= 0.02 and is_symmetric(picture)
    return [f"{count / len(genomes) / LINEAGES:.0%}" for count in survivors.values()]


def main() -> None:
    drawings = [load_drawing(path) for path in sorted((ROOT / "seeds").glob("*.svg"))]
    drawings = [d for d in drawings if all(isinstance(s, Ellipse) for s in shapes_in(d.items))]
    pairs = [(compile_drawing(each), compile_drawing(unannotated(each))) for each in drawings]
    pairs = [pair for pair in pairs if all(is_symmetric(small(genome)) for genome in pair)]
    rng = Random(1_000_000)
    print_table(
        f"Symmetric after blind picks: {len(pairs)} seeds, {LINEAGES} lineages each",
        ["Mode", "Seed", *(f"Generation {n}" for n in CHECKED)],
        (
            [mode, form, *survival([pair[index] for pair in pairs], mode == "Paper", rng)]
            for mode in ("Paper", "Default")
            for index, form in enumerate(("Annotated", "Unannotated"))
        ),
    )


if __name__ == "__main__":
    main()
