"""Breed's side of an edit. The editor is unplugged, and its calls are made here."""

import pytest
from PySide6.QtCore import QMetaMethod, Qt

from ovule.app.breed.parts import LOCK, ONLY
from ovule.app.widgets.theme import COLOURS
from ovule.core import load
from support.window import (
    button_for,
    choose_from,
    click,
    drop,
    parent_of,
    press,
    right_click,
    settle,
)

CIRCLES = {"head": (50, 60, 30), "nose": (50, 60, 8), "horn": (50, 22, 12)}


@pytest.fixture
def art(tmp_path):
    def drawn(*names):
        circles = "".join(
            '<circle id="{}" cx="{}" cy="{}" r="{}" fill="{}"/>'.format(name, *CIRCLES[name], fill)
            for name, fill in zip(names, ("teal", "gold", "pink"), strict=False)
        )
        path = tmp_path / f"{' '.join(names)}.svg"
        path.write_text(
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{circles}</svg>'
        )
        return path

    return drawn


@pytest.fixture
def wanted(studio, art):
    """What the editor is asked to open."""
    drop(studio, art("head", "nose"))
    breed, asked = studio.breed, []
    if breed.isSignalConnected(QMetaMethod.fromSignal(breed.edit_wanted)):
        breed.edit_wanted.disconnect()
    breed.edit_wanted.connect(lambda *given: asked.append(given))
    return asked


def resumed(studio, open_studio):
    studio.close()
    again = open_studio()
    press(again, "Ctrl+2")
    return again


def test_the_button_the_key_and_the_context_menu_give_the_current_picture(studio, wanted):
    tiles = studio.breed.shown()
    click(button_for(studio, "Edit"))
    press(studio, "Right", "E")
    choose_from(right_click(studio.breed.grid.tiles[5]), "Edit")
    assert wanted == [(each, "head nose") for each in (parent_of(studio), tiles[1], tiles[5])]


def test_an_edit_is_a_marked_step_that_undo_and_redo_cross_after_a_restart(
    studio, wanted, art, open_studio
):
    before, edited = studio.breed.shown(), load(art("head", "horn"))
    press(studio, "Right", "T", "G", "E")
    studio.breed.note_edit(edited)
    for _ in range(2):
        studio.breed.keep_edit(edited)
    settle(studio)
    children = studio.breed.shown()
    assert (parent_of(studio), studio.breed.current_bar.name.text()) == (edited, "Your edit")

    again = resumed(studio, open_studio)
    strip, tree = again.breed.strip, again.breed.tree
    cells = [strip.model().index(row) for row in range(strip.model().rowCount())]
    assert ["edited" in cell.data(Qt.ItemDataRole.ToolTipRole) for cell in cells] == [0, 0, 1]
    press(again, "Ctrl+Z")
    assert again.breed.shown() == before
    press(again, "Ctrl+Y")
    assert (again.breed.shown(), parent_of(again)) == (children, edited)
    press(again, "T")
    image, badges = tree.grab().toImage(), []
    for place in tree.places.values():
        middle, reach = tree.to_widget(place).toPoint(), round(46 * tree.scale)
        corner = [(middle.x() + reach - x, middle.y() + reach - 14) for x in range(4, 26)]
        badges.append(any(image.pixelColor(*at) == COLOURS.accent for at in corner))
    assert badges == [False, False, True]


def test_a_noted_edit_outlives_a_crash(studio, wanted, art, open_studio):
    press(studio, "E")
    studio.breed.note_edit(edited := load(art("head")))
    settle(studio)
    snapshot = resumed(studio, open_studio).breed.controller.snapshot
    (ref,) = filter(snapshot.is_edited, snapshot.family)
    assert snapshot.session.picture(ref).genome == edited


def test_ticks_follow_the_parts_that_come_and_go(studio, wanted, art, open_studio):
    breed, parts = studio.breed, studio.breed.side.parts
    parts.toggle_lock("nose")
    press(studio, "E")
    breed.breed_edit(load(art("head", "horn")), lock=["horn", "background"], vary="head")
    settle(studio)
    assert set(parts.rows) == {"background", "head", "horn"}
    after = ("background", "horn"), ("head",)
    assert (parts.ticked(LOCK), parts.ticked(ONLY)) == after
    press(studio, "Ctrl+Z")
    assert parts.ticked(LOCK) == ("background", "nose")
    press(studio, "Ctrl+Y")
    assert (parts.ticked(LOCK), parts.ticked(ONLY)) == after
    press(studio, "E")
    breed.breed_edit(load(art("head", "horn", "nose")), vary="nose")
    settle(studio)
    steering = resumed(studio, open_studio).breed.side.steering()
    assert (steering.lock, steering.vary) == (after[0], "nose")


def test_locks_that_leave_nothing_to_change_do_not_cost_the_edit(studio, wanted, art):
    for name in ("background", "head"):
        studio.breed.side.parts.toggle_lock(name)
    press(studio, "E")
    studio.breed.breed_edit(edited := load(art("head")))
    settle(studio)
    assert parent_of(studio) == edited
    assert "ignore the locks" in studio.banner.text.text()


def test_an_edited_favourite_is_a_new_one_and_can_be_bred(studio, wanted, art):
    breed, edited = studio.breed, load(art("head", "horn"))
    original = breed.shown()[1]
    press(studio, "Right", "F", "Shift+F", "E")
    breed.keep_edit(edited)
    settle(studio)
    library = breed.controller.library
    assert breed.favourites.list.count() == 2
    assert [library.favourite_genome(each.ref) for each in library.favourites()] == [
        edited,
        original,
    ]
    press(studio, "Home", "E")
    breed.breed_edit(wanted[-1][0], lock=["horn"])
    settle(studio)
    assert (parent_of(studio), breed.side.steering().lock) == (edited, ("horn",))
    assert breed.grid.isVisible()
