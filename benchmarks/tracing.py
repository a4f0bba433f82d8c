"""How closely, and how fast, pictures are traced: `python -m benchmarks.tracing`.

It takes a folder of folders of SVG art, and a folder of photos, if there are any.
"""

import io
import json
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from random import Random

import numpy as np
import resvg_py
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from benchmarks.harness import duration, print_table
from ovule.core import breed, render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing, Oval
from ovule.core.drawing.model import shapes_in
from ovule.core.drawing.tracing.pictures import style_for, trace
from ovule.core.files.photos import load_picture
from tests.support.resvg import overlap
from tests.support.subjects import COLOURED, as_jpeg, pixels_of

Pixels = NDArray[np.uint8]
TUNED_ON = 40
"""The first icons of each font served to choose the tracer's constants, so they are skipped."""
ART_TUNED_ON = 6
"""And so did the first drawings of each folder."""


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


def art(folder: Path) -> list[Pixels]:
    paths = sorted(folder.glob("*.svg"))[ART_TUNED_ON:]
    files = (resvg_py.svg_to_bytes(svg_path=str(path), width=400, dpi=96) for path in paths)
    return [np.array(Image.open(io.BytesIO(bytes(each))).convert("RGBA")) for each in files]


def traced(picture: Pixels, ellipses: int | None = None) -> tuple[Drawing, Pixels, float]:
    """The trace, its compiled picture, and the seconds that tracing took."""
    start = time.process_time()
    drawing = trace(picture, ellipses)
    seconds = time.process_time() - start
    return drawing, render(compile_drawing(drawing), picture.shape[1::-1], samples=2), seconds


def points_in(drawing: Drawing) -> int:
    """An ellipse counts as four."""
    geometries = [each.geometry for each in shapes_in(drawing.items)]
    return sum(
        4 if isinstance(each, Oval) else sum(len(part.points) // 3 for part in each.subpaths)
        for each in geometries
    )


def silhouette_row(pictures: list[Pixels], ellipses: int | None) -> list[str]:
    rows = []
    for picture in pictures:
        drawing, result, seconds = traced(picture, ellipses)
        likeness = overlap(picture[..., 0] < 128, result[..., 0] < 128)
        rows.append((likeness, points_in(drawing), seconds))
    overlaps, points, times = np.transpose(rows)
    shares = f"{overlaps.mean():.3f}", f"{overlaps.min():.3f}"
    return [*shares, f"{np.median(points):.0f}", duration(times.mean())]


def art_row(pictures: list[Pixels]) -> list[str]:
    flat = [each for each in pictures if style_for(each) == "outlines"]
    as_jpegs = sum(style_for(as_jpeg(each)) == "outlines" for each in pictures)
    rows = []
    for picture in flat:
        drawing, result, seconds = traced(picture)
        alpha = picture[..., 3:] / 255
        wanted = alpha * picture[..., :3] + (1 - alpha) * np.multiply(drawing.background[:3], 255)
        rows.append(((abs(result - wanted).max(axis=2) > 48).mean(), points_in(drawing), seconds))
    counts = [f"{len(flat)} of {len(pictures)}", str(as_jpegs)]
    if not rows:
        return [*counts, *"––––"]
    wrong, points, seconds = np.median(rows, axis=0)
    return [*counts, f"{wrong:.2%}", f"{max(rows)[0]:.2%}", f"{points:.0f}", duration(seconds)]


def error_of(result: Pixels, picture: Pixels) -> str:
    return f"{np.sqrt(np.mean((result / 255 - picture[..., :3] / 255) ** 2)):.3f}"


def photo_row(picture: Pixels) -> list[str]:
    drawing, result, seconds = traced(picture)
    genome, start = compile_drawing(drawing), time.process_time()
    breed([genome], 12, seed=0)
    breeding = time.process_time() - start
    errors = error_of(result, picture), error_of(traced(picture, 24)[1], picture)
    return [str(len(shapes_in(drawing.items))), *errors, duration(seconds), duration(breeding)]


def colour_cell(picture: Pixels, ellipses: int) -> str:
    _, result, seconds = traced(picture, ellipses)
    return f"{error_of(result, picture)} in {duration(seconds)}"


def main() -> None:
    fonts = {"Font Awesome": "fontawesome6-solid", "Material Design": "materialdesignicons6"}
    breed([compile_drawing(trace(pixels_of(COLOURED["owl"]), 2))], 2, seed=0)
    print_table(
        "Intersection over union, 40 icons of each font",
        ["Icons", "Traced as", "Mean", "Worst", "Median points", "Processor time"],
        (
            [name, style, *silhouette_row(icons(font, TUNED_ON, 40), ellipses)]
            for name, font in fonts.items()
            for style, ellipses in (("outlines", None), ("24 ellipses", 24))
        ),
    )
    if len(sys.argv) == 3:
        folders, photos = (sorted(Path(each).iterdir()) for each in sys.argv[1:])
        print_table(
            "Art 400 px wide: how much is outlined, and there the pixels more than 48/255 out",
            ["Art", "Outlined", "As JPEG", "Median", "Worst", "Median points", "Processor time"],
            ([each.name, *art_row(art(each))] for each in folders if each.is_dir()),
        )
        print_table(
            "Photos: root mean square error, from 0 to 1",
            ["Photo", "Ellipses", "Error", "With 24", "Processor time", "12 children"],
            ([each.stem, *photo_row(load_picture(each))] for each in photos if each.suffix),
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
