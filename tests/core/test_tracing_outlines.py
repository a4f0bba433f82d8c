"""Tracing without a number of ellipses: outlines, the choice of style, crops and focus."""

import numpy as np
import pytest
import shapely
from msgspec.structs import replace
from PIL import Image, ImageDraw

from ovule.core import OvuleError, render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Ellipse, Paint
from ovule.core.drawing.model import BLACK, WHITE, shapes_in
from ovule.core.drawing.svg.writer import write_svg
from ovule.core.drawing.tracing.pictures import style_for, trace
from ovule.core.files.photos import load_picture
from ovule.core.palettes import rgb_of
from ovule.core.palettes.pictures import colours_in
from support.outside import outside_files
from support.resvg import overlap, resvg_picture
from support.subjects import COLOURED, LOGO, as_jpeg, pixels_of

STAR = [
    (200, 20),
    (235, 130),
    (370, 120),
    (260, 200),
    (300, 340),
    (190, 250),
    (60, 330),
    (70, 120),
]
COPIES = {
    "clean": lambda picture: picture,
    "jpeg": as_jpeg,
    "blurred": lambda picture: resized(resized(picture, 160), 400),
}


def resized(picture, side):
    return np.array(Image.fromarray(picture).resize((side, side), Image.Resampling.BICUBIC))


def shown(drawing, zoom=1):
    size = (zoom * int(side) for side in drawing.page[2:])
    return resvg_picture(write_svg(drawing).decode(), *size)


def grainy(side=120):
    rng = np.random.default_rng(0)
    blobs = resized(rng.integers(0, 256, (6, 6, 3), np.uint8), side)
    colours = (blobs + rng.normal(0, 6, blobs.shape)).clip(0, 255).astype(np.uint8)
    return np.array(Image.fromarray(colours).convert("RGBA"))


@pytest.mark.parametrize("copy", COPIES)
def test_a_polygon_gets_its_own_corners_and_no_others(copy):
    picture = pixels_of(f'<polygon points="{" ".join(map(str, np.ravel(STAR)))}" fill="#c22"/>')
    (star,) = trace(COPIES[copy](picture)).items
    (corners,) = star.geometry.polygons
    assert len(corners) == len(STAR) + 1
    gap = shapely.hausdorff_distance(shapely.MultiPoint(corners), shapely.MultiPoint(STAR))
    assert gap < (1 if copy == "clean" else 3)


@pytest.mark.parametrize("copy", COPIES)
def test_a_logo_keeps_its_own_colours_and_gains_no_slivers(copy):
    drawing = trace(COPIES[copy](pixels_of(LOGO)))
    colours = sorted(np.multiply(each.fill[:3], 255).tolist() for each in drawing.items)
    expected = [(34, 68, 102), (34, 136, 68), (204, 34, 34), (238, 153, 0), (255, 204, 0)]
    assert len(colours) == 5
    assert abs(np.array(colours)[:, None] - expected).max(axis=2).min(axis=0).max() <= 4
    assert sum(isinstance(each, Ellipse) for each in drawing.items) == 1
    wrong = abs(shown(drawing) * 255 - as_jpeg(pixels_of(LOGO), 100)[..., :3]).max(axis=2) > 128
    assert wrong.mean() < 0.002


@pytest.mark.parametrize("copy", COPIES)
def test_no_ground_shows_between_neighbours(copy):
    drawing = trace(COPIES[copy](pixels_of(COLOURED["owl"])))
    inked = tuple(replace(each, fill=BLACK) for each in drawing.items)
    picture = shown(replace(drawing, items=inked, background=WHITE), 2)
    assert picture[240:620, 260:540].max() < 0.02


def test_a_symmetric_picture_comes_out_exactly_symmetric():
    drawing = trace(
        as_jpeg(pixels_of('<path d="M203 340C-60 160 120-20 203 120C286-20 466 160 203 340Z"/>'))
    )
    (heart,) = drawing.items
    points = heart.geometry.subpaths[0].points
    middle = (points[:, 0].min() + points[:, 0].max()) / 2
    mirrored = points * (-1, 1) + (2 * middle, 0)
    assert abs(points[:, None] - mirrored).max(axis=2).min(axis=0).max() < 1e-6
    assert middle == pytest.approx(203, abs=0.3)
    owl = trace(pixels_of(COLOURED["owl"]))
    picture = render(compile_drawing(owl), 400).astype(int)
    assert (abs(picture - picture[:, ::-1]).max(axis=2) > 48).mean() < 0.001
    assert sum(each.regularity.mirror == "x" for each in owl.items) >= 4


def test_a_hole_shows_the_ground_and_white_art_gets_a_dark_one():
    drawing = trace(pixels_of('<path d="M50 50H350V350H50ZM100 120V300H200Z" fill="#fff"/>'))
    (frame,) = drawing.items
    assert (drawing.background, frame.fill) == (BLACK, WHITE)
    assert [len(each) for each in frame.geometry.polygons] == [5, 4]


def test_a_hairline_is_kept():
    line = '<path d="M200 260L380 210" stroke="#000"/>'
    dark = shown(trace(pixels_of(LOGO + line)))[..., 0] < 0.8
    assert dark[pixels_of(line)[..., 3] > 127].mean() > 0.9


def test_a_line_thinner_than_a_pixel_stays_whole():
    line = '<circle cx="200" cy="200" r="150" fill="none" stroke="#000" stroke-width="0.5"/>'
    (ring,) = trace(pixels_of(line)).items
    assert len(ring.geometry.subpaths) == 2


def test_stairs_become_straight_sides():
    image = Image.new("RGBA", (400, 400), "white")
    ImageDraw.Draw(image).polygon(STAR, "blue")
    (star,) = trace(np.array(image)).items
    assert (len(star.geometry.polygons[0]), star.fill) == (len(STAR) + 1, Paint(0, 0, 1))


def test_a_small_icon_is_close_to_its_large_original():
    picture = pixels_of(LOGO)
    traced = shown(trace(resized(picture, 50)), 8).min(axis=2) < 0.6
    assert overlap(traced, picture[..., 3] > 127) > 0.95


def test_a_pencil_line_on_shaded_paper_is_one_thin_shape():
    paper = '<linearGradient id="p"><stop stop-color="#eee"/><stop offset="1" stop-color="#aaa"/>'
    line = '<path d="M60 60Q400 100 300 340L80 300" fill="none" stroke="#666" stroke-width="2"/>'
    drawing = trace(
        pixels_of(f'{paper}</linearGradient><path d="M0 0H400V400H0" fill="url(#p)"/>{line}')
    )
    assert len(drawing.items) == 1
    assert overlap(shown(drawing)[..., 0] < 0.65, pixels_of(line)[..., 3] > 127) > 0.65


@pytest.mark.parametrize("style", ["outlines", "ellipses"])
@pytest.mark.parametrize("size", [(2, 1), (3, 3), (1, 700), (1024, 3), (16, 16)])
def test_pictures_of_any_shape_are_traced(size, style):
    picture = np.full((size[1], size[0], 4), 255, np.uint8)
    picture[size[1] * 2 // 3 :, size[0] * 2 // 3 :, :3] = 0
    traced = render(compile_drawing(trace(picture, style=style)), size)
    assert overlap(traced[..., 0] < 128, picture[..., 0] < 128) > 0.8


def test_a_photo_gets_many_ellipses_unless_outlines_are_asked_for():
    picture = grainy()
    many, outlines = trace(picture), trace(picture, style="outlines")
    assert {type(each) for each in shapes_in(many.items)} == {Ellipse}
    assert 50 < len(shapes_in(many.items)) <= 300
    assert not all(isinstance(each, Ellipse) for each in outlines.items)
    assert abs(shown(many) - picture[..., :3] / 255).mean() < 0.06


def test_ellipses_go_where_the_focus_is():
    picture = grainy()

    def error(**options):
        return abs(shown(trace(picture, 24, **options)) - picture[..., :3] / 255)[15:45, 75:105]

    assert error(focus=[(0.75, 0.25, 0.2)]).mean() < 0.75 * error().mean()


def test_a_crop_traces_as_the_cut_picture_does():
    picture = pixels_of(LOGO)
    assert trace(picture, crop=(0.5, 0, 1, 0.6)) == trace(picture[:240, 200:])


@pytest.mark.parametrize(
    "options", [{"crop": (0.5, 0, 0.5, 1)}, {"focus": [(40, 40, 5)]}, {"style": "lines"}]
)
def test_senseless_options_are_refused(options):
    with pytest.raises(OvuleError, match=next(iter(options))):
        trace(pixels_of(LOGO), **options)


@pytest.mark.parametrize("path", outside_files("silhouettes/*.png"))
def test_outside_silhouettes_are_outlined(path):
    picture = load_picture(path)
    assert overlap(shown(trace(picture))[..., 0] < 0.5, picture[..., 0] < 128) > 0.985


@pytest.mark.parametrize("path", outside_files("photos/*.*g"))
def test_outside_photos_are_taken_for_photos(path):
    assert style_for(load_picture(path)) == "ellipses"


def test_a_slanted_glow_is_not_taken_for_symmetric():
    glow = resvg_picture(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
        '<radialGradient id="r" cx="0" cy="0" r="1" gradientUnits="userSpaceOnUse" '
        'gradientTransform="translate(30 100) rotate(-70) scale(100 40)">'
        '<stop offset=".1" stop-color="#fd5"/><stop offset=".5" stop-color="#f54"/>'
        '<stop offset="1" stop-color="#c3a" stop-opacity="0"/></radialGradient>'
        '<rect width="100" height="100" rx="20" fill="url(#r)"/></svg>',
        300,
        background="#fff",
    )
    picture = np.array(Image.fromarray((255 * glow).round().astype(np.uint8)).convert("RGBA"))
    drawing = trace(picture, style="ellipses")
    assert "data-mirror" not in write_svg(drawing).decode()
    assert (abs(shown(drawing) - glow).max(axis=2) > 0.15).mean() < 0.02


def test_a_dithered_gif_gets_the_colours_that_its_specks_stand_for():
    picture = pixels_of(
        '<rect width="400" height="400" fill="#8bd"/><circle cx="170" cy="200" r="90" fill="#c74"/>'
    )
    dithered = Image.fromarray(picture).convert("RGB").convert("P").convert("RGBA")
    drawing = trace(np.array(dithered))
    (disc,) = drawing.items
    colours = np.multiply([drawing.background[:3], disc.fill[:3]], 255)
    assert abs(colours - [(0x88, 0xBB, 0xDD), (0xCC, 0x77, 0x44)]).max() <= 4
    found = np.array([rgb_of(each) for each in colours_in(np.array(dithered))])
    assert found.shape == (2, 3)
    assert abs(255 * found - colours).max() <= 4
