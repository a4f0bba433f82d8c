"""How good and how fast broods are: `python -m benchmarks.breeding`."""

from functools import partial
from random import Random
from statistics import median

import numpy as np

from benchmarks import peers
from benchmarks.harness import OUTSIDE_DATA, ROOT, duration, print_table, race
from benchmarks.rendering import scattered
from ovule.core import Genome, breed, load, random_genomes, render, render_many
from ovule.core.parts.masks import part_mask
from tests.support.likeness import (
    change,
    is_symmetric,
    is_useful,
    off_palette,
    small,
    twins,
    variety,
)

GENERATIONS, PARTS_LOCKED = 15, 3
FIRST_SEED = 1_000_000
THREE_COLOURS = "#0b132b", "#f4d35e", "#ee964b"


def starts() -> dict[str, list[Genome]]:
    groups = {
        "Bundled drawings": [load(path) for path in sorted((ROOT / "seeds").glob("*.svg"))],
        "Picbreeder": [load(path) for path in sorted(OUTSIDE_DATA.glob("picbreeder/*.xml"))],
        "Random networks": random_genomes(6, FIRST_SEED),
    }
    return {name: genomes for name, genomes in groups.items() if genomes}


def lineage(
    genome: Genome, generations: int, rng: Random, **options: object
) -> list[tuple[Genome, list[Genome]]]:
    """Each parent and its brood, picking at random."""
    broods = []
    for _ in range(generations):
        broods.append((genome, breed([genome], seed=rng.getrandbits(32), **options)))
        genome = rng.choice(broods[-1][1])
    return broods


def descendant(genome: Genome, generations: int, rng: Random) -> Genome:
    """From small broods, which is quicker."""
    for _ in range(generations):
        genome = rng.choice(breed([genome], 3, seed=rng.getrandbits(32)))
    return genome


def quality(name: str, genomes: list[Genome], rng: Random) -> list[object]:
    useful, symmetric, kept, pairs = [], [], [], 0
    for genome in genomes:
        for parent, children in lineage(genome, GENERATIONS, rng):
            before, pictures = small(parent), [small(child) for child in children]
            useful += [is_useful(before, picture) for picture in pictures]
            pairs += twins(pictures)
            if is_symmetric(before):
                symmetric += map(is_symmetric, pictures)
                strict = breed([parent], 6, seed=rng.getrandbits(32), keep_symmetry=True)
                kept += [is_symmetric(small(child)) for child in strict]
    shares = [
        f"{np.mean(each):.2%} of {len(each):,}" if each else "–"
        for each in (useful, symmetric, kept)
    ]
    return [name, shares[0], pairs, *shares[1:]]


def locks(genomes: list[Genome], rng: Random) -> list[object]:
    moved, differs = [], []
    for genome in genomes:
        for parent in (genome, descendant(genome, 10, rng)):
            before = render(parent, 256).astype(int)
            for part in rng.sample(parent.parts, PARTS_LOCKED):
                if (inside := part_mask(parent, [part.name], 256) >= 0.5).any():
                    for child in breed([parent], 12, seed=rng.getrandbits(32), lock=part.name):
                        moved.append(abs(render(child, 256) - before)[inside].mean())
                        differs.append(change(small(parent), small(child)) >= 0.15)
    return [
        f"{len(moved):,}",
        f"{np.mean(moved):.2f}",
        f"{max(moved):.2f}",
        f"{np.mean(differs):.1%}",
    ]


def palettes(name: str, genomes: list[Genome], rng: Random) -> list[object]:
    """Variety leaves out the first brood, which a palette makes far more varied."""
    worst, varieties, pairs = 0.0, [], []
    for palette in (THREE_COLOURS, None):
        lineages = [lineage(genome, 10, rng, palette=palette) for genome in genomes]
        broods = [[[*map(small, children)] for _, children in each] for each in lineages]
        varieties.append(
            f"{np.mean([variety(brood) for each in broods for brood in each[1:]]):.2f}"
        )
        pairs.append(sum(twins(brood) for each in broods for brood in each))
        for _, children in (brood for each in lineages for brood in each if palette):
            worst = max(worst, *(off_palette(p, palette) for p in render_many(children, 96)))
    return [name, f"{240 * len(genomes):,}", f"{worst:.1f}", *varieties, *pairs]


def palette_table(groups: dict[str, list[Genome]], rng: Random) -> None:
    print_table(
        "Ten generations in three colours. Variety is the mean change between siblings",
        ["From", "Children", "Worst pixel, of 255", "Variety", "Without", "Twins", "Without"],
        (palettes(name, genomes, rng) for name, genomes in groups.items()),
    )


def slider(name: str, genomes: list[Genome]) -> list[object]:
    row: list[object] = [name]
    for strength in (0, 0.25, 0.5, 0.75, 1):
        broods = [(g, breed([g], strength=strength, seed=FIRST_SEED)) for g in genomes]
        changes = [change(small(g), small(child)) for g, children in broods for child in children]
        row.append(f"{median(changes):.2f}")
    return row


def click(name: str, genomes: list[Genome]) -> list[object]:
    ours, ratios = [], []
    for genome in genomes:
        children = partial(breed, [genome], seed=FIRST_SEED)
        arrays = [peers.with_numpy(child, 256) for child in children()]
        rivals = {"ours": lambda children=children: render_many(children(), 256)}
        times = race(rivals | peers.on_threads("numpy", arrays), rounds=2)
        ours.append(times.pop("ours"))
        ratios.append(min(times.values()) / ours[-1])
    return [name, duration(median(ours)), f"{median(ratios):.1f}×", f"{min(ratios):.1f}×"]


def main() -> None:
    rng, groups = Random(FIRST_SEED), starts()
    drawings = groups["Bundled drawings"]
    old = [descendant(genome, 100, rng) for genome in drawings[::3]]
    everything = groups | {"100th generation": old}
    print_table(
        "A click (breed 24, render at 256 px) against numpy only rendering them, threaded or not",
        ["Parents", "Median click", "Median lead", "Least lead"],
        (click(*each) for each in (everything | {"240 ellipses": [scattered(240)]}).items()),
    )
    print_table(
        f"{GENERATIONS} generations of random picks, by the rules that the breeder filters with",
        ["From", "Useful", "Twins", "Stay symmetric", "With keep symmetry"],
        (quality(name, genomes, rng) for name, genomes in groups.items()),
    )
    print_table(
        "Three parts of each drawing and of a 10th-generation descendant locked in turn",
        ["Children", "Mean move inside, of 255", "Worst", "Differ visibly"],
        [locks(drawings, rng)],
    )
    palette_table(groups, Random(FIRST_SEED))
    print_table(
        "Median change by strength",
        ["Parents", "0", "0.25", "0.5", "0.75", "1"],
        (slider(*each) for each in everything.items()),
    )
    print("\nNodes at the start and after 100 generations:", end=" ")
    print(
        *(f"{len(a.nodes)} → {len(b.nodes)}" for a, b in zip(drawings[::3], old, strict=True)),
        sep=", ",
    )


if __name__ == "__main__":
    main()
