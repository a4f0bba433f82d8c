"""How closely real vector art is drawn, against resvg, and how long it takes to open.

    python -m benchmarks.art [FOLDER ...] [--beside PYTHON]

`--beside` names the Python of another installed Ovule, whose opening times are shown too.
"""

import argparse
import io
import math
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import numpy as np
import resvg_py
from PIL import Image

from benchmarks.harness import OUTSIDE_DATA, duration, print_table
from ovule.core import render
from ovule.core.drawing import Drawing
from ovule.core.errors import OvuleError
from ovule.core.files.opening import open_file
from ovule.core.rendering import fitted_size

SIDE = 256
VISIBLE = 48
FINENESS = 1, 4
"""resvg draws at this many times the size. At 1, its own smoothing is most of the difference."""

# A process of its own opens each file once, as a second opening would find its genes in a cache.
_TIMER = """
import sys, time
from ovule.core import OvuleError
from ovule.core.files.opening import open_file
for path in sys.stdin.read().splitlines():
    start = time.process_time()
    try:
        open_file(path)
    except OvuleError:
        pass
    print(time.process_time() - start)
"""


def shares_out(path: Path) -> list[float]:
    """The shares of pixels that are visibly unlike resvg's, at each of the `FINENESS`."""
    opened = open_file(path)
    assert opened.reading
    size = fitted_size(opened.genome, SIDE)
    ours = render(opened.genome, size, samples=4)
    errors = (abs(ours - reference(path, opened.reading.drawing, size, k)) for k in FINENESS)
    return [float((each.max(axis=2) > VISIBLE).mean()) for each in errors]


def reference(path: Path, drawing: Drawing, size: tuple[int, int], fineness: int) -> np.ndarray:
    """On the ground that Ovule chose."""
    width, height = (side * fineness for side in size)

    def drawn(svg: str) -> Image.Image:
        png = resvg_py.svg_to_bytes(svg_string=svg, width=width, height=height, dpi=96)
        return Image.open(io.BytesIO(bytes(png))).convert("RGBA")

    root = ElementTree.parse(path).getroot()
    art = drawn(ElementTree.tostring(root, "unicode"))
    if art.size != (width, height):
        # It has rounded the page to whole pixels before enlarging it, which shifts every edge.
        shown = np.multiply(size, max(drawing.page[2:]) / max(size))
        page = " ".join(map(str, [*(drawing.page.centre - shown / 2), *shown]))
        root.attrib |= {"width": str(width), "height": str(height), "viewBox": page}
        art = drawn(ElementTree.tostring(root, "unicode"))
    ground = Image.new("RGBA", art.size, tuple(round(255 * each) for each in drawing.background))
    return np.array(Image.alpha_composite(ground, art).convert("RGB").reduce(fineness), int)


def opening_times(python: str, paths: list[Path]) -> dict[Path, float]:
    """In processor seconds."""
    names = "\n".join(map(str, paths))
    done = subprocess.run(
        [python, "-I", "-c", _TIMER], input=names, capture_output=True, text=True, check=True
    )
    return dict(zip(paths, map(float, done.stdout.split()), strict=True))


def wavy(edges: int, shapes: int) -> str:
    """A grid of lumpy blobs with so many curved edges in all."""
    rng, side, paths = np.random.default_rng(edges), math.ceil(math.sqrt(shapes)), []
    for number in range(shapes):
        steps = np.arange(count := 2 * edges // shapes)
        ring = rng.uniform(0.35, 0.45, count) * np.exp(2j * np.pi * steps / count)
        points = (ring + complex(*divmod(number, side)) + 0.5 + 0.5j).tolist()
        first, *rest = (f"{each.real:.5f} {each.imag:.5f}" for each in points)
        paths.append(f'<path d="M{first}Q{" ".join(rest)} {first}z" fill="#{number:03x}"/>')
    body = "".join(paths)
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}">{body}</svg>'


def growth() -> None:
    sizes = [(20, 1), (200, 1), (2000, 1), (200, 20), (2000, 200)]  # The first warms up.
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{edges}-{shapes}.svg") for edges, shapes in sizes]
        for path, size in zip(paths, sizes, strict=True):
            path.write_text(wavy(*size))
        times = list(opening_times(sys.executable, paths).values())
    rows = [[*size, duration(time)] for size, time in zip(sizes, times, strict=True)]
    print_table("Ten times the edges", ["Curved edges", "Shapes", "Opens in"], rows[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[OUTSIDE_DATA / "svg-art"])
    parser.add_argument("--beside", metavar="PYTHON")
    arguments = parser.parse_args()
    growth()
    paths = sorted(path for folder in arguments.folders for path in folder.rglob("*.svg"))
    shares, sets = {}, defaultdict(list)
    for path in paths:
        sets[path.parent.name].append(path)
        try:
            shares[path] = shares_out(path)
        except OvuleError as error:
            print(f"Refused: {error}")
    times = [opening_times(each, paths) for each in (sys.executable, arguments.beside) if each]

    def row(name: str, members: list[Path]) -> list[object]:
        found = [shares[path] for path in members if path in shares]
        levels = np.percentile(found or [[np.nan] * len(FINENESS)], [50, 90], axis=0)
        out = (f"{share:.3%}" for share in levels.T.flat)
        took = (duration(float(np.median([each[path] for path in members]))) for each in times)
        return [name, len(members), len(members) - len(found), *out, *took]

    header = [
        "Set",
        "Files",
        "Refused",
        "Median",
        "90th percentile",
        "Median, finer",
        "90th, finer",
        "Opens in",
    ]
    print_table(
        f"Pixels more than {VISIBLE}/255 from resvg's, at {SIDE} px",
        header + ["Beside"] * (len(times) - 1),
        [row(*each) for each in (sets | {"all": paths}).items()],
    )
    worst = sorted(shares, key=shares.__getitem__, reverse=True)[:12]
    rows = (
        [f"{p.parent.name}/{p.name}", *map("{:.3%}".format, shares[p]), duration(times[0][p])]
        for p in worst
    )
    print_table("The least alike", ["File", "Pixels out", "Finer", "Opens in"], rows)


if __name__ == "__main__":
    main()
