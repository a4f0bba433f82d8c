"""Keeping a part's joint where it was when it changes shape, and taking along what it holds."""

from collections.abc import Callable

import numpy as np

from ovule.core.breeding.anatomy import Contact, Reading, determinants, read_frames
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.parent import Parent
from ovule.core.drawing.outlines import Matrix
from ovule.core.parts.attachment import Indices

_SPREAD = 0.5 * np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
"""In a part's frame: the steps from each point of contact at which its new shape is fitted."""
_MOST_SQUEEZE = 3.0
_SINKING = 2.0
"""In pixels: how far a part that only abuts its holder sinks into it, so that no crack opens."""
_MOST_CARRIED = 40
"""Carrying more, as in a traced photo, would hold up a click. The child is still checked."""


def carry(draft: Draft, parent: Parent, part: str) -> None:
    """Add to a move that changes one part's frames."""
    anatomy, frames = parent.anatomy, parent.structure.shapes[part].frames
    draft.moved |= {part}
    joint = anatomy.contact(part)
    if joint and joint.lies_on:
        joint = None
    is_crowd = len(parent.structure.with_attached([part])) > _MOST_CARRIED
    if is_crowd or not (joint or anatomy.held.get(part)):
        return
    before = draft.program([name for frame in frames for name in frame[:2]])
    after = before._replace(weights=before.weights + draft.direction())

    def change(contact: Contact, instances: Indices) -> Reading:
        old, new = (read_frames(each, contact.points, instances) for each in (before, after))
        return Reading(new.values - old.values, new.slopes - old.slopes)

    rows = np.zeros((2, 3))
    if joint:
        sunk = _SINKING * (joint.own.slopes @ joint.inwards[..., np.newaxis])[..., 0]
        rows[:, 2] = -(change(joint, joint.own_instances).values + sunk).mean(axis=0)
        rows = _push(draft, parent, part, rows)

    def corrected(contact: Contact) -> Reading:
        values, slopes = change(contact, contact.holder_instances)
        return Reading(values + rows[:, 2], slopes)

    _take_along(draft, parent, part, corrected)


def _take_along(
    draft: Draft, parent: Parent, holder: str, change: Callable[[Contact], Reading]
) -> None:
    for part in parent.anatomy.held.get(holder, ()):
        if parent.may_change(part) and (contact := parent.anatomy.contact(part)):
            rows = _push(draft, parent, part, _following(contact, change(contact)))

            def own_change(next_contact: Contact, rows: Matrix = rows) -> Reading:
                values, slopes = next_contact.holder
                return Reading(values @ rows[:, :2].T + rows[:, 2], rows[:, :2] @ slopes)

            _take_along(draft, parent, part, own_change)


def _following(contact: Contact, change: Reading) -> Matrix:
    """What to add to a part's frame, for it to go where its holder's points do.

    What lies on the holder is stretched with it; a limb only turns.
    """
    old = contact.holder.slopes
    new = old + change.slopes
    squeeze = determinants(new) / determinants(old)
    is_smooth = (squeeze < _MOST_SQUEEZE) & (squeeze > 1 / _MOST_SQUEEZE)
    inverse = np.linalg.inv(np.where(is_smooth[:, np.newaxis, np.newaxis], new, old))
    shifts, local = -inverse @ change.values[..., np.newaxis], inverse @ old
    shifts += _SINKING * contact.inwards[..., np.newaxis]
    if not contact.lies_on:
        angle = np.arctan2(local[:, 1, 0] - local[:, 0, 1], local[:, 0, 0] + local[:, 1, 1])
        cos, sin = np.cos(angle), np.sin(angle)
        local = np.array([[cos, -sin], [sin, cos]]).transpose(2, 0, 1)
    values, slopes = contact.own
    steps = (slopes @ (shifts + local @ np.linalg.inv(slopes) @ _SPREAD.T)).transpose(0, 2, 1)
    reached = (values[:, np.newaxis] + steps).reshape(-1, 2)
    terms = np.column_stack([reached, np.ones(len(reached))])
    missing = (_SPREAD - steps).reshape(-1, 2)
    return np.asarray(np.linalg.solve(terms.T @ terms + 1e-9 * np.eye(3), terms.T @ missing).T)


def _push(draft: Draft, parent: Parent, part: str, rows: Matrix) -> Matrix:
    """Add `rows` to a part's frames, less what would make it lopsided. Returns what was added."""
    frames = parent.structure.shapes[part].frames
    for axis, name in enumerate(frames[0][:2]):
        if parent.crosses_the_mirror(name):
            rows[axis, 2] = rows[0, 1] = rows[1, 0] = 0
    rows = rows.round(5)
    for frame in frames:
        draft.transform(frame, *rows.tolist())
    return rows
