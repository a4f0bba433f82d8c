"""Moves that change colours within a palette."""

import math
from random import Random

from ovule.core.breeding.assignment import Assigner, Assignment, assigner_for
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.parent import Parent


def swap_one(draft: Draft, parent: Parent, rng: Random) -> None:
    """Give one part or pattern another colour."""
    assigner = assigner_for(parent)
    if (area := _some_area(assigner, rng)) is not None:
        draft.subject = assigner.areas[area][0].part
        _aim(draft, parent, assigner.around({area: assigner.other_colour(area, rng)}, rng))


def swap_two(draft: Draft, parent: Parent, rng: Random) -> None:
    """Let two colours change places throughout the figure."""
    assigner = assigner_for(parent)
    if (area := _some_area(assigner, rng)) is not None:
        first, second = assigner.present[area], assigner.other_colour(area, rng)
        changes = {
            each: first + second - number
            for each, number in enumerate(assigner.present)
            if number in (first, second) and assigner.is_free[each] and not assigner.is_ground[each]
        }
        _aim(draft, parent, assigner.around(changes, rng))


def swap_all(draft: Draft, parent: Parent, rng: Random) -> None:
    """Share the colours out afresh, the background's too."""
    _aim(draft, parent, assigner_for(parent).some(rng, afresh=True))


def swap_largest(draft: Draft, parent: Parent, rng: Random) -> None:
    """Give the largest area, mostly the background, any other colour."""
    assigner = assigner_for(parent)
    if free := [area for area, is_free in enumerate(assigner.is_free) if is_free]:
        area, count = max(free, key=assigner.sizes.__getitem__), len(parent.options.palette)
        colour = (assigner.present[area] + rng.randrange(1, count)) % count
        draft.subject = assigner.areas[area][0].part
        _aim(draft, parent, assigner.around({area: colour}, rng))


def _some_area(assigner: Assigner, rng: Random) -> int | None:
    """More likely a large one, though a background is mostly too large a change."""
    weights = [
        is_free * math.sqrt(size) * (0.1 if is_ground else 1)
        for size, is_free, is_ground in zip(
            assigner.sizes, assigner.is_free, assigner.is_ground, strict=True
        )
    ]
    return rng.choices(range(len(weights)), weights)[0] if any(weights) else None


def _aim(draft: Draft, parent: Parent, assignment: Assignment) -> None:
    assigner, paints = assigner_for(parent), draft.paint_links()
    changed = [area for area, old in enumerate(assigner.present) if assignment[area] != old]
    for node, rgb in assigner.colours(assignment, parent.options.palette, changed).items():
        if node in paints:
            draft.aim(paints[node], rgb)
