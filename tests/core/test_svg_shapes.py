"""Shapes, paints and effects of every kind come out as resvg draws them, and save as they came."""

import math
from pathlib import Path

import numpy as np
import pytest

from ovule.core import render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing, Ellipse, Page, Paint, Shape
from ovule.core.drawing.geometry import scaling
from ovule.core.drawing.model import shapes_in, walk
from ovule.core.drawing.outlines import CIRCLE, Outline, Subpath
from ovule.core.drawing.polygons import corners
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.drawing.svg.writer import write_svg
from support.resvg import resvg_picture

FILES = sorted((Path(__file__).parents[1] / "data" / "svg-shapes").iterdir())
SIDE = 160

BOX = '<rect x="20" y="25" width="60" height="45" {}/>'.format
EGG = '<ellipse cx="50" cy="45" rx="35" ry="22" {}/>'.format
BEND = '<path d="M15 80L40 25 60 70A20 20 0 0 1 88 40" fill="none" stroke="navy" {}/>'.format
PATH = '<path d="{}"/>'.format
TURNED = 'transform="rotate(25 50 45)"'
STOPS = '<stop offset=".1" stop-color="red"/><stop offset="80%" stop-color="blue"/>'
FILLED, CLIPPED, MASKED = 'fill="url(#a)"', 'clip-path="url(#a)"', 'mask="url(#a)"'
FILTERED = 'fill="teal" filter="url(#a)"'
SPOT = '<circle cx="5" cy="5" r="4" fill="red"/>'
ARROW = '<path d="M0 0L12 5 0 10z" fill="context-stroke"/>'
MARKED = 'stroke-width="3" marker-start="url(#a)" marker-mid="url(#a)" marker-end="url(#a)"'
FIGMA = (
    '<feFlood flood-opacity="0" result="b"/><feBlend in="SourceGraphic" in2="b" result="shape"/>'
)
HARD = '<feColorMatrix in="SourceAlpha" values="' + "0 " * 18 + '127 0" result="hard"/>'
RED = '<feColorMatrix values="0 0 0 0 .9 0 0 0 0 .2 0 0 0 0 0 0 0 0 .8 0"/>'
SHIFTED = '<feOffset dx="5" dy="6"/><feGaussianBlur stdDeviation="3"/>'
ON_PAGE = 'gradientUnits="userSpaceOnUse"'
ROOMY = 'x="-1" y="-1" width="3" height="3"'


def define(tag, content, attributes=""):
    return f'<{tag} id="a" {attributes}>{content}</{tag}>'


GOLD, WIDE = 'fill="gold"', 'stroke-width="9"'
FADING = f'<linearGradient id="b">{STOPS.replace("red", "white")}</linearGradient>' + define(
    "mask", '<rect width="100" height="100" fill="url(#b)"/>'
)
BODIES = {
    "smooth curves": PATH("M10 50q10-40 20 0t20 0T70 50c9-30 20 0 20 9s-30 30-40 20S9 90 10 50"),
    "packed arcs": PATH("M20 60a25 12 30 1020-20a9 9 0 0130 10A40 20-20 0 1 50 90z"),
    "implicit lines": PATH("m10 10 40 5-9.5.5e2zm50 0h30v30 9H70z"),
    "up to an error": PATH("M10 10H90V50L30 90 20x L0 99"),
    "bevel": BEND('stroke-width="12" stroke-linejoin="bevel" stroke-linecap="round"'),
    "miter limit": BEND('stroke-width="12" stroke-miterlimit="2"'),
    "dots": '<path d="M30 30zM60 60h0" stroke="red" stroke-width="20" stroke-linecap="round"/>',
    "dashes": BEND('stroke-width="6" stroke-dasharray="12 5 3" stroke-dashoffset="-7"'),
    "dashed box": BOX('rx="9" fill="none" stroke="red" stroke-width="6" stroke-dasharray="50 20"'),
    "flipped dashes": EGG(
        'fill="none" stroke="red" stroke-width="6" stroke-dasharray="50 200" '
        'transform="matrix(-1 0 0 1 100 0)"'
    ),
    "uneven pen": BEND(
        'stroke-width="12" stroke-dasharray="30 9" transform="matrix(.9 .2 0 .4 0 9)"'
    ),
    "uneven ring": EGG(
        'fill="tan" stroke="red" stroke-width="12" transform="matrix(.9 .2 0 .5 0 9)"'
    ),
    "with a gap": '<path d="M50 9a40 40 0 1 1-3 .1" fill="none" stroke="red" stroke-width="9"/>',
    "paint order": BOX('fill="gold" stroke="navy" stroke-width="14" paint-order="stroke"'),
    "linear": define("linearGradient", STOPS, 'y2="1"') + EGG(f"{FILLED} {TURNED}"),
    "on a stroke": define("linearGradient", STOPS, 'x2=".3" spreadMethod="reflect"')
    + BOX('fill="none" stroke="url(#a)" stroke-width="14" stroke-opacity=".7"'),
    "linked": f'<radialGradient id="b" {ON_PAGE} r="25">{STOPS}</radialGradient>'
    + define("radialGradient", "", 'href="#b" fx="40" gradientTransform="skewX(9)"')
    + BOX(FILLED),
    "sky": define("linearGradient", STOPS) + f'<rect width="100" height="100" {FILLED}/>',
    "rounded page": '<rect width="100" height="100" rx="25" fill="teal"/>',
    "framed page": '<rect width="100" height="100" fill="tan" stroke="red" stroke-width="9"/>',
    "faded page": f'<g opacity=".5"><rect width="100" height="100" fill="red"/>{EGG("")}</g>',
    "nested clips": f'<clipPath id="b">{EGG(TURNED)}</clipPath>'
    + define("clipPath", BOX(""), 'clip-path="url(#b)"')
    + f"<g {CLIPPED}>{EGG('')}</g>",
    "clipped clip child": f'<clipPath id="b">{EGG(TURNED)}</clipPath>'
    + define("clipPath", BOX('clip-path="url(#b)"') + SPOT)
    + f'<rect width="100" height="100" {CLIPPED}/>',
    "clip in box units": define("clipPath", '<circle r=".8"/>', 'clipPathUnits="objectBoundingBox"')
    + EGG(f"{CLIPPED} {TURNED}"),
    "viewport": f'<svg x="9" y="9" width="50" height="50">{EGG("")}</svg>',
    "graded mask": f'<linearGradient id="b">{STOPS.replace("red", "white")}</linearGradient>'
    + define("mask", EGG('fill="url(#b)"'))
    + f"<g {MASKED}>{BOX('')}{SPOT}</g>",
    "overlaps under a graded mask": FADING + f"<g {MASKED}>{BOX('')}{EGG(GOLD)}{BEND(WIDE)}</g>",
    "outline under a graded mask": FADING + BOX(f'{MASKED} {GOLD} stroke="navy" {WIDE}'),
    "graded masks within each other": FADING
    + f"<g {MASKED}><g {MASKED}>{BOX('')}{EGG(GOLD)}</g>{BEND(WIDE)}</g>",
    "alpha mask": define("mask", EGG('opacity=".7"'), 'style="mask-type:alpha"') + BOX(MASKED),
    "mask region": define("mask", BOX('fill="white"'), 'width=".6"') + EGG(f"{MASKED} {TURNED}"),
    "pattern": define(
        "pattern",
        SPOT,
        'patternUnits="userSpaceOnUse" x="3" width="20" height="20" viewBox="0 0 10 10"',
    )
    + BOX(f'{FILLED} fill-opacity=".6"'),
    "pattern in box units": define(
        "pattern", BOX('transform="scale(.25)"'), 'width=".5" height=".5"'
    )
    + BOX(FILLED),
    "markers": define(
        "marker", ARROW, 'viewBox="0 0 10 10" refX="5" refY="5" markerWidth="5" orient="auto"'
    )
    + f'<path d="M15 80L40 25Q60 99 88 40" fill="none" stroke="navy" {MARKED}/>',
    "closed markers": define(
        "marker", ARROW, 'refY="5" overflow="visible" orient="auto" markerUnits="userSpaceOnUse"'
    )
    + '<polygon points="20 20 80 30 40 80" fill="none" stroke="red" marker-mid="url(#a)"/>',
    "blur": define("filter", FIGMA + '<feGaussianBlur stdDeviation="4"/>', ROOMY)
    + f'<g filter="url(#a)">{BOX(TURNED)}</g>',
    "drop shadow": define("filter", '<feDropShadow dx="6" dy="7" flood-color="red"/>', ROOMY)
    + BOX(FILTERED),
    "merged shadow": define(
        "filter",
        f'{HARD}{SHIFTED}{RED}<feMerge><feMergeNode/><feMergeNode in="SourceGraphic"/></feMerge>',
        ROOMY,
    )
    + EGG(FILTERED),
    "Illustrator's shadow": define(
        "filter",
        '<feOffset dx="7" dy="7"/><feGaussianBlur result="blur" stdDeviation="3"/>'
        '<feFlood flood-color="#203" flood-opacity=".75"/><feComposite in2="blur" operator="in"/>'
        '<feComposite in="SourceGraphic"/>',
        'filterUnits="userSpaceOnUse"',
    )
    + BOX(FILTERED),
    "Inkscape's shadow": define(
        "filter",
        '<feFlood flood-opacity=".5" result="flood"/>'
        f'<feComposite in="flood" in2="SourceGraphic" operator="in"/>{SHIFTED}'
        '<feComposite in="SourceGraphic" operator="over"/>',
        ROOMY + ' style="color-interpolation-filters:sRGB"',
    )
    + EGG(FILTERED),
    "blur in CSS": EGG('style="filter:blur(3px)"'),
    "inner shadow": define(
        "filter",
        f'{FIGMA}{HARD}{SHIFTED}<feComposite in2="hard" operator="arithmetic" k2="-1" k3="1"/>'
        f'{RED}<feBlend in2="shape"/>',
        'color-interpolation-filters="sRGB"',
    )
    + BOX(FILTERED),
}


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>'


def items(body):
    return read_svg(svg(body).encode()).drawing.items


def assert_alike(first, second):
    error = abs(first - second)
    assert (error.max(axis=2) > 0.25).mean() < 0.002
    assert error.mean() < 1.5 / 255


def assert_drawn_and_saved(text, reference=None):
    reading = read_svg(text.encode())
    ground = "#" + bytes(round(255 * level) for level in reading.drawing.background[:3]).hex()
    expected = resvg_picture(reference or text, SIDE, background=ground)
    assert reading.notices == ()
    assert expected.std(axis=(0, 1)).max() > 0.005
    assert_alike(render(compile_drawing(reading.drawing), SIDE, samples=4) / 255, expected)
    saved = write_svg(reading.drawing)
    assert_alike(resvg_picture(saved.decode(), SIDE), expected)
    again = read_svg(saved)
    assert again.notices == ()
    assert_alike(resvg_picture(write_svg(again.drawing).decode(), SIDE), expected)
    before, after = (
        [(type(item), item.name) for item in walk(each.drawing.items)] for each in (reading, again)
    )
    assert before == after


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_files(path):
    assert_drawn_and_saved(path.read_text())


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_features(body):
    assert_drawn_and_saved(svg(body))


RULE = '<path d="M10 50H90" stroke="red" stroke-width="9" {}/>'.format
NEWER_THAN_RESVG = [
    # An arc has no vertices of its own, however many curves it is made of.
    (
        define("marker", SPOT, 'overflow="visible"') + BEND('marker-mid="url(#a)"'),
        BEND("")
        + "".join(f'<g transform="translate({at})">{SPOT}</g>' for at in ("40 25", "60 70")),
    ),
    (RULE('pathLength="8" stroke-dasharray="2 1"'), RULE('stroke-dasharray="20 10"')),
    (
        define("radialGradient", STOPS, 'fr=".25"') + BOX(FILLED),
        define("radialGradient", STOPS.replace(".1", ".55").replace("80", "90")) + BOX(FILLED),
    ),
]


@pytest.mark.parametrize(("body", "plain"), NEWER_THAN_RESVG)
def test_newer_features_match_their_plain_spelling(body, plain):
    assert_drawn_and_saved(svg(body), svg(plain))


def test_a_blur_is_gaussian_and_ends_with_its_region():
    region = 'filterUnits="userSpaceOnUse" x="15" y="15" width="70" height="60"'
    blur = define("filter", '<feGaussianBlur stdDeviation="8"/>', region)
    drawing = read_svg(svg(blur + BOX('filter="url(#a)"')).encode()).drawing
    at, erf = np.arange(100) + 0.5, np.vectorize(lambda x: math.erf(x / 8 / math.sqrt(2)))
    across = (erf(at - 20) - erf(at - 80)) / 2 * (abs(at - 50) < 35)
    down = (erf(at - 25) - erf(at - 70)) / 2 * (abs(at - 45) < 30)
    ink = 1 - render(compile_drawing(drawing), 100)[..., 0] / 255
    assert abs(ink - np.outer(down, across)).max() < 0.06


BLUR = define("filter", '<feGaussianBlur stdDeviation="2"/>')


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (f"{BLUR}<g {FILTERED}>{BOX('')}{EGG('')}</g>", "Blurred shape by shape"),
        (f"{BLUR}<g {FILTERED}>{BOX('')}{SPOT}</g>", None),
        (define("radialGradient", STOPS, 'r=".3" fx=".1"') + BOX(FILLED), "focus moved"),
        (define("radialGradient", STOPS, 'r=".3" fx=".3"') + BOX(FILLED), None),
    ],
)
def test_what_is_only_nearly_drawn_is_named(body, cause):
    notices = read_svg(svg(body).encode()).notices
    assert [cause in each for each in notices] == [True] if cause else notices == ()


def test_one_element_is_one_part():
    (shape,) = items(PATH("M10 20a9 9 0 1 0 18 0a9 9 0 1 0-18 0zM50 50h30v30z"))
    assert len(shape.geometry.subpaths) == 2


@pytest.mark.parametrize(("handle", "kind"), [(22.09, Ellipse), (23.5, Shape)])
def test_a_path_is_an_ellipse_only_if_its_edge_stays(handle, kind):
    near, far = 50 - handle, 50 + handle
    curves = f"C90 {far} {far} 90 50 90S10 {far} 10 50 {near} 10 50 10 90 {near} 90 50"
    assert [type(each) for each in items(PATH(f"M90 50{curves}"))] == [kind]


def test_only_clips_that_cut_are_kept():
    inside, across = '<circle cx="50" cy="50" r="9"/>', '<circle cx="20" cy="50" r="9"/>'
    found = items(define("clipPath", BOX("")) + f"<g {CLIPPED}>{inside}{across}{SPOT}</g>")
    assert [len(each.clips) for each in shapes_in(found)] == [0, 1]


def test_drawn_outlines_reopen_as_they_were_wherever_they_lie():
    page = Page(0, 0, 100, 100)
    sheet, beyond = (Subpath.straight(corners(page) + shift, True) for shift in (0, 500))
    shapes = [
        Shape(Outline((each,)), Paint(1, 0, 0), name="a", aliases=("b", "c d"))
        for each in (CIRCLE.mapped(scaling(30, 30, (-1, -1))), sheet, beyond)
    ]
    drawing = Drawing(page, tuple(shapes))
    assert read_svg(write_svg(drawing)).drawing == drawing


@pytest.mark.parametrize(("tag", "use"), [("mask", MASKED), ("clipPath", CLIPPED)])
def test_the_ground_suits_what_is_left_of_a_white_shape(tag, use):
    sheet = f'<g {use}><rect width="100" height="100" fill="white"/></g>'
    drawing = read_svg(svg(define(tag, EGG('fill="white"')) + sheet).encode()).drawing
    assert drawing.background == Paint(0, 0, 0)


def test_a_circle_too_small_to_have_an_area_is_nothing():
    assert items('<circle cx="50" cy="50" r="1e-300"/>') == ()
