"""The large view, and what the panel says of locks."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QMouseEvent
from PySide6.QtWidgets import QApplication

from ovule.app.breed.parts import LOCK
from ovule.app.gallery import bundled_seeds
from ovule.core import render
from support.window import NO_KEYS, click, drop, parent_of, pause, press, settle

SEED = next(path for path in bundled_seeds() if path.stem == "butterfly")


@pytest.fixture
def breed(studio):
    drop(studio, SEED)
    return studio.breed


def move_onto(widget):
    at, none = QPointF(widget.rect().center()), Qt.MouseButton.NoButton
    move = QMouseEvent(QEvent.Type.MouseMove, at, widget.mapToGlobal(at), none, none, NO_KEYS)
    QApplication.sendEvent(widget, move)


def leave(widget):
    QApplication.sendEvent(widget, QEvent(QEvent.Type.Leave))


def shows(view, genome, box=None):
    """Whether the pixels on screen are this genome's, as sharp as a render of that size."""
    box = (box or view.picture_box()).toRect()
    image = view.grab(box).toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    seen = np.frombuffer(image.constBits(), np.uint8).reshape(box.height(), box.width(), 4)
    wanted = render(genome, (box.width(), box.height()), samples=2)
    return abs(seen[8:-8, 8:-8, :3].astype(int) - wanted[8:-8, 8:-8]).max() <= 2


def test_it_shows_the_child_under_the_pointer_and_then_the_parent_again(studio, breed, qtbot):
    view, tiles, captions = breed.side.portrait, breed.grid.tiles, []
    breed.side.closeup.changed.connect(lambda _, caption: captions.append(caption))
    assert shows(view, parent_of(studio))
    assert view.picture_box().width() > 2 * tiles[0].picture_box().width()
    for index in (3, 4, 3):
        move_onto(tiles[index])
        settle(studio)
        assert shows(view, breed.shown()[index])
        assert breed.side.caption.text() == tiles[index].accessibleName()
        if index == 3:
            leave(tiles[index])
            move_onto(tiles[index])
    assert all(captions), "The parent flashed up between two children."
    assert breed.current_bar.name.text() == "The parent"
    leave(tiles[3])
    qtbot.waitUntil(lambda: breed.side.caption.text().startswith("The parent"))
    assert shows(view, parent_of(studio))


def test_it_follows_the_arrows_and_rerolls_until_there_is_a_new_parent(studio, breed):
    view = breed.side.portrait
    for key in ("Right", "R"):
        press(studio, key)
        leave(breed.grid.tiles[7])
        pause(0.2)
        assert shows(view, breed.shown()[1])
    press(studio, "Return")
    assert breed.side.caption.text().startswith("The parent")
    assert shows(view, parent_of(studio))
    press(studio, "Right", "T")
    assert shows(view, parent_of(studio))


def test_the_parent_is_back_at_once_for_a_click_that_locks(studio, breed):
    view = breed.side.portrait
    press(studio, "Right")
    move_onto(view)
    assert view.child.isNull()
    click(view)
    assert breed.side.steering().lock == ("body",)


def test_random_networks_have_no_parent_but_can_be_seen_large(studio):
    press(studio, "Ctrl+R", "Right")
    view = studio.breed.side.portrait
    box = view.rect().toRectF().adjusted(5, 5, -5, -5)
    assert shows(view, studio.breed.shown()[1], box)


@pytest.mark.parametrize("count", [2, 3, 5])
def test_every_parent_of_a_cross_shows_and_can_be_clicked(studio, breed, count):
    view, picked = breed.side.portrait, breed.shown()[:count]
    press(studio, *["Space", "Right"] * count, "Return")
    boxes = view.boxes()
    assert len(boxes) == count
    assert all(shows(view, *pair) for pair in zip(picked, boxes, strict=True))
    click(view, boxes[-1].topLeft().toPoint() + QPoint(3, 3))
    assert breed.current_bar.name.text() == f"Parent {count}"
    assert breed.side.steering().lock == ("background",)


def test_the_panel_says_what_a_lock_holds_back_and_the_view_stays_still(studio, breed):
    side, before = breed.side, breed.side.portrait.geometry()
    assert not side.held_back.isVisible()
    click(side.portrait)
    assert side.held_back.isVisible()
    assert "lock on body" in side.held_back.text()
    assert side.portrait.geometry() == before
    row = side.parts.visualItemRect(side.parts.rows["body"])
    assert side.parts.viewport().rect().contains(row.center())
    press(studio, "Return")
    assert (side.parts.ticked(LOCK), side.held_back.isVisible()) == (("body",), True)
    side.parts.toggle_lock("body")
    assert not side.held_back.isVisible()
