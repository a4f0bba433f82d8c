"""Bringing a parent that has other colours onto the palette."""

from random import Random

from ovule.core.breeding.assignment import Assigner, Assignment
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.measures import BLANK
from ovule.core.breeding.parent import Parent
from ovule.core.palettes import rgb_of

_TRIES = 3


def is_on_palette(parent: Parent) -> bool:
    """One that shows nothing is not, since other colours might bring its parts out."""
    colours = {rgb_of(code) for code in parent.options.palette}
    is_hidden = parent.spread < BLANK and not parent.is_confined and parent.options.only != "shape"
    return not is_hidden and all(paint.rgb in colours for paint in parent.structure.paints)


def with_fixed_colours(parent: Parent) -> Parent:
    """With the nearest colours for all that breeding may not recolour, alike in every child."""
    is_all = parent.options.only == "shape"
    if is_on_palette(parent) or not (is_all or parent.is_confined):
        return parent
    assigner = Assigner(parent)
    fixed = [area for area, is_free in enumerate(assigner.is_free) if is_all or not is_free]
    return _painted(parent, assigner.colours(assigner.nearest(), parent.options.palette, fixed))


class Colourings:
    """One parent in the palette's colours, in another way each time while there are any."""

    def __init__(self, parent: Parent) -> None:
        self._parent, self._assigner = parent, Assigner(parent)
        self._made: dict[Assignment, Parent] = {}

    def nearest(self) -> Parent:
        return self._with(self._assigner.nearest())

    def another(self, rng: Random) -> Parent:
        for _ in range(_TRIES):
            if (assignment := self._assigner.some(rng)) not in self._made:
                break
        return self._with(assignment)

    def _with(self, assignment: Assignment) -> Parent:
        if assignment not in self._made:
            colours = self._assigner.colours(assignment, self._parent.options.palette)
            self._made[assignment] = _painted(self._parent, colours)
        return self._made[assignment]


def _painted(parent: Parent, colours: dict[str, tuple[float, ...]]) -> Parent:
    draft = parent.draft.settled()
    paints = draft.paint_links()
    for node, rgb in colours.items():
        draft.set_weights(paints[node], rgb)
    return Parent(Draft(draft.genome()), parent.options, parent.probe)
