"""What a genome is made of, as far as moves can tell: its planes, surfaces and signals."""

import math
from collections import defaultdict
from collections.abc import Iterable
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ovule.core.breeding.draft import Draft
from ovule.core.breeding.measures import Axis, flipped
from ovule.core.breeding.parts import paints_of
from ovule.core.breeding.probing import Probe
from ovule.core.genome import Node
from ovule.core.genome.graph import reachable, sources_of
from ovule.core.genome.roles import Role
from ovule.core.rendering import sample

_SURVEY = 32
_FEWEST_ROWS = 12
_PAGE = Probe()
_SAME_COLOUR = 0.08
_MANY_PIECES = 6


class Parity(Enum):
    """What flipping the picture does to a signal."""

    EVEN = "nothing"
    ODD = "negates it"
    NEITHER = "something else"


class Signal(NamedTuple):
    """A node's or input's values over the page."""

    mean: float
    deviation: float
    parity: Parity


class Plane(NamedTuple):
    """Two nodes that serve as coordinates: a frame's x and y, or an ellipse's u and v."""

    x: str
    y: str
    part: str


class Surface(NamedTuple):
    """A share of the picture that can be painted on, and the plane that it lies in."""

    node: str
    plane: Plane
    gaussians: tuple[str, ...] = ()
    """Those of its edge; a background has none."""


class Anatomy:
    """A survey of one parent, made once and read by every move."""

    def __init__(self, draft: Draft, probe: Probe = _PAGE, axis: Axis = "x") -> None:
        self.genome = genome = draft.base
        self.nodes = {node.id: node for node in genome.nodes}
        self.sources = sources_of(genome.links)
        ids = [*genome.inputs, *self.nodes]
        self._rows = {name: row for row, name in enumerate(ids)}
        scale = max(_SURVEY / math.sqrt(math.prod(probe.size)), _FEWEST_ROWS / min(probe.size))
        width, height = (round(side * scale) for side in probe.size)
        self._values = sample(draft.program(ids), (width, height), probe.view)
        self._step = 2 / (max(width, height) * probe.view.zoom)
        self._axis = axis
        self._signals: dict[str, Signal] = {}
        self._radii: dict[str, float] = {}
        self._by_role: dict[str, dict[str, Node]] = defaultdict(dict)
        for node in genome.nodes:
            if node.part:
                self._by_role[node.label][node.id] = node

    def values(self, node: str) -> NDArray[np.float32]:
        return np.asarray(self._values[self._rows[node]])

    def signal(self, node: str) -> Signal:
        if node not in self._signals:
            self._signals[node] = _signal(self.values(node), self._axis)
        return self._signals[node]

    def is_odd(self, node: str) -> bool:
        return self.signal(node).parity is Parity.ODD

    def radius(self, coordinate: str) -> float:
        """How far on the page it takes for a coordinate to change by 1."""
        if coordinate not in self._radii:
            values = self.values(coordinate)[4:-4:3, 4:-4]
            below = self.values(coordinate)[5:-3:3, 4:-5]
            steps = np.hypot(np.diff(values), below - values[:, :-1]).ravel()
            self._radii[coordinate] = self._step / max(float(np.sort(steps)[len(steps) // 2]), 1e-3)
        return self._radii[coordinate]

    def at_centre(self, node: str) -> float:
        values = self.values(node)
        return float(values[len(values) // 2, values.shape[1] // 2])

    def has_role(self, node: str, role: Role) -> bool:
        return node in self._by_role[role]

    def with_role(self, role: Role) -> Iterable[Node]:
        return self._by_role[role].values()

    def upstream(self, node: str) -> set[str]:
        return reachable([node], self.sources)

    @cached_property
    def frames(self) -> dict[str, list[Plane]]:
        """The planes of the page and of each module."""
        return self._planes(Role.X, Role.Y)

    @cached_property
    def ellipses(self) -> dict[str, list[Plane]]:
        """Each ellipse's planes: one, or more where its copies overlap."""
        return self._planes(Role.U, Role.V)

    @cached_property
    def fills(self) -> dict[str, list[Surface]]:
        """What shows of each ellipse, in each of its planes."""
        planes = {plane.x: plane for planes in self.ellipses.values() for plane in planes}
        found: dict[Plane, Surface] = {}
        for node in self._by_role[Role.VISIBLE]:
            masks = [each for each in self.sources[node] if self.has_role(each, Role.MASK)]
            edge = [g for m in masks for g in self.sources[m] if self.has_role(g, Role.GAUSSIAN)]
            for plane in [planes[u] for g in edge for u in self.sources[g] if u in planes]:
                found.setdefault(plane, Surface(node, plane, tuple(edge)))
        fills: dict[str, list[Surface]] = {}
        for plane, surface in found.items():
            fills.setdefault(plane.part, []).append(surface)
        return fills

    @cached_property
    def grounds(self) -> dict[str, str]:
        """The node that is left uncovered at the bottom of a drawing, by its background's name."""
        uncovered = self._by_role[Role.UNCOVERED]
        bottoms = set(uncovered) - {source for node in uncovered for source in self.sources[node]}
        return {
            link.part: link.source
            for link in self.genome.links
            if link.source in bottoms and not self.has_role(link.target, Role.MIX)
        }

    @cached_property
    def shares(self) -> dict[str, NDArray[np.float32]]:
        """How much each painted part shows, over the page."""
        rows: dict[str, list[int]] = {}
        for node, part in paints_of(self.genome).items():
            rows.setdefault(part, []).append(self._rows[node])
        return {part: np.clip(self._values[rows[part]].sum(axis=0), 0, 1) for part in rows}

    @cached_property
    def areas(self) -> dict[str, float]:
        return {part: float(share.sum()) / share.size for part, share in self.shares.items()}

    @cached_property
    def colours(self) -> dict[str, tuple[float, ...]]:
        """The mean RGB of each painted part that shows."""
        picture = np.clip(self._values[[self._rows[name] for name in self.genome.outputs]], 0, 1)
        means = {
            part: np.einsum("cij,ij->c", picture, share) / (self.areas[part] * share.size)
            for part, share in self.shares.items()
            if self.areas[part] > 1e-4
        }
        return {part: tuple(np.broadcast_to(mean, 3).tolist()) for part, mean in means.items()}

    @cached_property
    def blobs(self) -> dict[str, list[str]]:
        """For each part that is only a piece of one patch of colour, all the pieces, largest first.

        A trace builds a shape from many ellipses of one colour, and cuts it with others in the
        background's. Painting those one by one would show the seams.
        """
        drawn: dict[str, list[float]] = {}
        for link in self.genome.links:
            if link.label == link.target and link.target in self.genome.outputs:
                drawn.setdefault(link.part, []).append(link.weight)
        patches: dict[tuple[float, ...], list[str]] = {}
        for part in sorted(drawn, key=lambda p: (p not in self.grounds, -self.areas.get(p, 0))):
            colour = tuple(drawn[part][: len(self.genome.outputs)])
            alike = (
                c for c in patches if len(c) == len(colour) and math.dist(c, colour) < _SAME_COLOUR
            )
            patches.setdefault(next(alike, colour), []).append(part)
        return {
            part: parts
            for parts in patches.values()
            if len(parts) >= _MANY_PIECES or parts[0] in self.grounds
            for part in parts
        }

    def _planes(self, x_role: Role, y_role: Role) -> dict[str, list[Plane]]:
        planes: dict[str, list[Plane]] = {}
        for node in self.with_role(x_role):
            if node.id.startswith(stem := f"{node.part}:{x_role}"):
                partner = f"{node.part}:{y_role}{node.id.removeprefix(stem)}"
                if partner in self.nodes and not self._are_tangled(node.id, partner):
                    planes.setdefault(node.part, []).append(Plane(node.id, partner, node.part))
        return planes

    def _are_tangled(self, first: str, second: str) -> bool:
        """Plain NEAT can make one coordinate feed the other; mixing them would close a cycle."""
        return first in self.upstream(second) or second in self.upstream(first)


def _signal(values: NDArray[np.float32], axis: Axis) -> Signal:
    flat = values.ravel().astype(np.float64)
    mean = float(flat.sum()) / flat.size
    deviation = math.sqrt(max(float(np.einsum("i,i->", flat, flat)) / flat.size - mean**2, 0.0))
    # By counting pixels, since a fold's seam may run through a few.
    tolerance, most, image = 0.1 * deviation + 1e-6, 0.85 * flat.size, flipped(values, axis)
    if np.count_nonzero(abs(values - image) <= tolerance) > most:
        return Signal(mean, deviation, Parity.EVEN)
    is_odd = np.count_nonzero(abs(values + image) <= tolerance) > most
    return Signal(mean, deviation, Parity.ODD if is_odd else Parity.NEITHER)
