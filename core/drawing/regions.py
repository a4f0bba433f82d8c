"""The area that a shape paints, as shapely geometry."""

import numpy as np
import shapely

from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Oval, Shape
from ovule.core.drawing.outlines import CIRCLE, Outline, mapped
from ovule.core.drawing.polygons import filled
from ovule.core.drawing.shapes import holes_of, outline_of, stroke_of


def region_of(shape: Shape) -> shapely.Geometry:
    """Its fill and stroke within its clips, without its glow or copies. The pen is round."""
    if isinstance(shape.geometry, Oval):
        frame = matrix_of(shape.geometry)
        edges = [mapped(frame, CIRCLE.polygon)]
        region = shapely.polygons(edges[0])
        for hole in holes_of(shape):
            region -= shapely.polygons(mapped(frame @ matrix_of(hole), CIRCLE.polygon))
    else:
        edges, region = outline_of(shape).polygons, _inside(shape.geometry)
    if stroke_of(shape):
        band = shapely.MultiLineString(edges).buffer(shape.stroke_width / 2)
        region = region | band if shape.fill else band
    for clip in shape.clips:
        region &= shapely.union_all([_inside(each) for each in clip])
    return region


def _inside(outline: Outline) -> shapely.Geometry:
    """Shapely knows no fill rule, so each face that the edges enclose is tested."""
    rings = shapely.MultiLineString([np.concatenate([each, each[:1]]) for each in outline.polygons])
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all(rings)]))
    points = shapely.get_coordinates(shapely.point_on_surface(faces))
    return shapely.union_all(faces[filled(points, outline)])
