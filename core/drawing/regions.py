"""The areas that a shape paints, as shapely geometry. Skia strokes its edge, as browsers do."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import pathops
import shapely
from numpy.typing import NDArray

from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Oval, Pen, Shape
from ovule.core.drawing.outlines import Matrix, Outline, Points, Subpath, mapped
from ovule.core.drawing.polygons import winding
from ovule.core.drawing.shapes import frame_of, holes_of, outline_of, stroke_of
from ovule.core.remembering import remembered

Region: TypeAlias = shapely.Geometry

NOTHING = shapely.Polygon()

_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES), np.ones_like(_ANGLES)])
_SKIA_TOLERANCE = 0.25
"""Skia's own, in whatever units it is given."""
_SKIA_REACH = 2.0**18
"""Further out its 32-bit floats cannot keep that, and it cuts a curve into a million pieces."""
_SKIA_WIDTH, _MOST_CRUMBS = 1000, 60
"""Where a curve stops dead, those floats leave its direction uncertain, and the edge of a wider
stroke can zigzag into thousands of slivers. So many tiny pieces together are the sign of that."""
_CORE = 0.49
"""Of a stroke's width. Shapely's own stroke has no gaps, but its edge is less exact."""
_CAPS = {"butt": 0, "round": 1, "square": 2}
_JOINS = {"miter": 0, "round": 1, "bevel": 2}


class Regions(NamedTuple):
    """What a shape's fill and its stroke cover, before any clip."""

    fill: Region
    stroke: Region


def bytes_in(geometry: Outline | Oval, regions: Sequence[Region] = ()) -> int:
    """Roughly, for a cache that keeps them."""
    corners = int(shapely.get_num_coordinates(regions).sum()) if regions else 0
    return 24 * corners + (geometry.nbytes if isinstance(geometry, Outline) else 0)


@remembered(2048, lambda shape, regions: bytes_in(shape.geometry, regions))
def painted_regions(shape: Shape, tolerance: float) -> Regions:
    """Curves become straight pieces that stray from them by at most `tolerance`."""
    outline = outline_of(shape)
    fill = inside(outline, tolerance) if shape.fill else NOTHING
    if not stroke_of(shape):
        return Regions(fill, NOTHING)
    edge = outline.subpaths[:1] if holes_of(shape) else outline.subpaths
    stroke = inside(stroked(edge, shape.stroke_width, shape.pen, tolerance), tolerance)
    return Regions(fill, _without_gaps(stroke, edge, shape.stroke_width, shape.pen, tolerance))


def _without_gaps(
    stroke: Region, subpaths: Sequence[Subpath], width: float, pen: Pen, tolerance: float
) -> Region:
    """Skia can leave one where a curve bends more tightly than a round pen is wide."""
    if (pen.cap, pen.join, pen.dashes, pen.stretch) != ("round", "round", (), Pen().stretch):
        return stroke
    lines = [
        each.flattened(max(width / 500, tolerance)) for each in subpaths if len(each.points) > 1
    ]
    core = shapely.geometrycollections([*map(shapely.linestrings, lines)]).buffer(_CORE * width)
    return stroke if core.is_empty or stroke.covers(core) else stroke | core


def clipped(region: Region, shape: Shape, tolerance: float) -> Region:
    for clip in shape.clips:
        region &= shapely.union_all([inside(each, tolerance) for each in clip])
    return region


def region_of(shape: Shape, tolerance: float) -> Region:
    """Its fill and stroke within its clips, without its glow, mask or copies."""
    fill, stroke = painted_regions(shape, tolerance)
    return clipped(fill if stroke.is_empty else fill | stroke, shape, tolerance)


def regions_of(
    placed: Sequence[tuple[Shape, Matrix]], tolerance: float
) -> tuple[NDArray[np.object_], NDArray[np.intp]]:
    """A region for each frame of each shape, and whose it is. Solid ellipses are rough."""
    owners = np.repeat(np.arange(len(placed)), [len(frames) for _, frames in placed])
    frames = np.concatenate([frames for _, frames in placed])[:, :2]
    radii = np.ones((len(placed), 3))
    others = {}
    for index, (shape, _) in enumerate(placed):
        oval = shape.geometry
        if not (isinstance(oval, Oval) and shape.fill) or shape.clips or holes_of(shape):
            others[index] = region_of(shape, tolerance), np.linalg.inv(matrix_of(frame_of(shape)))
        elif stroke_of(shape):
            radii[index, :2] += shape.stroke_width / 2 / np.array([oval.rx, oval.ry])
    regions = shapely.polygons((frames * radii[owners, np.newaxis] @ _CIRCLE).transpose(0, 2, 1))
    for at in np.flatnonzero(np.isin(owners, list(others))).tolist():
        region, into_frame = others[owners[at]]
        regions[at] = mapped_region(frames[at] @ into_frame, region)
    return regions, owners


def mapped_region(matrix: Matrix, region: Region) -> Region:
    return shapely.transform(region, lambda points: mapped(matrix, points))


def rings_of(region: Region) -> list[Points]:
    """Closed, each with the inside on its left."""
    parts = shapely.get_parts(shapely.get_parts(region))
    polygons = shapely.orient_polygons(
        parts[shapely.get_type_id(parts) == shapely.GeometryType.POLYGON]
    )
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(polygons)]


def outlines_round(region: Region) -> list[Outline]:
    """One of straight pieces, or none if the region is empty."""
    subpaths = tuple(Subpath.straight(ring, closed=True) for ring in rings_of(region) if len(ring))
    return [Outline(subpaths)] if subpaths else []


@remembered(64, lambda outline, region: bytes_in(outline, [region]))
def inside(outline: Outline, tolerance: float) -> Region:
    """Shapely knows no fill rule, so each face that the edges enclose is tested."""
    lines = [each.flattened(tolerance) for each in outline.subpaths]
    lines = [np.concatenate([each, each[:1]]) for each in lines if len(each) > 2]
    if len(lines) == 1 and (polygon := shapely.polygons(lines[0])).is_valid:
        return polygon
    edges = shapely.union_all([shapely.linestrings(each) for each in lines])
    faces = shapely.get_parts(shapely.polygonize([edges]))
    turns = winding(shapely.get_coordinates(shapely.point_on_surface(faces)), lines)
    faces = faces[(turns % 2 if outline.even_odd else turns) != 0]
    try:  # The faces share whole edges, so joining them needs no search for crossings.
        return shapely.coverage_union_all(faces) if len(faces) else NOTHING
    except shapely.errors.GEOSException:  # Unless they are slivers, which rounding has crossed.
        return shapely.union_all(shapely.make_valid(faces))


def stroked(subpaths: Sequence[Subpath], width: float, pen: Pen, tolerance: float) -> Outline:
    """The outline of what a pen paints along the subpaths."""
    offsets = np.concatenate([each.points for each in subpaths]) - subpaths[0].points[0]
    reach = float(abs(offsets @ np.linalg.inv(np.reshape(pen.stretch, (2, 2))).T).max()) + width
    scale = min(_SKIA_TOLERANCE / tolerance, _SKIA_REACH / reach)
    outline = _by_skia(subpaths, width, pen, scale)
    if width * scale > _SKIA_WIDTH and any(_zigzags(each, width) for each in outline.subpaths):
        return _by_skia(subpaths, width, pen, _SKIA_WIDTH / width)
    return outline


def _zigzags(edge: Subpath, width: float) -> bool:
    is_crumb = abs(np.diff(edge.points[::3].view(complex).ravel())) < width / _SKIA_WIDTH
    return bool(np.convolve(is_crumb, np.ones(2 * _MOST_CRUMBS)).max(initial=0) > _MOST_CRUMBS)


def _by_skia(subpaths: Sequence[Subpath], width: float, pen: Pen, scale: float) -> Outline:
    (a, b, c, d), (x, y) = pen.stretch, subpaths[0].points[0].tolist()
    onto_page = np.array([[a / scale, b / scale, x], [c / scale, d / scale, y], [0, 0, 1]])
    from_page, path = np.linalg.inv(onto_page), pathops.Path()
    for subpath in subpaths:
        points = subpath.mapped(from_page).points
        path.moveTo(*points[0])
        for segment in np.hstack([points[:-1:3], points[1:].reshape(-1, 6)]).tolist():
            if segment[:2] == segment[2:4] and segment[4:6] == segment[6:]:
                path.lineTo(*segment[6:])
            else:
                path.cubicTo(*segment[2:])
        if subpath.closed:
            path.close()
    dashes = [length * scale for length in pen.dashes] or None
    style = _CAPS[pen.cap], _JOINS[pen.join], pen.miter_limit, dashes, pen.dash_offset * scale
    path.stroke(width * scale, *style)
    path.convertConicsToQuads(_SKIA_TOLERANCE)
    runs: list[list[complex]] = []
    for verb, pairs in path:
        new = [complex(*pair) for pair in pairs]
        if verb == pathops.PathVerb.MOVE:
            runs.append(new)
        elif len(new) == 1:
            runs[-1] += [runs[-1][-1], *new, *new]
        elif len(new) == 2:
            runs[-1] += [(runs[-1][-1] + 2 * new[0]) / 3, (new[1] + 2 * new[0]) / 3, new[1]]
        else:
            runs[-1] += new
    curves = [Subpath.curved(np.array(run).view(float), True) for run in runs if len(run) > 1]
    return Outline(tuple(curves)).mapped(onto_page)
