"""How far inside its edge each point of a shape lies, for outlines, shadows and volume.

A compiled path only says in or out. Its outline is traced as a polygon, and the formula that the
compiler would make of that polygon's half-planes is taken with min for AND and max for OR. That is
a signed distance with mitred corners, at one node an edge: min(a, b) = a − relu(a − b).
"""

import math
from functools import cache, cached_property, reduce

import contourpy
import numpy as np
import shapely

from ovule.core.drawing.outlines import Matrix, Points
from ovule.core.genome import BIAS, Activation, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import renamed
from ovule.core.genome.model import derived_id
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.depth import genes_from_frame
from ovule.core.parts.structure import Structure, Surface
from ovule.core.remembering import LINK_BYTES, remembered
from ovule.core.rendering import View, prepare, sample

Pair = tuple[float, float]

_SIDE, _REACH, _COARSE = 384, 1.2, 32
"""A mask is read at `_SIDE`² points that span ±`_REACH`, and its volume found at `_COARSE`²."""
_TOLERANCES, _MOST_EDGES = (0.0016, 0.0028, 0.0045, 0.007), 110
_STEPS_PER_DOUBLING = 6
"""Radii are rounded, so that a shape's genes can be used again after it has changed a little."""
_BELLS, _RANK, _SWELLING = 9, 3, 0.7
_LONGEST_SUM, _MOST_KEPT = 6, 6


class OvalEdge:
    """An ellipse that reaches to 1 / `gains` in its frame, whose own radii are `radii`."""

    is_known = True

    def __init__(self, radii: Pair, gains: Pair = (1.0, 1.0)) -> None:
        self._gains = gains
        self._radii = radii[0] / gains[0], radii[1] / gains[1]
        self.thickness = min(self._radii)
        """The radius of the largest circle within it, on the page."""

    def inset(
        self, genes: Builder, part: str, axes: tuple[str, str], near: float, shift: Pair = (0, 0)
    ) -> str:
        """Exact only `near` so far inside, where it is a smaller ellipse's equation."""
        near = min(near, 0.8 * self.thickness)
        slope = (self.thickness - near) / 2
        inputs = {BIAS: slope + near}
        for axis, radius, gain, by in zip(axes, self._radii, self._gains, shift, strict=True):
            scaled = mix((gain, {axis: 1.0, BIAS: -by}))
            square = genes.add(Activation.SQUARE, scaled, part, Role.PATTERN)
            inputs[square] = -slope * (radius / (radius - near)) ** 2
        name = derived_id(*inputs, round(near, 5))
        return genes.add(Activation.IDENTITY, inputs, part, Role.INSET, name=name)

    def slopes(self, genes: Builder, part: str, axes: tuple[str, str]) -> tuple[Sum, Sum]:
        """Which way it would face if it were blown up: about a unit vector at the edge."""
        return {axes[0]: self._gains[0]}, {axes[1]: self._gains[1]}


class PathEdge:
    """Any shape. With a `fold`, only its half where that axis is positive counts."""

    def __init__(self, mask: Genome, radii: Pair, fold: int | None) -> None:
        self._radii, self._fold = np.array(radii), fold
        planes = sample(prepare(mask), _SIDE, View(zoom=1 / _REACH))
        cover = reduce(np.multiply, planes)
        inside = cover > max(cover.max() / 2, 1e-3)
        bands = inside.reshape(_COARSE, -1, _SIDE).sum(axis=1, dtype=np.uint8)
        self._cover = bands.reshape(_COARSE, _COARSE, -1).mean(axis=2) / (_SIDE // _COARSE)
        region = self._region(inside)
        self.thickness = 0.0
        if not region.is_empty:
            self.thickness = float(shapely.length(shapely.maximum_inscribed_circle(region, 0.002)))
        if fold is not None:  # The cut is moved far off, so that it is not taken for an edge.
            half = np.moveaxis(inside, 1 - fold, 0)
            half[: _SIDE // 2] = half[_SIDE // 2]
            region = self._region(inside)
        simpler = (region.simplify(tolerance) for tolerance in _TOLERANCES)
        fitting = (each for each in simpler if 0 < shapely.count_coordinates(each) <= _MOST_EDGES)
        self._polygons = next(fitting, None)
        self.is_known = self._polygons is not None
        """Whether it is simple enough to follow."""
        self._key = derived_id(region.wkb)
        self._built: dict[object, Genome] = {}

    def inset(
        self, genes: Builder, part: str, axes: tuple[str, str], near: float, shift: Pair = (0, 0)
    ) -> str:
        shift = round(shift[0], 2), round(shift[1], 2)
        stem = derived_id(self._key, part, axes, shift)
        if (built := self._built.get(stem)) is None:
            own = Builder(Genome((), (), ()))
            u, v = (
                mix((radius, {axis: 1.0, BIAS: -by}))
                for axis, radius, by in zip(
                    self._folded(own, part, axes, stem), self._radii.tolist(), shift, strict=True
                )
            )
            distance = _Distance(own, part, stem, u, v).of(self._polygons)
            output = own.add(Activation.IDENTITY, distance, part, Role.INSET, name=f"{stem} inset")
            built = self._kept(stem, own.genome(outputs=(output,)))
        return _adopted(genes, built)[0]

    def slopes(self, genes: Builder, part: str, axes: tuple[str, str]) -> tuple[Sum, Sum]:
        stem = derived_id(self._key, part, axes, "slopes")
        own, width = Builder(Genome((), (), ())), _bell_width()

        def add(activation: Activation, inputs: Sum) -> str:
            return own.add(activation, inputs, part, Role.EDGE, name=stem)

        if (built := self._built.get(stem)) is None:
            across, down = (
                [add(Activation.GAUSSIAN, {n: 1 / width, BIAS: -at / width}) for at in _middles()]
                for n in self._folded(own, part, axes, stem)
            )
            outputs = []
            for rows, columns in self._tables:
                terms = {}
                for row, column in zip(rows.T.tolist(), columns.tolist(), strict=True):
                    sides = [dict(zip(*n, strict=True)) for n in ((down, row), (across, column))]
                    factors = {add(Activation.IDENTITY, side): 1.0 for side in sides}
                    terms[own.multiply(factors, part, Role.EDGE, name=stem)] = 1.0
                outputs.append(add(Activation.IDENTITY, terms))
            built = self._kept(stem, own.genome(outputs=tuple(outputs)))
        first, second = _adopted(genes, built)
        return {first: 1.0}, {second: 1.0}

    def _kept(self, stem: str, genes: Genome) -> Genome:
        """Threads share an edge, so another may drop these at any time."""
        if len(self._built) > _MOST_KEPT:
            self._built = {}
        self._built[stem] = genes
        return genes

    def _folded(self, genes: Builder, part: str, axes: tuple[str, str], stem: str) -> list[str]:
        return [
            genes.add(Activation.ABS, {axis: 1.0}, part, Role.EDGE, name=stem)
            if number == self._fold
            else axis
            for number, axis in enumerate(axes)
        ]

    def _region(self, inside: Matrix) -> shapely.MultiPolygon:
        tracer = contourpy.contour_generator(*_grid(), np.pad(inside, 1), fill_type="OuterOffset")
        points, offsets = tracer.filled(0.5, np.inf)[:2]
        polygons = []
        for own, at in zip(points, offsets, strict=True):
            rings = np.split(own, at[1:-1])  # type: ignore[arg-type, index]
            if rings := [self._on_page(ring) for ring in rings if len(ring) > 16]:
                polygons.append(shapely.Polygon(rings[0], rings[1:]))
        return shapely.MultiPolygon(polygons)

    def _on_page(self, ring: Points) -> Points:
        """Without the stairs of the pixels."""
        points = np.concatenate([ring[-4:-1], ring[:-1], ring[:3]])
        for _ in range(3):
            points = (points[:-2] + points[1:-1] + points[2:]) / 3
        return np.asarray(((points - 0.5) / _SIDE * 2 - 1) * _REACH * self._radii)

    @cached_property
    def _tables(self) -> list[tuple[Matrix, Matrix]]:
        """The slopes of its blurred mask, each as weights for bells down times bells across."""
        at = ((np.arange(_COARSE) + 0.5) / _COARSE * 2 - 1) * _REACH
        blurs, rises = [], []
        for radius in self._radii.tolist():
            gaps = (at[:, np.newaxis] - at) / max(_SWELLING * self.thickness / radius, 0.12)
            blurs.append(np.exp(-(gaps**2) / 2))
            rises.append(gaps * blurs[-1])
        slopes = np.array([blurs[1] @ self._cover @ rises[0].T, rises[1] @ self._cover @ blurs[0]])
        slopes /= max(np.quantile(np.hypot(*slopes)[self._cover >= self._cover.max() / 2], 0.95), 1)
        fit = np.linalg.pinv(np.exp(-(((at[:, np.newaxis] - _middles()) / _bell_width()) ** 2)))
        return [
            (fit @ (rows[:, :_RANK] * sizes[:_RANK]), columns[:_RANK] @ fit.T)
            for rows, sizes, columns in map(np.linalg.svd, slopes)
        ]


Edge = OvalEdge | PathEdge


def edge_of(structure: Structure, surface: Surface, radii: Pair, fold: int | None = None) -> Edge:
    """`radii` are how far on the page it takes for each of the frame's axes to change by 1."""
    frame, role = surface.frame, structure.role
    masks = [n for n in structure.sources[surface.node] if role(n) in (Role.MASK, Role.HOLE)]
    masks = [name for name in masks if structure.nodes[name].part == frame.part]
    hills = [
        structure.inputs(n) for n in structure.sources[surface.mask] if role(n) is Role.GAUSSIAN
    ]
    if len(masks) < 2 and (hills or not masks):
        across, along = (10 * abs(sum(hill.get(n, 0.0) for hill in hills)) or 1 for n in frame[:2])
        return OvalEdge(radii, (across, along))
    mask = renamed(genes_from_frame(structure, frame, masks), {frame.x: "x", frame.y: "y"})
    across, along = (round(math.log2(each) * _STEPS_PER_DOUBLING) for each in radii)
    return _path_edge(mask, across, along, fold)


@remembered(128, lambda mask, _: LINK_BYTES * len(mask.links))
def _path_edge(mask: Genome, across: int, along: int, fold: int | None) -> PathEdge:
    radii = 2 ** (across / _STEPS_PER_DOUBLING), 2 ** (along / _STEPS_PER_DOUBLING)
    return PathEdge(mask, radii, fold)


def _adopted(genes: Builder, more: Genome) -> tuple[str, ...]:
    """The outputs of genes that the picture may have already, in whole or in part."""
    if all(genes.role(name) in (Role.INSET, Role.EDGE) for name in more.outputs):
        return more.outputs
    return genes.include(more).outputs


@cache
def _grid() -> tuple[Matrix, Matrix]:
    """The x and y of a padded mask's points, which take longer to make than to trace."""
    rows, columns = np.indices((_SIDE + 2, _SIDE + 2), float)
    return columns, rows


def _middles() -> list[float]:
    return [_REACH * (2 * index / (_BELLS - 1) - 1) for index in range(_BELLS)]


def _bell_width() -> float:
    return 1.3 * 2 * _REACH / (_BELLS - 1)


class _Distance:
    def __init__(self, genes: Builder, part: str, stem: str, x: Sum, y: Sum) -> None:
        self._genes, self._part, self._stem, self._x, self._y = genes, part, stem, x, y

    def of(self, region: shapely.Geometry | None) -> Sum:
        polygons = []
        for polygon in shapely.get_parts(region):
            outer, *holes = map(self._within, shapely.get_rings(polygon))
            polygons.append(self._extreme([outer, *[mix((-1, hole)) for hole in holes]], True))
        return self._extreme(polygons, False)

    def _within(self, ring: shapely.LinearRing) -> Sum:
        from ovule.core.compiler.boundary import formula  # Late: ellipses have no need of it.

        corners = shapely.get_coordinates(ring if ring.is_ccw else ring.reverse())
        edge_gates, parents, is_and = (each.tolist() for each in formula(corners[:-1]))
        feeds: list[list[Sum]] = [[] for _ in parents]
        points = (corners @ (1, 1j)).tolist()
        for start, end, gate in zip(points, points[1:], edge_gates, strict=False):
            inwards = 1j * (end - start) / abs(end - start)
            offset = {BIAS: (inwards.conjugate() * start).real}
            feeds[gate].append(mix((inwards.real, self._x), (inwards.imag, self._y), (-1, offset)))
        for gate in range(len(parents) - 1, 0, -1):
            feeds[parents[gate]].append(self._extreme(feeds[gate], is_and[gate]))
        return self._extreme(feeds[0], True)

    def _extreme(self, sums: list[Sum], is_least: bool) -> Sum:
        def add(activation: Activation, inputs: Sum) -> Sum:
            return {self._genes.add(activation, inputs, self._part, Role.EDGE, name=self._stem): 1}

        if len(sums) == 1:
            return sums[0]
        half, sign = len(sums) // 2, 1 if is_least else -1
        first, second = self._extreme(sums[:half], is_least), self._extreme(sums[half:], is_least)
        result = mix((1, first), (-sign, add(Activation.RELU, mix((sign, first), (-sign, second)))))
        return add(Activation.IDENTITY, result) if len(result) > _LONGEST_SUM else result
