"""Moves that paint over a part or the background: shading, patterns and scenery.

A pattern takes a share of the surface for a new colour and leaves the rest to what was there.
"""

from collections.abc import Callable, Sequence
from random import Random

from ovule.core.breeding import colours
from ovule.core.breeding.anatomy import Surface
from ovule.core.breeding.colours import Colour
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.moves import fields
from ovule.core.breeding.moves.fields import Field
from ovule.core.breeding.moves.loom import Loom
from ovule.core.breeding.parent import Parent
from ovule.core.genome import Activation, Link
from ovule.core.genome.roles import COAT_STRENGTH, Role

Chooser = Callable[[Colour, Random], Colour]

_SHADINGS = (fields.gradient, fields.gradient, fields.rim, fields.rim, fields.glow)
_PATTERNS = (fields.stripes, fields.scallops, fields.dots, fields.rings, fields.veins)
_LIGHTS = (fields.glow, fields.gradient, fields.halo, fields.halo, fields.rim)
_SCENERY = (fields.echoes, fields.echoes, fields.rays, fields.moon, fields.rings, fields.dots)
_UPRIGHT_SCENERY = (fields.hills, fields.scallops)

_BUSY = {field.__name__ for field in (*_PATTERNS, fields.marble, fields.echoes, fields.rays)}
"""A surface carries one of these at most, or it would turn to noise."""
_MOST_COATS = 3
"""On one surface. A further one replaces the oldest, which by then hardly shows."""
_ROOM_FOR_A_PATTERN = 0.07
_MOST_READINGS = 8
_MOST_PIECES = 64
_STACKING = (Role.VISIBLE, Role.UNCOVERED, Role.MIX)


def shading(draft: Draft, parent: Parent, rng: Random) -> None:
    """Round parts off with light, shade or a second colour."""
    chooser = rng.choice((colours.shade, colours.light, colours.neighbour, colours.neighbour))
    _on_parts(draft, parent, rng, rng.choice(_SHADINGS), chooser, 0.6)


def pattern(draft: Draft, parent: Parent, rng: Random) -> None:
    _on_parts(draft, parent, rng, rng.choice(_PATTERNS), _contrasting(parent), 0.25)


def marbling(draft: Draft, parent: Parent, rng: Random) -> None:
    if rng.random() < 0.7:
        _on_parts(draft, parent, rng, fields.marble, _contrasting(parent), 0.3)
    else:
        _on_ground(draft, parent, rng, fields.marble, 0.1)


def lighting(draft: Draft, parent: Parent, rng: Random) -> None:
    """Light the background."""
    _on_ground(draft, parent, rng, rng.choice(_LIGHTS), 0.22)


def scenery(draft: Draft, parent: Parent, rng: Random) -> None:
    """Pattern the background, quietly enough that the figure stands out."""
    options = _SCENERY if parent.is_radial else _SCENERY + _UPRIGHT_SCENERY
    _on_ground(draft, parent, rng, rng.choice(options), 0.16)


def remove_coat(draft: Draft, coat: str) -> None:
    """Give a coat's share back. What is left of it is for `prune` to clear."""
    feeding, fed = draft.into(coat), draft.out_of(coat)
    for rest in [target for target, index in fed.items() if draft.links[index].label == Role.REST]:
        sharing = draft.into(rest)
        for surface in sharing.keys() & feeding.keys():
            for index in draft.out_of(rest).values():
                draft.rewire(index, source=surface)
        draft.cut(sharing.values())
    draft.cut([*feeding.values(), *fed.values()])


def _contrasting(parent: Parent) -> Chooser:
    return lambda under, rng: colours.contrast(under, parent.palette, rng)


def _on_parts(
    draft: Draft, parent: Parent, rng: Random, field: Field, choose: Chooser, together: float
) -> None:
    """Ornament one part or, with the chance `together`, several large ones in one style."""
    fills, radius = parent.anatomy.fills, parent.anatomy.radius
    if field.__name__ in _BUSY:
        roomy = {
            part: surfaces
            for part, surfaces in fills.items()
            if parent.may_change(part)
            and min(map(radius, surfaces[0].plane[:2])) > _ROOM_FOR_A_PATTERN
        }
        fills = roomy or fills
    picks = [parent.some_part(fills, rng) for _ in range(4 if rng.random() < together else 1)]
    leaders = dict.fromkeys(parent.pieces(part)[0] for part in picks if part)
    fills = parent.anatomy.fills
    parts = [part for part in leaders if part in fills and len(fills[part]) <= _MOST_READINGS]
    draft.subject = parts[0] if len(parts) == 1 else ""
    style = rng.getrandbits(32)
    for part in parts:
        _ornament(
            draft,
            parent,
            part,
            fills[part],
            field,
            choose(parent.colour(part), Random(style)),
            style,
        )


def _on_ground(draft: Draft, parent: Parent, rng: Random, field: Field, contrast: float) -> None:
    if parent.page and (part := parent.some_part(parent.anatomy.grounds, rng)):
        under = parent.colour(part)
        # A background is drawn back towards deep or pale, away from the figure's middle tones.
        darkens = under.lightness > 0.8 or rng.uniform(0.2, 0.5) < under.lightness < 0.62
        lightness = under.lightness + contrast * rng.uniform(0.8, 1.5) * (-1 if darkens else 1)
        hue = under.hue + rng.uniform(-45, 45)
        colour = Colour(max(lightness, 0.15 if darkens else 0.35), rng.uniform(0.07, 0.15), hue)
        ground = Surface(parent.anatomy.grounds[part], parent.page)
        _ornament(draft, parent, part, [ground], field, colour, rng.getrandbits(32))


def _ornament(
    draft: Draft,
    parent: Parent,
    part: str,
    surfaces: Sequence[Surface],
    field: Field,
    colour: Colour,
    style: int,
) -> None:
    outputs = parent.genome.outputs
    levels = (
        colours.clean(colour).rgb() if len(outputs) == 3 else colour._replace(chroma=0).rgb()[:1]
    )
    name = field.__name__
    pieces = [each for each in parent.pieces(part)[1:_MOST_PIECES] if each in parent.anatomy.fills]
    for surface in surfaces:
        loom = Loom(draft, parent, surface, part, Random(style))
        loom.label = name
        (mask,) = (fields.rings if loom.is_hub and field in _PATTERNS else field)(loom)
        _coat(draft, parent, part, surface.node, mask, name, levels)
    for piece in pieces:
        for surface in parent.anatomy.fills[piece]:
            _coat(draft, parent, piece, surface.node, mask, name, levels)


def _coat(
    draft: Draft,
    parent: Parent,
    part: str,
    surface: str,
    mask: str,
    name: str,
    levels: Sequence[float],
) -> None:
    painting = _make_room(draft, parent, surface, name)
    factors = {surface: 1.0, mask: 0.0}
    coat = draft.add(Activation.IDENTITY, factors, part, Role.COAT, "product", name + COAT_STRENGTH)
    draft.slopes[len(draft.links) - 1] = 1.0
    rest = draft.add(Activation.IDENTITY, {surface: 1.0, coat: -1.0}, part, Role.REST)
    for index in painting:
        draft.rewire(index, source=rest)
    for output, level in zip(parent.genome.outputs, levels, strict=True):
        draft.join(Link(coat, output, level, True, part, f"{name} {output}"))


def _make_room(draft: Draft, parent: Parent, surface: str, new: str) -> list[int]:
    """Remove a coat that must give way. Returns the links that carry on the surface's paint."""
    links, coats = draft.links, {}
    onward = painting = draft.out_of(surface)
    while rest := next((t for t, i in onward.items() if links[i].label == Role.REST), None):
        for target, index in onward.items():
            if links[index].label.endswith(COAT_STRENGTH):
                coats[target] = links[index].label.removesuffix(COAT_STRENGTH)
        onward = draft.out_of(rest)
    clashing = [coat for coat, name in coats.items() if name == new or {name, new} <= _BUSY]
    if clashing or len(coats) >= _MOST_COATS:
        remove_coat(draft, (clashing or list(coats))[-1])
        painting = draft.out_of(surface)
    return [
        index
        for target, index in painting.items()
        if target not in parent.anatomy.nodes or parent.anatomy.nodes[target].label not in _STACKING
    ]
