import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import breed, load, render
from ovule.core.compiler import compile_drawing
from ovule.core.compiler.regularise import regularised
from ovule.core.drawing import (
    Drawing,
    Gradient,
    Page,
    Paint,
    Pen,
    Regularity,
    Repeat,
    Shape,
    Stop,
)
from ovule.core.drawing.geometry import scaling
from ovule.core.drawing.model import shapes_in
from ovule.core.drawing.outlines import Outline, Subpath
from ovule.core.drawing.shapes import transformed
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.drawing.svg.writer import write_svg
from ovule.core.files.drawings import load_drawing, save_drawing
from ovule.core.genome.roles import Role
from support.drawings import SIDE, document, random_drawing
from support.resvg import resvg_picture

FLIP_X, FLIP_Y = "matrix(-1 0 0 1 256 0)", "matrix(1 0 0 -1 0 256)"
ROW = ["", "translate(0 30)", "translate(0 60)"]


def leaf(transform="", paint='fill="#e84"', name="leaf"):
    placing = f"{transform} rotate(20 180 50)"
    return f'<ellipse id="{name}" cx="180" cy="50" rx="24" ry="8" transform="{placing}" {paint}/>'


def spot(x, colour="#28f"):
    return f'<circle id="spot" cx="{x}" cy="50" r="9" fill="{colour}"/>'


def fin(transform="", paint='fill="#e84"', name="fin"):
    return f'<path id="{name}" d="M160 44q30-9 44 8l-25 10z" transform="{transform}" {paint}/>'


def hook(transform="", name="hook"):
    return fin(transform, 'fill="#e84" stroke="#28f" stroke-width="2"', name).replace("z", "")


def genes(drawing):
    genome = compile_drawing(drawing, attach=False)
    return len(genome.nodes) + len(genome.links)


def parts(body):
    """The parts that are found, once resvg has seen the same picture in them."""
    found = regularised(read_svg(document(body).encode(), "off").drawing)
    before, after = (resvg_picture(s, SIDE) for s in (document(body), write_svg(found).decode()))
    assert np.abs(before - after).max() < 0.3
    assert np.abs(before - after).mean() < 0.1 / 255
    return shapes_in(found.items)


@pytest.mark.parametrize(
    ("transforms", "regularity"),
    [
        (["", FLIP_X], Regularity(mirror="x")),
        (["", FLIP_Y], Regularity(mirror="y")),
        (["", FLIP_X, f"{FLIP_X} {FLIP_Y}", FLIP_Y], Regularity(mirror="xy")),
        (ROW[::-1], Regularity(Repeat("y", 30, 3))),
        ([f"{f} {t}" for t in ROW for f in ("", FLIP_X)], Regularity(Repeat("y", 30, 3), "x")),
        ([f"rotate({60 * k} 128 128)" for k in range(6)], Regularity(radial=6)),
        (["", "matrix(-1 0 0 1 290 0)"], Regularity(mirror="x", centre=(145, 128))),
        ([f"rotate({72 * k} 150 90)" for k in range(5)], Regularity(radial=5, centre=(150, 90))),
    ],
)
@pytest.mark.parametrize("shape", [leaf, fin, hook])
def test_copies_become_one_part_with_the_first_name(shape, transforms, regularity):
    (part,) = parts("".join(shape(t, name=f"leaf {k}") for k, t in enumerate(transforms)))
    assert (part.name, part.regularity) == ("leaf 0", regularity)
    assert set(part.aliases) == {f"leaf {k}" for k in range(1, len(transforms))}


@pytest.mark.parametrize(("x", "order"), [(180, ["leaf", "spot"]), (76, ["spot", "leaf"])])
def test_a_pair_takes_the_place_that_keeps_the_stacking(x, order):
    assert [part.name for part in parts(leaf() + spot(x) + leaf(FLIP_X))] == order


@pytest.mark.parametrize(
    "body",
    [
        "",
        leaf() + leaf(FLIP_X, 'fill="#e85"'),
        leaf() + leaf(f"translate(0 0.15) {FLIP_X}"),
        leaf() + leaf(ROW[1]),
        leaf() + spot(180) + spot(76, "#2f8") + leaf(FLIP_X),
        fin() + fin(FLIP_X).replace("l-25 10", "l-25 10.3"),
        fin() + fin("matrix(-1 0 0 1 370 0)"),
        hook() + hook(FLIP_X).replace('width="2"', 'width="2.4"'),
        hook() + hook(FLIP_X).replace("l-25 10", "l-25 10z"),
    ],
    ids=[
        "empty",
        "other paint",
        "nearly",
        "row of two",
        "woven",
        "other corner",
        "crossing",
        "thicker",
        "closed",
    ],
)
def test_what_would_change_the_picture_is_left(body):
    drawing = read_svg(document(body).encode(), "off").drawing
    assert regularised(drawing) == drawing


@pytest.mark.parametrize("seed", range(12))
def test_random_drawings_keep_their_picture(seed):
    plain = random_drawing(seed, colour=True)[1]
    drawing = read_svg(plain.encode(), "off").drawing
    flat = type(drawing)(drawing.page, tuple(shapes_in(drawing.items)), drawing.background)
    found = regularised(flat)
    before, after = (resvg_picture(write_svg(each).decode(), SIDE) for each in (flat, found))
    assert len(found.items) < len(flat.items)
    assert genes(found) < genes(flat)
    assert np.abs(before - after).mean() < 0.1 / 255


def test_a_twin_is_found_however_it_is_written_and_rounded():
    twin = '<path d="M77.03 62L52 52Q66 35.04 96 44z" fill="#e84"/>'
    assert [part.regularity.mirror for part in parts(fin() + twin)] == ["x"]


def test_a_stray_does_not_break_a_row_nor_one_ring_another():
    dots = "".join(spot(x) for x in (20, 80, 110, 140))
    assert [part.regularity.repeat for part in parts(dots)] == [None, Repeat("x", 30, 3)]
    turns = [
        f"{move} rotate({72 * k} 150 60)" for move in ("", "translate(-83 121)") for k in range(5)
    ]
    assert [part.regularity.radial for part in parts("".join(map(fin, turns)))] == [5, 5]


def test_groups_that_mirror_each_other_become_one():
    def side(name, transform):
        members = fin(name=f"{name} fin") + spot(180).replace("spot", f"{name} spot")
        return f'<g id="{name}" transform="{transform}">{members}</g>'

    found = parts(side("right", "") + side("left", FLIP_X))
    assert [(each.name, each.aliases) for each in found] == [
        ("right fin", ("left fin",)),
        ("right spot", ("left spot",)),
    ]


STOPS = Stop(0, Paint(1, 0, 0)), Stop(1, Paint(0, 0, 1))
WEDGE = Outline((Subpath.straight([(60, 20), (90, 30), (70, 60)], True),))
BAND = Outline((Subpath.straight([(55, 0), (80, 0), (80, 99), (55, 99)], True),))


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("fill", Gradient(STOPS, (30, 0, 60, 0, 30, 0))),
        ("fill", Gradient(STOPS, (30, 0, 70, 0, 20, 30), radial=True, focus=(0.3, 0))),
        ("stroke", Gradient(STOPS, (30, 0, 60, 0, 30, 0))),
        ("clips", ((BAND,),)),
        ("mask", (Shape(BAND),)),
    ],
)
def test_gradients_clips_and_masks_must_be_mirrored_too(field, value):
    dashed = Shape(WEDGE, stroke=Paint(0, 1, 0), stroke_width=2, pen=Pen(dashes=(5, 3)))
    shape = replace(dashed, **{field: value})
    twin = transformed(shape, scaling(-1, 1, (50, 50)))
    pair = Drawing(Page(0, 0, 100, 100), (shape, twin))
    found = regularised(pair)
    assert len(found.items) == 1
    before, after = (render(compile_drawing(each), 128, 3).astype(int) for each in (pair, found))
    assert abs(before - after).mean() < 0.05
    lopsided = replace(pair, items=(shape, replace(twin, **{field: value})))
    assert regularised(lopsided) == lopsided


def opened(tmp_path, text):
    (tmp_path / "art.svg").write_text(text)
    return load(tmp_path / "art.svg")


def test_children_of_plain_art_keep_its_pair(tmp_path):
    parent = opened(tmp_path, document(fin(name="right") + fin(FLIP_X, name="left")))
    assert [part.name for part in parent.parts] == ["background", "right"]
    for child in breed([parent], count=6, seed=1, vary="left"):
        picture = render(child, 64).astype(int)
        assert abs(picture - picture[:, ::-1]).mean() < 0.5


def test_annotated_and_saved_files_keep_their_parts(tmp_path):
    pair = fin(name="right") + fin(FLIP_X, name="left")
    annotated = pair + spot(99).replace("/>", ' data-mirror="y"/>')
    assert {"right", "left"} < {part.name for part in opened(tmp_path, document(annotated)).parts}
    opened(tmp_path, document(pair))
    save_drawing(load_drawing(tmp_path / "art.svg"), tmp_path / "own.svg")
    assert {"right", "left"} < {part.name for part in load(tmp_path / "own.svg").parts}


def test_two_eyes_in_one_path_share_their_genes(tmp_path):
    eyes = '<path d="M160 44q30-9 44 8l-25 10zM96 44q-30-9-44 8l25 10z" fill="#e84"/>'
    assert Role.SYMMETRY in {node.role for node in opened(tmp_path, document(eyes)).nodes}


def test_in_a_crowd_only_pairs_about_a_main_line_count():
    heights = [10 + 11 * k + k * k / 5 for k in range(14)]
    sides = [(30 + k * k / 2, y) for k, y in enumerate(heights)]

    def crowd(spots):
        return "".join(f'<circle cx="{x}" cy="{y}" r="2" fill="red"/>' for x, y in spots)

    assert len(parts(crowd(sides + [(270 - x, y) for x, y in sides]))) == 14
    assert len(parts(crowd(sides + [(x + 111, y) for x, y in sides]))) == 28
