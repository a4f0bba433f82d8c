"""Calmer ways between relatives whose blend would flicker.

A small change early in a network can sweep a wave through many periods, or an edge across the
whole page and back, though the two ends look much alike.
"""

from ovule.core.animation.blending import blend
from ovule.core.animation.film import Passage
from ovule.core.genome import BIAS, Activation, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import fresh_ids, renamed
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import mix
from ovule.core.parts.paints import in_colour
from ovule.core.parts.stack import STACK_ROLES

_LATE = Role.MASK, Role.HOLE, *STACK_ROLES, Role.COAT, Role.REST, Role.TONE
_WIPE_EDGE = 25.0
_WIPE_RELIEF = 0.6
"""How far the brightest places hold the wipe back."""
_WIPE_RUN = 1.5 + _WIPE_RELIEF


def late_blend(start: Genome, end: Genome) -> Passage:
    """Both networks run, and meet only at the edges of shapes and at the outputs."""
    early = [n.id for n in end.nodes if n.id not in end.outputs and n.role not in _LATE]
    return blend(start, renamed(end, fresh_ids(early, start, end)))


def wipe(start: Genome, end: Genome) -> Passage:
    """An edge runs out from the centre along the picture's tones, with `end` behind it."""
    old = in_colour(start)
    genes = Builder(old)
    new = genes.include(in_colour(end))
    tone = genes.add(Activation.TANH, dict.fromkeys(old.outputs, 1 / 3))
    relief = genes.add(Activation.ABS, {tone: 1.0})
    edge = genes.add(Activation.POSITIVE_TANH, {relief: 0.0})
    outputs = []
    for pair in zip(old.outputs, new.outputs, strict=True):
        before, after = (genes.add(Activation.ABS, {name: 1.0}) for name in pair)
        change = genes.add(Activation.IDENTITY, {after: 1.0, before: -1.0})
        taken = genes.multiply({change: 1.0, edge: 1.0})
        outputs.append(genes.add(Activation.IDENTITY, {before: 1.0, taken: 1.0}))
    genes = Builder(genes.genome(outputs=tuple(outputs)))
    fixed = {"d": -1.0, relief: -_WIPE_RELIEF}
    return lambda t: genes.fed({edge: mix((_WIPE_EDGE, fixed | {BIAS: t * _WIPE_RUN}))})
