"""Morphs and loops, judged by their pixels."""

from importlib.resources import files
from itertools import pairwise

import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import load, render, render_many
from ovule.core.animation import morph
from ovule.core.animation.blending import blend
from ovule.core.animation.detours import late_blend, wipe
from ovule.core.breeding import BreedOptions, brood, random_genomes
from ovule.core.errors import OvuleError
from ovule.core.genome import Activation, Genome, Link, Node
from ovule.core.genome.validation import validated
from ovule.core.inspection.edits import with_activation
from ovule.core.parts.frames import framed
from ovule.core.parts.paints import in_colour
from support.genomes import random_genome
from support.outside import outside_files

SEEDS = sorted(p.name[:-4] for p in files("ovule.seeds").iterdir() if p.name.endswith(".svg"))
WISHES = BreedOptions(), BreedOptions(1.0, add_colour=True), BreedOptions(paper=True)


def seed(name):
    return load(files("ovule.seeds") / f"{name}.svg")


def pictures(genomes, size=96):
    return np.array(render_many(genomes, size)) / 255


def rms(difference):
    return np.sqrt(np.mean(difference**2))


def assert_smooth(start, end):
    frames = list(morph([start, end], 40))
    assert frames[0] is start
    assert frames[-1] is end
    shown = pictures(frames)
    assert max(rms(b - a) for a, b in pairwise(shown)) <= 0.4 * rms(shown[-1] - shown[0]) + 1e-3
    validated(frames[20])


def assert_children_are_reached_smoothly(parent):
    for options in WISHES:
        for child in brood([parent], options, 2, seed=5):
            assert_smooth(parent, child.genome)


@pytest.fixture
def drawn(tmp_path):
    def draw(shapes):
        path = tmp_path / "drawing.svg"
        path.write_text(
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 96 96">'
            f'<rect width="96" height="96"/>{shapes}</svg>'
        )
        return load(path)

    return draw


@pytest.mark.parametrize("name", SEEDS)
def test_no_step_from_a_seed_to_its_child_is_a_jump(name):
    assert_children_are_reached_smoothly(seed(name))


@pytest.mark.parametrize("path", outside_files("picbreeder/*.zip"))
def test_no_step_from_an_import_to_its_child_is_a_jump(path):
    assert_children_are_reached_smoothly(load(path))


def test_no_step_from_a_random_network_to_its_child_is_a_jump():
    for parent in random_genomes(2, seed=3):
        assert_children_are_reached_smoothly(parent)


@pytest.mark.parametrize("activation", Activation)
def test_an_edited_activation_is_reached_smoothly(activation):
    face = seed("face")
    nodes = [replace(n, activation=activation) if n.id == "head:u" else n for n in face.nodes]
    assert_smooth(face, replace(face, nodes=tuple(nodes)))


@pytest.mark.parametrize("colour", ["grey", "rgb", "hsb"])
def test_structure_that_changes_nothing_changes_nothing_on_the_way(colour):
    plain = random_genome(4, colour=colour)
    shown = pictures(morph([plain, in_colour(framed(plain))], 7))
    assert abs(shown - shown[0]).max() < 3 / 255


@pytest.mark.parametrize("route", [blend, late_blend, wipe])
@pytest.mark.parametrize("number", range(6))
def test_every_route_joins_networks_that_use_the_same_ids_differently(route, number):
    start = random_genome(number)
    end = random_genome(number + 50, colour=("grey", "rgb", "hsb")[number % 3])
    way = route(start, end)
    validated(way(0.5))
    assert rms(pictures([way(0), way(1)]) - pictures([start, end])) < 0.01


def test_networks_whose_union_has_a_cycle():
    def chain(first, second):
        nodes = Node("a", Activation.SIN), Node("b", Activation.TANH), Node("ink", Activation.ABS)
        links = Link("x", first, 3), Link(first, second, 2), Link(second, "ink", 1)
        return Genome(nodes, links, ("ink",))

    assert_smooth(chain("a", "b"), chain("b", "a"))


@pytest.mark.parametrize("name", ["sun", "moon"], ids=["relatives", "strangers"])
def test_an_ellipse_travels_rather_than_fades(drawn, name):
    start = drawn('<circle id="sun" cx="20" cy="48" r="10" fill="#f80"/>')
    end = drawn(f'<circle id="{name}" cx="76" cy="48" r="10" fill="#f08"/>')
    reds = pictures(morph([start, end], 41))[..., 0]
    areas = (reds > 0.9).sum(axis=(1, 2))
    places = [np.nonzero(red > 0.9)[1].mean() for red in reds]
    assert areas == pytest.approx(np.pi * 100, rel=0.1)
    assert places == sorted(places)
    assert places[20] == pytest.approx(47.5, abs=4)


def test_a_half_turn_keeps_an_ellipse_its_size(drawn):
    start = drawn('<ellipse id="a" cx="48" cy="48" rx="30" ry="8" fill="#fff"/>')
    links = [
        replace(link, weight=-link.weight) if link.target in ("a:u", "a:v") else link
        for link in start.links
    ]
    middle = blend(start, replace(start, links=tuple(links)))(0.5)
    assert pictures([middle])[..., 0].sum() == pytest.approx(np.pi * 240, rel=0.05)


def test_an_ellipse_without_a_partner_shrinks(drawn):
    start = drawn('<circle id="a" cx="48" cy="48" r="30" fill="#fff"/>')
    blank = Genome((Node("ink", Activation.IDENTITY),), (), ("ink",))
    middle = pictures(morph([start, blank], 3))[1, ..., 0]
    assert middle[48, 48] == 1
    assert 0.2 < middle.sum() / (np.pi * 900) < 0.8


def test_any_two_pictures_leave_and_arrive_without_a_jump():
    genomes = [*map(seed, SEEDS), *random_genomes(2, seed=1), random_genome(2, colour="hsb")]
    for start, end in pairwise(genomes):
        film = morph([start, end], 2000)
        shown = pictures([film[0], film[1], film[-2], film[-1]])
        assert max(rms(shown[1] - shown[0]), rms(shown[3] - shown[2])) < 0.02
        validated(film[1000])


@pytest.mark.parametrize(("count", "frames"), [(3, 3), (5, 40), (5000, 30), (2, 2)])
def test_a_lineage_shows_as_many_of_its_pictures_as_fit_in_order(count, frames):
    face = seed("face")
    lineage = [replace(face) for _ in range(count)]
    places = {id(genome): place for place, genome in enumerate(lineage)}
    film = list(morph(lineage, frames))
    met = [places[id(frame)] for frame in film if id(frame) in places]
    assert (len(film), len(met)) == (frames, min(count, frames))
    assert (film[0] is lineage[0], film[-1] is lineage[-1]) == (True, True)
    assert met == sorted(set(met))


@pytest.mark.parametrize(("count", "frames"), [(1, 10), (2, 1), (2, 2001)])
def test_impossible_morphs_are_refused(count, frames):
    with pytest.raises(OvuleError):
        morph([seed("face")] * count, frames)


def test_a_cross_of_strangers_is_reached_smoothly_from_either_parent():
    parents = [seed("owl"), seed("fish")]
    for child in brood(parents, BreedOptions(), 2, seed=1):
        for parent in parents:
            assert_smooth(parent, child.genome)


def test_a_blend_reaches_a_channel_with_another_activation():
    owl = seed("owl")
    edited = with_activation(owl, owl.outputs[0], Activation.SQUARE)
    for start, end in ((owl, edited), (edited, owl)):
        way = blend(start, end)
        assert abs(pictures([way(0), way(1)]) - pictures([start, end])).max() < 0.01


@pytest.mark.parametrize("part", [None, "body"])
def test_a_wipe_between_drawings_can_be_cut_out(part):
    ends = seed("owl"), seed("fish")
    way = wipe(*ends)
    for share, end in enumerate(ends):
        frame, goal = (render(it, 64, transparent=True, part=part) for it in (way(share), end))
        assert abs(frame.astype(int) - goal)[..., 3].max() <= 1
    halfway = render(way(0.5), 64, transparent=True, part=part).astype(int)
    solid = halfway[..., 3] == 255
    assert solid.any()
    assert halfway[0, :, 3].max() == 0
    assert abs(halfway[..., :3] - render(way(0.5), 64))[solid].max() <= 1
