"""One child of one parent: moves, one after another, until it differs by the wanted amount."""

from random import Random

from ovule.core import limits
from ovule.core.breeding.calibration import CLOSE, Trial, calibrated
from ovule.core.breeding.moves.kinds import COUNT, FIRST_COLOUR, MOST_GROWN, Kind, grown_in
from ovule.core.breeding.palette_rule import keep_to_palette
from ovule.core.breeding.parent import Parent

_MOVES_TRIED = 10
_NOTICEABLE = 0.06
"""The least change that a move must add."""
_STAYS_IN_KIND = 0.5
_RICH_SPREAD = 0.2
_MOST_FADING = 0.93
"""Below a rich spread a child keeps this much of its parent's, or lineages would turn to mud.
Only a first colour may take more, since white has to darken to hold any."""


def varied(
    parent: Parent, kind: Kind, others: list[Kind], wanted: float, most_nodes: int, rng: Random
) -> tuple[Trial, str]:
    """A child that begins with a move of `kind`, and a few words on what changed."""
    child = Trial(parent.draft, parent.picture, 0.0, parent.spread)
    words: list[str] = []
    # Other moves know only the parts that the parent has, and where it has them.
    others = [each for each in others if (each.changes == "body") == (kind.changes == "body")]
    others = [each for each in others if not (each.is_bold or each is COUNT)] or others
    sweeping = [each for each in others if each.is_sweeping] or others
    for attempt in range(round(_MOVES_TRIED * max(1, 2 * wanted) ** 1.5)):
        # Ornaments soon reach their limit, so the rest of the way is left to other kinds.
        if attempt > 1 or (words and rng.random() >= _STAYS_IN_KIND):
            kind = rng.choice(sweeping if len(words) in (2, 3) else others)
        draft = child.draft.settled()
        draft = rng.choice(kind.moves)(draft, parent, rng) or draft
        if parent.options.palette:
            keep_to_palette(draft, len(child.draft.links), parent, rng)
        is_too_large = len(draft.nodes) > max(most_nodes, len(child.draft.nodes))
        is_too_large |= grown_in(draft) > max(MOST_GROWN, grown_in(child.draft))
        if (
            not (draft.slopes or draft.has_jumped)
            or is_too_large
            or len(draft.links) > limits.LINKS
        ):
            continue
        # A move that shows nowhere would only leave dead genes.
        trial = calibrated(draft, parent, child.change, wanted, kind.is_bold)
        if (
            trial
            and trial.change**2 > child.change**2 + _NOTICEABLE**2
            and _is_sound(trial, parent, kind)
        ):
            child = trial
            words.append(kind.words(draft.subject))
            is_enough = kind.changes == "body" and len(words) > 1 and child.change > wanted / 2
            if child.change >= CLOSE[0] * wanted or is_enough or draft.base is not parent.genome:
                break
    return child, ", ".join(dict.fromkeys(words))


def _is_sound(trial: Trial, parent: Parent, kind: Kind) -> bool:
    return (
        (kind is FIRST_COLOUR or trial.spread >= min(_MOST_FADING * parent.spread, _RICH_SPREAD))
        and parent.keeps_symmetry(trial.picture, trial.spread)
        and parent.keeps_locked_parts(trial.draft)
        and (kind.changes == "colour" or parent.fills_the_page_like(trial.draft))
        and (kind.changes == "colour" or parent.holds_together(trial.draft, trial.draft.moved))
    )
