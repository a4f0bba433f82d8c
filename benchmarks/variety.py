"""How far apart blind lineages of one drawing end, to a vision model that the breeder never sees.

    python -m benchmarks.variety --model PYTHON [--beside PYTHON] [--sheets FOLDER]

`--model` names a Python that has torch, torchvision, transformers and Pillow, which Ovule itself
never needs. `--beside` names the Python of another installed Ovule.
"""

import argparse
import subprocess
import sys
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import numpy as np
from PIL import Image

from benchmarks.harness import OUTSIDE_DATA, ROOT, print_table
from benchmarks.lineages import Lineages, all_bred, save_sheet, tile

LINEAGES, SIDE = 8, 224
BUNDLED = "fish", "owl", "centipede", "face", "flower"
OUTSIDE = "twemoji/1f437", "noto/1f335", "simpleicons/husqvarna"

_EMBEDDER = """
import sys, numpy, torch
from transformers import AutoImageProcessor, AutoModel
name = "facebook/dinov2-small"
processor, model = AutoImageProcessor.from_pretrained(name), AutoModel.from_pretrained(name)
pictures = list(numpy.load(sys.argv[1]))
inputs = processor(pictures, do_resize=False, do_center_crop=False, return_tensors="pt")
with torch.no_grad():
    found = [model(batch).pooler_output for batch in inputs["pixel_values"].split(16)]
numpy.save(sys.argv[1], torch.cat(found).numpy())
"""


def embedded(python: str, tiles: list[Image.Image]) -> np.ndarray:
    """Each whole picture's class token, at length 1."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "pictures.npy")
        np.save(path, np.stack(tiles))
        subprocess.run([python, "-P", "-c", _EMBEDDER, path], check=True)
        vectors = np.load(path)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def mean_distance(vectors: np.ndarray) -> float:
    return float(np.mean([1 - first @ second for first, second in combinations(vectors, 2)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", metavar="PYTHON", required=True)
    parser.add_argument("--beside", metavar="PYTHON")
    parser.add_argument("--sheets", type=Path, default=Path(gettempdir(), "ovule-sheets"))
    arguments = parser.parse_args()
    drawings = [ROOT / "seeds" / f"{name}.svg" for name in BUNDLED]
    drawings += filter(Path.exists, (OUTSIDE_DATA / "svg-art" / f"{n}.svg" for n in OUTSIDE))
    pythons = {"ours": sys.executable} | ({"beside": arguments.beside} if arguments.beside else {})
    bred = all_bred([Lineages(p, each, LINEAGES) for p in pythons.values() for each in drawings])
    tiles = [tile(genome, SIDE) for (genomes,) in bred.values() for genome in genomes]
    size = len(drawings) * LINEAGES
    for index, name in enumerate(pythons):
        sheet = arguments.sheets / f"variety-{name}.png"
        save_sheet(tiles[index * size : (index + 1) * size], LINEAGES, sheet)
    vectors = embedded(arguments.model, tiles).reshape(len(pythons), len(drawings), LINEAGES, -1)
    distances = np.array([[*map(mean_distance, own)] for own in vectors]).T
    names = [*(path.stem for path in drawings), "Mean"]
    print_table(
        f"Mean cosine distance in DINOv2 between {LINEAGES} blind lineages of 20 generations",
        ["Drawing", *map(str.title, pythons), *["Ratio"] * (len(pythons) - 1)],
        (
            [name, *(f"{own:.3f}" for own in row), *(f"{row[0] / own:.2f}×" for own in row[1:])]
            for name, row in zip(names, [*distances, distances.mean(axis=0)], strict=True)
        ),
    )


if __name__ == "__main__":
    main()
