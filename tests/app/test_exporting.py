import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QDrag, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from ovule.app.widgets.exporting.queue import ExportQueue
from ovule.core import load, render
from support.exporting import choose_entry, dialog_after, type_into
from support.window import (
    LEFT,
    button_for,
    choose_file,
    click,
    drag,
    drop,
    parent_of,
    press,
    settle,
)


@pytest.fixture
def tile(studio):
    click(studio.gallery.cards[3])
    press(studio, "Left")
    return studio.breed.shown()[0]


def test_an_exported_picture_is_the_tile_and_can_be_dropped_back(studio, tile, tmp_path):
    dialog = dialog_after(studio, "Ctrl+E")
    type_into(dialog.sheet.across, 300)
    click(button_for(dialog, "Export…"))
    choose_file(studio, tmp_path / "mine")
    picture = Image.open(tmp_path / "mine.png")
    assert np.array_equal(picture, render(tile, 300, 2))
    assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.1)
    drop(studio, tmp_path / "mine.png")
    assert (studio.windowTitle(), parent_of(studio)) == ("mine – Ovule", tile)


def test_a_size_past_the_formats_limit_shrinks_in_shape(studio, tile):
    dialog = dialog_after(studio, "Ctrl+E")
    dialog.sheet.preset.setCurrentText("A0 poster")
    assert (dialog.sheet.across.value(), dialog.sheet.down.value()) == (9933, 14043)
    dialog.format.setCurrentText("JPEG")
    assert (dialog.sheet.across.value(), dialog.sheet.down.value()) == (5794, 8192)
    assert dialog.sheet.printed.text() == "84.1 × 118.9 cm"
    dialog.reject()


def test_an_animation_plays_and_is_written(studio, tile, tmp_path, qtbot):
    dialog = dialog_after(studio, "Ctrl+Shift+E")
    dialog.source.setCurrentText("From the seed to this picture")
    type_into(dialog.frames, 8)
    type_into(dialog.sheet.across, 40)
    settle(studio)
    assert len(dialog.played) == 8
    qtbot.waitUntil(
        lambda: dialog.preview.image == dialog.played[4][1][0] != dialog.played[0][1][0]
    )
    click(button_for(dialog, "Export…"))
    choose_file(studio, tmp_path / "film")
    film = Image.open(tmp_path / "film.gif")
    assert (film.n_frames, film.size) == (8, (40, 40))
    assert not [each for each in studio.findChildren(QDialog) if each.isVisible()]


@pytest.mark.parametrize(
    ("entry", "name", "start"),
    [
        ("genome", "a.json", b'{"format"'),
        ("the grid", "a.png", b"\x89PNG"),
        ("the lineage", "a.png", b"\x89PNG"),
    ],
)
def test_the_other_files_are_written(studio, tile, tmp_path, entry, name, start):
    choose_entry(studio, entry)
    choose_file(studio, tmp_path / "a")
    assert (tmp_path / name).read_bytes().startswith(start)
    assert studio.banner.text.text() == f"Saved {name}"


@pytest.mark.parametrize("by", ["cancelling", "closing"])
def test_a_stopped_export_leaves_nothing_and_spares_the_old_file(studio, tile, tmp_path, qtbot, by):
    (tmp_path / "poster.png").write_text("precious")
    dialog = dialog_after(studio, "Ctrl+E")
    type_into(dialog.sheet.across, 32768)
    queue = ExportQueue.of(studio.breed)
    queue.add(dialog.writer(), tmp_path / "poster.png")
    dialog.reject()
    qtbot.waitUntil(lambda: queue.isVisible() and queue.bar.value() > 0)
    if by == "closing":
        studio.close()
        button_for(studio, "Discard and quit").click()
    else:
        QTest.mouseClick(button_for(queue, "Cancel"), LEFT)
        settle(studio)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("poster.png", "precious")]


def test_the_clipboard_and_a_drag_both_carry_the_genome(studio, tile, tmp_path, monkeypatch):
    press(studio, "Ctrl+C")
    data = QGuiApplication.clipboard().mimeData().data("image/png")
    (tmp_path / "pasted.png").write_bytes(data.data())
    QGuiApplication.clipboard().clear()
    assert load(tmp_path / "pasted.png") == tile

    carried = []
    monkeypatch.setattr(QDrag, "exec", lambda self, _: carried.extend(self.mimeData().urls()))
    first = studio.breed.grid.tiles[0]
    drag(first, QPoint(30, 30), QPoint(130, 30), midway=lambda: settle(studio))
    assert [load(url.toLocalFile()) for url in carried] == [tile]
    assert not first.isChecked()
