"""One picture in a loop. Its motion is a genome with a clock, which frames and shaders set."""

from collections.abc import Sequence
from functools import cache
from numbers import Real

import numpy as np
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.animation.clockwork import Clockwork, Pair
from ovule.core.animation.film import Film, check_length
from ovule.core.animation.flowing import drift, flow, is_round
from ovule.core.animation.limbs import Bone, bones_of
from ovule.core.animation.protrusions import wags_of
from ovule.core.animation.skeleton import Skeleton
from ovule.core.animation.warps import Breath, Line, Wags, Warp
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.options import BreedOptions
from ovule.core.breeding.parent import Parent
from ovule.core.breeding.probing import probe_for
from ovule.core.edit.rigid import Piece, read_through
from ovule.core.errors import OvuleError
from ovule.core.framing import half_sides
from ovule.core.genome import BIAS, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import prune
from ovule.core.genome.roles import Role
from ovule.core.parts.attachment import Flags
from ovule.core.parts.fills import is_on_a_network
from ovule.core.parts.frames import INPUTS, Coordinates, framed

_MOST_PARTS = 300
"""A picture of more, such as a traced photo, moves as one."""
_SWELL, _BOB, _WRIGGLE = 0.04, 0.028, 0.03
_FULL_PAGES_VIGOUR = 1.5
"""With no limbs to swing, a network or a flag breathes more deeply."""
_NEAR_THE_EDGE = 0.12


def sway(genome: Genome, frames: int, amount: float = 1.0) -> Sequence[Genome]:
    """A loop that starts with `genome`, and whose last frame leads back to it.

    At an `amount` of 0 nothing moves, and at 2 everything moves twice as far.
    """
    check_length(frames)
    _check_amount(amount)
    moving = cache(lambda: with_clock(genome, amount))
    return Film(range(frames), lambda n: at_time(moving(), n / frames) if n and amount else genome)


def with_clock(genome: Genome, amount: float = 1.0) -> Genome:
    """The same picture, which goes through its loop as its `clock` nodes go from 0 to 1."""
    _check_amount(amount)
    amount = float(amount)
    # A frame of an earlier loop keeps its pose.
    nodes = [replace(n, role=Role.BEND) if n.role is Role.CLOCK else n for n in genome.nodes]
    still = replace(genome, nodes=tuple(nodes))
    parent = Parent(Draft(framed(still)), BreedOptions(), probe_for([still]))
    works = Clockwork(Builder(parent.genome))
    flow(works, parent, amount)
    shapes = parent.structure.shapes
    if not shapes or is_on_a_network(parent.structure):
        drift(works, parent, amount)
    moving = works.genes.genome()
    if not shapes:
        return prune(_all_warped(moving, _breath(parent, None, is_round(parent)), amount))
    for parts, warp in _bones(parent):
        moving = _Limb(moving, parts).warped(warp, amount)
    return prune(moving)


def at_time(moving: Genome, share: float) -> Genome:
    clocks = {node.id for node in moving.nodes if node.role is Role.CLOCK}
    links = [replace(k, weight=share) if k.target in clocks else k for k in moving.links]
    return replace(moving, links=tuple(links))


def _check_amount(amount: float) -> None:
    if not (isinstance(amount, Real) and 0 <= amount <= limits.AMOUNT):
        raise OvuleError(f"the amount of motion is from 0 to {limits.AMOUNT:g}, not {amount!r}")


def _bones(parent: Parent) -> list[Bone]:
    """From the tips of the limbs inwards, to the whole figure."""
    anatomy, names, symmetry = parent.anatomy, [*parent.structure.shapes], _symmetry(parent)
    radial = parent.is_radial and (_is_mostly_rings(parent) or is_round(parent))
    figure = body = anatomy.figure.ravel()
    bones, judged = list[Bone](), np.zeros_like(figure)
    if len(names) <= _MOST_PARTS and (skeleton := Skeleton(anatomy, names)).roots:
        bones = bones_of(skeleton, symmetry, radial)
        figure = skeleton.cover({*names} - skeleton.backdrops)
        largest = skeleton.cover(skeleton.carried(skeleton.roots[0]))
        body = largest if largest.sum() > figure.sum() / 2 else figure
        limbs = {name for name in skeleton.holders if skeleton.is_limb(name)}
        judged = skeleton.cover(limbs.union(*[bone.parts for bone in bones]))
    breath = _breath(parent, body, radial)
    if not radial and (wags := wags_of(anatomy, figure, judged, symmetry)):
        bones.append(Bone({*names}, Wags(wags, breath.page)))
    return [*bones, Bone({*names}, breath)]


def _is_mostly_rings(parent: Parent) -> bool:
    structure, areas = parent.structure, parent.survey.areas
    rings = [n for n, s in structure.shapes.items() if Role.TURN in structure.folds(s.frames[0])]
    total = sum(areas.get(name, 0.0) for name in structure.shapes)
    return sum(areas.get(name, 0.0) for name in rings) > 0.3 * total


def _symmetry(parent: Parent) -> Line | None:
    normal = np.array([1.0, 0.0] if parent.axis == "x" else [0.0, 1.0])
    return Line(normal, float(normal @ parent.probe.view[:2])) if parent.is_symmetric else None


def _breath(parent: Parent, figure: Flags | None, radial: bool) -> Breath:
    """Without a `figure`, the whole page breathes."""
    page, symmetry = np.array(half_sides(parent.genome.aspect)), _symmetry(parent)
    low, high = -page, page
    if figure is not None and figure.any():
        points = parent.anatomy.points(np.flatnonzero(figure))
        low, high = points.min(axis=0), points.max(axis=0)
    centre, sides = (low + high) / 2, np.maximum(high - low, 0.05)
    normal = np.array([1.0, 0.0] if sides[1] >= sides[0] else [0.0, 1.0])
    size = float(sides.max()) / 2
    if radial and np.hypot(*centre) < 0.15 * size:
        centre = np.zeros(2)  # The box round an odd number of petals is off their centre.
    is_held, vigour = False, _FULL_PAGES_VIGOUR
    if figure is not None:
        whole = parent.anatomy.points(np.flatnonzero(parent.anatomy.figure))
        is_held = bool((page - abs(whole) < _NEAR_THE_EDGE).any())
        vigour = _FULL_PAGES_VIGOUR if figure.mean() > 0.9 else 1.0
    return Breath(
        centre,
        symmetry or Line(normal, float(normal @ centre)),
        size,
        vigour * _SWELL,
        _BOB * size,
        0.0 if symmetry else vigour * _WRIGGLE * size,
        radial,
        page if is_held else None,
    )


class _Limb(Piece):
    def warped(self, warp: Warp, amount: float) -> Genome:
        genes, (x, y, _) = self._genes.copy(), self._page
        seen = warp.read(Clockwork(genes), ({x: 1.0}, {y: 1.0}), amount)
        read_through(genes, self._links, _plain(seen), {x: "x", y: "y"})
        return genes.genome()


def _all_warped(genome: Genome, warp: Warp, amount: float) -> Genome:
    genes = Builder(genome)
    inputs = [name for name in genome.inputs if name != BIAS]
    links = [index for name in inputs for index in genes.out_of(name).values()]
    read_through(genes, links, _plain(warp.read(Clockwork(genes), INPUTS[:2], amount)), {})
    return genes.genome()


def _plain(seen: Pair) -> Coordinates:
    """Without numpy's floats, which a genome cannot be saved with."""
    x, y = ({name: float(weight) for name, weight in axis.items()} for axis in seen)
    return Coordinates(x, y)
