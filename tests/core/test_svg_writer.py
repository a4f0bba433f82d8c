import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing, Ellipse, Group, Oval, Page, Paint
from ovule.core.drawing.model import walk
from ovule.core.drawing.naming import with_unique_names
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.drawing.svg.writer import write_svg
from ovule.core.files.drawings import holds_only, save_drawing
from ovule.core.files.opening import open_file
from support.drawings import SIDE, random_drawing
from support.resvg import resvg_picture

PAGE = Page(0, 0, 100, 100)


@pytest.mark.parametrize("seed", range(25))
def test_a_saved_drawing_reopens_unchanged_and_other_viewers_show_every_copy(seed):
    annotated, plain = random_drawing(seed, colour=True)
    drawing = with_unique_names(read_svg(annotated.encode()).drawing)
    saved = write_svg(drawing)
    assert (read_svg(saved).drawing, read_svg(saved).notices) == (drawing, ())
    assert np.abs(resvg_picture(saved.decode(), SIDE) - resvg_picture(plain, SIDE)).mean() < 1e-3


@pytest.mark.parametrize("name", ["<b>&\"'</title>", "Layer_1", "tête 🦋", "id3"])
def test_names_stay_text_and_modules_stay_modules(name):
    drawing = Drawing(PAGE, (Group((Ellipse(Oval(50, 50, 9, 9), name="a"),), name=name),))
    assert [item.name for item in walk(read_svg(write_svg(drawing)).drawing.items)] == [name, "a"]


def test_red_on_black_stays_paint():
    items = Ellipse(Oval(20, 20, 9, 9)), Ellipse(Oval(70, 70, 9, 9), Paint(1, 0, 0))
    assert read_svg(write_svg(Drawing(PAGE, items))).drawing.items == items


@pytest.mark.parametrize("stroke", [None, Paint(0, 1, 0)])
def test_holes_keep_their_picture(stroke):
    ring = Ellipse(Oval(50, 50, 40, 25, 70), holes=(Oval(0.3, 0, 0.4, 0.5, 20),))
    drawing = Drawing(PAGE, (replace(ring, stroke=stroke, stroke_width=3),))
    before, after = (
        render(compile_drawing(each), 100, samples=3).astype(int)
        for each in (drawing, read_svg(write_svg(drawing)).drawing)
    )
    assert np.abs(before - after).mean() < 0.1


def test_a_saved_file_can_be_saved_over_until_someone_changes_it(tmp_path):
    path = tmp_path / "unnamed.svg"
    save_drawing(Drawing(PAGE, (Ellipse(Oval(50, 50, 20, 9)),)), path)
    reopened = open_file(path).reading.drawing
    assert write_svg(reopened) not in path.read_bytes()
    assert holds_only(path, reopened)
    assert not holds_only(path, replace(reopened, items=()))
    path.write_bytes(path.read_bytes().replace(b"</svg>", b"<!-- Mine. --></svg>"))
    assert not holds_only(path, reopened)
