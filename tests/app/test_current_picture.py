"""Export, Inspect, Copy and Favourite act on the picture that the user chose last."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from ovule.app.gallery import bundled_seeds
from ovule.app.widgets.exporting.form import ExportDialog
from ovule.app.widgets.theme import COLOURS
from ovule.core import load, render
from support.window import (
    button_for,
    choose_file,
    choose_from,
    click,
    double_click,
    drop,
    parent_of,
    press,
    right_click,
    settle,
)

SEED = bundled_seeds()[1]


@pytest.fixture
def saved(studio, tmp_path_factory):
    """Gives the genome that Ctrl+S saves."""

    def save():
        path = tmp_path_factory.mktemp("saved") / "it.json"
        press(studio, "Ctrl+S")
        choose_file(studio, path)
        return load(path)

    return save


def export_picture(studio, path):
    """Finish the dialog that is open, and give the name that it showed."""
    (dialog,) = [each for each in studio.findChildren(ExportDialog) if each.isVisible()]
    caption = dialog.caption.text()
    dialog.sheet.across.setValue(200)
    click(button_for(dialog, "Export…"))
    choose_file(studio, path)
    return caption


def test_an_opened_file_and_a_double_clicked_tile_export_as_themselves(studio, tmp_path):
    drop(studio, SEED)
    press(studio, "Ctrl+E")
    assert export_picture(studio, tmp_path / "seed.png") == "The parent · body"
    assert np.array_equal(Image.open(tmp_path / "seed.png"), render(load(SEED), 200, 2))
    wanted = studio.breed.shown()[5]
    double_click(studio.breed.grid.tiles[5])
    press(studio, "Ctrl+E")
    export_picture(studio, tmp_path / "child.png")
    assert load(tmp_path / "child.png") == wanted
    drop(studio, tmp_path / "seed.png")
    press(studio, "Ctrl+E")
    export_picture(studio, tmp_path / "again.png")
    assert (tmp_path / "again.png").read_bytes() == (tmp_path / "seed.png").read_bytes()


def test_a_key_pressed_before_the_grid_arrives_gets_the_new_picture(studio):
    drop(studio, SEED)
    other = load(bundled_seeds()[0])
    studio.breed.start("face", [other])
    QTest.keyClick(studio.focusWidget(), Qt.Key.Key_I)
    settle(studio)
    assert studio.inspector.genome == other


def a_tile(studio, bred):
    return studio.breed.grid.tiles[7], None, studio.breed.shown()[7], "Picture 8"


def the_parent(studio, bred):
    return studio.breed.side.portrait, None, bred[2], "The parent"


def an_ancestor(studio, bred):
    return studio.breed.strip.viewport(), QPoint(90, 30), bred[1], "From generation 1"


def in_the_tree(studio, bred):
    press(studio, "T")
    tree = studio.breed.tree
    return tree, tree.to_widget(next(iter(tree.places.values()))).toPoint(), bred[0], "The seed"


@pytest.mark.parametrize("place", [a_tile, the_parent, an_ancestor, in_the_tree])
def test_every_place_offers_every_action_on_its_own_picture(studio, saved, tmp_path, place):
    drop(studio, SEED)
    bred = [parent_of(studio)]
    for index in (2, 4):
        bred.append(studio.breed.shown()[index])
        double_click(studio.breed.grid.tiles[index])
    grid = studio.breed.shown()
    click(studio.breed.grid.tiles[0])
    widget, spot, wanted, name = place(studio, bred)
    choose_from(right_click(widget, spot), "Export picture")
    assert export_picture(studio, tmp_path / "it.png") == f"{name} · body"
    assert studio.breed.current_bar.name.text() == name
    assert load(tmp_path / "it.png") == saved() == wanted
    choose_from(right_click(widget, spot), "Copy")
    (tmp_path / "copy.png").write_bytes(
        QGuiApplication.clipboard().mimeData().data("image/png").data()
    )
    QGuiApplication.clipboard().clear()
    assert load(tmp_path / "copy.png") == wanted
    choose_from(right_click(widget, spot), "Favourite")
    library = studio.breed.controller.library
    assert [library.favourite_genome(ref) for ref in library.favourite_refs()] == [wanted]
    choose_from(right_click(widget, spot), "Inspect")
    assert studio.inspector.genome == wanted
    assert studio.breed.shown() == grid


def test_among_favourites_it_is_the_selected_one_and_never_a_hidden_tile(studio, saved):
    drop(studio, SEED)
    first = studio.breed.shown()
    press(studio, "Right", "F", "Right", "F")
    drop(studio, bundled_seeds()[0])
    press(studio, "Right", "Shift+F")
    assert saved() == first[2]
    listed = studio.breed.favourites.list
    choose_from(
        right_click(listed.viewport(), listed.visualItemRect(listed.item(1)).center()), "Inspect"
    )
    assert (studio.inspector.genome, studio.windowTitle()) == (first[1], "body – Ovule")
    press(studio, "Esc")
    assert saved() == first[1]
    press(studio, "F")
    assert listed.count() == 1
    click(button_for(studio, "Put back"))
    assert (listed.count(), saved()) == (2, first[2])
    press(studio, "G")
    assert saved() == studio.breed.shown()[studio.breed.grid.current]
    press(studio, "Shift+S")
    assert saved() == parent_of(studio)


def test_it_follows_the_keys_and_rerolls_and_is_the_only_picture_with_a_bright_ring(studio, saved):
    def ringed():
        breed, found = studio.breed, []
        for each in (breed.side.portrait, *breed.grid.tiles):
            box = each.picture_box()
            edge = QPoint(round(box.center().x()), round(box.top()) - 3)
            found += [each] * (each.grab().toImage().pixelColor(edge) == COLOURS.text)
        return found

    drop(studio, SEED)
    assert ringed() == [studio.breed.side.portrait]
    press(studio, "Right", "R")
    assert (ringed(), saved()) == ([studio.breed.grid.tiles[1]], studio.breed.shown()[1])
    press(studio, "Shift+R")
    assert (ringed(), saved()) == ([studio.breed.side.portrait], load(SEED))


def test_a_second_parent_that_is_clicked_in_the_tree_stays_current(studio, saved):
    drop(studio, SEED)
    press(studio, "Space", "Right", "Space", "Return", "T")
    second, tree = studio.breed.controller.snapshot.grid.parents[1], studio.breed.tree
    click(tree, tree.to_widget(tree.places[second.ref]).toPoint())
    assert (saved(), studio.breed.current_bar.name.text()) == (second.genome, "Parent 2")
