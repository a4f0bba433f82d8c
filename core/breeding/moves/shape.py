"""Moves that change where things are, by changing the frames in which they are drawn."""

import math
from collections.abc import Callable, Sequence
from random import Random

from ovule.core.breeding.body.carrying import carry
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.shared_edges import JoinedShape
from ovule.core.genome import BIAS, Activation, Node
from ovule.core.genome.lookup import with_members
from ovule.core.genome.roles import PAGE, Role
from ovule.core.parts.frames import add_bend, bends_of, insert_after, unbent
from ovule.core.parts.structure import Frame

Row = tuple[float, float, float]
ShapeMove = Callable[[Draft, Parent, list[Frame], Random], None]

_PAGE_WIDENING, _PAGE_HEIGHTENING, _SHAPE_STRETCH, _ROW_STRETCH = 0.25, 0.22, 0.4, 0.2
"""The most by which one move scales each."""
_SWING, _SLIDE = 0.45, 0.4
"""In radians, and in radii."""
_WARP, _RIPPLE, _BOW, _SCALLOP = 0.2, 0.18, 0.36, 0.14
"""The depths of bends."""
_SWELL, _SWELL_REACH = 0.45, 1.4
_DENT, _DENT_WIDTHS = 0.5, (0.4, 0.8)
_OUTGROWTH, _FREE_GAIN = 0.28, 3.2
_WAVES = Activation.SIN, Activation.SIGNED_GAUSSIAN, Activation.SIGMOID, Activation.SIN
_RIPPLES, _SCALLOPS = 0.2, 0.3
"""The chances that a warp is a ripple, and that a shape is scalloped rather than bowed."""
_SMALL = 0.07
"""A shape with no greater radius, such as a pupil, would only look ragged if it were bent."""
_OBLONG = 1.3
"""A shape so many times as long as it is wide has an end by which it joins the figure."""
_FRAMES = Role.U, Role.V, Role.X, Role.Y, Role.DISTANCE
_MOST_BENDS, _MOST_SWELLS = 3, 6
"""For each coordinate. After that a bend changes those that are there."""


def proportions(draft: Draft, parent: Parent, rng: Random) -> None:
    """Make the whole picture, or one module, wider or taller."""
    if parent.frames:
        wider, taller = (
            _stretch(rng, _PAGE_WIDENING),
            _stretch(rng, _PAGE_HEIGHTENING) * rng.random(),
        )
        if parent.short_axis is not None:
            # Along a word, a stretch too slight to see would already move every stroke.
            across = _stretch(rng, _SHAPE_STRETCH)
            wider, taller = (0.0, across) if parent.short_axis else (across, 0.0)
        name = rng.choice(list(parent.frames))
        if name != PAGE:
            draft.moved |= with_members(parent.genome, [name])
        for frame in parent.frames[name]:
            draft.transform(frame, (wider, 0, 0), (0, wider if parent.is_radial else taller, 0))


def warp(draft: Draft, parent: Parent, rng: Random) -> None:
    """Let the whole picture sway, swell or flare."""
    if pages := parent.frames.get(PAGE):
        if parent.is_radial or (rng.random() < _RIPPLES and parent.short_axis is None):
            _ripple(draft, parent, pages[0], rng)
        else:
            _bend(draft, parent, pages, rng, rng.uniform(1.8, 5.5), _WARP)


def unround(draft: Draft, parent: Parent, rng: Random) -> None:
    """Bend the distance from the centre, which warping the page's x and y leaves as it is."""
    bent = next((node for node in draft.out_of("d") if draft.role(node) is Role.DISTANCE), None)
    if bent is None:
        bent = insert_after(draft, "d", Activation.IDENTITY, Role.DISTANCE, "unbent")
    elif _rebend(draft, bent, rng):
        return
    axis = rng.choice("xy")
    phase = 0.0 if parent.odd(axis) else rng.uniform(0, math.tau)
    wave = draft.add(Activation.COS, {axis: rng.uniform(2, 7), BIAS: phase}, PAGE, Role.BEND)
    draft.slopes[add_bend(draft, PAGE, bent, wave)] = rng.choice((-_WARP, _WARP))


def reshape(draft: Draft, parent: Parent, rng: Random, ways: Sequence[ShapeMove] = ()) -> None:
    """Change one shape or, if it has an edge in common with another, the page around it."""
    if name := parent.some_part(parent.structure.shapes, rng):
        draft.subject = name
        if PAGE in parent.frames and name in parent.joined:
            _swell(draft, parent, parent.joined[name], rng)
        else:
            frames = parent.structure.shapes[name].frames
            is_small = (
                max(map(parent.survey.radius, frames[0][:2])) * parent.probe.view.zoom < _SMALL
            )
            bends = () if is_small else (sculpt, sculpt, sculpt, dent, outgrow)
            rng.choice(ways or (resize, resize, swing, swing, *bends))(draft, parent, frames, rng)
            carry(draft, parent, name)


def resize(draft: Draft, parent: Parent, frames: list[Frame], rng: Random) -> None:
    """Make a shape fatter, thinner, longer or shorter, from where it joins the figure."""
    across, along = (_stretch(rng, _SHAPE_STRETCH) * rng.choice((0.2, 1, 1)) for _ in "uv")
    u, v = _joint(parent, frames[0])
    for frame in frames:
        draft.transform(frame, (across, 0, -across * u), (0, along, -along * v))


def swing(draft: Draft, parent: Parent, frames: list[Frame], rng: Random) -> None:
    """Turn a shape about where it joins the figure, or slide one that must stay upright."""
    angle, slide = rng.choice((-_SWING, _SWING)), rng.choice((-_SLIDE, _SLIDE))
    first = frames[0]
    u, v = _joint(parent, first)
    aspect = parent.survey.radius(first.y) / parent.survey.radius(first.x)
    a, b = angle * aspect, -angle / aspect
    rows: tuple[Row, Row] = (0, a, -a * v), (b, 0, -b * u)
    is_fixed = [parent.crosses_the_mirror(name) for name in first[:2]]
    if any(is_fixed):
        rows = (0, 0, slide * (not is_fixed[0])), (0, 0, slide * (not is_fixed[1]))
    for frame in frames:
        draft.transform(frame, *rows)


def sculpt(draft: Draft, parent: Parent, frames: list[Frame], rng: Random) -> None:
    """Bow, taper or scallop a shape."""
    scalloped = rng.random() < _SCALLOPS
    frequency = rng.uniform(7, 15) if scalloped else rng.uniform(1.3, 3.5)
    _bend(draft, parent, frames, rng, frequency, _SCALLOP if scalloped else _BOW)


def dent(draft: Draft, parent: Parent, frames: list[Frame], rng: Random) -> None:
    """Push one stretch of a shape's edge in or out, and leave the rest."""
    angle, width = rng.uniform(0, math.tau), rng.uniform(*_DENT_WIDTHS)
    spot, depth = (math.cos(angle), math.sin(angle)), rng.choice((-_DENT, _DENT))
    for frame in frames:
        if not _rebend(draft, frame.x, rng, frame.y):
            axes, hills = unbent(draft, frame), {}
            for name, axis, at in zip(frames[0], axes, spot, strict=False):
                if parent.odd(name):
                    axis, at = (
                        draft.add(Activation.ABS, {axis: 1.0}, frame.part, Role.BEND),
                        abs(at),
                    )
                inputs = {axis: 1 / width, BIAS: -at / width}
                hills[draft.add(Activation.GAUSSIAN, inputs, frame.part, Role.BEND)] = 1.0
            hill = draft.multiply(hills, frame.part, Role.BEND)
            for coordinate, axis in zip(frame, axes, strict=False):
                draft.slopes[add_bend(draft, frame.part, coordinate, hill, axis)] = depth


def outgrow(draft: Draft, parent: Parent, frames: list[Frame], rng: Random) -> None:
    """Wire new nodes of any kind into a shape's edge, reading its frame and what grew before."""
    first, seed = frames[0], rng.getrandbits(32)
    for frame in frames:
        rng = Random(seed)
        if _rebend(draft, frame.x, rng, frame.y, _MOST_BENDS + 1):
            continue
        axes = unbent(draft, frame)
        signals = [
            draft.add(Activation.ABS, {axis: 1.0}, frame.part, Role.BEND)
            if parent.odd(name)
            else axis
            for name, axis in zip(first, axes, strict=False)
        ]
        grown = {
            s
            for n in frame[:2]
            for i in bends_of(draft, n)
            for s in draft.into(draft.links[i].source)
        }
        waves = [n.id for n in draft.nodes if n.id in grown and n.activation in _WAVES]
        earlier = waves[-1:] if rng.random() < 0.6 and len(frames) == 1 else []
        for _ in range(rng.randint(1, 3)):
            inputs = {name: rng.gauss(0, _FREE_GAIN) for name in signals}
            inputs |= {name: rng.gauss(0, _FREE_GAIN / 1.5) for name in earlier}
            inputs[BIAS] = rng.uniform(-2, 2)
            earlier = [draft.add(rng.choice(_WAVES), inputs, frame.part, Role.BEND)]
        depth = rng.choice((-_OUTGROWTH, _OUTGROWTH))
        for coordinate, axis in zip(frame, axes, strict=False):
            draft.slopes[add_bend(draft, frame.part, coordinate, earlier[0], axis)] = depth


def respace(draft: Draft, parent: Parent, rng: Random) -> None:
    """Draw a row out, or close it up."""
    structure = parent.structure
    phases = {node.part: node.id for node in structure.with_role[Role.PHASE]}
    if part := parent.some_part(phases, rng):
        draft.subject, stretch = part, _stretch(rng, _ROW_STRETCH)
        # Legs keep step with their segments.
        pace = parent.survey.radius(phases[part])
        for name, phase in phases.items():
            if parent.may_change(name) and abs(parent.survey.radius(phase) / pace - 1) < 0.02:
                draft.moved |= with_members(parent.genome, [name])
                for index in draft.into(phase).values():
                    draft.slopes[index] = stretch * draft.links[index].weight


def _swell(draft: Draft, parent: Parent, spot: JoinedShape, rng: Random) -> None:
    """Swell, shrink or shift the page round a shape, so that all that lies there stays together."""
    page = parent.frames[PAGE][0]
    if _rebend(draft, page.x, rng, page.y, _MOST_SWELLS):
        return
    hills, offsets = {}, []
    for axis, middle, radius in zip("xy", spot.middle, spot.radii, strict=True):
        is_folded = parent.is_symmetric and axis == parent.axis
        folded = draft.add(Activation.ABS, {axis: 1.0}, PAGE, Role.BEND) if is_folded else axis
        reach = _SWELL_REACH * max(radius, max(spot.radii) / 2)
        near = {folded: 1 / reach, BIAS: -middle / reach}
        hills[draft.add(Activation.GAUSSIAN, near, PAGE, Role.BEND)] = 1.0
        offset = {folded: 1.0, BIAS: -middle + radius * rng.uniform(-0.7, 0.7)}
        # Times the axis itself, the two halves move as mirror images.
        sign = {axis: 1 / (middle + radius)} if is_folded else {}
        offsets.append({draft.add(Activation.IDENTITY, offset, PAGE, Role.BEND): 1.0} | sign)
    unbent(draft, page)
    for coordinate, offset in zip(page, offsets, strict=False):
        push = draft.multiply(hills | offset, PAGE, Role.BEND)
        draft.slopes[add_bend(draft, PAGE, coordinate, push)] = _stretch(rng, _SWELL)


def _stretch(rng: Random, most: float) -> float:
    """A change of a coordinate's scale that is as likely to double a size as to halve it."""
    return rng.choice((-most, most / (1 - most)))


def _joint(parent: Parent, frame: Frame) -> tuple[float, float]:
    """The end of a shape's long axis that is nearer the page's centre; a round one's middle."""
    survey = parent.survey
    u, v = (
        0.0 if parent.odd(node) else min(max(survey.at_centre(node), -0.9), 0.9)
        for node in (frame.x, frame.y)
    )
    aspect = survey.radius(frame.x) / survey.radius(frame.y)
    return u * (aspect > _OBLONG), v * (aspect < 1 / _OBLONG)


def _bend(
    draft: Draft, parent: Parent, frames: list[Frame], rng: Random, frequency: float, depth: float
) -> None:
    """Shift or scale one coordinate by a wave along the other."""
    first, radius = frames[0], parent.survey.radius
    x_is_short = radius(first.x) < radius(first.y) * rng.lognormvariate(0, 0.5)
    if first.part == PAGE and parent.short_axis is not None:
        x_is_short = parent.short_axis == 0
    moved, along = (0, 1) if x_is_short else (1, 0)
    phase = 0.0 if parent.odd(first[along]) else rng.uniform(0, math.tau)
    scales = parent.odd(first[moved]) or rng.random() < 0.5
    depth *= rng.choice((-1, 1))
    if not scales:
        depth *= min(max(radius(first[along]) / radius(first[moved]) / 2, 1), 3)
    for frame in frames:
        if not _rebend(draft, frame[moved], rng):
            axes = unbent(draft, frame)
            inputs = {axes[along]: frequency, BIAS: phase}
            wave = draft.add(Activation.COS, inputs, frame.part, Role.BEND)
            times = axes[moved] if scales else ""
            draft.slopes[add_bend(draft, frame.part, frame[moved], wave, times)] = depth


def _ripple(draft: Draft, parent: Parent, page: Frame, rng: Random) -> None:
    """Swell the picture in rings, or swirl it, which keeps radial symmetry."""
    if _rebend(draft, page.x, rng, page.y):
        return
    x, y = unbent(draft, page)
    inputs = {"d": rng.uniform(3, 9), BIAS: rng.uniform(0, math.tau)}
    wave = draft.add(Activation.COS, inputs, PAGE, Role.BEND)
    depth, swirls = rng.choice((-_RIPPLE, _RIPPLE)), not parent.is_symmetric
    draft.slopes[add_bend(draft, PAGE, page.x, wave, y if swirls else x)] = depth
    draft.slopes[add_bend(draft, PAGE, page.y, wave, x if swirls else y)] = (
        -depth if swirls else depth
    )


def _rebend(
    draft: Draft, coordinate: str, rng: Random, partner: str = "", most: int = _MOST_BENDS
) -> bool:
    """Flatten or deepen one of a coordinate's bends, if it has its fill of them."""
    bends = bends_of(draft, coordinate), bends_of(draft, partner)
    if len(bends[0]) < most:
        return False
    wave, factor = draft.links[rng.choice(bends[0])].source, rng.choice((-2.0, -1.0, 0.6))
    if any(node.activation is Activation.SQUARE for node in _near(draft, wave)):
        factor = max(factor, -0.5)  # A taper that is turned over pinches to a line without end.
    which = [draft.links[index].source for index in bends[0]].index(wave)
    partners = [draft.links[index].source for index in bends[1][which : which + 1]]
    waves = dict.fromkeys([wave, *[n for n in partners if draft.into(n).keys() & draft.into(wave)]])
    # A frame that has been turned has the same wave in both its coordinates.
    for index in [i for n in waves for t, i in draft.out_of(n).items() if draft.role(t) in _FRAMES]:
        draft.slopes[index] = factor * draft.links[index].weight
    return True


def _near(draft: Draft, name: str) -> list[Node]:
    """A node and those that feed it."""
    return [node for each in (name, *draft.into(name)) if (node := draft.node(each))]
