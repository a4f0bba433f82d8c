import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel
from sklearn.metrics import confusion_matrix, r2_score

from ovule.app.widgets.network import painting
from ovule.core.files.champions import Champion, open_champion, save_champion
from ovule.core.files.tables import load_task
from ovule.core.substrate import (
    INPUT,
    OUTPUT,
    TASKS,
    Environment,
    Settings,
    activity,
    data_set,
    decode,
    evolve,
)
from ovule.core.substrate.builtin import built_in
from support.grown import answers_to, classic, sheets_on_show, taught, untaught
from support.window import button_for, click, drag, press, settle


def predicted(champion, x):
    encoding = champion.task.encoding
    return encoding.predictions(encoding.answers(decode(champion.individual), x))[:, 0]


def type_in(studio, form, row, text):
    click(form.viewport(), form.visualItemRect(form.item(row, 1)).center())
    press(studio, "Ctrl+A", "Del")
    QTest.keyClicks(QApplication.focusWidget(), text)
    press(studio, "Return")


def choose(studio, box, text):
    box.setFocus()
    for _ in range(box.count()):
        if box.currentText() != text:
            press(studio, "Down")
    assert box.currentText() == text


def middle(pad, row, column):
    return pad.cell_box(row, column).center().toPoint()


def test_the_matrix_counts_each_kind_of_row_and_a_cell_lights_its_rows(studio):
    champion = untaught(classic("iris"))
    view, data = answers_to(studio, champion), champion.task
    truth, answers, matrix = data.y[:, 0], predicted(champion, data.x), view.results.matrix
    for tab, rows in ("Trained", ~data.held_back), ("Held back", data.held_back):
        click(button_for(studio, tab))
        expected = confusion_matrix(truth[rows], answers[rows])
        assert matrix.counts.tolist() == expected.tolist()
        assert view.results.figure.text() == f"{expected.trace()} of {rows.sum()} right"
    cell = tuple(np.argwhere(expected * (1 - np.eye(3)))[0].tolist())
    QTest.mouseMove(matrix, matrix.cell_box(cell).center().toPoint())
    settle(studio)
    in_cell = np.flatnonzero(rows & (truth == cell[0]) & (answers == cell[1]))
    assert view.plot.lit.tolist() == in_cell.tolist()
    assert set(in_cell) <= set(view.plot.scatter.rows[view.plot.scatter.wrong])


def test_rows_lie_on_the_colour_of_their_class(studio):
    scatter = answers_to(studio, taught(classic("wine"), 300)).plot.scatter
    side, palette = scatter.ground.width(), {colour.getRgb() for colour in scatter.colours}

    def hue_at(x, y):
        hue = scatter.ground.pixelColor(int(x * side), int((1 - y) * side)).hueF()
        return min(scatter.colours, key=lambda it: abs((it.hueF() - hue + 0.5) % 1 - 0.5))

    assert len(palette) == 3
    agrees = [hue_at(*at) == own for at, own in zip(scatter.places, scatter.colours, strict=True)]
    assert np.mean(agrees) > 0.9


def test_columns_can_be_the_axes_and_the_neurons_follow(studio):
    champion = taught(classic("iris"))
    view = answers_to(studio, champion)
    choose(studio, view.across, "petal width (cm)")
    choose(studio, view.up, "sepal width (cm)")
    scatter = view.plot.scatter
    for scale, places, column in zip(scatter[:2], scatter.places.T, (3, 1), strict=True):
        values = np.interp(places, (0, 1), scale.ends)
        assert values == pytest.approx(champion.task.x[scatter.rows, column], abs=1e-4)
    picture = sheets_on_show(studio)[INPUT].responses
    side = picture.width()
    top, bottom = (picture.pixelColor(side // 2, y) for y in (side, 2 * side - 1))
    assert top.blue() > top.red()
    assert bottom.blue() < bottom.red()


def test_a_clicked_row_can_be_changed_and_the_network_answers_it(studio):
    champion = taught(classic("iris"), 300)
    view, data = answers_to(studio, champion), champion.task
    at = view.plot.scatter.places[:, 1].argmax()
    click(view.plot, view.plot.point_of(view.plot.scatter.places[at]).toPoint())
    row = data.x[view.plot.scatter.rows[at]].copy()
    assert view.form.values.tolist() == row.tolist()
    for column, text, value in (2, "6,9", 6.9), (3, "2.5", 2.5), (3, "x", 2.5), (0, "", np.nan):
        type_in(studio, view.form, column, text)
        row[column] = value
        assert np.array_equal(view.form.values, row, equal_nan=True)
    assert view.bars.best.name == "virginica"
    assert not any(bar.is_true for bar in view.bars.bars)
    expected = activity(decode(champion.individual), data.encoding.scaled([row]))
    assert sheets_on_show(studio)[OUTPUT].activity == pytest.approx(expected[OUTPUT][:, 0])
    click(button_for(studio, "Held back"))
    assert sheets_on_show(studio)[OUTPUT].responses


def test_values_are_plotted_against_the_truth(studio):
    champion = taught(classic("diabetes"))
    view, data = answers_to(studio, champion), champion.task
    scatter, truth = view.results.plot.scatter, data.y[data.held_back, 0]
    answers = predicted(champion, data.x[data.held_back])
    plotted = np.interp(scatter.places, (0, 1), scatter.across.ends)
    assert plotted == pytest.approx(np.c_[truth, answers.clip(*scatter.up.ends)])
    assert f"R² {r2_score(truth, answers):.2f}" in view.results.figure.text()


def test_one_input_gets_the_networks_curve(studio):
    x = np.linspace(10, 20, 50)[:, None]
    champion = untaught(data_set(x, np.sin(x[:, 0])))
    scatter = answers_to(studio, champion).plot.scatter
    (left, right), (low, high) = scatter.across.ends, scatter.up.ends
    xs, ys = ((left, low) + scatter.line * (right - left, high - low)).T
    assert ys == pytest.approx(predicted(champion, xs[:, None]), abs=1e-4)


def test_several_targets_and_text_columns(studio, tmp_path):
    lines = [
        f"{'ab'[n % 2]},{n % 7 or ''},{n * 37 % 11}.5,{n * 1.5},{'uvw'[n % 3]}" for n in range(90)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["sort,<b>size,age,price,kind", *lines]))
    view = answers_to(studio, untaught(load_task(tmp_path / "t.csv", ("price", "kind"))))
    assert sheets_on_show(studio)[OUTPUT].labels == ("price", "kind: u", "kind: v", "kind: w")
    assert view.results.plot.isVisible()
    choose(studio, view.target, "kind")
    assert view.results.matrix.isVisible()
    assert view.results.matrix.names == ("u", "v", "w")
    click(button_for(studio, "Try a row"))
    click(view.form.viewport(), view.form.visualItemRect(view.form.item(0, 1)).center())
    for key, neurons in ("Down", [0, 1]), ("Up", [1, 0]):
        press(studio, key)
        assert sheets_on_show(studio)[INPUT].activity[:2].tolist() == neurons


def test_images_are_stepped_through_with_each_sheets_activity(studio):
    champion = untaught(classic("digits"))
    view, data = answers_to(studio, champion), champion.task
    held = np.flatnonzero(data.held_back)
    for keys, row in ((), held[0]), ((".", "."), held[2]), ((",", ",", ","), held[-1]):
        press(studio, *keys)
        assert np.array_equal(view.pad.cells, data.x[row])
        expected = activity(decode(champion.individual), data.encoding.scaled(data.x[[row]]))
        for key, sheet in sheets_on_show(studio).items():
            assert sheet.activity == pytest.approx(expected[key][:, 0])


def test_mistakes_are_reached_by_a_key_and_by_the_matrix(studio):
    champion = taught(classic("digits"))
    view, data = answers_to(studio, champion), champion.task
    answers = predicted(champion, data.x)
    wrong = np.flatnonzero((answers != data.y[:, 0]) & data.held_back)
    wrong = wrong[wrong > view.row]
    press(studio, "M", "M")
    assert view.row == wrong[1]
    cell = int(data.y[wrong[-1], 0]), int(answers[wrong[-1]])
    click(view.results.matrix, view.results.matrix.cell_box(cell).center().toPoint())
    assert (data.y[view.row, 0], answers[view.row]) == cell
    assert view.bars.best.name == str(cell[1])


def test_f1_lists_the_keys_of_the_answers_on_show(studio):
    answers_to(studio, untaught(classic("digits")))
    press(studio, "F1")
    sheet = QApplication.activeModalWidget()
    texts = [each.text() for each in sheet.findChildren(QLabel)]
    assert texts[texts.index("Next mistake") + 1] == "M"
    assert texts[texts.index("Next image") + 1] == "Full stop"
    assert sheet.width() <= 1093
    assert sheet.height() <= 614 - 80
    sheet.close()


@pytest.mark.parametrize("layers", [1, 2, 3])
def test_the_cppns_captions_stay_readable_as_it_grows(studio, monkeypatch, layers):
    studio.resize(1280, 680)
    answers_to(studio, untaught(built_in("spirals"), layers))
    network, write, heights = studio.grow.views.network, painting._write, {}

    def measure(painter, box, text, *rest):
        if painter.fontMetrics().horizontalAdvance(text) <= box.width():
            heights[text] = painter.font().pixelSize() * painter.transform().m11()
        write(painter, box, text, *rest)

    monkeypatch.setattr(painting, "_write", measure)
    network.grab()
    assert heights.keys() == set(network.diagram.captions.values())
    assert min(heights.values()) >= 9


def test_a_drawn_one_is_read_as_one_and_the_data_is_left_alone(studio):
    champion = taught(classic("digits"), 300)
    view, before = answers_to(studio, champion), champion.task.x.copy()
    drag(view.pad, middle(view.pad, 0, 0), middle(view.pad, 7, 7))
    assert np.array_equal(champion.task.x, before)
    click(button_for(studio, "Draw your own"))
    for column in 3, 4:
        drag(view.pad, middle(view.pad, 0, column), middle(view.pad, 7, column))
    assert view.pad.cells[:, 3:5] == pytest.approx(16)
    assert not view.pad.cells[:, 0].any()
    assert view.bars.best.name == "1"


def test_drawn_boxes_are_found_and_can_be_rubbed_out(studio):
    view = answers_to(studio, taught(built_in("boxes"), 300))
    assert view.pad.answer == view.pad.truth
    press(studio, "D")
    for row in 1, 2, 3:
        drag(view.pad, middle(view.pad, row, 6), middle(view.pad, row, 8))
    click(view.pad, middle(view.pad, 9, 1))
    assert view.pad.cells.sum() == 10
    assert (view.pad.answer, view.pad.truth) == (2 * 11 + 7, None)
    QTest.mouseClick(view.pad, Qt.MouseButton.RightButton, pos=middle(view.pad, 9, 1))
    assert view.pad.cells.sum() == 9


def maps():
    x = np.random.default_rng(0).random((30, 4, 6))
    return data_set(x, 1 - x)


def tables_to_maps():
    x = np.random.default_rng(0).random((30, 3))
    return data_set(x, np.eye(6)[np.arange(30) % 6].reshape(30, 2, 3))


@pytest.mark.parametrize("name", ["iris", "diabetes", "digits", maps, tables_to_maps])
def test_a_champion_without_its_rows_still_answers(studio, tmp_path, name):
    champion = untaught(name() if callable(name) else classic(name))
    answers_to(studio, champion)
    save_champion(champion, tmp_path / "c.json")
    opened = open_champion(tmp_path / "c.json")
    assert not len(opened.task.x)
    view = answers_to(studio, opened)
    press(studio, ".", "M")
    before = sheets_on_show(studio)[OUTPUT].activity
    if opened.task.encoding.image:
        drag(view.pad, middle(view.pad, 0, 0), middle(view.pad, 3, 3))
    else:
        type_in(studio, view.form, 1, "30")
    studio.grab()
    assert not np.allclose(sheets_on_show(studio)[OUTPUT].activity, before)


def test_a_replay_is_the_champions_episode_step_by_step(studio, qtbot):
    gymnasium = pytest.importorskip("gymnasium")
    champion = untaught(Environment.named("CartPole-v1"))
    view = answers_to(studio, champion)
    step = view.step
    qtbot.waitUntil(lambda: view.step != step)
    simulator, seen, is_over = gymnasium.make("CartPole-v1"), [], False
    observation, _ = simulator.reset(seed=0)
    while not is_over:
        seen.append(observation)
        observation, _, is_over, *_ = simulator.step(int(predicted(champion, [observation])[0]))
    assert view.caption.text() == f"Unseen episode 1: {len(seen)} steps, reward {len(seen)}"
    click(view.traces, QPoint(1, 5))
    press(studio, ".", ".")
    assert (view.step, view.is_playing) == (2, False)
    inputs = sheets_on_show(studio)[INPUT]
    assert inputs.activity == pytest.approx(champion.task.encoding.scaled([seen[2]])[0])
    assert (inputs.labels[2], inputs.reading(2)) == ("pole angle", pytest.approx(seen[2][2]))
    click(button_for(studio, "Another episode"))
    assert view.caption.text().startswith("Unseen episode 2")


def test_a_replay_without_its_environment_says_why(studio):
    pytest.importorskip("gymnasium")
    gone = replace(Environment.named("Pendulum-v1"), id="Gone-v0")
    assert "Gone" in answers_to(studio, untaught(gone)).film.words


def test_a_sequence_is_stepped_through(studio):
    settings = Settings(generations=1, population=2, fixed=True)
    individual = next(evolve(TASKS["sequence"], settings, 0)).champion
    view = answers_to(studio, Champion(individual, TASKS["sequence"], settings, 0))
    network, table = decode(individual), view.table
    click(table.viewport(), table.visualRect(table.model().index(2, 0)).center())
    for row in [1], [1, 0], [1], [1, 1], [0]:
        for key, values in activity(network, [row]).items():
            assert sheets_on_show(studio)[key].activity == pytest.approx(values[:, 0])
        assert view.steps.outputs[-1] == network([row])[0, 0]
        press(studio, ".")
    click(button_for(studio, "Stop stepping"))
    assert sheets_on_show(studio)[OUTPUT].responses


@pytest.mark.parametrize("name", ["wine", "digits", "sequence"])
def test_each_view_fits_a_small_screen(studio, name):
    answers_to(studio, untaught(TASKS.get(name) or classic(name)))
    press(studio, ".")
    room, grow = studio.grow.minimumSizeHint(), studio.grow
    assert room.width() <= 1093
    assert room.height() + studio.height() - grow.height() <= 614 - 70  # A title and a task bar.
