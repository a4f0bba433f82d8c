"""The renderer's values, against the format's definition in float64."""

from random import Random

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from ovule.core import load
from ovule.core.errors import OvuleError
from ovule.core.genome import PICTURE_INPUTS, Activation, Genome, Link, Node
from ovule.core.rendering import View, evaluate, fitted_size, prepare, probe, render, sample
from support import reference
from support.genomes import random_genome
from support.outside import outside_files

COLOURS = ["grey", "rgb", "hsb"]


def one_node(activation, source="x", weight=1.0):
    return Genome((Node("out", activation),), (Link(source, "out", weight),), ("out",))


def share_within(pixels, expected, levels):
    return (np.abs(pixels - 255 * expected) <= levels).mean()


def activated(activation, z):
    return evaluate(prepare(replace(one_node(activation), inputs=("x",))), z[None])[0]


@pytest.mark.parametrize("activation", Activation)
def test_activations_have_float32_accuracy(activation):
    z = np.linspace(-12, 12, 20_000, dtype=np.float32)
    error = np.abs(activated(activation, z) - reference.FUNCTIONS[activation](z.astype(float)))
    assert (error <= 3e-7 + 1.5e-7 * np.abs(z) ** (1 + (activation == "square"))).all()


@pytest.mark.parametrize("activation", [Activation.SIN, Activation.TANH, Activation.SIGMOID])
def test_small_results_keep_their_digits(activation):
    z = np.geomspace(1e-20, 0.1, 500, dtype=np.float32)
    expected = reference.FUNCTIONS[activation](z.astype(float))
    np.testing.assert_allclose(activated(activation, z), expected, rtol=1e-6)


def test_a_mask_is_exactly_off_or_on():
    z = np.float32([-1e30, -1, 0, 10, 1e4, 1e30])
    assert activated(Activation.POSITIVE_TANH, z).tolist() == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize("size", [(1, 1), (33, 17), (16, 64), (301, 70)])
def test_inputs_are_taken_at_pixel_centres(size):
    values = sample(prepare(one_node(Activation.ABS), PICTURE_INPUTS), size)
    np.testing.assert_allclose(values, list(reference.picture_inputs(*size).values()), atol=1e-6)


def test_a_view_moves_and_magnifies():
    x, y = sample(prepare(one_node(Activation.ABS), ["x", "y"]), (40, 20), View(0.5, -2, 4))
    whole = reference.picture_inputs(40, 20)
    np.testing.assert_allclose([x, y], [whole["x"] / 4 + 0.5, whole["y"] / 4 - 2], atol=1e-6)


@pytest.mark.parametrize("colour", COLOURS)
def test_random_genomes_match_float64(colour):
    for seed in range(25):
        genome = random_genome(seed, 20, colour, scale=2)
        expected = reference.picture(genome, 90, 53)
        pixels, planes = render(genome, (90, 53)), probe(prepare(genome), colour, (90, 53))
        assert pixels.dtype == np.uint8
        assert pixels.flags.c_contiguous
        assert share_within(pixels, expected, 0.6) >= 0.999
        assert share_within(255 * planes.transpose(1, 2, 0), expected, 0.1) >= 0.999


def gated(seed):
    """A random genome seen through steep gates, which make much of it constant here and there."""
    rng, genome = Random(seed), random_genome(seed, 10, scale=3)
    nodes, links = [*genome.nodes, Node("out", Activation.IDENTITY)], list(genome.links)
    names = [*PICTURE_INPUTS[:4], *(node.id for node in genome.nodes)]
    for name in names:
        gate, shown = f"{name} gate", f"{name} shown"
        nodes += [Node(gate, Activation.POSITIVE_TANH), Node(shown, Activation.IDENTITY, "product")]
        steepness = rng.choice([-200, 200])
        links += [Link(name, gate, steepness), Link("bias", gate, steepness * rng.uniform(-1, 1))]
        links += [Link(gate, shown, 1), Link(rng.choice(names), shown, 1), Link(shown, "out", 0.1)]
    return Genome(tuple(nodes), tuple(links), ("out",))


@pytest.mark.parametrize("seed", range(30))
def test_pruning_changes_no_value(seed):
    genome = gated(seed)
    view = View(0.3, -0.2, 0.7) if seed % 2 else View()
    points = sample(prepare(genome, PICTURE_INPUTS), (270, 131), view).reshape(5, -1)
    gates = [node.id for node in genome.nodes if node.id.endswith("gate")]
    for outputs in (["out"], gates):
        program = prepare(genome, outputs)
        pruned = sample(program, (270, 131), view).reshape(len(outputs), -1)
        assert np.isclose(pruned, evaluate(program, points), 2e-3, 2e-3).mean() >= 0.9999


@pytest.mark.parametrize("samples", [2, 3])
def test_samples_average_a_finer_picture(samples):
    for genome in (gated(1), random_genome(4, colour="hsb", scale=3)):
        fine = reference.picture(genome, 50 * samples, 35 * samples)
        expected = fine.reshape(35, samples, 50, samples, 3).mean(axis=(1, 3))
        assert share_within(render(genome, (50, 35), samples), expected, 0.6) >= 0.999


@pytest.mark.parametrize("count", [0, 1, 63, 256, 1000])
def test_any_nodes_can_be_evaluated_at_any_points(count):
    genome = random_genome(3)
    names = [node.id for node in genome.nodes] + ["bias", "h2"]
    points = np.random.default_rng(0).uniform(-1, 1, (5, count)).astype(np.float32)
    values = reference.node_values(genome, zip(PICTURE_INPUTS, points.astype(float), strict=True))
    expected = [values[name] for name in names]
    np.testing.assert_allclose(evaluate(prepare(genome, names), points), expected, atol=1e-4)


@pytest.mark.parametrize("combine", ["sum", "product"])
def test_a_node_without_links_sees_zero(combine):
    node = Node("out", Activation.COS, combine)
    genome = Genome((node,), (Link("x", "out", 2.0, enabled=False),), ("out",))
    assert (render(genome, 8) == 255).all()


def test_weights_can_be_swapped_without_preparing_again():
    genome = gated(2)
    silent = replace(genome, links=tuple(replace(link, weight=0.0) for link in genome.links))
    swapped = prepare(silent)._replace(weights=np.array([link.weight for link in genome.links]))
    assert np.array_equal(sample(swapped, 40), sample(prepare(genome), 40))


def test_nodes_that_reach_no_output_are_left_out():
    genome = one_node(Activation.SIN)
    idle = replace(genome, nodes=(*genome.nodes, Node("idle", Activation.COS)))
    idle = replace(idle, links=(*genome.links, Link("out", "idle", 1.0)))
    assert np.array_equal(prepare(idle).steps, prepare(genome).steps)


def test_the_longest_chain_renders():
    names = ["x", *map(str, range(20_000))]
    nodes = tuple(Node(name, Activation.RELU) for name in reversed(names[1:]))
    links = tuple(Link(names[i], names[i + 1], 1.0) for i in range(20_000))
    expected = render(one_node(Activation.RELU), 24)
    assert np.array_equal(render(Genome(nodes, links, (names[-1],)), 24), expected)


@pytest.mark.parametrize("seed", range(20))
def test_values_are_finite_at_any_finite_weights(seed):
    genome = random_genome(seed, 30, "hsb")
    extremes = [1e308, -1e308, 3e38, -1e20, 1e-40, 5e-324, 0, 1]
    weights = np.random.default_rng(seed).choice(extremes, len(genome.links))
    every = prepare(genome, [node.id for node in genome.nodes])._replace(weights=weights)
    assert np.isfinite(sample(every, 33)).all()
    assert np.isfinite(sample(every, 33, View(1e16, -1e16, 1e-16))).all()
    assert np.isfinite(evaluate(every, np.full((5, 3), 3e38, np.float32))).all()
    planes = probe(prepare(genome)._replace(weights=weights), "hsb", 33)
    assert ((planes >= 0) & (planes <= 1)).all()


def test_the_callers_denormals_survive():
    probe(prepare(gated(0)), "grey", 8)
    activated(Activation.SIN, np.ones(3, np.float32))
    assert (np.float32(1e-30) * np.float32(1e-10)).view(np.int32) > 0


@pytest.mark.parametrize(
    ("aspect", "size"), [(1, (100, 100)), (2, (100, 50)), (0.75, (75, 100)), (1e9, (100, 1))]
)
def test_fitted_size_follows_the_aspect(aspect, size):
    assert fitted_size(replace(one_node(Activation.ABS), aspect=aspect), 100) == size


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        *(({"size": size}, "width") for size in (0, -4, 2.5, "8", 32_769, (1, 2, 3))),
        ({"size": (8, 0)}, "height"),
        *(({"samples": samples}, "samples") for samples in (0, 1.5, 17)),
        *(({"view": view}, "view") for view in (View(zoom=0), View(np.nan), View(0, np.inf))),
        *(({"rows": rows}, "rows") for rows in (range(-1, 4), range(9), range(0, 8, 2))),
    ],
)
def test_bad_requests_are_refused(arguments, cause):
    with pytest.raises(OvuleError, match=cause):
        render(one_node(Activation.ABS), **{"size": 8, **arguments})


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"links": (Link("out", "out", 1.0),)}, "cycle"),
        ({"outputs": ("absent",)}, "absent"),
        ({"colour": "rgb"}, "outputs"),
        ({"inputs": ("x", "bias")}, "inputs"),
    ],
)
def test_genomes_that_are_no_picture_are_refused(changes, cause):
    with pytest.raises(OvuleError, match=cause):
        render(replace(one_node(Activation.ABS), **changes), 8)


def test_mismatched_arrays_are_refused():
    program = prepare(gated(0))
    with pytest.raises(OvuleError, match="one row for each"):
        evaluate(program, np.zeros((4, 8), np.float32))
    with pytest.raises(ValueError, match="one weight for each link"):
        sample(program._replace(weights=np.zeros(2)), 8)


@pytest.mark.parametrize("path", outside_files("picbreeder/*.[xz][mi][lp]"))
def test_picbreeder_genomes_match_float64(path):
    genome = load(path)
    assert share_within(render(genome, 256), reference.picture(genome, 256), 2) >= 0.999


@pytest.mark.parametrize("path", outside_files("picbreeder/*.png"))
def test_picbreeder_genomes_match_independent_pictures(path):
    expected = np.asarray(Image.open(path).convert("RGB")) / 255
    edge_to_edge = View(zoom=255 / 256)  # They sample linspace(-1, 1, 256).
    pixels = render(load(path.with_suffix(".zip")), 256, view=edge_to_edge)
    # Their products were rounded to 10 bits (a graphics card's TF32), which shows at steep edges.
    assert share_within(pixels, expected, 2) >= 0.95
    assert np.abs(pixels - 255 * expected).mean() < 0.75
