import csv
import multiprocessing
from itertools import islice
from threading import Event

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from ovule.core.files.champions import open_champion
from ovule.core.substrate import TASKS, Settings, assess, evolve, learning
from ovule.core.substrate.random_search import random_search
from support.window import button_for, choose_file, click, drop, press, settle, until


@pytest.fixture
def grow(studio):
    press(studio, "Ctrl+3")
    return studio.grow


def finish(grow):
    grow.controls.speed.setValue(grow.controls.speed.maximum())
    click(grow.controls.run_button)
    assert grow.runner.is_finished


def type_into(box, text):
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, text)
    press(box.window(), "Return")


def errors(reports):
    return [report.sse for report in reports]


def cells(grow, column):
    model = grow.views.answers.table.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]


def test_it_opens_on_the_first_generation_and_waits(studio, grow):
    assert studio.windowTitle() == "XOR – Ovule"
    assert len(grow.runner.reports) == 1
    assert not grow.runner.is_running
    assert grow.views.display.individual is grow.runner.reports[0].champion


def test_a_run_is_the_engines_run_for_that_seed(grow):
    type_into(grow.controls.seed, "12")
    finish(grow)
    expected = list(evolve(TASKS["xor"], Settings(), 12))
    assert errors(grow.runner.reports) == errors(expected) == grow.views.charts.errors.values
    assert grow.views.headline.text() == f"✓ Solved in generation {len(expected)}"
    assert cells(grow, 3) == [f"{output:.2f} ✓" for output in expected[-1].outputs]


def test_every_step_counts_and_reset_replays(studio, grow):
    grow.restart(grow.runner.setup._replace(task=TASKS["parity4"]))
    for _ in range(3):
        grow.controls.step.trigger()
    settle(studio)
    expected = errors(islice(evolve(TASKS["parity4"], Settings(), 1), 4))
    assert errors(grow.runner.reports) == expected
    press(studio, "Ctrl+Left")
    assert errors(grow.runner.reports) == expected[:1]


def test_space_runs_at_a_pace_and_pauses(studio, grow):
    grow.controls.speed.setValue(0)
    press(studio, "Space")
    assert grow.runner.is_running
    assert len(grow.runner.reports) == 2
    press(studio, "Space")
    assert not grow.runner.is_running


def test_after_a_solution_run_tries_the_next_seed(grow):
    finish(grow)
    finish(grow)
    assert grow.controls.seed.text() == "2"
    assert errors(grow.runner.reports) == errors(evolve(TASKS["xor"], Settings(), 2))


def test_the_timeline_and_the_charts_look_back(studio, grow):
    finish(grow)
    timeline, lineage = grow.views.timeline, grow.runner.reports[-1].champion.lineage()
    click(timeline, timeline.spot(0).toPoint())
    assert grow.views.display.individual is lineage[0]
    grown = next(index for index, ancestor in enumerate(lineage) if ancestor.growth)
    press(studio, *["Right"] * grown)
    assert grow.views.display.individual is lineage[grown]
    assert grow.views.substrate.tags.keys() == {growth.added for growth in lineage[grown].growth}
    click(grow.views.charts.errors, grow.views.charts.errors.rect().bottomLeft() * 0.5)
    assert grow.views.display.individual is grow.runner.reports[0].champion


def test_error_and_size_read_the_ancestor_on_show_and_say_so(grow):
    grow.restart(grow.runner.setup._replace(settings=Settings(sheet=(1, 3)), seed=3))
    finish(grow)
    views, reports = grow.views, grow.runner.reports
    lineage = reports[-1].champion.lineage()
    assert any(each is not reports[each.born - 1].champion for each in lineage)
    for index, ancestor in enumerate(lineage[:-1]):
        click(views.timeline, views.timeline.spot(index).toPoint())
        outputs, sse = assess(ancestor, TASKS["xor"])
        assert [cell[:4] for cell in cells(grow, 3)] == [f"{output:.2f}" for output in outputs]
        assert views.charts.errors.reading[0][0] == f"{sse:.3g}"
        sizes = [sum(ancestor.layout), len(ancestor.mappings), len(ancestor.genome.links)]
        assert [int(text.split()[0]) for text, _ in views.charts.sizes.reading] == sizes
        assert (
            views.charts.errors.caption
            == views.charts.sizes.caption
            == f"ancestor from {ancestor.born}"
        )
    QTest.mouseMove(views.charts.errors, views.charts.errors.rect().topRight() + QPoint(-2, 40))
    QTest.qWait(1)
    assert views.charts.errors.caption == f"champion of {len(reports)}"
    assert views.charts.errors.reading[0][0] == f"{reports[-1].sse:.3g}"


@pytest.mark.parametrize("way", ["restart", "rewind"])
def test_a_zoomed_cppn_is_still_in_view_when_the_network_changes(studio, grow, way):
    finish(grow)
    view = grow.views.network
    corner = view.diagram.layout.nodes[view.genome.outputs[-1]].center()
    view.zoom(100, view.to_widget(corner))
    if way == "restart":
        press(studio, "Ctrl+Left")
    else:
        click(grow.views.timeline, grow.views.timeline.spot(0).toPoint())
    assert any(view.visible().intersects(square) for square in view.diagram.layout.nodes.values())


def test_settings_restart_the_run_and_undo_brings_the_champion_back(studio, grow):
    finish(grow)
    champion = grow.runner.reports[-1].champion
    press(studio, "Ctrl+,")
    type_into(grow.form.boxes["columns"], "3")
    type_into(grow.form.boxes["population"], "20")
    QTest.keyClick(grow.form.fixed, Qt.Key.Key_Space)
    settle(studio)
    assert grow.runner.setup.settings == Settings(sheet=(1, 3), population=20, fixed=True)
    assert grow.views.display.diagram.sheets["1.2"].shape == (1, 3)
    grow.setFocus()
    press(studio, "Ctrl+Z")
    assert grow.views.display.individual is champion
    assert grow.form.boxes["population"].value() == 150


def test_a_saved_champion_reopens_and_replays(open_studio, studio, grow, tmp_path):
    type_into(grow.controls.seed, "5")
    finish(grow)
    last, path = grow.runner.reports[-1], tmp_path / "best.json"
    press(studio, "Ctrl+S")
    choose_file(studio, path)
    assert assess(open_champion(path).individual, TASKS["xor"])[0] == last.outputs
    other = open_studio()
    drop(other, path)
    assert other.pages.currentWidget() is other.grow
    assert other.grow.views.display.outputs == last.outputs
    assert len(other.grow.views.timeline.lineage) == len(last.champion.lineage())
    finish(other.grow)
    assert errors(other.grow.runner.reports) == errors(grow.runner.reports)


def test_a_run_exports_as_csv_and_the_view_as_a_picture(studio, grow, tmp_path):
    finish(grow)
    grow.saving.run.trigger()
    choose_file(studio, tmp_path / "run.csv")
    rows = csv.DictReader((tmp_path / "run.csv").read_text().splitlines())
    assert [float(row["sse"]) for row in rows] == errors(grow.runner.reports)
    press(studio, "Ctrl+E")
    choose_file(studio, tmp_path / "view.png")
    with Image.open(tmp_path / "view.png") as picture:
        assert picture.size == (2 * grow.views.width(), 2 * grow.views.height())
        assert picture.getcolors(1000) is None


@pytest.mark.parametrize("inputs", [1, 3, 6])
def test_a_dropped_table_becomes_the_task(studio, tmp_path, inputs):
    names = [f"<b>{index}" for index in range(inputs)]
    lines = [[*names, "wet"], ["0"] * inputs + ["1"], ["1"] * inputs + ["0"]]
    (tmp_path / "rain.csv").write_text("\n".join(map(",".join, lines)))
    drop(studio, tmp_path / "rain.csv")
    studio.grab()
    assert studio.windowTitle() == "rain – Ovule"
    assert cells(studio.grow, inputs) == ["1", "0"]
    assert (
        studio.grow.views.answers.table.model().headerData(0, Qt.Orientation.Horizontal) == "<b>0"
    )


def test_a_bad_table_is_refused_and_loses_nothing(studio, grow, tmp_path):
    finish(grow)
    path = tmp_path / "bad.csv"
    path.write_text("a,b,out\n0,0,0\n0,1,7\n")
    for opening in (lambda: drop(studio, path), lambda: grow.loader.open(path)):
        studio.banner.dismiss()
        opening()
        settle(studio)
        assert "bad.csv: line 3" in studio.banner.notice.text
        assert grow.runner.is_solved


def test_it_floats_keeps_running_beside_breeding_and_comes_back(qtbot, studio, grow):
    endless = Settings(population=10, solved_below=0, generations=100_000)
    grow.restart(grow.runner.setup._replace(settings=endless))
    press(studio, "Ctrl+R", "Ctrl+3", "Ctrl+Shift+W")
    assert grow.window() is studio.floating
    assert studio.pages.currentWidget() is not grow
    grow.controls.speed.setValue(grow.controls.speed.maximum())
    QTest.mouseClick(grow.controls.run_button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: len(grow.runner.reports) > 2)
    studio.floating.close()
    studio.show_workspace(studio.breed)
    assert grow.window() is studio
    reached = len(grow.runner.reports)
    qtbot.waitUntil(lambda: len(grow.runner.reports) > reached + 1)
    studio.floating.toggle.trigger()
    studio.close()
    assert not studio.floating.isVisible()
    assert not grow.runner.is_running


def test_many_runs_stand_beside_like_baselines_on_a_small_screen(
    studio, grow, tmp_path, monkeypatch
):
    brief = Settings(sheet=(1, 1), generations=3, depth=1)
    grow.restart(grow.runner.setup._replace(settings=brief))
    assert grow.controls.hundred_runs.iconText() == "100 runs"
    monkeypatch.setattr("ovule.app.grow.study_dialog.usual_runs", lambda _: 20)
    grow.controls.hundred_runs.trigger()
    settle(studio)
    ends = [list(evolve(TASKS["xor"], brief, seed))[-1] for seed in range(1, 21)]
    guessed = [end for end in random_search(TASKS["xor"], brief, range(1, 21)) if end]
    histogram = grow.study_dialog.histogram
    assert histogram.generations == [end.generation for end in ends if end.solved] != []
    assert list(histogram.figures) == ["Ovule", "Random search", "The paper"]
    assert histogram.figures["The paper"] == (7.07, 1.63)
    assert histogram.figures["Random search"].mean == pytest.approx(sum(guessed) / len(guessed))
    assert grow.study_dialog.width() <= 1093
    assert grow.study_dialog.height() <= 614 - 70  # A title and a task bar.
    click(grow.study_dialog.export)
    choose_file(studio, tmp_path / "runs.csv")
    assert len((tmp_path / "runs.csv").read_text().splitlines()) == 21


def test_closing_abandons_a_hundred_runs(qtbot, studio, grow):
    grow.restart(grow.runner.setup._replace(settings=Settings(solved_below=0)))
    before = set(multiprocessing.active_children())  # Such as the one that films episodes.
    grow.controls.hundred_runs.trigger()
    qtbot.waitUntil(lambda: bool(set(multiprocessing.active_children()) - before))
    studio.close()
    assert grow.study_dialog.study is None
    assert set(multiprocessing.active_children()) <= before


def begin_a_generation_of_hours(studio, grow, monkeypatch):
    press(studio, "Ctrl+,")
    QTest.keyClick(grow.form.learn, Qt.Key.Key_Space)
    settle(studio)
    begun, descend = Event(), learning.descend
    monkeypatch.setattr(learning, "descend", lambda *given: (begun.set(), descend(*given))[1])
    long = Settings(learn=True, learning_steps=100_000, learners=40, sheet=(32, 32), fixed=True)
    grow.form.edited.emit(long)
    until(begun.is_set)


def test_other_settings_end_a_long_generation(studio, grow, monkeypatch):
    begin_a_generation_of_hours(studio, grow, monkeypatch)
    click(button_for(studio, "Restore defaults"))
    assert errors(grow.runner.reports) == errors(islice(evolve(TASKS["xor"], Settings(), 1), 1))


def test_closing_ends_a_long_generation(studio, grow, monkeypatch):
    begin_a_generation_of_hours(studio, grow, monkeypatch)
    assert studio.close()
    assert not grow.runner.reports
