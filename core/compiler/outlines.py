"""A shape of any form as genes: one frame, and a mask for its fill and for its stroke."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from ovule.core.compiler.detail import FLATNESS, TOLERANCE, Detail
from ovule.core.compiler.edges import REMEMBERED, Axes, add_region
from ovule.core.compiler.ellipses import DrawnShape, PaintedMask, add_frame
from ovule.core.drawing.geometry import matrix_of, reflection, translation
from ovule.core.drawing.model import Fill, Oval, Shape
from ovule.core.drawing.raster import coverage
from ovule.core.drawing.regions import Region, bytes_in, clipped, mapped_region, painted_regions
from ovule.core.drawing.shapes import blur_of, is_opaque
from ovule.core.genome import Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import Role
from ovule.core.parts.fields import add_field
from ovule.core.parts.frames import Coordinates
from ovule.core.remembering import remembered

_WORLD = shapely.box(-8, -8, 8, 8)
"""Beyond it a shape is cut off, or float32 could not place its edges on the page."""
_ASYMMETRY = 6e-4
"""How far a shape that counts as symmetric may be from it, as rounded coordinates leave it."""
_SLANTED = 0.75
"""A shape gets a turned frame if that is at most this share of an upright one's area."""
_CELL = 1.2
"""In a blur's deviations: how wide the cells are that it is made from."""
_MOST_CELLS = 160


class _OutlinePlan(NamedTuple):
    frame: Oval
    fold: int | None
    """The axis of the frame about which it is symmetric, so that only one half needs genes."""
    layers: list[tuple[Region, Fill, str]]
    blur: float
    clip: Region | None
    """What is left to cut after blurring."""


def add_outline(
    genes: Builder, shape: Shape, outer: Coordinates, instance: int, detail: Detail
) -> DrawnShape:
    plan, part = _plan(shape, detail.tolerance), shape.name
    if plan is None:
        return DrawnShape(outer, Oval(0, 0, 1, 1), [])
    local, frame = add_frame(genes, part, outer, plan.frame, instance), matrix_of(plan.frame)
    (u,), (v,), _ = local
    whole = axes = u, v
    if plan.fold is not None:
        fold = genes.add(Activation.ABS, {axes[plan.fold]: 1.0}, part, Role.SYMMETRY)
        axes = (axes[0], fold) if plan.fold else (fold, axes[1])
    clips = []
    if plan.clip is not None:
        clips.append(add_region(genes, part, plan.clip, frame, whole, detail))
    layers = []
    for region, fill, name in plan.layers:
        if plan.blur:
            mask = _add_blurred(genes, part, region, plan.frame, axes, plan.blur)
        else:
            mask = add_region(genes, part, region, frame, axes, detail)
        layers.append(PaintedMask((mask, *clips), fill, name))
    return DrawnShape(local, plan.frame, layers)


def _weigh(shape: Shape, plan: _OutlinePlan | None) -> int:
    return bytes_in(shape.geometry, [layer[0] for layer in plan.layers] if plan else ())


@remembered(REMEMBERED, _weigh)
def _plan(shape: Shape, tolerance: float) -> _OutlinePlan | None:
    flatness = FLATNESS * tolerance
    fill, stroke = painted_regions(shape, flatness)
    layers = [(stroke, shape.stroke, "outline"), (fill, shape.fill, "")]
    if shape.pen.behind:
        layers.reverse()
    elif is_opaque(shape.fill) and is_opaque(shape.stroke) and not shape.pen.dashes:
        # Two solid blobs have fewer edges than a blob and a ring.
        layers = [(fill - stroke, shape.fill, ""), (fill | stroke, shape.stroke, "outline")]
        layers = [(layers[1][0], shape.fill, "")] if shape.fill == shape.stroke else layers
    layers = [each for each in layers if not each[0].is_empty]
    if not layers:
        return None
    blur = blur_of(shape)
    left, top, right, bottom = shapely.total_bounds([each[0] for each in layers]).tolist()
    if blur * _CELL * _MOST_CELLS <= max(right - left, bottom - top):
        blur = 0.0  # Too slight for so few cells to show.
    clip = None
    if blur and shape.clips:
        clip = clipped(shapely.box(left, top, right, bottom).buffer(4 * blur, 1), shape, flatness)
    kept = []
    for region, paint, name in layers:
        region = region & _WORLD if max(-left, -top, right, bottom) > _WORLD.bounds[2] else region
        if not blur:
            # Grown by as much as fitting may take off, so that no ground shows between neighbours.
            with np.errstate(invalid="ignore"):  # GEOS divides by 0 at a cusp, and recovers.
                region = clipped(region, shape, flatness).buffer(
                    TOLERANCE, join_style="mitre", mitre_limit=2
                )
        if paint and not region.is_empty:
            kept.append((region, paint, name))
    if not kept:
        return None
    frame, fold = _frame_round([each[0] for each in kept], blur)
    if fold is not None:
        kept = [(_half(region, frame, fold), paint, name) for region, paint, name in kept]
    return _OutlinePlan(frame, fold, kept, blur, clip)


def _frame_round(regions: list[Region], blur: float) -> tuple[Oval, int | None]:
    left, top, right, bottom = shapely.total_bounds(regions).tolist()
    upright = Oval((left + right) / 2, (top + bottom) / 2, (right - left) / 2, (bottom - top) / 2)
    if blur:
        return upright, None
    for axis in (0, 1):
        if all(_is_symmetric(region, upright, axis) for region in regions):
            return upright, axis
    box = shapely.oriented_envelope(shapely.convex_hull(shapely.geometrycollections(regions)))
    if box.area > _SLANTED * 4 * upright.rx * upright.ry:
        return upright, None
    a, b, c, *_ = (shapely.get_coordinates(box) @ (1, 1j)).tolist()
    middle, angle = (a + c) / 2, math.degrees(np.angle(b - a))
    return Oval(middle.real, middle.imag, abs(b - a) / 2, abs(c - b) / 2, angle), None


def _is_symmetric(region: Region, frame: Oval, axis: int) -> bool:
    if abs(shapely.get_coordinates(region.centroid)[0, axis] - frame[axis]) > _ASYMMETRY:
        return False
    return bool(
        region.buffer(_ASYMMETRY, 2).covers(mapped_region(reflection(axis, frame[:2]), region))
    )


def _half(region: Region, frame: Oval, axis: int) -> Region:
    """The half where the axis is positive, and a little more, so that its cut is never seen."""
    low = [frame.cx - 2 * frame.rx, frame.cy - 2 * frame.ry]
    low[axis] = frame[axis] - 0.01 * frame[2 + axis]
    return region & shapely.box(*low, frame.cx + 2 * frame.rx, frame.cy + 2 * frame.ry)


def _add_blurred(
    genes: Builder, part: str, region: Region, frame: Oval, axes: Axes, blur: float
) -> str:
    columns, rows = (math.ceil(2 * radius / (_CELL * blur)) for radius in frame[2:4])
    onto_cells = np.diag([columns / 2, rows / 2, 1]) @ translation(1, 1)
    cells = coverage(
        mapped_region(onto_cells @ np.linalg.inv(matrix_of(frame)), region), rows, columns
    )
    # Cutting it into cells has blurred it a little already.
    softness = [
        math.sqrt((blur / radius) ** 2 - (2 / count) ** 2 / 6)
        for radius, count in ((frame.rx, columns), (frame.ry, rows))
    ]
    return add_field(genes, part, Role.MASK, cells, axes, 1.0, softness)
