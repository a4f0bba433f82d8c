"""Opening drawings and pictures in the window."""

import os
import sys
from importlib.resources import files
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QColorSpace, QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QScrollArea

from ovule.core import limits
from ovule.core.drawing import Drawing, Ellipse, Oval, Page, Regularity, Repeat
from ovule.core.files.drawings import load_drawing, save_drawing
from support.window import LEFT, NO_KEYS, button_for, click, drop, press, settle

DATA = Path(__file__).parents[1] / "data" / "drawings"
JAPAN = DATA / "marks-japan.svg"
ROW = Drawing(
    Page(0, 0, 400, 400),
    (Ellipse(Oval(99, 99, 40, 20), regularity=Regularity(Repeat("y", 60)), name="leg"),),
)


def middle_of(image):
    return image.pixelColor(image.rect().center()).name()


@pytest.mark.parametrize(("choice", "sun"), [("As paint", (1, 0, 0)), ("As marks", (0, 0, 0))])
def test_one_click_chooses_a_reading_in_draw(studio, choice, sun):
    press(studio, "Ctrl+1")
    drop(studio, JAPAN)
    tiles = button_for(studio, "As paint"), button_for(studio, "As marks")
    assert [middle_of(tile.image) for tile in tiles] == ["#ff0000", "#000000"]
    click(button_for(studio, choice))
    assert studio.draw.isVisible()
    assert studio.draw.document.drawing.items[-1].fill[:3] == sun
    assert not studio.file_opener.readings.isVisible()


def test_one_click_breeds_the_marked_reading(studio):
    drop(studio, JAPAN)
    assert studio.breed.isVisible()
    assert not studio.banner.isVisible()
    click(button_for(studio, "As marks"))
    press(studio, "Ctrl+D")
    assert studio.draw.document.drawing.items[-1].fill[:3] == (0, 0, 0)


@pytest.mark.parametrize(
    ("keys", "kept"),
    [([], 0), (["P"], 1), (["Shift+R", "Ctrl+Z"], 1)],
    ids=["unused", "pinned", "rerolled"],
)
def test_a_reading_that_is_turned_down_leaves_no_session_unless_it_was_used(studio, keys, kept):
    drop(studio, JAPAN)
    library, earlier = studio.breed.controller.library, studio.breed.controller.snapshot.session.id
    drop(studio, JAPAN)
    press(studio, *keys)
    click(button_for(studio, "As marks"))
    assert len(library.sessions()) == 2 + kept
    click(button_for(studio, "Read as paint"))
    assert len(library.sessions()) == 2 + kept
    assert earlier in [each.id for each in library.sessions()]


def test_the_question_goes_when_the_user_moves_on(studio):
    for way in ("Ctrl+0", DATA / "panda.svg", "Return", "Shift+S", "Ctrl+R"):
        drop(studio, JAPAN)
        assert studio.file_opener.readings.isVisible()
        (drop if isinstance(way, Path) else press)(studio, way)
        assert not studio.file_opener.readings.isVisible()


def test_a_pasted_picture_keeps_its_colour_space(studio):
    image = QImage(60, 60, QImage.Format.Format_RGB32)
    image.fill(QColor(55, 55, 55))
    for x in range(20, 40):
        for y in range(20, 40):
            image.setPixelColor(x, y, QColor("white"))
    image.setColorSpace(QColorSpace(QColorSpace.NamedColorSpace.SRgbLinear))
    QApplication.clipboard().setImage(image)
    press(studio, "Ctrl+V")
    QApplication.clipboard().clear()
    assert studio.draw.document.drawing.background[:3] == pytest.approx([0.502] * 3, abs=0.01)


only_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid the name")


@pytest.fixture
def latin_path(tmp_path):
    folder = tmp_path / os.fsdecode(b"\xe9t\xe9 100%")
    folder.mkdir()
    save_drawing(ROW, path := folder / os.fsdecode(b"caf\xe9.svg"))
    return path


def drop_bytes(window, path):
    """As a file manager does, which spells out the name's bytes."""
    data = QMimeData()
    data.setData("text/uri-list", path.as_uri().encode())
    details = Qt.DropAction.CopyAction, data, LEFT, NO_KEYS
    QApplication.sendEvent(window, QDragEnterEvent(QPoint(9, 9), *details))
    QApplication.sendEvent(window, QDropEvent(QPointF(9, 9), *details))
    settle(window)


@only_linux
def test_a_name_that_is_not_utf8_opens_saves_and_is_remembered(open_studio, latin_path):
    studio = open_studio()
    press(studio, "Ctrl+1")
    drop_bytes(studio, latin_path)
    assert studio.windowTitle() == "caf� – Ovule"
    press(studio, "Ctrl+Shift+E", "Ctrl+S")
    assert len(load_drawing(latin_path).items) == 2
    assert studio.banner.text.text() == "Saved caf�.svg"
    press(studio, "Ctrl+B")
    assert studio.breed.isVisible()
    assert "caf�" in studio.windowTitle()
    studio.close()
    studio = open_studio()
    press(studio, "Ctrl+1")
    entry = studio.file_opener.recent.actions()[0]
    assert entry.text() == "caf�.svg"
    entry.trigger()
    settle(studio)
    assert studio.draw.document.source.path == latin_path


def test_draw_fits_a_small_screen(studio):
    studio.setMinimumSize(0, 0)
    studio.resize(1040, 540)
    drop(studio, DATA / "panda.png")
    press(studio, "Ctrl+A", "R")
    draw = studio.draw
    assert draw.height() >= draw.minimumSizeHint().height()
    assert draw.preview.height() >= 150
    assert draw.parts.height() >= 120
    scroller, last = draw.findChild(QScrollArea), draw.properties.count
    assert scroller.widget().width() <= scroller.viewport().width()
    scroller.ensureWidgetVisible(last)
    assert last.visibleRegion().boundingRect().height() >= last.minimumSizeHint().height()


def test_the_preview_is_painted_again_for_another_pixel_ratio(studio, monkeypatch):
    press(studio, "Ctrl+1", "Ctrl+Shift+E")
    draw = studio.draw
    before = draw.preview.image.width()
    for widget in (draw, draw.preview):
        monkeypatch.setattr(widget, "devicePixelRatioF", lambda: 2.0)
        QApplication.sendEvent(widget, QEvent(QEvent.Type.DevicePixelRatioChange))
    settle(studio)
    assert draw.preview.image.width() == 2 * before


@only_linux
def test_a_name_that_is_not_utf8_names_a_session(studio, latin_path):
    drop_bytes(studio, latin_path)
    assert not studio.banner.isVisible()
    assert studio.breed.isVisible()
    assert "caf�" in studio.windowTitle()


def test_the_banner_says_when_outlines_were_simplified(studio, monkeypatch):
    monkeypatch.setattr(limits, "NODES", 700)
    drop(studio, files("ovule.seeds") / "fox.svg")
    assert "Outlines were simplified" in studio.banner.text.text()
