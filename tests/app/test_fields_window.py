"""Drawing a field, and growing a network from it."""

from random import Random

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QDialog

from ovule.app.grow.race_dialog import outcome_of
from ovule.app.widgets.drawing_pad import DrawingPad
from ovule.app.widgets.history import MOST_STEPS
from ovule.core.drawing import Paint
from ovule.core.errors import OvuleError
from ovule.core.files.champions import Champion
from ovule.core.files.fields import bundled_fields, load_field
from ovule.core.files.stored_problems import restored, stored
from ovule.core.formats.drawings import decode_drawing
from ovule.core.substrate import Settings, data_set
from ovule.core.substrate.builtin import T, built_in
from ovule.core.substrate.drawn_shapes import finding
from ovule.core.substrate.field_moves import Correction, corrected
from ovule.core.substrate.fields import cells_of
from ovule.core.substrate.problems import Verdict
from ovule.core.substrate.races import Progress, Race
from ovule.core.substrate.variation import founders
from support.artist import Artist
from support.grown import answers_to
from support.window import button_for, choose_file, click, drop, press, settle

ELL = ((1, 0, 0), (1, 0, 0), (1, 1, 0))


def draw_t(studio):
    artist = Artist(studio)
    click(button_for(studio, "Use as a field"))
    artist.stroke([(180, 180), (220, 180), (260, 180)])
    artist.stroke([(220, 180), (220, 220), (220, 260)])
    return artist


def trigger(studio, menu, text):
    (entry,) = [each for each in menu.actions() if each.text() == text]
    entry.trigger()
    settle(studio)


def test_a_field_drawn_with_the_mouse_is_grown_and_solves_its_task(studio):
    artist = draw_t(studio)
    preview = artist.panel.field.preview
    ((cells, response),) = preview.turns
    assert np.array_equal(cells > cells.max() / 2, np.pad(T, 4))
    assert response.argmax() == artist.panel.field.task.y[0, 0]
    click(preview.sample)
    assert preview.turns[0][1].argmax() == artist.panel.field.task.y[1, 0]
    click(button_for(studio, "Grow this"))
    grow = studio.grow
    assert grow.views.headline.text() == "✓ Solved in generation 1"
    assert grow.runner.reports[-1].evaluations == 1
    (change,) = grow.views.fields.changes
    assert np.allclose(change.now, change.drawn)
    click(button_for(studio, "Edit the field"))
    assert studio.pages.currentWidget() is studio.draw
    press(studio, "Ctrl+3")
    click(button_for(grow.views.fields, "Breed"))
    assert studio.pages.currentWidget() is studio.breed


def test_a_saved_field_is_the_same_field_and_opens_as_one(studio, open_studio, tmp_path):
    artist = draw_t(studio)
    click(button_for(studio, "Inhibit"))
    artist.stroke([(60, 60), (80, 60), (100, 60)])
    artist.panel.field.turns.setValue(2)
    press(studio, "Ctrl+S")
    choose_file(studio, tmp_path / "mine.svg")
    field, wanted = load_field(tmp_path / "mine.svg"), np.pad(T, 4)
    wanted[1, 1:3] = -1
    assert field.turns == 2 == len(artist.panel.field.preview.turns)
    assert np.allclose(cells_of(field, (11, 11)), wanted, atol=0.05)
    press(studio, "Ctrl+N")
    assert not artist.panel.field.is_on
    drop(studio, tmp_path / "mine.svg")
    assert artist.panel.field.is_on


def test_a_picture_is_copied_to_become_a_field(studio):
    artist = Artist(studio)
    artist.drag(100, 100, 300, 300)
    picture = artist.drawing
    press(studio, "Shift+F")
    assert artist.canvas.cells == (11, 11)
    assert artist.drawing.items == picture.items
    press(studio, "Shift+F")
    assert (artist.drawing, artist.canvas.cells) == (picture, None)


def test_leaving_a_field_undoes_no_work_once_the_history_is_full(studio):
    artist = Artist(studio)
    document = artist.panel.document
    for step in range(MOST_STEPS):
        document.commit(replace(document.drawing, background=Paint(step / 2000, 0.1, 0)))
    click(button_for(studio, "Use as a field"))
    artist.stroke([(180, 180), (220, 180), (260, 180)])
    press(studio, "Shift+F")
    assert (len(artist.drawing.items), artist.canvas.cells) == (1, None)


def test_an_unsaved_field_comes_back_as_a_field(studio, open_studio):
    drawing = draw_t(studio).drawing
    studio.close()
    artist = Artist(open_studio())
    assert artist.drawing == drawing
    assert artist.panel.field.is_on


def test_an_empty_field_is_refused_in_draw(studio):
    Artist(studio)
    press(studio, "Shift+F", "Ctrl+G")
    assert "is empty: paint something white" in studio.banner.notice.text
    assert studio.pages.currentWidget() is studio.draw


def test_a_task_without_an_image_says_so_and_offers_a_way_on(studio):
    press(studio, "Ctrl+3")
    grow = studio.grow
    trigger(studio, grow.field_bar.menu, "Template")
    assert "needs a task whose input is an image" in studio.banner.notice.text
    click(studio.banner.offer)
    assert grow.runner.is_solved
    grow.loader.find("xor")
    settle(studio)
    assert "starts without it" in studio.banner.notice.text
    assert grow.runner.reports
    assert not grow.runner.setup.settings.fields


def test_a_champion_keeps_its_field_and_its_drawn_shape(studio, tmp_path):
    artist = Artist(studio)
    press(studio, "Shift+F")
    click(button_for(studio, "Shape to find"))
    (dialog,) = [each for each in studio.findChildren(QDialog) if each.isVisible()]
    pad = dialog.findChild(DrawingPad)
    click(button_for(dialog, "Clear"))
    for row, column in np.argwhere(ELL).tolist():
        click(pad, pad.cell_box(row, column).center().toPoint())
    click(button_for(dialog, "Find this"))
    studio.activateWindow()
    artist.stroke([(180, 180), (180, 220), (180, 260)])
    artist.stroke([(180, 260), (200, 260), (220, 260)])
    click(button_for(studio, "Inhibit"))
    artist.stroke([(260, 180), (260, 220), (260, 260)])
    click(button_for(studio, "Grow this"))
    grow = studio.grow
    before, first = grow.runner.setup, grow.runner.reports[0]
    assert before.task.name == "find 10-10-11"
    press(studio, "Ctrl+S")
    choose_file(studio, tmp_path / "champion.json")
    grow.loader.find("xor")
    settle(studio)
    drop(studio, tmp_path / "champion.json")
    assert np.array_equal(grow.runner.setup.task.x, before.task.x)
    assert grow.views.fields.changes[0].drawn is not None
    press(studio, "Ctrl+Right")
    assert grow.runner.reports[0].verdict == first.verdict


def test_the_field_on_show_is_that_of_the_ancestor_on_show(studio):
    press(studio, "Ctrl+3")
    grow, task, fields = studio.grow, built_in("find"), (load_field("template"),)
    settings = Settings(fields=fields, learn=False, population=2)
    first = founders(task.encoding, settings, Random(0))[0]
    child = replace(corrected(first, Correction(right=1)), parent=first, born=2)
    answers_to(studio, Champion(child, task, settings, 0))
    for step, right in (1, 1), (0, 0):
        grow.views.timeline.setValue(step)
        settle(studio)
        (change,) = grow.views.fields.changes
        assert np.array_equal(change.drawn > 0.5, np.pad(T, 4))
        assert np.array_equal(change.now > 0.5, np.roll(np.pad(T, 4), right, axis=1))


def test_a_race_runs_both_starts(studio):
    draw_t(studio)
    click(button_for(studio, "Grow this"))
    studio.grow.form.boxes["population"].setValue(10)
    studio.grow.form.boxes["generations"].setValue(1)
    settle(studio)
    click(button_for(studio, "Race"))
    dialog = studio.grow.race_dialog
    assert [[it.evaluations for it in side] for side in dialog.chart.race] == [[1], [1, 10]]
    assert dialog.outcome.text().startswith("The drawing won. Drawn: solved in 1 evaluation.")
    dialog.grab()


@pytest.mark.parametrize(
    ("drawn", "blank", "words"),
    [
        ((40, 1.0), (500, 1.0), "The drawing won: it solved it in 40 evaluations"),
        ((600, 1.0), (500, 1.0), "Drawing did not help: it took 600"),
        ((8, 1.0), (8, 1.0), "A tie"),
        ((900, 0.5), (500, 1.0), "Drawing did not help. Drawn: accuracy 50.0%"),
        ((900, 0.8), (900, 0.5), "The drawing won. Drawn: accuracy 80.0%"),
        ((900, 0.5), (900, 0.8), "Drawing did not help."),
        ((900, 0.5), (900, 0.5), "Too close to call"),
    ],
)
def test_the_outcome_of_a_race_is_told_whoever_wins(drawn, blank, words):
    sides = [(Progress(n, Verdict(1 - it, it, it == 1, 1 - it, it)),) for n, it in (drawn, blank)]
    assert outcome_of(Race(*sides), "accuracy").startswith(words)


def test_a_picture_on_grey_is_unchanged_and_breeds_once_it_is_no_field(studio):
    document = draw_t(studio).panel.document
    document.start(drawing := document.drawing, "grey picture")
    assert studio.draw.field.is_on
    click(button_for(studio, "Use as a field"))
    assert not studio.draw.field.is_on
    assert document.drawing == drawing
    press(studio, "Ctrl+Return")
    assert studio.pages.currentWidget() is studio.breed


def test_a_stored_task_of_a_drawn_shape_gets_its_trials_back():
    task = finding(ELL)
    assert np.array_equal(restored(stored(task)).x, task.x)


def test_a_mistyped_field_lists_the_bundled_ones():
    with pytest.raises(OvuleError, match="centre-surround, oriented-edges, template"):
        load_field("templat")


def test_a_field_of_ones_own_keeps_its_file_whatever_its_name(studio, tmp_path):
    (path := tmp_path / "template.svg").write_bytes(bundled_fields()["template"].read_bytes())
    panel = Artist(studio).panel
    panel.field.starts.actions()[-1].trigger()
    choose_file(studio, path)
    assert panel.document.source.path == path


def test_a_field_of_ones_own_has_no_lesson_whatever_its_name(studio, tmp_path):
    field = draw_t(studio).panel.field
    guide = field.lesson.text()
    press(studio, "Ctrl+S")
    choose_file(studio, tmp_path / "template.svg")
    press(studio, "Ctrl+N")
    drop(studio, tmp_path / "template.svg")
    assert field.lesson.text() == guide
    press(studio, "Ctrl+Return")
    assert studio.grow.field_bar.hint.text().startswith("Did drawing help?")
    trigger(studio, studio.grow.field_bar.menu, "Template")
    click(button_for(studio, "Edit the field"))
    assert studio.grow.field_bar.hint.text() == field.lesson.text() != guide


def test_the_brush_is_a_cell_wide_only_in_a_field(studio):
    artist = draw_t(studio)
    toolbox = artist.canvas.toolbox
    assert toolbox.width == 440 / 11
    artist.panel.field.try_on(data_set(np.eye(8)[:, None].repeat(8, 1), np.arange(8) % 2))
    assert toolbox.width == 440 / 8
    press(studio, "Shift+F")
    assert toolbox.width == 440 / 50


def test_a_grown_drawing_comes_back_after_draw_has_moved_on(studio, open_studio, tmp_path):
    artist = draw_t(studio)
    grown, key = artist.drawing, artist.panel.document.key
    press(studio, "Ctrl+Return", "Ctrl+S")
    choose_file(studio, tmp_path / "champion.json")
    press(studio, "Ctrl+1", "Ctrl+N", "Ctrl+3")
    click(button_for(studio, "Edit the field"))
    assert (artist.drawing, artist.panel.document.key) == (grown, key)
    press(studio, "Ctrl+A", "Del")  # Which leaves no draft.
    studio.close()
    later = open_studio()
    drop(later, tmp_path / "champion.json")
    click(button_for(later, "Edit the field"))
    assert later.draw.document.drawing == grown
    assert later.draw.document.is_unsaved


def test_only_a_saved_champions_field_goes_into_the_data_folder(studio, own_data_folder, tmp_path):
    artist = draw_t(studio)
    first = artist.drawing
    press(studio, "Ctrl+Return")
    trigger(studio, studio.grow.field_bar.menu, "Template")
    assert not (own_data_folder / "fields").exists()
    press(studio, "Ctrl+1", "Ctrl+Return", "Ctrl+S")
    choose_file(studio, tmp_path / "champion.json")
    (kept,) = (own_data_folder / "fields").iterdir()
    assert decode_drawing(kept.read_bytes()) == first
