import numpy as np
import pytest
import shapely

from ovule.core.drawing.curves import smoothed


def along(corners, step=0.5):
    return shapely.get_coordinates(shapely.LineString(corners).segmentize(step))


def stray(subpath, points):
    lines = shapely.LineString(subpath.flattened(0.01)), shapely.LineString(points)
    return shapely.hausdorff_distance(*lines)


def kinks(subpath):
    """The turn at each inner join, in degrees."""
    line = subpath.flattened(1e-6).view(complex).ravel()
    joins = np.flatnonzero(np.isin(line[1:-1], subpath.points.view(complex).ravel()[::3])) + 1
    return abs(np.angle((line[joins + 1] - line[joins]) / (line[joins] - line[joins - 1]), True))


def test_a_shaky_box_becomes_four_lines():
    corners = [(0, 0), (100, 0), (100, 60), (0, 60), (0, 0)]
    points = along(corners, 3)
    points += np.random.default_rng(0).normal(0, 0.1, points.shape)
    found = smoothed(points, 1.0, closed=True)
    assert len(found.polygon) == 5
    assert stray(found, corners) < 1


@pytest.mark.parametrize("closed", [False, True])
def test_a_curve_gets_few_smooth_segments(closed):
    turn = np.linspace(0, 2 * np.pi, 400)
    points = np.column_stack([np.cos(turn), np.sin(turn)]) * (80 + 15 * np.cos(3 * turn))[:, None]
    found = smoothed(points, 0.5, closed)
    assert found.closed == closed
    assert len(found.points) // 3 <= 14
    assert stray(found, points) < 0.6
    assert kinks(found).max() < 2


def test_a_rounded_box_keeps_its_straight_sides():
    points = shapely.get_coordinates(shapely.box(0, 0, 120, 70).buffer(20, 32))
    found = smoothed(points, 0.4, closed=True)
    assert (found.points[:-1:3] == found.points[1::3]).all(axis=1).sum() == 4
    assert len(found.points) // 3 == 8
    assert stray(found, points) < 0.5
    assert kinks(found).max() < 2


def test_an_open_run_keeps_its_ends_and_its_corner():
    found = smoothed(along([(0, 0), (50, 40), (100, 0)]), 1.0, closed=False)
    assert found.polygon == pytest.approx(np.array([(0, 0), (50, 40), (100, 0)]), abs=0.01)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("count", [1, 2, 3, 5, 9, 40])
@pytest.mark.parametrize("spread", [0, 1, 3, 50])
def test_any_scribble_gives_a_subpath_near_it(closed, count, spread):
    points = np.random.default_rng(count).normal(0, spread, (count, 2))
    found = smoothed(points, 1.0, closed)
    assert (found.points[-1] == (found.points[0] if closed else points[-1])).all()
    assert stray(found, [*points, points[0 if closed else -1]]) < 5
