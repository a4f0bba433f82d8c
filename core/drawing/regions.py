"""The area that a shape paints, as shapely geometry."""

import numpy as np
import shapely
from numpy.typing import NDArray

from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Oval, Shape
from ovule.core.drawing.outlines import Matrix, Outline
from ovule.core.drawing.polygons import filled
from ovule.core.drawing.shapes import frame_of, holes_of, stroke_of, transformed

_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES), np.ones_like(_ANGLES)])


def region_of(shape: Shape) -> shapely.Geometry:
    """Its fill and stroke within its clips, without its glow or copies. The pen is round."""
    if isinstance(shape.geometry, Oval):
        region = _oval_regions(shape, matrix_of(shape.geometry)[np.newaxis])[0]
    else:
        region = _inside(shape.geometry)
        if stroke_of(shape):
            region = _stroked(shape, region, shapely.MultiLineString(shape.geometry.polygons))
    for clip in shape.clips:
        region &= shapely.union_all([_inside(each) for each in clip])
    return region


def regions_of(shape: Shape, frames: Matrix) -> NDArray[np.object_]:
    """The regions of the copies that have these frames."""
    if isinstance(shape.geometry, Oval) and not shape.clips:
        return _oval_regions(shape, frames)
    copies = frames @ np.linalg.inv(matrix_of(frame_of(shape)))
    return np.array([region_of(transformed(shape, copy)) for copy in copies])


def _oval_regions(shape: Shape, frames: Matrix) -> NDArray[np.object_]:
    regions = whole = shapely.polygons((frames[:, :2] @ _CIRCLE).transpose(0, 2, 1))
    for hole in holes_of(shape):
        cut = shapely.polygons((frames[:, :2] @ matrix_of(hole) @ _CIRCLE).transpose(0, 2, 1))
        regions = shapely.difference(regions, cut)
    return np.asarray(
        _stroked(shape, regions, shapely.boundary(whole)) if stroke_of(shape) else regions
    )


def _stroked(shape: Shape, inside: shapely.Geometry, edge: shapely.Geometry) -> shapely.Geometry:
    band = shapely.buffer(edge, shape.stroke_width / 2)
    return shapely.union(inside, band) if shape.fill else band


def _inside(outline: Outline) -> shapely.Geometry:
    """Shapely knows no fill rule, so each face that the edges enclose is tested."""
    rings = shapely.MultiLineString([np.concatenate([each, each[:1]]) for each in outline.polygons])
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all(rings)]))
    points = shapely.get_coordinates(shapely.point_on_surface(faces))
    return shapely.union_all(faces[filled(points, outline)])
