"""Telling when an element is nothing but ellipses: their fills, holes and strokes."""

import math
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict, replace

from ovule.core.drawing.geometry import matrix_of, oval_of, seen_from
from ovule.core.drawing.model import Ellipse, Fill, Group, Item, Oval, Page, Paint, Pen, Shape
from ovule.core.drawing.outlines import CIRCLE, Matrix, Points, Subpath, mapped
from ovule.core.drawing.shapes import is_opaque, outline_of
from ovule.core.drawing.svg.style import Style
from ovule.core.drawing.svg.values import LARGEST, NUMBER

_ROTATION = re.compile(rf"rotate\(\s*({NUMBER})")
_MOST_ELLIPSES = 1_000
_TOUCHING = 0.002
_LONGEST_CHORD = 0.9
"""In radii. It spares fitting whatever has a long, straight side."""
_FEWEST_POINTS = 15
_LARGEST_MISFIT = 0.03
_UNSEEN = 6e-4
"""Of the page: how far an edge may move for a path to be read as an ellipse."""


class EllipseFit(NamedTuple):
    """An ellipse as a map of the unit circle, and how far the outline strays, in radii."""

    matrix: Matrix
    misfit: float = 0.0
    winding: int = 1


class ElementGeometry:
    """In the element's own coordinates. `oval` is set when it states its ellipse outright.

    `cuts` are the ends of segments that are no vertices. With `is_outline` it stays as it is,
    and becomes neither an ellipse nor the background.
    """

    def __init__(
        self,
        subpaths: Sequence[Subpath],
        oval: Oval | None = None,
        cuts: Collection[complex] = (),
        is_outline: bool = False,
    ) -> None:
        self.subpaths, self.oval = tuple(subpaths), oval
        self.cuts, self.is_outline = cuts, is_outline

    @cached_property
    def has_area(self) -> bool:
        return bool(self.oval) or any(_has_area(each.points) for each in self.subpaths)

    @cached_property
    def lines(self) -> list[Subpath]:
        """Without the lone points with which LibreOffice marks a shape's box."""
        return [each for each in self.subpaths if (each.points != each.points[0]).any()]

    @cached_property
    def fits(self) -> list[EllipseFit]:
        """One for each of the lines, or none at all."""
        if self.oval:
            return [EllipseFit(matrix_of(self.oval))]
        if self.is_outline or len(self.subpaths) > _MOST_ELLIPSES:
            return []
        fits = []
        for subpath in self.lines:
            if (fit := _fit_ellipse(subpath.polygon)) is None:
                return []
            fits.append(fit)
        return fits


def _has_area(points: Points) -> bool:
    spokes = points[1:] - points[0]
    swept = abs(spokes[:-1, 0] * spokes[1:, 1] - spokes[:-1, 1] * spokes[1:, 0]).sum()
    return bool(swept > 1e-9 * abs(spokes).max() ** 2)


def ellipses_of(
    shape: Shape, geometry: ElementGeometry, style: Style, matrix: Matrix, page: Page
) -> tuple[Item, ...]:
    """The ellipses that paint just what the shape does, if there are such."""
    if not geometry.fits or (shape.pen.dashes and not _keeps_its_start(style, matrix)):
        return ()
    if shape.pen.cap != "butt" and len(geometry.lines) < len(geometry.subpaths):
        return ()
    if geometry.oval:
        turn = _ROTATION.match(style.text("transform"))
        ovals = [_placed(geometry.oval, matrix, float(turn[1]) if turn else 0.0)]
    else:
        ovals = [oval_of(matrix @ fit.matrix) for fit in geometry.fits]
    outline, unseen = outline_of(shape), _UNSEEN * max(page[2:])
    for oval, fit, subpath in zip(ovals, geometry.fits, geometry.lines, strict=False):
        short, long = sorted(oval[2:4])
        gap = math.dist(*mapped(matrix, subpath.points[[0, -1]])) if shape.stroke else 0
        if short <= max(1e-9 * long, 1 / LARGEST) or max(fit.misfit * long, gap / 2) > unseen:
            return ()
    pen = replace(shape.pen, behind=shape.pen.behind and bool(shape.fill))
    if not pen.dashes:
        pen = Pen(stretch=pen.stretch, behind=pen.behind)  # It has neither ends nor corners.
    whole = Ellipse(**asdict(replace(shape, geometry=ovals[0], pen=pen)))
    if len(ovals) == 1:
        return (whole,)
    holes = _holes(ovals, [fit.winding for fit in geometry.fits], outline.even_odd)
    if shape.fill and holes is None:
        return ()
    unstroked = replace(whole, stroke=None, stroke_width=0.0, pen=Pen())
    fills = [replace(unstroked, geometry=ovals[k], holes=cut) for k, cut in (holes or {}).items()]
    unfilled = replace(whole, fill=None, pen=replace(pen, behind=False))
    strokes = [replace(unfilled, geometry=oval) for oval in ovals]
    layers = [_as_one(fills, shape.fill), _as_one(strokes, shape.stroke)]
    below, above = layers[::-1] if pen.behind else layers
    if below is None or above is None:
        return ()
    return (Group(below + above, name=shape.name),) if below and above else below + above


def _keeps_its_start(style: Style, matrix: Matrix) -> bool:
    """Whether dashes start where they do on an oval, and run the same way."""
    (a, b, _), (c, d, _) = matrix[:2].tolist()
    is_turn = math.hypot(a - d, b + c) <= 1e-9 * math.hypot(a, b)
    return style.element.tag in ("circle", "ellipse") and is_turn


def _placed(oval: Oval, matrix: Matrix, written_angle: float) -> Oval:
    """An upright oval under a transform, keeping the numbers as written wherever they hold."""
    (a, b, _), (c, d, _) = matrix[:2].tolist()
    across, down = math.hypot(a, c), math.hypot(b, d)
    if abs(a * b + c * d) > 1e-9 * across * down:
        return oval_of(matrix @ matrix_of(oval))
    cx, cy, _ = (matrix @ (oval.cx, oval.cy, 1)).tolist()
    angle = math.degrees(math.atan2(c, a))
    if abs((angle - written_angle + 180) % 360 - 180) < 1e-9:
        angle = written_angle
    found = cx, cy, oval.rx * across, oval.ry * down
    close = 1e-12 * max(map(abs, found))
    cx, cy, rx, ry = (
        old if abs(new - old) <= close else new for old, new in zip(oval, found, strict=False)
    )
    return Oval(cx, cy, rx, ry, angle)


def _as_one(parts: list[Ellipse], paint: Fill | None) -> tuple[Item, ...] | None:
    """Where the subpaths of one translucent shape overlap, the paint is not doubled."""
    if paint is None:
        return ()
    if len(parts) < 2 or is_opaque(paint):
        return tuple(parts)
    if not isinstance(paint, Paint):
        return None
    solid = paint._replace(alpha=1.0)
    members = [replace(p, fill=p.fill and solid, stroke=p.stroke and solid) for p in parts]
    return (Group(tuple(members), opacity=paint.alpha, name=parts[0].name),)


def _holes(
    ovals: list[Oval], windings: list[int], even_odd: bool
) -> dict[int, tuple[Oval, ...]] | None:
    """Which ovals the fill rule paints, each with its holes."""
    if len(ovals) == 1 or (not even_odd and len(set(windings)) == 1):
        return dict.fromkeys(range(len(ovals)), ())
    matrices = [matrix_of(oval) for oval in ovals]
    inverses = np.linalg.inv(matrices).astype(float)
    centres = np.array([oval[:2] for oval in ovals])
    reaches = np.array([max(oval.rx, oval.ry) for oval in ovals])
    holes: dict[int, tuple[Oval, ...]] = {}
    order = np.array(sorted(range(len(ovals)), key=lambda k: -ovals[k].rx * ovals[k].ry))
    for rank, index in enumerate(order.tolist()):
        larger = order[:rank]
        near = larger[
            np.hypot(*(centres[larger] - centres[index]).T) < reaches[larger] + reaches[index]
        ]
        edge = mapped(matrices[index], CIRCLE.polygon)
        seen = inverses[near, :2, :2] @ edge.T + inverses[near, :2, 2:]
        radii = np.hypot(seen[:, 0], seen[:, 1])
        within = radii.max(axis=1) <= 1 + _TOUCHING
        crossed = near[~within & (radii.min(axis=1) < 1 - _TOUCHING)].tolist()
        if any(even_odd or windings[other] != windings[index] for other in crossed):
            return None
        around = near[within].tolist()
        outside = sum(windings[other] for other in around)
        was, becomes = (w % 2 if even_odd else w for w in (outside, outside + windings[index]))
        if becomes and not was:
            holes[index] = ()
        elif was and not becomes:
            owner = next((other for other in reversed(around) if other in holes), None)
            if owner is None:
                return None
            holes[owner] += (seen_from(ovals[owner], matrices[index]),)
    return dict(sorted(holes.items()))


def _fit_ellipse(polygon: Points) -> EllipseFit | None:
    """The ellipse that an outline goes round once, if there is one."""
    if len(polygon) < _FEWEST_POINTS:
        return None
    # Fit where the points are spread evenly about the origin, so that thin ellipses do as well.
    mean = polygon.mean(axis=0)
    spread, axes = np.linalg.eigh((polygon - mean).T @ (polygon - mean) / len(polygon))
    if not spread[0] > max(1e-12 * spread[1], 1e-60):
        return None
    frame = axes * np.sqrt(spread)
    points = (polygon - mean) @ axes / np.sqrt(spread)
    if abs(np.diff(points @ (1, 1j))).max() > _LONGEST_CHORD * np.hypot(*points.T).max():
        return None
    x, y = points.T
    terms = np.column_stack([x * x, 2 * x * y, y * y, 2 * x, 2 * y])
    a, b, c, d, e = np.linalg.lstsq(terms, np.ones(len(x)))[0].tolist()
    if a <= 0 or (determinant := a * c - b * b) <= 1e-9:
        return None
    centre = np.array([b * e - c * d, b * d - a * e]) / determinant
    sizes, turn = np.linalg.eigh(np.array([[a, b], [b, c]]) / (1 - centre @ (d, e)))
    on_circle = ((points - centre) @ turn * np.sqrt(sizes)) @ (1, 1j)
    following = np.roll(on_circle, -1)
    # The middles of the edges give away a hexagon, or the chord that closes an arc.
    misfit = max(abs(abs(on_circle) - 1).max(), abs(abs(on_circle + following) / 2 - 1).max())
    turns = round(np.angle(following * on_circle.conj()).sum() / (2 * math.pi))
    if not misfit <= _LARGEST_MISFIT or abs(turns) != 1:
        return None
    matrix = np.eye(3)
    matrix[:2, :2], matrix[:2, 2] = frame @ turn / np.sqrt(sizes), mean + frame @ centre
    return EllipseFit(matrix, misfit, turns if np.linalg.det(matrix) > 0 else -turns)
