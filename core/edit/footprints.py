"""Where a part's drawn copy lies on the page, with all its bends, and as though nothing hid it."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import shapely

from ovule.core.drawing.outlines import Matrix, Points, mapped
from ovule.core.edit.placement import Copying, Placement, placement_of, unbent_map
from ovule.core.genome import BIAS, Genome, Link
from ovule.core.genome.graph import reachable
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum
from ovule.core.parts.frames import has_plain_page
from ovule.core.parts.structure import Frame, Structure
from ovule.core.rendering import Program, View, evaluate, inputs_at, prepare, sample

_SEARCH_SIDE, _SEARCH_REACH = 80, 2.5
_FRAME_REACH = 1.5
_POINTS, _FITTED_POINTS = 9000, 100
_FAINT, _CLEAR = 0.01, 0.3
"""Of a part's strongest cover: where its paint ends, and where its shape seems to."""
_AROUND = 0.02 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
_MOST_DISTORTION, _UNSEEN = 3.0, 0.005
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2

T = TypeVar("T")


class Footprint:
    def __init__(self, structure: Structure, part: str) -> None:
        self.structure, self.part = structure, part
        self.placement = placement_of(structure, part)

    @cached_property
    def unbent(self) -> Matrix:
        """From the page to the frame in which the part is copied, bends aside."""
        return unbent_map(self.structure, self.placement.base) if self.placement else np.eye(3)

    @cached_property
    def copyings(self) -> tuple[Copying, ...]:
        """On the page."""
        own = self.placement.copyings if self.placement else ()
        return tuple(each._replace(space=each.space @ self.unbent) for each in own)

    @cached_property
    def takes_the_bends(self) -> bool:
        """Whether the page bends all its copies alike, so that they can take those bends along.

        It is then edited, and copied, on the page itself. Otherwise it slides through the bends.
        """
        if not (self.placement and self._is_bent and has_plain_page(self.structure)):
            return False
        pairs = zip(self.copyings, self.placement.copyings, strict=True)
        here = self._in_base(self._few)
        return all(
            abs(self._in_base(mapped(a.matrix(1), self._few)) - mapped(b.matrix(1), here)).max()
            < _UNSEEN
            for a, b in pairs
        )

    @property
    def is_exact(self) -> bool:
        """Whether folding it anew puts it just where it is wanted."""
        return bool(self.placement) and (self.takes_the_bends or not self._is_bent)

    @property
    def onto_base(self) -> Matrix:
        """From the page to the frame in which it is edited."""
        return np.eye(3) if self.takes_the_bends else self.unbent

    @cached_property
    def base_copyings(self) -> tuple[Copying, ...]:
        """In the frame in which it is edited."""
        return tuple(each.carried(self.onto_base) for each in self.copyings)

    @cached_property
    def points(self) -> Points:
        """Spread evenly over its shape."""
        points, cover, _ = self._cover
        return np.asarray(points[cover >= _CLEAR])

    @cached_property
    def hull(self) -> Points:
        return _hull(self.points, self._cover[2])

    @cached_property
    def painted_hull(self) -> Points:
        """In the base frame, round the last of its paint."""
        points, cover, step = self._cover
        few = points[cover >= _FAINT]
        return _hull(self.in_base(few), 3 * step * float(np.linalg.norm(self.onto_base[:2, :2], 2)))

    def in_base(self, points: Points) -> Points:
        return points if self.takes_the_bends else self._in_base(points)

    def _in_base(self, points: Points) -> Points:
        return np.asarray(evaluate(self._base_program, inputs_at(*points.T)).T, float)

    def acting_as(self, matrix: Matrix) -> Matrix:
        """The map of the base frame that best does to this part what `matrix` does on the page."""
        plain = self.onto_base @ matrix @ np.linalg.inv(self.onto_base)
        if self.is_exact:
            return np.asarray(plain)
        before, after = self._in_base(self._few), self._in_base(mapped(matrix, self._few))
        fitted = np.eye(3)
        fitted[:2] = np.linalg.lstsq(np.column_stack([before, np.ones(len(before))]), after)[0].T
        stretches = np.linalg.svd(np.linalg.solve(plain, fitted)[:2, :2], compute_uv=False)
        if stretches[0] > _MOST_DISTORTION or stretches[1] < 1 / _MOST_DISTORTION:
            fitted = plain  # The page folds over itself here.
            fitted[:2, 2] += (after - mapped(fitted, before)).mean(axis=0)
        return fitted

    @cached_property
    def _few(self) -> Points:
        points = self.points[:: len(self.points) // _FITTED_POINTS + 1]
        return np.vstack([points, points.mean(axis=0) + _AROUND])

    @cached_property
    def _is_bent(self) -> bool:
        above = {name for axis in self._base[:2] for name in self.structure.upstream(axis)}
        plain = {"x", "y", BIAS}
        return any(
            name not in plain and self.structure.role(name) not in (Role.X, Role.Y, Role.BIAS)
            for name in above
        )

    @property
    def _base(self) -> Frame:
        return self.placement.base if self.placement else Frame("x", "y", "")

    @cached_property
    def _base_program(self) -> Program:
        return _program(self.structure, {}, self._base[:2])

    def _search_view(self) -> View:
        """Round the page or, if its frame reaches further than that, round the frame."""
        if self.placement:
            frame = np.linalg.solve(self.unbent, self.placement.frame)[:2]
            reach = float(abs(frame[:, :2]).sum(axis=1).max())
            if abs(frame[:, 2]).max() + reach > _SEARCH_REACH:
                return View(frame[0, 2], frame[1, 2], 1 / (_FRAME_REACH * reach + _SEARCH_REACH))
        return View(zoom=1 / _SEARCH_REACH)

    @cached_property
    def _cover(self) -> tuple[Points, Matrix, float]:
        """A fine grid's points, how much each is covered from 0 to 1, and its step."""
        program = _bare(self.structure, self.part, self.placement)
        view = self._search_view()
        points, (u, v, *layers) = _sampled(program, (_SEARCH_SIDE, _SEARCH_SIDE), view)
        away = np.maximum(abs(u), abs(v))
        near = points[(away <= max(away.min(), _FRAME_REACH)) | (np.max(layers, axis=0) > _FAINT)]
        for margin in (2 / (view.zoom * _SEARCH_SIDE), 0.0):
            low, high = near.min(axis=0) - margin, near.max(axis=0) + margin
            step = math.sqrt(np.prod(high - low) / _POINTS)
            width, height = np.ceil((high - low) / step).astype(int).tolist()
            x, y = ((low + high) / 2).tolist()
            view = View(x, y, 2 / (max(width, height) * step))
            points, (u, v, *layers) = _sampled(program, (width, height), view)
            cover, away = np.max(layers, axis=0), np.maximum(abs(u), abs(v))
            if np.count_nonzero(cover > _FAINT) > _FITTED_POINTS:
                break
            near = points[(away <= max(away.min(), _FRAME_REACH)) | (cover > _FAINT)]
            near = np.vstack([near - 2 * step, near + 2 * step])  # A speck needs a closer look.
        cover = cover / cover.max() if cover.max() > _FAINT else away <= max(away.min(), 1)
        return points, np.asarray(cover, float), step


def _sampled(program: Program, size: tuple[int, int], view: View) -> tuple[Points, Matrix]:
    step = 2 / (max(size) * view.zoom)
    x, y = np.meshgrid(*[(np.arange(side) + 0.5 - side / 2) * step for side in size])
    values = np.nan_to_num(sample(program, size, view).reshape(program.n_outputs, -1))
    return np.column_stack([x.ravel() + view.x, y.ravel() + view.y]), values.astype(float)


def _bare(structure: Structure, part: str, placement: Placement | None) -> Program:
    """The frame and the layers of the drawn copy; or of all, if they cannot be told apart."""
    inputs: dict[str, Sum] = {}
    if placement:
        frame, visible = placement.instance.surface.frame, placement.instance.visible
        for name, line in placement.lines.items():
            inputs[name] = {
                s: w for s, w in structure.inputs(name).items() if s not in placement.coordinates
            } | dict(zip((*placement.base[:2], BIAS), line, strict=True))
    else:
        frame = structure.shapes[part].frames[0]
        visible = [node.id for node in structure.with_role[Role.VISIBLE] if node.part == part]
    visible = [name for name in visible if not structure.nodes[name].pattern]  # No shadows.
    for name in visible:
        inputs[name] = {
            source: 1.0
            for source in structure.sources[name]
            if structure.role(source) is not Role.UNCOVERED
            and not (placement and source in placement.coordinates)
        }
    return _program(structure, inputs, [*frame[:2], *visible])


def _program(structure: Structure, inputs: dict[str, Sum], outputs: Sequence[str]) -> Program:
    """Of just the nodes that the outputs need, some of them with other `inputs`."""
    sources = structure.sources | {name: [*own] for name, own in inputs.items()}
    names = reachable(outputs, sources) & structure.nodes.keys()
    links = [
        Link(source, name, weight)
        for name in names
        for source, weight in (inputs.get(name) or structure.inputs(name)).items()
    ]
    nodes = tuple([structure.nodes[name] for name in names])
    return prepare(Genome(nodes, tuple(links), tuple(outputs)))


def _hull(points: Points, step: float) -> Points:
    """Round the squares of side `step` that the points are the middles of."""
    corners = shapely.get_coordinates(
        shapely.convex_hull(shapely.linestrings(np.vstack([points] * 2)))
    )
    grown = (corners[:, np.newaxis] + step * _CORNERS).reshape(-1, 2)
    return np.asarray(shapely.get_coordinates(shapely.convex_hull(shapely.linestrings(grown))))[:-1]


def once_for_each(work_out: Callable[[Footprint], T]) -> Callable[[Footprint], T]:
    """A cache that lets go with the footprint, which holds a whole picture."""
    known = WeakKeyDictionary[Footprint, T]()

    @wraps(work_out)
    def cached(footprint: Footprint) -> T:
        if footprint not in known:
            known[footprint] = work_out(footprint)
        return known[footprint]

    return cached
