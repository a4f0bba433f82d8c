import threading

from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from ovule.core import load
from ovule.core.library import orders
from support.window import (
    button_for,
    choose_file,
    click,
    double_click,
    drop,
    parent_of,
    press,
    settle,
)


def shown(studio):
    return [tile.image for tile in studio.breed.grid.tiles]


def start(studio):
    click(studio.gallery.cards[1])
    return shown(studio)


def test_a_seed_a_click_and_enter_give_a_second_generation(studio):
    first = start(studio)
    assert studio.windowTitle() == "body – Ovule"
    click(studio.breed.grid.tiles[3])
    press(studio, "Return")
    second = shown(studio)
    assert len(second) == 24
    assert not any(image.isNull() or image in first for image in second)
    press(studio, "Ctrl+Z")
    assert shown(studio) == first
    press(studio, "Ctrl+Shift+Z")
    assert shown(studio) == second


def test_arrows_and_space_pick_several_parents(studio):
    start(studio)
    grid = studio.breed.grid
    press(studio, "Space", "Right", "Space", "Space", "Down", "Space")
    assert [i for i, tile in enumerate(grid.tiles) if tile.isChecked()] == [0, grid.columns + 1]


def test_a_double_click_breeds_off_the_interface_thread(studio, monkeypatch):
    first, threads, breed = start(studio), [], orders.one_by_one

    def spy(*args, **options):
        threads.append(threading.current_thread())
        return breed(*args, **options)

    monkeypatch.setattr(orders, "one_by_one", spy)
    double_click(studio.breed.grid.tiles[5])
    assert shown(studio) != first
    assert threads != [] and threading.main_thread() not in threads  # noqa: PT018


def test_a_bad_file_gets_a_message_and_the_window_keeps_what_it_had(studio, tmp_path):
    before = start(studio)
    (tmp_path / "&lt;bad.json").write_text("{")
    drop(studio, tmp_path / "&lt;bad.json")
    assert "&lt;bad.json: the file is damaged" in studio.banner.text.text()
    assert shown(studio) == before


def test_a_saved_genome_can_be_opened(studio, tmp_path):
    start(studio)
    press(studio, "Ctrl+S")
    choose_file(studio, tmp_path / "mine")
    assert load(tmp_path / "mine.json").colour == "grey"
    press(studio, "Ctrl+O")
    choose_file(studio, tmp_path / "mine.json")
    assert studio.windowTitle() == "mine – Ovule"


def test_random_networks_fill_the_grid(studio):
    press(studio, "Ctrl+R")
    assert len({image.pixel(9, 30) for image in shown(studio)}) > 10


def test_pins_and_rerolls_change_only_what_they_should_and_can_be_undone(studio):
    start(studio)
    panel, tile = studio.breed, studio.breed.grid.tiles[2]
    first = panel.shown()
    click(tile, tile.badges()[panel.commands.tile.pin].center().toPoint())
    assert not tile.isChecked()
    press(studio, "Right", "R")
    assert [i for i, genome in enumerate(panel.shown()) if genome != first[i]] == [3]
    for key in ("Shift+R", "Return"):
        press(studio, key)
        assert [i for i, genome in enumerate(panel.shown()) if genome == first[i]] == [2]
    press(studio, *["Ctrl+Z"] * 3)
    assert (panel.shown(), panel.grid.pinned()) == (first, [panel.grid.pictures[2]])


def test_enter_twice_at_once_breeds_one_generation_from_the_focused_tile(studio):
    start(studio)
    press(studio, "Right")
    chosen = studio.breed.shown()[1]
    for _ in range(2):
        QTest.keyClick(studio.focusWidget(), Qt.Key.Key_Return)
    settle(studio)
    assert len(studio.breed.controller.snapshot.session.steps) == 2
    assert parent_of(studio) == chosen


def test_a_click_on_the_parent_locks_that_part(studio):
    start(studio)
    side = studio.breed.side
    click(side.portrait, side.portrait.picture_box().topLeft().toPoint() + QPoint(5, 5))
    assert side.steering().lock == ("background",)
    press(studio, "Return")
    assert side.steering().lock == ("background",)
    press(studio, "Ctrl+R", "Return")
    assert side.steering().lock == ()
    assert studio.banner.notice is None


def test_add_colour_is_offered_for_grey_parents(studio):
    start(studio)
    click(button_for(studio, "Add colour"))
    assert all(genome.colour != "grey" for genome in studio.breed.shown())


def test_a_grey_drawing_gains_colour_unless_it_is_kept_grey(studio):
    start(studio)
    assert {genome.colour for genome in studio.breed.shown()} == {"grey", "rgb"}
    click(button_for(studio, "Keep grey"))
    press(studio, "Shift+R")
    assert {genome.colour for genome in studio.breed.shown()} == {"grey"}


def test_an_adopted_genome_joins_the_lineage(studio):
    start(studio)
    seed, original, lineage = parent_of(studio), studio.breed.shown()[1], []
    edited = replace(original, aspect=1.5)
    press(studio, "Right", "I", "Esc")
    studio.breed.edits.breed(edited)
    settle(studio)
    press(studio, "Left")
    studio.breed.current.use(lambda current: lineage.extend(current.lineage()))
    settle(studio)
    assert lineage == [seed, original, edited, studio.breed.shown()[0]]


def test_keep_symmetry_says_when_the_parent_has_none(studio, tmp_path):
    start(studio)
    note = studio.breed.side.no_symmetry
    assert not note.isVisible()
    (tmp_path / "lopsided.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
        '<circle cx="25" cy="30" r="20"/><circle cx="70" cy="55" r="9" fill="teal"/></svg>'
    )
    drop(studio, tmp_path / "lopsided.svg")
    assert (note.isVisible(), note.text()) == (True, "This parent has no symmetry to keep")
