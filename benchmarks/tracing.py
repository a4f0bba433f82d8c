"""How closely, and how fast, pictures are traced: `python -m benchmarks.tracing`."""

import json
import time
from importlib.util import find_spec
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from benchmarks.harness import duration, print_table
from ovule.core import render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing.tracing.pictures import trace
from tests.support.resvg import overlap
from tests.support.subjects import COLOURED, pixels_of

Pixels = NDArray[np.uint8]
TUNED_ON = 40
"""The first icons of each font served to choose the tracer's constants, so they are skipped."""


def icons(font: str, first: int, count: int) -> list[Pixels]:
    """Glyphs of one of the window's icon fonts, in a fixed random order."""
    folder = Path(find_spec("qtawesome").origin).parent / "fonts"
    codes = sorted(set(json.loads(next(folder.glob(f"{font}*.json")).read_text()).values()))
    Random(0).shuffle(codes)
    face = ImageFont.truetype(next(folder.glob(f"{font}*.ttf")), 200)
    pictures = []
    for code in codes[first : first + count]:
        image = Image.new("RGBA", (256, 256), "white")
        ImageDraw.Draw(image).text((128, 128), chr(int(code, 16)), "black", face, "mm")
        pictures.append(np.array(image))
    return pictures


def traced(picture: Pixels, ellipses: int) -> tuple[Pixels, float]:
    """The compiled trace, and the seconds that tracing took."""
    start = time.process_time()
    drawing = trace(picture, ellipses)
    seconds = time.process_time() - start
    return render(compile_drawing(drawing), picture.shape[1::-1], samples=2), seconds


def silhouette_row(pictures: list[Pixels]) -> list[str]:
    results = [traced(picture, 24) for picture in pictures]
    overlaps = np.array(
        [
            overlap(picture[..., 0] < 128, result[..., 0] < 128)
            for picture, (result, _) in zip(pictures, results, strict=True)
        ]
    )
    seconds = float(np.mean([seconds for _, seconds in results]))
    shares = f"{overlaps.mean():.3f}", f"{overlaps.min():.3f}", f"{(overlaps >= 0.93).mean():.0%}"
    return [*shares, duration(seconds)]


def colour_cell(picture: Pixels, ellipses: int) -> str:
    result, seconds = traced(picture, ellipses)
    error = np.sqrt(np.mean((result[..., :3] / 255 - picture[..., :3] / 255) ** 2))
    return f"{error:.3f} in {duration(seconds)}"


def main() -> None:
    fonts = {"Font Awesome": "fontawesome6-solid", "Material Design": "materialdesignicons6"}
    trace(pixels_of(COLOURED["owl"]), 2)
    print_table(
        "Intersection over union with 24 ellipses, 40 icons of each font",
        ["Icons", "Mean", "Worst", "At least 0.93", "Processor time"],
        ([name, *silhouette_row(icons(font, TUNED_ON, 40))] for name, font in fonts.items()),
    )
    counts = 12, 24, 96
    print_table(
        "Root mean square error of colour pictures, from 0 to 1",
        ["Picture", *(f"{count} ellipses" for count in counts)],
        (
            [name, *(colour_cell(pixels_of(svg), count) for count in counts)]
            for name, svg in COLOURED.items()
        ),
    )


if __name__ == "__main__":
    main()
