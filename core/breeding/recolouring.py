"""A finished child in a new colour scheme, with its figure still clear against its ground."""

from random import Random

import numpy as np

from ovule.core.breeding.calibration import Trial
from ovule.core.breeding.colours import Oklch, colour_of
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.measures import MOST_USEFUL, beside, distance, spread
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.schemes import Scheme, ground_lightness, some_mood
from ovule.core.breeding.styles.colouring import in_keeping
from ovule.core.breeding.tidying import is_removable
from ovule.core.edit.stacking import without_lost_parts
from ovule.core.genome.lookup import PaintShare, paints_in
from ovule.core.genome.roles import Pattern
from ovule.core.parts.coats import coats_on, remove_coat
from ovule.core.parts.paints import in_colour
from ovule.core.rendering import sample

_SCHEMES_TRIED = 6
_MIDDLE = 0.6
"""The lightness between dark grounds and light ones."""
_CLEAR, _APART, _VISIBLE = 0.33, 0.22, 0.17
"""Gaps in lightness: from the ground to the figure as a whole and to each colour that borders on
it, and from a pattern to what it lies on."""
_ON_DARK, _ON_LIGHT = (0.55, 0.85), (0.35, 0.66)
"""The lightness that a figure takes where it cannot keep its own."""
_INK, _PAPER = 0.25, 0.93
_RELIEF, _MOST_GAIN = 0.14, 1.8
"""How far a figure's lightness should stray from its mean. A flatter one gains contrast."""
_DETAIL = 0.25
"""The most of a figure that may have the accent."""
_MOST_FADING, _AMPLE_SPREAD = 0.95, 0.18
_CLEARS_THE_GROUND = 0.4
_SCENERY = {
    *(Pattern.RAYS, Pattern.ECHOES, Pattern.RINGS, Pattern.DOTS, Pattern.SCALES, Pattern.MARBLING),
    *(Pattern.GLOW, Pattern.HALO, Pattern.RIM, Pattern.GRADIENT),
}


def recoloured(
    child: Trial, parent: Parent, most: float, rng: Random, flips: bool = False
) -> Trial | None:
    """The first of a few schemes that leaves its change under `most`.

    If it `flips`, a dark ground becomes light or a light one dark, whatever change that makes.
    """
    is_grey = child.draft.base.colour == "grey"
    draft = Draft(in_colour(without_lost_parts(child.draft))) if is_grey else child.draft.settled()
    if parent.has_figure and rng.random() < _CLEARS_THE_GROUND:
        _clear_ground(draft, parent)
    mood = some_mood(rng, colourful=is_grey)  # Once, or quiet moods would pass most often.
    layout, links, program = _Layout(draft, parent), draft.paint_links(), draft.program()
    for attempt in range(_SCHEMES_TRIED):
        colours = layout.coloured(mood(rng), flips, 1 - attempt / _SCHEMES_TRIED, rng)
        colours = in_keeping(draft, parent, links, colours)
        indices = [index for node in colours for index in links.get(node, ())]
        weights = [level for node in colours if node in links for level in colours[node].rgb()]
        trial = program._replace(weights=program.weights.copy())
        trial.weights[indices] = weights
        picture = parent.probe.picture(trial, "rgb")
        change, its_spread = distance(parent.picture, picture) / parent.unit, spread(picture)
        if (
            (flips or child.change > MOST_USEFUL or change <= most)
            and its_spread >= min(_MOST_FADING * parent.spread, _AMPLE_SPREAD)
            and (parent.keeps_symmetry(picture, its_spread) or not _is_even(child, parent))
        ):
            draft.set_weights(indices, weights)
            return Trial(draft, picture, change, its_spread)
    return None


def _clear_ground(draft: Draft, parent: Parent) -> None:
    """Ornament only ever adds to a ground, so without this none would stay plain."""
    for name, ground in parent.structure.grounds.items():
        if len(parent.pieces(name)) == 1:  # Other pieces would keep their share of the pattern.
            for coat, pattern in coats_on(draft, ground.surfaces[0].node).items():
                is_ornament = (node := draft.node(coat)) and not node.style
                if pattern in _SCENERY and is_ornament and is_removable(draft, coat):
                    remove_coat(draft, coat)


def _is_even(child: Trial, parent: Parent) -> bool:
    return parent.keeps_symmetry(child.picture, child.spread)


class _Layout:
    """A picture's paints: how much of each shows, and which border on the ground."""

    def __init__(self, draft: Draft, parent: Parent) -> None:
        self._paints = paints = paints_in(draft.genome())
        size = parent.probe.size if parent.probe.picks is not None else _halved(parent.probe.size)
        planes = sample(draft.program([each.node for each in paints]), size, parent.probe.view)
        totals = np.einsum("ijk->i", planes)
        self._areas = dict(
            zip(paints, np.maximum(totals / planes[0].size, 1e-5).tolist(), strict=True)
        )
        self._old = {each: colour_of(each.rgb) for each in paints}
        grounds = parent.structure.grounds if parent.has_figure else ()
        behind = {piece for name in grounds for piece in parent.pieces(name)}
        self._ground = [each for each in paints if each.part in behind]
        self._figure = [each for each in paints if each.part not in behind]
        shore = beside(planes[[each.part in behind for each in paints]].sum(axis=0) > 0.5)
        touches = np.asarray(((planes > 0.5) & shore).any(axis=(1, 2)))
        self._exposed = {each.part for each, does in zip(paints, touches, strict=True) if does}
        self._groups = {each.node: self._group(each, parent.patches) for each in self._figure}

    def coloured(self, scheme: Scheme, flips: bool, daring: float, rng: Random) -> dict[str, Oklch]:
        """For each paint's node. With less `daring`, lightness stays nearer to what it was."""
        if not (self._ground and self._figure):
            turns = {each.pattern: rng.choice(scheme.others) for each in self._paints}
            return {
                each.node: scheme.exactly_at(
                    min(max(old.lightness, 0.17), 0.95), turns[each.pattern] if each.pattern else 0
                )
                for each, old in self._old.items()
            }
        was, figure = self._base_of_ground(), self._lightness(self._figure)
        is_dark = (was < _MIDDLE) != flips
        if not flips and abs(was - _MIDDLE) < _APART:
            is_dark = was < figure
        ground = ground_lightness(is_dark, rng)
        ground = ground if flips else was + daring * (ground - was)
        goal = rng.uniform(*_ON_DARK if is_dark else _ON_LIGHT) + scheme.lift
        goal = goal if flips else figure + daring * (goal - figure)
        goal = max(goal, ground + _CLEAR) if is_dark else min(goal, ground - _CLEAR)
        colours = self._on_figure(scheme, (figure, min(max(goal, 0.2), 0.9)), ground, rng)
        return colours | self._on_ground(scheme, ground)

    def _on_ground(self, scheme: Scheme, ground: float) -> dict[str, Oklch]:
        """Its patterns stay quiet, and lie towards the middle tones."""
        colours, base = {}, self._base_of_ground()
        for each in self._ground:
            gap = abs(self._old[each].lightness - base)
            if gap > 0.01:  # Steps from black are hard to see.
                gap = max(min(gap, _APART), _INK - ground)
            colours[each.node] = scheme.ground(ground + (gap if ground < _MIDDLE else -gap))
        return colours

    def _on_figure(
        self, scheme: Scheme, middle: tuple[float, float], ground: float, rng: Random
    ) -> dict[str, Oklch]:
        """Lightness keeps its order, and its mean goes from one of `middle` to the other."""
        (old, new), away = middle, 1 if middle[1] > ground else -1
        stops = (min(old - 0.2, 0.1), old, max(old + 0.2, 1)), (min(new, 0.16), new, 0.98)
        old_spread = sum(self._areas[p] * abs(self._old[p].lightness - old) for p in self._figure)
        old_spread /= sum(self._areas[each] for each in self._figure)
        gain = min(max(_RELIEF / max(old_spread, 1e-3), 1.0), _MOST_GAIN)
        turns, colours, placed = self._turns(scheme, rng), {}, dict[str, float]()
        paints = sorted(self._figure, key=lambda paint: bool(paint.pattern))
        raised = [old + gain * (self._old[each].lightness - old) for each in paints]
        for each, lightness in zip(paints, np.interp(raised, *stops).tolist(), strict=True):
            if each.pattern and each.part in placed:
                under = placed[each.part]
                if abs(lightness - under) < _VISIBLE:  # Only its hue set it apart.
                    lightness = under + (_VISIBLE if under < 0.7 else -_VISIBLE)
            elif each.part in self._exposed and abs(lightness - ground) < _APART:
                lightness = ground + away * _APART
            placed.setdefault(each.part, lightness)
            turn = turns[self._groups[each.node]]
            if turn is None and _INK < lightness < _PAPER:
                mixed = (lightness + scheme.accent.lightness) / 2
                is_clear = abs(mixed - ground) >= _APART
                colours[each.node] = scheme.accent._replace(
                    lightness=mixed if is_clear else lightness
                )
            else:
                colours[each.node] = scheme.exactly_at(lightness, turn or 0.0)
        return colours

    def _turns(self, scheme: Scheme, rng: Random) -> dict[object, float | None]:
        """The largest group has the scheme's own hues, and a small one None: the accent."""
        sizes: dict[object, float] = {}
        for each in self._figure:
            group = self._groups[each.node]
            sizes[group] = sizes.get(group, 0.0) + self._areas[each]
        largest, *rest = sorted(sizes, key=sizes.__getitem__, reverse=True)
        turns: dict[object, float | None] = {g: rng.choice((0, *scheme.others)) for g in rest}
        if small := [group for group in rest if sizes[group] < _DETAIL * sum(sizes.values())]:
            turns[rng.choice(small[:3])] = None
        return turns | {largest: 0.0}

    def _group(self, paint: PaintShare, patches: dict[str, list[str]]) -> object:
        """What looked alike goes on doing so, unless it was only black, white or grey."""
        old = self._old[paint]
        if old.chroma < 0.01 and not paint.pattern:
            return patches.get(paint.part, [paint.part])[0]
        return round(old.lightness * 5), round(old.hue / 40) * (old.chroma > 0.01)

    def _base_of_ground(self) -> float:
        return self._old[max(self._ground, key=self._areas.__getitem__)].lightness

    def _lightness(self, paints: list[PaintShare]) -> float:
        total = sum(self._areas[each] * self._old[each].lightness for each in paints)
        return total / sum(self._areas[each] for each in paints)


def _halved(size: tuple[int, int]) -> tuple[int, int]:
    return size[0] // 2, size[1] // 2
