"""Brushed regions and symmetry, judged by the pixels of pictures and of their broods."""

import math
from pathlib import Path
from random import Random

import numpy as np
import pytest

from ovule.core import OvuleError, breed, load, random_genomes, render
from ovule.core.drawing import Ellipse, Oval, Paint, Shape
from ovule.core.drawing.model import Pen
from ovule.core.drawing.outlines import Outline, Subpath
from ovule.core.edit.adding import add_shapes
from ovule.core.edit.painting import paint_at, recolour
from ovule.core.edit.regions import FEATHER, add_region
from ovule.core.edit.symmetry import symmetrise
from ovule.core.genome import BIAS, Activation, Genome, Link, Node
from ovule.core.genome.validation import validated
from ovule.core.rendering import evaluate, inputs_at, prepare
from tests.support.genomes import random_genome
from tests.support.outside import outside_files

OLD = Path(__file__).parents[1] / "fixtures" / "genomes-1"
SIDE = 96
X, Y = np.meshgrid(*[(2 * np.arange(SIDE) + 1) / SIDE - 1] * 2)


def networks():
    return [*random_genomes(2, seed=7), load(OLD / "network-60.png"), random_genome(5, 20, "hsb")]


def pixels(genome, **options):
    assert validated(genome) == genome
    return render(genome, SIDE, **options).astype(int)


def stroke(x, y, length=0.4, radius=0.2):
    """A level brush stroke, and how far outside it each pixel is."""
    line = Subpath.straight([(x, y), (x + length, y)], closed=False)
    shape = Shape(Outline((line,)), None, Paint(1, 1, 1), 2 * radius, pen=Pen("round", "round"))
    return shape, np.hypot(X - np.clip(X, x, x + length), Y - y) - radius


@pytest.mark.parametrize("radius", [0.015, 0.2, 3])
def test_a_region_covers_its_stroke_and_changes_no_pixel(radius):
    shape, outside = stroke(-0.5, 0.2, radius=radius)
    for genome in networks():
        brushed = add_region(genome, shape)
        assert [part.name for part in brushed.parts] == ["background", "region"]
        assert (brushed.colour == "grey") == (genome.colour == "grey")
        assert abs(pixels(brushed) - pixels(genome)).max() <= 1
        alpha = pixels(brushed, part="region")[..., 3]
        assert (alpha[outside <= 0] == 255).all()
        assert not alpha[outside > FEATHER].any()
        assert abs(np.diff(alpha, axis=0)).max() < 64


@pytest.mark.parametrize("option", ["lock", "vary"])
@pytest.mark.parametrize("index", range(4))
def test_a_lively_brood_leaves_what_is_held_as_it_is(index, option):
    shape, outside = stroke(-0.5, 0.2, radius=0.3)
    held, free = (outside <= 0, outside > FEATHER)[:: 1 if option == "lock" else -1]
    first = genome = add_region(networks()[index], shape)
    for seed in range(3):
        children = breed([genome], 8, seed=seed, **{option: "region"})
        assert max(abs(pixels(child) - pixels(first))[held].max() for child in children) <= 1
        assert (
            np.median([abs(pixels(child) - pixels(genome))[free].mean() for child in children]) > 4
        )
        genome = children[0]


@pytest.mark.parametrize("path", outside_files("picbreeder/*.xml"))
def test_picbreeders_pictures_keep_a_region_or_vary_only_that(path):
    (shape, outside), original = stroke(-0.3, -0.1, radius=0.3), load(path)
    genome = add_region(original, shape)
    for options, held in (
        ({"lock": "region"}, outside <= 0),
        ({"vary": "region"}, outside > FEATHER),
    ):
        changes = [abs(pixels(c) - pixels(original)) for c in breed([genome], 6, seed=1, **options)]
        assert max(each[held].max() for each in changes) <= 1
        assert np.median([each[~held].mean() for each in changes]) > 4


def test_a_later_region_decides_over_an_earlier_one():
    (wide, beyond_wide), (dab, beyond_dab) = stroke(-0.5, 0, 1, 0.5), stroke(0.2, 0, 0.1, 0.15)
    genome = add_region(add_region(networks()[2], wide), dab)
    for options, held in (
        ({"vary": "region"}, (beyond_wide > FEATHER) | (beyond_dab <= 0)),
        ({"vary": "region 2"}, beyond_dab > FEATHER),
        ({"lock": "region"}, (beyond_wide <= 0) & (beyond_dab > FEATHER)),
        ({"lock": "background"}, beyond_wide > FEATHER),
    ):
        changes = [abs(pixels(c) - pixels(genome)) for c in breed([genome], 6, seed=1, **options)]
        assert max(each[held].max() for each in changes) <= 1
        assert np.median([each.max() for each in changes]) > 30


def test_region_upon_region_adds_no_more_genes_than_the_first_few():
    genome, rng, sizes = networks()[2], Random(1), []
    for seed in range(10):
        brushed = add_region(genome, stroke(rng.uniform(-0.6, 0.2), rng.uniform(-0.4, 0.4))[0])
        assert abs(pixels(brushed) - pixels(genome)).max() <= 1
        sizes.append(len(brushed.nodes) - len(genome.nodes))
        (genome,) = breed([brushed], 1, seed=seed, vary=brushed.parts[-1].name, only="colour")
    assert max(sizes) < 4 * sizes[0]


def test_a_region_lies_beneath_drawn_parts_and_is_recoloured_with_the_rest():
    genome = add_shapes(networks()[0], [Ellipse(Oval(-0.3, 0.2, 0.2, 0.2), Paint(1, 0, 0, 0.5))])
    brushed = add_region(genome, stroke(-0.5, 0.2)[0])
    assert abs(pixels(brushed) - pixels(genome)).max() <= 1
    plain, both = (recolour(each, paint_at(each, 0.6, 0.6), "gold") for each in (genome, brushed))
    assert abs(pixels(plain) - pixels(both)).max() <= 1


def test_regions_that_make_no_sense_are_refused():
    with pytest.raises(OvuleError, match="covers nothing"):
        add_region(networks()[0], stroke(5, 5)[0])
    with pytest.raises(OvuleError, match="lock or vary its parts"):
        add_region(load(OLD / "owl-100.png"), stroke(0, 0)[0])
    with pytest.raises(OvuleError, match="needs a name"):
        add_region(networks()[0], stroke(0, 0)[0], " ")


def lopsided():
    inputs = {"x": 2.0, "y": -1.3, "d": 1.7, "angle": 0.6, BIAS: 0.4}
    links = tuple(Link(source, "ink", weight) for source, weight in inputs.items())
    return Genome((Node("ink", Activation.SIN),), links, ("ink",))


def values(genome, x, y):
    return evaluate(prepare(genome), inputs_at(x, y))


@pytest.mark.parametrize(
    ("kind", "x", "y"),
    [("left", -abs(X), Y), ("right", abs(X), Y), ("top", X, -abs(Y)), ("bottom", X, abs(Y))],
    ids=["left", "right", "top", "bottom"],
)
def test_the_kept_half_is_mirrored(kind, x, y):
    assert values(symmetrise(lopsided(), kind), X, Y) == pytest.approx(
        values(lopsided(), x, y), abs=1e-4
    )


@pytest.mark.parametrize("count", [2, 3, 4, 5, 8, 13])
def test_a_kaleidoscope_repeats_the_wedge_from_straight_up(count):
    sector = math.tau / count
    turn = abs((np.arctan2(X, -Y) + sector / 2) % sector - sector / 2)
    x, y = np.hypot(X, Y) * np.sin(turn), -np.hypot(X, Y) * np.cos(turn)
    assert values(symmetrise(lopsided(), count), X, Y) == pytest.approx(
        values(lopsided(), x, y), abs=1e-4
    )


@pytest.mark.parametrize(("kind", "flip"), [("left", np.fliplr), (4, np.rot90)])
def test_breeding_keeps_the_symmetry(kind, flip):
    genome = symmetrise(networks()[2], kind)
    for seed in range(4):
        children = breed([genome], 8, seed=seed)
        for child in children:
            assert abs(pixels(child) - flip(pixels(child))).mean() < 1
        genome = children[-1]


@pytest.mark.parametrize("kind", ["up", 1, 0, 1000, 2.5, None, True])
def test_an_unknown_symmetry_is_refused(kind):
    with pytest.raises(OvuleError, match="symmetry keeps"):
        symmetrise(lopsided(), kind)
