"""Outlines, and what is asked of any shape, against an independent renderer."""

import numpy as np
import pytest
import shapely
from msgspec.structs import replace

from ovule.core import render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing, Ellipse, Group, Oval, Page, Regularity, Shape
from ovule.core.drawing.copies import place
from ovule.core.drawing.geometry import rotation, scaling
from ovule.core.drawing.model import BLACK, WHITE, Gradient, Paint, Stop
from ovule.core.drawing.outlines import Outline, Subpath
from ovule.core.drawing.regions import region_of, regions_of
from ovule.core.drawing.shading import stop_painted
from ovule.core.drawing.shapes import frame_of, reach_of, transformed
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.drawing.svg.writer import write_svg
from support.resvg import overlap, resvg_picture

PAGE = Page(0, 0, 100, 100)
STAR = '<path d="M50 9L75 90 9 38H91L25 90z" {}/>'.format
PEN = 'stroke="black" stroke-width="8" stroke-linejoin="round" stroke-linecap="round"'
UNCLIPPED = {
    "non-zero": STAR(""),
    "even-odd": STAR('fill-rule="evenodd"'),
    "curves": '<path d="M9 50Q30 0 50 30T91 50C91 99 60 60 50 90A40 30 20 0 1 9 50z"/>',
    "after a close": '<path d="M50 50H90V90zL10 40V10z"/>',
    "rounded": '<rect x="20" y="30" width="60" height="40" rx="15" transform="rotate(9)"/>',
    "open": f'<path d="M20 20H80V80" fill="none" {PEN}/>',
    "closed": f'<polygon points="20 20 80 20 80 80" fill="none" {PEN}/>',
    "ellipse": f'<ellipse cx="50" cy="50" rx="40" ry="20" {PEN}/>',
    "ring": '<path d="M9 50a41 41 0 1 0 0-.1zM30 50a20 20 0 1 1 0 .1z" fill-rule="evenodd"/>',
}
CLIPPED = '<clipPath id="c"><circle cx="60" cy="50" r="30"/></clipPath>' + STAR(
    'clip-path="url(#c)"'
)
BODIES = UNCLIPPED | {"clipped": CLIPPED}
X, Y = np.meshgrid(*[np.arange(300) / 3 + 1 / 6] * 2)


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>'


def ink(text):
    return resvg_picture(text, 300)[..., 0] < 0.5


def shape_of(body):
    return read_svg(svg(body).encode()).drawing.items[0]


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_a_region_is_what_a_browser_paints_and_follows_a_transform(body):
    shape = shape_of(body)
    assert overlap(shapely.contains_xy(region_of(shape, 0.01), X, Y), ink(svg(body))) > 0.985
    turned = transformed(shape, rotation(30, (50, 50)))
    expected = ink(svg(f'<g transform="rotate(30 50 50)">{body}</g>'))
    assert overlap(shapely.contains_xy(region_of(turned, 0.01), X, Y), expected) > 0.985


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_boxes_hold_every_copy(body):
    shape = replace(shape_of(body), regularity=Regularity(radial=5))
    (placed,) = place([shape], PAGE)
    for box, copy in zip(placed.boxes(), regions_of([placed], 1e-3)[0], strict=True):
        assert shapely.box(*box).buffer(0.05).contains(copy)


@pytest.mark.parametrize("body", UNCLIPPED.values(), ids=UNCLIPPED)
def test_an_outline_is_saved_as_itself(body):
    saved = write_svg(Drawing(PAGE, (shape_of(body),), WHITE)).decode()
    assert overlap(ink(saved), ink(svg(body))) > 0.995


def test_curves_are_kept_and_lines_stay_straight():
    shape = shape_of('<path d="M10 10C20 0 30 40 40 10L70 90z"/>')
    (subpath,) = shape.geometry.subpaths
    assert subpath.closed
    assert subpath.points[:4].tolist() == [[10, 10], [20, 0], [30, 40], [40, 10]]
    assert hash(shape) == hash(shape_of('<path d="M10 10c10-10 20 30 30 0l30 80z"/>'))
    skewed = transformed(shape, rotation(17, (3, 4)) @ scaling(0.3, 1.7, (0, 0)))
    assert len(skewed.geometry.polygons[0]) == 1 + 16 + 2


def test_an_outline_made_in_python_compiles():
    box = Outline((Subpath.straight([(20, 30), (80, 30), (80, 70), (20, 70)], closed=True),))
    assert frame_of(Shape(box)) == Oval(50, 50, 30, 20)
    picture = render(compile_drawing(Drawing(PAGE, (Shape(box), Group(())))), 300)[..., 0]
    assert overlap(picture > 127, (abs(X - 50) < 30) & (abs(Y - 50) < 20)) > 0.95


@pytest.mark.parametrize("softness", [0.1, 0.5, 1])
def test_a_soft_edge_ends_at_its_reach(softness):
    glow = Ellipse(Oval(50, 50, 35, 35), softness=softness)
    lit = render(compile_drawing(Drawing(PAGE, (glow,))), 300)[..., 0] > 0
    assert np.hypot(X - 50, Y - 50)[lit].max() == pytest.approx(35 + reach_of(glow), abs=0.5)


def test_recolouring_a_stop_moves_none():
    stops = Stop(0.3, WHITE), Stop(0.5, BLACK), Stop(0.7, WHITE)
    gradient, red = Gradient(stops, (1, 0, 0, 0, 1, 0)), Paint(1, 0, 0)
    assert stop_painted(gradient, 1, red).stops == (stops[0], Stop(0.5, red), stops[2])
    assert stop_painted(gradient, 0, None).stops == (Stop(0, BLACK), Stop(1, WHITE))
