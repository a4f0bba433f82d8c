"""Decoding and growth, against a slow and obvious reference."""

from itertools import product
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import OvuleError, limits
from ovule.core.substrate import OUTPUT, TASKS, Settings, activity, assess, decode, evolve, growth
from ovule.core.substrate.validation import validated
from ovule.core.substrate.variation import founders, grown, mutated, offspring
from support.reference import node_values

SHAPES = [(1, 1), (1, 2), (1, 3), (2, 2), (4, 3), (5, 6)]
GROWTHS = {
    "depth": lambda individual, _: growth.increment_depth(individual),
    "breadth": growth.increment_breadth,
    "mapping": growth.add_mapping,
}


def wanderers(task, shape, count=8):
    """Individuals after many mutations, gentle enough that the output does not saturate."""
    settings = Settings(sheet=shape, population=count, depth=0.2, breadth=0.25, mapping=0.5)
    rng = Random(str(shape))
    for individual in founders(task.encoding, settings, rng):
        individual = growth.increment_depth(individual)
        for born in range(2, 12):
            child = offspring(individual, individual, born, rng)
            individual = mutated(grown(child, task.encoding, settings, rng), 0.03, settings, rng)
        yield individual


def places(individual, sheet):
    def axis(n):
        return np.linspace(-1, 1, n) if n > 1 else [0.0]

    if sheet.id == OUTPUT:
        return [tuple(axis(n)[n // 2] for n in individual.hidden_shape)]
    return list(product(*map(axis, sheet.shape)))


def painted(individual, node, sources, targets):
    points = np.array([(*source, *target, 1.0) for target in targets for source in sources])
    inputs = dict(zip(("x1", "y1", "x2", "y2", "bias"), points.T, strict=True))
    dx, dy = (points[:, :2] - points[:, 2:4]).T
    inputs |= {"dx": dx, "dy": dy, "distance": np.hypot(dx, dy)}
    values = node_values(individual.genome, inputs)[node].reshape(len(targets), -1)
    return np.sign(values) * np.maximum(np.abs(values) - 0.05, 0)


def reference_activity(substrate, rows):
    width = substrate.sheets[0].size
    now = {sheet.id: np.zeros((sheet.size, len(rows))) for sheet in substrate.sheets}
    for start in range(0, rows.shape[1], width):
        before, now = now, {"input": 2 * rows[:, start : start + width].T - 1}
        for sheet in substrate.sheets[1:]:
            z = substrate.biases[sheet.id][:, None] + np.zeros(len(rows))
            for mapping in substrate.mappings:
                if mapping.target == sheet.id:
                    seen = before if mapping.kind == "recurrent" else now
                    z = z + substrate.weights[mapping.node] @ seen[mapping.source]
            squashed = (1 + 5 * z / (1 + np.abs(5 * z))) / 2
            now[sheet.id] = squashed if sheet.id == OUTPUT else np.where(z > 0, z, sheet.leak * z)
    return now


@pytest.mark.parametrize("shape", SHAPES)
def test_weights_and_biases_are_what_the_cppn_paints(shape):
    for individual in wanderers(TASKS["parity3"], shape, 4):
        substrate = decode(individual)
        where = {sheet.id: places(individual, sheet) for sheet in individual.sheets}
        for mapping in individual.mappings:
            wanted = painted(individual, mapping.node, where[mapping.source], where[mapping.target])
            assert substrate.weights[mapping.node] == pytest.approx(mapping.gain * wanted, abs=1e-4)
        for sheet in individual.sheets[1:]:
            wanted = painted(individual, sheet.bias, [(0, 0)], where[sheet.id])[:, 0]
            assert substrate.biases[sheet.id] == pytest.approx(wanted, abs=1e-4)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_neuron_computes_what_its_weights_say(shape):
    rows = np.random.default_rng(0).random((9, 4))
    kinds = set()
    for individual in wanderers(TASKS["sequence"], shape, 4):
        substrate = decode(individual)
        wanted = reference_activity(substrate, rows)
        for name, values in activity(substrate, rows).items():
            assert values == pytest.approx(wanted[name], rel=1e-9, abs=1e-9)
        kinds |= {each.kind for each in substrate.mappings if substrate.weights[each.node].any()}
    assert kinds == {"forward", "bypass", "recurrent"}


@pytest.mark.parametrize("kind", GROWTHS)
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("task", ["parity3", "sequence"])
def test_growth_leaves_the_outputs_as_they_were(task, shape, kind):
    task, rng = TASKS[task], Random(0)
    rows = np.random.default_rng(0).random((20, 3))
    telling = 0
    for individual in wanderers(task, shape, 16):
        before = activity(decode(individual), rows)[OUTPUT]
        grown = GROWTHS[kind](replace(individual, growth=()), rng)
        validated(grown, task.encoding)
        assert activity(decode(grown), rows)[OUTPUT] == pytest.approx(before, abs=1e-4)
        telling += bool(grown.growth) and bool(((before > 0.01) & (before < 0.99)).any())
    assert telling >= 2


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("task", ["parity3", "sequence"])
def test_growth_leaves_champions_outputs_as_they_were(task, shape):
    task, rng = TASKS[task], Random(0)
    for report in evolve(task, Settings(sheet=shape, population=30, generations=20), seed=0):
        for grow in GROWTHS.values():
            outputs, _ = assess(grow(report.champion, rng), task)
            assert outputs == pytest.approx(report.outputs, abs=1e-4)


def test_a_sheet_that_feeds_itself_is_copied_with_four_half_mappings():
    task = TASKS["sequence"]
    settings = Settings(sheet=(2, 2), fixed=True, fixed_sheets=1)
    rows = np.random.default_rng(0).random((20, 4))
    for individual in founders(task.encoding, settings, Random(0))[:20]:
        grown = growth.increment_breadth(individual, Random(0))
        assert [each.gain for each in grown.mappings if each.kind == "recurrent"] == [0.5] * 4
        before, after = [activity(decode(each), rows) for each in (individual, grown)]
        for name in "1.1", "1.2":
            assert after[name] == pytest.approx(before["1.1"])
        assert after[OUTPUT] == pytest.approx(before[OUTPUT], abs=1e-4)


@pytest.mark.parametrize("shape", [*SHAPES, (16, 16), (32, 32)])
def test_a_new_layer_speaks_through_one_neuron(shape):
    founder = founders(TASKS["xor"].encoding, Settings(sheet=shape), Random(0))[0]
    grown = growth.increment_depth(founder)
    weights = decode(grown).weights[grown.mappings[-1].node]
    assert weights[weights != 0] == pytest.approx([1])
    assert [[sheet.id for sheet in layer] for layer in decode(grown).layers] == [
        ["input"],
        ["1.1"],
        ["output"],
    ]


def test_growth_stops_at_the_limits():
    rng = Random(0)
    for shape in (1, 1), (32, 32):
        individual = founders(TASKS["xor"].encoding, Settings(sheet=shape), rng)[0]
        for _ in range(limits.LAYERS + 2):
            individual = growth.increment_depth(individual)
        for _ in range(5):
            individual = growth.increment_breadth(individual, rng)
        assert len(individual.layout) == limits.LAYERS
        assert individual.weight_count <= limits.WEIGHTS
    with pytest.raises(OvuleError, match="8,000,000 weights"):
        founders(TASKS["xor"].encoding, Settings(sheet=(32, 32), fixed=True, fixed_layers=4), rng)


def test_nodes_and_sheets_without_inputs_still_speak():
    founder = founders(TASKS["xor"].encoding, Settings(fixed=True, fixed_sheets=1), Random(0))[0]
    ones = [replace(node, activation=type(node.activation)("cos")) for node in founder.genome.nodes]
    genome = replace(founder.genome, nodes=tuple(ones), links=())
    cut_off = replace(founder, genome=genome, mappings=founder.mappings[1:])
    assert activity(decode(cut_off), [[0, 1]])["1.1"] == pytest.approx(0.95)


def test_huge_weights_give_no_nan():
    task = TASKS["sequence"]
    for individual in founders(task.encoding, Settings(fixed=True, fixed_layers=8), Random(0))[:10]:
        links = [replace(link, weight=link.weight * 1e300) for link in individual.genome.links]
        huge = replace(individual, genome=replace(individual.genome, links=tuple(links)))
        assert np.isfinite(assess(huge, task)[1])
        for values in activity(decode(huge), np.ones((1, 26))).values():
            assert np.isfinite(values).all()


@pytest.mark.parametrize("rows", [[0, 1], [[0, 1, 0]], [[]]])
def test_rows_that_do_not_fit_are_refused(rows):
    substrate = decode(founders(TASKS["xor"].encoding, Settings(), Random(0))[0])
    with pytest.raises(OvuleError, match="each row needs 2"):
        activity(substrate, rows)
