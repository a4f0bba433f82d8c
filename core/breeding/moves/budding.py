"""Moves that grow a new part: from a body's edge, on a limb, or on a face."""

import math
from collections.abc import Sequence
from random import Random

import numpy as np

from ovule.core.breeding import colours
from ovule.core.breeding.body import sites
from ovule.core.breeding.body.forms import BRANCH, BUDS, HEAD, SEGMENT, TIPS, Form, Outline, smile
from ovule.core.breeding.body.growing import NewPart, Site, add_part, reaching, site_at
from ovule.core.breeding.body.sites import Limb, Opening
from ovule.core.breeding.colours import Oklch
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.styles.dressing import dress_like_holder
from ovule.core.drawing import Oval
from ovule.core.drawing.geometry import rotation, translation
from ovule.core.drawing.outlines import Points
from ovule.core.edit.placement import Copying, row_along
from ovule.core.genome.roles import PAGE
from ovule.core.parts.structure import Surface

_LEAST_ROOM = 0.55
"""The share of its length that a bud must find free."""
_STEP_BACK = 0.12
"""By how much the figure shrinks, to make room on the page."""
_IN_A_ROW, _IN_A_RING = 0.3, 0.12
_STOUTEST = 3.0
"""How many times as thick as its holder a bud may be, so that line art gets no blots."""
_THINNEST = 2.6
"""In the anatomy's pixels."""
_KNEE, _FORK = (25, 65), (30, 55)
_UPPER_SEGMENT, _NEAR_THE_TIP = 0.62, 0.84
_WHITE_OF_AN_EYE, _PUPIL = Oklch(0.97, 0.02, 95), Oklch(0.18, 0.03, 285)
_LONE_EYE = 0.12
_MOUTHS = "mouth", "beak", "smile", "lips", "nose"


def bud(draft: Draft, parent: Parent, rng: Random) -> None:
    """Grow a limb, horn, fin, head or tail from a part's free edge."""
    # What has a face has a head, and what is seen from the side has no mirror line to put one on.
    has_head = _count(draft, "eye") or not parent.is_symmetric
    form = _rarest([each for each in BUDS if not (has_head and each is HEAD)], draft, rng)
    if not (holder := _some_holder(draft, parent, rng, prefers_heads=form.faces == "up")):
        return
    is_hub = parent.is_radial and not parent.anatomy.footprint(holder).copyings
    is_ring = (
        _is_bare_disc(draft, parent, holder) and form.on_axis < 0.5 and rng.random() < _IN_A_RING
    )
    on_axis = parent.is_symmetric and (is_hub or is_ring or rng.random() < form.on_axis)
    sizes = sites.radii(parent, holder)
    length = min(sites.figure_radius(parent), 1.3 * max(sizes)) * rng.uniform(*form.length)
    stoutest = _STOUTEST * sites.thickness(parent, holder)
    length = min(length, stoutest / max(form.width[0], 0.35))
    length *= 0.7 + 0.6 * parent.options.strength
    found = sites.opening(parent, holder, form.faces, on_axis, length, rng)
    if not (found and (site := site_at(parent, holder, found.point))):
        return
    room = found.room
    may_step_back = not (parent.options.only or draft.changed) and PAGE in parent.frames
    if steps_back := room < length and found.meets_the_margin and may_step_back:
        room += _STEP_BACK * float(np.hypot(*found.point) + room)
    if room < _LEAST_ROOM * length:
        return
    length = min(length, room)
    outline = form.some_outline(rng).upright() if on_axis else form.some_outline(rng)
    width = max(
        length * rng.uniform(*form.width), _THINNEST * (1 + outline.taper / 3) * parent.anatomy.step
    )
    # A broad part sits deeper, or it would balance on a point.
    root = found.point - found.direction * (
        0.15 * width * (not outline.flare) + parent.anatomy.step
    )
    if is_ring:
        site = site.copied(Copying("ring", translation(0, 0), rng.choice((5, 6, 8, 10, 12))))
    else:
        if not (on_axis or site.copyings) and form.width[1] < 0.6 and rng.random() < _IN_A_ROW:
            site, root = _in_a_row(parent, site, found, root, width, rng)
        site = sites.symmetric(parent, site, on_axis)
    oval = reaching(root, found.direction, length, width)
    rgb = _colour(parent, holder, form.colour, rng)
    new = NewPart(form.name, oval, rgb, outline, rng.uniform(8, 18))
    if not _grow(draft, parent, site, new):
        return
    if steps_back:
        draft.transform(parent.frames[PAGE][0], (_STEP_BACK, 0, 0), (0, _STEP_BACK, 0))
        draft.jump()
    if end := rng.choice(form.ends):
        aside, slope = outline.middle_line(_NEAR_THE_TIP)
        across = found.direction[::-1] * (1, -1)
        point = root + length * (_NEAR_THE_TIP * found.direction + aside * across)
        direction = (found.direction + slope * across) / math.hypot(1, slope)
        if not on_axis and end not in TIPS:  # A knee bends downwards.
            direction = _turned(direction, math.copysign(rng.uniform(*_KNEE) + 15, direction[0]))
        site, holder = site._replace(holder=draft.parts[-1].name), site.holder
        _end(draft, parent, site, end, (point, direction), length, on_axis, holder, rng)


def split(draft: Draft, parent: Parent, rng: Random) -> None:
    """Cut a limb short at a knee, and go on from there at an angle."""
    limb = _some_limb(draft, parent, rng, is_bare=True)
    if limb and (knee := sites.along(parent, limb, 0.85 * _UPPER_SEGMENT)):
        site, point, direction = knee
        is_upright = _is_on_axis(parent, limb)
        direction = _turned(
            direction, 0 if is_upright else rng.choice((-1, 1)) * rng.uniform(*_KNEE)
        )
        oval = reaching(point, direction, limb.length * rng.uniform(0.6, 0.9), 0.95 * limb.width)
        outline = Outline(2.0) if is_upright else SEGMENT._replace(bow=rng.gauss(0, SEGMENT.bow))
        rgb = _colour(parent, limb.name, rng.choice(("same", "same", "darker")), rng)
        if _grow(draft, parent, site, NewPart(f"lower {_stem(limb.name)}", oval, rgb, outline)):
            squeeze, rows = 1 / _UPPER_SEGMENT - 1, np.zeros((2, 3))
            rows[limb.axis, [limb.axis, 2]] = squeeze, -squeeze * limb.joint
            for frame in parent.structure.shapes[limb.name].frames:
                draft.transform(frame, *rows.tolist())
            draft.jump()


def branch(draft: Draft, parent: Parent, rng: Random) -> None:
    """Fork a limb, as antlers do."""
    limb = _some_limb(draft, parent, rng)
    if limb and (fork := sites.along(parent, limb, rng.uniform(0.3, 0.6))):
        site, point, direction = fork
        side = rng.choice((-1, 1))
        length, width = limb.length * rng.uniform(0.5, 0.75), 0.7 * limb.width
        oval = reaching(point, _turned(direction, side * rng.uniform(*_FORK)), length, width)
        if _is_on_axis(parent, limb):
            site = sites.symmetric(parent, site, False)
        elif rng.random() < 0.4 or any(each.kind == "ring" for each in site.copyings):
            site = site.copied(_mirror_along(point, direction))
        rgb, outline = (
            _colour(parent, limb.name, "same", rng),
            BRANCH._replace(bow=side * BRANCH.bow),
        )
        _grow(draft, parent, site, NewPart(f"{_stem(limb.name)} branch", oval, rgb, outline))


def tip(draft: Draft, parent: Parent, rng: Random) -> None:
    """End a limb in a foot, a claw or a barb."""
    limb, form = _some_limb(draft, parent, rng, is_bare=True), rng.choice(TIPS)
    if limb and (end := sites.along(parent, limb, _NEAR_THE_TIP)):
        site, point, direction = end
        length = max(min(limb.length, sites.figure_radius(parent)), 2 * limb.width)
        is_upright = _is_on_axis(parent, limb) or any(c.kind == "ring" for c in site.copyings)
        _end(draft, parent, site, form, (point, direction), length, is_upright, limb.name, rng)


def eye(draft: Draft, parent: Parent, rng: Random) -> None:
    """Open a pair of eyes, or a single one, where a part is bare."""
    if rng.random() * 4 ** _count(draft, "eye") > 1:
        return
    if not (holder := _some_holder(draft, parent, rng, prefers_heads=True)):
        return
    is_lone = parent.is_radial or rng.random() < _LONE_EYE
    radius = min(*sites.radii(parent, holder), sites.figure_radius(parent))
    radius *= rng.uniform(0.4, 0.55) if is_lone else rng.uniform(0.24, 0.36)
    size = radius * np.array([1, rng.uniform(0.75, 1.25)])
    on_axis = is_lone and parent.is_symmetric
    point = sites.clearing(parent, holder, size, on_axis, rng.uniform(0.25, 0.45), rng)
    if point is None or not (site := site_at(parent, holder, point)):
        return
    site = site if on_axis else sites.symmetric(parent, site, False)
    oval = Oval(point[0], point[1], size[0], size[1], 0.0 if on_axis else rng.gauss(0, 20))
    white = _WHITE_OF_AN_EYE
    if parent.colour(holder).lightness > 0.85:
        white = Oklch(0.72, 0.16, rng.uniform(0, 360))
    if _grow(draft, parent, site, NewPart("eye", oval, _rgb(parent, white)), on_top=True):
        share = rng.uniform(0.42, 0.62)
        x, y = point + (1 - share) * size * [
            rng.uniform(-0.5, 0.2) * (not on_axis),
            rng.gauss(0, 0.25),
        ]
        pupil = Oval(x, y, share * min(size) * rng.choice((1, 1, 1, 0.45)), share * size[1])
        on_eye = site._replace(holder=draft.parts[-1].name)
        _grow(draft, parent, on_eye, NewPart("pupil", pupil, _rgb(parent, _PUPIL)), on_top=True)


def mouth(draft: Draft, parent: Parent, rng: Random) -> None:
    """Put a smile, a gape or a beak beneath a pair of eyes."""
    eyes = [part.attached_to for part in draft.parts if "eye" in part.name.split()]
    holders = [name for name in eyes if name in parent.structure.shapes and parent.may_change(name)]
    if not (holders and lacks_a_face(draft)):
        return
    holder, is_beak = holders[0], rng.random() < 0.3
    radius = min(*sites.radii(parent, holder), sites.figure_radius(parent))
    size = radius * np.array(
        (0.2, 0.3) if is_beak else (rng.uniform(0.3, 0.55), rng.uniform(0.1, 0.2))
    )
    point = sites.clearing(parent, holder, size, parent.is_symmetric, 0.68, rng)
    if point is None or not (site := site_at(parent, holder, point)):
        return
    x, y = point.tolist()
    if is_beak:
        new = NewPart("beak", Oval(x, y, *size), _rgb(parent, Oklch(0.76, 0.17, 65)), Outline(2.5))
    else:
        new = NewPart("mouth", Oval(x, y, *size), _rgb(parent, Oklch(0.27, 0.08, 10)))
    for surface in _grow(draft, parent, site, new, on_top=True):
        if not is_beak:
            smile(draft, surface.frame, rng.uniform(-0.5, 1.8))


def lacks_a_face(draft: Draft) -> bool:
    """Going by the names of its parts."""
    return not (_count(draft, "eye") and any(_count(draft, word) for word in _MOUTHS))


def _end(
    draft: Draft,
    parent: Parent,
    site: Site,
    form: Form,
    way: tuple[Points, Points],
    length: float,
    is_upright: bool,
    coloured_like: str,
    rng: Random,
) -> None:
    """Grow a form from the end of a limb that is `length` long."""
    length *= rng.uniform(*form.length)
    outline = form.some_outline(rng).upright() if is_upright else form.some_outline(rng)
    oval = reaching(*way, length, length * rng.uniform(*form.width))
    rgb = _colour(parent, coloured_like, form.colour, rng)
    _grow(draft, parent, site, NewPart(form.name, oval, rgb, outline), on_top=True)


def _grow(
    draft: Draft, parent: Parent, site: Site, new: NewPart, on_top: bool = False
) -> list[Surface]:
    """Add a part that is drawn in the same manner as its holder."""
    surfaces = add_part(draft, site, new, on_top)
    is_in_ring = any(each.kind == "ring" for each in site.copyings)
    dress_like_holder(draft, parent, site.holder, surfaces, tuple(new.rgb), is_in_ring)
    return surfaces


def _stem(name: str) -> str:
    words = [
        word for word in name.split() if not word.isdigit() and word not in ("lower", "branch")
    ]
    return " ".join(words) or "limb"


def _count(draft: Draft, word: str) -> int:
    return sum(word in part.name.split() for part in draft.parts)


def _rarest(forms: Sequence[Form], draft: Draft, rng: Random) -> Form:
    """More likely a form that the body does not have yet."""
    weights = [
        form.weight / (1 + (20 if form.on_axis > 0.5 else 1.5) * _count(draft, form.name))
        for form in forms
    ]
    return rng.choices(forms, weights)[0]


def _alive(draft: Draft, parent: Parent) -> list[str]:
    """The parent's shapes that the child still has. One that is locked can bear a new part."""
    names = [part.name for part in draft.parts if part.name in parent.structure.shapes]
    return [name for name in names if parent.may_change(name)] if parent.options.vary else names


def _some_holder(draft: Draft, parent: Parent, rng: Random, prefers_heads: bool) -> str | None:
    names, weights = _alive(draft, parent), []
    for name in names:
        is_single = not parent.structure.folds(parent.structure.shapes[name].frames[0])
        is_head = prefers_heads and HEAD.name in name.split()
        thickness = min(sites.radii(parent, name)) if name in parent.survey.colours else 0.0
        weights.append(thickness**2 * (3 if is_single else 1) * (12 if is_head else 1))
    return rng.choices(names, weights)[0] if any(weights) else None


def _some_limb(draft: Draft, parent: Parent, rng: Random, is_bare: bool = False) -> Limb | None:
    """One that is `is_bare` holds nothing yet."""
    taken = {part.attached_to for part in draft.parts} | {*parent.anatomy.joints.values()}
    names = [
        name
        for name in _alive(draft, parent)
        if not (is_bare and name in taken) and parent.may_change(name)
    ]
    names = [name for name in names if name in parent.anatomy.holders]
    limbs = (sites.limb_of(parent, name) for name in rng.sample(names, min(len(names), 4)))
    return next(filter(None, limbs), None)


def _is_on_axis(parent: Parent, limb: Limb) -> bool:
    return parent.crosses_the_mirror(parent.structure.shapes[limb.name].frames[0][1 - limb.axis])


def _is_bare_disc(draft: Draft, parent: Parent, holder: str) -> bool:
    """Whether a ring of parts would suit it: it is round, in the middle, and has no limbs."""
    sizes, frame = sites.radii(parent, holder), parent.structure.shapes[holder].frames[0]
    is_central = all(abs(parent.survey.at_centre(name)) < 0.2 for name in frame[:2])
    return len(draft.parts) <= 4 and is_central and max(sizes) < 1.35 * min(sizes)


def _in_a_row(
    parent: Parent, site: Site, found: Opening, root: Points, width: float, rng: Random
) -> tuple[Site, Points]:
    """As many as fit along the holder, rooted deep enough for all to reach it."""
    sizes, anatomy = sites.radii(parent, site.holder), parent.anatomy
    way = np.eye(2)[int(abs(found.direction[0]) > abs(found.direction[1]))]
    spacing, cover = max(1.5 * width, 0.35 * min(sizes)), anatomy.covered(site.holder)
    deeper = root - 0.2 * min(sizes) * found.direction
    places = deeper + spacing * np.arange(-5, 6)[:, np.newaxis] * way
    fitting = np.flatnonzero(anatomy.at(cover, places))[: rng.randint(3, 6)]
    if len(fitting) < 3 or np.ptp(fitting) >= len(fitting):
        return site, root
    return site.copied(row_along(spacing * way, len(fitting))), places[fitting[0]]


def _turned(direction: Points, degrees: float) -> Points:
    return np.asarray(rotation(degrees, (0, 0))[:2, :2] @ direction)


def _mirror_along(point: Points, direction: Points) -> Copying:
    upright = rotation(90 - math.degrees(math.atan2(*direction[::-1])), (0, 0))
    return Copying("mirror", upright @ translation(*-point), 2)


def _colour(parent: Parent, holder: str, relation: str, rng: Random) -> tuple[float, ...]:
    """Like the holder's, or another of the figure's, and never lost against the ground."""
    colour = parent.colour(holder)
    ground = parent.colour(next(iter(parent.structure.grounds)))
    if relation == "other":
        others = [parent.colour(n) for n in parent.structure.shapes if n in parent.survey.colours]
        is_known = len(others) > 2 and rng.random() < 0.5
        turned = colours.turned(colour, rng.choice((-1, 1)) * rng.uniform(20, 60))
        lighter = turned._replace(lightness=turned.lightness + rng.uniform(-0.12, 0.16))
        colour = rng.choice(others) if is_known else lighter
    else:
        colour = colour._replace(
            lightness=colour.lightness * (0.93 if relation == "same" else 0.75)
        )
    if abs(colour.lightness - ground.lightness) < 0.2:
        away = 0.28 if ground.lightness < 0.6 else -0.28
        colour = colour._replace(lightness=ground.lightness + away)
    return _rgb(parent, colour)


def _rgb(parent: Parent, colour: Oklch) -> tuple[float, ...]:
    return (colour._replace(chroma=0) if parent.genome.colour == "grey" else colour).rgb()
