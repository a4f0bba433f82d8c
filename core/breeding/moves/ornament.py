"""Moves that paint over a part or the background: shading, patterns and scenery."""

from collections.abc import Callable, Sequence
from random import Random

from ovule.core.breeding import colours
from ovule.core.breeding.colours import Oklch
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.moves.pattern_builder import PatternBuilder
from ovule.core.breeding.moves.patterns import PATTERNS
from ovule.core.breeding.parent import Parent
from ovule.core.genome.roles import Pattern
from ovule.core.parts.coats import add_coat, coats_on, remove_coat
from ovule.core.parts.structure import Surface

Chooser = Callable[[Oklch, Random], Oklch]

_SHADINGS = Pattern.GRADIENT, Pattern.GRADIENT, Pattern.RIM, Pattern.RIM, Pattern.GLOW
_MARKINGS = Pattern.STRIPES, Pattern.SCALES, Pattern.DOTS, Pattern.RINGS, Pattern.VEINS
_LIGHTS = Pattern.GLOW, Pattern.GRADIENT, Pattern.HALO, Pattern.HALO, Pattern.RIM
_SCENERY = Pattern.ECHOES, Pattern.ECHOES, Pattern.RAYS, Pattern.MOON, Pattern.RINGS, Pattern.DOTS
_UPRIGHT_SCENERY = Pattern.HILLS, Pattern.SCALES

_BUSY = {*_MARKINGS, Pattern.MARBLING, Pattern.ECHOES, Pattern.RAYS}
"""A surface carries one of these at most, or it would turn to noise."""
_MOST_COATS = 3
"""On one surface. A further one replaces the oldest, which by then hardly shows."""
_ROOM_FOR_A_PATTERN = 0.07
"""The least radius of a part that is picked for a busy pattern, if any part has it."""
_MOST_INSTANCES, _MOST_PIECES = 8, 64
_SHADED_TOGETHER, _MARKED_TOGETHER, _PARTS_TOGETHER = 0.6, 0.27, 4
"""The chances that several large parts get one style, and how many do."""
_MARBLES_GROUND = 0.3
_LIGHTING_CONTRAST, _SCENERY_CONTRAST, _MARBLING_CONTRAST = 0.22, 0.16, 0.1
"""In lightness, on the background: the busier the pattern, the quieter."""
_DARKEST_GROUND, _DARKEST_LIGHT = 0.15, 0.35


def shading(draft: Draft, parent: Parent, rng: Random) -> None:
    """Round parts off with light, shade or a second colour."""
    chooser = rng.choice((colours.shade, colours.light, colours.neighbour, colours.neighbour))
    _on_parts(draft, parent, rng, _SHADINGS, chooser, _SHADED_TOGETHER)


def marking(draft: Draft, parent: Parent, rng: Random) -> None:
    _on_parts(draft, parent, rng, _MARKINGS, _contrasting(parent), _MARKED_TOGETHER)


def marbling(draft: Draft, parent: Parent, rng: Random) -> None:
    if rng.random() < _MARBLES_GROUND:
        _on_ground(draft, parent, rng, [Pattern.MARBLING], _MARBLING_CONTRAST)
    else:
        _on_parts(draft, parent, rng, [Pattern.MARBLING], _contrasting(parent), _MARKED_TOGETHER)


def lighting(draft: Draft, parent: Parent, rng: Random) -> None:
    """Light the background."""
    _on_ground(draft, parent, rng, _LIGHTS, _LIGHTING_CONTRAST)


def scenery(draft: Draft, parent: Parent, rng: Random) -> None:
    """Pattern the background, quietly enough that the figure stands out."""
    options = _SCENERY if parent.is_radial else _SCENERY + _UPRIGHT_SCENERY
    _on_ground(draft, parent, rng, options, _SCENERY_CONTRAST)


def _contrasting(parent: Parent) -> Chooser:
    return lambda under, rng: colours.contrast(under, parent.palette, rng)


def _allowed(patterns: Sequence[Pattern], parent: Parent, rng: Random) -> Pattern:
    return rng.choice(
        [each for each in patterns if each not in parent.options.ban] or [Pattern.NONE]
    )


def _on_parts(
    draft: Draft,
    parent: Parent,
    rng: Random,
    among: Sequence[Pattern],
    choose: Chooser,
    together: float,
) -> None:
    if not (pattern := _allowed(among, parent, rng)):
        return
    shapes, radius = parent.structure.shapes, parent.survey.radius
    roomy = [
        name
        for name in (shapes if pattern in _BUSY else ())
        if parent.may_change(name)
        and min(map(radius, shapes[name].frames[0][:2])) > _ROOM_FOR_A_PATTERN
    ]
    count = _PARTS_TOGETHER if rng.random() < together else 1
    picks = [parent.some_part(roomy or shapes, rng) for _ in range(count)]
    leaders = dict.fromkeys(parent.pieces(part)[0] for part in picks if part)
    parts = [p for p in leaders if p in shapes and len(shapes[p].surfaces) <= _MOST_INSTANCES]
    draft.subject = parts[0] if len(parts) == 1 else ""
    style = rng.getrandbits(32)
    for part in parts:
        colour = choose(parent.colour(part), Random(style))
        _ornament(draft, parent, part, shapes[part].surfaces, pattern, colour, style)


def _on_ground(
    draft: Draft, parent: Parent, rng: Random, among: Sequence[Pattern], contrast: float
) -> None:
    pattern = _allowed(among, parent, rng)
    if pattern and (part := parent.some_part(parent.structure.grounds, rng)):
        under = parent.colour(part)
        # A background is drawn back towards deep or pale, away from the figure's middle tones.
        is_middling = rng.uniform(0.2, 0.5) < under.lightness < colours.DEEP
        darkens = under.lightness > colours.PALE or is_middling
        lightness = under.lightness + contrast * rng.uniform(0.8, 1.5) * (-1 if darkens else 1)
        lightness = max(lightness, _DARKEST_GROUND if darkens else _DARKEST_LIGHT)
        colour = Oklch(lightness, rng.uniform(0.07, 0.15), under.hue + rng.uniform(-45, 45))
        surfaces = parent.structure.grounds[part].surfaces
        _ornament(draft, parent, part, surfaces, pattern, colour, rng.getrandbits(32))


def _ornament(
    draft: Draft,
    parent: Parent,
    part: str,
    surfaces: Sequence[Surface],
    pattern: Pattern,
    colour: Oklch,
    style: int,
) -> None:
    is_grey, shapes = parent.genome.colour == "grey", parent.structure.shapes
    rgb = (colour._replace(chroma=0) if is_grey else colours.suited(colour, parent.palette)).rgb()

    def coat(part: str, surface: Surface) -> None:
        coats = coats_on(draft, surface.node)
        clashing = [
            name for name, old in coats.items() if old == pattern or {old, pattern} <= _BUSY
        ]
        if clashing or len(coats) >= _MOST_COATS:
            remove_coat(draft, (clashing or list(coats))[-1])
        draft.slopes[add_coat(draft, part, surface.node, mask, pattern, rgb)] = 1.0

    for surface in surfaces:
        builder = PatternBuilder(draft, parent, surface, part, pattern, Random(style))
        drawn = Pattern.RINGS if builder.is_hub and pattern in _MARKINGS else pattern
        if drawn in parent.options.ban:
            return
        (mask,) = PATTERNS[drawn](builder)
        coat(part, surface)
    for piece in parent.pieces(part)[1:_MOST_PIECES]:
        for surface in shapes[piece].surfaces if piece in shapes else ():
            coat(piece, surface)
