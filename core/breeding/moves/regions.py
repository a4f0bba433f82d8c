"""Moves that give the regions of a network's picture colours of their own."""

import math
from random import Random

from ovule.core.breeding import colours
from ovule.core.breeding.colour_regions import Border, Region, regions_for, regions_in, tones_of
from ovule.core.breeding.colours import Oklch, colour_of
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.moves.colour import draw_towards
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.schemes import some_scheme
from ovule.core.genome import BIAS, Activation
from ovule.core.genome.roles import PAGE, Pattern, Role
from ovule.core.genome.sums import mix
from ovule.core.parts.coats import add_coat, remove_coat
from ovule.core.parts.structure import HALF_COVERED

_MOST_REGIONS = 3
"""A further one replaces the oldest."""
_FIRST_REGIONS = 0, 1, 2, 2, 2, 3, 3, 3
_SCHEME_BESIDE_REGIONS = 0.25, 0.45, 0.7
"""How much of the scheme the rest of the picture gets, which the regions should outshine."""
_PALEST = 0.35
"""How much of their colours the first regions get at the lowest strength."""
_SHARPNESS = 45, 110, 110
_DARKEST, _CHROMA, _LEAST_CHROMA = 0.3, (0.15, 0.23), 0.05
_HUES_TRIED, _HUE_DRIFT = 4, 60
_SURROUNDS, _SURROUNDING_CHROMA, _SURROUNDING_LIGHTNESS = 0.3, 0.55, 0.86
"""With so much of the page's edge a region is a background, and is quieter."""
_FAVOUR = 0.82
"""How likely each region is to be picked, against the next better one."""


def first_colour(draft: Draft, parent: Parent, rng: Random) -> None:
    """One scheme for all, and for a network mostly a few regions that stand out from it."""
    draw_towards(some_scheme(rng, colourful=True), draft, parent, rng)
    if regions := _some_regions(parent, rng.choice(_FIRST_REGIONS) * (not regions_in(parent)), rng):
        share = rng.choice(_SCHEME_BESIDE_REGIONS)
        draft.slopes = {index: share * slope for index, slope in draft.slopes.items()}
        for region in regions:
            _colour_in(draft, parent, region, rng, by_degrees=True)
        draft.limit = min(_PALEST + parent.options.strength * rng.uniform(0.6, 1.6), 1.0)


def new_region(draft: Draft, parent: Parent, rng: Random) -> None:
    masks = regions_in(parent)
    # One that an earlier move has added counts too, and has no record here to be replaced by.
    if any(node.pattern is Pattern.PATCH for node in draft.nodes[len(parent.genome.nodes) :]):
        return
    for region in _some_regions(parent, 1, rng):
        for coats in list(masks.values())[: max(len(masks) + 1 - _MOST_REGIONS, 0)]:
            for coat in coats:
                remove_coat(draft, coat)
        _colour_in(draft, parent, region, rng)


def recolour_region(draft: Draft, parent: Parent, rng: Random) -> None:
    if not (masks := regions_in(parent)):
        new_region(draft, parent, rng)
        return
    paints, degrees = draft.paint_links(), rng.choice((-1, 1)) * rng.uniform(35, 75)
    for coat in rng.choice(list(masks.values())):
        if coat in paints:
            old = colour_of(draft.weights(paints[coat]))
            draft.aim(paints[coat], colours.clean(colours.turned(old, degrees)).rgb())


def _some_regions(parent: Parent, count: int, rng: Random) -> list[Region]:
    """The largest first, so that it does not cover the others."""
    regions = regions_for(parent) if count else []
    draws = [rng.expovariate(_FAVOUR**rank) for rank in range(len(regions))]
    picked = [regions[rank] for rank in sorted(range(len(draws)), key=draws.__getitem__)[:count]]
    return sorted(picked, key=lambda region: -region.size)


def _colour_in(
    draft: Draft, parent: Parent, region: Region, rng: Random, by_degrees: bool = False
) -> None:
    """The tones keep their order of lightness, so the region keeps its shading.

    Only grey can take the colour by degrees: half way between two distant hues lies mud.
    """
    sharpness = rng.choice(_SHARPNESS)
    sides = {_side(draft, border, sharpness): 1.0 for border in region.borders}
    mask = draft.multiply(sides, PAGE, Role.TONE, label="patch", pattern=Pattern.PATCH)
    hue, chroma = _fresh_hue(draft, rng), rng.uniform(*_CHROMA)
    if not by_degrees:  # A region should stand out, but not shout in a quiet picture.
        chroma = min(chroma, _LEAST_CHROMA + max(each.chroma for each in parent.palette))
    drift, tones = rng.uniform(-_HUE_DRIFT, _HUE_DRIFT), tones_of(parent)
    # White has no room for colour.
    palest = colours.natural_lightness(hue) + rng.uniform(0.02, 0.12)
    if region.rim > _SURROUNDS:
        chroma, palest = chroma * _SURROUNDING_CHROMA, max(palest, _SURROUNDING_LIGHTNESS)
    for tone in list(tones)[1:]:
        old = colour_of(tones[tone]).lightness
        lightness = max(min(old, palest * (0.25 + 0.75 * old)), _DARKEST)
        rgb = colours.clean(Oklch(lightness, chroma, hue + drift * (lightness - 0.6))).rgb()
        part = parent.structure.nodes[tone].part
        first = tones[tone] if by_degrees else rgb
        draft.set_weights([add_coat(draft, part, tone, mask, Pattern.PATCH, first)], [1.0])
        if by_degrees:
            draft.aim(range(len(draft.links))[-len(rgb) :], rgb)
    draft.has_jumped = True


def _side(draft: Draft, border: Border, sharpness: float) -> str:
    signal, gain = border.signal.inputs, sharpness * border.slope
    if border.signal.is_folded:
        signal = {draft.add(Activation.ABS, signal, PAGE, Role.TONE, label="patch"): 1.0}
    inputs = mix((gain, signal), (HALF_COVERED - gain * border.level, {BIAS: 1.0}))
    return draft.add(Activation.POSITIVE_TANH, inputs, PAGE, Role.TONE, label="patch")


def _fresh_hue(draft: Draft, rng: Random) -> float:
    """Of a few, the one furthest from those that the picture has or is about to have."""
    present = [
        colour_of(tuple(draft.links[i].weight + draft.slopes.get(i, 0.0) for i in links))
        for links in draft.paint_links().values()
    ]
    return min(
        (rng.uniform(0, 360) for _ in range(_HUES_TRIED)),
        key=lambda hue: sum(
            each.chroma * (1 + math.cos(math.radians(each.hue - hue))) ** 3 for each in present
        ),
    )
