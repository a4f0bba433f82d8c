"""Scaling a move by what it does to the picture, since compiled weights span many magnitudes."""

import math
from typing import NamedTuple

from ovule.core.breeding.draft import Draft
from ovule.core.breeding.measures import MOST_USEFUL, SURELY, distance, spread
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.probing import ProbePicture

CLOSE = 0.72, 1.22
"""A change within these multiples of the wanted one is close enough."""

_OVERSHOOT = 1.08
"""What is allowed instead, where that would take a child past being useful."""
_JUMP = 2.0
"""How far a change that cannot be scaled may overshoot, as long as the child stays useful."""
_SUBTLE, _SUBTLE_JUMP = 0.15, 1.4
"""The same below that strength, where an old lineage's many jumps would make a brood bold."""
_PROBES = 4
_POWER = 0.75
"""Change grows as the amount does for colours, and as its square root for crisp shapes."""


class Trial(NamedTuple):
    draft: Draft
    picture: ProbePicture
    change: float
    spread: float


def calibrated(
    draft: Draft, parent: Parent, so_far: float, wanted: float, is_bold: bool = False
) -> Trial | None:
    """The draft at the amount that takes the change from `so_far` to `wanted`, or at its limit.

    A bold move that has jumped may change the picture by any amount.
    """
    program, direction = draft.program(), draft.direction()
    most = min(CLOSE[1] * wanted, max(MOST_USEFUL / SURELY, _OVERSHOOT * wanted))
    if draft.has_jumped:
        jump = _SUBTLE_JUMP if parent.options.strength < _SUBTLE else _JUMP
        most = math.inf if is_bold else max(most, min(jump * wanted, MOST_USEFUL / SURELY))
    needed = math.sqrt(max(wanted**2 - so_far**2, 0.0))
    amount = min(1.0, draft.limit)
    for _ in range(_PROBES if draft.slopes else 1):
        trial = program._replace(weights=program.weights + amount * direction)
        picture = parent.probe.picture(trial, draft.base.colour)
        change = distance(parent.picture, picture) / parent.unit
        if change <= most and (change >= CLOSE[0] * wanted or amount == draft.limit):
            return Trial(draft.settled(amount), picture, change, spread(picture))
        effect = math.sqrt(max(change**2 - so_far**2, 1e-6))
        amount = min(amount * (needed / effect) ** (1 / _POWER), draft.limit)
    return None
