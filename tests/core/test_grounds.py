"""A transparent page's ground, for a drawing and for resvg's picture of it."""

import io
from pathlib import Path
from random import Random

import numpy as np
import pytest
import resvg_py
from PIL import Image

from ovule.core import load, render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.drawing.tracing.pictures import trace
from ovule.core.drawing.tracing.tones import read_tones
from ovule.core.files.photos import load_picture
from support.resvg import resvg_picture

DATA = Path(__file__).parents[1] / "data" / "drawings"


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>'


def dot(x, y, r, fill, more=""):
    return f'<circle cx="{x}" cy="{y}" r="{r}" fill="{fill}" {more}/>'


def box(x, y, width, height, fill, more=""):
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}" {more}/>'


def drawn_ground(body):
    return np.array(read_svg(svg(body).encode()).drawing.background[:3])


def traced_ground(body):
    png = resvg_py.svg_to_bytes(svg_string=svg(body), width=400)
    return read_tones(np.asarray(Image.open(io.BytesIO(bytes(png))).convert("RGBA"))).ground


def named(ground):
    assert np.ptp(ground) < 0.01
    return "white" if ground[0] > 0.99 else "black" if ground[0] < 0.01 else "grey"


FACE, DARK = dot(50, 55, 30, "white"), dot(50, 55, 30, "black")
EARS = dot(27, 28, 12, "black") + dot(73, 28, 12, "black")
RING = '<path fill-rule="evenodd" d="M20 20h60v60H20zM40 40h20v20H40z"/>'
CASES = {
    "black": (DARK, "white"),
    "white": (FACE, "black"),
    "ivory": (dot(50, 50, 30, "ivory"), "black"),
    "yellow": (dot(50, 50, 30, "yellow"), "white"),
    "black on white": (FACE + dot(50, 50, 20, "black"), "black"),
    "white on black": (DARK + dot(50, 55, 28, "white"), "white"),
    "white on two parts": (EARS + dot(50, 28, 16, "red") + dot(38, 28, 6, "white"), "white"),
    "white over an edge": (dot(50, 50, 30, "red") + dot(78, 50, 6, "white"), "black"),
    "ears": (EARS + FACE, "grey"),
    "nearly black ears": (EARS.replace("black", "#151515") + FACE, "grey"),
    "outline": (EARS + dot(50, 55, 30, "white", 'stroke="black" stroke-width=".5"'), "white"),
    "white outline": (dot(50, 50, 30, "black", 'stroke="white" stroke-width="3"'), "black"),
    "bare white outline": (DARK + dot(50, 55, 40, "none", 'stroke="white"'), "grey"),
    "a small star": (DARK + dot(10, 10, 1, "white"), "grey"),
    "a hidden part": (dot(50, 55, 9, "white") + DARK, "white"),
    "off the page": (DARK + dot(150, 50, 9, "white"), "white"),
    "translucent white": (dot(50, 50, 30, "white", 'opacity=".5"'), "black"),
    "translucent silver": (dot(50, 50, 30, "silver", 'fill-opacity=".2"'), "black"),
    "a faint shadow": (dot(50, 50, 30, "black", 'opacity=".1"'), "white"),
    "a highlight": (DARK + dot(45, 45, 9, "white", 'opacity=".5"'), "white"),
    "white on glass": (dot(50, 50, 30, "blue", 'opacity=".4"') + dot(50, 50, 9, "white"), "white"),
    "squares": (box(10, 10, 30, 30, "white") + box(50, 50, 30, 30, "black"), "grey"),
    "a square's corner": (box(20, 20, 60, 60, "black") + dot(26, 26, 4, "white"), "white"),
    "in a hole": (RING + dot(50, 50, 5, "white"), "grey"),
    "a flag": (box(0, 0, 49.9, 100, "white") + box(50.1, 0, 49.9, 100, "black"), "white"),
}


@pytest.mark.parametrize(("body", "expected"), CASES.values(), ids=CASES)
def test_white_else_black_else_grey(body, expected):
    assert named(drawn_ground(body)) == expected
    if body is not CASES["a flag"][0]:  # Its border has none of the ground for a trace to find.
        assert named(traced_ground(body)) == expected


@pytest.mark.parametrize(
    "copies", ['data-mirror="x"', 'data-radial="3"', 'data-repeat="x" data-spacing="30"']
)
def test_a_copy_touches_the_ground_where_its_original_does_not(copies):
    base = dot(25, 50, 15, "red")
    assert named(drawn_ground(base + dot(25, 50, 5, "white"))) == "white"
    for part in (dot(25, 50, 5, "white", copies), box(20, 45, 9, 9, "white", copies)):
        assert named(drawn_ground(base + part)) == "black"
        assert named(drawn_ground(f"<g {copies}>{base}{part.replace(copies, '')}</g>")) == "white"


def test_the_last_part_of_a_crowd_counts():
    crowd = "".join(dot(50, 10 + n, 1, "black", 'data-radial="400"') for n in range(15))
    assert named(drawn_ground(crowd + dot(50, 50, 5, "white"))) == "grey"


def test_a_translucent_sheet_tints_the_ground():
    sheet = box(0, 0, 100, 100, "blue", 'opacity=".5"')
    assert drawn_ground(sheet + FACE) == pytest.approx([0.5, 0.5, 1])
    assert drawn_ground(sheet + dot(50, 50, 30, "#8080ff")) == pytest.approx([0, 0, 0.5])


@pytest.mark.parametrize(("fill", "expected"), [("pink", "white"), ("white", "black")])
def test_a_feathered_edge_counts_as_its_paint(fill, expected):
    blur = '<filter id="f"><feGaussianBlur stdDeviation="1.5"/></filter>'
    assert named(traced_ground(blur + dot(50, 50, 30, fill, 'filter="url(#f)"'))) == expected


@pytest.mark.parametrize("seed", range(12))
def test_no_grey_part_vanishes(seed):
    rng = Random(seed)
    levels = [0, 255, rng.randrange(256)]
    body = "".join(
        dot(20 + 30 * index, 50, rng.uniform(2, 14), f"rgb({level},{level},{level})")
        for index, level in enumerate(levels)
    )
    for ground in (drawn_ground(body), traced_ground(body)):
        assert min(abs(255 * ground[0] - level) for level in levels) > 38


SKY = '<linearGradient id="g"><stop stop-color="navy"/><stop offset="1" stop-color="red"/>'
CUTS = {
    "hole": "M-5-5H105V105H-5zM10 10V40H40V10z",
    "notch": "M-5-5H30V30H70V-5H105V105H-5z",
    "slot": "M-5-5H30V105H-5zM60-5H105V105H60z",
}


@pytest.mark.parametrize("fill", ["navy", "url(#g)"])
@pytest.mark.parametrize("is_clip", [False, True])
@pytest.mark.parametrize("cut", CUTS)
def test_a_sheet_with_a_gap_is_no_ground(cut, is_clip, fill):
    sheet = f'<path d="{CUTS[cut]}" fill="{fill}"/>'
    if is_clip:
        sheet = f'<clipPath id="c">{sheet}</clipPath>'
        sheet += box(0, 0, 100, 100, fill, 'clip-path="url(#c)"')
    text = svg(f"{SKY}</linearGradient>{sheet}{dot(80, 80, 9, 'black')}")
    picture = render(compile_drawing(read_svg(text.encode()).drawing), 100)
    assert abs(picture / 255 - resvg_picture(text, 100)).mean() < 2 / 255


@pytest.mark.parametrize("name", ["panda.svg", "bear.svg"])
def test_bears_keep_their_ears(name):
    expected = resvg_picture((DATA / name).read_text(), 200, background="white")
    assert abs(render(load(DATA / name), 200) / 255 - expected).mean() < 3 / 255


def test_a_traced_panda_keeps_its_ears():
    picture = render(compile_drawing(trace(load_picture(DATA / "panda.png"), 12)), 200)
    assert picture[5, 100].min() > 250
    assert picture[35, [35, 165]].max() < 30
