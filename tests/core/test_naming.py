import pytest
from PIL import ImageColor

from ovule.core import load
from ovule.core.drawing import Drawing, Ellipse, Oval, Page, Paint
from ovule.core.drawing.describing import colour_name, title_for
from ovule.core.drawing.naming import is_automatic
from ovule.core.genome.lookup import with_members
from support.drawings import document

SAIL = '<path d="M10 10h50l-9 50z" fill="#d22"/>'
ROPE = '<path d="M99 120l60 9" fill="none" stroke="#000"/>'


def dot(x, y=40, name="", fill="#fff"):
    return f'<circle id="{name}" cx="{x}" cy="{y}" r="9" fill="{fill}"/>'


@pytest.fixture
def opened(tmp_path):
    def read(body):
        (tmp_path / "art.svg").write_text(document(body, "#48c"))
        return load(tmp_path / "art.svg")

    return read


def names(genome):
    return [part.name for part in genome.parts[1:]]


def found(genome, name):
    return [each for each in names(genome) if each in with_members(genome, [name])]


def test_parts_are_named_by_colour_kind_and_place(opened):
    body = (
        SAIL
        + ROPE
        + dot(100)
        + dot(156)
        + SAIL.replace("h50", "h40").replace("d=", 'id="path12" d=')
    )
    assert names(opened(body)) == [
        "red shape, top left",
        "black line, middle",
        "white pair, top",
        "red shape, top left 2",
    ]


def test_a_made_up_name_never_takes_the_authors(opened):
    assert names(opened(SAIL + dot(200, name="red shape, top left"))) == [
        "red shape, top left 2",
        "red shape, top left",
    ]


def test_the_names_of_the_first_release_still_find_their_parts(opened):
    """As that release gave them for this file."""
    hull = '<path id="path1234" d="M9 200h99l-9 40z" fill="#222"/>'
    eyes = dot(100, 99, "left eye", "#0a0") + dot(156, 99, "right eye", "#0a0")
    genome = opened(f"{hull}{dot(100)}{eyes}<g>{dot(230, 230, fill='#fd0')}</g>{dot(156)}{SAIL}")
    assert {
        name: found(genome, name)
        for name in (
            "path1234",
            "ellipse 1",
            "ellipse 2",
            "ellipse 3",
            "right eye",
            "group 1",
            "group 2",
        )
    } == {
        "path1234": ["black shape, bottom left"],
        "ellipse 1": ["white pair, top"],
        "ellipse 2": ["yellow circle, bottom right"],
        "ellipse 3": ["white pair, top"],
        "right eye": ["left eye"],
        "group 1": ["yellow group, bottom right", "yellow circle, bottom right"],
        "group 2": ["red shape, top left"],
    }


def test_text_and_hairlines_take_no_number_and_none_is_guessed_after_an_outline(opened):
    hair = '<path d="M0 9h250" stroke="#000" fill="none"/>'
    genome = opened(f'{hair}<text y="99">Hi</text>{dot(128)}{SAIL}{dot(30, 230)}')
    assert found(genome, "ellipse 1") == ["white circle, top"]
    assert found(genome, "ellipse 3") == []


def test_numbered_namesakes_are_found_once_paired(opened):
    genome = opened("".join(dot(x, y, "leg") for x, y in [(9, 40), (247, 40), (60, 99), (196, 99)]))
    assert names(genome) == found(genome, "leg") == ["leg", "leg 3"]
    assert found(genome, "leg 4") == ["leg 3"]
    assert found(genome, "leg 2") == ["leg"]


def test_editors_ids_are_told_from_names():
    ids = (
        "path1234",
        "path12-3-7",
        "g56",
        "XMLID_1_",
        "Vector 3",
        "Vector_2",
        "Oval Copy 2",
        "Star 1",
    )
    assert all(map(is_automatic, ids))
    assert not any(map(is_automatic, ["Star", "circle", "leg 2", "pathway", "frame", "eye_1"]))


@pytest.mark.parametrize(
    "name",
    ["red", "orange", "yellow", "green", "teal", "blue", "pink", "black", "white", "grey", "olive"],
)
def test_css_colours_get_their_own_names(name):
    assert colour_name(Paint(*(level / 255 for level in ImageColor.getrgb(name)))) == name


def test_a_dull_red_is_brown_and_a_deep_one_is_red():
    assert colour_name(Paint(0.54, 0.38, 0.33)) == "brown"
    assert colour_name(Paint(0.55, 0.05, 0.05)) == "red"


def test_a_drawing_is_called_by_title_file_parts_or_colours():
    def drawing(small, large):
        items = (
            Ellipse(Oval(5, 5, 2, 2), name=small),
            Ellipse(Oval(5, 5, 3, 3), Paint(1, 0, 0), name=large),
        )
        return Drawing(Page(0, 0, 10, 10), items)

    named = drawing("eye", "head")
    assert title_for(named, "1f600", " Grinning\n face") == "Grinning face"
    assert title_for(named, "clown", "Layer 1") == "clown"
    assert title_for(named, "Untitled-2") == "head and eye"
    assert (
        title_for(drawing("ellipse 1", "red circle, middle"), "Untitled") == "red and white shapes"
    )
