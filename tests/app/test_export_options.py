import re
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from ovule.app.widgets.exporting import Exporter, Subject
from ovule.app.widgets.exporting.queue import ExportQueue
from ovule.core import load, render
from ovule.core.animation import sway
from ovule.core.files import animations
from ovule.core.rendering import View
from support.exporting import (
    choose_entry,
    dialog_after,
    finish,
    offered,
    open_dialog,
    select,
    tick,
    type_into,
    unfolded,
)
from support.window import button_for, choose_file, click, drag, drop, parent_of, press, settle

DISC = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
<title>a/b &lt;i&gt;</title><rect width="100" height="100" fill="#102040"/>
<circle id="sun" cx="50" cy="50" r="30" fill="#f0c020"/>
<circle id="moon" cx="60" cy="45" r="8" fill="#20a0f0"><title>&lt;b&gt;&amp;eye/..</title></circle>
</svg>"""


@pytest.fixture
def disc(studio, tmp_path_factory):
    (path := tmp_path_factory.mktemp("seed") / "disc.svg").write_text(DISC)
    drop(studio, path)
    return parent_of(studio)


@pytest.fixture
def network(studio):
    drop(studio, Path(__file__).parents[1] / "fixtures/genomes-1/network-60.png")
    return parent_of(studio)


def pixels_of(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4).astype(int)


def saved(path):
    return np.asarray(Image.open(path)).astype(int)


def test_enter_alone_gives_a_png(studio, disc, tmp_path):
    dialog = dialog_after(studio, "Ctrl+E")
    assert not dialog.background.transparent.isVisible()
    QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
    settle(studio)
    choose_file(studio, tmp_path / "plain")
    assert np.array_equal(saved(tmp_path / "plain.png"), render(disc, 2048, 2))


def test_a_sticker_shows_on_a_chequerboard_and_is_saved_clear(studio, disc, tmp_path):
    dialog = unfolded(studio)
    tick(dialog.background.transparent)
    corner = pixels_of(dialog.preview.grab().toImage())[8:40, 8:40]
    assert len(np.unique(corner[..., 0])) == 2
    assert corner.min() > 200
    finish(studio, tmp_path / "a")
    assert np.array_equal(saved(tmp_path / "a.png"), render(disc, 200, 2, transparent=True))


def test_the_fold_is_remembered_only_if_it_stays_open(studio, disc, tmp_path):
    tick(unfolded(studio).background.transparent)
    finish(studio, tmp_path / "a")
    dialog = dialog_after(studio, "Ctrl+E")
    assert dialog.background.transparent.isVisible()
    assert dialog.options().transparent
    click(button_for(dialog, "More"))
    finish(studio, tmp_path / "b")
    dialog_after(studio, "Ctrl+E")
    finish(studio, tmp_path / "c")
    assert Image.open(tmp_path / "c.png").mode == "RGB"


def test_one_part_or_every_layer_whatever_their_names(studio, disc, tmp_path):
    (name,) = [part.name for part in disc.parts if "eye" in part.name or part.name == "moon"]
    select(unfolded(studio).background.parts, f"Only {name}")
    finish(studio, tmp_path / "eye")
    assert np.array_equal(saved(tmp_path / "eye.png"), render(disc, 200, 2, part=name))
    for _ in range(2):
        select(dialog_after(studio, "Ctrl+E").background.parts, "Each as a layer, in a folder")
        finish(studio, tmp_path)
    folders = [each for each in tmp_path.iterdir() if each.is_dir()]
    assert len(folders) == 2
    layers = [Image.open(each).convert("RGBA") for each in sorted(folders[0].iterdir())]
    whole = Image.alpha_composite(Image.alpha_composite(*layers[:2]), layers[2])
    assert np.abs(np.asarray(whole)[..., :3] - render(disc, 200, 2).astype(int)).max() <= 2


def test_a_network_has_the_clicked_colour_keyed_out(studio, network, tmp_path):
    dialog = unfolded(studio, width=380)
    assert "no background to remove" in dialog.background.note.text()
    tick(dialog.background.transparent)
    assert "SVG" not in offered(dialog.format)
    y, x = np.argwhere(pixels_of(dialog.preview.image)[5:-5, 5:-5, 3] == 255)[0] + 5
    click(dialog.preview, QPoint(x, y))
    assert dialog.background.chip.colour.getRgb()[:3] == tuple(render(network, 380, 2)[y, x])
    finish(studio, tmp_path / "a")
    assert saved(tmp_path / "a.png")[y, x, 3] == 0


def test_an_outline_is_saved_at_its_real_size(studio, disc, tmp_path):
    dialog = unfolded(studio)
    assert not dialog.background.outline.isEnabled()
    select(dialog.format, "SVG")
    tick(dialog.background.outline)
    assert offered(dialog.format) == ["SVG", "PDF"]
    select(dialog.sheet.units, "centimetres")
    type_into(dialog.sheet.across, 8)
    settle(studio)
    assert "about 4.8 × 4.8 cm" in dialog.summary.text()
    finish(studio, tmp_path / "cut")
    root = ElementTree.parse(tmp_path / "cut.svg").getroot()
    assert (root.get("width"), root.get("height")) == ("80mm", "80mm")
    assert len(re.findall("<path", (tmp_path / "cut.svg").read_text())) == 1


@pytest.mark.parametrize(("repeat", "width"), [("straight", 126), ("half-drop", 252)])
def test_a_tile_is_previewed_three_by_three(studio, disc, tmp_path, repeat, width):
    dialog = unfolded(studio, width=126)
    select(dialog.background.repeat, f"Seamless, {repeat}")
    yellow = pixels_of(dialog.preview.image)[..., 0] > 200
    drop_by = 63 * (repeat == "half-drop")
    assert all(yellow[y, x] for y, x in [(190, 190), (63, 190), (190 + drop_by, 63)])
    assert not yellow[253 + drop_by, 63]
    finish(studio, tmp_path / "tile")
    assert Image.open(tmp_path / "tile.png").size == (width, 126)


def test_the_file_is_framed_as_the_preview_was_dragged_and_zoomed(studio, disc, tmp_path):
    dialog = unfolded(studio, width=380)
    QTest.keyClicks(dialog.preview, "+")
    assert dialog.framing.zoom.value() == 125
    type_into(dialog.framing.zoom, 200)
    drag(dialog.preview, QPoint(100, 100), QPoint(195, 62))
    settle(studio)
    shown = pixels_of(dialog.preview.image)[..., :3]
    finish(studio, tmp_path / "a")
    assert np.abs(saved(tmp_path / "a.png") - shown).max() <= 1
    assert np.abs(shown - render(disc, 380, 2, View(-0.25, 0.1, 2))).max() <= 1


def test_a_margin_on_paper_keeps_its_width(studio, disc, tmp_path):
    dialog = unfolded(studio)
    select(dialog.sheet.preset, "A4")
    select(dialog.sheet.units, "centimetres")
    assert (dialog.sheet.across.value(), dialog.sheet.down.value()) == (21, 29.7)
    type_into(dialog.framing.margin, 2.54)
    select(dialog.sheet.units, "inches")
    assert dialog.framing.margin.value() == 1
    type_into(dialog.sheet.resolution, 50)
    finish(studio, tmp_path / "a")
    yellow = saved(tmp_path / "a.png")[..., 0] > 128
    assert yellow.shape == (585, 413)
    assert yellow.sum(axis=1).max() == pytest.approx(0.6 * (413 - 100), abs=1.5)


@pytest.mark.parametrize("subject", ["disc", "network"])
def test_whatever_can_be_chosen_can_be_written(studio, subject, request, tmp_path):
    request.getfixturevalue(subject)
    dialog, rng = unfolded(studio, width=16), Random(1)
    fields, seen = dialog.background, set()
    for _ in range(150):
        QTest.keyClick(rng.choice([fields.transparent, fields.outline]), rng.choice("  x"))
        box = rng.choice([fields.parts, dialog.format, dialog.format])
        QTest.keyClick(box, rng.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        if (state := (dialog.suffix, dialog.options(), fields.wants_layers)) not in seen:
            seen.add(state)
            if fields.wants_layers or dialog.suffix not in (".svg", ".pdf"):
                dialog.writer()(tmp_path / f"{len(seen)}{dialog.suffix}", lambda _: None)
            dialog.options().check(dialog.suffix)
    assert len(seen) > 5
    dialog.reject()


def test_a_set_is_written_whole_and_replaces_only_when_told(studio, disc, tmp_path):
    assert not studio.breed.sets.entries[0].isEnabled()
    for index in (1, 4):
        click(studio.breed.grid.tiles[index])
    picked = [each.genome for each in studio.breed.grid.picked()]
    dialog = unfolded(studio, "Shift+E", 380)
    tick(dialog.background.transparent)
    click(button_for(dialog, "Next"))
    second = render(picked[1], 380, 2, transparent=True)
    assert np.array_equal(pixels_of(dialog.preview.image)[..., 3], second[..., 3])
    finish(studio, tmp_path)
    files = sorted(tmp_path.iterdir())
    assert [load(each) for each in files] == picked
    assert np.array_equal(saved(files[1]), second)

    files[0].write_text("precious")
    for answer, count, is_kept in (
        ("Cancel", 2, True),
        ("Keep both", 4, True),
        ("Replace", 4, False),
    ):
        dialog_after(studio, "Shift+E")
        finish(studio, tmp_path)
        (box,) = [each for each in studio.findChildren(QMessageBox) if each.isVisible()]
        click(button_for(box, answer))
        studio.activateWindow()
        settle(studio)
        assert len([*tmp_path.iterdir()]) == count
        assert (files[0].read_bytes() == b"precious") == is_kept


def test_a_cancelled_set_leaves_no_file(studio, disc, tmp_path, qtbot):
    for tile in studio.breed.grid.tiles[:8]:
        click(tile)
    select(dialog_after(studio, "Shift+E").sheet.preset, "Its own shape, large")
    click(button_for(open_dialog(studio), "Export…"))
    (chooser,) = [each for each in studio.findChildren(QFileDialog) if each.isVisible()]
    chooser.focusWidget().setText(str(tmp_path))
    chooser.accept()
    queue = ExportQueue.of(studio.breed)
    qtbot.waitUntil(lambda: queue.isVisible() and queue.bar.value() > 130, timeout=60_000)
    click(button_for(queue, "Cancel"))
    assert studio.banner.text.text().startswith("Cancelled")
    assert not [*tmp_path.iterdir()]


def test_all_favourites_go_out_together(studio, disc, tmp_path):
    choose_entry(studio, "all favourites")
    assert "no favourites" in studio.banner.text.text()
    press(studio, "Shift+F")
    assert not button_for(studio, "Export all…").isEnabled()
    press(studio, "G", "F", "Right", "F", "Shift+F")
    click(button_for(studio, "Export all…"))
    type_into(open_dialog(studio).sheet.across, 50)
    finish(studio, tmp_path)
    assert [load(each) for each in sorted(tmp_path.iterdir())] == [disc, studio.breed.shown()[1]]


def test_a_loop_is_saved_as_it_plays(studio, disc, tmp_path):
    dialog = unfolded(studio, "Ctrl+Shift+E", 380)
    type_into(dialog.frames, 4)
    QTest.keyClick(dialog.amount, Qt.Key.Key_End)
    tick(dialog.background.transparent)
    assert "MP4" not in offered(dialog.format)
    select(dialog.format, "WebP")
    type_into(dialog.framing.zoom, 150)
    settle(studio)
    played = [pixels_of(image)[..., 3] for _, (image, _) in dialog.played]
    finish(studio, tmp_path / "loop")
    film = Image.open(tmp_path / "loop.webp")
    for number, (shown, genome) in enumerate(zip(played, sway(disc, 4, 2), strict=True)):
        film.seek(number)
        assert np.array_equal(np.asarray(film)[..., 3], shown)
        wanted = render(genome, 380, 2, View(zoom=1.5), transparent=True)
        assert np.abs(shown - wanted[..., 3]).max() <= 1


def test_a_morph_with_no_background_is_keyed_instead(studio, disc, network, tmp_path):
    subject = Subject("Both", disc, picked=[disc, network])
    Exporter(studio.breed, lambda use: use(subject)).entries[1].trigger()
    settle(studio)
    dialog = open_dialog(studio)
    type_into(dialog.frames, 4)
    click(button_for(dialog, "More"))
    tick(dialog.background.transparent)
    assert "morph has no background" in dialog.background.note.text()
    finish(studio, tmp_path / "a")
    assert Image.open(tmp_path / "a.gif").convert("RGBA").getpixel((0, 0))[3] == 0


def test_without_its_extra_mp4_says_how_to_get_it(studio, disc, monkeypatch):
    monkeypatch.setattr(animations, "find_spec", lambda _: None)
    dialog = dialog_after(studio, "Ctrl+Shift+E")
    select(dialog.format, "MP4")
    assert "pip install" in dialog.summary.text()
    QTest.keyClick(dialog.format, Qt.Key.Key_Return)
    assert dialog.isVisible()
    assert not dialog.export.isEnabled()
    dialog.reject()


@pytest.mark.parametrize("moves", [False, True])
def test_a_shader_moves_if_asked(studio, disc, tmp_path, moves):
    choose_entry(studio, "shader")
    if moves:
        tick(open_dialog(studio).moves)
    finish(studio, tmp_path / "a")
    assert ("iTime" in (tmp_path / "a.glsl").read_text()) == moves


@pytest.mark.parametrize("entry", ["Export picture", "animation", "shader"])
def test_every_field_goes_with_its_dialog(studio, disc, entry):
    before = set(QApplication.topLevelWidgets())
    choose_entry(studio, entry)
    assert all(each.parent() for each in set(QApplication.topLevelWidgets()) - before)
    open_dialog(studio).reject()


def test_the_grid_shows_children_as_repeats(studio, disc):
    grid = studio.breed.grid

    def shift():
        """How unlike the first tile is to itself, a third further on."""
        pixels = pixels_of(grid.tiles[0].image.scaled(120, 120))
        return np.abs(pixels[:, 40:] - pixels[:, :-40]).mean()

    before, plain = studio.breed.shown(), shift()
    press(studio, "Shift+T")
    assert studio.breed.shown() == before
    assert shift() < plain / 3
    press(studio, "Shift+H")
    assert shift() > plain / 3
    press(studio, "Shift+H", "Shift+T")
    assert shift() == plain
