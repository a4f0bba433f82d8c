import pytest

from ovule.core.drawing.model import BLACK, WHITE, Paint, Repeat
from ovule.core.drawing.svg.reader import read_svg


def dot(x, y, fill, r=5, more=""):
    return f'<circle cx="{x}" cy="{y}" r="{r}" fill="{fill}" {more}/>'


HEAD = dot(50, 30, "white", 25)
ARM = dot(90, 70, "red")


def read(body, marks="auto", page="black", root=""):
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
    assert (part.oval.cx, part.fill, part.regularity.mirror) == (x, fill, "x")


def test_a_yellow_column_keeps_its_spacing_and_count():
    _, part = read(HEAD + "".join(dot(9, y, "yellow") for y in (72, 60, 84))).drawing.items
    assert (part.oval.cy, part.regularity.repeat) == (60, Repeat("y", 12, 3))


def test_a_lone_yellow_fills_the_height_with_a_small_gap():
    repeat = read(HEAD + dot(9, 60, "yellow")).drawing.items[1].regularity.repeat
    assert (repeat.axis, repeat.count) == ("y", None)
    assert 10 < repeat.spacing < 13


@pytest.mark.parametrize(
    ("body", "options"),
    [
        (HEAD, {"page": "navy"}),
        (HEAD, {"root": 'data-marks="off"'}),
        (HEAD, {"marks": "off"}),
        (dot(50, 30, "yellow", 25), {}),
        (HEAD + dot(50, 30, "black"), {}),
        (HEAD + dot(9, 9, "white", more='data-mirror="x"'), {}),
    ],
)
def test_elsewhere_red_is_paint_until_the_switch_is_flipped(body, options):
    reading = read(body + ARM, **options)
    assert (reading.marks_read, reading.has_marks) == (False, True)
    assert reading.drawing.items[-1].fill == Paint(1, 0, 0)
    assert read(body + ARM, **options | {"marks": "on"}).drawing.items[-1].regularity.mirror == "x"


def test_without_red_or_yellow_there_is_nothing_to_announce():
    reading = read(HEAD, "on")
    assert (reading.marks_read, reading.has_marks, reading.notices) == (False, False, ())


def test_a_mark_just_inside_ink_of_nearly_its_size_leaves_a_ring():
    discs = '<circle cx="100" cy="100" r="60" fill="#fff"/>'
    discs += '<circle cx="100" cy="100" r="58" fill="red"/>'
    svg = f'<svg viewBox="0 0 200 200"><rect width="200" height="200"/>{discs}</svg>'
    assert [each.fill[:3] for each in read_svg(svg.encode()).drawing.items] == [
        (1, 1, 1),
        (0, 0, 0),
    ]
