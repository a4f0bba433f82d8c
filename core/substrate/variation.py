"""Where individuals come from: the first generation, and children of the later ones."""

from itertools import product
from random import Random

from msgspec.structs import replace

from ovule.core.genome import Activation, Genome, mutation
from ovule.core.genome.crossover import crossover
from ovule.core.genome.graph import prune
from ovule.core.substrate import growth
from ovule.core.substrate.individual import CPPN_INPUTS, INPUT, OUTPUT, Individual, Sheet
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.tasks import Task

_ACTIVATIONS = (
    Activation.SIN,
    Activation.COS,
    Activation.GAUSSIAN,
    Activation.ABS,
    Activation.TANH,
)
_SIGMA = 2.0


def founders(task: Task, settings: Settings, rng: Random) -> list[Individual]:
    """The first generation: one substrate, with random CPPN weights."""
    blank = _blank(task, settings)
    return [
        replace(blank, genome=mutation.mutate_weights(blank.genome, rng, _SIGMA))
        for _ in range(settings.population)
    ]


def child(
    parent: Individual,
    mate: Individual | None,
    born: int,
    task: Task,
    settings: Settings,
    rng: Random,
) -> Individual:
    """`parent` is the fitter of the two."""
    genome = crossover(parent.genome, mate.genome, rng) if mate else parent.genome
    young = replace(parent, genome=genome, born=born, growth=(), parent=parent)
    if not settings.fixed:
        if rng.random() < settings.depth:
            young = growth.increment_depth(young)
        if rng.random() < settings.breadth:
            young = growth.increment_breadth(young, rng)
        if rng.random() < settings.mapping:
            young = growth.add_mapping(young, rng, task.steps > 1)
    genome = young.genome
    spared = {node.id for node in genome.nodes if node.label}
    if rng.random() < settings.add_node:
        genome = mutation.add_node(genome, rng, _ACTIVATIONS, spared)
    if rng.random() < settings.delete_node:
        genome = mutation.delete_node(genome, rng, spared)
    if rng.random() < settings.add_link:
        genome = mutation.add_link(genome, rng, rng.gauss(0, _SIGMA), spared)
    if rng.random() < settings.delete_link:
        genome = mutation.delete_link(genome, rng, spared)
    genome = mutation.mutate_weights(
        prune(genome), rng, _SIGMA * rng.lognormvariate(0, 1), 0.5, spared
    )
    sheets = [
        replace(s, leak=0.0) if 0 < s.layer < young.sheets[-1].layer and rng.random() < 0.8 else s
        for s in young.sheets
    ]
    return replace(young, genome=genome, sheets=tuple(sheets))


def _blank(task: Task, settings: Settings) -> Individual:
    """Each layer joined to the next, with all weights 0."""
    shape = settings.sheet or (1, task.inputs)
    depth = settings.fixed_layers if settings.fixed else 0
    places = product(range(1, depth + 1), range(1, settings.fixed_sheets + 1))
    hidden = [Sheet(growth.sheet_id(*place), place[0], shape, leak=0.0) for place in places]
    genome, sheets = Genome((), (), (), inputs=CPPN_INPUTS), [Sheet(INPUT, 0, (1, task.inputs))]
    for sheet in (*hidden, Sheet(OUTPUT, depth + 1, (1, 1))):
        links = [(name, 0.0) for name in growth.varying_inputs((1, 1), sheet.shape)]
        genome, bias = growth.with_output(genome, f"bias of {sheet.id}", links)
        sheets.append(replace(sheet, bias=bias))
    blank = Individual(genome, tuple(sheets), (), shape)
    for source, target in product(sheets, sheets[1:]):
        remembers = task.steps > 1 and source.layer == target.layer <= depth
        if target.layer == source.layer + 1 or remembers:
            blank = growth.with_mapping(blank, source, target)
    return blank
