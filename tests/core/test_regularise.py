import numpy as np
import pytest

from ovule.core.compiler.regularise import regularised
from ovule.core.drawing import Regularity, Repeat
from ovule.core.drawing.model import shapes_in
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.drawing.svg.writer import write_svg
from support.drawings import SIDE, document, random_drawing
from support.resvg import resvg_picture

FLIP_X, FLIP_Y = "matrix(-1 0 0 1 256 0)", "matrix(1 0 0 -1 0 256)"
ROW = ["", "translate(0 30)", "translate(0 60)"]


def leaf(transform="", paint='fill="#e84"', name="leaf"):
    placing = f"{transform} rotate(20 180 50)"
    return f'<ellipse id="{name}" cx="180" cy="50" rx="24" ry="8" transform="{placing}" {paint}/>'


def spot(x, colour="#28f"):
    return f'<circle id="spot" cx="{x}" cy="50" r="9" fill="{colour}"/>'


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
    ],
)
def test_copies_become_one_part_with_the_first_name(transforms, regularity):
    (part,) = parts("".join(leaf(t, name=f"leaf {k}") for k, t in enumerate(transforms)))
    assert (part.name, part.regularity) == ("leaf 0", regularity)


@pytest.mark.parametrize(("x", "order"), [(180, ["leaf", "spot"]), (76, ["spot", "leaf"])])
def test_a_pair_takes_the_place_that_keeps_the_stacking(x, order):
    assert [part.name for part in parts(leaf() + spot(x) + leaf(FLIP_X))] == order


@pytest.mark.parametrize(
    "body",
    [
        "",
        leaf() + leaf(FLIP_X, 'fill="#e85"'),
        leaf() + leaf(f"translate(0.6 0) {FLIP_X}"),
        leaf() + leaf(ROW[1]),
        leaf() + spot(180) + spot(76, "#2f8") + leaf(FLIP_X),
    ],
    ids=["empty", "other paint", "nearly", "row of two", "woven"],
)
def test_what_would_change_the_picture_is_left(body):
    drawing = read_svg(document(body).encode(), "off").drawing
    assert regularised(drawing) == drawing


@pytest.mark.parametrize("seed", range(25))
def test_random_drawings_keep_their_picture(seed):
    plain = random_drawing(seed, colour=True)[1]
    drawing = read_svg(plain.encode(), "off").drawing
    flat = type(drawing)(drawing.page, tuple(shapes_in(drawing.items)), drawing.background)
    found = regularised(flat)
    before, after = (resvg_picture(write_svg(each).decode(), SIDE) for each in (flat, found))
    assert len(found.items) < len(flat.items)
    assert np.abs(before - after).mean() < 0.1 / 255
