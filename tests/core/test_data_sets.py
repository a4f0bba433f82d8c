"""Data sets made from arrays, and the built-in ones."""

import numpy as np
import pytest
from scipy import ndimage
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.substrate import Settings, builtin, data_set, decode, evolve

RNG = np.random.default_rng
X = RNG(0).normal(size=(60, 3))
CLASSES = np.arange(60) % 3
MAPS = RNG(1).normal(size=(60, 4, 5))
EVERY_WAY = np.ones((3, 3))


def test_scales_come_from_the_rows_to_learn_from():
    x, y = datasets.load_wine(return_X_y=True)
    data = data_set(x, y)
    reference = StandardScaler().fit(x[~data.held_back])
    assert data.encoding.scaled(x) == pytest.approx(reference.transform(x), abs=1e-4)
    assert np.bincount(y[data.held_back]).tolist() == [12, 14, 10]


@pytest.mark.parametrize(
    ("y", "categories"),
    [
        (np.array([10, 9, -1])[CLASSES], ("-1", "9", "10")),
        (np.array(["b", "c", "a"])[CLASSES], ("a", "b", "c")),
        (np.array([b"b", b"c", b"a"])[CLASSES], ("a", "b", "c")),
        (np.array(["b", "c", "a"], object)[CLASSES], ("a", "b", "c")),
        (CLASSES > 0, ("False", "True")),
        (CLASSES[:, None], ("0", "1", "2")),
    ],
)
def test_integers_and_text_are_classes_in_sorted_order(y, categories):
    data = data_set(X, y)
    assert data.encoding.targets[0].categories == categories
    assert data.y[:, 0].tolist() == np.unique(y.ravel(), return_inverse=True)[1].tolist()


def test_one_hot_integers_are_one_class():
    data = data_set(X, np.eye(3, dtype=int)[CLASSES], targets=["a", "b", "c"])
    assert data.encoding.targets[0].categories == ("a", "b", "c")
    assert data.y[:, 0].tolist() == CLASSES.tolist()


@pytest.mark.parametrize(
    ("y", "shape", "picks_cell"),
    [
        (CLASSES.astype(float), (1, 1), False),
        (X[:, :2] * [1000, 0.001], (1, 2), False),
        (np.c_[CLASSES, CLASSES % 2], (1, 5), False),
        (MAPS, (4, 5), False),
        (MAPS.max(axis=(1, 2), keepdims=True) == MAPS, (4, 5), True),
    ],
)
def test_every_kind_of_target_can_be_grown(y, shape, picks_cell):
    data = data_set(MAPS if y.ndim == 3 else X, y)
    assert (data.encoding.output_shape, data.encoding.picks_cell) == (shape, picks_cell)
    *_, last = evolve(data, Settings(learners=2, learning_steps=5, generations=1), 0)
    assert np.isfinite(data.encoding.answers(decode(last.champion), data.x)).all()


def test_an_image_has_one_scale_and_a_background_of_zero():
    images = 200 - 100 * (MAPS > 1)
    scaled = data_set(images, CLASSES).encoding.scaled(images)
    assert np.array_equal(scaled == 0, images.reshape(60, -1) == 200)
    assert len(np.unique(scaled)) == 2


def test_gaps_infinities_and_constants_reach_no_neuron():
    x = np.c_[X, np.full(60, 0.1), np.full(60, np.nan)]
    x[1, 0], x[2, 1], x[3, 2] = np.nan, -np.inf, 1e300
    y = np.array(["a", "b", None, "a", "b", np.nan] * 10, object)
    before, data = x.copy(), data_set(x, y)
    assert np.array_equal(x, before, equal_nan=True)
    assert data.encoding.targets[0].categories == ("a", "b")
    assert data.notes[:2] == (
        "Left out 20 rows with no target.",
        "The inputs have 42 gaps, counting 1 infinite value.",
    )
    assert np.isfinite(data.examples.inputs).all()
    assert not data.examples.inputs[:, 3:].any()


def test_a_column_that_varies_only_in_held_back_rows_stays_small():
    x = np.c_[X, 1e6 * (np.arange(60) == 0)]
    assert abs(data_set(x, CLASSES, held_back=np.arange(60) < 12).encoding.scaled(x)).max() < 5


@pytest.mark.parametrize("seed", range(10))
def test_equal_rows_stay_together_however_the_rows_are_sorted(seed):
    rng = RNG(seed)
    x = rng.choice([0.0, -0.0, 1, 2, np.nan, -np.nan], (600, 4))
    y = np.nansum(x, axis=1).astype(int) % 3
    held = data_set(x, y).held_back
    rows = np.nan_to_num(x, nan=9)
    assert not {*map(tuple, rows[held])} & {*map(tuple, rows[~held])}
    assert 0.15 < held.mean() < 0.25
    order = rng.permutation(600)
    assert np.array_equal(data_set(x[order], y[order]).held_back, held[order])


def test_rare_classes_are_learnt_and_values_held_back_evenly():
    y = np.r_[CLASSES[:57], 3, 4, 4]
    assert {*y[~data_set(X, y).held_back]} == {0, 1, 2, 3, 4}
    assert data_set(X, y).notes == (
        "Classes with only one row: '3'.",
        "Classes with no row held back: '4'.",
    )
    values = np.arange(500.0)
    held = data_set(RNG(0).normal(size=(500, 2)), values).held_back
    assert held.reshape(10, 50).sum(axis=1).tolist() == [10] * 10


def test_sets_of_any_size_hold_some_rows_back():
    assert data_set([[0], [1], [2]], [0, 1, 1]).held_back.sum() == 1
    rows = np.arange(200_000)
    assert data_set(rows[:, None], rows % 2).held_back.sum() == 20_000


@pytest.mark.parametrize(
    ("x", "y", "more", "cause"),
    [
        (X, CLASSES[:59], {}, "x has 60 rows but y has 59"),
        (X[:0], CLASSES[:0], {}, r"not \(0, 3\)"),
        (np.zeros((60, 8, 8, 3)), CLASSES, {}, r"not \(60, 8, 8, 3\)"),
        ([[1, 2], [3]], [0, 1], {}, "one shape"),
        ([["a"], ["b"]], [0, 1], {}, "x must hold numbers"),
        (X * 1j, CLASSES, {}, "real numbers"),
        (X, CLASSES * 0, {}, "same in every row"),
        (X, CLASSES * np.nan, {}, "no row has anything to predict"),
        (X * np.nan, CLASSES, {}, "every input is a gap"),
        (X[:2], [0, 1], {}, "too few different rows"),
        (np.zeros((300, 1)), np.arange(300), {}, "give them as floats"),
        (np.zeros((2, 65, 8)), [0, 1], {}, "64 × 64"),
        (np.zeros((2, 1025)), [0, 1], {}, "1,024 columns"),
        (np.broadcast_to(0.0, (limits.DATA_ROWS + 1, 1)), [0], {}, "rows"),
        (np.broadcast_to(0.0, (10**6, 1000)), [0], {}, "cells"),
        (X, CLASSES, {"held_back": [1, 2]}, "true or false for each"),
        (X, CLASSES, {"held_back": CLASSES > 5}, "some rows must be held back"),
        (X, CLASSES, {"columns": ["a"]}, "x has 3 columns"),
    ],
)
def test_bad_arrays_are_refused_with_their_cause(x, y, more, cause):
    with pytest.raises(OvuleError, match=cause):
        data_set(x, y, **more)


@pytest.mark.parametrize("name", ["circles", "moons", "spirals"])
def test_points_can_be_told_apart_but_not_by_a_line(name):
    data, (x, y) = builtin.built_in(name), builtin.GENERATORS[name](1000, RNG(0))
    trained = data.x[~data.held_back], data.y[~data.held_back, 0]
    assert KNeighborsClassifier(1).fit(*trained).score(x, y) > 0.99
    assert LogisticRegression().fit(*trained).score(x, y) < 0.92


@pytest.mark.parametrize("scale", [1, 3])
def test_boxes_asks_for_the_centre_of_the_larger_square(scale):
    for image, wanted in zip(*builtin.boxes(100, RNG(0), scale), strict=True):
        parts, _ = ndimage.label(image, EVERY_WAY)
        sizes = np.bincount(parts.ravel())[1:]
        assert (image.shape, sorted(sizes)) == ((11 * scale,) * 2, [scale**2, 9 * scale**2])
        centre = ndimage.center_of_mass(parts == sizes.argmax() + 1)
        assert np.argwhere(wanted).tolist() == [list(centre)]


def test_boxes_trains_on_the_papers_trials():
    data = builtin.built_in("boxes")
    trained = data.x[~data.held_back]
    assert len(np.unique(trained, axis=0)) == 75
    assert (trained.sum(axis=(1, 2)) == 10).all()


@pytest.mark.parametrize("shape", [builtin.T, [[1, 0, 0], [1, 0, 0], [1, 1, 1]], [[1, 1, 1, 1]]])
def test_the_shape_to_find_is_there_once_and_the_right_way_up(shape):
    shape = np.array(shape)
    for image, wanted in zip(*builtin.find(50, RNG(0), shape), strict=True):
        windows = np.lib.stride_tricks.sliding_window_view(image, shape.shape)
        corners = np.argwhere((windows == shape).all(axis=(2, 3)))
        assert (corners + np.array(shape.shape) // 2).tolist() == np.argwhere(wanted).tolist()
        assert ndimage.label(image, EVERY_WAY)[1] == 3


def test_shapes_that_cannot_be_placed_are_refused():
    with pytest.raises(OvuleError, match="do not fit"):
        builtin.find(1, RNG(0), np.ones((12, 2)))
    with pytest.raises(OvuleError, match="must differ"):
        builtin.find(1, RNG(0), builtin.T, [np.pad(builtin.T, 1)])


def test_equal_inputs_with_different_targets_split_alike_in_any_order():
    x, y, order = RNG(0).integers(9, size=(400, 2)), RNG(1).integers(3, size=400), np.s_[::-1]
    assert np.array_equal(data_set(x[order], y[order]).held_back, data_set(x, y).held_back[order])


@pytest.mark.parametrize("learn", [True, False])
def test_a_few_rows_held_back_solve_nothing_however_often_they_repeat(learn):
    x = np.repeat(np.r_[-12:-2, 2:12], 10)[:, None]
    data = data_set(x, x[:, 0] > 0)
    assert data.notes == ("With 4 different rows held back, figures are rough.",)
    *_, last = evolve(data, Settings(learn=learn, population=20, generations=2), 0)
    assert (last.verdict.trained, last.verdict.held_back, last.solved) == (1, 1, False)


def test_a_class_that_nearly_every_row_has_is_pointed_out():
    notes = data_set(X, np.where(np.arange(60) < 3, "fraud", "fair")).notes
    assert notes == ("Always answering 'fair' is right on 95.0% of rows.",)


@pytest.mark.parametrize("y", [CLASSES * 1.0, np.eye(3)[CLASSES]])
def test_floats_that_resemble_classes_are_pointed_out(y):
    assert "integers are read as classes" in data_set(X, y).notes[0]
    assert not data_set(X, y + X[:, :1].reshape(-1, *[1] * (y.ndim - 1))).notes


@pytest.mark.parametrize("kind", [str, bytes])
def test_a_gap_that_became_text_is_no_class(kind):
    y = np.array(["a", "b", np.nan, "a", "b", ""] * 10, object).astype(kind)
    data = data_set(X, y)
    assert (data.encoding.targets[0].categories, len(data.y)) == (("a", "b"), 40)


def test_differences_past_the_seventh_digit_are_not_lost_silently():
    assert "'x2' varies too little" in data_set(X + np.array([0, 1e9, 0]), CLASSES).notes[0]
    with pytest.raises(OvuleError, match="'y' varies too little"):
        data_set(X, X[:, 0] + 1e7)


def test_answers_to_text_say_how_to_give_it():
    with pytest.raises(OvuleError, match="place among its column's categories"):
        data_set(X, CLASSES).encoding.scaled([[1, "red", 2]])


def test_one_far_off_row_is_pointed_out_and_solves_nothing():
    x, y = RNG(0).normal(size=(2, 200))
    x[0] = y[0] = -9999  # The others are unrelated.
    data = data_set(x, y, held_back=np.arange(200) >= 160)
    assert data.notes == (
        "Far from the usual values, and read as numbers: -9999 in 'x', -9999 in 'y'.",
    )
    *_, last = evolve(data, Settings(generations=10), 0)
    assert last.verdict.trained < 0.01 * y[:160].std()
    assert not last.solved
