"""Finding places for new parts: on a body's free edge, along a limb, or on a face."""

import math
from random import Random
from typing import NamedTuple

import numpy as np

from ovule.core.breeding.body.growing import Site, site_at
from ovule.core.breeding.parent import Parent
from ovule.core.drawing.geometry import rotation, translation
from ovule.core.drawing.outlines import Points
from ovule.core.edit.placement import Copying
from ovule.core.framing import half_sides
from ovule.core.genome.roles import Role

_FACINGS = {"up": (0.25, -1.0), "down": (0.35, 1.0), "aside": (1.0, -0.15)}
"""The way that each looks on the right of a picture."""
_CANDIDATES, _STEPS = 14, 16
_PAGE_MARGIN = 0.95
_SLIM = 1.7
_CIRCLE = np.array([(math.cos(a), math.sin(a)) for a in np.arange(12) * math.tau / 12])
_RINGS, _WAYS_OUT = np.vstack([2.5 * _CIRCLE, 5 * _CIRCLE]), np.vstack([_CIRCLE] * 2)
"""In pixels: where the way out from a point is sought, and the direction of each such place."""
_CLEAR = np.vstack([1.1 * _CIRCLE, 0.5 * _CIRCLE[::2]])
_ALONG, _ABREAST = np.linspace(0, 1, _STEPS), np.reshape((-1, 0, 1), (3, 1, 1, 1))


class Opening(NamedTuple):
    """A point on the figure's edge, the way out from it, and how far that is free."""

    point: Points
    direction: Points
    room: float
    meets_the_margin: bool


class Limb(NamedTuple):
    """A slim part that joins another by one end."""

    name: str
    axis: int
    """Which of its coordinates runs along it."""
    joint: float
    tip: float
    length: float
    width: float


def figure_radius(parent: Parent) -> float:
    """Of a disc as large as the figure, within what makes parts of a size that shows."""
    anatomy = parent.anatomy
    radius = anatomy.step * math.sqrt(np.count_nonzero(anatomy.figure) / math.pi)
    page = min(anatomy.size) * anatomy.step / 2
    return min(max(radius, 0.24 * page), 0.42 * page)


def radii(parent: Parent, part: str) -> tuple[float, float]:
    frame = parent.structure.shapes[part].frames[0]
    return parent.survey.radius(frame.x), parent.survey.radius(frame.y)


def thickness(parent: Parent, part: str) -> float:
    """Its area over half its edge: a disc's radius, and a line's width however it winds."""
    cover = parent.anatomy.covered(part).reshape(parent.anatomy.size[::-1])
    edge = sum(np.count_nonzero(np.diff(cover, axis=axis)) for axis in (0, 1)) * math.pi / 4
    return float(2 * parent.anatomy.step * np.count_nonzero(cover) / max(edge, 1))


def opening(
    parent: Parent, part: str, faces: str, on_axis: bool, length: float, rng: Random
) -> Opening | None:
    """The best of a few places on a part's edge for something that faces that way."""
    anatomy, axis = parent.anatomy, "xy".index(parent.axis)
    points = anatomy.shore(part)
    aside = points[:, axis] - anatomy.view[axis]
    if on_axis:
        points = points[abs(aside) < anatomy.step]
        points[:, axis] = anatomy.view[axis]
    elif parent.is_symmetric:
        points = points[aside > 0.12 * length]
    if not len(points):
        return None
    points = points[[rng.randrange(len(points)) for _ in range(_CANDIDATES)]]
    is_open = ~anatomy.at(anatomy.figure, points[:, np.newaxis] + anatomy.step * _RINGS)
    outwards = _unit(is_open @ _WAYS_OUT)
    wanted = np.full(points.shape, _FACINGS.get(faces, (0.0, 0.0)))
    wanted[:, 0] *= np.where(outwards[:, 0] < 0, -1, 1)
    directions = _unit(outwards + rng.uniform(0, 0.8) * wanted)
    if on_axis:
        directions[:, axis] = 0
        directions = _unit(directions)
    distances = 3 * anatomy.step * (1 - _ALONG) + 1.2 * length * _ALONG
    rays = points[:, np.newaxis] + distances[:, np.newaxis] * directions[:, np.newaxis]
    aspect = parent.genome.aspect
    across, down = (_PAGE_MARGIN * half for half in half_sides(aspect))
    is_off = (abs(rays[..., 0]) > across) | (abs(rays[..., 1]) > down)
    # Its sides need room too.
    sideways = 0.12 * length * directions[:, np.newaxis, ::-1] * (1, -1)
    taken = anatomy.at(anatomy.figure, rays + _ABREAST * sideways).sum(axis=0)
    is_blocked = is_off | (taken > 1)
    steps = np.where(is_blocked.any(axis=1), is_blocked.argmax(axis=1), _STEPS - 1)
    crowding = taken.sum(axis=1) / _STEPS
    scores = steps / _STEPS + 0.7 * (outwards * wanted).sum(axis=1) - 0.5 * crowding
    best = int((scores + [rng.gauss(0, 0.12) for _ in points]).argmax())
    if not directions[best].any():
        return None
    room = float(distances[steps[best]])
    return Opening(points[best], directions[best], room, bool(is_off[best, steps[best]]))


def symmetric(parent: Parent, site: Site, is_on_axis: bool) -> Site:
    """With whatever further copies the picture's symmetry asks for."""
    kinds = {each.kind for each in site.copyings}
    if "ring" in kinds:
        placement = parent.anatomy.footprint(site.holder).placement
        if placement and parent.is_symmetric and "mirror" not in kinds:
            # Each copy has to be symmetric in itself.
            space = site.copyings[-1].space
            x, y, _ = space @ placement.frame[:, 2]
            space = rotation(90 - math.degrees(math.atan2(y, x)), (0, 0)) @ space
            return site._replace(copyings=(Copying("mirror", space, 2), *site.copyings))
        return site
    if parent.is_radial and not kinds and (ring := _ring(parent)):
        return site._replace(copyings=(parent.anatomy.in_base(ring, site.base),))
    if parent.is_symmetric and "mirror" not in kinds and not is_on_axis:
        space = translation(-parent.anatomy.view.x, -parent.anatomy.view.y)
        mirror = Copying("mirror", space if parent.axis == "x" else space[[1, 0, 2]], 2)
        return site._replace(copyings=(*site.copyings, parent.anatomy.in_base(mirror, site.base)))
    return site


def limb_of(parent: Parent, part: str) -> Limb | None:
    contact, sizes = parent.anatomy.contact(part), radii(parent, part)
    if not contact or contact.lies_on or max(sizes) < _SLIM * min(sizes):
        return None
    axis = int(sizes[1] > sizes[0])
    joint = float(contact.own.values[:, axis].mean())
    if abs(joint) < 0.3:
        return None
    tip = -math.copysign(1, joint)
    return Limb(part, axis, joint, tip, abs(tip - joint) * max(sizes), 2 * min(sizes))


def along(parent: Parent, limb: Limb, share: float) -> tuple[Site, Points, Points] | None:
    """The point on a limb's middle line that is `share` of the way out, and the way onwards."""
    anatomy, frames = parent.anatomy, parent.structure.shapes[limb.name].frames
    instances, pixels = np.nonzero(anatomy.cover(limb.name))
    if not len(pixels):
        return None
    few = np.linspace(0, len(pixels) - 1, min(len(pixels), 200)).astype(int)
    points = anatomy.points(pixels[few])
    values, slopes = anatomy.read(frames, points, instances[few])
    wanted = np.eye(2)[limb.axis] * (limb.joint + share * (limb.tip - limb.joint))
    misses = (wanted - values) * radii(parent, limb.name)
    best = int(np.hypot(*misses.T).argmin())
    if abs(np.linalg.det(slopes[best])) < 1e-3:
        return None
    inverse = np.linalg.inv(slopes[best])
    point = points[best] + np.clip(inverse @ (wanted - values[best]), -anatomy.step, anatomy.step)
    direction = _unit(inverse[np.newaxis, :, limb.axis] * limb.tip)[0]
    if parent.is_symmetric and parent.crosses_the_mirror(frames[0][1 - limb.axis]):
        across = "xy".index(parent.axis)
        point[across], direction[across] = anatomy.view[across], 0.0
    site = site_at(parent, limb.name, point)
    return (site, point, direction) if site else None


def clearing(
    parent: Parent, part: str, size: Points, on_axis: bool, height: float, rng: Random
) -> Points | None:
    """The middle of an oval with the radii `size` where only the part shows.

    It is near `height`, from 0 at the part's top to 1 at its bottom.
    """
    anatomy, axis = parent.anatomy, "xy".index(parent.axis)
    surfaces = parent.structure.shapes[part].surfaces
    shows = anatomy.planes([each.node for each in surfaces]).sum(axis=0) > 0.5
    points = anatomy.points(np.flatnonzero(shows))
    if not len(points):
        return None
    wanted = points[:, 1].min() + height * np.ptp(points[:, 1])
    aside = points[:, axis] - anatomy.view[axis]
    if on_axis:
        points = points[abs(aside) < anatomy.step]
        points[:, axis] = anatomy.view[axis]
    elif parent.is_symmetric:
        points = points[aside > 1.15 * size[axis]]
    points = points[:: len(points) // 300 + 1]
    points = points[anatomy.at(shows, points[:, np.newaxis] + _CLEAR * size).all(axis=1)]
    if not len(points):
        return None
    noise = [rng.gauss(0, size[1] / 2) for _ in points]
    return np.asarray(points[(abs(points[:, 1] - wanted) + noise).argmin()])


def _ring(parent: Parent) -> Copying | None:
    """On the page, one that the picture already has."""
    for part, shape in parent.structure.shapes.items():
        if Role.TURN in parent.structure.folds(shape.frames[0]):
            rings = [
                each for each in parent.anatomy.footprint(part).copyings if each.kind == "ring"
            ]
            return rings[-1] if rings else None
    return None


def _unit(vectors: Points) -> Points:
    return np.asarray(vectors / np.maximum(np.hypot(*vectors.T), 1e-9)[:, np.newaxis])
