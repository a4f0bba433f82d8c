"""Grow with data sets, painted points and environments."""

import csv
import threading

import numba
import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QDialog, QListWidget

from ovule.app.grow import runner
from ovule.app.grow.charts import HeldBackChart
from ovule.app.grow.painted_points import points_of
from ovule.app.widgets.settings import data_folder
from ovule.app.widgets.view_painting import class_colour
from ovule.core.files.champions import open_champion
from ovule.core.files.tables import load_task
from ovule.core.substrate import Settings, decode, evolve
from ovule.core.substrate.builtin import built_in
from ovule.core.substrate.problems import Verdict
from support.window import (
    LEFT,
    button_for,
    choose_file,
    choose_from,
    click,
    drag,
    drop,
    press,
    settle,
)

QUICK = Settings(learners=3, learning_steps=30, generations=4)


def opened(studio, settings=QUICK):
    press(studio, "Ctrl+3")
    studio.grow.restart(studio.grow.runner.setup._replace(settings=settings))
    studio.grow.controls.speed.setValue(studio.grow.controls.speed.maximum())
    return studio.grow


@pytest.fixture
def grow(studio):
    return opened(studio)


@pytest.fixture
def flowers(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "flowers.csv"
    rows = [
        f"{at + 1},{rng.normal(40 + 9 * (at % 3), 4):.1f},{rng.normal(5):.2f},"
        f"{rng.normal(900, 50):.1f},{['<b>rose', 'R&D', 'iris'][at % 3]}"
        for at in range(90)
    ]
    path.write_text("\n".join(["id,height,width,weight,species", *rows]))
    return path


def choose(grow, title):
    tasks = grow.controls.tasks
    click(tasks)
    tasks.view().setCurrentIndex(tasks.model().index(tasks.findText(title), 0))
    QTest.keyClick(tasks.view(), Qt.Key.Key_Return)
    grow.window().activateWindow()
    settle(grow.window())


def dialog_of(grow):
    (dialog,) = [each for each in grow.findChildren(QDialog) if each.isVisible()]
    return dialog


def predict(grow, *columns):
    dialog = dialog_of(grow)
    names = dialog.findChild(QListWidget)
    for at, name in enumerate(columns):
        (item,) = names.findItems(name, Qt.MatchFlag.MatchExactly)
        held = Qt.KeyboardModifier.ControlModifier if at else Qt.KeyboardModifier.NoModifier
        QTest.mouseClick(names.viewport(), LEFT, held, names.visualItemRect(item).center())
    click(button_for(dialog, "Predict"))


def spot(grow, across, down):
    square = grow.views.plane.canvas.square
    return (square.topLeft() + QPointF(across, down) * square.width()).toPoint()


def paint(grow, brush, down):
    click(button_for(grow, brush))
    drag(grow.views.plane.canvas, spot(grow, 0.2, down), spot(grow, 0.8, down))
    return points_of(grow.runner.setup.task)


def verdicts(reports):
    return [report.latest for report in reports]


def figures(grow):
    return [text for text, _ in grow.views.figures.parts]


def test_spirals_run_as_in_the_engine_and_chart_both_kinds_of_row(studio, grow):
    choose(grow, "Spirals")
    press(studio, "Space")
    expected = list(evolve(built_in("spirals"), QUICK, 1))
    assert grow.views.charts.held_back.values == verdicts(expected)
    data, network = built_in("spirals"), decode(expected[-1].champion)
    is_right = data.encoding.answers(network, data.x).argmax(axis=1) == data.y[:, 0]
    assert figures(grow)[1:] == [
        f"trained {is_right[~data.held_back].mean():.1%}",
        f"held back {is_right[data.held_back].mean():.1%}",
    ]
    assert grow.views.plane.canvas.boundary.is_wrong.sum() == (~is_right).sum()


def test_the_ground_has_the_colour_of_the_class_answered_there(studio):
    grow = opened(studio, Settings(learners=2, generations=1))
    choose(grow, "Moons")
    canvas, data = grow.views.plane.canvas, built_in("moons")
    shown, network, seen = canvas.grab().toImage(), grow.views.display.network, set()
    for corner in (0.03, 0.03), (0.97, 0.03), (0.03, 0.97), (0.97, 0.97):
        at = spot(grow, *corner)
        kind = int(data.encoding.answers(network, [canvas.place(QPointF(at))]).argmax())
        pixel, wanted = shown.pixelColor(at), class_colour(kind)
        assert (pixel.red() > pixel.blue()) == (wanted.red() > wanted.blue())
        seen.add(kind)
    assert seen == {0, 1}
    assert canvas.place(QPointF(spot(grow, 0, 0)))[1] > data.x[:, 1].max()


@pytest.mark.parametrize("limit", ["generations", "patience"])
def test_keep_going_continues_the_very_run_that_higher_limits_replay(studio, limit):
    still = replace(QUICK, learning_steps=1, fixed=True, generations=60)
    grow = opened(studio, replace(QUICK, generations=2))
    choose(grow, "Spirals")
    if limit == "patience":
        grow.restart(grow.runner.setup._replace(settings=replace(still, patience=1)))
    click(grow.controls.run_button)
    first, reached = grow.runner.reports[0], len(grow.runner.reports)
    assert grow.runner.is_stalled == (limit == "patience")
    click(grow.views.keep_going)
    assert grow.runner.reports[0] is first
    assert len(grow.runner.reports) > reached
    assert verdicts(grow.runner.reports) == verdicts(evolve(*grow.runner.setup))


def test_settings_show_what_matters_and_do_not_follow_to_another_kind_of_task(studio, grow):
    press(studio, "Ctrl+,")
    boxes = grow.form.boxes
    assert boxes["population"].isVisible()
    assert not boxes["learners"].isVisible()
    boxes["columns"].setValue(3)
    choose(grow, "Circles")
    assert grow.runner.setup.settings == QUICK
    assert boxes["learners"].isVisible()
    assert not boxes["population"].isVisible()
    click(grow.form.learn, QPoint(6, grow.form.learn.height() // 2))
    assert grow.runner.reports[-1].gradient_steps == 0
    assert boxes["population"].isVisible()


def test_painted_points_lie_under_the_brush_and_can_be_undone(studio, grow):
    choose(grow, "Your own points")
    assert not grow.controls.run.isEnabled()
    assert not grow.views.plane.clear.isEnabled()
    orange = paint(grow, "Paint orange", 0.25)
    assert orange, "picking the colour that is already in hand must not put it down"
    assert grow.views.waiting.title.text() == "Paint points in two colours"
    press(studio, "Ctrl+Z")
    assert not points_of(grow.runner.setup.task)
    press(studio, "Ctrl+Y")
    both = paint(grow, "Paint blue", 0.75)
    assert both[: len(orange)] == orange
    assert {(point.kind, point.y > 0) for point in both} == {(0, True), (1, False)}
    assert sum(point.is_held_back for point in orange) == len(orange) // 4 > 0
    assert grow.views.display.task is grow.runner.setup.task
    assert {point.kind for point in paint(grow, "Erase points", 0.25)} == {1}
    press(studio, "Ctrl+Z")
    assert points_of(grow.runner.setup.task) == both
    click(button_for(grow, "Clear the points"))
    assert not points_of(grow.runner.setup.task)
    press(studio, "Ctrl+Z")
    assert points_of(grow.runner.setup.task) == both


def test_painted_points_outlast_the_window_and_travel_in_files(open_studio, studio, grow, tmp_path):
    choose(grow, "Your own points")
    paint(grow, "Paint orange", 0.25)
    points = paint(grow, "Paint green", 0.75)
    for save, name in (grow.saving.champion, "mine.json"), (grow.saving.points, "mine.csv"):
        save.trigger()
        choose_file(studio, tmp_path / name)
    assert points_of(open_champion(tmp_path / "mine.json").task) == points
    table = load_task(tmp_path / "mine.csv")
    assert np.allclose(sorted(table.x.tolist()), sorted(it[:2] for it in points), atol=1e-4)
    studio.close()
    later = opened(open_studio())
    choose(later, "Your own points")
    assert points_of(later.runner.setup.task) == points


def test_painting_on_a_built_in_set_takes_a_brush_and_keeps_earlier_points(studio, grow):
    choose(grow, "Your own points")
    mine = paint(grow, "Paint orange", 0.25)
    choose(grow, "Moons")
    for _ in "without a brush", "with one taken and put down":
        click(grow.views.plane.canvas)
        assert grow.runner.setup.task is built_in("moons")
        click(button_for(grow, "Paint blue"))
        click(button_for(grow, "Paint blue"))
    assert paint(grow, "Paint pink", 0.5)[:320] == points_of(built_in("moons"))
    assert "Undo" in studio.banner.notice.text
    press(studio, "Ctrl+Z")
    assert points_of(grow.runner.setup.task) == mine


@pytest.mark.parametrize("damage", [b"[[0.1, 0.2", b"[[0, 0, 9, false]]", b"\xff\xfe"])
def test_damaged_points_are_put_aside_and_not_overwritten(studio, grow, damage):
    (data_folder() / "painted-points.json").write_bytes(damage)
    choose(grow, "Your own points")
    assert "damaged" in studio.banner.notice.text
    assert paint(grow, "Paint orange", 0.25)
    assert (data_folder() / "painted-points.damaged").read_bytes() == damage


def test_a_file_tells_its_notes_and_can_predict_another_column(studio, grow, flowers):
    drop(studio, flowers)
    assert "'id'" in studio.banner.notice.text
    assert grow.runner.setup.task.measure == "accuracy"
    click(button_for(grow, "Predicts species ▾"))
    predict(grow, "height")
    encoding = grow.views.display.task.encoding
    assert [it.name for it in encoding.inputs] == ["width", "weight", "species"]
    assert figures(grow)[0] == "RMS error"
    tasks = grow.controls.tasks
    assert [tasks.itemText(at) for at in range(tasks.count())].count("flowers") == 1
    choose(grow, "XOR")
    assert not grow.data_bar.isVisible()
    choose(grow, "flowers")
    assert grow.views.display.task.encoding == encoding
    assert grow.data_bar.choose.isEnabled()


def test_what_was_said_of_one_task_goes_when_another_is_chosen(studio, grow, flowers):
    drop(studio, flowers)
    assert "Left out" in studio.banner.notice.text
    grow.loader.find("xor")
    settle(studio)
    assert studio.banner.notice is None


def test_a_column_that_was_left_out_can_be_ticked_and_outlasts_other_choices(studio, grow, flowers):
    def tick():
        grow.data_bar.keep_menu.popup(QPoint())
        choose_from(grow.data_bar.keep_menu, "Use “id” as an input")

    def inputs():
        return [it.name for it in grow.views.display.task.encoding.inputs]

    drop(studio, flowers)
    assert button_for(grow, "Left out ▾").menu() is grow.data_bar.keep_menu
    tick()
    assert inputs()[0] == "id"
    assert "Kept 'id'" in studio.banner.notice.text
    click(button_for(grow, "Predicts species ▾"))
    predict(grow, "height")
    assert inputs() == ["id", "width", "weight", "species"]
    tick()
    assert inputs() == ["width", "weight", "species"]
    tick()
    click(button_for(grow, "Predicts height ▾"))
    predict(grow, "id")
    assert "id" not in inputs()
    assert not grow.data_bar.keep_menu.menuAction().isEnabled()


@pytest.mark.parametrize("is_dropped", [True, False])
@pytest.mark.parametrize("names", [["id"], ["id", "date"]])
def test_a_table_whose_inputs_are_all_left_out_offers_to_use_them(
    studio, grow, tmp_path, names, is_dropped
):
    rows = [f"{at}," * len(names) + f"plant {at},{at * 7 % 31 + 0.5}" for at in range(30)]
    (path := tmp_path / "ids.csv").write_text(
        "\n".join([",".join([*names, "name", "size"]), *rows])
    )
    if is_dropped:
        drop(studio, path)
    else:
        grow.loader.open(path)
        settle(studio)
    assert "'id' holds ids" in studio.banner.notice.text
    assert "--keep" not in studio.banner.notice.text
    click(studio.banner.offer)
    assert [it.name for it in grow.views.display.task.encoding.inputs] == names
    assert all(it.isChecked() for it in grow.data_bar.keep_menu.actions())


def test_a_table_with_no_clear_target_offers_its_columns(studio, tmp_path):
    rows = [
        f"{at * 7 % 31 + 0.5},{at % 3 == 0:d},{at % 3 == 1:d},{at % 3 == 2:d}" for at in range(30)
    ]
    (tmp_path / "hot.csv").write_text("\n".join(["size,a,b,c", *rows]))
    studio.pages.currentWidget().hide()  # As when Ovule is launched on a file.
    drop(studio, tmp_path / "hot.csv")
    assert studio.pages.currentWidget().isVisible()
    assert "one-hot" in studio.banner.notice.text
    assert "--target" not in studio.banner.notice.text
    click(studio.banner.offer)
    predict(studio.grow, "a", "b", "c")
    assert studio.grow.views.display.task.encoding.targets[0].categories == ("a", "b", "c")


def test_a_note_points_to_the_button_and_not_to_the_command_line(studio, grow, tmp_path):
    rows = [f"{at * 7 % 31 + 0.5},{at % 3}" for at in range(30)]
    (tmp_path / "codes.csv").write_text("\n".join(["size,kind", *rows]))
    drop(studio, tmp_path / "codes.csv")
    assert "--target" in grow.runner.setup.task.notes[0]
    assert "3 classes; the button “Predicts” changes that.\n" in studio.banner.notice.text


def test_a_new_layer_is_marked_from_where_the_error_starts_to_fall(qtbot):
    qtbot.addWidget(chart := HeldBackChart())
    chart.resize(500, 160)
    chart.values = [Verdict(0.5, it, False) for it in [0.6] * 4 + [0.95] * 6]
    chart.mark({}, 10, is_ancestor=False)
    bare = chart.grab().toImage()
    chart.mark({5: "depth"}, 10, is_ancestor=False)
    marked = chart.grab().toImage()
    changed = [x for x in range(500) if marked.pixel(x, 60) != bare.pixel(x, 60)]
    pointed = []
    for x in changed[0], changed[-1]:
        QTest.mouseClick(chart, LEFT, pos=QPoint(x, 60))
        pointed.append(chart.caption)
    assert pointed == ["best of 4", "best of 5"]


def test_a_champion_without_rows_shows_and_runs_once_its_data_is_open(
    open_studio, studio, grow, flowers, tmp_path
):
    drop(studio, flowers)
    click(grow.controls.run_button)
    grow.saving.champion.trigger()
    choose_file(studio, tmp_path / "best.json")
    other = open_studio()
    drop(other, tmp_path / "best.json")
    assert figures(other.grow) == figures(grow) != []
    assert not other.grow.controls.run.isEnabled()
    assert "no rows" in other.banner.notice.text
    drop(other, flowers)
    other.grow.undo.trigger()
    settle(other)
    other.grow.controls.speed.setValue(other.grow.controls.speed.maximum())
    click(other.grow.controls.run_button)
    assert verdicts(other.grow.runner.reports) == verdicts(grow.runner.reports)


def test_the_network_on_show_exports(studio, grow, flowers, tmp_path):
    onnxruntime = pytest.importorskip("onnxruntime")
    drop(studio, flowers)
    for name in "net.onnx", "net.dot":
        grow.saving.network.trigger()
        choose_file(studio, tmp_path / name)
    data, session = grow.runner.setup.task, onnxruntime.InferenceSession(tmp_path / "net.onnx")
    (scores,) = session.run(None, {session.get_inputs()[0].name: data.x})
    assert np.allclose(scores, data.encoding.answers(grow.views.display.network, data.x), atol=1e-3)
    assert "digraph" in (tmp_path / "net.dot").read_text()


def test_an_environment_is_named_by_its_id_and_a_wrong_one_loses_nothing(studio):
    pytest.importorskip("gymnasium")
    grow = opened(studio, Settings(population=4, generations=1))
    for name, title in ("NoSuch-v0", "XOR"), (" gym:CartPole-v1", "CartPole"):
        choose(grow, "Another environment…")
        dialog_of(grow).findChild(QComboBox).setEditText(name)
        click(button_for(dialog_of(grow), "Open"))
        assert grow.controls.tasks.currentText() == title
        notice = studio.banner.notice
        assert (name in notice.text) if title == "XOR" else notice is None
    assert grow.views.charts.held_back.goal == 475
    assert figures(grow)[0] == "reward"


def test_while_it_compiles_it_says_so_and_stays_alive(qtbot, studio, grow, monkeypatch):
    release = threading.Event()

    class Compiling(runner.Evolution):
        def __iter__(self):
            numba.njit(lambda: 1)()
            release.wait(60)
            return super().__iter__()

    settle(studio)
    monkeypatch.setattr(runner, "Evolution", Compiling)
    grow.loader.find("moons")
    try:
        qtbot.waitUntil(lambda: "Compiling" in grow.views.waiting.title.text(), timeout=60_000)
        assert grow.views.waiting.isVisible()
        assert grow.views.plane.isVisible()
        assert grow.views.plane.canvas.data is built_in("moons")
        QTest.mouseClick(grow.controls.run_button, LEFT)
    finally:
        release.set()
    settle(studio)
    assert grow.runner.is_finished
    assert not grow.views.waiting.isVisible()


def test_many_runs_of_a_data_set_count_the_unsolved_too(studio, grow, tmp_path):
    choose(grow, "Spirals")
    assert grow.controls.hundred_runs.iconText() == "10 runs"
    grow.controls.hundred_runs.trigger()
    dialog = grow.study_dialog
    dialog.runs.setValue(2)
    settle(studio)
    held = [list(evolve(built_in("spirals"), QUICK, seed))[-1].verdict.held_back for seed in (1, 2)]
    row = [dialog.table.itemAtPosition(1, at).widget().text() for at in range(4)]
    assert row == ["Held back", *(f"{it:.1%}" for it in (sum(held) / 2, min(held), max(held)))]
    dialog.grab()
    click(dialog.export)
    choose_file(studio, tmp_path / "runs.csv")
    assert len(list(csv.DictReader((tmp_path / "runs.csv").read_text().splitlines()))) == 2
