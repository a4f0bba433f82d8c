"""Bad and oversized files are refused in one line, and nothing else ever goes wrong."""

import contextlib
import gzip
import math
from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ovule.core import limits
from ovule.core.compiler import compile_drawing
from ovule.core.drawing.model import shapes_in
from ovule.core.drawing.shapes import frame_of, paints_in
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.drawing.svg.writer import write_svg
from ovule.core.errors import OvuleError

DOT = '<circle cx="9" cy="9" r="5" {}/>'.format
FORMS = sorted((Path(__file__).parents[1] / "data" / "svg-forms").iterdir())


def svg(body, prolog=""):
    return f'{prolog}<svg viewBox="0 0 100 100">{body}</svg>'.encode()


def nested(depth, inner):
    return "<g>" * depth + inner + "</g>" * depth


def chain(link, length):
    return "".join(link.format(this=n + 1, last=n) for n in range(length))


TWICE = '<g id="a{this}"><use href="#a{last}"/><use href="#a{last}"/></g>'
LAUGHS = '<!ENTITY a0 "ha">' + chain('<!ENTITY a{this} "&a{last};&a{last};">', 40)
VARIABLES = "--a0:red;" + chain("--a{this}:" + "var(--a{last})" * 9 + ";", 12)
LINE = '<path d="M9 9L90 50" stroke="red" {}/>'.format
CLIPPED, MASKED = 'clip-path="url(#a)"', 'mask="url(#a)"'
PATTERN = (
    '<pattern id="a{this}" width="1" height="1">' + DOT('fill="url(#a{last}) red"') + "</pattern>"
)
SCRIBBLE = "M" + " ".join(str(k * k * k % 997 / 10) for k in range(4000))
REFUSED = {
    "empty": (lambda: b"", "empty"),
    "cut short": (lambda: svg(DOT(""))[:-9], "line 1.* cut short"),
    "a web page": (lambda: b'<html xmlns="http://www.w3.org/1999/xhtml"/>', "web page"),
    "a loose web page": (lambda: b"<!DOCTYPE html><html><meta charset=utf-8>", "web page"),
    "other XML": (lambda: b"<plist/>", "not an SVG"),
    "a PDF": (lambda: b"%PDF-1.5", "another kind of file"),
    "HTML entity": (lambda: svg("\n<text>&nbsp;</text>"), "line 2, column 7 .*HTML entity"),
    "undeclared prefix": (lambda: svg('<use xlink:href="#a"/>'), "declare that with xmlns"),
    "late declaration": (lambda: svg("", '<!-- MIT --><?xml version="1.0"?>'), "very top"),
    "bare ampersand": (lambda: svg("<text>R & D</text>"), "&amp;"),
    "cut gzip": (lambda: gzip.compress(svg(""))[:-12], "damaged"),
    "large": (lambda: gzip.compress(b" " * (limits.FILE_BYTES + 1), 1), "64 MB"),
    "deep": (lambda: svg(nested(99, DOT(""))), "100 deep"),
    "deep by use": (lambda: svg(chain('<use id="a{this}" href="#a{last}"/>', 999)), "100 deep"),
    "elements": (lambda: svg("<g/>" * 100_000), "100,000 elements"),
    "doubling use": (lambda: svg(DOT('id="a0"') + chain(TWICE, 30)), "100,000 elements"),
    "cycle": (lambda: svg('<g id="a"><use href="#a"/></g>'), "itself"),
    "shapes": (lambda: svg((DOT("") + LINE("")) * 1001), "2,000 shapes"),
    "long path": (lambda: svg(f'<path d="M0 0{"h1" * 400_000}"/>'), "200,000 segments"),
    "long polygon": (lambda: svg(f'<polygon points="{"1 2 " * 400_000}"/>'), "200,000 segments"),
    "longer path": (lambda: svg(f'<path d="M0 0{" " * 4_000_000}"/>'), "4,000,000 characters"),
    "dashes": (lambda: svg(LINE('stroke-dasharray="1e-6"')), "10,000 dashes"),
    "round dashes": (lambda: svg(DOT('stroke="red" stroke-dasharray="1e-6"')), "10,000 dashes"),
    "scribble": (lambda: svg(f'<path d="{SCRIBBLE}"/>'), "cross themselves"),
    "scribbled clip": (
        lambda: svg(f'<clipPath id="a"><path d="{SCRIBBLE}"/></clipPath>' + DOT(CLIPPED)),
        "cross themselves",
    ),
    "circular clip": (
        lambda: svg(f'<clipPath id="a">{DOT(CLIPPED)}</clipPath>' + DOT(CLIPPED)),
        "8 deep",
    ),
    "circular mask": (lambda: svg(f'<mask id="a">{DOT(MASKED)}</mask>' + DOT(MASKED)), "8 deep"),
    "nested patterns": (lambda: svg(chain(PATTERN, 9) + DOT('fill="url(#a9)"')), "8 deep"),
    "markers": (
        lambda: svg(f'<marker id="a"/><path marker-mid="url(#a)" d="M0 0{"h1" * 6000}"/>'),
        "5,000 elements",
    ),
    "count": (lambda: svg(DOT('data-repeat="x" data-count="1001"')), "1,000 copies"),
    "product": (
        lambda: svg('<g data-radial="300">' + DOT('data-mirror="xy"') + "</g>"),
        "1,000 copies",
    ),
    "dense": (lambda: svg(DOT('data-repeat="x" data-spacing="1e-300"')), "1,000 copies"),
    "far away": (lambda: svg('<circle cx="1e9" r="1" data-repeat="x"/>'), "1,000 copies"),
    "infinite": (lambda: svg('<circle r="1e999"/>'), "infinite"),
    "infinite path": (lambda: svg('<path d="M0 0L1e999 5 3 3"/>'), "infinite"),
    "overflow": (lambda: svg(DOT(f'transform="{"scale(1e9)" * 40}"')), "infinite"),
    "entities": (lambda: svg("&a40;", f"<!DOCTYPE svg [{LAUGHS}]>"), "entities"),
    "long entity": (
        lambda: svg("&a;" * 9999, f'<!DOCTYPE svg [<!ENTITY a "{"a" * 9999}">]>'),
        "64 MB",
    ),
    "variables": (lambda: svg(DOT(f'style="{VARIABLES}fill:var(--a12)"')), "styles"),
    "selector": (
        lambda: svg(f"<style>a {'g ' * 12}circle{{fill:red}}</style>" + nested(60, DOT(""))),
        "styles",
    ),
}


@pytest.mark.parametrize(("make", "cause"), REFUSED.values(), ids=REFUSED)
def test_refusals_name_their_cause(make, cause):
    with pytest.raises(OvuleError, match=cause) as refusal:
        read_svg(make())
    assert "\n" not in str(refusal.value)


def test_a_file_at_the_limits_is_read():
    body = nested(98, DOT('data-radial="1000"')) + DOT("") * 1999 + DOT('display="none"')
    assert len(shapes_in(read_svg(svg(body)).drawing.items)) == 2000


def test_a_huge_path_is_no_obstacle_when_only_ellipses_are_read():
    data = svg(f'<path id="map" d="M0 0{"l1 2" * 400_000}"/>' + DOT(""))
    reading = read_svg(data, approximate=False)
    assert (reading.skipped, len(reading.drawing.items)) == (("map",), 1)


def test_nothing_outside_the_file_is_read(tmp_path):
    other = tmp_path / "other.svg"
    other.write_bytes(svg(DOT('id="a"')))
    assert read_svg(svg(f'<use href="{other.as_uri()}#a"/>')).drawing.items == ()
    with pytest.raises(OvuleError, match="entity"):
        read_svg(svg("&a;", f'<!DOCTYPE svg [<!ENTITY a SYSTEM "{other.as_uri()}">]>'))


def read_or_refuse(data):
    with contextlib.suppress(OvuleError):
        drawing = read_svg(data, "on").drawing
        assert min(drawing.page[2:]) > 0
        assert drawing.background.alpha == 1
        for each in shapes_in(drawing.items):
            assert all(map(math.isfinite, (*frame_of(each), each.stroke_width, *drawing.page)))
            assert min(frame_of(each)[2:4]) > 0
        assert all(0 <= value <= 1 for paint in paints_in(drawing.items) for value in paint)
        return drawing


def choice(words):
    return st.sampled_from(words.split())


NUMBERS = choice("0 1 -1 5 50 100 .5 1e-300 1e-9 1e14 1e999 nan 50% 2em")
PIECES = NUMBERS | choice(
    "M m A a C c Q T S H v Z ( ) , ; / x y none red yellow inherit #a #b url(#a) url(#b) rotate( "
    "scale( matrix( skewX( rgb( oklch( color( light-dark( var(--a) --a: fill: transform: evenodd "
    "transform-box:fill-box; userSpaceOnUse objectBoundingBox { } * :not( @media :nth-child( ["
)
TEXTS = NUMBERS | PIECES | st.lists(PIECES, max_size=12).map(" ".join)
NAMES = choice(
    "r rx cx x y width height d points fill stroke stroke-width opacity transform transform-origin "
    "style href clip-path clipPathUnits viewBox offset stop-color gradientTransform font-size "
    "fill-rule data-mirror data-repeat data-spacing data-count data-radial data-centre"
)
TAGS = choice(
    "g svg use symbol switch circle ellipse rect path polygon line text style clipPath "
    "linearGradient radialGradient stop"
)
SOUND = {"r": "9", "rx": "5", "width": "100", "height": "100", "d": "M9 9a5 5 0 1 0 .01 0z"}


def element(tag, name, attributes, children):
    written = " ".join(f"{key}={quoteattr(text)}" for key, text in (SOUND | attributes).items())
    return f'<{tag} id="{name}" {written}>{"".join(children)}</{tag}>'


def elements(children, tags=TAGS):
    attributes = st.dictionaries(NAMES, TEXTS, max_size=4)
    return st.builds(element, tags, choice("a b c"), attributes, st.lists(children, max_size=4))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(elements(st.recursive(elements(TEXTS), elements, max_leaves=6), st.just("svg")))
def test_odd_documents_are_read_or_refused(text):
    read_or_refuse(text.encode())


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    st.sampled_from(FORMS),
    st.integers(0, 3000),
    st.integers(0, 9),
    TEXTS.map(str.encode) | st.binary(max_size=4),
)
def test_damaged_files_are_read_or_refused(path, at, removed, inserted):
    data = path.read_bytes()
    at %= len(data)
    read_or_refuse(data[:at] + inserted + data[at + removed :])


def given_any(names):
    return st.dictionaries(choice(names), NUMBERS, max_size=3).map(
        lambda found: " ".join(f'{name}="{text}"' for name, text in found.items())
    )


PATHS = st.lists(NUMBERS | NUMBERS | choice("M L h v C s Q t A z"), max_size=25).map(" ".join)
EFFECTS = {
    "fill": ("linearGradient", "x1 y1 x2 y2", '<stop/><stop offset="1" stop-color="red"/>'),
    "stroke": ("radialGradient", "cx r fx fy fr", '<stop/><stop offset="1" stop-color="red"/>'),
    "fill ": ('pattern patternTransform="scale(.5)"', "x y width height", DOT("")),
    "mask": ("mask", "x y width height", DOT('fill="white"')),
    "clip-path": ("clipPath", "transform", DOT("")),
    "marker-mid": ("marker", "refX markerWidth markerHeight orient", DOT("")),
    "filter": ("filter", "x y width height", '<feDropShadow stdDeviation="3"/>'),
}


@settings(derandomize=True, deadline=None, max_examples=80)
@given(PATHS, given_any("stroke-width stroke-dasharray stroke-dashoffset pathLength"), st.data())
def test_odd_paths_and_effects_compile_and_save_or_are_refused(path, pen, data):
    name, (opening, names, content) = data.draw(st.sampled_from(list(EFFECTS.items())))
    effect = f'<{opening} id="a" {data.draw(given_any(names))}>{content}</{opening.split()[0]}>'
    shape = f'<path d="M5 5 40 9 9 30{path}" {name}="url(#a)" {pen}/>'
    if drawing := read_or_refuse(svg(f'{effect}<g stroke="blue">{shape}</g>')):
        read_or_refuse(write_svg(drawing))
        with contextlib.suppress(OvuleError):
            compile_drawing(drawing)


def test_ellipses_and_a_ground_are_still_found_among_thousands_of_other_shapes():
    squares = '<rect width="2" height="2"/>' * 4000
    ground = '<rect width="100" height="100" fill="blue"/>'
    rounded = '<rect id="dot" width="20" height="20" rx="10"/><line id="rule" x2="9" stroke="red"/>'
    body = squares + ground + rounded
    reading = read_svg(f'<svg viewBox="0 0 100 100">{body}</svg>'.encode(), approximate=False)
    assert [item.name for item in reading.drawing.items] == ["dot"]
    assert reading.drawing.background == (0, 0, 1, 1)
    assert reading.skipped == ("rule",)
