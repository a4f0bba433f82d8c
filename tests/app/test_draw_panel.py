import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from ovule.app.widgets.banner import Notice
from ovule.core import limits, load, render
from ovule.core.drawing import Group, Paint
from support.artist import Artist
from support.drawings import document
from support.resvg import overlap, resvg_picture
from support.window import button_for, choose_file, click, drag, drop, press, settle


@pytest.fixture
def artist(studio):
    return Artist(studio)


def test_drawing_the_papers_body_saving_reopening_and_breeding(studio, artist, tmp_path):
    artist.drag(158, 100, 245, 260)
    artist.drag(170, 25, 232, 95)
    artist.drag(235, 150, 350, 180)
    click(button_for(studio, "Mirror"))
    artist.drag(215, 250, 255, 380)
    artist.grab("turn", 215, 240)
    click(button_for(studio, "Mirror"))
    artist.add_to_selection(320, 165)
    click(button_for(studio, "Link"))
    drawn = artist.drawing
    torso, head, limbs = drawn.items
    assert (torso.geometry.cx, head.geometry.cx) == (200, 200)
    assert [limb.regularity.mirror for limb in limbs.items] == ["x", "x"]

    press(studio, "Ctrl+S")
    choose_file(studio, tmp_path / "body")
    path = tmp_path / "body.svg"
    compiled = render(load(path), 256)[..., 0] > 127
    assert overlap(compiled, resvg_picture(path.read_text(), 256)[..., 0] > 0.5) > 0.98
    assert overlap(compiled, np.fliplr(compiled)) > 0.99

    press(studio, "Ctrl+N")
    assert not artist.drawing.items
    drop(studio, path)
    assert artist.drawing == drawn
    click(button_for(studio, "Breed this"))
    assert studio.pages.currentWidget() is studio.breed
    assert len(studio.breed.grid.tiles) == 24
    press(studio, "Ctrl+D")
    assert studio.pages.currentWidget() is studio.draw
    assert artist.drawing == drawn


def test_every_gesture_is_one_step(studio, artist):
    def soften():
        slider = artist.panel.properties.softness
        drag(slider, QPointF(7, 10).toPoint(), slider.rect().center())

    gestures = [
        lambda: artist.drag(50, 50, 150, 110),
        lambda: artist.drag(150, 80, 180, 80),
        lambda: artist.grab("move", 120, 120),
        lambda: artist.grab("turn", 160, 60),
        lambda: press(studio, "Shift+Right"),
        lambda: press(studio, "R"),
        lambda: artist.grab("spacing", 130, 170),
        lambda: artist.grab("count", 130, 345),
        lambda: press(studio, "A"),
        lambda: artist.grab("centre", 250, 250),
        soften,
        lambda: press(studio, "Ctrl+D"),
        lambda: press(studio, "Ctrl+Down"),
        lambda: press(studio, "Del"),
    ]
    states = []
    for gesture in gestures:
        states.append(artist.drawing)
        gesture()
        assert artist.drawing != states[-1]
    repeat = artist.drawing.items[0].regularity.repeat
    assert (repeat.spacing, repeat.count) == (pytest.approx(50, abs=1), 5)
    for state in reversed(states):
        press(studio, "Ctrl+Z")
        assert artist.drawing == state


def test_resizing_keeps_the_far_side_and_numbers_set_the_size(studio, artist):
    artist.drag(50, 50, 150, 110)
    artist.drag(150, 80, 170, 80)
    assert artist.oval[:4] == pytest.approx((110, 80, 60, 30), abs=1)
    height = artist.panel.properties.frame["ry"]
    height.selectAll()
    QTest.keyClicks(height, "25\r")
    assert artist.oval.ry == 12.5


def test_dragging_a_ghost_moves_its_original_the_mirrored_way(studio, artist):
    artist.drag(280, 80, 320, 120)
    press(studio, "M", "V")
    artist.drag(100, 100, 60, 130)
    assert artist.oval[:2] == pytest.approx((340, 130), abs=1.5)


def test_the_compiled_picture_follows_a_drag_and_escape_abandons_it(studio, artist):
    def midway():
        settle(studio)
        assert artist.panel.preview.image.pixelColor(70, 70).name() == "#ffffff"
        assert artist.panel.counts.text().startswith("12 nodes")
        press(studio, "Esc")

    artist.drag(50, 50, 150, 150, midway=midway)
    assert not artist.drawing.items


def test_a_lasso_selects_and_unlinking_keeps_the_copies(studio, artist):
    artist.drag(250, 50, 300, 100)
    artist.drag(250, 250, 300, 300)
    press(studio, "V")
    artist.drag(220, 20, 380, 380)
    press(studio, "L", "M")
    assert isinstance(artist.drawing.items[0], Group)
    press(studio, "Shift+L")
    assert [item.regularity.mirror for item in artist.drawing.items] == ["x", "x"]


def test_a_part_is_renamed_in_the_list_and_recoloured_from_the_swatch(studio, artist):
    artist.drag(50, 50, 150, 110)
    parts = artist.panel.parts
    click(parts.viewport(), parts.visualItemRect(parts.rows["ellipse 1"]).center())
    press(studio, "F2")
    QTest.keyClicks(QApplication.focusWidget(), "<i>ear\r")
    settle(studio)
    menu = artist.panel.properties.fill.menu()
    menu.popup(studio.pos())
    click(button_for(menu, "#ef476f"))
    (ear,) = artist.drawing.items
    assert (ear.name, ear.fill) == ("<i>ear", Paint(0xEF / 255, 0x47 / 255, 0x6F / 255))


def test_find_regularities_turns_a_plain_pair_into_one_part(studio, artist, tmp_path):
    pair = "".join(f'<circle cx="{x}" cy="90" r="20" fill="teal"/>' for x in (60, 196))
    (tmp_path / "pair.svg").write_text(document(pair))
    drop(studio, tmp_path / "pair.svg")
    press(studio, "F")
    assert [item.regularity.mirror for item in artist.drawing.items] == ["x"]


def test_a_foreign_file_is_never_replaced_unasked_but_ovules_own_is(studio, artist, tmp_path):
    foreign = document(
        '<circle cx="99" cy="99" r="30" fill="teal"/><image id="motto" href="a.png"/>'
    )
    (tmp_path / "poster.svg").write_text(foreign)
    drop(studio, tmp_path / "poster.svg")
    assert "motto" in studio.banner.text.text()
    press(studio, "Ctrl+S")
    choose_file(studio, tmp_path / "seed.svg")
    assert (tmp_path / "poster.svg").read_text() == foreign
    artist.drag(150, 150, 200, 200)
    press(studio, "Ctrl+S")
    assert not any(dialog.isVisible() for dialog in studio.findChildren(QFileDialog))
    assert (tmp_path / "seed.svg").read_text().count("<ellipse") == 2


def test_an_unsaved_drawing_comes_back_but_not_while_another_window_has_it(open_studio):
    first = Artist(open_studio())
    first.drag(50, 50, 150, 110)
    assert not Artist(open_studio()).drawing.items
    first.studio.close()
    assert Artist(open_studio()).drawing == first.drawing


def test_the_preview_says_when_outlines_are_simplified(artist, monkeypatch):
    monkeypatch.setattr(limits, "NODES", 520)
    press(artist.studio, "S")
    artist.drag(100, 100, 120, 125)
    assert "Outlines were simplified" in artist.panel.counts.text()


@pytest.mark.parametrize("keys", ["Ctrl+1", "Ctrl+R E"], ids=["Draw", "Edit"])
def test_the_banner_leaves_the_canvas_hint_uncovered(studio, keys):
    press(studio, *keys.split())
    studio.banner.tell(Notice("Something to read"))
    canvas, banner = studio.pages.currentWidget().canvas, studio.banner
    foot = canvas.mapFromGlobal(banner.mapToGlobal(banner.rect().bottomLeft())).y()
    assert foot < canvas.height() - canvas.margin
