"""Moves that change colours and leave shapes alone."""

from collections.abc import Callable
from random import Random

from ovule.core.breeding import colours
from ovule.core.breeding.colours import Colour, colour_of
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.forms import paints_in
from ovule.core.breeding.parent import Parent
from ovule.core.genome import BIAS


def recolour(draft: Draft, parent: Parent, rng: Random) -> None:
    """Give one part another colour; its shading and patterns follow."""
    chosen = parent.some_part(parent.anatomy.colours, rng)
    if chosen is None:
        return
    pieces = parent.pieces(chosen)
    draft.subject, old = pieces[0], parent.colour(pieces[0])
    new = colours.neighbour(old, rng)
    if pieces[0] in parent.anatomy.grounds:
        deep = old.lightness < 0.62
        new = Colour(rng.uniform(0.16, 0.34) if deep else rng.uniform(0.84, 0.96), 0.08, new.hue)

    def moved(part: str, colour: Colour) -> Colour | None:
        lightness = colour.lightness + new.lightness - old.lightness
        chroma = (colour.chroma + new.chroma) / 2 if old.chroma > 0.03 else new.chroma
        hue = colour.hue + new.hue - old.hue if old.chroma > 0.03 else new.hue
        return Colour(lightness, chroma, hue) if part in pieces else None

    repaint(draft, parent, moved)


def turn_palette(draft: Draft, parent: Parent, rng: Random) -> None:
    degrees = rng.choice((-1, 1)) * rng.uniform(25, 55)
    repaint(draft, parent, lambda _, colour: colours.turned(colour, degrees))


def harmonise(draft: Draft, parent: Parent, rng: Random) -> None:
    """Draw all colours towards one scheme, each keeping its lightness."""
    scheme = colours.some_scheme(rng)
    offsets = {part: (rng.gauss(0, 22), rng.uniform(0.6, 1)) for part in parent.anatomy.areas}

    def placed(part: str, colour: Colour) -> Colour:
        hue, dimming = offsets.get(parent.anatomy.blobs.get(part, [part])[0], (0, 1))
        # White has no room for colour.
        goal = scheme.at(colour.lightness * (dimming if colour.lightness > 0.97 else 1), hue)
        return colours.drawn_towards(colour, goal)

    repaint(draft, parent, placed)


def tint(draft: Draft, parent: Parent, rng: Random) -> None:
    """Recolour a genome that has no paints, through the nodes that give hue or a channel."""
    outputs, signal = parent.genome.outputs, parent.anatomy.signal
    target = rng.choice(outputs[:2] if parent.genome.colour == "hsb" else outputs)
    sources = [each for each in parent.anatomy.sources[target] if signal(each).deviation > 0.05]
    source = rng.choice([BIAS, *sources])
    draft.push(target, {source: rng.choice((-0.15, 0.15))}, "", "")
    draft.limit = 8.0


def repaint(draft: Draft, parent: Parent, choose: Callable[[str, Colour], Colour | None]) -> None:
    """Aim each paint that may change at the colour that `choose` gives for it."""
    moves = {}
    for node, (part, rgb) in paints_in(draft.genome()).items():
        if parent.may_change(part) and (new := choose(part, colour_of(rgb))):
            moves[node] = [
                after - before for before, after in zip(rgb, colours.clean(new).rgb(), strict=True)
            ]
    for channel, output in enumerate(draft.base.outputs):
        for source, index in draft.into(output).items():
            if source in moves:
                draft.slopes[index] = moves[source][channel]
