"""Where a parent's parts lie and join, measured on a grid and only when a move asks."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, partial, reduce
from itertools import islice
from operator import and_, or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.breeding.draft import Draft
from ovule.core.breeding.measures import beside, padded
from ovule.core.breeding.probing import PROBE_SIZE, Probe
from ovule.core.drawing.outlines import Matrix, Points
from ovule.core.edit.footprints import Footprint
from ovule.core.edit.placement import Copying, unbent_map
from ovule.core.genome import BIAS
from ovule.core.genome.roles import Role
from ovule.core.parts.attachment import Flags, Indices
from ovule.core.parts.structure import Frame, Structure
from ovule.core.rendering import Program, evaluate, inputs_at, sample

LIES_ON = 0.7
"""A part with so much of itself on its holder lies on it. Any other joins it, as a limb does."""
_SIDE = 128
_NUDGE = 2e-3
_NUDGES = _NUDGE * np.array([[(0, 0)], [(1, 0)], [(0, 1)]])
_AROUND = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
_CONTACT_POINTS, _MOST_ROOTS, _MOST_JOINED, _MOST_INSTANCES = 12, 6, 40, 16


class Reading(NamedTuple):
    """A frame at some points: its values, (n, 2), and their slopes over the page, (n, 2, 2)."""

    values: Points
    slopes: Matrix


class Contact(NamedTuple):
    """Points where a part meets its holder, the instance of each there, and their frames."""

    points: Points
    own_instances: Indices
    holder_instances: Indices
    own: Reading
    holder: Reading
    lies_on: bool
    inwards: Points
    """Where the two only abut, a pixel's step into the holder at each point. Otherwise zeros."""


class Anatomy:
    def __init__(self, draft: Draft, structure: Structure, probe: Probe) -> None:
        self._draft, self.structure, self.view = draft, structure, probe.view
        self.genome = structure.genome
        scale = _SIDE // PROBE_SIZE if probe.size[0] * probe.size[1] < 2 * PROBE_SIZE**2 else 1
        self.size = scale * probe.size[0], scale * probe.size[1]
        self.step = 2 / (max(self.size) * probe.view.zoom)
        self._corner = np.array(self.view[:2]) - np.array(self.size) * self.step / 2
        self._covers: dict[str, Flags] = {}
        self._factors: dict[str, list[list[str]]] = {}
        self._shores: dict[str, Points] = {}
        self._contacts: dict[str, Contact | None] = {}
        self.footprint = cache(partial(Footprint, structure))

    def planes(self, nodes: Sequence[str], draft: Draft | None = None) -> NDArray[np.float32]:
        return sample((draft or self._draft).program(nodes), self.size, self.view)

    def points(self, pixels: Indices) -> Points:
        """The middles of pixels that are counted row by row."""
        places = np.empty((len(pixels), 2))
        places[:, 1], places[:, 0] = np.divmod(pixels, self.size[0])
        return np.asarray((places + 0.5) * self.step + self._corner)

    def at(self, flags: Flags, points: Points) -> Flags:
        """Look a picture up at points of any shape (…, 2). Beyond its edge nothing is set."""
        width, height = self.size
        places = np.floor((points - self._corner) / self.step).astype(int)
        columns, rows = places[..., 0], places[..., 1]
        is_within = (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
        return np.asarray(flags.take(rows * width + columns, mode="clip") & is_within)

    @cached_property
    def ground(self) -> str:
        return next(iter(self.structure.grounds.values())).surfaces[0].node

    @cached_property
    def figure(self) -> Flags:
        if not self.structure.grounds:  # The inspector can remove it.
            return np.ones(self.size[::-1], bool)
        return np.asarray(self.planes([self.ground])[0] < 0.5)

    @cached_property
    def _coast(self) -> Flags:
        return beside(~self.figure).ravel()

    def shore(self, part: str) -> Points:
        """Where it is next to the ground."""
        if part not in self._shores:
            self._shores[part] = self.points(np.flatnonzero(self.covered(part) & self._coast))
        return self._shores[part]

    def factors(self, part: str) -> list[list[str]]:
        """For each instance, the masks and gates that are all on where it lies, hidden or not."""
        if part not in self._factors:
            role, sources = self.structure.role, self.structure.sources
            self._factors[part] = [
                [n for n in sources[node] if n != BIAS and role(n) is not Role.UNCOVERED] or [node]
                for node, *_ in self.structure.shapes[part].surfaces
            ]
        return self._factors[part]

    def cover(self, part: str) -> Flags:
        """For each instance, row by row, the pixels that it would cover if nothing hid it."""
        if part not in self._covers:
            factors = self.factors(part)
            planes = iter(self.planes([name for each in factors for name in each]) > 0.5)
            covers = [reduce(and_, islice(planes, len(each))) for each in factors]
            self._covers[part] = np.reshape(covers, (len(factors), -1))
        return self._covers[part]

    def in_base(self, copying: Copying, base: Frame) -> Copying:
        return copying.carried(unbent_map(self.structure, base))

    def covered(self, part: str) -> Flags:
        """By any of its instances."""
        return np.asarray(reduce(or_, self.cover(part)))

    @cached_property
    def holders(self) -> dict[str, str]:
        """What each part is attached to. Wings attached to nothing hang from their body."""
        structure, shapes = self.structure, self.structure.shapes
        found = {name: s.attached_to for name, s in shapes.items() if s.attached_to in shapes}
        roots = [name for name in shapes if name not in found]
        if 1 < len(roots) <= _MOST_ROOTS:
            singles = [name for name in roots if not structure.folds(shapes[name].frames[0])]
            for name in [each for each in roots if each not in singles]:
                own = self.covered(name)
                shared = {each: np.count_nonzero(self.cover(each) & own) for each in singles}
                if any(shared.values()):
                    found[name] = max(shared, key=shared.__getitem__)
        return found

    @cached_property
    def joints(self) -> dict[str, str]:
        """The holders, and any smaller part by which a large one hangs, as a head by a neck."""
        found, shapes = dict(self.holders), self.structure.shapes
        loose = [name for name in shapes if name not in found]
        if not 1 < len(loose) <= _MOST_ROOTS or len(shapes) > _MOST_JOINED:
            return found
        loose.sort(key=lambda name: np.count_nonzero(self.covered(name)))
        joined = [loose.pop()]
        while loose:
            while more := [n for n in found if found[n] in joined and n not in joined]:
                joined += more
            touches = {
                (name, holder): np.count_nonzero(self._near(name) & self.covered(holder))
                for name in loose
                for holder in joined
            }
            name, holder = max(touches, key=touches.__getitem__)
            if touches[name, holder]:
                found[name] = holder
            else:
                name = loose[-1]
            loose.remove(name)
            joined.append(name)
        return found

    def abuts(self, part: str) -> bool:
        """Whether it touches its holder, whether or not they overlap."""
        return bool((self._near(part) & self.covered(self.joints[part])).any())

    def _near(self, part: str) -> Flags:
        """The pixels that it covers, and their neighbours."""
        plane = padded(self.covered(part).reshape(self.size[::-1]))
        plane = plane[:-2] | plane[1:-1] | plane[2:]
        return np.asarray((plane[:, :-2] | plane[:, 1:-1] | plane[:, 2:]).ravel())

    @cached_property
    def held(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name, holder in self.joints.items():
            found[holder].append(name)
        return found

    def contact(self, part: str) -> Contact | None:
        if part not in self._contacts:
            self._contacts[part] = self._contact(part) if part in self.joints else None
        return self._contacts[part]

    def read(
        self, frames: Sequence[Frame], points: Points, instances: Indices | int = 0
    ) -> Reading:
        program = self._draft.program([name for frame in frames for name in frame[:2]])
        return read_frames(program, points, instances)

    def _contact(self, part: str) -> Contact | None:
        own_frames, frames = (self.structure.shapes[n].frames for n in (part, self.joints[part]))
        if max(len(own_frames), len(frames)) > _MOST_INSTANCES:
            return None
        own, holder = self.cover(part), self.cover(self.joints[part])
        inside = np.flatnonzero(self.covered(part))
        if not len(inside):  # A speck that falls between the pixels.
            inside = np.argsort(abs(self.planes(own_frames[0][:2])).sum(axis=0), axis=None)[:1]
        shared = inside[self.covered(self.joints[part])[inside]]
        seam = shared if len(shared) else inside[self._near(self.joints[part])[inside]]
        pixels = seam if len(seam) else inside
        pixels = pixels[np.arange(_CONTACT_POINTS) * (len(pixels) - 1) // (_CONTACT_POINTS - 1)]
        points = self.points(pixels)
        inwards, held = np.zeros_like(points), holder[:, pixels]
        if len(seam) and not len(shared):
            around = points[:, np.newaxis] + self.step * _AROUND
            is_held = np.array([self.at(each, around) for each in holder])
            inwards, held = is_held.any(axis=0) @ _AROUND, is_held.max(axis=2)
            inwards = self.step * inwards / np.maximum(np.hypot(*inwards.T), 1)[:, np.newaxis]
        instances = own[:, pixels].argmax(axis=0), held.argmax(axis=0)
        readings = (
            self.read(own_frames, points, instances[0]),
            self.read(frames, points, instances[1]),
        )
        # A seam between two samples makes nonsense of a slope.
        sizes = np.array([abs(determinants(each.slopes)) for each in readings])
        usual = np.sort(sizes)[:, _CONTACT_POINTS // 2, np.newaxis]
        is_sound = ((sizes < 5 * usual) & (sizes > usual / 5)).all(axis=0)
        if not is_sound.any():
            return None
        here, there = (Reading(each.values[is_sound], each.slopes[is_sound]) for each in readings)
        first, second = (each[is_sound] for each in instances)
        lies_on = len(shared) > LIES_ON * len(inside)
        return Contact(points[is_sound], first, second, here, there, lies_on, inwards[is_sound])


def determinants(matrices: Matrix) -> Matrix:
    """Of 2 × 2 matrices, several times as fast as `np.linalg.det`."""
    return matrices[:, 0, 0] * matrices[:, 1, 1] - matrices[:, 0, 1] * matrices[:, 1, 0]


def read_frames(program: Program, points: Points, instances: Indices | int) -> Reading:
    """The program's outputs are the two coordinates of each instance in turn."""
    x, y = (points + _NUDGES).transpose(2, 0, 1)
    values = evaluate(program, inputs_at(x, y)).reshape(-1, 2, 3, len(points)).astype(float)
    own = values[instances, :, :, np.arange(len(points))]
    return Reading(own[:, :, 0], (own[:, :, 1:] - own[:, :, :1]) / _NUDGE)
