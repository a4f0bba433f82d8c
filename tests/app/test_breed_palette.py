"""Choosing a palette in the side panel."""

import threading

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from ovule.app.breed import palette_chooser
from ovule.app.gallery import bundled_seeds
from ovule.core.genome.lookup import paints_in
from ovule.core.palettes import BUILT_IN, hex_of
from support.window import (
    LEFT,
    button_for,
    choose_file,
    choose_from,
    click,
    drop,
    let_go,
    parent_of,
    press,
    settle,
)

SEED = next(path for path in bundled_seeds() if path.stem == "butterfly")
BRAND = "#0b132b", "#f4d35e", "#ee964b"


@pytest.fixture
def chooser(studio):
    drop(studio, SEED)
    studio.breed.side.count.setCurrentText("6 pictures")
    click(button_for(studio, "Palette"))
    return studio.breed.side.palettes


def colours_of(*genomes):
    return {hex_of(paint.rgb) for genome in genomes for paint in paints_in(genome)}


def keeps_to(studio, colours):
    return colours_of(*studio.breed.shown()) <= set(colours)


def paste(field, text):
    window = field.window()
    QApplication.clipboard().setText(text)
    click(field)
    press(window, "Ctrl+A", "Ctrl+V", "Return")


def pick(studio, code):
    field = QApplication.activePopupWidget().findChild(QLineEdit)
    field.selectAll()
    QTest.keyClicks(field, code)
    QTest.keyClick(field, Qt.Key.Key_Return)
    settle(studio)


def test_a_set_shows_at_once_lasts_through_a_restart_and_stays_with_its_session(
    studio, chooser, open_studio
):
    before, parent = studio.breed.shown(), parent_of(studio)
    click(button_for(studio, "Ember"))
    assert keeps_to(studio, BUILT_IN["ember"])
    assert parent_of(studio) == parent
    assert [each.accessibleName() for each in chooser.sets if each.isChecked()] == ["Ember"]
    press(studio, "Ctrl+Z")
    assert studio.breed.shown() == before
    press(studio, "Esc")
    assert chooser.row.isVisible()
    studio.close()

    again = open_studio()
    press(again, "Ctrl+2", "Return")
    assert again.breed.side.palettes.row.colours == BUILT_IN["ember"]
    assert keeps_to(again, BUILT_IN["ember"])
    drop(again, SEED)
    assert again.breed.side.steering().palette == ()


def test_the_last_of_several_quick_clicks_is_what_the_grid_shows(studio, chooser):
    for name in ("Ember", "Neon", "Woodcut"):
        QTest.mouseClick(button_for(studio, name), LEFT)
    settle(studio)
    assert keeps_to(studio, BUILT_IN["woodcut"])


def test_picked_tiles_are_bred_in_the_palette(studio, chooser):
    picked = studio.breed.shown()[2]
    click(studio.breed.grid.tiles[2])
    click(button_for(studio, "Dusk"))
    assert (parent_of(studio), keeps_to(studio, BUILT_IN["dusk"])) == (picked, True)


def test_a_pasted_list_is_taken_and_trying_a_set_does_not_lose_it(studio, chooser):
    parent = parent_of(studio)
    paste(chooser.hex, "0B132B\r\n#f4d35e;  rgb(238, 150, 75)\n")
    assert (chooser.colours, keeps_to(studio, BRAND), parent_of(studio)) == (BRAND, True, parent)
    assert chooser.hex.hasFocus()
    click(button_for(studio, "Neon"))
    click(button_for(studio, "None"))
    assert studio.breed.side.steering().palette == ()
    assert not keeps_to(studio, BUILT_IN["neon"])
    click(button_for(studio, "Your own last palette"))
    assert keeps_to(studio, BRAND)


def test_done_takes_what_was_typed_and_escape_does_not(studio, chooser):
    QTest.keyClicks(chooser.hex, "teal gold")
    press(studio, "Esc", "Shift+P")
    assert (chooser.colours, chooser.hex.text()) == ((), "")
    QTest.keyClicks(chooser.hex, "teal gold")
    click(button_for(studio, "Done"))
    assert (chooser.colours, chooser.isVisible()) == (("#008080", "#ffd700"), False)
    assert studio.breed.grid.focused_tile.hasFocus()


def test_colours_are_added_changed_and_removed_with_the_picker(studio, chooser):
    before = studio.breed.shown()
    for code in BRAND:
        click(button_for(studio, "Add a colour"))
        pick(studio, code)
        assert (studio.breed.shown() == before) == (code == BRAND[0])
    assert chooser.colours == BRAND
    click(button_for(studio, "Colour 2"))
    pick(studio, "#ffffff")
    click(button_for(studio, "Colour 1"))
    choose_from(QApplication.activePopupWidget(), "Remove")
    assert chooser.colours == ("#ffffff", BRAND[2])
    assert keeps_to(studio, chooser.colours)


def test_the_parent_gives_its_colours(studio, chooser):
    click(button_for(studio, "Parent's"))
    assert len(chooser.colours) > 2
    assert set(chooser.colours) <= colours_of(parent_of(studio))


def test_files_come_by_dialog_or_drop_and_are_read_in_the_background(
    studio, chooser, tmp_path, monkeypatch
):
    threads, read = [], palette_chooser.read_palette
    monkeypatch.setattr(
        palette_chooser,
        "read_palette",
        lambda path: threads.append(threading.current_thread()) or read(path),
    )
    (tmp_path / "a.gpl").write_text("GIMP Palette\n255 0 0 red\n0 0 255 blue\n")
    (tmp_path / "b.hex").write_text("\n".join(each[1:] for each in BRAND))
    picture = Image.new("RGB", (40, 40), "#102030")
    picture.paste("#ffeedd", (0, 0, 20, 40))
    picture.save(tmp_path / "c.png")
    click(button_for(studio, "From a file…"))
    choose_file(studio, tmp_path / "a.gpl")
    assert chooser.colours == ("#ff0000", "#0000ff")
    let_go(chooser, tmp_path / "b.hex")
    settle(studio)
    assert chooser.colours == BRAND
    click(button_for(studio, "Done"))
    let_go(chooser.row, tmp_path / "c.png")
    settle(studio)
    assert keeps_to(studio, ["#102030", "#ffeedd"])
    assert studio.windowTitle() == "butterfly – Ovule"
    assert (len(threads), threading.main_thread() in threads) == (3, False)


def test_what_is_bad_gets_one_line_and_changes_nothing(studio, chooser, tmp_path):
    def refused(words):
        assert chooser.note.isVisible()
        assert words in chooser.note.text()
        assert "\n" not in chooser.note.text()
        assert (studio.breed.side.steering().palette, studio.breed.shown()) == (("#000000",), grid)

    paste(chooser.hex, "black")
    grid = studio.breed.shown()
    paste(chooser.hex, "#0b132b <b>rouge")
    refused("'<b>rouge' is not a colour")
    paste(chooser.hex, " , ")
    refused("the palette is empty")
    click(button_for(studio, "Colour 1"))
    pick(studio, "#12")
    refused("#12")
    click(button_for(studio, "Colour 1"))
    choose_from(QApplication.activePopupWidget(), "Remove")
    refused("the palette is empty")
    for name in ("bad.gpl", "bad.png", "bad.txt"):
        click(button_for(studio, "Done"))
        (tmp_path / name).write_text("nothing of the kind")
        let_go(chooser.row, tmp_path / name)
        settle(studio)
        refused(name)


def test_random_networks_say_how_to_see_it_and_paper_mode_sets_it_aside(studio):
    press(studio, "Ctrl+R", "Shift+P")
    chooser, before = studio.breed.side.palettes, studio.breed.shown()
    click(button_for(studio, "Ember"))
    assert studio.breed.shown() == before
    assert chooser.note.text() == "Breed a picture to see these colours."
    press(studio, "Return", "Esc")
    assert keeps_to(studio, BUILT_IN["ember"])
    click(button_for(studio, "More"))
    click(button_for(studio, "Paper mode"), QPoint(8, 8))
    press(studio, "Shift+P")
    assert (chooser.row.isEnabled(), chooser.isVisible()) == (False, False)
