"""Control tasks beside neat-python: `python -m benchmarks.control [RUNS [ID ...]]`.

Both get the same cores, population, scaled observations, episodes, early cuts, vector
environments and rule for a solution. Times include sampling the observations and starting
processes, but not imports. The seeds played no part in choosing the engine's constants.
"""

import os
import random
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from statistics import fmean, median
from typing import Any, NamedTuple

import neat
import numpy as np

from benchmarks.growing import neat_config
from benchmarks.harness import duration, print_table
from ovule.core.rendering.pool import core_count
from ovule.core.substrate import Environment, Settings, decode, evolve
from ovule.core.substrate.environments import HELD_BACK, passes
from ovule.core.substrate.rounds import MOST_JUDGED, passed_held_back, while_passing

IDS = ("CartPole-v1", "Acrobot-v1", "Pendulum-v1")
FIRST_SEED = 2_000_000
UNSEEN = range(100)
SECONDS_WITHOUT_A_THRESHOLD = 20
_PASSED = 1e6  # Added to a fitness, which is all that a `ParallelEvaluator` brings back.
_TANH = {"activation_default": "tanh", "activation_options": "tanh"}
_SPARSE = {"initial_connection": "partial_direct 0.5"}


class Outcome(NamedTuple):
    network: Any
    solved: bool
    generations: int


class NeatNetwork:
    """One of neat-python's, answering as a `Substrate` does."""

    def __init__(self, genome: Any, config: Any) -> None:
        self._activate = neat.nn.FeedForwardNetwork.create(genome, config).activate

    def neurons(self, rows: Any) -> Any:
        return np.array([self._activate(row) for row in rows.tolist()]).T


def ovule_run(environment: Environment, seed: int, deadline: float) -> Outcome:
    for latest in evolve(environment, seed=seed):
        report = latest
        if time.perf_counter() > deadline:
            break
    return Outcome(decode(report.champion), report.solved, report.generation)


def neat_fitness(environment: Environment, luck: int, genome: Any, config: Any) -> float:
    network: Any = NeatNetwork(genome, config)
    if environment.threshold is None:  # As many episodes a generation as Ovule's rounds have.
        return float(environment.rewards(network, range(luck, luck + 3)).mean())
    rewards = np.concatenate(while_passing(environment, network, luck))
    return float(rewards.mean()) + _PASSED * passes(rewards, environment.threshold)


def neat_run(
    changes: dict[str, Any], batch: int, environment: Environment, seed: int, deadline: float
) -> Outcome:
    """After each `batch` of genomes, those that passed their episodes meet the held-back ones."""
    encoding, best, outcome = environment.encoding, -np.inf, Outcome(None, False, 0)
    sizes = {"num_inputs": encoding.input_shape[1], "num_outputs": encoding.output_shape[1]}
    config = neat_config(_TANH | sizes | changes)
    config.no_fitness_termination = True

    def score(genomes: list[tuple[int, Any]], config: Any) -> None:
        nonlocal best, outcome
        outcome, judged = outcome._replace(generations=outcome.generations + 1), 0
        evaluator.eval_function = partial(neat_fitness, environment, 2**30 + random.getrandbits(29))
        for first in range(0, len(genomes), batch):
            some = genomes[first : first + batch]
            evaluator.evaluate(some, config)
            for _, genome in sorted(some, key=lambda pair: -pair[1].fitness):
                if genome.fitness > _PASSED / 2:
                    genome.fitness, judged = genome.fitness - _PASSED, judged + 1
                    network: Any = NeatNetwork(genome, config)
                    if judged <= MOST_JUDGED and passed_held_back(environment, network) is not None:
                        outcome = Outcome(network, True, outcome.generations)
                        raise StopIteration
        network = NeatNetwork(max([it for _, it in genomes], key=lambda it: it.fitness), config)
        if environment.threshold is not None:
            outcome = outcome._replace(network=network)
        elif (mean := environment.rewards(network, HELD_BACK).mean()) > best:
            best, outcome = mean, outcome._replace(network=network)
        if time.perf_counter() > deadline:
            raise StopIteration

    random.seed(seed)
    with neat.ParallelEvaluator(core_count(), None) as evaluator, suppress(StopIteration):
        neat.Population(config).run(score, Settings().generations)
    return outcome


METHODS: dict[str, Callable[[Environment, int, float], Outcome]] = {
    "Ovule": ovule_run,
    "neat-python": partial(neat_run, {}, Settings().population),
    "neat-python, ending a generation early": partial(neat_run, {}, 10),
    "neat-python, ending early, with half its first links": partial(neat_run, _SPARSE, 10),
}


def measured(method: str, name: str, seed: int) -> tuple[float, ...]:
    start, processor = time.perf_counter(), sum(os.times()[:4])
    environment = Environment.named(name)
    limit = SECONDS_WITHOUT_A_THRESHOLD if environment.threshold is None else np.inf
    network, solved, generations = METHODS[method](environment, seed, start + limit)
    times = time.perf_counter() - start, sum(os.times()[:4]) - processor
    # One at a time, so that the environment itself and not its vector has the last word.
    reward = fmean([environment.rewards(network, range(it, it + 1))[0] for it in UNSEEN])
    return solved, solved and reward >= environment.threshold, reward, generations, *times


def table(name: str, runs: int) -> None:
    has_threshold = Environment.named(name).threshold is not None
    methods = [method for method in METHODS if has_threshold or "early" not in method]
    seeds = range(FIRST_SEED, FIRST_SEED + runs)
    # They take turns, so that a busy spell hits them all.
    results = np.array([[measured(method, name, seed) for method in methods] for seed in seeds])
    rows = []
    for at, method in enumerate(methods):
        solved, held, rewards, generations, seconds, processor = results[:, at].T
        counts = [f"{it.sum():.0f} of {runs}" if has_threshold else "-" for it in (solved, held)]
        spread = f"{median(rewards):.0f} ({min(rewards):.0f} to {max(rewards):.0f})"
        times = map(duration, (fmean(seconds), median(seconds), fmean(processor)))
        rows.append([method, *counts, spread, f"{fmean(generations):.1f}", *times])
    header = ["", "Solved", "Holds on 100 unseen", "Median reward there", "Generations"]
    print_table(name, [*header, "Mean time", "Median time", "Mean processor time"], rows)


def main() -> None:
    runs, *names = sys.argv[1:] or ["10"]
    next(evolve(Environment.named(IDS[0]), Settings(population=2), 0))  # Loads the kernels.
    for name in names or IDS:
        table(name, int(runs))


if __name__ == "__main__":
    main()
