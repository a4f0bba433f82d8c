"""Text as outlines, against resvg. Only the DejaVu fonts are taken to be installed."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ovule.core import render
from ovule.core.drawing import fonts
from ovule.core.drawing.model import Group, Shape
from ovule.core.drawing.polygons import bounds
from ovule.core.drawing.svg import bidi
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.errors import OvuleError
from ovule.core.files.opening import open_file
from support.resvg import resvg_picture

DEJAVU = Path("/usr/share/fonts/truetype/dejavu")
FAULT = Path(__file__).parents[1] / "data" / "faults" / "shapes" / "text.svg"
TEXT = '<text x="10" y="60" {}>{}</text>'.format

pytestmark = pytest.mark.skipif(not DEJAVU.is_dir(), reason="needs the DejaVu fonts")


def svg(body):
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100" font-family="DejaVu Sans" '
        f'font-size="22"><rect width="200" height="100" fill="white"/>{body}</svg>'
    )


def read(body):
    return read_svg(svg(body).encode())


def outline(body):
    (shape,) = read(body).drawing.items
    return shape.geometry


@pytest.fixture
def installed(monkeypatch, tmp_path):
    """Makes the named DejaVu files the only fonts, beside a damaged one."""

    def forget():
        for cached in (fonts._by_name, fonts._families, fonts._font, fonts._family_with):
            cached.cache_clear()

    def install(*names):
        (tmp_path / "damaged.ttf").write_bytes(b"\0\1\0\0 not a font")
        (tmp_path / "folder.otf").mkdir()
        for name in names:
            shutil.copy(DEJAVU / f"DejaVu{name}.ttf", tmp_path)
        monkeypatch.setattr(fonts, "_FOLDERS", (str(tmp_path),))
        forget()

    yield install
    forget()


def share_out(text, folder, size=(400, 200)):
    """The pixels that are visibly unlike resvg's, as a share of those that it inks."""
    (path := folder / "text.svg").write_text(text, "utf-8")
    opened = open_file(path)
    ground = opened.reading.drawing.background
    expected = resvg_picture(text, *size, "white" if ground.red > 0.5 else "black")
    errors = abs(render(opened.genome, size, samples=4)[..., :3] / 255 - expected).max(axis=2)
    return (errors > 0.3).sum() / (abs(expected - expected[0, 0]).max(axis=2) > 0.3).sum()


CURVE = '<path id="p" d="M100 800Q1000 -200 1900 800" transform="translate(0 90)" fill="none"/>'
GRADIENT = '<linearGradient id="g"><stop stop-color="red"/><stop offset="1"/></linearGradient>'
LIKE_RESVG = {
    "kerning and ligatures": TEXT("", "AVATAR office"),
    "weights": TEXT('font-weight="bold"', 'Bold <tspan font-weight="normal">plain</tspan>'),
    "shorthand": TEXT('style="font:bold 30px DejaVu Serif"', "Serif"),
    "anchors": '<text x="100" y="30" text-anchor="middle">mid'
    '<tspan x="100" dy="1.2em" text-anchor="end">end</tspan>'
    '<tspan x="50%" dy="1.2em">two <tspan fill="red">red</tspan></tspan></text>',
    "lists": '<text x="10 50 90" y="40 60" dy="0 0 5 -10 10" dx="0,0,0,8">'
    'ab<tspan dx="4">cde</tspan>f</text>',
    "turns": TEXT('rotate="0 20 -30" letter-spacing="9"', "turned"),
    "spacing": TEXT('letter-spacing="3" word-spacing="11"', "a b c"),
    "spaces": TEXT("", '\n a \n <tspan> b </tspan> c <tspan visibility="hidden">y</tspan>d '),
    "kept spaces": TEXT('xml:space="preserve"', "  a   b\tc"),
    "baselines": "".join(
        f'<text x="{5 + 38 * index}" y="50" dominant-baseline="{name}">Hx</text>'
        for index, name in enumerate(("auto", "central", "hanging", "text-before-edge"))
    ),
    "shift": TEXT("", 'a<tspan baseline-shift="10" font-size="65%">b</tspan>c'),
    "Hebrew": TEXT("", "a שלום 12.5 עם b"),
    "Arabic": TEXT("", "مرحبا بالعالم"),
    "accents": TEXT('font-size="50"', "q\u0301x\u0308"),
    "paints": TEXT('font-size="50" fill="red" stroke="blue"', 'A<tspan stroke="none">g</tspan>8'),
    "overlaps": TEXT('font-size="70" fill-rule="evenodd" dx="0 -40"', "OO"),
    "gradient": GRADIENT + TEXT('font-size="50" fill="url(#g)"', 'A<tspan fill="blue">c</tspan>d'),
    "clip": '<clipPath id="c">' + TEXT('font-size="60" font-weight="bold"', "Clip") + "</clipPath>"
    '<circle cx="80" cy="50" r="50" fill="teal" clip-path="url(#c)"/>',
    "mask": '<mask id="m">' + TEXT('font-size="60" fill="white"', "Mask") + "</mask>"
    '<circle cx="80" cy="50" r="50" fill="teal" mask="url(#m)"/>',
    # In small units, as resvg measures along a path only to half of one.
    "path": CURVE + '<text text-anchor="middle" font-size="220" transform="scale(.1)">'
    '<textPath href="#p" startOffset="50%">On a curve</textPath></text>',
    "length": TEXT('textLength="180"', "wide"),
    "downwards": '<text x="100" y="5" writing-mode="tb">down</text>',
    "used": '<defs><text id="t" y="30">Use</text></defs><use href="#t" fill="red"/>'
    '<use href="#t" x="50" y="40" font-size="40"/>',
}


@pytest.mark.parametrize("name", LIKE_RESVG)
def test_text_is_drawn_as_resvg_draws_it(name, tmp_path):
    assert read(LIKE_RESVG[name]).notices == ()
    assert share_out(svg(LIKE_RESVG[name]), tmp_path) < 0.02


def test_a_word_on_a_badge(tmp_path):
    assert share_out(FAULT.read_text("utf-8"), tmp_path, (256, 256)) < 0.002


def test_a_text_is_one_part_named_after_its_words():
    lines = '<tspan x="5" y="20">Two</tspan><tspan x="5" y="50">lines</tspan>'
    plain, named, numbered, mixed = read(
        TEXT("", " &lt;b&gt;a &amp;\n b ")
        + TEXT('id="motto"', "Hi")
        + TEXT('id="text12-3"', lines)
        + TEXT("", 'One <tspan fill="red" opacity=".5">word</tspan>')
    ).drawing.items
    assert [(type(each), each.name) for each in (plain, named, numbered, mixed)] == [
        *((Shape, "<b>a & b"), (Shape, "motto"), (Shape, "Two lines"), (Group, "One word"))
    ]
    assert [(each.name, each.opacity) for each in mixed.items] == [("One", 1), ("word", 0.5)]


@pytest.mark.parametrize(
    ("attributes", "words", "same"),
    [
        ('font-family="serif"', "a", TEXT('font-family="DejaVu Serif"', "a")),
        ('font-family="monospace"', "a", TEXT("font-family=\"'dejavu sans mono', x\"", "a")),
        ('font-family="DejaVuSans-Bold"', "a", TEXT('font-weight="bolder"', "a")),
        ('font-weight="600"', "a", TEXT('font-weight="900"', "a")),
        ('font-weight="500"', "a", TEXT("", "a")),
        ('style="text-transform:capitalize"', "a bc", TEXT("", "A Bc")),
        ('direction="rtl" text-anchor="end"', "עם!", TEXT("", "!עם")),
        ("", 'a<title>b</title><tspan display="none">c</tspan>', TEXT("", "a")),
    ],
)
def test_ways_of_asking_for_the_same_letters(installed, attributes, words, same):
    installed("Sans", "Sans-Bold", "Serif", "SansMono")
    assert read(TEXT(attributes, words)).notices == ()
    np.testing.assert_allclose(
        *(np.concatenate(outline(each).polygons) for each in (TEXT(attributes, words), same))
    )


def test_bold_and_italic_are_made_up_for_a_family_without_them(installed):
    installed("Sans")
    plain, bold, italic = (
        bounds(outline(TEXT(each, "l")).polygons)
        for each in ("", 'font-weight="bold"', 'font-style="italic"')
    )
    assert 1.2 < bold.width / plain.width < 1.6
    assert italic.width == pytest.approx(plain.width + plain.height / 4, abs=0.05)


def test_an_underline_is_one_piece_under_all_the_letters():
    *letters, line = outline(TEXT('text-decoration="underline"', "a b c")).polygons
    assert len(letters) == len(outline(TEXT("", "a b c")).polygons)
    assert line[:, 0].min() == 10
    assert line[:, 0].max() > letters[-1][:, 0].max()
    assert line[:, 1].min() > 60


FACE = "<style>@font-face{font-family:'Own';src:url(data:font/woff2;base64,AAAA)}</style>"


@pytest.mark.parametrize(
    ("body", "notice"),
    [
        (
            TEXT('font-family="Nope, monospace"', "a") * 2,
            "Fonts that are not installed: Nope (set in DejaVu Sans Mono).",
        ),
        (TEXT('font-family="Georgia"', "a"), "Georgia (set in DejaVu Serif)"),
        (FACE + TEXT('font-family="Own"', "a"), "inside the file, which Ovule does not read: Own"),
        (TEXT('font-family="DejaVu Serif"', "a עם"), "lacks: “עם” (set in DejaVu Sans)"),
        (TEXT("", "a日本"), "no installed font has their outlines: “日本”"),
        (TEXT("", "日"), "“日”"),
        ("<flowRoot><flowPara>Flowed</flowPara></flowRoot>", "flowed text, not SVG: “Flowed”"),
        (TEXT("", '<textPath href="#gone">a</textPath>'), "not in the file: <textPath>"),
        (TEXT('dx="far"', "a"), 'dx="far"'),
        ("<style>text::first-letter{fill:red}</style>" + TEXT("", "a"), "text::first-letter"),
    ],
)
def test_what_differs_is_named(installed, body, notice):
    installed("Sans", "Serif", "SansMono")
    (found,) = read(body).notices
    assert notice in found


@pytest.mark.parametrize("attributes", ['dx="900"', 'fill="none"', 'font-size="0"'])
def test_text_that_does_not_show_is_no_part_and_needs_no_font(attributes):
    opened = read(TEXT(f'font-family="Nope" {attributes}', "a"))
    assert (opened.drawing.items, opened.notices) == ((), ())


def test_without_any_font_the_rest_of_the_drawing_opens(installed):
    installed()
    opened = read('<circle r="9"/>' + TEXT("", "Hi"))
    assert (len(opened.drawing.items), opened.skipped) == (1, ("“Hi”",))


def test_fonts_are_not_loaded_for_a_drawing_without_text():
    script = (
        "import sys; from ovule.core.drawing.svg.reader import read_svg;"
        "read_svg(b'<svg><circle r=\"5\"/></svg>'); sys.exit('uharfbuzz' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("text", "right_to_left", "shown"),
    [
        ("ab CD 1.5 EF gh", False, "ab FE 1.5 DC gh"),
        ("AB cd 12 EF!", True, "!FE cd 12 BA"),
        ("AB 50% CD.", False, "DC 50% BA."),
    ],
)
def test_mixed_directions(text, right_to_left, shown):
    hebrew = "".join(chr(ord(each) - 65 + 0x5D0) if each.isupper() else each for each in text)
    levels = bidi.levels(hebrew, right_to_left)
    assert "".join(bidi.from_the_left(list(zip(levels, text, strict=True)))) == shown


@pytest.mark.parametrize(
    "body",
    [
        TEXT("", "a" * 3_001),
        TEXT("", "a" * 100) * 31,
        TEXT("", "a" + "<tspan/>" * 20_000),
        TEXT(f'dx="{"1 " * 1_000_000}"', "a"),
    ],
    ids=["one text", "many texts", "spans", "positions"],
)
def test_too_much_text_is_refused(body):
    with pytest.raises(OvuleError, match="more than 3,000 letters"):
        read(body)


_NAMES = "x dy rotate font-size font-weight font-stretch font-family letter-spacing textLength "
_NAMES += "startOffset baseline-shift writing-mode direction text-decoration lengthAdjust"
_VALUES = ["0", "-5", "1e14", "1e-300", "50%", "2em", "1 2 3", ",", "tb", "rtl", "underline", ""]
_ATTRIBUTES = st.dictionaries(st.sampled_from(_NAMES.split()), st.sampled_from(_VALUES), max_size=4)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(_ATTRIBUTES, _ATTRIBUTES, st.text("a ע\u0301\u200d\u202e日1\n", max_size=5), st.booleans())
def test_odd_text_is_read_or_refused(outer, inner, words, on_path):
    outer, inner = (" ".join(f'{k}="{v}"' for k, v in each.items()) for each in (outer, inner))
    tag = "textPath" if on_path else "tspan"
    try:
        read(f'{CURVE}<text y="50" {outer}>{words}<{tag} href="#p" {inner}>{words}</{tag}></text>')
    except OvuleError as error:
        assert "\n" not in str(error)  # noqa: PT017


def test_a_label_from_draw_io_is_read_from_its_plain_twin_unless_that_is_cut_short():
    def label(twin):
        html = '<div xmlns="http://www.w3.org/1999/xhtml"> Two <b>words</b></div>'
        body = f"<switch><foreignObject>{html}</foreignObject>{TEXT('', twin)}</switch>"
        return read_svg(svg(body).encode())

    assert label("Two words") == read_svg(svg(TEXT("", "Two words")).encode())
    assert label("Two...").skipped == ("“Two words”",)


def test_fonts_are_found_for_a_user_who_has_no_home(monkeypatch):
    monkeypatch.setattr("os.path.expanduser", lambda path: path)  # As it does for such a user.
    fonts._by_name.cache_clear()
    assert fonts.any_installed()
