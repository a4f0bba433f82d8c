import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from ovule.core import OvuleError, breed, render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Group, Page
from ovule.core.drawing.model import BLACK, WHITE, shapes_in, walk
from ovule.core.drawing.svg.writer import write_svg
from ovule.core.drawing.tracing.pictures import trace
from ovule.core.files.photos import load_picture
from support.likeness import is_symmetric, small
from support.outside import outside_files
from support.resvg import overlap, resvg_picture
from support.subjects import COLOURED, pixels_of

BOOT = "M90 40H190V230L330 280V350H90Z"
ROCKET = "M200 30Q270 110 250 270L310 360L200 320L90 360L150 270Q130 110 200 30Z"


def shape(path, ink="black", ground=None, more="", size=(400, 400)):
    page = f'<rect width="100%" height="100%" fill="{ground}"/>' if ground else ""
    return pixels_of(f'{page}<path d="{path}" fill="{ink}" {more}/>', *size)


def mask_of(path, **options):
    return shape(path, **options)[..., 3] > 127


def compiled(drawing):
    return render(compile_drawing(drawing), (int(drawing.page.width), int(drawing.page.height)))


def mirrors(drawing):
    return {item.regularity for item in walk(drawing.items) if item.regularity.mirror}


@pytest.mark.parametrize(
    ("ink", "ground", "background"),
    [
        ("black", "white", WHITE),
        ("white", "black", BLACK),
        ("black", None, WHITE),
        ("white", None, BLACK),
    ],
)
def test_silhouettes_in_either_polarity_and_on_transparency(ink, ground, background):
    drawing = trace(shape(BOOT, ink, ground), 12)
    assert drawing.background == background
    assert len(shapes_in(drawing.items)) <= 12
    assert not mirrors(drawing)
    assert overlap((compiled(drawing)[..., 0] > 127) == (ink == "white"), mask_of(BOOT)) > 0.96


@pytest.mark.parametrize(
    ("transform", "size", "mirror", "line"),
    [("translate(430)", (900, 400), "x", 630), ("matrix(0 1 1 0 0 70)", (400, 600), "y", 270)],
)
def test_a_mirror_line_is_found_off_centre(transform, size, mirror, line):
    options = {"more": f'transform="{transform}"', "size": size}
    drawing = trace(shape(ROCKET, **options), 12)
    (regularity,) = mirrors(drawing)
    assert drawing.page == Page(0, 0, *size)
    assert regularity.mirror == mirror
    assert regularity.centre["xy".index(mirror)] == pytest.approx(line, abs=0.5)
    assert overlap(compiled(drawing)[..., 0] < 128, mask_of(ROCKET, **options)) > 0.96


def test_approximate_symmetry_is_found_and_a_lone_detail_stays_alone():
    assert mirrors(trace(shape(ROCKET, more='transform="rotate(1.5 200 200)"'), 8))
    drawing = trace(shape(ROCKET + "M300 80h30v30h-30Z"), 12)
    picture = compiled(drawing)
    assert mirrors(drawing)
    assert (picture[95, 315, 0], picture[95, 85, 0]) == (0, 255)


def test_offspring_keep_the_symmetry():
    genome = compile_drawing(trace(pixels_of(COLOURED["owl"]), 12))
    assert is_symmetric(small(genome))
    assert sum(is_symmetric(small(child)) for child in breed([genome], 12, seed=0)) >= 9


@pytest.mark.parametrize("name", COLOURED)
def test_colour_pictures_are_close_and_linking_changes_no_pixel(name):
    picture, steps = pixels_of(COLOURED[name]), []
    drawing = trace(picture, 16, steps.append)
    error = resvg_picture(write_svg(drawing).decode(), 400) - picture[..., :3] / 255
    assert np.sqrt(np.mean(error**2)) < 0.06
    assert any(isinstance(item, Group) for item in drawing.items)
    assert all(1 <= len(step.items) <= 16 for step in steps)
    fills = {each.geometry: each.fill for each in shapes_in(drawing.items)}
    loose = tuple(replace(each, fill=fills[each.geometry]) for each in steps[-1].items)
    unlinked = compiled(replace(drawing, items=loose))
    assert abs(unlinked.astype(int) - compiled(drawing)).max() <= 2
    assert all(round(value * 255) / 255 == value for fill in fills.values() for value in fill)


def test_a_pencil_line_on_shaded_paper_is_followed():
    paper = '<linearGradient id="p"><stop stop-color="#eee"/><stop offset="1" stop-color="#aaa"/>'
    line = f'<path d="{BOOT}" fill="none" stroke="#666" stroke-width="1.5"/>'
    picture = pixels_of(f'{paper}</linearGradient><path d="M0 0H400V400H0" fill="url(#p)"/>{line}')
    dark = compiled(trace(picture, 12))[..., 0] < 170
    assert dark[pixels_of(line)[..., 3] > 127].mean() > 0.9
    assert dark.mean() < 0.08


def test_a_ring_takes_two_ellipses_and_no_more():
    ring = (
        '<ellipse cx="200" cy="200" rx="150" ry="100" fill="none" stroke="#000" stroke-width="20"/>'
    )
    assert [each.fill for each in shapes_in(trace(pixels_of(ring), 24).items)] == [BLACK, WHITE]


def test_every_ellipse_shows():
    drawing = trace(shape(BOOT), 24)
    drawn = shapes_in(drawing.items)
    whole = compiled(drawing)
    for index in range(len(drawn)):
        rest = replace(drawing, items=(*drawn[:index], *drawn[index + 1 :]))
        assert (abs(compiled(rest).astype(int) - whole)[..., 0] > 127).sum() >= 10


def test_tracing_repeats_itself_and_can_be_cancelled():
    assert trace(shape(BOOT), 4) == trace(shape(BOOT), 4)

    def cancel(_):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        trace(shape(BOOT), 4, cancel)


@pytest.mark.parametrize("pixel", [(0, 0, 0, 0), (255, 255, 255, 255), (200, 30, 30, 255)])
def test_a_blank_picture_is_refused(pixel):
    with pytest.raises(OvuleError, match="blank"):
        trace(np.full((40, 60, 4), pixel, np.uint8))


@pytest.mark.parametrize("size", [(2, 1), (3, 3), (1, 700), (1024, 3), (16, 16)])
def test_pictures_of_any_shape_are_traced(size):
    picture = np.full((size[1], size[0], 4), 255, np.uint8)
    picture[size[1] * 2 // 3 :, size[0] * 2 // 3 :, :3] = 0
    assert overlap(compiled(trace(picture, 4))[..., 0] < 128, picture[..., 0] < 128) > 0.8


def test_a_small_patch_of_colour_on_a_silhouette_is_kept():
    picture = pixels_of(f'<path d="{BOOT}"/><circle cx="140" cy="90" r="9" fill="red"/>')
    assert compiled(trace(picture, 12))[90, 140].tolist() == [255, 0, 0]


@pytest.mark.parametrize("path", outside_files("silhouettes/*.png")[::2])
def test_outside_silhouettes(path):
    drawing = trace(load_picture(path), 24)
    assert overlap(compiled(drawing)[..., 0] < 128, np.array(Image.open(path)) < 128) >= 0.96
    assert bool(mirrors(drawing)) == (path.stem in {"fish", "ghost", "spider", "tree"})
