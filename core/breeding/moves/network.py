"""NEAT's own moves, born neutral and scaled to the signals that they join."""

import math
from random import Random

from ovule.core.breeding.draft import Draft
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.survey import Parity
from ovule.core.genome import BIAS, Activation, Node
from ovule.core.genome.graph import reachable, targets_of
from ovule.core.genome.roles import PAGE, Role
from ovule.core.genome.sums import Sum

_NEW_NODES = (
    Activation.SIN,
    Activation.COS,
    Activation.GAUSSIAN,
    Activation.SIGNED_GAUSSIAN,
    Activation.SIGMOID,
    Activation.TANH,
)
_STEP = 0.5
_MOST_STEPS = 6.0
_MOST_GATED_STEPS = 1.5
"""A region's soft edge passes through every step, and many would crowd into lines along it."""
_FLAT = 0.02
_SOURCES_TRIED = 8


def nudge_weights(draft: Draft, parent: Parent, rng: Random) -> None:
    """Move up to three weights."""
    for _ in range(rng.randint(1, 3)):
        if (target := parent.some_free_node(rng)) is None:
            return
        if sources := [
            source
            for source in draft.into(target.id)
            if source in parent.structure.sources[target.id]
        ]:
            source = rng.choice(sources)
            draft.subject = target.part
            size = math.hypot(*parent.survey.signal(source)[:2])
            _push(draft, parent, target, {source: rng.gauss(0, _STEP) / max(size, _FLAT)})


def new_link(draft: Draft, parent: Parent, rng: Random) -> None:
    """Feed a node one more signal, less that signal's mean."""
    if ends := _ends(draft, parent, rng):
        source, target = ends
        inputs = _standardised(parent, source, rng.choice((-_STEP, _STEP)))
        _push(draft, parent, target, inputs)


def new_node(draft: Draft, parent: Parent, rng: Random) -> None:
    """Feed a node a new function of another signal."""
    if ends := _ends(draft, parent, rng):
        source, target = ends
        inputs = _standardised(parent, source, rng.lognormvariate(0.4, 0.6))
        inputs[BIAS] += rng.gauss(0, 1)
        node = draft.add(rng.choice(_NEW_NODES), inputs, target.part, Role.PATTERN)
        _push(draft, parent, target, {node: rng.choice((-_STEP, _STEP))})


def _push(draft: Draft, parent: Parent, target: Node, slopes: Sum) -> None:
    is_gated = parent.regions.are_parted and not target.part
    draft.push(
        target.id, parent.regions.gated(draft, slopes) if is_gated else slopes, target.part, ""
    )
    draft.limit = _MOST_GATED_STEPS if is_gated else _MOST_STEPS


def _ends(draft: Draft, parent: Parent, rng: Random) -> tuple[str, Node] | None:
    """A varying signal, and a node that it can feed without closing a cycle."""
    target = parent.some_free_node(rng)
    if target is None:
        return None
    structure = parent.structure
    barred = reachable([target.id], targets_of(draft.links)) | {"angle"}
    # A drawn part's pattern listens only to that part, so that it follows the part around.
    near = structure.upstream(target.id) if target.part else None
    if not target.part:
        barred |= _outside_the_network(parent, target)
    sources = [
        name
        for name in (*parent.genome.inputs, *structure.nodes)
        if name not in barred
        and (name in near if near else structure.role(name) not in (Role.TONE, Role.EDGE))
    ]
    for source in rng.sample(sources, min(len(sources), _SOURCES_TRIED)):
        _, deviation, parity = parent.survey.signal(source)
        if deviation > _FLAT and (parity is Parity.EVEN or not parent.is_symmetric):
            draft.subject = target.part
            return source, target
    return None


def _outside_the_network(parent: Parent, target: Node) -> set[str]:
    """Drawn parts, which must be free to move without it, and what comes before its symmetry."""
    structure = parent.structure
    drawn = {part.name for part in parent.genome.parts}
    barred = {node.id for node in parent.genome.nodes if node.part in drawn} if drawn else set()
    for fold in (*structure.with_role[Role.TURN], *structure.with_role[Role.MIRROR]):
        before = structure.upstream(fold.id)
        # Left and right are the breeder's to keep alike, and now and then not to.
        if fold.part == PAGE and "y" in before and fold.id in structure.upstream(target.id):
            barred |= before - {"d", BIAS}
    return barred


def _standardised(parent: Parent, source: str, gain: float) -> dict[str, float]:
    """The weights that give `source` a mean of 0 and a deviation of `gain`."""
    mean, deviation, _ = parent.survey.signal(source)
    return {source: gain / deviation, BIAS: -gain * mean / deviation}
