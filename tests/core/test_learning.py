"""Substrates of any shape: what their CPPNs paint, how they grow, and what they learn."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from random import Random
from threading import Event

import numpy as np
import pytest
from msgspec.structs import replace
from sklearn import datasets

from ovule.core import OvuleError
from ovule.core.files.problems import find_problem
from ovule.core.genome import Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.mutation import with_weights
from ovule.core.substrate import (
    TASKS,
    Settings,
    activity,
    at_resolution,
    builtin,
    data_set,
    decode,
    evolve,
    growth,
    learning,
    wave_variation,
)
from ovule.core.substrate.encoding import Column, Encoding
from ovule.core.substrate.evolution import Evolution
from ovule.core.substrate.learning import gradient
from ovule.core.substrate.problems import Examples
from ovule.core.substrate.validation import validated
from ovule.core.substrate.variation import founders, mutated
from ovule.core.substrate.waves import widened
from support.networks import loss_of, outputs_of, weights_of

NUMBER, CHOICE = Column("n"), Column("c", categories=("a", "b", "c"))
ENCODINGS = {
    "table": Encoding((NUMBER,) * 19, (CHOICE, NUMBER)),
    "image": Encoding((NUMBER,), (CHOICE,), (4, 5)),
    "map": Encoding((NUMBER,), (NUMBER,), (3, 5), (3, 5), picks_cell=True),
    "sequence": Encoding((NUMBER,) * 6, (NUMBER,), steps=3, bits=True),
}
GROWTHS = {
    "depth": wave_variation.increment_depth,
    "breadth": wave_variation.increment_breadth,
    "mapping": wave_variation.add_mapping,
}


def shaken(individual, seed, sigma=0.2):
    weights = np.array([link.weight for link in individual.genome.links])
    weights += np.random.default_rng(seed).normal(0, sigma, len(weights))
    return replace(individual, genome=with_weights(individual.genome, weights.tolist()))


def well_grown(kind, shape=(2, 3), seed=0):
    encoding, rng = ENCODINGS[kind], Random(seed)
    individual = founders(encoding, Settings(sheet=shape, learn=True), rng)[0]
    for name in "depth", "breadth", "depth", "mapping", "mapping":
        individual = GROWTHS[name](individual, rng, encoding.steps > 1)
    return shaken(individual, seed)


def examples_for(kind, count=20):
    encoding, rng = ENCODINGS[kind], np.random.default_rng(1)
    inputs = rng.random((count, np.prod(encoding.input_shape) * encoding.steps), np.float32)
    targets = [rng.integers(n, size=count) if n > 1 else rng.random(count) for n in encoding.widths]
    return Examples(inputs, np.float32(targets).T.copy(), encoding.widths)


def assert_gradient_is_right(individual, examples, links, extra=lambda _: 0.0, penalty=0.0):
    weights = np.array([link.weight for link in individual.genome.links])

    def loss(link, nudge):
        nudged = weights + nudge * (np.arange(len(weights)) == link)
        other = replace(individual, genome=with_weights(individual.genome, nudged.tolist()))
        return loss_of(other, examples) + extra(other)

    wanted = np.array([(loss(link, 1e-6) - loss(link, -1e-6)) / 2e-6 for link in links])
    assert np.count_nonzero(wanted) > len(links) / 2
    found = gradient(individual, examples, penalty)[links]
    assert found == pytest.approx(wanted, rel=2e-3, abs=2e-4 * abs(wanted).max())


def learnt(task, seed, **settings):
    *_, last = evolve(task, Settings(**settings), seed)
    return last


def accuracy(report, data, x, y):
    answers = data.encoding.answers(decode(report.champion), x)
    return np.mean(data.encoding.predictions(answers)[:, 0] == y)


# Sheets of 9 × 9 take the kernels' wide lanes, their narrow ones and a remainder.
SIZED = [*[(kind, (2, 3)) for kind in ENCODINGS], ("image", (9, 9))]


@pytest.mark.parametrize(("kind", "shape"), SIZED)
def test_weights_and_answers_follow_the_definition(kind, shape):
    individual, rows = well_grown(kind, shape), examples_for(kind).inputs
    network, (weights, _) = decode(individual), weights_of(individual)
    for node, matrix in weights.items():
        assert network.weights[node] == pytest.approx(matrix, abs=1e-4)
    assert network(rows).reshape(20, -1) == pytest.approx(outputs_of(individual, rows), abs=2e-3)


@pytest.mark.parametrize(("kind", "shape"), SIZED)
def test_the_gradient_agrees_with_finite_differences(kind, shape):
    individual = well_grown(kind, shape)
    links = Random(0).sample(range(len(individual.genome.links)), 25)
    assert_gradient_is_right(individual, examples_for(kind), links)


@pytest.mark.parametrize("combine", ["sum", "product"])
@pytest.mark.parametrize("activation", Activation)
def test_the_gradient_passes_through_every_kind_of_node(activation, combine):
    plain = founders(ENCODINGS["image"], Settings(learn=True), Random(0))[0]
    genes = Builder(plain.genome)
    for sources in ["x1", "y1"], ["y2", "bias"], ["dx", "y2", "y1"], ["distance", "bias"]:
        links = dict(zip(sources, [0.83, 0.61, -0.47], strict=False))
        genes.feed(plain.mappings[0].node, {genes.add(activation, links, combine=combine): 0.9})
    individual = replace(plain, genome=genes.genome())
    added = list(range(len(plain.genome.links), len(genes.links)))
    assert_gradient_is_right(individual, examples_for("image"), added)


def test_the_penalty_is_on_the_networks_weights():
    def penalty(individual):
        return 0.3 * sum(np.square(it).sum() for it in weights_of(individual)[0].values()) / 2

    individual = well_grown("table")
    links = Random(0).sample(range(len(individual.genome.links)), 10)
    assert_gradient_is_right(individual, examples_for("table"), links, penalty, 0.3)


@pytest.mark.parametrize("name", GROWTHS)
@pytest.mark.parametrize("kind", ENCODINGS)
def test_growth_changes_the_cppn_but_not_the_answers(kind, name):
    before, rows = well_grown(kind, (8, 8), seed=3), examples_for(kind).inputs
    after = validated(GROWTHS[name](before, Random(1), True), ENCODINGS[kind])
    assert decode(after)(rows) == pytest.approx(decode(before)(rows), abs=1e-4)
    assert after.gene_count > before.gene_count


@pytest.mark.parametrize("on_target", [False, True])
@pytest.mark.parametrize("kind", ["table", "map"])
def test_finer_waves_change_the_cppn_but_not_the_answers(kind, on_target):
    before = after = well_grown(kind, (8, 8))
    for mapping in before.mappings:
        after = validated(widened(after, mapping, on_target), ENCODINGS[kind])
    rows = examples_for(kind).inputs
    assert decode(after)(rows) == pytest.approx(decode(before)(rows), abs=1e-4)
    assert after.gene_count > before.gene_count


def test_a_new_sheets_neurons_differ():
    rows = examples_for("table").inputs
    founder = founders(ENCODINGS["table"], Settings(sheet=(16, 16)), Random(0))[0]
    grown = wave_variation.increment_depth(founder, Random(0))
    assert len(np.unique(activity(decode(grown), rows)["1.1"].round(4), axis=0)) == 256


def test_so_do_those_of_the_papers_sheets_once_mutated():
    task, settings, rng = TASKS["xor"], Settings(sheet=(16, 16), delete_link=0), Random(0)
    children = [
        mutated(growth.increment_depth(founder), 1.0, settings, rng)
        for founder in founders(task.encoding, settings, rng)[:9]
    ]
    sheets = [activity(decode(child), task.rows)["1.1"] for child in children]
    assert np.median([len(np.unique(each.round(4), axis=0)) for each in sheets]) > 200


def test_every_neuron_of_a_map_has_the_same_weights_around_it():
    individual = shaken(founders(ENCODINGS["map"], Settings(), Random(0))[0], 0)
    (weights,) = decode(individual).weights.values()
    fields = weights.reshape(3, 5, 3, 5)
    assert fields[0, 1, :2, :3].tolist() == fields[1, 3, 1:, 2:].tolist()
    assert fields.std() > 0.01


def test_spirals_stall_then_grow_and_are_solved():
    data = builtin.built_in("spirals")
    reports = list(evolve(data, seed=1))
    flat = [each for each in reports if not each.champion.layout]
    assert len(flat) >= 2
    assert flat[-1].verdict.held_back < 0.75
    assert accuracy(reports[-1], data, *builtin.spirals(2000, np.random.default_rng(5))) >= 0.97
    assert reports[-1].champion.lineage()[0].layout == ()
    settings = Settings()
    assert reports[-1].gradient_steps == len(reports) * settings.learners * settings.learning_steps


def test_wine_is_learnt_in_raw_units():
    x, y = datasets.load_wine(return_X_y=True)
    data = data_set(x[::2], y[::2])
    assert accuracy(learnt(data, 1), data, x[1::2], y[1::2]) >= 0.92


def test_digits_take_fewer_than_half_as_many_genes_as_weights():
    digits = datasets.load_digits()
    data = data_set(digits.images[::2], digits.target[::2])
    report = learnt(data, 1, generations=10)
    assert accuracy(report, data, digits.images[1::2], digits.target[1::2]) >= 0.94
    assert report.champion.gene_count <= decode(report.champion).link_count / 2


def test_values_are_predicted_in_the_users_units():
    rng = np.random.default_rng(0)
    x = rng.uniform(100, 300, (900, 2))
    y = 5000 + 40 * abs(x[:, 0] - 200) + 10 * x[:, 1]
    data = data_set(x[:600], y[:600])
    report = learnt(data, 1, generations=25)
    misses = data.encoding.answers(decode(report.champion), x[600:])[:, 0] - y[600:]
    assert np.sqrt(np.square(misses).mean()) < 0.1 * y.std()
    assert report.verdict.held_back == pytest.approx(np.sqrt(np.square(misses).mean()), rel=0.5)


def test_held_back_rows_teach_nothing_and_end_a_run_on_noise():
    rng = np.random.default_rng(0)
    data = data_set(rng.normal(size=(200, 8)), rng.integers(2, size=200))
    lied = replace(data, y=np.where(data.held_back[:, None], 1 - data.y, data.y))
    settings = Settings(patience=5, learning_steps=50)
    honest, other = (list(evolve(each, settings, 1)) for each in (data, lied))
    assert all(a.mean_sse == b.mean_sse for a, b in zip(honest, other, strict=False))
    assert (honest[-1].stalled, honest[-1].solved) == (True, False)
    assert len(honest) < 30
    errors = [each.verdict.held_back_error for each in honest]
    assert all(later <= earlier for earlier, later in pairwise(errors))


def test_a_run_is_the_same_on_any_executor():
    data, settings = builtin.built_in("spirals"), Settings(generations=6, learning_steps=40)
    with ThreadPoolExecutor(3) as executor:
        runs = [list(evolve(data, settings, 4, each)) for each in (None, executor)]
    assert runs[0][-1].champion.genome == runs[1][-1].champion.genome
    assert [it.mean_sse for it in runs[0]] == [it.mean_sse for it in runs[1]]


@pytest.mark.parametrize("learn", [True, False])
def test_boxes_is_solved_and_still_is_at_three_times_the_resolution(learn):
    data = builtin.built_in("boxes")
    report = learnt(data, 1, learn=learn, generations=40)
    assert report.solved
    finer, encoding = at_resolution(report.champion, data.encoding, 33)
    x, y = builtin.boxes(40, np.random.default_rng(2), scale=3)
    found, wanted = (
        np.divmod(it.reshape(40, -1).argmax(axis=1), 33)
        for it in (encoding.answers(decode(finer), x), y)
    )
    assert np.hypot(*np.subtract(found, wanted)).mean() <= 3


@pytest.mark.parametrize("name", ["parity3", "sequence"])
def test_truth_tables_can_be_learnt_too(name):
    assert learnt(TASKS[name], 1, learn=True, generations=80).solved


def test_a_network_with_no_sheet_to_refine_has_no_resolution():
    encoding = ENCODINGS["table"]
    with pytest.raises(OvuleError, match="no resolution"):
        at_resolution(founders(encoding, Settings(), Random(0))[0], encoding, 8)


def test_learning_in_stretches_ends_where_learning_in_one_go_does(monkeypatch):
    task, settings = builtin.built_in("moons"), Settings(learners=4, generations=2)
    whole = [report.champion.genome for report in evolve(task, settings, 0)]
    monkeypatch.setattr(learning, "_WEIGHTS_BETWEEN_CHECKS", 50)
    assert [report.champion.genome for report in evolve(task, settings, 0)] == whole


@pytest.mark.parametrize("all_cores", [True, False])
@pytest.mark.parametrize("name", ["xor", "moons", "boxes", "gym:CartPole-v1"])
def test_a_check_that_raises_ends_a_run_within_its_generation(name, all_cores):
    task, is_over = find_problem(name), Event()

    def check():
        if is_over.is_set():
            raise InterruptedError

    run = Evolution(task, seed=0, all_cores=all_cores, check=check)
    is_over.set()
    with pytest.raises(InterruptedError):
        next(iter(run))
    assert run.report is None
