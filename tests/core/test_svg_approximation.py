"""Shapes that are no ellipses, traced and compared with an independent renderer's picture."""

import subprocess
import sys

import numpy as np
import pytest

from ovule.app.cli import main
from ovule.core import breed, load, render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import approximation
from ovule.core.drawing.model import BLACK, WHITE, Oval, Paint, shapes_in, walk
from ovule.core.drawing.svg.reader import read_svg
from ovule.core.drawing.svg.writer import write_svg
from ovule.core.errors import OvuleError
from tests.support.outside import outside_files
from tests.support.resvg import overlap, resvg_picture

ARROW = '<path id="arrow" d="M50 8L90 50H65V92H35V50H10z" {}/>'.format
WINDOW = '<path fill-rule="evenodd" d="M15 15H85V85H15zM35 35H65V65H35z" {}/>'.format
DOT = '<circle cx="50" cy="50" r="12" {}/>'.format
NIGHT = '<rect width="100" height="100"/>'
ROW = 'data-repeat="x" data-spacing="0.2" data-count="1000" stroke="red"'


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>'


def read(body, **options):
    return read_svg(svg(body).encode(), **options)


def picture(drawing):
    return render(compile_drawing(drawing), 200) / 255


BODIES = {
    "icon": ARROW(""),
    "hole over an ellipse": DOT('fill="red"') + WINDOW('fill="navy"'),
    "hole over a shape": ARROW('fill="red"') + WINDOW('fill="navy"'),
    "translucent": DOT('fill="red"') + ARROW('fill="blue" fill-opacity=".7" opacity=".7"'),
    "under an ellipse": ARROW('fill="green"') + DOT('fill="gold"'),
    "outlined": ARROW('fill="gold" stroke="navy" stroke-width="6" stroke-linejoin="round"'),
    "line": '<path d="M20 20L80 70" stroke="red" stroke-width="14" stroke-linecap="round"/>',
    "clipped": '<clipPath id="c"><rect width="50" height="99"/></clipPath>'
    + ARROW('clip-path="url(#c)"'),
    "vast": '<path d="M-9000 -9000L9000 9000H-9000z"/>',
    "veiled": ARROW("") + '<rect width="100" height="100" fill="red" opacity=".4"/>',
}


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_the_seed_looks_like_the_file_and_is_saved_as_it_is(body):
    reading = read(body)
    ours, expected = picture(reading.drawing), resvg_picture(svg(body), 200)
    wrong = abs(ours - expected).max(axis=2) > 0.25
    assert wrong.sum() < 0.07 * (abs(expected - expected[0, -1]).max(axis=2) > 0.25).sum()
    assert reading.notices[0].startswith("Approximated")
    assert not reading.skipped
    reopened = read_svg(write_svg(reading.drawing))
    assert not reopened.notices
    assert abs(picture(reopened.drawing) - ours).max() < 0.02


def test_a_shape_is_one_named_module_with_mirrored_parts_and_ellipses_stay_exact():
    reading = read(ARROW("") + DOT(""))
    arrow, dot = reading.drawing.items
    assert (arrow.name, dot.geometry) == ("arrow", Oval(50, 50, 12, 12))
    assert any(each.regularity.mirror == "x" for each in walk(arrow.items))
    assert len(shapes_in([arrow])) <= 32
    assert reading.notices == ("Approximated by ellipses: arrow.",)


def test_annotations_apply():
    wedge = '<path d="M5 10L45 30L20 90z" {}/>'.format
    ours = picture(read(wedge('data-mirror="x"')).drawing)
    expected = resvg_picture(svg(wedge("") + wedge('transform="matrix(-1 0 0 1 100 0)"')), 200)
    assert overlap(ours[..., 0] < 0.5, expected[..., 0] < 0.5) > 0.93


def test_a_white_icon_gets_a_black_page():
    assert read(ARROW('fill="white"')).drawing.background == BLACK
    assert read(ARROW("")).drawing.background == WHITE


def test_only_true_ellipses_are_marks():
    body = NIGHT + DOT('fill="white"') + ARROW('fill="red"')
    assert not read(body).has_marks
    reading = read(body + '<circle cx="9" cy="9" r="4" fill="red"/>', marks="on")
    _, arrow, mark = reading.drawing.items
    assert {each.fill for each in shapes_in([arrow])} == {Paint(1, 0, 0)}
    assert (mark.fill, mark.regularity.mirror) == (WHITE, "x")


def test_a_hairline_is_named_and_left_out():
    reading = read(ARROW('fill="none" stroke="red" stroke-width=".3"'))
    assert (reading.drawing.items, reading.skipped) == ((), ("arrow",))


def test_traced_ellipses_stay_within_the_limit():
    assert len(shapes_in(read(ARROW("") * 3 + DOT("") * 995).drawing.items)) <= 1000


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (DOT("") * 1000, "1,000 ellipses"),
        (DOT('data-radial="1001"'), "1,000 copies"),
        (DOT(ROW).replace("12", "40") * 10, "20,000"),
    ],
    ids=["ellipses", "copies", "genes"],
)
def test_refusals_come_before_any_tracing(rest, cause, tmp_path, monkeypatch):
    monkeypatch.delattr(approximation, "_Tracing")
    (path := tmp_path / "a.svg").write_text(svg(ARROW("") + rest))
    with pytest.raises(OvuleError, match=cause):
        load(path)


def test_plain_drawings_do_not_import_numba():
    code = (
        "import sys; from ovule.core.drawing.svg.reader import read_svg;"
        f"read_svg({svg(NIGHT + DOT('')).encode()!r}); sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(("choice", "word"), [("skip", "Left out"), ("approximate", "Approx")])
def test_the_command_line_has_the_choice(choice, word, tmp_path, capsys):
    (path := tmp_path / "a.svg").write_text(svg(ARROW("") + DOT("")))
    assert main(["compile", str(path), "-o", str(tmp_path / "a.json"), "--shapes", choice]) == 0
    assert word in capsys.readouterr().err


@pytest.mark.parametrize("path", outside_files("silhouettes/*.svg"))
def test_icons_open_and_breed(path):
    genome = load(path)
    side = 512 if genome.aspect < 1 else 576
    expected = resvg_picture(path.read_text(), side)[..., 0] < 0.5
    top, left = (side - np.array(expected.shape)) // 2
    ours = render(genome, side)[top : side - top, left : side - left, 0] < 128
    assert overlap(ours, expected) >= 0.95
    assert len(breed([genome], count=3, seed=1)) == 3
