"""Filters as editors write them, against resvg."""

import pytest

from ovule.core import render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing.model import walk
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.drawing.svg.writer import write_svg
from support.resvg import resvg_picture

SIDE = 200
BOX = '<rect x="20" y="25" width="60" height="45" {}/>'.format
SPOT = '<circle cx="50" cy="45" r="15"/>'
HALF = '<clipPath id="c"><path d="M0 0H70L30 100H0z"/></clipPath>'
BLUR = '<feGaussianBlur stdDeviation="4"/>'
FLOODED = '<feFlood flood-color="#fff" result="b"/><feBlend in="SourceGraphic" in2="b"/>'
MATRIX = '<feColorMatrix values="{} 0 0 0 1 0"/>'.format
INVERTED = MATRIX("-1 0 0 0 1 0 -1 0 0 1 0 0 -1 0 1")
SAME = MATRIX("1 0 0 0 0 0 1 0 0 0 0 0 1 0 0")
FIGMA_SHADOW = (
    f'<feColorMatrix in="SourceAlpha" values="{"0 " * 18}127 0" result="hard"/>'
    f'<feOffset dy="6"/>{BLUR}<feComposite in2="hard" operator="out"/>'
    f'<feColorMatrix values="{"0 " * 18}.7 0" result="s"/><feBlend in="SourceGraphic" in2="s"/>'
)


def filtered(steps, content, space="sRGB"):
    return (
        '<filter id="f" filterUnits="userSpaceOnUse" x="0" y="0" width="100" height="95" '
        f'color-interpolation-filters="{space}">{steps}</filter><g filter="url(#f)">{content}</g>'
    )


def masked(content):
    return f'<mask id="m">{content}</mask>' + BOX('fill="red" mask="url(#m)"')


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>'


BODIES = {
    "Illustrator's mask without a clip": masked(filtered(FLOODED, SPOT)),
    "Illustrator's inverted mask": masked(filtered(INVERTED, SPOT)),
    "both": masked(filtered(INVERTED + FLOODED, SPOT.replace("/", ' fill="#fff"/'))),
    "a matrix that changes nothing": filtered(SAME, SPOT),
    "a matrix in linear light": filtered(
        MATRIX("0 .5 0 0 0 .2 0 0 0 .1 0 0 1 0 0"), BOX('fill="#c83"'), "linearRGB"
    ),
    "a shadow under glass": filtered(FIGMA_SHADOW, BOX('fill="#4af" fill-opacity=".3"')),
    "a shadow under a faded shape": filtered(FIGMA_SHADOW, BOX('fill="#4af" opacity=".3"')),
    "a shadow alone": filtered(
        f'{BLUR}<feComposite in2="SourceGraphic" operator="out"/>', BOX('fill="red"')
    ),
    "the shadow of a clipped shape": HALF
    + filtered(FIGMA_SHADOW, BOX('fill="gold" clip-path="url(#c)"')),
    "a clip inside a blur": HALF
    + filtered(BLUR, BOX('fill="none" stroke="red" stroke-width="12" clip-path="url(#c)"')),
    "a shadow in CSS": BOX('fill="gold" style="filter:drop-shadow(black 3px 2px 1px)"'),
    "its colour last": BOX('fill="gold" style="filter:drop-shadow(-5px 4px red)"'),
}


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_drawn_and_saved_as_resvg_draws_it(body):
    text = svg('<rect width="100" height="100" fill="#fff"/>' + body)
    reading = read_svg(text.encode())
    assert reading.notices == ()
    expected = resvg_picture(text, SIDE)
    for drawing in reading.drawing, read_svg(write_svg(reading.drawing)).drawing:
        picture = render(compile_drawing(drawing), SIDE, samples=4) / 255
        assert (abs(picture - expected).max(axis=2) > 0.2).mean() < 0.003


def test_a_shadow_has_no_hole_under_an_opaque_shape():
    drawing = read_svg(svg(filtered(FIGMA_SHADOW, BOX('fill="gold"'))).encode()).drawing
    assert not any(item.mask for item in walk(drawing.items))


def test_the_colour_of_a_shadow_in_css_may_hold_spaces():
    first, second = (
        read_svg(svg(BOX(f'style="filter:drop-shadow(3px 2px {colour})"')).encode())
        for colour in ("rgb(0, 0, 128)", "navy")
    )
    assert first == second


def test_a_stretched_blur_is_named():
    body = f'<g transform="scale(1 .2)">{filtered(BLUR, SPOT)}</g>'
    (notice,) = read_svg(svg(body).encode()).notices
    assert notice.startswith("Blurred evenly")
