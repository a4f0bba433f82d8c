import numpy as np
import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import QPointF
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest

from ovule.app.draw.framing import FramingDialog
from ovule.core import render
from ovule.core.compiler import compile_drawing
from ovule.core.drawing import Ellipse
from ovule.core.drawing.model import shapes_in
from support.resvg import overlap
from support.subjects import SPECKLED, pixels_of
from support.window import LEFT, button_for, choose_file, click, drag, drop, press, settle


@pytest.fixture
def flag(tmp_path):
    picture = Image.new("L", (200, 200), 255)
    ImageDraw.Draw(picture).polygon([(30, 20), (170, 60), (60, 100), (60, 180), (30, 180)], 0)
    picture.save(tmp_path / "flag.png")
    return tmp_path / "flag.png"


def drawn(studio):
    return studio.draw.document.drawing


def in_counted_ellipses(studio):
    studio.draw.tracing.kind.setFocus()
    press(studio, "End")


def framing(studio):
    click(button_for(studio, "Crop and focus"))
    (dialog,) = [each for each in studio.findChildren(FramingDialog) if each.isVisible()]
    dialog.activateWindow()
    settle(studio)
    return dialog


def drag_over(view, start, end):
    box = view.box
    ends = (QPointF(x * box.width(), y * box.height()) + box.topLeft() for x, y in (start, end))
    drag(view, *(each.toPoint() for each in ends))


def leave(dialog, text, studio):
    click(button_for(dialog, text))
    studio.activateWindow()
    settle(studio)


def test_ellipses_can_be_chosen_and_appear_step_by_step(studio, flag):
    drop(studio, flag)
    assert not studio.draw.tracing.detail.isVisible()
    counts = []
    studio.draw.document.changed.connect(lambda: counts.append(len(shapes_in(drawn(studio).items))))
    in_counted_ellipses(studio)
    assert len(set(counts)) > 3
    assert {type(each) for each in shapes_in(drawn(studio).items)} == {Ellipse}


def test_a_crop_is_traced_and_undone_with_its_guide(studio, flag):
    drop(studio, flag)
    dialog = framing(studio)
    drag_over(dialog.view, (0.5, 0.6), (-0.05, -0.05))
    leave(dialog, "Trace", studio)
    assert drawn(studio).page == (0, 0, 100, 120)
    assert studio.draw.canvas.guide.size().toTuple() == (100, 120)
    traced = render(compile_drawing(drawn(studio)), (100, 120))[..., 0] < 128
    assert overlap(traced, np.asarray(Image.open(flag))[:120, :100] < 128) > 0.97
    press(studio, "Ctrl+Z")
    assert studio.draw.canvas.guide.size().toTuple() == drawn(studio).page[2:] == (200, 200)
    dialog = framing(studio)
    click(button_for(dialog, "Reset"))
    leave(dialog, "Cancel", studio)
    press(studio, "T")
    assert drawn(studio).page == (0, 0, 100, 120)


def test_the_brush_keeps_a_speck_that_would_be_dropped(studio, tmp_path):
    Image.fromarray(pixels_of(SPECKLED, 600, 600)).save(tmp_path / "specks.png")
    drop(studio, tmp_path / "specks.png")
    assert len(drawn(studio).items) == 1
    dialog = framing(studio)
    press(studio, "F")
    drag_over(dialog.view, (0.7, 0.25), (0.9, 0.25))
    leave(dialog, "Trace", studio)
    assert (len(drawn(studio).items), drawn(studio).page.width) == (2, 600)


def test_a_dropped_picture_is_outlined_and_can_be_bred(studio, flag):
    press(studio, "Ctrl+1")
    drop(studio, flag)
    assert [len(each.geometry.polygons[0]) for each in drawn(studio).items] == [6]
    assert "no genome" in studio.banner.text.text()
    assert not studio.draw.canvas.guide.isNull()
    traced = render(compile_drawing(drawn(studio)), 200)[..., 0] < 128
    assert overlap(traced, np.asarray(Image.open(flag)) < 128) > 0.97
    click(button_for(studio, "Breed this"))
    assert studio.windowTitle() == "flag – Ovule"


def test_the_detail_slider_traces_again_in_one_step(studio, flag):
    drop(studio, flag)
    in_counted_ellipses(studio)
    before = drawn(studio)
    studio.draw.tracing.detail.setFocus()
    press(studio, "Home")
    assert len(shapes_in(drawn(studio).items)) <= 4 < len(shapes_in(before.items))
    press(studio, "Ctrl+Z")
    assert drawn(studio) == before


def test_stopping_keeps_what_there_is(studio, flag):
    drop(studio, flag)
    in_counted_ellipses(studio)
    studio.draw.canvas.setFocus()
    document = studio.draw.document
    whole = len(shapes_in(document.drawing.items))

    def stop_early():
        if len(shapes_in(document.drawing.items)) < whole and studio.draw.tracing.stop.isEnabled():
            document.changed.disconnect(stop_early)
            QTest.mouseClick(button_for(studio, "Stop"), LEFT)

    document.changed.connect(stop_early)
    press(studio, "T")
    assert 0 < len(shapes_in(document.drawing.items)) < whole
    press(studio, "Ctrl+Z")
    assert len(shapes_in(document.drawing.items)) == whole


def test_a_pasted_picture_is_traced_and_an_empty_clipboard_says_so(studio, flag):
    QGuiApplication.clipboard().setImage(QImage(str(flag)))
    press(studio, "Ctrl+V")
    assert drawn(studio).items
    QGuiApplication.clipboard().clear()
    press(studio, "Ctrl+V")
    assert "no picture" in studio.banner.text.text()


def test_a_guide_lies_under_the_canvas_untraced(studio, flag):
    press(studio, "Ctrl+1")
    studio.draw.tracing.opener.trigger()
    choose_file(studio, flag)
    assert (studio.draw.canvas.guide.width(), drawn(studio).items) == (200, ())
    press(studio, "O")
    assert studio.draw.canvas.guide.isNull()


def test_blank_and_damaged_pictures_get_a_message(studio, flag, tmp_path):
    (tmp_path / "cut.jpg").write_bytes(flag.read_bytes()[:60])
    drop(studio, tmp_path / "cut.jpg")
    assert "cut.jpg" in studio.banner.text.text()
    Image.new("RGB", (50, 50), "teal").save(tmp_path / "plain.png")
    drop(studio, tmp_path / "plain.png")
    assert "blank" in studio.banner.text.text()


def test_traced_outlines_get_names_that_help(studio, flag):
    drop(studio, flag)
    (name,) = studio.draw.parts.rows
    assert name.startswith("black shape, ")
