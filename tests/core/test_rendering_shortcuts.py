"""Sharing, fitting and mirroring save work, and must not show."""

from importlib.resources import files
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import breed, load
from ovule.core.genome import Activation, Genome, Link, Node
from ovule.core.rendering import View, jobs, prepare, probe, render, render_many
from ovule.core.rendering.merging import tape_of
from ovule.core.rendering.tape import BIAS
from support import reference
from support.genomes import random_genome
from support.outside import outside_files

COLOURS = "grey", "rgb", "hsb"


def share_within_2(genome, size, samples=1):
    width, height = size
    fine = reference.picture(genome, width * samples, height * samples)
    expected = fine.reshape(height, samples, width, samples, 3).mean(axis=(1, 3))
    return (abs(render(genome, size, samples) - 255 * expected) <= 2).mean()


def chain(*layers):
    """Each layer is an activation, the weight from the one before (at first x), and a bias."""
    names = ["x", *map(str, range(len(layers)))]
    nodes = [Node(name, Activation(it[0])) for name, it in zip(names[1:], layers, strict=True)]
    links = []
    for at, (_, weight, bias) in enumerate(layers):
        links += [Link(names[at], names[at + 1], weight), Link("bias", names[at + 1], bias)]
    return Genome(tuple(nodes), tuple(links), (names[-1],))


def test_siblings_share_steps_and_are_painted_as_they_are_alone():
    parents = [load(files("ovule.seeds") / "fox.svg"), random_genome(1, 20), random_genome(2, 9)]
    broods = [breed([parent], 12, seed=1) for parent in parents]
    programs = [prepare(child) for child in broods[0]]
    assert len(tape_of(programs, BIAS).steps) < 0.7 * sum(len(it.steps) for it in programs)
    mixed = [child for triple in zip(*broods, strict=True) for child in triple] + parents * 2
    for size, samples in ((250, 220), 1), ((210, 70), 2):
        alone = [render(each, size, samples) for each in mixed]
        assert np.array_equal(render_many(mixed, size, samples), alone)


@pytest.mark.parametrize(("scale", "samples"), [(0.7, 2), (1.5, 3), (3, 2)])
def test_fitted_tiles_match_float64(scale, samples):
    for seed in range(15):
        genome = random_genome(seed, 12, COLOURS[seed % 3], scale)
        assert share_within_2(genome, (300, 60)) >= 0.999
        assert share_within_2(genome, (210, 37), samples) >= 0.999


@pytest.mark.parametrize(
    "layers",
    [
        [("gaussian", 300, 0)],
        [("sigmoid", 400, 0), ("gaussian", 3, 0)],
        [("abs", 1, 0), ("gaussian", 300, 0)],
        [("square", 1, 0), ("gaussian", 1e5, 0)],
        [("abs", 1, 0), ("relu", -200, 1)],
        [("gaussian", 30, 0), ("gaussian", 60, -60)],
        [("cos", 2, 200 * np.pi), ("gaussian", 1e5, -1e5)],
        [("saw", 0.02, 0.5)],
        [("square", 100, 0), ("abs", -1, 0.5), ("identity", 0.4, 0.5)],
    ],
)
def test_a_thin_line_does_not_slip_between_the_points(layers):
    (activation, weight, bias), *rest = layers
    for column in range(160, 176):  # Every place in a tile.
        x = (column + 0.6) / 128 - 1
        genome = chain((activation, weight, bias - weight * x), *rest)
        expected = 255 * reference.picture(genome, 256, 16)
        assert abs(render(genome, (256, 16)) - expected).max() <= 4


@pytest.mark.parametrize(
    "layers",
    [
        [("signed_gaussian", 23, 2.6), ("gaussian", 1.1, 0.4), ("gaussian", 2.4, 0.1)],
        [("tanh", 25, -0.3), ("gaussian", 3.9, 1.7), ("gaussian", 3.8, 1.1)],
        [("sin", 44, 1.2), ("sin", 1.4, 0.2), ("identity", 0.39, 0.5)],
        [("sin", 30, 2.9), ("sin", 2.3, 1.7), ("identity", 0.36, 0.5)],
    ],
)
def test_stripes_whose_last_two_coefficients_are_small_by_chance_are_not_smoothed(layers):
    assert share_within_2(chain(*layers), (256, 16)) == 1


def test_a_thumbnail_is_computed_in_full_however_many_samples_it_has(monkeypatch):
    monkeypatch.setattr(jobs, "bases", pytest.fail)
    render(random_genome(0), 200, 4)


@pytest.mark.parametrize("weight", [0.002, 0.003, 0.005])
def test_a_faint_jump_of_the_angle_is_not_smoothed_over(weight):
    links = Link("angle", "out", weight), Link("bias", "out", 0.5)
    genome = Genome((Node("out", Activation.IDENTITY),), links, ("out",))
    assert share_within_2(genome, (211, 205)) == share_within_2(genome, (208, 112), 2) == 1
    siblings = [genome, *[random_genome(seed, 4) for seed in range(9)]]
    assert np.array_equal(render_many(siblings, 211), [render(each, 211) for each in siblings])


def test_a_crease_through_the_middle_of_a_tile_is_not_smoothed_over():
    nodes = Node("crease", Activation.ABS), Node("out", Activation.IDENTITY)
    links = Link("x", "crease", 1), Link("y", "crease", -1), Link("crease", "out", 1.2)
    genome = Genome(nodes, (*links, Link("bias", "out", 0.1)), ("out",))
    assert abs(render(genome, 224) - 255 * reference.picture(genome, 224)).max() <= 1


@pytest.mark.parametrize(("source", "gain", "beside"), [("y", 1, 1e13), ("x", 1e13, 1e-13)])
def test_a_weight_that_another_dwarfs_can_still_break_the_symmetry(source, gain, beside):
    nodes = Node("half", Activation.RELU), Node("out", Activation.TANH)
    other = Link("x" if source == "y" else "y", "out", 1)
    links = Link(source, "half", gain), Link("half", "out", beside), other, Link("bias", "out", 0.3)
    assert share_within_2(Genome(nodes, links, ("out",)), (40, 40)) == 1


@pytest.mark.parametrize("width", [1, 2, 31, 32, 33, 97, 130])
def test_only_what_is_symmetric_is_mirrored(width):
    for first in Activation:
        for last in "identity", "gaussian", "relu":
            genome = chain((first, 1.3, 0), (last, 0.7, 0), ("identity", 0.3, 0.5))
            assert share_within_2(genome, (width, 9)) == 1
    even = chain(("abs", 1, 0))
    assert render(even, (width, 1), view=View(0.5))[0, :, 0].argmin() <= width / 4 + 1


def test_a_product_of_two_odd_factors_is_even_and_of_three_is_not():
    nodes = (
        Node("a", Activation.SIN),
        Node("b", Activation.TANH),
        Node("out", Activation.RELU, "product"),
    )
    links = Link("x", "a", 2), Link("x", "b", 3), Link("a", "out", 1), Link("b", "out", 1)
    for more in (), (Link("x", "out", 1),), (Link("angle", "out", 0.3),):
        assert share_within_2(Genome(nodes, links + more, ("out",)), (70, 40)) == 1


def folded(seed):
    """Mostly sums, products and corners of a few others, between masks: much to fold away."""
    rng, names, nodes, links = Random(seed), ["bias", "x", "y"], [], []
    for name in map(str, range(24)):
        activation = rng.choice(["identity"] * 4 + ["positive_tanh"] * 2 + ["abs", "relu", "sin"])
        gain = 300 if activation == "positive_tanh" else 1
        combine = "product" if gain == 1 and rng.random() < 0.4 else "sum"
        nodes.append(Node(name, Activation(activation), combine))
        for source in sorted({rng.choice(names), *rng.sample(names[-4:], rng.randint(1, 2))}):
            links.append(Link(source, name, gain * rng.choice([1, -1, rng.uniform(-2, 2)])))
        names.append(name)
    return Genome(tuple(nodes), tuple(links), tuple(names[-3:]), colour="rgb")


def test_what_is_linear_in_a_part_is_folded_without_error():
    genomes = [folded(seed) for seed in range(60)]
    for genome in genomes:
        planes = probe(prepare(genome), "rgb", (150, 90)).transpose(1, 2, 0)
        assert (abs(planes - reference.picture(genome, 150, 90)) < 1e-3).mean() >= 0.999
    assert np.array_equal(render_many(genomes, 150), [render(each, 150) for each in genomes])


@pytest.mark.parametrize("gain", [10, 1e6, 1e12])
def test_an_edge_stays_put_behind_any_gains(gain):
    genome = chain(("identity", gain, -0.31 * gain), ("positive_tanh", 1e10, 0))
    assert share_within_2(genome, (130, 20)) == 1


def test_a_level_between_two_bytes_is_one_of_them_throughout():
    nodes = Node("mask", Activation.POSITIVE_TANH), Node("out", Activation.IDENTITY)
    edge = Link("x", "mask", 1e9), Link("y", "mask", 3e8)
    for step in range(1, 255, 7):
        paints = Link("mask", "out", (step + 0.5) / 255 - 0.9), Link("bias", "out", 0.9)
        assert len(np.unique(render(Genome(nodes, edge + paints, ("out",)), 64))) == 2


def test_a_mirror_image_shares_the_steps_that_are_even_or_odd():
    genome = chain(("sin", 2, 0), ("gaussian", 3, 0), ("tanh", 1, 0.5), ("cos", 1, 0.2))
    lopsided = replace(genome, links=(*genome.links, Link("0", "3", 0.7)))
    plain, both = (tape_of([prepare(lopsided)], BIAS, 2.0, reflects) for reflects in (False, True))
    assert len(both.steps) == len(plain.steps) + 2  # The cosine and the output.
    for size in (1, 5), (15, 40), (33, 20), (47, 9), (231, 20):
        assert share_within_2(lopsided, size) == 1


@pytest.mark.parametrize("path", outside_files("picbreeder/*.xml"))
def test_children_of_picbreeder_genomes_match_float64(path):
    for child in breed([load(path)], 3, seed=7):
        assert share_within_2(child, (256, 256)) >= 0.999
