import numpy as np
import pytest
import shapely

from ovule.core.drawing import Oval, anchors, primitives
from ovule.core.drawing.anchors import PointIndex, anchors_of, subpath_through
from ovule.core.drawing.outlines import Outline


def scribble(seed, closed):
    rng = np.random.default_rng(seed)
    rows = rng.uniform(0, 100, (rng.integers(2, 6), 3, 2)).view(complex)[..., 0]
    corners = rng.random(len(rows)) < 0.5
    rows[corners] = rows[corners, 1:2]
    return Outline((subpath_through(rows, closed),))


def edge(outline):
    return shapely.LineString(outline.subpaths[0].flattened(0.001))


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_a_point_added_where_one_clicks_leaves_the_edge_alone_and_can_be_taken_out(seed, closed):
    outline = scribble(seed, closed)
    spot = edge(outline).interpolate(0.37, normalized=True).coords[0]
    gap, after, t = anchors.nearest_place(outline, spot)
    split, new = anchors.point_added(outline, after, t), PointIndex(0, after.anchor + 1)
    assert gap < 0.3
    assert anchors_of(split.subpaths[0])[new.anchor, 1] == pytest.approx(complex(*spot), abs=0.3)
    assert edge(split).hausdorff_distance(edge(outline)) < 0.01
    assert edge(anchors.point_removed(split, new)).hausdorff_distance(edge(outline)) < 0.01


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_points_can_be_toggled_and_removed_until_nothing_is_left(seed, closed):
    outline = scribble(seed, closed)
    while outline.subpaths:
        toggled = anchors.point_toggled(outline, PointIndex(0, 0))
        assert toggled != outline
        assert np.isfinite(toggled.subpaths[0].points).all()
        outline = anchors.point_removed(toggled, PointIndex(0, 0))


def test_only_a_polygon_of_the_right_kind_gets_other_sides_and_it_keeps_its_place():
    frame = Oval(30, 40, 20, 10, 25)
    hexagon, star = primitives.polygon(frame, 6, False, True), primitives.polygon(frame, 5, True)
    nine = primitives.polygon(frame, 9, False, True).polygons[0]
    assert primitives.with_sides(hexagon, 9, False).polygons[0] == pytest.approx(nine)
    assert primitives.with_sides(star, 9, False) is star
    assert primitives.with_sides(hexagon, 9, True) is hexagon
