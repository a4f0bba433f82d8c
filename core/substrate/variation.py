"""Where individuals come from: the first generation, and children of the later ones.

A truth table without learning is the paper's experiment, and keeps the paper's CPPN and growth.
"""

from random import Random

from msgspec.structs import replace

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.genome.crossover import crossover
from ovule.core.substrate import growth, paper_variation, wave_variation
from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.field_moves import CORRECTIONS, corrected
from ovule.core.substrate.fields import check_fields
from ovule.core.substrate.individual import Individual
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.stopping import Check, carry_on, checked


def founders(
    encoding: Encoding, settings: Settings, rng: Random, check: Check = carry_on
) -> list[Individual]:
    """The first generation: one substrate, with random CPPN weights."""
    shape = settings.sheet or encoding.input_shape
    check_fields(settings.fields, encoding)
    if encoding.bits and not settings.learn:
        blank = _within_limits(paper_variation.blank(encoding, shape, settings))
        return [paper_variation.founder(blank, rng) for _ in range(settings.members)]
    made = [
        _within_limits(wave_variation.founder(encoding, shape, settings, rng))
        for _ in checked(range(settings.members), check)
    ]
    if settings.fields:  # The first is just as drawn, and the others try out changes to that.
        made[1:] = [
            corrected(each, CORRECTIONS[at])
            if at < len(CORRECTIONS) and not settings.learn
            else wave_variation.mutated(each, settings, rng)
            for at, each in enumerate(checked(made[1:], check))
        ]
    return made


def offspring(parent: Individual, mate: Individual, born: int, rng: Random) -> Individual:
    """The structure of `parent`, the fitter, with CPPN weights from both. Not yet mutated."""
    genome = parent.genome if mate is parent else crossover(parent.genome, mate.genome, rng)
    return replace(parent, genome=genome, born=born, growth=(), parent=parent)


def mutated(child: Individual, boldness: float, settings: Settings, rng: Random) -> Individual:
    """After each mutation of the CPPN has had its chance. `boldness` scales the paper's weights."""
    if child.scheme == "paper":
        return paper_variation.mutated(child, boldness, settings, rng)
    return wave_variation.mutated(child, settings, rng)


def grown(child: Individual, encoding: Encoding, settings: Settings, rng: Random) -> Individual:
    """After each mutation of the substrate has had its chance."""
    recurrent = encoding.steps > 1
    moves = growth if child.scheme == "paper" else wave_variation
    if rng.random() < settings.depth:
        child = moves.increment_depth(child, rng, recurrent)
    if rng.random() < settings.breadth:
        if len(child.sheets) > 2:
            child = moves.increment_breadth(child, rng, recurrent)
        elif settings.depth:  # There is no sheet to copy yet, so make the first.
            child = moves.increment_depth(child, rng, recurrent)
    if rng.random() < settings.mapping:
        child = moves.add_mapping(child, rng, recurrent)
    return child


def _within_limits(founder: Individual) -> Individual:
    if not growth.fits(founder):
        raise OvuleError(
            f"the substrate is past the limit of {limits.WEIGHTS:,} weights or {limits.LINKS:,} "
            "genes; choose fewer or smaller sheets"
        )
    return founder
