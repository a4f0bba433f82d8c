import threading

from PIL import Image

from ovule.app.breed import panel
from ovule.core import load
from support.window import choose_file, click, double_click, drop, press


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
    first, threads, breed = start(studio), [], panel.breed
    monkeypatch.setattr(
        panel, "breed", lambda *args: threads.append(threading.current_thread()) or breed(*args)
    )
    double_click(studio.breed.grid.tiles[5])
    assert shown(studio) != first
    assert threads != [] and threading.main_thread() not in threads  # noqa: PT018


def test_a_bad_file_gets_a_message_and_the_window_keeps_what_it_had(studio, tmp_path):
    before = start(studio)
    (tmp_path / "<b>bad.json").write_text("{")
    drop(studio, tmp_path / "<b>bad.json")
    assert "<b>bad.json: the file is damaged" in studio.banner.text.text()
    assert shown(studio) == before


def test_a_saved_genome_and_picture_can_be_opened(studio, tmp_path):
    start(studio)
    press(studio, "Ctrl+S")
    choose_file(studio, tmp_path / "mine")
    assert load(tmp_path / "mine.json").colour == "grey"
    press(studio, "Ctrl+E")
    choose_file(studio, tmp_path / "mine")
    assert Image.open(tmp_path / "mine.png").size == (2048, 2048)
    press(studio, "Ctrl+O")
    choose_file(studio, tmp_path / "mine.json")
    assert studio.windowTitle() == "mine – Ovule"


def test_random_networks_fill_the_grid(studio):
    press(studio, "Ctrl+R")
    assert len({image.pixel(9, 30) for image in shown(studio)}) > 10
