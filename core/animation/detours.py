"""Calmer ways between relatives whose blend would flicker.

A small change early in a network can sweep a wave through many periods, or an edge across the
whole page and back, though the two ends look much alike.
"""

from msgspec.structs import replace

from ovule.core.animation.blending import blend
from ovule.core.animation.film import Passage
from ovule.core.genome import BIAS, Activation, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import fresh_ids, renamed
from ovule.core.genome.roles import PAGE, Role
from ovule.core.genome.sums import mix
from ovule.core.parts.paints import in_colour
from ovule.core.parts.stack import STACK_ROLES
from ovule.core.rendering import prepare, sample
from ovule.core.rendering.cutouts import has_background

_LATE = Role.MASK, Role.HOLE, *STACK_ROLES, Role.COAT, Role.REST, Role.TONE
_WIPE_EDGE = 25.0
_WIPE_RELIEF = 0.6
"""How far the brightest places hold the wipe back."""
_WIPE_RUN = 1.5 + _WIPE_RELIEF
_CHECK_SIZE, _ONE_LEVEL = 96, 1 / 255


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
    if _is_painted(start) and _is_painted(end):
        outputs = _wiped_paints(genes, old, new, edge)
    else:
        pairs = zip(old.outputs, new.outputs, strict=True)
        outputs = [_wiped_levels(genes, pair, edge) for pair in pairs]
    parts = {part.name: part for part in (*new.parts, *old.parts)}
    genes = Builder(genes.genome(outputs=tuple(outputs), parts=tuple(parts.values())))
    fixed = {"d": -1.0, relief: -_WIPE_RELIEF}
    return lambda t: genes.fed({edge: mix((_WIPE_EDGE, fixed | {BIAS: t * _WIPE_RUN}))})


def _is_painted(genome: Genome) -> bool:
    """Whether it has a ground, and shows its paints' sum as it is: a negative one is folded up."""
    outputs = [node for node in genome.nodes if node.id in genome.outputs]
    return (
        has_background(genome)
        and all((n.activation, n.combine) == (Activation.IDENTITY, "sum") for n in outputs)
        and bool(sample(prepare(genome), _CHECK_SIZE).min() > -_ONE_LEVEL)
    )


def _wiped_paints(genes: Builder, old: Genome, new: Genome, edge: str) -> list[str]:
    """Paints stay paints, so that the figure or a part can be cut out of any frame."""
    channels = [genes.add(Activation.IDENTITY, {}, PAGE, Role.CHANNEL) for _ in old.outputs]
    ahead = genes.add(Activation.IDENTITY, {BIAS: 1.0, edge: -1.0})
    for genome, region in ((old, ahead), (new, edge)):
        shares: dict[str, str] = {}
        for output, channel in zip(genome.outputs, channels, strict=True):
            for source, index in genes.into(output).items():
                if source not in shares:
                    shares[source] = genes.multiply({source: 1.0, region: 1.0})
                genes.join(replace(genes.links[index], source=shares[source], target=channel))
    return channels


def _wiped_levels(genes: Builder, pair: tuple[str, str], edge: str) -> str:
    before, after = (genes.add(Activation.ABS, {name: 1.0}) for name in pair)
    change = genes.add(Activation.IDENTITY, {after: 1.0, before: -1.0})
    taken = genes.multiply({change: 1.0, edge: 1.0})
    return genes.add(Activation.IDENTITY, {before: 1.0, taken: 1.0})
