"""Patterns as small networks. Each is a node that runs from 0 to 1 over a frame."""

import math
from collections.abc import Callable

from ovule.core.breeding.moves.pattern_builder import ONE, PatternBuilder
from ovule.core.genome import Activation
from ovule.core.genome.roles import Pattern, Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.auras import PARTS_IN_AURA, add_hill


def gradient(build: PatternBuilder) -> Sum:
    steepness = build.rng.uniform(0.7, 1.3)
    return build.node(Activation.GAUSSIAN, (steepness, build.slope()), (-1.15 * steepness, ONE))


def rim(build: PatternBuilder) -> Sum:
    start = build.rng.uniform(0.15, 0.7)
    return build.above(
        start, build.rng.choice((1.3, 1.3, 2.0, 14.0)) / (1 - start), (1, build.outwards())
    )


def glow(build: PatternBuilder) -> Sum:
    rng = build.rng
    return build.bell(
        rng.uniform(0.45, 0.8), rng.gauss(0, 0.25), rng.gauss(0, 0.35) * (not build.is_hub)
    )


def stripes(build: PatternBuilder) -> Sum:
    """Bands that bow round the part or meet in chevrons."""
    rng = build.rng
    bow = build.outwards() if rng.random() < 0.5 else build.axis(build.across)
    return build.tapered(build.wave(build.wavelength(), build.along, (rng.gauss(0, 5), bow)), 0.2)


def scales(build: PatternBuilder) -> Sum:
    """Rows of scales or waves."""
    size = build.wavelength() * 1.2
    bumps = build.node(Activation.ABS, (1, build.wave(2.4 * size, build.across)))
    return build.tapered(build.wave(size, build.along, (build.rng.choice((-3, 3)), bumps)), 0.45)


def dots(build: PatternBuilder) -> Sum:
    size = build.wavelength()
    across, along = build.wave(size, build.across), build.wave(size, build.along)
    if build.rng.random() < 0.5:
        return build.tapered(
            build.node(Activation.IDENTITY, (1, across), (1, along), combine="product"), 0.55
        )
    return build.tapered(mix((0.6, across), (0.6, along)), 0.55)


def rings(build: PatternBuilder) -> Sum:
    """An eyespot, or rings that follow the edge."""
    rng = build.rng
    if rng.random() < 0.5:
        crests = build.node(Activation.COS, (rng.uniform(9, 24), build.outwards()))
        return build.tapered(crests, 0.3)
    hill = build.bell(rng.uniform(0.6, 1.1), 0.0, rng.gauss(0, 0.5) * (not build.is_hub))
    return build.above(
        0.1, rng.choice((2, 6)), (-1, build.node(Activation.COS, (rng.uniform(9, 28), hill)))
    )


def veins(build: PatternBuilder) -> Sum:
    """Fine lines that fan out from the end nearer the page's centre."""
    root = math.copysign(1.5, build.parent.survey.at_centre(build.along))
    pinch = build.node(Activation.GAUSSIAN, (0.5, {build.along: 1.0}), (-0.5 * root, ONE))
    fan = build.node(Activation.IDENTITY, (1, pinch), (1, {build.across: 1.0}), combine="product")
    crests = build.wave(2.5 * build.wavelength(), build.across, (build.rng.uniform(10, 22), fan))
    return build.above(build.rng.uniform(0.2, 0.7), 5, (1, crests))


def marbling(build: PatternBuilder) -> Sum:
    """A random network of waves that bend one another."""
    rng, radius = build.rng, build.parent.survey.radius
    if build.is_hub:
        axes = [(9.0, build.outwards()), (0.8, _spokes(build, 24))]
    else:
        axes = [
            (max(radius(node) * 7, 2), build.axis(node)) for node in (build.across, build.along)
        ]
    waves: list[Sum] = []
    for depth in range(3):
        terms = [(rng.gauss(0, scale), axis) for scale, axis in axes]
        terms += [(rng.choice((-1, 1)) * rng.uniform(1, 2) * depth, wave) for wave in waves]
        waves.append(build.node(Activation.SIN, *terms, (rng.uniform(0, math.tau), ONE)))
    return build.node(
        Activation.GAUSSIAN, (rng.uniform(0.9, 2.2), waves[-1]), (rng.uniform(0, 1.2), ONE)
    )


def rays(build: PatternBuilder) -> Sum:
    spokes = _spokes(build, build.rng.choice((12, 24, 24, 48)))
    inwards = build.rng.choice((-1.5, -1.5, 1.2))
    return build.above(
        0.7 * inwards, build.rng.choice((0.8, 4)), (1, spokes), (inwards, {"d": 1.0})
    )


def moon(build: PatternBuilder) -> Sum:
    """A disc or a ring behind the figure."""
    radius = build.rng.uniform(0.6, 0.92)
    if build.rng.random() < 0.35:
        fineness = build.rng.uniform(12, 60)
        return build.node(Activation.GAUSSIAN, (fineness, {"d": 1.0}), (-fineness * radius, ONE))
    return build.above(-radius, 250, (-1, {"d": 1.0}))


def hills(build: PatternBuilder) -> Sum:
    swell = build.wave(build.rng.uniform(0.4, 1.1), build.across)
    level = build.rng.uniform(0.3, 0.85)
    return build.above(level, 150, (1, {build.along: 1.0}), (build.rng.gauss(0, 0.06), swell))


def halo(build: PatternBuilder) -> Sum:
    return build.above(build.rng.uniform(0.05, 0.3), build.rng.uniform(1, 2), (1, _aura(build)))


def echoes(build: PatternBuilder) -> Sum:
    """Lines that follow the figure's outline and fade with distance."""
    aura = _aura(build)
    crests = build.node(Activation.COS, (build.rng.uniform(16, 42), aura))
    return build.above(0.9, build.rng.choice((1.5, 5)), (-1, crests), (1.1, aura))


def _spokes(build: PatternBuilder, count: int) -> Sum:
    return build.node(Activation.COS, (count, {"angle": 1.0}))


def _aura(build: PatternBuilder) -> Sum:
    """A hill over the figure's largest parts, built once a genome."""
    structure, survey = build.parent.structure, build.parent.survey
    for node in build.draft.nodes:
        if node.role is Role.AURA and node.part == build.part:
            return {node.id: 1.0}
    # A row's frame repeats without end, so it would glow where there is no copy.
    frames = [shape.frames[-1] for shape in structure.shapes.values()]
    single = [frame for frame in frames if Role.REPEAT not in structure.folds(frame)]
    hills: Sum = {}
    for frame in sorted(single, key=lambda each: -survey.areas.get(each.part, 0))[:PARTS_IN_AURA]:
        radii = [survey.radius(axis) for axis in frame[:2]]
        hills[add_hill(build.draft, build.part, frame, radii, str(build.label))] = 1.0
    return {build.draft.add(Activation.TANH, hills, build.part, Role.AURA): 1.0}


PATTERNS: dict[Pattern, Callable[[PatternBuilder], Sum]] = {
    Pattern.GRADIENT: gradient,
    Pattern.RIM: rim,
    Pattern.GLOW: glow,
    Pattern.STRIPES: stripes,
    Pattern.SCALES: scales,
    Pattern.DOTS: dots,
    Pattern.RINGS: rings,
    Pattern.VEINS: veins,
    Pattern.MARBLING: marbling,
    Pattern.RAYS: rays,
    Pattern.MOON: moon,
    Pattern.HILLS: hills,
    Pattern.HALO: halo,
    Pattern.ECHOES: echoes,
}
