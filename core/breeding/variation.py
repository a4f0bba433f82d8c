"""One child of one parent: moves, one after another, until it differs by the wanted amount."""

from random import Random

from ovule.core import limits
from ovule.core.breeding.calibration import CLOSE, Trial, calibrated
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.moves.kinds import MOST_GROWN, Kind, grown_in
from ovule.core.breeding.palette_rule import keep_to_palette
from ovule.core.breeding.parent import Parent

_MOVES_TRIED = 10
_NOTICEABLE = 0.06
"""The least change that a move must add."""
_STAYS_IN_KIND = 0.5
_A_STYLE = 0.8
"""The change that a new style aims for: nearly all that is useful."""
_RICH_SPREAD, _PALE_SPREAD = 0.2, 0.08
_MOST_FADING = 0.93
"""Below a rich spread a child keeps this much of its parent's, or lineages would turn to mud.
Only a first colour may take more, since white has to darken to hold any."""


def varied(
    parent: Parent, kind: Kind, others: list[Kind], wanted: float, most_nodes: int, rng: Random
) -> tuple[Trial, str]:
    """A child that begins with a move of `kind`, and a few words on what changed."""
    child = Trial(parent.draft, parent.picture, 0.0, parent.spread)
    words: list[str] = []
    others = _following(kind, others, parent)
    sweeping = [each for each in others if each.is_sweeping] or others
    for attempt in range(round(_MOVES_TRIED * max(1, 2 * wanted) ** 1.5)):
        # Ornaments soon reach their limit, so the rest of the way is left to other kinds.
        if attempt > 1 or (attempt and kind.restyles) or (words and rng.random() >= _STAYS_IN_KIND):
            kind = rng.choice(sweeping if len(words) in (2, 3) else others)
        if kind.restyles and attempt:
            break
        draft = child.draft.settled()
        draft = rng.choice(kind.moves)(draft, parent, rng) or draft
        if parent.options.palette:
            keep_to_palette(draft, len(child.draft.links), parent, rng)
        most = limits.NODES if kind.is_asked_for else most_nodes
        if not (draft.slopes or draft.has_jumped) or _is_too_large(draft, child.draft, most):
            continue
        # A move that shows nowhere would only leave dead genes.
        trial = calibrated(
            draft, parent, child.change, max(wanted, _A_STYLE * kind.restyles), kind.is_bold
        )
        if (
            trial
            and trial.change**2 > child.change**2 + _NOTICEABLE**2
            and _is_sound(trial, parent, kind)
        ):
            child = trial
            words.append(kind.words(draft.subject))
            is_enough = kind.changes == "body" and len(words) > 1 and child.change > wanted / 2
            is_enough |= kind.restyles
            if child.change >= CLOSE[0] * wanted or is_enough or draft.base is not parent.genome:
                break
    return child, ", ".join(dict.fromkeys(words))


def _following(first: Kind, kinds: list[Kind], parent: Parent) -> list[Kind]:
    """Those that may go on where a move of the `first` kind falls short."""
    # Other moves know only the parts that the parent has, and where it has them.
    kinds = [each for each in kinds if (each.changes == "body") == (first.changes == "body")]
    kinds = [each for each in kinds if each.may_follow] or kinds
    if grown_in(parent.draft) < MOST_GROWN:  # A gain costs a loss only when there is no room.
        kinds = [each for each in kinds if each.loses == first.loses] or kinds
    return kinds


def _is_too_large(draft: Draft, before: Draft, most_nodes: int) -> bool:
    return (
        len(draft.nodes) > max(most_nodes, len(before.nodes))
        or len(draft.links) > limits.LINKS
        or (draft.parts is not before.parts and grown_in(draft) > max(MOST_GROWN, grown_in(before)))
    )


def _is_sound(trial: Trial, parent: Parent, kind: Kind) -> bool:
    # Outlines can bring out a lopsidedness that flat colour hid, which is no cause to refuse them.
    may_tilt = kind.is_asked_for and not parent.options.keep_symmetry
    enough = _PALE_SPREAD if kind.restyles else _RICH_SPREAD
    return (
        (kind.may_fade or trial.spread >= min(_MOST_FADING * parent.spread, enough))
        and (may_tilt or parent.keeps_symmetry(trial.picture, trial.spread))
        and parent.keeps_locked_parts(trial.draft)
        and (kind.changes == "colour" or parent.fills_the_page_like(trial.draft))
        and (kind.changes == "colour" or parent.holds_together(trial.draft, trial.draft.moved))
    )
