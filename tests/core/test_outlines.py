"""Shapes of any form, compiled. The references are shapely and resvg."""

import math

import numpy as np
import pytest
import shapely
from msgspec.structs import replace

from ovule.core import breed, limits, render
from ovule.core.animation import morph
from ovule.core.breeding import BreedOptions, brood
from ovule.core.compiler import compile_drawing
from ovule.core.compiler.drawings import compiled
from ovule.core.drawing import (
    Drawing,
    Ellipse,
    Gradient,
    Group,
    Oval,
    Page,
    Paint,
    Pen,
    Regularity,
    Repeat,
    Shape,
    Stop,
    Tiles,
)
from ovule.core.drawing.outlines import Outline, Subpath
from ovule.core.drawing.regions import painted_regions, stroked
from ovule.core.genome.roles import Pattern, Role
from ovule.core.genome.validation import validated
from ovule.core.parts.masks import part_mask
from ovule.core.parts.structure import Structure
from ovule.core.rendering import View, evaluate, inputs_at, prepare
from support import reference
from support.likeness import change, is_symmetric, small
from support.resvg import resvg_picture

PAGE = Page(0, 0, 100, 100)
WHITE, BLACK, RED, BLUE = Paint(1, 1, 1), Paint(0, 0, 0), Paint(1, 0, 0), Paint(0, 0, 1)
HEART = np.array([50, 90, 30, 72, 8, 58, 8, 36, 8, 14, 40, 8, 50, 30, 60, 8, 92, 14, 92, 36])
HEART = np.append(HEART, [92, 58, 70, 72, 50, 90]).reshape(-1, 2)


def drawn(*items, background=BLACK):
    return compile_drawing(Drawing(PAGE, items, background))


def polygon(corners, closed=True):
    return Outline((Subpath.straight(corners, closed),))


def box(left, top, right, bottom):
    return polygon([(left, top), (right, top), (right, bottom), (left, bottom)])


def curve(points, closed=True, even_odd=False):
    return Outline((Subpath.curved(points, closed),), even_odd)


def path_data(points):
    return "M{} {}C".format(*points[0]) + " ".join(map(str, np.ravel(points[1:])))


def expected(body, side=256):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>'
    return 255 * resvg_picture(svg, side, background="black")


def share_wrong(genome, body):
    """Against a large picture reduced, since resvg's curves are true to only a quarter pixel."""
    wanted = expected(body, 1024).reshape(256, 4, 256, 4, 3).mean(axis=(1, 3))
    return (abs(render(genome, 256, 4) - wanted).max(axis=2) > 48).mean()


def random_region(number):
    rng = np.random.default_rng(number)
    if number % 3 == 0:  # Full of edges that lie in one line.
        cells = rng.integers(1, 9, (45, 2)) * 10
        region = shapely.union_all([shapely.box(x, y, x + 10, y + 10) for x, y in cells])
        return shapely.affinity.rotate(region, 45 * (number % 2))
    if number % 3 == 1:
        return shapely.LineString(rng.uniform(5, 95, (9, 2))).buffer(rng.uniform(0.2, 5), 64)
    turn = np.linspace(0, rng.uniform(8, 30), 2000)
    spiral = 50 + 1.5 * turn[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])
    return shapely.LineString(spiral).buffer(rng.uniform(0.1, 2))


@pytest.mark.parametrize("number", range(30))
def test_a_point_is_painted_just_where_it_is_inside(number):
    region = random_region(number)
    rings = map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(region)))
    genome = drawn(Shape(Outline(tuple(Subpath.straight(each, True) for each in rings), True)))
    # Whole numbers lie on the lines that continue the edges, where a seam would be.
    grid = np.mgrid[-20:120, -20:120].reshape(2, -1)
    x, y = np.hstack([grid, np.random.default_rng(0).uniform(-20, 120, (2, 30_000))])
    ink = evaluate(prepare(genome), inputs_at(x / 50 - 1, y / 50 - 1))[0]
    is_clear = ~shapely.contains_xy(region.boundary.buffer(0.035), x, y)
    assert np.array_equal(ink[is_clear], shapely.contains_xy(region, x, y)[is_clear])


@pytest.mark.parametrize("number", range(8))
def test_curves_that_cross_themselves_follow_either_fill_rule(number):
    points = np.random.default_rng(number).uniform(5, 95, (19, 2)).round(1)
    points[-1], rule = points[0], ("nonzero", "evenodd")[number % 2]
    genome = drawn(Shape(curve(points, even_odd=rule == "evenodd")))
    body = f'<path d="{path_data(points)}Z" fill="#fff" fill-rule="{rule}"/>'
    assert share_wrong(genome, body) < 0.0005


@pytest.mark.parametrize("cap", ["butt", "round", "square"])
@pytest.mark.parametrize("join", ["miter", "round", "bevel"])
def test_a_stroke_has_its_caps_joins_and_dashes(cap, join):
    corners = [(15, 80), (30, 25), (55, 70), (85, 20)]
    pen = Pen(cap, join, dashes=(70, 15), dash_offset=5)
    genome = drawn(Shape(polygon(corners, closed=False), None, WHITE, 9, pen=pen))
    body = (
        f'<polyline points="{" ".join(map(str, np.ravel(corners)))}" fill="none" stroke="#fff" '
        f'stroke-width="9" stroke-linecap="{cap}" stroke-linejoin="{join}" '
        'stroke-dasharray="70 15" stroke-dashoffset="5"/>'
    )
    assert share_wrong(genome, body) < 0.0005


def test_a_flat_ellipses_outline_is_true():
    genome = drawn(Ellipse(Oval(50, 50, 40, 5), RED, WHITE, 6))
    body = '<ellipse cx="50" cy="50" rx="40" ry="5" fill="red" stroke="#fff" stroke-width="6"/>'
    assert share_wrong(genome, body) < 0.001


def test_a_curve_has_no_facets_on_a_poster():
    """Within half a pixel of 4,096 of the true curve, in few pieces."""
    points = HEART * (1, 0.9) + HEART[:, ::-1] * (0.1, 0)
    genome, t = drawn(Shape(curve(points))), np.linspace(0.03, 0.97, 400)[:, None]
    for a, b, c, d in (points[i : i + 4] @ (1, 1j) for i in range(0, 12, 3)):
        on = (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d
        way = (1 - t) ** 2 * (b - a) + 2 * t * (1 - t) * (c - b) + t**2 * (d - c)
        probes = (on + 1j * way / abs(way) * 100 / 4096 * np.array([0.5, -0.5])) / 50 - 1 - 1j
        ink = evaluate(prepare(genome), inputs_at(probes.real, probes.imag)).reshape(-1, 2)
        assert (ink == (1, 0)).all()
    assert len(genome.nodes) < 110


def test_no_ground_shows_between_shapes_that_share_an_edge():
    wave = [(50, 0), (90, 30), (10, 60), (50, 100)]
    sides = [
        curve([*wave, (50, 100), (x, 100), (x, 100), (x, 100), (x, 0), (x, 0)], False)
        for x in (0, 100)
    ]
    genome = drawn(Shape(sides[0], RED), Shape(sides[1], BLUE))
    assert render(genome, 1024, 3).astype(int).sum(axis=2).min() >= 254
    assert render(genome, 256, view=View(0.15, -0.5, 40)).astype(int).sum(axis=2).min() == 255


@pytest.mark.parametrize("spread", ["pad", "repeat", "reflect"])
@pytest.mark.parametrize("radial", [False, True])
def test_gradients(radial, spread):
    stops = Stop(0.1, RED), Stop(0.5, Paint(0, 1, 0, 0.4)), Stop(0.5, WHITE), Stop(1, BLUE)
    fill = Gradient(stops, (25, 5, 50, -8, 20, 45), radial, (0.3, -0.2), spread)
    tag, place = ("linear", 'x1="0" x2="1"'), ("radial", 'cx="0" cy="0" r="1" fx=".3" fy="-.2"')
    tag, place = (tag, place)[radial]
    body = (
        f'<{tag}Gradient id="g" {place} gradientUnits="userSpaceOnUse" spreadMethod="{spread}" '
        'gradientTransform="matrix(25 -8 5 20 50 45)"><stop offset=".1" stop-color="red"/>'
        '<stop offset=".5" stop-color="lime" stop-opacity=".4"/><stop offset=".5" '
        f'stop-color="#fff"/><stop offset="1" stop-color="blue"/></{tag}Gradient>'
        f'<path d="{path_data(HEART)}" fill="url(#g)"/>'
    )
    errors = abs(render(drawn(Shape(curve(HEART), fill)), 256) - expected(body)).max(axis=2)
    assert np.quantile(errors, 0.98) <= 2


@pytest.mark.parametrize("blur", [0.8, 3, 12])
def test_a_blur_is_gaussian(blur):
    body = (
        '<filter id="f" x="-1" y="-1" width="3" height="3" color-interpolation-filters="sRGB">'
        f'<feGaussianBlur stdDeviation="{blur}"/></filter>'
        f'<path d="{path_data(HEART)}" fill="#fff" filter="url(#f)"/>'
    )
    errors = abs(render(drawn(Shape(curve(HEART), blur=blur)), 256) - expected(body))
    assert errors.max() < 20
    assert errors.mean() < 2.5


def test_tiles_masks_and_clips():
    tiles = Tiles(
        (Shape(box(0, 0, 6, 6), RED), Ellipse(Oval(6, 6, 3, 3), BLUE)),
        (10, 12),
        (1, 0.3, 2, 0, 1, 3),
    )
    mask = Shape(box(0, 0, 100, 60)), Ellipse(Oval(30, 40, 12, 12), Paint(0.4, 0.4, 0.4))
    heart = Shape(curve(HEART), tiles, clips=((box(20, 0, 100, 100),),))
    body = (
        '<pattern id="p" width="10" height="12" patternUnits="userSpaceOnUse" '
        'patternTransform="matrix(1 0 .3 1 2 3)"><rect width="6" height="6" fill="red"/>'
        '<circle cx="6" cy="6" r="3" fill="blue"/></pattern><clipPath id="c"><rect x="20" '
        'width="80" height="100"/></clipPath><mask id="m"><rect width="100" height="60" '
        'fill="#fff"/><circle cx="30" cy="40" r="12" fill="#666"/></mask><g mask="url(#m)">'
        f'<path d="{path_data(HEART)}" fill="url(#p)" clip-path="url(#c)"/></g>'
    )
    genome = validated(drawn(Group((heart,), mask=mask)))
    # Large and then reduced, as resvg blurs its tiles by a pixel.
    wanted = expected(body, 1024).reshape(128, 8, 128, 8, 3).mean(axis=(1, 3))
    assert abs(render(genome, 128, 8) - wanted).max() < 48
    assert len(Structure(genome).shapes) == 1


@pytest.mark.parametrize(
    ("regularity", "transforms"),
    [
        (Regularity(mirror="x"), ["", "matrix(-1 0 0 1 100 0)"]),
        (Regularity(radial=7), [f"rotate({360 * k / 7} 50 50)" for k in range(7)]),
        (Regularity(Repeat("y", 31, 3)), [f"translate(0 {31 * k})" for k in range(3)]),
    ],
)
@pytest.mark.parametrize("scale", [0.2, 0.6])
def test_annotations_apply_to_any_shape(regularity, transforms, scale):
    points = HEART * scale + (52 - 35 * (scale > 0.5), 4)
    genome = drawn(Shape(curve(points), RED, WHITE, 1.5, regularity=regularity, name="heart"))
    style = 'fill="red" stroke="#fff" stroke-width="1.5"'
    body = "".join(f'<path d="{path_data(points)}Z" {style} transform="{t}"/>' for t in transforms)
    assert share_wrong(genome, body) < 0.0005
    assert scale > 0.5 or len(Structure(genome).shapes["heart"].frames) == 1


def test_the_kernel_agrees_with_float64():
    genome = drawn(Shape(curve(HEART), RED, WHITE, 3, pen=Pen(join="round", dashes=(20, 6))))
    assert np.mean(abs(render(genome, 96) - 255 * reference.picture(genome, 96)) > 2) < 0.001


def test_outlines_past_the_limit_on_genes_are_simplified_and_say_so(monkeypatch):
    drawing = Drawing(
        PAGE,
        tuple(Shape(curve(HEART * (0.9 - i / 20, 0.8) + HEART[:, ::-1] / 9)) for i in range(12)),
    )
    exact, notices = compiled(drawing)
    monkeypatch.setattr(limits, "NODES", 500 + len(exact.nodes) * 2 // 3)
    simpler, (notice,) = compiled(drawing)
    assert not notices
    assert "simplified" in notice
    assert len(simpler.nodes) <= len(exact.nodes) * 2 // 3
    assert abs(render(simpler, 256, 2) - render(exact, 256, 2).astype(int)).mean() < 1


def test_small_shapes_past_the_limit_on_genes_do_not_vanish(monkeypatch):
    spots = [(x, y) for x in range(5, 95, 10) for y in range(5, 95, 10)]
    squares = [
        Subpath.straight([(x, y), (x + 2, y), (x + 2, y + 2), (x, y + 2)], True) for x, y in spots
    ]
    monkeypatch.setattr(limits, "NODES", 500 + 8 * len(spots))
    genome, (notice,) = compiled(Drawing(PAGE, tuple(Shape(Outline((each,))) for each in squares)))
    assert "simplified" in notice
    picture = render(genome, 100, 2)
    assert all(picture[y : y + 2, x : x + 2].mean() > 150 for x, y in spots)


SPOTS = np.array([(x, y) for x in range(5, 95, 5) for y in range(5, 95, 5)], float)
SPOTS += np.random.default_rng(0).uniform(0, 1, SPOTS.shape)
SQUARES = [box(x, y, x + 1.5, y + 1.5) for x, y in SPOTS]
DOTS = tuple(each.subpaths[0] for each in SQUARES)
HAIR = np.array([(0, 0), (3, 0), (0, 3), (3, 3)])
CROWDS = {
    "one path": ([Shape(Outline(DOTS))], 3.5),
    "holes": ([Shape(Outline((*box(0, 0, 100, 100).subpaths, *DOTS), True))], 3.5),
    "thinned": ([Shape(Outline(DOTS))], 1),
    "hairs": ([Shape(curve(HAIR + spot, False), None, WHITE, 0.3) for spot in SPOTS], 8),
    "outlined": ([Shape(each, BLACK, WHITE, 0.5) for each in SQUARES], 8),
}


@pytest.mark.parametrize("crowd", CROWDS)
def test_specks_past_the_limit_on_genes_keep_their_ink(crowd, monkeypatch):
    shapes, nodes_each = CROWDS[crowd]
    exact = drawn(*shapes)
    monkeypatch.setattr(limits, "NODES", 500 + int(nodes_each * len(SPOTS)))
    simpler, (notice,) = compiled(Drawing(PAGE, tuple(shapes)))
    assert ("1 in 4 is kept" in notice) == (crowd == "thinned")
    before, after = (
        abs(picture - picture[0, 0]).reshape(2, 200, 2, -1).mean(axis=(1, 3))
        for picture in (render(each, 400).astype(int) for each in (exact, simpler))
    )
    assert after == pytest.approx(before, rel=0.15)


def test_stroked_ellipses_past_the_limit_on_genes_stay_round(monkeypatch):
    ovals = [Oval(50, 10 + 9 * k, 14, 3.5) for k in range(10)]
    drawing = Drawing(PAGE, tuple(Ellipse(each, RED, WHITE, 1.5) for each in ovals))
    exact, _ = compiled(drawing)
    monkeypatch.setattr(limits, "NODES", 500)
    simpler, (notice,) = compiled(drawing)
    assert "simplified" in notice
    assert abs(render(simpler, 256, 2) - render(exact, 256, 2).astype(int)).mean() < 1.5


@pytest.mark.parametrize("kind", ["hearts", "ellipses"])
def test_a_crowd_of_large_stroked_shapes_fits_by_rounding_its_smallest(kind, monkeypatch):
    sizes = np.linspace(0.12, 0.3, 120)
    shapes = [
        Shape(curve(HEART * size + 0.7 * spot), RED, WHITE, 0.5)
        if kind == "hearts"
        else Ellipse(Oval(*spot, 40 * size, 40 * size), RED, WHITE, 0.5)
        for size, spot in zip(sizes, SPOTS[::-2], strict=False)
    ]
    exact = render(drawn(*shapes), 128).astype(int)
    monkeypatch.setattr(limits, "NODES", 1300 if kind == "ellipses" else 1800)
    simpler, (notice,) = compiled(Drawing(PAGE, tuple(shapes)))
    assert "became ellipses" in notice
    assert len(simpler.nodes) <= limits.NODES
    paints = [len(each.paints) for each in Structure(simpler).shapes.values()][::-1]
    assert paints == sorted(paints)
    assert {*paints} == {1, 2}
    assert np.mean(render(simpler, 128).any(axis=2) != exact.any(axis=2)) < 0.05


def heart(**fields):
    return drawn(Shape(curve(HEART * 0.7 + (6, 15)), RED, name="heart", **fields), background=WHITE)


def test_no_descendant_shows_a_seam_and_outlines_evolve():
    genome, before = heart(), part_mask(heart(), ["heart"], 512) > 0.5
    for generation in range(10):
        genome = breed([genome], 1, seed=generation, only="shape")[0]
        mask = part_mask(genome, ["heart"], 512)
        assert set(np.unique(mask)) == {0, 1}
        sides = mask[:-2, 1:-1] + mask[2:, 1:-1] + mask[1:-1, :-2] + mask[1:-1, 2:]
        assert not (abs(sides - 4 * mask[1:-1, 1:-1]) == 4).sum() > 2
    assert (before != mask).sum() > 0.2 * before.sum()


def test_a_rim_follows_the_outline():
    parent, rims = heart(), []
    for child in breed([parent], 96, seed=0, vary="heart", only="colour"):
        structure = Structure(child)
        if [paint.pattern for paint in structure.shapes["heart"].paints if paint.pattern] == [
            Pattern.RIM
        ]:
            rims.append(structure.with_role[Role.DEPTH][0].id)
            depth = prepare(child, rims[-1:])
    region = shapely.Polygon(Subpath.curved(HEART * 0.7 + (6, 15), True).polygon)
    x, y = np.mgrid[0:100, 0:100].reshape(2, -1)
    x, y = (each[shapely.contains_xy(region, x, y)] for each in (x, y))
    distances = shapely.distance(region.boundary, shapely.points(x, y))
    values = evaluate(depth, inputs_at(x / 50 - 1, y / 50 - 1))[0]
    assert len(set(rims)) == 1
    assert np.corrcoef(values, distances)[0, 1] < -0.95


def test_a_shapes_own_symmetry_halves_its_genes_and_lasts():
    skewed = drawn(Shape(curve(HEART * 0.7 + HEART[:, ::-1] * (0.05, 0)), RED), background=WHITE)
    assert len(heart().links) < 0.7 * len(skewed.links)
    assert not is_symmetric(small(heart()))
    for child in brood([heart()], BreedOptions(vary="heart", only="colour"), 12, seed=0):
        assert is_symmetric(render(child.genome, 100)[:, :82] / 255)


def test_an_outline_can_be_locked_and_morphed():
    parent = drawn(
        Shape(box(10, 70, 90, 90), BLUE, name="plinth"),
        Shape(curve(HEART * 0.6 + 15), RED, name="heart", aliases=("path7",)),
    )
    inside = part_mask(parent, ["heart"], 128) > 0.5
    children = breed([parent], 12, seed=0, lock="path7")
    for child in children:
        assert abs(render(child, 128).astype(int) - render(parent, 128))[inside].mean() <= 3
    for end in (children[0], breed([parent], 1, seed=1, only="shape")[0], heart()):
        frames = [small(frame) for frame in morph([parent, end], 40)]
        steps = map(math.dist, map(np.ravel, frames), map(np.ravel, frames[1:]))
        assert max(steps) < 0.4 * math.dist(frames[0].ravel(), frames[-1].ravel())
        assert change(frames[0], frames[-1]) > 0.1


def test_a_dragged_shape_leaves_the_others_genes_as_they_were():
    shapes = Shape(curve(HEART), name="heart"), Shape(box(5, 5, 20, 30), name="box")
    moved = drawn(shapes[0], replace(shapes[1], geometry=box(6, 5, 21, 30)))
    own = [{link for link in g.links if link.part == "heart"} for g in (drawn(*shapes), moved)]
    assert own[0] == own[1]


@pytest.mark.parametrize(("stretch", "width"), [(25, 1), (1, 999)])
def test_a_stroke_that_reaches_thousands_of_pages_away_has_few_curves(stretch, width):
    points = np.random.default_rng(4).uniform(-35, 35, (16, 2)) * (2 * stretch, 2)
    edge = stroked([Subpath.curved(points, False)], 2 * width, Pen(), 3e-5)
    assert sum(len(each.points) for each in edge.subpaths) < 10_000


@pytest.mark.parametrize("width", [0.15, 0.3, 0.8, 1.7, 6])
def test_a_round_pen_paints_all_within_its_reach_of_a_curve_that_ends_without_a_handle(width):
    rng, pen = np.random.default_rng(2), Pen(cap="round", join="round")
    for points in rng.uniform(-0.7, 0.7, (120, 3, 2)):
        shape = Shape(curve(points[[0, 1, 2, 2]], False), None, WHITE, width, pen=pen)
        (line,), (_, stroke) = shape.geometry.subpaths, painted_regions(shape, 3e-5)
        assert len(stroked([line], width, pen, 3e-5).subpaths[0].points) < 3 * 500
        spots = points.mean(axis=0) + rng.normal(0, 0.3 + width / 3, (2000, 2))
        away = shapely.distance(shapely.points(spots), shapely.linestrings(line.flattened(1e-4)))
        is_clear = abs(away - width / 2) > width / 50
        assert (shapely.contains_xy(stroke, *spots.T) == (away < width / 2))[is_clear].all()
