"""Small champions of every kind of problem, each with rows to answer."""

from functools import cache
from random import Random

import gymnasium
import numpy as np
from msgspec import to_builtins
from msgspec.structs import replace

from ovule.core.files.champions import Champion
from ovule.core.genome.mutation import with_weights
from ovule.core.substrate import TASKS, DataSet, Objective, Settings, data_set, evolve, variation
from ovule.core.substrate.builtin import built_in
from ovule.core.substrate.encoding import Column, Encoding
from ovule.core.substrate.environments import Environment
from ovule.core.substrate.evolution import suited
from ovule.core.substrate.variation import founders, mutated, offspring

QUICK = Settings(sheet=(2, 2), learners=3, learning_steps=5, generations=4, population=12)


def table():
    """Raw units, gaps, a column of text, and a class and a bounded value to predict."""
    rng = np.random.default_rng(0)
    x = np.c_[rng.normal(5000, 300, 60), rng.integers(3, size=60), rng.normal(0, 0.001, 60)]
    x[rng.random(x.shape) < 0.1] = np.nan
    inputs = Column("mass", 5e3, 3e2), Column("colour", categories=("blue", "green", "red"))
    targets = Column("kind", categories=("a", "b")), Column("price", 7e1, 2e1, (), (6e1, 8e1))
    y = np.c_[rng.integers(2, size=60), rng.uniform(60, 80, 60)]
    encoding = Encoding((*inputs, Column("gap", 0.0, 0.001)), targets)
    return DataSet("table", encoding, np.float32(x), np.float32(y), np.arange(60) % 4 == 0)


def images(y):
    return data_set(np.random.default_rng(0).uniform(0, 255, (40, 3, 5)), y, "images")


def nearness(network):
    return -abs(network(np.ones((1, 6))) - 1).sum()


def short_pendulum():
    if "ShortPendulum-v0" not in gymnasium.registry:
        pendulum = gymnasium.spec("Pendulum-v1").entry_point
        gymnasium.register("ShortPendulum-v0", pendulum, max_episode_steps=3)
    return Environment.named("ShortPendulum-v0")


PROBLEMS = {
    "xor": lambda: TASKS["xor"],
    "sequence": lambda: TASKS["sequence"],
    "table": table,
    "moons": lambda: built_in("moons"),
    "boxes": lambda: built_in("boxes"),
    "image classes": lambda: images(np.arange(40) % 3),
    "image values": lambda: images(np.random.default_rng(1).normal(9, 4, (40, 3, 5))),
    "discrete actions": lambda: Environment.named("CartPole-v1"),
    "bounded actions": short_pendulum,
    "objective": lambda: Objective(nearness, 2, (2, 3), goal=-1e-9, steps=3),
    "image sequences": lambda: Objective(nearness, (2, 3), steps=2),
}


def rows_for(task):
    if isinstance(task, DataSet):
        return task.x[:50]
    low, high = (0, 1) if task.encoding.bits else (-4, 4)
    return np.float32(np.random.default_rng(0).uniform(low, high, (200, *task.encoding.row_shape)))


@cache
def grown(name, seed=0):
    """With every kind of growth, and no mapping left silent. It is not good at its task."""
    task, rng = PROBLEMS[name](), Random(seed)
    settings = suited(replace(QUICK, depth=0.5, breadth=0.5, mapping=0.9), task)
    individual = founders(task.encoding, settings, rng)[0]
    for born in range(2, 7):
        child = offspring(individual, individual, born, rng)
        individual = mutated(
            variation.grown(child, task.encoding, settings, rng), 0.1, settings, rng
        )
    weights = [link.weight + rng.gauss(0, 0.1) for link in individual.genome.links]
    individual = replace(individual, genome=with_weights(individual.genome, weights))
    return Champion(individual, task, settings, seed)


def evolved(task, settings=QUICK):
    *_, last = evolve(task, settings, 1)
    return Champion(last.champion, task, settings, 1, last.verdict)


def whole(report):
    """A value that is equal for equal reports, ancestors included."""
    lineage = [replace(each, parent=None) for each in report.champion.lineage()]
    return to_builtins((replace(report, champion=None), lineage))
