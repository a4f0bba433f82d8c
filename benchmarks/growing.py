"""Deep HyperNEAT beside the paper, random search and neat-python: `python -m benchmarks.growing`.

Name `paper`, `harder`, `neat-python` or `decoding` to run only that.
Everything runs on one core, on seeds that played no part in choosing the engine's constants.
"""

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Sequence
from configparser import ConfigParser
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import neat
import numpy as np
from msgspec.structs import replace

from benchmarks.harness import duration, print_table, race
from ovule.core.rendering import evaluate, prepare
from ovule.core.substrate import (
    TASKS,
    Figure,
    Settings,
    Study,
    Task,
    decode,
    evolve,
    paper_figures,
    study,
    task_from_function,
)
from ovule.core.substrate.comparison import MethodResult, paper_result, random_result, study_result
from ovule.core.substrate.growth import increment_depth
from ovule.core.substrate.random_search import SIGMA, random_search

FIRST_SEED = 1_000_000
XOR = TASKS["xor"]

Rows = Sequence[Sequence[float]]


def _gene(name: str, mean: float, deviation: float, rate: float, renewal: float) -> dict[str, Any]:
    values = {"init_mean": mean, "init_stdev": deviation, "init_type": "gaussian"}
    values |= {"min_value": -30, "max_value": 30, "mutate_power": deviation / 2}
    values |= {"mutate_rate": rate, "replace_rate": renewal}
    return {f"{name}_{key}": value for key, value in values.items()}


def _choice(name: str, only: str) -> dict[str, Any]:
    return {f"{name}_default": only, f"{name}_options": only, f"{name}_mutate_rate": 0}


# The values of neat-python's own XOR example, with our rule for when it is solved.
NEAT_SETTINGS: dict[str, dict[str, Any]] = {
    "NEAT": {
        "pop_size": 150,
        "fitness_criterion": "max",
        "fitness_threshold": 4 - Settings().solved_below,
        "reset_on_extinction": False,
        "no_fitness_termination": False,
    },
    "DefaultGenome": {
        "num_inputs": 2,
        "num_hidden": 0,
        "num_outputs": 1,
        "initial_connection": "full",
        "feed_forward": True,
        "enabled_default": True,
        "enabled_mutate_rate": 0.01,
        "enabled_rate_to_true_add": 0,
        "enabled_rate_to_false_add": 0,
        "single_structural_mutation": False,
        "structural_mutation_surer": "default",
        "conn_add_prob": 0.5,
        "conn_delete_prob": 0.5,
        "node_add_prob": 0.2,
        "node_delete_prob": 0.2,
        "compatibility_disjoint_coefficient": 1.0,
        "compatibility_weight_coefficient": 0.5,
        **_choice("activation", "sigmoid"),
        **_choice("aggregation", "sum"),
        **_gene("weight", 0, 1, 0.8, 0.1),
        **_gene("bias", 0, 1, 0.7, 0.1),
        **_gene("response", 1, 0, 0, 0),
    },
    "DefaultSpeciesSet": {"compatibility_threshold": 3.0},
    "DefaultStagnation": {
        "species_fitness_func": "max",
        "max_stagnation": 20,
        "species_elitism": 2,
    },
    "DefaultReproduction": {"elitism": 2, "survival_threshold": 0.2, "min_species_size": 2},
}

# The head start of plain HyperNEAT. Without the hidden layer, larger weights gained nothing.
NEAT_GIVEN_A_LAYER = {
    "num_hidden": 4,
    "initial_connection": "full_nodirect",
    **_gene("weight", 0, SIGMA, 0.8, 0.1),
    **_gene("bias", 0, SIGMA, 0.7, 0.1),
    # Or else every genome would be a species of its own.
    "compatibility_disjoint_coefficient": 0,
    "compatibility_weight_coefficient": 0.01,
}
NEAT_VARIANTS: dict[str, tuple[dict[str, Any], Rows]] = {
    "neat-python, as in its example": ({}, XOR.rows),
    "neat-python, given a hidden layer, large weights and inputs of ±1": (
        NEAT_GIVEN_A_LAYER,
        [(2 * a - 1, 2 * b - 1) for a, b in XOR.rows],
    ),
}


def on_one_core(task: Task, settings: Settings, runs: int, first: int = FIRST_SEED) -> Study:
    singles = [study(task, settings, 1, first + index).runs[0] for index in range(runs)]
    return Study(task, settings, tuple(singles))


def spread(figure: Figure | None) -> str:
    return f"{figure.mean:.2f} ± {figure.deviation:.2f}" if figure else "-"


def generation_time(result: Study) -> float:
    return sum(run.seconds for run in result.runs) / sum(run.generations for run in result.runs)


def summary(name: str, result: MethodResult, seconds: float | None = None) -> list[str]:
    measures = "generations", "depth_mutations", "breadth_mutations"
    figures = [spread(result.figures.get(measure)) for measure in measures]
    solved = f"{result.solved} of {result.runs}"
    return [name, solved, *figures, duration(seconds) if seconds else "-"]


def beside_baselines(name: str, task: Task, settings: Settings, runs: int) -> list[list[str]]:
    """Every method gets the same sheets, seeds, evaluations and rule for a solution."""
    ours = on_one_core(task, settings, runs)
    plain = on_one_core(task, replace(settings, fixed=True), runs)
    paper = paper_result(task, settings)
    return [
        summary(f"{name}: Ovule", study_result(ours), generation_time(ours)),
        summary(f"{name}: plain HyperNEAT", study_result(plain), generation_time(plain)),
        summary(f"{name}: random search", random_result(ours)),
        *([summary(f"{name}: the paper", paper)] if paper else []),
    ]


HEADER = ["", "Solved", "Generations", "Depth mutations", "Breadth mutations", "A generation"]


def xor_beside_the_paper() -> None:
    rows = []
    for shape in paper_figures(XOR):
        rows += beside_baselines(f"{shape[0]} × {shape[1]}", XOR, Settings(sheet=shape), 100)
    print_table("XOR", HEADER, rows)


def harder_tasks() -> None:
    settings, rows = Settings(sheet=(1, 3), generations=100), []
    for name in ("parity3", "parity4", "sequence"):
        rows += beside_baselines(name, TASKS[name], settings, 20)
    runs = []
    for code in range(256):
        table = task_from_function(lambda a, b, c, code=code: code >> (4 * a + 2 * b + c) & 1, 3)
        runs += on_one_core(table, settings, 1, FIRST_SEED + code).runs
    every = Study(table, settings, tuple(runs))
    rows.append(summary("Each three-input table", study_result(every), generation_time(every)))
    print_table("Within 100 generations, on 1 × 3 sheets", HEADER, rows)


def neat_python_run(config: Any, rows: Rows, seed: int) -> tuple[bool, int, float]:
    """Whether it solved XOR within 300 generations, how many it took, and the seconds."""
    generations = 0

    def score(genomes: list[tuple[int, Any]], config: Any) -> None:
        nonlocal generations
        generations += 1
        for _, genome in genomes:
            network = neat.nn.FeedForwardNetwork.create(genome, config)
            pairs = zip(rows, XOR.targets, strict=True)
            genome.fitness = 4 - sum((network.activate(row)[0] - want) ** 2 for row, want in pairs)

    random.seed(seed)
    start = time.process_time()
    best = neat.Population(config).run(score, 300)
    return best.fitness > config.fitness_threshold, generations, time.process_time() - start


def neat_config(genome_changes: dict[str, Any]) -> Any:
    parser = ConfigParser()
    parser.read_dict(NEAT_SETTINGS)
    parser.read_dict({"DefaultGenome": genome_changes})
    kinds = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet
    with TemporaryDirectory() as folder:
        path = Path(folder, "xor.ini")
        with path.open("w") as file:
            parser.write(file)
        return neat.Config(*kinds, neat.DefaultStagnation, str(path))


def xor_beside_neat_python(runs: int = 20) -> None:
    results: dict[str, list[tuple[bool, int, float]]] = defaultdict(list)
    for seed in range(FIRST_SEED, FIRST_SEED + runs):
        for name, settings in {
            "Ovule": Settings(),
            "Plain HyperNEAT": Settings(fixed=True),
        }.items():
            start = time.process_time()
            (run,) = study(XOR, settings, 1, seed).runs
            results[name].append((run.solved, run.generations, time.process_time() - start))
        start = time.process_time()
        (end,) = random_search(XOR, Settings(), range(seed, seed + 1))
        results["Random search"].append((bool(end), end or 300, time.process_time() - start))
        for name, (changes, inputs) in NEAT_VARIANTS.items():
            results[name].append(neat_python_run(neat_config(changes), inputs, seed))
    rows = []
    for name, outcomes in results.items():
        solved, generations, seconds = zip(*outcomes, strict=True)
        times = duration(sum(seconds) / sum(generations)), duration(fmean(seconds))
        rows.append([name, f"{sum(solved)} of {runs}", f"{fmean(generations):.1f}", *times])
    header = ["", "Solved", "Generations", "A generation", "A run"]
    print_table("XOR on 1 × 2 sheets beside neat-python, unsolved runs included", header, rows)


def decoding() -> None:
    """The renderer's evaluator gets the same CPPN and as many points, shared where they can be."""
    *_, last = evolve(XOR, Settings(sheet=(16, 16), generations=10), FIRST_SEED)
    individual = increment_depth(increment_depth(last.champion))
    substrate = decode(individual)
    sizes = {node: matrix.size for node, matrix in substrate.weights.items()}
    sizes |= {sheet.bias: sheet.size for sheet in substrate.sheets[1:]}
    rng = np.random.default_rng(0)
    alike = {n: [node for node in sizes if sizes[node] == n] for n in sizes.values()}
    passes = [(nodes, rng.uniform(-1, 1, (5, n)).astype(np.float32)) for n, nodes in alike.items()]
    times = race(
        {
            "Decoding": partial(decode, individual),
            "The renderer's evaluator": lambda: [
                evaluate(prepare(individual.genome, nodes), points) for nodes, points in passes
            ],
        }
    )
    count = sum(sizes.values())
    rows = [[name, duration(took), f"{took / count * 1e9:.2f} ns"] for name, took in times.items()]
    print_table(f"16 × 16 sheets, {count:,} queries", ["", "Time", "A query"], rows)


PARTS = {
    "paper": xor_beside_the_paper,
    "harder": harder_tasks,
    "neat-python": xor_beside_neat_python,
    "decoding": decoding,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", choices=PARTS)
    only = parser.parse_args().only
    random_result(study(XOR, runs=1, seed=0))  # Loads the kernels.
    for name in [only] if only else PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main()
