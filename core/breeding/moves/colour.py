"""Moves that change colours and leave shapes alone."""

from collections.abc import Callable
from random import Random

from ovule.core.breeding import colours
from ovule.core.breeding.colours import Oklch, colour_of
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.schemes import Scheme, some_scheme
from ovule.core.breeding.styles.colouring import in_keeping
from ovule.core.genome import BIAS

_DEEP_GROUND, _PALE_GROUND, _GROUND_CHROMA = (0.16, 0.34), (0.84, 0.96), 0.08
_GREYISH = 0.03
"""A colour with less chroma has no hue worth keeping."""
_PALETTE_TURN = 25, 55
_TINT, _MOST_TINTS, _FLAT = 0.15, 8.0, 0.05


def recolour(draft: Draft, parent: Parent, rng: Random) -> None:
    """Give one part another colour; its shading and patterns follow."""
    chosen = parent.some_part(parent.survey.colours, rng)
    if chosen is None:
        return
    pieces = parent.pieces(chosen)
    draft.subject, old = pieces[0], parent.colour(pieces[0])
    new = colours.neighbour(old, rng)
    if pieces[0] in parent.structure.grounds:
        deep = old.lightness < colours.DEEP
        new = Oklch(rng.uniform(*_DEEP_GROUND if deep else _PALE_GROUND), _GROUND_CHROMA, new.hue)
    new = colours.suited(new, parent.palette)._replace(hue=new.hue)

    def moved(part: str, colour: Oklch) -> Oklch | None:
        lightness = colour.lightness + new.lightness - old.lightness
        chroma = (colour.chroma + new.chroma) / 2 if old.chroma > _GREYISH else new.chroma
        hue = colour.hue + new.hue - old.hue if old.chroma > _GREYISH else new.hue
        return Oklch(lightness, chroma, hue) if part in pieces else None

    repaint(draft, parent, moved)


def turn_palette(draft: Draft, parent: Parent, rng: Random) -> None:
    degrees = rng.choice((-1, 1)) * rng.uniform(*_PALETTE_TURN)
    repaint(draft, parent, lambda _, colour: colours.turned(colour, degrees))


def harmonise(draft: Draft, parent: Parent, rng: Random) -> None:
    draw_towards(some_scheme(rng), draft, parent, rng)


def draw_towards(scheme: Scheme, draft: Draft, parent: Parent, rng: Random) -> None:
    """Draw all colours towards one scheme, each keeping its lightness."""
    offsets = {part: (rng.gauss(0, 22), rng.uniform(0.6, 1)) for part in parent.survey.areas}

    def placed(part: str, colour: Oklch) -> Oklch:
        hue, dimming = offsets.get(parent.patches.get(part, [part])[0], (0, 1))
        if parent.has_figure and parent.pieces(part)[0] in parent.structure.grounds:
            ground = scheme.ground(min(max(colour.lightness, _DEEP_GROUND[0]), _PALE_GROUND[1]))
            return colours.drawn_towards(colour, ground)
        # White has no room for colour.
        goal = scheme.at(colour.lightness * (dimming if colour.lightness > 0.97 else 1), hue)
        return colours.drawn_towards(colour, goal)

    repaint(draft, parent, placed)


def tint(draft: Draft, parent: Parent, rng: Random) -> None:
    """Recolour a genome that has no paints, through the nodes that give hue or a channel."""
    outputs, signal = parent.genome.outputs, parent.survey.signal
    target = rng.choice(outputs[:2] if parent.genome.colour == "hsb" else outputs)
    sources = [each for each in parent.structure.sources[target] if signal(each).deviation > _FLAT]
    source = rng.choice([BIAS, *sources])
    draft.push(target, {source: rng.choice((-_TINT, _TINT))}, "", "")
    draft.limit = _MOST_TINTS


def repaint(draft: Draft, parent: Parent, choose: Callable[[str, Oklch], Oklch | None]) -> None:
    """Aim each paint that may change at the colour that `choose` gives for it."""
    links, colours_by_paint = draft.paint_links(), {}
    for node, indices in links.items():
        red, green, blue = [draft.links[index] for index in indices]
        old = red.weight, green.weight, blue.weight
        if parent.may_change(red.part) and (new := choose(red.part, colour_of(old))):
            colours_by_paint[node] = colours.clean(new)
    for node, colour in in_keeping(draft, parent, links, colours_by_paint).items():
        draft.aim(links[node], colour.rgb())
