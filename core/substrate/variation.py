"""Where individuals come from: the first generation, and children of the later ones."""

from itertools import product
from random import Random

from msgspec.structs import replace

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.genome import Activation, Genome, mutation
from ovule.core.genome.crossover import crossover
from ovule.core.genome.graph import prune
from ovule.core.genome.roles import Role
from ovule.core.substrate import growth
from ovule.core.substrate.individual import CPPN_INPUTS, INPUT, OUTPUT, Individual, Sheet
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.tasks import Task

_ACTIVATIONS = Activation.SIN, Activation.COS, Activation.GAUSSIAN, Activation.ABS, Activation.TANH
_FIRST_SIGMA = 2.0
_SIGMA = 5.0
_SIGMA_SPREAD = 1.1  # Of its logarithm.
_CREEP_CHANCE = 0.2
_CREEP = 0.03  # Targets between 0 and 1 are reached only by small steps.


def founders(task: Task, settings: Settings, rng: Random) -> list[Individual]:
    """The first generation: one substrate, with random CPPN weights."""
    blank = _blank(task, settings)
    return [
        replace(blank, genome=mutation.mutate_weights(blank.genome, rng, _FIRST_SIGMA))
        for _ in range(settings.population)
    ]


def offspring(parent: Individual, mate: Individual, born: int, rng: Random) -> Individual:
    """The structure of `parent`, the fitter, with CPPN weights from both. Not yet mutated."""
    genome = parent.genome if mate is parent else crossover(parent.genome, mate.genome, rng)
    return replace(parent, genome=genome, born=born, growth=(), parent=parent)


def mutated(
    child: Individual, boldness: float, task: Task, settings: Settings, rng: Random
) -> Individual:
    """After every kind of mutation has had its chance. `boldness` scales changes of weight."""
    if not settings.fixed:
        child = _grown(child, task, settings, rng)
    sigma = _SIGMA * boldness * rng.lognormvariate(0.0, _SIGMA_SPREAD)
    if rng.random() < _CREEP_CHANCE:
        sigma *= _CREEP
    first, *hidden, last = child.sheets
    return replace(
        child,
        genome=_mutated_cppn(child.genome, sigma, settings, rng),
        sheets=(first, *[_mutated_leak(sheet, rng) for sheet in hidden], last),
    )


def _grown(child: Individual, task: Task, settings: Settings, rng: Random) -> Individual:
    if rng.random() < settings.depth:
        child = growth.increment_depth(child)
    if rng.random() < settings.breadth:
        if child.layout:
            child = growth.increment_breadth(child, rng)
        elif settings.depth:  # There is no sheet to copy yet, so make the first.
            child = growth.increment_depth(child)
    if rng.random() < settings.mapping:
        child = growth.add_mapping(child, rng, recurrent=task.steps > 1)
    return child


def _mutated_cppn(genome: Genome, sigma: float, settings: Settings, rng: Random) -> Genome:
    spared = {node.id for node in genome.nodes if node.role is Role.DIAGONAL}
    before = genome
    if rng.random() < settings.add_node:
        genome = mutation.add_node(genome, rng, _ACTIVATIONS, spared)
    if rng.random() < settings.delete_node:
        genome = mutation.delete_node(genome, rng, spared)
    if rng.random() < settings.delete_link:
        genome = mutation.delete_link(genome, rng, spared)
    if rng.random() < settings.add_link:
        genome = mutation.add_link(genome, rng, rng.gauss(0.0, sigma), spared)
    if genome is not before:
        genome = prune(genome)
    return mutation.mutate_weights(genome, rng, sigma, rng.uniform(0.3, 1.0), spared)


def _mutated_leak(sheet: Sheet, rng: Random) -> Sheet:
    """A leak near 1 is quick to fall, since a linear sheet computes nothing new."""
    if rng.random() < 0.02 + 0.8 * sheet.leak**2:
        return replace(sheet, leak=rng.random() ** 8)
    return sheet


def _blank(task: Task, settings: Settings) -> Individual:
    """Each layer joined to the next, with all weights 0."""
    shape = settings.sheet or (1, task.inputs)
    depth = settings.fixed_layers if settings.fixed else 0
    places = product(range(1, depth + 1), range(1, settings.fixed_sheets + 1))
    hidden = [Sheet(growth.sheet_id(*place), place[0], shape, leak=0.0) for place in places]
    genome, sheets = Genome((), (), (), inputs=CPPN_INPUTS), [Sheet(INPUT, 0, (1, task.inputs))]
    for sheet in (*hidden, Sheet(OUTPUT, depth + 1, (1, 1))):
        links = [(name, 0.0) for name in growth.varying_inputs((1, 1), sheet.shape)]
        genome, bias = growth.with_output(genome, f"first bias {sheet.id}", links)
        sheets.append(replace(sheet, bias=bias))
    blank = Individual(genome, tuple(sheets), (), shape)
    for source, target in product(sheets, sheets[1:]):
        remembers = task.steps > 1 and source.layer == target.layer <= depth
        if target.layer == source.layer + 1 or remembers:
            blank = growth.with_mapping(blank, source, target)
    if blank.weight_count > limits.WEIGHTS:
        raise OvuleError(
            f"the fixed substrate is past the limit of {limits.WEIGHTS:,} weights; "
            "choose fewer or smaller sheets"
        )
    return blank
