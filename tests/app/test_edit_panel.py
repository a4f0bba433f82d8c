"""Editing a bred picture, through real clicks and keys. Results are read from rendered pixels."""

import threading
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QToolButton

from ovule.app.gallery import bundled_seeds
from ovule.app.widgets.colour_picker import ColourField
from ovule.app.widgets.images import to_image
from ovule.app.widgets.progressive import view_of
from ovule.core import breed, edit, load, random_genomes, render, save
from ovule.core.edit.patterns import patterns_of
from ovule.core.rendering import View
from support.artist import Artist
from support.genomes import random_genome
from support.window import (
    LEFT,
    NO_KEYS,
    button_for,
    choose_from,
    click,
    double_click,
    drag,
    drop,
    parent_of,
    press,
    settle,
)

SIDE = 200
DOLL = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="-100 -100 200 200">
<rect x="-100" y="-100" width="200" height="200" fill="#204060"/>
<ellipse id="body" cx="0" cy="40" rx="20" ry="35" fill="#e08020"/>
<ellipse id="head" cx="0" cy="-45" rx="34" ry="24" fill="#f0e0c0"/>
<ellipse id="eye" cx="14" cy="-45" rx="6" ry="6" fill="#101010" data-mirror="x"/>
<ellipse id="wing" cx="55" cy="20" rx="22" ry="10" fill="#30c090" data-mirror="x"/>
<ellipse id="ball" cx="70" cy="-70" rx="12" ry="10" fill="#c03060"/>
</svg>"""


class Retoucher(Artist):
    """Opens the current picture in Edit, and works in page units."""

    def __init__(self, studio):
        click(button_for(studio, "Edit"))
        self.studio, self.panel, self.canvas = studio, studio.editor, studio.editor.canvas
        self.original = self.genome

    @property
    def genome(self):
        return self.panel.document.state.genome

    @property
    def steps(self):
        return self.panel.document.history.index()

    @property
    def names(self):
        return {part.name for part in self.genome.parts}

    def colour(self, x, y):
        return colour_at(self.genome, x, y)

    def pixels(self, name):
        """The places, in page units, where a part shows."""
        rows, columns = np.nonzero(render(self.genome, SIDE, part=name)[..., 3] > 127)
        return (np.column_stack([columns, rows]) + 0.5) / SIDE * 2 - 1

    def middle(self, name):
        return self.pixels(name).mean(axis=0)

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        settle(self.studio)

    def set_ground(self, text):
        menu = self.panel.fields.ground.menu()
        menu.popup(QPoint())  # The button's own opening would not return until it closed.
        self.type(menu.findChild(QLineEdit), text)
        self.studio.activateWindow()
        settle(self.studio)


def colour_at(genome, x, y):
    return QColor(*render(genome, 1, view=View(x, y))[0, 0].tolist()).name()


def near(*point):
    return pytest.approx(point, abs=0.02)


def opened(studio, path, genome=None):
    if genome:
        save(genome, path)
    studio.breed.side.count.setCurrentText("6 pictures")
    drop(studio, path)
    return Retoucher(studio)


@pytest.fixture
def doll_file(tmp_path):
    (path := tmp_path / "doll.svg").write_text(DOLL)
    return path


@pytest.fixture
def doll(studio, doll_file):
    return opened(studio, doll_file)


@pytest.fixture
def patterned(studio, doll_file):
    """The doll with a pattern on its body, and the name of that pattern."""
    children = breed([load(doll_file)], 24, vary="body", seed=1)
    genome = next(each for each in children if len(patterns_of(each, "body")) == 1)
    hand = opened(studio, doll_file.with_suffix(".json"), genome)
    hand.click(*hand.middle("body"))
    return hand, patterns_of(genome, "body")[0].pattern


@pytest.fixture
def network(studio, tmp_path):
    (genome,) = random_genomes(1, seed=3)
    return opened(studio, tmp_path / "network.json", genome)


def test_breed_drag_a_part_draw_a_horn_set_a_black_ground_breed_on_and_undo_it_all(studio):
    click(studio.gallery.cards[[path.stem for path in bundled_seeds()].index("insect")])
    seed = parent_of(studio)
    for _ in range(2):
        double_click(studio.breed.grid.tiles[1])
    bred, brood, session = (
        parent_of(studio),
        studio.breed.shown(),
        studio.breed.controller.snapshot.session,
    )
    hand = Retoucher(studio)
    assert hand.genome == bred != seed

    x, y = hand.middle("head")
    top = hand.pixels("head")[:, 1].min()
    hand.drag(x, y, x, y - 0.1)
    assert hand.pixels("head")[:, 1].min() == pytest.approx(top - 0.1, abs=0.02)
    known = hand.names
    press(studio, "P")
    for corner in ((x - 0.05, y - 0.12), (x, y - 0.3), (x + 0.05, y - 0.12), (x - 0.05, y - 0.12)):
        hand.click(*corner)
    (horn,) = hand.names - known
    assert hand.middle(horn) == near(x, y - 0.18)
    hand.set_ground("#000")
    assert {hand.colour(x, y) for x in (-0.97, 0.97) for y in (-0.97, 0.97)} == {"#000000"}
    edited = hand.genome
    assert hand.steps == 3
    press(studio, *["Ctrl+Z"] * 3)
    assert hand.genome == bred
    press(studio, *["Ctrl+Shift+Z"] * 3)

    click(button_for(studio, "Breed this"))
    assert studio.breed.isVisible()
    assert parent_of(studio) == edited
    assert studio.breed.controller.snapshot.session is session
    assert all(horn in {part.name for part in child.parts} for child in studio.breed.shown())
    double_click(studio.breed.grid.tiles[0])
    press(studio, "Ctrl+Z", "Ctrl+Z")
    assert (parent_of(studio), studio.breed.shown()) == (bred, brood)
    press(studio, "Ctrl+Z", "Ctrl+Z")
    assert parent_of(studio) == seed


def test_a_drag_shows_as_it_goes_takes_along_what_is_attached_and_ends_sharp(studio, doll):
    seen = []

    def look():
        settle(studio)
        seen.append(doll.canvas.grab().toImage().pixelColor(doll.at(-0.5, -0.52)).name())

    doll.drag(0, -0.58, -0.3, -0.58, midway=look)
    assert seen == ["#f0e0c0"]
    assert (doll.middle("head"), doll.middle("eye")) == (near(-0.3, -0.45), near(-0.3, -0.45))
    assert doll.middle("body") == near(0, 0.4)
    image, place = doll.canvas.rendering.layer
    size = doll.canvas.transform().mapRect(place).size().toSize().toTuple()
    assert image == to_image(render(doll.genome, size, 3, view_of(place)))
    assert doll.steps == 1


def test_any_copy_follows_the_hand_and_gets_the_handles(doll):
    doll.drag(-0.55, 0.2, -0.7, 0.5)
    assert doll.colour(-0.7, 0.5) == doll.colour(0.7, 0.5) == "#30c090"
    assert next(each.at for each in doll.canvas.handles if each.kind == "move") == near(-0.7, 0.5)
    doll.grab("turn", -0.2, 0.5)
    assert doll.colour(-0.7, 0.68) == doll.colour(0.7, 0.68) == "#30c090"


def test_resizing_keeps_the_far_side_and_the_arrows_nudge(studio, doll):
    doll.click(0.7, -0.7)
    leftmost = min(
        (each for each in doll.canvas.handles if each.kind == "size"),
        key=lambda each: (round(each.at[0], 2), abs(each.at[1] + 0.7)),
    )
    doll.drag(*leftmost.at, 0.42, -0.7)
    across = doll.pixels("ball")[:, 0]
    assert (across.min(), across.max()) == near(0.42, 0.82)
    press(studio, "Shift+Down", "Shift+Down")
    assert doll.middle("ball") == near(0.62, -0.6)


def test_escape_abandons_a_drag_then_drops_the_selection_then_leaves(studio, doll):
    doll.drag(0, 0.4, 0.4, 0.7, midway=lambda: (settle(studio), press(studio, "Esc")))
    assert (doll.genome, doll.steps, doll.panel.document.selection) == (doll.original, 0, {"body"})
    press(studio, "Esc")
    assert doll.panel.isVisible()
    assert not doll.canvas.handles
    brood = studio.breed.shown()
    press(studio, "Esc")
    assert studio.breed.isVisible()
    assert studio.breed.shown() == brood


def test_several_parts_move_together_and_attached_ones_only_once(doll):
    doll.drag(-0.5, -0.9, 0.95, -0.15)
    assert doll.panel.document.selection == {"head", "eye", "ball"}
    doll.drag(0, -0.6, 0, -0.5)
    assert (doll.middle("eye"), doll.middle("ball")) == (near(0, -0.35), near(0.7, -0.6))
    doll.add_to_selection(0.7, -0.6)
    settle(doll.studio)
    assert doll.panel.document.selection == {"head", "eye"}


def test_reorder_duplicate_and_delete(studio, doll):
    doll.click(0.14, -0.45)
    press(studio, "Ctrl+Down")
    assert doll.colour(0.14, -0.45) == "#f0e0c0"
    press(studio, "Ctrl+Up")
    assert doll.colour(0.14, -0.45) == "#101010"
    parts = doll.panel.parts
    click(parts.viewport(), parts.visualItemRect(parts.rows["ball"]).center())
    known = doll.names
    press(studio, "Ctrl+D")
    (twin,) = doll.names - known
    assert doll.panel.document.selection == {twin}
    assert twin in parts.rows
    doll.click(0, -0.6)
    press(studio, "Del")
    assert doll.names == known - {"head", "eye"} | {twin}
    assert doll.colour(0.14, -0.45) == "#204060"


def test_mirror_row_and_ring(studio, doll):
    fields = doll.panel.fields
    doll.click(0.7, -0.7)
    press(studio, "M")
    assert doll.colour(-0.7, -0.7) == "#c03060"
    assert fields.mirror.currentText() == "Left–right"
    press(studio, "M")
    one = len(doll.pixels("ball"))
    doll.type(fields.ring, "4")
    assert {doll.colour(x, y) for x in (-0.7, 0.7) for y in (-0.7, 0.7)} == {"#c03060"}
    click(button_for(studio, "Radial"))
    assert len(doll.pixels("ball")) == pytest.approx(one, rel=0.05)
    doll.type(fields.row, "2")
    assert len(doll.pixels("ball")) == pytest.approx(2 * one, rel=0.05)
    assert doll.panel.commands.repeat.isChecked()


def test_each_tool_draws_a_new_part_on_top(studio, doll):
    for key in "BEUYS":
        press(studio, key)
        doll.drag(-0.15, 0.3, 0.15, 0.6)
        (new,) = doll.panel.document.selection
        assert doll.colour(0, 0.45) == "#ffffff"
        assert doll.middle(new) == pytest.approx((0, 0.45), abs=0.03)
        assert doll.steps == 1
        press(studio, "Ctrl+Z")


def test_a_clicked_colour_changes_by_hex_by_chip_and_by_a_drag_in_the_picker(studio, doll):
    picker = doll.panel.look.picker
    doll.click(-0.55, 0.2)
    assert picker.hex.text() == "#30c090"
    doll.type(picker.hex, "ff8800")
    assert doll.colour(0.55, 0.2) == "#ff8800"
    click(button_for(studio, "#2f9df4"))
    assert doll.colour(0.55, 0.2) == "#2f9df4"
    drag(picker.field, QPoint(100, 50), QPoint(-20, -20), midway=lambda: press(studio, "Esc"))
    assert doll.colour(0.55, 0.2) == picker.hex.text() == "#2f9df4"
    drag(picker.field, QPoint(100, 50), QPoint(-20, -20))
    assert (doll.colour(0.55, 0.2), doll.colour(0, 0.4), doll.steps) == ("#ffffff", "#e08020", 3)


def test_a_bad_colour_or_too_many_copies_gets_one_line_and_changes_nothing(studio, doll):
    doll.click(0.55, 0.2)
    doll.type(doll.panel.look.picker.hex, "#12xyz")
    assert studio.banner.notice.text.startswith("'#12xyz' is not a colour")
    assert doll.panel.look.picker.hex.text() == "#30c090"
    studio.banner.dismiss()
    doll.type(doll.panel.fields.ring, str(int(doll.panel.fields.ring.maximum())))
    assert studio.banner.notice.is_problem
    assert "\n" not in studio.banner.notice.text
    assert (doll.genome, doll.steps, doll.panel.fields.ring.value()) == (doll.original, 0, 1)


def test_a_pattern_is_listed_by_name_weakened_and_removed(studio, patterned):
    hand, pattern = patterned
    row = hand.panel.look.patterns[pattern]
    assert [name for name, each in hand.panel.look.patterns.items() if each.isVisible()] == [
        pattern
    ]
    strong = render(hand.genome, SIDE).astype(int)
    knob = QPoint(7 + round((row.strength.width() - 14) * row.strength.value() / 100), 10)
    drag(row.strength, knob, knob / 2, midway=lambda: press(studio, "Esc"))
    assert hand.steps == 0
    drag(row.strength, knob, knob / 2)
    weak = render(hand.genome, SIDE).astype(int)
    click(row.remove)
    plain = render(hand.genome, SIDE).astype(int)
    assert abs(weak - plain).sum() / abs(strong - plain).sum() == pytest.approx(0.5, abs=0.15)
    assert not row.isVisible()
    assert hand.steps == 2


def test_a_chip_chooses_a_patterns_colour(patterned):
    hand, _ = patterned
    click(hand.panel.look.chips[1])
    hand.type(hand.panel.look.picker.hex, "blue")
    assert patterns_of(hand.genome, "body")[0].rgb == pytest.approx((0, 0, 1))


def test_a_look_is_copied_to_another_part(studio, patterned):
    hand, pattern = patterned
    click(button_for(studio, "Copy look"))
    hand.click(0, -0.6)
    press(studio, "Ctrl+Shift+V")
    assert [each.pattern for each in patterns_of(hand.genome, "head")] == [pattern]
    assert hand.panel.look.patterns[pattern].isVisible()


def test_a_kept_area_stays_in_every_child(studio, network):
    press(studio, "K")
    network.stroke([(-0.6, -0.5), (-0.3, -0.5), (0, -0.5)])
    network.stroke([(0, 0.6), (0.3, 0.6), (0.6, 0.6)])
    assert abs(render(network.genome, 64).astype(int) - render(network.original, 64)).max() <= 1
    overlay = network.canvas.marks[0]
    at = overlay.width() * 7 // 20, overlay.height() // 4
    assert overlay.pixelColor(*at).alpha() > 0 == overlay.pixelColor(5, 5).alpha()
    press(studio, "Ctrl+Return")
    changes = abs(
        np.array([render(each, 40) for each in studio.breed.shown()], int)
        - render(network.original, 40)
    )
    assert max(changes[:, 9:11, 9:19].max(), changes[:, 31:33, 21:31].max()) <= 2 < changes.max()


def test_children_differ_only_in_a_varied_area(studio, network):
    click(next(b for b in network.panel.fields.findChildren(QToolButton) if b.text() == "Vary"))
    network.stroke([(-0.6, -0.5), (0, -0.5), (0.6, -0.5)])
    press(studio, "Ctrl+Return")
    changes = abs(
        np.array([render(each, 40) for each in studio.breed.shown()], int)
        - render(network.original, 40)
    )
    assert changes[:, 20:].max() <= 2 < changes[:, :20].max()
    rows = studio.breed.side.parts.rows
    assert rows["varied area 1"].parent() is rows["varied area"]


def test_a_stroke_of_a_region_can_be_deleted(studio, network):
    press(studio, "K")
    network.stroke([(-0.6, -0.5), (0, -0.5), (0.6, -0.5)])
    parts = network.panel.parts
    click(parts.viewport(), parts.visualItemRect(parts.rows["kept area"]).center())
    press(studio, "Del")
    assert "kept area" not in network.names
    assert abs(render(network.genome, 64).astype(int) - render(network.original, 64)).max() <= 1


def test_a_network_is_recoloured_made_symmetric_and_drawn_on(studio, network):
    network.click(0.3, 0.3)
    before = QColor(network.colour(0.3, 0.3))
    network.type(network.panel.look.picker.hex, "#ff0000")
    after = QColor(network.colour(0.3, 0.3))
    assert after.red() - after.green() > before.red() - before.green() + 60
    left = render(network.genome, 64)[:, :32].astype(int)
    (menu := network.panel.fields.symmetries).popup(QPoint())
    choose_from(menu, "Mirror the left")
    assert abs(render(network.genome, 64) - np.hstack([left, left[:, ::-1]])).max() <= 1
    network.canvas.setFocus()
    press(studio, "E")
    network.drag(0.2, 0.2, 0.6, 0.6)
    press(studio, "V")
    network.drag(0.45, 0.45, 0.45, -0.45)
    assert network.middle(*network.panel.document.selection) == near(0.4, -0.5)


@pytest.mark.parametrize("colour", ["grey", "hsb", "rgb"])
def test_any_network_opens_and_answers_a_click(studio, tmp_path, colour):
    hand = opened(studio, tmp_path / "any.json", random_genome(2, 20, colour))
    hand.click(0.1, 0.2)
    hand.type(hand.panel.look.picker.hex, "#123456")
    assert hand.steps == 1


def test_a_picture_bred_with_the_first_release_is_edited_too(studio):
    hand = opened(studio, Path(__file__).parents[1] / "fixtures/genomes-1/butterfly.png")
    x, y = hand.middle("head")
    hand.drag(x, y, x, y - 0.2)
    assert hand.middle("head") == near(x, y - 0.2)


def test_a_quick_hand_is_not_waited_for_and_loses_nothing(studio, doll, monkeypatch):
    gate, transform = threading.Event(), edit.transform

    def slow(*arguments):
        assert threading.current_thread() is not threading.main_thread()
        gate.wait()
        return transform(*arguments)

    monkeypatch.setattr(edit, "transform", slow)
    for start, end in (((0.7, -0.7), (0.7, -0.3)), ((0.72, -0.26), (-0.68, -0.26))):
        QTest.mousePress(doll.canvas, LEFT, NO_KEYS, doll.at(*start))
        QTest.mouseMove(doll.canvas, doll.at(*end))
        QTest.mouseRelease(doll.canvas, LEFT, NO_KEYS, doll.at(*end))
    QTest.keySequence(studio, "Ctrl+Return")
    gate.set()
    settle(studio)
    assert colour_at(parent_of(studio), -0.7, -0.3) == "#c03060"


def test_slow_work_says_so_and_escape_gives_it_up(studio, doll, monkeypatch, qtbot):
    gate = threading.Event()
    monkeypatch.setattr(edit, "transform", lambda *_: gate.wait() and random_genome(0))
    doll.click(0.7, -0.7)
    try:
        QTest.keySequence(doll.canvas, "Left")
        qtbot.waitUntil(lambda: doll.canvas.hint.startswith("Working"))
        QTest.keySequence(doll.canvas, "Esc")
    finally:
        gate.set()
    settle(studio)
    assert (doll.genome, doll.panel.isVisible()) == (doll.original, True)
    assert not doll.canvas.hint.startswith("Working")


@pytest.mark.parametrize(
    ("key", "gives_up"), [("Ctrl+0", True), ("Ctrl+2", False), ("Ctrl+Q", False), ("Ctrl+Q", True)]
)
def test_leaving_amid_slow_work_keeps_the_window_alive_until_it_is_done(
    studio, doll, monkeypatch, qtbot, key, gives_up
):
    gate, kept = threading.Event(), []
    monkeypatch.setattr(edit, "transform", lambda g, n, _: gate.wait(10) and edit.remove(g, n))
    doll.panel.keeping_wanted.connect(kept.append)
    doll.click(0.7, -0.7)
    doll.panel.document._patience.setInterval(20)
    try:
        for each in ("Left", key):
            QTest.keySequence(doll.canvas, each)
        qtbot.waitUntil(lambda: doll.canvas.hint.startswith("Working"))
        assert doll.panel.isVisible()
        assert button_for(studio, "Breed").isChecked()
        if gives_up:
            QTest.keySequence(doll.canvas, "Esc")
    finally:
        gate.set()
    settle(studio)
    assert doll.panel.isVisible() == gives_up
    assert [colour_at(each, 0.7, -0.7) for each in kept] == ([] if gives_up else ["#204060"])


def test_several_parts_are_mirrored_duplicated_and_deleted_at_once(studio, doll):
    doll.click(0.7, -0.7)
    doll.add_to_selection(0.55, 0.2)
    press(studio, "M")
    assert (doll.colour(-0.7, -0.7), doll.colour(-0.55, 0.2)) == ("#c03060", "#30c090")
    known = doll.names
    press(studio, "Ctrl+D")
    assert doll.panel.document.selection == doll.names - known == {"ball 2", "wing 2"}
    press(studio, "Del")
    assert (doll.names, doll.steps) == (known, 3)


def test_a_long_name_stays_text_and_leaves_the_picker_in_view(studio, doll_file):
    doll_file.write_text(DOLL.replace('"ball"', f'"&lt;b&gt;{"x" * 70}"'))
    hand = opened(studio, doll_file)
    hand.click(0.7, -0.7)
    look = hand.panel.look
    assert (look.title.text()[:4], look.title.textFormat()) == ("<b>x", Qt.TextFormat.PlainText)
    assert look.picker.visibleRegion().boundingRect() == look.picker.rect()


def test_a_selected_row_shows_its_parts_own_colour(doll):
    doll.click(0.7, -0.7)
    parts = doll.panel.parts
    row = parts.viewport().grab(parts.visualItemRect(parts.rows["ball"])).toImage()
    assert "#c03060" in {row.pixelColor(x, row.height() // 2).name() for x in range(row.width())}


def test_everything_moves_as_one_picture(studio, doll):
    press(studio, "Ctrl+A", "Shift+Right", "Shift+Right")
    moved, before = (render(each, SIDE).astype(int) for each in (doll.genome, doll.original))
    assert abs(moved[:, 10:] - before[:, :-10]).max() <= 2


def test_the_ground_shows_while_it_is_chosen_and_closing_the_picker_gives_it_up(studio, doll):
    (menu := doll.panel.fields.ground.menu()).popup(QPoint())
    field = menu.findChild(ColourField)
    QTest.mousePress(field, LEFT, NO_KEYS, QPoint(-1, -1))
    for wanted in ("#ffffff", "#204060"):
        settle(studio)
        assert doll.canvas.rendering.layer[0].pixelColor(5, 5).name() == wanted
        menu.close()
    assert doll.steps == 0


@pytest.mark.parametrize(
    "way", ["Back to the grid", "Ctrl+0", "Ctrl+2", "another file", "quitting"]
)
def test_however_one_leaves_the_edit_is_kept_with_a_half_drawn_path(open_studio, studio, doll, way):
    session = studio.breed.controller.snapshot.session.id
    doll.drag(0.7, -0.7, -0.7, -0.7)
    press(studio, "P")
    doll.click(-0.8, 0.8)
    doll.click(-0.4, 0.8)
    if way == "Back to the grid":
        click(button_for(studio, way))
    elif way == "another file":
        drop(studio, bundled_seeds()[0])
    elif way != "quitting":
        press(studio, way)
    press(studio, "Ctrl+Q")
    assert not studio.isVisible()
    again = open_studio()
    again.gallery.session_chosen.emit(session)
    settle(again)
    kept = parent_of(again)
    assert (colour_at(kept, -0.7, -0.7), colour_at(kept, -0.6, 0.8)) == ("#c03060", "#ffffff")


def test_a_crash_loses_no_step(open_studio, studio, doll):
    doll.drag(0.7, -0.7, -0.7, -0.7)
    doll.panel.keeping_wanted.disconnect()  # As if the process had died here.
    studio.close()
    again = open_studio()
    press(again, "Ctrl+2")
    snapshot = again.breed.controller.snapshot
    assert doll.genome in [snapshot.session.picture(ref).genome for ref in snapshot.family]


def test_an_unsaved_drawing_is_untouched_and_copy_takes_the_edited_picture(studio, doll_file):
    artist = Artist(studio)
    artist.drag(100, 100, 200, 220)
    drawing = artist.drawing
    press(studio, "Ctrl+0")
    hand = opened(studio, doll_file)
    hand.set_ground("teal")
    hand.canvas.setFocus()
    press(studio, "Ctrl+C")
    assert QApplication.clipboard().image().pixelColor(2, 2).name() == "#008080"
    QApplication.clipboard().clear()
    press(studio, "Ctrl+1")
    assert artist.drawing is drawing
