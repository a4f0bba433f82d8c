"""Calmer ways between relatives whose blend would flicker.

A small change early in a network can sweep a wave through many periods, or an edge across the
whole page and back, though the two ends look much alike.
"""

from msgspec.structs import replace

from ovule.core.animation.blending import blend
from ovule.core.animation.film import Passage
from ovule.core.animation.wiring import Wiring, summing, unused_mark, wired, wiring_of
from ovule.core.breeding.forms import in_colour, renamed
from ovule.core.genome import BIAS, Activation, Genome, Node
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum, mix

_LATE = (Role.MASK, Role.HOLE, Role.VISIBLE, Role.UNCOVERED, Role.COAT, Role.REST, Role.TONE)
_TIDE_EDGE = 25.0
_TIDE_RELIEF = 0.6
"""How far the brightest places hold the tide back."""
_TIDE_RUN = 1.5 + _TIDE_RELIEF


def late_blend(start: Genome, end: Genome) -> Passage:
    """Both networks run, and meet only at the edges of ellipses and at the outputs."""
    mark = unused_mark(start, end)
    early = [
        node.id
        for node in end.nodes
        if node.id not in end.outputs and not (node.part and node.label in _LATE)
    ]
    return blend(start, renamed(end, {name: mark + name for name in early}))


def tide(start: Genome, end: Genome) -> Passage:
    """An edge runs out from the centre along the picture's tones, with `end` behind it."""
    mark = unused_mark(start, end)
    old, new = (
        renamed(genome, {node.id: f"{mark}{side} {node.id}" for node in genome.nodes})
        for side, genome in (("old", in_colour(start)), ("new", in_colour(end)))
    )
    like = replace(start, outputs=in_colour(start).outputs, colour="rgb")
    fixed = wiring_of(old) | wiring_of(new)
    fixed |= _node("tone", Activation.TANH, dict.fromkeys(old.outputs, 1 / 3))
    fixed |= _node("relief", Activation.ABS, {"tone": 1.0})
    for name, before, after in zip(like.outputs, old.outputs, new.outputs, strict=True):
        change, taken = f"{name} change", f"{name} taken"
        fixed |= _node(f"{name} before", Activation.ABS, {before: 1.0})
        fixed |= _node(f"{name} after", Activation.ABS, {after: 1.0})
        fixed |= summing(change, {f"{name} after": 1.0, f"{name} before": -1.0})
        fixed[taken] = Node(taken, Activation.IDENTITY, "product"), {change: 1.0, "tide": 1.0}
        fixed |= summing(name, {f"{name} before": 1.0, taken: 1.0})

    def at(t: float) -> Genome:
        depth = mix((_TIDE_EDGE, {BIAS: t * _TIDE_RUN, "d": -1.0, "relief": -_TIDE_RELIEF}))
        return wired(fixed | _node("tide", Activation.POSITIVE_TANH, depth), like)

    return at


def _node(name: str, activation: Activation, inputs: Sum) -> Wiring:
    return {name: (Node(name, activation), inputs)}
