import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from ovule.app.draw.painting import ItemPainter
from ovule.core import render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import (
    Drawing,
    Ellipse,
    Gradient,
    Group,
    Oval,
    Page,
    Paint,
    Pen,
    Regularity,
    Shape,
    Stop,
    Tiles,
)
from ovule.core.drawing.copies import place
from ovule.core.drawing.editing import moved, reframed
from ovule.core.drawing.outlines import Outline, Subpath
from ovule.core.drawing.picking import shape_at
from ovule.core.drawing.shapes import frame_of

PAGE = Page(0, 0, 100, 100)
RED, BLUE = Paint(1, 0.2, 0.2), Paint(0.2, 0.4, 1)
WEDGE = Outline((Subpath.straight([(10, 10), (90, 30), (30, 90)], True),))
BEND = Outline((Subpath.straight([(15, 20), (80, 30), (30, 80)], False),))
DISC = Ellipse(Oval(50, 40, 25, 25))
STOPS = Stop(0, RED), Stop(0.5, BLUE), Stop(0.5, Paint(1, 1, 1)), Stop(1, RED)
ITEMS = {
    "outline": Shape(WEDGE, RED, BLUE, 6),
    "stroke behind": Shape(WEDGE, RED, BLUE, 12, pen=Pen(behind=True, join="round")),
    "dashes": Shape(BEND, None, RED, 8, pen=Pen(dashes=(14, 9), dash_offset=5)),
    "stretched pen": Shape(BEND, None, RED, 9, pen=Pen("round", "round", stretch=(2, 0, 0, 0.5))),
    "linear": Shape(WEDGE, Gradient(STOPS, (30, 0, 20, 10, 30, 0), spread="reflect")),
    "radial": Shape(WEDGE, Gradient(STOPS, (40, 0, 40, 0, 25, 40), radial=True)),
    "clear stop": Shape(
        WEDGE,
        Gradient((Stop(0, Paint(1, 1, 1, 0)), Stop(1, Paint(0, 0, 0))), (80, 0, 10, 0, 80, 0)),
    ),
    "faded stroke": Shape(WEDGE, RED, Paint(0, 1, 1), 16, opacity=0.6),
    "faded group": Group((Shape(WEDGE), Ellipse(DISC.geometry, RED)), opacity=0.5),
    "tiles": Shape(WEDGE, Tiles((DISC,), (100, 80), (0.3, 0, 5, 0, 0.3, 0))),
    "clip": Shape(DISC.geometry, RED, clips=((WEDGE,),)),
    "blur": Shape(WEDGE, blur=4),
    "mask": Shape(WEDGE, RED, mask=(DISC,)),
    "masked group": Group((Shape(WEDGE, RED),), mask=(DISC,)),
    "copies": Shape(BEND, None, RED, 5, regularity=Regularity(mirror="x", radial=3)),
}


def painted(items):
    image = QImage(200, 200, QImage.Format.Format_RGBX8888)
    image.fill("black")
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(2, 2)
        ItemPainter(PAGE).paint(items, painter)
    return np.frombuffer(image.bits(), np.uint8).reshape(200, 200, 4)[..., :3].astype(int)


def share_out(a, b):
    """Not counting lines one pixel wide, where two painters may shade an edge differently."""
    out = abs(a - b).max(axis=2) > 64
    return (out[1:, 1:] & out[1:, :-1] & out[:-1, 1:] & out[:-1, :-1]).mean()


@pytest.mark.parametrize("kind", ITEMS)
def test_the_canvas_paints_what_the_cppn_does_and_it_all_moves_together(qapp, kind):
    picture = painted([ITEMS[kind]])
    assert share_out(picture, render(compile_drawing(Drawing(PAGE, (ITEMS[kind],))), 200)) < 0.002
    if kind != "copies":
        shifted = painted(moved(Drawing(PAGE, (ITEMS[kind],)), [""], 5, 0).items)
        assert share_out(picture[:, :-10], shifted[:, 10:]) < 0.002


def test_a_shape_is_picked_by_its_paint_and_not_by_its_box():
    placed = place([ITEMS["outline"], Shape(BEND, None, RED, 4, name="line")], PAGE)
    assert shape_at(placed, (85, 85), 1) is None
    assert shape_at(placed, (35, 45), 1)[0] is ITEMS["outline"]
    assert shape_at(placed, (55, 55), 1)[0].name == "line"


def test_a_level_line_can_be_stretched_and_turned():
    line = Shape(Outline((Subpath.straight([(10, 33.3), (50, 33.3)], False),)), None, RED, 2)
    frame = frame_of(line)._replace(rx=40, ry=5, angle=90)
    (turned,) = reframed(Drawing(PAGE, (line,)), [""], frame).items
    assert turned.geometry.polygons[0] == pytest.approx(np.array([(30, -6.7), (30, 73.3)]))
