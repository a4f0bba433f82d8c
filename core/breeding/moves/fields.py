"""Patterns as small networks. Each is a node that runs from 0 to 1 over a plane."""

import math
from collections.abc import Callable

from ovule.core.breeding.moves.loom import ONE, Loom
from ovule.core.genome import Activation
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum, mix

Field = Callable[[Loom], Sum]


def gradient(loom: Loom) -> Sum:
    steepness = loom.rng.uniform(0.7, 1.3)
    return loom.node(Activation.GAUSSIAN, (steepness, loom.slope()), (-1.15 * steepness, ONE))


def rim(loom: Loom) -> Sum:
    start = loom.rng.uniform(0.15, 0.7)
    return loom.above(
        start, loom.rng.choice((1.3, 1.3, 2.0, 14.0)) / (1 - start), (1, loom.outwards())
    )


def glow(loom: Loom) -> Sum:
    rng = loom.rng
    return loom.bell(
        rng.uniform(0.45, 0.8), rng.gauss(0, 0.25), rng.gauss(0, 0.35) * (not loom.is_hub)
    )


def stripes(loom: Loom) -> Sum:
    """Bands that bow round the part or meet in chevrons."""
    rng = loom.rng
    bow = loom.outwards() if rng.random() < 0.5 else loom.axis(loom.across)
    return loom.tapered(loom.wave(loom.wavelength(), loom.along, (rng.gauss(0, 5), bow)), 0.2)


def scallops(loom: Loom) -> Sum:
    """Rows of scales or waves."""
    size = loom.wavelength() * 1.2
    bumps = loom.node(Activation.ABS, (1, loom.wave(2.4 * size, loom.across)))
    return loom.tapered(loom.wave(size, loom.along, (loom.rng.choice((-3, 3)), bumps)), 0.45)


def dots(loom: Loom) -> Sum:
    size = loom.wavelength()
    across, along = loom.wave(size, loom.across), loom.wave(size, loom.along)
    if loom.rng.random() < 0.5:
        return loom.tapered(
            loom.node(Activation.IDENTITY, (1, across), (1, along), combine="product"), 0.55
        )
    return loom.tapered(mix((0.6, across), (0.6, along)), 0.55)


def rings(loom: Loom) -> Sum:
    """An eyespot, or rings that follow the edge."""
    rng = loom.rng
    if rng.random() < 0.5:
        crests = loom.node(Activation.COS, (rng.uniform(9, 24), loom.outwards()))
        return loom.tapered(crests, 0.3)
    hill = loom.bell(rng.uniform(0.6, 1.1), 0.0, rng.gauss(0, 0.5) * (not loom.is_hub))
    return loom.above(
        0.1, rng.choice((2, 6)), (-1, loom.node(Activation.COS, (rng.uniform(9, 28), hill)))
    )


def veins(loom: Loom) -> Sum:
    """Fine lines that fan out from the end nearer the page's centre."""
    root = math.copysign(1.5, loom.parent.anatomy.at_centre(loom.along))
    pinch = loom.node(Activation.GAUSSIAN, (0.5, {loom.along: 1.0}), (-0.5 * root, ONE))
    fan = loom.node(Activation.IDENTITY, (1, pinch), (1, {loom.across: 1.0}), combine="product")
    crests = loom.wave(2.5 * loom.wavelength(), loom.across, (loom.rng.uniform(10, 22), fan))
    return loom.above(loom.rng.uniform(0.2, 0.7), 5, (1, crests))


def marble(loom: Loom) -> Sum:
    """A random network of waves that bend one another."""
    rng, radius = loom.rng, loom.parent.anatomy.radius
    if loom.is_hub:
        axes = [(9.0, loom.outwards()), (0.8, _spokes(loom, 24))]
    else:
        axes = [(max(radius(node) * 7, 2), loom.axis(node)) for node in (loom.across, loom.along)]
    waves: list[Sum] = []
    for depth in range(3):
        terms = [(rng.gauss(0, scale), axis) for scale, axis in axes]
        terms += [(rng.choice((-1, 1)) * rng.uniform(1, 2) * depth, wave) for wave in waves]
        waves.append(loom.node(Activation.SIN, *terms, (rng.uniform(0, math.tau), ONE)))
    return loom.node(
        Activation.GAUSSIAN, (rng.uniform(0.9, 2.2), waves[-1]), (rng.uniform(0, 1.2), ONE)
    )


def rays(loom: Loom) -> Sum:
    spokes = _spokes(loom, loom.rng.choice((12, 24, 24, 48)))
    inwards = loom.rng.choice((-1.5, -1.5, 1.2))
    return loom.above(0.7 * inwards, loom.rng.choice((0.8, 4)), (1, spokes), (inwards, {"d": 1.0}))


def moon(loom: Loom) -> Sum:
    """A disc or a ring behind the figure."""
    radius = loom.rng.uniform(0.6, 0.92)
    if loom.rng.random() < 0.35:
        fineness = loom.rng.uniform(12, 60)
        return loom.node(Activation.GAUSSIAN, (fineness, {"d": 1.0}), (-fineness * radius, ONE))
    return loom.above(-radius, 250, (-1, {"d": 1.0}))


def hills(loom: Loom) -> Sum:
    swell = loom.wave(loom.rng.uniform(0.4, 1.1), loom.across)
    level = loom.rng.uniform(0.3, 0.85)
    return loom.above(level, 150, (1, {loom.along: 1.0}), (loom.rng.gauss(0, 0.06), swell))


def halo(loom: Loom) -> Sum:
    return loom.above(loom.rng.uniform(0.05, 0.3), loom.rng.uniform(1, 2), (1, _aura(loom)))


def echoes(loom: Loom) -> Sum:
    """Lines that follow the figure's outline and fade with distance."""
    aura = _aura(loom)
    crests = loom.node(Activation.COS, (loom.rng.uniform(16, 42), aura))
    return loom.above(0.9, loom.rng.choice((1.5, 5)), (-1, crests), (1.1, aura))


def _spokes(loom: Loom, count: int) -> Sum:
    return loom.node(Activation.COS, (count, {"angle": 1.0}))


def _aura(loom: Loom) -> Sum:
    """A hill over the figure's largest parts, built once a genome."""
    anatomy = loom.parent.anatomy
    for node in loom.draft.nodes:
        if node.label == Role.AURA and node.part == loom.part:
            return {node.id: 1.0}
    # A row's plane repeats without end, so it would glow where there is no copy.
    single = [
        part
        for part, planes in anatomy.ellipses.items()
        if not any(anatomy.has_role(node, Role.PHASE) for node in anatomy.upstream(planes[0].x))
    ]
    hills: Sum = {}
    for part in sorted(single, key=lambda part: -anatomy.areas.get(part, 0))[:4]:
        plane = anatomy.ellipses[part][-1]
        sides = [
            loom.node(Activation.GAUSSIAN, (1 / (1 + 0.2 / anatomy.radius(node)), {node: 1.0}))
            for node in (plane.x, plane.y)
        ]
        hills |= loom.node(Activation.IDENTITY, (1.6, sides[0]), (1, sides[1]), combine="product")
    return {loom.draft.add(Activation.TANH, hills, loom.part, Role.AURA): 1.0}
