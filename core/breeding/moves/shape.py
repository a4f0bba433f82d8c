"""Moves that change where things are, by changing the planes in which they are drawn."""

import math
from random import Random

from ovule.core.breeding.anatomy import Plane
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.parent import Parent
from ovule.core.genome import BIAS, Activation, Link
from ovule.core.genome.roles import BEND_DEPTH, PAGE, UNBENT, Role

Row = tuple[float, float, float]

_BENDING = BEND_DEPTH, Role.BEND
_MOST_BENDS = 3
"""For each coordinate. After that a bend changes those that are there."""


def proportions(draft: Draft, parent: Parent, rng: Random) -> None:
    """Make the whole picture, or one module, wider or taller."""
    if parent.frames:
        wider, taller = _stretch(rng, 0.25), _stretch(rng, 0.22) * rng.random()
        name = rng.choice(list(parent.frames))
        for plane in parent.frames[name]:
            _transform(draft, plane, (wider, 0, 0), (0, wider if parent.is_radial else taller, 0))


def warp(draft: Draft, parent: Parent, rng: Random) -> None:
    """Let the whole picture sway, swell or flare."""
    if parent.page and PAGE in parent.frames:
        if parent.is_radial or rng.random() < 0.2:
            _ripple(draft, parent, parent.page, rng)
        else:
            _bend(draft, parent, [parent.page], rng, rng.uniform(1.8, 5.5), 0.2)


def unround(draft: Draft, parent: Parent, rng: Random) -> None:
    """Bend the distance from the centre, which warping the page's x and y leaves as it is."""
    readers = draft.out_of("d")
    bent = next((node for node, i in readers.items() if draft.links[i].label == UNBENT), None)
    if bent is None:
        bent = draft.add(Activation.IDENTITY, {"d": 1.0}, PAGE, Role.BEND, label=UNBENT)
        for index in readers.values():
            draft.rewire(index, source=bent)
    elif _rebend(draft, bent, rng):
        return
    axis = rng.choice("xy")
    phase = 0.0 if parent.odd(axis) else rng.uniform(0, math.tau)
    wave = draft.add(Activation.COS, {axis: rng.uniform(2, 7), BIAS: phase}, PAGE, Role.BEND)
    _displace(draft, PAGE, bent, wave, "", rng.choice((-0.2, 0.2)))


def resize(draft: Draft, parent: Parent, rng: Random) -> None:
    """Make one ellipse fatter, thinner, longer or shorter, from where it joins the figure."""
    across, along = (_stretch(rng, 0.4) * rng.choice((0.2, 1, 1)) for _ in "uv")
    if planes := _some_ellipse(draft, parent, rng):
        u, v = _joint(parent, planes[0])
        for plane in planes:
            _transform(draft, plane, (across, 0, -across * u), (0, along, -along * v))


def swing(draft: Draft, parent: Parent, rng: Random) -> None:
    """Turn one ellipse about where it joins the figure, or slide one that must stay upright."""
    angle, slide = rng.choice((-0.45, 0.45)), rng.choice((-0.4, 0.4))
    if planes := _some_ellipse(draft, parent, rng):
        first = planes[0]
        u, v = _joint(parent, first)
        aspect = parent.anatomy.radius(first.y) / parent.anatomy.radius(first.x)
        a, b = angle * aspect, -angle / aspect
        rows: tuple[Row, Row] = (0, a, -a * v), (b, 0, -b * u)
        if parent.odd(first.x) or parent.odd(first.y):
            rows = (
                (0, 0, slide * (not parent.odd(first.x))),
                (0, 0, slide * (not parent.odd(first.y))),
            )
        for plane in planes:
            _transform(draft, plane, *rows)


def sculpt(draft: Draft, parent: Parent, rng: Random) -> None:
    """Bow, taper or scallop one ellipse."""
    if planes := _some_ellipse(draft, parent, rng):
        scalloped = rng.random() < 0.3
        frequency = rng.uniform(7, 15) if scalloped else rng.uniform(1.3, 3.5)
        _bend(draft, parent, planes, rng, frequency, 0.14 if scalloped else 0.36)


def respace(draft: Draft, parent: Parent, rng: Random) -> None:
    """Draw a row out, or close it up."""
    phases = {node.part: node.id for node in parent.anatomy.with_role(Role.PHASE)}
    if part := parent.some_part(phases, rng):
        draft.subject, stretch = part, _stretch(rng, 0.2)
        for index in draft.into(phases[part]).values():
            draft.slopes[index] = stretch * draft.links[index].weight


def _some_ellipse(draft: Draft, parent: Parent, rng: Random) -> list[Plane]:
    draft.subject = parent.some_part(parent.anatomy.ellipses, rng) or ""
    return parent.anatomy.ellipses.get(draft.subject, [])


def _stretch(rng: Random, most: float) -> float:
    """A change of a coordinate's scale that is as likely to double a size as to halve it."""
    return rng.choice((-most, most / (1 - most)))


def _joint(parent: Parent, plane: Plane) -> tuple[float, float]:
    """The end of an ellipse's long axis that is nearer the page's centre; a round one's middle."""
    anatomy = parent.anatomy
    u, v = (
        0.0 if parent.odd(node) else min(max(anatomy.at_centre(node), -0.9), 0.9)
        for node in (plane.x, plane.y)
    )
    aspect = anatomy.radius(plane.x) / anatomy.radius(plane.y)
    return u * (aspect > 1.3), v * (aspect < 1 / 1.3)


def _transform(draft: Draft, plane: Plane, x_row: Row, y_row: Row) -> None:
    """Add a·x + b·y + c to each of the plane's coordinates, by way of the weights into them."""
    x, y = (
        {source: draft.links[index].weight for source, index in draft.into(node).items()}
        for node in (plane.x, plane.y)
    )
    for node, (a, b, c) in ((plane.x, x_row), (plane.y, y_row)):
        slopes = {source: a * x.get(source, 0) + b * y.get(source, 0) for source in x | y}
        slopes[BIAS] = slopes.get(BIAS, 0) + c
        draft.push(node, slopes, plane.part, "slant")


def _bend(
    draft: Draft, parent: Parent, planes: list[Plane], rng: Random, frequency: float, depth: float
) -> None:
    """Shift or scale one coordinate by a wave along the other."""
    first, radius = planes[0], parent.anatomy.radius
    x_is_short = radius(first.x) < radius(first.y) * rng.lognormvariate(0, 0.5)
    moved, along = (0, 1) if x_is_short else (1, 0)
    phase = 0.0 if parent.odd(first[along]) else rng.uniform(0, math.tau)
    scales = parent.odd(first[moved]) or rng.random() < 0.5
    depth *= rng.choice((-1, 1))
    if not scales:
        depth *= min(max(radius(first[along]) / radius(first[moved]) / 2, 1), 3)
    for plane in planes:
        if not _rebend(draft, plane[moved], rng):
            unbent = _unbent(draft, plane)
            inputs = {unbent[along]: frequency, BIAS: phase}
            wave = draft.add(Activation.COS, inputs, plane.part, Role.BEND)
            _displace(draft, plane.part, plane[moved], wave, unbent[moved] if scales else "", depth)


def _ripple(draft: Draft, parent: Parent, page: Plane, rng: Random) -> None:
    """Swell the picture in rings, or swirl it, which keeps radial symmetry."""
    if _rebend(draft, page.x, rng, page.y):
        return
    x, y = _unbent(draft, page)
    inputs = {"d": rng.uniform(3, 9), BIAS: rng.uniform(0, math.tau)}
    wave, depth = draft.add(Activation.COS, inputs, page.part, Role.BEND), rng.choice((-0.18, 0.18))
    swirls = not parent.is_symmetric
    _displace(draft, page.part, page.x, wave, y if swirls else x, depth)
    _displace(draft, page.part, page.y, wave, x if swirls else y, -depth if swirls else depth)


def _displace(draft: Draft, part: str, target: str, wave: str, times: str, depth: float) -> None:
    if times:
        wave = draft.add(Activation.IDENTITY, {wave: 1, times: 1}, part, Role.BEND, "product")
    draft.join(Link(wave, target, 0.0, True, part, BEND_DEPTH), depth)


def _rebend(draft: Draft, coordinate: str, rng: Random, partner: str = "") -> bool:
    """Flatten or deepen one of a coordinate's bends, if it has its fill of them."""
    bends = [
        [index for index in draft.into(node).values() if draft.links[index].label in _BENDING]
        for node in (coordinate, partner)
    ]
    if len(bends[0]) < _MOST_BENDS:
        return False
    which, factor = rng.randrange(len(bends[0])), rng.choice((-2.0, -1.0, 0.6))
    for index in bends[0][which : which + 1] + bends[1][which : which + 1]:
        draft.slopes[index] = factor * draft.links[index].weight
    return True


def _unbent(draft: Draft, plane: Plane) -> tuple[str, str]:
    """Nodes that hold the plane's coordinates before any bend, made on first use."""
    found = []
    for node in (plane.x, plane.y):
        feeding = draft.into(node)
        unbent = next((s for s, i in feeding.items() if draft.links[i].label == UNBENT), None)
        if unbent is None:
            unbent = draft.add(Activation.IDENTITY, {}, plane.part, Role.BEND, origin=node)
            for index in feeding.values():
                draft.rewire(index, target=unbent)
            draft.join(Link(unbent, node, 1.0, True, plane.part, UNBENT))
        found.append(unbent)
    return found[0], found[1]
