"""Ovule on data sets, beside scikit-learn: `python -m benchmarks.learning [RUNS]`.

Each run has its own seed and its own unseen rows, which no method sees until it is scored.
Times are processor time, summed over the cores.
"""

import math
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.harness import duration, print_table
from ovule.core.substrate import Settings, at_resolution, builtin, data_set, decode, evolve

FIRST_SEED = 1_000_000
SECONDS_WITHOUT_LEARNING = 10
TARGETS = {"Two spirals": 0.97, "Wine": 0.92, "Digits": 0.95}

Rows = tuple[Any, Any, Any, Any]
"""x to learn from, unseen x, and y for each."""


class Outcome(NamedTuple):
    predictions: Any
    steps: int
    weights: int
    genes: int = 0
    layers: int = 0


def rows_of(name: str, seed: int) -> Rows:
    if name == "Two spirals":
        rng = np.random.default_rng(seed)
        (x, y), (unseen, wanted) = builtin.spirals(800, rng), builtin.spirals(2000, rng)
        return x, unseen, y, wanted
    data = datasets.load_wine() if name == "Wine" else datasets.load_digits()
    x = data.get("images", data.data)
    return tuple(train_test_split(x, data.target, test_size=0.25, random_state=seed))


def ovule(settings: Settings, rows: Rows, seed: int) -> Outcome:
    data, start = data_set(rows[0], rows[2]), time.process_time()
    for report in evolve(data, settings, seed):
        if not report.gradient_steps and time.process_time() - start > SECONDS_WITHOUT_LEARNING:
            break
    champion, network = report.champion, decode(report.champion)
    predictions = data.encoding.predictions(data.encoding.answers(network, rows[1]))[:, 0]
    sizes = network.link_count, champion.gene_count, len(champion.layout)
    return Outcome(predictions, report.gradient_steps, *sizes)


def peer(make: Callable[[int], Any], rows: Rows, seed: int) -> Outcome:
    x, unseen = (each.reshape(len(each), -1) for each in rows[:2])
    model = make(seed)
    predictions = make_pipeline(StandardScaler(), model).fit(x, rows[2]).predict(unseen)
    if isinstance(model, LogisticRegression):
        return Outcome(predictions, int(model.n_iter_[0]), model.coef_.size)
    steps = model.n_iter_ * math.ceil(len(x) / 200)
    return Outcome(
        predictions, steps, sum(it.size for it in model.coefs_), 0, len(model.coefs_) - 1
    )


METHODS = {
    "Ovule": partial(ovule, Settings()),
    "Without growth": partial(ovule, Settings(depth=0, breadth=0, mapping=0)),
    "Given one layer": partial(ovule, Settings(fixed=True)),
    "Without learning": partial(ovule, Settings(learn=False)),
    "Logistic regression": partial(peer, lambda _: LogisticRegression(max_iter=1000)),
    # Two layers and a higher rate than its default, as it needs for spirals.
    "scikit-learn's MLP": partial(
        peer,
        lambda seed: MLPClassifier(
            (64, 64), learning_rate_init=0.01, max_iter=2000, random_state=seed
        ),
    ),
}


def comparison(name: str, seeds: range) -> list[list[object]]:
    table = []
    for method, run in METHODS.items():
        scores, outcomes, seconds = [], [], []
        for seed in seeds:
            rows, start = rows_of(name, seed), time.process_time()
            outcomes.append(run(rows, seed))
            seconds.append(time.process_time() - start)
            scores.append(np.mean(outcomes[-1].predictions == rows[3]))
        _, *columns = zip(*outcomes, strict=True)
        steps, weights, genes, layers = map(fmean, columns)
        most = max(each.genes / max(each.weights, 1) for each in outcomes)
        table.append(
            [
                *(name, method, f"{fmean(scores):.1%} ({min(scores):.1%})"),
                sum(score >= TARGETS[name] for score in scores),
                *(f"{duration(fmean(seconds))} ({duration(max(seconds))})", f"{steps:,.0f}"),
                *(
                    f"{layers:.1f}",
                    f"{weights:,.0f}",
                    f"{genes:,.0f} ({most:.2f})" if genes else "",
                ),
            ]
        )
    return table


def boxes(learn: bool, seeds: range) -> list[object]:
    data, reports, misses = builtin.built_in("boxes"), [], []
    for seed in seeds:
        *_, report = evolve(data, Settings(learn=learn), seed)
        finer, encoding = at_resolution(report.champion, data.encoding, 33)
        x, y = builtin.boxes(200, np.random.default_rng(seed), scale=3)
        maps = encoding.answers(decode(finer), x), y
        found, wanted = (np.divmod(it.reshape(len(it), -1).argmax(axis=1), 33) for it in maps)
        misses.append(np.hypot(*np.subtract(found, wanted)).mean())
        reports.append(report)
    generations = fmean(each.generation for each in reports)
    solved = sum(each.solved for each in reports)
    return [
        "On" if learn else "Off",
        solved,
        f"{generations:.1f}",
        f"{fmean(misses):.2f} ({max(misses):.2f})",
    ]


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    seeds = range(FIRST_SEED, FIRST_SEED + (int(sys.argv[1]) if sys.argv[1:] else 10))
    ovule(Settings(generations=1), rows_of("Wine", 0), 0)  # Compiles.
    header = "Task", "Method", "Accuracy (worst)", "On target", "Time (worst)", "Gradient steps"
    table = (row for name in TARGETS for row in comparison(name, seeds))
    print_table(
        "Unseen rows", [*header, "Hidden layers", "Weights", "Genes (most a weight)"], table
    )
    header = "Learning", "Solved", "Generations", "Miss at 33 × 33, in cells (worst run)"
    print_table("Boxes", header, [boxes(learn, seeds) for learn in (True, False)])


if __name__ == "__main__":
    main()
