"""CSS as a browser applies it. Chromium draws each case here as its test expects."""

from pathlib import Path

import pytest

from ovule.core.drawing.model import Paint, shapes_in
from ovule.core.drawing.shapes import mean_paint
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.errors import OvuleError

FAULTS = Path(__file__).parents[1] / "data" / "faults" / "styles"
BLUE = Paint(0, 0, 1)


def svg(body, root=""):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100" {root}>{body}</svg>'


def styled(sheet):
    dot = '<g id="g"><circle id="c" class="a" cx="50" cy="50" r="30"/></g>'
    return svg(f"<style><![CDATA[{sheet}]]></style>{dot}")


def last(text):
    opened = read_svg(text.encode())
    return shapes_in(opened.drawing.items)[-1], opened.notices


@pytest.mark.parametrize(
    ("name", "radius"),
    [
        ("bracket-in-id", 30),
        ("font-shorthand", 40),
        ("font-size-em", 16),
        ("layer", 30),
        ("media-orientation", 30),
        ("media-range", 30),
        ("nested-rule", 30),
        ("percent-encoded-id", 30),
    ],
)
def test_files_that_once_came_out_wrong(name, radius):
    dot, notices = last((FAULTS / f"{name}.svg").read_text("utf-8"))
    assert (mean_paint(dot.fill), dot.geometry.rx, notices) == (BLUE, radius, ())


TRUE = [
    "@media (width >= 50px)",
    "@media (50px < width <= 100px)",
    "@media (height = 100px)",
    "@media only screen and (min-width: 6.2em)",
    "@media print, (max-height: 100.5px)",
    "@media not print",
    "@media not all and (orientation: landscape)",
    "@media (aspect-ratio: 1/1) and (max-aspect-ratio: 16 / 9)",
    "@media ((width < 5px) or (height)) and (not (grid))",
    "@media (min-resolution: 96dpi)",
    "@media (prefers-reduced-motion: no-preference)",
    "@media (made-up: 1) or (width)",
    "@supports (fill: red) and (not (-moz-appearance: none))",
]
FALSE = [
    "@media (width > 100px)",
    "@media (100px < width < 200px)",
    "@media (orientation: landscape)",
    "@media (prefers-color-scheme: dark)",
    "@media (forced-colors)",
    "@media print and (made-up: 1)",
    "@media (-webkit-min-device-pixel-ratio: 2)",
    "@supports not (fill: red)",
    "@supports (-ms-ime-align: auto)",
]
BLUE_SHEETS = [
    *(f"{condition}{{.a{{fill:blue}}}}" for condition in TRUE),
    *(f".a{{fill:blue}}{condition}{{.a{{fill:red}}}}" for condition in FALSE),
    "circle{fill:blue} @layer x{#c{fill:red}}",
    "@layer x, y; @layer y{circle{fill:blue}} @layer x{#c{fill:red}}",
    "@layer x{circle{fill:blue} @layer y{#c{fill:red}}} @layer x.z{#c{fill:red}}",
    "@layer{#c{fill:red}} @layer{circle{fill:blue}}",
    "@layer x{circle{fill:blue!important}} #c{fill:red!important}",
    "#c{fill:blue!important} circle{fill:red!important}",
    "@layer x{.a{fill:blue}} .a{fill:revert-layer}",
    "g{circle{fill:blue}}",
    "g{fill:red; > circle{fill:blue} stroke:none}",
    "circle{&.a{fill:blue} &.b{fill:red}}",
    "circle{g > &{fill:blue}}",
    "svg{g, rect{rect, .a{fill:blue}}}",
    "#g{circle{fill:blue}} g .a{fill:red}",
    "circle{fill:red; @media (width > 1px){fill:blue}}",
    'circle{&:not([id="&"]){fill:blue}}',
    "g{fill:blue} .a{fill:red; fill:revert}",
    '.a{fill:blue; --note:"x;fill:red"}',
    "@namespace url(http://www.w3.org/2000/svg); circle{fill:blue}",
    '@namespace s "http://www.w3.org/2000/svg"; s|circle{fill:blue}',
    ".a{fill:blue; cursor:pointer; transition:all 1s; outline:none} .a:hover{fill:red}",
    ".a{fill:blue} ::-webkit-scrollbar{width:0} .b{text-shadow:0 0 2px red}",
    ".a{fill:blue} @font-face{font-family:F;src:url(f.woff)} @keyframes k{to{fill:red}}",
    ".a{fill:blue} @container (width > 1px){.b{fill:red} .a{cursor:wait}}",
]


@pytest.mark.parametrize("sheet", BLUE_SHEETS)
def test_a_sheet_is_applied_without_a_notice(sheet):
    dot, notices = last(styled(sheet))
    assert (dot.fill, notices) == (BLUE, ())


@pytest.mark.parametrize(
    ("sheet", "named"),
    [
        ("@media (made-up: 1){.a{fill:red}}", "@media (made-up: 1)"),
        ("@media (width > calc(1px + 2px)){.a{fill:red}}", "@media (width > calc("),
        ("@container (width > 1px){.a{fill:red}}", "@container"),
        ("@scope (g){.a{fill:red}}", "@scope (g)"),
        ("@property --x{initial-value:red}", "@property --x"),
        ("@import 'more.css';", "more.css"),
        ("circle:dir(ltr){fill:red}", "circle:dir(ltr)"),
        ("circle >{fill:red}", "circle >"),
        (".a{offset-path:circle(5px)}", "offset-path: circle(5px)"),
        (".a{font:bold}", 'font="bold"'),
        (".a{fill:blue}\n.b", "line 2"),
    ],
)
def test_what_cannot_be_applied_is_named(sheet, named):
    (notice,) = last(styled(sheet))[1]
    assert named in notice


def test_a_linked_sheet_is_named():
    (notice,) = last('<?xml-stylesheet href="look.css"?>' + styled(""))[1]
    assert "look.css" in notice


def sized(outer, inner="", radius="1em", root=""):
    dot = f'<circle cx="50" cy="50" r="{radius}" fill="blue" style="{inner}"/>'
    return svg(f'<g style="{outer}"><svg>{dot}</svg></g>', root)


RADII = [
    (sized("font:italic small-caps 700 condensed 15pt/1.2 'A b', serif"), 20),
    (sized("font:bold x-large serif"), 24),
    (sized("font-size:10px; font:30px serif"), 30),
    (sized("font:30px serif; font-size:10px"), 10),
    (sized("--f:30px serif", "font:var(--f)"), 30),
    (sized("font-size:2em", "font:inherit"), 32),
    (sized("font-size:2em", "font-size:inherit"), 32),
    (sized("font-size:2em", "font-size:initial"), 16),
    (sized("font-size:20px", "font-size:larger"), 24),
    (sized("font-size:20px", "font-size:+150%"), 30),
    (sized("font-size:5px", radius="2rem", root='font-size="10"'), 20),
]


@pytest.mark.parametrize(("text", "radius"), RADII)
def test_font_sizes(text, radius):
    dot, notices = last(text)
    assert (dot.geometry.rx, notices) == (pytest.approx(radius), ())


def test_a_length_in_ems_is_inherited_as_it_was_measured():
    dot, _ = last(sized("font-size:4px; stroke:red; stroke-width:.5em", "font-size:30px"))
    assert dot.stroke_width == 2


def linked(name, address):
    gradient = f'<linearGradient id="{name}"><stop stop-color="blue"/></linearGradient>'
    return svg(f'{gradient}<circle cx="50" cy="50" r="30" style="fill:{address}"/>')


ADDRESSES = [
    linked("g(1)", r"url(#g\(1\))"),
    linked("g(1)", "url( &quot;#g(1)&quot; ) red"),
    linked("a;b", "url(#a;b)"),
    linked("a b", "url(#a%20b)"),
    linked("ö", r"url('#\f6')"),
    linked("other", "url('#g(1)') blue"),
]


@pytest.mark.parametrize("text", ADDRESSES)
def test_any_id_can_be_referred_to(text):
    assert mean_paint(last(text)[0].fill) == BLUE


@pytest.mark.parametrize(
    "sheet",
    [
        "g{" + "& & &{" * 40 + "fill:red" + "}" * 41,
        "@media all{" * 5000,
        "@media " + "(" * 5000,
        "@layer " + "a." * 100_000 + "a;",
        "g{" + "a{fill:red}" * 6000 + "}",
    ],
    ids=["doubling", "deep rules", "deep brackets", "deep layers", "many nested"],
)
def test_a_sheet_past_the_limits_is_refused(sheet):
    with pytest.raises(OvuleError, match="styles are past the limit"):
        read_svg(styled(sheet).encode())
