"""Crowded views are painted in the background, and look as they would have."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ovule.app.draw import sketch
from ovule.app.widgets.network import view
from support.window import click, pause, press, settle


def pixels(widget):
    widget.repaint()
    settle(widget.window())
    image = widget.grab().toImage()
    return np.array(image.constBits()).astype(int)


@pytest.mark.parametrize(
    ("key", "module", "threshold"), [("I", view, "_SLOW"), ("Ctrl+D", sketch, "MANY")]
)
def test_a_backdrop_matches_direct_painting(studio, monkeypatch, key, module, threshold):
    click(studio.gallery.cards[1])
    press(studio, key)
    widget = studio.inspector.network if module is view else studio.draw.canvas
    monkeypatch.setattr(sketch.Sketch, "is_slow", property(sketch.Sketch.is_slow.func))  # Uncached.
    usual, before = getattr(module, threshold), pixels(widget)
    monkeypatch.setattr(module, threshold, 0)
    assert abs(pixels(widget) - before).mean() < 0.2
    widget.pan(QPointF(70, 30))
    panned = pixels(widget)
    monkeypatch.setattr(module, threshold, usual)
    assert abs(pixels(widget) - panned).mean() < 0.2 < abs(before - panned).mean()


def test_the_parts_list_follows_the_selection_without_being_rebuilt(studio):
    click(studio.gallery.cards[1])
    press(studio, "Ctrl+D")
    parts, document = studio.draw.parts, studio.draw.document
    rows = parts.rows
    for names in (set(rows), set(list(rows)[::2]), set(list(rows)[1:2])):
        document.select(names)
        press(studio, "Right")
        assert {row.text(0) for row in parts.selectedItems()} == names
    assert parts.rows is rows


def test_a_name_being_typed_when_the_drawing_changes_is_dropped_quietly(studio, qtlog):
    click(studio.gallery.cards[1])
    press(studio, "Ctrl+D")
    parts = studio.draw.parts
    parts.editItem(parts.topLevelItem(0))
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    studio.draw.document.history.undo()
    pause(0.01)
    assert not [each for each in qtlog.records if "editor" in each.message]


@pytest.mark.parametrize(("size", "count"), [((200, 200), 4), ((100, 100), 2), ((300, 1), 0)])
def test_a_tile_has_as_many_buttons_as_it_has_room_for(studio, size, count):
    click(studio.gallery.cards[1])
    tile = studio.breed.grid.tiles[0]
    tile.set_image(tile.image.scaled(*size))
    tile.resize(size[0], size[0])
    assert len(tile.badges()) == count
    assert all(tile.picture_box().contains(box) for box in tile.badges().values())
