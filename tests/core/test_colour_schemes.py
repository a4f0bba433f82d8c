"""Lineages that wander between moods and grounds, and children of grey and random parents."""

from functools import cache
from importlib.resources import files
from itertools import combinations

import numpy as np
import pytest

from ovule.core import breed, edit, load, random_genomes, render
from ovule.core.breeding import BreedOptions, brood
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing, Ellipse, Oval, Page, Paint
from support.genomes import random_genome
from support.likeness import change, is_useful, small

LUMA = 0.299, 0.587, 0.114


def blot(paint, ground):
    shape = Ellipse(Oval(0, 0, 0.5, 0.7), Paint(*paint), name="body")
    return compile_drawing(Drawing(Page(-1, -1, 2, 2), (shape,), Paint(*ground)))


ICON, CANDY = blot((0, 0, 0), (1, 1, 1)), blot((1, 0.3, 0.6), (0.1, 0.05, 0.3))


def figure_and_ground(genome):
    picture, is_figure = small(genome), render(genome, 64, transparent=True)[..., 3] > 127
    return picture[is_figure], picture[~is_figure]


def saturation(pixels):
    """Of the more colourful pixels, as ink lines and bare paper have none."""
    return np.quantile(np.ptp(pixels, axis=-1), 0.75)


@cache
def wanderers():
    ends = []
    for number in range(30):
        genome = CANDY
        for generation in range(20):
            (genome,) = breed([genome], 1, seed=100 * number + generation)
        ends.append(figure_and_ground(genome))
    return ends


def test_blind_lineages_end_quiet_as_well_as_vivid():
    saturations = np.array([saturation(figure) for figure, _ in wanderers()])
    assert (saturations < 0.27).sum() >= 4
    assert (saturations > 0.4).sum() >= 4


def test_blind_lineages_end_on_light_grounds_as_well_as_dark_and_stand_out_from_them():
    grounds = np.array([(ground @ LUMA).mean() for _, ground in wanderers()])
    assert (grounds > 0.65).sum() >= 3
    assert (grounds < 0.3).sum() >= 3
    gaps = [np.linalg.norm(f - g.mean(axis=0), axis=1).mean() for f, g in wanderers()]
    assert min(gaps) > 0.2


@pytest.mark.parametrize(("parent", "pure"), [(ICON, 0), (CANDY, 1)], ids=["light", "dark"])
def test_one_child_in_48_swaps_light_and_dark_and_all_others_are_useful(parent, pure):
    children = brood([parent], BreedOptions(), 48, seed=0)
    (flipped,) = [each for each in children if not is_useful(small(parent), small(each.genome))]
    assert "light and dark" in flipped.kind
    figure, ground = (each @ LUMA for each in figure_and_ground(flipped.genome))
    assert abs(ground.mean() - pure) < 0.35
    assert abs(ground.mean() - figure.mean()) > 0.2


@pytest.mark.parametrize(
    "options", [{"strength": 0.2}, {"only": "shape"}, {"lock": ("background",)}, {"vary": "body"}]
)
def test_no_ground_is_swapped_against_the_options(options):
    for child in breed([CANDY], 48, seed=0, **options):
        assert np.median(figure_and_ground(child)[1] @ LUMA) < 0.5


def test_grounds_become_pure_black_and_pure_white():
    for parent, pure in ((CANDY, 0), (blot((0.7, 0.2, 0.1), (0.95, 0.9, 0.8)), 1)):
        children = breed([parent], 240, seed=0, only="colour")
        assert any((small(child)[0, 0] == pure).all() for child in children)


def test_ornament_on_a_quiet_picture_is_quiet():
    parent = blot((0.55, 0.5, 0.44), (0.93, 0.91, 0.87))
    children = [
        child.genome
        for child in brood([parent], BreedOptions(), 96, seed=0)
        if not any(word in child.kind for word in ("colour", "dark", "new", "style"))
    ]
    assert len(children) > 10
    assert max(np.ptp(small(child), axis=2).max() for child in children) < 0.25


@pytest.mark.parametrize("parent", [ICON, load(files("ovule.seeds") / "insect.svg")])
def test_most_children_of_a_grey_drawing_have_colour_and_some_stay_grey(parent):
    children = breed([parent], 48, seed=0)
    assert 24 <= sum(np.ptp(small(child), axis=2).max() > 0.1 for child in children) <= 43
    assert sum(child.colour == "grey" for child in children) >= 5


@pytest.mark.parametrize(
    ("parent", "options"),
    [
        (random_genome(0), {}),
        (ICON, {"only": "shape"}),
        (ICON, {"only": "body"}),
        (ICON, {"paper": True, "add_colour": False}),
        (edit.paint(ICON, "body", "#444444"), {"add_colour": False}),
    ],
)
def test_what_stays_grey(parent, options):
    assert {child.colour for child in breed([parent], seed=0, **options)} == {"grey"}


def test_a_random_networks_children_differ_even_from_far_off():
    for parent in random_genomes(12, seed=0):
        children = breed([parent], seed=0)
        blurs = [small(child).reshape(8, 8, 8, 8, 3).mean(axis=(1, 3)) for child in children]
        assert np.median([change(*pair) for pair in combinations(blurs, 2)]) > 0.55
