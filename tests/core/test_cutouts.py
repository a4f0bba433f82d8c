from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import OvuleError, breed, load, random_genomes, render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Drawing, Ellipse, Oval, Page, Paint
from ovule.core.rendering import View

OLD = Path(__file__).parents[1] / "fixtures" / "genomes-1"
SEEDS = files("ovule.seeds")


def disc(paint, ground):
    items = (Ellipse(Oval(50, 50, 31, 22, 20), paint, name="disc"),)
    return compile_drawing(Drawing(Page(0, 0, 100, 100), items, background=ground))


def premultiplied(rgba):
    return rgba[..., :3] * (rgba[..., 3:] / 255)


@pytest.mark.parametrize("samples", [1, 3])
@pytest.mark.parametrize("name", ["body", "fox", "butterfly"])
def test_over_its_own_background_a_figure_is_the_picture(name, samples):
    genome, view = load(SEEDS / f"{name}.svg"), View(0.1, -0.2, 1.3)
    ground = render(genome, 1, view=View(50, 50))[0, 0]
    figure = render(genome, (150, 101), samples, view, transparent=True)
    assert figure.shape == (101, 150, 4)
    assert figure.dtype == np.uint8
    assert {0, 255} <= set(figure[..., 3].flat)
    laid = np.rint(premultiplied(figure) + ground * (1 - figure[..., 3:] / 255))
    assert abs(laid - render(genome, (150, 101), samples, view)).max() <= 1


@pytest.mark.parametrize("samples", [1, 4])
def test_an_edge_has_the_figures_colour_and_none_of_the_grounds(samples):
    figure = render(disc(Paint(1, 0.4, 0), Paint(0, 0, 1)), 203, samples, transparent=True)
    alpha = figure[..., 3]
    assert ((alpha > 0) & (alpha < 255)).sum() > 20
    assert (figure[alpha > 0][:, :3] == (255, 102, 0)).all()
    assert not figure[alpha == 0].any()
    assert alpha.mean() / 255 == pytest.approx(np.pi * 0.31 * 0.22, rel=0.02)


@pytest.mark.parametrize("name", ["owl", "fish", "insect"])
def test_a_figure_keeps_its_colours_after_paper_mode(name):
    for child in breed([load(SEEDS / f"{name}.svg")], 12, seed=3, paper=True):
        figure = render(child, 96, transparent=True).astype(int)
        is_opaque = figure[..., 3] == 255
        assert abs(figure[..., :3] - render(child, 96))[is_opaque].max() <= 6


@pytest.mark.parametrize("weight", [0.5, 1.5])
def test_a_figure_keeps_its_outline_when_the_shares_do_not_add_up(weight):
    fish = load(SEEDS / "fish.svg")
    (ground,) = (node.id for node in fish.nodes if node.role == "ground")
    links = [replace(k, weight=weight) if k.target == ground else k for k in fish.links]
    before, after = (
        render(each, 96, transparent=True)[..., 3].astype(int)
        for each in (fish, replace(fish, links=tuple(links)))
    )
    assert abs(after - before).mean() < 1


def test_a_translucent_grey_part_keeps_its_opacity():
    figure = render(disc(Paint(0.2, 0.2, 0.2, 0.4), Paint(1, 1, 1)), 33, transparent=True)
    assert figure[16, 16].tolist() == [51, 51, 51, 102]


@pytest.mark.parametrize("name", ["owl-100", "flower-100", "body-and-network", "centipede-100"])
def test_the_parts_add_up_to_the_picture(name):
    genome = load(OLD / f"{name}.png")
    tops = [part.name for part in genome.parts if not part.module]
    cutouts = [render(genome, 96, 2, part=name) for name in tops]
    assert abs(sum(each[..., 3].astype(int) for each in cutouts) - 255).max() <= 2
    assert abs(sum(map(premultiplied, cutouts)) - render(genome, 96, 2)).max() <= 2


def test_rows_are_a_strip_of_the_whole():
    genome = load(SEEDS / "face.svg")
    whole = render(genome, 90, 2, part="background")
    assert (render(genome, 90, 2, rows=range(13, 59), part="background") == whole[13:59]).all()


def test_refusals():
    (network,) = random_genomes(1, seed=1)
    with pytest.raises(OvuleError, match="no background to remove"):
        render(network, 8, transparent=True)
    with pytest.raises(OvuleError, match="only drawings have parts"):
        render(network, 8, part="head")
    for name in ("hat", "", 3):
        with pytest.raises(OvuleError, match="no part called"):
            render(load(SEEDS / "face.svg"), 8, part=name)
