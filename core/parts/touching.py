"""Which parts touch and how large they are, measured on a picture as it now is."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.core.genome import BIAS, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum
from ovule.core.parts.attachment import TOUCHING, Extent, Flags, Indices, attached
from ovule.core.parts.fills import regions_in
from ovule.core.parts.structure import Structure
from ovule.core.rendering import View, evaluate, inputs_at, prepare, sample, size_of

_SIDE = round(2 / TOUCHING)
"""So that the widest gap between parts that touch is a pixel."""
_FRAME_SIDE, _FRAME_REACH = 160, 2.0
_GLOWING = 2 / 3
"""A glow is near its full strength on less than this share of its area."""
_AT_ONCE, _POINTS, _STEP = 32, 9, 2e-3


class Cover(NamedTuple):
    """Where a shape lies, with all its copies."""

    bits: NDArray[np.uint8]
    """Rows of packed pixels."""
    pixels: int
    is_opaque: bool
    is_glow: bool


def with_new_attached(genome: Genome, new: Collection[str]) -> Genome:
    """With each new part attached to the largest that it touches, if that is larger than itself."""
    structure = Structure(genome)
    covers = covers_in(structure, structure.shapes.keys() - regions_in(structure).keys())
    reaches = {name: _widened(cover.bits) for name, cover in covers.items() if name in new}
    if not reaches:
        return genome
    anywhere = np.bitwise_or.reduce(list(reaches.values()))
    depths = {layer.part: depth for stack in structure.stacks for depth, layer in enumerate(stack)}
    names = [part.name for part in genome.parts if part.name in covers]
    names = [name for name in names if (covers[name].bits & anywhere).any()]
    names.sort(key=lambda name: (name in new, -depths.get(name, 0)))
    slopes = frame_slopes(structure, {name: covers[name] for name in names})
    in_frames, extents = _areas_in_frames(structure, set(names)), list[Extent]()
    for name in names:
        cover, area = covers[name], in_frames[name] / max(abs(np.linalg.det(slopes[name])), 1e-9)
        copies = max(round(cover.pixels * TOUCHING**2 / area), 1) if area else 1
        floor = _floor(cover, area, extents, covers) if name in new else -1
        extents.append(Extent(name, area, copies, cover.is_glow, floor))

    def touching(anchor: int, is_wanted: Flags) -> Indices:
        bits = covers[names[anchor]].bits
        wanted = [i for i in np.flatnonzero(is_wanted).tolist() if names[i] in reaches]
        return np.array([i for i in wanted if (reaches[names[i]] & bits).any()], np.intp)

    pairs = zip(genome.parts, attached(genome, extents, touching).parts, strict=True)
    # Among themselves the new parts stay as they were, which was measured on their outlines.
    parts = [now if now.attached_to and now.attached_to not in new else old for old, now in pairs]
    return replace(genome, parts=tuple(parts))


def covers_in(structure: Structure, names: Collection[str]) -> dict[str, Cover]:
    """Of those of the shapes that lie on the page, hidden or not."""
    unhidden = {node.id: {BIAS: 1.0} for node in structure.with_role[Role.UNCOVERED]}
    covers = _covers(structure, names, unhidden, size_of(structure.genome.aspect, _SIDE), View())
    return {name: cover for name, cover in covers.items() if cover.pixels}


def frame_slopes(
    structure: Structure, covers: Mapping[str, Cover]
) -> dict[str, NDArray[np.float64]]:
    """For each shape, how its u and v (the rows) change with x and y at a typical point of it."""
    width, height = size_of(structure.genome.aspect, _SIDE)
    spots = []
    for cover in covers.values():
        inside = np.flatnonzero(np.unpackbits(cover.bits, axis=1))
        spots.append(inside[(np.arange(_POINTS) * 2 + 1) * len(inside) // (2 * _POINTS)])
    slopes, names = {}, list(covers)
    for start, end in pairwise([*range(0, len(names), _AT_ONCE), len(names)]):
        rows, columns = np.divmod(np.array(spots[start:end]), 8 * -(-width // 8))
        x, y = (2 * columns + 1 - width) / _SIDE, (2 * rows + 1 - height) / _SIDE
        points = inputs_at(np.stack([x, x + _STEP, x]), np.stack([y, y, y + _STEP]))
        axes = [axis for name in names[start:end] for axis in structure.shapes[name].frames[0][:2]]
        values = evaluate(prepare(structure.genome, axes), points)
        values = values.reshape(end - start, 2, 3, end - start, _POINTS)
        for index, name in enumerate(names[start:end]):
            own = values[index, :, :, index].astype(np.float64)
            each = np.moveaxis(own[:, 1:] - own[:, :1], 2, 0) / _STEP
            slopes[name] = each[np.argsort(abs(np.linalg.det(each)))[_POINTS // 2]]
    return slopes


def _areas_in_frames(structure: Structure, names: Collection[str]) -> dict[str, float]:
    """Of one copy of each shape, in its own u and v."""
    inputs: dict[str, Sum] = {}
    for name in names:
        for frame in structure.shapes[name].frames:
            inputs |= {frame.x: {"x": 1.0}, frame.y: {"y": 1.0}}
    for node in structure.with_role[Role.VISIBLE]:
        edges = [
            s for s in structure.sources[node.id] if structure.role(s) in (Role.MASK, Role.HOLE)
        ]
        inputs[node.id] = dict.fromkeys(edges, 1.0)
    size, view = (_FRAME_SIDE, _FRAME_SIDE), View(zoom=1 / _FRAME_REACH)
    return {
        name: cover.pixels * (2 * _FRAME_REACH / _FRAME_SIDE) ** 2
        for name, cover in _covers(structure, names, inputs, size, view).items()
    }


def _covers(
    structure: Structure,
    names: Collection[str],
    inputs: Mapping[str, Sum],
    size: tuple[int, int],
    view: View,
) -> dict[str, Cover]:
    """Where any surface of each part is half as strong as at most, given other inputs."""
    genome = Builder(structure.genome).fed(inputs)
    surfaces = [node for node in structure.with_role[Role.VISIBLE] if node.part in names]
    surfaces = [node for node in surfaces if not node.pattern]  # No shadows.
    found = defaultdict(list)
    for start in range(0, len(surfaces), _AT_ONCE):
        nodes = surfaces[start : start + _AT_ONCE]
        planes = sample(prepare(genome, [node.id for node in nodes]), size, view)
        for node, plane in zip(nodes, planes, strict=True):
            most = float(plane.max())
            inside, core = (plane > max(share * most, 1 / 255) for share in (0.5, 0.9))
            pixels = np.count_nonzero(inside)
            is_glow = np.count_nonzero(core) < _GLOWING * pixels
            found[node.part].append((np.packbits(inside, axis=1), most > 0.99, is_glow))
    covers = {}
    for name, layers in found.items():
        packed, opaque, glowing = zip(*layers, strict=True)
        bits = np.bitwise_or.reduce(packed)
        covers[name] = Cover(bits, int(np.unpackbits(bits).sum()), all(opaque), all(glowing))
    return covers


def _floor(cover: Cover, area: float, beneath: list[Extent], covers: Mapping[str, Cover]) -> int:
    """The place of the topmost solid part that a shape lies wholly on."""
    some = int(cover.bits.argmax())
    for place in reversed(range(len(beneath))):
        under = covers[beneath[place].name]
        is_solid = under.is_opaque and not under.is_glow and beneath[place].area > area
        if is_solid and under.bits.flat[some] and not (cover.bits & ~under.bits).any():
            return place
    return -1


def _widened(cover: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Far enough to reach across a gap of one pixel."""
    inside = np.unpackbits(cover, axis=1)
    for _ in range(2):
        padded = np.pad(inside, 1)
        inside = (
            inside | padded[2:, 1:-1] | padded[:-2, 1:-1] | padded[1:-1, 2:] | padded[1:-1, :-2]
        )
    return np.packbits(inside, axis=1)
