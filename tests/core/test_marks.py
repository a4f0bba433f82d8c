from pathlib import Path

import pytest

from ovule.core import load, render
from ovule.core.drawing.model import BLACK, WHITE, Paint, Repeat
from ovule.core.drawing.svg.reader import read_svg
from support.resvg import resvg_picture

RED = Paint(1, 0, 0)


def dot(x, y, fill, r=5, more=""):
    return f'<circle cx="{x}" cy="{y}" r="{r}" fill="{fill}" {more}/>'


HEAD = dot(50, 30, "white", 25)
ARM = dot(90, 70, "red")


def read(body, marks="on", page="black", root=""):
    sheet = f'<rect width="100" height="100" fill="{page}"/>'
    return read_svg(f'<svg viewBox="0 0 100 100" {root}>{sheet}{body}</svg>'.encode(), marks)


def test_red_mirrors_as_ink_or_as_an_eye():
    reading = read(HEAD + dot(60, 25, "red") + dot(75, 30, "red"))
    _, eye, ear = reading.drawing.items
    assert (eye.fill, ear.fill) == (BLACK, WHITE)
    assert eye.regularity.mirror == ear.regularity.mirror == "x"
    assert reading.marks_read
    assert "marks" in reading.notices[0]


def test_a_pupil_inside_an_eye_is_ink():
    drawing = read(HEAD + dot(60, 25, "red") + dot(40, 25, "red", 2)).drawing
    assert [each.fill for each in drawing.items] == [WHITE, BLACK, WHITE]


@pytest.mark.parametrize(("x", "y", "fill"), [(90, 70, WHITE), (60, 25, BLACK), (52, 80, WHITE)])
def test_a_red_pair_becomes_one_part(x, y, fill):
    _, part = read(HEAD + dot(x, y, "red") + dot(100.1 - x, y, "red")).drawing.items
    assert (part.geometry.cx, part.fill, part.regularity.mirror) == (x, fill, "x")


def test_a_yellow_column_keeps_its_spacing_and_count():
    _, part = read(HEAD + "".join(dot(9, y, "yellow") for y in (72, 60, 84))).drawing.items
    assert (part.geometry.cy, part.regularity.repeat) == (60, Repeat("y", 12, 3))


def test_a_lone_yellow_fills_the_height_with_a_small_gap():
    repeat = read(HEAD + dot(9, 60, "yellow")).drawing.items[1].regularity.repeat
    assert (repeat.axis, repeat.count) == ("y", None)
    assert 10 < repeat.spacing < 13


@pytest.mark.parametrize(
    ("marks", "said", "are_marks", "is_open"),
    [
        ("auto", None, False, True),
        ("auto", "on", True, False),
        ("auto", " ON ", True, False),
        ("auto", "off", False, False),
        ("off", None, False, False),
        ("off", "on", False, False),
        ("on", "off", True, False),
    ],
)
def test_red_is_paint_unless_the_option_or_the_root_says_otherwise(marks, said, are_marks, is_open):
    reading = read(HEAD + ARM, marks, root=f'data-marks="{said}"' if said else "")
    arm = reading.drawing.items[-1]
    assert (arm.fill, arm.regularity.mirror) == ((WHITE, "x") if are_marks else (RED, ""))
    assert (reading.marks_read, reading.could_be_marked) == (are_marks, is_open)


@pytest.mark.parametrize(
    ("body", "page"),
    [
        (HEAD, "navy"),
        (dot(50, 30, "yellow", 25), "black"),
        (HEAD + dot(50, 30, "black"), "black"),
        (HEAD + dot(9, 9, "white", more='data-mirror="x"'), "black"),
    ],
)
def test_only_a_drawing_in_the_papers_manner_could_be_marked(body, page):
    reading = read(body + ARM, "auto", page)
    assert (reading.could_be_marked, reading.has_marks) == (False, True)
    assert read(body + ARM, "on", page).drawing.items[-1].regularity.mirror == "x"


@pytest.mark.parametrize("name", ["marks-smiley.svg", "marks-japan.svg"])
def test_ordinary_red_and_yellow_on_black_keep_their_picture(name, caplog):
    path = Path(__file__).parents[1] / "data" / "drawings" / name
    error = render(load(path), 200) / 255 - resvg_picture(path.read_text(), 200)
    assert abs(error).mean() < 2 / 255
    assert "--marks on" in caplog.text


def test_without_red_or_yellow_there_is_nothing_to_announce():
    reading = read(HEAD, "on")
    assert (reading.marks_read, reading.has_marks, reading.notices) == (False, False, ())


def test_a_mark_just_inside_ink_of_nearly_its_size_leaves_a_ring():
    discs = '<circle cx="100" cy="100" r="60" fill="#fff"/>'
    discs += '<circle cx="100" cy="100" r="58" fill="red"/>'
    svg = f'<svg viewBox="0 0 200 200"><rect width="200" height="200"/>{discs}</svg>'
    assert [each.fill[:3] for each in read_svg(svg.encode(), "on").drawing.items] == [
        (1, 1, 1),
        (0, 0, 0),
    ]
