"""Writes one of every kind of file, for a release to keep as fixtures.

From `tests`: `python -m support.release_files X.Y.Z`. It also records what each
file must go on meaning, and the manual's examples.
"""

import json
import os
import re
import sys
from contextlib import chdir, closing
from pathlib import Path

import numpy as np

from ovule.app.cli import main
from ovule.app.draw.drafts import Drafts, UnsavedDrawing
from ovule.app.grow.painted_points import Point, as_data_set, export_points, save_points
from ovule.core import breed, edit, load, render, save
from ovule.core.breeding import BreedOptions
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.files.champions import Champion, export_run, open_champion, save_champion
from ovule.core.files.drawings import save_drawing
from ovule.core.files.fields import bundled_fields, read_field_drawing
from ovule.core.files.sessions import save_session
from ovule.core.library import Library, Session, Steering
from ovule.core.library.grid_breeder import GridBreeder
from ovule.core.substrate import Settings, evolve

ROOT = Path(__file__).resolve().parents[2]
STEERING = Steering(strength=0.7, lock=("body",), palette=("#0b132b", "#f4d35e"), style="ink")
POINTS = tuple(Point(at / 20 - 1, at % 3 / 2, at % 2, at % 8 > 5) for at in range(40))
TABLE = "length,coat,kind\n" + "".join(
    f"{n * 7 % 50}.5,{'ab'[n % 2]},{'xyz'[n % 3]}\n" for n in range(30)
)
COMMANDS = """
render genome.json -o genome.png --size 48
render genome.json -o picture.jpg --size 48
render genome.json -o picture.webp --size 48
render drawing.svg -o vectors.svg --size 48
render drawing.svg -o vectors.pdf --size 48
render drawing.svg -o shader.glsl
animate drawing.svg -o loop.gif --size 32 --frames 3
animate drawing.svg -o loop.webp --size 32 --frames 3
animate drawing.svg -o loop.png --size 32 --frames 3
animate drawing.svg -o loop.mp4 --size 32 --frames 3
grow xor --seed 1 --generations 2 --checkpoint xor.checkpoint -o champion-xor.json
grow table.csv --seed 1 --generations 1 --checkpoint table.checkpoint -o champion-table.json
grow find --seed 1 --field template --learn off -o champion-field.json
grow gym:CartPole-v1 --seed 1 -o champion-control.json
network champion-table.json -o network.onnx
network champion-table.json -o network.dot
"""


def pixels(genome):
    return render(genome, 12).ravel().tolist()


def answers(champion):
    encoding = champion.task.encoding
    shape = encoding.image or (len(encoding.inputs),)
    return champion.answers(np.resize([0.0, 1.0, 1.0], (2, *shape))).ravel().tolist()


def library_pixels(library):
    """Of every picture in its one session, grid by grid."""
    (summary,) = library.sessions()
    session = Session.reopened(library, summary.id)
    grids = [session.go_to(step.id) for step in library.steps(summary.id)]
    return [pixels(each.genome) for grid in grids for each in (*grid.parents, *grid.tiles)]


def _write_library(drawing, genome):
    with closing(Library(Path("ovule"))) as library:
        session = Session(library, "Fish", drawing)
        grid = GridBreeder(session, None, BreedOptions(), 2).breed(guests=[load("drawing.svg")])
        grid = GridBreeder(session, grid, BreedOptions(), 2).breed(grid.tiles)
        session.steer(STEERING)
        library.add_favourite(grid.tiles[0].ref, genome, "Favourite", b"")
        library.set_edit(session.id, grid.tiles[1].ref, genome)
        save_session(library.archive(session.id), "session.ovule")
        return library_pixels(library)


def write_examples(folder):
    folder.mkdir()
    for page in (ROOT / "docs").glob("*.md"):
        blocks = re.findall(
            r"^```(?:sh|python|json|svg|csv)\n.*?^```\n", page.read_text(), re.M | re.S
        )
        if blocks and page.stem != "benchmarks":
            (folder / page.name).write_text("\n".join(blocks))


def write_all():
    os.environ["XDG_DATA_HOME"] = str(Path.cwd())
    drawing = read_svg((ROOT / "seeds" / "fish.svg").read_bytes()).drawing
    save_drawing(drawing, "drawing.svg")
    save_drawing(read_field_drawing(bundled_fields()["oriented-edges"]), "field.svg")
    (genome,) = breed([edit.move(load("drawing.svg"), "eye", 0, -0.05)], 1, seed=1, style="ink")
    save(genome, "genome.json")
    Path("table.csv").write_text(TABLE)
    for line in COMMANDS.strip().splitlines():
        assert main(line.split()) == 0, line

    drafts = Drafts()
    drafts.keep("draft", UnsavedDrawing("Fish", drawing))
    drafts.release()
    save_points(POINTS, Path("ovule", "painted-points.json"))
    export_points(POINTS, Path("points.csv"))
    painted, settings = as_data_set(POINTS), Settings(generations=1)
    reports = list(evolve(painted, settings, 1))
    save_champion(Champion(reports[-1].champion, painted, settings, 1), "champion-painted.json")
    export_run(reports, "run.csv")
    meanings = {
        "genome": pixels(genome),
        "drawing": pixels(load("drawing.svg")),
        "library": _write_library(drawing, genome),
        **{path.name: answers(open_champion(path)) for path in Path().glob("champion-*.json")},
    }
    Path("meanings.json").write_text(json.dumps(meanings, separators=(",", ":")))


if __name__ == "__main__":
    fixtures, version = ROOT / "tests" / "fixtures", sys.argv[1]
    write_examples(fixtures / f"manual-{version}")
    (fixtures / f"release-{version}").mkdir()
    with chdir(fixtures / f"release-{version}"):
        write_all()
