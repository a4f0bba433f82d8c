"""However a picture is written, it reads as the picture that resvg shows."""

import gzip
import math
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from ovule.core import render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing.model import Ellipse, shapes_in
from ovule.core.drawing.svg.reader import read_svg
from support.outside import outside_files
from support.resvg import overlap, resvg_picture

FORMS = Path(__file__).parents[1] / "data" / "svg-forms"


def picture(drawing, width=100, height=100, page=None):
    genome = compile_drawing(replace(drawing, page=page or drawing.page))
    return render(genome, (width, height), samples=3) / 255


def svg(body, root='viewBox="0 0 100 100"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {root}>{body}</svg>'


def assert_same(text, reference=None, size=(100, 100)):
    reading = read_svg(text.encode(), "off")
    error = abs(picture(reading.drawing, *size) - resvg_picture(reference or text, *size))
    assert {type(each) for each in shapes_in(reading.drawing.items)} == {Ellipse}
    assert (error.max(axis=2) > 0.3).mean() < 0.004
    assert error.mean() < 1.5 / 255
    assert reading.notices == ()


@pytest.mark.parametrize("path", sorted(FORMS.iterdir()), ids=lambda path: path.name)
def test_every_editor_gives_the_same_figure(path):
    reading = read_svg(path.read_bytes(), "off")
    page = reading.drawing.page
    square = page._replace(x=page.centre[0] - page.height / 2, width=page.height)
    ours = picture(reading.drawing, page=square) > 0.5
    assert overlap(ours, resvg_picture((FORMS / "plain.svg").read_text(), 100) > 0.5) > 0.97
    assert reading.notices == ()
    marked = read_svg(path.read_bytes(), "on").drawing
    assert [each.regularity.mirror for each in shapes_in(marked.items)] == ["", "", "x"]


@pytest.mark.parametrize("path", outside_files("svg-shapes/*.svg"))
def test_the_corner_cases_of_circles_and_ellipses(path):
    reading = read_svg(path.read_bytes())
    image = Image.open(path.with_suffix(".png")).convert("RGBA")
    size = 100, 100 * image.height // image.width
    white = Image.new("RGBA", image.size, "white")
    expected = np.asarray(Image.alpha_composite(white, image).convert("RGB").resize(size)) / 255
    assert abs(picture(reading.drawing, *size) - expected)[3:-3, 3:-3].mean() < 1.5 / 255
    assert reading.notices == ()


def arcs(cx, cy, r, sweep=0):
    return f"M{cx - r} {cy}a{r} {r} 0 1 {sweep} {2 * r} 0a{r} {r} 0 1 {sweep} {-2 * r} 0z"


EGG = '<ellipse cx="50" cy="45" rx="30" ry="15" {}/>'.format
DOT = '<circle cx="60" cy="55" r="20" {}/>'.format
SHEET = '<rect width="100" height="100" {}/>'.format
POINTS = " ".join(f"{50 + 40 * math.cos(t)},{50 + 20 * math.sin(t)}" for t in np.arange(63) / 10)
BODIES = {
    "skew": EGG('transform="skewX(25) translate(-20) skewY(10)"'),
    "flip": EGG('transform="matrix(-1 .2 .3 1 90-10)"'),
    "nested": f'<g transform="scale(1 .6)"><g transform="rotate(40,50,50)">{EGG("")}</g></g>',
    "units": '<ellipse cx="12mm" cy=".5in" rx="2em" ry="12pt" font-size="14"/>',
    "origin": EGG('transform="rotate(30)" transform-origin="50 45"'),
    "important": "<style>ellipse{fill:red!important}#a{fill:blue}</style>" + EGG('id="a"'),
    "current": '<g color="teal" fill="currentColor">' + EGG('fill="inherit"') + "</g>",
    "viewport": '<svg x="10" y="20" width="80" height="40" viewBox="0 0 100 100" '
    f'preserveAspectRatio="xMaxYMin">{EGG("")}</svg>',
    "symbol": f'<symbol id="s" viewBox="0 0 100 100" preserveAspectRatio="none">{DOT("")}</symbol>'
    '<use href="#s" x="5" width="90" height="50" fill="blue"/>',
    "switch": "<switch>" + DOT('systemLanguage="xx"') + f"<a>{EGG('')}</a>{DOT('')}</switch>",
    "polygon": f'<polygon points="{POINTS}"/>',
    "rounded": '<rect x="10" y="30" width="80" height="40" rx="50%" ry="99"/>',
    "one arc": '<path d="M50 20a30 30 0 1 0 .01 0"/>',
    "short radii": '<path d="M20 50A2 1 0 0 1 80 50A2 1 0 0 1 20 50"/>',
    "smooth": '<path d="M80 50c0 11-13.4 20-30 20S20 61 20 50s13.4-20 30-20 30 9 30 20z"/>',
    "ring": f'<path d="{arcs(50, 50, 40)}{arcs(55, 50, 20, 1)}"/>',
    "no ring": f'<path d="{arcs(50, 50, 40)}{arcs(55, 50, 20)}" fill-opacity=".5"/>',
    "eyes": '<path fill-rule="evenodd" stroke="red" stroke-width="2" transform="rotate(9)" '
    f'd="{arcs(32, 40, 12)}{arcs(50, 45, 40)}{arcs(65, 40, 12)}{arcs(65, 40, 6)}"/>',
    "outline": EGG('fill="gold" stroke="navy" stroke-width="6" stroke-opacity=".5"'),
    "stretched pen": DOT('fill="gold" stroke="red" stroke-width="12" transform="scale(1 .5)"'),
    "paint order": DOT('fill="gold" stroke="navy" stroke-width="14" paint-order="stroke"'),
    "opacity": DOT('fill="gold" stroke="navy" stroke-width="14" opacity=".5"'),
    "faded layer": '<g id="Layer_1" opacity="50%">' + EGG('fill="red"') + DOT("") + "</g>",
    "covered": DOT("") + SHEET('fill="tan"') + EGG('fill="#00f8"'),
    "veiled": SHEET('fill="red"') + DOT("") + SHEET('fill="blue" opacity=".4"') + EGG(""),
    "idle clip": f'<clipPath id="c"><circle cx="50" cy="50" r="45"/></clipPath>'
    f'<g clip-path="url(#c)">{EGG("")}</g>',
}


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_forms_match_resvg(body):
    assert_same(svg(body))


@pytest.mark.parametrize("aspect", ["none", "xMinYMax", "xMidYMid slice", "xMaxYMin slice"])
def test_the_page_is_the_viewport(aspect):
    root = f'width="120" height="60" viewBox="5 10 90 80" preserveAspectRatio="{aspect}"'
    assert_same(svg(EGG('transform="rotate(20 50 45)"'), root), size=(120, 60))


TURNED = 'transform="rotate(90 50 45)"'
NEWER_THAN_RESVG = [
    ("svg{--a:var(--b,red)}ellipse{fill:var(--a)}", 'fill="red"'),
    ("svg{fill:red}ellipse{--a:var(--a);fill:var(--a)}", 'fill="red"'),
    ("ellipse{fill:var(--none, rgb(255 0 0 / 50%))}", 'fill="#ff000080"'),
    ("ellipse{fill:oklch(0.628 0.2577 29.23)}", 'fill="red"'),
    ("ellipse{fill:lab(54.29 80.8 69.89)}", 'fill="red"'),
    ("ellipse{fill:color(display-p3 0.9175 0.2003 0.1386)}", 'fill="red"'),
    ("ellipse{fill:#f00 icc-color(print, 0, 1, 1, 0)}", 'fill="red"'),
    ("@media screen and (min-width:9px){*{fill:red}}@media print{*{fill:tan}}", 'fill="red"'),
    ("*{fill:red}@media (prefers-color-scheme: dark){*{fill:blue}}:hover{fill:tan}", 'fill="red"'),
    ("ellipse{rx:15px;ry:30%}", TURNED),
    ("ellipse{transform:rotate(.25turn);transform-box:fill-box;transform-origin:center}", TURNED),
    ("ellipse{rotate:90deg;transform-origin:50% 45px}", TURNED),
]


@pytest.mark.parametrize(("sheet", "plain"), NEWER_THAN_RESVG)
def test_modern_css_matches_its_plain_spelling(sheet, plain):
    assert_same(svg(f"<style>{sheet}</style>{EGG('')}"), svg(EGG(plain)))


def test_encodings_and_slips_of_the_hand_change_nothing():
    text = svg(EGG('id="tête"'))
    declared = '<?xml version="1.0" encoding="{}"?>'.format
    for data in (
        (declared("UTF-16") + text).encode("utf-16"),
        (declared("windows-1252") + text).encode("cp1252"),
        ("\n " + declared("UTF-8") + text).encode(),
        text.replace('xmlns="http://www.w3.org/2000/svg"', "").encode(),
        text.replace("viewBox", "viewbox").encode(),
        gzip.compress(text.encode()),
    ):
        assert read_svg(data) == read_svg(text.encode())
