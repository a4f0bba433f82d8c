from datetime import datetime

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog, QMessageBox

from ovule.app.widgets.previews import when
from ovule.core.breeding import BreedOptions
from ovule.core.library import Steering, orders
from support.window import button_for, choose_file, click, drop, press, settle


def bred(studio, generations):
    click(studio.gallery.cards[0])
    grids = [studio.breed.shown()]
    for _ in range(generations - 1):
        press(studio, "Return")
        grids.append(studio.breed.shown())
    return grids


def resumed(open_studio):
    studio = open_studio()
    studio.resume()
    settle(studio)
    return studio


def answer_deletion(studio, text):
    click(button_for(studio, "Delete"))
    (box,) = [each for each in studio.findChildren(QMessageBox) if each.isVisible()]
    button_for(box, text).click()
    studio.activateWindow()
    settle(studio)


def test_it_reopens_where_it_was_with_undo_redo_and_the_drawing(open_studio):
    first = resumed(open_studio)
    assert first.pages.currentWidget() is first.gallery
    grids = bred(first, 3)
    press(first, "Ctrl+Z")
    second = resumed(open_studio)  # The first is never closed, as in a crash.
    assert (second.windowTitle(), second.breed.shown()) == ("face – Ovule", grids[1])
    press(second, "Ctrl+Shift+Z")
    assert second.breed.shown() == grids[2]
    press(second, "Ctrl+Z", "Ctrl+Z")
    assert second.breed.shown() == grids[0]
    press(second, "Ctrl+D")
    assert second.draw.title.startswith("face")
    third = resumed(open_studio)
    assert third.pages.currentWidget() is third.draw
    press(third, "Ctrl+0")
    click(third.gallery.recent[0])
    assert third.breed.shown() == grids[0]


def test_the_strip_and_the_tree_lead_back_to_every_branch(studio):
    grids = bred(studio, 3)
    left_behind = studio.breed.controller.snapshot.line[-1]
    click(studio.breed.strip.viewport(), QPoint(30, 30))
    assert studio.breed.shown() == grids[0]
    press(studio, "Right", "Return", "T")
    tree = studio.breed.tree
    assert len(tree.places) == 4
    click(tree, tree.to_widget(tree.places[left_behind]).toPoint())
    assert studio.breed.grid.isVisible()
    assert studio.breed.shown() == grids[2]


def test_a_favourite_is_crossed_into_another_session(studio):
    (faces,) = bred(studio, 1)
    press(studio, "Left", "F", "Ctrl+0")
    click(studio.gallery.cards[1])
    body = studio.breed.shown()[0]
    press(studio, "Shift+F")
    click(button_for(studio, "Cross with the grid"))
    assert [each.genome for each in studio.breed.controller.snapshot.grid.parents] == [
        body,
        faces[0],
    ]


def test_a_session_is_named_shared_deleted_and_opened_again(studio, tmp_path):
    grids = bred(studio, 2)
    press(studio, "F2")
    dialog = studio.findChild(QInputDialog)
    dialog.setTextValue("<b>Masks & co")
    dialog.accept()
    studio.activateWindow()
    settle(studio)
    press(studio, "Shift+S")
    click(button_for(studio, "Share"))
    choose_file(studio, tmp_path / "masks")
    answer_deletion(studio, "Cancel")
    assert studio.breed.sessions.list.count() == 1
    answer_deletion(studio, "Delete")
    assert (studio.breed.sessions.list.count(), studio.breed.shown()) == (0, [])
    drop(studio, tmp_path / "masks.ovule")
    assert (studio.windowTitle(), studio.breed.shown()) == ("<b>Masks & co – Ovule", grids[1])


def test_a_session_that_another_window_has_open_is_not_deleted(open_studio):
    bred(open_studio(), 1)
    second = resumed(open_studio)
    press(second, "Shift+S")
    answer_deletion(second, "Delete")
    assert "another window" in second.banner.text.text()
    assert second.breed.sessions.list.count() == 1


def test_with_a_damaged_library_breeding_goes_on_and_closing_warns(open_studio, own_data_folder):
    own_data_folder.mkdir()
    (path := own_data_folder / "library.sqlite").write_bytes(b"damaged" * 999)
    studio = open_studio()
    grids = bred(studio, 2)
    assert "is damaged" in studio.banner.text.text()
    press(studio, "Ctrl+Z")
    assert studio.breed.shown() == grids[0]
    assert not studio.close()
    click(button_for(studio, "Save the session…"))
    choose_file(studio, own_data_folder / "rescued")
    assert (own_data_folder / "rescued.ovule").exists()
    assert studio.close()
    assert path.read_bytes() == b"damaged" * 999


def test_the_controls_stay_with_their_session(open_studio, monkeypatch):
    first = open_studio()
    bred(first, 1)
    side = first.breed.side
    click(side.portrait, side.portrait.picture_box().topLeft().toPoint() + QPoint(5, 5))
    side.parts.rows["nose"].setCheckState(2, Qt.CheckState.Checked)
    for text in ("Keep symmetry", "Shape"):
        click(button_for(side, text), QPoint(8, 8))
    QTest.keyClick(side.change, Qt.Key.Key_End)
    side.count.setCurrentText("6 pictures")
    settle(first)
    left = Steering(1.0, ("background",), "nose", "shape", keep_symmetry=True, count=6)

    second, asked, brood = resumed(open_studio), [], orders.one_by_one
    assert second.breed.side.steering() == left
    monkeypatch.setattr(orders, "one_by_one", lambda *a, **k: asked.append(a[1]) or brood(*a, **k))
    press(second, "Return")
    assert asked == [BreedOptions(1.0, ("background",), "nose", "shape", keep_symmetry=True)]
    assert len(second.breed.shown()) == 6

    press(second, "Ctrl+0")
    click(second.gallery.cards[1])
    assert second.breed.side.steering() == Steering(1.0, keep_symmetry=True, count=6)
    QTest.keyClick(second.breed.side.change, Qt.Key.Key_Home)
    press(second, "Ctrl+0")
    click(second.gallery.recent[1])
    assert second.breed.side.steering() == left


def test_a_date_names_its_month():
    assert when(datetime(2027, 1, 3, 2, 42).timestamp()) == "3 Jan 2027 02:42"
