"""Runs and studies, with the faults that NEAT libraries are prone to."""

import multiprocessing
import random
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import count, islice, pairwise

import numpy as np
import pytest
from msgspec.structs import replace

from ovule.core import OvuleError
from ovule.core.genome.graph import prune
from ovule.core.substrate import (
    OUTPUT,
    TASKS,
    Settings,
    Task,
    activity,
    assess,
    decode,
    evolve,
    paper_figures,
    species,
    study,
    task_from_function,
    tasks,
)
from ovule.core.substrate.batches import answers_of
from ovule.core.substrate.evaluation import Scored
from ovule.core.substrate.growth import increment_depth
from ovule.core.substrate.problems import Score
from ovule.core.substrate.validation import validated
from ovule.core.substrate.variation import founders, offspring

XOR = TASKS["xor"]
ENDLESS = Settings(solved_below=0)


def trace(reports):
    return [(each.champion.genome, each.outputs, each.mean_sse, each.species) for each in reports]


def results(done):
    return [(run.seed, run.generations, run.outputs, run.champion.genome) for run in done.runs]


@pytest.fixture
def scored(monkeypatch):
    """Every individual that evolution evaluates."""
    seen = []

    def answers(population, *rest):
        seen.extend(population)
        return answers_of(population, *rest)

    monkeypatch.setattr(tasks, "answers_of", answers)
    return seen


@pytest.mark.parametrize(
    ("name", "sheet", "wanted"),
    [
        ("xor", (1, 1), [0, 1, 1, 0]),
        ("xor", (1, 3), [0, 1, 1, 0]),
        ("xor", (4, 4), [0, 1, 1, 0]),
        ("parity3", None, [0, 1, 1, 0, 1, 0, 0, 1]),
        ("sequence", None, [0, 1, 1, 0]),
    ],
)
def test_tasks_get_solved_from_no_hidden_sheet(name, sheet, wanted):
    reports = list(evolve(TASKS[name], Settings(sheet=sheet), seed=3))
    last = reports[-1]
    assert reports[0].mean_neurons == 0
    assert [each.generation for each in reports] == list(range(1, len(reports) + 1))
    assert [each.solved for each in reports] == [False] * (len(reports) - 1) + [True]
    assert last.sse == pytest.approx(np.sum((np.array(last.outputs) - wanted) ** 2))
    assert last.sse < 0.01
    assert assess(last.champion, TASKS[name]) == (last.outputs, last.sse)
    counts, layout = last.champion.mutations(), last.champion.layout
    assert (counts["depth"], counts["breadth"]) == (len(layout), sum(layout) - len(layout))
    assert last.champion.lineage()[0].born == 1


def test_the_sequence_is_solved_by_its_recurrent_mappings():
    *_, last = evolve(TASKS["sequence"], seed=1)
    forgetful = [each for each in last.champion.mappings if each.kind != "recurrent"]
    substrate = decode(replace(last.champion, mappings=tuple(forgetful)))
    outputs = activity(substrate, TASKS["sequence"].rows)[OUTPUT][0]
    assert last.solved
    assert list(outputs[:2]) == list(outputs[2:])


@pytest.mark.parametrize(("name", "sheet"), [("parity3", (1, 3)), ("sequence", (6, 6))])
def test_a_generation_at_once_answers_exactly_as_each_member_does(name, sheet, scored):
    settings = replace(ENDLESS, sheet=sheet, population=20, generations=8, depth=0.4, mapping=0.5)
    list(evolve(TASKS[name], settings, seed=2))
    rows = np.array(TASKS[name].rows)
    assert len({each.layout for each in scored}) > 3
    assert answers_of(scored, rows).tolist() == [decode(it)(rows)[:, 0].tolist() for it in scored]


def test_no_child_keeps_a_gene_that_does_nothing(scored):
    list(evolve(XOR, replace(ENDLESS, population=40, generations=10, add_node=0.6), seed=2))
    assert all(prune(each.genome) == each.genome for each in scored)


def test_plain_hyperneat_keeps_its_substrate(scored):
    *_, last = evolve(XOR, Settings(fixed=True, fixed_layers=2, fixed_sheets=3), seed=1)
    assert last.solved
    assert {(each.layout, len(each.mappings)) for each in scored} == {((3, 3), 15)}


def test_rates_of_zero_switch_growth_off(scored):
    list(evolve(XOR, Settings(depth=0, generations=5), seed=1))
    assert {each.layout for each in scored} == {()}


@pytest.mark.parametrize("size", [2, 3, 7, 61])
def test_the_population_keeps_its_size_and_each_is_evaluated_once(size, scored):
    settings = replace(ENDLESS, population=size, generations=20, depth=0.5, breadth=0.5, mapping=1)
    for report in evolve(TASKS["sequence"], settings, seed=1):
        assert len(scored) == len(set(scored)) == sum(dict(report.species).values()) == size
        scored.clear()
    assert len(report.species) >= size // 4


def test_the_champion_outlives_the_stagnation_of_its_species():
    settings = replace(ENDLESS, population=20, generations=4 * species.PATIENCE)
    errors = [report.sse for report in evolve(TASKS["parity4"], settings, seed=1)]
    assert all(later <= earlier for earlier, later in pairwise(errors))


def test_a_stagnant_species_has_no_children_but_the_champion_lives_on():
    rng = random.Random(0)
    old = founders(XOR.encoding, ENDLESS, rng)[0]
    young = increment_depth(old)
    members = [
        Scored(each, Score(sse, np.ones(4), np.ones(4))) for each, sse in ((old, 1), (young, 2))
    ]
    later = species.PATIENCE + 2
    living = species.speciate(members, [species.speciate(members[:1], [], 1)[0].record], later - 1)
    population = species.next_generation(living, old, later, XOR.encoding, ENDLESS, rng)
    assert population[:2] == [old, young]
    assert {each.parent for each in population[2:]} == {young}


@pytest.mark.parametrize("rows", [1, 4, 16, 40])
def test_a_parent_is_picked_as_lexicase_selection_says(rows):
    founder = founders(XOR.encoding, ENDLESS, random.Random(0))[0]
    misses = np.random.default_rng(rows).random((30, rows)) / 4
    members = [Scored(founder, Score(at, each, each)) for at, each in enumerate(misses)]
    pool = species._Pool.of(species.speciate(members, [], 1)[0], ENDLESS)
    ours, theirs = random.Random(1), random.Random(1)
    for _ in range(100):
        left = pool.rivals
        for row in theirs.sample(range(rows), min(rows, 16)):
            best = min(it.score.misses[row] for it in left)
            left = [it for it in left if it.score.misses[row] <= best + 0.05]
        assert pool.rivals[species._pick(pool, ours)] is left[0]


def test_a_child_mixes_its_parents_weights():
    rng = random.Random(0)
    first, second = founders(XOR.encoding, Settings(fixed=True), rng)[:2]
    child = offspring(first, second, 2, rng).genome.links
    assert set(child) <= {*first.genome.links, *second.genome.links}
    assert set(child) & set(first.genome.links)
    assert set(child) & set(second.genome.links)


def test_no_child_has_a_cycle_or_a_loose_end(scored):
    settings = replace(
        ENDLESS, population=30, generations=25, add_node=0.8, add_link=1, mapping=0.5
    )
    list(evolve(TASKS["sequence"], settings, seed=1))
    for individual in scored:
        assert validated(individual, TASKS["sequence"].encoding).genome == individual.genome


def test_a_paused_run_goes_on_as_an_unbroken_one():
    settings = replace(ENDLESS, generations=8)
    unbroken, paused = trace(evolve(XOR, settings, 5)), evolve(XOR, settings, 5)
    start = trace(islice(paused, 3))
    random.seed(0)
    other = trace(evolve(XOR, settings, 6))
    assert start + trace(paused) == unbroken != other


def test_a_study_is_the_same_on_any_executor():
    singly = [results(study(XOR, runs=1, seed=seed))[0] for seed in (7, 8, 9)]
    spawning = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    with ThreadPoolExecutor(2) as threads, spawning as processes:
        for executor in threads, processes:
            shares = []
            assert results(study(XOR, None, 3, 7, executor, shares.append)) == singly
            assert shares == sorted(shares)
            assert shares[-1] == 1


def test_a_script_needs_no_main_guard_to_study_on_all_cores(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from ovule.core.substrate import *\n"
        "task, shares = task_from_function(lambda a, b: a != b, 2), []\n"
        "runs = study(task, runs=2, seed=7, progress=shares.append).runs\n"
        "print([run.outputs for run in runs], shares == sorted(shares), shares[-1])"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    singly = [study(XOR, runs=1, seed=seed).runs[0].outputs for seed in (7, 8)]
    assert (done.stdout, done.stderr) == (f"{singly} True 1.0\n", "")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("runs", "any_processes"), [(1, False), (50, True)])
def test_cancelling_from_a_thread_leaves_no_process(runs, any_processes):
    before, started = set(multiprocessing.active_children()), set()
    calls = count()

    def cancel(_share):
        started.update(set(multiprocessing.active_children()) - before)
        if next(calls) == 5:
            raise InterruptedError

    settings = replace(ENDLESS, generations=100_000)
    with ThreadPoolExecutor(1) as thread, pytest.raises(InterruptedError):
        thread.submit(study, XOR, settings, runs, 1, None, cancel).result()
    assert bool(started) == any_processes
    assert not any(process.is_alive() for process in started)


def test_figures_cover_the_solved_runs_only():
    done = study(XOR, runs=1, seed=1)
    runs = [replace(done.runs[0], generations=n, solved=n < 300) for n in (4, 6, 8, 300)]
    assert replace(done, runs=tuple(runs)).figure("generations") == (6, 2)
    assert replace(done, runs=(runs[-1],)).figure("generations") is None


def test_the_paper_speaks_only_of_xor():
    assert paper_figures(task_from_function(lambda a, b: a != b, 2))[1, 1]["generations"][0] == 7.07
    assert not paper_figures(TASKS["sequence"])


def test_a_function_becomes_a_table_in_counting_order():
    task = task_from_function(lambda a, b: a > b, ["left", "right"], name="greater")
    assert task == Task("greater", ("left", "right"), XOR.rows, (0, 0, 1, 0))
    assert task_from_function(lambda a: a / 2, 1, rows=[[0.5], [1]]).targets == (0.25, 0.5)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Settings(sheet=(0, 3)), "side"),
        (lambda: Settings(sheet=3), "rows, columns"),
        (lambda: Settings(population=1), "population"),
        (lambda: Settings(generations=2.5), "generations"),
        (lambda: replace(Settings(), depth=float("nan")), "depth"),
        (lambda: Settings(solved_below=-1), "solved_below"),
        (lambda: task_from_function(lambda a, b: a + b, 2), "from 0 to 1, not 2"),
        (lambda: task_from_function(lambda *bits: 0, 20), "4,096"),
        (lambda: task_from_function(lambda *bits: 0, 3, steps=2), "steps"),
        (lambda: task_from_function(lambda a: 0, 1, rows=[[7]]), "from 0 to 1"),
        (lambda: task_from_function(lambda a: None, 1), "not a number"),
        (lambda: study(XOR, runs=0), "runs"),
    ],
)
def test_bad_requests_are_refused(make, cause):
    with pytest.raises(OvuleError, match=cause):
        make()
