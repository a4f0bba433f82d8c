"""Which parts are limbs, where their joints are, and how far they can swing."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ovule.core.animation.skeleton import Skeleton
from ovule.core.animation.warps import WHIP, Blink, Drift, Line, Reach, Ripple, Swing, Twist, Warp
from ovule.core.breeding.anatomy import LIES_ON
from ovule.core.drawing.outlines import Points
from ovule.core.edit.placement import Copying
from ovule.core.framing import half_sides

_MOST_BONES, _MOST_WORK = 20, 200_000
"""Each limb takes a pass over all the links, so a huge picture gets fewer."""
_ANGLE, _TIP, _SLIP = 0.34, 0.15, 0.06
"""The most that a limb swings: in radians, at its tip, and where it meets its holder."""
_LEAST_ROOM = 0.45
"""A limb with no room still swings by this share."""
_SHORTEST = 5
"""In the anatomy's pixels."""
_WING_LENGTH, _WING_WIDTH, _FLAP = 0.45, 0.05, 0.14
_STRETCH, _BLOOM, _FLOAT = 0.06, 0.045, 0.03
_COPIES_A_WAVE = 5
_EYE = re.compile(r"\b(eyes?|iris)\b", re.IGNORECASE)


class Bone(NamedTuple):
    parts: set[str]
    warp: Warp


def bones_of(skeleton: Skeleton, symmetry: Line | None, is_round: bool) -> list[Bone]:
    """Each after all those that hang from it."""
    found: dict[str, Warp] = {}
    lags: dict[str, float] = {}
    most = min(_MOST_BONES, _MOST_WORK // len(skeleton.anatomy.genome.links))
    for name in sorted(skeleton.holders, key=lambda n: (skeleton.depth(n), -skeleton.areas[n], n)):
        holder = skeleton.holders[name]
        siblings = sum(skeleton.holders[each] == holder for each in found)
        lags[name] = lag = (
            lags.get(holder, -0.5 * WHIP) + math.pi * siblings + 0.35 * (siblings % 3)
        )
        if len(found) < most and (warp := _motion(skeleton, name, symmetry, lag, found)):
            found[name], lags[name] = warp, lag + WHIP
    bones = [Bone(skeleton.carried(name), warp) for name, warp in reversed(found.items())]
    return [*bones, *_floating(skeleton, symmetry, is_round)]


def _floating(skeleton: Skeleton, symmetry: Line | None, is_round: bool) -> Iterator[Bone]:
    """Stars, bubbles and the like. Pieces of one size, such as letters, are all the figure."""
    covers = [skeleton.cover(skeleton.carried(root)) for root in skeleton.roots]
    small = [
        r for r, own in zip(skeleton.roots, covers, strict=True) if own.sum() < covers[0].sum() / 4
    ]
    if parts := {
        name for root in small if skeleton.is_adrift(root) for name in skeleton.carried(root)
    }:
        axis = symmetry or Line(np.array([1.0, 0.0]), 0.0)
        drift = Drift(axis, _FLOAT / skeleton.anatomy.view.zoom, 0.0)
        yield Bone(parts, Twist(np.zeros(2), 0.0, 1.0, 0.08, 0.0, 2.0) if is_round else drift)


def _motion(
    skeleton: Skeleton, name: str, symmetry: Line | None, lag: float, moving: dict[str, Warp]
) -> Warp | None:
    anatomy = skeleton.anatomy
    own, whole, contact = (
        anatomy.points(np.flatnonzero(flags))
        for flags in (
            skeleton.cover({name}),
            skeleton.cover(skeleton.carried(name)),
            skeleton.contact(name),
        )
    )
    if not len(contact):
        return None
    if skeleton.share(name, skeleton.holders[name]) > LIES_ON:
        blinks = any(name in skeleton.carried(n) for n, w in moving.items() if isinstance(w, Blink))
        is_eye = _EYE.search(name) and not blinks
        return _blink(skeleton, name, own) if is_eye else None
    if len(own) < 2 * _SHORTEST or not skeleton.is_limb(name):
        return None
    copyings = anatomy.footprint(name).copyings
    free = anatomy.points(np.flatnonzero(skeleton.cover({name}) & ~skeleton.contact(name)))
    page = np.array(half_sides(anatomy.genome.aspect))
    limb = _Limb(own, free, whole, contact, page, anatomy.step, anatomy.view.zoom, lag)
    if rings := [each for each in copyings if each.kind == "ring"]:
        return _twist(limb, rings[-1], len(copyings) == 1)
    if rows := [each for each in copyings if each.kind == "row"]:
        return _ripple(
            limb, rows[0], symmetry, isinstance(moving.get(skeleton.holders[name]), Ripple)
        )
    mirrors = [_line_of(each) for each in copyings]
    # A pair that is all one piece, as a fish's tail is, moves as one.
    mirrors = [line for line in mirrors if _is_parted(limb, line, symmetry)][:2]
    if symmetry and not any(abs(line.normal @ symmetry.normal) > 0.9 for line in mirrors):
        sides = symmetry.side(own)
        if sides.min() < 0 < sides.max():
            return _reach(limb, symmetry)
    return _swing(limb, mirrors)


class _Limb(NamedTuple):
    """Points in all of a part's copies."""

    own: Points
    free: Points
    """Those that are clear of its holder."""
    whole: Points
    """With all that it carries."""
    contact: Points
    page: Points
    """Half its sides."""
    step: float
    zoom: float
    lag: float

    def angle(self, length: float, slip: float = 0.0) -> float:
        if length < _SHORTEST * self.step:
            return 0.0
        return min(_ANGLE, _TIP / self.zoom / length, _SLIP / self.zoom / max(slip, 1e-6))


def _line_of(mirror: Copying) -> Line:
    row = mirror.space[0] / np.hypot(*mirror.space[0, :2])
    return Line(row[:2], -float(row[2]))


def _is_parted(limb: _Limb, line: Line, symmetry: Line | None) -> bool:
    sides = line.side(limb.contact)
    if not sides.min() < 0 < sides.max():
        return False
    if not symmetry and abs(sides).min() < limb.step:
        return False
    on_the_line = limb.own[abs(line.side(limb.own)) < limb.step]
    along = line.across(np.zeros(2))
    seam = np.ptp(along.side(on_the_line)) if len(on_the_line) else 0
    return bool(seam < 0.5 * np.ptp(along.side(limb.own)))


def _blink(skeleton: Skeleton, name: str, own: Points) -> Blink | None:
    """Only eyes that are level with one another."""
    heights = np.unique(own[:, 1])
    is_level = len(heights) > 1 and np.diff(heights).max() < 1.5 * skeleton.anatomy.step
    kinds = {each.kind for each in skeleton.anatomy.footprint(name).copyings}
    return Blink(float(heights.mean())) if is_level and "ring" not in kinds else None


def _twist(limb: _Limb, ring: Copying, sways: bool) -> Twist | None:
    centre = np.linalg.inv(ring.space)[:2, 2].astype(float)
    radius = float(np.quantile(np.hypot(*(limb.contact - centre).T), 0.8))
    tip = float(np.hypot(*(limb.whole - centre).T).max())
    if not (angle := limb.angle(tip - radius)):
        return None
    turn = angle * (tip - radius) / tip * (1 if sways else 0.5)
    return Twist(centre, radius, tip - radius, turn, _BLOOM * 2 * (1 - radius / tip), limb.lag)


def _ripple(limb: _Limb, row: Copying, symmetry: Line | None, is_carried: bool) -> Ripple | None:
    step = row.matrix(1)[:2, 2]
    spacing, middle = float(np.hypot(*step)), limb.contact.mean(axis=0)
    along = Line(step / spacing, float(middle @ step / spacing))
    is_mirrored = bool(symmetry and abs(symmetry.normal @ along.normal) > 0.5)
    along = symmetry if symmetry and is_mirrored else along
    extent = (row.copies - 1) * spacing if row.copies else np.ptp(along.side(limb.own))
    if np.ptp(along.side(limb.contact)) < 0.5 * extent:
        return None  # Held at one end, it is a body of segments and no row of limbs.
    spine = along.across(middle)
    low, high = np.quantile(spine.side(limb.contact), (0.1, 0.9)).tolist()
    sides = spine.side(limb.whole)
    if not (angle := limb.angle(max(sides.max() - high, low - sides.min()))):
        return None
    wavelength = _COPIES_A_WAVE * spacing
    # Any steeper, and a tip would overtake its neighbour.
    angle = min(angle, 0.045 * wavelength / max(sides.max() - high, low - sides.min()))
    angle /= 3 if is_carried else 1
    return Ripple(spine, low, high, along, wavelength, angle, limb.lag, is_mirrored)


def _reach(limb: _Limb, symmetry: Line) -> Reach | None:
    base = symmetry.across(limb.contact.mean(axis=0))
    sides = base.side(limb.whole)
    if -sides.min() > sides.max():
        base, sides = Line(-base.normal, -base.offset), -sides
    if not limb.angle(sides.max()) or -sides.min() > 0.6 * sides.max():
        return None
    length, width = float(sides.max()), float(np.ptp(symmetry.side(limb.own)))
    room = float(abs(base.normal) @ limb.page - base.offset) - length
    furthest = min(_STRETCH / limb.zoom, max(room / 2, 0.01))
    return Reach(
        base,
        min(furthest / length, 0.07 * length / width, 0.2),
        math.pi * round(limb.lag / math.pi),
    )


def _swing(limb: _Limb, mirrors: Sequence[Line]) -> Swing | None:
    def sectors(points: Points) -> Points:
        signs = [np.where(line.side(points) < 0, -1.0, 1.0) for line in mirrors]
        return np.column_stack([np.ones(len(points)), *signs])

    kinds = np.unique(sectors(limb.contact), axis=0)
    copies = [
        [
            each[(sectors(each) == kind).all(axis=1)]
            for each in (limb.own, limb.free, limb.whole, limb.contact)
        ]
        for kind in kinds
    ]
    joints = [_joint(own, contact, limb.step) for own, _, _, contact in copies]
    if len(kinds) < 2 ** len(mirrors) or any(joint is None for joint in joints):
        return None
    middle, *steps = np.linalg.lstsq(kinds, np.array(joints))[0]
    own, free, whole, contact = (each - middle - sum(steps) for each in copies[-1])
    length, slip = (float(np.hypot(*each.T).max()) for each in (whole, contact))
    # What is held by its middle, as a perch or a belt is, is no limb.
    if len(free) < _SHORTEST or np.hypot(*free.mean(axis=0)) < 0.25 * np.hypot(*own.T).max():
        return None
    if not (angle := limb.angle(length, slip)):
        return None
    narrow, long = np.sqrt(np.maximum(np.linalg.eigvalsh(np.cov(own.T)), 1e-9)).tolist()
    is_wing = len(mirrors) == 1 and length > _WING_LENGTH and narrow > _WING_WIDTH
    is_wing = is_wing and abs(own.mean(axis=0) @ mirrors[0].normal) > 0.3 * length
    angle *= _room(whole, middle + sum(steps), limb.page, mirrors, angle)
    suppleness = min(max((long / narrow - 1.5) / 8, 0.1), 0.8)
    sides = [*zip(mirrors, steps, strict=True)]
    return Swing(middle, sides, length, angle, limb.lag, suppleness, _FLAP * is_wing)


def _joint(own: Points, contact: Points, step: float) -> Points | None:
    """The middle of the contact, or the shoulder of an arm that lies along its body."""
    middle = contact.mean(axis=0)
    if np.hypot(*(contact - middle).T).min() > 3 * step:
        return None  # Held at both ends, like a handle.
    if len(contact) > 3:
        axis = np.linalg.eigh(np.cov(own.T))[1][:, 1]
        axis, places = (axis, contact @ axis) if axis[1] > 0 else (-axis, -contact @ axis)
        if np.ptp(places) > 0.7 * np.ptp(own @ axis) and axis[1] > 0.7:
            return np.asarray(contact[places <= np.quantile(places, 0.25)].mean(axis=0))
    return np.asarray(middle)


def _room(arm: Points, joint: Points, page: Points, mirrors: Sequence[Line], angle: float) -> float:
    """The share of its swing that keeps a limb on the page and clear of its mirror image."""
    sweep = 1.3 * angle * arm[:, ::-1] * (-1, 1)
    rooms = [((page - abs(arm + joint)) / np.maximum(abs(sweep), 1e-6)).min()]
    is_far = np.hypot(*arm.T) > 0.6 * np.hypot(*arm.T).max()
    for line in mirrors:
        gaps = abs(line.side(arm + joint)) / np.maximum(abs(sweep @ line.normal), 1e-6)
        rooms.append(gaps[is_far].min())
    return float(np.clip(min(rooms), _LEAST_ROOM, 1.0))
