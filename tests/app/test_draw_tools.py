import numpy as np
import pytest
import shapely
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMenu

from ovule.core import load, render
from ovule.core.drawing import Ellipse, Paint
from ovule.core.drawing.anchors import anchors_of, is_smooth
from ovule.core.drawing.model import shapes_in
from ovule.core.drawing.regions import region_of
from ovule.core.drawing.shading import point_at
from ovule.core.drawing.svg.writer import write_svg
from support.artist import Artist
from support.drawings import document
from support.resvg import resvg_picture
from support.window import LEFT, NO_KEYS, button_for, choose_file, click, drop, press, settle

WAVE = [(x, 100 + 40 * np.sin(x / 25)) for x in np.linspace(40, 180, 70)]
LOOP = [(300 + 60 * np.cos(t), 300 + 40 * np.sin(t)) for t in np.linspace(0, 6.3, 60)]


@pytest.fixture
def artist(studio):
    return Artist(studio)


def anchors(artist):
    return anchors_of(artist.shape.geometry.subpaths[0])


def corners(artist):
    return anchors(artist)[:, 1]


def near(*points):
    return pytest.approx(np.array(points), abs=2)


def type_into(field, text):
    field.selectAll()
    QTest.keyClicks(field, f"{text}\r")
    settle(field.window())


def choose_colour(swatch, name):
    swatch.menu().popup(swatch.window().pos())
    click(button_for(swatch.menu(), name))


def test_the_brush_smooths_a_shaky_line_and_fills_a_loop(studio, artist):
    press(studio, "B")
    artist.stroke(np.add(WAVE, np.random.default_rng(0).uniform(-0.6, 0.6, (70, 2))))
    line = artist.shape
    assert (line.fill, line.pen.cap) == (None, "round")
    assert len(anchors(artist)) <= 7
    assert all(map(is_smooth, anchors(artist)[1:-1]))
    drawn = shapely.LineString(line.geometry.polygons[0])
    assert drawn.hausdorff_distance(shapely.LineString(WAVE)) < 4
    artist.stroke(LOOP)
    assert region_of(artist.shape, 0.1).area == pytest.approx(np.pi * 60 * 40, rel=0.05)
    press(studio, "Ctrl+Z")
    assert artist.drawing.items == (line,)


def test_the_pen_lays_corners_and_curves_and_closes_in_one_step(studio, artist):
    press(studio, "P")
    artist.click(50, 50)
    artist.click(150, 50)
    artist.click(390, 390)
    press(studio, "Backspace")
    artist.click(390, 10)
    press(studio, "Ctrl+Z")
    artist.drag(120, 150, 80, 170)
    artist.click(52, 51)
    assert corners(artist) == near(50 + 50j, 150 + 50j, 120 + 150j)
    assert anchors(artist)[2, 2:] == near(80 + 170j)
    assert is_smooth(anchors(artist)[2])
    assert artist.shape.geometry.subpaths[0].closed
    assert artist.panel.preview.image.pixelColor(70, 60).name() == "#ffffff"
    press(studio, "Ctrl+Z")
    assert not artist.drawing.items


@pytest.mark.parametrize("ending", ["Return", "V", "Ctrl+0", "Ctrl+Return", "Esc"])
def test_an_open_path_is_kept_unless_it_is_abandoned(studio, artist, ending):
    press(studio, "P")
    for point in ((50, 50), (150, 50), (150, 150)):
        artist.click(*point)
    press(studio, ending)
    assert not artist.panel.document.is_sketching
    assert [shape.fill for shape in artist.drawing.items] == [None] * (ending != "Esc")


def test_a_new_drawing_does_not_lose_a_path_that_was_half_laid(studio, artist):
    press(studio, "P")
    artist.click(50, 50)
    artist.click(150, 90)
    press(studio, "Ctrl+N", "Ctrl+Z")
    assert corners(artist) == near(50 + 50j, 150 + 90j)


def test_points_are_moved_added_smoothed_and_deleted_a_step_at_a_time(studio, artist):
    press(studio, "U")
    artist.drag(50, 50, 150, 150)
    press(studio, "V")
    QTest.mouseDClick(artist.canvas, LEFT, NO_KEYS, artist.at(80, 80))
    artist.drag(150, 150, 170, 180)
    artist.click(100, 50)
    assert corners(artist) == near(50 + 50j, 100 + 50j, 150 + 50j, 170 + 180j, 50 + 150j)
    artist.drag(100, 50, 100, 20)
    press(studio, "K")
    artist.drag(119.4, 20, 130, 50)
    before, at, after = anchors(artist)[1]
    assert is_smooth(anchors(artist)[1])
    assert (after, np.angle(at - before)) == (
        pytest.approx(130 + 50j, abs=1.5),
        pytest.approx(np.pi / 4, abs=0.06),
    )
    QTest.mouseDClick(artist.canvas, LEFT, NO_KEYS, artist.at(100, 20))
    assert anchors(artist)[1] == near(at, at, at)
    press(studio, "Del")
    assert corners(artist) == near(50 + 50j, 150 + 50j, 170 + 180j, 50 + 150j)
    press(studio, *["Ctrl+Z"] * 7)
    assert corners(artist) == near(50 + 50j, 150 + 50j, 150 + 150j, 50 + 150j)


def test_an_ellipse_stays_one_until_a_point_of_it_moves(studio, artist):
    artist.drag(50, 50, 150, 150)
    press(studio, "N")
    artist.click(150, 100)
    artist.drag(150, 100, 180, 100, midway=lambda: press(studio, "Esc"))
    assert isinstance(artist.shape, Ellipse)
    artist.drag(150, 100, 180, 100)
    assert corners(artist)[0] == pytest.approx(180 + 100j, abs=1.5)


@pytest.mark.parametrize(("key", "each"), [("Y", 1), ("S", 2)])
def test_the_count_of_sides_changes_the_shape_just_drawn_and_the_next(studio, artist, key, each):
    press(studio, key)
    artist.drag(50, 50, 150, 130)
    assert region_of(artist.shape, 0.1).bounds == near(50, 50, 150, 130)
    type_into(artist.panel.options.sides, 8)
    assert len(corners(artist)) == 8 * each
    artist.drag(250, 250, 350, 350)
    assert [len(shape.geometry.polygons[0]) for shape in artist.drawing.items] == [8 * each + 1] * 2


@pytest.mark.qt_log_level_fail("WARNING")
@pytest.mark.qt_log_ignore("This plugin does not support")
def test_a_gradients_row_can_be_painted_before_it_is_laid_out(studio, artist):
    studio.resize(studio.minimumSize())
    artist.drag(40, 40, 360, 160)
    artist.panel.commands.shadings[0].trigger()
    studio.repaint()
    assert artist.panel.properties.stops[1].isVisible()


def test_a_gradient_is_given_aimed_and_recoloured(studio, artist):
    press(studio, "U")
    artist.drag(40, 40, 360, 160)
    press(studio, "G")
    artist.drag(*point_at(artist.shape.fill, 0), 80, 70)
    artist.drag(*point_at(artist.shape.fill, 1), 320, 70)
    stops = artist.panel.properties.stops
    choose_colour(stops[1], "#2f9df4")
    click(button_for(studio, "Add a colour to the gradient"))
    choose_colour(stops[1], "#ef476f")
    artist.drag(200, 70, 260, 90)
    seen = [
        artist.panel.preview.image.pixelColor(round(0.7 * x), 70).getRgb()[:3]
        for x in (50, 260, 350)
    ]
    assert np.array(seen) == pytest.approx(
        np.array([(255, 255, 255), (239, 71, 111), (47, 157, 244)]), abs=8
    )
    studio.activateWindow()
    artist.click(100, 140)
    press(studio, "Shift+G")
    assert (artist.shape.fill.radial, len(artist.shape.fill.stops)) == (True, 3)


def test_the_page_takes_a_preset_or_numbers_and_keeps_its_centre(studio, artist):
    artist.drag(250, 50, 300, 100)
    shapes = artist.panel.properties.page_shape
    QTest.keyClick(shapes, "W")
    settle(studio)
    assert artist.drawing.page[2:] == pytest.approx((400 * 16 / 9, 400))
    type_into(artist.panel.properties.page_size[0], 200)
    assert artist.drawing.page == pytest.approx((100, 0, 200, 400))
    assert artist.panel.preview.image.size().toTuple() == (140, 280)


def test_annotated_new_shapes_save_as_what_the_cppn_paints(studio, artist, tmp_path):
    press(studio, "B")
    artist.stroke(WAVE)
    press(studio, "M", "S")
    artist.drag(180, 230, 220, 270)
    press(studio, "A", "Shift+G", "U")
    artist.drag(20, 250, 60, 270)
    press(studio, "R", "Ctrl+A", "L", "Ctrl+S")
    choose_file(studio, tmp_path / "all.svg")
    theirs = resvg_picture((tmp_path / "all.svg").read_text(), 256)[..., :3] * 255
    assert (theirs.max(axis=2) > 128).mean() > 0.05
    assert (abs(render(load(tmp_path / "all.svg"), 256) - theirs).max(axis=2) > 64).mean() < 0.01


def test_opened_art_is_edited_by_its_points_and_saved(studio, artist, tmp_path):
    (tmp_path / "art.svg").write_text(
        document('<path d="M20 20H200Q230 120 90 200Z" fill="teal"/>')
    )
    drop(studio, tmp_path / "art.svg")
    press(studio, "N")
    artist.click(100, 60)
    artist.drag(20, 20, 10, 90)
    press(studio, "Ctrl+S")
    choose_file(studio, tmp_path / "edited.svg")
    picture = resvg_picture((tmp_path / "edited.svg").read_text(), 256)[..., :3]
    teal = pytest.approx(np.array(Paint(0, 0.5, 0.5)[:3]), abs=0.01)
    assert picture[90, 20] == teal
    assert picture[30, 40] != teal


def test_a_long_list_is_folded_until_a_member_is_clicked(studio, artist, tmp_path):
    dots = [
        f'<circle id="d{i}" cx="{10 + 11 * i}" cy="{20 + i * i / 2}" r="4" fill="teal"/>'
        for i in range(20)
    ]
    groups = f'<g id="a">{"".join(dots[:10])}</g><g id="b">{"".join(dots[10:])}</g>'
    (tmp_path / "dots.svg").write_text(document(groups))
    drop(studio, tmp_path / "dots.svg")
    parts = artist.panel.parts
    assert [parts.rows[name].isExpanded() for name in "ab"] == [False, False]
    artist.click(10, 20)
    press(studio, "Del")
    assert [parts.rows[name].isExpanded() for name in "ab"] == [True, False]


def test_draw_your_own_is_blank_and_earlier_work_is_in_reach(open_studio):
    first = Artist(open_studio())
    first.drag(50, 50, 150, 110)
    earlier = first.drawing
    first.studio.close()
    studio = open_studio()
    press(studio, "Ctrl+0")
    click(button_for(studio, "Draw your own"))
    assert studio.pages.currentWidget() is studio.draw
    assert not studio.draw.document.drawing.items
    (unsaved,) = [each for each in studio.findChildren(QMenu) if "Unsaved" in each.title()]
    assert unsaved.actions()[0].text().startswith("white ellipse")
    unsaved.actions()[0].trigger()
    assert studio.draw.document.drawing == earlier


FACE = (
    '<path d="M70 60H190L170 190H100Z" fill="gold" stroke="teal" stroke-width="12"/>'
    '<path d="M85 80h25l-8 22Z" fill="red" data-mirror="x"/>'
    '<circle cx="130" cy="115" r="7" fill="blue" data-radial="5" data-centre="130 135"/>'
    '<path d="M105 168h10v10h-10Z" data-repeat="x" data-spacing="20" data-count="3"/>'
)


@pytest.mark.parametrize("edit", ["drag", "nudge", "stretch", "shrink", "turn"])
def test_a_whole_picture_takes_its_copies_along(studio, artist, tmp_path, edit):
    (tmp_path / "face.svg").write_text(document(FACE))
    drop(studio, tmp_path / "face.svg")
    before = write_svg(artist.drawing).decode()
    press(studio, "V", "Ctrl+A")
    selection, fields = artist.panel.document.selection, artist.panel.properties.frame
    if edit == "drag":
        artist.drag(161, 86, 191, 106)  # By the ghost.
        corner = shapes_in(artist.drawing.items)[0].geometry.polygons[0][0] - (70, 60)
        assert corner == near(30, 20)
        transform = "translate({} {})".format(*corner)
    elif edit == "nudge":
        press(studio, *["Shift+Left"] * 4)
        transform = "translate(-25.6 0)"
    elif edit == "stretch":
        type_into(fields["rx"], "132")
        transform = "scale(1.1 1)"
    elif edit == "shrink":
        type_into(fields["rx"], "60")
        type_into(fields["ry"], "65")
        transform = "scale(0.5)"
    else:
        type_into(fields["angle"], "30")
        transform = "rotate(30)"
    assert artist.panel.document.selection == selection
    opening, _, body = before.partition("<path")
    moved = f'<g transform="translate(130 125) {transform} translate(-130 -125)"><path{body}'
    wanted = resvg_picture(opening + moved.replace("</svg>", "</g></svg>"), 256)
    got = resvg_picture(write_svg(artist.drawing).decode(), 256)
    assert (abs(got - wanted).max(axis=2) > 0.7).mean() < 0.0005
    if edit in ("drag", "nudge"):
        assert len(shapes_in(artist.drawing.items)) == 4


def test_saving_suggests_a_name_that_says_what_it_shows(studio, artist):
    press(studio, "S")
    artist.drag(50, 50, 150, 150)
    press(studio, "Ctrl+S")
    (dialog,) = [each for each in studio.findChildren(QFileDialog) if each.isVisible()]
    assert dialog.selectedFiles()[0].endswith("white shape.svg")
    dialog.reject()
