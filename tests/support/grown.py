"""Problems and champions for tests of Grow's views."""

from functools import cache
from random import Random

from msgspec.structs import replace
from PySide6.QtTest import QTest
from sklearn import datasets

from ovule.core.files.champions import Champion
from ovule.core.genome.mutation import with_weights
from ovule.core.substrate import Settings, data_set, evolve, wave_variation
from support.window import press, settle


@cache
def classic(name):
    if name == "diabetes":
        loaded = datasets.load_diabetes(scaled=False)
        return data_set(loaded.data, loaded.target, name, columns=loaded.feature_names)
    loaded = getattr(datasets, f"load_{name}")()
    if name == "digits":
        return data_set(loaded.images, loaded.target, name)
    return data_set(
        loaded.data, loaded.target_names[loaded.target], name, columns=loaded.feature_names
    )


@cache
def taught(task, steps=60):
    settings = Settings(learners=2, learning_steps=steps, population=4, generations=1)
    return Champion(next(evolve(task, settings, 0)).champion, task, settings, 0)


def untaught(task, layers=1, more_sheets=0, sheet=(4, 4)):
    """With so many layers, and every weight random."""
    settings, rng = Settings(sheet=sheet), Random(0)
    made = wave_variation.founder(task.encoding, sheet, settings, rng)
    for grow in [wave_variation.increment_depth] * layers:
        made = grow(made, rng)
    for grow in [wave_variation.increment_breadth] * more_sheets:
        made = grow(made, rng)
    weights = [link.weight or rng.gauss(0, 0.5) for link in made.genome.links]
    made = replace(made, genome=with_weights(made.genome, weights), growth=())
    return Champion(made, task, settings, 0)


def answers_to(studio, champion):
    """Show it, and give the view of its answers."""
    press(studio, "Ctrl+3")
    studio.grow.show_opened(champion)
    settle(studio)
    QTest.qWaitForWindowExposed(studio)
    assert studio.grow.views.display.individual is champion.individual
    studio.grab()
    return studio.grow.views.answers


def sheets_on_show(studio):
    return studio.grow.views.substrate.placed.diagram.sheets
