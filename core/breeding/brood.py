"""A generation: children that differ from their parents by the wanted amount."""

from collections.abc import Sequence
from random import Random

from ovule.core.breeding.calibration import CLOSE, Child, calibrated
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.measures import BLANK, spread
from ovule.core.breeding.moves import network, shape
from ovule.core.breeding.parent import Parent
from ovule.core.errors import OvuleError
from ovule.core.genome import Genome
from ovule.core.genome.crossover import crossover

_MOVES = (
    shape.proportions,
    shape.resize,
    shape.shift,
    network.nudge_weights,
    network.new_link,
    network.new_node,
)
_MOVES_TRIED = 12


def breed(
    parents: Sequence[Genome], count: int = 24, strength: float = 0.5, seed: int | None = None
) -> list[Genome]:
    """`count` children. `strength` runs from 0, subtle, to 1, wild; a seed repeats a brood."""
    if not parents:
        raise OvuleError("breeding needs at least one parent")
    if not 0 <= strength <= 1:
        raise OvuleError(f"the strength must be from 0 to 1, not {strength}")
    rng = Random(seed)
    studied = [Parent(genome) for genome in parents]
    children = []
    for _ in range(count):
        parent = studied[0]
        if len(studied) > 1:
            first, second = rng.sample(studied, 2)
            parent = Parent(crossover(first.genome, second.genome, rng))
        children.append(_vary(parent, 0.15 + 0.6 * strength, rng).genome)
    return children


def _vary(parent: Parent, wanted: float, rng: Random) -> Child:
    child = Child(parent.genome, parent.picture, 0.0)
    for _ in range(_MOVES_TRIED):
        draft = Draft(child.genome)
        rng.choice(_MOVES)(draft, parent, rng)
        if draft.slopes:
            tried = calibrated(draft, parent, child.change, wanted)
            if child.change < tried.change <= CLOSE[1] * wanted and spread(tried.picture) >= BLANK:
                child = tried
        if child.change >= CLOSE[0] * wanted:
            break
    return child
