"""Names, modules, annotations, and what the reader says about what it left out."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ovule.core.drawing.model import Group, Oval, Page, Paint, Regularity, Repeat
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.errors import OvuleError

DOT = '<circle cx="30" cy="40" r="10" {}/>'.format
PLAIN_DOT = DOT("")


def read(body, root='viewBox="0 0 100 100"', approximate=True):
    inkscape = 'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
    return read_svg(f"<svg {inkscape} {root}>{body}</svg>".encode(), approximate=approximate)


def items(body):
    return read(body).drawing.items


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.builds(Oval, *[st.floats(-500, 500)] * 2, *[st.floats(0.01, 500)] * 2, st.floats(-720, 720)),
    st.tuples(*[st.integers(0, 255)] * 3),
)
def test_an_ellipse_reads_back_exactly(oval, rgb):
    cx, cy, rx, ry, angle = oval
    (ellipse,) = items(
        f'<ellipse cx="{cx}" cy="{cy}" rx="{rx}" ry="{ry}" transform="rotate({angle} {cx} {cy})" '
        f'fill="#{bytes(rgb).hex()}"/>'
    )
    assert ellipse.geometry == oval
    assert ellipse.fill == Paint(*(channel / 255 for channel in rgb))


def test_names_prefer_label_then_title_then_id():
    found = items(
        '<circle r="1" id="c" inkscape:label="a"><title>b</title></circle>'
        '<circle r="1" id="c"><title> b </title></circle><circle r="1" id="d"/><circle r="1"/>'
        '<use href="#d" id="e"/>'
    )
    assert [each.name for each in found] == ["a", "b", "d", "", "e"]


@pytest.mark.parametrize(
    ("attributes", "is_module"),
    [
        ("", True),
        ('id="legs" transform="scale(2)"', True),
        ('id="figure1"', True),
        ('transform="scale(2)"', False),
        ('inkscape:groupmode="layer" id="legs"', False),
        ('id="Layer_x0020_1"', False),
        ('id="Page-1"', False),
    ],
)
def test_groups_are_modules_and_layers_are_not(attributes, is_module):
    assert isinstance(items(f"<g {attributes}>{PLAIN_DOT * 2}</g>")[0], Group) == is_module


def test_only_softness_is_inherited():
    own = DOT('data-softness="0"')
    (group,) = items(f'<g data-mirror="x" data-softness=".5">{PLAIN_DOT}{own}</g>')
    assert group.regularity.mirror == "x"
    assert [(each.regularity.mirror, each.softness) for each in group.items] == [("", 0.5), ("", 0)]


def test_annotations_on_a_layer_reach_its_shapes():
    found = items(f'<g inkscape:groupmode="layer" data-radial="3">{PLAIN_DOT * 2}</g>')
    assert [each.regularity.radial for each in found] == [3, 3]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ('data-mirror=" X, Y " data-center="10px,20"', Regularity(mirror="xy", centre=(10, 20))),
        ('data-Radial="6.0" data-centre="50% 0"', Regularity(radial=6, centre=(50, 0))),
        ('data-mirror="none"', Regularity()),
        ('data-repeat="y"', Regularity(Repeat("y", 24))),
        (
            'data-repeat="X" data-spacing="10 px" data-count="3" data-wave="Sine"',
            Regularity(Repeat("x", 10, 3, "sine")),
        ),
    ],
)
def test_annotations_are_read_as_typed(typed, expected):
    assert items(DOT(typed))[0].regularity == expected


@pytest.mark.parametrize(
    "bad",
    [
        'data-mirror="z"',
        'data-count="2.5"',
        'data-spacing="0"',
        'data-softness="2"',
        'data-centre="1"',
    ],
)
def test_a_bad_annotation_is_named(bad):
    with pytest.raises(OvuleError, match=f"{bad} on leg should be"):
        read(DOT(f'id="leg" data-repeat="x" {bad}'))


def test_saved_copies_are_skipped():
    assert len(items(DOT('id="a"') + '<use href="#a" x="9" data-copy=""/>')) == 1


def test_the_roots_background_is_the_ground():
    assert read(PLAIN_DOT, 'style="background:red"').drawing.background == Paint(1, 0, 0)


def test_a_file_with_no_size_shows_all_it_holds():
    assert read('<circle cx="400" cy="300" r="50"/>', "").drawing.page == Page(0, 0, 450, 350)


@pytest.mark.parametrize(
    "shape",
    [
        '<rect id="it" width="50" height="50"/>',
        '<rect id="it" width="50" height="30" rx="15"/>',
        '<path id="it" d="M20 50a30 30 0 0 1 60 0z"/>',
        '<path id="it" d="M20 50a30 30 0 1 1 30 30" fill="none" stroke="red"/>',
        '<path id="it" d="M0 0h100v100H0zM9 9v9h9V9z"/>',
        '<polygon id="it" points="50,0 93,25 93,75 50,100 7,75 7,25"/>',
        '<line id="it" x2="50" y1="9" y2="9" stroke="red"/>',
        '<text id="it" y="20">Hello</text>',
        '<image id="it" width="9" height="9" href="photo.png"/>',
        '<use id="it" href="other.svg#a"/>',
        DOT('id="it" fill="url(#absent)"'),
    ],
)
def test_what_is_left_out_is_named(shape):
    reading = read(shape, approximate=False)
    assert (reading.drawing.items, reading.skipped) == ((), ("it",))
    assert reading.notices[0].endswith(": it.")


@pytest.mark.parametrize(
    ("attributes", "word"),
    [
        ('style="clip-path:inset(9px)"', "clip"),
        ('mask="url(#m)"', "mask"),
        ('style="filter:sepia(1)"', "filter"),
        ('style="mix-blend-mode:multiply"', "blend"),
        ('fill="reed"', 'fill="reed"'),
        ('transform="spin(3)"', "spin(3)"),
        ('data-count="3"', "data-count"),
    ],
)
def test_what_is_changed_is_said(attributes, word):
    reading = read(DOT(attributes))
    (notice,) = reading.notices
    assert word in notice
    assert len(reading.drawing.items) == 1


@pytest.mark.parametrize(
    "unseen",
    [
        '<rect width="9" height="9" fill="none"/><line x2="9" y2="9"/><text> </text>',
        '<rect x="200" width="9" height="9"/><rect width="0" height="9"/>',
        '<g display="none"><text>a</text></g><g filter="url(#f)"/><path d=""/>',
        '<text opacity="0">a</text><text fill-opacity="0">a</text>',
        '<rect width="9" height="9"/><rect width="100" height="100" fill="white"/>',
        '<rect width="100" height="100" fill="white" stroke="white"/>',
        '<clipPath id="c"><rect width="5" height="5"/></clipPath>' + DOT('clip-path="url(#c)"'),
    ],
)
def test_invisible_things_make_no_noise(unseen):
    assert read(unseen + PLAIN_DOT) == read(PLAIN_DOT)


def test_a_blended_sheet_does_not_hide_the_picture():
    sheet = '<rect id="wash" width="100" height="100" style="mix-blend-mode:screen"/>'
    reading = read(PLAIN_DOT + sheet)
    assert (reading.drawing, reading.skipped) == (read(PLAIN_DOT).drawing, ("wash",))


def test_many_omissions_make_one_short_line():
    reading = read(
        "".join(f'<rect id="r{n}" width="5" height="5"/>' for n in range(50)), approximate=False
    )
    assert len(reading.skipped) == 50
    assert reading.notices[0].endswith("r7 and 42 more.")
