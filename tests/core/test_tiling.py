"""Tiles join up, and keep their figure."""

from functools import cache
from importlib.resources import files

import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import breed, load, random_genomes, render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing, Ellipse, Oval, Page, Paint
from ovule.core.genome import Link
from ovule.core.genome.validation import validated
from ovule.core.rendering import View
from ovule.core.tiling import repeat_frame, tiled

SIDE = 120
NAMES = ["owl", "sailboat", "flower", "fish", "network"]


@cache
def picture(name):
    if name == "network":
        return random_genomes(1, 2)[0]
    genome = load(files("ovule.seeds") / f"{name}.svg")
    for generation in range(8):
        (genome,) = breed([genome], 1, seed=generation, only="colour")
    return genome


def pixels(genome, size, view=View(), **options):  # noqa: B008
    return render(genome, size, 2, view, **options).astype(int)


@pytest.mark.parametrize("half_drop", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_copies_of_the_file_side_by_side_are_the_repeat_itself(name, half_drop):
    view = View(0.05, -0.03, 0.9)
    repeat = tiled(picture(name), 4 / 3, view, half_drop)
    (width, height), view = repeat_frame((SIDE, 90), view, half_drop)
    tile = pixels(repeat, (width, height), view)
    sheet = pixels(repeat, (3 * width, 3 * height), view._replace(zoom=view.zoom / 3))
    assert abs(sheet - np.tile(tile, (3, 3, 1))).mean() < 0.1
    for rows in (tile, tile.swapaxes(0, 1)):
        beside = abs(rows[1] - rows[0]).mean() + abs(rows[-1] - rows[-2]).mean()
        assert abs(rows[0] - rows[-1]).mean() <= beside + 0.05
    if half_drop:
        assert abs(np.roll(tile, (45, SIDE), (0, 1)) - tile).mean() < 0.1


@pytest.mark.parametrize("name", NAMES)
def test_the_middle_stays_as_it_was(name):
    repeat = validated(tiled(picture(name), 1))
    assert abs(pixels(repeat, SIDE) - pixels(picture(name), SIDE))[31:-31, 31:-31].max() <= 2


def test_a_figure_that_overhangs_its_page_comes_back_whole_on_the_other_side():
    ball = Ellipse(Oval(0.85, -0.9, 0.4, 0.35), Paint(1, 0, 0), name="ball")
    genome = compile_drawing(Drawing(Page(-1, -1, 2, 2), (ball,), Paint(0, 0, 0.3)))
    whole = pixels(genome, SIDE, View(1, -1), transparent=True)[..., 3]
    repeat = tiled(genome, 1)
    for options in ({"transparent": True}, {"part": "ball"}):
        tile = pixels(repeat, SIDE, **options)[..., 3]
        assert abs(np.roll(tile, (SIDE // 2, SIDE // 2), (0, 1)) - whole).mean() < 0.2


def test_a_tile_keeps_to_its_palette():
    (genome,) = breed([picture("owl")], 1, seed=0, palette=["#000", "#f00"])
    assert pixels(tiled(genome, 1), SIDE)[..., 1:].max() <= 1


def test_a_woodcut_loses_the_border_that_would_draw_a_grid():
    def darkest_line(image):
        return min((image.max(axis=2) < 70).mean(axis=axis).max() for axis in (0, 1))

    genome = load(files("ovule.seeds") / "butterfly.svg")
    children = breed([genome], 6, seed=1, style="woodcut")
    framed = [each for each in children if np.median(pixels(each, SIDE)[8:-8, 8]) > 150]
    assert framed
    for child in framed:
        assert darkest_line(pixels(child, SIDE)) > 0.95
        assert darkest_line(pixels(tiled(child, 1), SIDE)) < 0.8


@pytest.mark.parametrize("source", ["x", "d", "bias"])
def test_an_input_that_is_linked_straight_to_a_colour_repeats_too(source):
    plain = load(files("ovule.seeds") / "owl.svg")
    genome = replace(plain, links=(*plain.links, Link(source, "red", -0.6)))
    repeat = validated(tiled(genome, 1.0))
    middle = View(zoom=3)
    wanted = pixels(genome, 32, middle)
    assert abs(wanted - pixels(plain, 32, middle)).mean() > 2
    for view in middle, middle._replace(x=2):
        assert abs(pixels(repeat, 32, view) - wanted).mean() < 0.5


def test_art_that_ends_with_the_page_shows_no_ground_at_the_seams(tmp_path):
    (path := tmp_path / "flag.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 6">'
        '<path fill="#f00" d="M0 0h9v2H0z"/><path fill="#00f" d="M0 2h9v4H0z"/></svg>'
    )
    tile = pixels(tiled(load(path), 1.5), (SIDE, 80))
    assert tile[..., 1].max() <= 1  # The ground is white, and neither band has any green.
    assert abs(tile[0] - tile[-1]).max() < 40
